//! The faults of a city's files.

use farlands_city::{MissingTile, MissionNote, ReadError, Region};
use std::path::PathBuf;

/// What is wrong with a city's file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum CityFault {
    #[error(transparent)]
    Unreadable(ReadError),
    #[error(transparent)]
    Mission(MissionNote),
    #[error(
        "at byte {offset}: {tile}; check that {} is the right style, or choose one with --style",
        .style.display()
    )]
    MissingTile {
        offset: usize,
        tile: MissingTile,
        style: PathBuf,
    },
    #[error("it has no zone named `{name}`; {}", choose(.zones))]
    NoZone { name: String, zones: Vec<String> },
    #[error("it has no section [{number}]; {}", choose(.sections))]
    NoSection { number: i64, sections: Vec<String> },
    #[error("there is no MISSION.INI beside it to take a section from; name one with --missions")]
    NoMissions,
    #[error("it has no blocks in columns {0}; `farlands inspect` shows where it has some")]
    NothingThere(Region),
    #[error("a cube cannot be {0} units; choose a scale from 16 to 1024")]
    Scale(f64),
}

fn choose(names: &[String]) -> String {
    const MOST: usize = 40;
    match names.len() {
        0 => "it has none at all".into(),
        1..=MOST => format!("choose one of {}", names.join(", ")),
        _ => "`farlands inspect` lists them".into(),
    }
}
