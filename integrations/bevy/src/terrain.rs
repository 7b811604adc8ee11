//! Planets as entities with mesh data, the finer the nearer they are to the origin.

use crate::axes::to_bevy;
use crate::bodies::InFrame;
use crate::picture::Picture;
use crate::place::{Origin, Place};
use crate::sets::FarlandsSystems;
use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use farlands_sim::{DVec3, Frame, Motion, Patch, PatchId, Position, Terrain};
use std::collections::{BTreeMap, BTreeSet};

/// Insert this to have [`TerrainPatch`]es. The finest are the very ground that bodies collide with.
#[derive(Resource, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct TerrainDetail {
    /// A patch is replaced by four when it is nearer than this many times its radius; 1.5.
    pub reach: f64,
    /// How many are built in a frame, at most; 16. Each takes about half a millisecond.
    pub per_frame: usize,
}

impl Default for TerrainDetail {
    fn default() -> Self {
        Self {
            reach: 1.5,
            per_frame: 16,
        }
    }
}

/// A square of a planet's ground, along Bevy's axes. Make a mesh of it when this is added.
///
/// A skirt hangs from its border, which hides the cracks beside a coarser one.
#[derive(Component, Clone, Debug)]
#[non_exhaustive]
pub struct TerrainPatch {
    /// The planet's index.
    pub planet: u16,
    /// Which square.
    pub id: PatchId,
    /// Metres from the entity.
    pub positions: Vec<[f32; 3]>,
    /// Of unit length.
    pub normals: Vec<[f32; 3]>,
    /// Three to a triangle, anticlockwise from outside.
    pub indices: Vec<u32>,
}

type Key = (u16, PatchId);

struct Built {
    patch: Patch,
    /// Metres round its origin that hold it.
    radius: f64,
}

/// One frame's walk down the quadtrees.
struct Survey<'a> {
    old: BTreeMap<Key, Built>,
    kept: &'a mut BTreeMap<Key, Built>,
    drawn: BTreeSet<Key>,
    detail: TerrainDetail,
}

impl Survey<'_> {
    fn keep(&mut self, key: Key, terrain: &Terrain) {
        let built = self.old.remove(&key).unwrap_or_else(|| {
            let patch = terrain.patch(key.1);
            let radius = patch
                .vertices
                .iter()
                .map(|own| own.length())
                .fold(0.0, f64::max);
            self.detail.per_frame = self.detail.per_frame.saturating_sub(1);
            Built { patch, radius }
        });
        self.kept.insert(key, built);
    }

    /// The patch has been kept. It is drawn until all four that replace it are there.
    fn visit(&mut self, key @ (planet, id): Key, terrain: &Terrain, eye: DVec3) {
        let Built { patch, radius } = &self.kept[&key];
        let is_near = patch.origin.distance(eye) < (1.0 + self.detail.reach) * radius;
        let is_affordable = |own: &[PatchId; 4]| {
            self.detail.per_frame > 0 || self.old.contains_key(&(planet, own[0]))
        };
        match terrain
            .children(id)
            .filter(|own| is_near && is_affordable(own))
        {
            Some(children) => {
                children
                    .iter()
                    .for_each(|&child| self.keep((planet, child), terrain));
                children
                    .iter()
                    .for_each(|&child| self.visit((planet, child), terrain, eye));
            }
            None => _ = self.drawn.insert(key),
        }
    }
}

impl TerrainPatch {
    fn new((planet, id): Key, Built { patch, radius }: &Built) -> Self {
        const CELLS: u32 = PatchId::CELLS;
        /// The skirt's depth over the patch's radius: some two cells.
        const SKIRT: f64 = 0.1;
        let (mut vertices, mut normals, mut triangles) = (
            patch.vertices.clone(),
            patch.normals.clone(),
            PatchId::triangles(),
        );
        let (row, first) = (CELLS + 1, vertices.len() as u32);
        let sides = [
            (0, 1),
            (CELLS, row as i32),
            (first - 1, -1),
            (first - row, -(row as i32)),
        ];
        let side = |(start, step): (u32, i32)| {
            (0..CELLS as i32).map(move |n| start.wrapping_add_signed(n * step))
        };
        let border: Vec<u32> = sides.into_iter().flat_map(side).collect();
        for (index, &top) in (0..).zip(&border) {
            let (point, next) = (patch.vertices[top as usize], (index + 1) % (4 * CELLS));
            vertices.push(point - (patch.origin + point).normalize() * (SKIRT * radius));
            normals.push(patch.normals[top as usize]);
            triangles.extend([
                [top, first + index, first + next],
                [top, first + next, border[next as usize]],
            ]);
        }
        let [positions, normals] = [vertices, normals]
            .map(|all| all.into_iter().map(|own| to_bevy(own).to_array()).collect());
        Self {
            planet,
            id,
            positions,
            normals,
            indices: triangles.into_flattened(),
        }
    }
}

pub fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, spawn.in_set(FarlandsSystems::Spawn));
}

fn spawn(
    mut commands: Commands,
    (picture, detail): (Option<Res<Picture>>, Option<Res<TerrainDetail>>),
    origin: Query<&Place, With<Origin>>,
    shown: Query<(Entity, &TerrainPatch)>,
    mut store: Local<BTreeMap<Key, Built>>,
) {
    let is_same = picture.as_ref().is_some_and(|own| !own.is_first);
    let old = std::mem::take(&mut *store);
    let old = if is_same { old } else { BTreeMap::new() };
    let mut drawn = BTreeSet::new();
    if let (Some(picture), Some(detail), Ok(origin)) = (&picture, detail, origin.single()) {
        let mut survey = Survey {
            old,
            kept: &mut store,
            drawn,
            detail: *detail,
        };
        let terrains = (0..).map_while(|planet: u16| {
            Some((planet, picture.moment.universe().terrain(planet.into())?))
        });
        for (planet, terrain) in terrains {
            let eye = picture
                .moment
                .convert(&Motion::at(Frame::Space, origin.0), Frame::Ground(planet));
            let eye = eye.map_or(DVec3::INFINITY, |own| {
                (own.position - Position::ORIGIN).into()
            });
            for root in PatchId::roots() {
                survey.keep((planet, root), terrain);
                survey.visit((planet, root), terrain, eye);
            }
        }
        drawn = survey.drawn;
    }
    for (entity, own) in &shown {
        if !(is_same && drawn.remove(&(own.planet, own.id))) {
            commands.entity(entity).despawn();
        }
    }
    for key in drawn {
        let built = &store[&key];
        let position = Position::ORIGIN
            .offset(built.patch.origin)
            .unwrap_or_default();
        commands.spawn((
            TerrainPatch::new(key, built),
            InFrame::at(Frame::Ground(key.0), position),
        ));
    }
}
