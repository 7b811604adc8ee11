//! Directions over a hemisphere, spread evenly by the cosine law.

use super::fan::Bundle;
use glam::{Mat3A, Vec3A};
use std::array::from_fn;
use std::f32::consts::TAU;
use std::sync::OnceLock;

/// Patterns of each size; neighbours take them in turn, so that their errors differ.
const VARIANTS: usize = 8;
/// The rays of the smallest pattern; each further one has twice as many.
const FEWEST: usize = 16;
const SIZES: usize = 11;

/// Each is made when it is first needed.
static PATTERNS: [[OnceLock<Vec<Bundle>>; VARIANTS]; SIZES] =
    [const { [const { OnceLock::new() }; VARIANTS] }; SIZES];

/// How many rays a pattern has.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Density(usize);

impl Density {
    /// The least that has about this many rays.
    pub fn of(rays: f32) -> Self {
        let sizes = (0..SIZES - 1).take_while(|&size| (FEWEST << size) as f32 * 1.23 < rays);
        Self(sizes.count())
    }

    pub fn rays(self) -> usize {
        FEWEST << self.0
    }

    /// A pattern, and the frame that turns it to a normal. Each `seed` gives another.
    pub fn pattern(self, normal: Vec3A, seed: usize) -> (&'static [Bundle], Mat3A) {
        let hash = ((seed + self.0) as u32).wrapping_mul(0x9E37_79B9);
        let (y, x) = (hash as f32 / u32::MAX as f32 * TAU).sin_cos();
        let (right, up) = normal.any_orthonormal_pair();
        let variant = (3 * seed + self.0) % VARIANTS;
        (
            PATTERNS[self.0][variant].get_or_init(|| bundles(self.rays(), variant)),
            Mat3A::from_cols(right * x + up * y, up * x - right * y, normal),
        )
    }
}

fn bundles(count: usize, variant: usize) -> Vec<Bundle> {
    const GOLDEN: f64 = 0.618_033_988_749_895;
    let direction = |ray: usize| {
        let spread = (ray as f32 + (variant as f32 + 0.5) / VARIANTS as f32) / count as f32;
        let (y, x) = ((ray as f64 * GOLDEN).fract() as f32 * TAU).sin_cos();
        Vec3A::new(x * spread.sqrt(), y * spread.sqrt(), (1.0 - spread).sqrt())
    };
    let mut directions: Vec<Vec3A> = (0..count).map(direction).collect();
    gather_close(&mut directions);
    let bundle = |eight: &[Vec3A]| from_fn(|axis| from_fn(|lane| eight[lane][axis]));
    directions.chunks(8).map(bundle).collect()
}

/// Sorts directions so that each half is compact, down to bundles, which then meet few boxes.
fn gather_close(directions: &mut [Vec3A]) {
    if directions.len() > 8 {
        let reach =
            |pick: fn(Vec3A, Vec3A) -> Vec3A| directions.iter().copied().fold(directions[0], pick);
        let axis = (reach(Vec3A::max) - reach(Vec3A::min)).max_position();
        directions.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        let (low, high) = directions.split_at_mut(directions.len() / 2);
        gather_close(low);
        gather_close(high);
    }
}
