//! Finds the walkers and craft that are near one another, and keeps them apart.

use crate::body::{Contact, Target};
use crate::entry::Entry;
use crate::id::BodyId;
use crate::moment::Moment;
use crate::motion::{Frame, Motion};
use crate::units::TICK;
use farlands_space::Position;
use glam::{DQuat, DVec3};
use rapier3d_f64::parry::query;
use rapier3d_f64::prelude::{Cuboid, Pose};

/// Cells are 2³⁶ steps wide, which is 16 m.
const CELL_BITS: u32 = 36;
const CELL: f64 = 16.0;
/// The share of an overlap that is undone in a tick, and metres a second that this may take.
const PARTING: [f64; 2] = [0.3, 4.0];
/// With no more proxies awake, a parked craft looks at each of them sooner than into its cells.
const FEW: usize = 32;

/// The box of a walker or a craft, in the frame that props near it have.
pub struct Proxy {
    cell: (Frame, [i128; 3]),
    /// Among the movers.
    pub index: usize,
    pub id: BodyId,
    pub motion: Motion,
    pub cuboid: Cuboid,
    pub mass: f64,
    is_craft: bool,
    is_parked: bool,
}

/// What a mover is owed, along the axes of its proxy.
pub struct Impulse {
    index: usize,
    axes: DQuat,
    linear: DVec3,
    angular: DVec3,
}

/// Proxies sorted by cell. Cells only rule pairs out, and what they find is taken in the order of
/// its ids, so that where their borders fall changes no result.
pub struct Crowd {
    proxies: Vec<Proxy>,
    origin: [i128; 3],
    /// Metres that the largest and fastest of them reaches in this tick.
    reach: f64,
}

impl Proxy {
    pub fn radius(&self) -> f64 {
        self.cuboid.half_extents.length()
    }

    pub fn pose_from(&self, anchor: Position) -> Pose {
        Pose::from_parts((self.motion.position - anchor).into(), self.motion.rotation)
    }

    /// `arm` is from its centre.
    pub fn impulse(&self, impulse: DVec3, arm: DVec3) -> Impulse {
        Impulse {
            index: self.index,
            axes: self.motion.rotation,
            linear: impulse,
            angular: arm.cross(impulse),
        }
    }
}

impl Impulse {
    pub fn apply(&self, movers: &mut [Entry]) {
        let body = &mut movers[self.index].body;
        let back = body.motion.rotation * self.axes.inverse();
        body.kick(back * self.linear, back * self.angular);
    }
}

impl Crowd {
    pub fn new(movers: &[Entry], now: &Moment) -> Self {
        let mut crowd = Self {
            proxies: Vec::new(),
            origin: now.universe.plan().offset.steps(),
            reach: 0.0,
        };
        let proxy = |(index, entry): (usize, &Entry)| {
            let (cuboid, motion) = (
                entry.body.cuboid()?,
                now.convert(
                    &entry.body.motion,
                    now.universe.frame_for_props(entry.body.motion.frame),
                )
                .ok()?,
            );
            Some(Proxy {
                cell: crowd.cell(motion.frame, motion.position),
                index,
                id: entry.id,
                motion,
                cuboid,
                mass: entry.body.mass(),
                is_craft: entry.body.chassis().is_some(),
                is_parked: entry
                    .body
                    .chassis()
                    .is_some_and(|chassis| chassis.is_parked(&entry.body.motion, &entry.input)),
            })
        };
        crowd.proxies = movers.iter().enumerate().filter_map(proxy).collect();
        crowd.proxies.sort_by_cached_key(|proxy| proxy.cell);
        let reaches = crowd
            .proxies
            .iter()
            .map(|proxy| proxy.radius() + proxy.motion.velocity.length() * TICK);
        crowd.reach = reaches.fold(0.0, f64::max);
        crowd
    }

    fn cell(&self, frame: Frame, position: Position) -> (Frame, [i128; 3]) {
        let (steps, origin) = (
            position.steps(),
            if frame == Frame::Space {
                self.origin
            } else {
                [0; 3]
            },
        );
        (
            frame,
            [0, 1, 2].map(|axis| ((steps[axis] >> 1) - (origin[axis] >> 1)) >> (CELL_BITS - 1)),
        )
    }

    fn between(
        &self,
        frame: Frame,
        first: [i128; 3],
        last: [i128; 3],
    ) -> impl Iterator<Item = &Proxy> {
        let start = self
            .proxies
            .partition_point(|proxy| proxy.cell < (frame, first));
        self.proxies[start..]
            .iter()
            .take_while(move |proxy| proxy.cell <= (frame, last))
    }

    /// Those that may come into a box round an anchor in this tick, by id.
    pub fn near(&self, frame: Frame, anchor: Position, [min, max]: [DVec3; 2]) -> Vec<&Proxy> {
        let (_, [x, _, _]) = self.cell(frame, anchor);
        let [first, last] = [min.x - self.reach - CELL, max.x + self.reach + 2.0 * CELL]
            .map(|metres| x.saturating_add((metres / CELL).floor() as i128));
        let reaches = |proxy: &&Proxy| {
            let (point, reach) = (
                DVec3::from(proxy.motion.position - anchor),
                proxy.radius() + proxy.motion.velocity.length() * TICK,
            );
            point.clamp(min, max).distance_squared(point) <= reach * reach
        };
        let mut near: Vec<&Proxy> = self
            .between(frame, [first, i128::MIN, 0], [last, i128::MAX, 0])
            .filter(reaches)
            .collect();
        near.sort_by_key(|proxy| proxy.id);
        near
    }

    /// Parts each craft from the walkers and craft that it overlaps. Only velocities change, so
    /// nobody is pushed into a wall. Walkers pass through each other, and two parked craft stay so.
    pub fn part(&self, impulses: &mut Vec<Impulse>, contacts: &mut Vec<Contact>) {
        let mut pairs: Vec<[&Proxy; 2]> = Vec::new();
        let awake: Vec<&Proxy> = self
            .proxies
            .iter()
            .filter(|proxy| !proxy.is_parked)
            .collect();
        for craft in self.proxies.iter().filter(|proxy| proxy.is_craft) {
            // The larger of two finds the smaller.
            let overlaps = |other: &&Proxy| {
                let is_smaller =
                    !other.is_craft || (other.radius(), other.id) < (craft.radius(), craft.id);
                !(craft.is_parked && other.is_parked)
                    && other.motion.frame == craft.motion.frame
                    && is_smaller
                    && (other.motion.position - craft.motion.position).length()
                        < craft.radius() + other.radius()
            };
            if craft.is_parked && awake.len() <= FEW {
                pairs.extend(
                    awake
                        .iter()
                        .copied()
                        .filter(overlaps)
                        .map(|other| [craft, other]),
                );
                continue;
            }
            let (frame, reach) = (craft.motion.frame, craft.radius() + craft.radius().max(1.5));
            let corner = |side: f64| {
                craft
                    .motion
                    .position
                    .offset([side * reach; 3])
                    .map_or(craft.cell.1, |corner| self.cell(frame, corner).1)
            };
            let (low, high) = (corner(-1.0), corner(1.0));
            let columns = (low[0]..=high[0]).flat_map(|x| (low[1]..=high[1]).map(move |y| (x, y)));
            let near =
                columns.flat_map(|(x, y)| self.between(frame, [x, y, low[2]], [x, y, high[2]]));
            pairs.extend(near.filter(overlaps).map(|other| [craft, other]));
        }
        pairs.sort_by_key(|[craft, other]| (craft.id, other.id));
        for [craft, other] in pairs {
            let anchor = craft.motion.position;
            let Ok(Some(touch)) = query::contact(
                &craft.pose_from(anchor),
                &craft.cuboid,
                &other.pose_from(anchor),
                &other.cuboid,
                0.0,
            ) else {
                continue;
            };
            let (normal, [share, most]) = (touch.normal1, PARTING);
            let closing = (craft.motion.velocity - other.motion.velocity).dot(normal)
                + (-touch.dist * share / TICK).min(most);
            if closing > 0.0 {
                let impulse = closing / (1.0 / craft.mass + 1.0 / other.mass);
                impulses.push(other.impulse(normal * impulse, DVec3::ZERO));
                // A walker cannot budge a craft.
                impulses.extend(
                    other
                        .is_craft
                        .then(|| craft.impulse(-normal * impulse, DVec3::ZERO)),
                );
                let position = anchor.offset(touch.point1).unwrap_or(anchor);
                contacts.push(Contact {
                    body: other.id,
                    other: Target::Body(craft.id),
                    frame: craft.motion.frame,
                    position,
                    normal,
                    impulse,
                });
            }
        }
    }
}
