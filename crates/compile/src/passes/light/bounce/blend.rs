//! Spreads the probes' light over the samples. A sample's share depends only on where it is and
//! on what it sees, so there is no seam between faces and no light through a wall.

use super::patches::Patch;
use crate::passes::light::Scenery;
use crate::passes::light::layers::{Glow, Layers};
use crate::passes::light::polygon::Aabb;
use crate::passes::light::rays::{Bvh, GROUPS, Tracer, Wide, masked};
use crate::passes::light::samples::Tile;
use glam::{Vec3A, Vec4};
use rayon::prelude::*;

/// Patches from a probe to where its say ends.
const RADIUS: f32 = 1.4;
/// The cosine between normals under which a probe has no say.
const SIDEWAYS: f32 = 0.6;
/// Map units between parallel surfaces from which they share no probes.
const LEDGE: f32 = 4.0;
/// The say that a hidden probe keeps, for samples that see none.
const HIDDEN_SAY: f32 = 1e-5;
/// A style's light under this could not change a byte.
const INVISIBLE: f32 = 0.02;

struct Probe {
    patch: usize,
    position: Vec3A,
    normal: Vec3A,
    radius: f32,
    /// Its patch's share of a whole one.
    weight: f32,
    light: Layers<Vec3A>,
}

pub struct Probes {
    list: Vec<Probe>,
    tree: Bvh,
}

impl Probes {
    /// They have no light yet.
    pub(super) fn new(patches: &[Patch]) -> Self {
        let probe = |(index, patch): (usize, &Patch)| {
            // A small patch speaks for a small area, so that fine detail keeps its own shade.
            let length = patch.length.clamp(0.5 * patch.size, patch.size);
            patch.probe.map(|spot| Probe {
                patch: index,
                position: spot.position,
                normal: spot.normal,
                radius: RADIUS * length,
                weight: (patch.area / (length * length)).max(0.02),
                light: Layers::default(),
            })
        };
        let list: Vec<Probe> = patches.iter().enumerate().filter_map(probe).collect();
        let bounds = |probe: &Probe| {
            // It has a say only near its own plane, or on a curve.
            let reach = (1.0 - probe.normal * probe.normal)
                .max(Vec3A::splat(0.1))
                .powf(0.5)
                * probe.radius;
            Aabb {
                min: probe.position - reach,
                max: probe.position + reach,
            }
        };
        Self {
            tree: Bvh::new(list.iter().map(bounds)),
            list,
        }
    }

    /// With the light of each patch.
    pub(super) fn lit(mut self, mut light: Vec<Layers<Vec3A>>) -> Self {
        for probe in &mut self.list {
            probe.light = std::mem::take(&mut light[probe.patch]);
            probe
                .light
                .0
                .retain(|(style, light)| *style == 0 || light.max_element() > INVISIBLE);
        }
        self
    }

    pub fn add_to(&self, scenery: &Scenery, tiles: &[Tile], light: &mut [Layers<Glow>]) {
        let memory = || (scenery.obstacles.tracer(), Vec::new());
        let tiles = tiles.par_iter().zip(light).with_min_len(64);
        tiles.for_each_init(memory, |(tracer, says), (tile, layers)| {
            let normal = scenery.mesh.surfaces[tile.surface].normal;
            self.weigh(tile, normal, tracer, says);
            let mut totals = [Vec4::splat(1e-20); GROUPS];
            for (_, say) in says.iter() {
                totals
                    .iter_mut()
                    .zip(say)
                    .for_each(|(total, say)| *total += say);
            }
            let totals = totals.map(Vec4::recip);
            for (probe, say) in says.iter() {
                for &(style, light) in &probe.light.0 {
                    let sums = layers.of(style).0.iter_mut().take(tile.normals.len());
                    for ((sum, say), total) in sums.zip(say).zip(&totals) {
                        sum.add_scaled(&Wide::splat(light), say * total);
                    }
                }
            }
        });
    }

    /// Replaces `says` with the probes near a tile, and the say of each at every sample.
    fn weigh<'a>(
        &'a self,
        tile: &Tile,
        normal: Vec3A,
        tracer: &mut Tracer,
        says: &mut Vec<(&'a Probe, [Vec4; GROUPS])>,
    ) {
        says.clear();
        self.tree
            .touching(&tile.packet.bounds(), &mut tracer.stack, |index| {
                let probe = &self.list[index];
                if probe.normal.dot(normal) > if tile.is_flat { SIDEWAYS } else { 0.0 } {
                    let is_level = tile.is_flat && probe.normal == normal;
                    let say = if is_level {
                        probe.say_on_level(tile)
                    } else {
                        probe.say(tile)
                    };
                    says.extend(say.map(|say| (probe, say)));
                }
                true
            });
        let region = Aabb::of(says.iter().map(|(probe, _)| probe.position));
        if !tracer.has_wall_between(&tile.packet, normal, &region) {
            return;
        }
        for (probe, say) in says.iter_mut() {
            // Only the samples that it has a say at matter, and they are soon all hidden.
            let groups = say[..tile.normals.len()].iter().rev();
            let wanted = groups.fold(0, |mask, say| mask << 4 | say.cmpgt(Vec4::ZERO).bitmask());
            let hidden = tracer.walled_off(&tile.packet, wanted, normal, probe.position);
            if hidden != 0 {
                for (group, say) in say.iter_mut().enumerate() {
                    *say = masked(*say, !hidden, group) + *say * HIDDEN_SAY;
                }
            }
        }
    }
}

impl Probe {
    /// [`Probe::say`] for a flat tile that faces as the probe does, which most are.
    #[inline]
    fn say_on_level(&self, tile: &Tile) -> Option<[Vec4; GROUPS]> {
        let (packet, inverse) = (&tile.packet, 1.0 / (self.radius * self.radius));
        let ledge = self.normal.dot(self.position - packet.point(0));
        let level = (1.0 - SIDEWAYS) * (1.0 - ledge * ledge / (LEDGE * LEDGE));
        if level <= 0.0
            || packet
                .bounds()
                .nearest(self.position)
                .distance_squared(self.position)
                * inverse
                >= 1.0
        {
            return None;
        }
        let (position, weight) = (
            Wide::splat(self.position - packet.centre),
            level * level * self.weight,
        );
        let (mut says, mut most) = ([Vec4::ZERO; GROUPS], Vec4::ZERO);
        for (say, offset) in says.iter_mut().zip(&packet.offsets) {
            let way = position - *offset;
            let near = (1.0 - way.dot(&way) * inverse).max(Vec4::ZERO);
            *say = near * near * near * weight;
            most = most.max(near);
        }
        most.cmpgt(Vec4::ZERO).any().then_some(says)
    }

    #[inline]
    fn say(&self, tile: &Tile) -> Option<[Vec4; GROUPS]> {
        let (position, own_normal) = (
            Wide::splat(self.position - tile.packet.centre),
            Wide::splat(self.normal),
        );
        let (mut says, mut most) = ([Vec4::ZERO; GROUPS], Vec4::ZERO);
        for ((say, offset), normal) in says.iter_mut().zip(&tile.packet.offsets).zip(&tile.normals)
        {
            let way = position - *offset;
            let (distance_squared, cosine) = (way.dot(&way), normal.dot(&own_normal));
            let near =
                (1.0 - distance_squared * (1.0 / (self.radius * self.radius))).max(Vec4::ZERO);
            let alike = (cosine - SIDEWAYS).max(Vec4::ZERO);
            // On an even curve the two heights cancel; on any other they may differ a little.
            let ledge = (way.dot(normal) + way.dot(&own_normal)) * 0.5;
            let allowed = LEDGE * LEDGE + 0.5 * distance_squared * (1.0 - cosine).max(Vec4::ZERO);
            let level = (1.0 - ledge * ledge / allowed).max(Vec4::ZERO);
            let root = near * alike * level;
            *say = root * root * near * self.weight;
            most = most.max(*say);
        }
        (most.max_element() > 0.0).then_some(says)
    }
}
