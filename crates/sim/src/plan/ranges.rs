//! The range of every value in a plan. Within them, every result is finite.

use super::{Design, Location, Path, Placement, Plan, Planet, Site};
use crate::check::{Check, Checked};
use crate::error::Item;
use crate::gravity::Gravity;
use crate::motion::{TOP_SPEED, TOP_SPIN};
use glam::DVec3;

/// Metres. At this radius an `f64` still tells a micrometre on the surface.
const LARGEST_PLANET: f64 = 4e9;
/// Each planet pulls on every body in every tick.
const MOST_PLANETS: usize = 1024;
const MOST_SITES: usize = 1024;

impl Check {
    fn angle(self, field: &'static str, degrees: f64) -> Checked {
        self.within(field, degrees, -720.0, 720.0)
    }

    fn period(self, field: &'static str, seconds: f64) -> Checked {
        self.that(
            (1.0..=1e20).contains(&seconds.abs()),
            field,
            "must be from 1 to 1e20 seconds, or as much below 0",
        )
    }

    fn code(self, field: &'static str, name: &str, is_there: bool) -> Checked {
        let problem = format!(
            "is a game's own `{}`, which this program was not given; use that game's program",
            name.escape_debug()
        );
        self.that(is_there, field, &problem)
    }

    pub fn plan(plan: &Plan) -> Checked {
        let whole = Self(Item::Whole);
        if let Some(own) = &plan.controller {
            whole.code("controller", own.name(), own.code.is_some())?;
        }
        if let Gravity::Flat(pull) = plan.gravity {
            whole.within("gravity", pull, 0.0, 1e4)?;
        }
        whole.that(
            plan.planets.len() <= MOST_PLANETS,
            "planet",
            "is given over 1,024 times; use fewer",
        )?;
        whole.that(
            plan.sites.len() <= MOST_SITES,
            "site",
            "is given over 1,024 times; use fewer",
        )?;
        for (index, planet) in plan.planets.iter().enumerate() {
            Self(Item::Planet(index)).planet(planet, index)?;
        }
        for (index, site) in plan.sites.iter().enumerate() {
            Self(Item::Site(index)).site(site, plan)?;
        }
        for (index, spawn) in plan.spawns.iter().enumerate() {
            Self(Item::Spawn(index)).placement(spawn, plan)?;
        }
        Ok(())
    }

    fn planet(self, planet: &Planet, index: usize) -> Checked {
        self.within("radius", planet.radius, 10.0, LARGEST_PLANET)?;
        self.within("mass", planet.mass, 0.0, 1e42)?;
        let relief = planet.radius / 4.0;
        self.within("relief", planet.relief, 0.0, relief)?;
        self.within("ocean", planet.ocean.unwrap_or(0.0), -relief, relief)?;
        self.within("roughness", planet.roughness, 0.0, 1.0)?;
        if let Some(own) = &planet.heights {
            self.code("heights", own.name(), own.code.is_some())?;
        }
        if let Some(size) = planet.feature_size {
            self.within(
                "feature_size",
                size,
                (2.0 * planet.relief).max(4.0),
                4.0 * planet.radius,
            )?;
        }
        if planet.day != 0.0 {
            self.period("day", planet.day)?;
        }
        self.within("air_density", planet.air_density, 0.0, 1e3)?;
        self.within("air_height", planet.air_height.unwrap_or(1.0), 1.0, 1e9)?;
        self.angle("tilt", planet.tilt)?;
        self.within("landing", planet.landing[0], -90.0, 90.0)?;
        self.angle("landing", planet.landing[1])?;
        if let Path::Orbit(orbit) = planet.path {
            self.that(
                orbit.parent < index,
                "around",
                "must name a planet that comes before this one",
            )?;
            self.within("distance", orbit.radius, planet.radius, 1e24)?;
            orbit
                .period
                .map_or(Ok(()), |period| self.period("period", period))?;
            self.angle("phase", orbit.phase)?;
            self.angle("inclination", orbit.inclination)?;
        }
        Ok(())
    }

    fn site(self, site: &Site, plan: &Plan) -> Checked {
        site.bsp.validate().map_err(|error| {
            self.fault("map", format!("is damaged ({error}); compile it again"))
        })?;
        site.mesh.as_ref().map_or(Ok(()), |mesh| mesh.check(self))?;
        let is_nested = matches!(site.location, Location::Site { .. });
        self.that(
            !is_nested,
            "site",
            "cannot hold another site; give a position or a planet",
        )?;
        self.location(&site.location, plan)?;
        self.angle("heading", site.heading)?;
        let is_in_space = matches!(site.location, Location::Space(_));
        for (field, value, most) in [("velocity", site.velocity, 1e9), ("spin", site.spin, 3.0)] {
            self.each_within(field, value, -most, most)?;
            let problem = "is for a site with a `position`; over a planet, use `orbit = true`";
            self.that(is_in_space || value == DVec3::ZERO, field, problem)?;
        }
        self.orbit(&site.location, site.is_in_orbit)?;
        self.within("deck_gravity", site.deck_gravity.unwrap_or(0.0), 0.0, 100.0)?;
        self.within("ground", site.ground.unwrap_or(0.0), -1e7, 1e7)
    }

    fn location(self, location: &Location, plan: &Plan) -> Checked {
        match *location {
            Location::Space(_) | Location::Aboard => Ok(()),
            Location::Surface {
                planet,
                latitude,
                longitude,
                altitude,
            } => {
                self.that(planet < plan.planets.len(), "planet", "names no planet")?;
                self.within("latitude", latitude, -90.0, 90.0)?;
                self.angle("longitude", longitude)?;
                self.within("altitude", altitude, 0.0, 1e15)
            }
            Location::Site { site, point } => {
                self.that(site < plan.sites.len(), "site", "names no site")?;
                self.each_within("at", point, -1e8, 1e8)
            }
        }
    }

    pub fn placement(self, placement: &Placement, plan: &Plan) -> Checked {
        self.location(&placement.location, plan)?;
        self.angle("heading", placement.heading)?;
        self.each_within("velocity", placement.velocity, -TOP_SPEED, TOP_SPEED)?;
        self.each_within("spin", placement.spin, -TOP_SPIN, TOP_SPIN)?;
        let is_aboard = matches!(placement.location, Location::Aboard);
        self.that(
            !is_aboard,
            "position",
            "is `Aboard`, which only a site can be",
        )?;
        self.orbit(&placement.location, placement.is_in_orbit)
    }

    fn orbit(self, location: &Location, is_in_orbit: bool) -> Checked {
        let is_over_planet = matches!(location, Location::Surface { .. });
        self.that(
            is_over_planet || !is_in_orbit,
            "orbit",
            "needs a planet and an altitude",
        )
    }

    pub fn design(self, design: &Design) -> Checked {
        match design {
            Design::Walker => Ok(()),
            Design::Craft(craft) => craft.check(self),
            Design::Prop(prop) => prop.check(self),
        }
    }
}
