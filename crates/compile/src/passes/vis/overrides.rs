//! What must be visible, though no line of sight reaches it.

use super::leaves::Leaves;
use super::network::Network;
use farlands_goldsrc::Entity;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

/// The most portals that an `info_portal`'s effect spreads through.
const FURTHEST_NEIGHBOUR: i32 = 16;

/// In cells.
#[derive(Default)]
pub struct Overrides {
    /// The viewers, and what they see.
    shown: Vec<(FixedBitSet, usize)>,
    all_seeing: Vec<usize>,
    seen_by_all: Vec<usize>,
    listed_elsewhere: Vec<[usize; 2]>,
}

impl Overrides {
    /// Adds to the row of a leaf in this cell.
    pub fn apply(&self, cell: usize, leaves: &Leaves, row: &mut FixedBitSet) {
        if self.all_seeing.contains(&cell) {
            row.insert_range(..);
        }
        let of = |cell: usize| leaves.of(cell..cell + 1);
        let shown = self
            .shown
            .iter()
            .filter(|(viewers, _)| viewers[cell])
            .map(|(_, target)| target);
        shown
            .chain(&self.seen_by_all)
            .for_each(|&target| row.insert_range(of(target)));
        let wanted = self
            .listed_elsewhere
            .iter()
            .filter(|[bounded, _]| row.contains_any_in_range(of(*bounded)));
        let listers: Vec<usize> = wanted.map(|&[_, lister]| lister).collect();
        listers
            .into_iter()
            .for_each(|lister| row.insert_range(of(lister)));
    }

    pub fn new(entities: &[Entity], network: &Network) -> Self {
        let Network {
            clusters, planes, ..
        } = network;
        let mut overrides = Self {
            listed_elsewhere: clusters.listed_elsewhere.clone(),
            ..Self::default()
        };
        let cell_of = |entity: &Entity| {
            let cell = clusters.tree.leaf_at(entity.vector("origin")?, planes);
            clusters.cells[cell].as_ref().map(|_| cell)
        };
        let of_class = |class: &'static [u8]| entities.iter().filter(move |e| e.class() == class);
        let targets: FxHashMap<&[u8], usize> = of_class(b"info_leaf")
            .filter_map(|leaf| Some((leaf.get("targetname")?, cell_of(leaf)?)))
            .collect();
        for portal in of_class(b"info_portal") {
            let target = portal.get("target").and_then(|name| targets.get(name));
            let (Some(&target), Some(start)) = (target, cell_of(portal)) else {
                continue;
            };
            let mut viewers = FixedBitSet::with_capacity(clusters.cells.len());
            viewers.insert(start);
            for _ in 0..portal.integer("neighbor").min(FURTHEST_NEIGHBOUR) {
                let inner = viewers.clone();
                let next = inner.ones().flat_map(|cell| network.neighbours(cell));
                next.for_each(|cell| viewers.insert(cell));
            }
            overrides.shown.push((viewers, target));
        }
        for point in of_class(b"info_overview_point") {
            let Some(own) = cell_of(point) else { continue };
            match point.integer("reverse") {
                0 => overrides.all_seeing.push(own),
                _ => overrides.seen_by_all.push(own),
            }
        }
        overrides
    }
}
