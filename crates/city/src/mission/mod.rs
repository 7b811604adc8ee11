//! `MISSION.INI`: sections of objects, which have places, and of commands, which have none.

mod check;
mod keywords;
mod lines;
mod read;

use crate::coords::{Angle, Coordinate, Cube, triple};
use keywords::{Rule, Sense};
use std::collections::BTreeMap;

/// A mission file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Missions {
    /// At least one, in file order.
    pub sections: Vec<Section>,
}

/// One level of the game.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Section {
    /// What stands in its square brackets.
    pub number: i64,
    /// Its title, as the file has it.
    pub title: String,
    /// The city's file, as the file has it.
    pub map: String,
    /// In file order.
    pub objects: Vec<MissionObject>,
    /// In file order.
    pub commands: Vec<Command>,
    /// Oddities in its lines, in their order.
    pub warnings: Vec<MissionNote>,
}

/// A line such as `294 1 (105,119,4) PLAYER 293 256`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MissionObject {
    /// From 1.
    pub line: u32,
    /// Commands name it by this.
    pub id: i64,
    /// Whether it outlasts a `RESET`.
    pub is_kept: bool,
    /// The numbers in its brackets.
    pub written: [i64; 3],
    /// What they mean; `None` if they are out of range for the keyword's form.
    pub at: Option<Coordinate>,
    /// Whether they may well be meant in the other form.
    pub is_ambiguous: bool,
    /// In upper case: letters, digits and `_`.
    pub keyword: String,
    /// Those after the keyword.
    pub numbers: Vec<i64>,
}

/// A line such as `32001 KICKSTART 13 -1 -1 0 0`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Command {
    /// From 1.
    pub line: u32,
    /// Triggers and other commands name it by this.
    pub label: i64,
    /// In upper case: letters, digits and `_`.
    pub keyword: String,
    /// Those after the keyword.
    pub numbers: Vec<i64>,
}

/// An error or a warning about a line. Its text is safe to print.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct MissionNote {
    /// From 1; 0 for the whole file.
    pub line: u32,
    /// What is wrong, and its cure.
    pub message: String,
}

/// What sort of thing an object is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Role {
    Player,
    ParkedCar,
    Telephone,
    Powerup,
    Trigger,
    DoorOrShop,
    Other,
}

/// How many objects have each form.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Forms {
    /// Of any form, or out of range.
    pub all: usize,
    /// 8-bit.
    pub cubes: usize,
    /// 14-bit.
    pub points: usize,
    /// Zero.
    pub zeros: usize,
    /// Those of the first two that might be the other.
    pub ambiguous: usize,
}

impl MissionNote {
    fn new(line: u32, message: impl Into<String>) -> Self {
        Self {
            line,
            message: message.into(),
        }
    }
}

impl Section {
    /// Whether it is played in the city of this file name. Folders and letter case do not matter.
    pub fn is_for(&self, file_name: &str) -> bool {
        let own = self.map.rsplit(['/', '\\']).next().unwrap_or_default();
        own.to_lowercase() == file_name.to_lowercase()
    }
}

impl MissionObject {
    /// What sort of thing it is.
    pub fn role(&self) -> Role {
        match self.keyword.as_str() {
            "PLAYER" => Role::Player,
            "PARKED" | "PARKED_PIXELS" => Role::ParkedCar,
            "TELEPHONE" => Role::Telephone,
            "POWERUP" => Role::Powerup,
            "SPRAY" | "BOMBSHOP" => Role::DoorOrShop,
            other if other.ends_with("DOOR") => Role::DoorOrShop,
            other if other.contains("TRIG") => Role::Trigger,
            _ => Role::Other,
        }
    }

    /// Its heading, if it is a person, a car or a thing that stands.
    pub fn angle(&self) -> Option<Angle> {
        let has_one = self.sense() == Sense::StandsOn && self.role() != Role::Powerup;
        let number = self.numbers.get(1).filter(|_| has_one)?;
        Some(Angle(number.rem_euclid(1024) as u16))
    }

    /// The cube that it is in: for a thing that stands on a lid, the one above the lid.
    pub fn home(&self) -> Option<Cube> {
        let point = self.at?.point()?;
        let stands = self.sense() == Sense::StandsOn && point.offset().to_array()[2] == 0;
        Some(
            point
                .cube()
                .above()
                .filter(|_| stands)
                .unwrap_or(point.cube()),
        )
    }

    fn sense(&self) -> Sense {
        Rule::of(&self.keyword).unwrap_or(Rule::UNKNOWN).sense
    }

    /// A warning that starts with its name.
    fn note(&self, remark: impl std::fmt::Display) -> MissionNote {
        let (keyword, id, at) = (&self.keyword, self.id, triple(self.written));
        MissionNote::new(self.line, format!("{keyword} {id} at {at} {remark}"))
    }
}

impl Forms {
    /// Counts some objects.
    pub fn of<'a>(objects: impl IntoIterator<Item = &'a MissionObject>) -> Self {
        let mut forms = Self::default();
        objects.into_iter().for_each(|object| forms.add(object));
        forms
    }

    /// Counts some objects by keyword.
    pub fn by_keyword<'a>(
        objects: impl IntoIterator<Item = &'a MissionObject>,
    ) -> BTreeMap<&'a str, Self> {
        let mut table: BTreeMap<&str, Self> = BTreeMap::new();
        for object in objects {
            table.entry(&object.keyword).or_default().add(object);
        }
        table
    }

    fn add(&mut self, object: &MissionObject) {
        self.all += 1;
        self.ambiguous += usize::from(object.is_ambiguous);
        match object.at {
            Some(Coordinate::Cube(_)) => self.cubes += 1,
            Some(Coordinate::Point(_)) => self.points += 1,
            Some(Coordinate::Zero(_)) => self.zeros += 1,
            None => {}
        }
    }
}
