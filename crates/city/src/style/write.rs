use super::{
    ABREAST, G24_VERSION, PAGE_BYTES, PAGE_PALETTES, Shelf, Style, TILE_BYTES, colour_start,
    row_start,
};
use crate::binary::{WriteError, fitting};

impl Style {
    /// The style as a `.G24` with no sprites. The game needs those; Farlands does not.
    pub fn write(&self) -> Result<Vec<u8>, WriteError> {
        let tiles = || self.shelves.iter().flatten();
        let mut sheet = vec![0; tiles().count().next_multiple_of(ABREAST) * TILE_BYTES];
        for (number, tile) in tiles().enumerate() {
            for (row, pixels) in tile.pixels.iter().enumerate() {
                sheet[row_start(number, row)..][..pixels.len()].copy_from_slice(pixels);
            }
        }
        let mut moves = vec![fitting("animations", self.animations.len(), 255)? as u8];
        for animation in &self.animations {
            let length = fitting("frames of an animation", animation.frames.len(), 255)?;
            let is_lid = u8::from(animation.shelf == Shelf::Lid);
            moves.extend([animation.tile, is_lid, animation.pace, length as u8]);
            moves.extend(&animation.frames);
        }
        let mut colours = vec![0; self.palettes.len().div_ceil(PAGE_PALETTES) * PAGE_BYTES];
        for (number, palette) in self.palettes.iter().enumerate() {
            for (index, &[red, green, blue]) in palette.iter().enumerate() {
                colours[colour_start(number, index)..][..3].copy_from_slice(&[blue, green, red]);
            }
        }
        let numbers = tiles().flat_map(|tile| tile.palettes);
        let index: Vec<u8> = numbers.flat_map(u16::to_le_bytes).collect();

        let [sides, lids, aux] = self.shelves.each_ref().map(|it| it.len() * TILE_BYTES);
        let palettes = self.palettes.len() * PAGE_BYTES / PAGE_PALETTES;
        let mut header = [0; 16];
        header[..7].copy_from_slice(&[
            G24_VERSION,
            sides,
            lids,
            aux,
            moves.len(),
            palettes,
            palettes,
        ]);
        header[10] = index.len();
        let header = header.map(|number| (number as u32).to_le_bytes()).concat();
        let file = [header, sheet, moves, colours, index].concat();
        fitting("bytes", file.len(), Self::MAX_BYTES)?;
        Ok(file)
    }
}
