//! The graph of contacts, its manifolds, and the colours that the solver takes them in.

use super::fault::{Fault, ensure};
use super::layout::{Collider, Edge, Handle, Manifold, NONE, NarrowPhase, Shape, Workspace, World};
use super::sets::Sets;
use std::collections::BTreeSet;

/// The colour of contacts that are solved one by one. Those below it share no body.
const OVERFLOW: u8 = 128;
const UNCOLOURED: u8 = u8::MAX;
/// One for each colour, and one for multibodies.
const BUCKETS: usize = 130;
const BUCKET_SHIFT: u32 = 22;
/// The bit of a hint that says that a pair has an awake prop. The rest count its active manifolds.
const IS_AWAKE: u16 = 1 << 15;
const IS_NEW_CONTACT: u64 = 1 << 31;
const MOST_SOLVER_CONTACTS: usize = 4;

impl Edge {
    fn solver_manifolds(&self) -> &[Manifold] {
        if self.solver_clusters.is_empty() {
            &self.manifolds
        } else {
            &self.solver_clusters
        }
    }

    pub fn is_touching(&self) -> bool {
        self.solver_manifolds().iter().any(Manifold::is_active)
    }
}

impl Manifold {
    fn is_active(&self) -> bool {
        !self.solver_contacts.is_empty()
    }
}

pub fn check(sets: &Sets, world: &World) -> Result<(), Fault> {
    let phase = &world.narrow_phase;
    nodes(sets, phase)?;
    edge_lists(phase)?;
    ensure(
        phase.pair_solver_hints.len() == phase.edges.len()
            && phase.force_event_pos.len() <= phase.edges.len()
            && phase.force_event_pos.iter().all(|&place| place == NONE),
        "hints",
    )?;
    for (edge, &hint) in phase.edges.iter().zip(&phase.pair_solver_hints) {
        pair(sets, edge, hint)?;
    }
    colours(sets, phase)?;
    buckets(phase)?;
    if !phase.solver_graph_valid {
        return Ok(());
    }
    // The buckets are filled anew if the islands have changed since. Buckets from the future would
    // pass for fresh once the islands caught up.
    match world
        .islands
        .active_set_epoch
        .wrapping_sub(phase.solver_graph_epoch)
    {
        0 => selection(sets, world),
        changes => ensure(changes < 1 << 31, "epochs"),
    }
}

/// Nodes and colliders point at each other.
fn nodes(sets: &Sets, phase: &NarrowPhase) -> Result<(), Fault> {
    for (index, (collider, _)) in (0..).zip(&phase.nodes) {
        let back = phase.graph_indices.get(collider.index as usize);
        ensure(
            sets.knows(*collider) && back == Some(&(collider.generation, [index, NONE])),
            "graph",
        )?;
    }
    let used = phase
        .graph_indices
        .iter()
        .filter(|(_, nodes)| *nodes != [NONE; 2]);
    ensure(
        used.count() == phase.nodes.len()
            && phase.graph_indices.len() <= sets.colliders.items.len(),
        "graph",
    )
}

/// Each edge is in the doubly linked list of each of its two nodes, and in no other.
fn edge_lists(phase: &NarrowPhase) -> Result<(), Fault> {
    for side in 0..2 {
        let mut count = 0;
        for (node, (collider, first)) in (0..).zip(&phase.nodes) {
            // The back pointers rule out a loop.
            let (mut last, mut at) = (NONE, first[side]);
            while at != NONE {
                let edge = phase
                    .edges
                    .get(at as usize)
                    .ok_or(Fault::Damaged("graph"))?;
                ensure(
                    edge.prev[side] == last
                        && edge.node[side] == node
                        && edge.colliders[side] == *collider,
                    "graph",
                )?;
                (last, at, count) = (at, edge.next[side], count + 1);
            }
        }
        ensure(count == phase.edges.len(), "graph")?;
    }
    Ok(())
}

fn pair(sets: &Sets, edge: &Edge, hint: u16) -> Result<(), Fault> {
    let [first, second] = edge.colliders;
    ensure(
        edge.kind == 0 && edge.event_status == 0 && first.index < second.index,
        "contacts",
    )?;
    // The next step begins by dropping the pairs of a collider that is gone.
    let (Some(parents), Some(first), Some(second)) = (
        sets.parents(edge.colliders),
        sets.colliders.get(first),
        sets.colliders.get(second),
    ) else {
        return Ok(());
    };
    ensure(
        sets.bodies_of(parents).any(|body| body.is_dynamic())
            && sets.bodies_of(parents).all(|body| !body.is_new()),
        "contacts",
    )?;
    ensure(workspace_fits(edge, [first, second]), "manifolds")?;
    for manifold in edge.manifolds.iter().chain(&edge.solver_clusters) {
        ensure(
            !manifold.is_active() || contacts_fit(manifold, parents),
            "manifolds",
        )?;
    }
    let active = edge
        .solver_manifolds()
        .iter()
        .filter(|manifold| manifold.is_active());
    ensure(
        [0, active.count()].contains(&usize::from(hint & !IS_AWAKE)),
        "hints",
    )
}

/// Shapes of many parts keep a manifold for each part that is near. A part with the next step's
/// timestamp would outlive its manifold.
fn workspace_fits(edge: &Edge, colliders: [&Collider; 2]) -> bool {
    let count = edge.manifolds.len();
    let composites = colliders
        .iter()
        .filter(|collider| matches!(collider.shape, Shape::TriMesh(_) | Shape::Compound(_)))
        .count();
    let triangles = colliders.iter().find_map(|collider| match &collider.shape {
        Shape::TriMesh(mesh) => Some(mesh.indices.len()),
        _ => None,
    });
    let fits = match (edge.workspace.as_deref(), composites, triangles) {
        (None, 0, _) => count <= 1,
        (None, ..) => count == 0,
        (Some(Workspace::TriMesh { interferences, .. }), 1, Some(triangles)) => {
            interferences.len() == count
                && interferences
                    .iter()
                    .all(|&triangle| (triangle as usize) < triangles)
        }
        (Some(Workspace::OneComposite(stamp, parts)), 1, None) => parts
            .iter()
            .all(|part| (part.1 as usize) < count && part.2 == *stamp),
        (Some(Workspace::TwoComposites(stamp, parts)), 2, _) => parts
            .iter()
            .all(|part| (part.1 as usize) < count && part.2 == *stamp),
        _ => false,
    };
    fits && (count > 1 || edge.solver_clusters.is_empty())
}

fn contacts_fit(manifold: &Manifold, parents: [Option<Handle>; 2]) -> bool {
    let dominance = i16::from(parents[0].is_none()) - i16::from(parents[1].is_none());
    let mut points = manifold
        .solver_contacts
        .iter()
        .map(|contact| contact.contact_id & !IS_NEW_CONTACT);
    manifold.bodies == parents
        && manifold.solver_flags == 1
        && manifold.relative_dominance.signum() == dominance
        && manifold.solver_contacts.len() <= MOST_SOLVER_CONTACTS
        && points.all(|point| point < manifold.points.len() as u64)
}

/// No body has two pairs of one colour.
fn colours(sets: &Sets, phase: &NarrowPhase) -> Result<(), Fault> {
    let masks = &phase.body_solver_color_masks;
    ensure(masks.len() <= sets.bodies.items.len(), "colours")?;
    let mut used = BTreeSet::new();
    for edge in &phase.edges {
        let colour = edge.solver_color;
        ensure(colour <= OVERFLOW || colour == UNCOLOURED, "colours")?;
        let Some(parents) = sets.parents(edge.colliders).filter(|_| colour < OVERFLOW) else {
            continue;
        };
        let slots = || parents.into_iter().flatten().map(|body| body.index);
        ensure(
            slots().chain([NONE]).take(2).eq(edge.solver_color_bodies),
            "colours",
        )?;
        for slot in slots() {
            let is_marked = masks
                .get(slot as usize)
                .is_some_and(|mask| mask >> colour & 1 == 1);
            ensure(is_marked && used.insert((slot, colour)), "colours")?;
        }
    }
    Ok(())
}

/// Buckets and manifolds point at each other.
fn buckets(phase: &NarrowPhase) -> Result<(), Fault> {
    ensure(phase.buckets.len() == BUCKETS, "buckets")?;
    if !phase.solver_graph_valid {
        return Ok(());
    }
    let mut count = 0;
    for (bucket, contacts) in (0..).zip(&*phase.buckets) {
        ensure(contacts.len() < 1 << BUCKET_SHIFT, "buckets")?;
        for (index, &[edge, ordinal]) in (0..).zip(contacts) {
            let manifold = (phase.edges.get(edge as usize))
                .and_then(|edge| edge.solver_manifolds().get(ordinal as usize));
            let place = manifold.map(|manifold| manifold.graph_pos);
            ensure(place == Some(bucket << BUCKET_SHIFT | index), "buckets")?;
            count += 1;
        }
    }
    let manifolds = phase.edges.iter().flat_map(Edge::solver_manifolds);
    ensure(
        manifolds
            .filter(|manifold| manifold.graph_pos != NONE)
            .count()
            == count,
        "buckets",
    )
}

/// The buckets hold what rapier would put there now, with the right indices of solver bodies.
fn selection(sets: &Sets, world: &World) -> Result<(), Fault> {
    let phase = &world.narrow_phase;
    let awake = |parent: Option<Handle>| {
        let body = sets.bodies.get(parent?);
        body.filter(|body| world.islands.awake_island == Some(body.active[0]))
    };
    for (edge, &hint) in phase.edges.iter().zip(&phase.pair_solver_hints) {
        let Some(parents) = sets.parents(edge.colliders) else {
            continue;
        };
        let bodies = parents.map(awake);
        let is_solved = hint > IS_AWAKE && bodies.iter().flatten().any(|body| body.is_dynamic());
        let ids = bodies.map(|body| body.map_or(NONE, |body| body.active[1]));
        let mut colour = edge.solver_color.min(OVERFLOW);
        for manifold in edge.solver_manifolds() {
            let is_right = if is_solved && manifold.is_active() {
                // Only a pair's first manifold has its colour.
                let bucket = std::mem::replace(&mut colour, OVERFLOW);
                manifold.graph_pos >> BUCKET_SHIFT == bucket.into()
                    && manifold.solver_body_ids == ids
            } else {
                manifold.graph_pos == NONE
            };
            ensure(is_right, "buckets")?;
        }
    }
    Ok(())
}
