//! A patch of terrain as the GPU takes it.

use crate::gpu::Gpu;
use bytemuck::{Pod, Zeroable};
use farlands_goldsrc::geometry::Bounds;
use farlands_sim::{PatchId, Universe};
use glam::{DVec2, DVec3};

const ROW: usize = PatchId::CELLS as usize + 1;
/// Metres after which every noise on the ground repeats.
const PERIOD: f64 = 512.0;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Post {
    point: [f32; 4],
    coarser: [f32; 4],
    uv: [f32; 2],
    normal: [i8; 4],
    coarser_normal: [i8; 4],
}

pub struct PatchMesh {
    pub vertices: wgpu::Buffer,
    /// Metres from the planet's centre.
    pub origin: DVec3,
    /// Of a ball that holds it, and the sea over it.
    pub centre: DVec3,
    pub radius: f64,
    /// Metres from the planet's centre to its highest point.
    pub top: f64,
}

pub fn packed(normal: DVec3, last: f64) -> [i8; 4] {
    (normal.extend(last) * 127.0).round().as_i8vec4().to_array()
}

/// The vertices round the edge, anticlockwise.
fn rim() -> impl Iterator<Item = usize> {
    const LAST: usize = ROW - 1;
    let side = |start: usize, step: isize| {
        (0..LAST as isize).map(move |index| start.wrapping_add_signed(index * step))
    };
    side(0, 1)
        .chain(side(LAST, ROW as isize))
        .chain(side(ROW * ROW - 1, -1))
        .chain(side(ROW * LAST, -(ROW as isize)))
}

/// The same for every patch. A skirt hangs from the rim, to close the cracks to coarser neighbours.
pub fn indices() -> Vec<u32> {
    let rim: Vec<u32> = rim().map(|index| index as u32).collect();
    let skirt = (0..rim.len()).flat_map(|this| {
        let next = (this + 1) % rim.len();
        let [low, next_low] = [this, next].map(|index| (ROW * ROW + index) as u32);
        [[rim[this], low, next_low], [rim[this], next_low, rim[next]]]
    });
    PatchId::triangles()
        .into_iter()
        .chain(skirt)
        .flatten()
        .collect()
}

pub fn build(gpu: &Gpu, universe: &Universe, index: usize, id: PatchId) -> Option<PatchMesh> {
    let (patch, planet) = (
        universe.terrain(index)?.patch(id),
        &universe.plan().planets[index],
    );
    let sea = planet.radius + planet.ocean.unwrap_or(0.0);
    let with_height = |index: usize| {
        patch.vertices[index].extend((patch.origin + patch.vertices[index]).length() - sea)
    };
    let axis = id.direction().abs().max_position();
    let flat = |point: DVec3| DVec2::new(point[(axis + 1) % 3], point[(axis + 2) % 3]);
    let phase = flat(patch.origin).rem_euclid(DVec2::splat(PERIOD));
    let post = |index: usize| {
        // In the parent it lies midway along an edge, or is a vertex too.
        let reach = index % ROW % 2 + index / ROW % 2 * ROW;
        let [before, after] = [index - reach, index + reach];
        Post {
            point: with_height(index).as_vec4().to_array(),
            coarser: ((with_height(before) + with_height(after)) / 2.0 - with_height(index))
                .as_vec4()
                .to_array(),
            uv: (phase + flat(patch.vertices[index])).as_vec2().to_array(),
            normal: packed(patch.normals[index], 0.0),
            coarser_normal: packed((patch.normals[before] + patch.normals[after]) / 2.0, 0.0),
        }
    };
    let mut posts: Vec<Post> = (0..ROW * ROW).map(post).collect();
    let drop =
        1.5 * patch.vertices[0].distance(patch.vertices[ROW * ROW - 1]) / f64::from(PatchId::CELLS);
    for index in rim() {
        let (mut low, down) = (
            posts[index],
            (patch.origin + patch.vertices[index]).normalize() * -drop,
        );
        low.point = (with_height(index) + down.extend(0.0)).as_vec4().to_array();
        posts.push(low);
    }
    let surface = |&vertex: &DVec3| {
        let point = patch.origin + vertex;
        [
            point,
            if planet.ocean.is_some() {
                point.clamp_length_min(sea)
            } else {
                point
            },
        ]
    };
    let points = || patch.vertices.iter().flat_map(surface);
    let centre = Bounds::of(points()).centre();
    Some(PatchMesh {
        vertices: gpu.buffer(&posts, wgpu::BufferUsages::VERTEX),
        origin: patch.origin,
        centre,
        radius: points()
            .map(|point| point.distance_squared(centre))
            .fold(0.0, f64::max)
            .sqrt(),
        top: points()
            .map(DVec3::length_squared)
            .fold(0.0, f64::max)
            .sqrt(),
    })
}
