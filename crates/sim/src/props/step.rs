//! One tick of an island.

use super::island::{CRASH_SPEED, Island, Member, SLACK};
use super::parts;
use super::scenery::Tile;
use crate::body::Contact;
use crate::crowd::{Crowd, Impulse, Proxy};
use crate::entry::Entry;
use crate::id::BodyId;
use crate::math::local;
use crate::motion::{Frame, Motion};
use crate::surroundings::Surroundings;
use crate::units::TICK;
use farlands_space::OutOfRange;
use glam::DVec3;
use rapier3d_f64::prelude::{Aabb, QueryFilter};

/// Kilograms in a cubic metre of sea.
const SEA_DENSITY: f64 = 1025.0;
/// Metres that a mover or a prop is allowed for in a tick; a faster meeting is swept for.
const LONGEST_PUSH: f64 = 4.0;

/// What an island's tick means for the rest of the world.
#[derive(Default)]
pub struct Outcome {
    pub impulses: Vec<Impulse>,
    pub contacts: Vec<Contact>,
    /// Props that now belong in another frame.
    pub leavers: Vec<Entry>,
    /// A prop that has reached the edge of space.
    pub stopped: Option<BodyId>,
}

impl Island {
    pub fn step(&mut self, around: &Surroundings, crowd: &Crowd) -> Outcome {
        let mut outcome = Outcome::default();
        let reach = self.travel + SLACK;
        let proxies = crowd.near(
            self.frame,
            self.anchor,
            [self.extent[0] - reach, self.extent[1] + reach],
        );
        self.mirror_movers(&proxies);
        self.move_doors(around);
        if !self.is_awake {
            return outcome;
        }
        let bodies = &self.solver.0.bodies;
        let awake: Vec<usize> = (0..self.members.len())
            .filter(|&index| !bodies[self.members[index].handle].is_sleeping())
            .collect();
        // Members that are put at the end of their move, with the velocities to give back.
        let mut held = Vec::new();
        for &index in &awake {
            held.extend(
                self.prepare(index, around, &mut outcome)
                    .map(|velocity| (index, velocity)),
            );
        }
        self.sweep(&awake, &proxies, &mut outcome);
        self.solver.0.step();
        for (index, velocity) in held {
            self.solver.0.bodies[self.members[index].handle].set_linvel(velocity, true);
        }
        self.read_back(around, &mut outcome);
        outcome
    }

    /// Keeps a kinematic body for each walker and craft that is about to touch a prop.
    fn mirror_movers(&mut self, proxies: &[&Proxy]) {
        debug_assert!(proxies.is_sorted_by_key(|proxy| proxy.id));
        let world = &mut self.solver.0;
        let is_touching = |proxy: &&&Proxy| {
            let reach = proxy.radius()
                + (proxy.motion.velocity.length() * TICK + self.travel).min(LONGEST_PUSH)
                + 0.1;
            let near = Aabb::from_half_extents(
                proxy.pose_from(self.anchor).translation,
                DVec3::splat(reach),
            );
            world
                .intersect_aabb_conservative(near, QueryFilter::only_dynamic())
                .next()
                .is_some()
        };
        let touching: Vec<&Proxy> = proxies.iter().filter(is_touching).copied().collect();
        self.kinematics.retain(|id, handle| {
            let proxy = touching
                .binary_search_by_key(id, |proxy| proxy.id)
                .map(|index| touching[index]);
            let collider = &world.colliders[world.bodies[*handle].colliders()[0]];
            let stays =
                proxy.is_ok_and(|proxy| collider.shape().as_cuboid() == Some(&proxy.cuboid));
            if !stays {
                world.remove_body(*handle);
                self.is_awake = true;
            }
            stays
        });
        for proxy in touching {
            let (pose, motion) = (proxy.pose_from(self.anchor), &proxy.motion);
            let handle = *self.kinematics.entry(proxy.id).or_insert_with(|| {
                self.is_awake = true;
                let (body, collider) = parts::of_mover(proxy.id, proxy.cuboid);
                world.insert(body.pose(pose), collider).0
            });
            let body = &world.bodies[handle];
            let is_still = motion.velocity == DVec3::ZERO
                && body.linvel() == DVec3::ZERO
                && body.translation().distance_squared(pose.translation) < 1e-12;
            if !is_still || motion.spin != body.angvel() {
                let body = &mut world.bodies[handle];
                body.set_position(pose, true);
                body.set_linvel(motion.velocity, true);
                body.set_angvel(motion.spin, true);
                self.is_awake = true;
            }
        }
    }

    fn move_doors(&mut self, around: &Surroundings) {
        for (tile, collider) in self.scenery.range(Tile::Piece(0, 0)..) {
            let (Some(collider), Some(pose)) = (*collider, tile.pose(around, self.frame)) else {
                continue;
            };
            let pose = self.placed(pose);
            if *self.solver.0.colliders[collider].position() != pose {
                self.solver.0.colliders[collider].set_position(pose);
                self.is_awake = true;
            }
        }
    }

    /// Everything that acts on a member before the solver does. Returns its velocity, if it has been
    /// put at the end of its move and must not be moved further.
    fn prepare(
        &mut self,
        index: usize,
        around: &Surroundings,
        outcome: &mut Outcome,
    ) -> Option<DVec3> {
        let before = self.members[index].entry.body.motion;
        debug_assert_eq!(
            before.frame, self.frame,
            "a prop outside its island's frame"
        );
        if self.members[index].needs_survey(self.point_of(&before)) {
            self.survey(index, around);
        }
        let (member, mut motion) = (&self.members[index], before);
        if member.is_aloft {
            around.first_kick(&mut motion);
        } else {
            self.float(member, &mut motion, around);
        }
        let held = self.brake(member, &mut motion, around, outcome).ok()?;
        if motion != before {
            self.hand_over(index, motion, around);
        }
        held
    }

    /// Buoyancy and drag, for a member in a sea.
    fn float(&self, member: &Member, motion: &mut Motion, around: &Surroundings) {
        let Some(globe) = around.globe(self.frame).filter(|globe| globe.sea > 0.0) else {
            return;
        };
        let depth = globe.sea - local(motion.position).length();
        let submerged = (0.5 + depth / (2.0 * member.radius)).clamp(0.0, 1.0);
        if submerged > 0.0 {
            let world = &self.solver.0;
            let volume = world.colliders[world.bodies[member.handle].colliders()[0]].volume();
            let lift = -around.now.gravity(motion.frame, motion.position)
                * (SEA_DENSITY * volume / member.entry.body.mass()).min(4.0);
            let drag = 1.0 - 4.0 * submerged * TICK;
            motion.velocity = motion.velocity * drag + lift * (submerged * TICK);
            motion.spin *= drag;
        }
    }

    /// Stops a member that is too fast for the solver at the ground, or at the border of a zone
    /// that it would leap. In the second case, returns the velocity to give back after the step.
    fn brake(
        &self,
        member: &Member,
        motion: &mut Motion,
        around: &Surroundings,
        outcome: &mut Outcome,
    ) -> Result<Option<DVec3>, OutOfRange> {
        if motion.velocity.length_squared() <= CRASH_SPEED * CRASH_SPEED {
            return Ok(None);
        }
        if matches!(self.frame, Frame::Ground(_) | Frame::Site(_)) {
            return self.crash(member, motion, around, outcome).map(|()| None);
        }
        let way = motion.velocity * TICK;
        let clear @ ..1.0 = around
            .now
            .clear_part(self.frame, motion.position, way)
            .max(0.0)
        else {
            return Ok(None);
        };
        motion.position = motion.position.offset(way * clear)?;
        Ok(Some(std::mem::take(&mut motion.velocity)))
    }

    /// Puts a member just short of the ground that it would hit in this tick, at [`CRASH_SPEED`].
    fn crash(
        &self,
        member: &Member,
        motion: &mut Motion,
        around: &Surroundings,
        outcome: &mut Outcome,
    ) -> Result<(), OutOfRange> {
        let way = motion.velocity * TICK;
        let ahead = way + way.normalize() * member.radius;
        let Some((stop, other)) = around.cast(self.frame, motion.position, ahead) else {
            return Ok(());
        };
        let slowed = motion.velocity.clamp_length_max(CRASH_SPEED);
        let position = motion.position.offset(ahead * stop.fraction)?;
        outcome.contacts.push(Contact {
            body: member.entry.id,
            other,
            frame: self.frame,
            position,
            normal: stop.normal,
            impulse: member.entry.body.mass() * (motion.velocity - slowed).length(),
        });
        let short = (2.0 * member.radius).min(ahead.length() * stop.fraction);
        motion.position = position.offset(way.normalize() * -short)?;
        motion.velocity = slowed;
        Ok(())
    }

    /// Gives a member's changed motion to the solver.
    fn hand_over(&mut self, index: usize, motion: Motion, around: &Surroundings) {
        let point = self.point_of(&motion);
        let member = &mut self.members[index];
        let before = std::mem::replace(&mut member.entry.body.motion, motion);
        let body = &mut self.solver.0.bodies[member.handle];
        body.set_linvel(motion.velocity, member.is_aloft);
        body.set_angvel(motion.spin, false);
        if motion.position != before.position {
            body.set_translation(point, true);
            self.survey(index, around);
        }
    }

    /// Copies the solver's results into the members.
    fn read_back(&mut self, around: &Surroundings, outcome: &mut Outcome) {
        let ([mut min, mut max], mut fastest, mut has_leavers) = (self.extent, 0.0_f64, false);
        self.is_awake = false;
        for member in &mut self.members {
            let (body, motion) = (
                &self.solver.0.bodies[member.handle],
                &mut member.entry.body.motion,
            );
            if member.is_aloft && body.is_sleeping() {
                // Nothing brakes a slow drift out here.
                self.solver.0.bodies[member.handle].wake_up(true);
                self.is_awake = true;
                continue;
            }
            if body.is_sleeping() && motion.velocity == DVec3::ZERO && motion.spin == DVec3::ZERO {
                continue;
            }
            self.is_awake = true;
            let point = body.translation();
            (motion.rotation, motion.velocity, motion.spin) =
                (*body.rotation(), body.linvel(), body.angvel());
            match self.anchor.offset(point) {
                Ok(position) => motion.position = position,
                Err(_) => {
                    (motion.velocity, outcome.stopped, has_leavers) =
                        (DVec3::ZERO, Some(member.entry.id), true);
                    continue;
                }
            }
            if member.is_aloft {
                around.last_kick(motion);
                let body = &mut self.solver.0.bodies[member.handle];
                body.set_linvel(motion.velocity, false);
                body.wake_up(true);
            }
            if member.needs_survey(point) || member.is_aloft {
                let motion = &mut member.entry.body.motion;
                motion.limit();
                around.next.settle(motion, true);
                has_leavers |= motion.frame != self.frame;
            }
            (min, max) = (
                min.min(point - member.radius),
                max.max(point + member.radius),
            );
            fastest = fastest.max(member.entry.body.motion.velocity.length_squared());
        }
        (self.extent, self.travel) = ([min, max], fastest.sqrt() * TICK);
        if has_leavers {
            let (frame, stopped) = (self.frame, outcome.stopped);
            outcome.leavers = self.extract(|member| {
                member.entry.body.motion.frame != frame || Some(member.entry.id) == stopped
            });
        }
    }
}
