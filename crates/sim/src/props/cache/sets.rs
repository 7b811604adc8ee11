//! The arenas of bodies and colliders, and the lists of what has changed in them.

use super::fault::{Fault, ensure};
use super::layout::{Arena, Body, Collider, Handle, NONE, Slot, VecMap, World};
use std::collections::BTreeSet;

/// The bit of `changes` that says that its owner is in the list of the modified.
const IS_LISTED: u32 = 1;

impl Handle {
    pub const INVALID: Self = Self {
        index: NONE,
        generation: NONE,
    };
}

impl Body {
    pub fn is_dynamic(&self) -> bool {
        self.settings.body_type == 0
    }

    /// Whether it has been added since the last step, and so is in no island yet.
    pub fn is_new(&self) -> bool {
        self.active[0] == NONE
    }
}

impl<T> Arena<T> {
    pub fn get(&self, handle: Handle) -> Option<&T> {
        match self.items.get(handle.index as usize)? {
            Slot::Occupied { generation, value } if *generation == handle.generation => Some(value),
            _ => None,
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = (Handle, &T)> {
        (0..)
            .zip(&*self.items)
            .filter_map(|(index, slot)| match *slot {
                Slot::Occupied {
                    generation,
                    ref value,
                } => Some((Handle { index, generation }, &**value)),
                Slot::Free { .. } => None,
            })
    }

    /// Whether a handle could be of something that was taken out. No later insertion can revive it.
    pub fn has_lost(&self, handle: Handle) -> bool {
        (handle.index as usize) < self.items.len()
            && handle.generation < self.generation.0
            && self.get(handle).is_none()
    }

    fn is_sound(&self) -> bool {
        // A list that ends within as many steps as there are free slots has no loop.
        let mut next = self.free_list_head;
        for _ in self.len..self.items.len() {
            let Some(Slot::Free { next_free }) = next.and_then(|at| self.items.get(at as usize))
            else {
                return false;
            };
            next = *next_free;
        }
        next.is_none()
            && self.iter().count() == self.len
            && self
                .iter()
                .all(|(handle, _)| handle.generation <= self.generation.0)
    }

    fn excess_slots(&self) -> usize {
        self.items.len().saturating_sub(4 * self.len + 8)
    }
}

impl<T> VecMap<T> {
    pub fn get(&self, index: u32) -> Option<&T> {
        self.items.get(index as usize)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..)
            .zip(&*self.items)
            .filter_map(|(index, item)| Some((index, item.as_ref()?)))
    }

    /// Whether it knows its length, and has at most so many slots.
    pub fn is_sound(&self, slots: usize) -> bool {
        self.items.len() <= slots && self.iter().count() == self.len
    }
}

/// Arenas that have been found sound.
pub struct Sets<'a> {
    pub bodies: &'a Arena<Body>,
    pub colliders: &'a Arena<Collider>,
    /// Colliders that are gone, and that the next step will take out of the caches.
    removed: BTreeSet<Handle>,
}

impl<'a> Sets<'a> {
    pub fn checked(world: &'a World) -> Result<Self, Fault> {
        let (bodies, colliders) = (&world.bodies, &world.colliders);
        ensure(bodies.is_sound() && colliders.is_sound(), "slots")?;
        let [modified_bodies, modified_colliders, removed] = [
            &world.modified_bodies,
            &world.modified_colliders,
            &world.removed_colliders,
        ]
        .map(|list| BTreeSet::from_iter(list.iter().copied()));
        let are_gone = removed.iter().all(|&handle| colliders.has_lost(handle));
        ensure(are_gone, "removed colliders")?;
        for (handle, body) in bodies.iter() {
            let is_listed = modified_bodies.contains(&handle);
            ensure(
                is_listed || body.changes & IS_LISTED == 0 && !body.is_new(),
                "changed bodies",
            )?;
        }
        for (handle, collider) in colliders.iter() {
            let is_listed = modified_colliders.contains(&handle);
            ensure(is_listed || collider.changes == 0, "changed colliders")?;
        }
        Ok(Self {
            bodies,
            colliders,
            removed,
        })
    }

    pub fn excess_slots(&self) -> usize {
        self.bodies.excess_slots() + self.colliders.excess_slots()
    }

    /// Whether the caches may speak of a collider.
    pub fn knows(&self, collider: Handle) -> bool {
        self.colliders.get(collider).is_some() || self.removed.contains(&collider)
    }

    /// The bodies of two colliders, of which scenery has none; `None` if either collider is gone.
    pub fn parents(&self, colliders: [Handle; 2]) -> Option<[Option<Handle>; 2]> {
        let [first, second] = colliders.map(|handle| self.colliders.get(handle));
        Some([first?, second?].map(|collider| collider.parent.map(|(body, _)| body)))
    }

    /// Those of some parents that are bodies.
    pub fn bodies_of(&self, parents: [Option<Handle>; 2]) -> impl Iterator<Item = &'a Body> {
        parents
            .into_iter()
            .flatten()
            .filter_map(|handle| self.bodies.get(handle))
    }
}
