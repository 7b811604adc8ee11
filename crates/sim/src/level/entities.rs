//! What a map's brush entities do to a body.

use super::doors::{Door, Track};
use crate::math::{about, yaw};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{Contents, Entity, classes};
use glam::{BVec3, DQuat, DVec3};
use std::collections::{BTreeMap, BTreeSet};

/// Doors that one trigger may open, so that a map's cost stays in step with its size.
const MOST_TARGETS: usize = 64;

/// A brush entity, in map units.
#[derive(Clone, Debug)]
pub struct Piece {
    pub entity: usize,
    pub model: usize,
    pub role: Role,
    pub origin: DVec3,
    /// Only a train on a track starts turned.
    rotation: DQuat,
    /// Its model's own box.
    pub shape: Bounds,
    /// Holds it wherever it moves.
    pub reach: Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Solid,
    /// The index of its track.
    Door(usize),
    Liquid(Contents),
    Ladder,
    Passable,
}

/// A brush entity that does something when it is touched or used.
#[derive(Clone, Debug)]
pub struct Trigger {
    pub piece: usize,
    pub is_touched: bool,
    pub purpose: Purpose,
}

#[derive(Clone, Debug)]
pub enum Purpose {
    Opens(Vec<usize>),
    /// To where the feet go, and a heading in degrees.
    Teleports(DVec3, f64),
}

impl Piece {
    /// Its box where it was compiled.
    pub fn at_rest(&self) -> Bounds {
        Bounds {
            min: self.shape.min + self.origin,
            max: self.shape.max + self.origin,
        }
    }

    /// Its origin and rotation, with its site's doors as they are.
    pub fn pose(&self, tracks: &[Track], doors: &[Door]) -> (DVec3, DQuat) {
        match self.role {
            Role::Door(index) => {
                let (shift, rotation) =
                    tracks[index].pose(doors.get(index).copied().unwrap_or_default());
                (self.origin + shift, rotation)
            }
            _ => (self.origin, self.rotation),
        }
    }
}

/// Where an entity faces. A positive pitch looks down.
pub fn facing(entity: &Entity) -> DVec3 {
    let angles = entity.angles();
    let way =
        about(DVec3::Z, angles.y.to_radians()) * about(DVec3::Y, angles.x.to_radians()) * DVec3::X;
    // A door along an axis must stay on it.
    (way * 1e9).round() / 1e9
}

fn origin(entity: &Entity) -> DVec3 {
    entity.origin().unwrap_or_default()
}

/// The box that holds a turned one.
fn turned(shape: Bounds, rotation: DQuat) -> Bounds {
    let corner = |bits: u8| {
        DVec3::select(
            BVec3::from([1, 2, 4].map(|bit| bits & bit == 0)),
            shape.min,
            shape.max,
        )
    };
    if rotation == DQuat::IDENTITY {
        shape
    } else {
        Bounds::of((0..8).map(|bits| rotation * corner(bits)))
    }
}

pub fn read(bsp: &Bsp) -> (Vec<Piece>, Vec<Track>, Vec<Trigger>) {
    let (mut pieces, mut tracks) = (Vec::new(), Vec::new());
    let mut names = Names::new(bsp);
    for (index, entity) in bsp.entities.iter().enumerate().skip(1) {
        let Some(model) = entity
            .brush_model()
            .filter(|model| (1..bsp.models.len()).contains(model))
        else {
            continue;
        };
        let shape = Bounds::of(bsp.models[model].bounds.map(|corner| corner.as_dvec3()));
        let (origin, rotation) = names
            .start_of_train(entity, shape)
            .unwrap_or((origin(entity), DQuat::IDENTITY));
        let skin = entity.integer("skin");
        let mut reach = turned(shape, rotation);
        let role = if classes::is_ladder(entity) {
            Role::Ladder
        } else if (Contents::LAVA.0..=Contents::WATER.0).contains(&skin) {
            Role::Liquid(Contents(skin))
        } else if let Some(track) = Track::of(entity, shape, pieces.len()) {
            reach = track.reach(shape);
            tracks.push(track);
            Role::Door(tracks.len() - 1)
        } else if classes::is_solid(entity) {
            // Breakables, pushables, platforms and trains are not simulated, and stay put.
            Role::Solid
        } else {
            Role::Passable
        };
        pieces.push(Piece {
            entity: index,
            model,
            role,
            origin,
            rotation,
            shape,
            reach: Bounds {
                min: reach.min + origin,
                max: reach.max + origin,
            },
        });
    }
    names.doors.extend(
        tracks
            .iter()
            .enumerate()
            .map(|(index, track)| (pieces[track.piece].entity, index)),
    );
    let triggers = pieces
        .iter()
        .enumerate()
        .filter_map(|(index, piece)| names.trigger(index, piece))
        .collect();
    (pieces, tracks, triggers)
}

/// Entities by their `targetname`.
struct Names<'a> {
    bsp: &'a Bsp,
    named: BTreeMap<&'a [u8], Vec<usize>>,
    /// The track of each entity that is a door.
    doors: BTreeMap<usize, usize>,
}

impl<'a> Names<'a> {
    fn new(bsp: &'a Bsp) -> Self {
        let mut named: BTreeMap<&[u8], Vec<usize>> = BTreeMap::new();
        for (index, entity) in bsp.entities.iter().enumerate() {
            if let Some(name) = entity.get("targetname") {
                named.entry(name).or_default().push(index);
            }
        }
        Self {
            bsp,
            named,
            doors: BTreeMap::new(),
        }
    }

    fn called(&self, name: &[u8]) -> impl Iterator<Item = usize> + use<'_> {
        self.named
            .get(name)
            .into_iter()
            .flatten()
            .copied()
            .take(MOST_TARGETS)
    }

    fn target_of(&self, entity: &Entity) -> Option<&'a Entity> {
        Some(&self.bsp.entities[self.called(entity.get("target")?).next()?])
    }

    /// The game moves a train from where it was built to the first stop of its path.
    fn start_of_train(&self, entity: &Entity, shape: Bounds) -> Option<(DVec3, DQuat)> {
        match entity.class() {
            b"func_train" => Some((
                origin(self.target_of(entity)?) - shape.centre(),
                DQuat::IDENTITY,
            )),
            b"func_tracktrain" | b"func_vehicle" => {
                let first = self.target_of(entity)?;
                let height = entity
                    .numbers("height")
                    .first()
                    .copied()
                    .filter(|height| height.abs() < 1e7);
                // Such trains are built facing -X.
                let back = self
                    .target_of(first)
                    .map_or(DVec3::X, |next| origin(first) - origin(next));
                Some((
                    origin(first) + DVec3::Z * height.unwrap_or(0.0),
                    yaw(libm::atan2(back.y, back.x).to_degrees()),
                ))
            }
            _ => None,
        }
    }

    fn trigger(&self, index: usize, piece: &Piece) -> Option<Trigger> {
        const USE_ONLY: i32 = 256;
        let entity = &self.bsp.entities[piece.entity];
        let name = entity.get("targetname");
        let (is_touched, purpose) = match (entity.class(), piece.role) {
            // In the game a named door opens only by its trigger. Here it can be used too, as
            // scripts and monsters, which open many, are not simulated.
            (_, Role::Door(track)) => {
                let mut doors = name.map(|name| self.doors_behind(name)).unwrap_or_default();
                doors.push(track);
                (
                    name.is_none() && entity.integer("spawnflags") & USE_ONLY == 0,
                    Purpose::Opens(doors),
                )
            }
            (b"trigger_teleport", _) => {
                let end = self.target_of(entity)?;
                (true, Purpose::Teleports(origin(end), end.angles().y))
            }
            (b"trigger_once" | b"trigger_multiple" | b"func_button" | b"func_rot_button", role) => {
                let doors = Some(self.doors_behind(entity.get("target")?))
                    .filter(|doors| !doors.is_empty())?;
                let is_button = entity.class().ends_with(b"_button");
                (role == Role::Passable && !is_button, Purpose::Opens(doors))
            }
            _ => return None,
        };
        Some(Trigger {
            piece: index,
            is_touched,
            purpose,
        })
    }

    /// The doors that a name reaches, also through relays and managers, whose delays are ignored.
    fn doors_behind(&self, name: &[u8]) -> Vec<usize> {
        let (mut todo, mut seen, mut doors) = (
            Vec::from_iter(self.called(name)),
            BTreeSet::new(),
            Vec::new(),
        );
        while let Some(index) = todo.pop().filter(|_| seen.len() < MOST_TARGETS) {
            let entity = &self.bsp.entities[index];
            if !seen.insert(index) {
                continue;
            }
            doors.extend(self.doors.get(&index));
            match entity.class() {
                b"trigger_relay" => {
                    todo.extend(self.called(entity.get("target").unwrap_or_default()))
                }
                b"multi_manager" => {
                    // A repeated target is written `name#1`.
                    let targets = entity
                        .pairs
                        .iter()
                        .take(MOST_TARGETS)
                        .filter_map(|(key, _)| key.split(|&byte| byte == b'#').next());
                    todo.extend(targets.flat_map(|target| self.called(target)));
                }
                _ => {}
            }
        }
        doors
    }
}
