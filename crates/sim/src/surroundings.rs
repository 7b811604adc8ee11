//! All that a walker, a vehicle or a ship can feel in one tick, and how it flies through that.

use crate::globe::Globe;
use crate::level::{Door, Hull, Level, Solids};
use crate::math::{Stop, local};
use crate::moment::Moment;
use crate::motion::{Frame, Motion};
use crate::terrain::Terrain;
use crate::units::{MAP_UNIT, TICK};
use crate::universe::Universe;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::OutOfRange;
use glam::DVec3;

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

    /// This tick's move, cut short where it would pass into a planet's or a site's zone.
    pub(crate) fn way(&self, motion: &Motion) -> DVec3 {
        let way = motion.velocity * TICK;
        way * self.now.clear_part(motion.frame, motion.position, way)
    }

    /// A tick of flight with nothing to hit.
    pub(crate) fn coast(&self, motion: &mut Motion) -> Result<(), OutOfRange> {
        self.first_kick(motion);
        motion.position = motion.position.offset(self.way(motion))?;
        self.last_kick(motion);
        Ok(())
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
            Self::Site(solids) => {
                let sweep = solids.sweep(from / MAP_UNIT, (from + way) / MAP_UNIT, hull);
                (sweep.fraction < 1.0 && !sweep.starts_solid).then_some(Stop {
                    fraction: sweep.fraction,
                    normal: sweep.normal,
                })
            }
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

    /// Where a body's centre is stopped on its way, and a move from there that leaves it in the open.
    pub fn stop_of(&self, motion: &Motion, way: DVec3, hull: Hull) -> Option<(Stop, DVec3)> {
        /// Metres.
        const CLEAR: f64 = 0.05;
        match self {
            Self::Void => None,
            Self::Terrain(terrain, _) => {
                let from = local(motion.position);
                let stop = terrain.cast(from, way)?;
                let end = from + way * stop.fraction;
                Some((
                    stop,
                    end.normalize_or(DVec3::Z) * (terrain.ground(end).radius + CLEAR) - end,
                ))
            }
            Self::Site(solids) => {
                let from = local(motion.position) / MAP_UNIT;
                match solids.room_near(from, hull, 64.0) {
                    Some(room) if room == from => self
                        .cast(from * MAP_UNIT, way, hull)
                        .map(|stop| (stop, DVec3::ZERO)),
                    room => Some((
                        Stop {
                            fraction: 0.0,
                            normal: DVec3::Z,
                        },
                        (room.unwrap_or(from) - from) * MAP_UNIT,
                    )),
                }
            }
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
