//! A window that is polled from the caller's loop.

mod events;
mod screen;

use crate::controls::Controls;
use crate::gpu::ViewError;
use crate::scene::{Options, Scene};
use crate::text::Panel;
use events::Desktop;
use screen::Screen;
use std::num::NonZeroU32;
use std::sync::Arc;
use std::time::{Duration, Instant};
use winit::event_loop::EventLoop;
use winit::platform::pump_events::EventLoopExtPumpEvents;
use winit::window::Window as Handle;

/// How long a frame takes that has nothing to draw on, and the least that one of pixels takes.
const IDLE: Duration = Duration::from_millis(8);

type Canvas = softbuffer::Surface<Arc<Handle>, Arc<Handle>>;

/// A window. A program can open only one, and on its main thread.
///
/// It shows either scenes, which need a GPU, or pixels, which do not.
pub struct Window {
    screen: Option<Screen>,
    canvas: Option<(Canvas, Vec<[u8; 4]>)>,
    handle: Arc<Handle>,
    desktop: Desktop,
    events: EventLoop<()>,
    options: Options,
    polled: Instant,
}

fn no_display(error: impl ToString) -> ViewError {
    // winit begins with the place in its own source.
    let message = error.to_string();
    ViewError::NoDisplay(
        message
            .rsplit(": ")
            .next()
            .unwrap_or_default()
            .trim_end_matches('.')
            .into(),
    )
}

impl Window {
    /// `size` is in pixels.
    pub fn open(
        title: &str,
        [width, height]: [u32; 2],
        options: Options,
    ) -> Result<Self, ViewError> {
        let mut events = EventLoop::new().map_err(no_display)?;
        let mut desktop = Desktop::new(
            Handle::default_attributes()
                .with_title(title)
                .with_inner_size(winit::dpi::PhysicalSize::new(width, height)),
        );
        for _ in 0..100 {
            if desktop.window.is_none() {
                events.pump_app_events(Some(IDLE), &mut desktop);
            }
        }
        let handle = desktop
            .window
            .clone()
            .unwrap_or(Err("the desktop does not answer".into()))
            .map_err(no_display)?;
        desktop.size = handle.inner_size().into();
        Ok(Self {
            screen: None,
            canvas: None,
            handle,
            desktop,
            events,
            options,
            polled: Instant::now(),
        })
    }

    /// Changes its title.
    pub fn set_title(&self, title: &str) {
        self.handle.set_title(title);
    }

    /// Sets the yaw and the pitch that the mouse goes on from.
    pub fn look(&mut self, yaw: f32, pitch: f32) {
        self.desktop.keys.look = [yaw.into(), pitch.into()];
    }

    /// What the player has done since the last call, and the seconds since then.
    pub fn poll(&mut self) -> (Controls, f64) {
        self.events
            .pump_app_events(Some(Duration::ZERO), &mut self.desktop);
        let now = Instant::now();
        let seconds = (now - std::mem::replace(&mut self.polled, now)).as_secs_f64();
        (self.desktop.keys.take(seconds), seconds)
    }

    /// Its width and height in pixels, each 1 at least.
    pub fn pixels(&self) -> [u32; 2] {
        self.desktop.size.map(|side| side.max(1))
    }

    /// `None` while nothing of it can be seen.
    fn size(&self) -> Option<[NonZeroU32; 2]> {
        let [width, height] = self.desktop.size.map(NonZeroU32::new);
        Some([width?, height?]).filter(|_| !self.desktop.is_hidden && !self.desktop.is_gone)
    }

    /// Shows a scene. Returns the time that it took to prepare, without the GPU's own; zero if the
    /// window is hidden.
    pub fn draw(&mut self, scene: &Scene) -> Result<Duration, ViewError> {
        if self.screen.is_none() {
            self.screen = Some(Screen::new(&self.handle, self.options)?);
        }
        let drawn = self
            .size()
            .zip(self.screen.as_mut())
            .map(|(size, screen)| screen.draw(&self.handle, size.map(NonZeroU32::get), scene));
        Ok(drawn.transpose()?.flatten().unwrap_or_else(|| {
            std::thread::sleep(IDLE);
            Duration::ZERO
        }))
    }

    /// Shows what `paint` draws, which gets the width and the RGBA pixels. Returns the time that
    /// this took.
    pub fn show(
        &mut self,
        panels: &[Panel],
        paint: impl FnOnce(usize, &mut [[u8; 4]]),
    ) -> Result<Duration, ViewError> {
        if self.canvas.is_none() {
            let context = softbuffer::Context::new(self.handle.clone()).map_err(no_display)?;
            self.canvas = Some((
                softbuffer::Surface::new(&context, self.handle.clone()).map_err(no_display)?,
                Vec::new(),
            ));
        }
        let (started, mut spent) = (Instant::now(), Duration::ZERO);
        if let Some(([width, height], (surface, pixels))) = self.size().zip(self.canvas.as_mut()) {
            pixels.resize(width.get() as usize * height.get() as usize, [0; 4]);
            paint(width.get() as usize, pixels);
            panels
                .iter()
                .for_each(|panel| panel.stamp(width.get() as usize, pixels));
            spent = started.elapsed();
            // A frame that the desktop refuses, as in the middle of a resize, is dropped.
            if let Ok(mut buffer) = surface
                .resize(width, height)
                .and_then(|()| surface.buffer_mut())
            {
                buffer
                    .iter_mut()
                    .zip(&*pixels)
                    .for_each(|(out, &[red, green, blue, _])| {
                        *out = u32::from_be_bytes([0, red, green, blue])
                    });
                _ = buffer.present();
            }
        }
        if !self.options.is_unpaced {
            std::thread::sleep(IDLE.saturating_sub(started.elapsed()));
        }
        Ok(spent)
    }
}
