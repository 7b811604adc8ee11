//! Every face's light in one picture. Faces with styles come first, and are mixed anew as those change.

use crate::gpu::Gpu;
use farlands_goldsrc::bsp::{Bsp, Face};
use farlands_goldsrc::lightmap::Extents;
use std::cmp::Reverse;

const NO_STYLE: u8 = 255;
/// Styles from here up belong to single lights.
const FIRST_SWITCHED: usize = 32;
/// The picture holds half the light; this shows a texture as it is.
const FULLBRIGHT: [u8; 4] = [128, 128, 128, 255];
/// Luxels; no engine takes a longer face.
const LONGEST: u32 = 129;

#[derive(Clone, Copy)]
pub struct Place {
    pub corner: [u32; 2],
    pub extents: Extents,
}

pub struct Lightmaps {
    pub texture: wgpu::Texture,
    /// For each face; `None` for one that shows the first luxel, which is fullbright.
    pub places: Vec<Option<Place>>,
    /// The faces whose light changes, and the rows that hold them.
    changing: (Vec<usize>, Vec<[u8; 4]>),
    /// For each style, its brightness in each tenth of a second.
    patterns: Vec<Vec<f32>>,
    /// From light to half its [`brightness`].
    curve: Vec<u8>,
}

/// What a texture is multiplied by under some light, which is lifted as the game's gamma lifts it.
pub fn brightness(light: u16) -> f32 {
    300.0 / 255.0 * (f32::from(light) / 255.0).powf(0.8)
}

/// The game's twelve styles are in its code, and not in the map. These are of the same kinds.
fn usual_pattern(style: usize) -> Vec<f32> {
    let chance = |tenth: usize| (((tenth * 31 + style * 7).pow(3) % 101) as f32) / 100.0;
    let pulse = |tenths: usize, depth: f32| {
        (0..tenths)
            .map(|tenth| 1.0 - depth * (tenth as f32 / tenths as f32 * std::f32::consts::TAU).cos())
            .collect()
    };
    match style {
        1 | 6 => (0..23).map(|tenth| 0.95 + 0.25 * chance(tenth)).collect(),
        2 => pulse(51, 1.0),
        5 => pulse(34, 0.6),
        11 => pulse(35, 0.7),
        3 | 7 | 8 | 10 | 12 => (0..31)
            .map(|tenth| if chance(tenth) < 0.3 { 0.15 } else { 1.0 })
            .collect(),
        4 => vec![1.0, 0.0],
        9 => [[0.0; 8], [2.0; 8]].concat(),
        _ => vec![1.0],
    }
}

fn patterns(bsp: &Bsp) -> Vec<Vec<f32>> {
    let mut patterns: Vec<Vec<f32>> = (0..=usize::from(NO_STYLE)).map(usual_pattern).collect();
    for light in bsp
        .entities
        .iter()
        .filter(|entity| entity.class().starts_with(b"light"))
    {
        if let Some(pattern) = patterns
            .get_mut(light.integer("style") as usize)
            .filter(|_| light.integer("style") as usize >= FIRST_SWITCHED)
        {
            // `a` is dark, `m` is as compiled, and the first flag starts a light switched off.
            let letters = if light.integer("spawnflags") & 1 == 1 {
                b"a"
            } else {
                light
                    .get("pattern")
                    .filter(|letters| !letters.is_empty())
                    .unwrap_or(b"m")
            };
            *pattern = letters
                .iter()
                .map(|letter| f32::from(letter.clamp(&b'a', &b'z') - b'a') / 12.0)
                .collect();
        }
    }
    patterns
}

fn styles(face: &Face) -> impl Iterator<Item = usize> {
    face.styles
        .into_iter()
        .take_while(|&style| style != NO_STYLE)
        .map(usize::from)
}

impl Lightmaps {
    pub fn new(gpu: &Gpu, bsp: &Bsp) -> Self {
        let patterns = patterns(bsp);
        let changes =
            |index: usize| styles(&bsp.faces[index]).any(|style| patterns[style].len() > 1);
        let sized = |(index, face): (usize, &Face)| {
            bsp.page_block(face)
                .filter(|size| {
                    !bsp.lighting.is_empty() && size.iter().all(|side| (1..=LONGEST).contains(side))
                })
                .map(|size| (index, size))
        };
        let mut blocks: Vec<(usize, [u32; 2])> =
            bsp.faces.iter().enumerate().filter_map(sized).collect();
        blocks.sort_by_cached_key(|&(index, [_, height])| (!changes(index), Reverse(height)));
        let (area, longest) = (
            blocks
                .iter()
                .map(|(_, size)| u64::from(size[0] * size[1]))
                .sum::<u64>(),
            gpu.device.limits().max_texture_dimension_2d,
        );
        let width = (area.isqrt() as u32)
            .next_power_of_two()
            .clamp(256, longest);

        let (mut places, mut changing) = (vec![None; bsp.faces.len()], (Vec::new(), 0));
        let (mut corner, mut bottom) = ([2, 0], 2);
        for (index, size) in blocks {
            if corner[0] + size[0] > width {
                corner = [0, bottom];
            }
            if corner[1] + size[1] > longest {
                break;
            }
            places[index] = Some(Place {
                corner,
                extents: bsp.extents(&bsp.faces[index]),
            });
            (corner[0], bottom) = (corner[0] + size[0], bottom.max(corner[1] + size[1]));
            if changes(index) {
                changing.0.push(index);
                changing.1 = bottom;
            }
        }
        let curve = (0..1024_u16)
            .map(|light| (255.0 / 2.0 * brightness(light)).round() as u8)
            .collect();
        let mut lightmaps = Self {
            texture: gpu.texture([width, bottom, 1], 1),
            places,
            changing: (changing.0, Vec::new()),
            patterns,
            curve,
        };
        let mut pixels = vec![FULLBRIGHT; (width * bottom) as usize];
        (0..bsp.faces.len()).for_each(|face| lightmaps.mix(bsp, face, 0, &mut pixels));
        gpu.fill(&lightmaps.texture, 0, 0, &pixels);
        lightmaps.changing.1 = pixels[..(width * changing.1) as usize].to_vec();
        lightmaps
    }

    fn mix(&self, bsp: &Bsp, index: usize, tenth: u64, pixels: &mut [[u8; 4]]) {
        let (Some(place), face) = (self.places[index], &bsp.faces[index]) else {
            return;
        };
        let ([width, height], [left, top]) = (
            place.extents.size.map(|side| side as usize),
            place.corner.map(|at| at as usize),
        );
        let stored = usize::try_from(face.lightmap)
            .ok()
            .and_then(|offset| bsp.lighting.get(offset..))
            .unwrap_or_default();
        let brightness = |style: usize| {
            self.patterns[style][(tenth % self.patterns[style].len() as u64) as usize]
        };
        let layers: Vec<(f32, &[u8])> = styles(face)
            .map(brightness)
            .zip(stored.chunks_exact(3 * width * height))
            .collect();
        for luxel in 0..width * height {
            let [red, green, blue] = [0, 1, 2].map(|channel| {
                let light: f32 = layers
                    .iter()
                    .map(|(brightness, layer)| brightness * f32::from(layer[3 * luxel + channel]))
                    .sum();
                self.curve[(light as usize).min(self.curve.len() - 1)]
            });
            pixels[(top + luxel / width) * self.texture.width() as usize + left + luxel % width] =
                [red, green, blue, 255];
        }
    }

    pub fn advance(&mut self, gpu: &Gpu, bsp: &Bsp, tenth: u64) {
        let mut pixels = std::mem::take(&mut self.changing.1);
        self.changing
            .0
            .iter()
            .for_each(|&face| self.mix(bsp, face, tenth, &mut pixels));
        if !pixels.is_empty() {
            gpu.fill(&self.texture, 0, 0, &pixels);
        }
        self.changing.1 = pixels;
    }
}
