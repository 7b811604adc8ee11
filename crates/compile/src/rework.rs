//! The work that is done on a finished level, with its map or without.

use crate::base::clusters::Clusters;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::far_models;
use crate::base::findings::Findings;
use crate::base::place::Place;
use crate::base::planes::PlaneTable;
use crate::base::progress::Report;
use crate::error::CompileError;
use crate::geometry::Inputs;
use crate::geometry::clip::rebuild::rebuild;
use crate::options::Options;
use crate::outcome::{Compiled, usage_of};
use crate::passes::{checks, entities, import, light, needs, node_boxes, sweep, vis};
use crate::pipeline::{add_vis, portal_file};
use crate::scene::keys::Source;
use crate::scene::textures::{self, ListedWad};
use crate::scene::{self, Joins, Scene};
use crate::shaped::read;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::{EntityText, Map, MapEntity};

pub fn optimize(mut bsp: Bsp, options: &Options, report: Report) -> Compiled {
    rebuild(&mut bsp, report);
    sweep::sweep(&mut bsp);
    node_boxes::mend(&mut bsp);
    Compiled::of(bsp, options)
}

pub fn import_entities(
    mut bsp: Bsp,
    written: &[EntityText],
    options: &Options,
    report: Report,
    findings: &mut Findings,
) -> Result<Compiled, CompileError> {
    let before = usage_of(&bsp, options);
    let target = options.target.map(|own| own.loading(bsp.format));
    import::import(&mut bsp, written, target, findings);
    // The level answers only for what has grown.
    let mut compiled = Compiled::of(bsp, options);
    let usage = compiled.usage.clone();
    let mut before = before.iter();
    (compiled.usage).retain(|own| before.next().is_some_and(|old| own.share() > old.share()));
    Ok(Compiled {
        usage,
        ..compiled.within_limits(options, report)?
    })
}

pub fn revis(
    mut bsp: Bsp,
    map: Option<&Map>,
    options: &Options,
    report: Report,
) -> Result<Compiled, CompileError> {
    let options = with_own_parameters(options, &bsp);
    // The map only says which nodes are detail and which are cuts, if it still is the BSP's source.
    let from_source = map.and_then(|map| {
        let bare_world = scene::bare_world(map);
        let inputs = Inputs::new(
            read_quietly(map, &bare_world, &options)?,
            options.geometry(),
        );
        let (tree, clusters) = inputs.world_tree();
        let whole = vis::without_cuts(&bsp, tree.nodes.len())?;
        tree.is_stored_in(&whole, &inputs.planes)
            .then_some((whole, clusters, inputs.planes))
    });
    let mut wanted = options.vis();
    let (clusters, planes);
    if let Some(found) = from_source {
        (bsp, clusters, planes) = found;
    } else {
        (clusters, planes) = own_clusters(&bsp)?;
        // Cuts that could not be told from the rest would pile up with each run.
        wanted.iter_mut().for_each(|vis| vis.cuts_leaves = false);
    }
    vis::clear(&mut bsp);
    add_vis(&mut bsp, clusters.as_ref(), &planes, wanted, report);
    let compiled = Compiled {
        portal_file: portal_file(clusters.as_ref(), &options),
        ..Compiled::of(bsp, &options)
    };
    compiled.within_limits(&options, report)
}

pub fn relight(
    mut bsp: Bsp,
    map: Option<&Map>,
    wads: &[ListedWad],
    options: &Options,
    report: Report,
) -> Result<Compiled, CompileError> {
    let options = with_own_parameters(options, &bsp);
    // The map only lends its line numbers, and only if it still is the BSP's source.
    let numbers = map.and_then(|map| {
        let bare_world = scene::bare_world(map);
        let scene = read_quietly(map, &bare_world, &options)?;
        (scene.entities.get(1..) == far_models::own_entities(&bsp).get(1..))
            .then_some(scene.entity_numbers)
    });
    light::undo_baking(&mut bsp);
    let (pictures, wad_use) = textures::with_pixels(&bsp, wads)?;
    let source = map.zip(numbers.as_deref());
    let emitting = light::add_to(
        &mut bsp,
        &pictures,
        source,
        &options.light,
        options.open,
        report,
    )?;
    let compiled = Compiled {
        wad_use,
        emitting_faces: Some(emitting),
        ..Compiled::of(bsp, &options)
    };
    compiled.within_limits(&options, report)
}

pub fn update_entities(
    mut bsp: Bsp,
    map: &Map,
    options: &Options,
    report: Report,
    findings: &mut Findings,
) -> Result<Compiled, CompileError> {
    let mut warn = |warning: Diagnostic| report.warn(warning);
    let bare_world = scene::bare_world(map);
    let (scene, options) = read(map, &bare_world, &Joins::new(), options, findings)?;
    entities::replace(&mut bsp, &scene, &mut warn)?;
    needs::set_view_distance(&mut bsp, scene.models[0].place.clone(), &mut warn);
    checks::spawns(&scene, &bsp, &mut warn);
    let mut compiled = Compiled::of(bsp, &options);
    compiled.origins.entities = scene.entity_numbers;
    compiled.within_limits(&options, report)
}

/// For a pass that needs no map, and so does not judge one.
fn read_quietly<'m>(
    map: &'m Map,
    bare_world: &'m MapEntity,
    options: &Options,
) -> Option<Scene<'m>> {
    let scene = read(
        map,
        bare_world,
        &Joins::new(),
        options,
        &mut Findings::unheard(),
    );
    scene.ok().map(|(scene, _)| scene)
}

/// The options with those that a finished level's own entities set.
fn with_own_parameters(options: &Options, bsp: &Bsp) -> Options {
    let entities = bsp
        .entities
        .iter()
        .map(|keys| MapEntity::new(keys.clone(), Vec::new()));
    let entities: Vec<MapEntity> = entities.collect();
    options.with_parameters(&Source::all(&entities), &mut Findings::unheard())
}

fn own_clusters(bsp: &Bsp) -> Result<(Option<Clusters>, PlaneTable), Diagnostic> {
    let planes = PlaneTable::of_bsp(bsp);
    let clusters = Clusters::of_bsp(bsp, &planes).ok_or_else(|| {
        let fault = "a node or a leaf of its world has two parents";
        Diagnostic::new(Place::default(), Problem::DamagedBsp(fault.into()))
    })?;
    Ok((Some(clusters), planes))
}
