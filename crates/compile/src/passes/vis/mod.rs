//! Vis: for each leaf, the leaves that may be seen from it.

mod cuts;
mod flow;
mod leaves;
mod network;
mod order;
mod overrides;
mod poll;
mod portal_file;
mod rows;
mod sight;
mod slabs;
mod sources;

pub use cuts::without_cuts;
pub use portal_file::PortalFormat;

use crate::base::clusters::Clusters;
use crate::base::planes::PlaneTable;
use crate::base::progress::Report;
use cuts::Room;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::{Resource, Target};
use flow::FlowQuality;
use leaves::Leaves;
use network::Network;
use overrides::Overrides;
use poll::Poll;
use rows::Rows;
use sources::Effort;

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

    fn search(self) -> (FlowQuality, Effort) {
        let (parts_sides, beams, apart, each, least) = match self {
            Self::Fast => (false, 1, 0.0, 1_000, 2_000_000),
            Self::Normal => (false, 3, 64.0, 5_000, 10_000_000),
            Self::Full => (true, 16, 8.0, 100_000, 200_000_000),
        };
        (
            FlowQuality {
                parts_sides,
                beams,
                apart,
            },
            Effort { each, least },
        )
    }
}

/// What a caller chooses about vis.
#[derive(Clone, Copy)]
pub struct VisOptions {
    pub quality: VisQuality,
    pub max_distance: Option<f64>,
    /// Whether leaves may be cut where that hides more.
    pub cuts_leaves: bool,
    /// The engine whose limits vis keeps clear of.
    pub target: Target,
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
    options: VisOptions,
    report: Report,
) {
    debug_assert!(bsp.visibility.is_empty());
    let network = Network::new(clusters, planes);
    let mut leaves = Leaves::new(bsp, &network);
    let room = options
        .cuts_leaves
        .then(|| Room::of(bsp, options.target))
        .flatten();
    let slack = cuts::slack(&leaves, room.is_some());
    let mut sights = sources::survey(
        &network,
        &leaves,
        &slack,
        &Poll::new(bsp, &leaves),
        options.quality.search(),
        report,
    );
    if let Some(room) = room {
        cuts::make(bsp, &network, &mut leaves, &mut sights, room);
    }
    let rows = Rows {
        leaves: &leaves,
        sights: &sights,
        overrides: &Overrides::new(&bsp.entities, &network),
        max_distance: options.max_distance,
    };
    rows.store(
        bsp,
        bsp.usage_of(Resource::VisBytes, options.target).ample(),
    );
}
