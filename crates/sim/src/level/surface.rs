//! What is solid of a map as triangles, made a tile at a time and only where bodies come.

use super::{Door, Level, scaled};
use crate::units::MAP_UNIT;
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::Bounds;
use glam::DVec3;
use parry3d_f64::bounding_volume::Aabb;
use parry3d_f64::partitioning::{Bvh, BvhBuildStrategy};
use parry3d_f64::shape::SharedShape;
use std::collections::HashMap;
use std::sync::{Arc, PoisonError, RwLock};

/// Map units along a tile of the world. A brush entity is one tile.
const TILE: f64 = 1024.0;

/// In metres from its model's origin, anticlockwise from the open side.
#[derive(Debug)]
struct Tile {
    triangles: Vec<[DVec3; 3]>,
    tree: Bvh,
}

/// A model, and a place in it.
type Key = (usize, [i32; 3]);

#[derive(Debug, Default)]
pub struct Tiles(RwLock<HashMap<Key, Arc<Tile>>>);

impl Tile {
    fn offer(&self, within: Bounds, mut each: impl FnMut([DVec3; 3])) {
        let within = Aabb::new(within.min, within.max);
        (self.tree.intersect_aabb(&within)).for_each(|index| each(self.triangles[index as usize]));
    }
}

impl Level {
    /// `within` is in map units.
    fn surface(&self, model: usize, within: Bounds) -> Vec<[DVec3; 3]> {
        let hull = self.bsp.hull(model, 0);
        let polygons = hull.and_then(|hull| hull.surface(within.grown(1.0)).ok());
        let mut triangles = Vec::new();
        for polygon in polygons
            .iter()
            .flatten()
            .filter(|own| own.contents == Contents::SOLID)
        {
            let corners = &polygon.winding.0;
            let fan = (2..corners.len()).map(|last| [0, last, last - 1]);
            triangles.extend(fan.map(|fan| fan.map(|corner| corners[corner] * MAP_UNIT)));
        }
        triangles.retain(|[a, b, c]| (*b - *a).cross(*c - *a).length() > 1e-9);
        triangles
    }

    fn tile(&self, key @ (model, _): Key, within: Bounds) -> Arc<Tile> {
        let tiles = &self.tiles.0;
        let known = tiles
            .read()
            .unwrap_or_else(PoisonError::into_inner)
            .get(&key)
            .cloned();
        known.unwrap_or_else(|| {
            let triangles = self.surface(model, within);
            let boxes: Vec<Aabb> = triangles
                .iter()
                .map(|&own| Aabb::from_points(own))
                .collect();
            let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
            let tile = Arc::new(Tile { triangles, tree });
            (tiles.write().unwrap_or_else(PoisonError::into_inner)).insert(key, tile.clone());
            tile
        })
    }

    /// Offers the triangles that may reach into a box. All is in metres.
    pub fn triangles(&self, doors: &[Door], within: Bounds, each: &mut impl FnMut([DVec3; 3])) {
        let (near, whole) = (
            scaled(within, 1.0 / MAP_UNIT),
            scaled(self.bounds, 1.0 / MAP_UNIT),
        );
        if let Some(plates) = &self.plates {
            plates.faces(near, |corners| each(corners.map(|own| own * MAP_UNIT)));
        }
        if self.bsp.nodes.is_empty() {
            return;
        }
        let corners = [near.min.max(whole.min - 1.0), near.max.min(whole.max + 1.0)];
        let [low, high] = corners.map(|corner| (corner / TILE).floor().as_ivec3());
        for x in low.x..=high.x {
            for (y, z) in (low.y..=high.y).flat_map(|y| (low.z..=high.z).map(move |z| (y, z))) {
                let min = DVec3::from_array([x, y, z].map(f64::from)) * TILE;
                let max = min + TILE;
                self.tile((0, [x, y, z]), Bounds { min, max })
                    .offer(within, &mut *each);
            }
        }
        let pieces = self
            .pieces
            .iter()
            .filter(|piece| piece.reach.touches(&near));
        for piece in pieces.filter(|piece| self.blocks(piece)) {
            let (origin, rotation) = piece.pose(&self.tracks, doors);
            let origin = origin * MAP_UNIT;
            let seen = Bounds::of([rotation.inverse() * (within.centre() - origin)])
                .grown(within.size().length() / 2.0);
            self.tile((piece.model, [i32::MIN; 3]), piece.shape)
                .offer(seen, |corners| {
                    each(corners.map(|corner| origin + rotation * corner));
                });
        }
    }

    /// The least convex solid round the world, from the middle of that.
    pub fn convex_hull(&self) -> Option<SharedShape> {
        let (middle, whole) = (self.bounds.centre(), scaled(self.bounds, 1.0 / MAP_UNIT));
        let mut triangles = self.surface(0, whole);
        if let Some(plates) = &self.plates {
            plates.faces(whole, |corners| {
                triangles.push(corners.map(|own| own * MAP_UNIT))
            });
        }
        // Corners that differ by a rounding would give slivers.
        let rounded = |corner: &DVec3| ((*corner - middle) * 4096.0).round() / 4096.0;
        let corners: Vec<DVec3> = triangles.as_flattened().iter().map(rounded).collect();
        let has_volume = !corners.is_empty() && crate::shape::has_volume(&corners);
        has_volume
            .then(|| SharedShape::convex_hull(&corners))
            .flatten()
    }
}
