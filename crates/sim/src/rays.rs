//! Rays through a whole universe.

use crate::entry::Entry;
use crate::id::{BodyId, Target};
use crate::level::{Hull, Solids};
use crate::math::{Stop, enters_ball, local};
use crate::motion::{Frame, Motion};
use crate::sim::Sim;
use crate::surroundings::Surroundings;
use crate::units::MAP_UNIT;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::Position;
use glam::DVec3;
use parry3d_f64::math::Pose;
use parry3d_f64::query;

/// Metres; further than any two positions are apart.
const LONGEST: f64 = 1e29;

/// A question for [`Sim::cast`].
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
}

/// The nearest of some stops along one move.
fn nearer(best: &mut Option<(Stop, Target)>, stop: Stop, target: Target) {
    if best.is_none_or(|(best, _)| stop.fraction < best.fraction) {
        *best = Some((stop, target));
    }
}

impl Surroundings<'_> {
    /// The part of a move that meets no terrain and no brush, as for a camera on a boom.
    pub fn open_part(&self, frame: Frame, origin: Position, way: DVec3) -> f64 {
        let is_askable = self.universe().has_frame(frame) && way.length() < LONGEST;
        let stop = is_askable
            .then(|| self.cast(frame, origin, way, None))
            .flatten();
        stop.map_or(1.0, |(stop, _)| stop.fraction)
    }

    /// Where a move meets terrain or a site. A sealed site is met only from inside, and hides the rest.
    pub(crate) fn cast(
        &self,
        frame: Frame,
        origin: Position,
        way: DVec3,
        ignored: Option<u16>,
    ) -> Option<(Stop, Target)> {
        let (universe, mut best) = (self.universe(), None);
        let seen = |other: Frame| {
            self.now
                .convert(&Motion::at(frame, origin), other)
                .ok()
                .map(|seen| (local(seen.position), seen.rotation))
        };
        let is_sealed_in = matches!(frame, Frame::Site(site) if !self.site(site).0.is_open);
        for (planet, globe) in (0..).zip(universe.globes()).filter(|_| !is_sealed_in) {
            if let Some((from, axes)) = seen(Frame::Ground(planet))
                && let Some(stop) = globe.terrain.cast(from, axes * way)
            {
                nearer(
                    &mut best,
                    Stop {
                        normal: axes.inverse() * stop.normal,
                        ..stop
                    },
                    Target::Planet(planet),
                );
            }
        }
        for site in (0..universe.levels().len() as u16).filter(|&site| Some(site) != ignored) {
            let (level, doors) = self.site(site);
            let is_met = frame == Frame::Site(site) || (level.is_open && !is_sealed_in);
            let Some((from, axes)) = seen(Frame::Site(site)).filter(|_| is_met) else {
                continue;
            };
            let (way, radius) = (axes * way, level.zone.size().length() / 2.0);
            let Some(enters) = enters_ball(from - level.zone.centre(), way, radius) else {
                continue;
            };
            let span = (1.0 - enters).min(2.0 * radius / way.length());
            let ends = [enters, enters + span].map(|part| (from + way * part) / MAP_UNIT);
            let sweep = Solids::new(level, doors, Some(Bounds::of(ends)))
                .without_terrain()
                .sweep(ends[0], ends[1], Hull::Point);
            if sweep.fraction < 1.0 {
                nearer(
                    &mut best,
                    Stop {
                        fraction: enters + span * sweep.fraction,
                        normal: axes.inverse() * sweep.normal,
                    },
                    Target::Site(site),
                );
            }
        }
        best
    }
}

impl Sim {
    /// The first body, terrain or brush on a ray. Water stops none. A ship's map counts as the ship,
    /// unless the ray is told in that map's frame.
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        let range = Some(ray.range)
            .filter(|&range| range > 0.0 && self.universe().has_frame(ray.frame))?
            .min(LONGEST);
        let (around, direction) = (self.surroundings(), ray.direction.try_normalize()?);
        let cabin = ray.ignored.and_then(|id| self.body(id)?.cabin());
        let mut best = around.cast(ray.frame, ray.origin, direction * range, cabin);
        for entry in self
            .state
            .entries
            .iter()
            .filter(|entry| ray.ignored != Some(entry.id))
        {
            match entry
                .body
                .cabin()
                .map(|site| (site, around.site(site).0.is_open))
            {
                Some((site, _)) if ray.frame == Frame::Site(site) => {}
                Some((site, true)) => (best.iter_mut())
                    .filter(|(_, target)| *target == Target::Site(site))
                    .for_each(|(_, target)| *target = Target::Body(entry.id)),
                _ => (self.cast_at(entry, ray, direction * range).into_iter())
                    .for_each(|stop| nearer(&mut best, stop, Target::Body(entry.id))),
            }
        }
        let (Stop { fraction, normal }, target) = best?;
        let distance = fraction * range;
        Some(Hit {
            target,
            distance,
            position: ray.origin.offset(direction * distance).ok()?,
            normal,
        })
    }

    fn cast_at(&self, entry: &Entry, ray: &Ray, way: DVec3) -> Option<Stop> {
        let (mut motion, collider) = (entry.body.motion, entry.collider());
        motion.rotation = entry.body.solid_rotation(&motion);
        let motion = self
            .now()
            .convert(&motion, ray.frame)
            .ok()
            .filter(|_| !entry.body.is_riding())?;
        let from = DVec3::from(ray.origin - motion.position) - motion.rotation * collider.centre;
        let (direction, range) = way.normalize_and_length();
        let skipped = enters_ball(from, way, collider.radius)? * range;
        let near = query::Ray::new(from + direction * skipped, direction);
        let hits = collider.parts.iter().filter_map(|part| {
            let pose = Pose::from_rotation(motion.rotation) * part.pose;
            (part.shape).cast_ray_and_get_normal(&pose, &near, range - skipped, true)
        });
        let hit = hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))?;
        Some(Stop {
            fraction: (skipped + hit.time_of_impact) / range,
            normal: hit.normal,
        })
    }
}
