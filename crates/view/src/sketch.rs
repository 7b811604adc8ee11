//! Plain triangles and lines of one colour: a clip hull, the path of a leak, or a caller's own.

use crate::gpu::Gpu;
use crate::list::{Draw, List, Placing, Sight, span};
use crate::pipelines::Pen;
use farlands_sim::{Frame, MAP_UNIT, Mesh, Position};
use glam::{DQuat, DVec3, Quat, Vec3};
use std::collections::HashSet;
use std::sync::Arc;

/// Unlit triangles and lines.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sketch {
    /// What it rests in.
    pub frame: Frame,
    /// Where its points are measured from, in metres along the frame's axes.
    pub origin: Position,
    /// Seen from both sides.
    pub triangles: Vec<[Vec3; 3]>,
    /// One pixel wide, and never see-through.
    pub lines: Vec<[Vec3; 2]>,
    /// sRGB, and how much the triangles hide.
    pub colour: [u8; 4],
    /// Whether its lines show through walls.
    pub is_on_top: bool,
}

fn metres(units: DVec3) -> Vec3 {
    (units * MAP_UNIT).as_vec3()
}

impl Sketch {
    /// With nothing in it.
    pub fn new(frame: Frame, origin: Position, colour: [u8; 4]) -> Self {
        Self {
            frame,
            origin,
            triangles: Vec::new(),
            lines: Vec::new(),
            colour,
            is_on_top: false,
        }
    }

    /// With nothing in it, for a site's map units to be added to.
    pub(crate) fn in_site(site: u16, colour: [u8; 4]) -> Self {
        Self::new(Frame::Site(site), Position::ORIGIN, colour)
    }

    /// Adds a line between points in map units.
    pub(crate) fn add_line(&mut self, from: DVec3, to: DVec3) {
        self.lines.push([metres(from), metres(to)]);
    }

    /// Adds the edges of a polygon in map units.
    pub(crate) fn add_outline(&mut self, corners: &[DVec3]) {
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            self.add_line(from, to);
        }
    }

    /// Adds a convex polygon in map units, with its edges.
    pub(crate) fn add_polygon(&mut self, corners: &[DVec3]) {
        let fan = corners.windows(2).skip(1);
        (self.triangles).extend(fan.map(|pair| [corners[0], pair[0], pair[1]].map(metres)));
        self.add_outline(corners);
    }

    /// A site's mesh, in grey with its edges.
    pub fn of_mesh(site: u16, mesh: &Mesh) -> [Self; 2] {
        let corners = |own: &[u32; 3]| {
            own.map(|index| {
                mesh.vertices
                    .get(index as usize)
                    .map_or(Vec3::ZERO, |own| own.as_vec3())
            })
        };
        let triangles: Vec<[Vec3; 3]> = mesh.triangles.iter().map(corners).collect();
        let lines = triangles
            .iter()
            .flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]])
            .collect();
        [
            Self {
                triangles,
                ..Self::in_site(site, [150, 150, 155, 255])
            },
            Self {
                lines,
                ..Self::in_site(site, [60, 60, 65, 255])
            },
        ]
    }

    /// A small burst of lines out of a surface.
    pub fn of_impact(frame: Frame, position: Position, normal: DVec3) -> Self {
        let normal = normal.as_vec3().normalize_or(Vec3::Z);
        let ray = |index: u8| {
            Quat::from_axis_angle(normal, f32::from(index) * 2.4) * normal.any_orthonormal_vector()
                + normal * 0.6
        };
        Self {
            lines: (0..12)
                .map(ray)
                .map(|way| [way * 0.1, way * 0.35])
                .collect(),
            ..Self::new(frame, position, [255, 236, 190, 255])
        }
    }

    /// A red tube along points of a site, in map units, with a thread that shows through walls.
    pub fn of_path(site: u16, points: &[DVec3]) -> Self {
        const RADIUS: f32 = 0.03;
        let mut sketch = Self {
            is_on_top: true,
            ..Self::in_site(site, [255, 30, 30, 255])
        };
        for [from, to] in points
            .windows(2)
            .map(|pair| [metres(pair[0]), metres(pair[1])])
        {
            let (across, up) = (to - from).normalize_or(Vec3::X).any_orthonormal_pair();
            let ring = [across, up, -across, -up, across].map(|way| way * RADIUS);
            sketch.triangles.extend(ring.windows(2).flat_map(|side| {
                [
                    [from + side[0], from + side[1], to + side[1]],
                    [from + side[0], to + side[1], to + side[0]],
                ]
            }));
            sketch.lines.push([from, to]);
        }
        sketch
    }
}

/// The sketches of the last frame: each with its points, and the metres that hold them.
#[derive(Default)]
pub struct Sketches(Vec<(Arc<Sketch>, wgpu::Buffer, f64)>);

impl Sketches {
    pub fn draw(&mut self, gpu: &Gpu, sight: &Sight, list: &mut List) {
        let given = sight.scene.sketches;
        let addresses: HashSet<*const Sketch> = given.iter().map(Arc::as_ptr).collect();
        (self.0).retain(|(kept, ..)| addresses.contains(&Arc::as_ptr(kept)));
        let mut known: HashSet<*const Sketch> =
            self.0.iter().map(|own| Arc::as_ptr(&own.0)).collect();
        for sketch in given {
            if known.insert(Arc::as_ptr(sketch)) {
                let points = || {
                    sketch
                        .triangles
                        .as_flattened()
                        .iter()
                        .chain(sketch.lines.as_flattened())
                };
                let vertices = gpu.buffer(
                    &points().map(Vec3::to_array).collect::<Vec<_>>(),
                    wgpu::BufferUsages::VERTEX,
                );
                self.0.push((
                    sketch.clone(),
                    vertices,
                    points()
                        .map(|point| point.as_dvec3().length())
                        .fold(0.0, f64::max),
                ));
            }
        }
        for (sketch, vertices, radius) in &self.0 {
            let Some(placing) = sight
                .eye_in(sketch.frame)
                .map(|eye| Placing::of(&eye, sketch.origin, DQuat::IDENTITY))
            else {
                continue;
            };
            let (corners, ends) = (
                3 * sketch.triangles.len() as u32,
                2 * sketch.lines.len() as u32,
            );
            let [red, green, blue, alpha] = sketch.colour.map(|channel| f32::from(channel) / 255.0);
            let faces = if alpha < 1.0 {
                (Pen::Film, 0..corners, alpha, 0.9995)
            } else {
                (Pen::Solid, 0..corners, alpha, 1.0)
            };
            let lines = (
                if sketch.is_on_top {
                    Pen::LinesOnTop
                } else {
                    Pen::Lines
                },
                corners..corners + ends,
                1.0,
                0.998,
            );
            for (pen, range, alpha, nearness) in
                [faces, lines].into_iter().filter(|part| !part.1.is_empty())
            {
                let mut object = placing.object(DVec3::ONE, [red, green, blue, alpha]);
                object.extra[0] = nearness;
                let draw = Draw::new(pen, range, list.add(object));
                list.draws.push(Draw {
                    vertices: Some(vertices.clone()),
                    span: span(placing.offset, 1.01 * radius),
                    ..draw
                });
            }
        }
    }
}
