//! Keeping station beside a site, flying to its port, and latching on.

use super::Chassis;
use super::autopilot::{Course, Nearest};
use crate::id::{BodyId, Target};
use crate::input::Input;
use crate::joint::{Joint, Tie};
use crate::level::Level;
use crate::math::{angle_between, local, ramp, swing, yaw};
use crate::motion::{Frame, Motion};
use crate::surroundings::Surroundings;
use crate::units::TICK;
use crate::universe::Universe;
use farlands_space::Position;
use glam::{DQuat, DVec3};

/// Metres from a moving site within which a hovering ship keeps its place beside that.
const ALONGSIDE: f64 = 1000.0;
/// Metres, radians and metres a second within which two ports latch.
const CAPTURE: [f64; 3] = [0.5, 0.15, 1.5];

/// What a ship holds still against, along the axes of its frame.
#[derive(Default)]
pub struct Mooring {
    pub velocity: DVec3,
    pub acceleration: DVec3,
    pub spin: DVec3,
    pub up: Option<DVec3>,
}

impl Mooring {
    /// A point of a site. From afar, it does not swing round with that.
    fn to(site: Frame, point: DVec3, frame: Frame, around: &Surroundings) -> Option<Self> {
        let zone = around.universe().level(site)?.zone.grown(100.0);
        let point = point.clamp(zone.min, zone.max);
        let point = Motion::at(site, Position::ORIGIN.offset(point).ok()?);
        let [now, next] =
            [&around.now, &around.next].map(|moment| moment.convert(&point, frame).ok());
        Some(Self {
            velocity: now?.velocity,
            acceleration: (next?.velocity - now?.velocity) / TICK,
            spin: now?.spin,
            up: Some(now?.rotation * DVec3::Z),
        })
    }

    /// The nearest site that drifts or orbits, or else the ship's own frame.
    pub fn near(motion: &Motion, around: &Surroundings) -> Self {
        let levels = (0..).map(Frame::Site).zip(around.universe().levels());
        let sites =
            levels.filter(|(_, level)| level.is_open && level.moves() && !level.is_carried());
        let gaps = sites.filter_map(|(site, level)| {
            let point = local(around.now.convert(motion, site).ok()?.position);
            let gap = point.distance(point.clamp(level.zone.min, level.zone.max));
            (gap < ALONGSIDE).then_some((gap, site, point))
        });
        let nearest = gaps.min_by(|a, b| a.0.total_cmp(&b.0));
        // What is on the ground or in a site does not chase one that passes over.
        let is_aloft = || {
            let ground = Nearest::to(motion, &around.now).map_or(f64::MAX, |own| own.height);
            around.universe().level(motion.frame).is_none()
                && nearest.is_some_and(|own| own.0 < ground)
        };
        let site = nearest.filter(|_| is_aloft());
        site.and_then(|(_, site, point)| Self::to(site, point, motion.frame, around))
            .unwrap_or_else(|| Self {
                up: (-around.now.gravity(motion.frame, motion.position)).try_normalize(),
                ..Self::default()
            })
    }
}

/// How a ship lies when it has docked, in the site's frame.
struct Berth<'a> {
    level: &'a Level,
    /// The port: from the ship's centre along its own axes, and in the site.
    ports: [DVec3; 2],
    rotation: DQuat,
    /// Away from the site.
    out: DVec3,
}

impl<'a> Berth<'a> {
    fn new(chassis: &Chassis, site: u16, universe: &'a Universe) -> Option<Self> {
        let cabin = universe.level(Frame::Site(chassis.craft.cabin?))?;
        let level = universe.level(Frame::Site(site))?;
        let (own, other) = (cabin.port?, level.berth()?);
        Some(Self {
            level,
            ports: [own.point - cabin.bounds.centre(), other.point],
            rotation: other.rotation * yaw(180.0) * own.rotation.inverse(),
            out: other.rotation * DVec3::X,
        })
    }

    fn centre(&self) -> DVec3 {
        self.ports[1] - self.rotation * self.ports[0]
    }

    /// The turn that a ship has yet to make, as an axis and an angle.
    fn turn_from(&self, seen: &Motion) -> DVec3 {
        let turn = self.rotation * seen.rotation.inverse();
        let (axis, sine) = (turn.xyz() * turn.w.signum()).normalize_and_length();
        axis * (2.0 * libm::atan2(sine, turn.w.abs()))
    }

    /// The way that a ship is to take: round the site, and in along the port's axis once it is square.
    fn way_from(&self, seen: &Motion, radius: f64) -> DVec3 {
        let (point, middle) = (local(seen.position), self.level.extent.centre());
        let clear = self.level.extent.size().length() / 2.0 + radius + 2.0;
        let along = (point - self.centre()).dot(self.out);
        let aside = point - self.centre() - self.out * along;
        let gate = 1.5 * clear + (middle - self.centre()).dot(self.out).max(0.0);
        if along > 2.0 * aside.length() - 1.0 {
            let wait = 3.0 * aside.length() + 3.0 * radius * self.turn_from(seen).length();
            return self.out * (wait.min(gate) - along) - 2.0 * aside;
        }
        let (way, length) = (self.centre() + self.out * gate - point).normalize_and_length();
        let (away, distance) = (point - middle).normalize_and_length();
        let least_rise = (2.0 * (1.3 - distance / clear)).clamp(-1.0, 1.0);
        let rise = way.dot(away).max(least_rise);
        let round = way
            .reject_from_normalized(away)
            .normalize_or(away.any_orthonormal_vector());
        (away * rise + round * (1.0 - rise * rise).max(0.0).sqrt()) * length
    }
}

/// `None` if either map has no port.
pub fn course(
    chassis: &Chassis,
    motion: &Motion,
    site: u16,
    around: &Surroundings,
) -> Option<Course> {
    let berth = Berth::new(chassis, site, around.universe())?;
    let seen = around.now.convert(motion, Frame::Site(site)).ok()?;
    let (axes, point) = (
        motion.rotation * seen.rotation.inverse(),
        local(seen.position),
    );
    let base = Mooring::to(Frame::Site(site), point, motion.frame, around)?;
    let mut way = axes * berth.way_from(&seen, chassis.craft.half_size.length());
    let (mut limit, mut share) = (chassis.craft.top_speed, 1.0);
    let far = ramp(200.0, 400.0, way.length());
    let (nose, back) = (motion.rotation * DVec3::X, motion.rotation * DVec3::Z);
    let (mut spin, mut aloft) = (base.spin + axes * berth.turn_from(&seen) * 2.0, 1.0);
    if let Some(nearest) = Nearest::to(motion, &around.now) {
        // From afar it climbs first, and then follows the planet's curve.
        let ((up, radius), goal) = (nearest.away.normalize_and_length(), nearest.away + way);
        let along = goal
            .reject_from_normalized(up)
            .normalize_or(up.any_orthonormal_vector());
        let round = angle_between(up, goal) * radius;
        let curved = along * round.min(3.0 * nearest.height) + up * (goal.length() - radius);
        way = way.lerp(curved + up * (round - nearest.height).clamp(0.0, 20.0), far);
        limit = limit.min(nearest.speed_limit());
        share = ramp(1.0, 2.0, limit / base.velocity.length().max(1e-9));
        aloft = ramp(4.0, 20.0, nearest.height).max(1.0 - far);
        spin = spin.lerp(
            swing(back, up, nose) * 3.0 + swing(nose, along, back) * aloft,
            far,
        );
    }
    Some(Course {
        velocity: base.velocity * share + (way * 0.8).clamp_length_max(limit),
        acceleration: base.acceleration * share,
        spin: spin * aloft.max(0.3),
    })
}

impl Chassis {
    /// The joint that holds it, if it has docked.
    pub(crate) fn latch(&self, body: BodyId, universe: &Universe) -> Option<Joint> {
        let berth = Berth::new(self, self.docked?, universe)?;
        Some(Joint {
            body,
            other: Target::Site(self.docked?),
            tie: Tie::Fixed,
            anchors: berth.ports,
            rotation: berth.rotation,
        })
    }

    /// Latches on to a port that it has come to, and lets go when it is to fly.
    pub(super) fn mind_latch(&mut self, motion: &Motion, input: &Input, around: &Surroundings) {
        let is_leaving = input.levers() != DVec3::ZERO || input.cruise || input.autopilot.is_some();
        let is_wanted = |site: &u16| input.dock.map_or(!is_leaving, |goal| goal == *site);
        let has_come = |&site: &u16| {
            let berth = Berth::new(self, site, around.universe());
            let seen = around.now.convert(motion, Frame::Site(site)).ok();
            berth.zip(seen).is_some_and(|(berth, seen)| {
                let off = [
                    local(seen.position) - berth.centre(),
                    berth.turn_from(&seen),
                    seen.velocity,
                ];
                off.into_iter()
                    .zip(CAPTURE)
                    .all(|(off, most)| off.length() < most)
            })
        };
        let ports = around
            .universe()
            .docks()
            .take_while(|_| self.craft.cabin.is_some());
        self.docked = self
            .docked
            .into_iter()
            .chain(ports.filter(has_come))
            .find(is_wanted);
        self.is_cruising &= self.docked.is_none();
    }
}
