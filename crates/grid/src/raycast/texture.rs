//! Pictures as the raycaster samples them.

use crate::picture::Picture;

/// The greatest side is two to this power.
pub const MOST_BITS: u32 = 10;
/// The top byte of a texel is set in a hole, and clear elsewhere.
pub const HOLE: u32 = 0xFF00_0000;

/// One whole picture, in fixed point. Wrapping round then repeats it.
pub const WHOLE: f64 = (1_u64 << 32) as f64;

#[derive(Clone, Copy)]
pub struct Mip<'a> {
    pub texels: &'a [u32],
    /// Its side is two to this power.
    pub bits: u32,
}

impl Mip<'_> {
    /// The texel at a point: shares of [`WHOLE`] across it in the high half, and down it in the low.
    ///
    /// One multiplication moves the top bits of the low half up next to those of the high.
    #[inline(always)]
    pub fn at(&self, point: u64) -> u32 {
        let top = 0xFFFF_FFFF_0000_0000_u64 >> self.bits & 0xFFFF_FFFF;
        let joined = (point & (top << 32 | top)).wrapping_mul(1 + (1 << (32 - self.bits)));
        self.texels[(joined >> 1 >> (63 - 2 * self.bits)) as usize]
    }
}

/// A table of a function for each power of a mip's side. With that a constant, so are the shifts,
/// and no index needs a check.
macro_rules! for_each_size {
    ($run:ident) => { for_each_size!($run: 0 1 2 3 4 5 6 7 8 9 10) };
    ($run:ident: $($bits:literal)*) => { [$($run::<$bits>),*] };
}
pub(super) use for_each_size;

/// A texel's pixel under the light in the top byte of `light`.
#[inline(always)]
pub fn lit(texel: u32, light: u32) -> [u8; 4] {
    let light = (light >> 24) + 1;
    let red_and_blue = ((texel & 0x00FF_00FF) * light) >> 8 & 0x00FF_00FF;
    let green = ((texel >> 8 & 0xFF) * light) & 0x0000_FF00;
    (red_and_blue | green | 0xFF00_0000).to_le_bytes()
}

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

    /// The finest mip with at most two to the power `bits` texels along it.
    #[inline]
    pub fn mip(&self, bits: u32) -> Mip<'_> {
        let bits = bits.min(self.mips.len() as u32 - 1);
        Mip {
            texels: &self.mips[bits as usize],
            bits,
        }
    }

    /// The column of that mip at `across`, of which only the fraction counts.
    #[inline]
    pub fn column(&self, bits: u32, across: f64) -> &[u32] {
        let Mip { texels, bits } = self.mip(bits);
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
