//! One tick of an island.

use super::island::{CRASH_SPEED, Island, SLACK};
use super::scenery::Tile;
use crate::crowd::{Crowd, Figure, Shove};
use crate::math::local;
use crate::sim::Entry;
use crate::{BodyId, Contact, Frame, Surroundings, TICK};
use glam::DVec3;
use rapier3d_f64::prelude::{Aabb, ColliderBuilder, QueryFilter, RigidBodyBuilder, SharedShape};

/// Kilograms in a cubic metre of sea.
const SEA_DENSITY: f64 = 1025.0;
/// Metres that a guest or a prop is allowed for in a tick; a faster meeting is swept for.
const LONGEST_PUSH: f64 = 4.0;

/// What an island's tick means for the rest of the world.
#[derive(Default)]
pub struct Outcome {
    pub shoves: Vec<Shove>,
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
        let figures = crowd.near(
            self.frame,
            self.anchor,
            [self.extent[0] - reach, self.extent[1] + reach],
        );
        self.receive(&figures);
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
        self.sweep(&awake, &figures, &mut outcome);
        self.solver.0.step();
        for (index, velocity) in held {
            self.solver.0.bodies[self.members[index].handle].set_linvel(velocity, true);
        }
        self.read_back(around, &mut outcome);
        outcome
    }

    /// Keeps a stand-in for each walker and craft that is about to touch a prop.
    fn receive(&mut self, figures: &[&Figure]) {
        let world = &mut self.solver.0;
        let is_touching = |figure: &&&Figure| {
            let reach = figure.radius()
                + (figure.motion.velocity.length() * TICK + self.travel).min(LONGEST_PUSH)
                + 0.1;
            let near = Aabb::from_half_extents(
                figure.pose_from(self.anchor).translation,
                DVec3::splat(reach),
            );
            world
                .intersect_aabb_conservative(near, QueryFilter::only_dynamic())
                .next()
                .is_some()
        };
        let guests: Vec<&Figure> = figures.iter().filter(is_touching).copied().collect();
        self.guests.retain(|id, handle| {
            let guest = guests
                .binary_search_by_key(id, |guest| guest.id)
                .map(|index| guests[index]);
            let collider = &world.colliders[world.bodies[*handle].colliders()[0]];
            let stays =
                guest.is_ok_and(|guest| collider.shape().as_cuboid() == Some(&guest.cuboid));
            if !stays {
                world.remove_body(*handle);
                self.is_awake = true;
            }
            stays
        });
        for guest in guests {
            let (pose, motion) = (guest.pose_from(self.anchor), &guest.motion);
            let handle = *self.guests.entry(guest.id).or_insert_with(|| {
                self.is_awake = true;
                let collider = ColliderBuilder::new(SharedShape::new(guest.cuboid))
                    .user_data(guest.id.0.into());
                world
                    .insert(
                        RigidBodyBuilder::kinematic_velocity_based().pose(pose),
                        collider,
                    )
                    .0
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
        let mut motion = self.members[index].entry.body.motion;
        let point = self.point_of(&motion);
        if self.members[index]
            .surveyed
            .is_none_or(|last| last.distance_squared(point) > SLACK * SLACK)
        {
            self.survey(index, around);
        }
        let member = &self.members[index];
        let (before, mass, handle) = (motion, member.entry.body.mass(), member.handle);
        if member.is_aloft {
            around.first_kick(&mut motion);
        } else if let Some(globe) = around.globe(self.frame).filter(|globe| globe.sea > 0.0) {
            let submerged = (0.5
                + (globe.sea - local(motion.position).length()) / (2.0 * member.radius))
                .clamp(0.0, 1.0);
            if submerged > 0.0 {
                let volume =
                    self.solver.0.colliders[self.solver.0.bodies[handle].colliders()[0]].volume();
                let lift = -around.now.gravity(motion.frame, motion.position)
                    * (SEA_DENSITY * volume / mass).min(4.0);
                let drag = 1.0 - 4.0 * submerged * TICK;
                (motion.velocity, motion.spin) = (
                    motion.velocity * drag + lift * (submerged * TICK),
                    motion.spin * drag,
                );
            }
        }
        let mut held = None;
        if motion.velocity.length_squared() > CRASH_SPEED * CRASH_SPEED {
            let (way, has_ground) = (
                motion.velocity * TICK,
                matches!(self.frame, Frame::Ground(_) | Frame::Site(_)),
            );
            let ahead = way + way.normalize() * member.radius;
            if let Some((stop, other)) = has_ground
                .then(|| around.cast(self.frame, motion.position, ahead))
                .flatten()
            {
                let slowed = motion.velocity.clamp_length_max(CRASH_SPEED);
                let (position, impulse) = (
                    motion.position.offset(ahead * stop.fraction).ok()?,
                    mass * (motion.velocity - slowed).length(),
                );
                outcome.contacts.push(Contact {
                    body: member.entry.id,
                    other,
                    frame: self.frame,
                    position,
                    normal: stop.normal,
                    impulse,
                });
                let short = (2.0 * member.radius).min(ahead.length() * stop.fraction);
                (motion.position, motion.velocity) =
                    (position.offset(way.normalize() * -short).ok()?, slowed);
            } else if let clear @ ..1.0 = around
                .now
                .clear_part(self.frame, motion.position, way)
                .max(f64::from(has_ground))
            {
                motion.position = motion.position.offset(way * clear).ok()?;
                held = Some(std::mem::take(&mut motion.velocity));
            }
        }
        if motion != before {
            let (point, is_aloft) = (self.point_of(&motion), member.is_aloft);
            let body = &mut self.solver.0.bodies[handle];
            body.set_linvel(motion.velocity, is_aloft);
            body.set_angvel(motion.spin, false);
            self.members[index].entry.body.motion = motion;
            if motion.position != before.position {
                body.set_translation(point, true);
                self.survey(index, around);
            }
        }
        held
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
            if member
                .surveyed
                .is_none_or(|last| last.distance_squared(point) > SLACK * SLACK)
                || member.is_aloft
            {
                motion.limit();
                around.next.settle(motion, true);
                has_leavers |= motion.frame != self.frame;
            }
            (min, max) = (
                min.min(point - member.radius),
                max.max(point + member.radius),
            );
            fastest = fastest.max(motion.velocity.length_squared());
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
