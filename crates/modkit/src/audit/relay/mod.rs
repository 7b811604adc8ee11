//! Adds the relay to a mod: C++ that sends effects and sounds beyond ±4096 with their full coordinates.
//!
//! It is all in headers, so no build file changes. It takes the place of some of the engine's functions
//! in the game's own table, so no call of the mod's changes either.

mod hooks;

pub(super) use hooks::{Definition, definitions};

use super::patch::{Edits, Patchable};
use super::{Audit, Change, Source, slashed};
use crate::text::Text;
use hooks::HOOKS;
use std::collections::BTreeSet;
use std::fmt;
use std::path::{Path, PathBuf};

const FOLDER: &str = "farlands";
const FILES: [(&str, &str); 8] = [
    ("relay_client.h", include_str!("relay_client.h")),
    ("relay_effects.h", include_str!("relay_effects.h")),
    ("relay_engine.h", include_str!("relay_engine.h")),
    ("relay_lasting.h", include_str!("relay_lasting.h")),
    ("relay_messages.h", include_str!("relay_messages.h")),
    ("relay_packet.h", include_str!("relay_packet.h")),
    ("relay_server.h", include_str!("relay_server.h")),
    ("relay_sounds.h", include_str!("relay_sounds.h")),
];

/// A place at which a mod differs too much from Half-Life's SDK for the relay to be added.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The function that the relay must be called from.
    pub function: &'static str,
    /// Its file and line; `None` if no file defines it.
    pub place: Option<(PathBuf, u32)>,
    /// What is wrong with it.
    pub cause: &'static str,
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some((path, line)) = &self.place {
            write!(f, "{}:{line}: ", slashed(path))?;
        }
        write!(f, "{} cannot call the relay: {}", self.function, self.cause)
    }
}

/// Whether a path is that of one of the relay's files.
pub(super) fn is_own(path: &Path) -> bool {
    let is_named = |(name, _): &(&str, &str)| path.ends_with(Path::new(FOLDER).join(name));
    FILES.iter().any(is_named)
}

fn sealed(body: &str) -> String {
    let checksum = crc32fast::hash(body.as_bytes());
    format!(
        "// Written by farlands audit ({checksum:08x}); MIT or Apache-2.0, at your choice.\n{body}"
    )
}

fn with_plain_ends(file: &[u8]) -> String {
    let text = Text::new(file.into());
    String::from_utf8_lossy(&text.plain()[text.start..]).replace(text.line_end(), "\n")
}

/// Whether a file is one of the relay's, of any edition, as it was written.
pub(super) fn is_unedited(file: &[u8]) -> bool {
    let text = with_plain_ends(file);
    (text.split_once('\n')).is_some_and(|(_, body)| sealed(body) == text)
}

impl<'a> Audit<'a> {
    fn definitions(&self) -> impl Iterator<Item = (&Patchable<'a>, &Definition)> {
        let files = self.files.iter();
        files.flat_map(|file| file.definitions.iter().map(move |own| (file, own)))
    }

    /// Whether the mod has the relay, with all its calls.
    pub fn has_relay(&self) -> bool {
        self.obstacles().is_empty() && self.definitions().all(|(_, own)| own.is_hooked())
    }

    /// What keeps [`PatchOptions::far_effects`](super::PatchOptions::far_effects) from being applied.
    pub fn obstacles(&self) -> Vec<Obstacle> {
        let unfit = self.definitions().filter_map(|(file, own)| {
            Some(Obstacle {
                function: own.hook.function,
                place: Some((file.source.path.clone(), own.line)),
                cause: own.edits.as_ref().err()?,
            })
        });
        let found = BTreeSet::from_iter(self.definitions().map(|(_, own)| own.hook.function));
        let absent = HOOKS.iter().filter(|hook| !found.contains(hook.function));
        let absent = absent.map(|hook| Obstacle {
            function: hook.function,
            place: None,
            cause: "no file here defines it",
        });
        unfit.chain(absent).collect()
    }

    /// Adds the calls to the edits, and returns those of the relay's own files that are new or differ.
    pub(super) fn add_relay(&self, edits: &mut Edits<'a>) -> Vec<Change<'a>> {
        let sources = || self.files.iter().map(|file| file.source);
        let present = sources().find(|source| is_own(&source.path));
        let folder = present.and_then(|source| source.path.parent());
        let folder = folder.unwrap_or(Path::new(FOLDER));
        for file in &self.files {
            let mut included = BTreeSet::new();
            for own in &file.definitions {
                let new = own.edits.as_deref().unwrap_or_default();
                let is_first = included.insert(own.hook.header);
                let Some((first, _)) = new.first() else {
                    continue;
                };
                let entry = edits.entry(&file.source.path);
                let (_, all) = entry.or_insert((file.source, Vec::new()));
                let later = file
                    .definitions
                    .iter()
                    .filter_map(|own| own.edits.as_ref().ok()?.last());
                let end = later.map(|(span, _)| span.end).max().unwrap_or(first.end);
                all.extend(
                    is_first.then(|| file.include(&folder.join(own.hook.header), first.start..end)),
                );
                all.extend_from_slice(new);
            }
        }
        let model = present.or_else(|| Some(self.definitions().next()?.0.source));
        let line_end = model.map_or("\n", |source| source.text.line_end());
        let change = |(name, body): &(&str, &str)| {
            let (path, text) = (folder.join(name), sealed(body));
            let old = sources().find(|source: &&Source| source.path == path);
            let old = old.map(|source| &source.text.file[..]);
            let whole = (
                0..old.map_or(0, <[u8]>::len),
                text.replace('\n', line_end).into(),
            );
            (old.map(with_plain_ends) != Some(text)).then(|| Change::new(&path, old, vec![whole]))
        };
        FILES.iter().filter_map(change).collect()
    }
}
