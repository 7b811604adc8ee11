//! A Half-Life player's movement on a BSP's hulls, in map units.

use super::slide::Slider;
use super::{
    AIR_WISH, DUCK_DROP, DUCKED_PACE, FRICTION, LIFT_OFF, RUN, STEP, WALKABLE, Walker, accelerated,
    stroke, with_friction,
};
use crate::input::Input;
use crate::level::{Hull, Solids};
use crate::math::local;
use crate::motion::{Impact, Motion};
use crate::surroundings::Surroundings;
use crate::units::{MAP_GRAVITY, MAP_UNIT, TICK};
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::{OutOfRange, Position};
use glam::DVec3;

/// On each axis, in a sealed map.
const TOP_SPEED: f64 = 2000.0;
const JUMP_HEIGHT: f64 = 45.0;
const LADDER_SPEED: f64 = 200.0;
const LADDER_JUMP: f64 = 270.0;
/// Holds every trace of one tick, beyond the move itself.
const REACH: f64 = 160.0;
const HOP_TICKS: u8 = 120;
/// Metres a second squared. Under a weaker pull to the floor, a walker floats.
const WEIGHTLESS: f64 = 0.1;

struct Player<'a> {
    walker: &'a mut Walker,
    input: &'a Input,
    solids: Solids<'a>,
    body: Slider,
    /// Level, and of unit length.
    ahead: DVec3,
    view: DVec3,
    liquid: Option<Contents>,
    /// What half a tick of falling adds to the velocity.
    half_fall: DVec3,
    /// What their suit adds in a tick, if they float.
    thrust: Option<DVec3>,
}

/// Map units a second: what takes a player 45 units high in Half-Life.
pub fn jump_speed() -> f64 {
    (2.0 * MAP_GRAVITY * JUMP_HEIGHT).sqrt()
}

pub fn step(
    walker: &mut Walker,
    motion: &mut Motion,
    input: &Input,
    site: u16,
    around: &Surroundings,
) -> Result<Option<Impact>, OutOfRange> {
    let ((level, doors), hull) = (around.site(site), walker.hull());
    let (start, mut velocity) = (
        local(motion.position) / MAP_UNIT,
        motion.velocity / MAP_UNIT,
    );
    // What comes in from outside keeps its speed.
    if !level.is_open {
        velocity = velocity.clamp(DVec3::splat(-TOP_SPEED), DVec3::splat(TOP_SPEED));
    }
    let apparent = around.undamped_fall(motion);
    let pull = apparent.map_or(DVec3::ZERO, |own| (own.end.linear - motion.velocity) / TICK)
        - DVec3::Z * level.walker_gravity;
    let near = Bounds::of([start, start + velocity * TICK]).grown(REACH);
    let mut player = Player {
        solids: Solids::new(level, doors, Some(near)),
        body: Slider {
            origin: start,
            velocity,
            hull,
            impact: None,
        },
        ahead: (motion.rotation * DVec3::X)
            .with_z(0.0)
            .normalize_or(DVec3::X),
        view: walker.view(motion),
        liquid: None,
        half_fall: pull / MAP_UNIT * (TICK / 2.0),
        thrust: (pull.z > -WEIGHTLESS).then(|| walker.thrust(motion, input) / MAP_UNIT),
        walker,
        input,
    };
    if player.find_room() {
        player.advance();
    } else {
        player.body.velocity = DVec3::ZERO;
    }
    let Slider {
        origin,
        velocity,
        hull,
        impact,
    } = player.body;
    if origin != start {
        motion.position = Position::ORIGIN.offset(origin * MAP_UNIT)?;
    }
    motion.velocity = velocity * MAP_UNIT;
    walker.is_ducked = hull == Hull::Ducked;
    Ok(impact.map(|(normal, speed)| Impact {
        normal,
        speed: speed * MAP_UNIT,
    }))
}

impl Player<'_> {
    /// Rounding, a door or a teleport may have left the box in a wall.
    fn find_room(&mut self) -> bool {
        let near = |hull: Hull, furthest: f64| {
            Some((
                self.solids.room_near(self.body.origin, hull, furthest)?,
                hull,
            ))
        };
        let room = near(self.body.hull, 8.0).or_else(|| near(Hull::Ducked, 32.0));
        room.map(|room| (self.body.origin, self.body.hull) = room)
            .is_some()
    }

    fn advance(&mut self) {
        self.find_footing();
        self.duck();
        if let Some(normal) = self.solids.ladder_at(self.body.origin, self.body.hull) {
            self.climb(normal);
        } else if self.walker.hopping > 0 {
            self.hop();
        } else if self.walker.water_level >= 2 {
            self.swim();
        } else if let Some(thrust) = self.thrust {
            self.float(thrust);
        } else {
            self.run();
        }
    }

    fn float(&mut self, thrust: DVec3) {
        self.body.velocity += self.half_fall + thrust;
        self.body = self.body.slid(&self.solids, true);
        self.body.velocity += self.half_fall;
    }

    fn left(&self) -> DVec3 {
        DVec3::Z.cross(self.ahead)
    }

    fn feet(&self) -> DVec3 {
        self.body.origin - DVec3::Z * self.body.hull.half_size().z
    }

    /// Finds the water level, and the ground within 2 units, which it then stands on.
    fn find_footing(&mut self) {
        let Slider { origin, hull, .. } = self.body;
        let eyes = origin + DVec3::Z * (self.walker.eye_height() / MAP_UNIT);
        self.liquid = self.solids.liquid_at(self.feet() + DVec3::Z);
        let above = [origin, eyes]
            .into_iter()
            .take_while(|&point| self.solids.liquid_at(point).is_some());
        self.walker.water_level = self.liquid.map_or(0, |_| 1 + above.count() as u8);
        let lift_off = if self.walker.is_lifted { 0.0 } else { LIFT_OFF };
        let ground = (self.body.velocity.z <= lift_off && self.thrust.is_none())
            .then(|| self.solids.sweep(origin, origin - DVec3::Z * 2.0, hull));
        let ground = ground.filter(|ground| ground.normal.z >= WALKABLE);
        self.walker.is_grounded = ground.is_some();
        if let Some(ground) = ground {
            self.walker.hopping = 0;
            // Standing still must not creep by a rounding a tick.
            if self.walker.water_level < 2 && origin.z - ground.end.z > 1e-6 {
                self.body.origin = ground.end;
            }
        }
    }

    /// On the ground the feet stay where they are, and in the air the centre does.
    fn duck(&mut self) {
        self.walker.is_ducked = self.body.hull == Hull::Ducked;
        let hull = if self.walker.wants_low_hull(self.input) {
            Hull::Ducked
        } else {
            Hull::Standing
        };
        let rise = if hull == Hull::Ducked {
            -DUCK_DROP
        } else {
            DUCK_DROP
        };
        let origin = self.body.origin + DVec3::Z * if self.walker.is_grounded { rise } else { 0.0 };
        if hull == self.body.hull {
            return;
        }
        // On a slope the two hulls' planes differ by a rounding.
        if let Some(room) = self.solids.room_near(origin, hull, 1.0 / 16.0) {
            (self.body.origin, self.body.hull) = (room, hull);
            (self.walker.is_ducked, self.walker.ducking) = (hull == Hull::Ducked, 0);
            self.find_footing();
        }
    }

    fn run(&mut self) {
        self.body.velocity += self.half_fall;
        if self.input.jump && self.walker.is_grounded && !self.walker.has_jumped {
            self.jump();
        }
        let wish = self.walker.wish(self.input);
        let wish = self.ahead * wish.x + self.left() * wish.y;
        if self.walker.is_grounded {
            let level = (self.body.velocity + self.half_fall).with_z(0.0);
            let friction = if self.is_near_edge(level) {
                2.0 * FRICTION
            } else {
                FRICTION
            };
            self.body.velocity = accelerated(with_friction(level, friction), wish, RUN);
            if self.body.velocity.length_squared() < 1.0 {
                self.body.velocity = DVec3::ZERO;
                return;
            }
            self.body = self.body.walked(&self.solids);
        } else {
            self.body.velocity = accelerated(self.body.velocity, wish, AIR_WISH);
            self.body = self.body.slid(&self.solids, true);
        }
        self.find_footing();
        if self.walker.is_grounded {
            self.body.note_impact(DVec3::Z);
            self.body.velocity.z = 0.0;
        } else {
            self.body.velocity += self.half_fall;
        }
    }

    fn is_near_edge(&self, velocity: DVec3) -> bool {
        let ahead = self.feet() + velocity.normalize_or_zero() * 16.0;
        velocity != DVec3::ZERO
            && self
                .solids
                .sweep(ahead, ahead - DVec3::Z * 34.0, self.body.hull)
                .fraction
                == 1.0
    }

    fn jump(&mut self) {
        const HOPPING_LIMIT: f64 = 1.7 * RUN;
        if self.body.velocity.length() > HOPPING_LIMIT {
            self.body.velocity = self.body.velocity.normalize() * (0.65 * HOPPING_LIMIT);
        }
        self.body.velocity.z = jump_speed() + self.half_fall.z;
        (self.walker.is_grounded, self.walker.has_jumped) = (false, true);
    }

    fn swim(&mut self) {
        if self.walker.water_level == 2 && self.faces_a_bank() {
            (self.body.velocity.z, self.walker.hopping) = (225.0, HOP_TICKS);
            return self.hop();
        }
        if self.input.jump {
            self.body.velocity.z = match self.liquid {
                Some(Contents::SLIME) => 80.0,
                Some(Contents::LAVA) => 50.0,
                _ => 100.0,
            };
        }
        let wish = match self.walker.wish(self.input) {
            DVec3::ZERO => DVec3::Z * -60.0,
            wish => self.view * wish.x + self.left() * wish.y + DVec3::Z * wish.z,
        };
        self.body.velocity = stroke(self.body.velocity, wish);
        // Dropping onto the goal from above takes a swimmer up stairs.
        let (goal, hull) = (self.body.origin + self.body.velocity * TICK, self.body.hull);
        let drop = self
            .solids
            .sweep(goal + DVec3::Z * (STEP + 1.0), goal, hull);
        if drop.starts_solid {
            self.body = self.body.slid(&self.solids, !self.walker.is_grounded);
        } else {
            self.body.origin = drop.end;
        }
        self.find_footing();
    }

    /// Whether there is a wall ahead at the waist, and none at the head.
    fn faces_a_bank(&self) -> bool {
        let Slider {
            origin,
            velocity,
            hull,
            ..
        } = self.body;
        let look = |height: f64| {
            let from = origin + DVec3::Z * height;
            self.solids
                .sweep(from, from + self.ahead * 24.0, Hull::Point)
        };
        let is_wall = |normal: DVec3| normal != DVec3::ZERO && normal.z.abs() < 0.1;
        velocity.z >= -LIFT_OFF
            && velocity.dot(self.ahead) >= 0.0
            && is_wall(look(8.0).normal)
            && look(hull.half_size().z).fraction == 1.0
    }

    /// A hop lasts, without gravity, until the feet are out of the water.
    fn hop(&mut self) {
        self.body.velocity = (self.ahead * 50.0).with_z(self.body.velocity.z);
        self.body = self.body.slid(&self.solids, true);
        self.find_footing();
        let is_over = self.walker.water_level == 0 || self.body.velocity.z <= 0.0;
        self.walker.hopping = if is_over {
            0
        } else {
            self.walker.hopping.saturating_sub(1)
        };
    }

    /// The part of the wish that points into the ladder becomes climbing.
    fn climb(&mut self, normal: DVec3) {
        let speed = LADDER_SPEED
            * if self.walker.is_ducked {
                DUCKED_PACE
            } else {
                1.0
            };
        let levers = self.input.levers();
        let wish = (self.view * levers.x + self.left() * levers.y) * speed;
        let outwards = wish.dot(normal);
        let upwards = normal.cross(DVec3::Z.cross(normal).normalize_or_zero());
        self.body.velocity = if self.input.jump {
            normal * LADDER_JUMP
        } else if self.walker.is_grounded && outwards > 0.0 {
            wish + normal * (LADDER_SPEED - outwards) - upwards * outwards
        } else {
            wish - (normal + upwards) * outwards
        };
        self.body = self.body.slid(&self.solids, true);
        self.find_footing();
    }
}
