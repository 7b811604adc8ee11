//! Pictures cut from tilesets, and the properties of tiles and objects.

use crate::error::{Problem, Warnings, shown};
use crate::grid::Grid;
use crate::picture::{Picture, PictureId};
use crate::read::gallery::{Gallery, stem};
use rustc_hash::FxHashMap;
use std::path::PathBuf;
use tiled::{Properties, PropertyValue, Tileset};

#[derive(Clone, Copy)]
pub struct Tile<'a> {
    pub set: &'a Tileset,
    pub id: u32,
    /// Across, down, and x for y, which is done first.
    pub flips: [bool; 3],
}

/// Sets of properties, of which the first that has a key counts.
#[derive(Clone, Default)]
pub struct Traits<'a>(pub Vec<&'a Properties>);

impl<'a> Traits<'a> {
    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.0.iter().find_map(|properties| {
            let named = properties
                .iter()
                .filter(|(name, _)| name.eq_ignore_ascii_case(key));
            match named.min_by_key(|(name, _)| *name)?.1 {
                PropertyValue::StringValue(text) => {
                    Some(text.trim()).filter(|text| !text.is_empty())
                }
                _ => None,
            }
        })
    }

    pub fn is_set(&self, key: &str) -> bool {
        let is_no = |text: &str| {
            ["false", "0", "no", "off"]
                .iter()
                .any(|no| no.eq_ignore_ascii_case(text))
        };
        self.text(key).is_some_and(|text| !is_no(text))
    }

    /// A value that `read` makes nothing of is left out, with a warning that it must be `what`.
    pub fn get<T>(
        &self,
        key: &str,
        what: &str,
        warnings: &mut Warnings,
        read: impl Fn(&str) -> Option<T>,
    ) -> Option<T> {
        let text = self.text(key)?;
        read(text).or_else(|| {
            warnings.add(
                0,
                format!(
                    "property {key} is `{}`, and is left out; it must be {what}",
                    shown(text)
                ),
            );
            None
        })
    }

    pub fn height(&self, key: &str, warnings: &mut Warnings) -> Option<u16> {
        self.get(
            key,
            "a whole number from 0 to 4096, where a cell is 64",
            warnings,
            |text| {
                text.parse()
                    .ok()
                    .filter(|&height| height <= Grid::MAX_HEIGHT)
            },
        )
    }
}

#[derive(Default)]
pub struct Cutter {
    sheets: FxHashMap<PathBuf, Option<Picture>>,
}

impl Cutter {
    pub fn picture(
        &mut self,
        gallery: &mut Gallery,
        grid: &mut Grid,
        tile: Tile,
        stand_in: fn(&str) -> Picture,
    ) -> Result<PictureId, Problem> {
        let Tile { set, id, flips } = tile;
        let own = set.get_tile(id);
        let image = own
            .as_ref()
            .and_then(|own| own.image.as_ref())
            .or(set.image.as_ref());
        if let Some(image) = image.filter(|image| !self.sheets.contains_key(&image.source)) {
            let sheet = gallery.open(&image.source.to_string_lossy(), 0);
            let sheet = sheet.map(|sheet| gallery.admit(sheet)).transpose()?;
            self.sheets.insert(image.source.clone(), sheet);
        }
        let sheet = image.and_then(|image| self.sheets[&image.source].as_ref());
        let name = match own.as_ref().and_then(|own| own.image.as_ref()) {
            Some(image) => stem(&image.source.to_string_lossy()).into(),
            None => format!("{}{id}", set.name.chars().take(8).collect::<String>()),
        };
        let key = format!("\0{:p} {id} {flips:?}", set);
        gallery.once(grid, &key, |gallery| {
            let Some(sheet) = sheet else {
                return stand_in(&name);
            };
            let Some([x, y, width, height]) = area(tile, sheet.size()) else {
                let tile = format!("tile {id} of tileset \"{}\"", shown(&set.name));
                let message = tile + " lies outside its picture, so it has a placeholder";
                gallery.warnings.add(0, message);
                return stand_in(&name);
            };
            let clear = image.and_then(|image| image.transparent_colour);
            let clear = clear.map(|colour| [colour.red, colour.green, colour.blue, 255]);
            let size = if flips[2] {
                [height, width]
            } else {
                [width, height]
            };
            Picture::paint(&name, size, |across, down| {
                let across = if flips[0] {
                    size[0] - 1 - across
                } else {
                    across
                };
                let down = if flips[1] { size[1] - 1 - down } else { down };
                let (across, down) = if flips[2] {
                    (down, across)
                } else {
                    (across, down)
                };
                Some(sheet.at(x + across, y + down))
                    .filter(|&pixel| Some(pixel) != clear)
                    .unwrap_or([0; 4])
            })
        })
    }
}

/// A tile's left, top, width and height in its sheet, if it lies within it.
fn area(Tile { set, id, .. }: Tile, sheet: [u32; 2]) -> Option<[u32; 4]> {
    let [x, y, width, height] = match set.get_tile(id).and_then(|own| own.image_rect) {
        Some(rect) if rect.width > 0 => [rect.x, rect.y, rect.width, rect.height].map(i128::from),
        Some(_) => [0, 0, sheet[0], sheet[1]].map(i128::from),
        None => {
            let [id, margin, gap, width, height] =
                [id, set.margin, set.spacing, set.tile_width, set.tile_height].map(i128::from);
            let columns = match set.columns {
                0 => ((i128::from(sheet[0]) - margin + gap) / (width + gap).max(1)).max(1),
                given => given.into(),
            };
            [
                margin + id % columns * (width + gap),
                margin + id / columns * (height + gap),
                width,
                height,
            ]
        }
    };
    let fits = |start: i128, length: i128, side: u32| {
        start >= 0 && length > 0 && start + length <= side.into()
    };
    (fits(x, width, sheet[0]) && fits(y, height, sheet[1]))
        .then(|| [x, y, width, height].map(|n| n as u32))
}
