//! Pictures without a window.

use crate::gpu::{self, Gpu, ViewError};
use crate::renderer::Renderer;
use crate::scene::{Options, Scene};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// Draws scenes into memory. It waits for all the terrain that a view calls for, so a picture
/// depends on its scene alone.
pub struct Studio {
    renderer: Renderer,
}

impl Studio {
    /// On the fastest adapter there is.
    pub fn new(options: Options) -> Result<Self, ViewError> {
        Ok(Self {
            renderer: Renderer::new(Gpu::new(&gpu::instance(), None)?, FORMAT, options, true),
        })
    }

    /// sRGB pixels, row by row from the top.
    pub fn picture(
        &mut self,
        scene: &Scene,
        size @ [width, height]: [u32; 2],
    ) -> Result<Vec<[u8; 3]>, ViewError> {
        let gpu = self.renderer.gpu.clone();
        let longest = gpu.device.limits().max_texture_dimension_2d;
        if size.iter().any(|side| !(1..=longest).contains(side)) {
            return Err(ViewError::Device(format!(
                "a picture's sides must be from 1 to {longest}"
            )));
        }
        let target = gpu.attachment(size, FORMAT, 1, wgpu::TextureUsages::COPY_SRC);
        self.renderer.draw(scene, &target, true)?;

        let row = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.blank_buffer(row as usize * height as usize, wgpu::BufferUsages::MAP_READ);
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let layout = wgpu::TexelCopyBufferLayout {
            offset: 0,
            bytes_per_row: Some(row),
            rows_per_image: None,
        };
        encoder.copy_texture_to_buffer(
            target.as_image_copy(),
            wgpu::TexelCopyBufferInfo {
                buffer: &buffer,
                layout,
            },
            target.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.finish()?;
        let bytes = buffer
            .get_mapped_range(..)
            .map_err(|error| ViewError::Device(error.to_string()))?;
        let rows = bytes
            .chunks(row as usize)
            .flat_map(|row| row.chunks_exact(4).take(width as usize));
        Ok(rows.map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect())
    }
}
