//! Finds the faces that are drawn for an eye.

use super::eyes::Eye;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::{Bounds, Plane};
use farlands_goldsrc::{Contents, Entity, classes};
use fixedbitset::FixedBitSet;
use glam::DVec3;

/// Map units. The engine grows an entity's box by this before it finds its leaves.
const MARGIN: f64 = 1.0;

/// The world, or a brush entity.
pub struct Body<'a> {
    pub entity: Option<&'a Entity>,
    pub model: usize,
    pub origin: DVec3,
    pub bounds: Bounds,
    /// An entity is drawn whole if any of these is visible.
    leaves: Vec<u32>,
}

pub struct Tally<'a> {
    bsp: &'a Bsp,
    /// For each face. It is drawn from in front.
    planes: Vec<Plane>,
    /// The world is first.
    bodies: Vec<Body<'a>>,
    /// The offset of the row that the rest is for.
    row: Option<i32>,
    listed: Vec<u32>,
    /// The entities that are visible, as indices into `bodies`.
    shown: Vec<usize>,
}

impl<'a> Tally<'a> {
    pub fn new(bsp: &'a Bsp) -> Self {
        let planes = bsp.faces.iter().map(|face| bsp.plane_of(face));
        let world = Body {
            entity: None,
            model: 0,
            origin: DVec3::ZERO,
            bounds: Bounds::EMPTY,
            leaves: Vec::new(),
        };
        let entities = bsp
            .entities
            .iter()
            .filter_map(|entity| Body::of(entity, bsp));
        let bodies = [world].into_iter().chain(entities).collect();
        Self {
            bsp,
            planes: planes.collect(),
            bodies,
            row: None,
            listed: Vec::new(),
            shown: Vec::new(),
        }
    }

    pub fn count(&mut self, eye: &Eye) -> usize {
        self.read_row(eye.leaf);
        self.shown
            .iter()
            .map(|&body| self.faces(body, eye).count())
            .sum()
    }

    /// Each visible body, with its faces.
    pub fn drawn(&mut self, eye: &Eye) -> Vec<(&Body<'a>, Vec<u32>)> {
        self.read_row(eye.leaf);
        let drawn = |&body: &usize| (&self.bodies[body], self.faces(body, eye).collect());
        self.shown.iter().map(drawn).collect()
    }

    fn faces(&self, body: usize, eye: &Eye) -> impl Iterator<Item = u32> {
        let Body { model, origin, .. } = self.bodies[body];
        let (listed, own) = match model {
            0 => (&self.listed[..], 0..0),
            _ => (&[][..], self.bsp.models[model].faces.clone()),
        };
        let at = eye.at - origin;
        listed
            .iter()
            .copied()
            .chain(own)
            .filter(move |&face| self.planes[face as usize].distance(at) > 0.0)
    }

    fn read_row(&mut self, leaf: usize) {
        let row = self.bsp.leaves[leaf].visibility;
        if self.row.replace(row) == Some(row) {
            return;
        }
        let visible = self.bsp.visible_from(leaf);
        let mut listed = FixedBitSet::with_capacity(self.planes.len());
        for leaf in (1..visible.len()).filter(|&leaf| visible[leaf]) {
            self.bsp
                .faces_of(leaf)
                .iter()
                .for_each(|&face| listed.insert(face as usize));
        }
        self.listed.clear();
        self.listed.extend(listed.ones().map(|face| face as u32));
        let is_seen = |&leaf: &u32| visible.get(leaf as usize) == Some(&true);
        let entities =
            (1..self.bodies.len()).filter(|&body| self.bodies[body].leaves.iter().any(is_seen));
        self.shown = [0].into_iter().chain(entities).collect();
    }
}

impl<'a> Body<'a> {
    /// `None` for an entity that has no brushes, or whose brushes are never drawn.
    fn of(entity: &'a Entity, bsp: &Bsp) -> Option<Self> {
        let model = entity
            .brush_model()
            .filter(|&model| model > 0 && !classes::is_invisible(entity))?;
        let own = bsp.models.get(model).filter(|own| !own.faces.is_empty())?;
        let origin = entity
            .vector("origin")
            .filter(|origin| origin.is_finite())
            .unwrap_or_default();
        let bounds = Bounds::of(own.bounds.map(|corner| origin + corner.as_dvec3()));
        let leaves = leaves_in(bsp, bounds.grown(MARGIN));
        Some(Self {
            entity: Some(entity),
            model,
            origin,
            bounds,
            leaves,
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
