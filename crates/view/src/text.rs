//! Text over the picture, set on the CPU so that both renderers can show it.

use crate::gpu::{Gpu, whole};
use crate::list::{Draw, List, Object};
use crate::pipelines::{Layouts, Pen};
use bytemuck::Zeroable;
use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

const HEIGHT: RasterHeight = RasterHeight::Size16;
/// Pixels.
const GLYPH: [usize; 2] = [get_raster_width(FontWeight::Regular, HEIGHT), HEIGHT.val()];
const PADDING: usize = 6;
const MARGIN: usize = 8;
pub(crate) const GROUND: [u8; 4] = [4, 6, 10, 160];
pub(crate) const ALERT: [u8; 4] = [130, 14, 10, 230];

/// Lines of text on a dark ground. Those too long for the picture are wrapped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Panel {
    /// The lines.
    pub text: String,
    /// Where it stands.
    pub corner: Corner,
    /// Whether its ground is red.
    pub is_alert: bool,
}

/// A place for a [`Panel`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Corner {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
}

/// Text on its ground, with premultiplied alpha.
pub(crate) struct Raster {
    pub size: [usize; 2],
    pixels: Vec<[u8; 4]>,
}

/// A text's lines, broken at spaces where they can be.
fn wrapped(text: &str, columns: usize) -> Vec<Vec<char>> {
    let mut lines = Vec::new();
    for line in text.lines().filter(|_| columns > 0) {
        let mut rest = &line.chars().collect::<Vec<_>>()[..];
        while rest.len() > columns {
            let space = rest[..=columns].iter().rposition(|&letter| letter == ' ');
            let end = space.filter(|&at| at > 0).unwrap_or(columns);
            lines.push(rest[..end].to_vec());
            rest = &rest[end + usize::from(rest[end] == ' ')..];
        }
        lines.push(rest.to_vec());
    }
    lines
}

impl Raster {
    /// Within so many pixels; `None` if there is no room, or nothing to say.
    pub fn new(text: &str, ground: [u8; 4], padding: usize, room: [usize; 2]) -> Option<Self> {
        let [columns, rows] =
            [0, 1].map(|axis| room[axis].saturating_sub(2 * padding) / GLYPH[axis]);
        let mut lines = wrapped(text, columns);
        lines.truncate(rows);
        let size @ [width, height] = [
            lines.iter().map(Vec::len).max()? * GLYPH[0],
            lines.len() * GLYPH[1],
        ]
        .map(|side| side + 2 * padding);
        let mut pixels = vec![ground; width * height];
        for (row, line) in lines.iter().enumerate() {
            for (column, &letter) in line
                .iter()
                .enumerate()
                .filter(|(_, letter)| **letter != ' ')
            {
                let glyph = [letter, '?']
                    .into_iter()
                    .find_map(|letter| get_raster(letter, FontWeight::Regular, HEIGHT))?;
                for (y, inks) in glyph.raster().iter().enumerate() {
                    let start =
                        (padding + row * GLYPH[1] + y) * width + padding + column * GLYPH[0];
                    for (pixel, &ink) in pixels[start..].iter_mut().zip(*inks) {
                        *pixel = over([ink; 4], ground);
                    }
                }
            }
        }
        Some(Self { size, pixels })
    }

    pub fn upload(&self, gpu: &Gpu, layouts: &Layouts) -> wgpu::BindGroup {
        let texture = gpu.texture([self.size[0] as u32, self.size[1] as u32, 1], 1);
        gpu.fill(&texture, 0, 0, &self.pixels);
        gpu.bind(
            &layouts.panel,
            &[wgpu::BindingResource::TextureView(&whole(&texture))],
        )
    }
}

/// Draws a raster that is on the GPU, with its top left corner at a pixel.
pub(crate) fn show(
    group: &wgpu::BindGroup,
    [corner, size]: [[usize; 2]; 2],
    screen: [u32; 2],
    list: &mut List,
) {
    let [across, down] = [2.0 / screen[0] as f32, -2.0 / screen[1] as f32];
    let object = Object {
        tint: [
            corner[0] as f32 * across - 1.0,
            corner[1] as f32 * down + 1.0,
            size[0] as f32 * across,
            size[1] as f32 * down,
        ],
        ..Object::zeroed()
    };
    let draw = Draw::new(Pen::Text, 0..6, list.add(object));
    list.draws.push(Draw {
        groups: [Some(group.clone()), None],
        ..draw
    });
}

impl Panel {
    /// On a dark ground.
    pub fn new(corner: Corner, text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            corner,
            is_alert: false,
        }
    }

    /// A text with its lines broken so that none has more than some letters.
    pub fn wrap(text: &str, letters: usize) -> String {
        let lines = wrapped(text, letters).into_iter().map(String::from_iter);
        lines.collect::<Vec<_>>().join("\n")
    }

    /// With the pixel of its top left corner.
    fn raster(&self, screen: [usize; 2]) -> Option<([usize; 2], Raster)> {
        let ground = if self.is_alert { ALERT } else { GROUND };
        let room = screen.map(|side| side.saturating_sub(2 * MARGIN));
        let raster = Raster::new(&self.text, ground, PADDING, room)?;
        let is_far = [
            matches!(self.corner, Corner::TopRight | Corner::BottomRight),
            matches!(self.corner, Corner::BottomLeft | Corner::BottomRight),
        ];
        let gap = |axis: usize| (room[axis] - raster.size[axis]) * usize::from(is_far[axis]);
        Some(([MARGIN + gap(0), MARGIN + gap(1)], raster))
    }

    /// Draws it on rows of pixels.
    pub(crate) fn stamp(&self, width: usize, pixels: &mut [[u8; 4]]) {
        let Some((corner, raster)) = self.raster([width, pixels.len() / width]) else {
            return;
        };
        for (y, row) in raster.pixels.chunks(raster.size[0]).enumerate() {
            let start = (corner[1] + y) * width + corner[0];
            pixels[start..]
                .iter_mut()
                .zip(row)
                .for_each(|(pixel, &own)| *pixel = over(own, *pixel));
        }
    }
}

fn over(top: [u8; 4], bottom: [u8; 4]) -> [u8; 4] {
    [0, 1, 2, 3].map(|channel| {
        top[channel]
            .saturating_add((u16::from(bottom[channel]) * u16::from(255 - top[3]) / 255) as u8)
    })
}

/// The panels of the last frame, for a picture of a size.
#[derive(Default)]
pub struct Panels {
    size: [u32; 2],
    kept: Vec<(Panel, wgpu::BindGroup, [[usize; 2]; 2])>,
}

impl Panels {
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        panels: &[Panel],
        size: [u32; 2],
        list: &mut List,
    ) {
        let is_resized = std::mem::replace(&mut self.size, size) != size;
        self.kept
            .retain(|(kept, ..)| !is_resized && panels.contains(kept));
        for panel in panels {
            let is_new = !self.kept.iter().any(|(kept, ..)| kept == panel);
            let raster = is_new.then(|| panel.raster(size.map(|side| side as usize)));
            if let Some((corner, raster)) = raster.flatten() {
                let group = raster.upload(gpu, layouts);
                self.kept
                    .push((panel.clone(), group, [corner, raster.size]));
            }
        }
        for (_, group, place) in &self.kept {
            show(group, *place, size, list);
        }
    }
}
