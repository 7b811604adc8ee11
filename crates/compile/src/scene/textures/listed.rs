//! The WADs that a map lists.

use crate::base::diagnostic::Problem;
use farlands_goldsrc::{Texture, Wad, printable};
use std::path::PathBuf;

/// Compilers' own WADs, which players do not have.
const TOOL_WADS: [&str; 3] = ["farlands.wad", "sdhlt.wad", "zhlt.wad"];

/// One entry of a map's `wad` key.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedWad {
    /// Its file name without folders, by which the game will look for it.
    pub name: Vec<u8>,
    /// The entry as the map has it, folders included.
    pub entry: Vec<u8>,
    /// Where it was found, if it came from a file.
    pub path: Option<PathBuf>,
    /// `None` if the file was not found.
    pub wad: Option<Wad>,
    /// Whether its textures go into the BSP even without
    /// [`embed_textures`](crate::Options::embed_textures).
    pub embedded: bool,
}

fn is_tool(name: &[u8]) -> bool {
    TOOL_WADS
        .iter()
        .any(|tool| name.eq_ignore_ascii_case(tool.as_bytes()))
}

impl ListedWad {
    /// The tool WADs of compilers are always embedded.
    pub fn new(name: Vec<u8>, wad: Option<Wad>) -> Self {
        Self {
            entry: name.clone(),
            embedded: is_tool(&name),
            path: None,
            name,
            wad,
        }
    }

    /// Whether the game is to look for it, though it was not found here. No player has a tool WAD.
    pub(super) fn is_absent(&self) -> bool {
        self.wad.is_none() && !is_tool(&self.name)
    }

    /// Whether its entry holds a text, or its file is the one that the text is a path to.
    /// Letter case and the kind of slash do not matter.
    pub fn is_named_by(&self, text: &str) -> bool {
        let plain = |bytes: &[u8]| {
            String::from_utf8_lossy(bytes)
                .to_lowercase()
                .replace('\\', "/")
        };
        let text = plain(text.as_bytes());
        plain(&self.entry).contains(&text) || text.rsplit('/').next() == Some(&plain(&self.name))
    }

    pub(super) fn texture(&self, name: &[u8]) -> Result<Option<Texture>, Problem> {
        let texture = self.wad.as_ref().map_or(Ok(None), |wad| wad.texture(name));
        texture.map_err(|error| Problem::DamagedWad {
            wad: printable(&self.name).into(),
            error: Box::new(error),
        })
    }
}

/// What a level takes from one WAD.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WadUse {
    /// How many of its textures.
    pub textures: usize,
    /// How many of those are in the BSP.
    pub embedded: usize,
}
