//! The face that a line meets, and the light that lies there.

use super::{Bsp, Face, TexInfo};
use crate::lightmap::LUXEL;
use glam::{DVec3, DVec4};

/// Map units by which a point may lie outside a face that it is on, so that no seam lets a line by.
const SEAM: f64 = 0.05;
/// Map units. The engine looks no further down for the light on a model.
const DEEPEST_FLOOR: f64 = 2048.0;

/// Where a line meets a face from the front.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct FaceHit {
    /// Its index.
    pub face: usize,
    /// How far along the line, from 0 to 1.
    pub fraction: f64,
}

impl Bsp {
    /// The first of a model's faces on a line, which is given in that model's own space.
    pub fn face_along(&self, model: usize, from: DVec3, to: DVec3) -> Option<FaceHit> {
        let hit = |face: u32| self.meet(face as usize, from, to);
        if model > 0 {
            // Nodes of a far model may have been left out.
            let hits = self.models.get(model)?.faces.clone().filter_map(hit);
            return hits.min_by(|a, b| a.fraction.total_cmp(&b.fraction));
        }
        enum Step {
            Enter(i32, [f64; 2]),
            Cross(usize),
        }
        let mut todo = vec![Step::Enter(self.models.first()?.heads[0], [0.0, 1.0])];
        // A sound tree needs two steps for a node and one for a leaf; a damaged one may share nodes.
        for _ in 0..3 * self.nodes.len() + 1 {
            let (index, span) = match todo.pop()? {
                Step::Cross(node) => match self.nodes[node].faces.clone().find_map(hit) {
                    None => continue,
                    found => return found,
                },
                Step::Enter(link, _) if link < 0 => continue,
                Step::Enter(link, span) => (link as usize, span),
            };
            let node = &self.nodes[index];
            let plane = self.planes[node.plane as usize].widened();
            let [near, far] = span.map(|fraction| plane.distance(from.lerp(to, fraction)));
            let side = usize::from(near < 0.0);
            if (near < 0.0) == (far < 0.0) {
                todo.push(Step::Enter(node.children[side], span));
            } else {
                let middle = span[0] + (span[1] - span[0]) * near / (near - far);
                todo.extend([
                    Step::Enter(node.children[1 - side], [middle, span[1]]),
                    Step::Cross(index),
                    Step::Enter(node.children[side], [span[0], middle]),
                ]);
            }
        }
        None
    }

    fn meet(&self, face: usize, from: DVec3, to: DVec3) -> Option<FaceHit> {
        let plane = self.plane_of(&self.faces[face]);
        let (near, far) = (plane.distance(from), plane.distance(to));
        if near < 0.0 || far >= 0.0 || self.faces[face].surfedges.len() < 3 {
            return None;
        }
        let fraction = near / (near - far);
        let point = from.lerp(to, fraction);
        let is_inside = |(start, end): (DVec3, DVec3)| {
            let outwards = plane.normal.cross(end - start).normalize_or_zero();
            outwards.dot(point - start) <= SEAM
        };
        let winding = self.winding(&self.faces[face]);
        (winding.edges().all(is_inside)).then_some(FaceHit { face, fraction })
    }

    /// The light of the world's floor under a point, with every style on, by which the engine lights
    /// a model there. It is `None` over no floor, and in a level that is unlit.
    pub fn light_under(&self, point: DVec3) -> Option<[u16; 3]> {
        let below = point - DVec3::Z * DEEPEST_FLOOR;
        let hit = self.face_along(0, point, below)?;
        self.light_on(&self.faces[hit.face], point.lerp(below, hit.fraction))
    }

    fn light_on(&self, face: &Face, point: DVec3) -> Option<[u16; 3]> {
        let (texinfo, extents) = (&self.texinfos[face.texinfo as usize], self.extents(face));
        if self.lighting.is_empty() || texinfo.flags & TexInfo::SPECIAL != 0 {
            return None;
        }
        let [width, height] = extents.size.map(|side| side as usize);
        let [s, t] = [0, 1].map(|axis| {
            let texel = DVec4::from(texinfo.axes[axis].map(f64::from)).dot(point.extend(1.0));
            let luxel = (texel / LUXEL - f64::from(extents.first[axis])).round() as usize;
            luxel.min([width, height][axis].saturating_sub(1))
        });
        let stored = usize::try_from(face.lightmap).ok();
        let stored = stored.and_then(|offset| self.lighting.get(offset..));
        let area = width.saturating_mul(height).saturating_mul(3).max(3);
        let layers = stored.unwrap_or_default().chunks_exact(area);
        let layers = layers.take(face.styles.iter().take_while(|&&own| own != 255).count());
        Some([0, 1, 2].map(|channel| {
            let values = layers
                .clone()
                .map(|layer| layer[3 * (t * width + s) + channel]);
            values.map(u16::from).sum()
        }))
    }
}
