//! Which frame a body belongs in.

use crate::math::{enters_ball, local};
use crate::moment::Moment;
use crate::motion::{Frame, Motion};
use farlands_space::Position;
use glam::DVec3;

/// A body leaves a planet's zone this much further out than it enters, so that it cannot flutter.
const SLACK: f64 = 1.02;

impl Moment {
    /// The same motion in the innermost frame whose zone holds it, as a walker's would be.
    pub fn settled(&self, mut motion: Motion) -> Motion {
        if self.universe.has_frame(motion.frame) {
            self.settle(&mut motion, false);
        }
        motion
    }

    pub(crate) fn settle(&self, motion: &mut Motion, is_prop: bool) {
        // The tree is three deep: out of one branch, and into another.
        for _ in 0..6 {
            let Some(moved) = self
                .better_frame(motion, is_prop)
                .and_then(|frame| self.convert(motion, frame).ok())
            else {
                return;
            };
            *motion = moved;
        }
    }

    fn better_frame(&self, motion: &Motion, is_prop: bool) -> Option<Frame> {
        let (globes, levels) = (self.universe.globes(), self.universe.levels());
        let site = || {
            let mut open = (0..)
                .zip(levels)
                .filter(|(_, level)| level.is_open && level.parent == motion.frame);
            open.find(|(_, level)| level.zone_holds(level.seen(motion.position), 0.0))
                .map(|(index, _)| Frame::Site(index))
        };
        match motion.frame {
            Frame::Space => site().or_else(|| self.ruler(motion.position, None).map(Frame::Orbit)),
            Frame::Orbit(planet) => {
                let absolute = self.convert(motion, Frame::Space).ok()?.position;
                let is_low =
                    local(motion.position).length() < globes[usize::from(planet)].ground_zone;
                if self.ruler(absolute, Some(planet)) != Some(planet)
                    || self.site_in_space(absolute)
                {
                    Some(Frame::Space)
                } else {
                    is_low.then_some(Frame::Ground(planet))
                }
            }
            Frame::Ground(planet) => {
                let zone = globes[usize::from(planet)].ground_zone * SLACK;
                let is_high = local(motion.position).length_squared() > zone * zone;
                if is_high {
                    Some(Frame::Orbit(planet))
                } else if is_prop {
                    None
                } else {
                    site()
                }
            }
            Frame::Site(site) => {
                let level = &levels[usize::from(site)];
                let has_left = !level.zone_holds(local(motion.position), 1.0);
                (has_left
                    || (is_prop && self.universe.frame_for_props(motion.frame) != motion.frame))
                    .then_some(level.parent)
            }
        }
    }

    fn site_in_space(&self, position: Position) -> bool {
        let mut levels = self.universe.levels().iter();
        levels.any(|level| {
            level.is_open
                && level.parent == Frame::Space
                && level.zone_holds(level.seen(position), 0.0)
        })
    }

    /// Of the planets whose spheres of influence hold a position: one whose ground is near, a moon
    /// before its planet, and otherwise the one that it is deepest in.
    fn ruler(&self, position: Position, present: Option<u16>) -> Option<u16> {
        let planets = (0..).zip(self.universe.globes().iter().zip(&self.poses));
        let claims = planets.filter_map(|(index, (globe, pose))| {
            let distance = (position - pose.centre.origin).length()
                / if present == Some(index) { SLACK } else { 1.0 };
            let rank = if distance < globe.ground_zone {
                u32::MAX
            } else {
                globe.generation
            };
            (distance < globe.influence).then_some((rank, distance / globe.influence, index))
        });
        claims
            .max_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)))
            .map(|(_, _, index)| index)
    }

    /// The part of a move that may be made before it is so deep in the zone of a planet or a site
    /// that the next tick must look for ground. Nothing is too fast for this.
    pub(crate) fn clear_part(&self, frame: Frame, from: Position, way: DVec3) -> f64 {
        /// Metres. A shorter move cannot get from outside a zone to what it guards.
        const SHORT: f64 = 4.0;
        if way.length_squared() < SHORT * SHORT {
            return 1.0;
        }
        let from = match frame {
            Frame::Orbit(planet) => self.poses[usize::from(planet)]
                .centre
                .to_parent(from)
                .unwrap_or(from),
            _ => from,
        };
        let frame = if let Frame::Orbit(_) = frame {
            Frame::Space
        } else {
            frame
        };
        let planets = self
            .universe
            .globes()
            .iter()
            .zip(&self.poses)
            .filter(|_| frame == Frame::Space);
        let entries = planets.filter_map(|(globe, pose)| {
            approach(
                (from - pose.centre.origin).into(),
                way,
                0.9 * globe.ground_zone,
            )
        });
        let sites = self
            .universe
            .levels()
            .iter()
            .filter(|level| level.is_open && level.parent == frame);
        let sites = sites
            .filter_map(|level| level.entry(level.seen(from), level.rotation().inverse() * way));
        entries
            .chain(sites)
            .filter(|&part| part > 0.0)
            .fold(1.0, f64::min)
    }
}

/// As [`enters_ball`], but a ball too small to aim at from so far is first approached.
fn approach(from: DVec3, way: DVec3, radius: f64) -> Option<f64> {
    enters_ball(from, way, radius.max(from.length() * 1e-12))
}
