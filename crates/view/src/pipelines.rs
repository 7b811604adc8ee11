//! Each way of drawing, built when it is first needed.

use crate::gpu::Gpu;
use crate::scene::Depth;
use std::collections::HashMap;
use wgpu::{BindingType, VertexFormat};

pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// In the order in which they are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Pen {
    Model,
    /// Brushes with nothing special about them.
    Plain,
    /// Brushes with holes, at dusk or seen through a liquid.
    Tinted,
    /// A liquid that cannot be seen through.
    Murky,
    /// A map's studio models and sprites.
    Prop,
    MapSky,
    SkyBox,
    Terrain,
    Solid,
    Space,
    Glass,
    Liquid,
    /// Props that are seen through, or only add light.
    Glow,
    Film,
    Lines,
    LinesOnTop,
    Text,
    BrushShadow,
    ModelShadow,
}

const BRUSH: &[VertexFormat] = &[
    VertexFormat::Float32x3,
    VertexFormat::Float32x4,
    VertexFormat::Uint32,
];
const MODEL: &[VertexFormat] = &[
    VertexFormat::Float32x3,
    VertexFormat::Snorm8x4,
    VertexFormat::Unorm8x4,
];
const POST: &[VertexFormat] = &[
    VertexFormat::Float32x4,
    VertexFormat::Float32x4,
    VertexFormat::Float32x2,
    VertexFormat::Snorm8x4,
    VertexFormat::Snorm8x4,
];
const PROP: &[VertexFormat] = &[VertexFormat::Float32x3, VertexFormat::Float32x3];
const POINT: &[VertexFormat] = &[VertexFormat::Float32x3];

const COMMON: &str = include_str!("shaders/common.wgsl");
const MAP: &str = include_str!("shaders/map.wgsl");
const PROPS: &str = include_str!("shaders/prop.wgsl");
const PLANET: &str = include_str!("shaders/planet.wgsl");
const SPACE: &str = include_str!("shaders/space.wgsl");
const BODIES: &str = include_str!("shaders/model.wgsl");

impl Pen {
    /// Whether what it draws is seen through, and so must be drawn from far to near.
    pub fn is_sorted(self) -> bool {
        matches!(self, Self::Glass | Self::Liquid | Self::Glow)
    }

    /// Its shader, the entry points in that, and its vertices.
    fn program(
        self,
    ) -> (
        &'static str,
        &'static str,
        Option<&'static str>,
        &'static [VertexFormat],
    ) {
        match self {
            Self::Model => (BODIES, "model_vertex", Some("model"), MODEL),
            Self::Plain => (MAP, "plain_vertex", Some("plain"), BRUSH),
            Self::Tinted => (MAP, "tinted_vertex", Some("tinted"), BRUSH),
            Self::Glass => (MAP, "tinted_vertex", Some("blended"), BRUSH),
            Self::Murky | Self::Liquid => (MAP, "tinted_vertex", Some("liquid"), BRUSH),
            Self::MapSky => (MAP, "sky_vertex", Some("sky"), BRUSH),
            Self::SkyBox => (MAP, "sky_vertex", Some("sky_box"), BRUSH),
            Self::Prop => (PROPS, "prop_vertex", Some("prop"), PROP),
            Self::Glow => (PROPS, "prop_vertex", Some("glow"), PROP),
            Self::Terrain => (PLANET, "terrain_vertex", Some("terrain"), POST),
            Self::Space => (SPACE, "space_vertex", Some("space"), &[]),
            Self::Solid | Self::Film | Self::Lines | Self::LinesOnTop => {
                (BODIES, "sketch_vertex", Some("sketch"), POINT)
            }
            Self::Text => (BODIES, "panel_vertex", Some("text"), &[]),
            Self::BrushShadow => (MAP, "shadow_vertex", None, BRUSH),
            Self::ModelShadow => (MAP, "shadow_vertex", None, MODEL),
        }
    }
}

pub struct Layouts {
    pub view: wgpu::BindGroupLayout,
    pub map: wgpu::BindGroupLayout,
    pub pictures: wgpu::BindGroupLayout,
    pub planet: wgpu::BindGroupLayout,
    pub panel: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(gpu: &Gpu) -> Self {
        let layout = |kinds: &[BindingType]| {
            let entry = |(binding, &ty): (u32, &BindingType)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            };
            let entries: Vec<wgpu::BindGroupLayoutEntry> = (0..).zip(kinds).map(entry).collect();
            gpu.device
                .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                    label: None,
                    entries: &entries,
                })
        };
        let buffer = |ty: wgpu::BufferBindingType, has_dynamic_offset: bool| BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = |sample_type: wgpu::TextureSampleType,
                       view_dimension: wgpu::TextureViewDimension| {
            BindingType::Texture {
                sample_type,
                view_dimension,
                multisampled: false,
            }
        };
        let (colours, flat) = (
            wgpu::TextureSampleType::Float { filterable: true },
            wgpu::TextureViewDimension::D2,
        );
        let (storage, sampler) = (
            buffer(wgpu::BufferBindingType::Storage { read_only: true }, false),
            BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
        );
        Self {
            view: layout(&[
                buffer(wgpu::BufferBindingType::Uniform, true),
                storage,
                sampler,
                sampler,
                texture(colours, flat),
                texture(wgpu::TextureSampleType::Depth, flat),
                BindingType::Sampler(wgpu::SamplerBindingType::Comparison),
            ]),
            map: layout(&[texture(colours, flat), storage]),
            pictures: layout(&[texture(colours, wgpu::TextureViewDimension::D2Array)]),
            planet: layout(&[buffer(wgpu::BufferBindingType::Uniform, false)]),
            panel: layout(&[texture(colours, flat)]),
        }
    }
}

pub struct Pipelines {
    pub format: wgpu::TextureFormat,
    pub samples: u32,
    pub depth: Depth,
    pub built: HashMap<Pen, wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn prepare(&mut self, pen: Pen, gpu: &Gpu, layouts: &Layouts) {
        if !self.built.contains_key(&pen) {
            self.built.insert(pen, self.build(pen, gpu, layouts));
        }
    }

    fn build(&self, pen: Pen, gpu: &Gpu, layouts: &Layouts) -> wgpu::RenderPipeline {
        use wgpu::CompareFunction::{Always, GreaterEqual, LessEqual};
        let (source, vertex, fragment, formats) = pen.program();
        let module = gpu
            .device
            .create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl([COMMON, source].concat().into()),
            });
        let (is_shadow, mut array_stride) = (fragment.is_none(), 0);
        let attribute = |(shader_location, &format): (u32, &VertexFormat)| {
            array_stride += format.size();
            wgpu::VertexAttribute {
                format,
                offset: array_stride - format.size(),
                shader_location,
            }
        };
        let attributes: Vec<wgpu::VertexAttribute> = (0..).zip(formats).map(attribute).collect();
        let buffers = [Some(wgpu::VertexBufferLayout {
            array_stride,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &attributes,
        })];
        let groups = match pen {
            Pen::Terrain => vec![&layouts.view, &layouts.planet],
            Pen::Text | Pen::Prop | Pen::Glow => vec![&layouts.view, &layouts.panel],
            _ if formats == BRUSH && !is_shadow => {
                vec![&layouts.view, &layouts.map, &layouts.pictures]
            }
            _ => vec![&layouts.view],
        };
        let groups: Vec<Option<&wgpu::BindGroupLayout>> = groups.into_iter().map(Some).collect();
        let layout = gpu
            .device
            .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: &groups,
                immediate_size: 0,
            });
        let is_opaque = pen < Pen::Space || is_shadow;
        let blend = (pen > Pen::Space).then_some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets = [Some(wgpu::ColorTargetState {
            format: self.format,
            blend,
            write_mask: wgpu::ColorWrites::ALL,
        })];
        let is_one_sided = !is_shadow && formats != POINT && !formats.is_empty();
        let compare = match pen {
            Pen::LinesOnTop | Pen::Text => Always,
            _ if is_shadow || self.depth == Depth::Ordinary => LessEqual,
            _ => GreaterEqual,
        };
        gpu.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: None,
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(vertex),
                    compilation_options: Default::default(),
                    buffers: &buffers[..usize::from(!formats.is_empty())],
                },
                primitive: wgpu::PrimitiveState {
                    topology: if matches!(pen, Pen::Lines | Pen::LinesOnTop) {
                        wgpu::PrimitiveTopology::LineList
                    } else {
                        wgpu::PrimitiveTopology::TriangleList
                    },
                    cull_mode: is_one_sided.then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(is_opaque),
                    depth_compare: Some(compare),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: if is_shadow { 1 } else { self.samples },
                    ..Default::default()
                },
                fragment: fragment.map(|entry| wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(entry),
                    compilation_options: Default::default(),
                    targets: &targets,
                }),
                multiview_mask: None,
                cache: None,
            })
    }
}
