//! Paints what runs down the picture: walls, the sky, sprites and lattices.
//!
//! Columns go into a strip that fits the first cache, as texels with their light in the top byte.
//! The light is then applied a row at a time, in vectors, on the way to the frame.

use super::Band;
use super::column::{Column, Rows, Slice, Surface};
use super::scene::Flat;
use super::texture::{HOLE, MOST_BITS, WHOLE, bits_for, for_each_size, lit};
use super::view::View;
use glam::DVec2;

/// Columns in a strip.
pub const STRIP: usize = 16;
const FULL_LIGHT: u32 = 0xFF00_0000;

type Row = [u32; STRIP];

#[derive(Default)]
pub struct Strip {
    rows: Vec<Row>,
    /// No row outside these has been painted.
    painted: Rows,
}

/// A slice's texels, and how far down them its first row is and each row goes.
#[inline]
fn sampled<'a>(view: &View<'a>, slice: &Slice, first: u32) -> (&'a [u32], u32, u32) {
    let texture = &view.scene.textures[slice.texture as usize];
    let step = WHOLE / slice.pixels;
    let down = (f64::from(first) + 0.5 - slice.foot) * step;
    let texels = texture.column(bits_for(slice.pixels), slice.across);
    (texels, down as i64 as u32, step as i64 as u32)
}

fn wall_run<const BITS: u32>(
    out: &mut [Row],
    lane: usize,
    texels: &[u32],
    mut down: u32,
    step: u32,
    light: u32,
) {
    let texels = &texels[..1 << BITS];
    for out in out {
        out[lane % STRIP] = texels[(u64::from(down) >> (32 - BITS)) as usize] | light;
        down = down.wrapping_add(step);
    }
}

type WallRun = fn(&mut [Row], usize, &[u32], u32, u32, u32);

const WALL_RUNS: [WallRun; MOST_BITS as usize + 1] = for_each_size!(wall_run);

impl Strip {
    const CLEAN: Rows = [u32::MAX, 0];

    pub fn start(&mut self, height: usize) {
        self.rows.resize(height, [0; STRIP]);
        self.painted = Self::CLEAN;
    }

    fn take(&mut self, [first, end]: Rows) -> &mut [Row] {
        self.painted = [self.painted[0].min(first), self.painted[1].max(end)];
        &mut self.rows[first as usize..end as usize]
    }

    /// Paints all of a column but its near flats and its overlays.
    pub fn paint(&mut self, view: &View, column: &Column, x: usize) {
        for (rows, surface) in &column.spans {
            match surface {
                Surface::Wall(slice) => {
                    let (texels, down, step) = sampled(view, slice, rows[0]);
                    let run = WALL_RUNS[texels.len().trailing_zeros() as usize];
                    run(self.take(*rows), x, texels, down, step, slice.light);
                }
                Surface::Distant(flat) => self.distant(view, *rows, x, flat, column.direction),
                Surface::Flat(_) => {}
            }
        }
        if !column.open.is_empty() {
            self.sky(view, column, x);
        }
    }

    fn distant(&mut self, view: &View, rows: Rows, x: usize, flat: &Flat, direction: DVec2) {
        let (scene, lines) = (view.scene, &view.lines(flat)[rows[0] as usize..]);
        for (out, line) in self.take(rows).iter_mut().zip(lines) {
            let point = view.position + direction * line.depth;
            let form = scene
                .site([point.x as i32, point.y as i32])
                .map(|site| scene.form(site));
            let own = match form.map(|form| (&form.floor, &form.slab)) {
                Some((own, _) | (_, Some([own, _]))) if own.level == flat.level => own,
                Some((_, Some([_, own]))) if own.level == flat.level => own,
                _ => flat,
            };
            let mip = scene.textures[own.texture as usize].mip(line.bits);
            out[x % STRIP] = mip.at(line.at(x)) | line.light;
        }
    }

    fn sky(&mut self, view: &View, column: &Column, x: usize) {
        let turn = column.direction.to_angle() / std::f64::consts::TAU;
        let texels = view.scene.sky.column(MOST_BITS, turn);
        let sky_rows = view.sky_rows(texels.len());
        for &rows in &column.open {
            for (out, &texel) in self
                .take(rows)
                .iter_mut()
                .zip(&sky_rows[rows[0] as usize..])
            {
                out[x % STRIP] = texels[usize::from(texel)] | FULL_LIGHT;
            }
        }
    }

    /// Lights what was painted, and puts it in a band from that one's column `first` on. Pixels
    /// of near flats may be spoilt, so those are painted afterwards.
    pub fn move_to(&mut self, band: &mut Band, first: usize) {
        let [top, end] = std::mem::replace(&mut self.painted, Self::CLEAN);
        let rows = top.min(end) as usize..end as usize;
        for (row, out) in self.rows[rows.clone()].iter().zip(&mut band[rows]) {
            let out = &mut out[first..];
            match out.first_chunk_mut::<STRIP>() {
                Some(whole) => light_row(row, whole),
                None => light_row(row, out),
            }
        }
    }
}

#[inline(always)]
fn light_row(row: &Row, out: &mut [[u8; 4]]) {
    for (out, &texel) in out.iter_mut().zip(row) {
        *out = lit(texel, texel);
    }
}

/// Paints a column's sprites and lattices over the rest of it, wherever they are nearer.
pub fn paint_overlays(view: &View, column: &Column, band: &mut Band, x: usize) {
    for (rows, slice) in &column.overlays {
        let scale = view.scale(slice.depth);
        let behind = column
            .spans
            .iter()
            .map(|&([first, end], surface)| match surface {
                Surface::Wall(wall) if wall.depth < slice.depth => [0, 0],
                Surface::Wall(_) => [first, end],
                Surface::Flat(flat) | Surface::Distant(flat) => {
                    let crossing = view.row(flat.height, scale);
                    if flat.height < view.eye {
                        [first, end.min(crossing)]
                    } else {
                        [first.max(crossing), end]
                    }
                }
            });
        for [first, end] in behind.chain(column.open.iter().copied()) {
            let (first, end) = (first.max(rows[0]), end.min(rows[1]));
            if first >= end {
                continue;
            }
            let (texels, mut down, step) = sampled(view, slice, first);
            for out in &mut band[first as usize..end as usize] {
                let texel = texels[((u64::from(down) * texels.len() as u64) >> 32) as usize];
                if texel & HOLE == 0 {
                    out[x] = lit(texel, slice.light);
                }
                down = down.wrapping_add(step);
            }
        }
    }
}
