//! Faults that would otherwise show only in a test run.

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::place::Place;
use crate::scene::{Scene, SideId};
use farlands_goldsrc::bsp::{Bsp, TexInfo};
use farlands_goldsrc::lightmap::LUXEL;
use farlands_goldsrc::{Contents, classes, printable};
use glam::DVec3;
use std::collections::BTreeSet;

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
            Place::default(),
            Problem::FarTexels {
                texture,
                others: names.len() - 1,
            },
        ));
    }
}
