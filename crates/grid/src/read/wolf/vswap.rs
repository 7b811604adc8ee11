//! The pages of `VSWAP`: walls, and then sprites.

use super::{Palette, damaged, long, word};
use crate::error::GridError;
use crate::picture::Picture;

const SIDE: usize = 64;

pub struct Pages<'a> {
    file: &'a [u8],
    count: usize,
    pub first_sprite: usize,
    first_sound: usize,
    palette: &'a Palette,
}

impl<'a> Pages<'a> {
    pub fn read(file: &'a [u8], palette: &'a Palette) -> Result<Self, GridError> {
        let [count, first_sprite, first_sound] =
            [0, 2, 4].map(|at| usize::from(word(file, at).unwrap_or(0)));
        if file.len() < 6 + 6 * count || first_sprite > first_sound || first_sound > count {
            return Err(damaged("VSWAP", "its list of pages is not whole"));
        }
        let pages = Self {
            file,
            count,
            first_sprite,
            first_sound,
            palette,
        };
        let is_cut = |&index: &usize| {
            let (start, length) = pages.place(index);
            start > 0 && start.saturating_add(length) > file.len()
        };
        match (0..first_sound).find(is_cut) {
            Some(index) => Err(damaged("VSWAP", format!("page {index} is past the end"))),
            None => Ok(pages),
        }
    }

    fn place(&self, index: usize) -> (usize, usize) {
        let start = long(self.file, 6 + 4 * index).unwrap_or(0);
        let length = word(self.file, 6 + 4 * self.count + 2 * index).unwrap_or(0);
        (start as usize, length.into())
    }

    fn page(&self, index: usize) -> Option<&[u8]> {
        let (start, length) = self.place(index);
        (start > 0 && index < self.first_sound).then(|| &self.file[start..][..length])
    }

    /// From palette indices that are stored by columns.
    fn picture(&self, name: &str, index_at: impl Fn(usize) -> Option<u8>) -> Picture {
        Picture::paint(name, [SIDE as u32; 2], |x, y| {
            index_at(x as usize * SIDE + y as usize).map_or([0; 4], |index| {
                let [r, g, b] = self.palette.0[usize::from(index)];
                [r, g, b, 255]
            })
        })
    }

    pub fn wall(&self, name: &str, index: usize) -> Option<Picture> {
        let page = self.page(index).filter(|_| index < self.first_sprite)?;
        let page = page.get(..SIDE * SIDE)?;
        Some(self.picture(name, |at| Some(page[at])))
    }

    pub fn sprite(&self, name: &str, number: usize) -> Option<Picture> {
        let page = self.page(self.first_sprite + number)?;
        let at = |offset: usize| word(page, offset).map(usize::from);
        let (first, last) = (at(0)?, at(2).filter(|&last| last < SIDE)?);
        let mut indices = [None; SIDE * SIDE];
        for x in first..=last {
            let posts = (at(4 + 2 * (x - first))?..).step_by(6).take(SIDE);
            for post in posts.take_while(|&post| at(post) != Some(0)) {
                let base = isize::from(word(page, post + 2)? as i16);
                for y in at(post + 4)? / 2..(at(post)? / 2).min(SIDE) {
                    indices[x * SIDE + y] = Some(*page.get(y.checked_add_signed(base)?)?);
                }
            }
        }
        Some(self.picture(name, |at| indices[at]))
    }
}
