//! Gives light to faces that have no free spot: thin trim, what lies under an opaque entity, and the
//! part of a door that is sunk in its frame. Any of these may come into view.

use super::Scenery;
use super::lightmaps::{Lightmap, MOST_STYLES, brightest};
use super::rays::Stack;
use super::samples::Samples;
use super::surfaces::{LIFT, Role, Surface};
use glam::Vec2;
use rustc_hash::FxHashMap;

/// Each such face takes the light of a face of the same body that it touches.
pub fn fill_bare_faces(scenery: &Scenery, samples: &Samples, lightmaps: &mut [Lightmap]) {
    let surfaces = scenery.mesh.surfaces;
    let lit = || (0..surfaces.len()).filter(|&index| surfaces[index].role == Role::Lit);
    let mut bare: Vec<usize> = lit()
        .filter(|&index| samples.is_bare(index, surfaces[index].grid.size))
        .collect();
    let mut new: Vec<usize> = lit()
        .filter(|index| bare.binary_search(index).is_err())
        .collect();
    let mut stack = Stack::default();
    bare.retain(|&index| {
        let own = &surfaces[index];
        own.body > 0
            || !scenery
                .space
                .is_in_fixture(own.middle + own.normal * LIFT, &mut stack)
    });
    let corners = |index: usize| {
        let Surface { body, corners, .. } = &surfaces[index];
        corners
            .iter()
            .map(|corner| (*body, corner.to_array().map(f32::to_bits)))
    };
    let mut lenders: FxHashMap<_, Vec<usize>> = bare
        .iter()
        .flat_map(|&index| corners(index))
        .map(|corner| (corner, Vec::new()))
        .collect();
    while !new.is_empty() && !bare.is_empty() {
        for index in new
            .drain(..)
            .filter(|&index| surfaces[index].emission.is_none())
        {
            corners(index).for_each(|corner| {
                lenders
                    .get_mut(&corner)
                    .into_iter()
                    .for_each(|list| list.push(index))
            });
        }
        bare.retain(|&index| {
            let own = &surfaces[index];
            let mut touching: Vec<usize> = corners(index)
                .flat_map(|corner| &lenders[&corner])
                .copied()
                .collect();
            touching.sort_unstable();
            touching.dedup();
            let is_parallel = |other: &usize| surfaces[*other].normal.dot(own.normal) > 0.9;
            if touching.iter().any(is_parallel) {
                touching.retain(is_parallel);
            }
            // The middle one, as the brightest may be beside a lamp and the darkest in a crevice.
            let mut loans: Vec<Lightmap> = touching
                .iter()
                .map(|&other| borrowed(own, &surfaces[other], lightmaps))
                .collect();
            loans.sort_by_cached_key(|loan| {
                loan.layers
                    .iter()
                    .map(|layer| u32::from(brightest(&layer.1)))
                    .sum::<u32>()
            });
            let Some(loan) = loans.into_iter().nth(touching.len() / 2) else {
                return true;
            };
            // What a face has of its own is its glow, or its least light.
            let has = |map: &Lightmap| map.layers.first().map_or(0, |layer| brightest(&layer.1));
            if has(&loan) > has(&lightmaps[own.face]) && own.emission.is_none() {
                lightmaps[own.face] = loan;
            }
            new.push(index);
            false
        });
    }
}

fn borrowed(own: &Surface, lender: &Surface, lightmaps: &[Lightmap]) -> Lightmap {
    let ([width, height], size) = (own.grid.size, lender.grid.size);
    let nearest = |luxel: usize| {
        let point = own
            .grid
            .position(Vec2::new((luxel % width) as f32, (luxel / width) as f32));
        let place = lender.grid.luxel(point) + 0.5;
        let [column, row] = [0, 1].map(|axis| (place[axis] as usize).min(size[axis] - 1));
        row * size[0] + column
    };
    let layers = lightmaps[lender.face].layers.iter().take(MOST_STYLES);
    Lightmap {
        layers: layers
            .map(|(style, luxels)| {
                (
                    *style,
                    (0..width * height)
                        .map(|luxel| luxels[nearest(luxel)])
                        .collect(),
                )
            })
            .collect(),
        middle: own.middle,
    }
}
