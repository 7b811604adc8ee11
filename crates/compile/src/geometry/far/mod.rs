//! Far models. Node boxes are 16-bit, so an engine never draws a world face beyond ±32767, but it
//! does draw brush entities there. Such faces go to generated entities that nothing collides with.

mod fences;
mod groups;

pub use fences::Fences;

use crate::base::far_models::{KEY, is_beyond, is_sky};
use crate::base::marks;
use farlands_goldsrc::Contents;
use farlands_goldsrc::bsp::{Bsp, Leaf, Model, Node};
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::limits::{Resource, Target};
use groups::Group;
use std::ops::Range;

/// Half of the 256 entities that a stock server sends in a frame, as all may be in view at once.
const MOST_MODELS: usize = 128;
/// Of the model slots that are safe, those left to the mod's own, unless the map has used them.
const RESERVED_SLOTS: usize = 110;
const FEWEST_MODELS: usize = 8;
/// Map units round a model's faces. The engine skips a liquid that lies at the bottom of the box.
const PADDING: f64 = 2.0;
/// The upward part of the normal below which nothing stands on a face.
const STEEPEST_FLOOR: f64 = 0.7;

fn is_undrawn(bsp: &Bsp, face: usize) -> bool {
    is_beyond(bsp, face) && !is_sky(bsp, face)
}

pub fn has_far_faces(bsp: &Bsp) -> bool {
    bsp.models[0]
        .faces
        .clone()
        .any(|face| is_undrawn(bsp, face as usize))
}

fn most_models(bsp: &Bsp, target: Target) -> usize {
    let free = |resource: Resource| {
        let usage = bsp.usage_of(resource, target);
        usage
            .limit()
            .unwrap_or(usize::MAX)
            .saturating_sub(usage.used)
    };
    let slots = free(Resource::Models);
    let wanted = slots
        .saturating_sub(RESERVED_SLOTS)
        .clamp(FEWEST_MODELS, MOST_MODELS);
    let entities = free(Resource::Entities);
    wanted.min(slots).min(entities.div_ceil(2)).max(1)
}

/// Hands over the far faces of a level that was just assembled. Its collision and leaves stay.
/// What is known of each face is put in the faces' new order. Returns the floors that no node names.
pub fn hand_over<T: Copy>(bsp: &mut Bsp, of_faces: &mut [T], target: Target) -> Vec<usize> {
    if !has_far_faces(bsp) {
        return Vec::new();
    }
    let count = bsp.models[0].faces.end as usize;
    let mut is_listed = vec![false; count];
    bsp.marksurfaces
        .iter()
        .for_each(|&face| is_listed[face as usize] = true);
    let (mut is_far, mut hidden, mut of_nodes) = (vec![false; count], Vec::new(), Vec::new());
    for node in bsp
        .nodes
        .iter()
        .filter(|own| own.faces.end as usize <= count)
    {
        let own = node.faces.start as usize..node.faces.end as usize;
        if !own.clone().any(|face| is_undrawn(bsp, face)) {
            continue;
        }
        let own = own.filter(|&face| !is_sky(bsp, face));
        own.clone().for_each(|face| is_far[face] = true);
        // A `_HIDDEN` face is in no leaf, and goes to no model.
        let (faces, unlisted): (Vec<usize>, Vec<usize>) = own.partition(|&face| is_listed[face]);
        hidden.extend(unlisted);
        let boxes = (faces.iter()).map(|&face| bsp.winding(&bsp.faces[face]).bounds());
        let bounds = boxes.reduce(Bounds::join);
        of_nodes.extend(bounds.map(|bounds| Group { faces, bounds }));
    }
    let near: Vec<usize> = (0..count).filter(|&face| !is_far[face]).collect();
    let groups = groups::by_place(of_nodes, most_models(bsp, target));

    let parts: Vec<&[usize]> = [&near[..], &hidden]
        .into_iter()
        .chain(groups.iter().map(|group| &group.faces[..]))
        .collect();
    let runs = reorder(bsp, &parts);
    let moved: Vec<T> = parts.concat().iter().map(|&face| of_faces[face]).collect();
    of_faces[..count].copy_from_slice(&moved);
    bsp.models[0].faces = 0..near.len() as u32;
    let unnamed = keep_on_world_nodes(bsp, &runs);

    let (nodes, leaves) = (bsp.nodes.len(), bsp.leaves.len());
    let mut first = (near.len() + hidden.len()) as u32;
    for (group, runs) in groups.iter().zip(&runs[2..]) {
        let faces = first..first + group.faces.len() as u32;
        first = faces.end;
        add_model(bsp, faces, group.bounds.grown(PADDING), runs);
    }
    if bsp.nodes.len() > target.limit(Resource::Nodes) {
        keep_only_roots(bsp, nodes, leaves);
    }
    unnamed
}

/// A world node, and those of its faces that are in one part.
type Run = (usize, Range<u32>);

/// Puts the world's faces in the order of the parts, and leaves only the first part listed by
/// leaves. Returns each part's runs, in the order of their nodes.
fn reorder(bsp: &mut Bsp, parts: &[&[usize]]) -> Vec<Vec<Run>> {
    let order = parts.concat();
    let (mut numbers, mut nodes) = (vec![0; order.len()], vec![0; order.len()]);
    (0..)
        .zip(&order)
        .for_each(|(number, &face)| numbers[face] = number);
    for (index, node) in bsp.nodes.iter().enumerate() {
        let own = node.faces.start as usize..node.faces.end as usize;
        nodes.get_mut(own).unwrap_or_default().fill(index);
    }
    let faces: Vec<_> = order.iter().map(|&face| bsp.faces[face].clone()).collect();
    bsp.faces[..order.len()].clone_from_slice(&faces);

    let near_faces = |leaf: usize| {
        let faces = bsp
            .faces_of(leaf)
            .iter()
            .map(|&face| numbers[face as usize]);
        let mut near: Vec<u32> = faces
            .filter(|&number| (number as usize) < parts[0].len())
            .collect();
        near.sort_unstable();
        near
    };
    let lists: Vec<Vec<u32>> = (0..bsp.leaves.len()).map(near_faces).collect();
    marks::store(bsp, &lists);

    let runs = |part: &&[usize]| {
        let run = |faces: &[usize]| {
            (
                nodes[faces[0]],
                numbers[faces[0]]..numbers[faces[0]] + faces.len() as u32,
            )
        };
        let mut runs: Vec<Run> = part
            .chunk_by(|&a, &b| nodes[a] == nodes[b])
            .map(run)
            .collect();
        runs.sort_by_key(|run| run.0);
        runs
    };
    parts.iter().map(runs).collect()
}

/// The world's nodes may name faces that the world does not draw. A node has room for one run: that of
/// its sky if it has any, and else its largest. Returns the floors that are left out.
fn keep_on_world_nodes(bsp: &mut Bsp, parts: &[Vec<Run>]) -> Vec<usize> {
    let mut best = vec![-1.0; bsp.nodes.len()];
    for (part, runs) in parts.iter().enumerate() {
        for (node, faces) in runs {
            let areas = faces
                .clone()
                .map(|face| bsp.winding(&bsp.faces[face as usize]).area());
            let worth = if part == 0 {
                f64::INFINITY
            } else {
                areas.sum()
            };
            if worth > best[*node] {
                (best[*node], bsp.nodes[*node].faces) = (worth, faces.clone());
            }
        }
    }
    let left_out =
        (parts.iter().flatten()).filter(|(node, faces)| bsp.nodes[*node].faces != *faces);
    let faces = left_out.flat_map(|(_, faces)| faces.start as usize..faces.end as usize);
    let is_floor = |&face: &usize| bsp.plane_of(&bsp.faces[face]).normal.z > STEEPEST_FLOOR;
    faces.filter(is_floor).collect()
}

fn add_model(bsp: &mut Bsp, faces: Range<u32>, bounds: Bounds, runs: &[Run]) {
    let corners = [bounds.min.floor(), bounds.max.ceil()];
    bsp.leaves.push(Leaf {
        contents: Contents::EMPTY,
        visibility: -1,
        bounds: corners.map(|corner| corner.as_ivec3().to_array()),
        marksurfaces: 0..0,
        ambient: [0; 4],
    });
    let head = copy_nodes(bsp, 0, runs);
    let model = format!("*{}", bsp.models.len());
    let keys = [
        ("classname", "func_illusionary"),
        ("model", &model),
        (KEY, "1"),
    ];
    bsp.entities.push(keys.into_iter().collect());
    bsp.models.push(Model {
        bounds: corners.map(|corner| corner.as_vec3()),
        origin: glam::Vec3::ZERO,
        heads: [head, -1, -1, -1],
        leaf_count: 1,
        faces,
    });
}

/// Copies the part of the world's tree that leads to some runs, with the last leaf for all its
/// leaves. The flashlight finds a model's faces through its nodes.
fn copy_nodes(bsp: &mut Bsp, link: i32, runs: &[Run]) -> i32 {
    let leaf = bsp.leaves.len() - 1;
    let Some(((first, faces), rest)) = runs.split_first() else {
        return !(leaf as i32);
    };
    let Node {
        plane, children, ..
    } = bsp.nodes[link as usize];
    let (faces, below) = if *first == link as usize {
        (faces.clone(), rest)
    } else {
        (0..0, runs)
    };
    // A node is numbered before its front's nodes, and those before its back's.
    let back = usize::try_from(children[1]).unwrap_or(usize::MAX);
    let (in_front, behind) = below.split_at(below.partition_point(|run| run.0 < back));
    if faces.is_empty() && (in_front.is_empty() || behind.is_empty()) {
        return copy_nodes(bsp, children[usize::from(in_front.is_empty())], below);
    }
    let index = bsp.nodes.len();
    bsp.nodes.push(Node {
        plane,
        children,
        bounds: bsp.leaves[leaf].bounds,
        faces,
    });
    bsp.nodes[index].children = [
        copy_nodes(bsp, children[0], in_front),
        copy_nodes(bsp, children[1], behind),
    ];
    index as i32
}

/// Where nodes run out, far models do without the flashlight. Theirs start at these numbers.
fn keep_only_roots(bsp: &mut Bsp, first_node: usize, first_leaf: usize) {
    let nodes = bsp.nodes.split_off(first_node);
    let far = bsp
        .models
        .iter_mut()
        .filter(|model| model.heads[0] as usize >= first_node);
    for (leaf, model) in (first_leaf as i32..).zip(far) {
        let root = nodes[model.heads[0] as usize - first_node].clone();
        model.heads[0] = bsp.nodes.len() as i32;
        bsp.nodes.push(Node {
            children: [!leaf; 2],
            ..root
        });
    }
}
