//! From where a plan puts a body to its motion.

use crate::math::{horizon, local, yaw};
use crate::moment::Moment;
use crate::motion::{Frame, Motion};
use crate::plan::{Location, Placement};
use crate::units::MAP_UNIT;
use crate::zones::Traveller;
use farlands_space::{OutOfRange, Position};
use glam::{DQuat, DVec3};

impl Moment {
    /// The motion of a checked placement, for a body whose centre is `height` over its underside.
    pub(crate) fn place(&self, placement: &Placement, height: f64) -> Result<Motion, OutOfRange> {
        let facing = yaw(placement.heading);
        let mut orbiting = DVec3::ZERO;
        let (frame, position, axes) = match placement.location {
            Location::Space(position) => (Frame::Space, position, DQuat::IDENTITY),
            Location::Aboard => return Err(OutOfRange),
            Location::Site { site, point } => {
                let point = point * MAP_UNIT + DVec3::Z * height;
                (
                    Frame::Site(site as u16),
                    Position::ORIGIN.offset(point)?,
                    DQuat::IDENTITY,
                )
            }
            Location::Surface {
                planet,
                latitude,
                longitude,
                altitude,
            } => {
                let (globe, axes) = (
                    &self.universe.globes()[planet],
                    horizon(latitude, longitude),
                );
                let radius =
                    globe.terrain.ground(axes * DVec3::Z).radius.max(globe.sea) + altitude + height;
                let point = axes * DVec3::Z * radius;
                if placement.is_in_orbit {
                    let speed = (globe.source.strength / radius).sqrt();
                    orbiting =
                        axes * facing * DVec3::X * speed - DVec3::Z.cross(point) * globe.spin;
                }
                (
                    Frame::Ground(planet as u16),
                    Position::ORIGIN.offset(point)?,
                    axes,
                )
            }
        };
        let mut motion = Motion {
            frame,
            position,
            rotation: axes * facing,
            velocity: axes * placement.velocity + orbiting,
            spin: axes * placement.spin,
        };
        let mut settled = motion;
        self.settle(&mut settled, Traveller::Craft);
        if let (Frame::Ground(planet), false) = (
            settled.frame,
            matches!(placement.location, Location::Surface { .. }),
        ) {
            let point = local(settled.position);
            let ground = self.universe.globes()[usize::from(planet)]
                .terrain
                .ground(point);
            if point.length() < ground.radius + height {
                motion = settled;
                motion.position = Position::ORIGIN
                    .offset(point.normalize_or(DVec3::Z) * (ground.radius + height))?;
            }
        }
        Ok(motion)
    }
}
