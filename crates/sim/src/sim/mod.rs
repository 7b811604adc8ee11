//! A universe in motion.

mod doors;
mod hash;
mod riding;
mod save;

use crate::body::{Body, Contact, Kind, Target};
use crate::check::Check;
use crate::crowd::Crowd;
use crate::entry::Entry;
use crate::error::{Item, SimError};
use crate::id::BodyId;
use crate::input::Input;
use crate::level::Door;
use crate::moment::Moment;
use crate::motion::{Frame, Motion};
use crate::plan::{Design, NewBody};
use crate::props::Props;
use crate::surroundings::Surroundings;
use crate::units::TICK;
use crate::universe::Universe;
use farlands_space::{Displacement, OutOfRange, Position};
use glam::DVec3;
use rayon::prelude::*;

/// Fewer walkers and craft than this are not worth waking threads for.
const MANY: usize = 128;

/// A universe in motion.
///
/// A clone is the whole state, and shares what never changes. For rollback, keep one and put it back.
#[derive(Clone)]
pub struct Sim {
    now: Moment,
    pub(crate) state: State,
    /// Of the last tick, apart from those that the solver keeps.
    contacts: Vec<Contact>,
}

#[derive(Clone, Default)]
pub(crate) struct State {
    tick: u64,
    next_id: u64,
    /// How many spawns have been used.
    players: u64,
    /// Walkers and craft, by id.
    pub movers: Vec<Entry>,
    pub props: Props,
    /// For each site.
    doors: Vec<Vec<Door>>,
}

impl std::fmt::Debug for Sim {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sim")
            .field("tick", &self.state.tick)
            .field("bodies", &self.entries().len())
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
        let mut sim = Self {
            now: universe.moment(0.0),
            state: State {
                doors,
                ..State::default()
            },
            contacts: Vec::new(),
        };
        let plan = universe.plan();
        for (index, body) in plan.bodies.iter().enumerate() {
            sim.add_checked(body.clone(), Check(Item::Body(index)))?;
        }
        for (index, (level, site)) in universe.levels().iter().zip(&plan.sites).enumerate() {
            for vehicle in level.vehicles(index, &site.name) {
                sim.add_checked(vehicle, Check(Item::Site(index)))?;
            }
        }
        Ok(sim)
    }

    /// What never changes.
    pub fn universe(&self) -> &Universe {
        self.now.universe()
    }

    /// How many steps it has made.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// Where the planets are now, which converts between frames.
    pub fn now(&self) -> &Moment {
        &self.now
    }

    /// What the next step's bodies will feel.
    pub fn surroundings(&self) -> Surroundings<'_> {
        Surroundings::starting(self.now.clone(), self.state.tick, &self.state.doors)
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
        let kind = Kind::from(new.design);
        let motion = self
            .now
            .place(&new.placement, kind.height())
            .map_err(|error| check.fault("position", error))?;
        Ok(self.admit(&new.name, Body { motion, kind }))
    }

    /// Adds a body with a motion of its own, such as a projectile with that of its gun.
    pub fn add_body(&mut self, name: &str, body: Body) -> Result<BodyId, SimError> {
        body.check(self.universe())?;
        Ok(self.admit(name, body))
    }

    /// Adds a walker at the next of the universe's spawns.
    pub fn add_player(&mut self, name: &str) -> Result<BodyId, SimError> {
        let spawns = self.universe().spawns();
        let index = self
            .state
            .players
            .checked_rem(spawns.len() as u64)
            .ok_or(SimError::NoSpawn)? as usize;
        self.state.players += 1;
        self.add_checked(
            NewBody::new(name, Design::Walker, spawns[index]),
            Check(Item::Spawn(index)),
        )
    }

    fn admit(&mut self, name: &str, mut body: Body) -> BodyId {
        let id = BodyId(self.state.next_id);
        self.state.next_id += 1;
        match &mut body.kind {
            Kind::Walker(walker) => walker.riding = None,
            Kind::Craft(chassis) => (chassis.driver, chassis.rested) = (None, 0),
            Kind::Prop(_) => {}
        }
        self.insert(Entry {
            id,
            name: name.into(),
            body,
            input: Input::default(),
        });
        id
    }

    fn insert(&mut self, mut entry: Entry) {
        let is_prop = matches!(entry.body.kind, Kind::Prop(_));
        self.now.settle(&mut entry.body.motion, is_prop);
        if is_prop {
            self.state.props.insert(entry);
        } else {
            let place = self
                .state
                .movers
                .partition_point(|mover| mover.id < entry.id);
            self.state.movers.insert(place, entry);
        }
    }

    /// Takes a body out. Whoever sat in it is left where it was.
    pub fn remove(&mut self, id: BodyId) -> Option<Body> {
        self.take(id).map(|entry| entry.body)
    }

    fn take(&mut self, id: BodyId) -> Option<Entry> {
        let Some(index) = self.state.index_of(id) else {
            return self.state.props.remove(id);
        };
        self.state.unseat(index);
        Some(self.state.movers.remove(index))
    }

    fn entry(&self, id: BodyId) -> Result<&Entry, SimError> {
        let mover = self
            .state
            .index_of(id)
            .map(|index| &self.state.movers[index]);
        mover
            .or_else(|| self.state.props.get(id))
            .ok_or(SimError::NoBody(id))
    }

    /// By id.
    fn entries(&self) -> Vec<&Entry> {
        let mut entries: Vec<&Entry> = self
            .state
            .movers
            .iter()
            .chain(self.state.props.entries())
            .collect();
        entries.sort_by_key(|entry| entry.id);
        entries
    }

    /// A body, unless it has been removed.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.entry(id).ok().map(|entry| &entry.body)
    }

    /// Every body with its name, by id.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = (BodyId, &str, &Body)> {
        self.entries()
            .into_iter()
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
        self.entry(id)?;
        if let Some(index) = self.state.index_of(id) {
            self.state.movers[index].input = input.clamped();
        }
        Ok(())
    }

    /// Moves a body at once. A walker leaves their seat by it.
    pub fn set_motion(&mut self, id: BodyId, motion: Motion) -> Result<(), SimError> {
        Check(Item::Whole).motion(&motion, self.universe())?;
        let is_craft = self.entry(id)?.body.chassis().is_some();
        let seated = self
            .state
            .index_of(id)
            .filter(|_| is_craft)
            .map(|index| self.state.movers.remove(index));
        let mut entry = seated
            .or_else(|| self.take(id))
            .ok_or(SimError::NoBody(id))?;
        entry.body.motion = motion;
        if let Kind::Craft(chassis) = &mut entry.body.kind {
            chassis.rested = 0;
        }
        self.insert(entry);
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
        let rotation = self.entry(id)?.body.motion.rotation;
        let [impulse, twist] = [force, torque].map(|push| rotation * push * TICK);
        match self.state.index_of(id) {
            Some(index) => self.state.movers[index].body.kick(impulse, twist),
            None => self.state.props.kick(id, impulse, twist),
        }
        Ok(())
    }

    /// What pressed on what in the last tick. Standing and rolling on the ground do not count.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.contacts
            .iter()
            .copied()
            .chain(self.state.props.contacts())
    }

    /// Moves everything by the same amount, which changes no later result but by that amount. On an
    /// error, nothing is moved.
    pub fn shift(&mut self, by: Displacement) -> Result<(), SimError> {
        let (mut plan, mut state) = (self.universe().plan().clone(), self.state.clone());
        let mut shift = || -> Result<(), OutOfRange> {
            plan.shift(by)?;
            let motions = state.movers.iter_mut().map(|entry| &mut entry.body.motion);
            for motion in motions.filter(|motion| motion.frame == Frame::Space) {
                motion.position = motion.position.shifted(by)?;
            }
            state.props.shift(by)
        };
        shift().map_err(|error| Check(Item::Whole).fault("offset", error))?;
        *self = Self {
            now: Universe::new(plan)?.moment(state.tick as f64),
            state,
            contacts: Vec::new(),
        };
        Ok(())
    }

    /// Advances by one [`TICK`], on the current rayon pool; the thread count changes no bit.
    ///
    /// A body that reaches the edge of space is stopped there. The tick is made all the same, and
    /// the error names the body.
    pub fn step(&mut self) -> Result<(), SimError> {
        debug_assert!(self.state.movers.is_sorted_by(|a, b| a.id < b.id));
        self.contacts.clear();
        let mut doors = std::mem::take(&mut self.state.doors);
        let around = Surroundings::starting(self.now.clone(), self.state.tick, &doors);
        let activators = self.state.activators();
        let stopped = self.step_props(&around).or(self.step_movers(&around));
        let activators = self.state.change_seats(activators, &around);
        self.now = around.next;
        doors::work(&self.now, &mut doors, &mut self.state.movers, &activators);
        self.state.doors = doors;
        self.state.tick += 1;
        match stopped.and_then(|id| self.entry(id).ok()) {
            Some(entry) => Err(SimError::Edge(entry.name.to_string())),
            None => Ok(()),
        }
    }

    fn step_props(&mut self, around: &Surroundings) -> Option<BodyId> {
        let State {
            movers,
            props,
            tick,
            ..
        } = &mut self.state;
        if props.is_empty()
            && (movers.len() < 2 || movers.iter().all(|entry| entry.body.chassis().is_none()))
        {
            return None;
        }
        let (crowd, mut impulses, mut stopped) =
            (Crowd::new(movers, &around.now), Vec::new(), None);
        crowd.part(&mut impulses, &mut self.contacts);
        for outcome in props.step(*tick, around, &crowd) {
            impulses.extend(outcome.impulses);
            self.contacts.extend(outcome.contacts);
            stopped = stopped.or(outcome.stopped);
        }
        impulses.iter().for_each(|impulse| impulse.apply(movers));
        stopped
    }

    fn step_movers(&mut self, around: &Surroundings) -> Option<BodyId> {
        self.state.pass_on_inputs();
        let step = |entry: &mut Entry| match entry.body.advance(&entry.input, around) {
            Err(OutOfRange) => Some(Err(entry.id)),
            Ok(knock) => {
                let (
                    impact,
                    Motion {
                        frame,
                        position,
                        rotation,
                        ..
                    },
                ) = knock.filter(|(impact, _)| impact.speed > 0.0)?;
                let other = match frame {
                    Frame::Site(site) => Target::Site(site),
                    Frame::Ground(planet) => Target::Planet(planet),
                    _ => return None,
                };
                let depth = (rotation.inverse() * impact.normal)
                    .abs()
                    .dot(entry.body.cuboid()?.half_extents);
                let position = position.offset(impact.normal * -depth).ok()?;
                Some(Ok(Contact {
                    body: entry.id,
                    other,
                    frame,
                    position,
                    normal: impact.normal,
                    impulse: impact.speed * entry.body.mass(),
                }))
            }
        };
        let movers = &mut self.state.movers;
        let results: Vec<Result<Contact, BodyId>> =
            if movers.len() >= MANY && rayon::current_num_threads() > 1 {
                movers
                    .par_iter_mut()
                    .with_min_len(MANY / 4)
                    .filter_map(step)
                    .collect()
            } else {
                movers.iter_mut().filter_map(step).collect()
            };
        self.contacts.extend(results.iter().flatten());
        results.into_iter().find_map(Result::err)
    }
}

impl State {
    fn index_of(&self, id: BodyId) -> Option<usize> {
        self.movers.binary_search_by_key(&id, |entry| entry.id).ok()
    }
}
