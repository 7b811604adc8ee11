//! Finds the faces that are drawn for an eye.

use super::Bsp;
use crate::classes;
use crate::contents::Contents;
use crate::geometry::{Bounds, Plane};
use fixedbitset::FixedBitSet;
use glam::DVec3;

/// Map units. The engine grows an entity's box by this before it finds its leaves.
const MARGIN: f64 = 1.0;

/// The world, or a brush entity that is drawn.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Drawable {
    /// Its index in [`Bsp::entities`].
    pub entity: usize,
    /// Its index in [`Bsp::models`].
    pub model: usize,
    /// Where the map has it.
    pub origin: DVec3,
    /// There; empty for the world.
    pub bounds: Bounds,
    /// An entity is drawn whole if any of these is visible.
    leaves: Vec<u32>,
}

/// What vis allows from one leaf after another. Every call is given the level that it was made for.
#[derive(Clone, Debug)]
pub struct Tally {
    /// For each face. It is drawn from in front.
    planes: Vec<Plane>,
    /// The world is first.
    drawables: Vec<Drawable>,
    /// The offset of the row that the rest is for.
    row: Option<i32>,
    listed: Vec<u32>,
    /// Those that are visible, as indices into `drawables`.
    shown: Vec<usize>,
}

impl Tally {
    /// For a level that has passed [`Bsp::validate`], and has a world.
    pub fn new(bsp: &Bsp) -> Self {
        let planes = bsp.faces.iter().map(|face| bsp.plane_of(face));
        let world = Drawable {
            entity: 0,
            model: 0,
            origin: DVec3::ZERO,
            bounds: Bounds::EMPTY,
            leaves: Vec::new(),
        };
        let entities = (1..bsp.entities.len()).filter_map(|entity| Drawable::of(entity, bsp));
        Self {
            planes: planes.collect(),
            drawables: [world].into_iter().chain(entities).collect(),
            row: None,
            listed: Vec::new(),
            shown: Vec::new(),
        }
    }

    /// Goes to a leaf, and returns whether that has other sight than the last.
    pub fn enter(&mut self, bsp: &Bsp, leaf: usize) -> bool {
        let row = (bsp.leaves.get(leaf).filter(|_| leaf > 0)).map_or(-1, |own| own.visibility);
        if self.row.replace(row) == Some(row) {
            return false;
        }
        let visible = bsp.visible_from(leaf);
        let mut listed = FixedBitSet::with_capacity(self.planes.len());
        for leaf in (1..visible.len()).filter(|&leaf| visible[leaf]) {
            bsp.faces_of(leaf)
                .iter()
                .for_each(|&face| listed.insert(face as usize));
        }
        self.listed.clear();
        self.listed.extend(listed.ones().map(|face| face as u32));
        let is_seen = |&leaf: &u32| visible.get(leaf as usize) == Some(&true);
        let entities = (1..self.drawables.len())
            .filter(|&index| self.drawables[index].leaves.iter().any(is_seen));
        self.shown = [0].into_iter().chain(entities).collect();
        true
    }

    /// What is visible from that leaf, the world first.
    pub fn shown(&self) -> impl Iterator<Item = &Drawable> {
        self.shown.iter().map(|&index| &self.drawables[index])
    }

    /// The faces that vis allows of one of those.
    pub fn faces(&self, bsp: &Bsp, of: &Drawable) -> impl Iterator<Item = u32> {
        let (listed, own) = match of.model {
            0 => (&self.listed[..], 0..0),
            model => (&[][..], bsp.models[model].faces.clone()),
        };
        listed.iter().copied().chain(own)
    }

    /// Those of them that look towards an eye.
    pub fn facing(&self, bsp: &Bsp, of: &Drawable, eye: DVec3) -> impl Iterator<Item = u32> {
        let at = eye - of.origin;
        (self.faces(bsp, of)).filter(move |&face| self.planes[face as usize].distance(at) > 0.0)
    }

    /// How many those are, of all that is visible.
    pub fn count(&self, bsp: &Bsp, eye: DVec3) -> usize {
        let counts = self.shown().map(|own| self.facing(bsp, own, eye).count());
        counts.sum()
    }
}

impl Drawable {
    /// `None` for an entity that has no brushes, or whose brushes are never drawn.
    fn of(entity: usize, bsp: &Bsp) -> Option<Self> {
        let keys = &bsp.entities[entity];
        let model = keys
            .brush_model()
            .filter(|&model| model > 0 && !classes::is_invisible(keys))?;
        let own = bsp.models.get(model).filter(|own| !own.faces.is_empty())?;
        let origin = keys.origin().unwrap_or_default();
        let bounds = Bounds::of(own.bounds.map(|corner| origin + corner.as_dvec3()));
        Some(Self {
            leaves: leaves_in(bsp, bounds.grown(MARGIN)),
            entity,
            model,
            origin,
            bounds,
        })
    }
}

fn leaves_in(bsp: &Bsp, bounds: Bounds) -> Vec<u32> {
    let (mut leaves, mut todo) = (Vec::new(), vec![bsp.models[0].heads[0]]);
    // In a damaged file, a node may have many parents.
    let mut is_met = FixedBitSet::with_capacity(bsp.nodes.len());
    while let Some(link) = todo.pop() {
        match usize::try_from(link) {
            Ok(node) if is_met.put(node) => {}
            Ok(node) => {
                let node = &bsp.nodes[node];
                let (low, high) = bounds.range(&bsp.planes[node.plane as usize].widened());
                todo.extend((high >= 0.0).then_some(node.children[0]));
                todo.extend((low < 0.0).then_some(node.children[1]));
            }
            Err(_) if bsp.leaves[!link as usize].contents == Contents::SOLID => {}
            Err(_) => leaves.push(!link as u32),
        }
    }
    leaves
}
