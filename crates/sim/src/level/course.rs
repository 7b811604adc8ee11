//! Where a site is at each moment.

use crate::math::{about, turn};
use crate::motion::{Frame, Twist};
use farlands_space::{self as space, Position};
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;

/// A site's place in its parent frame.
#[derive(Clone, Copy, Debug)]
pub enum Course {
    Fixed(Frame, space::Frame),
    /// Through space, from a start.
    Drift(space::Frame, Twist),
    /// In a circle round a planet, with its floor towards that.
    Orbit {
        planet: u16,
        start: space::Frame,
        /// Of unit length.
        axis: DVec3,
        /// Seconds.
        period: f64,
    },
    /// Wherever its ship is.
    Carried,
}

impl Course {
    /// `None` for what a ship carries.
    pub fn at(&self, seconds: f64) -> Option<(Frame, space::Frame)> {
        match *self {
            Self::Fixed(parent, link) => Some((parent, link)),
            Self::Drift(mut link, Twist { linear, angular }) => {
                // At the edge of space it stops.
                link.origin = link.origin.offset(linear * seconds).unwrap_or(link.origin);
                link.rotation = (turn(angular * seconds) * DQuat::from(link.rotation)).into();
                (link.velocity, link.spin) = (linear.into(), angular.into());
                Some((Frame::Space, link))
            }
            Self::Orbit {
                planet,
                start: mut link,
                axis,
                period,
            } => {
                let turned = about(axis, (seconds / period).fract() * TAU);
                let (out, spin) = (
                    turned * DVec3::from(link.origin - Position::ORIGIN),
                    axis * (TAU / period),
                );
                link.origin = Position::ORIGIN.offset(out).ok()?;
                link.rotation = (turned * DQuat::from(link.rotation)).into();
                (link.velocity, link.spin) = (spin.cross(out).into(), spin.into());
                Some((Frame::Orbit(planet), link))
            }
            Self::Carried => None,
        }
    }
}
