//! Where the clipnodes go. Each cure's saving is found by building the hulls again with it.

use super::{Breakdown, Cure, Spender, ranked};
use crate::base::progress::{Progress, Report, Stage};
use crate::geometry::clip::{ClipHull, Folded};
use crate::geometry::{Geometry, Inputs};
use crate::scene::{Brush, Owner};
use farlands_goldsrc::classes;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::limits::Resource;
use glam::DVec3;
use rayon::prelude::*;
use std::cmp::Reverse;

/// How many of the costliest entities `zhlt_noclip` is tried on.
const TRIED_ENTITIES: usize = 4;

/// For each clipnode, the brush that asked for it. A shared node is counted once.
fn askers<'a>(
    inputs: &'a Inputs,
    folded: &'a Folded,
) -> impl Iterator<Item = (usize, &'a Brush<'a>)> {
    folded.order().into_iter().map(|node| {
        let brush = folded.graph.brushes[node] as usize;
        (brush, &inputs.scene.brushes[brush])
    })
}

fn position(inputs: &Inputs, brush: &Brush) -> DVec3 {
    let model = inputs.scene.owners[brush.keys.owner].model;
    inputs.scene.models[model].origin + brush.shape.bounds.centre()
}

fn spender(inputs: &Inputs, owner: &Owner) -> Spender {
    let brushes = inputs.scene.brushes[owner.brushes.clone()].iter();
    let middle = Bounds::of(brushes.map(|brush| position(inputs, brush))).centre();
    Spender::entity(&owner.place, &owner.keys, middle)
}

pub fn breakdowns(inputs: &Inputs, Geometry { folded, .. }: &Geometry) -> Vec<Breakdown> {
    const SPENT: Resource = Resource::Clipnodes;
    let scene = &inputs.scene;
    let reached = [0, 1, 2].map(|hull| {
        folded
            .graph
            .reached(folded.heads.iter().map(|heads| heads[hull]))
    });
    let users = folded
        .order()
        .into_iter()
        .map(|node| (reached.each_ref().map(|hull| hull[node]), 1));
    let hulls = |users: [bool; 3]| {
        let numbers: Vec<String> = (1..=3)
            .filter(|hull| users[hull - 1])
            .map(|hull| hull.to_string())
            .collect();
        Spender::named(match &numbers[..] {
            [only] => format!("hull {only}"),
            [first, second] => format!("shared by hulls {first} and {second}"),
            _ => "shared by all three".into(),
        })
    };
    let brush = |index: usize| Spender::brush(scene, index);
    vec![
        Breakdown::new(SPENT, "hull", users, hulls),
        Breakdown::new(
            SPENT,
            "entity",
            askers(inputs, folded).map(|(_, brush)| (brush.keys.owner, 1)),
            |owner| spender(inputs, &scene.owners[owner]),
        ),
        Breakdown::by_area(
            SPENT,
            askers(inputs, folded).map(|(_, brush)| (position(inputs, brush), 1)),
        ),
        Breakdown::new(
            SPENT,
            "brush",
            askers(inputs, folded).map(|(index, _)| (index, 1)),
            brush,
        ),
    ]
}

enum Change {
    NoHull2,
    Economy,
    /// Index into the scene's owners.
    NoClip(usize),
}

pub fn cures(inputs: &Inputs, geometry: &Geometry, report: Report) -> Vec<Cure> {
    let scene = &inputs.scene;
    let owners = ranked(askers(inputs, &geometry.folded).map(|(_, brush)| (brush.keys.owner, 1)));
    let scenery = owners
        .into_iter()
        .filter(|&(owner, _)| classes::is_scenery(&scene.owners[owner].keys));
    let mut changes: Vec<Change> = scenery
        .take(TRIED_ENTITIES)
        .map(|(owner, _)| Change::NoClip(owner))
        .collect();
    changes.push(Change::Economy);
    changes.extend(scene.hull_2_users().is_empty().then_some(Change::NoHull2));
    let progress = Progress::begin(report, Stage::Budget, changes.len());
    let cure = |change: &Change| {
        let left = clipnodes_after(change, inputs, geometry);
        progress.advance(1);
        let advice = match *change {
            Change::NoHull2 => "leave out hull 2 with --no-hull 2, as no large monster or pushable in this map needs it".into(),
            Change::Economy => "pass --clip-economy, which drops the hulls of entities that nothing collides with".into(),
            Change::NoClip(owner) => format!("set zhlt_noclip 1 on {}, and put a plain CLIP brush there if it must still block", spender(inputs, &scene.owners[owner])),
        };
        let saves = geometry
            .bsp
            .clipnodes
            .len()
            .checked_sub(left?)
            .filter(|&saves| saves > 0)?;
        Some(Cure {
            resource: Resource::Clipnodes,
            advice,
            saves: Some(saves),
        })
    };
    let mut cures: Vec<Cure> = changes.par_iter().filter_map(cure).collect();
    cures.sort_by_key(|cure| Reverse(cure.saves));
    if !inputs.options.optimize {
        let advice = "pass --optimize, which takes longer and saves a few in every hundred".into();
        cures.push(Cure {
            resource: Resource::Clipnodes,
            advice,
            saves: None,
        });
    }
    cures
}

/// `None` if the change would make the world leak.
fn clipnodes_after(change: &Change, inputs: &Inputs, geometry: &Geometry) -> Option<usize> {
    let scene = &inputs.scene;
    let stays = |brush: &Brush| {
        brush.is_clip
            || match *change {
                Change::NoHull2 => true,
                Change::Economy => !classes::is_passable(&scene.owners[brush.keys.owner].keys),
                Change::NoClip(owner) => brush.keys.owner != owner,
            }
    };
    let rebuilt = |job: usize| {
        let (model, hull) = (job / 3, job % 3 + 1);
        if matches!(change, Change::NoHull2) && hull == 2 {
            return Some(Some(ClipHull::empty()));
        }
        if scene.brushes[scene.models[model].brushes.clone()]
            .iter()
            .all(stays)
        {
            return Some(None);
        }
        let built = inputs.clip(model, hull, &stays);
        (inputs.options.allow_leaks || !built.leaks()).then_some(Some(built.hull))
    };
    let changed: Vec<Option<ClipHull>> = (0..geometry.clips.len())
        .into_par_iter()
        .map(rebuilt)
        .collect::<Option<_>>()?;
    let hulls = changed
        .iter()
        .zip(&geometry.clips)
        .map(|(new, old)| new.as_ref().unwrap_or(old));
    Some(Folded::new(hulls, &inputs.planes).order().len())
}
