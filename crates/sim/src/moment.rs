//! Where each frame of a universe is at one moment.

use crate::gravity::Gravity;
use crate::math::{about, local, sin_cos};
use crate::motion::{Frame, Motion};
use crate::plan::Path;
use crate::units::TICK;
use crate::universe::Universe;
use farlands_space::{self as space, OutOfRange, Position};
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;

/// One planet at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    /// [`Frame::Orbit`] in space.
    pub centre: space::Frame,
    /// [`Frame::Ground`] in that.
    pub turning: space::Frame,
}

/// A universe with its planets and sites where they are at one time.
#[derive(Clone, Debug)]
pub struct Moment {
    pub(crate) universe: Universe,
    pub(crate) poses: Vec<Pose>,
    /// Each site's parent, and its place in that. A cabin has none until its ship is known.
    links: Vec<Option<(Frame, space::Frame)>>,
}

impl Universe {
    /// Where its planets are after a number of ticks, which for drawing may have a fraction.
    /// The insides of ships have no place in it before [`Moment::carrying`].
    pub fn moment(&self, ticks: f64) -> Moment {
        Moment::new(self, if ticks.is_finite() { ticks } else { 0.0 })
    }
}

impl Moment {
    pub(crate) fn new(universe: &Universe, ticks: f64) -> Self {
        // Whole turns are dropped first, so that a long run costs no precision in the sine.
        let angle = |period: f64| (ticks * TICK / period).fract() * TAU;
        let mut poses: Vec<Pose> = Vec::with_capacity(universe.globes().len());
        for (planet, globe) in universe.plan().planets.iter().zip(universe.globes()) {
            let centre = match planet.path {
                Path::Fixed(position) => space::Frame::at(position),
                Path::Orbit(orbit) => {
                    let (sine, cosine) = sin_cos(angle(globe.year) + orbit.phase.to_radians());
                    let [out, along] = [
                        DVec3::new(cosine, sine, 0.0),
                        DVec3::new(-sine, cosine, 0.0),
                    ]
                    .map(|way| globe.plane * way * orbit.radius);
                    let mut centre = poses[orbit.parent].centre;
                    // `Universe::new` has found the whole circle to be in range.
                    centre.origin = centre.origin.offset(out).unwrap_or(centre.origin);
                    centre.velocity =
                        (DVec3::from(centre.velocity) + along * (TAU / globe.year)).into();
                    centre
                }
            };
            let mut turning = space::Frame::default();
            let turned = if planet.day == 0.0 {
                DQuat::IDENTITY
            } else {
                about(DVec3::Z, angle(planet.day))
            };
            turning.rotation = (globe.lean * turned).into();
            turning.spin = (globe.lean * DVec3::Z * globe.spin).into();
            poses.push(Pose { centre, turning });
        }
        let levels = universe.levels().iter();
        Self {
            universe: universe.clone(),
            poses,
            links: levels.map(|level| level.course.at(ticks * TICK)).collect(),
        }
    }

    /// Puts a cabin where its ship is, or nowhere.
    pub(crate) fn carry(&mut self, cabin: u16, ship: Option<&Motion>) {
        let carried = |frame: Frame| {
            self.universe
                .level(frame)
                .filter(|level| level.is_carried())
        };
        let Some(level) = carried(Frame::Site(cabin)) else {
            return;
        };
        let link = |ship: &Motion| {
            let arm = ship.rotation * -level.bounds.centre();
            let mut link = space::Frame::at(ship.position.offset(arm).ok()?);
            (link.rotation, link.spin) = (ship.rotation.into(), ship.spin.into());
            link.velocity = ship.twist().at(arm).into();
            Some((ship.frame, link))
        };
        // One cabin in another could close a ring of frames.
        self.links[usize::from(cabin)] = ship
            .filter(|ship| carried(ship.frame).is_none())
            .and_then(link);
    }

    /// The universe that it is a moment of.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// A frame's parent, and its place in that.
    pub(crate) fn link(&self, frame: Frame) -> Option<(Frame, &space::Frame)> {
        let pose = |planet: u16| self.poses.get(usize::from(planet));
        match frame {
            Frame::Space => None,
            Frame::Orbit(planet) => Some((Frame::Space, &pose(planet)?.centre)),
            Frame::Ground(planet) => Some((Frame::Orbit(planet), &pose(planet)?.turning)),
            Frame::Site(site) => {
                let (parent, link) = self.links.get(usize::from(site))?.as_ref()?;
                Some((*parent, link))
            }
        }
    }

    fn holds(&self, outer: Frame, inner: Frame) -> bool {
        outer == inner
            || self
                .link(inner)
                .is_some_and(|(parent, _)| self.holds(outer, parent))
    }

    /// The innermost frame that holds both.
    pub(crate) fn common_frame(&self, one: Frame, other: Frame) -> Frame {
        match self.link(one) {
            _ if self.holds(one, other) => one,
            Some((parent, _)) => self.common_frame(parent, other),
            None => Frame::Space,
        }
    }

    /// The planet whose turning frame holds a frame.
    pub(crate) fn ground_of(&self, frame: Frame) -> Option<u16> {
        match frame {
            Frame::Ground(planet) => Some(planet),
            _ => self.ground_of(self.link(frame)?.0),
        }
    }

    /// The same motion as another frame sees it, by way of the nearest frame that holds both. It
    /// is an error if either frame is not in this universe.
    pub fn convert(&self, motion: &Motion, to: Frame) -> Result<Motion, OutOfRange> {
        if motion.frame == to {
            Ok(*motion)
        } else if self.holds(motion.frame, to) {
            let (parent, link) = self.link(to).ok_or(OutOfRange)?;
            self.convert(motion, parent)?.inward(to, link)
        } else {
            let (parent, link) = self.link(motion.frame).ok_or(OutOfRange)?;
            self.convert(&motion.outward(parent, link)?, to)
        }
    }

    /// Where a fall that meets nothing takes a motion in some seconds, up to about one. It is not turned.
    pub fn coasted(&self, motion: &Motion, seconds: f64) -> Motion {
        let spin = match motion.frame {
            Frame::Ground(planet) => {
                (self.universe.globes().get(usize::from(planet))).map_or(0.0, |own| own.spin)
            }
            _ => 0.0,
        };
        let moved = |way: DVec3| motion.position.offset(way).unwrap_or(motion.position);
        // The acceleration after a share of the time, Coriolis force and all.
        let pull = |share: f64, guess: DVec3| {
            let (seconds, velocity) =
                (share * seconds, motion.velocity + guess * (share * seconds));
            self.gravity(motion.frame, moved(motion.velocity * seconds))
                - DVec3::Z.cross(velocity) * (2.0 * spin)
        };
        // At a third of the time it gives the way to the third order.
        let first = pull(0.0, DVec3::ZERO);
        let third = pull(1.0 / 3.0, first);
        Motion {
            position: moved((motion.velocity + third * (seconds / 2.0)) * seconds),
            velocity: motion.velocity + (third * 1.5 - first * 0.5) * seconds,
            ..*motion
        }
    }

    /// The acceleration of something at rest in a frame, in m/s² along that frame's axes. On a
    /// spinning planet it includes the centrifugal part.
    pub fn gravity(&self, frame: Frame, position: Position) -> DVec3 {
        let globes = self.universe.globes();
        let flat = match self.universe.plan().gravity {
            Gravity::Flat(pull) => DVec3::NEG_Z * pull,
            _ => DVec3::ZERO,
        };
        // A planet falls along with what is near it, so the others pull only by the difference.
        let near = |planet: usize, away: DVec3| {
            let home = self.poses[planet].centre.origin;
            let others = globes
                .iter()
                .zip(&self.poses)
                .enumerate()
                .filter(|(index, _)| *index != planet);
            others.fold(
                flat + globes[planet].source.pull(away),
                |sum, (_, (globe, pose))| {
                    let apart = DVec3::from(home - pose.centre.origin);
                    sum + (globe.source.pull(apart + away) - globe.source.pull(apart))
                },
            )
        };
        match frame {
            _ if !self.universe.has_frame(frame) => DVec3::ZERO,
            Frame::Space => (globes.iter().zip(&self.poses)).fold(flat, |sum, (globe, pose)| {
                sum + globe.source.pull((position - pose.centre.origin).into())
            }),
            Frame::Orbit(planet) => near(planet.into(), local(position)),
            Frame::Ground(planet) => {
                let (planet, point) = (usize::from(planet), local(position));
                let (rotation, spin) = (
                    DQuat::from(self.poses[planet].turning.rotation),
                    globes[planet].spin,
                );
                rotation.inverse() * near(planet, rotation * point)
                    + point.with_z(0.0) * (spin * spin)
            }
            Frame::Site(site) => DVec3::NEG_Z * self.universe.levels()[usize::from(site)].gravity,
        }
    }
}
