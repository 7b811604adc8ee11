//! GTA block cities by path: a `.CMP` with the style and the missions that lie beside it.

mod districts;

pub use crate::error::city::CityFault;
pub use districts::is_far_too_large;

use crate::error::{Cause, LoadError};
use crate::file;
use crate::folders::Folders;
use crate::notice::Notice;
use crate::source::Source;
use farlands_city::{City, Frame, MissionNote, Missions, Region, Section, Style, Volume};
use farlands_goldsrc::printable;
use std::path::{Path, PathBuf};

const MISSION_FILE: &str = "MISSION.INI";

/// Choices for reading a city.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CityOptions {
    /// The columns to take; by default all that the city has.
    pub region: Option<Region>,
    /// Without a region, take the zone of this name, in any letter case.
    pub zone: Option<String>,
    /// The `.G24` or `.GRY`; by default the one beside the city that it names.
    pub style: Option<PathBuf>,
    /// The mission file; by default a `MISSION.INI` beside the city that has a section for it.
    pub missions: Option<PathBuf>,
    /// The number of the section; by default the first that is for this city.
    pub section: Option<i64>,
}

/// A city with all that belongs to it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedCity {
    /// Its file.
    pub path: PathBuf,
    /// Its blocks, objects and zones.
    pub city: City,
    /// Its tiles, or plain colours.
    pub style: Style,
    /// Where they are from; `None` for plain colours.
    pub style_path: Option<PathBuf>,
    /// The chosen missions, and their file.
    pub missions: Option<(PathBuf, Section)>,
    /// The chosen columns.
    pub region: Region,
    /// Warnings from finding and reading the files.
    pub notices: Vec<Notice>,
}

fn fault(path: &Path, fault: CityFault) -> LoadError {
    LoadError::new(path, Cause::City(fault))
}

/// Reads a `.G24` or a `.GRY`.
pub fn load_style(path: &Path) -> Result<Style, LoadError> {
    Style::read(&file::read(path, Style::MAX_BYTES)?)
        .map_err(|error| fault(path, CityFault::Unreadable(error)))
}

/// Reads a `MISSION.INI`, and keeps only one section if that is given.
pub fn load_missions(path: &Path, section: Option<i64>) -> Result<Missions, LoadError> {
    let file = file::read(path, Missions::MAX_BYTES)?;
    let mut missions = Missions::read(&file).map_err(|error| {
        let line = error.line;
        fault(path, CityFault::Mission(error)).at_line(&file, line)
    })?;
    if let Some(number) = section {
        let sections = missions
            .sections
            .iter()
            .map(|it| it.number.to_string())
            .collect();
        missions.sections.retain(|it| it.number == number);
        if missions.sections.is_empty() {
            return Err(fault(path, CityFault::NoSection { number, sections }));
        }
    }
    Ok(missions)
}

/// Warnings about a mission file's lines, as notices.
pub fn notices_of<'a>(
    path: &Path,
    notes: impl IntoIterator<Item = &'a MissionNote>,
) -> Vec<Notice> {
    let notice = |note: &MissionNote| Notice::new(path, note.line, note);
    notes.into_iter().map(notice).collect()
}

/// The sections that are for a city. If none is, all of them, with a notice.
pub fn sections_for<'a>(
    missions: &'a Missions,
    path: &Path,
    city: &Path,
) -> (Vec<&'a Section>, Option<Notice>) {
    let name = file_name(city);
    let (own, others): (Vec<_>, Vec<_>) = missions.sections.iter().partition(|it| it.is_for(&name));
    if !own.is_empty() {
        return (own, None);
    }
    let message = format!(
        "it does not name {} as a map, and is used all the same",
        city.display()
    );
    (others, Some(Notice::new(path, 0, message)))
}

fn file_name(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into()
}

/// A file in the same folder, in any letter case.
fn beside(path: &Path, name: &str) -> Option<PathBuf> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let found = Folders::default().follow(folder.unwrap_or(Path::new(".")), name)?;
    Some(path.with_file_name(found.file_name()?))
}

/// Reads a `.CMP`, its style and its missions.
pub fn load_city(path: &Path, options: &CityOptions) -> Result<LoadedCity, LoadError> {
    let file = file::read(path, City::MAX_BYTES)?;
    let city = City::read(&file).map_err(|error| fault(path, CityFault::Unreadable(error)))?;
    let region = region(&city, options).map_err(|error| fault(path, error))?;
    let mut notices = Vec::new();
    let stem = format!("STYLE{:03}", city.style);
    let own_style = || {
        ["G24", "GRY"]
            .iter()
            .find_map(|it| beside(path, &format!("{stem}.{it}")))
    };
    let style_path = options.style.clone().or_else(own_style);
    let style = match &style_path {
        Some(style_path) => {
            let style = load_style(style_path)?;
            style.covers(&city).map_err(|tile| {
                let offset = City::offset_of(&file, city[tile.cube]).unwrap_or(0);
                let style = style_path.clone();
                fault(
                    path,
                    CityFault::MissingTile {
                        offset,
                        tile,
                        style,
                    },
                )
            })?;
            style
        }
        None => {
            let message = format!(
                "neither {stem}.G24 nor {stem}.GRY is beside it, so it gets plain colours; name \
                 its style with --style"
            );
            notices.push(Notice::new(path, 0, message));
            Style::plain(&city)
        }
    };
    Ok(LoadedCity {
        path: path.into(),
        missions: section(path, options, &mut notices)?,
        city,
        style,
        style_path,
        region,
        notices,
    })
}

fn region(city: &City, options: &CityOptions) -> Result<Region, CityFault> {
    let region = match (options.region, &options.zone) {
        (Some(region), _) => region,
        (None, Some(name)) => {
            let wanted = name.trim().to_lowercase();
            let mut zones = city.named_zones();
            let zone = zones.find(|(zone, _)| zone.title().to_lowercase() == wanted);
            zone.map(|(_, region)| region)
                .ok_or_else(|| CityFault::NoZone {
                    name: printable(name.as_bytes()),
                    zones: (city.named_zones())
                        .map(|(zone, _)| printable(zone.title().as_bytes()))
                        .collect(),
                })?
        }
        (None, None) => city.extent().unwrap_or(Region::WORLD),
    };
    Ok(region)
}

fn section(
    city: &Path,
    options: &CityOptions,
    notices: &mut Vec<Notice>,
) -> Result<Option<(PathBuf, Section)>, LoadError> {
    let is_asked_for = options.missions.is_some() || options.section.is_some();
    let Some(path) = options
        .missions
        .clone()
        .or_else(|| beside(city, MISSION_FILE))
    else {
        return match is_asked_for {
            true => Err(fault(city, CityFault::NoMissions)),
            false => Ok(None),
        };
    };
    let missions = match load_missions(&path, options.section) {
        Ok(missions) => missions,
        Err(error) if is_asked_for => return Err(error),
        Err(error) => {
            let message = format!("the city gets no missions: {}", error.cause);
            notices.push(Notice::new(&path, error.line, message));
            return Ok(None);
        }
    };
    let (sections, stranger) = sections_for(&missions, &path, city);
    if stranger.is_some() && !is_asked_for {
        return Ok(None);
    }
    notices.extend(stranger);
    Ok(sections.first().map(|&section| (path, section.clone())))
}

impl LoadedCity {
    /// The chosen section of missions.
    pub fn section(&self) -> Option<&Section> {
        self.missions.as_ref().map(|(_, section)| section)
    }

    /// Where the chosen columns lie in their map; `scale` is as in [`SourceOptions`](crate::SourceOptions).
    pub fn frame(&self, scale: Option<f64>) -> Result<Frame, LoadError> {
        let scale = scale.unwrap_or(Frame::PLAYER_SCALE);
        let frame = Frame::new(self.region, scale).ok_or(CityFault::Scale(scale));
        frame
            .and_then(|frame| match self.city.has_blocks_in(self.region) {
                true => Ok(frame),
                false => Err(CityFault::NothingThere(self.region)),
            })
            .map_err(|error| fault(&self.path, error))
    }

    /// A frame's columns as brushes, with the city's notices.
    pub fn source(&self, frame: Frame) -> Source {
        let built =
            farlands_city::build(&Volume::new(&self.city), &self.style, self.section(), frame);
        let mut notices = self.notices.clone();
        if let [first, others @ ..] = &built.stranded_cars[..] {
            let others = match others.len() {
                0 => String::new(),
                count => format!(", as are {count} more"),
            };
            let message = format!(
                "the parked car in cube {} is buried or over water, so it is left out{others}",
                first.cube()
            );
            notices.push(Notice::new(&self.path, 0, message));
        }
        Source::generated(built.map, &built.textures, notices)
    }
}
