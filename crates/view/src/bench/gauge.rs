//! The overlays that depend on what vis allows from the eye, and on where it looks.

use super::Placed;
use super::shapes::{add_arrow, add_diamond};
use crate::map::Frustum;
use crate::sketch::Sketch;
use farlands_goldsrc::bsp::{Bsp, Tally};
use farlands_goldsrc::classes;
use farlands_goldsrc::geometry::Bounds;
use glam::{DQuat, DVec3};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Map units at which a face can be aimed: across the largest map.
const AIM_REACH: f64 = 2e6;
const WORLD_EDGES: [u8; 4] = [235, 235, 235, 255];
const ENTITY_EDGES: [u8; 4] = [90, 255, 140, 255];
const AIMED: [u8; 4] = [40, 255, 255, 48];

/// How many faces vis allows that look towards the eye.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wpoly {
    /// Those that reach into the picture. An engine draws these, and some just outside it.
    pub in_view: usize,
    /// In every direction at once.
    pub all_round: usize,
}

/// The face in the middle of the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Aim {
    /// The index in the level of the entity that has it.
    pub entity: usize,
    /// Its index.
    pub face: usize,
    /// In map units.
    pub point: DVec3,
}

/// What is seen from one leaf.
pub struct Gauge {
    site: u16,
    bsp: Arc<Bsp>,
    tally: Tally,
    leaf: usize,
    /// Of each face.
    boxes: Vec<Bounds>,
    links: Option<Vec<Arc<Sketch>>>,
    world_edges: Option<Arc<Sketch>>,
    entity_edges: Option<(Vec<Placed>, Arc<Sketch>)>,
}

impl Gauge {
    pub fn new(site: u16, bsp: Arc<Bsp>) -> Self {
        let boxes = bsp
            .faces
            .iter()
            .map(|face| Bounds::of(bsp.corners(face).map(|own| own.as_dvec3())));
        Self {
            tally: Tally::new(&bsp),
            boxes: boxes.collect(),
            leaf: 0,
            links: None,
            world_edges: None,
            entity_edges: None,
            site,
            bsp,
        }
    }

    pub fn enter(&mut self, eye: DVec3) {
        self.leaf = self.bsp.leaf_at(eye.as_vec3());
        if self.tally.enter(&self.bsp, self.leaf) {
            (self.links, self.world_edges, self.entity_edges) = (None, None, None);
        }
    }

    pub fn wpoly(&self, frustum: &Frustum) -> Wpoly {
        let mut wpoly = Wpoly {
            in_view: 0,
            all_round: 0,
        };
        for drawable in self.tally.shown() {
            for face in self.tally.facing(&self.bsp, drawable, frustum.eye) {
                let Bounds { min, max } = self.boxes[face as usize];
                let [min, max] = [min, max].map(|corner| corner + drawable.origin);
                wpoly.in_view += usize::from(frustum.span(&Bounds { min, max }).is_some());
                wpoly.all_round += 1;
            }
        }
        wpoly
    }

    /// Those that have an end in sight, through walls. All of a map's at once would hide it.
    pub fn links(&mut self, links: &[([usize; 2], [u8; 3])]) -> &[Arc<Sketch>] {
        let bsp = &self.bsp;
        self.links.get_or_insert_with(|| {
            let (visible, mut by_colour) = (bsp.visible_from(self.leaf), BTreeMap::new());
            let is_seen = |end: DVec3| visible.get(bsp.leaf_at(end.as_vec3())) == Some(&true);
            for &(ends, [red, green, blue]) in links {
                if let [Some(from), Some(to)] =
                    ends.map(|end| bsp.position_of(bsp.entities.get(end)?))
                    && (is_seen(from) || is_seen(to))
                {
                    let colour = [red, green, blue, 255];
                    let sketch = by_colour
                        .entry(colour)
                        .or_insert_with(|| on_top(self.site, colour));
                    add_arrow(sketch, from, to, 0.6);
                }
            }
            by_colour.into_values().map(Arc::new).collect()
        })
    }

    /// Of the world, and of the brush entities where they are now.
    pub fn wireframe(&mut self, placed: &[Placed]) -> [Arc<Sketch>; 2] {
        let (bsp, tally) = (&self.bsp, &self.tally);
        let edges = |of_world: bool| {
            let mut sketch = on_top(self.site, if of_world { WORLD_EDGES } else { ENTITY_EDGES });
            for drawable in tally.shown().filter(|own| (own.model == 0) == of_world) {
                let place = placed.binary_search_by_key(&drawable.entity, |own| own.0);
                let (_, origin, rotation) =
                    place.map_or((0, DVec3::ZERO, DQuat::IDENTITY), |at| placed[at]);
                for face in tally.faces(bsp, drawable) {
                    let corners = bsp.corners(&bsp.faces[face as usize]);
                    sketch.add_outline(
                        &corners
                            .map(|own| origin + rotation * own.as_dvec3())
                            .collect::<Vec<_>>(),
                    );
                }
            }
            Arc::new(sketch)
        };
        self.entity_edges.take_if(|(then, _)| then != placed);
        let (_, of_entities) = self
            .entity_edges
            .get_or_insert_with(|| (placed.into(), edges(false)));
        [
            self.world_edges.get_or_insert_with(|| edges(true)).clone(),
            of_entities.clone(),
        ]
    }
}

fn on_top(site: u16, colour: [u8; 4]) -> Sketch {
    let mut sketch = Sketch::in_site(site, colour);
    sketch.is_on_top = true;
    sketch
}

/// The first face that is drawn along a line of sight, with a sketch of it.
pub fn aim(
    site: u16,
    bsp: &Bsp,
    placed: &[Placed],
    eye: DVec3,
    ahead: DVec3,
) -> Option<(Aim, Sketch)> {
    let drawn = placed
        .iter()
        .filter(|own| !classes::is_invisible(&bsp.entities[own.0]));
    let far = eye + ahead * AIM_REACH;
    let hit = |&(entity, origin, rotation): &Placed| {
        let model = if entity == 0 {
            0
        } else {
            bsp.entities[entity].brush_model()?
        };
        let [from, to] = [eye, far].map(|end| rotation.inverse() * (end - origin));
        Some((bsp.face_along(model, from, to)?, entity, origin, rotation))
    };
    let hits = [(0, DVec3::ZERO, DQuat::IDENTITY)]
        .iter()
        .chain(drawn)
        .filter_map(hit);
    let (hit, entity, origin, rotation) =
        hits.min_by(|a, b| a.0.fraction.total_cmp(&b.0.fraction))?;
    let (point, mut sketch) = (eye.lerp(far, hit.fraction), on_top(site, AIMED));
    super::shapes::add_placed(
        &mut sketch,
        &[bsp.winding(&bsp.faces[hit.face])],
        origin,
        rotation,
    );
    add_diamond(&mut sketch, point, point.distance(eye) / 120.0);
    let face = hit.face;
    Some((
        Aim {
            entity,
            face,
            point,
        },
        sketch,
    ))
}
