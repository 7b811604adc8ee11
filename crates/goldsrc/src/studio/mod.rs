//! Studio models (`.mdl`, version 10): their triangles in any pose, and their textures.

mod mesh;
mod records;
mod skeleton;
mod skins;

pub use skins::{Mask, Paint};

use crate::binary::FormatError;
use crate::entity::Entity;
use glam::{Vec2, Vec3};
use records::{Record, Table};
use std::collections::{BTreeMap, BTreeSet};

const VERSION: usize = 10;
const HEADER: usize = 244;
/// Of the header of a file of sequences.
const GROUP_HEADER: usize = 76;

/// A model, with the other files that belong to it.
#[derive(Clone)]
pub struct StudioModel {
    file: Vec<u8>,
    companions: BTreeMap<Companion, Vec<u8>>,
}

/// A file that holds a part of a model, and lies beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Companion {
    /// Its textures.
    Textures,
    /// A group of its sequences, from 1.
    Sequences(usize),
}

/// How an entity shows its model.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// One that the model lacks is taken as 0, as in the game.
    pub sequence: usize,
    /// How far the sequence has run, from 0 to 256.
    pub frame: f32,
    /// Chooses a submodel of each body part.
    pub body: usize,
    /// One that the model lacks is taken as 0.
    pub skin: usize,
}

/// A model in one pose, about its own origin.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Figure {
    /// Every corner is finite.
    pub triangles: Vec<Triangle>,
    /// Of the textures that have holes.
    pub masks: Vec<Mask>,
}

/// A triangle of a [`Figure`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Triangle {
    /// In map units, and clockwise from the front.
    pub corners: [Vec3; 3],
    /// Of each corner.
    pub texels: [Vec2; 3],
    /// What its texture hides.
    pub cover: Cover,
    /// Which of [`StudioModel::paints`] it has.
    pub paint: Option<usize>,
}

/// What a texture hides of that which is behind it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cover {
    /// All.
    Opaque,
    /// All but the holes of one of [`Figure::masks`].
    Masked(usize),
    /// Nothing: it only adds light.
    Additive,
}

impl Pose {
    /// The one that an entity's keys ask for.
    pub fn of(entity: &Entity) -> Self {
        let whole = |key: &str| usize::try_from(entity.integer(key)).unwrap_or(0);
        Self {
            sequence: whole("sequence"),
            frame: entity
                .numbers("frame")
                .first()
                .map_or(0.0, |&frame| frame as f32),
            body: whole("body"),
            skin: whole("skin"),
        }
    }
}

impl Companion {
    /// What its name has between the model's own and `.mdl`.
    pub fn suffix(self) -> String {
        match self {
            Self::Textures => "T".into(),
            Self::Sequences(group) => format!("{group:02}"),
        }
    }
}

fn check_header(file: &[u8], magic: &[u8], size: usize) -> Result<(), FormatError> {
    let fault = |cause: String| Err(FormatError::new("header", cause));
    if file.len() > StudioModel::MAX_BYTES {
        return fault(format!(
            "the file is over {} MiB",
            StudioModel::MAX_BYTES >> 20
        ));
    }
    if !file.starts_with(magic) {
        return fault(format!("it does not start with {}", magic.escape_ascii()));
    }
    match Record::at(file, 0, size, "header")?.size(4) {
        VERSION => Ok(()),
        other => fault(format!(
            "its version is {other}, and Half-Life's is {VERSION}"
        )),
    }
}

impl StudioModel {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 64 << 20;
    /// The most triangles in one pose.
    pub const MAX_TRIANGLES: usize = 1 << 20;

    /// Reads the header. The rest is checked as [`StudioModel::figure`] needs it.
    pub fn read(file: Vec<u8>) -> Result<Self, FormatError> {
        check_header(&file, b"IDST", HEADER)?;
        Ok(Self {
            file,
            companions: BTreeMap::new(),
        })
    }

    /// The files that a sequence needs, and that have not been added.
    pub fn lacks(&self, sequence: usize) -> Vec<Companion> {
        let textures = (self.header().size(skins::TEXTURES) == 0).then_some(Companion::Textures);
        let sequence = skeleton::sequence(self.header(), sequence).ok().flatten();
        let all = textures
            .into_iter()
            .chain(sequence.and_then(skeleton::home));
        all.filter(|companion| !self.companions.contains_key(companion))
            .collect()
    }

    /// The number of the first sequence that plays an activity, such as 1 for standing idle.
    pub fn sequence_for(&self, activity: usize) -> Option<usize> {
        self.find_sequence(|sequence| sequence.size(40) == activity)
    }

    /// The number of the sequence of this name, in any letter case.
    pub fn sequence_named(&self, name: &[u8]) -> Option<usize> {
        self.find_sequence(|sequence| sequence.text(0, 32).eq_ignore_ascii_case(name))
    }

    fn find_sequence(&self, is_it: impl Fn(Record) -> bool) -> Option<usize> {
        skeleton::sequences(self.header())
            .ok()?
            .iter()
            .position(is_it)
    }

    /// Every other file that it needs, for any sequence.
    pub fn companions(&self) -> BTreeSet<Companion> {
        let textures = (self.header().size(skins::TEXTURES) == 0).then_some(Companion::Textures);
        let sequences = skeleton::sequences(self.header()).into_iter();
        let groups = sequences.flat_map(Table::iter).filter_map(skeleton::home);
        textures.into_iter().chain(groups).collect()
    }

    /// The path that it stores for a group of sequences, by which the game loads that.
    pub fn stored_path(&self, companion: Companion) -> Option<&[u8]> {
        let Companion::Sequences(group) = companion else {
            return None;
        };
        let groups = self.header().table([172, 176], 104, "groups").ok()?;
        Some(groups.get(group)?.text(32, 64)).filter(|path| !path.is_empty())
    }

    /// The sounds that its sequences play, as an entity's key would name them.
    pub fn sounds(&self) -> BTreeSet<&[u8]> {
        /// Of a script, of its voice, and of the client.
        const SOUND_EVENTS: [usize; 3] = [1004, 1008, 5004];
        const EVENT: usize = 76;
        let sequences = skeleton::sequences(self.header()).into_iter();
        let tables = (sequences.flat_map(Table::iter))
            .filter_map(|sequence| sequence.table([48, 52], EVENT, "events").ok());
        // Only the tables of a damaged file overlap.
        let events = tables.flat_map(Table::iter).take(self.file.len() / EVENT);
        let sounds = events.filter(|event| SOUND_EVENTS.contains(&event.size(4)));
        sounds.map(|event| event.text(12, 64)).collect()
    }

    /// Gives it one of its other files.
    pub fn add(&mut self, companion: Companion, file: Vec<u8>) -> Result<(), FormatError> {
        match companion {
            Companion::Textures => check_header(&file, b"IDST", HEADER)?,
            Companion::Sequences(_) => check_header(&file, b"IDSQ", GROUP_HEADER)?,
        }
        self.companions.insert(companion, file);
        Ok(())
    }

    /// Its triangles. Without its textures they are all opaque.
    pub fn figure(&self, pose: &Pose) -> Result<Figure, FormatError> {
        let bones = skeleton::posed(self, pose)?;
        let mut skin = skins::Skin::new(self.textures(), pose.skin)?;
        let triangles = mesh::triangles(self.header(), pose.body, &bones, &mut skin)?;
        Ok(Figure {
            triangles,
            masks: skin.masks,
        })
    }

    /// Its textures; none if they are in a file that has not been added.
    pub fn paints(&self) -> Result<Vec<Paint>, FormatError> {
        skins::paints(self.textures())
    }

    /// The header of the file that has the textures.
    fn textures(&self) -> Record<'_> {
        let file = self.companions.get(&Companion::Textures);
        Record {
            file: file.unwrap_or(&self.file),
            start: 0,
        }
    }

    fn header(&self) -> Record<'_> {
        Record {
            file: &self.file,
            start: 0,
        }
    }
}

impl std::fmt::Debug for StudioModel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "StudioModel of {} bytes", self.file.len())
    }
}
