//! A picture in full colour.

/// sRGB pixels with their opacity, row by row from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Image {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl Image {
    /// `None` unless the pixels fill that size, and there are any.
    pub fn new(size: [u32; 2], pixels: Vec<[u8; 4]>) -> Option<Self> {
        let area = u64::from(size[0]) * u64::from(size[1]);
        (area > 0 && area == pixels.len() as u64).then_some(Self { size, pixels })
    }

    /// From indices into a palette, whose last entry may be a hole.
    pub fn indexed(
        size: [u32; 2],
        indices: &[u8],
        palette: &[[u8; 3]],
        has_holes: bool,
    ) -> Option<Self> {
        let is_hole = |index: u8| index == 255 && has_holes;
        let colour = |index: u8| palette.get(usize::from(index)).copied().unwrap_or_default();
        // Holes take the mean colour, or filtering would give their edges the key's blue.
        let solid = || {
            indices
                .iter()
                .filter(|&&index| has_holes && !is_hole(index))
        };
        let count = solid().count().max(1) as u64;
        let [red, green, blue] = [0, 1, 2].map(|channel| {
            let values = solid().map(|&index| u64::from(colour(index)[channel]));
            (values.sum::<u64>() / count) as u8
        });
        let pixel = |&index: &u8| match colour(index) {
            _ if is_hole(index) => [red, green, blue, 0],
            [r, g, b] => [r, g, b, 255],
        };
        Self::new(size, indices.iter().map(pixel).collect())
    }

    /// Its width and height, neither of which is 0.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green, blue and opacity.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }
}
