//! Tells how much a sight is worth, from a sample of the world's faces.

use super::leaves::Leaves;
use super::sight::Sight;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Plane;
use glam::DVec3;

const SAMPLE: usize = 128;

/// Each face's plane, and the leaves that list it.
pub struct Poll(Vec<(Plane, Vec<usize>)>);

impl Poll {
    pub fn new(bsp: &Bsp, leaves: &Leaves) -> Self {
        let world = &bsp.faces[..bsp.models[0].faces.end as usize];
        let stride = world.len().div_ceil(SAMPLE).max(1);
        let faces = world.iter().step_by(stride);
        let mut sample: Vec<_> = faces.map(|face| (bsp.plane_of(face), Vec::new())).collect();
        for (leaf, &number) in leaves.numbers.iter().enumerate() {
            let faces = bsp.faces_of(number).iter().map(|&face| face as usize);
            for face in faces.filter(|&face| face % stride == 0 && face < world.len()) {
                sample[face / stride].1.push(leaf);
            }
        }
        Self(sample)
    }

    /// Of the faces that look towards an eye, the share that is hidden. The rest are never drawn.
    pub fn hidden(&self, sight: &Sight, eye: DVec3) -> f64 {
        let facing = self.0.iter().filter(|(plane, _)| plane.distance(eye) > 0.0);
        let hidden = facing
            .clone()
            .filter(|(_, leaves)| !leaves.iter().any(|&leaf| sight.leaves[leaf]));
        hidden.count() as f64 / facing.count().max(1) as f64
    }
}
