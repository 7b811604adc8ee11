//! Text that stands at a place in the scene.

use crate::gpu::Gpu;
use crate::list::{List, Sight};
use crate::pipelines::Layouts;
use crate::text::{self, Raster};
use farlands_sim::Frame;
use glam::DVec3;
use std::collections::HashMap;

/// In one picture.
const MOST_SHOWN: usize = 48;
/// Pixels: round the text, between it and its place, and the most that it may take.
const PADDING: usize = 1;
const LIFT: f64 = 6.0;
const ROOM: [usize; 2] = [380, 100];

/// A few words over a point. Walls do not hide it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Label {
    /// What the point rests in.
    pub frame: Frame,
    /// Metres from that frame's origin.
    pub point: DVec3,
    /// Long lines are wrapped.
    pub text: String,
    /// sRGB behind the text, premultiplied by its opacity.
    pub ground: [u8; 4],
}

impl Label {
    /// On a dark ground.
    pub fn new(frame: Frame, point: DVec3, text: impl Into<String>) -> Self {
        Self {
            frame,
            point,
            text: text.into(),
            ground: text::GROUND,
        }
    }

    /// The pixel of its point, if that is in the picture.
    fn pixel(&self, sight: &Sight, screen: [usize; 2]) -> Option<[f64; 2]> {
        let point = sight.placing(self.frame)?.point(self.point);
        let across = [-point.y * sight.zoom[0], -point.z * sight.zoom[1]].map(|own| own / point.x);
        let is_seen = point.x > 0.0 && across.iter().all(|own| own.abs() < 1.0);
        is_seen.then(|| [0, 1].map(|axis| (across[axis] + 1.0) / 2.0 * screen[axis] as f64))
    }
}

/// A label's picture, which goes to the GPU once it is shown.
type Kept = Option<(Raster, Option<wgpu::BindGroup>)>;

/// The labels of the last frame, by their text and ground.
#[derive(Default)]
pub struct Labels(HashMap<(String, [u8; 4]), Kept>);

impl Labels {
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        sight: &Sight,
        size: [u32; 2],
        list: &mut List,
    ) {
        let (mut earlier, screen) = (std::mem::take(&mut self.0), size.map(|side| side as usize));
        let mut taken: Vec<[[usize; 2]; 2]> = Vec::new();
        let labels = sight.scene.labels.iter();
        let seen = labels.filter_map(|label| Some((label, label.pixel(sight, screen)?)));
        for (label, [x, y]) in seen.take(4 * MOST_SHOWN) {
            let key = (label.text.clone(), label.ground);
            let kept = self.0.entry(key).or_insert_with_key(|key| {
                let new = || Some((Raster::new(&key.0, key.1, PADDING, ROOM)?, None));
                earlier.remove(key).unwrap_or_else(new)
            });
            let Some((raster, group)) = kept else {
                continue;
            };
            let wanted = [
                x - raster.size[0] as f64 / 2.0,
                y - raster.size[1] as f64 - LIFT,
            ];
            let corner = [0, 1].map(|axis| {
                (wanted[axis] as usize).min(screen[axis].saturating_sub(raster.size[axis]))
            });
            let overlaps = |[other, size]: &[[usize; 2]; 2]| {
                (0..2).all(|axis| {
                    corner[axis] < other[axis] + size[axis]
                        && other[axis] < corner[axis] + raster.size[axis]
                })
            };
            if taken.len() < MOST_SHOWN && !taken.iter().any(overlaps) {
                let group = group.get_or_insert_with(|| raster.upload(gpu, layouts));
                text::show(group, [corner, raster.size], size, list);
                taken.push([corner, raster.size]);
            }
        }
    }
}
