//! The pictures that a file names, each read once.

use super::{Files, Problem};
use crate::error::{Warnings, shown};
use crate::grid::Grid;
use crate::picture::{Picture, PictureId};
use rustc_hash::FxHashMap;

/// The most pixels in all of a grid's pictures and the sheets that they are cut from.
const MOST_PIXELS: usize = 1 << 28;
const MOST_PICTURES: usize = 1 << 16;

pub struct Gallery<'a, 'b> {
    pub files: &'a mut Files<'b>,
    pub warnings: Warnings,
    known: FxHashMap<String, PictureId>,
    pixels: usize,
    count: usize,
}

/// A path's last part, without its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).find(|part| !part.is_empty());
    let name = name.unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

impl<'a, 'b> Gallery<'a, 'b> {
    pub fn new(files: &'a mut Files<'b>) -> Self {
        Self {
            files,
            warnings: Warnings::default(),
            known: FxHashMap::default(),
            pixels: 0,
            count: 0,
        }
    }

    /// Counts a picture against the limits.
    pub fn admit(&mut self, picture: Picture) -> Result<Picture, Problem> {
        self.pixels += picture.pixels().len();
        self.count += 1;
        let (what, most) = match (self.pixels, self.count) {
            (..=MOST_PIXELS, ..=MOST_PICTURES) => return Ok(picture),
            (..=MOST_PIXELS, _) => ("pictures", MOST_PICTURES),
            _ => ("pixels in its pictures", MOST_PIXELS),
        };
        Err(Problem::TooMany { what, most })
    }

    /// `None`, with a warning, if it cannot be had.
    pub fn open(&mut self, path: &str, line: u32) -> Option<Picture> {
        let file = (self.files)(&path.replace('\\', "/"));
        let picture = file.and_then(|file| Picture::decode(stem(path), &file));
        let warn = |cause: &String| {
            let (path, cause) = (shown(path), shown(cause));
            let message =
                format!("picture {path} cannot be used ({cause}), so it has a placeholder");
            self.warnings.add(line, message);
        };
        picture.inspect_err(warn).ok()
    }

    /// The picture that `key` was first given, or else the one that is made now.
    pub fn once(
        &mut self,
        grid: &mut Grid,
        key: &str,
        make: impl FnOnce(&mut Self) -> Picture,
    ) -> Result<PictureId, Problem> {
        if let Some(&id) = self.known.get(key) {
            return Ok(id);
        }
        let picture = make(self);
        let id = grid.add_picture(self.admit(picture)?);
        self.known.insert(key.into(), id);
        Ok(id)
    }

    /// The picture in a file, or a placeholder.
    pub fn load(&mut self, grid: &mut Grid, path: &str, line: u32) -> Result<PictureId, Problem> {
        self.once(grid, path, |gallery| {
            let picture = gallery.open(path, line);
            picture.unwrap_or_else(|| Picture::placeholder(stem(path)))
        })
    }
}
