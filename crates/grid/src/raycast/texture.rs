//! Pictures as the raycaster samples them.

use crate::Picture;

/// The greatest side is two to this power.
pub const MOST_BITS: u32 = 10;
/// The top byte of a texel is set in a hole, and clear elsewhere.
pub const HOLE: u32 = 0xFF00_0000;

/// Squares whose sides are powers of two, stored by columns, as walls are drawn.
pub struct Texture {
    /// By their sides' powers: the first is one texel.
    mips: Vec<Vec<u32>>,
}

impl Texture {
    /// Unless it `keeps_holes`, they get the picture's mean colour.
    pub fn new(picture: &Picture, keeps_holes: bool) -> Self {
        let [width, height] = picture.size();
        let fair = 16 * (width * height).isqrt();
        let bits = width.max(height).min(fair).next_power_of_two().ilog2();
        let [r, g, b] = picture.mean();
        let filling = u32::from_le_bytes([r, g, b, 0]) | if keeps_holes { HOLE } else { 0 };
        let mut mips = Vec::new();
        let mut level: Option<Picture> = None;
        for bits in (0..=bits.min(MOST_BITS)).rev() {
            let side = 1 << bits;
            let square = level.as_ref().unwrap_or(picture).resized([side; 2]);
            let places = (0..side).flat_map(|x| (0..side).map(move |y| (x, y)));
            let texels = places.map(|(x, y)| match square.at(x, y) {
                [_, _, _, 0] => filling,
                [r, g, b, _] => u32::from_le_bytes([r, g, b, 0]),
            });
            mips.push(texels.collect());
            level = Some(square);
        }
        mips.reverse();
        Self { mips }
    }

    /// The finest mip with at most two to the power `bits` texels along it, and its own power.
    #[inline]
    pub fn mip(&self, bits: u32) -> (&[u32], u32) {
        let bits = bits.min(self.mips.len() as u32 - 1);
        (&self.mips[bits as usize], bits)
    }

    /// The column of that mip at `across`, of which only the fraction counts.
    #[inline]
    pub fn column(&self, bits: u32, across: f64) -> &[u32] {
        let (texels, bits) = self.mip(bits);
        let side = 1_usize << bits;
        let x = (across * side as f64).floor() as i64 as usize & (side - 1);
        &texels[x * side..][..side]
    }
}

/// The power of the mip for a picture that covers this many pixels: at most two texels to each.
#[inline]
pub fn bits_for(pixels: f64) -> u32 {
    ((2.0 * pixels) as u32).max(1).ilog2()
}
