//! The entity definitions that editors read: Hammer's, J.A.C.K.'s and TrenchBroom's `.fgd`.

mod lexer;
mod parse;

use farlands_goldsrc::{decode_text, plain_text};
use lexer::{Lexer, Token};
use parse::Section;
use std::collections::{BTreeMap, BTreeSet};

/// Of one class. Real ones have under thirty.
const MOST_ANCESTORS: usize = 256;

/// The classes of a game and their keys, from one file or several.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fgd {
    classes: BTreeMap<String, Class>,
    /// Editors find a base in any letter case.
    spellings: BTreeMap<String, BTreeSet<String>>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Class {
    /// Whether a map can hold it, and not only other classes.
    is_placed: bool,
    /// In lower case.
    bases: Vec<String>,
    keys: BTreeMap<String, KeyKind>,
}

/// What a key's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyKind {
    /// The name of other entities.
    Target,
    /// The path of a model or a sprite.
    Model,
    /// The path of a sound.
    Sound,
    /// Anything else.
    Plain,
}

impl KeyKind {
    fn of(word: &str) -> Self {
        match &word.to_ascii_lowercase()[..] {
            "target_destination" => Self::Target,
            "studio" | "sprite" => Self::Model,
            "sound" => Self::Sound,
            _ => Self::Plain,
        }
    }
}

/// What a file holds beside its classes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outline {
    /// The files that it asks for, each with its line. Give them to [`Fgd::add`] too.
    pub includes: Vec<(u32, String)>,
    /// The lines of classes that have no name, and are left out.
    pub broken: Vec<u32>,
}

/// Why a file is no FGD.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum FgdError {
    #[error("it is over the {} MiB that an FGD may have; check that it is the right file", Fgd::MAX_BYTES >> 20)]
    TooLarge,
    #[error(
        "it defines no class, as `@PointClass = name []` would; give the FGD that your editor loads"
    )]
    NoClasses,
}

impl Fgd {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 16 << 20;

    /// Takes in a file's classes. One that is defined again has the keys of both.
    pub fn add(&mut self, file: &[u8]) -> Result<Outline, FgdError> {
        if file.len() > Self::MAX_BYTES {
            return Err(FgdError::TooLarge);
        }
        let bytes = plain_text(file);
        let text = decode_text(&bytes);
        let (mut lexer, mut outline) = (Lexer::new(&text), Outline::default());
        let (mut has_class, mut is_more) = (false, lexer.any(|token| token == Token::Mark(b'@')));
        while std::mem::take(&mut is_more) {
            let line = lexer.line;
            let tokens = lexer.by_ref().take_while(|&token| {
                is_more = token == Token::Mark(b'@');
                !is_more
            });
            match parse::section(&tokens.collect::<Vec<_>>()) {
                Section::Class(name, class) => {
                    has_class = true;
                    self.define(name, class);
                }
                Section::Include(file) => outline.includes.push((line, file.into())),
                Section::Broken => outline.broken.push(line),
                Section::Other => {}
            }
        }
        if !has_class && outline.includes.is_empty() {
            return Err(FgdError::NoClasses);
        }
        Ok(outline)
    }

    fn define(&mut self, name: &str, class: Class) {
        let spellings = self.spellings.entry(name.to_ascii_lowercase());
        spellings.or_default().insert(name.into());
        let own = self.classes.entry(name.into()).or_default();
        own.is_placed |= class.is_placed;
        own.bases.extend(class.bases);
        own.keys.extend(class.keys);
    }

    /// The classes that a map can hold, in the order of their names.
    pub fn classes(&self) -> impl Iterator<Item = &str> {
        let placed = self.classes.iter().filter(|(_, class)| class.is_placed);
        placed.map(|(name, _)| name.as_str())
    }

    /// The keys of such a class, with those of its bases. Letter case counts, as it does in the game.
    pub fn keys(&self, class: &[u8]) -> Option<BTreeMap<&str, KeyKind>> {
        let own = self.classes.get(&*decode_text(class));
        let (mut keys, mut todo) = (BTreeMap::new(), vec![own.filter(|own| own.is_placed)?]);
        let mut seen = BTreeSet::new();
        while let Some(class) = todo.pop() {
            for (key, &kind) in &class.keys {
                keys.entry(key.as_str()).or_insert(kind);
            }
            let bases = class.bases.iter().take(MOST_ANCESTORS);
            for name in bases.filter_map(|base| self.spellings.get(base)).flatten() {
                if seen.len() == MOST_ANCESTORS {
                    break;
                }
                todo.extend(seen.insert(name).then(|| &self.classes[name]));
            }
        }
        Some(keys)
    }
}
