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
        narrow_phase::check(&sets, world)?;
        broad_phase::check(&sets, world)?;
        islands::check(&sets, world)?;
        let (solver, rest) = postcard::take_from_bytes(self.bytes)?;
        ensure(rest.is_empty(), "length")?;
        Ok(Solver(solver))
    }
}
