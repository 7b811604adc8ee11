//! Wolfenstein 3D: `MAPHEAD` and `GAMEMAPS` for the levels, and `VSWAP` for the pictures.

mod codes;
mod compression;
mod level;
mod palette;
mod vswap;

pub use palette::Palette;

use super::{GridError, Problem};
use crate::error::shown;

/// The largest of the game's files, in bytes.
pub const MAX_BYTES: usize = 64 << 20;
const MOST_LEVELS: usize = 100;
const HEADER: usize = 38;

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn long(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn damaged(file: &'static str, cause: impl Into<String>) -> GridError {
    let cause = cause.into();
    Problem::Damaged { file, cause }.into()
}

/// The levels of a game.
#[derive(Clone, Debug)]
pub struct Levels<'a> {
    game_maps: &'a [u8],
    tag: u16,
    /// Each with its number from 1.
    headers: Vec<(usize, usize)>,
}

/// One level, as the game stores it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Level {
    /// Its name in the editor.
    pub name: String,
    /// Cells along a row.
    pub width: usize,
    /// The codes of walls and of objects, by rows.
    pub planes: [Vec<u16>; 2],
}

impl<'a> Levels<'a> {
    /// Finds the levels that a `MAPHEAD` lists.
    pub fn read(map_head: &[u8], game_maps: &'a [u8]) -> Result<Self, GridError> {
        let offsets = (0..MOST_LEVELS).map_while(|index| long(map_head, 2 + 4 * index));
        let listed = (1..)
            .zip(offsets)
            .filter(|(_, at)| ![0, u32::MAX].contains(at));
        let headers: Vec<_> = listed.map(|(number, at)| (number, at as usize)).collect();
        match word(map_head, 0) {
            Some(tag) if !headers.is_empty() => Ok(Self {
                game_maps,
                tag,
                headers,
            }),
            _ => Err(damaged("MAPHEAD", "it lists no level")),
        }
    }

    fn header(&self, offset: usize) -> Option<&'a [u8; HEADER]> {
        self.game_maps.get(offset..)?.first_chunk()
    }

    fn name(&self, offset: usize) -> String {
        let bytes = self.header(offset).map_or(&[][..], |header| &header[22..]);
        let letters = bytes.iter().take_while(|&&byte| byte != 0);
        shown(
            letters
                .map(|&byte| char::from(byte))
                .collect::<String>()
                .trim(),
        )
    }

    /// The number and the name of each. The names are safe to print.
    pub fn list(&self) -> Vec<(usize, String)> {
        let named = |&(number, offset): &(usize, usize)| (number, self.name(offset));
        self.headers.iter().map(named).collect()
    }

    /// The level with this number or this name, or else the first.
    pub fn level(&self, wanted: Option<&str>) -> Result<Level, GridError> {
        let is_wanted = |&&(number, offset): &&(usize, usize)| {
            wanted.map(str::trim).is_none_or(|wanted| {
                wanted.parse() == Ok(number) || wanted.eq_ignore_ascii_case(&self.name(offset))
            })
        };
        let &(number, offset) = self.headers.iter().find(is_wanted).ok_or_else(|| {
            let levels = self
                .list()
                .into_iter()
                .map(|(number, name)| format!("{number} ({name})"));
            Problem::NoSuchLevel {
                name: shown(wanted.unwrap_or_default()),
                levels: levels.collect::<Vec<_>>().join(", "),
            }
        })?;
        let fault = |cause: &str| damaged("GAMEMAPS", format!("level {number}: {cause}"));
        let header = self
            .header(offset)
            .ok_or_else(|| fault("its header is past the end"))?;
        let [width, height] = [18, 20].map(|at| usize::from(word(header, at).unwrap_or(0)));
        let plane = |index: usize| {
            let start = long(header, 4 * index).unwrap_or(0) as usize;
            let length = word(header, 12 + 2 * index).unwrap_or(0).into();
            let data = self
                .game_maps
                .get(start..)
                .and_then(|rest| rest.get(..length));
            let runs = compression::carmack(data.ok_or("a plane is past the end")?)?;
            let plane = compression::rlew(&runs, self.tag)?;
            let fits = plane.len() == width * height && !plane.is_empty();
            fits.then_some(plane)
                .ok_or("a plane does not have the level's size")
        };
        Ok(Level {
            name: self.name(offset),
            width,
            planes: [plane(0).map_err(fault)?, plane(1).map_err(fault)?],
        })
    }
}
