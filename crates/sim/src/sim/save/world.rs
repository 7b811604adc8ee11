//! Whether a universe is the one that a save was made in.

use super::damaged;
use super::v2::Saved;
use crate::code::{AnyController, Heights};
use crate::entry::Entry;
use crate::error::SimError;
use crate::gravity::Gravity;
use crate::math::local;
use crate::motion::Frame;
use crate::plan::{Location, Path, Plan};
use crate::sim::hash::{append, digest};
use crate::universe::Universe;
use farlands_space::{Displacement, Position};
use serde::Serialize;

pub fn names(universe: &Universe) -> [Vec<String>; 2] {
    let plan = universe.plan();
    [
        plan.planets.iter().map(|own| own.name.clone()).collect(),
        plan.sites.iter().map(|own| own.name.clone()).collect(),
    ]
}

/// A digest of each value that says where ground is and how bodies move, with words for it. **Saves
/// depend on these words and on the bytes behind each.** Looks are left out, and so are maps, which
/// a later compiler gives other bytes.
pub fn facts(plan: &Plan) -> Vec<(String, u64)> {
    fn of(value: impl Serialize) -> u64 {
        digest(&append(Vec::new(), &value))
    }
    let place = |position: Position| {
        let (own, offset) = (position.steps(), plan.offset.steps());
        [0, 1, 2].map(|axis| own[axis].wrapping_sub(offset[axis]))
    };
    let law = match plan.gravity {
        Gravity::Newton => (0_u8, 0.0),
        Gravity::MassSquared => (1, 0.0),
        Gravity::Flat(pull) => (2, pull),
    };
    let mut facts = vec![("law of gravity".to_string(), of(law))];
    let mut add = |name: &str, own: &[(&str, u64)]| {
        facts.extend(
            own.iter()
                .map(|(what, value)| (format!("{what} for `{name}`"), *value)),
        );
    };
    for own in &plan.planets {
        let path = match own.path {
            Path::Fixed(position) => of(place(position)),
            Path::Orbit(it) => of((
                it.parent as u64,
                it.radius,
                it.period,
                it.phase,
                it.inclination,
            )),
        };
        let hills = (own.seed, own.relief, own.feature_size);
        let terrain = match (own.roughness, own.heights.as_ref().map(Heights::name)) {
            (0.0, None) => of(hills),
            more => of((hills, more)),
        };
        add(
            &own.name,
            &[
                ("radius", of(own.radius)),
                ("mass", of(own.mass)),
                ("place", path),
                ("day or tilt", of((own.day, own.tilt))),
                ("terrain", terrain),
                ("ocean", of(own.ocean)),
            ],
        );
    }
    for own in &plan.sites {
        let location = match own.location {
            Location::Space(position) => of(place(position)),
            Location::Surface {
                planet,
                latitude,
                longitude,
                altitude,
            } => of((planet as u64, latitude, longitude, altitude)),
            Location::Site { .. } | Location::Aboard => 0,
        };
        add(
            &own.name,
            &[
                ("place", of((location, own.heading, own.ground))),
                (
                    "course",
                    of((
                        own.is_in_orbit,
                        own.velocity.to_array(),
                        own.spin.to_array(),
                    )),
                ),
            ],
        );
    }
    facts
}

fn other_world(difference: &str) -> SimError {
    SimError::Save(format!(
        "the save is of a world with {difference}; give the world that it was made from"
    ))
}

/// A game may give a controller to a world that had none.
pub fn check_controller(universe: &Universe, saved: Option<&str>) -> Result<(), SimError> {
    let own = universe.plan().controller.as_ref().map(AnyController::name);
    let other = saved.filter(|_| own != saved).map(str::escape_debug);
    other.map_or(Ok(()), |name| {
        Err(other_world(&format!("the controller `{name}`")))
    })
}

/// The universe at the offset of a save, if the save is of it.
pub fn moved_to(universe: &Universe, saved: &Saved) -> Result<Universe, SimError> {
    let [planets, sites] = &saved.universe;
    let doors = universe.levels().iter().map(|level| level.tracks.len());
    if [&planets.0, &sites.0] != names(universe).each_ref()
        || !doors.eq(saved.doors.iter().map(Vec::len))
    {
        return Err(other_world(&format!(
            "other planets, sites or doors ({} planets and {} sites)",
            planets.len(),
            sites.len()
        )));
    }
    let own = facts(universe.plan());
    let mut pairs = own
        .iter()
        .zip(saved.facts.iter().flat_map(|facts| facts.iter()));
    if let Some(((what, _), _)) = pairs.find(|(own, saved)| own != saved) {
        return Err(other_world(&format!("another {what}")));
    }
    let outside = || damaged("it lies beyond the edge of space");
    let by = (saved.offset.0.checked_add(-universe.plan().offset)).map_err(|_| outside())?;
    if by == Displacement::ZERO {
        return Ok(universe.clone());
    }
    let mut plan = universe.plan().clone();
    plan.shift(by).map_err(|_| outside())?;
    Universe::new(plan).map_err(|_| outside())
}

/// Version 1 names its world and no more. But no walker or craft was under its ground, and what
/// stood on that must still do so.
pub fn check_footing(entries: &[Entry], universe: &Universe) -> Result<(), SimError> {
    // That release raised the ground under a site with an altitude.
    let is_raised =
        |location| matches!(location, Location::Surface { altitude, .. } if altitude > 0.0);
    if universe
        .plan()
        .sites
        .iter()
        .any(|site| is_raised(site.location))
    {
        return Ok(());
    }
    for Entry { body, name, .. } in entries {
        let stands = body
            .walker()
            .is_some_and(|own| own.is_grounded && own.riding.is_none())
            || body
                .chassis()
                .is_some_and(|own| own.wheels_down() == 4 && own.rested > 0);
        if let (Frame::Ground(planet), false) = (body.motion.frame, body.is_prop()) {
            let (point, planet) = (local(body.motion.position), usize::from(planet));
            let height = point.length() - universe.globes()[planet].terrain.ground(point).radius;
            if height < -1.0 || stands && height > 2.0 * body.kind.height() + 2.0 {
                let (name, planet) = (name.escape_debug(), &universe.plan().planets[planet].name);
                return Err(other_world(&format!(
                    "other ground on `{planet}` (`{name}` would stand {:.0} m from it)",
                    height.abs()
                )));
            }
        }
    }
    Ok(())
}
