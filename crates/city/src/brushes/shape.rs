//! Boxes as brushes.

use super::merge::Merged;
use super::pieces::{BOTTOM, Form, PATCH, TOP};
use super::textures::{Look, Skin, Textures};
use crate::block::Compass;
use crate::coords::{LEVELS, STEPS};
use crate::region::Frame;
use crate::volume::Fill;
use farlands_goldsrc::DVec3;
use farlands_goldsrc::map::{Brush, Side, TextureAxis};

/// Cubes from the world's floor to the sky, which leaves room to jump on the highest roof.
pub const SKY_HEIGHT: f64 = LEVELS as f64 + 2.0;
/// Cubes.
const DECK_THICKNESS: f64 = 1.0 / 16.0;
/// Map units. Editors keep whole numbers best, and a sheet lies half on each side of its plane.
const SHEET_THICKNESS: f64 = 2.0;
/// Map units.
const SHELL_THICKNESS: f64 = 32.0;

/// A solid with upright sides.
struct Prism<'a> {
    /// Map units: the least and the greatest x and y.
    low: [f64; 2],
    high: [f64; 2],
    /// Map units, at a map's x and y.
    top: &'a dyn Fn([f64; 2]) -> f64,
    bottom: &'a dyn Fn([f64; 2]) -> f64,
}

impl Prism<'_> {
    /// `side` dresses each face's three points. A side with no height is left out.
    fn brush(&self, mut side: impl FnMut(usize, [DVec3; 3]) -> Side) -> Brush {
        let ([west, south], [east, north]) = (self.low, self.high);
        let [sw, se, nw, ne] = [[west, south], [east, south], [west, north], [east, north]];
        let at = |[x, y]: [f64; 2], z: f64| DVec3::new(x, y, z);
        let mut sides = Vec::with_capacity(6);
        // Each side's left and right end, as seen from outside.
        for (face, [left, right]) in [[nw, sw], [se, ne], [ne, nw], [sw, se]]
            .into_iter()
            .enumerate()
        {
            let low = (self.bottom)(left).min((self.bottom)(right));
            let high = (self.top)(left).max((self.top)(right));
            if high > low {
                sides.push(side(face, [at(left, low), at(left, high), at(right, high)]));
            }
        }
        sides.push(side(TOP, [sw, nw, ne].map(|it| at(it, (self.top)(it)))));
        sides.push(side(
            BOTTOM,
            [ne, nw, sw].map(|it| at(it, (self.bottom)(it))),
        ));
        Brush::new(sides)
    }
}

pub fn brush(merged: &Merged, frame: Frame, textures: &mut Textures) -> Brush {
    let Merged { span, piece } = merged;
    let [[west, east], [north, south], [_, depth]] = span
        .each_ref()
        .map(|range| [range.start, range.end].map(|n| n as f64));
    let [low, high] = [[west, south], [east, north]].map(|it| frame.place(it, 0.0));
    let (mut low, mut high) = ([low.x, low.y], [high.x, high.y]);
    let (origin, scale) = (frame.place([0.0; 2], 0.0), frame.scale());
    if let Form::Sheet(side) = piece.body.form {
        let is_low = matches!(side, Compass::West | Compass::South);
        let plane = if is_low { low } else { high }[side.axis()];
        low[side.axis()] = plane - SHEET_THICKNESS / 2.0;
        high[side.axis()] = plane + SHEET_THICKNESS / 2.0;
    }
    let top = |[x, y]: [f64; 2]| {
        let column = [x - origin.x, origin.y - y].map(|units| units / scale);
        // Heights at corners are whole eighths, and rounding must not tilt a plane.
        (piece.top.height(column) * 8.0).round() / 8.0 * scale
    };
    let bottom = |at: [f64; 2]| match piece.body.form {
        Form::Bulk(Fill::Deck) => top(at) - DECK_THICKNESS * scale,
        Form::Bulk(Fill::Grating) => top(at) - SHEET_THICKNESS,
        _ => (LEVELS as f64 - depth) * scale,
    };
    let prism = Prism {
        low,
        high,
        top: &top,
        bottom: &bottom,
    };
    prism.brush(|face, points| match (piece.faces[face], piece.body.form) {
        (Some(look), _) => dressed(face, points, look, frame, textures),
        (None, Form::Bulk(Fill::Barrier)) => Side::new(points, b"CLIP"),
        // A water brush that is closed in on all sides must still be water.
        (None, Form::Bulk(Fill::Water)) => Side::new(points, b"CONTENTWATER"),
        (None, _) => Side::new(points, b"NULL"),
    })
}

/// The floor, four walls of sky and its ceiling.
pub fn shell(frame: Frame, textures: &mut Textures) -> Vec<Brush> {
    let region = frame.region();
    let ([west, north], [east, south]) =
        (region.first().map(f64::from), region.last().map(f64::from));
    let low = frame.place([west, south + 1.0], 0.0);
    let high = frame.place([east + 1.0, north], SKY_HEIGHT);
    let slab = |(axis, is_low): (usize, bool)| {
        // Each slab laps over the edges of those on later axes. The floor laps over none, so
        // that no face lies beyond the region.
        let lap = DVec3::from_array([0, 1, 2].map(|i| f64::from(i >= axis) * SHELL_THICKNESS));
        let (mut from, mut to) = (low - lap, high + lap);
        match is_low {
            true => to[axis] = low[axis],
            false => from[axis] = high[axis],
        }
        let prism = Prism {
            low: [from.x, from.y],
            high: [to.x, to.y],
            top: &|_| to.z,
            bottom: &|_| from.z,
        };
        prism.brush(|face, points| match (axis, is_low, face) {
            (2, true, TOP) => dressed(face, points, Look::BED, frame, textures),
            (2, true, _) => Side::new(points, b"NULL"),
            _ => Side::new(points, &textures.name(Skin::Sky)),
        })
    };
    let slabs = (0..3).flat_map(|axis| [(axis, true), (axis, false)]);
    slabs.map(slab).collect()
}

/// A `HINT` from the floor to the sky between each two rows of patches. Without them a leaf above the
/// roofs spans the city, and any street that sees it is shown all that it touches.
pub fn hints(frame: Frame) -> Vec<Brush> {
    let (first, last) = (frame.region().first(), frame.region().last());
    let hint = |axis: usize, line: u8| {
        let (mut from, mut to) = (first.map(f64::from), last.map(|n| f64::from(n) + 1.0));
        (from[axis], to[axis]) = (line.into(), f64::from(line) + 1.0);
        let low = frame.place([from[0], to[1]], 0.0);
        let high = frame.place([to[0], from[1]], SKY_HEIGHT);
        let prism = Prism {
            low: [low.x, low.y],
            high: [high.x, high.y],
            top: &|_| high.z,
            bottom: &|_| low.z,
        };
        let on_line = [Compass::West, Compass::North][axis];
        prism.brush(
            |face, points| match Compass::ALL.get(face) == Some(&on_line) {
                true => Side::new(points, b"HINT"),
                false => Side::new(points, b"SKIP"),
            },
        )
    };
    let lines = |axis: usize| {
        let inner = (first[axis]..=last[axis]).skip(1);
        inner
            .filter(|line| line % PATCH == 0)
            .map(move |line| (axis, line))
    };
    (0..2)
        .flat_map(lines)
        .map(|(axis, line)| hint(axis, line))
        .collect()
}

/// A side with one tile to each cube. A frame's origin is a cube's corner, so nothing is shifted.
fn dressed(
    face: usize,
    points: [DVec3; 3],
    look: Look,
    frame: Frame,
    textures: &mut Textures,
) -> Side {
    // The picture's right and its down. A wall reads from outside, and a lid from above.
    let mut directions = match Compass::ALL.get(face) {
        Some(Compass::West) => [DVec3::NEG_Y, DVec3::NEG_Z],
        Some(Compass::East) => [DVec3::Y, DVec3::NEG_Z],
        Some(Compass::North) => [DVec3::NEG_X, DVec3::NEG_Z],
        Some(Compass::South) => [DVec3::X, DVec3::NEG_Z],
        None => [DVec3::X, DVec3::NEG_Y],
    };
    for _ in 0..look.turns {
        directions = [directions[1], -directions[0]];
    }
    if look.is_mirrored {
        directions[0] = -directions[0];
    }
    let mut side = Side::new(points, &textures.name(look.skin));
    side.axes = directions.map(|direction| TextureAxis {
        direction,
        shift: 0.0,
        scale: frame.scale() / STEPS as f64,
    });
    side
}
