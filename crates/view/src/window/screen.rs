//! A window's surface on the GPU.

use crate::gpu::{self, Gpu, ViewError};
use crate::renderer::Renderer;
use crate::scene::{Options, Scene};
use std::sync::Arc;
use std::time::Duration;
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

pub struct Screen {
    instance: wgpu::Instance,
    /// `None` from when it is lost until there is a new one.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_stale: bool,
    renderer: Renderer,
}

impl Screen {
    pub fn new(window: &Arc<Window>, options: Options) -> Result<Self, ViewError> {
        let instance = gpu::instance();
        let surface = instance
            .create_surface(window.clone())
            .map_err(|_| ViewError::NoAdapter)?;
        let gpu = Gpu::new(&instance, Some(&surface))?;
        let mut configuration = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .ok_or(ViewError::NoAdapter)?;
        // The shaders write sRGB themselves.
        let is_plain = |format: &wgpu::TextureFormat| {
            matches!(
                format,
                wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm
            )
        };
        configuration.format = surface
            .get_capabilities(&gpu.adapter)
            .formats
            .into_iter()
            .find(is_plain)
            .unwrap_or(configuration.format);
        configuration.present_mode = if options.is_unpaced {
            wgpu::PresentMode::AutoNoVsync
        } else {
            wgpu::PresentMode::AutoVsync
        };
        let is_fine = !gpu.is_software();
        Ok(Self {
            renderer: Renderer::new(gpu, configuration.format, options, is_fine),
            instance,
            surface: Some(surface),
            configuration,
            is_stale: true,
        })
    }

    /// `None` if there was nothing to draw on, which the next frame will try to mend.
    pub fn draw(
        &mut self,
        window: &Arc<Window>,
        size: [u32; 2],
        scene: &Scene,
    ) -> Result<Option<Duration>, ViewError> {
        let gpu = self.renderer.gpu.clone();
        if self.surface.is_none() {
            (self.surface, self.is_stale) =
                (self.instance.create_surface(window.clone()).ok(), true);
        }
        let Some(surface) = &self.surface else {
            return Ok(None);
        };
        let size = size.map(|side| side.min(gpu.device.limits().max_texture_dimension_2d));
        if std::mem::take(&mut self.is_stale)
            || size != [self.configuration.width, self.configuration.height]
        {
            [self.configuration.width, self.configuration.height] = size;
            surface.configure(&gpu.device, &self.configuration);
            if gpu.check().is_err() {
                self.surface = None;
                return Ok(None);
            }
        }
        let frame = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(frame) => frame,
            CurrentSurfaceTexture::Suboptimal(frame) => {
                self.is_stale = true;
                frame
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Outdated => {
                self.is_stale = true;
                return Ok(None);
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.surface = None;
                _ = gpu.check();
                return Ok(None);
            }
        };
        let spent = self.renderer.draw(scene, &frame.texture, false)?;
        window.pre_present_notify();
        gpu.queue.present(frame);
        Ok(Some(spent))
    }
}
