//! Entities that make more visible than lines of sight do.

use super::flow::Network;
use crate::base::clusters::Clusters;
use crate::base::planes::PlaneTable;
use farlands_goldsrc::Entity;
use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;

/// The most portals that an `info_portal`'s effect spreads through.
const FURTHEST_NEIGHBOUR: i32 = 16;

pub fn apply(
    entities: &[Entity],
    clusters: &Clusters,
    network: &Network,
    planes: &PlaneTable,
    seen: &mut [FixedBitSet],
) {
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
        let mut viewers = FixedBitSet::with_capacity(seen.len());
        viewers.insert(start);
        for _ in 0..portal.integer("neighbor").min(FURTHEST_NEIGHBOUR) {
            let inner = viewers.clone();
            let next = inner.ones().flat_map(|cell| network.neighbours(cell));
            next.for_each(|cell| viewers.insert(cell));
        }
        viewers.ones().for_each(|cell| seen[cell].insert(target));
    }
    for point in of_class(b"info_overview_point") {
        let Some(own) = cell_of(point) else { continue };
        for other in 0..seen.len() {
            match point.integer("reverse") {
                0 => seen[own].insert(other),
                _ => seen[other].insert(own),
            }
        }
    }
}
