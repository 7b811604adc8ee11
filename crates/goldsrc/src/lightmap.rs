//! Lightmap sizes and their packing into pages, as the engine works them out at load.

use crate::bsp::{Bsp, Face, TexInfo};
use crate::texture::Texture;
use crate::texture_kind::TextureKind;
use glam::Vec3;
use std::collections::HashMap;

/// Texels from one luxel to the next.
pub const LUXEL: f64 = 16.0;
/// The most luxels along a side of a lit face; more is "Bad surface extents".
pub const MAX_LUXELS: u32 = 17;
/// Luxels along a side of a page, in version 30.
pub const PAGE_SIDE: u32 = 128;
const SIDE: usize = PAGE_SIDE as usize;

/// The luxels that cover a face, for s and t.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extents {
    /// The first luxel, which lies at 16 times this many texels.
    pub first: [i32; 2],
    /// How many luxels.
    pub size: [u32; 2],
}

impl Extents {
    /// The file does not store these, so they are rounded exactly as the engine does: summed in
    /// `f64` from the stored values, then once to `f32`.
    pub fn of(corners: impl Iterator<Item = Vec3> + Clone, texinfo: &TexInfo) -> Self {
        let [s, t] = texinfo.axes.map(|[x, y, z, offset]| {
            let gradient = Vec3::new(x, y, z).as_dvec3();
            let luxels = corners.clone().map(|p| {
                f64::from((p.as_dvec3().dot(gradient) + f64::from(offset)) as f32) / LUXEL
            });
            let first = luxels.clone().reduce(f64::min).unwrap_or(0.0).floor();
            let last = luxels.reduce(f64::max).unwrap_or(0.0).ceil();
            (first as i32, (last - first + 1.0) as u32)
        });
        Self {
            first: [s.0, t.0],
            size: [s.1, t.1],
        }
    }
}

impl Bsp {
    /// The luxels that cover a face.
    pub fn extents(&self, face: &Face) -> Extents {
        Extents::of(self.corners(face), &self.texinfos[face.texinfo as usize])
    }

    /// The room that a face takes in a page; `None` for sky, liquids and special faces.
    pub fn page_block(&self, face: &Face) -> Option<[u32; 2]> {
        let is_unlit =
            |kind: TextureKind| (kind.is_sky() && !kind.is_miscased) || kind.is_turbulent;
        let unlit = self.is_special(face)
            || self
                .texture_of(face)
                .map(Texture::kind)
                .is_some_and(is_unlit);
        (!unlit).then(|| self.extents(face).size)
    }

    /// The pages that the stock client fills; past its limit it stops with "AllocBlock: full".
    pub fn lightmap_pages(&self) -> usize {
        count_pages(self.faces.iter().filter_map(|face| self.page_block(face)))
    }

    /// The pages that Xash3D fills. It packs liquids too, and never goes back to an earlier page.
    pub(crate) fn xash3d_lightmap_pages(&self, side: u32) -> usize {
        let (mut pages, mut skyline) = (0, vec![side as u16; side as usize]);
        for face in self.faces.iter().filter(|face| !self.is_special(face)) {
            let size = self.extents(face).size;
            let size = size.map(|own| own.clamp(1, side) as usize);
            while !place(&mut skyline, side as usize, size) {
                pages += 1;
                skyline.fill(0);
            }
        }
        pages
    }

    fn is_special(&self, face: &Face) -> bool {
        self.texinfos[face.texinfo as usize].flags & TexInfo::SPECIAL != 0
    }
}

/// Packs blocks of `[width, height]` luxels in the order given, as the stock client does: each
/// rests as low as it can on the skyline of the first page that has room.
pub fn count_pages(blocks: impl IntoIterator<Item = [u32; 2]>) -> usize {
    let mut pages: Vec<[u16; SIDE]> = Vec::new();
    // Pages only fill, so one that refused a size once will always refuse it.
    let mut first_hope: HashMap<[usize; 2], usize> = HashMap::new();
    for block in blocks {
        let [width, height] = block.map(|side| (side as usize).clamp(1, SIDE - 1));
        let page = first_hope.entry([width, height]).or_default();
        loop {
            if *page == pages.len() {
                pages.push([0; SIDE]);
            }
            // The last column is never used.
            if place(&mut pages[*page][..SIDE - 1], SIDE, [width, height]) {
                break;
            }
            *page += 1;
        }
    }
    pages.len()
}

/// Rests a block on a page's skyline, if there is room.
fn place(skyline: &mut [u16], side: usize, [width, height]: [usize; 2]) -> bool {
    let rest = lowest_rest(skyline, width, (side - height) as u16);
    rest.map(|(x, top)| skyline[x..x + width].fill(top + height as u16))
        .is_some()
}

/// The leftmost of the lowest places no higher than `highest`.
fn lowest_rest(skyline: &[u16], width: usize, highest: u16) -> Option<(usize, u16)> {
    let (mut best, mut beat, mut x) = (None, highest + 1, 0);
    while x + width <= skyline.len() {
        let under = &skyline[x..x + width];
        match under.iter().rposition(|&height| height >= beat) {
            Some(obstacle) => x += obstacle + 1,
            None => {
                beat = under.iter().copied().max().unwrap_or(0);
                best = Some((x, beat));
            }
        }
    }
    best
}
