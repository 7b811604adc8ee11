//! One frame's draws, and the way from a position to the GPU.
//!
//! The eye is subtracted in integers, the result is turned in `f64`, and only then narrowed. So no
//! absolute position reaches the GPU, and what is near the eye is precise.

use crate::pipelines::Pen;
use crate::scene::Scene;
use bytemuck::{Pod, Zeroable};
use farlands_sim::{Frame, Motion, Position};
use glam::{DMat3, DQuat, DVec3};
use std::ops::Range;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Object {
    pub to_eye: [[f32; 4]; 3],
    pub tint: [f32; 4],
    pub extra: [f32; 4],
}

/// The rows of a transform.
pub fn rows(axes: DMat3, offset: DVec3) -> [[f32; 4]; 3] {
    [0, 1, 2].map(|row| axes.row(row).extend(offset[row]).as_vec4().to_array())
}

/// Something's origin and axes as the eye has them, in metres.
#[derive(Clone, Copy, Debug)]
pub struct Placing {
    pub offset: DVec3,
    pub rotation: DQuat,
}

impl Placing {
    /// Of a place in a frame, given the eye in that frame.
    pub fn of(eye: &Motion, position: Position, rotation: DQuat) -> Self {
        let back = eye.rotation.inverse();
        Self {
            offset: back * DVec3::from(position - eye.position),
            rotation: back * rotation,
        }
    }

    pub fn point(&self, own: DVec3) -> DVec3 {
        self.offset + self.rotation * own
    }

    /// Of a part of it.
    pub fn then(&self, offset: DVec3, rotation: DQuat) -> Self {
        Self {
            offset: self.point(offset),
            rotation: self.rotation * rotation,
        }
    }

    /// The eye, in its axes.
    pub fn eye(&self) -> DVec3 {
        self.rotation.inverse() * -self.offset
    }

    pub fn object(&self, scale: DVec3, tint: [f32; 4]) -> Object {
        Object {
            to_eye: rows(
                DMat3::from_quat(self.rotation) * DMat3::from_diagonal(scale),
                self.offset,
            ),
            tint,
            extra: [0.0; 4],
        }
    }
}

/// What the eye takes in.
pub struct Sight<'a> {
    pub scene: &'a Scene<'a>,
    /// The cotangents of half the view, across and up.
    pub zoom: [f64; 2],
    /// Pixels in a radian, at the middle.
    pub focal: f64,
    /// Out of the four sides.
    pub sides: [DVec3; 4],
}

impl<'a> Sight<'a> {
    pub fn new(scene: &'a Scene, [width, height]: [u32; 2]) -> Self {
        let up = 1.0 / (0.75 * (scene.field_of_view.clamp(1e-3, 170.0).to_radians() / 2.0).tan());
        let across = up * f64::from(height) / f64::from(width);
        let sides = [
            DVec3::Y * across,
            DVec3::Y * -across,
            DVec3::Z * up,
            DVec3::Z * -up,
        ];
        Self {
            scene,
            zoom: [across, up],
            focal: up * f64::from(height) / 2.0,
            sides: sides.map(|side| (side - DVec3::X).normalize()),
        }
    }

    pub fn eye_in(&self, frame: Frame) -> Option<Motion> {
        self.scene.moment.convert(&self.scene.eye, frame).ok()
    }

    /// Of a frame's own origin.
    pub fn placing(&self, frame: Frame) -> Option<Placing> {
        Some(Placing::of(
            &self.eye_in(frame)?,
            Position::ORIGIN,
            DQuat::IDENTITY,
        ))
    }

    /// Whether a ball is in view, and larger than a part of a pixel.
    pub fn sees(&self, centre: DVec3, radius: f64) -> bool {
        self.sides.iter().all(|side| side.dot(centre) < radius)
            && radius * self.focal > 0.2 * centre.x
    }
}

#[derive(Clone)]
pub struct Draw {
    pub pen: Pen,
    pub groups: [Option<wgpu::BindGroup>; 2],
    pub vertices: Option<wgpu::Buffer>,
    pub indices: Option<wgpu::Buffer>,
    /// Of the indices, or without those of the vertices.
    pub range: Range<u32>,
    pub objects: Range<u32>,
    /// Metres along the view that it lies between.
    pub span: [f64; 2],
}

impl Draw {
    pub fn new(pen: Pen, range: Range<u32>, object: u32) -> Self {
        Self {
            pen,
            groups: [None, None],
            vertices: None,
            indices: None,
            range,
            objects: object..object + 1,
            span: [0.0, f64::INFINITY],
        }
    }
}

/// The span of a ball.
pub fn span(centre: DVec3, radius: f64) -> [f64; 2] {
    [centre.x - radius, centre.x + radius]
}

#[derive(Default)]
pub struct List {
    pub objects: Vec<Object>,
    pub draws: Vec<Draw>,
    pub shadows: Vec<Draw>,
    /// The colour of the liquid that the eye is in, and its thickness in a metre.
    pub murk: [f32; 4],
}

impl List {
    pub fn add(&mut self, object: Object) -> u32 {
        self.objects.push(object);
        self.objects.len() as u32 - 1
    }

    /// What is solid from near to far, so that little is drawn over; then the rest from far to near.
    pub fn sort(&mut self) {
        let key = |draw: &Draw| {
            if draw.pen.is_sorted() {
                (Pen::Glass, -draw.span[0] - draw.span[1])
            } else {
                (draw.pen, draw.span[0])
            }
        };
        self.draws
            .sort_by(|a, b| key(a).0.cmp(&key(b).0).then(key(a).1.total_cmp(&key(b).1)));
    }
}
