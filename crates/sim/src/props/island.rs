//! One rapier world, for props that are near each other.
//!
//! Its origin is the position that its first prop had, and never a point of a grid. So the solver
//! sees the same numbers wherever the props are.

use super::parts::{self, SCENERY};
use super::scenery::{Tile, tiles_near};
use crate::body::{Contact, Kind, Target};
use crate::entry::Entry;
use crate::id::BodyId;
use crate::math::local;
use crate::motion::{Frame, Motion};
use crate::surroundings::Surroundings;
use crate::units::TICK;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::Position;
use glam::DVec3;
use rapier3d_f64::prelude::{ColliderHandle, PhysicsWorld, Pose, RigidBodyHandle};
use std::collections::{BTreeMap, BTreeSet};

/// Metres that a prop may move before its surroundings are looked at again.
pub const SLACK: f64 = 1.0;
/// Metres a second. A prop meets the ground no faster, which the solver can deal with.
pub const CRASH_SPEED: f64 = 50.0;

pub struct Solver(pub PhysicsWorld);

impl Default for Solver {
    fn default() -> Self {
        let mut world = PhysicsWorld {
            gravity: DVec3::ZERO,
            ..PhysicsWorld::default()
        };
        world.integration_parameters.dt = TICK;
        world.integration_parameters.normalized_max_linear_velocity = f64::MAX;
        Self(world)
    }
}

impl Clone for Solver {
    /// What is left out is only working memory.
    fn clone(&self) -> Self {
        let world = &self.0;
        Self(PhysicsWorld {
            gravity: world.gravity,
            integration_parameters: world.integration_parameters,
            islands: world.islands.clone(),
            broad_phase: world.broad_phase.clone(),
            narrow_phase: world.narrow_phase.clone(),
            bodies: world.bodies.clone(),
            colliders: world.colliders.clone(),
            ..PhysicsWorld::default()
        })
    }
}

#[derive(Clone)]
pub struct Member {
    pub entry: Entry,
    pub handle: RigidBodyHandle,
    /// Metres round its centre that hold it.
    pub radius: f64,
    /// Where its surroundings were last looked at.
    pub surveyed: Option<DVec3>,
    /// Whether it is far from any ground, and so is stepped by leapfrog. rapier holds a force
    /// through a whole step, which would lift an orbit by 6 km in ten laps.
    pub is_aloft: bool,
}

impl Member {
    /// Whether, at a point of its island, it has left the surroundings that were looked at.
    pub fn needs_survey(&self, point: DVec3) -> bool {
        self.surveyed
            .is_none_or(|last| last.distance_squared(point) > SLACK * SLACK)
    }
}

#[derive(Clone)]
pub struct Island {
    pub frame: Frame,
    pub anchor: Position,
    pub solver: Solver,
    /// By id.
    pub members: Vec<Member>,
    /// Walkers and craft, which the solver does not move.
    pub kinematics: BTreeMap<BodyId, RigidBodyHandle>,
    pub scenery: BTreeMap<Tile, Option<ColliderHandle>>,
    /// The corners of a box that holds its members.
    pub extent: [DVec3; 2],
    /// Metres that the fastest of them moves in a tick.
    pub travel: f64,
    pub is_awake: bool,
}

impl Island {
    pub fn new(frame: Frame, anchor: Position) -> Self {
        Self {
            frame,
            anchor,
            solver: Solver::default(),
            members: Vec::new(),
            kinematics: BTreeMap::new(),
            scenery: BTreeMap::new(),
            extent: [Bounds::EMPTY.min, Bounds::EMPTY.max],
            travel: 0.0,
            is_awake: true,
        }
    }

    pub fn index_of(&self, id: BodyId) -> Option<usize> {
        self.members
            .binary_search_by_key(&id, |member| member.entry.id)
            .ok()
    }

    pub fn point_of(&self, motion: &Motion) -> DVec3 {
        (motion.position - self.anchor).into()
    }

    pub fn insert(&mut self, entry: Entry) {
        debug_assert_eq!(entry.body.motion.frame, self.frame);
        debug_assert!(self.index_of(entry.id).is_none(), "{:?} twice", entry.id);
        let (Kind::Prop(prop), motion) = (&entry.body.kind, &entry.body.motion) else {
            return;
        };
        let (body, collider) = parts::of_prop(entry.id, prop);
        let (point, radius) = (self.point_of(motion), parts::radius(&*collider.shape));
        let body = body
            .pose(Pose::from_parts(point, motion.rotation))
            .linvel(motion.velocity)
            .angvel(motion.spin);
        let (handle, _) = self.solver.0.insert(body, collider);
        self.extent = [
            self.extent[0].min(point - radius),
            self.extent[1].max(point + radius),
        ];
        (self.travel, self.is_awake) = (self.travel.max(motion.velocity.length() * TICK), true);
        let place = self
            .members
            .partition_point(|member| member.entry.id < entry.id);
        self.members.insert(
            place,
            Member {
                entry,
                handle,
                radius,
                surveyed: None,
                is_aloft: true,
            },
        );
    }

    /// Takes out the members that pass a test.
    pub fn extract(&mut self, mut leaves: impl FnMut(&Member) -> bool) -> Vec<Entry> {
        let leaving: Vec<Member> = self
            .members
            .extract_if(.., |member| leaves(member))
            .collect();
        for member in &leaving {
            self.solver.0.remove_body(member.handle);
            self.is_awake = true;
        }
        leaving.into_iter().map(|member| member.entry).collect()
    }

    /// Gives a member momentum and angular momentum.
    pub fn kick(&mut self, index: usize, impulse: DVec3, twist: DVec3) {
        let member = &mut self.members[index];
        let (body, motion) = (
            &mut self.solver.0.bodies[member.handle],
            &mut member.entry.body.motion,
        );
        body.recompute_mass_properties_from_colliders(&self.solver.0.colliders);
        body.apply_impulse(impulse, true);
        body.apply_torque_impulse(twist, true);
        (motion.velocity, motion.spin) = (body.linvel(), body.angvel());
        motion.limit();
        body.set_linvel(motion.velocity, true);
        body.set_angvel(motion.spin, true);
        (self.travel, self.is_awake) = (self.travel.max(motion.velocity.length() * TICK), true);
    }

    /// Brings in the scenery round a member, and sets the gravity that it feels there.
    pub fn survey(&mut self, index: usize, around: &Surroundings) {
        let member = &self.members[index];
        let (motion, point) = (
            member.entry.body.motion,
            self.point_of(&member.entry.body.motion),
        );
        let mut missing = BTreeSet::new();
        let is_near = self.tiles_for(member, around, &mut |tile| {
            if !self.scenery.contains_key(&tile) {
                missing.insert(tile);
            }
        });
        for tile in missing {
            let built = tile
                .build(around, self.frame)
                .map(|(shape, pose)| parts::of_scenery(shape).position(self.placed(pose)));
            self.scenery.insert(
                tile,
                built.map(|collider| self.solver.0.insert_collider(collider, None)),
            );
        }
        let member = &mut self.members[index];
        (member.surveyed, member.is_aloft) = (Some(point), !is_near);
        let weight = if is_near {
            around.now.gravity(motion.frame, motion.position) * member.entry.body.mass()
        } else {
            DVec3::ZERO
        };
        let body = &mut self.solver.0.bodies[member.handle];
        body.reset_forces(false);
        body.add_force(weight, false);
    }

    fn tiles_for(
        &self,
        member: &Member,
        around: &Surroundings,
        found: &mut impl FnMut(Tile),
    ) -> bool {
        let has_ground = matches!(self.frame, Frame::Ground(_) | Frame::Site(_));
        let reach = member.radius + SLACK + 2.0 * CRASH_SPEED * TICK;
        has_ground
            && tiles_near(
                around,
                self.frame,
                local(member.entry.body.motion.position),
                reach,
                found,
            )
    }

    /// For a pose in a planet's or a site's frame.
    pub fn placed(&self, pose: Pose) -> Pose {
        Pose::from_parts(pose.translation - local(self.anchor), pose.rotation)
    }

    /// Drops the scenery that no member is near, and draws the extent tight.
    pub fn tidy(&mut self, around: &Surroundings) {
        let (mut needed, mut extent) = (BTreeSet::new(), Bounds::EMPTY);
        for member in &mut self.members {
            member.surveyed = None;
        }
        for member in &self.members {
            self.tiles_for(member, around, &mut |tile| _ = needed.insert(tile));
            extent = extent
                .join(Bounds::of([self.point_of(&member.entry.body.motion)]).grown(member.radius));
        }
        self.extent = [extent.min, extent.max];
        let world = &mut self.solver.0;
        self.scenery.retain(|tile, collider| {
            let is_needed = needed.contains(tile);
            if let Some(collider) = collider.filter(|_| !is_needed) {
                world.remove_collider(collider);
            }
            is_needed
        });
    }

    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        let world = &self.solver.0;
        let scenery: BTreeMap<u32, Target> = self
            .scenery
            .iter()
            .filter_map(|(tile, collider)| {
                Some((collider.as_ref()?.into_raw_parts().0, tile.target()))
            })
            .collect();
        let target = move |handle: ColliderHandle| match world.colliders.get(handle)?.user_data {
            SCENERY => scenery.get(&handle.into_raw_parts().0).copied(),
            id => Some(Target::Body(BodyId(id as u64))),
        };
        world
            .contact_pairs()
            .filter(|pair| pair.has_any_active_contact())
            .filter_map(move |pair| {
                let ((manifold, deepest), impulse) =
                    (pair.find_deepest_contact()?, pair.total_impulse_magnitude());
                let (body, other, normal) = match (target(pair.collider1)?, target(pair.collider2)?)
                {
                    (other, Target::Body(body)) => (body, other, manifold.data.normal),
                    (Target::Body(body), other) => (body, other, -manifold.data.normal),
                    _ => return None,
                };
                let on_part = manifold
                    .subshape_pos1()
                    .map_or(deepest.local_p1, |part| *part * deepest.local_p1);
                let position = self
                    .anchor
                    .offset(*world.colliders[pair.collider1].position() * on_part)
                    .ok()?;
                Some(Contact {
                    body,
                    other,
                    frame: self.frame,
                    position,
                    normal,
                    impulse,
                })
                .filter(|_| impulse > 0.0)
            })
    }
}
