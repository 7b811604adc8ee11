//! Brushes with their textures, ready to be compiled.

use crate::error::LoadError;
use crate::kind::FileKind;
use crate::notice::Notice;
use crate::write::{Guard, Output, seal};
use farlands_compile::ListedWad;
use farlands_goldsrc::map::Map;
use farlands_goldsrc::{Texture, Wad};
use std::path::PathBuf;

/// A map with its textures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Source {
    /// The brushes and entities.
    pub map: Map,
    /// The WADs to compile it with.
    pub wads: Vec<ListedWad>,
    /// Warnings from reading it.
    pub notices: Vec<Notice>,
    /// Sentences on the choices that were made for an editor's file.
    pub notes: Vec<String>,
    /// The WAD of a map that was made here.
    wad_file: Option<Vec<u8>>,
}

impl Source {
    pub(crate) fn new(map: Map, wads: Vec<ListedWad>, notices: Vec<Notice>) -> Self {
        Self {
            map,
            wads,
            notices,
            notes: Vec::new(),
            wad_file: None,
        }
    }

    /// A map that comes from no `.map` file. Its textures are embedded when it is compiled.
    pub fn generated(mut map: Map, textures: &[Texture], notices: Vec<Notice>) -> Self {
        const WAD: &str = "generated.wad";
        if let Some(world) = map.entities.first_mut() {
            world.keys.set("wad", WAD);
        }
        let file = Wad::write(textures);
        let mut wad = ListedWad::new(WAD.into(), Wad::read(file.clone()).ok());
        wad.embedded = true;
        Self {
            map,
            wads: vec![wad],
            notices,
            notes: Vec::new(),
            wad_file: Some(file),
        }
    }

    /// Writes the map, and for a generated one a WAD of the same name, whose path is returned.
    pub fn save(mut self, output: &Output, guard: &Guard) -> Result<Option<PathBuf>, LoadError> {
        let wad_path = output.path().with_extension("wad");
        guard.recheck()?;
        if let (Some(file), Some(world)) = (&self.wad_file, self.map.entities.first_mut()) {
            let name = wad_path.file_name().unwrap_or_default().to_string_lossy();
            world.keys.set("wad", name.as_bytes());
            let (wad, file) = seal::claim(guard, &wad_path, FileKind::Wad, file)?;
            wad.save(&file)?;
        } else if let Some(world) = self
            .map
            .entities
            .first_mut()
            .filter(|_| !self.wads.is_empty())
        {
            // The export may be compiled from any folder.
            let entry = |wad: &ListedWad| match wad.path.as_ref().map(std::path::absolute) {
                Some(Ok(path)) => path.into_os_string().into_encoded_bytes(),
                _ => wad.entry.clone(),
            };
            let entries: Vec<Vec<u8>> = self.wads.iter().map(entry).collect();
            world.keys.set("wad", entries.join(&b';'));
        }
        output.save(&self.map.write())?;
        Ok(self.wad_file.map(|_| wad_path))
    }
}
