//! A map's studio models, sprites and sky box.

use super::lightmaps::brightness;
use super::style::Style;
use crate::gpu::{Gpu, layered, whole};
use crate::lighting::four;
use crate::list::{Draw, List, Placing};
use crate::pipelines::{Layouts, Pen};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::studio::{Figure, Paint, Triangle};
use farlands_goldsrc::{Decor, Entity, Facing, Image, Look, Sprite};
use farlands_sim::MAP_UNIT;
use glam::{DQuat, DVec3, EulerRot, Vec2, Vec3};
use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

/// Of a model in the dark, which would otherwise not be found.
const LEAST_LIGHT: f64 = 0.2;
/// Where a model's light comes from, in its own axes, and the share that comes from all round.
const LAMP: Vec3 = Vec3::new(0.48, 0.36, 0.8);
const AMBIENT: f32 = 0.72;
/// The spawnflag with which a named `env_sprite` is on from the start.
const STARTS_ON: i32 = 1;

/// A place, then the picture's coordinates and a share of the light.
type Corner = [[f32; 3]; 2];

/// Triangles with one picture.
#[derive(Clone)]
struct Part {
    range: Range<u32>,
    picture: wgpu::BindGroup,
    is_additive: bool,
    is_lit: bool,
}

#[derive(Clone)]
struct Shape {
    parts: Vec<Part>,
    /// Map units round its origin that hold it.
    radius: f64,
}

struct Prop {
    shape: Arc<Shape>,
    origin: DVec3,
    rotation: DQuat,
    /// For a sprite.
    facing: Option<Facing>,
    scale: f64,
    light: DVec3,
    style: Style,
}

pub struct Props {
    pub decor: Arc<Decor>,
    pub sky: Option<wgpu::BindGroup>,
    vertices: wgpu::Buffer,
    all: Vec<Prop>,
}

/// Whether the game draws an entity's model or sprite as the level starts.
pub fn is_drawn(entity: &Entity) -> bool {
    let is_off = entity.class() == b"env_sprite"
        && entity.get("targetname").is_some()
        && entity.integer("spawnflags") & STARTS_ON == 0;
    !is_off && Style::of(entity) != Style::Unseen
}

struct Builder<'a> {
    gpu: &'a Gpu,
    layouts: &'a Layouts,
    corners: Vec<Corner>,
    /// By the addresses of what they were made from, which entities share.
    pictures: HashMap<*const Image, Option<wgpu::BindGroup>>,
    shapes: HashMap<*const (), Arc<Shape>>,
}

impl Builder<'_> {
    /// `None` if it is larger than the GPU takes.
    fn picture(&mut self, image: &Image) -> Option<wgpu::BindGroup> {
        let (gpu, [width, height]) = (self.gpu, image.size());
        let upload = || {
            let texture = gpu.texture([width, height, 1], width.min(height).ilog2() + 1);
            gpu.fill_mips(&texture, 0, image.pixels().into());
            gpu.bind(
                &self.layouts.panel,
                &[wgpu::BindingResource::TextureView(&whole(&texture))],
            )
        };
        let fits = width.max(height) <= gpu.device.limits().max_texture_dimension_2d;
        (self
            .pictures
            .entry(image)
            .or_insert_with(|| fits.then(upload)))
        .clone()
    }

    fn shape(&mut self, look: &Look) -> Option<Arc<Shape>> {
        let key = match look {
            Look::Model(figure, _) => Arc::as_ptr(figure).cast(),
            Look::Sprite(sprite) => Arc::as_ptr(sprite).cast(),
        };
        if !self.shapes.contains_key(&key) {
            let first = self.corners.len();
            let parts = match look {
                Look::Model(figure, paints) => self.model(figure, paints),
                Look::Sprite(sprite) => vec![self.sprite(sprite)?],
            };
            let reaches = self.corners[first..]
                .iter()
                .map(|own| Vec3::from(own[0]).length());
            let radius = reaches.fold(0.0, f32::max).into();
            self.shapes.insert(key, Shape { parts, radius }.into());
        }
        self.shapes.get(&key).cloned()
    }

    fn model(&mut self, figure: &Figure, paints: &[Paint]) -> Vec<Part> {
        let key = |corner: Vec3| corner.to_array().map(f32::to_bits);
        let mut normals: HashMap<[u32; 3], Vec3> = HashMap::new();
        for &Triangle {
            corners: [a, b, c], ..
        } in &figure.triangles
        {
            for corner in [a, b, c] {
                *normals.entry(key(corner)).or_default() += (c - a).cross(b - a);
            }
        }
        let mut triangles: Vec<&Triangle> = figure.triangles.iter().collect();
        triangles.sort_by_key(|triangle| triangle.paint);
        let part = |triangles: &[&Triangle]| {
            let paint = paints.get(triangles[0].paint?)?;
            let (first, size) = (
                self.corners.len() as u32,
                paint.image.size().map(|side| side as f32),
            );
            let is_lit = !paint.is_fullbright && !paint.is_additive;
            for (triangle, index) in triangles
                .iter()
                .flat_map(|own| [(own, 0), (own, 2), (own, 1)])
            {
                let point = triangle.corners[index];
                let normal = normals[&key(point)].normalize_or(Vec3::Z);
                let Vec2 { x: u, y: v } = match paint.is_chrome {
                    true => Vec2::new(normal.y, -normal.z) / 2.0 + 0.5,
                    false => triangle.texels[index] / Vec2::from(size),
                };
                let shade = if is_lit {
                    AMBIENT + (1.0 - AMBIENT) * normal.dot(LAMP)
                } else {
                    1.0
                };
                self.corners.push([point.into(), [u, v, shade]]);
            }
            Some(Part {
                range: first..self.corners.len() as u32,
                picture: self.picture(&paint.image)?,
                is_additive: paint.is_additive,
                is_lit,
            })
        };
        triangles
            .chunk_by(|a, b| a.paint == b.paint)
            .filter_map(part)
            .collect()
    }

    /// It is seen from both sides, and is the right way round for an eye that looks along its +x.
    fn sprite(&mut self, sprite: &Sprite) -> Option<Part> {
        let (first, [width, height]) = (
            self.corners.len() as u32,
            sprite.image.size().map(|own| own as f32),
        );
        let [left, top] = sprite.corner.map(|own| own as f32);
        // Half a pixel in from each edge, or filtering would bring the opposite one in.
        let within = |part: f32, side: f32| (0.5 + part * (side - 1.0)) / side;
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(|[u, v]: [f32; 2]| {
            [
                [0.0, -left - u * width, top - v * height],
                [within(u, width), within(v, height), 1.0],
            ]
        });
        (self.corners).extend([0, 1, 2, 0, 2, 3, 0, 2, 1, 0, 3, 2].map(|index| corners[index]));
        Some(Part {
            range: first..self.corners.len() as u32,
            picture: self.picture(&sprite.image)?,
            is_additive: false,
            is_lit: false,
        })
    }

    fn prop(&mut self, bsp: &Bsp, entity: &Entity, look: &Look) -> Option<Prop> {
        let origin = entity.origin().filter(|_| is_drawn(entity))?;
        let [pitch, yaw, roll] = entity.angles().to_array().map(f64::to_radians);
        let scale = entity
            .numbers("scale")
            .first()
            .copied()
            .filter(|own| (0.001..=1e3).contains(own));
        let (facing, pitch, light) = match look {
            Look::Sprite(sprite) => {
                let colour = entity
                    .vector("rendercolor")
                    .filter(|own| own.max_element() > 0.0);
                let light = colour.map_or(DVec3::ONE, |own| {
                    (own / 255.0).clamp(DVec3::ZERO, DVec3::ONE)
                });
                (Some(sprite.facing), pitch, light)
            }
            // A studio model's pitch goes the other way from a brush's.
            Look::Model(..) => {
                let floor = bsp.light_under(origin + DVec3::Z * 8.0);
                let light = floor.map_or([1.0; 3], |own| {
                    own.map(|channel| brightness(channel).into())
                });
                (
                    None,
                    -pitch,
                    DVec3::from(light).max(DVec3::splat(LEAST_LIGHT)),
                )
            }
        };
        Some(Prop {
            shape: self.shape(look)?,
            rotation: DQuat::from_euler(EulerRot::ZYX, yaw, pitch, roll),
            scale: scale.unwrap_or(1.0),
            style: Style::of(entity),
            origin,
            facing,
            light,
        })
    }
}

impl Props {
    pub fn new(gpu: &Gpu, layouts: &Layouts, bsp: &Bsp, decor: &Arc<Decor>) -> Self {
        let mut builder = Builder {
            gpu,
            layouts,
            corners: Vec::new(),
            pictures: HashMap::new(),
            shapes: HashMap::new(),
        };
        let looks = decor.looks.iter();
        let all =
            looks.filter_map(|(index, look)| builder.prop(bsp, bsp.entities.get(*index)?, look));
        let sky = |sides: &Arc<[Image; 6]>| {
            let [width, height] = sides[0].size();
            let texture = gpu.texture([width, height, 6], 1);
            (0..)
                .zip(&sides[..])
                .for_each(|(layer, side)| gpu.fill(&texture, layer, 0, side.pixels()));
            gpu.bind(
                &layouts.pictures,
                &[wgpu::BindingResource::TextureView(&layered(&texture))],
            )
        };
        Self {
            all: all.collect(),
            vertices: gpu.buffer(&builder.corners, wgpu::BufferUsages::VERTEX),
            sky: decor.sky.as_ref().map(sky),
            decor: decor.clone(),
        }
    }

    /// `is_seen` gives the metres along the view that a box in map units lies between, if it is drawn.
    pub fn draw(
        &self,
        site: &Placing,
        daylight: DVec3,
        is_seen: impl Fn(&Bounds) -> Option<[f64; 2]>,
        list: &mut List,
    ) {
        let view = site.rotation.inverse();
        let ahead = view * DVec3::X;
        for prop in &self.all {
            let Some(span) =
                is_seen(&Bounds::of([prop.origin]).grown(prop.shape.radius * prop.scale))
            else {
                continue;
            };
            let rotation = match prop.facing {
                Some(Facing::Parallel) => view,
                Some(Facing::Upright) => DQuat::from_rotation_z(ahead.y.atan2(ahead.x)),
                Some(Facing::Oriented) | None => prop.rotation,
            };
            let placing = site.then(prop.origin * MAP_UNIT, rotation);
            for part in &prop.shape.parts {
                let light = match (part.is_lit, prop.facing) {
                    (true, _) => prop.light * daylight,
                    (false, Some(_)) => prop.light,
                    (false, None) => DVec3::ONE,
                };
                let (pen, tint) = match prop.style {
                    Style::Blended(shown, _) if part.is_additive => {
                        (Pen::Glow, four(light * shown, 0.0))
                    }
                    Style::Blended(shown, hidden) => (Pen::Glow, four(light * shown, hidden)),
                    _ if part.is_additive => (Pen::Glow, four(light, 0.0)),
                    _ => (Pen::Prop, four(light, 1.0)),
                };
                let object = list.add(placing.object(DVec3::splat(MAP_UNIT * prop.scale), tint));
                list.draws.push(Draw {
                    groups: [Some(part.picture.clone()), None],
                    vertices: Some(self.vertices.clone()),
                    span,
                    ..Draw::new(pen, part.range.clone(), object)
                });
            }
        }
    }
}
