//! Paints floors and ceilings along rows, in each of which a flat has one depth and one light.

use super::Band;
use super::column::{Column, Rows, Surface};
use super::scene::Flat;
use super::texture::{MOST_BITS, Mip, for_each_size, lit};
use super::view::{Line, View};

/// Pixels that are gathered at a time.
const CHUNK: usize = 64;

/// Top to bottom.
type Stack = Vec<(Rows, Flat)>;

/// Turns the flats of columns into runs along rows. Only rows that differ from the column before
/// take any work.
#[derive(Default)]
pub struct Flats {
    before: Stack,
    now: Stack,
    /// For each row, the column at which its present run began.
    starts: Vec<usize>,
}

/// Visits the rows of one stack in which the other has not the same flat.
#[inline]
fn unshared(own: &Stack, mut other: &[(Rows, Flat)], mut visit: impl FnMut(Rows, &Flat)) {
    for &([mut first, end], ref flat) in own {
        while let [(rows, theirs), rest @ ..] = other
            && rows[0] < end
        {
            if rows[1] > first && (theirs.level, theirs.texture) == (flat.level, flat.texture) {
                if first < rows[0] {
                    visit([first, rows[0]], flat);
                }
                first = rows[1];
            }
            if rows[1] > end {
                break;
            }
            other = rest;
        }
        if first < end {
            visit([first, end], flat);
        }
    }
}

fn run<const BITS: u32>(out: &mut [[u8; 4]], texels: &[u32], line: &Line, x: usize) {
    let mip = Mip {
        texels: &texels[..1 << (2 * BITS)],
        bits: BITS,
    };
    let (mut point, step, light) = (line.at(x), line.step, line.light);
    // Texels are gathered one by one, and then lit and stored in vectors: the frame is in no near
    // cache, and fewer stores wait less for it.
    let mut gathered = [0; CHUNK];
    for chunk in out.chunks_mut(CHUNK) {
        for texel in &mut gathered[..chunk.len()] {
            *texel = mip.at(point);
            point = point.wrapping_add(step);
        }
        for (pixel, &texel) in chunk.iter_mut().zip(&gathered) {
            *pixel = lit(texel, light);
        }
    }
}

type Run = fn(&mut [[u8; 4]], &[u32], &Line, usize);
const RUNS: [Run; MOST_BITS as usize + 1] = for_each_size!(run);

impl Flats {
    /// `left` is the band's first column in the frame.
    pub fn paint(&mut self, view: &View, columns: &[Column], band: &mut Band, left: usize) {
        self.starts.resize(band.len(), 0);
        // One step past the last column ends every run.
        for x in 0..=columns.len() {
            std::mem::swap(&mut self.before, &mut self.now);
            self.now.clear();
            for &(rows, surface) in columns.get(x).map_or(&[][..], |column| &column.spans) {
                if let Surface::Flat(flat) = surface {
                    self.now.push((rows, flat));
                }
            }
            self.now.sort_unstable_by_key(|(rows, _)| rows[0]);
            unshared(&self.before, &self.now, |[first, end], flat| {
                let (lines, texture) = (
                    view.lines(flat),
                    &view.scene.textures[flat.texture as usize],
                );
                for y in first as usize..end as usize {
                    let (start, line) = (self.starts[y], &lines[y]);
                    let Mip { texels, bits } = texture.mip(line.bits);
                    RUNS[bits as usize](&mut band[y][start..x], texels, line, left + start);
                }
            });
            unshared(&self.now, &self.before, |[first, end], _| {
                self.starts[first as usize..end as usize].fill(x);
            });
        }
    }
}
