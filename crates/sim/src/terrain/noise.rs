//! Seeded hills, from integer hashes and the four basic operations only.

use crate::math::ramp;
use glam::DVec3;

/// The share of its height that each octave has of the one before.
const FALLOFF: f64 = 0.47;
/// The octaves that make continents. Those after them are rough on mountains and calm on plains.
const BROAD_OCTAVES: u32 = 3;

#[derive(Clone, Debug)]
pub struct Hills {
    pub seed: u64,
    /// Waves of the first octave to a radius.
    pub frequency: f64,
    pub octaves: u32,
}

impl Hills {
    /// From −1 to 1, in a unit direction.
    pub fn at(&self, direction: DVec3) -> f64 {
        let (mut point, mut weight) = (direction * self.frequency + 0.37, 0.85);
        let (mut sum, mut roughness) = (0.0, 0.0);
        for octave in 0..self.octaves {
            let wave = gradient_noise(point, mix(self.seed ^ u64::from(octave) << 56));
            if octave < BROAD_OCTAVES {
                sum += weight * wave;
                roughness = ramp(0.08, 0.45, sum);
            } else {
                let ridge = 0.6 - 2.6 * wave.abs();
                sum += weight * (0.55 * wave * (1.0 - roughness) + 1.3 * ridge * roughness);
            }
            point = next_octave(point);
            weight *= FALLOFF;
        }
        // Squeezed into the range without flattening any peak.
        1.25 * sum / (1.0 + 1.5625 * sum * sum).sqrt()
    }
}

/// Hills at a walker's scale, which are as steep on any planet. Each octave has the same slope.
#[derive(Clone, Debug)]
pub struct Knolls {
    seed: u64,
    frequency: f64,
    octaves: u32,
    /// Metres that they may rise or sink.
    pub height: f64,
}

impl Knolls {
    pub fn new(seed: u64, radius: f64, roughness: f64) -> Self {
        /// Metres across the widest, and across the narrowest at least.
        const WIDTHS: [f64; 2] = [512.0, 8.0];
        /// The height over the widest's width, at a roughness of 1.
        const STEEPNESS: f64 = 0.27;
        let width = WIDTHS[0].min(radius / 2.0);
        let octaves = ((width / WIDTHS[1]) as u32).max(1).ilog2() + 1;
        Self {
            seed: !seed,
            frequency: radius / width,
            octaves: if roughness > 0.0 { octaves } else { 0 },
            height: roughness * STEEPNESS * width,
        }
    }

    /// Metres, in a unit direction.
    pub fn at(&self, direction: DVec3) -> f64 {
        let (mut point, mut weight, mut sum) = (direction * self.frequency + 0.37, 0.5, 0.0);
        for octave in 0..self.octaves {
            sum += weight * gradient_noise(point, mix(self.seed ^ u64::from(octave) << 56));
            (point, weight) = (next_octave(point), weight / 2.0);
        }
        self.height * sum / (1.0 + sum * sum).sqrt()
    }
}

/// Doubled and turned, so that the octaves' lattices do not line up.
fn next_octave(point: DVec3) -> DVec3 {
    DVec3::new(
        1.6 * point.y + 1.2 * point.z,
        0.72 * point.y - 1.6 * point.x - 0.96 * point.z,
        1.28 * point.z - 1.2 * point.x - 0.96 * point.y,
    )
}

fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93);
    (bits ^ bits >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93)
}

/// Perlin's noise (2002), with slopes taken from the bits of a hash.
fn gradient_noise(point: DVec3, seed: u64) -> f64 {
    const STRIDES: [u64; 3] = [
        0x9e37_79b9_7f4a_7c15,
        0xc2b2_ae3d_27d4_eb4f,
        0x1656_67b1_9e37_79f9,
    ];
    let cell = point.floor();
    let within = point - cell;
    let first = (0..3).fold(seed, |sum, axis| {
        sum.wrapping_add((cell[axis] as i64 as u64).wrapping_mul(STRIDES[axis]))
    });
    let corner = |x: u64, y: u64, z: u64| {
        let hash = mix(first
            .wrapping_add(x * STRIDES[0])
            .wrapping_add(y * STRIDES[1])
            .wrapping_add(z * STRIDES[2]));
        let slope = DVec3::from_array([56, 48, 40].map(|bit| f64::from((hash >> bit) as i8)));
        slope.dot(within - DVec3::new(x as f64, y as f64, z as f64))
    };
    let ease = within * within * within * (within * (within * 6.0 - 15.0) + 10.0);
    let blend = |a: f64, b: f64, part: f64| a + (b - a) * part;
    let edge = |y: u64, z: u64| blend(corner(0, y, z), corner(1, y, z), ease.x);
    let side = |z: u64| blend(edge(0, z), edge(1, z), ease.y);
    blend(side(0), side(1), ease.z) * (1.6 / 128.0)
}
