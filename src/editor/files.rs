//! The files that the steps find from one path.

use super::record::Record;
use crate::console::{self, Failure, located};
use farlands_load::{FileKind, Guard, is_same_file};
use std::path::{Path, PathBuf};

/// A map's files, from a path that ends in `.map`, `.rmf`, `.jmf`, `.bsp` or nothing.
pub struct Files {
    stem: PathBuf,
    /// An editor's own file, if that was named.
    project: Option<PathBuf>,
}

impl Files {
    pub fn new(path: &Path) -> Self {
        let text = path
            .to_str()
            .filter(|text| !cfg!(windows) && text.contains('\\'));
        let turned = text.map(|text| PathBuf::from(text.replace('\\', "/")));
        let path = turned
            .filter(|_| !path.exists())
            .unwrap_or_else(|| path.into());
        let is_whole = matches!(FileKind::named(&path), Some(FileKind::Map | FileKind::Bsp));
        let mut files = Self {
            stem: if is_whole {
                path.with_extension("")
            } else {
                path
            },
            project: None,
        };
        if FileKind::EditorFile.names(&files.stem) && !files.exist() {
            files.project = Some(files.stem.clone());
            files.stem.set_extension("");
        }
        files
    }

    /// The file with an extension in lower case, or in upper case if only that is there.
    pub fn with(&self, extension: &str) -> PathBuf {
        let [lower, upper] = [extension.to_owned(), extension.to_uppercase()].map(|extension| {
            let mut path = self.stem.clone().into_os_string();
            path.push(format!(".{extension}"));
            PathBuf::from(path)
        });
        if !lower.exists() && upper.exists() {
            upper
        } else {
            lower
        }
    }

    pub fn exist(&self) -> bool {
        self.source().exists() || (self.project.is_none() && self.with("bsp").exists())
    }

    /// As the paths among the options are spelled.
    pub fn folder(&self) -> PathBuf {
        let whole = std::path::absolute(&self.stem).unwrap_or_else(|_| self.stem.clone());
        whole.parent().unwrap_or(&whole).into()
    }

    /// The BSP of the steps so far.
    pub fn bsp(&self, record: &Record) -> PathBuf {
        record.output().unwrap_or_else(|| self.with("bsp"))
    }

    /// As much of the record as still holds for the files that are there now.
    pub fn record(&self) -> Result<Record, Failure> {
        let path = self.with("steps");
        let note =
            |message: String| console::note(&format!("note: {}", located(&path, 0, &message)));
        let mut record = Record::load(&path)?;
        if let Some(output) = record.move_to(&self.folder()) {
            note(format!(
                "{} may be the BSP of a map in another folder, so it is left alone; give -o to write there",
                output.display()
            ));
            record.put_off();
        }
        let [map, bsp] = [self.source(), self.bsp(&record)];
        match record.changes(&path, [&map, &bsp]) {
            [_, true] => {
                note(format!(
                    "{} has changed since the earlier steps, so their flags and results no longer count",
                    bsp.display()
                ));
                record = Record::default();
            }
            [true, false] => record.put_off(),
            [false, false] => {}
        }
        Ok(record)
    }

    pub fn source(&self) -> PathBuf {
        self.project.clone().unwrap_or_else(|| self.with("map"))
    }
}

/// Removes the record of steps whose BSP a whole compile has replaced, even with the same bytes.
pub fn forget_steps(map: &Path, bsp: &Path, guard: &Guard) {
    let files = Files::new(map);
    let path = files.with("steps");
    if Record::load(&path).is_ok_and(|record| is_same_file(&files.bsp(&record), bsp)) {
        guard.remove_stale(&path, Record::is_one);
    }
}
