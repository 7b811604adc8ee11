//! Brings a level within its engine's limits, by the cures that change no play.

mod joins;

use crate::base::findings::Findings;
use crate::base::progress::{Event, Report};
use crate::budget::Remedy;
use crate::scene::Joins;
use crate::shaped::{Input, Shaped};
use farlands_goldsrc::classes;
use farlands_goldsrc::limits::{Resource, Usage};
use std::collections::BTreeSet;

/// What joining models saves.
const SLOTS: [Resource; 2] = [Resource::Models, Resource::Entities];
/// What smaller hulls save.
const HULLS: [Resource; 3] = [
    Resource::Clipnodes,
    Resource::UnsharedClipnodes,
    Resource::Planes,
];
/// Times the limit. The longer search has never saved enough to be worth its time past this.
const WITHIN_SEARCH: f64 = 1.2;

/// Whether a level is refused only for what some remedy saves.
pub fn may_cure(usage: &[Usage]) -> bool {
    let mut exceeded = usage.iter().filter(|own| own.is_fatal()).peekable();
    exceeded.peek().is_some()
        && exceeded.all(|own| SLOTS.contains(&own.resource) || HULLS.contains(&own.resource))
}

/// The level with as few remedies as will do, or else with all that help; `None` if none applies.
pub fn search<'m>(
    input: Input<'m>,
    plain: &Shaped,
    report: Report,
) -> Option<(Shaped<'m>, Vec<Remedy>)> {
    // Its warnings have been given once.
    let progress = |event: Event| {
        if matches!(event, Event::Progress { .. }) {
            (report.0)(event);
        }
    };
    let (scene, chosen) = (&plain.inputs.scene, &plain.options);
    let joins = joins::choose(scene, slots_over(&plain.usage));
    let build = |remedies: &[Remedy]| {
        let mut options = input.options.clone();
        options.optimize |= remedies.contains(&Remedy::LongerSearch);
        options.no_hull[1] |= remedies.contains(&Remedy::NoHull2);
        if remedies.contains(&Remedy::ClipEconomy) {
            options.clip_economy = Some(true);
        }
        let shaped = Shaped::new(
            input,
            &options,
            &joins,
            Report(&progress),
            &mut Findings::unheard(),
        );
        Some((shaped.ok()?, remedies.to_vec()))
    };
    let has_idle_hulls = (scene.brushes.iter())
        .any(|own| !own.keys.no_clip && classes::is_passable(&scene.owners[own.keys.owner].keys));
    let needs_hull_2 = scene.entities.iter().any(classes::may_move_in_hull_2);
    let mut drops = [
        (
            Remedy::ClipEconomy,
            has_idle_hulls && chosen.clip_economy != Some(true),
        ),
        (Remedy::NoHull2, !needs_hull_2 && !chosen.no_hull[1]),
    ]
    .into_iter()
    .filter_map(|(remedy, applies)| applies.then_some(remedy));

    // The longer search loses nothing, so it is tried before each further hull is dropped.
    let mut remedies = Vec::from_iter(summary(&joins));
    let mut best = (!remedies.is_empty()).then(|| build(&remedies)).flatten();
    loop {
        let share = |best: &Option<(Shaped, Vec<Remedy>)>| {
            hull_share(&best.as_ref().map_or(plain, |own| &own.0).usage)
        };
        if share(&best) > 1.0 && share(&best) <= WITHIN_SEARCH && !chosen.optimize {
            best = build(&[&remedies[..], &[Remedy::LongerSearch]].concat()).or(best);
        }
        let Some(remedy) = drops.next().filter(|_| share(&best) > 1.0) else {
            return best;
        };
        remedies.push(remedy);
        match build(&remedies) {
            Some(built) => best = Some(built),
            None => _ = remedies.pop(),
        }
    }
}

fn slots_over(usage: &[Usage]) -> usize {
    let slots = usage.iter().filter(|own| SLOTS.contains(&own.resource));
    let over = slots.filter_map(|own| own.used.checked_sub(own.limit()?));
    over.max().unwrap_or(0)
}

fn hull_share(usage: &[Usage]) -> f64 {
    let hulls = usage.iter().filter(|own| HULLS.contains(&own.resource));
    hulls.map(Usage::share).fold(0.0, f64::max)
}

fn summary(joins: &Joins) -> Option<Remedy> {
    let models = BTreeSet::from_iter(joins.values()).len();
    let entities = models + joins.len();
    (models > 0).then_some(Remedy::Joins { entities, models })
}
