//! Light that comes straight from lamps, texture lights and suns.

use super::Scenery;
use super::bunches::{Bunch, Bunches};
use super::culling::{Culling, Suns};
use super::emitters::Emitter;
use super::falloff::{self, Shares};
use super::keys::{Lamp, Style, Sun};
use super::layers::{Glow, Layers};
use super::options::LightQuality;
use super::polygon::{self, Aabb};
use super::rays::{GROUPS, Kind, Reach, Tracer, Wide, gated, lanes_of, masked};
use super::samples::Tile;
use super::surfaces::LIFT;
use crate::base::progress::Progress;
use farlands_goldsrc::lightmap::LUXEL;
use fixedbitset::FixedBitSet;
use glam::{Vec3A, Vec4};
use rayon::prelude::*;
use std::f32::consts::PI;

/// Tiles that one thread takes at a time. Neighbours are often in the shadow of the same wall.
const BATCH: usize = 64;
/// A piece of texture light is a point from this many of its radii away.
const POINT_LIKE: f32 = 5.0;
/// A bunch may be one from this many, if it is fainter still.
const NEAREST_BUNCH: f32 = 2.0;

/// How finely light is followed, in steps of a lightmap's byte.
#[derive(Clone, Copy)]
struct DirectQuality {
    /// A light that adds less is left out.
    faintest: f32,
    /// A piece of texture light that adds more casts two shadows instead of one.
    coarsest: f32,
    /// A bunch of texture lights that adds more is parted.
    strongest_bunch: f32,
    /// For a sun with `_spread`.
    sun_rays: usize,
}

pub fn light(
    scenery: &Scenery,
    (lamps, suns): (&[Lamp], &Suns),
    bunches: &Bunches,
    tiles: &[Tile],
    progress: &Progress,
) -> Vec<Layers<Glow>> {
    let (faintest, coarsest, strongest_bunch, sun_rays) = match scenery.settings.quality {
        LightQuality::Fast => (0.05, 32.0, 4.0, 8),
        LightQuality::Normal => (0.03, 8.0, 2.0, 32),
        LightQuality::Extra => (0.005, 2.0, 0.25, 32),
    };
    let quality = DirectQuality {
        faintest,
        coarsest,
        strongest_bunch,
        sun_rays,
    };
    let places = lamps.iter().map(|lamp| Aabb::at(lamp.position));
    let places: Vec<Aabb> = places
        .chain(
            bunches.all[..bunches.singles]
                .iter()
                .map(|bunch| bunch.emitter.bounds),
        )
        .collect();
    let culling = Culling::new(scenery.bsp, scenery.space, &places);
    let batch = |tiles: &[Tile]| {
        let mut lighter = Lighter {
            scenery,
            bunches,
            first_bunch: lamps.len(),
            quality,
            tracer: scenery.obstacles.tracer(),
            suspects: vec![u32::MAX; lamps.len() + bunches.all.len()],
            tile: &tiles[0],
            layers: Layers::default(),
            shares: [Vec4::ZERO; GROUPS],
            step: 0.0,
            clipped: Vec::new(),
        };
        let mut strong: Vec<(f32, usize)> = Vec::new();
        let lit = tiles.iter().map(|tile| {
            let glow = scenery.mesh.surfaces[tile.surface].steady_glow();
            (lighter.tile, lighter.step) = (tile, scenery.tone.step(glow));
            lighter.tracer.ignored = tile.ignored;
            suns.over(&tile.packet.bounds())
                .for_each(|sun| lighter.add_sun(sun));
            strong.clear();
            let seen = culling.lights_of(&tile.packet.bounds());
            let near_lamps = seen.ones().take_while(|&light| light < lamps.len());
            strong.extend(near_lamps.map(|light| (lighter.most_from_lamp(&lamps[light]), light)));
            bunches
                .roots
                .iter()
                .for_each(|&root| lighter.find_bunches(root, &seen, &mut strong));
            strong.retain(|&(most, _)| most > quality.faintest * lighter.step);
            // The strong come first: the brighter the tile, the less care the rest need.
            strong.sort_unstable_by_key(|&(most, light)| (!most.to_bits(), light));
            for (count, &(most, light)) in (1_usize..).zip(&strong) {
                if count.is_power_of_two() {
                    lighter.step = scenery.tone.step(glow + lighter.darkest());
                }
                match light.checked_sub(lamps.len()) {
                    _ if most < quality.faintest * lighter.step => break,
                    None => lighter.add_lamp(&lamps[light], light),
                    Some(bunch) => lighter.add_bunch(bunch),
                }
            }
            std::mem::take(&mut lighter.layers)
        });
        let lit: Vec<Layers<Glow>> = lit.collect();
        progress.advance(tiles.len());
        lit
    };
    tiles
        .par_chunks(BATCH)
        .with_max_len(1)
        .flat_map_iter(batch)
        .collect()
}

struct Lighter<'a> {
    scenery: &'a Scenery<'a>,
    bunches: &'a Bunches,
    /// Among the lights, of which the lamps come first.
    first_bunch: usize,
    quality: DirectQuality,
    tracer: Tracer<'a>,
    /// For each light, the quad that last hid it.
    suspects: Vec<u32>,
    tile: &'a Tile,
    layers: Layers<Glow>,
    shares: Shares,
    /// The light that changes the tile's darkest sample by one byte.
    step: f32,
    clipped: Vec<Vec3A>,
}

impl Lighter<'_> {
    fn darkest(&self) -> f32 {
        self.layers.get(0).map_or(0.0, |glow| {
            let groups = glow.0[..self.tile.normals.len()].iter();
            let brightest = groups.map(|light| light.x.max(light.y).max(light.z));
            brightest.fold(Vec4::MAX, Vec4::min).min_element()
        })
    }

    fn plane_normal(&self) -> Vec3A {
        self.scenery.mesh.surfaces[self.tile.surface].normal
    }

    /// A bound on the cosine at which light from a ball comes in.
    #[inline]
    fn most_facing(&self, centre: Vec3A, radius: f32, distance: f32) -> f32 {
        if !self.tile.is_flat {
            return 1.0;
        }
        let height = self.plane_normal().dot(centre - self.tile.packet.point(0)) + radius;
        (height / distance).clamp(0.0, 1.0)
    }

    fn most_from_lamp(&self, lamp: &Lamp) -> f32 {
        let distance = self
            .tile
            .packet
            .bounds()
            .nearest(lamp.position)
            .distance(lamp.position)
            .max(1.0);
        lamp.power.abs().max_element() * self.most_facing(lamp.position, 0.0, distance)
            / (distance * distance)
    }

    /// About the most light that a sample gets from a piece, and the piece's distance.
    #[inline]
    fn most_from_piece(&self, emitter: &Emitter, index: usize) -> (f32, f32) {
        let (piece, packet) = (&emitter.pieces[index], &self.tile.packet);
        let ahead = emitter.normal.dot(packet.centre - piece.middle)
            + emitter.normal.abs().dot(packet.reach)
            + emitter.thickness;
        let distance = packet.bounds().nearest(piece.middle).distance(piece.middle);
        let nearest = (distance - piece.radius).max(1.0);
        let off_axis = (ahead / nearest).clamp(0.0, 1.0);
        if ahead <= 0.0
            || emitter
                .emission
                .cone
                .is_some_and(|cone| off_axis <= cone.outer)
        {
            return (0.0, distance);
        }
        let rise =
            piece.radius * emitter.normal.cross(self.plane_normal()).length() + emitter.thickness;
        let facing = self.most_facing(piece.middle, rise, nearest);
        let seen = (piece.area * off_axis * facing / (PI * nearest * nearest)).min(1.0);
        (
            seen * piece.exposure * emitter.emission.power.max_element(),
            distance,
        )
    }

    fn add_lamp(&mut self, lamp: &Lamp, light: usize) {
        falloff::of_lamp(lamp, self.tile, &mut self.shares);
        self.add(lamp.power, lamp.style, lamp.position, Some(light));
    }

    /// Adds to `found` the largest bunches that vis shows whole and that are far enough to be points,
    /// each with the most that it can add.
    fn find_bunches(&self, index: usize, seen: &FixedBitSet, found: &mut Vec<(f32, usize)>) {
        let Bunch {
            emitter,
            members,
            halves,
        } = &self.bunches.all[index];
        let members = self.first_bunch + members.start..self.first_bunch + members.end;
        if !seen.contains_any_in_range(members.clone()) {
            return;
        }
        let (most, distance) = self.most_from_piece(emitter, 0);
        match halves {
            _ if most <= 0.0 => {}
            Some(halves)
                if distance < NEAREST_BUNCH * emitter.pieces[0].radius
                    || !seen.contains_all_in_range(members) =>
            {
                halves
                    .iter()
                    .for_each(|&half| self.find_bunches(half, seen, found));
            }
            _ => found.push((most, self.first_bunch + index)),
        }
    }

    fn add_bunch(&mut self, index: usize) {
        let Bunch {
            emitter, halves, ..
        } = &self.bunches.all[index];
        let is_too_strong = |_: &[usize; 2]| {
            let (most, distance) = self.most_from_piece(emitter, 0);
            let share = if distance < POINT_LIKE * emitter.pieces[0].radius {
                0.5
            } else {
                1.0
            };
            most > share * self.quality.strongest_bunch * self.step
        };
        match halves.filter(is_too_strong) {
            Some(halves) => halves.into_iter().for_each(|half| self.add_bunch(half)),
            None => self.add_piece((emitter, self.first_bunch + index), 0, None),
        }
    }

    /// `is_clear` says, once that is known, whether nothing is between the tile and the emitter.
    fn add_piece(
        &mut self,
        (emitter, light): (&Emitter, usize),
        index: usize,
        mut is_clear: Option<bool>,
    ) {
        let (piece, (most, distance)) =
            (&emitter.pieces[index], self.most_from_piece(emitter, index));
        if most <= 0.0 {
            return;
        }
        let is_near = distance < POINT_LIKE * piece.radius && !piece.corners.is_empty();
        if piece.halves > 0 {
            let is_strong = most > self.quality.coarsest * self.step;
            let is_uneven = emitter.emission.cone.is_some() || piece.exposure < 0.99;
            let needs_halves =
                (is_near && is_uneven && most > 0.1 * self.quality.coarsest * self.step)
                    || (is_strong
                        && !*is_clear.get_or_insert_with(|| {
                            self.tracer.is_clear(&self.tile.packet, &emitter.bounds)
                        }));
            if needs_halves {
                return (0..2).for_each(|half| {
                    self.add_piece((emitter, light), piece.halves + half, is_clear)
                });
            }
        }
        let (mut target, mut corners) = (piece.target, &piece.corners[..]);
        if is_near && self.tile.is_flat {
            let (normal, sample) = (self.plane_normal(), self.tile.packet.point(0));
            let height = |point: Vec3A| normal.dot(point - sample);
            if corners.iter().any(|&corner| height(corner) < 0.0) {
                polygon::clip_into(corners, height, &mut self.clipped);
                corners = &self.clipped;
                target = polygon::measure(corners).1 + emitter.normal * LIFT;
            }
        }
        let steps = self.scenery.mesh.surfaces[self.tile.surface].grid.steps;
        let texel: f32 = steps
            .iter()
            .map(|step| step.dot(emitter.normal).abs() / LUXEL as f32)
            .sum();
        let gap = (emitter.emission.gap * texel - 0.04).max(0.04);
        falloff::of_piece(
            (emitter, piece),
            is_near.then_some(corners),
            self.tile,
            gap,
            &mut self.shares,
        );
        let shadowed = Some(light).filter(|_| is_clear != Some(true));
        self.add(
            emitter.emission.power,
            emitter.emission.style,
            target,
            shadowed,
        );
    }

    /// Adds the shares of a light's power. Its number is given if something may hide it.
    #[inline]
    fn add(&mut self, power: Vec3A, style: Style, target: Vec3A, light: Option<usize>) {
        let packet = &self.tile.packet;
        let shares = &self.shares[..packet.offsets.len()];
        let wanted = shares.iter().rev().fold(0, |mask, share| {
            mask << 4 | share.cmpgt(Vec4::ZERO).bitmask()
        });
        let Reach { lit, filtered } = match light {
            _ if wanted == 0 => return,
            Some(light) => self.tracer.reach(
                packet,
                wanted & packet.all(),
                target,
                &mut self.suspects[light],
            ),
            None => Reach {
                lit: wanted,
                filtered: 0,
            },
        };
        if lit == 0 {
            return;
        }
        // Spare lanes follow the last sample, so that they never count as the darkest.
        let spare = if lit >> (packet.count - 1) & 1 == 1 {
            !packet.all()
        } else {
            0
        };
        let (glow, wide_power) = (self.layers.of(style), Wide::splat(power));
        for (group, (sum, &share)) in glow.0.iter_mut().zip(shares).enumerate() {
            sum.add_scaled(&wide_power, masked(share, (lit | spare) & !filtered, group));
        }
        for lane in lanes_of(lit & filtered) {
            if let Some(filter) = self.tracer.filter_between(packet.point(lane), target)
                && let Some(style) = gated(style, filter.gate)
            {
                let light = power * filter.tint * shares[lane / 4][lane % 4];
                self.layers.of(style).add_to_lane(lane, light);
            }
        }
    }

    fn add_sun(&mut self, sun: &Sun) {
        const GOLDEN_ANGLE: f32 = 2.399_963;
        let tile = self.tile;
        if sun.colour == Vec3A::ZERO {
            return;
        }
        let rays = if sun.spread > 0.0 {
            self.quality.sun_rays
        } else {
            1
        };
        let ((right, up), rim) = (sun.towards.any_orthonormal_pair(), sun.spread.cos());
        for ray in 0..rays {
            // The sun's disc is brightest in its middle, and dark at its rim.
            let cosine = rim + (1.0 - rim) * ((ray as f32 + 0.5) / rays as f32).sqrt();
            let (y, x) = (ray as f32 * GOLDEN_ANGLE).sin_cos();
            let way = sun.towards * cosine
                + (right * x + up * y) * (1.0 - cosine * cosine).max(0.0).sqrt();
            for (group, normals) in tile.normals.iter().enumerate() {
                let facing = normals.dot(&Wide::splat(way));
                let shares = facing * tile.fade.factor(facing) / rays as f32;
                for lane in lanes_of(facing.cmpgt(Vec4::splat(1e-4)).bitmask() << (4 * group)) {
                    let hit = self.tracer.first_hit(tile.packet.point(lane), way);
                    if hit.is_some_and(|(_, quad)| quad.kind == Kind::Sky)
                        && let Some(filter) = self.tracer.filter(self.tracer.passed.len())
                        && let Some(style) = gated(sun.style, filter.gate)
                    {
                        let light = sun.colour * filter.tint * shares[lane % 4];
                        self.layers.of(style).add_to_lane(lane, light);
                    }
                }
            }
        }
    }
}
