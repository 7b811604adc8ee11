//! Joins coplanar polygons that share an edge, wherever the result is convex.

use farlands_goldsrc::geometry::Winding;
use glam::DVec3;
use rustc_hash::FxHashMap;

/// Edges on each side of a joint that are held against all of the other polygon.
const NEAR_JOINT: usize = 3;

type Corner = [i64; 3];

/// Corners that round apart only miss a chance to merge. The offset keeps halves off the edge.
fn corner(point: DVec3) -> Corner {
    (point * 64.0 + 0.37).floor().to_array().map(|n| n as i64)
}

/// Merges polygons that all face along `normal`. Each result keeps the tag of one of its parts.
/// No corner moves, and no edge strays, by more than `tolerance`.
pub fn merge<T>(polygons: Vec<(Winding, T)>, normal: DVec3, tolerance: f64) -> Vec<(Winding, T)> {
    debug_assert!(normal.is_normalized(), "{normal} is no unit normal");
    if polygons.len() < 2 {
        return polygons;
    }
    let mut merged: Vec<Option<(Winding, T)>> = Vec::with_capacity(polygons.len());
    // Entries of polygons that have since been merged lead to `None`.
    let mut owners: FxHashMap<[Corner; 2], (usize, usize)> = FxHashMap::default();
    for (mut winding, mut tag) in polygons {
        loop {
            let join = winding.edges().enumerate().find_map(|(edge, (from, to))| {
                let &(other, other_edge) = owners.get(&[corner(to), corner(from)])?;
                let (neighbour, _) = merged[other].as_ref()?;
                Some((
                    other,
                    joined((&winding, edge), (neighbour, other_edge), normal, tolerance)?,
                ))
            });
            let Some((other, whole)) = join else { break };
            winding = whole;
            tag = merged[other].take().map_or(tag, |(_, tag)| tag);
        }
        for (edge, (from, to)) in winding.edges().enumerate() {
            owners.insert([corner(from), corner(to)], (merged.len(), edge));
        }
        merged.push(Some((winding, tag)));
    }
    merged.into_iter().flatten().collect()
}

fn joined(
    first: (&Winding, usize),
    second: (&Winding, usize),
    normal: DVec3,
    tolerance: f64,
) -> Option<Winding> {
    // Counts from the end of the shared edge, so that the last corner is that edge's start.
    let at =
        |(winding, edge): (&Winding, usize), i: usize| winding.0[(edge + 1 + i) % winding.0.len()];
    let mut points = Vec::new();
    for (own, other) in [(first, second), (second, first)] {
        let (count, other_count) = (own.0.0.len(), other.0.0.len());
        let (before, joint, after) = (at(other, other_count - 2), at(own, 0), at(own, 1));
        let bulge = normal
            .cross(after - before)
            .normalize_or_zero()
            .dot(joint - before);
        if bulge < -tolerance || joint.distance(at(other, other_count - 1)) > tolerance {
            return None;
        }
        // A tiny edge at a joint points anywhere, and may hide a reflex corner just behind it.
        let near_joints = (0..count - 1).filter(|&i| i < NEAR_JOINT || i + NEAR_JOINT >= count - 1);
        for edge in near_joints.map(|i| [at(own, i), at(own, i + 1)]) {
            if !other
                .0
                .0
                .iter()
                .all(|&corner| is_within(edge, corner, normal, tolerance))
            {
                return None;
            }
        }
        let is_straight = bulge <= tolerance && (joint - before).dot(after - joint) > 0.0;
        points.extend((usize::from(is_straight)..count - 1).map(|i| at(own, i)));
    }
    (points.len() >= 3).then_some(Winding(points))
}

/// Whether a point is on the inner side of an edge whose ends may each be off by `tolerance`.
fn is_within([from, to]: [DVec3; 2], point: DVec3, normal: DVec3, tolerance: f64) -> bool {
    let lever = point.distance(from) + point.distance(to) + from.distance(to);
    normal.cross(to - from).dot(point - from) <= tolerance * lever
}
