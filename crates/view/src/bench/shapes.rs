//! The shapes that stand for what the game does not draw. All is in map units.

use crate::sketch::Sketch;
use farlands_goldsrc::bsp::{Bsp, HULL_HALF_SIZES};
use farlands_goldsrc::geometry::{Bounds, Winding};
use farlands_goldsrc::{Contents, Entity, classes};
use glam::{DQuat, DVec3};

/// Half the side of the box of an entity that has no size of its own.
const HALF_BOX: f64 = 8.0;
/// The side of an arrow's head.
const BARB: f64 = 8.0;

/// The borders of all that is not empty in one hull of a model, in that model's own space.
pub fn surface(
    bsp: &Bsp,
    model: usize,
    hull: usize,
    is_wanted: fn(Contents) -> bool,
) -> Vec<Winding> {
    let bounds = Bounds::of(bsp.models[model].bounds.map(|corner| corner.as_dvec3())).grown(64.0);
    let polygons = bsp
        .hull(model, hull)
        .and_then(|hull| hull.surface(bounds).ok());
    let wanted = polygons
        .into_iter()
        .flatten()
        .filter(|own| is_wanted(own.contents));
    wanted.map(|polygon| polygon.winding).collect()
}

/// For a level with no source: the walls of hull 1 at which a player touches nothing of hull 0. They
/// stand off from their brushes by the player's reach.
pub fn unexplained_walls(bsp: &Bsp) -> Vec<Winding> {
    let half = DVec3::from(HULL_HALF_SIZES[1]);
    let is_bare = |wall: &Winding| {
        let [min, max] = [-half, half].map(|corner| wall.centre() + corner);
        (bsp.hull(0, 0)).is_some_and(|hull| !hull.is_touched_by(Bounds { min, max }.grown(2.0)))
    };
    let walls = surface(bsp, 0, 1, |contents| contents == Contents::SOLID).into_iter();
    walls.filter(is_bare).collect()
}

pub fn add_placed(sketch: &mut Sketch, polygons: &[Winding], origin: DVec3, rotation: DQuat) {
    for polygon in polygons {
        let corners: Vec<DVec3> = polygon
            .0
            .iter()
            .map(|&own| origin + rotation * own)
            .collect();
        sketch.add_polygon(&corners);
    }
}

/// The room that a point entity takes.
pub fn box_of(entity: &Entity) -> Option<Bounds> {
    let half = match classes::is_spawn(entity) {
        true => DVec3::from(HULL_HALF_SIZES[1]),
        false => DVec3::splat(HALF_BOX),
    };
    let (origin, corners) = (
        entity.origin()?,
        classes::walking_box(entity).unwrap_or([-half, half]),
    );
    entity
        .brush_model()
        .is_none()
        .then(|| Bounds::of(corners.map(|corner| origin + corner)))
}

/// sRGB, by the kind of entity.
pub fn colour_of(entity: &Entity) -> [u8; 3] {
    let starts = |start: &str| entity.class().starts_with(start.as_bytes());
    match () {
        _ if starts("info_player") => [60, 230, 90],
        _ if starts("light") => [255, 230, 110],
        _ if starts("monster") => [255, 110, 90],
        _ if starts("path_") || starts("info_node") => [70, 210, 255],
        _ if classes::is_pickup(entity) => [110, 150, 255],
        _ => [230, 120, 255],
    }
}

pub fn add_box(sketch: &mut Sketch, bounds: Bounds) {
    for (axis, side) in (0..3).flat_map(|axis| [(axis, 0), (axis, 1)]) {
        let corners = [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[u, v]| {
            let mut sides = [side, u, v];
            sides.rotate_right(axis);
            DVec3::from([0, 1, 2].map(|own| [bounds.min, bounds.max][sides[own]][own]))
        });
        sketch.add_polygon(&corners);
    }
}

/// With its head at some part of the way.
pub fn add_arrow(sketch: &mut Sketch, from: DVec3, to: DVec3, part: f64) {
    let Some(along) = (to - from).try_normalize() else {
        return;
    };
    let (head, (across, up)) = (from.lerp(to, part), along.any_orthonormal_pair());
    sketch.add_line(from, to);
    for aside in [across, up, -across, -up] {
        sketch.add_line(head, head + (aside * 0.4 - along) * BARB);
    }
}

/// The edges of an octahedron.
pub fn add_diamond(sketch: &mut Sketch, centre: DVec3, radius: f64) {
    for [u, v] in [
        [DVec3::X, DVec3::Y],
        [DVec3::Y, DVec3::Z],
        [DVec3::Z, DVec3::X],
    ] {
        sketch.add_outline(&[u, v, -u, -v].map(|way| centre + way * radius));
    }
}
