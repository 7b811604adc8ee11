//! Pictures, whatever file they come from.

mod stock;
mod xpm;

use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder, ImageReader, Limits};
use std::io::Cursor;
use std::ops::Range;

/// A picture of one [`Grid`](crate::Grid).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PictureId(pub(crate) u32);

impl PictureId {
    /// The stock stone wall, which every grid has.
    pub const WALL: Self = Self(0);
    /// The stock tiled floor.
    pub const FLOOR: Self = Self(1);
    /// The stock panelled ceiling.
    pub const CEILING: Self = Self(2);
    /// The stock wooden door.
    pub const DOOR: Self = Self(3);

    pub(crate) const STOCK: [Self; 4] = [Self::WALL, Self::FLOOR, Self::CEILING, Self::DOOR];

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Pixels with a name. On a wall or a floor it is stretched over one cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    /// Its textures and files are named after this.
    pub name: String,
    size: [u32; 2],
    /// By rows from the top. Alpha is 0 or 255.
    pixels: Vec<[u8; 4]>,
    has_holes: bool,
}

impl Picture {
    /// Pixels. The longest side of a picture's file.
    pub const MAX_SIDE: u32 = 8192;

    /// Paints one from the red, green, blue and alpha at each `(x, y)`. Under half alpha is a hole.
    pub fn paint(name: &str, size: [u32; 2], colour: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        let size = size.map(|side| side.clamp(1, Self::MAX_SIDE));
        let places = (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y)));
        let mut pixels = Vec::with_capacity((size[0] * size[1]) as usize);
        pixels.extend(places.map(|(x, y)| match colour(x, y) {
            [r, g, b, 128..=255] => [r, g, b, 255],
            _ => [0; 4],
        }));
        Self {
            name: name.into(),
            size,
            has_holes: pixels.iter().any(|pixel| pixel[3] == 0),
            pixels,
        }
    }

    /// One colour all over.
    pub fn plain([r, g, b]: [u8; 3]) -> Self {
        Self::paint(&format!("{r:02x}{g:02x}{b:02x}"), [1, 1], |_, _| {
            [r, g, b, 255]
        })
    }

    /// Reads a PNG, JPEG, BMP or XPM, or says why it cannot.
    pub(crate) fn decode(name: &str, file: &[u8]) -> Result<Self, String> {
        let mut reader = ImageReader::new(Cursor::new(file))
            .with_guessed_format()
            .map_err(|error| error.to_string())?;
        if reader.format().is_none() {
            return xpm::read(name, file);
        }
        let mut limits = Limits::default();
        limits.max_image_width = Some(Self::MAX_SIDE);
        limits.max_image_height = Some(Self::MAX_SIDE);
        reader.limits(limits);
        let image = reader.decode().map_err(|error| error.to_string())?;
        let image = image.into_rgba8();
        if image.is_empty() {
            return Err("it has no pixels".into());
        }
        let size = [image.width(), image.height()];
        Ok(Self::paint(name, size, |x, y| image.get_pixel(x, y).0))
    }

    /// The bytes of a PNG.
    pub fn png(&self) -> Vec<u8> {
        let (mut file, [width, height]) = (Vec::new(), self.size);
        PngEncoder::new(&mut file)
            .write_image(
                self.pixels.as_flattened(),
                width,
                height,
                ExtendedColorType::Rgba8,
            )
            .expect("a picture has the pixels of its size, and memory takes any write");
        file
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Red, green, blue and alpha, by rows from the top. A hole is all zeros.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    pub(crate) fn at(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.size[0] + x) as usize]
    }

    pub(crate) fn has_holes(&self) -> bool {
        self.has_holes
    }

    /// The mean colour of some pixels, and whether at least half of them have one.
    fn mean_of(&self, columns: Range<u32>, rows: Range<u32>) -> ([u8; 3], bool) {
        let all = (columns.len() * rows.len()) as u64;
        let mut sums = [0_u64; 4];
        for y in rows {
            for x in columns.clone() {
                let pixel = self.at(x, y);
                sums = [0, 1, 2, 3].map(|c| sums[c] + u64::from(pixel[c]));
            }
        }
        let count = sums[3] / 255;
        let colour = [0, 1, 2].map(|c| ((sums[c] + count / 2) / count.max(1)) as u8);
        (colour, 2 * count >= all)
    }

    pub(crate) fn mean(&self) -> [u8; 3] {
        self.mean_of(0..self.size[0], 0..self.size[1]).0
    }

    /// Shrinks by taking means, and grows by repeating pixels, which keeps pixel art crisp.
    pub(crate) fn resized(&self, size: [u32; 2]) -> Self {
        let source = |axis: usize, at: u32| {
            let (from, to) = (self.size[axis], size[axis]);
            let middle = (2 * at + 1) * from / (2 * to);
            if to >= from {
                middle..middle + 1
            } else {
                at * from / to..(at + 1) * from / to
            }
        };
        Self::paint(&self.name, size, |x, y| {
            let ([r, g, b], is_there) = self.mean_of(source(0, x), source(1, y));
            [r, g, b, 255 * u8::from(is_there)]
        })
    }

    /// The corners of what is no hole, as shares of its size; `None` if it is all hole.
    pub(crate) fn extent(&self) -> Option<[[f64; 2]; 2]> {
        let [width, height] = self.size;
        let (mut min, mut max) = (self.size, [0; 2]);
        for (x, y) in (0..height).flat_map(|y| (0..width).map(move |x| (x, y))) {
            if self.at(x, y)[3] > 0 {
                min = [min[0].min(x), min[1].min(y)];
                max = [max[0].max(x + 1), max[1].max(y + 1)];
            }
        }
        let share = |at: [u32; 2]| [0, 1].map(|i| f64::from(at[i]) / f64::from(self.size[i]));
        (max[0] > 0).then(|| [share(min), share(max)])
    }

    /// Its name with only what is safe in the name of a file or a texture.
    pub(crate) fn safe_name(&self, longest: usize) -> String {
        let kept = self.name.chars().map(|c| match c {
            c if c.is_ascii_alphanumeric() => c.to_ascii_lowercase(),
            _ => '_',
        });
        kept.take(longest).collect()
    }
}
