//! The stages from a map to a level that can be measured against its engine's limits.

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use crate::base::place::Place;
use crate::base::progress::{Progress, Report, Stage};
use crate::error::CompileError;
use crate::geometry::{Geometry, Inputs, far};
use crate::options::Options;
use crate::outcome::usage_of;
use crate::passes::{checks, engine, needs};
use crate::scene::textures::{ListedWad, Textures};
use crate::scene::{self, Joins, Scene};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::Usage;
use farlands_goldsrc::map::{Map, MapEntity};

/// What a compile is given.
#[derive(Clone, Copy)]
pub struct Input<'m> {
    pub map: &'m Map,
    pub bare_world: &'m MapEntity,
    pub wads: &'m [ListedWad],
    pub options: &'m Options,
}

/// A level with no vis and no light yet.
pub struct Shaped<'m> {
    pub inputs: Inputs<'m>,
    pub textures: Textures,
    pub geometry: Geometry,
    /// With those that the map sets.
    pub options: Options,
    pub usage: Vec<Usage>,
}

impl<'m> Shaped<'m> {
    pub fn new(
        Input {
            map,
            bare_world,
            wads,
            ..
        }: Input<'m>,
        options: &Options,
        joins: &Joins,
        report: Report,
        findings: &mut Findings,
    ) -> Result<Self, CompileError> {
        Progress::begin(report, Stage::Brushes, 1);
        let (scene, options) = read(map, bare_world, joins, options, findings)?;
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
        Ok(Self {
            usage: usage_of(&geometry.bsp, &options),
            inputs,
            textures,
            geometry,
            options,
        })
    }
}

/// A map's scene, and the options with those that the map sets.
pub fn read<'m>(
    map: &'m Map,
    bare_world: &'m MapEntity,
    joins: &Joins,
    options: &Options,
    findings: &mut Findings,
) -> Result<(Scene<'m>, Options), Diagnostic> {
    let sources = scene::sources(map, bare_world, options.skip_omitted_layers, findings)?;
    let options = options.with_parameters(&sources, findings);
    let scene = Scene::read(
        &sources,
        joins,
        options.hull_rules(),
        options.target,
        findings,
    )?;
    Ok((scene, options))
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
        if let [first, others @ ..] = &far::hand_over(bsp, sides, target)[..] {
            let problem = Problem::FarFloor {
                others: others.len(),
            };
            warn(Diagnostic::new(scene.place_of(sides[*first]), problem));
        }
    } else if options.target.is_some() && far::has_far_faces(bsp) {
        warn(Diagnostic::new(Place::default(), Problem::UndrawnFaces));
    }
    match scene.rules.open {
        true => bsp.entities[0].set(Bsp::OPEN_KEY, "1"),
        false => bsp.entities[0].remove(Bsp::OPEN_KEY),
    }
    needs::set_view_distance(bsp, scene.models[0].place.clone(), &mut warn);
}
