//! The game's 256 colours, which are in none of its data files.

use crate::error::{GridError, Problem};
use crate::read::lines::decoded;

const BYTES: usize = 768;
/// The size of `GAMEPAL.OBJ`, and where its colours start.
const OBJECT_FILE: (usize, usize) = (893, 119);

/// Red, green and blue for each index.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Palette(pub(super) [[u8; 3]; 256]);

impl Palette {
    /// Reads 768 bytes, from 0 to 63 or to 255; a JASC `.pal`; or the game's `GAMEPAL.OBJ`.
    pub fn read(file: &[u8]) -> Result<Self, GridError> {
        let text = decoded(file)?;
        let values: Vec<u8> = match text.trim_start().strip_prefix("JASC-PAL") {
            Some(rest) => {
                let numbers = rest.split_whitespace().skip(2);
                numbers.map_while(|word| word.parse().ok()).collect()
            }
            None if file.len() == OBJECT_FILE.0 => file[OBJECT_FILE.1..][..BYTES].into(),
            None => file.into(),
        };
        if values.len() != BYTES {
            return Err(Problem::Palette.into());
        }
        let is_vga = values.iter().all(|&value| value < 64);
        let widened = |value: u8| {
            if is_vga {
                value << 2 | value >> 4
            } else {
                value
            }
        };
        Ok(Self(std::array::from_fn(|index| {
            [0, 1, 2].map(|channel| widened(values[3 * index + channel]))
        })))
    }

    /// Ramps of sixteen from light to dark, as the game's mostly are, so that shapes can be told.
    pub(super) fn stand_in() -> Self {
        const GREY: [u8; 3] = [235; 3];
        const BLUE: [u8; 3] = [70, 90, 225];
        const BROWN: [u8; 3] = [215, 150, 95];
        #[rustfmt::skip]
        const RAMPS: [[u8; 3]; 16] = [
            [170; 3], GREY, [225, 60, 50], [240, 150, 70], [235, 215, 80], [170, 200, 70],
            [70, 200, 70], [70, 200, 200], [90, 150, 235], BLUE, [150, 130, 130], [180, 80, 200],
            [245, 195, 160], BROWN, [130, 110, 80], [60, 170, 170],
        ];
        Self(std::array::from_fn(|index| {
            RAMPS[index / 16].map(|value| (usize::from(value) * (19 - index % 16) / 19) as u8)
        }))
    }
}
