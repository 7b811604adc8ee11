//! All that a walker, a vehicle or a ship can feel in one tick, and how it flies through that.

use crate::globe::Globe;
use crate::level::{Door, Hull, Level, Solids};
use crate::math::{Stop, local};
use crate::moment::Moment;
use crate::motion::{Flight, Frame, Motion, Twist};
use crate::terrain::Terrain;
use crate::units::{MAP_UNIT, TICK};
use crate::universe::Universe;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::OutOfRange;
use glam::{DVec3, Vec3Swizzles};

/// A universe during one tick, with its doors. With this, [`Body::step`](crate::Body::step) replays
/// one body alone.
#[derive(Clone, Debug)]
pub struct Surroundings<'a> {
    pub(crate) now: Moment,
    pub(crate) next: Moment,
    doors: &'a [Vec<Door>],
}

impl<'a> Surroundings<'a> {
    /// For the step from `tick` to the next. `doors` has a list for each site, as from
    /// [`Sim::doors`](crate::Sim::doors); one that is missing is as the map starts.
    pub fn new(universe: &Universe, tick: u64, doors: &'a [Vec<Door>]) -> Self {
        Self::starting(universe.moment(tick as f64), tick, doors)
    }

    pub(crate) fn starting(now: Moment, tick: u64, doors: &'a [Vec<Door>]) -> Self {
        Self {
            next: now.universe.moment(tick as f64 + 1.0),
            now,
            doors,
        }
    }

    pub(crate) fn universe(&self) -> &Universe {
        &self.now.universe
    }

    pub(crate) fn globe(&self, frame: Frame) -> Option<&Globe> {
        let Frame::Ground(planet) = frame else {
            return None;
        };
        self.universe().globes().get(usize::from(planet))
    }

    pub(crate) fn site(&self, site: u16) -> (&Level, &[Door]) {
        let site = usize::from(site);
        (
            &self.universe().levels()[site],
            self.doors.get(site).map_or(&[], Vec::as_slice),
        )
    }

    /// What lies within `reach` metres of a body.
    pub(crate) fn footing(&self, motion: &Motion, reach: f64) -> Footing<'_> {
        match (motion.frame, self.globe(motion.frame)) {
            (_, Some(globe)) => Footing::Terrain(&globe.terrain, globe.sea),
            (Frame::Site(site), _) => {
                let (level, doors) = self.site(site);
                let near = Bounds::of([local(motion.position) / MAP_UNIT]).grown(reach / MAP_UNIT);
                Footing::Site(Solids::new(level, doors, Some(near)))
            }
            _ => Footing::Void,
        }
    }

    // Leapfrog (Verlet 1967): half a kick, a drift, half a kick. Explicit Euler lifts a low orbit by
    // 16 km in ten laps. The Coriolis force is an exact turn of the velocity (Boris 1970).

    pub(crate) fn first_kick(&self, motion: &mut Motion) {
        motion.velocity += self.now.gravity(motion.frame, motion.position) * (TICK / 2.0);
        self.deflect(motion);
    }

    pub(crate) fn last_kick(&self, motion: &mut Motion) {
        self.deflect(motion);
        motion.velocity += self.next.gravity(motion.frame, motion.position) * (TICK / 2.0);
    }

    fn deflect(&self, motion: &mut Motion) {
        if let Some(globe) = self.globe(motion.frame) {
            motion.velocity = globe.deflection * motion.velocity;
        }
    }

    /// The part of a tick at some velocity that stays short of a planet that it would leap into.
    pub(crate) fn clear_part(&self, motion: &Motion, velocity: DVec3) -> f64 {
        self.now
            .clear_part(motion.frame, motion.position, velocity * TICK)
    }

    /// This tick's move, so cut.
    pub(crate) fn way(&self, motion: &Motion) -> DVec3 {
        motion.velocity * TICK * self.clear_part(motion, motion.velocity)
    }

    /// A tick of flight with nothing to hit.
    pub(crate) fn coast(&self, motion: &mut Motion) -> Result<(), OutOfRange> {
        self.first_kick(motion);
        motion.position = motion.position.offset(self.way(motion))?;
        self.last_kick(motion);
        Ok(())
    }

    /// A tick of free fall.
    pub(crate) fn fall(&self, motion: &Motion) -> Flight {
        if let Some(mut flight) = self.undamped_fall(motion) {
            flight.accelerate(Twist::along(
                self.now.gravity(motion.frame, motion.position),
            ));
            return flight;
        }
        let mut own = *motion;
        self.first_kick(&mut own);
        let drift = own.twist();
        own.position = own.position.offset(self.way(&own)).unwrap_or(own.position);
        self.last_kick(&mut own);
        Flight {
            drift,
            end: own.twist(),
        }
    }

    /// In a site without dampers, a fall outside as the site sees it. That has every apparent force
    /// in it, whatever the site does.
    pub(crate) fn undamped_fall(&self, motion: &Motion) -> Option<Flight> {
        self.universe()
            .level(motion.frame)
            .filter(|level| level.is_undamped)?;
        let outside = self
            .now
            .convert(motion, self.now.link(motion.frame)?.0)
            .ok()?;
        let end = self
            .next
            .convert(&self.fall(&outside).ending(&outside), motion.frame)
            .ok()?;
        Some(Flight {
            drift: Twist {
                linear: DVec3::from(end.position - motion.position) / TICK,
                angular: (motion.spin + end.spin) / 2.0,
            },
            end: end.twist(),
        })
    }

    /// The acceleration that a planet's air gives a box of some half size, through a tick.
    pub(crate) fn drag(&self, motion: &Motion, half: DVec3, mass: f64) -> DVec3 {
        /// The drag coefficient, on the mean area of the box's shadow.
        const BLUNTNESS: f64 = 0.5;
        let density = self
            .globe(motion.frame)
            .map_or(0.0, |globe| globe.air_density(local(motion.position)));
        if density == 0.0 {
            return DVec3::ZERO;
        }
        let area = 2.0 * half.dot(half.yzx());
        let rate = BLUNTNESS * density * area * motion.velocity.length() / (2.0 * mass);
        // The exact slowing over the tick, which no speed can overshoot.
        motion.velocity * (-rate / (1.0 + rate * TICK))
    }

    /// A tick of a box's fall through the air.
    pub(crate) fn flight(&self, motion: &Motion, half: DVec3, mass: f64) -> Flight {
        let mut flight = self.fall(motion);
        flight.accelerate(Twist::along(self.drag(motion, half, mass)));
        flight
    }
}

/// What stands still in a frame, in metres from its origin.
pub(crate) enum Footing<'a> {
    Void,
    /// With the radius of its sea.
    Terrain(&'a Terrain, f64),
    Site(Solids<'a>),
}

impl Footing<'_> {
    /// Where a move is stopped. Terrain takes every hull for a point.
    pub fn cast(&self, from: DVec3, way: DVec3, hull: Hull) -> Option<Stop> {
        match self {
            Self::Void => None,
            Self::Terrain(terrain, _) => terrain.cast(from, way),
            Self::Site(solids) => solids
                .sweep(from / MAP_UNIT, (from + way) / MAP_UNIT, hull)
                .stop(),
        }
    }

    /// Whether anything may be within `radius` metres of a body.
    pub fn is_within(&self, motion: &Motion, radius: f64) -> bool {
        match self {
            Self::Void => false,
            Self::Terrain(terrain, sea) => {
                local(motion.position).length() < terrain.top().max(*sea) + radius
            }
            Self::Site(_) => true,
        }
    }

    /// How much of something that reaches `half_height` above and below a point is in water.
    pub fn submerged(&self, point: DVec3, half_height: f64) -> f64 {
        match self {
            Self::Terrain(_, sea) if *sea > 0.0 => {
                (0.5 + (sea - point.length()) / (2.0 * half_height)).clamp(0.0, 1.0)
            }
            Self::Site(solids) if solids.liquid_at(point / MAP_UNIT).is_some() => 1.0,
            _ => 0.0,
        }
    }
}
