//! Vehicles, ships, walkers and props. All of one shape are one draw.

mod models;

use crate::gpu::Gpu;
use crate::lighting::{Lighting, SHADOW_REACH};
use crate::list::{Draw, List, Object, Placing, Sight, span};
use crate::pipelines::Pen;
use farlands_sim::{Body, Chassis, Kind, Prop, Shape, Walker};
use glam::{DQuat, DVec3};
use models::Model;
use std::collections::{BTreeMap, HashMap};
use std::hash::{DefaultHasher, Hasher};

/// Bodies take these in turn, by their ids.
const COLOURS: [[f32; 4]; 6] = [
    [0.95, 0.75, 0.2, 1.0],
    [0.92, 0.42, 0.12, 1.0],
    [0.78, 0.17, 0.14, 1.0],
    [0.18, 0.45, 0.8, 1.0],
    [0.25, 0.62, 0.4, 1.0],
    [0.6, 0.4, 0.75, 1.0],
];
/// Shapes above which those that are not in view are dropped.
const KEPT: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Piece {
    Rover,
    Wheel,
    Ship,
    LandingLeg,
    Person,
    Limb,
    /// By a hash of its shape.
    Prop(u64),
}

#[derive(Default)]
pub struct Bodies {
    /// With the count of their corners.
    meshes: HashMap<Piece, (wgpu::Buffer, u32)>,
}

fn shape_hash(prop: &Prop) -> u64 {
    let mut hasher = DefaultHasher::new();
    let mut add = |numbers: &[f64]| {
        numbers
            .iter()
            .for_each(|number| hasher.write_u64(number.to_bits()))
    };
    for part in &prop.parts {
        add(&part.offset.to_array());
        add(&part.rotation.to_array());
        match &part.shape {
            Shape::Ball(radius) => add(&[0.0, *radius]),
            Shape::Box(half) => add(&[1.0, half.x, half.y, half.z]),
            Shape::Cylinder {
                radius,
                half_height,
            } => add(&[2.0, *radius, *half_height]),
            Shape::Capsule {
                radius,
                half_height,
            } => add(&[3.0, *radius, *half_height]),
            Shape::Convex(points) => points.iter().for_each(|point| add(&point.to_array())),
            _ => {}
        }
    }
    hasher.finish()
}

/// Metres round its centre that hold all that is drawn of a body.
fn radius(body: &Body) -> f64 {
    let of_shape = |shape: &Shape| match shape {
        Shape::Ball(radius) => *radius,
        Shape::Box(half) => half.length(),
        Shape::Cylinder {
            radius,
            half_height,
        }
        | Shape::Capsule {
            radius,
            half_height,
        } => radius + half_height,
        Shape::Convex(points) => points
            .iter()
            .map(|point| point.length())
            .fold(0.0, f64::max),
        _ => 0.0,
    };
    match &body.kind {
        Kind::Craft(chassis) => 1.2 * chassis.craft.half_size.length() + chassis.craft.travel,
        Kind::Prop(prop) => prop
            .parts
            .iter()
            .map(|part| part.offset.length() + of_shape(&part.shape))
            .fold(0.0, f64::max),
        _ => 1.2,
    }
}

/// Takes a piece, its place and its scale.
type Put<'a> = &'a mut dyn FnMut(Piece, Placing, DVec3);

fn craft_pieces(chassis: &Chassis, placing: Placing, put: Put) {
    let craft = &chassis.craft;
    let stretch = models::stretch(craft);
    // A ship with a map is drawn as the site that it is.
    if craft.cabin.is_some() {
        return;
    }
    put(
        if craft.flies {
            Piece::Ship
        } else {
            Piece::Rover
        },
        placing,
        stretch,
    );
    for (wheel, (mount, spring)) in craft.mounts().into_iter().zip(chassis.springs).enumerate() {
        if craft.flies {
            put(
                Piece::LandingLeg,
                placing.then(mount, DQuat::IDENTITY),
                stretch.with_z(spring.unwrap_or(craft.half_size.z)),
            );
        } else {
            let (radius, steering) = (
                0.4 * craft.reach(),
                if wheel < 2 { chassis.steering } else { 0.0 },
            );
            let hub = mount - DVec3::Z * (spring.unwrap_or(craft.reach()) - radius);
            put(
                Piece::Wheel,
                placing.then(hub, DQuat::from_rotation_z(steering)),
                DVec3::splat(radius),
            );
        }
    }
}

/// `stride` is the radians by which the legs are apart.
fn walker_pieces(walker: &Walker, stride: f64, placing: Placing, put: Put) {
    let squat = DVec3::ONE.with_z(if walker.is_ducked { 0.5 } else { 1.0 });
    put(Piece::Person, placing, squat);
    for side in [1.0, -1.0] {
        put(
            Piece::Limb,
            placing.then(DVec3::Y * 0.1 * side, DQuat::from_rotation_y(stride * side)),
            squat,
        );
        put(
            Piece::Limb,
            placing.then(
                DVec3::new(0.0, 0.28 * side, 0.48) * squat,
                DQuat::from_rotation_y(-stride * side),
            ),
            squat * 0.68,
        );
    }
}

impl Bodies {
    pub fn draw(&mut self, gpu: &Gpu, sight: &Sight, lighting: &Lighting, list: &mut List) {
        let mut pieces: BTreeMap<Piece, (Vec<Object>, [f64; 2])> = BTreeMap::new();
        let mut eye = sight.scene.eye;
        for (id, body) in sight
            .scene
            .bodies
            .iter()
            .filter(|(id, _)| sight.scene.hidden != Some(*id))
        {
            let motion = &body.motion;
            let Some(seen) = Some(eye)
                .filter(|eye| eye.frame == motion.frame)
                .or_else(|| sight.eye_in(motion.frame))
            else {
                continue;
            };
            eye = seen;
            let (placing, radius) = (
                Placing::of(&eye, motion.position, motion.rotation),
                radius(body),
            );
            let casts_shadow = lighting.shadowed.is_some_and(|middle| {
                middle.distance(placing.offset) < radius + 1.5 * SHADOW_REACH
            });
            if !casts_shadow && !sight.sees(placing.offset, radius) {
                continue;
            }
            let (colour, [near, far]) = (
                COLOURS[(id.0 % COLOURS.len() as u64) as usize],
                span(placing.offset, radius),
            );
            let mut put = |piece: Piece, placing: Placing, scale: DVec3| {
                let (objects, span) = pieces.entry(piece).or_insert((Vec::new(), [near, far]));
                objects.push(placing.object(scale, colour));
                *span = [span[0].min(near), span[1].max(far)];
                self.meshes.entry(piece).or_insert_with(|| {
                    let corners = build(piece, body).corners;
                    (
                        gpu.buffer(&corners, wgpu::BufferUsages::VERTEX),
                        corners.len() as u32,
                    )
                });
            };
            match &body.kind {
                Kind::Craft(chassis) => craft_pieces(chassis, placing, &mut put),
                Kind::Walker(walker) if walker.riding.is_none() => {
                    let pace = if walker.is_grounded {
                        let carried = walker
                            .support
                            .map_or(DVec3::ZERO, |support| support.velocity);
                        (motion.velocity.distance(carried) / 10.0).min(0.8)
                    } else {
                        0.0
                    };
                    walker_pieces(
                        walker,
                        pace * (11.0 * sight.scene.seconds + id.0 as f64).sin(),
                        placing,
                        &mut put,
                    );
                }
                Kind::Prop(prop) => put(Piece::Prop(shape_hash(prop)), placing, DVec3::ONE),
                _ => {}
            }
        }
        if self.meshes.len() > KEPT {
            self.meshes.retain(|piece, _| pieces.contains_key(piece));
        }
        for (piece, (objects, span)) in pieces {
            let ((vertices, count), first) = (&self.meshes[&piece], list.objects.len() as u32);
            list.objects.extend(objects);
            let draw = Draw {
                vertices: Some(vertices.clone()),
                objects: first..list.objects.len() as u32,
                span,
                ..Draw::new(Pen::Model, 0..*count, 0)
            };
            list.shadows.extend(lighting.shadowed.map(|_| Draw {
                pen: Pen::ModelShadow,
                ..draw.clone()
            }));
            list.draws.push(draw);
        }
    }
}

fn build(piece: Piece, body: &Body) -> Model {
    match (piece, &body.kind) {
        (_, Kind::Prop(prop)) => Model::prop(prop),
        (Piece::Rover, _) => Model::rover(),
        (Piece::Wheel, _) => Model::wheel(),
        (Piece::Ship, _) => Model::ship(),
        (Piece::LandingLeg, _) => Model::landing_leg(),
        (Piece::Person, _) => Model::person(),
        (Piece::Limb | Piece::Prop(_), _) => Model::limb(),
    }
}
