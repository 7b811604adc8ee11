//! The lists that SDHLT's users keep beside their maps: `wad.cfg`, and the entities to leave undrawn.

use crate::error::{Cause, LoadError};
use crate::file;
use crate::folders::Folders;
use crate::notice::Notice;
use farlands_goldsrc::map::Map;
use farlands_goldsrc::wad_config::{WadConfig, WadEntry};
use farlands_goldsrc::{decode_text, plain_text, printable};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Bytes of a list of entities.
const MAX_NULL_BYTES: usize = 1 << 20;

/// Which list of WADs takes the place of a map's `wad` key. Where a field is `None`, the map's
/// `info_compile_parameters` decides.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WadChoice {
    /// A block of the file. Without one, the whole file is the list.
    pub name: Option<String>,
    /// `wad.cfg` if there is only a name.
    pub file: Option<PathBuf>,
}

/// A file as given, else beside the map, else in `program_folder`, in any letter case.
fn find(path: &Path, map_path: &Path, program_folder: Option<&Path>) -> Option<PathBuf> {
    let (written, mut folders) = (
        path.to_string_lossy().replace('\\', "/"),
        Folders::default(),
    );
    let home = Path::new(".").join(map_path).with_file_name("");
    let mut roots = [Some(home.as_path()), program_folder, Some(Path::new("."))]
        .into_iter()
        .flatten();
    let as_given = Some(PathBuf::from(&written)).filter(|path| path.has_root() && path.is_file());
    as_given.or_else(|| roots.find_map(|root| folders.follow(root, &written)))
}

/// Gives a map's world the `wad` key that is chosen, if one is, and returns the entries that are to be
/// embedded. If that list is absent, the map keeps its own and there is a notice.
pub(crate) fn apply_wad_config(
    map: &mut Map,
    choice: &WadChoice,
    map_path: &Path,
    program_folder: Option<&Path>,
) -> Result<(Vec<Vec<u8>>, Option<Notice>), LoadError> {
    let parameters = map
        .entities
        .iter()
        .rfind(|entity| entity.keys.class() == b"info_compile_parameters");
    let own = |key: &str| {
        Some(
            decode_text(
                parameters?
                    .keys
                    .get(key)
                    .filter(|value| !matches!(*value, [] | b"0"))?,
            )
            .into_owned(),
        )
    };
    let (name, file) = (
        choice.name.clone().or(own("wadconfig")),
        choice.file.clone().or(own("wadcfgfile").map(PathBuf::from)),
    );
    let Some(file) = file.or(name.as_ref().map(|_| "wad.cfg".into())) else {
        return Ok((Vec::new(), None));
    };
    let unused = |path: &Path, cause: String| {
        Ok((
            Vec::new(),
            Some(Notice::new(
                path,
                0,
                format!("{cause}; the map's own \"wad\" key is used"),
            )),
        ))
    };
    let Some(path) = find(&file, map_path, program_folder) else {
        let shown = printable(file.as_os_str().as_encoded_bytes());
        return unused(
            map_path,
            format!(
                "{shown} is not beside the map, beside the program or in the working folder, so put it there"
            ),
        );
    };
    let bytes = file::read(&path, WadConfig::MAX_BYTES)?;
    let config = WadConfig::read(&bytes).map_err(|error| {
        LoadError::new(&path, Cause::WadConfig(error.clone())).at_line(&bytes, error.line)
    })?;
    let Some(entries) = config.list(name.as_deref()) else {
        let wanted = name.map_or("no WAD outside a block".into(), |name| {
            format!("no block named {}", printable(name.as_bytes()))
        });
        let names: Vec<String> = config
            .names()
            .map(|name| printable(name.as_bytes()))
            .collect();
        return unused(
            &path,
            format!(
                "it has {wanted}, so give --wad-config one of [{}]",
                names.join(", ")
            ),
        );
    };
    if let Some(world) = map.entities.first_mut() {
        let paths: Vec<&str> = entries.iter().map(|entry| entry.path.as_str()).collect();
        world.keys.set("wad", paths.join(";"));
    }
    let embedded = entries.iter().filter(|entry| entry.is_included);
    Ok((
        embedded
            .map(|WadEntry { path, .. }| path.trim().into())
            .collect(),
        None,
    ))
}

/// Takes the faces from each brush entity whose class or `targetname` is a line of a file.
pub(crate) fn apply_null_file(
    map: &mut Map,
    path: &Path,
    map_path: &Path,
    program_folder: Option<&Path>,
) -> Result<(), LoadError> {
    let path = find(path, map_path, program_folder).unwrap_or_else(|| path.into());
    let bytes = file::read(&path, MAX_NULL_BYTES)?;
    let text = plain_text(&bytes);
    let lines = text
        .split(|byte| b"\r\n".contains(byte))
        .map(<[u8]>::trim_ascii);
    let names: BTreeSet<_> = lines
        .filter(|line| !line.is_empty())
        .map(decode_text)
        .collect();
    for entity in map
        .entities
        .iter_mut()
        .skip(1)
        .filter(|entity| !entity.brushes.is_empty())
    {
        let mut own = ["classname", "targetname"]
            .into_iter()
            .filter_map(|key| entity.keys.get(key));
        if own.any(|name| names.contains(&decode_text(name))) {
            entity.keys.set("zhlt_invisible", "1");
        }
    }
    Ok(())
}
