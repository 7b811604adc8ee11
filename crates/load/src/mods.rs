//! A mod's files: the `delta.lst` that it uses, and its source.

use crate::folders::Folders;
use crate::{Cause, LoadError, file, has_extension};
use farlands_goldsrc::plain_text;
use farlands_modkit::audit::Source;
use farlands_modkit::delta::DeltaFile;
use std::io;
use std::path::{Path, PathBuf};

/// Bytes of `liblist.gam` or `gameinfo.txt`.
const MAX_INFO_BYTES: usize = 1 << 20;
/// Bytes of all of a mod's source.
const MAX_SOURCE_BYTES: usize = 1 << 30;

/// Reads a `delta.lst`.
pub fn load_delta(path: &Path) -> Result<DeltaFile, LoadError> {
    let file = file::read(path, DeltaFile::MAX_BYTES)?;
    DeltaFile::read(file.clone()).map_err(|error| {
        LoadError::new(path, Cause::Delta(error.clone())).at_line(&file, error.line)
    })
}

/// The `delta.lst` that the mod in a folder uses: its own, else that of the `fallback_dir` or
/// `basedir` that it names, else that of `valve`. Letter case never matters.
pub fn find_delta(folder: &Path) -> Result<PathBuf, LoadError> {
    folder
        .read_dir()
        .map_err(|error| LoadError::new(folder, Cause::Read(error)))?;
    let mut folders = Folders::default();
    if let Some(own) = folders.follow(folder, "delta.lst") {
        return Ok(own);
    }
    let mut settings = String::new();
    for path in ["gameinfo.txt", "liblist.gam"]
        .into_iter()
        .filter_map(|name| folders.follow(folder, name))
    {
        settings += &String::from_utf8_lossy(&plain_text(&file::read(&path, MAX_INFO_BYTES)?));
        settings.push('\n');
    }
    let games = match (folder.file_name(), folder.parent()) {
        (Some(_), Some(parent)) if !parent.as_os_str().is_empty() => parent.into(),
        (Some(_), _) => PathBuf::from("."),
        (None, _) => folder.join(".."),
    };
    let bases = [
        setting(&settings, "fallback_dir"),
        setting(&settings, "basedir"),
        Some("valve"),
    ];
    let mut inherited = bases.into_iter().flatten();
    inherited
        .find_map(|base| folders.follow(&games, &format!("{base}/delta.lst")))
        .ok_or_else(|| LoadError::new(folder, Cause::NoDelta))
}

/// The value of a `key "value"` line.
fn setting<'a>(settings: &'a str, key: &str) -> Option<&'a str> {
    settings.split(['\r', '\n']).find_map(|line| {
        let (own, rest) = line.trim().split_once(char::is_whitespace)?;
        let value = rest.split('"').nth(1).or(rest.split_whitespace().next());
        value.filter(|_| own.trim_matches('"').eq_ignore_ascii_case(key))
    })
}

/// Reads every C and C++ file below a folder, in the order of their paths. Links, and folders
/// whose names start with a dot, are passed over.
pub fn load_sources(folder: &Path) -> Result<Vec<Source>, LoadError> {
    let (mut paths, mut todo, mut bytes) = (Vec::new(), vec![folder.to_path_buf()], 0);
    while let Some(next) = todo.pop() {
        let failed = |error: io::Error| LoadError::new(&next, Cause::Read(error));
        for entry in next.read_dir().map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let (path, about) = (entry.path(), entry.metadata().map_err(failed)?);
            if about.is_dir() && !entry.file_name().as_encoded_bytes().starts_with(b".") {
                todo.push(path);
            } else if about.is_file() && has_extension(&path, Source::EXTENSIONS) {
                bytes += about.len();
                paths.push(path);
            }
        }
        if bytes > MAX_SOURCE_BYTES as u64 {
            return Err(LoadError::new(folder, Cause::TooLarge(MAX_SOURCE_BYTES)));
        }
    }
    if paths.is_empty() {
        return Err(LoadError::new(folder, Cause::NoSources));
    }
    paths.sort();
    let source = |path: &PathBuf| {
        let relative = path.strip_prefix(folder).unwrap_or(path);
        Ok(Source::new(
            relative.into(),
            file::read(path, Source::MAX_BYTES)?,
        ))
    };
    paths.iter().map(source).collect()
}
