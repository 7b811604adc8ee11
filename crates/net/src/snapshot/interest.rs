//! Which bodies one client is told of, and how urgently.

use super::anchor::{CELL, Triple};
use super::lesson::Lesson;
use super::scene::{Replica, Scene};
use super::state::State;
use farlands_sim::{BodyId, DVec3, Frame};
use std::sync::Arc;

/// Metres within which a body is due in every snapshot.
const NEAR: f32 = 64.0;
/// Metres. Among nearer bodies than this, distance hardly counts.
const CLOSE: f32 = 8.0;
/// The furthest bodies are due in this share of the snapshots.
const SLOWEST: f32 = 1.0 / 8.0;
/// A body is forgotten this much further out than it is first seen, so that it cannot flicker.
const SLACK: f32 = 1.1;

/// A point in metres, as two floats whose sum it is. Near points then subtract exactly, at any
/// distance from the origin and far faster than integers do.
#[derive(Clone, Copy, Debug)]
struct Point([DVec3; 2]);

impl Point {
    fn of(cell: Triple) -> Self {
        const LOW_BITS: u32 = 52;
        let high = cell.map(|axis| (axis >> LOW_BITS) as i64 as f64 * (1_u64 << LOW_BITS) as f64);
        let low = cell.map(|axis| (axis as i64 & ((1 << LOW_BITS) - 1)) as f64);
        Self([high, low].map(|part| DVec3::from(part) * CELL))
    }

    fn distance(self, other: Self) -> f32 {
        ((self.0[0] - other.0[0]) + (self.0[1] - other.0[1])).length() as f32
    }
}

/// What every client needs to know of a replica to judge it.
#[derive(Clone, Copy, Debug)]
pub struct Spot {
    id: BodyId,
    point: Point,
    /// Among [`Scene::frames`].
    frame: usize,
    priority: f32,
    changed: u64,
}

impl Spot {
    pub fn of(replica: &Replica, priority: Option<f32>, frames: &mut Vec<Frame>) -> Self {
        let known = frames
            .iter()
            .position(|&frame| frame == replica.state.frame);
        Self {
            id: replica.id,
            point: Point::of(replica.state.cell),
            frame: known.unwrap_or_else(|| {
                frames.push(replica.state.frame);
                frames.len() - 1
            }),
            priority: priority.unwrap_or(1.0),
            changed: replica.changed,
        }
    }
}

/// A body that one client knows, or is about to.
#[derive(Debug)]
pub struct Track {
    pub id: BodyId,
    /// The newest state that the client is known to have, with its tick.
    pub base: Option<(u64, Arc<State>)>,
    /// What snapshots before this tick said of it no longer counts.
    pub since: u64,
    /// Among the scene's replicas; `None` if the client is to forget it.
    pub replica: Option<usize>,
    /// Grows while it waits, the faster the nearer it is. It is due from 1.
    pub urgency: f32,
    /// Its design, if that is a long one.
    pub lesson: Option<Box<Lesson>>,
    /// A body of that design that the client has.
    pub twin: Option<BodyId>,
}

/// By id.
#[derive(Debug, Default)]
pub struct Tracks(pub Vec<Track>);

impl Tracks {
    /// Takes in those that have come into range, and marks those that have left it or are gone.
    pub fn survey(&mut self, scene: &Scene, viewer: &Replica, range: f32) {
        let eyes: Vec<Option<Point>> = (scene.frames.iter())
            .map(|&frame| {
                let motion = scene.now.convert(&viewer.body.motion, frame).ok()?;
                Some(Point::of(scene.lattice.cell(frame, motion.position)))
            })
            .collect();
        let (known, mut next) = (self.0.len(), 0);
        for (index, spot) in scene.spots.iter().enumerate() {
            while next < known && self.0[next].id < spot.id {
                self.0[next].place(None, scene.tick);
                next += 1;
            }
            let is_known = next < known && self.0[next].id == spot.id;
            let (distance, changed) = if spot.id == viewer.id {
                // The viewer predicts their own motion.
                (0.0, viewer.bytes_changed)
            } else {
                let distance = eyes[spot.frame].map_or(f32::MAX, |eye| eye.distance(spot.point));
                (distance / spot.priority, spot.changed)
            };
            let track = if is_known {
                next += 1;
                &mut self.0[next - 1]
            } else if distance <= range {
                self.0.push(Track {
                    id: spot.id,
                    base: None,
                    since: scene.tick,
                    replica: None,
                    urgency: 0.0,
                    lesson: None,
                    twin: None,
                });
                let last = self.0.len() - 1;
                &mut self.0[last]
            } else {
                continue;
            };
            let reach = if track.replica.is_some() {
                range * SLACK
            } else {
                range
            };
            track.place((distance <= reach).then_some(index), scene.tick);
            let weight = ((NEAR + CLOSE) / (distance + CLOSE)).max(SLOWEST);
            track.urgency = match &track.base {
                Some((tick, _)) if *tick >= changed => 0.0,
                Some(_) => track.urgency + weight,
                None => (track.urgency + weight).max(1.0),
            };
        }
        for track in &mut self.0[next..known] {
            track.place(None, scene.tick);
        }
        if self.0.len() > known {
            self.0.sort_by_key(|track| track.id);
        }
    }
}

impl Track {
    fn place(&mut self, replica: Option<usize>, tick: u64) {
        if replica.is_some() != self.replica.is_some() {
            (self.base, self.since, self.lesson) = (None, tick, None);
        }
        self.replica = replica;
    }
}
