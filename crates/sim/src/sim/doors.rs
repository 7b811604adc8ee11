//! What bodies set off in a site, and how doors move among them. In map units.

use crate::body::Body;
use crate::entry::Entry;
use crate::level::{Door, Hull, Level, Purpose, Role, Solids, scaled};
use crate::math::{local, yaw};
use crate::moment::Moment;
use crate::motion::{Frame, Motion};
use crate::units::{HALF_HEIGHT, MAP_UNIT};
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::Position;
use glam::DVec3;

/// How near a door opens for a body that walks up to it.
const TOUCHING: f64 = 4.0;
/// How near a door or a button can be used.
const ARMS_REACH: f64 = 48.0;

/// `activators` are indices of entries, in order.
pub fn work(now: &Moment, doors: &mut [Vec<Door>], entries: &mut [Entry], activators: &[usize]) {
    let levels = now.universe.levels();
    debug_assert!(activators.is_sorted());
    debug_assert_eq!(doors.len(), levels.len());
    let moving: Vec<u16> = (0..)
        .zip(levels)
        .filter(|own| own.1.moves() && own.1.is_open)
        .map(|own| own.0)
        .collect();
    for (index, entry) in entries.iter_mut().enumerate() {
        if entry.body.is_prop() || entry.body.is_riding() {
            continue;
        }
        // A moving site's frame ends at its deck, and its hatches must open from outside too.
        let own = entry.body.motion.frame;
        let cabin = entry.body.cabin();
        let others = moving
            .iter()
            .copied()
            .filter(|&site| own != Frame::Site(site) && cabin != Some(site));
        for site in others.chain(if let Frame::Site(site) = own {
            Some(site)
        } else {
            None
        }) {
            let (level, doors) = (&levels[usize::from(site)], &mut doors[usize::from(site)]);
            let seen = now
                .convert(&entry.body.motion, Frame::Site(site))
                .map(|seen| local(seen.position));
            if let Some(point) = seen
                .ok()
                .filter(|&point| own == Frame::Site(site) || level.zone_holds(point, 0.0))
            {
                let teleport = set_off(
                    level,
                    doors,
                    (entry, point / MAP_UNIT),
                    activators.binary_search(&index).is_ok(),
                );
                entry.body.motion = teleport.map_or(entry.body.motion, |motion| Motion {
                    frame: Frame::Site(site),
                    ..motion
                });
            }
        }
    }
    for (site, (level, doors)) in (0..).zip(levels.iter().zip(doors)) {
        for door in 0..doors.len() {
            let travel = doors[door].travel;
            advance(level, Frame::Site(site), doors, door, entries);
            if doors[door].travel != travel {
                wake_near(
                    now,
                    Frame::Site(site),
                    level.pieces[level.tracks[door].piece].reach,
                    entries,
                );
            }
        }
    }
}

/// Wakes what sleeps in a door's way, or on it.
fn wake_near(now: &Moment, frame: Frame, reach: Bounds, entries: &mut [Entry]) {
    for entry in entries.iter_mut().filter(|entry| entry.is_asleep()) {
        let near = scaled(reach, MAP_UNIT).grown(entry.collider().reach());
        let seen = now.convert(&entry.body.motion, frame);
        if seen.is_ok_and(|seen| near.touches(&Bounds::of([local(seen.position)]))) {
            *entry.rested() = 0;
        }
    }
}

fn hull_of(body: &Body) -> Hull {
    if body.walker().is_some_and(|walker| !walker.is_ducked) {
        Hull::Standing
    } else {
        Hull::Ducked
    }
}

/// Returns where a teleport sends the body.
fn set_off(
    level: &Level,
    doors: &mut [Door],
    (entry, point): (&Entry, DVec3),
    is_activating: bool,
) -> Option<Motion> {
    let (half, body) = (entry.collider().half_size / MAP_UNIT, &entry.body);
    let half = half.max(DVec3::new(half.y, half.x, half.z));
    let own = Bounds {
        min: point - half,
        max: point + half,
    };
    let near = own.grown(if is_activating { ARMS_REACH } else { TOUCHING });
    for trigger in level
        .triggers
        .iter()
        .filter(|trigger| trigger.is_touched || is_activating)
    {
        let piece = &level.pieces[trigger.piece];
        let is_set_off = piece.reach.touches(&near)
            && match piece.role {
                Role::Passable => {
                    level.contents(&level.placed(piece, doors), point, hull_of(body))
                        == Contents::SOLID
                }
                _ => piece.at_rest().touches(&near),
            };
        match &trigger.purpose {
            _ if !is_set_off => {}
            Purpose::Opens(tracks) => {
                for &index in tracks {
                    let door = &level.pieces[level.tracks[index].piece];
                    level.tracks[index].open(&mut doors[index], point - door.origin, door.shape);
                }
            }
            Purpose::Teleports(feet, heading) if body.walker().is_some() => {
                let mut motion = body.motion;
                let centre = *feet * MAP_UNIT + DVec3::Z * (HALF_HEIGHT + MAP_UNIT);
                motion.position = Position::ORIGIN.offset(centre).unwrap_or(motion.position);
                (motion.rotation, motion.velocity) = (yaw(*heading), DVec3::ZERO);
                return Some(motion);
            }
            Purpose::Teleports(..) => {}
        }
    }
    None
}

/// A door pushes the walkers in its way. If one has nowhere to go, it waits, or opens again.
fn advance(level: &Level, frame: Frame, doors: &mut [Door], index: usize, entries: &mut [Entry]) {
    let (track, before) = (&level.tracks[index], doors[index]);
    let piece = &level.pieces[track.piece];
    let (old_origin, old_rotation) = piece.pose(&level.tracks, doors);
    doors[index] = track.advanced(before);
    if doors[index].travel == before.travel || !track.is_solid {
        return;
    }
    let ((origin, rotation), placed) =
        (piece.pose(&level.tracks, doors), level.placed(piece, doors));
    let mut pushed = Vec::new();
    let is_afoot = |entry: &&mut Entry| {
        entry.body.motion.frame == frame
            && entry
                .body
                .walker()
                .is_some_and(|walker| walker.riding.is_none())
    };
    for entry in entries.iter_mut().filter(is_afoot) {
        let (point, hull) = (
            local(entry.body.motion.position) / MAP_UNIT,
            hull_of(&entry.body),
        );
        let near = Bounds::of([point]).grown(64.0);
        if !piece.reach.touches(&near) || level.contents(&placed, point, hull) != Contents::SOLID {
            continue;
        }
        let carried = origin + rotation * (old_rotation.inverse() * (point - old_origin));
        match Solids::new(level, doors, Some(near)).room_near(carried, hull, 0.25) {
            Some(room) => pushed.push((&mut entry.body.motion.position, room)),
            None => {
                doors[index] = Door {
                    is_opening: true,
                    ..before
                };
                return;
            }
        }
    }
    for (position, room) in pushed {
        *position = Position::ORIGIN
            .offset(room * MAP_UNIT)
            .unwrap_or(*position);
    }
}
