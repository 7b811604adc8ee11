//! Rays through a whole universe.

use crate::body::{Body, Target};
use crate::id::BodyId;
use crate::level::{Hull, Solids};
use crate::math::{Stop, enters_ball, local};
use crate::motion::{Frame, Motion};
use crate::sim::Sim;
use crate::surroundings::Surroundings;
use crate::units::MAP_UNIT;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::Position;
use glam::DVec3;
use rapier3d_f64::parry::query::{self, RayCast};
use rapier3d_f64::prelude::Pose;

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
        let stop = is_askable.then(|| self.cast(frame, origin, way)).flatten();
        stop.map_or(1.0, |(stop, _)| stop.fraction)
    }

    /// Where a move meets terrain or a site. A sealed site is met only from inside, and hides the rest.
    pub(crate) fn cast(
        &self,
        frame: Frame,
        origin: Position,
        way: DVec3,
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
        for site in 0..universe.levels().len() as u16 {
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
    /// The first body, terrain or brush on a ray. Water stops none.
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        let range = Some(ray.range)
            .filter(|&range| range > 0.0 && self.universe().has_frame(ray.frame))?
            .min(LONGEST);
        let (around, direction) = (self.surroundings(), ray.direction.try_normalize()?);
        let mut best = around.cast(ray.frame, ray.origin, direction * range);
        let mut try_body = |id: BodyId, body: &Body, shape: &dyn RayCast, radius: f64| {
            let motion = around
                .now
                .convert(&body.motion, ray.frame)
                .ok()
                .filter(|_| ray.ignored != Some(id))?;
            let from = DVec3::from(ray.origin - motion.position);
            let skipped = enters_ball(from, direction * range, radius)? * range;
            let near = query::Ray::new(from + direction * skipped, direction);
            let hit = shape.cast_ray_and_get_normal(
                &Pose::from_parts(DVec3::ZERO, motion.rotation),
                &near,
                range - skipped,
                true,
            )?;
            nearer(
                &mut best,
                Stop {
                    fraction: (skipped + hit.time_of_impact) / range,
                    normal: hit.normal,
                },
                Target::Body(id),
            );
            Some(())
        };
        for entry in &self.state.movers {
            entry.body.cuboid().and_then(|cuboid| {
                try_body(entry.id, &entry.body, &cuboid, cuboid.half_extents.length())
            });
        }
        for (member, shape) in self.state.props.shapes() {
            try_body(member.entry.id, &member.entry.body, shape, member.radius);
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
}
