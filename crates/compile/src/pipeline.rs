//! Every stage in order, with the engine's limits checked as early as they are known.

use crate::budget::Budget;
use crate::geometry::Inputs;
use crate::progress::{Progress, Report, Stage};
use crate::scene::{self, Scene};
use crate::textures::{self, ListedWad, Textures};
use crate::{
    CompileError, Compiled, Diagnostic, Options, Overflow, Place, Problem, checks, far, light,
    needs, refit, vis,
};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::{Resource, Usage};
use farlands_goldsrc::map::Map;

pub fn compile(
    map: &Map,
    wads: &[ListedWad],
    options: &Options,
    report: Report,
) -> Result<Compiled, CompileError> {
    let mut warn = |warning: Diagnostic| report.warn(warning);
    Progress::begin(report, Stage::Brushes, 1);
    let bare_world = scene::bare_world(map);
    let scene = Scene::read(map, &bare_world, options, &mut warn)?;
    if options.target.is_some() {
        checks::precision(&scene)?;
    }
    let textures = Textures::find(&scene, wads, options, &mut warn)?;
    checks::hull_choices(&scene, &mut warn);
    let (vis_quality, has_light) = scene.finishing;
    let vis_quality = vis_quality.filter(|_| !options.open);
    let inputs = Inputs::new(scene, options);
    let wants_clusters = vis_quality.is_some() || options.portal_file.is_some();
    let mut geometry = inputs.build(&textures, wads, wants_clusters, report)?;
    checks::spawns(&inputs.scene, &geometry.bsp, &mut warn);
    checks::texels(&geometry.bsp, &mut warn);
    // Vis goes by leaves, and light takes far models for world, so neither is changed by this.
    match options.target {
        Some(target) if !options.no_far_models => far::hand_over(&mut geometry.bsp, target),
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
    if (vis_quality.is_some() || has_light) && !usage.iter().any(Usage::is_fatal) {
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
            light::add_to(
                bsp,
                &textures::with_pixels(bsp, wads)?,
                source,
                options,
                report,
            )?;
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
        bsp: geometry.bsp,
        usage,
        budget,
    };
    within_limits(compiled, report)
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
        let scene = Scene::read(map, &bare_world, options, &mut |_| {}).ok()?;
        (scene.entities.get(1..) == far::own_entities(&bsp).get(1..))
            .then_some(scene.entity_numbers)
    });
    light::undo_baking(&mut bsp);
    let pictures = textures::with_pixels(&bsp, wads)?;
    let source = map.zip(numbers.as_deref());
    light::add_to(&mut bsp, &pictures, source, options, report)?;
    finished(bsp, options, report)
}

pub fn update_entities(
    mut bsp: Bsp,
    map: &Map,
    options: &Options,
    report: Report,
) -> Result<Compiled, CompileError> {
    let mut warn = |warning: Diagnostic| report.warn(warning);
    let bare_world = scene::bare_world(map);
    let scene = Scene::read(map, &bare_world, options, &mut warn)?;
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
        bsp,
        usage,
    };
    within_limits(compiled, report)
}

fn within_limits(compiled: Compiled, report: Report) -> Result<Compiled, CompileError> {
    let Compiled { usage, budget, .. } = &compiled;
    let exceeded: Vec<Usage> = usage.iter().copied().filter(Usage::is_fatal).collect();
    if !exceeded.is_empty() {
        let budget = budget.clone();
        return Err(CompileError::Limit(Box::new(Overflow { exceeded, budget })));
    }
    for usage in usage.iter().filter(|usage| usage.share() > 1.0) {
        report.warn(Diagnostic::new(
            Place::default(),
            Problem::OverSafeLimit {
                what: usage.resource.name(),
                used: usage.used,
                safe: usage.safe.unwrap_or(0),
            },
        ));
    }
    Ok(compiled)
}
