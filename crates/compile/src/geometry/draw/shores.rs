//! Cuts faces where a liquid's surface meets them. Light stops there, so each side needs its own
//! lightmap.

use crate::base::tree::{Link, Tree, Walk};
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::{Split, Winding};

/// Pieces of a polygon that each have one contents in front, or `None` for only walls. A polygon
/// that has one comes back whole.
pub fn by_contents(
    tree: &Tree,
    link: Link,
    winding: Winding,
    walk: &Walk,
) -> Vec<(Option<Contents>, Winding)> {
    let node = match link {
        Link::Leaf(leaf) => {
            let contents = Some(tree.leaves[leaf as usize]);
            return vec![(
                contents.filter(|own| ![Contents::SOLID, Contents::SKY].contains(own)),
                winding,
            )];
        }
        Link::Node(index) => &tree.nodes[index as usize],
    };
    let plane = walk.planes.at(node.plane);
    let side = match winding.split(plane, walk.tolerance) {
        Split::Front => 0,
        Split::Back => 1,
        Split::Coplanar => usize::from(plane.normal.dot(walk.towards) < 0.0),
        Split::Both { front, back } => {
            let mut pieces = by_contents(tree, node.children[0], front, walk);
            pieces.extend(by_contents(tree, node.children[1], back, walk));
            let mut open = pieces.iter().filter_map(|piece| piece.0);
            let first = open.next();
            return if open.all(|other| Some(other) == first) {
                vec![(first, winding)]
            } else {
                pieces
            };
        }
    };
    by_contents(tree, node.children[side], winding, walk)
}
