//! A flat shape of up to four sides that rays can meet.

use super::lanes::{Packet, Wide, lanes_of};
use crate::passes::light::polygon::{self, Aabb};
use glam::{Vec3A, Vec4};

/// Map units. A point this near a plane is on both sides of it.
const GRAZE: f32 = 0.01;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// It stops every ray.
    Solid,
    /// It stops every ray, and the sun is behind it.
    Sky,
    /// Its surface and that surface's body say what it does.
    Special,
}

pub struct Quad {
    pub normal: Vec3A,
    /// A point is inside a side where `inward · point + inset` is positive.
    inward: Wide,
    inset: Vec4,
    dist: f32,
    /// Past the last surface where the world has a wall and no face, and for a prop's.
    pub surface: u32,
    /// From 1; 0 if it is no prop's.
    pub prop: u32,
    pub kind: Kind,
}

impl Quad {
    /// The pieces of a convex polygon, each with its box. `slack` closes the cracks between them.
    pub fn cut(
        corners: &[Vec3A],
        normal: Vec3A,
        slack: f32,
        surface: u32,
        kind: Kind,
    ) -> Vec<(Self, Aabb)> {
        let corners = polygon::simplified(corners, slack / 2.0);
        let quad = |second: usize| {
            let last = corners.len() - 1;
            let ring = [0, second, second + 1, last.min(second + 2)].map(|i| corners[i]);
            let inward = [0, 1, 2, 3].map(|i| {
                (ring[(i + 1) % 4] - ring[i])
                    .cross(normal)
                    .normalize_or_zero()
            });
            let quad = Self {
                normal,
                inward: Wide::of(inward),
                inset: Vec4::from([0, 1, 2, 3].map(|i| slack - inward[i].dot(ring[i]))),
                dist: normal.dot(corners[0]),
                surface,
                prop: 0,
                kind,
            };
            // A shape with no width would have no ends either.
            (polygon::measure(&ring).0 > 1e-3).then(|| (quad, Aabb::of(ring).grown(2.0 * slack)))
        };
        (1..corners.len().saturating_sub(1))
            .step_by(2)
            .filter_map(quad)
            .collect()
    }

    #[inline]
    pub fn height(&self, point: Vec3A) -> f32 {
        self.normal.dot(point) - self.dist
    }

    #[inline]
    pub fn depths(&self, point: Vec3A) -> Vec4 {
        self.inward.dot(&Wide::splat(point)) + self.inset
    }

    /// The unit vector that points inside across a side.
    #[inline]
    pub fn inward(&self, side: usize) -> Vec3A {
        self.inward.lane(side)
    }

    /// Its normal, and the height of the origin.
    pub fn plane(&self) -> Vec4 {
        self.normal.extend(-self.dist)
    }

    /// The length of the line along which it cuts a polygon that has been moved by `lift`; 0 if it
    /// cuts off no more than a rim.
    pub fn crossing(&self, corners: &[Vec3A], lift: Vec3A) -> f32 {
        const RIM: f32 = 1.0;
        let heights = corners.iter().map(|&corner| self.height(corner + lift));
        if !heights.clone().any(|height| height > RIM)
            || !heights.clone().any(|height| height < -RIM)
        {
            return 0.0;
        }
        let mut ends = polygon::edges(corners).filter_map(|(a, b)| {
            let [from, to] = [a, b].map(|corner| self.height(corner + lift));
            ((from < 0.0) != (to < 0.0)).then(|| a.lerp(b, from / (from - to)) + lift)
        });
        let Some((a, b)) = ends.next().zip(ends.next()) else {
            return 0.0;
        };
        let (from, to) = (self.depths(a), self.depths(b));
        let leaves = from / (from - to);
        let first = Vec4::select(from.cmplt(Vec4::ZERO), leaves, Vec4::ZERO).max_element();
        let last = Vec4::select(to.cmplt(Vec4::ZERO), leaves, Vec4::ONE).min_element();
        let is_outside = from.max(to).cmplt(Vec4::ZERO).any();
        if is_outside {
            0.0
        } else {
            (last - first).max(0.0) * a.distance(b)
        }
    }

    /// Whether it stands across a surface with this normal, and is no part of the same curve.
    #[inline]
    pub fn is_wall_to(&self, normal: Vec3A) -> bool {
        self.kind != Kind::Special && self.prop == 0 && self.normal.dot(normal) < 0.6
    }

    /// The area that it shares with a polygon in its plane, without the slack that it was given.
    pub fn overlap(
        &self,
        corners: &[Vec3A],
        slack: f32,
        [part, spare]: &mut [Vec<Vec3A>; 2],
    ) -> f32 {
        corners.clone_into(part);
        for side in 0..4 {
            let (inward, inset) = (self.inward.lane(side), self.inset[side] - slack);
            polygon::clip_into(part, |point| inward.dot(point) + inset, spare);
            std::mem::swap(part, spare);
        }
        polygon::measure(part).0
    }

    /// After how many lengths of `direction` a ray meets it, if that is under `reach`.
    #[inline]
    pub fn meets(&self, origin: Vec3A, direction: Vec3A, reach: f32) -> Option<f32> {
        let distance = -self.height(origin) / self.normal.dot(direction);
        let is_inside = self
            .depths(origin + direction * distance)
            .cmpge(Vec4::ZERO)
            .all();
        (is_inside & (distance > 0.0) & (distance < reach)).then_some(distance)
    }

    /// The least and the greatest height of a box.
    #[inline]
    pub fn heights(&self, centre: Vec3A, reach: Vec3A) -> (f32, f32) {
        let (middle, reach) = (self.height(centre), self.normal.abs().dot(reach));
        (middle - reach, middle + reach)
    }

    /// Whether its plane parts some point of one box from some point of another.
    #[inline]
    pub fn may_part(&self, packet: &Packet, other: &Aabb) -> bool {
        let near = self.heights(packet.centre, packet.reach);
        let far = self.heights(other.centre(), other.size() * 0.5);
        (near.0 < -GRAZE && far.1 > GRAZE) || (near.1 > GRAZE && far.0 < -GRAZE)
    }

    /// Which of a packet's points it hides from a light. Its shadow is bounded by its own plane and
    /// by four through the light, and most packets are wholly outside one or inside all.
    #[inline]
    pub fn hides(&self, packet: &Packet, light: Vec3A) -> u32 {
        let (ahead, centre) = (self.height(light), self.height(packet.centre));
        let normal = self.normal * ahead.signum();
        let (ahead, centre) = (ahead.abs(), centre * ahead.signum());
        let thickness = normal.abs().dot(packet.reach);
        if ahead < GRAZE || centre - thickness > -GRAZE {
            return 0;
        }
        let at_light = self.depths(light);
        let at_centre = self.depths(packet.centre) * ahead - at_light * centre;
        let slopes = self.inward.scaled(Vec4::splat(ahead)) - Wide::splat(normal).scaled(at_light);
        let sway = slopes.abs().dot(&Wide::splat(packet.reach));
        if (at_centre + sway).cmplt(Vec4::ZERO).any() {
            return 0;
        }
        // Only the planes that cut the packet's box need be held against its points.
        let mut hidden = u32::MAX;
        for side in lanes_of(at_centre.cmplt(sway).bitmask()) {
            hidden &= packet.beyond(slopes.lane(side), -at_centre[side]);
        }
        if hidden != 0 && centre + thickness >= -GRAZE {
            hidden &= packet.beyond(-normal, GRAZE + centre);
        }
        hidden
    }
}
