//! A mod's files: the `delta.lst` that it uses, and its source.

use crate::error::{Cause, LoadError};
use crate::file;
use crate::folders::Folders;
use crate::kind::FileKind;
use farlands_goldsrc::plain_text;
use farlands_modkit::audit::Source;
use farlands_modkit::delta::DeltaFile;
use std::io;
use std::path::{Path, PathBuf};
use walkdir::{DirEntry, WalkDir};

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
    check_folder(folder)?;
    let mut folders = Folders::default();
    if let Some(own) = folders.follow(folder, "delta.lst") {
        return Ok(own);
    }
    let bases = bases(folder, &mut folders)?;
    let mut inherited = bases.iter();
    inherited
        .find_map(|base| folders.follow(&games_above(folder), &format!("{base}/delta.lst")))
        .ok_or_else(|| LoadError::new(folder, Cause::NoDelta))
}

/// The folder that holds a mod's, and its siblings'.
pub(crate) fn games_above(folder: &Path) -> PathBuf {
    match (folder.file_name(), folder.parent()) {
        (Some(_), Some(parent)) if !parent.as_os_str().is_empty() => parent.into(),
        (Some(_), _) => PathBuf::from("."),
        (None, _) => folder.join(".."),
    }
}

/// The names of the siblings that a mod falls back on, in order.
pub(crate) fn bases(folder: &Path, folders: &mut Folders) -> Result<Vec<String>, LoadError> {
    let mut settings = String::new();
    for path in ["gameinfo.txt", "liblist.gam"]
        .into_iter()
        .filter_map(|name| folders.follow(folder, name))
    {
        settings += &String::from_utf8_lossy(&plain_text(&file::read(&path, MAX_INFO_BYTES)?));
        settings.push('\n');
    }
    let named = ["fallback_dir", "basedir"].map(|key| setting(&settings, key));
    Ok(named
        .into_iter()
        .flatten()
        .chain(["valve"])
        .map(String::from)
        .collect())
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
    // A walk takes a file for a tree of one.
    check_folder(folder)?;
    let is_hidden = |entry: &DirEntry| {
        entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b".")
    };
    let failed = |error: walkdir::Error| {
        let path = error.path().unwrap_or(folder).to_path_buf();
        let cause = error.into_io_error().unwrap_or(io::ErrorKind::Other.into());
        LoadError::new(&path, Cause::Read(cause))
    };
    let (mut paths, mut bytes) = (Vec::new(), 0);
    let walk = WalkDir::new(folder).min_depth(1).into_iter();
    for entry in walk.filter_entry(|entry| !is_hidden(entry)) {
        let entry = entry.map_err(failed)?;
        if entry.file_type().is_file()
            && FileKind::by_extension(entry.path()) == Some(FileKind::Code)
        {
            bytes += entry.metadata().map_err(failed)?.len();
            paths.push(entry.into_path());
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

pub(crate) fn check_folder(folder: &Path) -> Result<(), LoadError> {
    let entries = folder.read_dir().map(drop);
    entries.map_err(|error| LoadError::new(folder, Cause::Read(error)))
}
