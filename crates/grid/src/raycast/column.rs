//! What one column of pixels sees. Surfaces are met from near to far, and each takes those of its
//! rows that are still open, so no pixel is painted twice but under a sprite.

use super::scene::{Feature, Flat, Form, Site, Sprite, Upright};
use super::view::{View, light_at};
use super::walk::{Passage, Walk};
use crate::things::Direction;
use glam::DVec2;

/// Cells. A sprite nearer than this is not drawn.
const NEAREST_SPRITE: f64 = 0.1;
/// The brightness of sides that face east or west, which tells the sides of a corner apart.
const SHADED_SIDE: f64 = 0.8;

/// A first row, and the one after the last.
pub type Rows = [u32; 2];

/// A line down an upright picture.
#[derive(Clone, Copy)]
pub struct Slice {
    pub depth: f64,
    pub texture: u32,
    /// Only the fraction counts.
    pub across: f64,
    /// Pixels from the top of the frame to the picture's foot, and from there to its top.
    pub foot: f64,
    pub pixels: f64,
    pub light: u32,
}

#[derive(Clone, Copy)]
pub enum Surface {
    Wall(Slice),
    Flat(Flat),
    /// Far cells, whose pictures may change from pixel to pixel.
    Distant(Flat),
}

#[derive(Default)]
pub struct Column {
    pub direction: DVec2,
    slant: f64,
    /// Top to bottom. What is left at the end is sky.
    pub open: Vec<Rows>,
    pub spans: Vec<(Rows, Surface)>,
    /// Sprites and lattices, from far to near.
    pub overlays: Vec<(Rows, Slice)>,
    /// The depth up to which flats have been laid.
    laid: f64,
    blocks: Vec<(Passage, usize)>,
}

impl Column {
    pub fn trace(&mut self, view: &View, x: usize) {
        self.slant = view.slant(x);
        self.direction = view.forward + view.right * self.slant;
        self.laid = 0.0;
        self.spans.clear();
        self.overlays.clear();
        self.open.clear();
        self.open.push([0, view.size[1] as u32]);
        self.follow(view, Walk::new(view.position, self.direction));
        self.overlays
            .sort_by(|a, b| b.1.depth.total_cmp(&a.1.depth));
    }

    fn follow(&mut self, view: &View, mut walk: Walk) {
        let scene = view.scene;
        let Some(mut site) = scene.site(walk.cell) else {
            return;
        };
        let mut sight = self.sight(view);
        let mut is_far = false;
        loop {
            if !site.features.is_empty() {
                self.meet_features(view, &walk, site, is_far);
                sight = self.sight(view);
            } else if is_far || scene.form(site).is_plain {
                walk.leap(scene.clearance(walk.cell));
            }
            walk.step();
            let (form, depth) = (scene.form(site), walk.entry);
            let Some(next) = scene.site(walk.cell).filter(|_| depth <= sight) else {
                return self.lay_flats(view, form, depth, is_far);
            };
            let ahead = scene.form(next);
            if ahead.shape != form.shape {
                self.lay_flats(view, form, depth, is_far);
                self.raise_walls(view, &walk, form, ahead);
                if self.open.is_empty() {
                    return;
                }
                sight = self.sight(view);
            } else if !is_far && !form.is_plain && (next.form != site.form || depth > view.far) {
                self.lay_flats(view, form, depth, false);
            }
            (site, is_far) = (next, depth > view.far);
        }
    }

    fn sight(&self, view: &View) -> f64 {
        match (self.open.first(), self.open.last()) {
            (Some(&[first, _]), Some(&[_, end])) => view.sight(first, end),
            _ => -1.0,
        }
    }

    /// Gives a surface those of its rows that are open.
    #[inline]
    fn cover(&mut self, [top, bottom]: Rows, surface: impl Fn() -> Surface) {
        let mut index = 0;
        while let Some(&[first, end]) = self.open.get(index) {
            let taken = [first.max(top), end.min(bottom)];
            index += 1;
            if taken[0] >= taken[1] {
                continue;
            }
            self.spans.push((taken, surface()));
            match (first < top, bottom < end) {
                (true, false) => self.open[index - 1][1] = top,
                (false, true) => self.open[index - 1][0] = bottom,
                (true, true) => {
                    self.open[index - 1][1] = top;
                    return self.open.insert(index, [bottom, end]);
                }
                (false, false) => {
                    index -= 1;
                    self.open.remove(index);
                }
            }
        }
    }

    /// Lays a form's ground, ceiling and roof up to a depth.
    fn lay_flats(&mut self, view: &View, form: &Form, depth: f64, is_far: bool) {
        let (near, far) = (view.scale(self.laid), view.scale(depth));
        self.laid = depth;
        let surface = if is_far && !form.is_plain {
            Surface::Distant
        } else {
            Surface::Flat
        };
        // Where a flat is seen from its back, these rows come out empty.
        let from_above = |flat: Flat| [view.row(flat.height, far), view.row(flat.height, near)];
        if let Some([ceiling, roof]) = form.slab {
            if view.eye >= roof.height {
                self.cover(from_above(roof), || surface(roof));
            }
            let rows = [
                view.row(ceiling.height, near),
                view.row(ceiling.height, far),
            ];
            self.cover(rows, || surface(ceiling));
        }
        self.cover(from_above(form.floor), || surface(form.floor));
    }

    /// The slice of a side at a depth, on something that has moved by `offset`.
    fn slice(view: &View, walk: &Walk, depth: f64, side: Direction, offset: DVec2) -> Slice {
        let scale = view.scale(depth);
        let point = walk.origin + walk.direction * depth - offset;
        Slice {
            depth,
            texture: 0,
            across: point.dot(side.across().vector()),
            foot: view.y(0.0, scale),
            pixels: scale,
            light: light_at(depth, if side.axis() == 0 { SHADED_SIDE } else { 1.0 }),
        }
    }

    fn raise_walls(&mut self, view: &View, walk: &Walk, behind: &Form, ahead: &Form) {
        let scale = view.scale(walk.entry);
        let rows = |top: f64, bottom: f64| [view.row(top, scale), view.row(bottom, scale)];
        let wall = || {
            Surface::Wall(Slice {
                texture: ahead.walls[walk.side as usize],
                ..Self::slice(view, walk, walk.entry, walk.side, DVec2::ZERO)
            })
        };
        self.cover(rows(ahead.floor.height, behind.floor.height), wall);
        if let Some([ceiling, roof]) = ahead.slab {
            self.cover(rows(roof.height, ceiling.height), wall);
        }
    }

    fn meet_features(&mut self, view: &View, walk: &Walk, site: &Site, is_far: bool) {
        let mut blocks = std::mem::take(&mut self.blocks);
        for (index, feature) in view.scene.features(site).enumerate() {
            match feature {
                Feature::Sprite(sprite) => self.meet_sprite(view, walk, sprite),
                Feature::Block(block) => {
                    let passage = walk.through(block.corners(view.doors));
                    blocks.extend(passage.map(|passage| (passage, index)));
                }
            }
        }
        blocks.sort_by(|a, b| a.0.entry.total_cmp(&b.0.entry));
        for (passage, index) in blocks.drain(..) {
            if let Some(Feature::Block(block)) = view.scene.features(site).nth(index) {
                self.lay_flats(view, view.scene.form(site), passage.entry, is_far);
                self.meet_block(view, walk, block, &passage);
            }
        }
        self.blocks = blocks;
    }

    fn meet_block(&mut self, view: &View, walk: &Walk, block: &Upright, passage: &Passage) {
        let near = view.scale(passage.entry);
        let rows = [block.top, block.bottom].map(|height| view.row(height, near));
        if let Some(side) = passage.side {
            let slice = Slice {
                texture: block.textures[side as usize],
                foot: view.y(block.bottom, near),
                ..Self::slice(view, walk, passage.entry, side, block.offset(view.doors))
            };
            match block.lattice {
                None => self.cover(rows, || Surface::Wall(slice)),
                Some(axis) if axis == side.axis() => self.overlays.push((rows, slice)),
                Some(_) => {}
            }
        }
        if block.lattice.is_none() {
            let back = view.row(block.top, view.scale(passage.exit));
            self.cover([back, rows[0]], || Surface::Flat(block.lid));
        }
    }

    /// A sprite is listed in every cell that it can reach, and taken where the ray meets it.
    fn meet_sprite(&mut self, view: &View, walk: &Walk, sprite: &Sprite) {
        let offset = sprite.position - view.position;
        let depth = offset.dot(view.forward);
        let across = 0.5 + (self.slant * depth - offset.dot(view.right)) / sprite.width;
        let is_here = (walk.entry.max(NEAREST_SPRITE)..=walk.exit()).contains(&depth);
        if is_here && (0.0..1.0).contains(&across) {
            let scale = view.scale(depth);
            let slice = Slice {
                depth,
                texture: sprite.texture,
                across,
                foot: view.y(sprite.bottom, scale),
                pixels: (sprite.top - sprite.bottom) * scale,
                light: light_at(depth, 1.0),
            };
            let rows = [sprite.top, sprite.bottom].map(|height| view.row(height, scale));
            self.overlays.push((rows, slice));
        }
    }
}
