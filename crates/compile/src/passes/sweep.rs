//! Drops the records of a finished level that nothing reaches.
//!
//! Models stay, though no entity may name them: servers add entities that do.

use crate::base::marks;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Frame, Texture};
use rustc_hash::FxHashSet;

/// Of all leaves together. Only a damaged file lists more, and its lists are left alone.
const MOST_MARKS: usize = 1 << 20;

pub fn sweep(bsp: &mut Bsp) {
    nodes(bsp);
    marksurfaces(bsp);
    edges(bsp);
    textures(bsp);
    let nodes = bsp.nodes.iter_mut().map(|own| &mut own.plane);
    let clipnodes = bsp.clipnodes.iter_mut().map(|own| &mut own.plane);
    let faces = bsp.faces.iter_mut().map(|own| &mut own.plane);
    keep_linked(&mut bsp.planes, nodes.chain(clipnodes).chain(faces));
}

/// Keeps the records that are marked, in order, and returns the new number of each.
fn keep<T>(records: &mut Vec<T>, is_used: &[bool]) -> Vec<u32> {
    let mut marks = is_used.iter();
    records.retain(|_| marks.next() == Some(&true));
    let number =
        |next: &mut u32, &is_used: &bool| Some(std::mem::replace(next, *next + u32::from(is_used)));
    is_used.iter().scan(0, number).collect()
}

/// Keeps the records that some links lead to, and mends those.
fn keep_linked<'a, T>(records: &mut Vec<T>, links: impl Iterator<Item = &'a mut u32>) {
    let (links, mut is_used) = (Vec::from_iter(links), vec![false; records.len()]);
    links
        .iter()
        .for_each(|link| is_used[**link as usize] = true);
    let numbers = keep(records, &is_used);
    links
        .into_iter()
        .for_each(|link| *link = numbers[*link as usize]);
}

fn nodes(bsp: &mut Bsp) {
    let mut is_used = vec![false; bsp.nodes.len()];
    // Engines draw the world from node 0.
    let first = (!bsp.nodes.is_empty()).then_some(0);
    let mut todo: Vec<i32> = bsp
        .models
        .iter()
        .map(|own| own.heads[0])
        .chain(first)
        .collect();
    while let Some(link) = todo.pop() {
        if link >= 0 && !std::mem::replace(&mut is_used[link as usize], true) {
            todo.extend(bsp.nodes[link as usize].children);
        }
    }
    let numbers = keep(&mut bsp.nodes, &is_used);
    let heads = bsp.models.iter_mut().map(|own| &mut own.heads[0]);
    let links = bsp
        .nodes
        .iter_mut()
        .flat_map(|own| &mut own.children)
        .chain(heads);
    for link in links.filter(|link| **link >= 0) {
        *link = numbers[*link as usize] as i32;
    }
}

fn marksurfaces(bsp: &mut Bsp) {
    let runs = || {
        bsp.leaves
            .iter()
            .map(|leaf| leaf.marksurfaces.start as usize..leaf.marksurfaces.end as usize)
    };
    if runs().map(|run| run.len()).sum::<usize>() > MOST_MARKS {
        return;
    }
    let mut lists: Vec<Vec<u32>> = runs().map(|run| bsp.marksurfaces[run].to_vec()).collect();
    for list in &mut lists {
        list.sort_unstable();
        list.dedup();
    }
    if marks::pack(&lists).0.len() < bsp.marksurfaces.len() {
        marks::store(bsp, &lists);
    }
}

fn edges(bsp: &mut Bsp) {
    // Edge 0 only takes its place, and old compilers leave anything in it.
    let mut is_used: Vec<bool> = (0..bsp.edges.len()).map(|edge| edge == 0).collect();
    for edge in &bsp.surfedges {
        is_used[edge.unsigned_abs() as usize] = true;
    }
    let numbers = keep(&mut bsp.edges, &is_used);
    for edge in &mut bsp.surfedges {
        *edge = edge.signum() * numbers[edge.unsigned_abs() as usize] as i32;
    }
    let count = bsp.vertices.len() as u32;
    let ends = bsp.edges.iter_mut().flatten().filter(|end| **end < count);
    keep_linked(&mut bsp.vertices, ends);
}

fn textures(bsp: &mut Bsp) {
    // The name of a texture with light painted in holds the number of its first texinfo.
    let is_baked = |texture: &Texture| texture.kind().baked_from.is_some();
    if bsp.textures.is_empty() || bsp.textures.iter().flatten().any(is_baked) {
        return;
    }
    keep_linked(
        &mut bsp.texinfos,
        bsp.faces.iter_mut().map(|own| &mut own.texinfo),
    );
    // The engine finds the frames of a sequence by their names.
    let sequence = |index: u32| {
        let texture = bsp.textures[index as usize].as_ref()?;
        let name = texture
            .kind()
            .frame
            .and(texture.name.get(Frame::PREFIX..))?;
        Some(name.to_ascii_lowercase())
    };
    let shown: FxHashSet<Vec<u8>> = bsp
        .texinfos
        .iter()
        .filter_map(|own| sequence(own.texture))
        .collect();
    let is_frame = |&index: &u32| sequence(index).is_some_and(|name| shown.contains(&name));
    let mut frames: Vec<u32> = (0..bsp.textures.len() as u32).filter(is_frame).collect();
    let links = bsp.texinfos.iter_mut().map(|own| &mut own.texture);
    keep_linked(&mut bsp.textures, links.chain(&mut frames));
}
