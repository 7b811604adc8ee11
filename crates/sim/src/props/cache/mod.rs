//! A rapier world from a file, checked before rapier sees a byte of it.
//!
//! Going on with the same bits takes rapier's caches: its contacts, their order and its sleeping
//! islands. rapier trusts those, and follows some of their indices with no bounds check. So they
//! are first read into plain types of the same [`layout`], and held to the invariants that rapier
//! keeps between two steps.

mod broad_phase;
mod fault;
mod islands;
mod layout;
mod narrow_phase;
mod numbers;
mod owners;
mod sets;

pub use fault::Fault;

use super::island::{Island, Solver};
use crate::surroundings::Surroundings;
use fault::ensure;
use layout::World;
use rapier3d_f64::prelude::PhysicsWorld;
use sets::Sets;

/// Free slots that a file's worlds may have in all, beyond a share for each that is in use. One
/// takes two bytes there, and a kilobyte in rapier.
pub const SPARE_SLOTS: usize = 1 << 18;

/// One world that has been read, and not yet checked.
pub struct Cache<'a> {
    bytes: &'a [u8],
    world: World,
}

impl<'a> Cache<'a> {
    /// Reads the world at the start of some bytes, and returns the rest.
    pub fn take(bytes: &'a [u8]) -> Result<(Self, &'a [u8]), Fault> {
        // What comes before and after the caches is the same in every world of ours.
        let Solver(PhysicsWorld {
            gravity,
            integration_parameters,
            impulse_joints,
            multibody_joints,
            soft_bodies,
            ..
        }) = Solver::default();
        let settings = postcard::to_stdvec(&(gravity, integration_parameters))?;
        let joints = postcard::to_stdvec(&(impulse_joints, multibody_joints, soft_bodies))?;
        let rest = bytes.strip_prefix(&settings[..]).ok_or(Fault::Unusable)?;
        let (world, rest) = postcard::take_from_bytes(rest)?;
        let rest = rest.strip_prefix(&joints[..]).ok_or(Fault::Unusable)?;
        let bytes = &bytes[..bytes.len() - rest.len()];
        Ok((Self { bytes, world }, rest))
    }

    /// The solver for an island whose other fields have been checked. `spare_slots` is what is left
    /// of [`SPARE_SLOTS`].
    pub fn into_solver(
        self,
        island: &Island,
        around: &Surroundings,
        spare_slots: &mut usize,
    ) -> Result<Solver, Fault> {
        let world = &self.world;
        let sets = Sets::checked(world)?;
        *spare_slots = (spare_slots.checked_sub(sets.excess_slots())).ok_or(Fault::Unusable)?;
        owners::check(&sets, island, around)?;
        check_caches(&sets, world)?;
        let (solver, rest) = postcard::take_from_bytes(self.bytes)?;
        ensure(rest.is_empty(), "length")?;
        Ok(Solver(solver))
    }
}

fn check_caches(sets: &Sets, world: &World) -> Result<(), Fault> {
    narrow_phase::check(sets, world)?;
    broad_phase::check(sets, world)?;
    islands::check(sets, world)
}

#[cfg(test)]
mod tests {
    use super::layout::Workspace;
    use super::*;
    use crate::id::BodyId;
    use crate::props::parts;
    use crate::shape::{Prop, Shape};
    use glam::DVec3;

    /// Three props in a row, of which the last has two parts.
    fn touching() -> Vec<u8> {
        let Solver(mut world) = Solver::default();
        let mut prop = Prop::new(Shape::Box(DVec3::splat(0.5)), 1.0);
        for index in 0..3_u8 {
            if index == 2 {
                prop.parts.push(Shape::Ball(0.2).into());
            }
            let (body, collider) = parts::of_prop(BodyId(index.into()), &prop);
            world.insert(body.translation(DVec3::X * f64::from(index)), collider);
        }
        world.step();
        postcard::to_stdvec(&world).unwrap()
    }

    fn flip_timestamps(world: &mut World) {
        for edge in &mut world.narrow_phase.edges {
            if let Some(Workspace::OneComposite(stamp, _)) = edge.workspace.as_deref_mut() {
                *stamp = !*stamp;
            }
        }
    }

    /// Most of these would hang rapier or take it out of bounds, and random bytes seldom make them.
    #[test]
    fn a_broken_invariant_is_named() {
        type Forgery = fn(&mut World);
        let cases: [(Forgery, Option<&str>); 9] = [
            (|_| {}, None),
            (|world| world.bodies.free_list_head = Some(0), Some("slots")),
            (
                |world| world.narrow_phase.edges[0].next[0] = 0,
                Some("graph"),
            ),
            (
                |world| world.narrow_phase.edges[0].manifolds[0].points.clear(),
                Some("manifolds"),
            ),
            (flip_timestamps, Some("manifolds")),
            (
                |world| world.narrow_phase.edges[0].manifolds[0].solver_body_ids[0] = 99,
                Some("buckets"),
            ),
            (
                |world| world.narrow_phase.solver_graph_epoch += 1,
                Some("epochs"),
            ),
            (
                |world| world.broad_phase.tree.free_wide_nodes.push(0),
                Some("tree"),
            ),
            (
                |world| world.islands.contact_link_locs.clear(),
                Some("links"),
            ),
        ];
        let bytes = touching();
        for (index, (forge, expected)) in cases.into_iter().enumerate() {
            let mut world = Cache::take(&bytes).unwrap().0.world;
            forge(&mut world);
            let fault = Sets::checked(&world)
                .and_then(|sets| check_caches(&sets, &world))
                .err();
            assert_eq!(fault, expected.map(Fault::Damaged), "case {index}");
        }
    }
}
