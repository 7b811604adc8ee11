//! Which of the world's faces to draw: those that vis allows, in clusters that are in view.

use super::mesh::{Batch, Mesh};
use crate::list::{Placing, Sight};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_sim::MAP_UNIT;
use glam::DVec3;
use std::ops::Range;

/// A batch with more in view, and a third of it, is drawn whole: culling it would save the GPU little,
/// and uploading what is left would take the CPU a millisecond.
const MANY_INDICES: usize = 100_000;

/// What to draw of one batch.
pub struct Run {
    pub batch: Batch,
    /// In the gathered indices, or else in the mesh's own.
    pub range: Range<u32>,
    pub is_gathered: bool,
    pub span: [f64; 2],
}

/// The view, in the units and axes of a map or of one of its entities.
pub struct Frustum {
    pub eye: DVec3,
    forward: DVec3,
    sides: [DVec3; 4],
}

impl Frustum {
    pub fn new(sight: &Sight, placing: &Placing) -> Self {
        let back = placing.rotation.inverse();
        Self {
            eye: placing.eye() / MAP_UNIT,
            forward: back * DVec3::X,
            sides: sight.sides.map(|side| back * side),
        }
    }

    /// Metres along the view that a box lies between, if it is in view.
    pub fn span(&self, bounds: &Bounds) -> Option<[f64; 2]> {
        let (centre, half) = (bounds.centre() - self.eye, bounds.size() / 2.0);
        let is_seen = self
            .sides
            .iter()
            .all(|side| side.dot(centre) <= side.abs().dot(half));
        is_seen.then(|| {
            [-1.0, 1.0].map(|side| {
                (self.forward.dot(centre) + side * self.forward.abs().dot(half)) * MAP_UNIT
            })
        })
    }
}

/// What vis allows from one leaf.
#[derive(Default)]
pub struct Visible {
    /// The offset of that leaf's row; `None` before the first.
    row: Option<i32>,
    /// For each of the world's leaves; empty if all are seen.
    leaves: Vec<bool>,
    indices: Vec<u32>,
    /// Each cluster that has a face to show, with its part of the indices.
    clusters: Vec<(usize, Range<usize>)>,
}

impl Visible {
    pub fn follow(&mut self, bsp: &Bsp, mesh: &Mesh, eye: DVec3) {
        let leaf = bsp.leaf_at(eye.as_vec3());
        let has_row = leaf > 0
            && !bsp.visibility.is_empty()
            && (bsp.models[0].leaf_count as usize) < bsp.leaves.len();
        let row = bsp
            .leaves
            .get(leaf)
            .filter(|_| has_row)
            .map_or(-1, |leaf| leaf.visibility);
        if self.row.replace(row) == Some(row) {
            return;
        }
        self.leaves = if row < 0 {
            Vec::new()
        } else {
            bsp.visible_from(leaf)
        };
        let mut is_marked = vec![row < 0; bsp.faces.len()];
        for (leaf, _) in bsp
            .leaves
            .iter()
            .zip(&self.leaves)
            .filter(|(_, is_seen)| **is_seen)
        {
            leaf.marksurfaces
                .clone()
                .for_each(|mark| is_marked[bsp.marksurfaces[mark as usize] as usize] = true);
        }
        self.indices.clear();
        self.clusters.clear();
        for (index, cluster) in mesh.models[0].iter().enumerate() {
            let first = self.indices.len();
            for (_, indices) in mesh.faces[cluster.faces.clone()]
                .iter()
                .filter(|(face, _)| is_marked[*face])
            {
                self.indices
                    .extend_from_slice(&mesh.indices[indices.start as usize..indices.end as usize]);
            }
            self.clusters
                .extend((self.indices.len() > first).then_some((index, first..self.indices.len())));
        }
    }

    /// Whether a box reaches into a leaf that is seen.
    pub fn reaches(&self, bsp: &Bsp, bounds: &Bounds) -> bool {
        /// Nodes, after which drawing it is cheaper than finding out.
        const PATIENCE: usize = 128;
        let mut todo = vec![bsp.models[0].heads[0]];
        for _ in 0..PATIENCE {
            let Some(link) = todo.pop() else { return false };
            match usize::try_from(link) {
                Err(_) if self.leaves.get(!link as usize) != Some(&false) => return true,
                Err(_) => {}
                Ok(node) => {
                    let node = &bsp.nodes[node];
                    let (low, high) = bounds.range(&bsp.planes[node.plane as usize].widened());
                    todo.extend(
                        [(high >= 0.0, 0), (low < 0.0, 1)]
                            .into_iter()
                            .filter(|side| side.0)
                            .map(|side| node.children[side.1]),
                    );
                }
            }
        }
        true
    }

    /// Appends the indices of what is in view, near first within each batch, and returns a run for
    /// each batch.
    pub fn gather(&self, mesh: &Mesh, frustum: &Frustum, out: &mut Vec<u32>) -> Vec<Run> {
        let clusters = &mesh.models[0];
        let run = |members: &[(usize, Range<usize>)]| {
            let in_view = members.iter().filter_map(|(index, indices)| {
                Some((frustum.span(&clusters[*index].bounds)?, indices.clone()))
            });
            let mut seen: Vec<([f64; 2], Range<usize>)> = in_view.collect();
            let span = seen
                .iter()
                .map(|seen| seen.0)
                .reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])?;
            let [first, last] =
                [members.first()?, members.last()?].map(|member| &clusters[member.0]);
            let mut range = first.indices.start..last.indices.end;
            let count: usize = seen.iter().map(|seen| seen.1.len()).sum();
            let is_gathered = count < MANY_INDICES.max(range.len() / 3);
            if is_gathered {
                seen.sort_unstable_by_key(|(span, _)| {
                    ((span[0].max(0.0) + span[1]) as f32).to_bits()
                });
                range = out.len() as u32..(out.len() + count) as u32;
                for (_, indices) in seen {
                    out.extend_from_slice(&self.indices[indices]);
                }
            }
            Some(Run {
                batch: first.batch,
                range,
                is_gathered,
                span,
            })
        };
        self.clusters
            .chunk_by(|a, b| clusters[a.0].batch == clusters[b.0].batch)
            .filter_map(run)
            .collect()
    }
}
