//! rapier's islands: each body is in one of each kind, and bodies that touch sleep together.

use super::fault::{Fault, ensure};
use super::layout::{Body, Handle, IslandManager, NONE, VecMap, World};
use super::sets::Sets;

/// The bits of a body's `changes` once it has been woken since the last step.
const WOKEN: u32 = 0b101;

pub fn check(sets: &Sets, world: &World) -> Result<(), Fault> {
    let manager = &world.islands;
    let slots = sets.bodies.items.len() + 1;
    ensure(
        is_dense(&manager.active, &manager.free_active, slots)
            && is_dense(&manager.persistent, &manager.free_persistent, slots)
            && manager
                .awake_island
                .is_none_or(|id| manager.active.get(id).is_some()),
        "islands",
    )?;
    membership(sets, manager)?;
    sleep(sets, manager)?;
    links(sets, world)
}

/// A new island takes a free id, or else the count as its id. So there may be no other gap.
fn is_dense<T>(islands: &VecMap<T>, free: &[u32], slots: usize) -> bool {
    let mut ids: Vec<u32> = islands.iter().map(|(id, _)| id).collect();
    ids.extend(free);
    ids.sort_unstable();
    islands.is_sound(slots) && ids.len() <= slots && (0..).zip(ids).all(|(place, id)| place == id)
}

/// Islands list the bodies that point back at them, and all that are not new.
fn membership(sets: &Sets, manager: &IslandManager) -> Result<(), Fault> {
    let count = |id: u32, bodies: &[Handle], place: fn(&Body) -> [u32; 2]| {
        let points_back =
            |(index, &handle)| sets.bodies.get(handle).map(place) == Some([id, index]);
        ensure((0..).zip(bodies).all(points_back), "members of islands").map(|()| bodies.len())
    };
    let (mut active, mut persistent) = (0, 0);
    for (id, bodies) in manager.active.iter() {
        active += count(id, bodies, |body| body.active)?;
    }
    let mut removals = 0;
    for (id, island) in manager.persistent.iter() {
        ensure(!island.bodies.is_empty(), "members of islands")?;
        persistent += count(id, &island.bodies, |body| body.persistent)?;
        // Islands that merge add these up.
        removals += u64::from(island.constraint_remove_count);
    }
    let mut placed = 0;
    for (_, body) in sets.bodies.iter() {
        ensure(body.is_new() == (body.persistent[0] == NONE), "new bodies")?;
        placed += usize::from(!body.is_new());
    }
    let is_whole = active == placed && persistent == placed && removals < 1 << 31;
    ensure(
        is_whole && (manager.bootstrapped || placed == 0),
        "members of islands",
    )
}

fn sleep(sets: &Sets, manager: &IslandManager) -> Result<(), Fault> {
    let first_of = |bodies: &[Handle]| sets.bodies.get(*bodies.first()?);
    for (_, body) in sets.bodies.iter() {
        let (Some(active), Some(island)) = (
            manager.active.get(body.active[0]),
            manager.persistent.get(body.persistent[0]),
        ) else {
            ensure(!body.sleeping, "sleep")?;
            continue;
        };
        let is_with_its_island =
            first_of(&island.bodies).is_some_and(|first| first.active[0] == body.active[0]);
        let agrees = if manager.awake_island == Some(body.active[0]) {
            !island.sleeping && !body.sleeping
        } else {
            island.sleeping
                && (body.sleeping || body.changes & WOKEN == WOKEN)
                && first_of(active).is_some_and(|first| first.persistent[0] == body.persistent[0])
        };
        ensure(is_with_its_island && agrees, "sleep")?;
    }
    Ok(())
}

/// An edge has a link exactly if its colliders touch, and then in the island of their bodies.
fn links(sets: &Sets, world: &World) -> Result<(), Fault> {
    let (manager, edges) = (&world.islands, &world.narrow_phase.edges);
    let places = &manager.contact_link_locs;
    let mut count = 0;
    for (id, island) in manager.persistent.iter() {
        for (index, (edge, _)) in (0..).zip(&island.contact_links) {
            ensure(places.get(*edge as usize) == Some(&[id, index]), "links")?;
            count += 1;
        }
    }
    let linked = places.iter().filter(|&&place| place != [NONE; 2]).count();
    ensure(linked == count && places.len() <= edges.len(), "links")?;
    for (index, edge) in edges.iter().enumerate() {
        let Some(parents) = sets.parents(edge.colliders) else {
            continue;
        };
        let [id, place] = places.get(index).copied().unwrap_or([NONE; 2]);
        let is_right = match manager.persistent.get(id) {
            None => !edge.is_touching(),
            Some(island) => {
                edge.is_touching()
                    && island.contact_links[place as usize].1
                        == parents.map(|parent| parent.unwrap_or(Handle::INVALID))
                    && sets.bodies_of(parents).all(|body| body.persistent[0] == id)
            }
        };
        ensure(is_right, "links")?;
    }
    ensure(
        manager
            .removal_journal
            .iter()
            .all(|[first, second]| first != second),
        "links",
    )
}
