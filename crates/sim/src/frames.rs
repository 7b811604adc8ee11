//! The tree of frames, and where each of them is at one moment.

use crate::check::{TOP_SPEED, TOP_SPIN};
use crate::math::{about, local, sin_cos};
use crate::{Gravity, Path, TICK, Universe};
use farlands_space::{self as space, OutOfRange, Position};
use glam::{DQuat, DVec3};
use serde::{Deserialize, Serialize};
use std::f64::consts::TAU;

/// The axes that a body's [`Motion`] is told in. Bodies pass from one to another by themselves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Frame {
    /// Absolute coordinates.
    Space,
    /// From the centre of the planet of this index, with the axes of space.
    Orbit(u16),
    /// From the centre of the planet of this index, turning with it.
    Ground(u16),
    /// From the map origin of the site of this index, along the map's axes, in metres.
    Site(u16),
}

/// Where a body is and how it moves. Its own axes are forward +X, left +Y and up +Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Motion {
    /// What the rest is measured in.
    pub frame: Frame,
    /// Of its centre.
    pub position: Position,
    /// Turns its own axes into the frame's.
    pub rotation: DQuat,
    /// Metres a second.
    pub velocity: DVec3,
    /// Radians a second about the frame's axes.
    pub spin: DVec3,
}

impl Motion {
    /// At rest, with the frame's axes.
    pub fn at(frame: Frame, position: Position) -> Self {
        Self {
            frame,
            position,
            rotation: DQuat::IDENTITY,
            velocity: DVec3::ZERO,
            spin: DVec3::ZERO,
        }
    }

    /// Keeps what pushes have made of it within the range where arithmetic stays finite.
    pub(crate) fn limit(&mut self) {
        for (vector, top) in [(&mut self.velocity, TOP_SPEED), (&mut self.spin, TOP_SPIN)] {
            *vector = if vector.is_nan() {
                DVec3::ZERO
            } else {
                vector.clamp(DVec3::splat(-top), DVec3::splat(top))
            };
        }
    }

    fn outward(self, frame: Frame, link: &space::Frame) -> Result<Self, OutOfRange> {
        let rotation = DQuat::from(link.rotation);
        Ok(Self {
            frame,
            position: link.to_parent(self.position)?,
            rotation: rotation * self.rotation,
            velocity: link.velocity_to_parent(self.position, self.velocity).into(),
            spin: rotation * self.spin + DVec3::from(link.spin),
        })
    }

    fn inward(self, frame: Frame, link: &space::Frame) -> Result<Self, OutOfRange> {
        let (position, back) = (
            link.to_local(self.position)?,
            DQuat::from(link.rotation).inverse(),
        );
        Ok(Self {
            frame,
            position,
            rotation: back * self.rotation,
            velocity: link.velocity_to_local(position, self.velocity).into(),
            spin: back * (self.spin - DVec3::from(link.spin)),
        })
    }
}

/// One planet at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    /// [`Frame::Orbit`] in space.
    pub centre: space::Frame,
    /// [`Frame::Ground`] in that.
    pub turning: space::Frame,
}

/// A universe with its planets where they are at one time.
#[derive(Clone, Debug)]
pub struct Moment {
    pub(crate) universe: Universe,
    pub(crate) poses: Vec<Pose>,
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
        Self {
            universe: universe.clone(),
            poses,
        }
    }

    /// The universe that it is a moment of.
    pub fn universe(&self) -> &Universe {
        &self.universe
    }

    /// A frame's parent, and its place in that.
    fn link(&self, frame: Frame) -> Option<(Frame, &space::Frame)> {
        let pose = |planet: u16| self.poses.get(usize::from(planet));
        match frame {
            Frame::Space => None,
            Frame::Orbit(planet) => Some((Frame::Space, &pose(planet)?.centre)),
            Frame::Ground(planet) => Some((Frame::Orbit(planet), &pose(planet)?.turning)),
            Frame::Site(site) => self
                .universe
                .levels()
                .get(usize::from(site))
                .map(|level| (level.parent, &level.link)),
        }
    }

    fn holds(&self, outer: Frame, inner: Frame) -> bool {
        outer == inner
            || self
                .link(inner)
                .is_some_and(|(parent, _)| self.holds(outer, parent))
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
