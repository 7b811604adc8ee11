//! The shapes of rovers, ships, people and props, put together from convex pieces.

use crate::planet::packed;
use bytemuck::{Pod, Zeroable};
use farlands_sim::{Craft, Part, Prop, Shape};
use glam::{DQuat, DVec3};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    point: [f32; 3],
    normal: [i8; 4],
    colour: [u8; 4],
}

/// A colour with its gloss or glow, and whether it takes the body's own colour.
#[derive(Clone, Copy)]
struct Paint([u8; 4], bool);

const OWN: Paint = Paint([255, 255, 255, 70], true);
const WHITE: Paint = Paint([214, 216, 220, 60], false);
const STEEL: Paint = Paint([120, 124, 132, 70], false);
const DARK: Paint = Paint([48, 50, 56, 20], false);
const GLASS: Paint = Paint([22, 42, 60, 127], false);
const LAMP: Paint = Paint([255, 240, 200, 255], false);
const RED_LAMP: Paint = Paint([220, 40, 24, 255], false);
const EXHAUST: Paint = Paint([110, 190, 255, 255], false);
const PLANKS: Paint = Paint([176, 132, 80, 0], false);
const BATTENS: Paint = Paint([128, 90, 52, 0], false);

#[derive(Default)]
pub struct Model {
    pub corners: Vec<Corner>,
}

impl Model {
    fn add(&mut self, part: &Part, Paint(colour, is_own): Paint) {
        for triangle @ [a, b, c] in part.triangles() {
            let flat = (b - a).cross(c - a).normalize_or_zero();
            for point in triangle {
                let own = part.rotation.inverse() * (point - part.offset);
                let round = match part.shape {
                    Shape::Ball(_) => own,
                    Shape::Capsule { half_height, .. } => {
                        own - DVec3::Z * own.z.clamp(-half_height, half_height)
                    }
                    Shape::Cylinder { .. } => own.with_z(0.0),
                    _ => DVec3::ZERO,
                };
                let normal = Some(part.rotation * round.normalize_or_zero())
                    .filter(|round| round.dot(flat) > 0.8)
                    .unwrap_or(flat);
                self.corners.push(Corner {
                    point: point.as_vec3().into(),
                    normal: packed(normal, is_own.into()),
                    colour,
                });
            }
        }
    }

    fn put(&mut self, shape: Shape, offset: DVec3, rotation: DQuat, paint: Paint) {
        let mut part = Part::from(shape);
        (part.offset, part.rotation) = (offset, rotation);
        self.add(&part, paint);
    }

    fn block(&mut self, middle: impl Into<DVec3>, half: impl Into<DVec3>, paint: Paint) {
        self.put(
            Shape::Box(half.into()),
            middle.into(),
            DQuat::IDENTITY,
            paint,
        );
    }

    /// The hull of some points and their mirror images in Y.
    fn mirrored(&mut self, points: &[[f64; 3]], paint: Paint) {
        let both = points
            .iter()
            .flat_map(|&[x, y, z]| [DVec3::new(x, y, z), DVec3::new(x, -y, z)]);
        self.add(&Shape::Convex(both.collect()).into(), paint);
    }

    /// The hull of some points, and the same on the other side.
    fn pair(&mut self, points: &[[f64; 3]], paint: Paint) {
        for side in [1.0, -1.0] {
            self.add(
                &Shape::Convex(
                    points
                        .iter()
                        .map(|&[x, y, z]| DVec3::new(x, y * side, z))
                        .collect(),
                )
                .into(),
                paint,
            );
        }
    }

    fn rod(&mut self, from: impl Into<DVec3>, to: impl Into<DVec3>, radius: f64, paint: Paint) {
        let (from, to): (DVec3, DVec3) = (from.into(), to.into());
        let (direction, length) = (to - from).normalize_and_length();
        self.put(
            Shape::Cylinder {
                radius,
                half_height: length / 2.0,
            },
            from.midpoint(to),
            DQuat::from_rotation_arc(DVec3::Z, direction),
            paint,
        );
    }

    /// Of the size of [`Craft::rover`].
    pub fn rover() -> Self {
        let mut model = Self::default();
        model.mirrored(
            &[
                [1.8, 0.5, -0.1],
                [1.75, 0.55, 0.1],
                [1.4, 0.55, -0.35],
                [0.7, 0.68, 0.3],
                [-1.7, 0.68, 0.3],
                [-1.8, 0.6, -0.05],
                [-1.5, 0.55, -0.35],
            ],
            OWN,
        );
        model.mirrored(
            &[
                [0.85, 0.6, 0.26],
                [0.25, 0.5, 0.86],
                [-0.7, 0.52, 0.88],
                [-0.9, 0.64, 0.28],
            ],
            GLASS,
        );
        model.block([-0.24, 0.0, 0.89], [0.54, 0.55, 0.03], WHITE);
        model.block([-1.3, 0.0, 0.42], [0.32, 0.5, 0.13], WHITE);
        model.block([0.0, 0.0, -0.22], [0.55, 0.9, 0.05], DARK);
        model.rod([1.86, -0.62, -0.14], [1.86, 0.62, -0.14], 0.06, DARK);
        model.rod([-1.55, 0.55, 0.3], [-1.65, 0.55, 1.5], 0.012, DARK);
        for side in [1.0, -1.0] {
            model.rod(
                [0.86, 0.61 * side, 0.27],
                [0.26, 0.52 * side, 0.88],
                0.035,
                WHITE,
            );
            model.rod(
                [-0.9, 0.65 * side, 0.29],
                [-0.72, 0.53 * side, 0.88],
                0.045,
                WHITE,
            );
            model.block([1.77, 0.38 * side, 0.02], [0.03, 0.11, 0.045], LAMP);
            model.block([-1.75, 0.46 * side, 0.16], [0.03, 0.12, 0.04], RED_LAMP);
        }
        for x in [1.3, -1.3] {
            model.pair(
                &[
                    [x - 0.55, 0.6, 0.06],
                    [x - 0.3, 0.6, 0.24],
                    [x + 0.3, 0.6, 0.24],
                    [x + 0.5, 0.6, 0.08],
                    [x - 0.5, 1.04, 0.08],
                    [x - 0.28, 1.04, 0.2],
                    [x + 0.28, 1.04, 0.2],
                    [x + 0.45, 1.04, 0.1],
                ],
                DARK,
            );
        }
        model
    }

    /// Of radius 1, about Y.
    pub fn wheel() -> Self {
        let mut model = Self::default();
        model.rod(
            [0.0, -0.4, 0.0],
            [0.0, 0.4, 0.0],
            1.0,
            Paint([34, 34, 36, 0], false),
        );
        model.rod([0.0, -0.43, 0.0], [0.0, 0.43, 0.0], 0.55, STEEL);
        model.rod([0.0, -0.5, 0.0], [0.0, 0.5, 0.0], 0.2, DARK);
        model
    }

    /// Of the size of [`Craft::ship`].
    pub fn ship() -> Self {
        let mut model = Self::default();
        let hull = [
            [4.9, 0.25, -0.35],
            [4.7, 0.3, -0.1],
            [2.0, 1.0, 0.55],
            [2.2, 1.35, -0.2],
            [2.0, 0.8, -0.9],
            [-1.5, 1.0, 1.0],
            [-2.0, 1.6, 0.0],
            [-3.0, 0.9, -0.9],
            [-4.2, 0.8, 0.5],
            [-4.2, 0.9, -0.4],
        ];
        model.mirrored(&hull, WHITE);
        model.mirrored(
            &[
                [3.7, 0.4, 0.12],
                [2.4, 0.4, 0.98],
                [1.0, 0.45, 1.15],
                [0.0, 0.5, 0.8],
                [1.8, 0.8, 0.5],
            ],
            GLASS,
        );
        model.pair(
            &[
                [1.2, 1.2, -0.05],
                [1.2, 1.2, -0.3],
                [-3.4, 1.1, 0.15],
                [-3.4, 1.1, -0.3],
                [-2.3, 4.0, -0.3],
                [-3.9, 4.1, -0.26],
                [-3.9, 4.1, -0.36],
            ],
            OWN,
        );
        model.pair(
            &[
                [-1.9, 0.75, 0.85],
                [-4.0, 0.62, 0.45],
                [-4.0, 0.8, 0.45],
                [-3.8, 1.35, 2.2],
                [-4.6, 1.38, 2.25],
            ],
            OWN,
        );
        model.pair(
            &[
                [3.6, 0.5, -0.3],
                [3.2, 2.8, -0.1],
                [2.8, 2.8, -0.1],
                [2.0, 1.0, -0.1],
                [2.0, 1.0, -0.35],
            ],
            STEEL,
        );
        for side in [1.0, -1.0] {
            model.rod(
                [-1.2, 1.9 * side, 0.2],
                [-4.2, 1.9 * side, 0.2],
                0.55,
                STEEL,
            );
            model.rod([-1.1, 1.9 * side, 0.2], [-4.5, 1.9 * side, 0.2], 0.46, DARK);
            model.rod(
                [-4.4, 1.9 * side, 0.2],
                [-4.53, 1.9 * side, 0.2],
                0.34,
                EXHAUST,
            );
            model.block([-3.2, 4.08 * side, -0.3], [0.25, 0.04, 0.04], RED_LAMP);
        }
        model
    }

    /// From its mount down to a foot at −1.
    pub fn landing_leg() -> Self {
        let mut model = Self::default();
        model.rod([0.0, 0.0, -0.05], [0.0, 0.0, -0.55], 0.13, DARK);
        model.rod([0.0, 0.0, -0.5], [0.0, 0.0, -0.98], 0.07, STEEL);
        model.rod([0.0, 0.0, -0.96], [0.0, 0.0, -1.0], 0.42, DARK);
        model
    }

    /// From the hips up, which are a standing walker's centre.
    pub fn person() -> Self {
        let mut model = Self::default();
        model.mirrored(
            &[
                [0.11, 0.17, -0.05],
                [-0.11, 0.17, -0.05],
                [0.15, 0.22, 0.4],
                [-0.13, 0.22, 0.45],
                [0.08, 0.2, 0.56],
                [-0.1, 0.2, 0.56],
            ],
            OWN,
        );
        model.put(Shape::Ball(0.17), DVec3::Z * 0.72, DQuat::IDENTITY, WHITE);
        model.put(
            Shape::Ball(0.135),
            DVec3::new(0.06, 0.0, 0.72),
            DQuat::IDENTITY,
            GLASS,
        );
        model.block([-0.21, 0.0, 0.32], [0.09, 0.17, 0.22], WHITE);
        model
    }

    /// A leg, from the hip; smaller, it is an arm.
    pub fn limb() -> Self {
        let mut model = Self::default();
        model.put(
            Shape::Capsule {
                radius: 0.095,
                half_height: 0.37,
            },
            DVec3::Z * -0.4,
            DQuat::IDENTITY,
            WHITE,
        );
        model.block([0.04, 0.0, -0.85], [0.14, 0.085, 0.06], DARK);
        model
    }

    pub fn prop(prop: &Prop) -> Self {
        let mut model = Self::default();
        for part in &prop.parts {
            let Shape::Box(half) = part.shape else {
                model.add(part, OWN);
                continue;
            };
            // A crate: planks within a frame.
            let batten = half.min_element() * 0.13;
            model.put(
                Shape::Box(half - batten / 2.0),
                part.offset,
                part.rotation,
                PLANKS,
            );
            for (axis, corner) in (0..3).flat_map(|axis| (0..4).map(move |corner| (axis, corner))) {
                let (mut middle, mut size) = (half - batten, DVec3::splat(batten));
                (middle[axis], size[axis]) =
                    (0.0, half[axis] - if axis == 2 { 0.0 } else { 2.0 * batten });
                middle[(axis + 1) % 3] *= f64::from(corner % 2 * 2 - 1);
                middle[(axis + 2) % 3] *= f64::from(corner / 2 * 2 - 1);
                model.put(
                    Shape::Box(size),
                    part.offset + part.rotation * middle,
                    part.rotation,
                    BATTENS,
                );
            }
        }
        model
    }
}

/// What stretches the model of a rover or a ship to a craft's size.
pub fn stretch(craft: &Craft) -> DVec3 {
    craft.half_size
        / if craft.flies {
            Craft::ship()
        } else {
            Craft::rover()
        }
        .half_size
}
