//! Vis: for each leaf, the leaves that may be seen from it.

mod flow;
mod overrides;
mod portal_file;
mod slabs;

pub use portal_file::PortalFormat;

use crate::base::clusters::{Cluster, Clusters};
use crate::base::planes::PlaneTable;
use crate::base::progress::{Progress, Report, Stage};
use farlands_goldsrc::bsp::Bsp;
use fixedbitset::FixedBitSet;
use flow::{Flow, FlowQuality, Network};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// How hard vis tries to hide what cannot be seen. No quality hides what can.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum VisQuality {
    /// For trying a map out.
    Fast,
    /// Good enough to release.
    #[default]
    Normal,
    /// Hides a little more, in several times as long.
    Full,
}

impl VisQuality {
    /// Every quality, in the order that `info_compile_parameters` numbers them from 1.
    pub const ALL: &[Self] = &[Self::Fast, Self::Normal, Self::Full];

    /// Its name on a command line.
    pub fn name(self) -> &'static str {
        ["fast", "normal", "full"][self as usize]
    }

    fn flow(self) -> FlowQuality {
        let (sources, beams, apart) = match self {
            Self::Fast => (64, 1, 0.0),
            Self::Normal => (64, 4, 64.0),
            Self::Full => (1, 16, 8.0),
        };
        FlowQuality {
            sources,
            beams,
            apart,
        }
    }
}

/// What a caller chooses about vis.
#[derive(Clone, Copy)]
pub struct VisOptions {
    pub quality: VisQuality,
    pub max_distance: Option<f64>,
}

/// Takes a BSP's visibility away, so that all of it is drawn from everywhere.
pub fn clear(bsp: &mut Bsp) {
    bsp.visibility.clear();
    bsp.leaves.iter_mut().for_each(|leaf| leaf.visibility = -1);
}

/// Fills in the visibility of a BSP that has none.
pub fn add_to(
    bsp: &mut Bsp,
    clusters: &Clusters,
    planes: &PlaneTable,
    VisOptions {
        quality,
        max_distance,
    }: VisOptions,
    report: Report,
) {
    debug_assert!(bsp.visibility.is_empty());
    let (network, cells) = (Network::new(clusters, planes), &clusters.cells);
    let progress = Progress::begin(report, Stage::Vis, cells.len());
    let flow = || Flow::new(&network, quality.flow());
    let reached: Vec<FixedBitSet> = (0..cells.len())
        .into_par_iter()
        .with_max_len(16)
        .map_init(flow, |flow, cell| {
            progress.advance(1);
            flow.seen_from(cell)
        })
        .collect();
    let is_near = |a: usize, b: usize| match (max_distance, &cells[a], &cells[b]) {
        (Some(most), Some(a), Some(b)) => gap(a, b) <= most,
        _ => true,
    };
    // Sight is mutual, and each direction errs in its own way.
    let mutual = |cell: usize| {
        let mut seen = FixedBitSet::with_capacity(cells.len());
        let others = reached[cell].ones();
        others
            .filter(|&other| reached[other].contains(cell) && is_near(cell, other))
            .for_each(|other| seen.insert(other));
        seen
    };
    let mut seen: Vec<FixedBitSet> = (0..cells.len()).into_par_iter().map(mutual).collect();
    overrides::apply(&bsp.entities, clusters, &network, planes, &mut seen);
    seen.par_iter_mut().for_each(|seen| {
        let pairs = clusters.listed_elsewhere.iter();
        let wanted = pairs.filter(|[bounded, _]| seen.contains(*bounded));
        let listers: Vec<usize> = wanted.map(|&[_, lister]| lister).collect();
        seen.extend(listers);
    });
    store(bsp, cells, &seen);
}

/// No two points of the clusters are nearer than this.
fn gap(a: &Cluster, b: &Cluster) -> f64 {
    let apart = (a.bounds.min - b.bounds.max).max(b.bounds.min - a.bounds.max);
    apart.max(glam::DVec3::ZERO).length()
}

fn store(bsp: &mut Bsp, cells: &[Option<Cluster>], seen: &[FixedBitSet]) {
    let leaves = |cell: usize| cells[cell].iter().flat_map(|cell| cell.leaves.clone());
    let rows: Vec<Vec<u8>> = seen
        .par_iter()
        .map(|seen| bsp.visibility_row(seen.ones().flat_map(leaves)))
        .collect();
    let mut offsets: FxHashMap<&[u8], i32> = FxHashMap::default();
    for (cell, row) in rows.iter().enumerate() {
        for leaf in leaves(cell) {
            bsp.leaves[leaf].visibility = *offsets.entry(row).or_insert_with(|| {
                bsp.visibility.extend(row);
                (bsp.visibility.len() - row.len()) as i32
            });
        }
    }
}
