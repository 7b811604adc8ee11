//! Every stage in order, with the engine's limits checked as early as they are known.

use crate::base::clusters::Clusters;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use crate::base::place::Place;
use crate::base::planes::PlaneTable;
use crate::base::progress::{Progress, Report, Stage};
use crate::budget::Budget;
use crate::error::CompileError;
use crate::fit::{self, Remedy};
use crate::geometry::far;
use crate::geometry::{Geometry, Inputs};
use crate::options::Options;
use crate::origins::Origins;
use crate::outcome::{Compiled, tight, usage_of};
use crate::passes::vis::VisOptions;
use crate::passes::{checks, engine, light, needs, vis};
use crate::scene::textures::{self, ListedWad, Textures};
use crate::scene::{self, Joins, Scene};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::Usage;
use farlands_goldsrc::map::{Map, MapEntity};

/// What a compile is given.
#[derive(Clone, Copy)]
pub struct Input<'m> {
    map: &'m Map,
    bare_world: &'m MapEntity,
    wads: &'m [ListedWad],
    pub options: &'m Options,
}

/// A level with no vis and no light yet.
pub struct Shaped<'m> {
    pub inputs: Inputs<'m>,
    textures: Textures,
    geometry: Geometry,
    /// With those that the map sets.
    pub options: Options,
    pub usage: Vec<Usage>,
}

pub fn compile(
    map: &Map,
    wads: &[ListedWad],
    options: &Options,
    report: Report,
    findings: &mut Findings,
) -> Result<Compiled, CompileError> {
    let input = Input {
        bare_world: &scene::bare_world(map),
        map,
        wads,
        options,
    };
    let plain = Shaped::new(input, options, &Joins::new(), report, findings)?;
    let has_errors = findings.has_errors();
    let wants_advice = !options.keep_going && fit::may_cure(&plain.usage);
    let fitted =
        (!has_errors && (options.fit || wants_advice)).then(|| fit::search(input, &plain, report));
    match fitted.flatten() {
        Some((fitted, remedies)) if options.fit => {
            drop(plain);
            fitted.finish(input, remedies, has_errors, report)
        }
        Some((fitted, remedies)) if !fitted.usage.iter().any(Usage::is_fatal) => {
            let mut outcome = plain.finish(input, Vec::new(), has_errors, report);
            if let Err(CompileError::Limit(overflow)) = &mut outcome {
                overflow.would_fit_by = remedies;
            }
            outcome
        }
        _ => plain.finish(input, Vec::new(), has_errors, report),
    }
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

    fn finish(
        self,
        Input { map, wads, .. }: Input,
        remedies: Vec<Remedy>,
        has_errors: bool,
        report: Report,
    ) -> Result<Compiled, CompileError> {
        let Self {
            inputs,
            textures,
            mut geometry,
            options,
            mut usage,
        } = self;
        // There is no use in waiting for vis and light if the level cannot be written.
        let (bsp, mut emitting_faces) = (&mut geometry.bsp, None);
        let has_passes = options.vis().is_some() || !options.no_light;
        let is_doomed = has_errors || usage.iter().any(Usage::is_fatal);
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
            remedies,
        };
        compiled.within_limits(&options, report)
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
        far::hand_over(bsp, sides, target);
    } else if options.target.is_some() && far::has_far_faces(bsp) {
        warn(Diagnostic::new(Place::default(), Problem::UndrawnFaces));
    }
    needs::set_view_distance(bsp, scene.models[0].place.clone(), &mut warn);
}

/// A world that leaks has no clusters.
pub fn add_vis(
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

pub fn portal_file(clusters: Option<&Clusters>, options: &Options) -> Option<String> {
    Some(clusters?.portal_file(options.portal_file?))
}
