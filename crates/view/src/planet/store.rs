//! The patches that have been built. A thread of its own builds more, so no frame waits for one.

use super::mesh::{self, PatchMesh};
use crate::gpu::Gpu;
use farlands_sim::{PatchId, Universe};
use std::cell::Cell;
use std::collections::{HashMap, HashSet};
use std::sync::mpsc::{Receiver, Sender, channel};

/// Patches, of 58 kB each, above which those that are not in use are dropped.
const KEPT: usize = 2000;
/// Orders that may be open at once. With few, a moving eye does not wait behind stale ones.
const IN_HAND: usize = 48;

/// A planet's index, and a patch of it.
pub type Key = (usize, PatchId);

pub struct Store {
    /// With the frame in which each was last used.
    built: HashMap<Key, (PatchMesh, Cell<u64>)>,
    ordered: HashSet<Key>,
    orders: Sender<Key>,
    deliveries: Receiver<(Key, PatchMesh)>,
    frame: u64,
}

impl Store {
    pub fn new(gpu: &Gpu, universe: &Universe) -> Self {
        let ((orders, inbox), (outbox, deliveries)) = (channel::<Key>(), channel());
        let (gpu, universe) = (gpu.clone(), universe.clone());
        // It ends when the store is dropped.
        std::thread::spawn(move || {
            let mut meshes = inbox
                .into_iter()
                .filter_map(|key| Some((key, mesh::build(&gpu, &universe, key.0, key.1)?)));
            meshes.try_for_each(|delivery| outbox.send(delivery)).ok()
        });
        Self {
            built: HashMap::new(),
            ordered: HashSet::new(),
            orders,
            deliveries,
            frame: 0,
        }
    }

    pub fn get(&self, key: Key) -> Option<&PatchMesh> {
        let (mesh, used) = self.built.get(&key)?;
        used.set(self.frame);
        Some(mesh)
    }

    /// Takes what has been built, or waits for all that has been ordered.
    pub fn receive(&mut self, waits: bool) {
        self.frame += 1;
        while !self.ordered.is_empty() {
            let delivery = if waits {
                self.deliveries.recv().ok()
            } else {
                self.deliveries.try_recv().ok()
            };
            let Some((key, mesh)) = delivery else { break };
            self.ordered.remove(&key);
            self.built.insert(key, (mesh, self.frame.into()));
        }
        if self.built.len() > KEPT && !waits {
            self.built
                .retain(|_, (_, used)| used.get() + 60 > self.frame);
        }
    }

    /// The most wanted first. Returns whether anything is on its way.
    pub fn order(&mut self, wanted: impl Iterator<Item = Key>, is_all: bool) -> bool {
        for key in wanted {
            if (is_all || self.ordered.len() < IN_HAND)
                && !self.ordered.contains(&key)
                && self.orders.send(key).is_ok()
            {
                self.ordered.insert(key);
            }
        }
        !self.ordered.is_empty()
    }
}
