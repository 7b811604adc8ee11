//! `wad.cfg`: named lists of WADs, which compilers take in place of a map's `wad` key.

use crate::text::{decode_text, plain_text};

/// A `wad.cfg`: blocks of `NAME { [include] PATH … }`, or paths alone.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct WadConfig {
    loose: Vec<WadEntry>,
    blocks: Vec<(String, Vec<WadEntry>)>,
}

/// One WAD of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WadEntry {
    /// As written.
    pub path: String,
    /// Whether its textures are to be embedded.
    pub is_included: bool,
}

/// Why a `wad.cfg` cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
#[non_exhaustive]
pub struct WadConfigError {
    /// From 1; 0 if it has none.
    pub line: u32,
    /// What is wrong, and its cure.
    pub cause: &'static str,
}

impl WadConfig {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 1 << 20;

    /// Reads one. Paths with spaces are in quotes, and `//` starts a comment.
    pub fn read(file: &[u8]) -> Result<Self, WadConfigError> {
        let fault = |line: u32, cause: &'static str| WadConfigError { line, cause };
        if file.len() > Self::MAX_BYTES {
            return Err(fault(
                0,
                "the file is over 1 MiB; check that it is the right one",
            ));
        }
        let text = decode_text(&plain_text(file)).replace("\r\n", "\n");
        let mut config = Self::default();
        // The lines of a `{` and of an `include` that wait for their ends.
        let (mut open, mut include) = (None, None);
        for (line, text) in (1..).zip(text.split(['\n', '\r'])) {
            for (word, is_quoted) in
                words(text).ok_or(fault(line, "a quote is not closed; close it"))?
            {
                match (word, is_quoted, open, include) {
                    ("{" | "}", false, _, Some(line)) => return Err(fault(line, NO_PATH)),
                    ("{", false, None, _) => {
                        let name = config
                            .loose
                            .pop()
                            .ok_or(fault(line, "a block has no name; put one before its {"))?;
                        config.blocks.push((name.path, Vec::new()));
                        open = Some(line);
                    }
                    ("{", false, Some(line), _) => return Err(fault(line, NOT_CLOSED)),
                    ("}", false, Some(_), _) => open = None,
                    ("}", false, None, _) => {
                        return Err(fault(line, "this } closes no block; delete it"));
                    }
                    (_, false, ..) if word.eq_ignore_ascii_case("include") => include = Some(line),
                    _ => {
                        let block = config.blocks.last_mut().filter(|_| open.is_some());
                        let list = block.map_or(&mut config.loose, |block| &mut block.1);
                        list.push(WadEntry {
                            path: word.into(),
                            is_included: include.take().is_some(),
                        });
                    }
                }
            }
        }
        let unfinished = include
            .map(|line| fault(line, NO_PATH))
            .or(open.map(|line| fault(line, NOT_CLOSED)));
        unfinished.map_or(Ok(config), Err)
    }

    /// The first block of a name, in any letter case; with no name, the WADs outside blocks, if any.
    pub fn list(&self, name: Option<&str>) -> Option<&[WadEntry]> {
        let Some(name) = name else {
            return Some(&self.loose[..]).filter(|loose| !loose.is_empty());
        };
        let block = self
            .blocks
            .iter()
            .find(|block| block.0.eq_ignore_ascii_case(name));
        block.map(|block| &block.1[..])
    }

    /// The names of its blocks.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().map(|block| block.0.as_str())
    }
}

const NO_PATH: &str = "`include` has no path after it; give one";
const NOT_CLOSED: &str = "this block is not closed; add its }";

/// A line's words, each with whether it is in quotes; `None` if one is left open.
fn words(mut line: &str) -> Option<Vec<(&str, bool)>> {
    let is_gap = |c: char| c <= ' ' || c.is_whitespace();
    let mut words = Vec::new();
    loop {
        line = line.trim_start_matches(is_gap);
        if line.is_empty() || line.starts_with("//") || line.starts_with([';', '#']) {
            return Some(words);
        }
        let (word, rest) = match line.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"')?,
            None => line.split_at(
                line.find(|c: char| is_gap(c) || "{}".contains(c))
                    .unwrap_or(line.len())
                    .max(1),
            ),
        };
        words.push((word, line.starts_with('"')));
        line = rest;
    }
}
