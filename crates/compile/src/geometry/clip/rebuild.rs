//! A finished level's clip hulls, built again from their own surfaces and on their own planes.

use super::brinks::Brinks;
use super::guarded::Guarded;
use super::{ClipHull, Folded};
use crate::base::planes::{PlaneRef, PlaneTable};
use crate::base::progress::{Progress, Report, Stage};
use crate::base::tree::halves;
use crate::geometry::csg::{Role, Surface};
use crate::geometry::graph::Graph;
use crate::geometry::merge::merge;
use crate::geometry::partition::{Builder, Purpose};
use farlands_goldsrc::bsp::{Bsp, ClipNode};
use farlands_goldsrc::geometry::{Bounds, Cell, EXACT, MAX_COORDINATE, ON_PLANE};
use farlands_goldsrc::limits::{Resource, Target};
use farlands_goldsrc::{Contents, HullPolygon};
use glam::{DVec3, Vec3};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// Map units. How far a surface may move; a builder's own tolerance must fit within it.
const SLACK: f64 = 1.5 * ON_PLANE;
/// Nodes of all hulls as trees. Only a damaged file shares its nodes so heavily, and it is left alone.
const MOST_NODES: usize = 1 << 21;
/// Planes tried for each split, in cells of up to this many polygons. That keeps the time in
/// proportion to the hull.
const TRIALS: usize = 4;
const MOST_TRIED: usize = 96;

/// Gives a level hulls of the same shape with fewer clipnodes, as far as that can be done.
pub fn rebuild(bsp: &mut Bsp, report: Report) {
    let old = Old::new(bsp);
    // Hulls that start at the same node are one job.
    let mut jobs: BTreeMap<i32, (usize, usize)> = BTreeMap::new();
    for (model, hull) in (0..bsp.models.len()).flat_map(|model| [1, 2, 3].map(|hull| (model, hull)))
    {
        jobs.entry(old.head(model, hull)).or_insert((model, hull));
    }
    let (mut sizes, mut nodes) = (FxHashMap::default(), 0_usize);
    for &head in jobs.keys() {
        nodes = nodes.saturating_add(tree_size(&old.bsp.clipnodes, head, &mut sizes));
    }
    if nodes > MOST_NODES {
        return;
    }
    let size = |head: i32| sizes.get(&head).copied().unwrap_or(0);
    let largest = jobs.keys().map(|&head| size(head)).max().unwrap_or(0);
    let progress = Progress::begin(report, Stage::Hulls, nodes);
    let best = |(&head, &(model, hull)): (&i32, &(usize, usize))| {
        let kept = old.copied(head);
        let is_better = |new: &ClipHull| {
            new.graph.nodes.len() <= kept.graph.nodes.len()
                && tree_size(&new.graph.nodes, new.head, &mut FxHashMap::default()) <= largest
        };
        let new = old.rebuilt(model, hull).filter(is_better);
        progress.advance(size(head));
        (head, new.unwrap_or(kept))
    };
    let jobs: Vec<(&i32, &(usize, usize))> = jobs.iter().collect();
    let built: BTreeMap<i32, ClipHull> = jobs.into_par_iter().with_max_len(1).map(best).collect();
    let heads = (0..bsp.models.len()).flat_map(|model| [1, 2, 3].map(|hull| old.head(model, hull)));
    let mut new = Bsp::default();
    new.models.clone_from(&bsp.models);
    new.clipnodes =
        Folded::new(heads.map(|head| &built[&head]), &old.planes).store(&mut new.models);
    let has_not_grown = |resource: Resource| {
        let [old, new] = [&*bsp, &new].map(|own| own.usage_of(resource, Target::default()).used);
        new <= old
    };
    if [Resource::Clipnodes, Resource::UnsharedClipnodes]
        .into_iter()
        .all(has_not_grown)
    {
        (bsp.clipnodes, bsp.models) = (new.clipnodes, new.models);
    }
}

/// How many nodes a hull would have with no subtree shared.
fn tree_size(nodes: &[ClipNode], link: i32, known: &mut FxHashMap<i32, usize>) -> usize {
    if link < 0 || known.contains_key(&link) {
        return known.get(&link).copied().unwrap_or(0);
    }
    let [front, back] = nodes[link as usize]
        .children
        .map(|child| tree_size(nodes, child, known));
    let size = front.saturating_add(back).saturating_add(1);
    *known.entry(link).or_insert(size)
}

/// A level's hulls as the engine reads them.
struct Old {
    /// Its planes keep their numbers, but of equal ones only the first is used.
    bsp: Bsp,
    planes: PlaneTable,
    /// Holds every move that could meet a hull.
    space: Bounds,
}

impl Old {
    fn new(level: &Bsp) -> Self {
        let mut bsp = Bsp::default();
        (bsp.planes, bsp.models) = (level.planes.clone(), level.models.clone());
        let (mut firsts, mut reach) = (FxHashMap::default(), 0.0_f32);
        for node in &level.clipnodes {
            let plane = &mut bsp.planes[node.plane as usize];
            // The engine goes by the type, whatever the normal says.
            plane.normal = Vec3::AXES
                .get(plane.kind as usize)
                .copied()
                .unwrap_or(plane.normal);
            reach = reach.max(plane.dist.abs());
            let bits = (plane.normal.extend(plane.dist) + 0.0)
                .to_array()
                .map(f32::to_bits);
            let plane = *firsts.entry(bits).or_insert(node.plane);
            bsp.clipnodes.push(ClipNode { plane, ..*node });
        }
        let reach = (2.0 * f64::from(reach) + 8192.0).min(4.0 * MAX_COORDINATE);
        Self {
            planes: PlaneTable::of_bsp(&bsp),
            space: Bounds::of([DVec3::ZERO]).grown(reach),
            bsp,
        }
    }

    /// Old compilers mark an empty hull with a head just past the end.
    fn head(&self, model: usize, hull: usize) -> i32 {
        let head = self.bsp.models[model].heads[hull];
        match usize::try_from(head) == Ok(self.bsp.clipnodes.len()) {
            true => Contents::EMPTY.0,
            false => head,
        }
    }

    /// A hull as it is, with equal subtrees as one.
    fn copied(&self, head: i32) -> ClipHull {
        let mut graph = Graph::default();
        let head = self.copy(head, None, &mut graph);
        ClipHull { graph, head }
    }

    /// Copies a subtree, or as much of it as a cell meets.
    fn copy(&self, link: i32, cell: Option<&Cell>, graph: &mut Graph) -> i32 {
        let Some(node) = self.node(link) else {
            return link;
        };
        let halves = cell
            .map(|cell| halves(cell, node.plane, &self.planes))
            .unwrap_or_default();
        let is_missed = halves
            .each_ref()
            .map(|half| cell.is_some() && half.is_none());
        let mut child =
            |side: usize| self.copy(node.children[side], halves[side].as_ref().or(cell), graph);
        let (front, back) = match is_missed {
            [_, true] => return child(0),
            [true, _] => return child(1),
            _ => (child(0), child(1)),
        };
        graph.test(PlaneRef::new(node.plane, false), front, back, 0)
    }

    fn node(&self, link: i32) -> Option<&ClipNode> {
        self.bsp.clipnodes.get(usize::try_from(link).ok()?)
    }

    fn rebuilt(&self, model: usize, hull: usize) -> Option<ClipHull> {
        let (old, head) = (self.bsp.hull(model, hull)?, self.head(model, hull));
        let surfaces = self.surfaces(old.surface(self.space).ok()?)?;
        let tree = Builder {
            fence: &|_| None,
            planes: &self.planes,
            surfaces: &surfaces,
            purpose: Purpose::Clip {
                has_twin: hull != 2,
            },
            trials: TRIALS,
            most_tried: MOST_TRIED,
            label: &|cell| old.contents(cell.centre().to_array()),
        }
        .build(Cell::new(self.space));
        let is_wall = |surface: &&Surface| surface.solid == Contents::SOLID.0 as u32;
        let guarded = Guarded {
            tree: &tree,
            surfaces: &surfaces,
            planes: &self.planes,
            brinks: Brinks::new(surfaces.iter().filter(is_wall), &self.planes),
            has_wedges: true,
            brush_of: &|_| 0,
            // Each leaf is proved against the old hull, and where that fails, the old nodes stay.
            mend: &|cell, contents, graph| {
                let mut sides = cell.tags().filter(|&tag| tag < Cell::BOX_TAGS);
                let core = sides.try_fold(cell.clone(), |core, tag| {
                    self.well_behind(core, PlaneRef(tag))
                });
                let is_wrong = core.is_some_and(|core| self.differs(head, core, contents));
                is_wrong.then(|| self.copy(head, Some(cell), graph))
            },
        };
        Some(guarded.hull(Cell::new(self.space)))
    }

    /// The polygons, joined. A surface's `solid` is its contents. `None` if a plane is damaged.
    fn surfaces(&self, mut polygons: Vec<HullPolygon>) -> Option<Vec<Surface>> {
        let kind = |own: &HullPolygon| {
            (
                PlaneRef::new(own.plane, own.is_reversed),
                own.contents.0 as u32,
            )
        };
        polygons.sort_by_key(kind);
        let mut surfaces = Vec::new();
        for group in polygons.chunk_by_mut(|a, b| kind(a) == kind(b)) {
            let (plane, solid) = kind(&group[0]);
            let normal = Some(self.planes.get(plane).normal).filter(|own| own.is_normalized())?;
            let windings = group
                .iter_mut()
                .map(|own| (std::mem::take(&mut own.winding), ()));
            let joined = merge(windings.collect(), normal, EXACT).into_iter();
            surfaces.extend(joined.map(|(winding, ())| Surface {
                plane,
                winding,
                solid,
                side: 0,
                level: 0,
                role: Role::Boundary,
                zone: None,
            }));
        }
        Some(surfaces)
    }

    /// The part of a cell that is over [`SLACK`] behind a plane.
    fn well_behind(&self, cell: Cell, plane: PlaneRef) -> Option<Cell> {
        cell.cut_by(&self.planes.get(plane).moved(-SLACK), plane.0)
    }

    /// Whether a cell meets the inside of a leaf that has other contents.
    fn differs(&self, link: i32, cell: Cell, contents: Contents) -> bool {
        let Some(node) = self.node(link) else {
            return link != contents.0;
        };
        [0, 1].into_iter().any(|side| {
            let half = self.well_behind(cell.clone(), PlaneRef::new(node.plane, side == 0));
            half.is_some_and(|half| self.differs(node.children[side], half, contents))
        })
    }
}
