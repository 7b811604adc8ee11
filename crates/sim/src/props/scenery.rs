//! Terrain and brushes as rapier's colliders, a tile at a time and only near props.

use crate::body::Target;
use crate::level::Level;
use crate::math::local;
use crate::motion::Frame;
use crate::surroundings::Surroundings;
use crate::terrain::PatchId;
use crate::units::MAP_UNIT;
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::Bounds;
use glam::{DQuat, DVec3};
use rapier3d_f64::prelude::{Pose, SharedShape, TriMeshFlags};

/// Map units along a tile of a site.
const TILE: f64 = 1024.0;
/// Metres; narrower than any patch of terrain.
const SAMPLE_SPACING: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tile {
    Terrain(u16, PatchId),
    Brushes(u16, [i32; 3]),
    /// A brush entity, by its index among its site's pieces.
    Piece(u16, usize),
}

/// Finds the tiles within `reach` metres of a point. Returns whether ground is near enough that a
/// prop there may soon rest on something.
pub fn tiles_near(
    around: &Surroundings,
    frame: Frame,
    point: DVec3,
    reach: f64,
    found: &mut impl FnMut(Tile),
) -> bool {
    /// Metres; a stack of props may be this tall.
    const NEAR: f64 = 30.0;
    let mut is_near = false;
    if let (Frame::Ground(planet), Some(globe)) = (frame, around.globe(frame)) {
        let (terrain, (up, distance)) = (&globe.terrain, point.normalize_and_length());
        let height = if distance > terrain.top() + NEAR + reach {
            f64::INFINITY
        } else {
            distance - terrain.ground(point).radius
        };
        is_near = height < NEAR + reach || distance < globe.sea + NEAR;
        if height < 3.0 * reach + terrain.cell_size() {
            let ((east, north), count) = (
                up.any_orthonormal_pair(),
                (2.0 * reach / SAMPLE_SPACING).ceil() as u32,
            );
            let across =
                || (0..=count).map(|step| reach * (2.0 * f64::from(step) / f64::from(count) - 1.0));
            for aside in across().flat_map(|x| across().map(move |y| east * x + north * y)) {
                found(Tile::Terrain(planet, terrain.patch_under(point + aside)));
            }
        }
    }
    for (site, level) in (0..).zip(around.universe().levels()) {
        let point = match frame {
            _ if frame == Frame::Site(site) => point,
            Frame::Ground(_) if level.parent == frame && level.is_open => {
                level.rotation().inverse() * (point - local(level.link.origin))
            }
            _ => continue,
        };
        is_near |= level.zone_holds(point, reach + NEAR);
        if level.zone_holds(point, reach) {
            tiles_of(
                level,
                site,
                Bounds::of([point / MAP_UNIT]).grown(reach / MAP_UNIT),
                found,
            );
        }
    }
    is_near
}

fn tiles_of(level: &Level, site: u16, near: Bounds, found: &mut impl FnMut(Tile)) {
    let corners = [
        near.min.max(level.bounds.min / MAP_UNIT - 1.0),
        near.max.min(level.bounds.max / MAP_UNIT + 1.0),
    ];
    let [low, high] = corners.map(|corner| (corner / TILE).floor().as_ivec3());
    for x in low.x..=high.x {
        for y in low.y..=high.y {
            (low.z..=high.z).for_each(|z| found(Tile::Brushes(site, [x, y, z])));
        }
    }
    let pieces = level
        .pieces
        .iter()
        .enumerate()
        .filter(|(_, piece)| piece.reach.touches(&near) && level.blocks(piece));
    pieces.for_each(|(index, _)| found(Tile::Piece(site, index)));
}

impl Tile {
    pub fn target(self) -> Target {
        match self {
            Self::Terrain(planet, _) => Target::Planet(planet),
            Self::Brushes(site, _) | Self::Piece(site, _) => Target::Site(site),
        }
    }

    /// Whether [`tiles_near`] could find it from a frame.
    pub fn exists(self, around: &Surroundings, frame: Frame) -> bool {
        let is_on_ground = matches!(frame, Frame::Ground(_));
        let level = |site: u16| {
            let level = around.universe().levels().get(usize::from(site));
            level.filter(|level| {
                frame == Frame::Site(site) || is_on_ground && frame == level.parent && level.is_open
            })
        };
        match self {
            Self::Terrain(planet, patch) => {
                frame == Frame::Ground(planet)
                    && around
                        .globe(frame)
                        .is_some_and(|globe| globe.terrain.is_finest(patch))
            }
            Self::Brushes(site, _) => level(site).is_some(),
            Self::Piece(site, index) => level(site).is_some_and(|level| {
                level
                    .pieces
                    .get(index)
                    .is_some_and(|piece| level.blocks(piece))
            }),
        }
    }

    /// Its triangles, and their place in `frame`; `None` if it is empty.
    pub fn build(self, around: &Surroundings, frame: Frame) -> Option<(SharedShape, Pose)> {
        let (vertices, triangles, pose) = match self {
            Self::Terrain(planet, id) => {
                let patch = around.universe().terrain(planet.into())?.patch(id);
                (
                    patch.vertices,
                    PatchId::triangles(),
                    Pose::from_translation(patch.origin),
                )
            }
            Self::Brushes(site, cell) => {
                let min = DVec3::from_array(cell.map(f64::from)) * TILE;
                let (vertices, triangles) = surface(
                    around.site(site).0,
                    0,
                    Bounds {
                        min,
                        max: min + TILE,
                    },
                )?;
                (vertices, triangles, self.pose(around, frame)?)
            }
            Self::Piece(site, index) => {
                let level = around.site(site).0;
                let (vertices, triangles) =
                    surface(level, level.pieces[index].model, level.pieces[index].shape)?;
                (vertices, triangles, self.pose(around, frame)?)
            }
        };
        let flags = TriMeshFlags::FIX_INTERNAL_EDGES | TriMeshFlags::DELETE_DEGENERATE_TRIANGLES;
        Some((
            SharedShape::trimesh_with_flags(vertices, triangles, flags).ok()?,
            pose,
        ))
    }

    /// Where a tile of a site is in `frame`.
    pub fn pose(self, around: &Surroundings, frame: Frame) -> Option<Pose> {
        let (Self::Brushes(site, _) | Self::Piece(site, _)) = self else {
            return None;
        };
        let (level, doors) = around.site(site);
        let (origin, rotation) = match self {
            Self::Piece(_, index) => level.pieces.get(index)?.pose(&level.tracks, doors),
            _ => (DVec3::ZERO, DQuat::IDENTITY),
        };
        let own = Pose::from_parts(origin * MAP_UNIT, rotation);
        Some(if frame == Frame::Site(site) {
            own
        } else {
            Pose::from_parts(local(level.link.origin), level.rotation()) * own
        })
    }
}

/// What is solid of a model within a box, in metres.
fn surface(level: &Level, model: usize, within: Bounds) -> Option<(Vec<DVec3>, Vec<[u32; 3]>)> {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    let polygons = level.bsp.hull(model, 0)?.surface(within.grown(1.0)).ok()?;
    for polygon in polygons
        .into_iter()
        .filter(|polygon| polygon.contents == Contents::SOLID)
    {
        let first = vertices.len() as u32;
        vertices.extend(polygon.winding.0.iter().map(|&corner| corner * MAP_UNIT));
        triangles
            .extend((first + 2..vertices.len() as u32).map(|corner| [first, corner, corner - 1]));
    }
    (!triangles.is_empty()).then_some((vertices, triangles))
}
