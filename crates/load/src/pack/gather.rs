//! Follows what a map names, and what those files name in turn.

use super::shelves::{Shelves, Whereabouts};
use crate::file;
use crate::notice::Notice;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::studio::StudioModel;
use farlands_goldsrc::{decode_text, printable};
use farlands_release::shipping::{self, MAX_TEXT_BYTES, inner_path};
use farlands_release::{Asset, Certainty, Need, needs};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// A file of a release.
#[derive(Clone, Debug)]
pub struct Item {
    pub file: PathBuf,
    pub delivery: Delivery,
}

/// How a file reaches players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Delivery {
    /// It does not: only servers read it.
    Never,
    /// The game offers it by itself.
    Precached,
    /// Only the `.res` offers it.
    Listed,
}

/// Who names a file.
#[derive(Clone)]
struct Asker {
    path: PathBuf,
    line: u32,
    /// Such as `entity 3 (cycler) names`.
    words: String,
    /// Whether to say so if the file is not there.
    insists: bool,
}

pub struct Gatherer<'a> {
    map: &'a Path,
    pub shelves: Shelves,
    /// By their paths as the disk spells them.
    pub items: BTreeMap<String, Item>,
    pub missing: Vec<Notice>,
    pub notices: Vec<Notice>,
    /// In lower case: the paths that have been told of, and the models that have been read.
    told: BTreeSet<String>,
    followed: BTreeSet<String>,
}

impl<'a> Gatherer<'a> {
    pub fn new(map: &'a Path, shelves: Shelves) -> Self {
        Self {
            map,
            shelves,
            items: BTreeMap::new(),
            missing: Vec::new(),
            notices: Vec::new(),
            told: BTreeSet::new(),
            followed: BTreeSet::new(),
        }
    }

    fn asker(&self, words: String, insists: bool) -> Asker {
        Asker {
            path: self.map.into(),
            line: 0,
            words,
            insists,
        }
    }

    pub fn entities(&mut self, bsp: &Bsp) {
        for Need {
            entity,
            key,
            asset,
            path,
            certainty,
            ..
        } in needs(bsp, None)
        {
            let keys = &bsp.entities[entity];
            let at = bsp.position_of(keys).filter(|_| entity > 0);
            let at = at.map(|point| format!(" at {}", farlands_compile::coordinates(point)));
            let (class, at, name) = (
                printable(keys.class()),
                at.unwrap_or_default(),
                printable(key),
            );
            let words = format!("entity {entity} ({class}){at}: \"{name}\" names");
            let asker = self.asker(words, certainty > Certainty::Possible);
            let is_streamed = keys
                .get(&decode_text(key))
                .is_some_and(|value| value.starts_with(b"*"));
            match asset {
                Asset::Model => self.model(&path, &asker),
                Asset::Sky => {
                    // The software renderer takes the second.
                    let sides = ["tga", "bmp"].map(|end| format!("{path}.{end}"));
                    self.take_first(&sides, Delivery::Listed, &asker);
                    self.take(
                        &sides[1],
                        Delivery::Listed,
                        &Asker {
                            insists: false,
                            ..asker
                        },
                    );
                }
                Asset::Music => {
                    _ = self.take_first(&[format!("sound/{path}"), path], Delivery::Listed, &asker)
                }
                // Some mods' keys have `sound/` written out.
                Asset::Sound if certainty < Certainty::Certain => {
                    let bare = path["sound/".len()..].to_owned();
                    self.take_first(&[path, bare], Delivery::Listed, &asker);
                }
                Asset::Sound if !is_streamed => _ = self.take(&path, Delivery::Precached, &asker),
                _ => _ = self.take(&path, Delivery::Listed, &asker),
            }
        }
    }

    /// The files that go by the map's name, if they are there, and the pictures that they name.
    pub fn namesakes(&mut self, name: &str) {
        type Reader = fn(&[u8]) -> Vec<(u32, String)>;
        let texts: [(String, Reader); 3] = [
            (format!("maps/{name}.txt"), |_| Vec::new()),
            (format!("maps/{name}_detail.txt"), shipping::detail_textures),
            (format!("overviews/{name}.txt"), shipping::overview_pictures),
        ];
        let optional = self.asker("its name brings".into(), false);
        self.place(&format!("maps/{name}.nav"), Delivery::Never, &optional);
        for (path, reader) in texts {
            let Some(path) = self.place(&path, Delivery::Listed, &optional) else {
                continue;
            };
            let Some(text) = self.read(&path, MAX_TEXT_BYTES) else {
                continue;
            };
            for (line, picture) in reader(&text) {
                let (path, words) = (path.clone(), "it names".into());
                self.take(
                    &picture,
                    Delivery::Listed,
                    &Asker {
                        path,
                        line,
                        words,
                        insists: true,
                    },
                );
            }
        }
    }

    /// Files that the user asks for, of any kind.
    pub fn extras(&mut self, paths: &[String]) {
        let asker = self.asker("--include names".into(), true);
        for path in paths {
            match shipping::is_asset(path) {
                true => self.model(path, &asker),
                false => _ = self.place(path, Delivery::Listed, &asker),
            }
            let item = inner_path(path).and_then(|path| self.items.get_mut(&path));
            item.into_iter()
                .for_each(|item| item.delivery = Delivery::Listed);
        }
    }

    fn model(&mut self, path: &str, asker: &Asker) {
        let file = self.take(path, Delivery::Precached, asker);
        let file = file.filter(|_| {
            self.followed.insert(path.to_lowercase()) && path.to_lowercase().ends_with(".mdl")
        });
        let Some(bytes) = file
            .as_ref()
            .and_then(|file| self.read(file, StudioModel::MAX_BYTES))
        else {
            return;
        };
        let model = match StudioModel::read(bytes) {
            Ok(model) => model,
            Err(error) => {
                return self.refuse(path, asker, &format!("is damaged ({error}); replace it"));
            }
        };
        let words = format!(
            "{} {}, and that names",
            asker.words,
            printable(path.as_bytes())
        );
        let asker = Asker {
            words,
            ..asker.clone()
        };
        for companion in model.companions() {
            let beside = format!(
                "{}{}.mdl",
                &path[..path.len() - ".mdl".len()],
                companion.suffix()
            );
            // Stock engines take the stored path, and Xash3D the other.
            let stored = model
                .stored_path(companion)
                .and_then(|own| inner_path(&decode_text(own)));
            let paths = Vec::from_iter(stored.into_iter().chain([beside.clone()]));
            self.take_first(&paths, Delivery::Listed, &asker);
            self.take(
                &beside,
                Delivery::Listed,
                &Asker {
                    insists: false,
                    ..asker.clone()
                },
            );
        }
        for sound in model
            .sounds()
            .into_iter()
            .filter_map(|own| Asset::Sound.path(own))
        {
            self.take(&sound, Delivery::Listed, &asker);
        }
    }

    fn read(&mut self, path: &Path, limit: usize) -> Option<Vec<u8>> {
        let read = file::read(path, limit);
        read.map_err(|error| self.missing.push(Notice::new(path, 0, error.cause)))
            .ok()
    }

    /// Takes the first of these that is there.
    fn take_first(
        &mut self,
        paths: &[String],
        delivery: Delivery,
        asker: &Asker,
    ) -> Option<PathBuf> {
        let is_there = |path: &&String| {
            inner_path(path)
                .is_some_and(|path| !matches!(self.shelves.find(&path), Whereabouts::Nowhere))
        };
        let path = paths.iter().find(is_there).or(paths.first())?;
        self.take(path, delivery, asker)
    }

    /// As [`Gatherer::place`], for a path that comes from someone's file.
    fn take(&mut self, path: &str, delivery: Delivery, asker: &Asker) -> Option<PathBuf> {
        if inner_path(path).is_some_and(|path| !shipping::is_asset(&path)) {
            self.refuse(path, asker, "is no model, sprite, sound, picture or WAD, and so is never packed; correct the name");
            return None;
        }
        self.place(path, delivery, asker)
    }

    /// Adds a file, and returns it, unless it is the base game's or cannot be had.
    fn place(&mut self, path: &str, delivery: Delivery, asker: &Asker) -> Option<PathBuf> {
        let Some(inner) = inner_path(path) else {
            self.refuse(
                path,
                asker,
                "is no path within the game's folder; put the file there, and name it from there",
            );
            return None;
        };
        match self.shelves.find(&inner) {
            Whereabouts::Own(file, spelling) => {
                let item = self
                    .items
                    .entry(spelling)
                    .or_insert(Item { file, delivery });
                item.delivery = item.delivery.max(delivery);
                return Some(item.file.clone());
            }
            Whereabouts::Base(Some([stock, own])) if self.told.insert(inner.to_lowercase()) => {
                if file::checksum(&stock) != file::checksum(&own) {
                    let message = "the base game has another file of this name, which players keep, so this one is not packed; give it a name of its own";
                    self.notices.push(Notice::new(&own, 0, message));
                }
            }
            Whereabouts::Base(_) => {}
            Whereabouts::Outside => {
                let asker = Asker {
                    insists: true,
                    ..asker.clone()
                };
                self.refuse(
                    path,
                    &asker,
                    "is a link to a file outside the mod, or of another kind; put a copy there",
                );
            }
            Whereabouts::Nowhere => self.refuse(
                path,
                asker,
                "is neither in the mod nor in the base game; put it there, or correct the name",
            ),
        }
        None
    }

    fn refuse(&mut self, path: &str, asker: &Asker, why: &str) {
        if asker.insists && self.told.insert(path.to_lowercase()) {
            let message = format!(
                "{} {}, which {why}",
                asker.words,
                printable(path.as_bytes())
            );
            self.missing
                .push(Notice::new(&asker.path, asker.line, message));
        }
    }
}
