//! Rays and sweeps through terrain and sites.

use crate::id::{BodyId, Target};
use crate::level::{Hull, Solids};
use crate::math::{Stop, enters_ball, local};
use crate::motion::{Frame, Motion};
use crate::physics::Scenery;
use crate::probe::Probe;
use crate::surroundings::Surroundings;
use crate::units::MAP_UNIT;
use crate::universe::Universe;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::Position;
use glam::{DQuat, DVec3};

/// Metres; further than any two positions are apart.
const LONGEST: f64 = 1e29;

/// A question for [`Sim::cast`](crate::Sim::cast).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Ray {
    /// What the rest is measured in, and the answer too.
    pub frame: Frame,
    /// Where it starts.
    pub origin: Position,
    /// Of any length.
    pub direction: DVec3,
    /// Metres.
    pub range: f64,
    /// A body that it passes through, such as the one that casts it.
    pub ignored: Option<BodyId>,
}

/// What a ray met first.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What it is.
    pub target: Target,
    /// Metres along the ray.
    pub distance: f64,
    /// Where.
    pub position: Position,
    /// Out of the target.
    pub normal: DVec3,
}

impl Ray {
    /// One that ignores nothing.
    pub fn new(frame: Frame, origin: Position, direction: DVec3, range: f64) -> Self {
        Self {
            frame,
            origin,
            direction,
            range,
            ignored: None,
        }
    }

    /// Metres from its start to its end, unless it cannot be asked.
    pub(crate) fn way(&self, universe: &Universe) -> Option<DVec3> {
        let is_askable = self.range > 0.0 && universe.has_frame(self.frame);
        Some(self.direction.try_normalize().filter(|_| is_askable)? * self.range.min(LONGEST))
    }

    pub(crate) fn hit(&self, (stop, target): (Stop, Target)) -> Option<Hit> {
        let distance = stop.fraction * self.range.min(LONGEST);
        Some(Hit {
            target,
            distance,
            position: (self.origin.offset(self.direction.normalize() * distance)).ok()?,
            normal: stop.normal,
        })
    }
}

/// The nearest of some stops along one move.
pub fn nearer(best: &mut Option<(Stop, Target)>, stop: Stop, target: Target) {
    if best.is_none_or(|(best, _)| stop.fraction < best.fraction) {
        *best = Some((stop, target));
    }
}

/// The part of a move at which it comes near some scenery, and the part for which it may stay so.
fn passage(scenery: Scenery, from: DVec3, way: DVec3, spare: f64) -> Option<[f64; 2]> {
    let (centre, radius) = match scenery {
        Scenery::Map(level, _) => (
            level.zone.centre(),
            level.zone.size().length() / 2.0 + spare,
        ),
        Scenery::Terrain(terrain) => (DVec3::ZERO, terrain.top() + spare + 1.0),
    };
    let enters = enters_ball(from - centre, way, radius)?;
    Some([enters, (1.0 - enters).min(2.0 * radius / way.length())])
}

impl Surroundings<'_> {
    /// The part of a move that meets no terrain and no brush, as for a camera on a boom.
    pub fn open_part(&self, frame: Frame, origin: Position, way: DVec3) -> f64 {
        let is_askable = self.universe().has_frame(frame) && way.length() < LONGEST;
        let stop = is_askable.then(|| self.stop(frame, origin, way, |_| true));
        stop.flatten().map_or(1.0, |(stop, _)| stop.fraction)
    }

    /// The first terrain or site on a ray.
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        self.cast_at(ray, |_| true)
    }

    /// The first terrain or site that a solid meets on its way along a ray, turned so. The hit's
    /// position is that of the solid's origin then. It passes out of what it starts in.
    pub fn sweep(&self, ray: &Ray, probe: &Probe, rotation: DQuat) -> Option<Hit> {
        self.sweep_at(ray, (probe, rotation), |_| true)
    }

    pub(crate) fn cast_at(&self, ray: &Ray, admits: impl Fn(Target) -> bool) -> Option<Hit> {
        ray.hit(self.stop(ray.frame, ray.origin, ray.way(self.universe())?, admits)?)
    }

    pub(crate) fn sweep_at(
        &self,
        ray: &Ray,
        (probe, rotation): (&Probe, DQuat),
        admits: impl Fn(Target) -> bool,
    ) -> Option<Hit> {
        let (way, reach) = (ray.way(self.universe())?, probe.collider.reach());
        let meet = |scenery: Scenery, from: DVec3, axes: DQuat| {
            let way = axes * way;
            let [enters, span] = passage(scenery, from, way, reach)?;
            let pose = probe.pose(from + way * enters, axes * rotation);
            let parts = probe.collider.parts.iter();
            let hits = parts.filter_map(|part| scenery.sweep((part, &pose), way * span));
            let (part, normal) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
            let fraction = enters + span * part;
            Some(Stop { fraction, normal })
        };
        let ray = Some(ray).filter(|_| rotation.is_normalized())?;
        ray.hit(self.first(ray.frame, ray.origin, admits, meet)?)
    }

    /// Where a point's move is stopped.
    pub(crate) fn stop(
        &self,
        frame: Frame,
        origin: Position,
        way: DVec3,
        admits: impl Fn(Target) -> bool,
    ) -> Option<(Stop, Target)> {
        self.first(frame, origin, admits, |scenery, from, axes| match scenery {
            Scenery::Terrain(terrain) => terrain.cast(from, axes * way),
            Scenery::Map(level, doors) => {
                let way = axes * way;
                let [enters, span] = passage(scenery, from, way, 0.0)?;
                let ends = [enters, enters + span].map(|part| (from + way * part) / MAP_UNIT);
                let sweep = Solids::new(level, doors, Some(Bounds::of(ends)))
                    .without_terrain()
                    .sweep(ends[0], ends[1], Hull::Point);
                (sweep.fraction < 1.0).then_some(Stop {
                    fraction: enters + span * sweep.fraction,
                    normal: sweep.normal,
                })
            }
        })
    }

    /// The nearest of the stops that `meet` finds. That gets each scenery, the origin in its frame, and
    /// what turns axes into that frame's. A sealed site is met only from inside, and hides the rest.
    fn first(
        &self,
        frame: Frame,
        origin: Position,
        admits: impl Fn(Target) -> bool,
        meet: impl Fn(Scenery, DVec3, DQuat) -> Option<Stop>,
    ) -> Option<(Stop, Target)> {
        let (universe, mut best) = (self.universe(), None);
        let is_sealed_in = universe.level(frame).is_some_and(|own| !own.is_open);
        let mut ask = |target: Target, own: Frame, scenery: Scenery| {
            if admits(target)
                && let Ok(seen) = self.now.convert(&Motion::at(frame, origin), own)
                && let Some(stop) = meet(scenery, local(seen.position), seen.rotation)
            {
                let normal = seen.rotation.inverse() * stop.normal;
                nearer(&mut best, Stop { normal, ..stop }, target);
            }
        };
        for (planet, globe) in (0..).zip(universe.globes()).filter(|_| !is_sealed_in) {
            let terrain = Scenery::Terrain(&globe.terrain);
            ask(Target::Planet(planet), Frame::Ground(planet), terrain);
        }
        for site in 0..universe.levels().len() as u16 {
            let (level, doors) = self.site(site);
            if frame == Frame::Site(site) || (level.is_open && !is_sealed_in) {
                ask(
                    Target::Site(site),
                    Frame::Site(site),
                    Scenery::Map(level, doors),
                );
            }
        }
        best
    }
}
