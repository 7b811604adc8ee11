//! A map's source, its BSP and its hull file.

use crate::error::{Cause, LoadError};
use crate::file;
use crate::kind::FileKind;
use crate::stored::StoredBsp;
use farlands_compile::HullSizes;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::{Map, is_editor_file};
use std::path::{Path, PathBuf};

/// The `.map` that a path means. Editors and scripts often leave the extension out.
pub fn find_map(path: &Path) -> PathBuf {
    let mut longer = path.as_os_str().to_owned();
    longer.push(".map");
    Some(PathBuf::from(longer))
        .filter(|longer| !path.is_file() && longer.is_file())
        .unwrap_or_else(|| path.into())
}

/// Reads a `.map`, or an `.rmf` or a `.jmf` as its editor would export it.
pub fn load_map(path: &Path) -> Result<Map, LoadError> {
    let file = file::read(path, Map::MAX_BYTES)?;
    if FileKind::EditorFile.names(path) && !is_editor_file(&file) {
        return Err(LoadError::new(path, Cause::NotAnEditorFile));
    }
    if file.starts_with(&30_i32.to_le_bytes()) {
        return Err(LoadError::new(path, Cause::NotAMap));
    }
    Map::read(&file).map_err(|error| {
        LoadError::new(path, Cause::Syntax(error.clone())).at_line(&file, error.line)
    })
}

/// Reads a BSP.
pub fn load_bsp(path: &Path) -> Result<Bsp, LoadError> {
    StoredBsp::load(path)?.level()
}

/// Reads a hull file. A relative path that names no file is also tried beside the map.
pub fn load_hull_sizes(path: &Path, map_path: &Path) -> Result<HullSizes, LoadError> {
    let beside = map_path.with_file_name("").join(path);
    let path = if !path.exists() && beside.exists() {
        &beside
    } else {
        path
    };
    let file = file::read(path, HullSizes::MAX_BYTES)?;
    HullSizes::read(&file).map_err(|error| {
        LoadError::new(path, Cause::HullFile(error.clone())).at_line(&file, error.place.line)
    })
}
