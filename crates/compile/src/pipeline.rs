//! Every stage in order, with the engine's limits checked as early as they are known.

use crate::budget::Budget;
use crate::findings::Findings;
use crate::geometry::Inputs;
use crate::progress::{Progress, Report, Stage};
use crate::scene::{self, Scene};
use crate::textures::{self, ListedWad, Textures};
use crate::{
    CompileError, Compiled, Diagnostic, Options, Overflow, Place, Problem, checks, engine, far,
    light, needs, refit, vis,
};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::{Resource, Usage};
use farlands_goldsrc::map::Map;

pub fn compile(
    map: &Map,
    wads: &[ListedWad],
    options: &Options,
    report: Report,
    findings: &mut Findings,
) -> Result<Compiled, CompileError> {
    let mut warn = |warning: Diagnostic| report.warn(warning);
    Progress::begin(report, Stage::Brushes, 1);
    let bare_world = scene::bare_world(map);
    let scene = Scene::read(map, &bare_world, options, findings)?;
    if options.target.is_some() {
        checks::precision(&scene)?;
    }
    let textures = Textures::find(&scene, wads, options, findings)?;
    checks::hull_choices(&scene, &mut warn);
    let (vis_quality, has_light) = scene.finishing;
    let vis_quality = vis_quality.filter(|_| !options.open);
    let inputs = Inputs::new(scene, options);
    let wants_clusters = vis_quality.is_some() || options.portal_file.is_some();
    let geometry = inputs.build(&textures, wads, wants_clusters, report);
    // A leak ends the work, but the textures' faults belong in the same report.
    let used = geometry.as_ref().map(|geometry| &geometry.textures[..]);
    engine::textures(&textures, used.ok(), options.target, findings);
    let mut geometry = geometry?;
    checks::flat_axes(&inputs.scene, &geometry.sides, &mut warn);
    engine::liquids(&inputs.scene, &geometry, options, &mut warn);
    checks::spawns(&inputs.scene, &geometry.bsp, &mut warn);
    checks::texels(&geometry.bsp, &mut warn);
    // Vis goes by leaves, and light takes far models for world, so neither is changed by this.
    match options.target {
        Some(target) if !options.no_far_models => {
            far::hand_over(&mut geometry.bsp, &mut geometry.sides, target)
        }
        Some(_) if far::has_far_faces(&geometry.bsp) => {
            warn(Diagnostic::new(Place::default(), Problem::UndrawnFaces))
        }
        _ => {}
    }
    needs::set_view_distance(
        &mut geometry.bsp,
        inputs.scene.models[0].place.clone(),
        &mut warn,
    );
    // There is no use in waiting for vis and light if the geometry alone is over a limit.
    let mut usage = usage_of(&geometry.bsp, options);
    let mut emitting_faces = None;
    let is_doomed = findings.has_errors() || usage.iter().any(Usage::is_fatal);
    if (vis_quality.is_some() || has_light) && !is_doomed {
        let bsp = &mut geometry.bsp;
        match (vis_quality, &geometry.clusters) {
            (Some(quality), Some(clusters)) => {
                let rules = (quality, options.max_distance);
                vis::add_to(bsp, clusters, &inputs.planes, rules, report);
            }
            (Some(_), None) => warn(Diagnostic::new(Place::default(), Problem::NoVisForLeak)),
            (None, _) => {}
        }
        if has_light {
            let source = Some((map, &inputs.scene.entity_numbers[..]));
            let (pictures, _) = textures::with_pixels(bsp, wads)?;
            emitting_faces = Some(light::add_to(bsp, &pictures, source, options, report)?);
        }
        usage = usage_of(bsp, options);
    }
    let asked = Budget::RESOURCES.into_iter().filter(|_| options.budget);
    let budget = Budget::new(
        &inputs,
        &geometry,
        asked.chain(tight(&usage)),
        &usage,
        report,
    );
    let portals = geometry.clusters.as_ref().zip(options.portal_file);
    let compiled = Compiled {
        portal_file: portals.map(|(clusters, format)| clusters.portal_file(format)),
        wad_use: textures.wad_use(wads, &geometry.textures),
        emitting_faces,
        bsp: geometry.bsp,
        usage,
        budget,
    };
    within_limits(compiled, options, report)
}

pub fn relight(
    mut bsp: Bsp,
    map: Option<&Map>,
    wads: &[ListedWad],
    options: &Options,
    report: Report,
) -> Result<Compiled, CompileError> {
    // The map only lends its line numbers, and only if it still is the BSP's source.
    let numbers = map.and_then(|map| {
        let bare_world = scene::bare_world(map);
        let mut unheard = Findings::new(Report(&|_| {}));
        let scene = Scene::read(map, &bare_world, options, &mut unheard).ok()?;
        (scene.entities.get(1..) == far::own_entities(&bsp).get(1..))
            .then_some(scene.entity_numbers)
    });
    light::undo_baking(&mut bsp);
    let (pictures, wad_use) = textures::with_pixels(&bsp, wads)?;
    let source = map.zip(numbers.as_deref());
    let emitting_faces = Some(light::add_to(&mut bsp, &pictures, source, options, report)?);
    finished(bsp, options, report).map(|compiled| Compiled {
        wad_use,
        emitting_faces,
        ..compiled
    })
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
    let scene = Scene::read(map, &bare_world, options, findings)?;
    refit::replace_entities(&mut bsp, &scene, &mut warn)?;
    needs::set_view_distance(&mut bsp, scene.models[0].place.clone(), &mut warn);
    checks::spawns(&scene, &bsp, &mut warn);
    finished(bsp, options, report)
}

fn usage_of(bsp: &Bsp, options: &Options) -> Vec<Usage> {
    let usage = options.target.map(|target| bsp.usage(target));
    usage.unwrap_or_default()
}

fn tight(usage: &[Usage]) -> impl Iterator<Item = Resource> + '_ {
    let tight = usage.iter().filter(|usage| usage.is_tight());
    tight.map(|usage| usage.resource)
}

/// For a level whose geometry was not built here, so that only its light can be accounted for.
fn finished(bsp: Bsp, options: &Options, report: Report) -> Result<Compiled, CompileError> {
    let usage = usage_of(&bsp, options);
    let has_much_light = tight(&usage).any(|resource| resource == Resource::LightBytes);
    let compiled = Compiled {
        budget: if has_much_light {
            Budget::of_light(&bsp)
        } else {
            Budget::default()
        },
        portal_file: None,
        wad_use: Vec::new(),
        emitting_faces: None,
        bsp,
        usage,
    };
    within_limits(compiled, options, report)
}

fn within_limits(
    compiled: Compiled,
    options: &Options,
    report: Report,
) -> Result<Compiled, CompileError> {
    let Compiled { usage, budget, .. } = &compiled;
    let exceeded: Vec<Usage> = usage.iter().copied().filter(Usage::is_fatal).collect();
    if !exceeded.is_empty() {
        let budget = budget.clone();
        return Err(CompileError::Limit(Box::new(Overflow { exceeded, budget })));
    }
    let target = options.target.unwrap_or_default();
    for problem in usage
        .iter()
        .filter_map(|usage| engine::unsafe_use(usage, target))
    {
        report.warn(Diagnostic::new(Place::default(), problem));
    }
    Ok(compiled)
}
