//! What stands in a wall, and brush entities that lack their brushes or their origin.

use super::Level;
use crate::finding::{Rule, Severity};
use crate::links::{Role, field, lists};
use farlands_goldsrc::bsp::HULL_HALF_SIZES;
use farlands_goldsrc::classes::{self, Provenance};
use farlands_goldsrc::{Contents, DVec3, Entity};
use std::collections::BTreeSet;

/// Map units round a turning entity within which the world's origin may well be its hinge.
const HINGE_REACH: f64 = 16.0;
/// Map units by which the game's movement code lifts a player who is stuck.
const FREED: f64 = 6.0;
/// Any engine's room for models.
const MOST_WALLS: usize = 4096;
/// The stock classes that are nothing without brushes.
const BRUSH_CLASSES: &str = "func_* momentary_* trigger_once trigger_multiple trigger_hurt trigger_push \
    trigger_teleport trigger_gravity trigger_monsterjump trigger_transition game_zone_player";

pub fn check(level: &Level) {
    let links = level.links.all().iter();
    let cast: BTreeSet<&[u8]> = (links
        .filter(|own| own.role == Role::Actor)
        .map(|own| own.name))
    .collect();
    let wall =
        |(_, own): (usize, &Entity)| Some((own.brush_model()?, own.origin().unwrap_or_default()));
    let walls: Vec<_> = level
        .of_class("func_wall")
        .filter_map(wall)
        .take(MOST_WALLS)
        .collect();
    for (index, entity) in level.entities() {
        if entity.get("model").is_none() && needs_brushes(entity) {
            let message =
                "it has no brushes, so it is nowhere in the game; tie brushes to it, or delete it";
            level.say(
                Severity::fault_if(!level.is_for_a_mod),
                Rule::Incomplete,
                (index, b"classname"),
                message.into(),
            );
        }
        if classes::turns(entity) {
            hinge(level, index, entity);
        }
        let origin = entity.origin().filter(|_| entity.brush_model().is_none());
        let is_cast = field(entity, "targetname").is_some_and(|name| cast.contains(name));
        if let Some((severity, message)) =
            origin.and_then(|at| buried(level, &walls, entity, at, is_cast))
        {
            level.say(severity, Rule::InSolid, (index, b"origin"), message.into());
        }
    }
}

fn needs_brushes(entity: &Entity) -> bool {
    let class = entity.class();
    lists(BRUSH_CLASSES, class)
        && classes::provenance(class) == Some(Provenance::Game)
        && entity.get("zhlt_usemodel").is_none()
}

fn hinge(level: &Level, index: usize, entity: &Entity) {
    let Some(bounds) = level
        .bsp
        .bounds_of(entity)
        .map(|own| own.grown(HINGE_REACH))
    else {
        return;
    };
    let holds_origin = bounds.min.max_element() <= 0.0 && bounds.max.min_element() >= 0.0;
    let is_level = lists(
        "func_platrot func_trackchange func_trackautochange",
        entity.class(),
    );
    let stays_level = is_level && entity.integer("rotation") == 0;
    if entity.origin().unwrap_or_default() == DVec3::ZERO && !holds_origin && !stays_level {
        let message = "it has no origin, so it turns about (0 0 0) of the world; tie a brush with the texture ORIGIN to it, where its axis is";
        level.say(
            Severity::Fault,
            Rule::NoOrigin,
            (index, b"classname"),
            message.into(),
        );
    }
}

/// Whether a point is in the solid of a model's hull, and not only touching it.
fn is_stuck(level: &Level, (model, hull): (usize, usize), point: DVec3) -> bool {
    let nudges = [-0.125, 0.125].map(|x| [-0.125, 0.125].map(|y| DVec3::new(x, y, 0.0)));
    let mut nudges = nudges.into_iter().flatten().chain([DVec3::ZERO]);
    level.bsp.hull(model, hull).is_some_and(|hull| {
        nudges.all(|nudge| hull.contents((point + nudge).to_array()) == Contents::SOLID)
    })
}

/// `walls` are the models of the entities that never move, each with its origin.
fn buried(
    level: &Level,
    walls: &[(usize, DVec3)],
    entity: &Entity,
    origin: DVec3,
    is_cast: bool,
) -> Option<(Severity, &'static str)> {
    // The game lifts players and monsters by a unit.
    let lifted = origin + DVec3::Z;
    let in_wall = |point: DVec3| is_stuck(level, (0, 0), point);
    if classes::is_spawn(entity) {
        let message = "a player who spawns here is stuck in a wall or floor; move it into the open, 36 units above the floor";
        let is_held = |point: DVec3| {
            let mut walls = walls.iter().chain(&[(0, DVec3::ZERO)]);
            walls.any(|&(model, offset)| is_stuck(level, (model, 1), point - offset))
        };
        // A mod may have players of another size, or put them higher.
        let is_sure =
            || in_wall(lifted) || (!level.is_for_a_mod && is_held(lifted + DVec3::Z * FREED));
        return is_held(lifted).then(|| (Severity::fault_if(is_sure()), message));
    }
    if let Some([low, high]) = classes::walking_box(entity) {
        if in_wall(lifted + DVec3::Z * high.z / 2.0) {
            let message = "the monster is inside a wall or floor, where it cannot move; move it into the open";
            return Some((Severity::fault_if(!is_cast), message));
        }
        // The engine takes the hull by the box's size, and lays their low corners together.
        let hull = match high - low {
            size if size.x > 36.0 => 2,
            size if size.z <= 36.0 => 3,
            _ => 1,
        };
        let message = "the monster's box is partly in a wall or floor, so it is stuck; move it clear, with its origin on or above the floor";
        let is_stuck = !is_cast
            && is_stuck(
                level,
                (0, hull),
                lifted + low + DVec3::from(HULL_HALF_SIZES[hull]),
            );
        return is_stuck.then_some((Severity::fault_if(!level.is_for_a_mod), message));
    }
    if classes::is_pickup(entity)
        && classes::provenance(entity.class()).is_some()
        && in_wall(lifted)
    {
        let message = "the item is inside a wall or floor, where it may be lost or out of reach; move it into the open";
        return Some((
            Severity::fault_if(in_wall(origin + DVec3::Z * 16.0)),
            message,
        ));
    }
    let message = "the light is inside a wall, and lights nothing; move it into the open";
    let is_buried = lists("light light_spot", entity.class()) && in_wall(origin);
    is_buried.then_some((Severity::Doubt, message))
}
