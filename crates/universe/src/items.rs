//! The tables of a universe file.

use crate::table::{Parsed, Table};
use farlands_goldsrc::bsp::Bsp;
use farlands_sim::{
    BodyId, Craft, Cue, DVec3, Design, Gravity, Input, Joint, Location, Orbit, Path, Placement,
    Planet, Prop, Shape, Sim, Site, TICK, Target, Tie,
};

const VERSION: u64 = 1;
/// Kilograms in a cubic metre, for a prop that is given no mass: a loaded crate.
const DENSITY: f64 = 150.0;

/// The planets and sites that a table may refer to.
#[derive(Default)]
pub struct Names<'a> {
    pub planets: Vec<&'a str>,
    pub sites: Vec<&'a str>,
}

pub fn version(root: &Table) -> Parsed<()> {
    match root.count("version")? {
        Some(VERSION) => Ok(()),
        Some(other) => Err(root.fault("version", format!("this file is of version {other}, and this program reads version {VERSION}; update Farlands"))),
        None => Err(root.fault("version", format!("the file has no version; begin it with `version = {VERSION}`"))),
    }
}

pub fn gravity(root: &Table) -> Parsed<Gravity> {
    if !root.has_text("gravity") {
        return Ok(root
            .number("gravity")?
            .map_or(Gravity::Newton, Gravity::Flat));
    }
    let law = root.one_of(
        "gravity",
        "law of gravity (a number gives flat gravity)",
        &["newton", "mass-squared"],
    )?;
    Ok(if law == Some(1) {
        Gravity::MassSquared
    } else {
        Gravity::Newton
    })
}

pub fn planet(table: &Table, name: &str, gravity: Gravity, names: &Names) -> Parsed<Planet> {
    let radius = table.needs("radius", table.number("radius")?)?;
    let mass = match (table.number("mass")?, table.number("surface_gravity")?) {
        (Some(_), Some(_)) => {
            return Err(table.fault(
                "surface_gravity",
                "`mass` and `surface_gravity` say the same thing; remove one",
            ));
        }
        (_, Some(..0.0)) => {
            return Err(table.fault("surface_gravity", "`surface_gravity` must be 0 or more"));
        }
        (mass, pull) => table.needs(
            "mass",
            mass.or(pull.map(|pull| gravity.mass_for(pull, radius))),
        )?,
    };
    let mut planet = Planet::new(name, radius, mass);
    planet.path = match table.one_of("around", "earlier planet", &names.planets)? {
        None => Path::Fixed(table.position("position")?.unwrap_or_default()),
        Some(parent) => {
            let mut orbit = Orbit::new(parent, table.needs("distance", table.number("distance")?)?);
            orbit.period = table.number("period")?;
            table.set("phase", &mut orbit.phase)?;
            table.set("inclination", &mut orbit.inclination)?;
            Path::Orbit(orbit)
        }
    };
    table.set("day", &mut planet.day)?;
    table.set("tilt", &mut planet.tilt)?;
    table.set("relief", &mut planet.relief)?;
    table.set("roughness", &mut planet.roughness)?;
    planet.seed = table.count("seed")?.unwrap_or(0);
    (planet.feature_size, planet.ocean) = (table.number("feature_size")?, table.number("ocean")?);
    table.set("air_density", &mut planet.air_density)?;
    planet.air_height = table.number("air_height")?;
    planet.landing = table.numbers("landing")?.unwrap_or_default();
    let look = &mut planet.look;
    for (key, colour) in [
        ("land", &mut look.land),
        ("rock", &mut look.rock),
        ("sea", &mut look.sea),
    ] {
        *colour = table.colour(key)?.unwrap_or(*colour);
    }
    (look.air, look.shines) = (table.colour("air")?, table.switch("shines")?);
    Ok(planet)
}

pub fn location(table: &Table, names: &Names) -> Parsed<Location> {
    let (planet, position) = (
        table.one_of("planet", "planet", &names.planets)?,
        table.position("position")?,
    );
    let site = if table.kind == "site" {
        None
    } else {
        table.one_of("site", "site", &names.sites)?
    };
    match (planet, site, position) {
        (None, None, Some(position)) => Ok(Location::Space(position)),
        (None, Some(site), None) => Ok(Location::Site { site, point: table.needs("at", table.vector("at")?)? }),
        (Some(planet), None, None) => {
            let [latitude, longitude, altitude] = ["latitude", "longitude", "altitude"].map(|key| table.number(key).map(Option::unwrap_or_default));
            Ok(Location::Surface { planet, latitude: latitude?, longitude: longitude?, altitude: altitude? })
        }
        _ => Err(table.fault("", format!("this {} needs one place: a `position`, a `planet`, or for what is in a site a `site`", table.kind))),
    }
}

/// A site, or a ship's inside, as yet without its map.
pub fn site(table: &Table, name: &str, names: &Names) -> Parsed<Site> {
    let mut site = Site::new(name, Bsp::default(), Location::Aboard);
    if table.kind == "site" {
        let placement = placement(table, names)?;
        (site.location, site.heading) = (placement.location, placement.heading);
        (site.velocity, site.spin) = (placement.velocity, placement.spin);
        (site.is_in_orbit, site.ground) = (placement.is_in_orbit, table.number("ground")?);
    }
    site.deck_gravity = table.number("deck_gravity")?;
    site.has_dampers = !table.has("dampers") || table.switch("dampers")?;
    Ok(site)
}

/// `bodies` are all the bodies' names, by id.
pub fn joint(table: &Table, sim: &Sim, bodies: &[&str]) -> Parsed<Joint> {
    let plan = sim.universe().plan();
    let body = |key: &'static str| {
        Ok(table
            .one_of(key, "body", bodies)?
            .map(|id| BodyId(id as u64)))
    };
    let planets: Vec<&str> = plan.planets.iter().map(|own| &*own.name).collect();
    let sites: Vec<&str> = plan.sites.iter().map(|own| &*own.name).collect();
    let (own, planet, site) = (
        table.needs("body", body("body")?)?,
        table.one_of("planet", "planet", &planets)?,
        table.one_of("site", "site", &sites)?,
    );
    let other = match (body("to")?, planet, site) {
        (Some(other), None, None) => Target::Body(other),
        (None, Some(planet), None) => Target::Planet(planet as u16),
        (None, None, Some(site)) => Target::Site(site as u16),
        _ => {
            return Err(table.fault(
                "",
                "this joint needs one other end: `to` a body, a `planet` or a `site`",
            ));
        }
    };
    let kind = table.one_of("kind", "kind of joint", &["fixed", "hinge", "rope"])?;
    let at = table.vector("at")?.unwrap_or_default();
    let held = |at: DVec3| {
        sim.joint_at(own, other, Tie::Fixed, at)
            .map_err(|error| table.fault("", error))
    };
    let mut joint = held(at)?;
    match kind {
        Some(1) => {
            let axis = table.needs("axis", table.vector("axis")?)?.try_normalize();
            let axis = axis.ok_or_else(|| {
                table.fault(
                    "axis",
                    "`axis` has no direction; give one such as [0, 0, 1]",
                )
            })?;
            joint.tie = Tie::Hinge { axis };
        }
        Some(2) => {
            let near = joint.anchors[1];
            joint.anchors[1] = match other {
                Target::Body(_) => table.vector("to_at")?.unwrap_or_default(),
                _ => held(table.needs("to_at", table.vector("to_at")?)?)?.anchors[1],
            };
            let length = table
                .number("length")?
                .unwrap_or(near.distance(joint.anchors[1]));
            joint.tie = Tie::Rope { length };
        }
        _ => {}
    }
    Ok(joint)
}

pub fn placement(table: &Table, names: &Names) -> Parsed<Placement> {
    let mut placement = Placement::from(location(table, names)?);
    table.set("heading", &mut placement.heading)?;
    placement.velocity = table.vector("velocity")?.unwrap_or_default();
    placement.spin = table.vector("spin")?.unwrap_or_default();
    placement.is_in_orbit = table.switch("orbit")?;
    Ok(placement)
}

/// `cabin` is the site that a ship's `map` has become.
pub fn design(table: &Table, cabin: Option<u16>) -> Parsed<Design> {
    let mut craft = match table.kind {
        "vehicle" => Craft::rover(),
        "ship" => Craft::ship(),
        "prop" => return prop(table).map(Design::Prop),
        _ => return Ok(Design::Walker),
    };
    for (key, source) in [
        ("size", "its brushes"),
        ("seats", "its `info_seat` entities"),
    ] {
        if cabin.is_some() && table.has(key) {
            return Err(table.fault(
                key,
                format!("a ship with a `map` takes `{key}` from {source}; remove it"),
            ));
        }
    }
    craft.half_size = table
        .vector("size")?
        .map_or(craft.half_size, |size| size / 2.0);
    table.set("travel", &mut craft.travel)?;
    table.set("mass", &mut craft.mass)?;
    table.set("acceleration", &mut craft.acceleration)?;
    table.set("top_speed", &mut craft.top_speed)?;
    if let Some(seats) = table.count("seats")? {
        let problem = |_| table.fault("seats", "`seats` must be from 0 to 255");
        craft.seats = seats.try_into().map_err(problem)?;
    }
    craft.cabin = cabin;
    Ok(Design::Craft(craft))
}

fn prop(table: &Table) -> Parsed<Prop> {
    let number = |key: &'static str| table.needs(key, table.number(key)?);
    let (shape, volume) = match table
        .one_of(
            "shape",
            "shape",
            &["box", "ball", "cylinder", "capsule", "convex"],
        )?
        .unwrap_or(0)
    {
        0 => {
            let size = table.vector("size")?.unwrap_or([1.0; 3].into());
            (Shape::Box(size / 2.0), size.element_product())
        }
        1 => {
            number("radius").map(|radius| (Shape::Ball(radius), 4.2 * radius * radius * radius))?
        }
        kind @ (2 | 3) => {
            let (radius, half_height) = (number("radius")?, number("height")? / 2.0);
            let shape = if kind == 2 {
                Shape::Cylinder {
                    radius,
                    half_height,
                }
            } else {
                Shape::Capsule {
                    radius,
                    half_height,
                }
            };
            (shape, 6.3 * radius * radius * half_height)
        }
        _ => (
            Shape::Convex(table.needs("points", table.vectors("points")?)?),
            1.0,
        ),
    };
    let mut prop = Prop::new(shape, (DENSITY * volume).clamp(1e-3, 1e12));
    table.set("mass", &mut prop.mass)?;
    table.set("friction", &mut prop.friction)?;
    table.set("bounce", &mut prop.bounce)?;
    Ok(prop)
}

/// `bodies` are the names of the walkers, vehicles and ships, sorted.
pub fn cue(table: &Table, planets: &[&str], docks: &[(u16, &str)], bodies: &[&str]) -> Parsed<Cue> {
    let body = match bodies.binary_search(&table.text("body")?.unwrap_or("player")) {
        Ok(index) => index,
        Err(_) => table.needs(
            "body",
            table.one_of("body", "walker, vehicle or ship", bodies)?,
        )?,
    };
    let within = |key: &'static str, least: f64, most: f64| match table.number(key)?.unwrap_or(0.0)
    {
        value if (least..=most).contains(&value) => Ok(value),
        _ => Err(table.fault(key, format!("`{key}` must be from {least} to {most}"))),
    };
    let tick = table.count("tick")?.map_or_else(
        || within("time", 0.0, 1e12).map(|seconds| (seconds / TICK).round() as u64),
        Ok,
    )?;
    let mut input = Input::default();
    for (key, lever, most) in [
        ("forward", &mut input.forward, 1.0),
        ("left", &mut input.left, 1.0),
        ("up", &mut input.up, 1.0),
        ("yaw", &mut input.yaw, 720.0),
        ("pitch", &mut input.pitch, 90.0),
    ] {
        *lever = within(key, -most, most)? as f32;
    }
    input.turn = table
        .numbers("turn")?
        .unwrap_or([0.0; 3])
        .map(|rate| rate as f32);
    (input.jump, input.duck) = (table.switch("jump")?, table.switch("duck")?);
    (input.activate, input.cruise) = (table.switch("use")?, table.switch("cruise")?);
    input.autopilot = table
        .one_of("autopilot", "planet", planets)?
        .map(|planet| planet as u16);
    let names: Vec<&str> = docks.iter().map(|dock| dock.1).collect();
    input.dock = (table.one_of(
        "dock",
        "`[[site]]` with an `info_dock` (ships are tied to each other by a `[[joint]]`)",
        &names,
    )?)
    .map(|index| docks[index].0);
    let mut cue = Cue::new(bodies[body], tick, input);
    cue.yaw_rate = within("yaw_rate", -1e4, 1e4)?;
    Ok(cue)
}
