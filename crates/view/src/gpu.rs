//! The device, and the few ways in which we fill it.

use bytemuck::Pod;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, PoisonError};

/// Why nothing can be drawn.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ViewError {
    /// There is no desktop, or it gave no window.
    #[error(
        "cannot open a window ({0}). On Linux, start it from a desktop with X11 or XWayland, or under xvfb-run; --screenshot needs no window"
    )]
    NoDisplay(String),
    /// There is no driver.
    #[error(
        "no GPU was found for Vulkan, Direct3D 12 or Metal. Install your card's driver, or Mesa's software driver lavapipe (on Debian and Ubuntu: apt install mesa-vulkan-drivers). Grids can do without, by --renderer raycast"
    )]
    NoAdapter,
    /// The driver refused something.
    #[error("the GPU has failed ({0}); try a smaller --size, or update its driver")]
    Device(String),
    /// The driver has been reset, or the card removed.
    #[error(
        "the GPU has been lost ({0}), as when its driver crashes or is updated; start again, and if it recurs update the driver"
    )]
    Lost(String),
    /// There is no room for the scene.
    #[error(
        "the GPU is out of memory; close other programs that use it, or try a smaller --size or a part of the world"
    )]
    OutOfMemory,
}

impl ViewError {
    /// Whether nothing more can be drawn with this device, however it is asked.
    pub(crate) fn is_final(&self) -> bool {
        matches!(self, Self::Lost(_) | Self::OutOfMemory)
    }
}

#[derive(Clone)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub adapter: wgpu::Adapter,
    /// The first that has not been reported, or one that is final.
    fault: Arc<Mutex<Option<ViewError>>>,
}

pub fn instance() -> wgpu::Instance {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    wgpu::Instance::new(descriptor.with_env())
}

impl Gpu {
    pub fn new(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface>,
    ) -> Result<Self, ViewError> {
        let wishes = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = pollster::block_on(instance.request_adapter(&wishes))
            .map_err(|_| ViewError::NoAdapter)?;
        let wishes = wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        };
        let (device, queue) = pollster::block_on(adapter.request_device(&wishes))
            .map_err(|error| ViewError::Device(error.to_string()))?;
        let fault = Arc::new(Mutex::new(None::<ViewError>));
        let [errors, losses] = [fault.clone(), fault.clone()].map(|fault| {
            move |error: ViewError| {
                let mut kept = fault.lock().unwrap_or_else(PoisonError::into_inner);
                if (kept.as_ref()).is_none_or(|kept| error.is_final() && !kept.is_final()) {
                    *kept = Some(error);
                }
            }
        });
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| match error {
            wgpu::Error::OutOfMemory { .. } => errors(ViewError::OutOfMemory),
            other => errors(ViewError::Device(one_line(&other.to_string()))),
        }));
        device.set_device_lost_callback(move |reason, message| {
            losses(match one_line(&message) {
                // wgpu gives up a device on which an allocation has failed.
                message if message.eq_ignore_ascii_case("out of memory") => ViewError::OutOfMemory,
                message if message.is_empty() => {
                    ViewError::Lost(format!("{reason:?}").to_lowercase())
                }
                message => ViewError::Lost(message),
            });
        });
        Ok(Self {
            device,
            queue,
            adapter,
            fault,
        })
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    /// wgpu reports faults apart from the calls that cause them. A final one it reports only once, so
    /// that is kept for every later call.
    pub fn check(&self) -> Result<(), ViewError> {
        let mut kept = self.fault.lock().unwrap_or_else(PoisonError::into_inner);
        let passing = kept.take_if(|fault| !fault.is_final());
        passing.or_else(|| kept.clone()).map_or(Ok(()), Err)
    }

    /// Waits until the GPU has done all that it was given.
    pub fn finish(&self) -> Result<(), ViewError> {
        let earlier = self.check();
        if earlier.as_ref().is_err_and(ViewError::is_final) {
            return earlier;
        }
        // wgpu panics if the device is lost while it waits. That is told like any other loss.
        let wait = || self.device.poll(wgpu::PollType::wait_indefinitely());
        let waited = catch_unwind(AssertUnwindSafe(wait));
        self.check().and(earlier)?;
        let waited = waited.map_err(|_| ViewError::Lost("it stopped while drawing".into()))?;
        (waited.map(drop)).map_err(|error| ViewError::Device(error.to_string()))
    }

    /// If it cannot be made, [`Gpu::check`] says so. Mapping it at once would panic instead.
    pub fn buffer<T: Pod>(&self, items: &[T], usage: wgpu::BufferUsages) -> wgpu::Buffer {
        let buffer = self.blank_buffer(size_of_val(items), usage);
        (self.queue).write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }

    /// It has some bytes at least, as an empty one cannot be bound.
    pub fn blank_buffer(&self, bytes: usize, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: bytes.max(64) as u64,
            usage: usage | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        })
    }

    pub fn texture(&self, [width, height, layers]: [u32; 3], mips: u32) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: layers,
            },
            mip_level_count: mips,
            ..described(
                wgpu::TextureFormat::Rgba8Unorm,
                wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
            )
        })
    }

    pub fn attachment(
        &self,
        [width, height]: [u32; 2],
        format: wgpu::TextureFormat,
        samples: u32,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            size: wgpu::Extent3d {
                width,
                height,
                depth_or_array_layers: 1,
            },
            sample_count: samples,
            ..described(format, usage | wgpu::TextureUsages::RENDER_ATTACHMENT)
        })
    }

    /// Writes whole rows, from the top.
    pub fn fill(&self, texture: &wgpu::Texture, layer: u32, mip_level: u32, pixels: &[[u8; 4]]) {
        let width = (texture.width() >> mip_level).max(1);
        self.queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                mip_level,
                origin: wgpu::Origin3d {
                    x: 0,
                    y: 0,
                    z: layer,
                },
                ..texture.as_image_copy()
            },
            pixels.as_flattened(),
            wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(4 * width),
                rows_per_image: None,
            },
            wgpu::Extent3d {
                width,
                height: pixels.len() as u32 / width,
                depth_or_array_layers: 1,
            },
        );
    }

    /// Writes a layer and all its mips.
    pub fn fill_mips(&self, texture: &wgpu::Texture, layer: u32, mut pixels: Vec<[u8; 4]>) {
        let mut width = texture.width() as usize;
        for mip in 0..texture.mip_level_count() {
            self.fill(texture, layer, mip, &pixels);
            let (height, half) = (pixels.len() / width, (width / 2).max(1));
            let mean = |index: usize| {
                let at = |x: usize, y: usize| {
                    pixels[(2 * (index / half) + y).min(height - 1) * width
                        + (2 * (index % half) + x).min(width - 1)]
                };
                let four = [at(0, 0), at(1, 0), at(0, 1), at(1, 1)];
                [0, 1, 2, 3].map(|channel| {
                    ((four
                        .iter()
                        .map(|pixel| u16::from(pixel[channel]))
                        .sum::<u16>()
                        + 2)
                        / 4) as u8
                })
            };
            (pixels, width) = ((0..half * (height / 2).max(1)).map(mean).collect(), half);
        }
    }

    /// Bindings are numbered in order.
    pub fn bind(
        &self,
        layout: &wgpu::BindGroupLayout,
        resources: &[wgpu::BindingResource],
    ) -> wgpu::BindGroup {
        let entries: Vec<wgpu::BindGroupEntry> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry {
                binding,
                resource: resource.clone(),
            })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}

/// wgpu's messages are trees of causes, of which the last says most.
fn one_line(message: &str) -> String {
    let last = message
        .lines()
        .map(str::trim)
        .rfind(|line| !line.is_empty());
    last.unwrap_or_default().into()
}

pub fn layered(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor {
        dimension: Some(wgpu::TextureViewDimension::D2Array),
        ..Default::default()
    })
}

fn described(
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d::default(),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

pub fn whole(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs a GPU or lavapipe"]
    fn a_lost_device_is_an_error_at_every_later_call() {
        let gpu = Gpu::new(&instance(), None).unwrap();
        gpu.device.destroy();
        gpu.buffer(&[0_u32; 64], wgpu::BufferUsages::VERTEX);
        for _ in 0..3 {
            let outcome = gpu.finish();
            assert!(matches!(outcome, Err(ViewError::Lost(_))), "{outcome:?}");
        }
    }

    #[test]
    #[ignore = "needs a GPU or lavapipe"]
    fn a_buffer_that_cannot_be_made_is_an_error() {
        let gpu = Gpu::new(&instance(), None).unwrap();
        // No buffer can be both read and written by mapping.
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::MAP_WRITE;
        gpu.buffer(&[0_u32; 64], usage);
        assert!(gpu.check().is_err() && gpu.check().is_ok());
        gpu.blank_buffer(1 << 50, wgpu::BufferUsages::VERTEX);
        assert!(gpu.check().is_err());
    }
}
