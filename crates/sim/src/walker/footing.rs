//! A walker among bodies: standing on one, stepping up onto one, and being pushed about. In metres.

use super::slide::Slider;
use super::{
    DUCK_DROP, FRICTION, RUN, STEP, WALKABLE, Walker, accelerated, along_surface, planet, site,
    with_friction,
};
use crate::collider::Collider;
use crate::id::{BodyId, Target};
use crate::input::Input;
use crate::math::local;
use crate::motion::{Impact, Motion};
use crate::physics::Rigid;
use crate::surroundings::{Footing, Surroundings};
use crate::units::{MAP_UNIT, TICK};
use farlands_space::OutOfRange;
use glam::DVec3;
use parry3d_f64::math::Pose;
use serde::{Deserialize, Serialize};

/// Metres under the feet at which a body is still stood on.
const UNDERFOOT: f64 = 0.06;
/// Kilograms. A walker kicks what is lighter out of the way, rather than stepping onto it.
const LIGHTEST_STEP: f64 = 20.0;
/// Metres round a walker in which walls are looked for, in case of a push.
const ELBOW_ROOM: f64 = 0.4;

/// A body under a walker's feet. Vectors are along the axes of the walker's frame.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Support {
    /// Which.
    pub body: BodyId,
    /// Out of it.
    pub normal: DVec3,
    /// Of the place where they stand.
    pub velocity: DVec3,
    /// Radians a second at which it turns them to the left.
    pub spin: f64,
}

/// The normal of the terrain or the map under a walker, and metres down to it.
fn ground(walker: &Walker, motion: &Motion, footing: &Footing) -> Option<(DVec3, f64)> {
    let point = local(motion.position);
    match footing {
        Footing::Terrain(terrain, _) if footing.is_within(motion, 2.0) => {
            let ground = terrain.ground(point);
            Some((
                ground.normal,
                point.length() - walker.half_height() - ground.radius,
            ))
        }
        Footing::Site(_) => {
            let stop = footing.cast(point, DVec3::NEG_Z * ELBOW_ROOM, walker.hull())?;
            Some((stop.normal, stop.fraction * ELBOW_ROOM))
        }
        _ => None,
    }
}

/// The scenery that a walker could be pushed into: each normal, and metres to it.
pub fn walls(walker: &Walker, motion: &Motion, around: &Surroundings) -> Vec<(DVec3, f64)> {
    let footing = around.footing(motion, 2.0);
    let mut walls = Vec::from_iter(ground(walker, motion, &footing));
    if let Footing::Site(_) = footing {
        for way in [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y] {
            let stop = footing.cast(local(motion.position), way * ELBOW_ROOM, walker.hull());
            let gap = |normal: DVec3, part: f64| -way.dot(normal) * part * ELBOW_ROOM;
            walls.extend(stop.map(|stop| (stop.normal, gap(stop.normal, stop.fraction))));
        }
    }
    walls.iter_mut().for_each(|(_, gap)| *gap = gap.max(0.0));
    walls
}

/// Moves a walker as far as scenery lets them, and along it. Returns what they ran into.
pub fn shove(
    walker: &Walker,
    motion: &mut Motion,
    mut way: DVec3,
    around: &Surroundings,
) -> Result<Option<Impact>, OutOfRange> {
    let (footing, mut impact) = (around.footing(motion, 2.0 + way.length()), None);
    match &footing {
        Footing::Site(solids) => {
            let origin = local(motion.position) / MAP_UNIT;
            let slider = Slider {
                origin: solids
                    .room_near(origin, walker.hull(), 1.0)
                    .unwrap_or(origin),
                velocity: way / (MAP_UNIT * TICK),
                hull: walker.hull(),
                impact,
            }
            .slid(solids, true);
            (way, impact) = ((slider.origin - origin) * MAP_UNIT, slider.impact);
        }
        Footing::Terrain(terrain, _) if footing.is_within(motion, 2.0 + way.length()) => {
            let (up, distance) = (local(motion.position) + way).normalize_and_length();
            way += up * (terrain.ground(up).radius + walker.half_height() - distance).max(0.0);
        }
        _ => {}
    }
    motion.position = motion.position.offset(way)?;
    Ok(impact.map(|(normal, speed)| Impact {
        normal,
        speed: speed * MAP_UNIT,
    }))
}

/// The body that a walker stands on, with metres down to it. If they walk at a low one, they are
/// raised onto that. `near` is measured from where they were.
pub fn find_support(
    walker: &Walker,
    motion: &mut Motion,
    input: &Input,
    near: &[Rigid],
    around: &Surroundings,
) -> Option<(Support, f64)> {
    if near.is_empty() || !walker.is_grounded || walker.water_level >= 2 {
        return None;
    }
    let (up, rise, parts) = (
        motion.rotation * DVec3::Z,
        STEP * MAP_UNIT,
        &Collider::of_walker(walker.is_ducked).parts,
    );
    let rotation = walker.box_rotation(motion);
    // Lowers their box from a step up, and gives the height at which it is stopped.
    let lower = |aside: DVec3, under: &Rigid| {
        let (Target::Body(body), way) = (under.target, up * -(rise + UNDERFOOT)) else {
            return None;
        };
        let (part, normal) =
            under.sweep((parts, &Pose::from_parts(aside + up * rise, rotation)), way)?;
        let support = Support {
            body,
            normal,
            velocity: under
                .velocity
                .at(under.nearest(-up * walker.half_height()) - under.at),
            spin: under.velocity.angular.dot(up),
        };
        (normal.dot(up) >= WALKABLE).then_some((support, rise - part * (rise + UNDERFOOT)))
    };
    let highest = |a: &(Support, f64), b: &(Support, f64)| a.1.total_cmp(&b.1);
    let here = near
        .iter()
        .filter_map(|under| lower(DVec3::ZERO, under))
        .max_by(highest);

    let wish = (motion.rotation * walker.wish(input).with_z(0.0)).normalize_or_zero();
    let pace = motion.velocity - here.map_or(DVec3::ZERO, |(support, _)| support.velocity);
    let ahead = wish * (pace.dot(wish).clamp(0.0, RUN * MAP_UNIT) * TICK + 0.03);
    let slope = here.map_or(0.0, |(own, height)| {
        height - ahead.dot(own.normal) / up.dot(own.normal)
    });
    let steps = near
        .iter()
        .filter(|under| wish != DVec3::ZERO && under.mass >= LIGHTEST_STEP);
    let step = steps
        .filter_map(|under| lower(ahead, under))
        .max_by(highest);
    // Once they are up, the step bears them until they are over it.
    let least = if here.is_none() && walker.support.is_some() {
        -0.005
    } else {
        slope.max(0.0) + 0.005
    };
    if let Some((support, height)) = step.filter(|(_, height)| *height > least) {
        let mut raised = *motion;
        if let Ok(None) = shove(walker, &mut raised, up * height, around) {
            *motion = raised;
            return Some((support, 0.0));
        }
    }
    let (support, height) = here?;
    let scenery = ground(walker, motion, &around.footing(motion, 2.0));
    let is_higher = scenery.is_none_or(|(_, gap)| gap + height > 0.003);
    // A sweep stops a millimetre short.
    is_higher.then_some((support, 0.001 - height))
}

/// A tick of walking on a body, as if that were an endless plain.
pub fn step(
    walker: &mut Walker,
    motion: &mut Motion,
    input: &Input,
    support: &Support,
    around: &Surroundings,
) -> Result<Option<Impact>, OutOfRange> {
    let (up, is_low) = (motion.rotation * DVec3::Z, walker.wants_low_hull(input));
    if is_low != walker.is_ducked {
        let (footing, drop) = (around.footing(motion, 2.0), up * (DUCK_DROP * MAP_UNIT));
        let is_in_site = matches!(footing, Footing::Site(_));
        if is_low
            || !is_in_site
            || footing
                .cast(local(motion.position), 2.0 * drop, walker.hull())
                .is_none()
        {
            motion.position = motion.position.offset(if is_low { -drop } else { drop })?;
            (walker.is_ducked, walker.ducking) = (is_low, 0);
        }
    }
    let level = motion.rotation * walker.wish(input).with_z(0.0);
    let wish = along_surface(support.normal, level.cross(up)) * level.length();
    let pace = (motion.velocity - support.velocity).reject_from_normalized(support.normal);
    let mut stride = accelerated(with_friction(pace / MAP_UNIT, FRICTION), wish, RUN) * MAP_UNIT;
    if input.jump && !walker.has_jumped {
        (walker.has_jumped, walker.is_grounded) = (true, false);
        // The first tick of the jump is a straight one, which would make it higher.
        stride += around
            .now
            .gravity(motion.frame, motion.position)
            .project_onto_normalized(up)
            * TICK;
        stride += up
            * match around.universe().level(motion.frame) {
                Some(_) => site::jump_speed() * MAP_UNIT,
                None => planet::JUMP_SPEED,
            };
    }
    motion.velocity = support.velocity + stride;
    let impact = shove(walker, motion, motion.velocity * TICK, around)?;
    motion.velocity += impact.map_or(DVec3::ZERO, |impact| impact.normal * impact.speed);
    Ok(impact)
}
