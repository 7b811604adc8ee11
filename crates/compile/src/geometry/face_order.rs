//! Orders a model's faces so that their lightmaps fill few pages.

use crate::geometry::draw::Drawn;
use farlands_goldsrc::bsp::TexInfo;
use farlands_goldsrc::lightmap::Extents;
use std::cmp::Reverse;

/// The engine packs lightmaps in file order and never turns one, so tall ones should come first,
/// leaving the gaps to small ones. A node's faces must stay together.
pub fn for_packing(drawn: &Drawn) -> Vec<usize> {
    let size = |face: &crate::geometry::draw::Face| {
        let corners = face
            .corners
            .iter()
            .map(|&corner| drawn.vertices[corner as usize]);
        if face.texinfo.flags & TexInfo::SPECIAL == 0 {
            Extents::of(corners, &face.texinfo).size
        } else {
            [0; 2]
        }
    };
    let sizes: Vec<[u32; 2]> = drawn.faces.iter().map(size).collect();
    // Each node's height, as the mean over its luxels.
    let mut sums = vec![[0_u64; 2]; drawn.tree.nodes.len()];
    for (face, &[width, height]) in drawn.faces.iter().zip(&sizes) {
        let [luxels, weighted] = &mut sums[face.node as usize];
        *luxels += u64::from(width * height);
        *weighted += u64::from(width * height * height);
    }
    let mut order: Vec<usize> = (0..sizes.len()).collect();
    order.sort_by_cached_key(|&index| {
        let (node, [width, height]) = (drawn.faces[index].node, sizes[index]);
        let [luxels, weighted] = sums[node as usize];
        (
            Reverse(4 * weighted / luxels.max(1)),
            node,
            Reverse((height, width)),
        )
    });
    order
}
