//! Faults that would otherwise show only in a test run.

use crate::hull::Boundary;
use crate::planes::PlaneTable;
use crate::scene::{Scene, SideId};
use crate::{Diagnostic, HullSizes, Problem, classes};
use farlands_goldsrc::bsp::{Bsp, TexInfo};
use farlands_goldsrc::lightmap::LUXEL;
use farlands_goldsrc::{Contents, printable};
use glam::DVec3;
use std::collections::BTreeSet;

/// Map units. Past this an `f32` steps by more than 1/32, the gap that the engine keeps from walls.
const FURTHEST: f64 = 524_288.0;
/// Map units. A plane whose equation has terms this large errs by most of that gap.
const STICKY: f64 = 65_536.0;

/// Warns of what the choice of hulls will do in the game.
pub fn hull_choices(scene: &Scene, warn: &mut impl FnMut(Diagnostic)) {
    if scene.rules.sizes != HullSizes::default()
        || scene
            .brushes
            .iter()
            .any(|brush| brush.keys.shapes != [None; 3])
    {
        warn(Diagnostic::new(
            crate::Place::default(),
            Problem::CustomHulls,
        ));
    }
    let large = scene.hull_2_users();
    if let ([place, rest @ ..], false) = (&large[..], scene.rules.built[1]) {
        warn(Diagnostic::new(
            (*place).clone(),
            Problem::HullNeeded {
                hull: 2,
                others: rest.len(),
            },
        ));
    }
}

/// The game puts a player one unit above the spawn point.
pub fn spawns(scene: &Scene, bsp: &Bsp, warn: &mut impl FnMut(Diagnostic)) {
    let is_solid = |model: usize, point: DVec3| {
        bsp.hull(model, 1)
            .is_some_and(|hull| hull.contents(point.to_array()) == Contents::SOLID)
    };
    let walls: Vec<usize> = (0..scene.models.len())
        .filter(|&model| model == 0 || scene.models[model].keys.class() == b"func_wall")
        .collect();
    for spawn in scene
        .occupants
        .iter()
        .filter(|occupant| classes::is_spawn(&occupant.keys))
    {
        let in_wall = |point: DVec3| {
            walls
                .iter()
                .any(|&model| is_solid(model, point - scene.models[model].origin))
        };
        // The engine frees a player who only touches a wall.
        let nudges = [-0.125, 0.125]
            .into_iter()
            .flat_map(|x| [-0.125, 0.125].map(|y| DVec3::new(x, y, 1.0)));
        if nudges
            .chain([DVec3::Z])
            .all(|nudge| in_wall(spawn.origin + nudge))
        {
            warn(Diagnostic::new(
                spawn.place.clone(),
                Problem::StuckSpawn(spawn.origin),
            ));
        }
    }
}

/// Warns of the sides whose texture axes had to be replaced, if they show.
pub fn flat_axes(scene: &Scene, drawn: &[SideId], warn: &mut impl FnMut(Diagnostic)) {
    let flat = drawn.iter().filter(|&&side| scene.side(side).had_flat_axes);
    for &side in flat.collect::<BTreeSet<_>>() {
        let problem = Problem::FlatAxes(printable(scene.side(side).texture));
        warn(Diagnostic::new(scene.place_of(side), problem));
    }
}

/// Refuses a brush that a file cannot hold precisely enough.
pub fn precision(scene: &Scene) -> Result<(), Diagnostic> {
    for model in &scene.models {
        for brush in &scene.brushes[model.brushes.clone()] {
            let corners = [brush.shape.bounds.min, brush.shape.bounds.max];
            let reaches = corners.map(|corner| corner.abs().max((corner + model.origin).abs()));
            let reach = reaches[0].max(reaches[1]).max_element();
            if reach > FURTHEST {
                return Err(Diagnostic::new(
                    brush.place.clone(),
                    Problem::TooFarOut(reach.round()),
                ));
            }
        }
    }
    Ok(())
}

/// The brushes that have a slanted surface in a hull, so far out that a player may stick on it.
pub fn far_slopes(boundary: &Boundary, origin: DVec3, planes: &PlaneTable) -> Vec<u32> {
    let mut brushes = BTreeSet::new();
    for surface in &boundary.surfaces {
        let (plane, solid) = (
            planes.get(surface.plane),
            &boundary.csg.solids[surface.solid as usize],
        );
        let is_far = |&corner: &DVec3| plane.normal.abs().dot((corner + origin).abs()) >= STICKY;
        if plane.axis().is_none()
            && solid.filling() == Some(Contents::SOLID)
            && surface.winding.0.iter().any(is_far)
        {
            brushes.insert(solid.brush);
        }
    }
    brushes.into_iter().collect()
}

/// Warns of texture coordinates past 16 bits, which remain only where a texture's size is unknown.
pub fn texels(bsp: &Bsp, warn: &mut impl FnMut(Diagnostic)) {
    let lit = bsp
        .faces
        .iter()
        .filter(|face| bsp.texinfos[face.texinfo as usize].flags & TexInfo::SPECIAL == 0);
    let overflowing = lit.filter(|face| {
        let first = bsp.extents(face).first;
        first
            .iter()
            .any(|&luxel| f64::from(luxel).abs() * LUXEL > f64::from(i16::MAX))
    });
    let names: BTreeSet<String> = overflowing
        .filter_map(|face| Some(printable(&bsp.texture_of(face)?.name)))
        .collect();
    if let Some(texture) = names.first().cloned() {
        warn(Diagnostic::new(
            crate::Place::default(),
            Problem::FarTexels {
                texture,
                others: names.len() - 1,
            },
        ));
    }
}
