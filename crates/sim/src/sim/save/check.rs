//! Whether the bodies, joints and doors of a save are ones that a run could have.

use super::v2;
use crate::body::Kind;
use crate::bytes::Bytes;
use crate::entry::Entry;
use crate::id::{BodyId, Target};
use crate::level::Door;
use crate::motion::Frame;
use crate::physics::Touch;
use crate::sim::State;
use crate::universe::Universe;
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Of any number in a touch; its square must stay finite.
const LARGEST: f64 = 1e60;
/// Ticks become floats, and no counter may overflow.
const HIGHEST_COUNT: u64 = 1 << 53;

/// An error says what is wrong, as the end of a sentence.
pub type Checked = Result<(), String>;

fn that(holds: bool, fault: &str) -> Checked {
    holds.then_some(()).ok_or_else(|| fault.into())
}

pub fn entry(saved: v2::Entry, universe: &Universe) -> Result<Entry, String> {
    let (id, name, body, input, rested) = saved.parts();
    let checked = body.check(universe).map_err(|error| error.to_string());
    checked
        .and_then(|()| that(input.clamped() == input, "its input is out of range"))
        .map_err(|fault| format!("body {id}: {fault}"))?;
    let mut entry = Entry::new(BodyId(id), &name, body, universe);
    (entry.input, entry.rested) = (input, rested);
    Ok(entry)
}

pub fn absent(
    saved: Vec<v2::Entry>,
    next_id: u64,
    universe: &Universe,
) -> Result<BTreeMap<BodyId, Entry>, String> {
    let walker = |saved: v2::Entry| {
        let entry = entry(saved, universe)?;
        that(
            entry.id.0 < next_id && entry.body.walker().is_some(),
            "an absent body is no walker of this run",
        )?;
        Ok((entry.id, entry))
    };
    saved.into_iter().map(walker).collect()
}

/// Gives a body the game's input and its controller's state.
pub fn give_game(state: &mut State, (id, input, own): &(u64, Vec<u8>, Vec<u8>)) -> Checked {
    let fault = || format!("body {id}: it is absent, or the game's bytes for it are too many");
    let entry = match state.index_of(BodyId(*id)) {
        Some(index) => &mut state.entries[index],
        None => Arc::make_mut(&mut state.absent)
            .get_mut(&BodyId(*id))
            .ok_or_else(fault)?,
    };
    entry.input.game = Bytes::new(input).map_err(|_| fault())?;
    if let Kind::Walker(walker) = &mut entry.body.kind {
        walker.game = Bytes::new(own).map_err(|_| fault())?;
    }
    Ok(())
}

/// Each entry has been checked alone.
pub fn state(state: &State, universe: &Universe) -> Checked {
    let State {
        entries,
        joints,
        touches,
        ..
    } = state;
    let counters = [state.tick, state.next_id, state.players, state.next_joint];
    that(
        counters.iter().all(|&count| count < HIGHEST_COUNT),
        "a counter is out of range",
    )?;
    let is_on_track = |door: &Door| (0.0..=1.0).contains(&door.travel);
    that(
        state.doors.iter().flatten().all(is_on_track),
        "a door is off its track",
    )?;

    let is_in_order = entries.is_sorted_by(|a, b| a.id < b.id)
        && entries.last().is_none_or(|last| last.id.0 < state.next_id);
    that(is_in_order, "its bodies are out of order")?;
    let is_twice = entries
        .iter()
        .any(|entry| state.absent.contains_key(&entry.id));
    that(!is_twice, "a walker is both there and absent")?;
    let (mut seats, mut cabins) = (BTreeSet::new(), BTreeSet::new());
    for entry in entries {
        let ride = entry
            .body
            .walker()
            .and_then(|own| Some((own.riding?, own.seat)));
        that(
            is_seated(entry, state) && ride.is_none_or(|ride| seats.insert(ride)),
            "its rider and its craft do not name each other",
        )
        .and_then(|()| {
            that(
                entry.body.cabin().is_none_or(|own| cabins.insert(own)),
                "its cabin is another's",
            )
        })
        .map_err(|fault| format!("body {}: {fault}", entry.id.0))?;
    }

    let is_in_order = joints.is_sorted_by(|a, b| a.0 < b.0)
        && joints.last().is_none_or(|last| last.0.0 < state.next_joint);
    that(is_in_order, "its joints are out of order")?;
    for (id, joint) in joints {
        (state.check_joint(joint, universe)).map_err(|fault| format!("joint {}: {fault}", id.0))?;
    }
    let is_sound =
        touches.is_sorted_by_key(Touch::key) && touches.iter().all(|own| is_sound(own, universe));
    that(is_sound, "a contact is out of range")
}

fn is_seated(entry: &Entry, state: &State) -> bool {
    let body = |id: BodyId| Some(&state.entries[state.index_of(id)?].body);
    match &entry.body.kind {
        Kind::Walker(walker) => walker.riding.is_none_or(|craft| {
            let chassis = body(craft).and_then(|craft| craft.chassis());
            chassis.is_some_and(|own| (own.driver == Some(entry.id)) == (walker.seat == 0))
        }),
        Kind::Craft(chassis) => chassis.driver.is_none_or(|driver| {
            body(driver).and_then(|driver| driver.walker()?.riding) == Some(entry.id)
        }),
        Kind::Prop(_) => true,
    }
}

fn is_sound(touch: &Touch, universe: &Universe) -> bool {
    let solves = touch.impulses.iter();
    let turning = solves.clone().flat_map(|own| [own.friction, own.torque]);
    let mut vectors = turning.chain(touch.arms).chain([touch.spot]);
    let mut loads = solves.flat_map(|own| own.loads).chain([touch.impulse]);
    let frame = match touch.other {
        Target::Planet(planet) => Frame::Ground(planet),
        Target::Site(site) => Frame::Site(site),
        Target::Body(_) => Frame::Space,
    };
    universe.has_frame(frame)
        && touch.normal.is_normalized()
        && vectors.all(|own| own.abs().cmplt(DVec3::splat(LARGEST)).all())
        && loads.all(|load| (0.0..LARGEST).contains(&load))
}
