//! Texture lights, each a tree of ever smaller pieces.

use super::Scenery;
use super::keys::Emission;
use super::polygon::{self, Aabb};
use super::rays::Stack;
use super::surfaces::{LIFT, Surface};
use farlands_goldsrc::lightmap::LUXEL;
use glam::Vec3A;
use rayon::prelude::*;

const DEEPEST: u32 = 10;
/// Map units between the two sides of a glowing liquid.
const LIQUID_SKIN: f32 = 1.0;

pub struct Piece {
    pub corners: Vec<Vec3A>,
    pub middle: Vec3A,
    pub radius: f32,
    pub area: f32,
    /// The share of it that is not inside a solid.
    pub exposure: f32,
    /// A free point just in front of it, for shadow rays.
    pub target: Vec3A,
    /// The index of the first of its two halves; 0 if it has none.
    pub halves: usize,
}

pub struct Emitter {
    pub emission: Emission,
    pub normal: Vec3A,
    /// Map units that a part of it may be off its plane: 0, but for a bunch.
    pub thickness: f32,
    /// The whole face first.
    pub pieces: Vec<Piece>,
    /// Round every target.
    pub bounds: Aabb,
}

impl Emitter {
    pub fn all(scenery: &Scenery) -> Vec<Self> {
        let emitters = |stack: &mut Stack, surface: &Surface| {
            let Some(emission) = surface
                .emission
                .filter(|light| !light.is_faint() && light.power != Vec3A::ZERO)
            else {
                return Vec::new();
            };
            let material = &scenery.materials[surface.material];
            let usual = scenery.settings.texture_chop * surface.grid.spacing() / LUXEL as f32
                * material.chop_scale;
            // A cone's edge must be followed across the face too.
            let finest =
                emission.chop.unwrap_or(usual) * if emission.cone.is_some() { 0.25 } else { 1.0 };
            let front = polygon::simplified(&surface.corners, 0.05);
            let back = front
                .iter()
                .rev()
                .map(|&corner| corner - surface.normal * LIQUID_SKIN)
                .collect();
            // The engine draws an entity's liquid from both sides.
            let sides = if surface.body > 0 && material.kind.is_liquid {
                2
            } else {
                1
            };
            [(front, surface.normal), (back, -surface.normal)]
                .into_iter()
                .take(sides)
                .map(|(corners, normal)| {
                    Self::new(scenery, emission, (corners, normal), finest, stack)
                })
                .filter(|emitter| emitter.pieces[0].exposure > 0.0)
                .collect()
        };
        let surfaces = scenery.mesh.surfaces.par_iter().with_min_len(256);
        surfaces
            .map_init(Stack::default, emitters)
            .flatten_iter()
            .collect()
    }

    fn new(
        scenery: &Scenery,
        emission: Emission,
        (corners, normal): (Vec<Vec3A>, Vec3A),
        finest: f32,
        stack: &mut Stack,
    ) -> Self {
        let bounds = Aabb::of(corners.iter().map(|&corner| corner + normal * LIFT));
        let mut emitter = Self {
            emission,
            normal,
            thickness: 0.0,
            pieces: vec![Piece::new(corners, normal)],
            bounds,
        };
        let branch = scenery.space.branch(&bounds);
        emitter.refine(0, (finest, DEEPEST), &mut |point| {
            scenery.space.is_free(&branch, point, stack)
        });
        emitter
    }

    fn refine(
        &mut self,
        index: usize,
        (finest, levels): (f32, u32),
        is_free: &mut impl FnMut(Vec3A) -> bool,
    ) {
        let piece = &self.pieces[index];
        let longest = polygon::edges(&piece.corners).map(|(a, b)| b - a);
        let longest = longest
            .max_by_key(|side| side.length_squared().to_bits())
            .unwrap_or_default();
        let (target, middle) = (piece.target, piece.middle);
        if levels == 0 || longest.length().max(piece.radius * 1.4) <= finest * 1.01 {
            let inner = piece
                .corners
                .iter()
                .map(|&corner| target + (corner - middle) * 0.6);
            let free: Vec<Vec3A> = [target]
                .into_iter()
                .chain(inner)
                .filter(|&point| is_free(point))
                .collect();
            let piece = &mut self.pieces[index];
            piece.exposure = free.len() as f32 / (1 + piece.corners.len()) as f32;
            piece.target = free.first().copied().unwrap_or(target);
            return;
        }
        let halves = [longest, -longest].map(|way| {
            Piece::new(
                polygon::clipped(&piece.corners, |point| way.dot(point - middle)),
                self.normal,
            )
        });
        let first = self.pieces.len();
        self.pieces.extend(halves);
        (first..first + 2).for_each(|half| self.refine(half, (finest, levels - 1), is_free));
        let [a, b] = [first, first + 1].map(|half| {
            let half = &self.pieces[half];
            (half.area * half.exposure, half.target)
        });
        let piece = &mut self.pieces[index];
        piece.halves = first;
        piece.exposure = (a.0 + b.0) / piece.area.max(1e-6);
        if !is_free(target) {
            piece.target = if a.0 > b.0 { a.1 } else { b.1 };
        }
    }
}

impl Piece {
    fn new(corners: Vec<Vec3A>, normal: Vec3A) -> Self {
        let (area, middle) = polygon::measure(&corners);
        Self {
            radius: corners
                .iter()
                .map(|corner| corner.distance(middle))
                .fold(0.0, f32::max),
            corners,
            middle,
            area,
            exposure: 1.0,
            target: middle + normal * LIFT,
            halves: 0,
        }
    }
}
