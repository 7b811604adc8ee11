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
    BottomLeft,
    BottomRight,
}

/// A panel's pixels, with premultiplied alpha.
struct Raster {
    corner: [usize; 2],
    width: usize,
    pixels: Vec<[u8; 4]>,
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

    /// `None` if there is no room, or nothing to say.
    fn raster(&self, screen: [usize; 2]) -> Option<Raster> {
        let [columns, rows] =
            [0, 1].map(|axis| screen[axis].saturating_sub(2 * (MARGIN + PADDING)) / GLYPH[axis]);
        let letters: Vec<Vec<char>> = self
            .text
            .lines()
            .take(rows)
            .map(|line| line.chars().collect())
            .collect();
        let lines: Vec<&[char]> = letters
            .iter()
            .filter(|_| columns > 0)
            .flat_map(|line| {
                line.chunks(columns)
                    .chain(line.is_empty().then_some(&line[..]))
            })
            .take(rows)
            .collect();
        let [width, height] = [
            lines.iter().map(|line| line.len()).max()? * GLYPH[0],
            lines.len() * GLYPH[1],
        ]
        .map(|side| side + 2 * PADDING);
        let ground = if self.is_alert {
            [130, 14, 10, 230]
        } else {
            [4, 6, 10, 160]
        };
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
                        (PADDING + row * GLYPH[1] + y) * width + PADDING + column * GLYPH[0];
                    for (pixel, &ink) in pixels[start..].iter_mut().zip(*inks) {
                        *pixel = over([ink; 4], ground);
                    }
                }
            }
        }
        let left = if self.corner == Corner::BottomRight {
            screen[0] - MARGIN - width
        } else {
            MARGIN
        };
        let top = if self.corner == Corner::TopLeft {
            MARGIN
        } else {
            screen[1] - MARGIN - height
        };
        Some(Raster {
            corner: [left, top],
            width,
            pixels,
        })
    }

    /// Draws it on rows of pixels.
    pub(crate) fn stamp(&self, width: usize, pixels: &mut [[u8; 4]]) {
        let Some(raster) = self.raster([width, pixels.len() / width]) else {
            return;
        };
        for (y, row) in raster.pixels.chunks(raster.width).enumerate() {
            let start = (raster.corner[1] + y) * width + raster.corner[0];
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
    kept: Vec<(Panel, wgpu::BindGroup, Object)>,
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
            let Some(raster) = is_new
                .then(|| panel.raster(size.map(|side| side as usize)))
                .flatten()
            else {
                continue;
            };
            let (width, height) = (raster.width, raster.pixels.len() / raster.width);
            let texture = gpu.texture([width as u32, height as u32, 1], 1);
            gpu.fill(&texture, 0, 0, &raster.pixels);
            let [across, down] = [2.0 / size[0] as f32, -2.0 / size[1] as f32];
            let place = [
                raster.corner[0] as f32 * across - 1.0,
                raster.corner[1] as f32 * down + 1.0,
                width as f32 * across,
                height as f32 * down,
            ];
            let group = gpu.bind(
                &layouts.panel,
                &[wgpu::BindingResource::TextureView(&whole(&texture))],
            );
            self.kept.push((
                panel.clone(),
                group,
                Object {
                    tint: place,
                    ..Object::zeroed()
                },
            ));
        }
        for (_, group, object) in &self.kept {
            let draw = Draw::new(Pen::Text, 0..6, list.add(*object));
            list.draws.push(Draw {
                groups: [Some(group.clone()), None],
                ..draw
            });
        }
    }
}
