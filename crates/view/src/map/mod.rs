//! Sites: brushes with their textures and light.

mod culling;
mod lightmaps;
mod mesh;
mod pictures;
mod props;
mod style;

pub use props::is_drawn;

use crate::gpu::{Gpu, whole};
use crate::lighting::{Lighting, SHADOW_REACH, four};
use crate::list::{Draw, List, Sight};
use crate::pipelines::{Layouts, Pen};
pub use culling::Frustum;
use culling::Visible;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{Contents, Decor};
use farlands_sim::{Frame, Location, MAP_UNIT};
use glam::{DQuat, DVec3};
use lightmaps::Lightmaps;
use mesh::{Batch, Mesh};
use pictures::{Finish, Pictures};
use props::Props;
use std::ops::Range;
use std::sync::Arc;
use style::Style;

/// What is left of a site's baked light at night.
const NIGHT: DVec3 = DVec3::new(0.3, 0.33, 0.42);

pub struct Site {
    bsp: Arc<Bsp>,
    pictures: Pictures,
    lightmaps: Lightmaps,
    mesh: Mesh,
    /// For each entity, its model and its style.
    entities: Vec<(usize, Style)>,
    visible: Visible,
    vertices: wgpu::Buffer,
    all_indices: wgpu::Buffer,
    /// The world's in this frame.
    seen_indices: (wgpu::Buffer, Vec<u32>),
    layers: wgpu::Buffer,
    group: wgpu::BindGroup,
    /// The tenth of a second that animations were last set for.
    tenth: Option<u64>,
    props: Option<Props>,
}

impl Site {
    pub fn new(gpu: &Gpu, layouts: &Layouts, bsp: &Arc<Bsp>) -> Self {
        let (pictures, lightmaps) = (Pictures::new(gpu, layouts, bsp), Lightmaps::new(gpu, bsp));
        let mut mesh = Mesh::new(bsp, &pictures, &lightmaps);
        let layers = gpu.blank_buffer(4 * pictures.all.len(), wgpu::BufferUsages::STORAGE);
        Self {
            group: gpu.bind(
                &layouts.map,
                &[
                    wgpu::BindingResource::TextureView(&whole(&lightmaps.texture)),
                    layers.as_entire_binding(),
                ],
            ),
            vertices: gpu.buffer(
                &std::mem::take(&mut mesh.corners),
                wgpu::BufferUsages::VERTEX,
            ),
            all_indices: gpu.buffer(&mesh.indices, wgpu::BufferUsages::INDEX),
            seen_indices: (
                gpu.blank_buffer(4 * mesh.indices.len(), wgpu::BufferUsages::INDEX),
                Vec::new(),
            ),
            entities: bsp
                .entities
                .iter()
                .map(|entity| (entity.brush_model().unwrap_or(0), Style::of(entity)))
                .collect(),
            bsp: bsp.clone(),
            visible: Visible::default(),
            tenth: None,
            props: None,
            pictures,
            lightmaps,
            mesh,
            layers,
        }
    }

    /// Puts its sky box, models and sprites on the GPU, unless they are there.
    pub fn dress(&mut self, gpu: &Gpu, layouts: &Layouts, decor: Option<&Arc<Decor>>) {
        let kept = self.props.take();
        self.props = decor.map(|decor| {
            let kept = kept.filter(|props| Arc::ptr_eq(&props.decor, decor));
            kept.unwrap_or_else(|| Props::new(gpu, layouts, &self.bsp, decor))
        });
    }

    fn animate(&mut self, gpu: &Gpu, seconds: f64) {
        let tenth = (seconds * 10.0) as u64;
        if self.tenth.replace(tenth) != Some(tenth) {
            gpu.queue.write_buffer(
                &self.layers,
                0,
                bytemuck::cast_slice(&self.pictures.layers(tenth)),
            );
            self.lightmaps.advance(gpu, &self.bsp, tenth);
        }
    }

    /// The liquid of the world or of an entity at a point.
    fn liquid_at(&self, point: DVec3, placed: &[(usize, DVec3, DQuat)]) -> Option<[f32; 4]> {
        let holds = |model: usize, point: DVec3| {
            Some(self.bsp.hull(model, 0)?.contents(point.to_array()))
                .filter(|&contents| contents != Contents::EMPTY)
        };
        let liquids = placed.iter().filter(|(entity, ..)| {
            self.mesh.models[self.entities[*entity].0]
                .first()
                .is_some_and(|first| first.batch.0 == Finish::Liquid)
        });
        let mut entities = liquids.filter_map(|&(entity, origin, _)| {
            holds(self.entities[entity].0, point - origin)
                .map(|_| Contents(self.bsp.entities[entity].integer("skin")))
        });
        match holds(0, point).or_else(|| entities.next())? {
            Contents::WATER => Some([0.1, 0.22, 0.3, 0.12]),
            Contents::SLIME => Some([0.12, 0.25, 0.05, 0.4]),
            Contents::LAVA => Some([0.8, 0.25, 0.0, 1.5]),
            _ => None,
        }
    }

    pub fn draw(
        &mut self,
        gpu: &Gpu,
        index: usize,
        sight: &Sight,
        lighting: &Lighting,
        list: &mut List,
    ) {
        let (scene, universe) = (sight.scene, sight.scene.moment.universe());
        let (Some(placing), bounds) = (
            sight.placing(Frame::Site(index as u16)),
            Bounds::of(self.bsp.models[0].bounds.map(|corner| corner.as_dvec3())),
        ) else {
            return;
        };
        let (centre, radius) = (
            placing.point(bounds.centre() * MAP_UNIT),
            bounds.size().length() * MAP_UNIT / 2.0,
        );
        let casts_shadow = lighting
            .shadowed
            .is_some_and(|middle| middle.distance(centre) < radius + 2.0 * SHADOW_REACH);
        if !sight.sees(centre, radius + 20.0) && !casts_shadow {
            return;
        }
        self.animate(gpu, scene.seconds);
        let frustum = Frustum::new(sight, &placing);
        let placed: Vec<(usize, DVec3, DQuat)> = universe
            .brush_entities(index, scene.doors.get(index).map_or(&[], Vec::as_slice))
            .collect();
        if bounds.touches(&Bounds::of([frustum.eye])) {
            list.murk = self.liquid_at(frustum.eye, &placed).unwrap_or(list.murk);
        }
        let site = &universe.plan().sites[index];
        let light = match site.location {
            Location::Surface { planet, .. } if !site.is_in_orbit => {
                NIGHT.lerp(DVec3::ONE, lighting.daylight(planet, centre))
            }
            _ => DVec3::ONE,
        };
        let is_plain = light.min_element() > 0.999 && list.murk[3] == 0.0;

        let frozen = scene
            .frozen_pvs
            .filter(|&(site, _)| usize::from(site) == index);
        self.visible.follow(
            &self.bsp,
            &self.mesh,
            frozen.map_or(frustum.eye, |own| own.1),
        );
        if let Some(props) = self.props.as_ref().filter(|_| !scene.hides_models) {
            let is_seen = |bounds: &Bounds| {
                (frustum.span(bounds)).filter(|_| self.visible.reaches(&self.bsp, bounds))
            };
            props.draw(&placing, light, is_seen, list);
        }
        self.seen_indices.1.clear();
        let runs = self
            .visible
            .gather(&self.mesh, &frustum, &mut self.seen_indices.1);
        gpu.queue.write_buffer(
            &self.seen_indices.0,
            0,
            bytemuck::cast_slice(&self.seen_indices.1),
        );
        let world = list.add(placing.object(DVec3::splat(MAP_UNIT), four(light, 1.0)));
        for run in runs {
            let indices = if run.is_gathered {
                &self.seen_indices.0
            } else {
                &self.all_indices
            };
            list.draws.push(Draw {
                span: run.span,
                indices: Some(indices.clone()),
                ..self.run(run.batch, Style::Solid, is_plain, run.range, world)
            });
        }
        if casts_shadow {
            self.cast_shadow(world, list);
        }

        for (entity, origin, rotation) in placed {
            let ((model, style), own) = (
                self.entities[entity],
                placing.then(origin * MAP_UNIT, rotation),
            );
            let bounds = Bounds::of(
                self.bsp.models[model]
                    .bounds
                    .map(|corner| corner.as_dvec3()),
            );
            let in_world = || {
                if rotation == DQuat::IDENTITY {
                    Bounds {
                        min: bounds.min + origin,
                        max: bounds.max + origin,
                    }
                } else {
                    Bounds::of([origin]).grown(bounds.min.abs().max(bounds.max.abs()).length())
                }
            };
            let span = Frustum::new(sight, &own).span(&bounds);
            let Some(span) = span.filter(|_| {
                style != Style::Unseen && self.visible.reaches(&self.bsp, &in_world().grown(1.0))
            }) else {
                continue;
            };
            let tint = if let Style::Blended(shown, hidden) = style {
                four(light * shown, hidden)
            } else {
                four(light, 1.0)
            };
            let object = list.add(own.object(DVec3::splat(MAP_UNIT), tint));
            let clusters = self.mesh.models[model].iter();
            list.draws.extend(clusters.map(|cluster| Draw {
                span,
                ..self.run(
                    cluster.batch,
                    style,
                    is_plain,
                    cluster.indices.clone(),
                    object,
                )
            }));
        }
    }

    fn run(
        &self,
        (finish, array): Batch,
        style: Style,
        is_plain: bool,
        range: Range<u32>,
        object: u32,
    ) -> Draw {
        let sky = self.props.as_ref().and_then(|props| props.sky.as_ref());
        let sky = sky.filter(|_| finish == Finish::Sky);
        let pen = match (finish, style) {
            _ if sky.is_some() => Pen::SkyBox,
            (Finish::Sky, _) => Pen::MapSky,
            (Finish::Liquid, Style::Solid) => Pen::Murky,
            (Finish::Liquid, _) => Pen::Liquid,
            (Finish::Plain, Style::Solid) if is_plain => Pen::Plain,
            (_, Style::Solid) => Pen::Tinted,
            _ => Pen::Glass,
        };
        Draw {
            groups: [
                Some(self.group.clone()),
                Some(sky.unwrap_or(&self.pictures.arrays[array]).clone()),
            ],
            vertices: Some(self.vertices.clone()),
            indices: Some(self.all_indices.clone()),
            ..Draw::new(pen, range, object)
        }
    }

    /// The world's plain faces, which come first in the indices.
    fn cast_shadow(&self, object: u32, list: &mut List) {
        let plain = self.mesh.models[0]
            .iter()
            .take_while(|cluster| cluster.batch.0 == Finish::Plain);
        let draw = Draw::new(
            Pen::BrushShadow,
            0..plain.last().map_or(0, |last| last.indices.end),
            object,
        );
        list.shadows.push(Draw {
            vertices: Some(self.vertices.clone()),
            indices: Some(self.all_indices.clone()),
            ..draw
        });
    }
}
