//! How much of a light reaches each sample of a tile, if nothing is in the way.

use super::emitters::{Emitter, Piece};
use super::keys::Lamp;
use super::rays::{GROUPS, Wide};
use super::samples::Tile;
use glam::{Vec3A, Vec4};
use std::f32::consts::PI;

/// A share of a light's power for each sample.
pub type Shares = [Vec4; GROUPS];

#[inline]
fn root(values: Vec4) -> Vec4 {
    Vec4::from(values.to_array().map(f32::sqrt))
}

/// The unit vectors from samples to a point, and one over the squares of the distances.
#[inline]
fn towards(point: Wide, offset: &Wide, nearest: f32) -> (Wide, Vec4) {
    let way = point - *offset;
    let inverse = root(way.dot(&way).max(Vec4::splat(1e-6))).recip();
    (
        way.scaled(inverse),
        (inverse * inverse).min(Vec4::splat(1.0 / (nearest * nearest))),
    )
}

#[inline]
pub fn of_lamp(lamp: &Lamp, tile: &Tile, shares: &mut Shares) {
    let position = Wide::splat(lamp.position - tile.packet.centre);
    for ((share, offset), normal) in shares
        .iter_mut()
        .zip(&tile.packet.offsets)
        .zip(&tile.normals)
    {
        let (way, weakening) = towards(position, offset, 1.0);
        let facing = way.dot(normal).max(Vec4::ZERO);
        *share = facing * tile.fade.factor(facing) * weakening;
        if let Some((axis, cone)) = &lamp.beam {
            let off_axis = way.dot(&Wide::splat(-*axis));
            *share *= off_axis.max(Vec4::ZERO) * cone.share(off_axis);
        }
    }
}

/// `near` is the part of the piece above the tile's horizon, for one too near to be a point.
/// Samples less than `gap` in front of the emitter get nothing.
#[inline]
pub fn of_piece(
    (emitter, piece): (&Emitter, &Piece),
    near: Option<&[Vec3A]>,
    tile: &Tile,
    gap: f32,
    shares: &mut Shares,
) {
    let middle = Wide::splat(piece.middle - tile.packet.centre);
    let backwards = Wide::splat(-emitter.normal);
    for ((share, offset), normal) in shares
        .iter_mut()
        .zip(&tile.packet.offsets)
        .zip(&tile.normals)
    {
        let (way, weakening) = towards(middle, offset, 1.0);
        let (way, strength) = match near {
            Some(corners) => form_factor(corners, tile.packet.centre, offset),
            None => (way, way.dot(&backwards) * weakening * (piece.area / PI)),
        };
        let (facing, off_axis) = (way.dot(normal).max(Vec4::ZERO), way.dot(&backwards));
        let seen = facing * strength;
        let in_cone = emitter
            .emission
            .cone
            .map_or(Vec4::ONE, |cone| cone.share(off_axis));
        let is_ahead = (middle - *offset).dot(&backwards).cmpgt(Vec4::splat(gap));
        *share = Vec4::select(
            is_ahead,
            seen * in_cone * tile.fade.factor(facing) * piece.exposure,
            Vec4::ZERO,
        );
    }
}

/// The mean direction of a polygon, and the share of the view that it fills for a sample that
/// faces that way. This is exact (Lambert 1760).
#[inline]
fn form_factor(corners: &[Vec3A], centre: Vec3A, offset: &Wide) -> (Wide, Vec4) {
    let way = |corner: &Vec3A| towards(Wide::splat(*corner - centre), offset, 1.0).0;
    let (mut from, mut sum) = (corners.last().map(way).unwrap_or_default(), Wide::default());
    for to in corners.iter().map(way) {
        sum.add_scaled(&from.cross(&to), angle_over_sine(from.dot(&to)));
        from = to;
    }
    let length = root(sum.dot(&sum).max(Vec4::splat(1e-20)));
    (sum.scaled(length.recip()), length / (2.0 * PI))
}

/// From the arc cosine of Abramowitz and Stegun, formula 4.4.45.
#[inline]
fn angle_over_sine(cosine: Vec4) -> Vec4 {
    let x = cosine.abs().min(Vec4::splat(0.999_999));
    let acute =
        (((x * -0.018_729_3 + 0.074_261) * x - 0.212_114_4) * x + 1.570_728_8) / root(1.0 + x);
    let is_obtuse = cosine.cmplt(Vec4::ZERO);
    if !is_obtuse.any() {
        return acute;
    }
    Vec4::select(is_obtuse, PI / root(1.0 - x * x) - acute, acute)
}
