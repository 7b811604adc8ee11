//! The solver's part of a save: each island of props, round its rapier world.

use super::frozen::Frozen;
use super::v1;
use crate::entry::Entry;
use crate::id::BodyId;
use crate::props::{Cache, Fault, Island, Member, Props, SPARE_SLOTS, Tile};
use crate::sim::hash::append;
use crate::surroundings::Surroundings;
use crate::terrain::PatchId;
use glam::DVec3;
use rapier3d_f64::prelude::{ColliderHandle, RigidBodyHandle};

/// Metres; beyond the edge of space.
const FURTHEST: f64 = 1e30;

/// Names the layout. A save with another name has its islands built anew.
pub fn name() -> String {
    format!("islands 1, rapier {}", rapier3d_f64::VERSION)
}

pub fn write(props: &Props) -> Vec<u8> {
    let start = append(Vec::new(), &props.islands.len());
    props.islands.iter().fold(start, |bytes, island| {
        let head = v1::IslandHead {
            frame: Frozen::freeze(&island.frame),
            anchor: v1::Place(island.anchor),
        };
        append(bytes, &(head, &island.solver.0, tail_of(island)))
    })
}

fn tail_of(island: &Island) -> v1::IslandTail {
    let member = |member: &Member| v1::Member {
        entry: Frozen::freeze(&member.entry),
        handle: member.handle.into_raw_parts(),
        radius: member.radius,
        surveyed: Frozen::freeze(&member.surveyed),
        is_aloft: member.is_aloft,
    };
    let tile = |tile: &Tile| match *tile {
        Tile::Terrain(planet, patch) => v1::Tile::Terrain(planet, patch.parts()),
        Tile::Brushes(site, cell) => v1::Tile::Brushes(site, cell),
        Tile::Piece(site, piece) => v1::Tile::Piece(site, piece as u32),
    };
    let (kinematics, scenery) = (island.kinematics.iter(), island.scenery.iter());
    v1::IslandTail {
        members: island.members.iter().map(member).collect(),
        kinematics: kinematics
            .map(|(id, handle)| (id.0, handle.into_raw_parts()))
            .collect(),
        scenery: scenery
            .map(|(own, handle)| (tile(own), handle.map(ColliderHandle::into_raw_parts)))
            .collect(),
        extent: Frozen::freeze(&island.extent),
        travel: island.travel,
        is_awake: island.is_awake,
    }
}

/// The islands must hold exactly `props`, which have been checked and are in the order of their ids.
pub fn read(bytes: &[u8], props: &[Entry], around: &Surroundings) -> Result<Props, Fault> {
    let (count, mut rest) = postcard::take_from_bytes::<usize>(bytes)?;
    let mut homeless: Vec<Option<&Entry>> = props.iter().map(Some).collect();
    let (mut islands, mut spare_slots) = (Vec::new(), SPARE_SLOTS);
    for _ in 0..count {
        let (head, cache, tail);
        (head, rest) = postcard::take_from_bytes(rest)?;
        (cache, rest) = Cache::take(rest)?;
        (tail, rest) = postcard::take_from_bytes(rest)?;
        let mut island = island_of(head, tail);
        let is_claimed = |member: &Member| {
            let index = props.binary_search_by_key(&member.entry.id, |entry| entry.id);
            index.is_ok_and(|index| homeless[index].take() == Some(&member.entry))
        };
        if !(island.members.iter().all(is_claimed) && is_sound(&island)) {
            return Err(Fault::Damaged("props"));
        }
        island.solver = cache.into_solver(&island, around, &mut spare_slots)?;
        islands.push(island);
    }
    let is_whole = rest.is_empty() && homeless.iter().all(Option::is_none);
    is_whole
        .then_some(Props { islands })
        .ok_or(Fault::Damaged("props"))
}

/// With an empty solver.
fn island_of(head: v1::IslandHead, tail: v1::IslandTail) -> Island {
    let body = |(index, generation)| RigidBodyHandle::from_raw_parts(index, generation);
    let collider = |(index, generation)| ColliderHandle::from_raw_parts(index, generation);
    let member = |member: v1::Member| Member {
        entry: member.entry.thaw(),
        handle: body(member.handle),
        radius: member.radius,
        surveyed: member.surveyed.thaw(),
        is_aloft: member.is_aloft,
    };
    let tile = |tile: v1::Tile| match tile {
        v1::Tile::Terrain(planet, patch) => Tile::Terrain(planet, PatchId::from_parts(patch)),
        v1::Tile::Brushes(site, cell) => Tile::Brushes(site, cell),
        v1::Tile::Piece(site, piece) => Tile::Piece(site, piece as usize),
    };
    let (kinematics, scenery) = (tail.kinematics.into_iter(), tail.scenery.into_iter());
    Island {
        members: tail.members.into_iter().map(member).collect(),
        kinematics: kinematics
            .map(|(id, handle)| (BodyId(id), body(handle)))
            .collect(),
        scenery: scenery
            .map(|(own, handle)| (tile(own), handle.map(collider)))
            .collect(),
        extent: tail.extent.thaw(),
        travel: tail.travel,
        is_awake: tail.is_awake,
        ..Island::new(head.frame.thaw(), head.anchor.0)
    }
}

fn is_sound(island: &Island) -> bool {
    let is_point = |point: DVec3| point.abs().cmple(DVec3::splat(FURTHEST)).all();
    let belongs = |member: &Member| {
        member.entry.body.motion.frame == island.frame && member.surveyed.is_none_or(is_point)
    };
    let [min, max] = island.extent;
    !island.members.is_empty()
        && island.members.is_sorted_by_key(|member| member.entry.id)
        && island.members.iter().all(belongs)
        && is_point(min)
        && is_point(max)
        && min.cmple(max).all()
        && (0.0..=FURTHEST).contains(&island.travel)
}
