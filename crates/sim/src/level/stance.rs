//! How a site stands on a planet, floats over it, or orbits it.

use super::course::Course;
use super::{Floor, Level, ZONE_MARGIN, scaled};
use crate::check::{Check, Checked};
use crate::error::PlanError;
use crate::globe::Globe;
use crate::motion::Frame;
use crate::terrain::Clearing;
use crate::units::MAP_UNIT;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::{self as space, Position};
use glam::{DQuat, DVec3};
use std::f64::consts::TAU;

/// Metres by which the terrain lies under the map's ground, so that a floor there is what is drawn.
const CLEARANCE: f64 = 0.05;

/// A planet, what turns the site's axes into that planet's, and an altitude.
type Place = (u16, DQuat, f64);

/// With a point of the map at some metres over the planet's centre.
fn link(
    rotation: DQuat,
    radius: f64,
    point: DVec3,
    check: Check,
) -> Result<space::Frame, PlanError> {
    let origin = Position::ORIGIN.offset(rotation * (DVec3::Z * radius - point));
    let mut link = space::Frame::at(origin.map_err(|error| check.fault("altitude", error))?);
    link.rotation = rotation.into();
    Ok(link)
}

impl Level {
    pub(super) fn stand_on(
        &mut self,
        globe: &mut Globe,
        (planet, rotation, altitude): Place,
        ground: Option<f64>,
        check: Check,
    ) -> Checked {
        let up = rotation * DVec3::Z;
        let level = globe.terrain.ground(up).radius.max(globe.sea + 2.0);
        let reach =
            self.zone.grown(1.0).size().truncate().length() / 2.0 + 2.0 * globe.terrain.cell_size();
        let top = level + altitude + self.zone.size().z + reach;
        let fits = 4.0 * reach < level + altitude && top < 0.85 * globe.ground_zone;
        check.that(fits, "planet", &format!("is too small for a site {:.0} m across at that altitude; give the planet a larger radius, or the site `orbit = true`", 2.0 * reach))?;
        let own = ground.map_or(self.bounds.min.z, |units| units * MAP_UNIT) - CLEARANCE;
        let height = own - altitude;
        let middle = self.bounds.centre().with_z(height);
        self.course = Course::Fixed(Frame::Ground(planet), link(rotation, level, middle, check)?);
        self.zone.max.z = self.zone.max.z.max(own + ZONE_MARGIN);
        if globe.source.strength > 0.0 {
            self.gravity = globe.source.pull(up * (level + altitude)).length();
        }
        // Walkers in its zone know no terrain but a level floor. Hills that stay out of that are kept.
        let underside = level + self.zone.min.z - height - ZONE_MARGIN;
        if altitude > 0.0 && highest(globe, rotation, reach) < underside {
            return Ok(());
        }
        let bottom = self.bounds.min.z - CLEARANCE;
        let pit = (bottom < height).then_some(Bounds {
            min: self.bounds.min.with_z(bottom),
            ..self.bounds
        });
        globe.terrain.clear(Clearing {
            rotation,
            level,
            reach,
            pit: pit.map(|pit| Bounds {
                min: pit.min - middle,
                max: pit.max - middle,
            }),
        });
        self.floor = self.is_open.then(|| Floor {
            height: height / MAP_UNIT,
            pit: pit.map(|pit| scaled(pit, 1.0 / MAP_UNIT)),
        });
        Ok(())
    }

    pub(super) fn orbit(
        &mut self,
        globe: &Globe,
        (planet, rotation, altitude): Place,
        check: Check,
    ) -> Checked {
        let ground = globe
            .terrain
            .ground(rotation * DVec3::Z)
            .radius
            .max(globe.sea);
        let least = globe.terrain.top().max(globe.sea) + self.zone.size().length() / 2.0 - ground;
        let problem = format!("must be over {least:.0} for this orbit to clear the ground");
        check.that(altitude > least, "altitude", &problem)?;
        let radius = ground + altitude;
        let period = TAU * radius * (radius / globe.source.strength).sqrt();
        let problem = "needs a planet that pulls, and takes 10 seconds or more for a lap";
        check.that((10.0..1e30).contains(&period), "orbit", problem)?;
        // At the start, the planet's turning axes differ from those of space by its lean alone.
        let rotation = globe.lean * rotation;
        self.course = Course::Orbit {
            planet,
            start: link(rotation, radius, self.bounds.centre(), check)?,
            axis: rotation * DVec3::Y,
            period,
        };
        Ok(())
    }
}

/// Metres from the centre to the highest ground or sea within `reach` of a place.
fn highest(globe: &Globe, rotation: DQuat, reach: f64) -> f64 {
    let (terrain, across) = (&globe.terrain, || {
        (-16..=16).map(|step| f64::from(step) / 16.0 * reach)
    });
    let radius = terrain.ground(rotation * DVec3::Z).radius;
    let points = across().flat_map(|x| across().map(move |y| rotation * DVec3::new(x, y, radius)));
    points.fold(globe.sea, |most, point| {
        most.max(terrain.ground(point).radius)
    })
}
