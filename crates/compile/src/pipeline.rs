//! Every stage in order, with the engine's limits checked as early as they are known.

use crate::base::clusters::Clusters;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::far_models;
use crate::base::findings::Findings;
use crate::base::place::Place;
use crate::base::planes::PlaneTable;
use crate::base::progress::{Progress, Report, Stage};
use crate::budget::Budget;
use crate::error::CompileError;
use crate::geometry::far;
use crate::geometry::{Geometry, Inputs};
use crate::options::Options;
use crate::origins::Origins;
use crate::outcome::{Compiled, tight, usage_of};
use crate::passes::vis::VisOptions;
use crate::passes::{checks, engine, entities, light, needs, vis};
use crate::scene::keys::Source;
use crate::scene::textures::{self, ListedWad, Textures};
use crate::scene::{self, Scene};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::Usage;
use farlands_goldsrc::map::{Map, MapEntity};

pub fn compile(
    map: &Map,
    wads: &[ListedWad],
    options: &Options,
    report: Report,
    findings: &mut Findings,
) -> Result<Compiled, CompileError> {
    Progress::begin(report, Stage::Brushes, 1);
    let bare_world = scene::bare_world(map);
    let (scene, options) = read(map, &bare_world, options, findings)?;
    if options.target.is_some() {
        match scene::checks::precision(&scene) {
            Err(error) if options.keep_going => findings.error(error),
            outcome => outcome?,
        }
    }
    let textures = Textures::find(&scene, wads, &options.textures(), findings)?;
    scene::checks::hull_choices(&scene, &mut |warning| report.warn(warning));

    let inputs = Inputs::new(scene, options.geometry());
    let wants_clusters = options.vis().is_some() || options.portal_file.is_some();
    let geometry = inputs.build(&textures, wads, wants_clusters, report);
    // A leak ends the work, but the textures' faults belong in the same report.
    let used = geometry.as_ref().map(|geometry| &geometry.textures[..]);
    engine::textures(&textures, used.ok(), options.target, findings);
    let mut geometry = geometry?;
    suit_engine(&mut geometry, &inputs.scene, &options, report);

    // There is no use in waiting for vis and light if the level cannot be written.
    let (bsp, mut emitting_faces) = (&mut geometry.bsp, None);
    let mut usage = usage_of(bsp, &options);
    let has_passes = options.vis().is_some() || !options.no_light;
    let is_doomed = findings.has_errors() || usage.iter().any(Usage::is_fatal);
    if has_passes && (options.keep_going || !is_doomed) {
        add_vis(
            bsp,
            geometry.clusters.as_ref(),
            &inputs.planes,
            options.vis(),
            report,
        );
        if !options.no_light {
            let source = Some((map, &inputs.scene.entity_numbers[..]));
            let (pictures, _) = textures::with_pixels(bsp, wads)?;
            emitting_faces = Some(light::add_to(
                bsp,
                &pictures,
                source,
                &options.light,
                options.open,
                report,
            )?);
        }
        usage = usage_of(bsp, &options);
    }

    let asked = Budget::RESOURCES.into_iter().filter(|_| options.budget);
    let compiled = Compiled {
        budget: Budget::new(
            &inputs,
            &geometry,
            asked.chain(tight(&usage).filter(|_| !options.keep_going)),
            &usage,
            report,
        ),
        portal_file: portal_file(geometry.clusters.as_ref(), &options),
        wad_use: textures.wad_use(wads, &geometry.textures),
        emitting_faces,
        origins: Origins::new(&inputs.scene, &geometry.sides),
        bsp: geometry.bsp,
        usage,
    };
    compiled.within_limits(&options, report)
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
    let (scene, options) = read(map, &bare_world, options, findings)?;
    entities::replace(&mut bsp, &scene, &mut warn)?;
    needs::set_view_distance(&mut bsp, scene.models[0].place.clone(), &mut warn);
    checks::spawns(&scene, &bsp, &mut warn);
    let mut compiled = Compiled::of(bsp, &options);
    compiled.origins.entities = scene.entity_numbers;
    compiled.within_limits(&options, report)
}

/// A map's scene, and the options with those that the map sets.
fn read<'m>(
    map: &'m Map,
    bare_world: &'m MapEntity,
    options: &Options,
    findings: &mut Findings,
) -> Result<(Scene<'m>, Options), Diagnostic> {
    let sources = scene::sources(map, bare_world, options.skip_omitted_layers, findings)?;
    let options = options.with_parameters(&sources, findings);
    let scene = Scene::read(&sources, options.hull_rules(), options.target, findings)?;
    Ok((scene, options))
}

/// For a pass that needs no map, and so does not judge one.
fn read_quietly<'m>(
    map: &'m Map,
    bare_world: &'m MapEntity,
    options: &Options,
) -> Option<Scene<'m>> {
    let scene = read(map, bare_world, options, &mut Findings::unheard());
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

/// Warns of what would show only in play, and gives a huge level what its engine needs to draw it.
fn suit_engine(geometry: &mut Geometry, scene: &Scene, options: &Options, report: Report) {
    let mut warn = |warning: Diagnostic| report.warn(warning);
    let far_target = options.target.filter(|_| !options.no_far_models);
    checks::flat_axes(scene, &geometry.sides, &mut warn);
    engine::liquids(
        scene,
        geometry,
        options.target,
        far_target.is_some(),
        &mut warn,
    );
    let Geometry { bsp, sides, .. } = geometry;
    checks::spawns(scene, bsp, &mut warn);
    checks::texels(bsp, &mut warn);
    // Light takes far models for world, so it is not changed by this.
    if let Some(target) = far_target {
        far::hand_over(bsp, sides, target);
    } else if options.target.is_some() && far::has_far_faces(bsp) {
        warn(Diagnostic::new(Place::default(), Problem::UndrawnFaces));
    }
    needs::set_view_distance(bsp, scene.models[0].place.clone(), &mut warn);
}

fn own_clusters(bsp: &Bsp) -> Result<(Option<Clusters>, PlaneTable), Diagnostic> {
    let planes = PlaneTable::of_bsp(bsp);
    let clusters = Clusters::of_bsp(bsp, &planes).ok_or_else(|| {
        let fault = "a node or a leaf of its world has two parents";
        Diagnostic::new(Place::default(), Problem::DamagedBsp(fault.into()))
    })?;
    Ok((Some(clusters), planes))
}

/// A world that leaks has no clusters.
fn add_vis(
    bsp: &mut Bsp,
    clusters: Option<&Clusters>,
    planes: &PlaneTable,
    options: Option<VisOptions>,
    report: Report,
) {
    match (options, clusters) {
        (Some(options), Some(clusters)) => vis::add_to(bsp, clusters, planes, options, report),
        (Some(_), None) => report.warn(Diagnostic::new(Place::default(), Problem::NoVisForLeak)),
        (None, _) => {}
    }
}

fn portal_file(clusters: Option<&Clusters>, options: &Options) -> Option<String> {
    Some(clusters?.portal_file(options.portal_file?))
}
