//! Rays that leave one point, traced together and eight at a time.
//!
//! They all meet the tree's boxes in the same order, so the tree is walked once for all of them. Only
//! arithmetic that is exactly rounded is used, so every processor gives the same hits.

use super::bvh::{Bvh, Child};
use super::lanes::lanes_of;
use super::quad::{Kind, Quad};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, u32x8};
use glam::{Mat3A, Vec3A};
use std::array::from_fn;

/// The x, y and z of eight directions.
pub type Bundle = [[f32; 8]; 3];

#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Rays {
    way: Bundle,
    inverse: Bundle,
    reach: [f32; 8],
    /// The distance of the nearest quad that may let the ray through.
    doubt: [f32; 8],
    quad: [u32; 8],
}

/// How a ray of a fan ends.
pub enum End {
    Open,
    /// At this distance, on this quad.
    Hit(f32, usize),
    /// It meets a special quad, and must be traced by itself.
    Doubtful,
}

pub struct Fan {
    level: Level,
    bundles: Vec<Rays>,
    /// Each with the bundles that enter it.
    todo: Vec<(Child, u32)>,
}

impl Default for Fan {
    fn default() -> Self {
        Self {
            level: Level::new(),
            bundles: Vec::new(),
            todo: Vec::new(),
        }
    }
}

impl Fan {
    /// A word has a bit for each.
    pub const MOST_BUNDLES: usize = 32;

    /// Traces directions that are given along the axes of a `frame`.
    pub fn cast(
        &mut self,
        scene: (&Bvh, &[Quad]),
        origin: Vec3A,
        frame: &Mat3A,
        bundles: &[Bundle],
        reach: f32,
    ) {
        debug_assert!((1..=Self::MOST_BUNDLES).contains(&bundles.len()));
        dispatch!(self.level, simd => {
            self.aim(simd, frame, bundles, reach);
            self.walk(simd, scene, origin);
        });
    }

    #[inline]
    pub fn ray(&self, ray: usize) -> (Vec3A, End) {
        let (rays, lane) = (&self.bundles[ray / 8], ray % 8);
        let end = match rays.quad[lane] {
            _ if rays.doubt[lane] < rays.reach[lane] => End::Doubtful,
            u32::MAX => End::Open,
            quad => End::Hit(rays.reach[lane], quad as usize),
        };
        (
            Vec3A::new(rays.way[0][lane], rays.way[1][lane], rays.way[2][lane]),
            end,
        )
    }

    #[inline(always)]
    fn aim<S: Simd>(&mut self, simd: S, frame: &Mat3A, bundles: &[Bundle], reach: f32) {
        self.bundles.clear();
        for local in bundles {
            let mut rays = Rays {
                reach: [reach; 8],
                doubt: [f32::MAX; 8],
                quad: [u32::MAX; 8],
                ..Rays::default()
            };
            for axis in 0..3 {
                let way = dot(simd, frame.row(axis), local);
                rays.way[axis] = way.to_array();
                rays.inverse[axis] = (f32x8::splat(simd, 1.0) / (way + 1e-18)).to_array();
            }
            self.bundles.push(rays);
        }
    }

    #[inline(always)]
    fn walk<S: Simd>(&mut self, simd: S, (tree, quads): (&Bvh, &[Quad]), origin: Vec3A) {
        self.todo
            .push((Child::ROOT, u32::MAX >> (32 - self.bundles.len())));
        while let Some((child, active)) = self.todo.pop() {
            if let Some(index) = child.item() {
                self.meet(simd, &quads[index], index as u32, origin, active);
                continue;
            }
            let (sides, children) = tree.seen_from(child, origin);
            let mut entering = [0_u32; 4];
            for bundle in lanes_of(active) {
                let rays = &self.bundles[bundle];
                for lane in 0..4 {
                    let (mut enters, mut leaves) =
                        (f32x8::splat(simd, 0.0), load(simd, &rays.reach));
                    for axis in 0..3 {
                        let inverse = load(simd, &rays.inverse[axis]);
                        let (low, high) =
                            (inverse * sides[axis][lane], inverse * sides[axis + 3][lane]);
                        (enters, leaves) = (enters.max(low.min(high)), leaves.min(low.max(high)));
                    }
                    entering[lane] |= u32::from(enters.simd_le(leaves).any_true()) << bundle;
                }
            }
            for (lane, child) in children {
                if entering[lane] != 0 && child != Child::ROOT {
                    self.todo.push((child, entering[lane]));
                }
            }
        }
    }

    #[inline(always)]
    fn meet<S: Simd>(&mut self, simd: S, quad: &Quad, index: u32, origin: Vec3A, active: u32) {
        let (height, depths) = (quad.height(origin), quad.depths(origin).to_array());
        let inward: [Vec3A; 4] = from_fn(|side| quad.inward(side));
        // The two sides of a liquid's surface lie in one plane, and the near one must win.
        let handicap = if height < 0.0 { 1e-3 } else { 0.0 };
        for bundle in lanes_of(active) {
            let rays = &mut self.bundles[bundle];
            let distance = f32x8::splat(simd, -height) / dot(simd, quad.normal, &rays.way);
            let mut is_met = distance.simd_gt(0.0) & distance.simd_lt(load(simd, &rays.reach));
            for side in 0..4 {
                is_met &= (dot(simd, inward[side], &rays.way) * distance).simd_ge(-depths[side]);
            }
            if quad.kind == Kind::Special {
                let doubt = load(simd, &rays.doubt);
                rays.doubt = is_met.select(distance.min(doubt), doubt).to_array();
            } else {
                rays.reach = is_met
                    .select(distance + handicap, load(simd, &rays.reach))
                    .to_array();
                rays.quad = is_met
                    .select(
                        u32x8::splat(simd, index),
                        u32x8::load_array(simd, rays.quad),
                    )
                    .to_array();
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, values: &[f32; 8]) -> f32x8<S> {
    f32x8::load_array_ref(simd, values)
}

#[inline(always)]
fn dot<S: Simd>(simd: S, vector: Vec3A, [x, y, z]: &Bundle) -> f32x8<S> {
    load(simd, x) * vector.x + load(simd, y) * vector.y + load(simd, z) * vector.z
}

#[cfg(test)]
mod tests {
    use super::{Bvh, End, Fan, Kind, Level, Quad, Vec3A};
    use crate::passes::light::rays::Density;

    #[test]
    fn the_narrowest_and_the_widest_instructions_find_the_nearest_hits() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut point = |reach: f32| Vec3A::from([(); 3].map(|()| reach * (random.f32() - 0.5)));
        let triangle = |_| {
            let middle = point(1000.0);
            let [a, b, c] = [(); 3].map(|()| middle + point(200.0));
            Quad::cut(
                &[a, b, c],
                (c - a).cross(b - a).normalize(),
                0.02,
                0,
                Kind::Solid,
            )
        };
        let (quads, boxes): (Vec<Quad>, Vec<_>) = (0..400).flat_map(triangle).unzip();
        let (tree, mut hits) = (Bvh::new(boxes.into_iter()), 0);
        for seed in 0..20 {
            let (origin, (bundles, frame)) = (
                point(500.0),
                Density::of(256.0).pattern(point(1.0).normalize(), seed),
            );
            let [narrow, wide] = [Level::baseline(), Level::new()].map(|level| {
                let mut fan = Fan {
                    level,
                    ..Fan::default()
                };
                fan.cast((&tree, &quads), origin, &frame, bundles, 1e4);
                let ray = |ray: usize| match fan.ray(ray) {
                    (way, End::Hit(distance, quad)) => (way, Some((distance.to_bits(), quad))),
                    (way, _) => (way, None),
                };
                (0..256).map(ray).collect::<Vec<_>>()
            });
            assert_eq!(narrow, wide);
            for (way, hit) in wide {
                let met = quads.iter().enumerate().filter_map(|(index, quad)| {
                    Some((quad.meets(origin, way, 1e4)?.to_bits(), index))
                });
                assert_eq!(hit.map(|hit| hit.1), met.min().map(|hit| hit.1));
                hits += usize::from(hit.is_some());
            }
        }
        assert!(hits > 1000, "{hits}");
    }
}
