//! Traces through a site: its world, its mesh, its brush entities and the terrain that it stands on. All in
//! map units.

use super::{Door, Floor, Level, Piece, Role};
use crate::math::Stop;
use farlands_goldsrc::Contents;
use farlands_goldsrc::bsp::HULL_HALF_SIZES;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::trace::MARGIN;
use glam::{DQuat, DVec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hull {
    Point = 0,
    Standing = 1,
    Ducked = 3,
}

impl Hull {
    pub fn half_size(self) -> DVec3 {
        HULL_HALF_SIZES[self as usize].into()
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// 0 if it starts in solid.
    pub fraction: f64,
    pub end: DVec3,
    /// Zero if no plane was hit.
    pub normal: DVec3,
    pub starts_solid: bool,
}

impl Sweep {
    /// `None` if it went all the way, or started in solid.
    pub fn stop(self) -> Option<Stop> {
        (self.fraction < 1.0 && !self.starts_solid).then_some(Stop {
            fraction: self.fraction,
            normal: self.normal,
        })
    }
}

/// A brush entity where it is now.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub piece: &'a Piece,
    origin: DVec3,
    /// `None` if it is not turned.
    rotation: Option<DQuat>,
}

impl Placed<'_> {
    fn seen(&self, point: DVec3) -> [f64; 3] {
        let point = point - self.origin;
        self.rotation
            .map_or(point, |rotation| rotation.inverse() * point)
            .into()
    }
}

/// The part of a site that one body may meet in one tick.
pub struct Solids<'a> {
    level: &'a Level,
    floor: Option<Floor>,
    near: Vec<Placed<'a>>,
}

impl<'a> Solids<'a> {
    /// With the entities that reach into a box, or with all.
    pub fn new(level: &'a Level, doors: &[Door], within: Option<Bounds>) -> Self {
        let matters = |piece: &&Piece| {
            piece.role != Role::Passable && within.is_none_or(|within| within.touches(&piece.reach))
        };
        Self {
            level,
            floor: level.floor,
            near: level
                .pieces
                .iter()
                .filter(matters)
                .map(|piece| level.placed(piece, doors))
                .collect(),
        }
    }

    pub fn without_terrain(self) -> Self {
        Self {
            floor: None,
            ..self
        }
    }

    fn blocking(&self) -> impl Iterator<Item = &Placed<'a>> {
        self.near
            .iter()
            .filter(|placed| self.level.blocks(placed.piece))
    }

    pub fn sweep(&self, from: DVec3, to: DVec3, hull: Hull) -> Sweep {
        let mut sweep = Sweep {
            fraction: 1.0,
            end: to,
            normal: DVec3::ZERO,
            starts_solid: false,
        };
        if let Some(trace) = self
            .level
            .bsp
            .hull(0, hull as usize)
            .map(|world| world.trace(from.into(), to.into()))
        {
            let normal = trace
                .plane
                .map_or(DVec3::ZERO, |(normal, _)| DVec3::from_array(normal));
            sweep = Sweep {
                fraction: trace.fraction,
                end: DVec3::from_array(trace.end),
                normal,
                starts_solid: trace.start_solid,
            };
        }
        let mut stop_at = |fraction: f64, normal: DVec3, starts_solid: bool| {
            sweep.starts_solid |= starts_solid;
            if fraction < sweep.fraction {
                (sweep.fraction, sweep.end, sweep.normal) =
                    (fraction, from + (to - from) * fraction, normal);
            }
        };
        let swept = Bounds::of([from, to]).grown(hull.half_size().length() + 1.0);
        for placed in self
            .blocking()
            .filter(|placed| placed.piece.reach.touches(&swept))
        {
            let trace = self
                .level
                .bsp
                .hull(placed.piece.model, hull as usize)
                .map(|model| model.trace(placed.seen(from), placed.seen(to)));
            if let Some(trace) = trace {
                let normal = trace
                    .plane
                    .map_or(DVec3::ZERO, |(normal, _)| DVec3::from_array(normal));
                stop_at(
                    trace.fraction,
                    placed.rotation.map_or(normal, |rotation| rotation * normal),
                    trace.start_solid,
                );
            }
        }
        let plates = self.level.plates.as_ref();
        if let Some((fraction, normal)) =
            plates.and_then(|own| own.entry([from, to], hull.half_size()))
        {
            stop_at(fraction, normal, normal == DVec3::ZERO);
        }
        for slab in self.floor.iter().flat_map(|floor| floor.slabs(hull)) {
            if let Some((fraction, normal)) = slab.entry(from, to) {
                stop_at(fraction, normal, slab.holds(from));
            }
        }
        if sweep.starts_solid {
            (sweep.fraction, sweep.end) = (0.0, from);
        }
        sweep
    }

    pub fn is_free(&self, point: DVec3, hull: Hull) -> bool {
        let in_world = self
            .level
            .bsp
            .hull(0, hull as usize)
            .is_some_and(|world| world.contents(point.into()) == Contents::SOLID);
        let in_floor = || {
            self.floor
                .iter()
                .flat_map(|floor| floor.slabs(hull))
                .any(|slab| slab.holds(point))
        };
        !in_world
            && !in_floor()
            && !(self.level.plates.as_ref()).is_some_and(|own| own.holds(point, hull.half_size()))
            && !self
                .blocking()
                .any(|placed| self.level.contents(placed, point, hull) == Contents::SOLID)
    }

    /// The point itself if it is free, or else one of the nearest that are, up to `furthest` away.
    pub fn room_near(&self, point: DVec3, hull: Hull, furthest: f64) -> Option<DVec3> {
        let distances = std::iter::successors(Some(MARGIN), |distance| Some(distance * 2.0))
            .take_while(|&distance| distance <= furthest);
        // Upwards first, since a body is most often sunk into its floor.
        let ways = || {
            (1..27_u8).map(|index| {
                DVec3::from_array(
                    [index / 9, index / 3 % 3, index % 3].map(|i| [0.0, 1.0, -1.0][usize::from(i)]),
                )
            })
        };
        let nudged = distances.flat_map(|distance| ways().map(move |way| point + way * distance));
        std::iter::once(point)
            .chain(nudged)
            .find(|&point| self.is_free(point, hull))
    }

    pub fn liquid_at(&self, point: DVec3) -> Option<Contents> {
        self.level.liquid_at(point).or_else(|| {
            self.near.iter().find_map(|placed| match placed.piece.role {
                Role::Liquid(contents)
                    if self.level.contents(placed, point, Hull::Point) != Contents::EMPTY =>
                {
                    Some(contents)
                }
                _ => None,
            })
        })
    }

    /// The normal of a ladder that a box touches.
    pub fn ladder_at(&self, point: DVec3, hull: Hull) -> Option<DVec3> {
        let touches = |placed: &&Placed| {
            placed.piece.role == Role::Ladder
                && self.level.contents(placed, point, hull) != Contents::EMPTY
        };
        let ladder = self.near.iter().find(touches)?;
        let trace = self
            .level
            .bsp
            .hull(ladder.piece.model, 0)?
            .trace(ladder.seen(point), ladder.piece.shape.centre().into());
        trace.plane.map(|(normal, _)| DVec3::from_array(normal))
    }
}

impl Level {
    pub fn blocks(&self, piece: &Piece) -> bool {
        match piece.role {
            Role::Door(track) => self.tracks[track].is_solid,
            role => role == Role::Solid,
        }
    }

    pub fn placed<'a>(&self, piece: &'a Piece, doors: &[Door]) -> Placed<'a> {
        let (origin, rotation) = piece.pose(&self.tracks, doors);
        Placed {
            piece,
            origin,
            rotation: (rotation != DQuat::IDENTITY).then_some(rotation),
        }
    }

    /// What one brush entity holds at a point.
    pub fn contents(&self, placed: &Placed, point: DVec3, hull: Hull) -> Contents {
        self.bsp
            .hull(placed.piece.model, hull as usize)
            .map_or(Contents::EMPTY, |model| model.contents(placed.seen(point)))
    }
}

/// The terrain behind two planes, each a normal and a distance.
#[derive(Clone, Copy)]
struct Slab([(DVec3, f64); 2]);

impl Floor {
    /// Under the pit, and beyond each of its four sides.
    fn slabs(&self, hull: Hull) -> impl Iterator<Item = Slab> {
        let half = hull.half_size();
        let top = (DVec3::Z, self.height + half.z);
        let bottom = self.pit.map_or(top, |pit| (DVec3::Z, pit.min.z + half.z));
        let sides = self.pit.into_iter().flat_map(move |pit| {
            [
                (DVec3::X, pit.min.x),
                (DVec3::Y, pit.min.y),
                (-DVec3::X, -pit.max.x),
                (-DVec3::Y, -pit.max.y),
            ]
        });
        sides
            .map(move |(normal, distance)| Slab([top, (normal, distance + half.x)]))
            .chain([Slab([bottom; 2])])
    }
}

impl Slab {
    fn holds(&self, point: DVec3) -> bool {
        self.0
            .iter()
            .all(|(normal, distance)| normal.dot(point) < *distance)
    }

    /// The part of a move that ends [`MARGIN`] short of it, if the whole move would go in.
    fn entry(&self, from: DVec3, to: DVec3) -> Option<(f64, DVec3)> {
        let (mut enters, mut leaves, mut stop) = (0.0, 1.0_f64, (0.0, DVec3::ZERO));
        for (normal, distance) in self.0 {
            let (start, end) = (normal.dot(from) - distance, normal.dot(to) - distance);
            let crossing = start / (start - end);
            match (start >= 0.0, end >= 0.0) {
                (true, true) => return None,
                (true, false) if crossing >= enters => {
                    (enters, stop) = (
                        crossing,
                        (((start - MARGIN) / (start - end)).max(0.0), normal),
                    )
                }
                (false, true) => leaves = leaves.min(crossing),
                _ => {}
            }
        }
        (enters <= leaves).then_some(stop)
    }
}
