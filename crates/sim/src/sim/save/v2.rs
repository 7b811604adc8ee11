//! Version 2 of a save: the types of version 1, with what they lack beside them. **Files depend on
//! every field here, and on its order.**

use super::frozen::{Frozen, converts, frozen};
use super::v1;
use crate::body::{Body, Kind};
use crate::table::Table;
use crate::{entry, id, input, joint, physics, walker};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub struct Saved {
    /// The names of the planets and of the sites.
    pub universe: [Table<String>; 2],
    /// What `world::facts` gave; none from version 1.
    pub facts: Option<Table<(String, u64)>>,
    pub offset: v1::Offset,
    pub tick: u64,
    pub next_id: u64,
    pub players: u64,
    pub doors: Table<Vec<v1::Door>>,
    /// By id.
    pub entries: Vec<Entry>,
    pub next_joint: u64,
    /// By id.
    pub joints: Vec<(u64, Joint)>,
    pub touches: Vec<Touch>,
}

impl From<v1::Saved<'_>> for Saved {
    fn from(old: v1::Saved) -> Self {
        let entry = |first: v1::Entry| Entry {
            first,
            more: None,
            dock: None,
            rested: 0,
        };
        Self {
            universe: old.universe,
            facts: None,
            offset: old.offset,
            tick: old.tick,
            next_id: old.next_id,
            players: old.players,
            doors: old.doors,
            entries: old.entries.into_iter().map(entry).collect(),
            next_joint: 0,
            joints: Vec::new(),
            touches: Vec::new(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct Entry {
    first: v1::Entry,
    more: Option<More>,
    /// Of its input.
    dock: Option<u16>,
    rested: u8,
}

/// What version 1 lacks of a body.
#[derive(PartialEq, Serialize, Deserialize)]
pub enum More {
    Walker {
        seat: u8,
        support: Option<Support>,
        is_lifted: bool,
    },
    Craft {
        seats: u8,
        cabin: Option<u16>,
        is_cruising: bool,
        docked: Option<u16>,
    },
}

impl More {
    /// `None` if version 1 says it all.
    pub fn of(body: &Body) -> Option<Self> {
        let more = |body: &Body| match &body.kind {
            Kind::Walker(own) => Some(Self::Walker {
                seat: own.seat,
                support: Frozen::freeze(&own.support),
                is_lifted: own.is_lifted,
            }),
            Kind::Craft(own) => Some(Self::Craft {
                seats: own.craft.seats,
                cabin: own.craft.cabin,
                is_cruising: own.is_cruising,
                docked: own.docked,
            }),
            Kind::Prop(_) => None,
        };
        more(body).filter(|own| Some(own) != more(&v1::Body::freeze(body).thaw()).as_ref())
    }
}

impl Entry {
    pub fn of(entry: &entry::Entry) -> Self {
        Self {
            first: v1::Entry {
                id: entry.id.0,
                name: entry.name.to_string(),
                body: Frozen::freeze(&entry.body),
                input: Frozen::freeze(&entry.input),
            },
            more: More::of(&entry.body),
            dock: entry.input.dock,
            rested: entry.rested,
        }
    }

    /// Its id, name, body, input and ticks of rest, none of which has been checked.
    pub fn parts(self) -> (u64, String, Body, input::Input, u8) {
        let (mut body, mut input): (Body, input::Input) =
            (self.first.body.thaw(), self.first.input.thaw());
        input.dock = self.dock;
        match (&mut body.kind, self.more) {
            (
                Kind::Walker(own),
                Some(More::Walker {
                    seat,
                    support,
                    is_lifted,
                }),
            ) => {
                (own.seat, own.support, own.is_lifted) = (seat, support.thaw(), is_lifted);
            }
            (
                Kind::Craft(own),
                Some(More::Craft {
                    seats,
                    cabin,
                    is_cruising,
                    docked,
                }),
            ) => {
                (own.craft.seats, own.craft.cabin) = (seats, cabin);
                (own.is_cruising, own.docked) = (is_cruising, docked);
            }
            _ => {}
        }
        (self.first.id, self.first.name, body, input, self.rested)
    }
}

frozen!(Support for walker::Support {
    body: u64,
    normal: [f64; 3],
    velocity: [f64; 3],
    spin: f64,
});

frozen!(Joint for joint::Joint {
    body: u64,
    other: Target,
    tie: Tie,
    anchors: [[f64; 3]; 2],
    rotation: [f64; 4],
});

frozen!(Touch for physics::Touch {
    body: u64,
    other: Target,
    normal: [f64; 3],
    spot: [f64; 3],
    impulse: f64,
    arms: [[f64; 3]; 4],
    impulses: [Impulses; 2],
});

frozen!(Impulses for physics::Impulses {
    loads: [f64; 4],
    friction: [f64; 3],
    torque: [f64; 3],
});

#[derive(PartialEq, Serialize, Deserialize)]
enum Target {
    Body(u64),
    Planet(u16),
    Site(u16),
}

#[derive(PartialEq, Serialize, Deserialize)]
enum Tie {
    Fixed,
    Hinge([f64; 3]),
    Rope(f64),
}

converts! {
    Target, id::Target: |it| match *it {
        id::Target::Body(id) => Self::Body(id.0),
        id::Target::Planet(planet) => Self::Planet(planet),
        id::Target::Site(site) => Self::Site(site),
    }, match it {
        Self::Body(id) => id::Target::Body(id.thaw()),
        Self::Planet(planet) => id::Target::Planet(planet),
        Self::Site(site) => id::Target::Site(site),
    };
    Tie, joint::Tie: |it| match *it {
        joint::Tie::Fixed => Self::Fixed,
        joint::Tie::Hinge { axis } => Self::Hinge(axis.into()),
        joint::Tie::Rope { length } => Self::Rope(length),
    }, match it {
        Self::Fixed => joint::Tie::Fixed,
        Self::Hinge(axis) => joint::Tie::Hinge { axis: axis.into() },
        Self::Rope(length) => joint::Tie::Rope { length },
    };
}
