//! A universe in motion.

mod absence;
mod cabins;
mod cast;
mod contacts;
mod crowd;
mod doors;
mod groups;
mod hash;
mod joints;
mod notes;
mod riding;
mod save;
mod step;

use crate::body::{Body, Contact, Kind};
use crate::bytes::GameState;
use crate::check::Check;
use crate::entry::Entry;
use crate::error::{Item, SimError};
use crate::id::{BodyId, Target};
use crate::input::Input;
use crate::joint::{Joint, JointId};
use crate::level::Door;
use crate::moment::Moment;
use crate::motion::{Frame, Motion, Twist};
use crate::physics::Touch;
use crate::plan::{Design, NewBody};
use crate::surroundings::Surroundings;
use crate::units::TICK;
use crate::universe::Universe;
use farlands_space::{Displacement, OutOfRange, Position};
use glam::DVec3;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A universe in motion.
///
/// A clone is the whole state, and shares what never changes. For rollback, keep one and put it back.
#[derive(Clone)]
pub struct Sim {
    now: Moment,
    pub(crate) state: State,
    /// What walkers and craft ran into by their own steps, in the last tick.
    impacts: Vec<Contact>,
}

#[derive(Clone, Default)]
pub(crate) struct State {
    tick: u64,
    next_id: u64,
    /// How many spawns have been used.
    players: u64,
    /// By id.
    pub entries: Vec<Entry>,
    /// By id.
    joints: Vec<(JointId, Joint)>,
    next_joint: u64,
    /// Of the last tick, and of those who sleep; in order.
    touches: Vec<Touch>,
    /// For each site.
    doors: Vec<Vec<Door>>,
    /// Walkers who have been withdrawn.
    absent: Arc<BTreeMap<BodyId, Entry>>,
    notes: Arc<BTreeMap<String, Vec<u8>>>,
}

impl std::fmt::Debug for Sim {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sim")
            .field("tick", &self.state.tick)
            .field("bodies", &self.state.entries.len())
            .finish_non_exhaustive()
    }
}

impl Sim {
    /// At tick 0, with the plan's bodies and a rover for each `info_vehicle` of its sites.
    pub fn new(universe: Universe) -> Result<Self, SimError> {
        let doors = universe
            .levels()
            .iter()
            .map(|level| vec![Door::default(); level.tracks.len()])
            .collect();
        let mut sim = Self::with(
            &universe,
            State {
                doors,
                ..State::default()
            },
        );
        let plan = universe.plan();
        for (index, body) in plan.bodies.iter().enumerate() {
            sim.add_checked(body.clone(), Check(Item::Body(index)))?;
        }
        for (index, (level, site)) in universe.levels().iter().zip(&plan.sites).enumerate() {
            for vehicle in level.vehicles(index, &site.name) {
                sim.add_checked(vehicle, Check(Item::Site(index)))?;
            }
        }
        crowd::check_heaps(&sim.state.entries[..plan.bodies.len()], &sim.now)?;
        Ok(sim)
    }

    fn with(universe: &Universe, state: State) -> Self {
        let bodies = state.entries.iter().map(|entry| &entry.body);
        Self {
            now: universe.moment(state.tick as f64).carrying(bodies),
            state,
            impacts: Vec::new(),
        }
    }

    /// What never changes.
    pub fn universe(&self) -> &Universe {
        self.now.universe()
    }

    /// How many steps it has made.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// Where the planets, the sites and the insides of ships are now, which converts between frames.
    pub fn now(&self) -> &Moment {
        &self.now
    }

    /// What the next step's bodies will feel.
    pub fn surroundings(&self) -> Surroundings<'_> {
        let bodies = self.state.entries.iter().map(|entry| &entry.body);
        Surroundings::starting(self.now.clone(), self.state.tick, &self.state.doors)
            .carrying(bodies)
    }

    /// The doors of each site, in the order of its entities.
    pub fn doors(&self) -> &[Vec<Door>] {
        &self.state.doors
    }

    /// Adds a body.
    pub fn add(&mut self, body: NewBody) -> Result<BodyId, SimError> {
        self.add_checked(body, Check(Item::Whole))
    }

    fn add_checked(&mut self, new: NewBody, check: Check) -> Result<BodyId, SimError> {
        check.design(&new.design)?;
        check.placement(&new.placement, self.universe().plan())?;
        let mut kind = Kind::from(new.design);
        self.fit_cabin(&mut kind, check)?;
        let motion = self
            .now
            .place(&new.placement, kind.height())
            .map_err(|error| check.fault("position", error))?;
        Ok(self.admit(&new.name, Body { motion, kind }))
    }

    /// Adds a body with a motion of its own, such as a projectile with that of its gun.
    pub fn add_body(&mut self, name: &str, mut body: Body) -> Result<BodyId, SimError> {
        body.check(self.universe())?;
        self.fit_cabin(&mut body.kind, Check(Item::Whole))?;
        Ok(self.admit(name, body))
    }

    /// Adds a walker at the next of the universe's spawns.
    pub fn add_player(&mut self, name: &str) -> Result<BodyId, SimError> {
        let motion = self.next_spawn()?;
        Ok(self.admit(name, Body::new(Design::Walker, motion)))
    }

    /// How the next player would start. Each call takes the next of the universe's spawns.
    pub fn next_spawn(&mut self) -> Result<Motion, SimError> {
        let spawns = self.universe().spawns();
        let index = self
            .state
            .players
            .checked_rem(spawns.len() as u64)
            .ok_or(SimError::NoSpawn)? as usize;
        self.state.players += 1;
        let check = Check(Item::Spawn(index));
        check.placement(&spawns[index], self.universe().plan())?;
        let placed = self
            .now
            .place(&spawns[index], Kind::from(Design::Walker).height());
        Ok(placed.map_err(|error| check.fault("position", error))?)
    }

    fn admit(&mut self, name: &str, mut body: Body) -> BodyId {
        let id = BodyId(self.state.next_id);
        self.state.next_id += 1;
        match &mut body.kind {
            Kind::Walker(walker) => (walker.riding, walker.seat) = (None, 0),
            Kind::Craft(chassis) => (chassis.driver, chassis.rested) = (None, 0),
            Kind::Prop(_) => {}
        }
        let (index, motion) = (self.state.entries.len(), body.motion);
        self.state
            .entries
            .push(Entry::new(id, name, body, self.now.universe()));
        self.put(index, motion);
        id
    }

    /// Gives a body a motion, in the frame that suits it.
    fn put(&mut self, index: usize, motion: Motion) {
        let entry = &mut self.state.entries[index];
        (entry.body.motion, *entry.rested()) = (motion, 0);
        entry.body.settle(&self.now);
        if let Some(cabin) = entry.body.cabin() {
            self.now.carry(cabin, Some(&entry.body.motion));
        }
    }

    /// Takes a body out, with its joints. Whoever sat in it or was inside it is left where they were.
    pub fn remove(&mut self, id: BodyId) -> Option<Body> {
        let index = self.state.index_of(id)?;
        self.state.unseat(index);
        self.state.let_go(id);
        self.state
            .joints
            .retain(|(_, joint)| joint.body != id && joint.other != Target::Body(id));
        self.empty_cabin(index);
        Some(self.state.entries.remove(index).body)
    }

    fn index(&self, id: BodyId) -> Result<usize, SimError> {
        self.state.index_of(id).ok_or(SimError::NoBody(id))
    }

    /// A body, unless it has been removed.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        Some(&self.state.entries[self.state.index_of(id)?].body)
    }

    /// Every body with its name, by id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = (BodyId, &str, &Body)> {
        self.state
            .entries
            .iter()
            .map(|entry| (entry.id, &*entry.name, &entry.body))
    }

    /// The first body of a name.
    pub fn find(&self, name: &str) -> Option<BodyId> {
        self.bodies().find(|body| body.1 == name).map(|body| body.0)
    }

    /// A body's absolute position.
    pub fn position(&self, id: BodyId) -> Option<Position> {
        let motion = self.now.convert(&self.body(id)?.motion, Frame::Space);
        motion.ok().map(|motion| motion.position)
    }

    /// Sets the controls of a walker, a vehicle or a ship, until they are set again. A walker's go
    /// to what they sit in.
    pub fn set_input(&mut self, id: BodyId, input: Input) -> Result<(), SimError> {
        let index = self.index(id)?;
        self.state.entries[index].input = input.clamped();
        Ok(())
    }

    /// Sets what the game's controller remembers of a walker, as a pickup of fuel would.
    pub fn set_state(&mut self, id: BodyId, state: GameState) -> Result<(), SimError> {
        let index = self.index(id)?;
        let Kind::Walker(walker) = &mut self.state.entries[index].body.kind else {
            return Err(Check(Item::Whole).fault("body", "must be a walker").into());
        };
        walker.game = state;
        Ok(())
    }

    /// Moves a body at once. A walker leaves their seat by it, and a ship its dock.
    pub fn set_motion(&mut self, id: BodyId, motion: Motion) -> Result<(), SimError> {
        Check(Item::Whole).motion(&motion, self.universe())?;
        let index = self.index(id)?;
        if self.state.entries[index].body.is_riding() {
            self.state.unseat(index);
        }
        match &mut self.state.entries[index].body.kind {
            Kind::Walker(walker) => walker.support = None,
            Kind::Craft(chassis) => (chassis.docked, chassis.is_cruising) = (None, false),
            Kind::Prop(_) => {}
        }
        self.state.let_go(id);
        self.put(index, motion);
        Ok(())
    }

    /// Pushes a body for one tick, with newtons along its own axes.
    pub fn apply_thrust(&mut self, id: BodyId, newtons: DVec3) -> Result<(), SimError> {
        self.push(id, newtons, DVec3::ZERO)
    }

    /// Twists a body for one tick, with newton metres about its own axes. Walkers stay upright.
    pub fn apply_torque(&mut self, id: BodyId, newton_metres: DVec3) -> Result<(), SimError> {
        self.push(id, DVec3::ZERO, newton_metres)
    }

    fn push(&mut self, id: BodyId, force: DVec3, torque: DVec3) -> Result<(), SimError> {
        Check(Item::Whole).each_within("force", force + torque, -1e40, 1e40)?;
        let index = self.index(id)?;
        let before = self.state.entries[index].body.motion;
        let [linear, angular] = [force, torque].map(|push| before.rotation * push * TICK);
        let cargo = self.state.cargo(index, self.now.universe());
        self.state.entries[index].kick(Twist { linear, angular }, cargo);
        let body = &mut self.state.entries[index].body;
        let (motion, gain) = (body.motion, body.motion.twist() - before.twist());
        if let Kind::Walker(walker) = &mut body.kind {
            walker.feel_push(&motion, gain.linear, &self.now);
        } else if let Some(cabin) = body.cabin() {
            self.state.jolt(index, gain, self.now.universe());
            self.now.carry(cabin, Some(&motion));
        }
        Ok(())
    }

    /// Moves everything by the same amount, which changes no later result but by that amount. On an
    /// error, nothing is moved.
    pub fn shift(&mut self, by: Displacement) -> Result<(), SimError> {
        let (mut plan, mut state) = (self.universe().plan().clone(), self.state.clone());
        let mut shift = || -> Result<(), OutOfRange> {
            plan.shift(by)?;
            let absent = Arc::make_mut(&mut state.absent).values_mut();
            let motions =
                (state.entries.iter_mut().chain(absent)).map(|entry| &mut entry.body.motion);
            for motion in motions.filter(|motion| motion.frame == Frame::Space) {
                motion.position = motion.position.shifted(by)?;
            }
            Ok(())
        };
        shift().map_err(|error| Check(Item::Whole).fault("offset", error))?;
        *self = Self::with(&Universe::new(plan)?, state);
        Ok(())
    }

    /// Advances by one [`TICK`], on the current rayon pool; the thread count changes no bit.
    ///
    /// A body that reaches the edge of space is stopped there. The tick is made all the same, and
    /// the error names the body. So it does for a fault of the game's controller.
    pub fn step(&mut self) -> Result<(), SimError> {
        debug_assert!(self.state.entries.is_sorted_by(|a, b| a.id < b.id));
        let mut doors = std::mem::take(&mut self.state.doors);
        let mut around = Surroundings::starting(self.now.clone(), self.state.tick, &doors);
        let activators = self.state.activators();
        self.state.pass_on_inputs();
        let trouble;
        (self.impacts, trouble) = self.state.move_bodies(&mut around);
        let activators = self.state.change_seats(activators, &around);
        self.now = around.next;
        doors::work(&self.now, &mut doors, &mut self.state.entries, &activators);
        self.state.doors = doors;
        self.state.tick += 1;
        trouble.map_or(Ok(()), Err)
    }
}

impl State {
    fn index_of(&self, id: BodyId) -> Option<usize> {
        self.entries
            .binary_search_by_key(&id, |entry| entry.id)
            .ok()
    }
}
