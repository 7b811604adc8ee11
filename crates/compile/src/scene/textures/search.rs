//! Looks textures up by name, with the other frames of their sequences.

use super::{Found, Home, ListedWad, TextureOptions};
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use crate::base::place::Place;
use farlands_goldsrc::{Frame, Texture, TextureKind, printable};
use rustc_hash::FxHashMap;

const LONGEST_NAME: usize = 15;
/// Pixels. Stands in the header of a texture that was not found; the game reads the true size.
const ASSUMED_SIDE: u32 = 64;

pub struct Search<'a, 'f> {
    wads: &'a [ListedWad],
    options: &'a TextureOptions,
    findings: &'a mut Findings<'f>,
    found: Vec<Found>,
    /// By upper-case name.
    known: FxHashMap<Vec<u8>, u32>,
    missing: Vec<(Place, String)>,
    /// Whether a texture that is in no WAD here stays as a name, for the game to find.
    leaves_names: bool,
}

impl<'a, 'f> Search<'a, 'f> {
    pub fn new(
        wads: &'a [ListedWad],
        options: &'a TextureOptions,
        findings: &'a mut Findings<'f>,
    ) -> Self {
        let mut absent = wads.iter().filter(|wad| wad.is_absent()).peekable();
        let has_absent = absent.peek().is_some();
        // A level for no engine is only looked at, and its viewer has a stand-in of its own.
        let is_shipped = options.target.is_some() || !options.allow_missing_textures;
        let must_embed = is_shipped && (options.embed_textures || absent.any(|wad| wad.embedded));
        Self {
            wads,
            options,
            findings,
            found: Vec::new(),
            known: FxHashMap::default(),
            missing: Vec::new(),
            leaves_names: has_absent && !must_embed,
        }
    }

    /// The index of a side's texture.
    pub fn add(&mut self, name: &[u8], place: Place) -> Result<u32, Diagnostic> {
        // An editor that has no WAD loaded leaves faces so.
        if name.is_empty() {
            let is_fatal = !self.options.allow_missing_textures;
            (self.findings).add(is_fatal, Diagnostic::new(place.clone(), Problem::NoTexture));
            return Ok(self.keep(placeholder(b"notexture"), Home::Embedded, None, &place));
        }
        if name.len() > LONGEST_NAME {
            self.refuse(
                name,
                &place,
                "needs a name of 1 to 15 characters; rename it",
            );
            return Ok(self.keep(placeholder(name), Home::Embedded, None, &place));
        }
        let kind = TextureKind::of(name);
        let index = match self.look_up(name, &place)? {
            Some(index) => index,
            // No engine draws a sky's pixels, and its WAD might spell it so that it is no sky.
            None if kind.is_sky() && self.wads.iter().any(|own| own.wad.is_none()) => {
                self.keep(placeholder(name), Home::Embedded, None, &place)
            }
            None if self.leaves_names => self.keep(named_only(name), Home::Unknown, None, &place),
            None => {
                self.missing.push((place.clone(), printable(name)));
                self.keep(placeholder(name), Home::Embedded, None, &place)
            }
        };
        if kind.frame.is_some() && name.len() >= Frame::PREFIX {
            self.found[index as usize].frames = self.frames(name, index, &place)?;
        }
        Ok(index)
    }

    /// The frames of a texture's sequence. The stock engine stops at a gap, so the next frame fills one.
    fn frames(&mut self, name: &[u8], index: u32, place: &Place) -> Result<Vec<u32>, Diagnostic> {
        let (mut frames, mut has_gap) = (Vec::new(), false);
        for series in Frame::SERIES {
            let mut lacking = Vec::new();
            for &step in series {
                let sibling = [&[name[0], step], &name[Frame::PREFIX..]].concat();
                let Some(frame) = self.look_up(&sibling, place)? else {
                    lacking.push(step);
                    continue;
                };
                for step in lacking.drain(..) {
                    let Found {
                        texture, home, wad, ..
                    } = &self.found[frame as usize];
                    let mut copy = texture.clone();
                    copy.name[1] = step;
                    has_gap |= wad.is_some();
                    let home = if *home == Home::Wad {
                        Home::Embedded
                    } else {
                        *home
                    };
                    frames.push(self.keep(copy, home, None, place));
                }
                frames.push(frame);
            }
        }
        if has_gap {
            let (name, fault) = (
                printable(&self.found[index as usize].texture.name),
                "belongs to a sequence with a frame missing, at which the stock engine would stop; a copy of the next frame is embedded in its place, so add that frame to the WAD",
            );
            self.findings.warn(Diagnostic::new(
                place.clone(),
                Problem::BadTexture { name, fault },
            ));
        }
        Ok(frames)
    }

    fn refuse(&mut self, name: &[u8], place: &Place, fault: &'static str) {
        let name = printable(name);
        self.findings.error(Diagnostic::new(
            place.clone(),
            Problem::BadTexture { name, fault },
        ));
    }

    /// An embedded WAD comes before one that is only named; otherwise the list's order decides.
    fn look_up(&mut self, name: &[u8], place: &Place) -> Result<Option<u32>, Diagnostic> {
        if let Some(&index) = self.known.get(&name.to_ascii_uppercase()) {
            return Ok(Some(index));
        }
        let wads = self.wads;
        let of_kind = |embedded: bool| {
            wads.iter()
                .enumerate()
                .filter(move |(_, listed)| listed.embedded == embedded)
        };
        for (number, listed) in of_kind(true).chain(of_kind(false)) {
            let texture = listed.texture(name);
            if let Some(texture) =
                texture.map_err(|problem| Diagnostic::new(place.clone(), problem))?
            {
                if !texture.width.is_multiple_of(16) || !texture.height.is_multiple_of(16) {
                    self.refuse(name, place, "has a side that is no multiple of 16 pixels, which the engine refuses; resize it");
                }
                let home = if listed.embedded || self.options.embed_textures {
                    Home::Embedded
                } else {
                    Home::Wad
                };
                return Ok(Some(self.keep(texture, home, Some(number), place)));
            }
        }
        Ok(None)
    }

    fn keep(&mut self, texture: Texture, home: Home, wad: Option<usize>, place: &Place) -> u32 {
        let (index, name) = (self.found.len() as u32, texture.name.to_ascii_uppercase());
        self.found.push(Found {
            kind: texture.kind(),
            texture,
            home,
            wad,
            place: place.clone(),
            frames: Vec::new(),
        });
        self.known.insert(name, index);
        index
    }

    /// Tells of the textures and the WADs that were not found.
    pub fn finish(self, world: &Place) -> Vec<Found> {
        let absent = self.wads.iter().filter(|listed| listed.wad.is_none());
        let absent: Vec<String> = absent.map(|listed| printable(&listed.name)).collect();
        let names = |from: usize| listed(self.missing[from..].iter().map(|(_, name)| name.clone()));
        match &self.missing[..] {
            [(place, name), rest @ ..] if !self.options.allow_missing_textures => {
                let problem = if absent.is_empty() {
                    Problem::MissingTexture {
                        name: name.clone(),
                        others: if rest.is_empty() {
                            String::new()
                        } else {
                            format!(" (nor {})", names(1))
                        },
                    }
                } else {
                    Problem::CannotEmbed {
                        names: names(0).into(),
                        wads: absent.join(", ").into(),
                    }
                };
                self.findings.error(Diagnostic::new(place.clone(), problem));
            }
            missing => {
                for (place, name) in missing {
                    let problem = Problem::PlaceholderTexture(name.clone());
                    self.findings.warn(Diagnostic::new(place.clone(), problem));
                }
            }
        }
        if !absent.is_empty() && self.missing.is_empty() {
            let unknown = self
                .found
                .iter()
                .filter(|found| found.home == Home::Unknown);
            let problem = Problem::AbsentWads {
                wads: absent.join(", ").into(),
                textures: unknown.clone().count(),
                names: listed(unknown.map(|found| printable(&found.texture.name))).into(),
            };
            self.findings.warn(Diagnostic::new(world.clone(), problem));
        }
        self.found
    }
}

/// The first few names, and how many follow.
fn listed(mut names: impl Iterator<Item = String>) -> String {
    const MOST_NAMED: usize = 24;
    let named = names
        .by_ref()
        .take(MOST_NAMED)
        .collect::<Vec<_>>()
        .join(", ");
    match names.count() {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

pub fn named_only(name: &[u8]) -> Texture {
    Texture {
        name: name.to_vec(),
        width: ASSUMED_SIDE,
        height: ASSUMED_SIDE,
        pixels: None,
    }
}

fn placeholder(name: &[u8]) -> Texture {
    Texture::paint(name, ASSUMED_SIDE, ASSUMED_SIDE, |x, y| {
        if (x / 16 + y / 16) % 2 == 0 {
            [255, 0, 255]
        } else {
            [32, 32, 32]
        }
    })
}
