//! Brings bodies that may meet into one frame, steps them, and takes the result back to their own.
//!
//! A group is solved in metres from its first member, so the solver sees the same numbers wherever
//! that is. Only what contact has changed comes back, so an untouched body keeps every bit.

mod nearby;

pub use nearby::scenery_near;

use crate::body::Kind;
use crate::collider::Collider;
use crate::id::{BodyId, Target};
use crate::joint::{Joint, Tie};
use crate::math::{local, turn};
use crate::motion::{Flight, Frame, Motion, Twist};
use crate::moves::{Change, Move};
use crate::physics::{
    Candidate, Link, Manifold, Patch, Point, Rigid, Role, Scenery, Sets, Stepper, Touch,
};
use crate::surroundings::Surroundings;
use crate::units::TICK;
use crate::walker::{self, WALKABLE};
use farlands_space::Position;
use glam::{DQuat, DVec3};

/// The most friction that feet have, which is what a Half-Life player's start takes.
const FOOTHOLD: f64 = 8.0;
/// Metres a second squared that must press a walker on a body, for them to stand on it.
const LIGHTEST: f64 = 0.05;

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub id: BodyId,
    pub plan: &'a Move,
    pub collider: &'a Collider,
    /// Kilograms that move with it.
    pub cargo: f64,
    /// What [`scenery_near`] has found.
    pub scenery: &'a [Target],
}

pub struct Outcome {
    /// For each member.
    pub changes: Vec<Change>,
    pub touches: Vec<Touch>,
}

pub struct Group<'a> {
    /// By id.
    pub members: &'a [Member<'a>],
    /// Indices of members.
    pub pairs: &'a [[usize; 2]],
    pub joints: &'a [&'a Joint],
    /// The last tick's touches, in order.
    pub memory: &'a [Touch],
    pub around: &'a Surroundings<'a>,
}

/// A point that rests in one frame, as another sees it through the tick.
#[derive(Clone, Copy)]
struct Carried {
    start: Motion,
    flight: Flight,
}

impl Carried {
    fn new(point: Motion, frame: Frame, around: &Surroundings) -> Option<Self> {
        let start = around.now.convert(&point, frame).ok()?;
        let end = around.next.convert(&point, frame).ok()?;
        let drift = Twist {
            linear: DVec3::from(end.position - start.position) / TICK,
            angular: (start.spin + end.spin) / 2.0,
        };
        let flight = Flight {
            drift,
            end: end.twist(),
        };
        Some(Self { start, flight })
    }

    /// Sets a rigid going, by a flight that is told in the point's own frame.
    fn launch(&self, rigid: &mut Rigid, own: &Flight) {
        rigid.velocity = own.drift.turned(self.start.rotation) + self.flight.drift;
        rigid.kick = own.end.turned(self.start.rotation) + self.flight.end - rigid.velocity;
        (rigid.moving, rigid.fallen) = (rigid.velocity, rigid.kick);
    }
}

impl<'a> Group<'a> {
    /// `None` if nothing in it can touch, or its frames have no place in each other.
    pub fn step(&self) -> Option<Outcome> {
        let (first, around) = (self.members.first()?, self.around);
        if self.pairs.is_empty() && self.joints.is_empty() && first.scenery.is_empty() {
            return None;
        }
        let frames = self.members.iter().map(|member| member.plan.start.frame);
        let frame = frames.reduce(|a, b| around.now.common_frame(a, b))?;
        let anchor = around.now.convert(&first.plan.start, frame).ok()?.position;
        let place = |member: &Member| {
            let start = &member.plan.start;
            Carried::new(Motion::at(start.frame, start.position), frame, around)
        };
        let places: Vec<Carried> = self.members.iter().map(place).collect::<Option<_>>()?;
        let mut stepper = Stepper {
            rigids: Vec::with_capacity(self.members.len() + 2),
            candidates: Vec::new(),
            links: Vec::new(),
            patches: Vec::new(),
            memory: self.memory,
            touches: Vec::new(),
            effects: Vec::new(),
            solves: 0,
        };
        for (member, place) in self.members.iter().zip(&places) {
            let (plan, mut motion) = (member.plan, place.start);
            motion.rotation *= plan.body.solid_rotation(&plan.start);
            let mut rigid = plan
                .body
                .rigid((member.id, member.collider), &motion, anchor, around);
            place.launch(&mut rigid, &plan.flight);
            (rigid.mass, rigid.is_asleep) = (rigid.mass + member.cargo, plan.is_asleep);
            stepper.rigids.push(rigid);
        }
        let free: Vec<Twist> = stepper
            .rigids
            .iter()
            .map(|own| own.velocity + own.kick)
            .collect();
        self.pair_up(&mut stepper, frame, anchor);
        for (index, place) in places.iter().enumerate().filter(|_| self.members.len() > 1) {
            self.brace(index, place, &mut stepper);
        }
        stepper.run();
        let changes = self.changes(&stepper, &places, &free);
        Some(Outcome {
            changes,
            touches: stepper.touches,
        })
    }

    fn index_of(&self, id: BodyId) -> Option<usize> {
        self.members
            .binary_search_by_key(&id, |member| member.id)
            .ok()
    }

    /// Scenery, measured from the point of it that lies at the anchor.
    fn scenery(&self, target: Target, frame: Frame, anchor: Position) -> Option<Rigid<'a>> {
        let around = self.around;
        let (own, scenery) = match target {
            Target::Planet(planet) => {
                let own = Frame::Ground(planet);
                (own, Scenery::Terrain(&around.globe(own)?.terrain))
            }
            Target::Site(site) => {
                let (level, doors) = around.site(site);
                (Frame::Site(site), Scenery::Map(level, doors))
            }
            Target::Body(_) => return None,
        };
        let point = around
            .now
            .convert(&Motion::at(frame, anchor), own)
            .ok()?
            .position;
        let place = Carried::new(Motion::at(own, point), frame, around)?;
        let at = DVec3::from(place.start.position - anchor);
        let mut rigid = Rigid::point(target, at, place.start.rotation, Twist::ZERO);
        place.launch(&mut rigid, &Flight::STILL);
        rigid.scenery = Some((scenery, local(point)));
        Some(rigid)
    }

    /// Adds the scenery, the joints and the pairs that may touch.
    fn pair_up(&self, stepper: &mut Stepper<'a>, frame: Frame, anchor: Position) {
        let (rigids, count) = (&mut stepper.rigids, self.members.len());
        let mut index_of = |target: Target| match target {
            Target::Body(id) => self.index_of(id),
            _ => (count..rigids.len())
                .find(|&own| rigids[own].target == target)
                .or_else(|| {
                    rigids.push(self.scenery(target, frame, anchor)?);
                    Some(rigids.len() - 1)
                }),
        };
        for &joint in self.joints {
            if let (Some(one), Some(other)) = (self.index_of(joint.body), index_of(joint.other)) {
                let pair = [one, other];
                stepper.links.push(Link { pair, joint });
            }
        }
        // What is held together does not collide.
        let is_held = |link: &&Link| !matches!(link.joint.tie, Tie::Rope { .. });
        let held = stepper.links.iter().filter(is_held).map(|link| link.pair);
        let mut held: Vec<[usize; 2]> = held.flat_map(|[a, b]| [[a, b], [b, a]]).collect();
        held.sort_unstable();
        let mut offer = |pair: [usize; 2], remembers: bool| {
            if held.binary_search(&pair).is_err() {
                stepper.candidates.push(Candidate::new(pair, remembers));
            }
        };
        for (index, member) in self.members.iter().enumerate() {
            // A craft that is stepped alone has no memory, and must come out the same.
            let remembers = member.plan.body.chassis().is_none();
            let found = member.scenery.iter().filter_map(|&target| index_of(target));
            found.for_each(|scenery| offer([index, scenery], remembers));
        }
        for &[a, b] in self.pairs {
            let is_smaller = self.members[a].collider.radius <= self.members[b].collider.radius;
            offer(if is_smaller { [a, b] } else { [b, a] }, true);
        }
    }

    /// Tells the solver what a mover's own step has found: walls, a foothold, the grip of tyres.
    fn brace(&self, index: usize, place: &Carried, stepper: &mut Stepper) {
        let (plan, axes) = (self.members[index].plan, place.start.rotation);
        let Rigid {
            at, mass, target, ..
        } = stepper.rigids[index];
        // What holds it back moves as it would alone, so that only pushes are resisted.
        let shadow = stepper.rigids.len();
        let mut add = |other: usize, role: Role, normal: DVec3, point: Point, friction: f64| {
            let manifold = Manifold::single(axes * normal, point);
            stepper
                .patches
                .push(Patch::new([index, other], role, manifold, friction));
        };
        let alone = match (&plan.body.kind, plan.alone) {
            (Kind::Walker(walker), Some(alone)) => {
                for (normal, gap) in walker::walls(walker, &plan.body.motion, self.around) {
                    add(shadow, Role::Wall, normal, Point { at, gap }, 0.0);
                }
                if let Some(support) = walker.support
                    && let Some(base) = self.index_of(support.body)
                {
                    let stride = axes * (alone.end.linear - support.velocity);
                    let down = axes * plan.start.rotation * DVec3::NEG_Z * walker.half_height();
                    let (under, gap) = (&stepper.rigids[base], plan.gap);
                    // No more than would start the two sliding, on whatever that stands on.
                    let friction = (0.6 * (1.0 + under.mass / mass)).min(FOOTHOLD);
                    let point = Point {
                        at: under.nearest(at + down),
                        gap,
                    };
                    add(base, Role::Feet(stride), support.normal, point, friction);
                    stepper.rigids[index].underfoot = Some((base, axes * support.normal));
                }
                alone
            }
            (Kind::Craft(chassis), _) if plan.grip > 0.0 => {
                let role = Role::Tyres([plan.grip * mass, chassis.craft.mounts()[0].length()]);
                add(
                    shadow,
                    role,
                    plan.start.rotation * DVec3::Z,
                    Point { at, gap: 0.0 },
                    0.0,
                );
                plan.flight
            }
            _ => return,
        };
        let mut rigid = Rigid::point(target, at, DQuat::IDENTITY, Twist::ZERO);
        place.launch(&mut rigid, &alone);
        stepper.rigids.push(rigid);
    }

    /// `free` is each member's velocity at the end of its free flight.
    fn changes(&self, stepper: &Stepper, places: &[Carried], free: &[Twist]) -> Vec<Change> {
        let change = |(index, place): (usize, &Carried)| {
            let (rigid, effect) = (&stepper.rigids[index], stepper.effects[index]);
            let back = place.start.rotation.inverse();
            let turned = || back * turn(place.flight.drift.angular * -TICK) * rigid.rotation;
            Change {
                rotation: effect.is_touched.then(|| turned().normalize()),
                shift: back * effect.shift,
                strayed: effect.strayed,
                boost: (rigid.velocity + rigid.kick - free[index]).turned(back),
                is_asleep: rigid.is_asleep,
                ..Change::default()
            }
        };
        let mut changes: Vec<Change> = places.iter().enumerate().map(change).collect();
        let mut sets = Sets::new(changes.len());
        let is_pressed = |patch: &&Patch| {
            matches!(patch.role, Role::Solids | Role::Feet(_)) && patch.has_borne()
        };
        for patch in stepper.patches.iter().filter(is_pressed) {
            let [one, other] = patch.pair;
            match other < changes.len() {
                true => sets.join(one, other),
                false => changes[one].is_held = true,
            }
            for (index, sign) in [(one, 1.0), (other, -1.0)] {
                let up = stepper.rigids[index].rotation * DVec3::Z;
                if let Some(change) = changes.get_mut(index) {
                    // A knock is no foothold: in free fall, nothing would hold them to it.
                    let load: f64 = patch.impulses[1].loads.iter().sum();
                    let is_leant_on = load > LIGHTEST * TICK * stepper.rigids[index].mass
                        && (!patch.is_impact || patch.role != Role::Solids);
                    change.stands |=
                        is_leant_on && sign * up.dot(patch.manifold.normal) >= WALKABLE;
                }
            }
        }
        for link in stepper
            .links
            .iter()
            .filter(|link| link.pair[1] < places.len())
        {
            sets.join(link.pair[0], link.pair[1]);
        }
        (changes.iter_mut().enumerate())
            .for_each(|(index, change)| change.island = sets.find(index));
        changes
    }
}
