//! Where an object's shape lies, as Tiled draws it.

use super::cover::{ON_EDGE, Outline};
use super::tiles::Tile;
use glam::{DAffine2, DVec2};
use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};
use tiled::{ObjectAlignment, ObjectShape};

/// Pixels. The `tiled` crate's 32-bit numbers hold every whole one up to here.
pub const EXACT_PIXELS: f64 = (1 << 24) as f64;
/// In a quarter of an ellipse; enough for one as wide as the widest grid.
const MOST_CHORDS: f64 = 4096.0;

/// In pixels from the object's origin, before it is turned.
pub enum Shape<'a> {
    Point,
    /// A rectangle whose corners are quarters of an ellipse with these radii, which may be 0.
    Box {
        start: DVec2,
        size: DVec2,
        radii: DVec2,
    },
    Polygon(&'a [(f32, f32)]),
    Polyline(&'a [(f32, f32)]),
}

pub struct Figure<'a> {
    pub shape: Shape<'a>,
    /// Pixels.
    origin: DVec2,
    /// Pixels in a cell.
    pitch: DVec2,
    turn: DAffine2,
}

/// The share of its size at which a tile object is placed.
fn anchor(alignment: ObjectAlignment) -> DVec2 {
    use ObjectAlignment::*;
    let x = match alignment {
        Top | Center | Bottom => 0.5,
        TopRight | Right | BottomRight => 1.0,
        _ => 0.0,
    };
    let y = match alignment {
        TopLeft | Top | TopRight => 0.0,
        Left | Center | Right => 0.5,
        _ => 1.0,
    };
    DVec2::new(x, y)
}

fn point(&(x, y): &(f32, f32)) -> DVec2 {
    DVec2::new(x.into(), y.into())
}

/// The box of a tile object. Its tileset's drawing offset is stretched with it.
fn tile_box(Tile { set, id, .. }: Tile, size: DVec2) -> Shape<'static> {
    let own = match set.get_tile(id).and_then(|own| own.image_rect) {
        Some(rect) if rect.width > 0 => DVec2::new(rect.width.into(), rect.height.into()),
        _ => DVec2::new(set.tile_width.into(), set.tile_height.into()),
    };
    let size = if size == DVec2::ZERO { own } else { size };
    let offset = DVec2::new(set.offset_x.into(), set.offset_y.into());
    Shape::Box {
        start: size * (offset / own.max(DVec2::ONE) - anchor(set.object_alignment)),
        size,
        radii: DVec2::ZERO,
    }
}

/// The middle of the widest part of a polygon, half way down it: inside it even if it is concave.
fn inside(points: &[(f32, f32)]) -> Option<DVec2> {
    let corners = || points.iter().map(point);
    let y = (corners().reduce(DVec2::min)?.y).midpoint(corners().reduce(DVec2::max)?.y);
    let edges = corners().zip(corners().cycle().skip(1));
    let mut crossings: Vec<f64> = edges
        .filter(|(a, b)| (a.y < y) != (b.y < y))
        .map(|(a, b)| a.lerp(b, (y - a.y) / (b.y - a.y)).x)
        .collect();
    crossings.sort_by(f64::total_cmp);
    let spans = crossings.chunks_exact(2);
    let widest = spans.max_by(|a, b| (a[1] - a[0]).total_cmp(&(b[1] - b[0])))?;
    Some(DVec2::new(widest[0].midpoint(widest[1]), y))
}

impl<'a> Figure<'a> {
    /// `offset` is its layer's, and `pitch` the size of a cell; both are in pixels.
    pub fn new(
        object: &'a tiled::ObjectData,
        tile: Option<Tile>,
        offset: DVec2,
        pitch: DVec2,
    ) -> Self {
        let rounded = |width: f32, height: f32, radii: fn(DVec2) -> DVec2| {
            let size = point(&(width, height));
            match tile {
                Some(tile) => tile_box(tile, size),
                None if size == DVec2::ZERO => Shape::Point,
                None => Shape::Box {
                    start: size.min(DVec2::ZERO),
                    size: size.abs(),
                    radii: radii(size.abs() / 2.0),
                },
            }
        };
        let shape = match &object.shape {
            &(ObjectShape::Rect { width, height } | ObjectShape::Text { width, height, .. }) => {
                rounded(width, height, |_| DVec2::ZERO)
            }
            &ObjectShape::Ellipse { width, height } => rounded(width, height, |half| half),
            &ObjectShape::Capsule { width, height } => {
                rounded(width, height, |half| DVec2::splat(half.min_element()))
            }
            ObjectShape::Polygon { points } => Shape::Polygon(points),
            ObjectShape::Polyline { points } => Shape::Polyline(points),
            ObjectShape::Point(..) => rounded(0.0, 0.0, |_| DVec2::ZERO),
        };
        Self {
            shape,
            origin: point(&(object.x, object.y)) + offset,
            pitch,
            turn: DAffine2::from_angle((f64::from(object.rotation) % 360.0).to_radians()),
        }
    }

    fn in_cells(&self, point: DVec2) -> DVec2 {
        (self.origin + self.turn.transform_vector2(point)) / self.pitch
    }

    /// In the map's cells: where it stands if it is a single thing.
    pub fn middle(&self) -> DVec2 {
        self.in_cells(match self.shape {
            Shape::Box { start, size, .. } => start + size / 2.0,
            Shape::Polygon(points) => inside(points).unwrap_or_default(),
            Shape::Point | Shape::Polyline(_) => DVec2::ZERO,
        })
    }

    /// In cells, before it is turned; only a box has one.
    pub fn size(&self) -> Option<DVec2> {
        match self.shape {
            Shape::Box { size, .. } => Some(size.abs() / self.pitch),
            _ => None,
        }
    }

    /// Whether its origin is near enough to the map's to have been read to the pixel.
    pub fn is_exact(&self) -> bool {
        self.origin.abs().max_element() <= EXACT_PIXELS
    }

    pub fn outline(&self) -> Outline {
        let mut points: Vec<DVec2> = match self.shape {
            Shape::Point => vec![DVec2::ZERO],
            Shape::Polygon(points) | Shape::Polyline(points) => points.iter().map(point).collect(),
            Shape::Box { start, size, radii } => self.rounded_box(start, size, radii),
        };
        if !matches!(self.shape, Shape::Polyline(_)) {
            points.extend(points.first().copied());
        }
        Outline::new(points.into_iter().map(|point| self.in_cells(point)))
    }

    fn rounded_box(&self, start: DVec2, size: DVec2, radii: DVec2) -> Vec<DVec2> {
        // A chord over an angle a strays from its arc by r a² / 8.
        let radius = radii.max_element() / self.pitch.min_element();
        let chords = (FRAC_PI_4 * (radius / ON_EDGE).sqrt()).ceil();
        let chords = chords.min(MOST_CHORDS) as u32;
        let corners = [DVec2::ONE, DVec2::Y, DVec2::ZERO, DVec2::X];
        let arc = |(quarter, corner): (u32, DVec2)| {
            let centre = start + radii + corner * (size - 2.0 * radii);
            (0..=chords).map(move |step| {
                let quarters = f64::from(quarter) + f64::from(step) / f64::from(chords.max(1));
                centre + radii * DVec2::from_angle(quarters * FRAC_PI_2)
            })
        };
        (0..).zip(corners).flat_map(arc).collect()
    }
}
