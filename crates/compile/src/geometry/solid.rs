//! Each brush as it stands in one hull, on the shared table's planes.

use crate::base::planes::{PlaneRef, PlaneTable};
use crate::geometry::expand::{self, HalfSpace};
use crate::scene::material::Substance;
use crate::scene::shape::{Shape, enclosed};
use crate::scene::{Brush, Scene};
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::{Bounds, Cell, EXACT, ON_PLANE, Plane, Winding};
use glam::DVec3;
use rayon::prelude::*;

/// Map units. Clip planes merge more strictly than drawn ones: two walls that are pulled apart by
/// over 1/32 get a lip that stops a player.
const SAME_CLIP_PLANE: f64 = 0.01;

/// The cosine of the widest angle between two faces that makes a knife's edge: 30°.
const KNIFE_EDGE: f64 = 0.866;

/// From this many sides on, a brush is given planes to be halved by, and how many across each axis.
const MANY_SIDES: usize = 64;
const LATTICE_STEPS: f64 = 32.0;

pub struct Solid {
    /// Index into the scene's brushes.
    pub brush: u32,
    pub substance: Substance,
    pub level: u32,
    pub faces: Vec<SolidFace>,
    pub bounds: Bounds,
}

pub struct SolidFace {
    pub plane: PlaneRef,
    pub equation: Plane,
    pub winding: Winding,
    /// In hull 0, an index into the brush's sides.
    pub side: u32,
}

/// A brush's planes in one hull, each with its side's number.
pub type Outline = Vec<(u32, PlaneRef)>;

impl Solid {
    /// The contents that it puts in place of weaker ones.
    pub fn filling(&self) -> Option<Contents> {
        match self.substance {
            Substance::Filled(contents) if contents != Contents::EMPTY => Some(contents),
            _ => None,
        }
    }

    pub fn holds(&self, point: DVec3) -> bool {
        self.faces
            .iter()
            .all(|face| face.equation.distance(point) <= EXACT)
    }

    /// `None` if the brush has no part in this hull, or merging planes has left it no volume.
    pub fn new(
        scene: &Scene,
        brush: usize,
        hull: usize,
        outline: &Outline,
        planes: &PlaneTable,
    ) -> Option<Self> {
        let source = &scene.brushes[brush];
        let (substance, level) = match hull {
            0 => (source.substance, source.keys.level),
            _ => (
                Substance::Filled(source.clip[hull - 1]?),
                source.keys.clip_level,
            ),
        };
        let cell = enclosed(
            Cell::everywhere(),
            outline
                .iter()
                .map(|(_, plane)| planes.get(*plane))
                .enumerate(),
        )?;
        if cell.is_unbounded() {
            return None;
        }
        let face = |(tag, winding): (u32, Winding)| {
            let (side, plane) = outline[tag as usize];
            SolidFace {
                plane,
                equation: planes.get(plane),
                winding,
                side,
            }
        };
        let mut faces: Vec<SolidFace> = cell.faces().into_iter().map(face).collect();
        faces.sort_by_key(|face| face.side);
        Some(Self {
            brush: brush as u32,
            substance,
            level,
            faces,
            bounds: cell.bounds(),
        })
    }
}

/// The table of all planes, and for each hull the outline of each brush.
pub fn outlines(scene: &mut Scene) -> (PlaneTable, [Vec<Outline>; 4]) {
    let all = scene
        .brushes
        .iter()
        .fold(Bounds::EMPTY, |all, brush| all.join(brush.shape.bounds));
    let mut planes = PlaneTable::new(all.min.abs().max(all.max.abs()).max_element());
    let mut drawn = Vec::with_capacity(scene.brushes.len());
    for brush in &scene.brushes {
        let blades = blades(&brush.shape);
        let sides = brush.shape.faces.iter().map(|face| {
            let (normal, centre) = (face.plane.normal, face.winding.centre());
            let own = blades.iter().filter(|(side, _)| *side == normal);
            let plane = match own.map(|(_, sine)| *sine).reduce(f64::min) {
                Some(sine) if face.plane.axis().is_none() => {
                    let tolerance = (sine * ON_PLANE / 2.0).max(EXACT);
                    planes.intern_through(normal, centre, &face.winding.0, tolerance)
                }
                _ => planes.intern(normal, centre, ON_PLANE),
            };
            (face.side as u32, plane)
        });
        drawn.push(sides.collect::<Outline>());
    }
    // Hulls grow from the merged planes, so that walls which are flush stay flush.
    scene
        .brushes
        .par_iter_mut()
        .zip(&drawn)
        .for_each(|(brush, outline)| {
            let merged: Vec<(usize, Plane)> = outline
                .iter()
                .map(|&(side, plane)| (side as usize, planes.get(plane)))
                .collect();
            let moved = merged
                .iter()
                .zip(&brush.shape.faces)
                .any(|((_, plane), face)| {
                    let (low, high) = face.winding.range(plane);
                    low < -EXACT || high > EXACT
                });
            if moved && let Ok(shape) = Shape::from_planes(&merged) {
                brush.shape = shape;
            }
        });
    let [one, two, three] = [0, 1, 2].map(|hull| {
        let expanded: Vec<Vec<HalfSpace>> = scene
            .brushes
            .par_iter()
            .map(|brush| expanded(scene, brush, hull))
            .collect();
        let mut intern =
            |side: &HalfSpace| planes.intern(side.normal, side.anchor, SAME_CLIP_PLANE);
        expanded
            .iter()
            .map(|sides| (0..).zip(sides.iter().map(&mut intern)).collect())
            .collect()
    });
    // A round brush's own planes only peel it, so that its tree would be as deep as it has sides.
    for brush in scene
        .brushes
        .iter()
        .filter(|brush| brush.shape.faces.len() >= MANY_SIDES)
    {
        let bounds = brush.shape.bounds;
        planes.add_lattice(bounds, (bounds.size() / LATTICE_STEPS).ceil());
    }
    (planes, [drawn, one, two, three])
}

/// The normal of each face that meets another at a knife's edge, with the sine of their angle.
///
/// Moving such a face moves the edge by that much over the sine. Terrain of thin wedges is sealed
/// by nothing but those edges, so merging its planes as freely as others would tear it open.
fn blades(shape: &Shape) -> Vec<(DVec3, f64)> {
    let pairs = shape.edges.iter().map(|edge| edge.normals);
    pairs
        .filter(|[a, b]| a.dot(*b) < -KNIFE_EDGE)
        .flat_map(|[a, b]| [a, b].map(|normal| (normal, a.cross(b).length())))
        .collect()
}

fn expanded(scene: &Scene, brush: &Brush, hull: usize) -> Vec<HalfSpace> {
    if !scene.rules.built[hull] || brush.clip[hull].is_none() {
        return Vec::new();
    }
    match brush.keys.shapes[hull].map(|shape| &scene.hull_shapes[shape]) {
        None => expand::by_box(brush, &scene.rules.sizes.0[hull], scene.rules.clip_type),
        Some(Some(shape)) => expand::by_shape(brush, shape),
        Some(None) => Vec::new(),
    }
}
