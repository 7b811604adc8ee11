//! The boxes by which the renderer skips a finished level's nodes.

use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use glam::{DVec3, IVec3};

/// Of all nodes' faces. Only a damaged file has more.
const MOST_CORNERS: usize = 1 << 22;

/// Some compilers leave a face outside its node's box, and it then vanishes at the edge of the view.
pub fn mend(bsp: &mut Bsp) {
    let (mut strays, mut todo) = (
        vec![None; bsp.nodes.len()],
        vec![(bsp.models[0].heads[0], false)],
    );
    let mut allowance = MOST_CORNERS;
    while let Some((link, is_ready)) = todo.pop() {
        let Ok(index) = usize::try_from(link) else {
            continue;
        };
        let node = &bsp.nodes[index];
        if !is_ready {
            if strays[index].is_none() {
                strays[index] = Some(Bounds::EMPTY);
                todo.extend([
                    (link, true),
                    (node.children[0], false),
                    (node.children[1], false),
                ]);
            }
            continue;
        }
        let own = Bounds::of(
            node.bounds
                .map(|corner| IVec3::from_array(corner).as_dvec3()),
        );
        let faces = bsp.faces[node.faces.start as usize..node.faces.end as usize].iter();
        let corners = faces
            .flat_map(|face| bsp.corners(face))
            .take(allowance)
            .inspect(|_| allowance -= 1);
        let corners = corners.map(|corner| {
            corner
                .as_dvec3()
                .clamp(DVec3::splat(-32767.0), DVec3::splat(32767.0))
        });
        let outside =
            Bounds::of(corners.filter(|&corner| !own.grown(1.0).touches(&Bounds::of([corner]))));
        let below = node
            .children
            .iter()
            .filter_map(|&child| strays[usize::try_from(child).ok()?]);
        let all = below.fold(outside, Bounds::join);
        strays[index] = Some(all);
        if !all.is_empty() {
            let Bounds { min, max } = own.join(all);
            bsp.nodes[index].bounds =
                [min.floor(), max.ceil()].map(|corner| corner.as_ivec3().to_array());
        }
    }
}
