//! A map's textures. Those of one size share an array, and so one draw.

use crate::gpu::Gpu;
use crate::pipelines::Layouts;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Frame, Texture, TextureKind};
use std::collections::BTreeMap;

/// Pixels along the placeholder.
const PLACEHOLDER: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Finish {
    Plain,
    Masked,
    Liquid,
    Sky,
    Unseen,
}

pub struct Picture {
    pub finish: Finish,
    pub size: [u32; 2],
    pub array: usize,
    /// The layer of each of its frames.
    frames: Vec<u32>,
}

pub struct Pictures {
    /// For each of the BSP's textures, and then the placeholder.
    pub all: Vec<Picture>,
    pub arrays: Vec<wgpu::BindGroup>,
}

fn finish(name: &[u8]) -> Finish {
    match TextureKind::of(name) {
        kind if kind.is_masked => Finish::Masked,
        kind if kind.is_turbulent || kind.is_quake_liquid => Finish::Liquid,
        kind if kind.is_sky() => Finish::Sky,
        kind if kind.is_trigger => Finish::Unseen,
        _ => Finish::Plain,
    }
}

/// `None` if it has no pixels, or not those that its size calls for.
fn colours(texture: &Texture, longest: u32) -> Option<Vec<[u8; 4]>> {
    let fits = [texture.width, texture.height]
        .iter()
        .all(|side| (1..=longest).contains(side));
    let pixels = texture.pixels.as_ref().filter(|pixels| {
        fits && pixels.mips[0].len() == (texture.width * texture.height) as usize
    })?;
    let is_masked = texture.kind().is_masked;
    let is_hole = |index: u8| index == 255 && is_masked;
    let colour = |index: u8| {
        pixels
            .palette
            .get(usize::from(index))
            .copied()
            .unwrap_or_default()
    };
    // Holes take the mean colour, or filtering would give their edges the key's blue.
    let solid = || pixels.mips[0].iter().filter(|&&index| !is_hole(index));
    let count = solid().count().max(1) as u64;
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        (solid()
            .map(|&index| u64::from(colour(index)[channel]))
            .sum::<u64>()
            / count) as u8
    });
    let pixel = |&index: &u8| {
        let [r, g, b] = colour(index);
        if is_hole(index) {
            [red, green, blue, 0]
        } else {
            [r, g, b, 255]
        }
    };
    Some(pixels.mips[0].iter().map(pixel).collect())
}

fn chequers() -> Vec<[u8; 4]> {
    let is_dark =
        |index: u32| (index % PLACEHOLDER / 16 + index / PLACEHOLDER / 16).is_multiple_of(2);
    (0..PLACEHOLDER * PLACEHOLDER)
        .map(|index| {
            if is_dark(index) {
                [96, 80, 104, 255]
            } else {
                [190, 120, 200, 255]
            }
        })
        .collect()
}

impl Pictures {
    pub fn new(gpu: &Gpu, layouts: &Layouts, bsp: &Bsp) -> Self {
        let limits = gpu.device.limits();
        let textures = || bsp.textures.iter().map(Option::as_ref).chain([None]);
        let mut sizes: BTreeMap<[u32; 2], Vec<_>> = BTreeMap::new();
        let mut all = Vec::new();
        for (index, texture) in textures().enumerate() {
            let found = texture.and_then(|texture| {
                Some((
                    [texture.width, texture.height],
                    colours(texture, limits.max_texture_dimension_2d)?,
                ))
            });
            let (size, pixels) = found.unwrap_or_else(|| ([PLACEHOLDER; 2], chequers()));
            sizes.entry(size).or_default().push((index, pixels));
            all.push(Picture {
                finish: texture.map_or(Finish::Plain, |texture| finish(&texture.name)),
                size,
                array: 0,
                frames: Vec::new(),
            });
        }
        let mut arrays = Vec::new();
        for ([width, height], mut pictures) in sizes {
            for batch in pictures.chunks_mut(limits.max_texture_array_layers as usize) {
                let texture = gpu.texture(
                    [width, height, batch.len() as u32],
                    width.min(height).ilog2() + 1,
                );
                for (layer, (index, pixels)) in (0..).zip(batch) {
                    gpu.fill_mips(&texture, layer, std::mem::take(pixels));
                    (all[*index].array, all[*index].frames) = (arrays.len(), vec![layer]);
                }
                let view = texture.create_view(&wgpu::TextureViewDescriptor {
                    dimension: Some(wgpu::TextureViewDimension::D2Array),
                    ..Default::default()
                });
                arrays.push(gpu.bind(
                    &layouts.pictures,
                    &[wgpu::BindingResource::TextureView(&view)],
                ));
            }
        }
        // `+0NAME` to `+9NAME` are the frames of one picture.
        let mut sequences: BTreeMap<_, Vec<(u8, usize)>> = BTreeMap::new();
        for (index, texture) in textures().enumerate() {
            if let Some(texture) = texture
                && let Some(frame) = texture.kind().frame.filter(|frame| !frame.is_random)
                && let Some(label) = frame.label.filter(u8::is_ascii_digit)
            {
                let name = texture.name[Frame::PREFIX..].to_ascii_lowercase();
                sequences
                    .entry((name, all[index].array))
                    .or_default()
                    .push((label, index));
            }
        }
        for mut members in sequences.into_values() {
            members.sort_unstable();
            let frames: Vec<u32> = members
                .iter()
                .take(10)
                .map(|&(_, index)| all[index].frames[0])
                .collect();
            members
                .iter()
                .for_each(|&(_, index)| all[index].frames.clone_from(&frames));
        }
        Self { all, arrays }
    }

    /// For each picture, the layer that shows in a tenth of a second.
    pub fn layers(&self, tenth: u64) -> Vec<u32> {
        self.all
            .iter()
            .map(|picture| picture.frames[(tenth % picture.frames.len() as u64) as usize])
            .collect()
    }
}
