//! `zhlt_embedlightmap`. The engine ignores the lightmaps of see-through entities, so their light
//! is painted into a copy of each face's texture.

use super::keys::{Body, EntityList, HOLE};
use super::lightmaps::Lightmap;
use farlands_goldsrc::bsp::{Bsp, TexInfo};
use farlands_goldsrc::lightmap::{Extents, LUXEL};
use farlands_goldsrc::{Pixels, Texture};
use glam::{Vec2, Vec3A};
use rayon::prelude::*;
use std::hash::BuildHasher;

/// The lightmap byte under which engines from before the 25th anniversary draw a texture as it is.
const FULL_LIGHT: f32 = 188.0;
/// With that, SDHLT's default for painting light in. Both are kept so that maps look as they were tuned.
const LIGHT_GAMMA: f32 = 1.05;
/// Past this, a texinfo's number does not fit a baked texture's name.
const MOST_TEXINFOS: u32 = 100_000;

/// Gives faces back the textures that they had before baking, and drops the baked ones.
pub fn undo(bsp: &mut Bsp) {
    let replaced = |texture: &Option<Texture>| texture.as_ref()?.kind().baked_from;
    let textures = bsp
        .textures
        .iter()
        .rposition(|texture| replaced(texture).is_none())
        .map_or(0, |last| last + 1);
    let texinfos = bsp
        .texinfos
        .iter()
        .rposition(|info| (info.texture as usize) < textures)
        .map_or(0, |last| last + 1);
    let original = |texinfo: u32| match bsp.texinfos[texinfo as usize].texture as usize {
        texture if texture < textures => Some(texinfo),
        texture => replaced(bsp.textures.get(texture)?).filter(|&own| (own as usize) < texinfos),
    };
    let originals: Option<Vec<u32>> = bsp
        .faces
        .iter()
        .map(|face| original(face.texinfo))
        .collect();
    let is_tidy = bsp.texinfos[..texinfos]
        .iter()
        .all(|info| (info.texture as usize) < textures);
    if let Some(originals) = originals.filter(|_| is_tidy) {
        bsp.faces
            .iter_mut()
            .zip(originals)
            .for_each(|(face, texinfo)| face.texinfo = texinfo);
        bsp.texinfos.truncate(texinfos);
        bsp.textures.truncate(textures);
    }
}

/// The faces that are to be baked, each with the texels along one new pixel.
pub fn wanted(
    bsp: &Bsp,
    bodies: &[Body],
    list: &EntityList,
    textures: &[Texture],
) -> Vec<(usize, u32)> {
    const KEY: &str = "zhlt_embedlightmapresolution";
    let mut wanted = Vec::new();
    for body in bodies
        .iter()
        .filter(|body| body.model > 0 && body.owns_model)
    {
        let keys = list.at(body.entity);
        if keys.entity.integer("zhlt_embedlightmap") == 0 {
            continue;
        }
        let coarseness = match keys.entity.integer(KEY) {
            0 => 1,
            step @ (1 | 2 | 4 | 8 | 16) => step as u32,
            _ => {
                keys.refuse(KEY.as_bytes(), "1, 2, 4, 8 or 16; it is taken as 1");
                1
            }
        };
        let can_bake = |&index: &usize| {
            let face = &bsp.faces[index];
            let texinfo = &bsp.texinfos[face.texinfo as usize];
            let has_pixels = textures
                .get(texinfo.texture as usize)
                .is_some_and(|t| t.pixels.is_some());
            let is_small = bsp.extents(face).size.iter().all(|&side| side <= 65);
            has_pixels
                && is_small
                && texinfo.flags & TexInfo::SPECIAL == 0
                && face.texinfo < MOST_TEXINFOS
        };
        let faces = bsp.models[body.model]
            .faces
            .clone()
            .map(|face| face as usize);
        wanted.extend(faces.filter(can_bake).map(|face| (face, coarseness)));
    }
    wanted
}

/// Gives each wanted face its baked texture, and a lightmap of the size that it then needs.
pub fn bake(
    bsp: &mut Bsp,
    wanted: &[(usize, u32)],
    textures: &[Texture],
    lightmaps: &mut [Lightmap],
) {
    let baked = |&(index, coarseness): &(usize, u32)| {
        let face = &bsp.faces[index];
        let source = &textures[bsp.texinfos[face.texinfo as usize].texture as usize];
        let canvas = Canvas {
            source,
            pixels: source.pixels.as_ref()?,
            extents: bsp.extents(face),
            lightmap: &lightmaps[index],
            coarseness,
        };
        Some((index, coarseness, canvas.paint(face.texinfo)))
    };
    let all: Vec<(usize, u32, Texture)> = wanted.par_iter().filter_map(baked).collect();
    for (index, coarseness, texture) in all {
        let (old, old_extents) = (
            bsp.texinfos[bsp.faces[index].texinfo as usize],
            bsp.extents(&bsp.faces[index]),
        );
        bsp.faces[index].texinfo = bsp.texinfos.len() as u32;
        bsp.texinfos.push(TexInfo {
            axes: old.axes.map(|axis| axis.map(|n| n / coarseness as f32)),
            texture: bsp.textures.len() as u32,
            ..old
        });
        bsp.textures.push(Some(texture));
        let new = bsp.extents(&bsp.faces[index]);
        for (_, luxels) in &mut lightmaps[index].layers {
            let old_luxel = |axis: usize, luxel: u32| {
                let old =
                    (new.first[axis] + luxel as i32) * coarseness as i32 - old_extents.first[axis];
                old.clamp(0, old_extents.size[axis] as i32 - 1) as u32
            };
            let at = |i: u32| {
                old_luxel(1, i / new.size[0]) * old_extents.size[0] + old_luxel(0, i % new.size[0])
            };
            *luxels = (0..new.size[0] * new.size[1])
                .map(|i| luxels[at(i) as usize])
                .collect();
        }
    }
}

struct Canvas<'a> {
    source: &'a Texture,
    pixels: &'a Pixels,
    extents: Extents,
    lightmap: &'a Lightmap,
    coarseness: u32,
}

impl Canvas<'_> {
    fn paint(&self, texinfo: u32) -> Texture {
        let is_masked = self.source.kind().is_masked;
        let step = self.coarseness as i32;
        let texels = self
            .extents
            .size
            .map(|luxels| (luxels as i32 - 1) * LUXEL as i32);
        // Sides are powers of two, or the engine would blur the picture to make them so.
        let sides = texels.map(|texels| ((texels / step + 4) as u32).next_power_of_two().max(16));
        // The picture repeats, and the face lies in the middle of one repeat.
        let texel = |axis: usize, pixel: u32| {
            let spare = (sides[axis] as i32 - texels[axis] / step) / 2;
            let first = self.extents.first[axis] * LUXEL as i32 / step - spare;
            (first + (pixel as i32 - first).rem_euclid(sides[axis] as i32)) * step
        };
        let steady = self.lightmap.layers.first().filter(|layer| layer.0 == 0);
        let light =
            |rgb: &[u8; 3]| (Vec3A::from(rgb.map(f32::from)) / FULL_LIGHT).powf(LIGHT_GAMMA);
        let light: Vec<Vec3A> = steady
            .iter()
            .flat_map(|layer| &layer.1)
            .map(light)
            .collect();
        let colour = |x: u32, y: u32| {
            let corner = [texel(0, x), texel(1, y)];
            let (mut sum, mut count) = (Vec3A::ZERO, 0);
            for i in 0..step * step {
                let [s, t] = [
                    (corner[0] + i % step, self.source.width),
                    (corner[1] + i / step, self.source.height),
                ]
                .map(|(texel, side)| texel.rem_euclid(side as i32) as usize);
                let index = self.pixels.mips[0][t * self.source.width as usize + s];
                if !is_masked || index != HOLE {
                    let rgb = self
                        .pixels
                        .palette
                        .get(usize::from(index))
                        .copied()
                        .unwrap_or_default();
                    (sum, count) = (sum + Vec3A::from(rgb.map(f32::from)), count + 1);
                }
            }
            let middle = Vec2::from(corner.map(|n| n as f32)) + step as f32 / 2.0;
            let lit = sum / count as f32 * self.light_at(&light, middle) + 0.5;
            (2 * count >= step * step).then(|| lit.to_array().map(|n| n as u8))
        };
        let mut texture = Texture::paint_with_holes(b"", sides[0], sides[1], colour);
        // Other compilers and editors read the same names, with the texinfo that was replaced.
        // The engine keeps textures from one map to the next by name, so the name must tell them apart.
        let content = texture
            .pixels
            .as_ref()
            .map(|pixels| (&pixels.mips[0], &pixels.palette));
        let hash = rustc_hash::FxBuildHasher.hash_one(content);
        texture.name = format!("{}_rad{texinfo:05}", if is_masked { '{' } else { '_' }).into();
        texture.name.extend(
            (0..5).map(|i| b"abcdefghijklmnopqrstuvwxyz012345"[(hash >> (5 * i)) as usize % 32]),
        );
        texture
    }

    fn light_at(&self, light: &[Vec3A], texel: Vec2) -> Vec3A {
        let [width, height] = self.extents.size.map(|side| side as usize);
        let last = Vec2::new(width as f32, height as f32) - 1.0;
        let place = (texel / LUXEL as f32 - Vec2::from(self.extents.first.map(|n| n as f32)))
            .clamp(Vec2::ZERO, last);
        let at = |right: usize, down: usize| {
            let (column, row) = (
                (place.x as usize + right).min(width - 1),
                (place.y as usize + down).min(height - 1),
            );
            light.get(row * width + column).copied().unwrap_or_default()
        };
        let row = |down: usize| at(0, down).lerp(at(1, down), place.x.fract());
        row(0).lerp(row(1), place.y.fract())
    }
}
