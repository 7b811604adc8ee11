//! Which frame a body belongs in.

use crate::level::{Hull, Level, Solids};
use crate::math::{enters_ball, local};
use crate::moment::Moment;
use crate::motion::{Frame, Motion};
use crate::units::MAP_UNIT;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::Position;
use glam::DVec3;

/// A body leaves a planet's zone this much further out than it enters, so that it cannot flutter.
const SLACK: f64 = 1.02;

/// What decides the sites that a body may enter.
#[derive(Clone, Copy, PartialEq)]
pub enum Traveller {
    Walker(Hull),
    Craft,
    /// A ship with a cabin, which enters no other's.
    Carrier,
    /// On a planet it keeps to the planet's frame, so that no border runs through a pile.
    Prop,
}

impl Traveller {
    fn is_barred_from(self, level: &Level) -> bool {
        self == Self::Carrier && level.is_carried()
    }
}

impl Moment {
    /// The same motion in the innermost frame whose zone holds it, as a craft's would be.
    pub fn settled(&self, mut motion: Motion) -> Motion {
        if self.universe.has_frame(motion.frame) {
            self.settle(&mut motion, Traveller::Craft);
        }
        motion
    }

    pub(crate) fn settle(&self, motion: &mut Motion, traveller: Traveller) {
        // The tree is four deep: out of one branch, and into another.
        for _ in 0..8 {
            let Some(moved) = self
                .better_frame(motion, traveller)
                .and_then(|frame| self.convert(motion, frame).ok())
            else {
                return;
            };
            *motion = moved;
        }
    }

    fn better_frame(&self, motion: &Motion, traveller: Traveller) -> Option<Frame> {
        let (globes, is_prop) = (self.universe.globes(), traveller == Traveller::Prop);
        if let Some(frame) = self.boarded(motion, traveller) {
            return Some(frame);
        }
        let site = || self.site_at(motion.frame, motion.position);
        match motion.frame {
            Frame::Space => site().or_else(|| self.ruler(motion.position, None).map(Frame::Orbit)),
            Frame::Orbit(planet) => {
                let absolute = self.convert(motion, Frame::Space).ok()?.position;
                let is_low =
                    local(motion.position).length() < globes[usize::from(planet)].ground_zone;
                if self.ruler(absolute, Some(planet)) != Some(planet)
                    || self.site_at(Frame::Space, absolute).is_some()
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
            Frame::Site(_) => {
                let (level, point) = (self.universe.level(motion.frame)?, local(motion.position));
                let (parent, _) = self.link(motion.frame)?;
                // A box leaves a deck later than a point comes over it, so that nothing flutters.
                let stays = match (level.is_open, level.moves()) {
                    (true, true) => {
                        level.has_deck_under(point, Hull::Ducked)
                            && !traveller.is_barred_from(level)
                    }
                    (true, false) if is_prop && parent != Frame::Space => false,
                    _ => level.zone_holds(point, 1.0),
                };
                (!stays).then_some(parent)
            }
        }
    }

    /// The open site that stands still in a frame, and has a position in its zone.
    fn site_at(&self, frame: Frame, position: Position) -> Option<Frame> {
        let levels = (0..).map(Frame::Site).zip(self.universe.levels());
        let mut standing = levels.filter(|(_, level)| level.is_open && !level.moves());
        let holds = |(site, level): &(Frame, &Level)| {
            let link = self.link(*site).filter(|(parent, _)| *parent == frame);
            let seen = link.and_then(|(_, link)| link.to_local(position).ok());
            seen.is_some_and(|seen| level.zone_holds(local(seen), 0.0))
        };
        standing.find(holds).map(|(site, _)| site)
    }

    /// The moving site over whose deck a body has come. From one such, it boards only a ship.
    fn boarded(&self, motion: &Motion, traveller: Traveller) -> Option<Frame> {
        let own = self.universe.level(motion.frame);
        if own.is_some_and(|own| own.is_carried() || !own.is_open) {
            return None;
        }
        let takes = |(site, level): &(Frame, &Level)| {
            let is_open = level.is_open && level.moves() && !traveller.is_barred_from(level);
            let is_inner = level.is_carried() || own.is_none_or(|own| !own.moves());
            let seen = (is_open && is_inner).then(|| self.convert(motion, *site).ok());
            seen.flatten()
                .map(|seen| local(seen.position))
                .is_some_and(|point| {
                    let has_room = |hull: Hull| {
                        Solids::new(level, &[], Some(Bounds::EMPTY))
                            .room_near(point / MAP_UNIT, hull, 1.0)
                            .is_some()
                    };
                    level.has_deck_under(point, Hull::Point)
                        && match traveller {
                            Traveller::Walker(hull) => has_room(hull),
                            _ => has_room(Hull::Point),
                        }
                })
        };
        let mut levels = (0..).map(Frame::Site).zip(self.universe.levels());
        levels.find(takes).map(|(site, _)| site)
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

    /// The part of a move that may be made before it is so deep in the zone of a planet that the
    /// next tick must look for ground. Nothing is too fast for this.
    pub(crate) fn clear_part(&self, frame: Frame, from: Position, way: DVec3) -> f64 {
        /// Metres. A shorter move cannot get from outside a zone to what it guards.
        const SHORT: f64 = 4.0;
        if way.length_squared() < SHORT * SHORT || !matches!(frame, Frame::Space | Frame::Orbit(_))
        {
            return 1.0;
        }
        let from = match frame {
            Frame::Orbit(planet) => self.poses[usize::from(planet)]
                .centre
                .to_parent(from)
                .unwrap_or(from),
            _ => from,
        };
        let planets = self.universe.globes().iter().zip(&self.poses);
        let entries = planets.filter_map(|(globe, pose)| {
            approach(
                (from - pose.centre.origin).into(),
                way,
                0.9 * globe.ground_zone,
            )
        });
        entries.filter(|&part| part > 0.0).fold(1.0, f64::min)
    }
}

/// As [`enters_ball`], but a ball too small to aim at from so far is first approached.
fn approach(from: DVec3, way: DVec3, radius: f64) -> Option<f64> {
    enters_ball(from, way, radius.max(from.length() * 1e-12))
}
