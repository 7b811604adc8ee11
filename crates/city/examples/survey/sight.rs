//! Looks round a compiled city for solid surfaces that have no face.

use farlands_city::{Frame, LEVELS};
use farlands_goldsrc::bsp::{Bsp, Face};
use farlands_goldsrc::{Contents, DVec3};
use std::collections::HashMap;

/// Map units along a side of the squares that faces are filed under.
const SQUARE: f64 = 256.0;
/// Map units. A trace stops a 32nd of a unit short of a plane.
const SLACK: f64 = 0.25;

/// The faces of every model, by place.
pub struct Faces<'a> {
    bsp: &'a Bsp,
    squares: HashMap<[i32; 2], Vec<&'a Face>>,
}

fn square(point: DVec3) -> [i32; 2] {
    [point.x, point.y].map(|units| (units / SQUARE).floor() as i32)
}

impl<'a> Faces<'a> {
    pub fn new(bsp: &'a Bsp) -> Self {
        let mut squares: HashMap<_, Vec<_>> = HashMap::new();
        for face in &bsp.faces {
            let bounds = bsp.winding(face).bounds().grown(SLACK);
            let [low, high] = [bounds.min, bounds.max].map(square);
            for key in (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |y| [x, y])) {
                squares.entry(key).or_default().push(face);
            }
        }
        Self { bsp, squares }
    }

    /// The face at a point that is seen from this side.
    pub fn at(&self, point: DVec3, side: DVec3) -> Option<&'a Face> {
        let holds = |face: &&Face| {
            let plane = self.bsp.planes[face.plane as usize].widened();
            let plane = if face.reversed {
                plane.flipped()
            } else {
                plane
            };
            let is_inside = |(a, b): (DVec3, DVec3)| {
                (b - a).cross(plane.normal).normalize().dot(point - a) > -SLACK
            };
            plane.normal.dot(side) > 0.0
                && plane.distance(point).abs() < SLACK
                && self.bsp.winding(face).edges().all(is_inside)
        };
        self.squares
            .get(&square(point))?
            .iter()
            .copied()
            .find(holds)
    }
}

/// How many of so many random looks end on the world inside the region, and where those end that
/// meet no face.
pub fn holes(bsp: &Bsp, frame: Frame, looks: usize) -> (usize, Vec<DVec3>) {
    let (faces, world) = (Faces::new(bsp), bsp.hull(0, 0).expect("there is a world"));
    let (region, scale) = (frame.region(), frame.scale());
    let [west, north] = [0, 1].map(|i| f64::from(region.middle()[i] - region.first()[i]) * scale);
    let size = DVec3::new(
        region.size()[0] as f64,
        region.size()[1] as f64,
        LEVELS as f64,
    ) * scale;
    let low = DVec3::new(-west, north - size.y, 0.0);
    let mut random = fastrand::Rng::with_seed(1);
    let mut share = || DVec3::new(random.f64(), random.f64(), random.f64());
    let (mut hits, mut holes) = (0, Vec::new());
    for _ in 0..looks {
        let (eye, way) = (low + share() * size, (share() - 0.5) * 16.0 * scale);
        let trace = world.trace(eye.to_array(), (eye + way).to_array());
        let end = DVec3::from_array(trace.end);
        let is_inside = (end - low).truncate().min_element() > SLACK
            && (low + size - end).min_element() > -SLACK
            && (low + size - end).truncate().min_element() > SLACK;
        if world.contents(eye.to_array()) != Contents::SOLID && trace.fraction < 1.0 && is_inside {
            hits += 1;
            holes.extend(faces.at(end, -way).is_none().then_some(end));
        }
    }
    (hits, holes)
}
