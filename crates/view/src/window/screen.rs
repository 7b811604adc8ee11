//! A window's surface on the GPU.

use crate::gpu::{self, Gpu, ViewError};
use crate::renderer::Renderer;
use crate::scene::{Options, Scene};
use std::sync::Arc;
use std::time::{Duration, Instant};
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

/// How long a surface is made anew before that is given up. A change of display takes a second or two.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Screen {
    instance: wgpu::Instance,
    /// `None` from when it is lost until there is a new one.
    surface: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_stale: bool,
    /// When the surface began to fail, if it has not worked since.
    failing_since: Option<Instant>,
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
            failing_since: None,
        })
    }

    /// Drops the surface for the next frame to make anew, unless that cannot help or has not.
    fn fail(&mut self, fault: ViewError) -> Result<Option<Duration>, ViewError> {
        self.surface = None;
        let since = self.failing_since.get_or_insert_with(Instant::now);
        match fault.is_final() || since.elapsed() > PATIENCE {
            true => Err(fault),
            false => Ok(None),
        }
    }

    /// `None` if there was nothing to draw on, which the next frame will try to mend.
    pub fn draw(
        &mut self,
        window: &Arc<Window>,
        size: [u32; 2],
        scene: &Scene,
    ) -> Result<Option<Duration>, ViewError> {
        let gpu = self.renderer.gpu.clone();
        gpu.check()?;
        if self.surface.is_none() {
            (self.surface, self.is_stale) =
                (self.instance.create_surface(window.clone()).ok(), true);
        }
        let Some(surface) = &self.surface else {
            return self.fail(ViewError::Device(
                "the window gives nothing to draw on".into(),
            ));
        };
        let size = size.map(|side| side.min(gpu.device.limits().max_texture_dimension_2d));
        if std::mem::take(&mut self.is_stale)
            || size != [self.configuration.width, self.configuration.height]
        {
            [self.configuration.width, self.configuration.height] = size;
            surface.configure(&gpu.device, &self.configuration);
            if let Err(fault) = gpu.check() {
                return self.fail(fault);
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
                let fault = gpu.check().err();
                return self.fail(fault.unwrap_or(ViewError::Device("its surface is lost".into())));
            }
        };
        self.failing_since = None;
        let spent = self.renderer.draw(scene, &frame.texture, false)?;
        window.pre_present_notify();
        gpu.queue.present(frame);
        Ok(Some(spent))
    }
}
