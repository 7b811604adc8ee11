//! Where two boxes touch: by separating axes, then by clipping a face of one to a face of the other.
//!
//! Most props are small boxes, and parry's general clipping is slow for a heap of them.

use super::manifold::Point;
use glam::{DMat3, DVec3};
use parry3d_f64::math::Pose;

/// Metres of half size. Edges that cross get one point, about which a larger box would rock too far.
pub const LARGEST: f64 = 1.0;
/// Metres by which a later axis must part them better, so that a face is kept in a tie.
const BIAS: f64 = 1e-4;

/// A normal, and so many of some points.
type Found = (DVec3, [Point; 8], usize);

/// For a box of half size `own` at the origin, and one of `half` in some pose. The normal points out
/// of the first, and the points are on the second.
pub fn touch(own: DVec3, half: DVec3, pose: &Pose, reach: f64) -> Option<Found> {
    let (axes, centre) = (DMat3::from_quat(pose.rotation), pose.translation);
    let (back, spread) = (axes.transpose(), axes.abs());
    let own_gaps = centre.abs() - own - spread * half;
    let seen = back * -centre;
    let other_gaps = seen.abs() - half - spread.transpose() * own;
    let face_gap = own_gaps.max(other_gaps).max_element();
    if face_gap > reach {
        return None;
    }

    // Each of the second's edges crosses the first's three at once.
    let mut best = (face_gap + BIAS, None);
    for j in 0..3 {
        let (edge, k, l) = (axes.col(j), (j + 1) % 3, (j + 2) % 3);
        let (apart, size) = (edge.cross(centre), edge.abs());
        let own_reach = DVec3::new(
            own.y * size.z + own.z * size.y,
            own.z * size.x + own.x * size.z,
            own.x * size.y + own.y * size.x,
        );
        let gaps = apart.abs() - own_reach - spread.col(l) * half[k] - spread.col(k) * half[l];
        for i in 0..3 {
            let square = 1.0 - edge[i] * edge[i];
            // Nearly parallel edges give no direction.
            if square > 1e-6 && gaps[i] * gaps[i].abs() > best.0 * best.0.abs() * square {
                best = (gaps[i] / square.sqrt(), Some((i, j, apart[i].signum())));
            }
        }
    }
    match best {
        (gap, Some(_)) if gap > reach => None,
        (gap, Some((i, j, sign))) => {
            let (along, edge) = (DVec3::AXES[i], axes.col(j));
            let normal = along.cross(edge).normalize() * sign;
            let mut corners = [own * normal.signum(), half * (back * -normal).signum()];
            (corners[0][i], corners[1][j]) = (0.0, 0.0);
            let (middle, cosine) = (centre + axes * corners[1], edge[i]);
            let way = corners[0] - middle;
            let part = (way.dot(edge) - way[i] * cosine) / (1.0 - cosine * cosine);
            let at = middle + edge * part.clamp(-half[j], half[j]);
            Some((normal, [Point { at, gap }; 8], 1))
        }
        _ if other_gaps.max_element() <= own_gaps.max_element() + BIAS => Some(clip(
            own,
            own_gaps.max_position(),
            (half, &axes, centre),
            reach,
        )),
        _ => {
            let (normal, mut points, count) =
                clip(half, other_gaps.max_position(), (own, &back, seen), reach);
            for point in &mut points[..count] {
                point.at = centre + axes * (point.at - normal * point.gap);
            }
            Some((axes * -normal, points, count))
        }
    }
}

/// The part of the second box's nearest face that lies over a face of the first.
fn clip(
    own: DVec3,
    axis: usize,
    (half, axes, centre): (DVec3, &DMat3, DVec3),
    reach: f64,
) -> Found {
    let normal = DVec3::AXES[axis] * centre[axis].signum();
    let facing = axes.transpose() * normal;
    let face = facing.abs().max_position();
    let side = |index: usize| axes.col(index % 3) * half[index % 3];
    let (middle, u, v) = (
        centre - side(face) * facing[face].signum(),
        side(face + 1),
        side(face + 2),
    );
    let (mut ring, mut count) = ([DVec3::ZERO; 8], 4);
    ring[..4].copy_from_slice(&[
        middle + u + v,
        middle - u + v,
        middle - u - v,
        middle + u - v,
    ]);
    for across in [(axis + 1) % 3, (axis + 2) % 3] {
        for sign in [1.0, -1.0] {
            let beyond = |corner: DVec3| sign * corner[across] - own[across];
            if ring[..count].iter().all(|&corner| beyond(corner) <= 0.0) {
                continue;
            }
            let (old, mut last) = (ring, ring[count - 1]);
            for &corner in &old[..std::mem::take(&mut count)] {
                let (from, to) = (beyond(last), beyond(corner));
                let crossing = ((from > 0.0) != (to > 0.0))
                    .then(|| last + (corner - last) * (from / (from - to)));
                for kept in crossing.into_iter().chain((to <= 0.0).then_some(corner)) {
                    (ring[count.min(7)], count) = (kept, (count + 1).min(8));
                }
                last = corner;
            }
        }
    }
    let (mut points, mut found) = ([Point::default(); 8], 0);
    for &at in &ring[..count] {
        let gap = at.dot(normal) - own[axis];
        if gap <= reach {
            (points[found], found) = (Point { at, gap }, found + 1);
        }
    }
    (normal, points, found)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::DQuat;
    use parry3d_f64::query;
    use parry3d_f64::shape::Cuboid;

    #[test]
    fn the_depth_is_parrys_and_each_point_lies_on_both_boxes() {
        let (mut rng, mut overlaps) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let [own, half, axis, way] = [(); 4].map(|()| DVec3::from([(); 3].map(|()| rng.f64())));
            let [own, half] = [own, half].map(|half| Cuboid::new(half + 0.2));
            let pose = Pose::from_parts(
                (way - 0.5) * 4.0,
                DQuat::from_scaled_axis((axis - 0.5) * 6.0),
            );
            let contact = query::contact(&Pose::IDENTITY, &own, &pose, &half, 0.0).unwrap();
            let Some(contact) = contact.filter(|contact| contact.dist > -0.03) else {
                continue;
            };
            let (normal, points, count) =
                touch(own.half_extents, half.half_extents, &pose, 0.02).unwrap();
            let deepest = points[..count]
                .iter()
                .fold(1.0_f64, |least, point| least.min(point.gap));
            assert!(
                (deepest - contact.dist).abs() < 0.005,
                "{deepest} {contact:?}"
            );
            for Point { at, gap } in &points[..count] {
                let on = |point: DVec3, cuboid: &Cuboid| {
                    (point.abs() - cuboid.half_extents).max_element().abs() < 0.03
                };
                assert!(on(pose.inverse() * *at, &half) && on(*at - normal * *gap, &own));
            }
            overlaps += 1;
        }
        assert!(overlaps > 100, "{overlaps}");
    }
}
