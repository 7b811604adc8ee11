//! From a scene to passes.

use crate::bodies::Bodies;
use crate::gpu::{Gpu, ViewError, whole};
use crate::label::Labels;
use crate::lighting::{self, Lighting, SHADOW_SIDE, View};
use crate::list::{Draw, List, Object, Sight};
use crate::map::Site;
use crate::pipelines::{DEPTH_FORMAT, Layouts, Pen, Pipelines};
use crate::planet::Planets;
use crate::scene::{Options, Scene, Slice};
use crate::sketch::Sketches;
use crate::text::Panels;
use farlands_sim::Universe;
use std::collections::HashMap;
use std::time::{Duration, Instant};
use wgpu::BindingResource::{Sampler, TextureView};

/// Bytes from one slice's [`View`] to the next.
const VIEW_STRIDE: usize = 512;
const MOST_SLICES: usize = 12;
/// What shows where a map has nothing.
const VOID: wgpu::Color = wgpu::Color {
    r: 0.05,
    g: 0.055,
    b: 0.07,
    a: 1.0,
};

/// What has been put on the GPU of one universe.
struct Loaded {
    universe: Universe,
    sites: Vec<Site>,
    planets: Option<Planets>,
}

/// What every draw is bound to.
struct Shared {
    views: wgpu::Buffer,
    objects: wgpu::Buffer,
    samplers: [wgpu::Sampler; 3],
    noise: wgpu::TextureView,
    /// The shadow map, and what stands in for it while it is drawn to.
    shadows: [wgpu::TextureView; 2],
    /// With each of those.
    groups: Vec<wgpu::BindGroup>,
}

impl Shared {
    fn new(gpu: &Gpu) -> Self {
        let smooth = wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        let mut repeating = wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..smooth.clone()
        };
        // In software it would take most of a frame's time.
        repeating.anisotropy_clamp = if gpu.is_software() { 1 } else { 8 };
        let comparing = wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..smooth.clone()
        };
        let noise = gpu.texture([256, 256, 1], 9);
        gpu.fill_mips(&noise, 0, lighting::noise(256));
        Self {
            views: gpu.blank_buffer(VIEW_STRIDE * MOST_SLICES, wgpu::BufferUsages::UNIFORM),
            objects: gpu.blank_buffer(0, wgpu::BufferUsages::STORAGE),
            samplers: [repeating, smooth, comparing]
                .map(|sampler| gpu.device.create_sampler(&sampler)),
            noise: whole(&noise),
            shadows: [SHADOW_SIDE, 1].map(|side| {
                whole(&gpu.attachment(
                    [side; 2],
                    DEPTH_FORMAT,
                    1,
                    wgpu::TextureUsages::TEXTURE_BINDING,
                ))
            }),
            groups: Vec::new(),
        }
    }

    fn upload(&mut self, gpu: &Gpu, layouts: &Layouts, views: &[View], objects: &[Object]) {
        if self.groups.is_empty() || size_of_val(objects) as u64 > self.objects.size() {
            self.objects = gpu.blank_buffer(
                2 * size_of_val(objects) + 64 * size_of::<Object>(),
                wgpu::BufferUsages::STORAGE,
            );
            let one_view = wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                buffer: &self.views,
                offset: 0,
                size: wgpu::BufferSize::new(size_of::<View>() as u64),
            });
            let [repeating, clamped, comparing] = self.samplers.each_ref().map(Sampler);
            let group = |shadow: &wgpu::TextureView| {
                gpu.bind(
                    &layouts.view,
                    &[
                        one_view.clone(),
                        self.objects.as_entire_binding(),
                        repeating.clone(),
                        clamped.clone(),
                        TextureView(&self.noise),
                        TextureView(shadow),
                        comparing.clone(),
                    ],
                )
            };
            self.groups = self.shadows.iter().map(group).collect();
        }
        for (index, view) in views.iter().enumerate() {
            gpu.queue.write_buffer(
                &self.views,
                (index * VIEW_STRIDE) as u64,
                bytemuck::bytes_of(view),
            );
        }
        gpu.queue
            .write_buffer(&self.objects, 0, bytemuck::cast_slice(objects));
    }
}

/// The buffers that go with a picture of one size.
struct Targets {
    size: [u32; 2],
    depth: wgpu::TextureView,
    /// With several samples a pixel, what is drawn to before it is resolved.
    samples: Option<wgpu::TextureView>,
}

pub struct Renderer {
    pub gpu: Gpu,
    layouts: Layouts,
    pipelines: Pipelines,
    shared: Shared,
    targets: Option<Targets>,
    loaded: Option<Loaded>,
    bodies: Bodies,
    sketches: Sketches,
    labels: Labels,
    panels: Panels,
    is_fine: bool,
}

impl Renderer {
    pub fn new(gpu: Gpu, format: wgpu::TextureFormat, options: Options, is_fine: bool) -> Self {
        let is_fine = options.is_fine.unwrap_or(is_fine);
        Self {
            layouts: Layouts::new(&gpu),
            pipelines: Pipelines {
                format,
                samples: if is_fine { 4 } else { 1 },
                depth: options.depth,
                built: HashMap::new(),
            },
            shared: Shared::new(&gpu),
            targets: None,
            loaded: None,
            bodies: Bodies::default(),
            sketches: Sketches::default(),
            labels: Labels::default(),
            panels: Panels::default(),
            is_fine,
            gpu,
        }
    }

    /// Everything that a scene has to draw, in order. The first frame of a universe waits for its terrain.
    fn list(
        &mut self,
        sight: &Sight,
        lighting: &Lighting,
        size: [u32; 2],
        mut waits: bool,
    ) -> List {
        let (gpu, layouts, universe) = (&self.gpu, &self.layouts, sight.scene.moment.universe());
        self.loaded
            .take_if(|loaded| !std::ptr::eq(loaded.universe.plan(), universe.plan()));
        let loaded = self.loaded.get_or_insert_with(|| {
            waits = true;
            Loaded {
                universe: universe.clone(),
                sites: universe
                    .plan()
                    .sites
                    .iter()
                    .map(|site| Site::new(gpu, layouts, &site.bsp))
                    .collect(),
                planets: (!universe.plan().planets.is_empty())
                    .then(|| Planets::new(gpu, layouts, universe, self.is_fine)),
            }
        });
        let mut list = List::default();
        if let Some(planets) = &mut loaded.planets {
            planets.draw(gpu, sight, lighting, waits, &mut list);
        }
        for (index, site) in loaded.sites.iter_mut().enumerate() {
            site.dress(gpu, layouts, sight.scene.decor.get(index));
            site.draw(gpu, index, sight, lighting, &mut list);
        }
        self.bodies.draw(gpu, sight, lighting, &mut list);
        self.sketches.draw(gpu, sight, &mut list);
        self.labels.draw(gpu, layouts, sight, size, &mut list);
        self.panels
            .draw(gpu, layouts, sight.scene.panels, size, &mut list);
        if !matches!(&universe.plan().sites[..], [only] if !only.is_open && loaded.planets.is_none())
        {
            list.draws.push(Draw::new(Pen::Space, 0..3, 0));
        }
        list.sort();
        list
    }

    /// Returns the time that our own code and wgpu's took, which leaves out the driver's drawing.
    pub fn draw(
        &mut self,
        scene: &Scene,
        target: &wgpu::Texture,
        waits: bool,
    ) -> Result<Duration, ViewError> {
        let (started, size) = (Instant::now(), [target.width(), target.height()]);
        let sight = Sight::new(scene, size);
        let lighting = Lighting::new(&sight);
        let list = self.list(&sight, &lighting, size, waits);
        // What could not be made cannot be drawn with.
        self.gpu.check()?;
        let furthest = list
            .draws
            .iter()
            .map(|draw| draw.span[1])
            .filter(|far| far.is_finite())
            .fold(0.0, f64::max);
        let slices = self.pipelines.depth.slices(furthest);
        let view = |slice: &Slice| {
            let mut view = lighting.view;
            view.lens = [
                sight.zoom[0] as f32,
                sight.zoom[1] as f32,
                slice.terms[0],
                slice.terms[1],
            ];
            (view.murk, view.misc[1], view.misc[2]) = (
                list.murk,
                self.pipelines.depth.cleared(),
                (!list.shadows.is_empty()).into(),
            );
            view
        };
        self.shared.upload(
            &self.gpu,
            &self.layouts,
            &slices.iter().map(view).collect::<Vec<_>>(),
            &list.objects,
        );
        list.draws
            .iter()
            .chain(&list.shadows)
            .for_each(|draw| self.pipelines.prepare(draw.pen, &self.gpu, &self.layouts));

        let targets = self
            .targets
            .take()
            .filter(|targets| targets.size == size)
            .unwrap_or_else(|| {
                let attachment = |format: wgpu::TextureFormat| {
                    whole(&self.gpu.attachment(
                        size,
                        format,
                        self.pipelines.samples,
                        wgpu::TextureUsages::empty(),
                    ))
                };
                Targets {
                    size,
                    depth: attachment(DEPTH_FORMAT),
                    samples: self.is_fine.then(|| attachment(self.pipelines.format)),
                }
            });
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if !list.shadows.is_empty() {
            let mut pass = begin(&mut encoder, None, &self.shared.shadows[0], 1.0);
            pass.set_bind_group(0, &self.shared.groups[1], &[0]);
            self.record(&mut pass, list.shadows.iter());
        }
        self.record_slices(&mut encoder, &list, &slices, &targets, &whole(target));
        self.targets = Some(targets);
        let commands = encoder.finish();
        let spent = started.elapsed();
        self.gpu.queue.submit([commands]);
        self.gpu.check().map(|()| spent)
    }

    fn record_slices(
        &self,
        encoder: &mut wgpu::CommandEncoder,
        list: &List,
        slices: &[Slice],
        targets: &Targets,
        picture: &wgpu::TextureView,
    ) {
        for (index, slice) in slices.iter().enumerate() {
            let (is_first, is_last) = (index == 0, index + 1 == slices.len());
            let colour = wgpu::RenderPassColorAttachment {
                view: targets.samples.as_ref().unwrap_or(picture),
                depth_slice: None,
                resolve_target: (is_last && targets.samples.is_some()).then_some(picture),
                ops: wgpu::Operations {
                    load: if is_first {
                        wgpu::LoadOp::Clear(VOID)
                    } else {
                        wgpu::LoadOp::Load
                    },
                    store: wgpu::StoreOp::Store,
                },
            };
            let mut pass = begin(
                encoder,
                Some(colour),
                &targets.depth,
                self.pipelines.depth.cleared(),
            );
            pass.set_bind_group(0, &self.shared.groups[0], &[(index * VIEW_STRIDE) as u32]);
            let is_in_slice = |draw: &&Draw| match draw.pen {
                Pen::Space => is_first,
                Pen::Text => is_last,
                _ => draw.span[0] <= slice.far && draw.span[1] >= slice.near,
            };
            self.record(&mut pass, list.draws.iter().filter(is_in_slice));
        }
    }

    fn record<'a>(&self, pass: &mut wgpu::RenderPass, draws: impl Iterator<Item = &'a Draw>) {
        let mut last: Option<&Draw> = None;
        for draw in draws {
            let same = last.replace(draw).filter(|last| last.pen == draw.pen);
            if same.is_none() {
                pass.set_pipeline(&self.pipelines.built[&draw.pen]);
            }
            for (slot, group) in draw.groups.iter().enumerate().filter(|(slot, group)| {
                group.is_some() && same.is_none_or(|last| last.groups[*slot] != **group)
            }) {
                pass.set_bind_group(slot as u32 + 1, group.as_ref(), &[]);
            }
            if let Some(vertices) = draw
                .vertices
                .as_ref()
                .filter(|_| same.is_none_or(|last| last.vertices != draw.vertices))
            {
                pass.set_vertex_buffer(0, vertices.slice(..));
            }
            if let Some(indices) = draw
                .indices
                .as_ref()
                .filter(|_| same.is_none_or(|last| last.indices != draw.indices))
            {
                pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            }
            match draw.indices {
                Some(_) => pass.draw_indexed(draw.range.clone(), 0, draw.objects.clone()),
                None => pass.draw(draw.range.clone(), draw.objects.clone()),
            }
        }
    }
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    colour: Option<wgpu::RenderPassColorAttachment>,
    depth: &wgpu::TextureView,
    cleared: f32,
) -> wgpu::RenderPass<'a> {
    let (count, depth_ops) = (
        usize::from(colour.is_some()),
        Some(wgpu::Operations {
            load: wgpu::LoadOp::Clear(cleared),
            store: wgpu::StoreOp::Store,
        }),
    );
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: &[colour][..count],
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops,
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
