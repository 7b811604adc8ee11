//! A map's textures. Those of one size share an array, and so one draw.

use crate::gpu::{Gpu, layered};
use crate::pipelines::Layouts;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Frame, Image, Texture, TextureKind};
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
    let pixels = texture.pixels.as_ref().filter(|_| fits)?;
    let (size, has_holes) = ([texture.width, texture.height], texture.kind().is_masked);
    Some(
        Image::indexed(size, &pixels.mips[0], &pixels.palette, has_holes)?
            .pixels()
            .into(),
    )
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
                arrays.push(gpu.bind(
                    &layouts.pictures,
                    &[wgpu::BindingResource::TextureView(&layered(&texture))],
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
