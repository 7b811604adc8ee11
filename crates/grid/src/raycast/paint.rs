//! From a column's spans to pixels.
//!
//! Columns are painted into a strip that fits the first cache, as texels with their light in the
//! top byte. The light is then applied a row at a time, in vectors, on the way to the frame.

use super::column::{Column, Rows, Slice, Surface};
use super::scene::Flat;
use super::texture::{HOLE, MOST_BITS, bits_for};
use super::view::{DEPTH_BITS, FlatRow, View};
use glam::DVec2;

/// Columns in a strip.
pub const STRIP: usize = 8;
const FULL_LIGHT: u32 = 0xFF00_0000;
/// One whole picture, in fixed point. Wrapping round then repeats it.
const WHOLE: f64 = (1_u64 << 32) as f64;

type Row = [u32; STRIP];

pub struct Strip(Vec<Row>);

/// Where a ray is over a flat: x and y as fractions of a cell, in the halves of one number, so that
/// a pixel takes a single multiplication. What y carries into x is far less than a texel.
#[derive(Clone, Copy)]
struct Ground {
    origin: u64,
    step: u64,
}

impl Ground {
    fn new(origin: DVec2, direction: DVec2) -> Self {
        let packed = |v: DVec2| ((v.x as i64 as u64) << 32).wrapping_add(v.y as i64 as u64);
        Self {
            origin: packed(origin.fract_gl() * WHOLE),
            step: packed((direction * f64::from(1 << (32 - DEPTH_BITS))).round()),
        }
    }

    #[inline]
    fn texel(self, row: FlatRow, bits: u32) -> usize {
        let at = (self.origin).wrapping_add(self.step.wrapping_mul(row.depth.into()));
        let (x, y) = (at >> 32 >> (32 - bits), (at & 0xFFFF_FFFF) >> (32 - bits));
        (x << bits | y) as usize
    }
}

/// With the mip's size a constant, the shifts are too, and no index needs a check.
fn flat_run<const BITS: u32>(
    out: &mut [Row],
    lane: usize,
    rows: &[FlatRow],
    texels: &[u32],
    ground: Ground,
) {
    let texels = &texels[..1 << (2 * BITS)];
    for (out, &row) in out.iter_mut().zip(rows) {
        out[lane % STRIP] = texels[ground.texel(row, BITS)] | row.light;
    }
}

fn wall_run<const BITS: u32>(
    out: &mut [Row],
    lane: usize,
    texels: &[u32],
    [mut down, step]: [u32; 2],
    light: u32,
) {
    let texels = &texels[..1 << BITS];
    for out in out {
        out[lane % STRIP] = texels[(u64::from(down) >> (32 - BITS)) as usize] | light;
        down = down.wrapping_add(step);
    }
}

type FlatRun = fn(&mut [Row], usize, &[FlatRow], &[u32], Ground);
type WallRun = fn(&mut [Row], usize, &[u32], [u32; 2], u32);

macro_rules! for_each_size {
    ($run:ident) => {
        for_each_size!($run: 0 1 2 3 4 5 6 7 8 9 10)
    };
    ($run:ident: $($bits:literal)*) => {
        [$($run::<$bits>),*]
    };
}

const FLAT_RUNS: [FlatRun; MOST_BITS as usize + 1] = for_each_size!(flat_run);
const WALL_RUNS: [WallRun; MOST_BITS as usize + 1] = for_each_size!(wall_run);

/// A slice's texels, and how far down them its first row is and each row goes.
#[inline]
fn sampled<'a>(view: &View<'a>, slice: &Slice, first: u32) -> (&'a [u32], [u32; 2]) {
    let pixels = view.scale(slice.depth) * slice.tall;
    let texture = &view.scene.textures[slice.texture as usize];
    let step = WHOLE / pixels;
    let at_horizon = (slice.base - view.eye) / slice.tall * WHOLE;
    let down = at_horizon + (f64::from(first) + 0.5 - view.horizon) * step;
    (
        texture.column(bits_for(pixels), slice.across),
        [down as i64 as u32, step as i64 as u32],
    )
}

impl Strip {
    pub fn new(height: usize) -> Self {
        Self(vec![[0; STRIP]; height])
    }

    fn rows(&mut self, [first, end]: Rows) -> &mut [Row] {
        &mut self.0[first as usize..end.max(first) as usize]
    }

    pub fn paint(&mut self, view: &View, column: &Column, lane: usize) {
        let ground = Ground::new(view.position, column.direction);
        for (rows, surface) in &column.spans {
            match surface {
                Surface::Wall(slice) => {
                    let (texels, down) = sampled(view, slice, rows[0]);
                    let run = WALL_RUNS[texels.len().trailing_zeros() as usize];
                    run(self.rows(*rows), lane, texels, down, slice.light);
                }
                Surface::Flat(flat) => self.flat(view, *rows, lane, flat, ground),
                Surface::Distant(flat) => {
                    self.distant(view, *rows, lane, flat, column.direction);
                }
            }
        }
        if !column.open.is_empty() {
            self.sky(view, column, lane);
        }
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
                let shown = [first.max(rows[0]), end.min(rows[1])];
                if shown[0] < shown[1] {
                    self.overlay(view, shown, lane, slice);
                }
            }
        }
    }

    fn flat(
        &mut self,
        view: &View,
        [mut first, end]: Rows,
        lane: usize,
        flat: &Flat,
        ground: Ground,
    ) {
        let (level, texture) = (
            view.level(flat),
            &view.scene.textures[flat.texture as usize],
        );
        while first < end {
            let (wanted, run_end) = level.mips[first as usize];
            let (texels, bits) = texture.mip(wanted);
            let (out, rows) = (
                self.rows([first, run_end.min(end)]),
                &level.rows[first as usize..],
            );
            FLAT_RUNS[bits as usize](out, lane, rows, texels, ground);
            first = run_end;
        }
    }

    fn distant(&mut self, view: &View, rows: Rows, lane: usize, flat: &Flat, direction: DVec2) {
        let (scene, level) = (view.scene, view.level(flat));
        let ground = Ground::new(view.position, direction);
        let step = direction / f64::from(1 << DEPTH_BITS);
        for (y, out) in (rows[0] as usize..).zip(self.rows(rows)) {
            let row = level.rows[y];
            let cell = (view.position + step * f64::from(row.depth)).floor();
            let own = scene.site(cell.as_ivec2().into()).and_then(|site| {
                let form = scene.form(site);
                let mut flats = form.slab.iter().flatten().chain([&form.floor]);
                flats.find(|own| own.level == flat.level)
            });
            let texture = &scene.textures[own.unwrap_or(flat).texture as usize];
            let (texels, bits) = texture.mip(level.mips[y].0);
            out[lane] = texels[ground.texel(row, bits)] | row.light;
        }
    }

    fn sky(&mut self, view: &View, column: &Column, lane: usize) {
        let turn = column.direction.to_angle() / std::f64::consts::TAU;
        let texels = view.scene.sky.column(MOST_BITS, turn);
        let sky_rows = view.sky_rows(texels.len());
        for &rows in &column.open {
            for (out, &texel) in self
                .rows(rows)
                .iter_mut()
                .zip(&sky_rows[rows[0] as usize..])
            {
                out[lane % STRIP] = texels[usize::from(texel)] | FULL_LIGHT;
            }
        }
    }

    fn overlay(&mut self, view: &View, rows: Rows, lane: usize, slice: &Slice) {
        let (texels, [mut down, step]) = sampled(view, slice, rows[0]);
        for out in self.rows(rows) {
            let texel = texels[((u64::from(down) * texels.len() as u64) >> 32) as usize];
            if texel & HOLE == 0 {
                out[lane % STRIP] = texel | slice.light;
            }
            down = down.wrapping_add(step);
        }
    }

    /// Lights the strip, and puts it in a band's rows from their column `first` on.
    pub fn copy_to(&self, band: &mut [&mut [[u8; 4]]], first: usize) {
        for (row, out) in self.0.iter().zip(band) {
            let out = &mut out[first..];
            match out.first_chunk_mut() {
                Some(whole) => *whole = row.map(lit),
                None => out.copy_from_slice(&row.map(lit)[..out.len()]),
            }
        }
    }
}

#[inline]
fn lit(texel: u32) -> [u8; 4] {
    let light = (texel >> 24) + 1;
    let red_and_blue = ((texel & 0x00FF_00FF) * light) & 0xFF00_FF00;
    let green = ((texel & 0x0000_FF00) * light) & 0x00FF_0000;
    ((red_and_blue | green) >> 8 | 0xFF00_0000).to_le_bytes()
}
