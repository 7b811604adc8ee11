//! Props that would pass through a body within one tick. rapier sweeps them only against where the
//! other ends up, which misses when both move fast.

use super::island::Island;
use super::step::Outcome;
use crate::body::{Contact, Kind, Target};
use crate::crowd::Proxy;
use crate::math::enters_ball;
use crate::motion::Motion;
use crate::units::TICK;
use glam::DVec3;
use rapier3d_f64::parry::query::{ShapeCastOptions, cast_shapes};
use rapier3d_f64::prelude::{Pose, Shape};

/// Metres a second. The solver deals with slower meetings.
const SWIFT: f64 = 15.0;

#[derive(Clone, Copy)]
enum Other<'a> {
    Proxy(&'a Proxy),
    Member(usize),
}

struct Meeting<'a> {
    other: Other<'a>,
    seconds: f64,
    /// Out of the other.
    normal: DVec3,
    /// From the other's centre.
    arm: DVec3,
}

impl Island {
    pub fn sweep(&mut self, awake: &[usize], proxies: &[&Proxy], outcome: &mut Outcome) {
        if self.travel < SWIFT * TICK / 2.0 {
            return;
        }
        let velocity =
            |island: &Self, index: usize| island.members[index].entry.body.motion.velocity;
        let mean = awake
            .iter()
            .map(|&index| velocity(self, index))
            .sum::<DVec3>()
            / self.members.len() as f64;
        for &index in awake {
            let (own, radius) = (velocity(self, index), self.members[index].radius);
            let outruns = |other: DVec3| own.distance(other) > SWIFT.max(radius / TICK);
            let props = (0..self.members.len())
                .filter(|&other| other != index)
                .map(Other::Member);
            let props = props.take(if outruns(mean) || outruns(2.0 * mean - own) {
                usize::MAX
            } else {
                0
            });
            let movers = proxies
                .iter()
                .map(|proxy| Other::Proxy(proxy))
                .take(if outruns(DVec3::ZERO) { usize::MAX } else { 0 });
            let meetings = props
                .chain(movers)
                .filter(|&other| outruns(self.motion_of(other).velocity))
                .filter_map(|other| self.meeting(index, other));
            if let Some(first) = meetings.min_by(|a, b| a.seconds.total_cmp(&b.seconds)) {
                self.collide(index, &first, outcome);
            }
        }
    }

    fn motion_of<'a>(&'a self, other: Other<'a>) -> &'a Motion {
        match other {
            Other::Proxy(proxy) => &proxy.motion,
            Other::Member(index) => &self.members[index].entry.body.motion,
        }
    }

    pub fn shape_of(&self, index: usize) -> &dyn Shape {
        let world = &self.solver.0;
        world.colliders[world.bodies[self.members[index].handle].colliders()[0]].shape()
    }

    fn meeting<'a>(&self, index: usize, other: Other<'a>) -> Option<Meeting<'a>> {
        let (own, theirs) = (self.motion_of(Other::Member(index)), self.motion_of(other));
        let (from, way) = (
            DVec3::from(own.position - theirs.position),
            (own.velocity - theirs.velocity) * TICK,
        );
        let radius = match other {
            Other::Proxy(proxy) => proxy.radius(),
            Other::Member(other) => self.members[other].radius,
        };
        let skipped = enters_ball(from, way, radius + self.members[index].radius)?;
        let shape: &dyn Shape = match other {
            Other::Proxy(proxy) => &proxy.cuboid,
            Other::Member(other) => self.shape_of(other),
        };
        let (direction, length) = way.normalize_and_length();
        let options = ShapeCastOptions {
            stop_at_penetration: false,
            ..ShapeCastOptions::with_max_time_of_impact(length * (1.0 - skipped))
        };
        let poses = [
            Pose::from_parts(DVec3::ZERO, theirs.rotation),
            Pose::from_parts(from + way * skipped, own.rotation),
        ];
        let hit = cast_shapes(
            &poses[0],
            DVec3::ZERO,
            shape,
            &poses[1],
            direction,
            self.shape_of(index),
            options,
        )
        .ok()??;
        let (normal, arm) = (
            theirs.rotation * hit.normal1,
            theirs.rotation * hit.witness1,
        );
        (normal.dot(direction) < 0.0).then_some(Meeting {
            other,
            seconds: (skipped + hit.time_of_impact / length) * TICK,
            normal,
            arm,
        })
    }

    /// Exchanges momentum along the normal, at the start of the tick.
    fn collide(&mut self, index: usize, meeting: &Meeting, outcome: &mut Outcome) {
        let (entry, theirs) = (&self.members[index].entry, *self.motion_of(meeting.other));
        let (own, id) = (entry.body.motion, entry.id);
        let (other_id, other_mass) = match meeting.other {
            Other::Proxy(proxy) => (proxy.id, proxy.mass),
            Other::Member(other) => (
                self.members[other].entry.id,
                self.members[other].entry.body.mass(),
            ),
        };
        let bounce = if let Kind::Prop(prop) = &entry.body.kind {
            prop.bounce
        } else {
            0.0
        };
        let closing = (theirs.velocity - own.velocity).dot(meeting.normal);
        let impulse = (1.0 + bounce) * closing / (1.0 / entry.body.mass() + 1.0 / other_mass);
        let push = meeting.normal * impulse;
        self.kick(index, push, DVec3::ZERO);
        match meeting.other {
            Other::Proxy(proxy) => outcome.impulses.push(proxy.impulse(-push, meeting.arm)),
            Other::Member(other) => self.kick(other, -push, meeting.arm.cross(-push)),
        }
        // It is put against the other as that stands now, from where both go on together.
        let point = self.point_of(&own) + (own.velocity - theirs.velocity) * meeting.seconds;
        self.solver.0.bodies[self.members[index].handle].set_translation(point, true);
        self.members[index].entry.body.motion.position =
            self.anchor.offset(point).unwrap_or(own.position);
        let position = theirs
            .position
            .offset(meeting.arm + theirs.velocity * meeting.seconds)
            .unwrap_or(theirs.position);
        outcome.contacts.push(Contact {
            body: id,
            other: Target::Body(other_id),
            frame: self.frame,
            position,
            normal: meeting.normal,
            impulse,
        });
    }
}
