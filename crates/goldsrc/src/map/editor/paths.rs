//! The path tool's paths, which an export turns into a point entity for each node.

use super::{Pairs, append, entity};
use crate::map::MapEntity;

/// Bytes. Each node repeats its path's name and class, and Hammer has no room for longer ones.
pub const LONGEST_NAME: usize = 128;

pub struct Path<'a> {
    pub class: &'a [u8],
    pub name: &'a [u8],
    /// 0 is one way, 1 a circle, and 2 there and back.
    pub direction: i32,
    pub nodes: Vec<Node<'a>>,
    pub is_hidden: bool,
}

pub struct Node<'a> {
    /// Empty for one that is numbered.
    pub name: &'a [u8],
    pub origin: String,
    pub pairs: Pairs,
}

impl Path<'_> {
    pub fn entities(&self) -> Vec<MapEntity> {
        let count = self.nodes.len();
        let back = (1..count.saturating_sub(1)).rev();
        let stops: Vec<usize> = ((0..count).chain(back.filter(|_| self.direction == 2))).collect();
        let name = |stop: usize| match self.nodes[stops[stop]].name {
            // On the way back a node is another entity, and so cannot have the same name.
            own if !own.is_empty() && stop < count => own.to_vec(),
            _ if stop == 0 => self.name.to_vec(),
            _ => [self.name, format!("{stop:02}").as_bytes()].concat(),
        };
        let exported = |stop: usize| {
            let node = &self.nodes[stops[stop]];
            let mut pairs = node.pairs.clone();
            append(&mut pairs, "targetname", name(stop));
            if stop + 1 < stops.len() || matches!(self.direction, 1 | 2) {
                append(&mut pairs, "target", name((stop + 1) % stops.len()));
            }
            append(&mut pairs, "origin", node.origin.clone());
            entity(self.class, pairs, Vec::new(), self.is_hidden)
        };
        (0..stops.len()).map(exported).collect()
    }
}
