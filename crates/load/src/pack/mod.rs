//! A map's release: the BSP, its `.res`, and the files that it needs and the base game lacks.

mod gather;
mod shelves;

use crate::error::{Cause, LoadError};
use crate::file;
use crate::notice::Notice;
use crate::stored::StoredBsp;
use crate::write::Output;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{printable, without_folders, without_wad_folders};
use farlands_release::shipping::{self, MAX_TEXT_BYTES, MOST_RES_ENTRIES, inner_path};
use gather::{Delivery, Gatherer, Item};
use shelves::{Shelves, Whereabouts};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use zip::write::{SimpleFileOptions, ZipWriter};

/// Choices for [`Release::gather`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct PackOptions {
    /// The mod that the files are taken from, with its `_addon` and its `_downloads`.
    pub mod_folder: PathBuf,
    /// Clean copies of game folders, whose files every player has. So do those that the mod falls back on.
    pub bases: Vec<PathBuf>,
    /// More files, by their paths from the mod's folder.
    pub extras: Vec<String>,
}

/// All that a map is released with.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Release {
    /// What is named and cannot be packed, each with who names it.
    pub missing: Vec<Notice>,
    /// Warnings.
    pub notices: Vec<Notice>,
    /// Whether folders of the author's have been taken out of the keys of the BSP that is packed.
    pub hides_folders: bool,
    name: String,
    bsp: Vec<u8>,
    items: BTreeMap<String, Item>,
    /// The paths of the `.res`.
    listed: Vec<String>,
}

impl Release {
    /// Finds what the BSP at a path needs.
    pub fn gather(path: &Path, options: &PackOptions) -> Result<Self, LoadError> {
        let stored = StoredBsp::load(path)?;
        let mut level = stored.level()?;
        let name = path.file_stem().and_then(|own| own.to_str());
        let name = name.filter(|&own| inner_path(own).as_deref() == Some(own));
        let name = name.ok_or_else(|| LoadError::new(path, Cause::UnfitName))?;
        let mut gatherer = Gatherer::new(path, Shelves::new(&options.mod_folder, &options.bases)?);
        gatherer.entities(&level);
        gatherer.namesakes(name);
        gatherer.extras(&options.extras);
        let Gatherer {
            mut shelves,
            mut items,
            missing,
            notices,
            ..
        } = gatherer;
        let made = ["bsp", "res"].map(|end| format!("maps/{name}.{end}").to_lowercase());
        items.retain(|path, _| !made.contains(&path.to_lowercase()));
        items.values().for_each(|item| file::remember(&item.file));

        let hides_folders = hide_folders(&mut level);
        let mut release = Self {
            bsp: match hides_folders {
                true => with_entities(&stored, &level)?,
                false => stored.bytes().into(),
            },
            name: name.into(),
            listed: Vec::new(),
            missing,
            notices,
            hides_folders,
            items,
        };
        release.list(path);
        if let Whereabouts::Own(earlier, _) = shelves.find(&made[1]) {
            release.compare_with(&earlier);
        }
        if shelves.is_mixed && !release.items.is_empty() {
            let message = "this is Half-Life's own folder, where Valve's sounds, models and sprites look like yours and are packed too; give a clean copy with --base, or keep yours in valve_addon and give that";
            release
                .notices
                .push(Notice::new(&options.mod_folder, 0, message));
        }
        Ok(release)
    }

    /// Chooses the entries of the `.res`.
    fn list(&mut self, map: &Path) {
        let mut listed: Vec<(&String, &Item)> = Vec::new();
        for (path, item) in self
            .items
            .iter()
            .filter(|own| own.1.delivery > Delivery::Never)
        {
            match shipping::unsent(path) {
                Some(reason) => {
                    let message = format!(
                        "stock servers never send this file, as {reason}, so the .res leaves it out; rename it"
                    );
                    self.notices.push(Notice::new(&item.file, 0, message));
                }
                None => listed.push((path, item)),
            }
        }
        if listed.len() > MOST_RES_ENTRIES {
            listed.retain(|(_, item)| item.delivery == Delivery::Listed);
        }
        if listed.len() > MOST_RES_ENTRIES {
            let message = format!(
                "{} files reach players only through the .res, and over {MOST_RES_ENTRIES} there stop a server, so the last are not listed; use fewer",
                listed.len()
            );
            self.missing.push(Notice::new(map, 0, message));
            listed.truncate(MOST_RES_ENTRIES);
        }
        self.listed = listed.into_iter().map(|(path, _)| path.clone()).collect();
    }

    /// Someone may have added by hand what only the mod's code names.
    fn compare_with(&mut self, earlier: &Path) {
        let text = file::peek(earlier, MAX_TEXT_BYTES).unwrap_or_default();
        let mut known: BTreeSet<String> = self.paths().map(|own| own.to_lowercase()).collect();
        let is_new = |(_, path): &(u32, String)| {
            inner_path(path)
                .is_some_and(|own| !shipping::is_stock(&own) && known.insert(own.to_lowercase()))
        };
        let others: Vec<(u32, String)> = shipping::res_entries(&text)
            .into_iter()
            .filter(is_new)
            .collect();
        if let (Some((line, first)), false) = (others.first(), Self::is_own_res(&text)) {
            let (first, count) = (printable(first.as_bytes()), others.len());
            let message = format!(
                "this list has {count} that the release lacks, {first} first; add those that the map needs with --include"
            );
            self.notices.push(Notice::new(earlier, *line, message));
        }
    }

    /// What the archive holds, in order, by paths from the mod's folder.
    pub fn paths(&self) -> impl Iterator<Item = String> + '_ {
        let made = ["bsp", "res"].map(|end| format!("maps/{}.{end}", self.name));
        made.into_iter().chain(self.items.keys().cloned())
    }

    /// The entries of the `.res`.
    pub fn listed(&self) -> &[String] {
        &self.listed
    }

    /// The text of the `.res`.
    pub fn res(&self) -> String {
        let lines = shipping::res_lines(self.listed.iter().map(String::as_str));
        heading(lines.as_bytes()) + &lines
    }

    /// Whether a `.res` is one that [`Release::res`] gave, and that nobody has edited.
    pub fn is_own_res(file: &[u8]) -> bool {
        let parts = file.split_at_checked(heading(b"").len());
        parts.is_some_and(|(first, rest)| first == heading(rest).as_bytes())
    }

    /// Writes the archive. It holds no time and no owner, so the same files give the same bytes.
    pub fn save(&self, output: &Output) -> Result<(), LoadError> {
        let options = SimpleFileOptions::default()
            .system(zip::System::Unix)
            .unix_permissions(0o644);
        let mut unread = None;
        let saved = output.fill(|file| {
            let (mut zip, mut paths, res) = (
                ZipWriter::new(BufWriter::new(file)),
                self.paths(),
                self.res(),
            );
            for (bytes, path) in [&self.bsp, res.as_bytes()].into_iter().zip(&mut paths) {
                zip.start_file(path, options)?;
                zip.write_all(bytes)?;
            }
            for (item, path) in self.items.values().zip(paths) {
                zip.start_file(path, options)?;
                let mut source = File::open(&item.file).map_err(|error| {
                    unread = Some(LoadError::new(&item.file, Cause::Read(error)));
                    io::ErrorKind::Other
                })?;
                io::copy(&mut source, &mut zip)?;
            }
            zip.finish()?.flush()
        });
        unread.map_or(saved, Err)
    }
}

fn heading(lines: &[u8]) -> String {
    format!("// Made by Farlands ({:08x})\r\n", crc32fast::hash(lines))
}

/// Returns whether any key had a folder of the author's.
fn hide_folders(level: &mut Bsp) -> bool {
    let before = level.entities.clone();
    for (key, value) in level.entities.iter_mut().flat_map(|own| &mut own.pairs) {
        if key == b"wad" || key == b"_wad" {
            *value = without_wad_folders(value);
        } else if let Some(public) = without_folders(value) {
            *value = public;
        }
    }
    level.entities != before
}

/// The lump keeps its length, since a `.nav` knows its BSP by its size.
fn with_entities(stored: &StoredBsp, level: &Bsp) -> Result<Vec<u8>, LoadError> {
    let mut text = level.entity_text();
    text.resize(text.len().max(stored.entity_text()?.len()), 0);
    stored.with_entity_text(&text)
}
