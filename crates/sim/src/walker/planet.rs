//! Walking on terrain, swimming in a sea, and drifting in space. In metres.

use super::{
    AIR_WISH, DUCK_DROP, FRICTION, LIFT_OFF, RUN, STEP, WALKABLE, Walker, accelerated, stroke,
    with_friction,
};
use crate::collider::Collider;
use crate::globe::Globe;
use crate::input::Input;
use crate::math::local;
use crate::motion::{Impact, Motion};
use crate::surroundings::Surroundings;
use crate::terrain::Ground;
use crate::units::{MAP_UNIT, TICK, WALKER_MASS};
use farlands_space::{OutOfRange, Position};
use glam::DVec3;

/// Metres a second: as high as a Half-Life jump under Earth's gravity.
pub const JUMP_SPEED: f64 = 4.74;
/// Metres over the ground up to which a walker steers as in a Half-Life jump.
const JUMPING: f64 = 8.0;
/// Metres a second. Anything faster skips over the ground rather than following it.
const SKIPPING: f64 = 40.0;
/// Metres under the sea's surface at which a swimmer's centre floats, with their eyes out.
const FLOATING_DEPTH: f64 = 0.3;

/// The way forward along a surface: `normal × right`. It keeps the heading, where projecting the
/// forward direction onto a slope would veer downhill. A surface that faces along `right` is a
/// wall, and gives zero.
pub fn along_surface(normal: DVec3, right: DVec3) -> DVec3 {
    normal.cross(right).normalize_or_zero()
}

struct Hiker<'a> {
    walker: &'a mut Walker,
    motion: &'a mut Motion,
    input: &'a Input,
    around: &'a Surroundings<'a>,
    globe: &'a Globe,
    up: DVec3,
}

type Stepped = Result<Option<Impact>, OutOfRange>;

pub fn step(
    walker: &mut Walker,
    motion: &mut Motion,
    input: &Input,
    around: &Surroundings,
) -> Stepped {
    (walker.hopping, walker.water_level) = (0, 0);
    let Some(globe) = around.globe(motion.frame) else {
        walker.is_grounded = false;
        motion.velocity += walker.thrust(motion, input);
        return around.coast(motion).map(|()| None);
    };
    let mut hiker = Hiker {
        up: motion.rotation * DVec3::Z,
        walker,
        motion,
        input,
        around,
        globe,
    };
    hiker.duck()?;
    let depth = globe.sea - hiker.point().length();
    let marks = [-hiker.walker.half_height(), 0.0, hiker.walker.eye_height()];
    hiker.walker.water_level = marks
        .into_iter()
        .filter(|&mark| globe.sea > 0.0 && depth > mark)
        .count() as u8;
    if hiker.walker.water_level >= 2 {
        hiker.swim(depth)
    } else if hiker.walker.is_grounded {
        hiker.walk()
    } else {
        hiker.fly()
    }
}

impl Hiker<'_> {
    fn point(&self) -> DVec3 {
        local(self.motion.position)
    }

    fn is_walkable(&self, ground: &Ground) -> bool {
        ground.normal.dot(self.up) >= WALKABLE
    }

    fn stand(&mut self, over: DVec3, ground: &Ground) -> Result<(), OutOfRange> {
        let centre = over.normalize_or(DVec3::Z) * (ground.radius + self.walker.half_height());
        self.motion.position = Position::ORIGIN.offset(centre)?;
        Ok(())
    }

    fn duck(&mut self) -> Result<(), OutOfRange> {
        let is_low = self.walker.wants_low_hull(self.input);
        if is_low != self.walker.is_ducked {
            (self.walker.is_ducked, self.walker.ducking) = (is_low, 0);
            if self.walker.is_grounded {
                let rise = if is_low { -DUCK_DROP } else { DUCK_DROP } * MAP_UNIT;
                self.motion.position = self
                    .motion
                    .position
                    .offset(self.point().normalize_or_zero() * rise)?;
            }
        }
        Ok(())
    }

    /// The wish in map units a second, laid on a surface.
    fn wish_along(&self, normal: DVec3) -> DVec3 {
        let (wish, rotation) = (self.walker.wish(self.input), self.motion.rotation);
        let level = rotation * wish.with_z(0.0);
        along_surface(normal, level.cross(self.up)) * level.length()
    }

    fn walk(&mut self) -> Stepped {
        let (from, terrain) = (self.point(), &self.globe.terrain);
        let here = terrain.ground(from);
        let jumps = self.input.jump && !self.walker.has_jumped;
        let velocity = self.motion.velocity;
        let is_thrown =
            velocity.dot(here.normal) > LIFT_OFF * MAP_UNIT || velocity.length() > SKIPPING;
        let is_above = from.length() - here.radius > self.walker.half_height() + STEP * MAP_UNIT;
        if jumps || is_thrown || is_above || !self.is_walkable(&here) {
            if jumps && !is_above {
                self.walker.has_jumped = true;
                self.motion.velocity += self.up * (JUMP_SPEED - velocity.dot(self.up).min(0.0));
            }
            return self.fly();
        }
        let velocity = with_friction(velocity / MAP_UNIT, FRICTION);
        let mut velocity = accelerated(velocity, self.wish_along(here.normal), RUN) * MAP_UNIT;
        let mut impact = None;
        // Once along a slope that is too steep; then it is a corner.
        for _ in 0..2 {
            if velocity.length_squared() < MAP_UNIT * MAP_UNIT {
                break;
            }
            let to = from + velocity * TICK;
            let there = terrain.ground(to);
            if self.is_walkable(&there) {
                self.motion.velocity =
                    along_surface(there.normal, velocity.cross(self.up)) * velocity.length();
                return self.stand(to, &there).map(|()| impact);
            }
            if to.length() - self.walker.half_height() > there.radius
                && velocity.dot(there.normal) > 0.0
            {
                self.motion.velocity = velocity;
                return self.fly();
            }
            let wall = there
                .normal
                .reject_from_normalized(self.up)
                .normalize_or_zero();
            impact = Some(Impact {
                normal: wall,
                speed: -velocity.dot(wall),
            });
            velocity = velocity.reject_from_normalized(wall);
        }
        self.motion.velocity = DVec3::ZERO;
        Ok(impact)
    }

    fn fly(&mut self) -> Stepped {
        let is_jumping = self.motion.velocity.length() < SKIPPING
            && self.globe.terrain.clearance(self.point()) < JUMPING / 2.0;
        if !is_jumping {
            self.motion.velocity += self.walker.thrust(self.motion, self.input);
        } else if self.input.levers() != DVec3::ZERO {
            let velocity = accelerated(
                self.motion.velocity / MAP_UNIT,
                self.wish_along(self.up),
                AIR_WISH,
            );
            self.motion.velocity = velocity * MAP_UNIT;
        }
        let half = Collider::of_walker(self.walker.is_ducked).half_size;
        self.motion.velocity += self.around.drag(self.motion, half, WALKER_MASS) * TICK;
        self.around.first_kick(self.motion);
        let impact = self.drift()?;
        if !self.walker.is_grounded {
            self.around.last_kick(self.motion);
        }
        Ok(impact)
    }

    fn swim(&mut self, depth: f64) -> Stepped {
        let wish = self.walker.wish(self.input);
        let rise = if self.input.jump { RUN / 2.0 } else { wish.z };
        let wish = self.walker.view(self.motion) * wish.x
            + self.motion.rotation * DVec3::new(0.0, wish.y, rise);
        let buoyancy = self.up * (12.0 * (depth - FLOATING_DEPTH)).min(4.0) * TICK;
        self.motion.velocity = stroke(self.motion.velocity / MAP_UNIT, wish) * MAP_UNIT + buoyancy;
        self.drift()
    }

    /// Moves by the velocity, as far as the ground lets the feet.
    fn drift(&mut self) -> Stepped {
        let (from, way, terrain) = (
            self.point(),
            self.around.way(self.motion),
            &self.globe.terrain,
        );
        let feet = from - from.normalize_or_zero() * self.walker.half_height();
        let Some(stop) = terrain.cast(feet, way) else {
            self.walker.is_grounded = false;
            self.motion.position = self.motion.position.offset(way)?;
            return Ok(None);
        };
        let speed = (-self.motion.velocity.dot(stop.normal)).max(0.0);
        self.motion.velocity += stop.normal * speed;
        let rest = self.motion.velocity.clamp_length_max(SKIPPING) * (TICK * (1.0 - stop.fraction));
        let over = feet + way * stop.fraction + rest;
        let ground = terrain.ground(over);
        self.walker.is_grounded = self.is_walkable(&ground);
        if self.walker.is_grounded {
            // Landing on a slope does not send a walker down it.
            let level =
                (self.motion.velocity - stop.normal * speed).reject_from_normalized(self.up);
            let pace = level
                .length()
                .min(self.motion.velocity.length())
                .min(SKIPPING);
            self.motion.velocity = along_surface(ground.normal, level.cross(self.up)) * pace;
        }
        self.stand(over, &ground)?;
        Ok(Some(Impact {
            normal: stop.normal,
            speed,
        }))
    }
}
