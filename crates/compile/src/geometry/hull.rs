//! One hull of one model: solids, then their exposed surfaces, then the fill, then the tree.

use crate::base::leak::Leak;
use crate::base::planes::PlaneTable;
use crate::base::tree::Tree;
use crate::geometry::csg::{Csg, Role, Surface};
use crate::geometry::fill::{Fill, Rooms, Sealing};
use crate::geometry::merge::merge;
use crate::geometry::partition::{Builder, Purpose, SOLID_DETAIL};
use crate::geometry::solid::Solid;
use crate::scene::Scene;
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::{Bounds, Cell, EXACT};
use glam::DVec3;
use rayon::prelude::*;

/// Map units of void kept round a model's brushes.
const SURROUND: f64 = 64.0;

/// Why the world's outside was not filled.
pub enum Unfilled {
    Leaks(Box<Leak>),
    Unoccupied,
}

/// A hull's surfaces, ready for its tree.
pub struct Boundary<'a> {
    pub csg: Csg<'a>,
    pub surfaces: Vec<Surface>,
    /// Holds every solid.
    pub space: Cell,
    fill: Option<Box<Fill<'a>>>,
    pub unfilled: Option<Unfilled>,
    has_world_detail: bool,
}

impl<'a> Boundary<'a> {
    pub fn new(
        scene: &'a Scene,
        model: usize,
        hull: usize,
        solids: Vec<Solid>,
        planes: &'a PlaneTable,
    ) -> Self {
        let csg = Csg::new(solids, &scene.brushes, hull);
        let mut bounds = csg.bounds();
        if model == 0 {
            bounds = bounds.join(Bounds::of(
                scene.occupants.iter().map(|occupant| occupant.origin),
            ));
        }
        let space = Cell::new(
            if bounds.is_empty() {
                Bounds::of([DVec3::ZERO])
            } else {
                bounds
            }
            .grown(SURROUND),
        );
        let is_structure = |solid: &Solid| solid.level == 0 && solid.filling().is_some();
        let join = |surfaces: Vec<Surface>| joined(surfaces, &csg, planes);
        let mut structure = join(csg.cut(csg.faces(is_structure), is_structure));
        let (mut fill, mut unfilled) = (None, None);
        if model == 0 && !scene.rules.open && !csg.solids.is_empty() {
            let sealing = |is_exact: bool| {
                Rooms::new(&csg, &structure, &space, planes, is_exact).fill(
                    &scene.occupants,
                    hull,
                    scene.rules.kept.pockets,
                )
            };
            // Tolerance takes the two faces of a knife's edge for one, and loses the wall between.
            let sealing = match sealing(false) {
                Sealing::Leaks(_) => sealing(true),
                sealing => sealing,
            };
            match sealing {
                Sealing::Sealed(sealed) => fill = Some(sealed),
                Sealing::Leaks(leak) => unfilled = Some(Unfilled::Leaks(leak)),
                Sealing::Unoccupied => unfilled = Some(Unfilled::Unoccupied),
            }
        }
        let exposed = |surfaces: Vec<Surface>| match &fill {
            Some(fill) => fill.exposed(surfaces, &csg),
            None => surfaces,
        };
        structure = exposed(structure);
        if !csg.solids.iter().all(is_structure) {
            structure = csg.cut(structure, |solid| !is_structure(solid));
            structure.extend(exposed(
                csg.cut(csg.faces(|solid| !is_structure(solid)), |_| true),
            ));
            structure = join(structure);
        }
        structure.extend(fill.iter().flat_map(|fill| fill.plugs()));
        Self {
            has_world_detail: model == 0 && csg.solids.iter().any(|solid| solid.level > 0),
            csg,
            surfaces: structure,
            space,
            fill,
            unfilled,
        }
    }

    pub fn label(&self, cell: &Cell) -> Contents {
        self.contents(cell, u32::MAX)
    }

    /// What a cell would hold without detail.
    pub fn structure(&self, cell: &Cell) -> Contents {
        self.contents(cell, 0)
    }

    fn contents(&self, cell: &Cell, finest: u32) -> Contents {
        match &self.fill {
            Some(fill) if fill.covers(cell) => Contents::SOLID,
            _ => self.csg.contents(cell.centre(), finest),
        }
    }

    pub fn tree(&self, purpose: Purpose, trials: usize, planes: &PlaneTable) -> Tree {
        self.fenced_tree(purpose, trials, planes, &|_| None)
    }

    /// See [`Builder::fence`].
    pub fn fenced_tree(
        &self,
        purpose: Purpose,
        trials: usize,
        planes: &PlaneTable,
        fence: &(dyn Fn(&Cell) -> Option<u32> + Sync),
    ) -> Tree {
        let tells_detail = purpose == Purpose::Draw && self.has_world_detail;
        let label = |cell: &Cell| match self.label(cell) {
            Contents::SOLID if tells_detail && self.structure(cell) != Contents::SOLID => {
                SOLID_DETAIL
            }
            contents => contents,
        };
        Builder {
            planes,
            surfaces: &self.surfaces,
            purpose,
            trials,
            most_tried: usize::MAX,
            fence,
            label: &label,
        }
        .build(self.space.clone())
    }
}

/// Joins the pieces that cutting has left, and neighbours that nothing tells apart.
fn joined(mut surfaces: Vec<Surface>, csg: &Csg, planes: &PlaneTable) -> Vec<Surface> {
    let kind = |s: &Surface| {
        let filling = csg.solids[s.solid as usize]
            .filling()
            .map(|contents| contents.0);
        (
            s.plane,
            filling,
            s.level,
            s.role,
            s.zone,
            (s.role == Role::Drawn).then_some((s.solid, s.side)),
        )
    };
    surfaces.sort_by_key(kind);
    let join_group = |group: &mut [Surface]| {
        let normal = planes.get(group[0].plane).normal;
        let polygons = group
            .iter_mut()
            .map(|surface| (std::mem::take(&mut surface.winding), surface.clone()))
            .collect();
        merge(polygons, normal, EXACT)
            .into_iter()
            .map(|(winding, surface)| Surface { winding, ..surface })
    };
    surfaces
        .par_chunk_by_mut(|a, b| kind(a) == kind(b))
        .flat_map_iter(join_group)
        .collect()
}
