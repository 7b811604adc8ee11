use super::{
    ABREAST, Animation, G24_VERSION, PAGE_BYTES, PAGE_PALETTES, Palette, Shelf, Style, TILE_BYTES,
    Tile, colour_start, row_start,
};
use crate::binary::{Part, ReadError};
use crate::coords::STEPS;
use std::array::from_fn;

const GRY_VERSIONS: [usize; 2] = [325, 305];

impl Style {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 64 << 20;

    /// Reads a `.G24` or a `.GRY`, which it tells apart by their versions.
    pub fn read(file: &[u8]) -> Result<Self, ReadError> {
        let mut rest = Part::file(file, Self::MAX_BYTES)?;
        let (style, unread) = match rest.numbers("the header")? {
            [G24_VERSION] => Self::read_g24(&mut rest)?,
            [version] if GRY_VERSIONS.contains(&version) => Self::read_gry(&mut rest)?,
            [version] => {
                let cause = format!(
                    "its version is {version}, and a style's is 336 (.G24), 325 or 305 (.GRY); \
                     give a style of the first GTA"
                );
                return Err(ReadError::new(0, cause));
            }
        };
        for size in unread {
            rest.take("the cars and sprites", size)?;
        }
        Ok(style)
    }

    /// The style, and the sizes of the parts that follow.
    fn read_g24(rest: &mut Part) -> Result<(Self, [usize; 5]), ReadError> {
        let [
            sides,
            lids,
            aux,
            moves,
            colours,
            _,
            _,
            _,
            _,
            index,
            unread @ ..,
        ] = rest.numbers::<15>("the header")?;
        let mut style = Self::read_tiles(rest, [sides, lids, aux], moves)?;
        let pages = colours.div_ceil(PAGE_BYTES);
        let colours = rest.take("the palettes", pages.saturating_mul(PAGE_BYTES))?;
        let mut index = rest.take("the index of palettes", index)?;
        let mut used = 0;
        for number in style.tiles_mut().flat_map(|tile| &mut tile.palettes) {
            let offset = index.offset;
            *number = u16::from_le_bytes(index.array("a tile's palette")?);
            used = used.max(usize::from(*number) + 1);
            if used > pages * PAGE_PALETTES {
                let count = pages * PAGE_PALETTES;
                let cause = format!("a tile names palette {number}, and there are {count}");
                return Err(ReadError::damage(offset, cause));
            }
        }
        let palette = |number: usize| -> Palette {
            from_fn(|index| [2, 1, 0].map(|byte| colours.bytes[colour_start(number, index) + byte]))
        };
        style.palettes = (0..used).map(palette).collect();
        Ok((style, unread))
    }

    /// A `.GRY` has one palette, and shades a lid by swapping its indices through a table.
    fn read_gry(rest: &mut Part) -> Result<(Self, [usize; 5]), ReadError> {
        let [sides, lids, aux, moves, colours, tables, index, unread @ ..] =
            rest.numbers::<12>("the header")?;
        let mut style = Self::read_tiles(rest, [sides, lids, aux], moves)?;
        let colours: [u8; 768] = rest.take("the palette", colours)?.array("its colours")?;
        let palette: Palette = from_fn(|index| from_fn(|byte| colours[3 * index + byte]));
        let tables = rest.take("the remap tables", tables)?.records::<256>()?;
        let remapped = tables
            .take(256)
            .map(|(_, it)| it.map(|i| palette[usize::from(i)]));
        style.palettes = [palette].into_iter().chain(remapped).collect();
        let count = style.palettes.len() - 1;
        let index = rest.take("the index of remap tables", index)?.records()?;
        for (lid, (offset, [_, a, b, c])) in
            style.shelves[Shelf::Lid as usize].iter_mut().zip(index)
        {
            let last = a.max(b).max(c);
            if usize::from(last) >= count {
                let cause = format!("a lid names remap table {last}, and there are {count}");
                return Err(ReadError::damage(offset, cause));
            }
            lid.palettes[1..].copy_from_slice(&[a, b, c].map(|table| u16::from(table) + 1));
        }
        Ok((style, unread))
    }

    /// The tiles and their animations, which both kinds of file store alike.
    fn read_tiles(rest: &mut Part, sizes: [usize; 3], moves: usize) -> Result<Self, ReadError> {
        if let Some(shelf) = sizes.iter().position(|size| size % TILE_BYTES != 0) {
            let (name, size) = (Shelf::ALL[shelf].name(), sizes[shelf]);
            let cause = format!("{size} bytes are no whole number of {name} tiles");
            return Err(ReadError::damage(4 + 4 * shelf, cause));
        }
        let counts = sizes.map(|size| size / TILE_BYTES);
        let stored = counts.iter().sum::<usize>().next_multiple_of(ABREAST);
        let sheet = rest.take("the tiles", stored.saturating_mul(TILE_BYTES))?;
        let mut tiles = (0..).map(|tile| Tile {
            pixels: Box::new(from_fn::<_, STEPS, _>(|row| {
                let row = &sheet.bytes[row_start(tile, row)..][..STEPS];
                from_fn(|u| row[u])
            })),
            palettes: [0; 4],
        });
        Ok(Self {
            shelves: counts.map(|count| tiles.by_ref().take(count).collect()),
            palettes: Vec::new(),
            animations: animations(rest.take("the list of animations", moves)?, counts[2])?,
        })
    }

    fn tiles_mut(&mut self) -> impl Iterator<Item = &mut Tile> {
        self.shelves.iter_mut().flatten()
    }
}

fn animations(mut rest: Part, aux_tiles: usize) -> Result<Vec<Animation>, ReadError> {
    let [count] = rest.array("their count").unwrap_or_default();
    let animation = |_| {
        let [tile, is_lid, pace, length] = rest.array("an animation")?;
        let frames = rest.take("an animation", length.into())?;
        let is_missing = |&frame: &u8| usize::from(frame) >= aux_tiles;
        if let Some(at) = frames.bytes.iter().position(is_missing) {
            let frame = frames.bytes[at];
            let cause = format!("an animation names aux tile {frame}, and there are {aux_tiles}");
            return Err(ReadError::damage(frames.offset + at, cause));
        }
        Ok(Animation {
            shelf: if is_lid == 0 { Shelf::Side } else { Shelf::Lid },
            tile,
            pace,
            frames: frames.bytes.to_vec(),
        })
    };
    (0..count).map(animation).collect()
}
