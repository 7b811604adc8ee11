//! What the desktop tells a window.

use crate::controls::{Command, Keys};
use std::sync::Arc;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, MouseScrollDelta, WindowEvent};
use winit::event_loop::ActiveEventLoop;
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::{CursorGrabMode, Window, WindowAttributes, WindowId};

/// Pixels of a touchpad's scrolling that count as a notch of a wheel.
const NOTCH: f64 = 40.0;
/// An X server reports each motion twice to a window that holds the mouse: for the grab, and for the
/// root window.
const MOTION_ECHOES: bool = cfg!(all(unix, not(target_os = "macos")));

pub struct Desktop {
    pub attributes: WindowAttributes,
    pub window: Option<Result<Arc<Window>, String>>,
    pub keys: Keys,
    /// As last reported; asking a window that is gone would panic.
    pub size: [u32; 2],
    pub is_hidden: bool,
    pub is_gone: bool,
    has_mouse: bool,
    /// The last motion, until its echo has come.
    echo: Option<(f64, f64)>,
    scrolled: f64,
}

impl Desktop {
    pub fn new(attributes: WindowAttributes) -> Self {
        Self {
            attributes,
            window: None,
            keys: Keys::default(),
            size: [0; 2],
            is_hidden: false,
            is_gone: false,
            has_mouse: false,
            echo: None,
            scrolled: 0.0,
        }
    }

    fn hold_mouse(&mut self, holds: bool) {
        let Some(Ok(window)) = &self.window else {
            return;
        };
        // Each platform has only one of the two ways to hold it.
        let modes: &[CursorGrabMode] = if holds {
            &[CursorGrabMode::Locked, CursorGrabMode::Confined]
        } else {
            &[CursorGrabMode::None]
        };
        self.has_mouse = modes
            .iter()
            .any(|&mode| window.set_cursor_grab(mode).is_ok())
            && holds;
        window.set_cursor_visible(!self.has_mouse);
    }
}

impl ApplicationHandler for Desktop {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.window.get_or_insert_with(|| {
            event_loop
                .create_window(self.attributes.clone())
                .map(Arc::new)
                .map_err(|error| error.to_string())
        });
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => {
                self.is_gone = true;
                self.keys.commands.push(Command::Quit);
            }
            WindowEvent::Resized(size) => self.size = [size.width, size.height],
            WindowEvent::Occluded(is_hidden) => self.is_hidden = is_hidden,
            WindowEvent::Focused(false) => {
                self.keys.release_all();
                self.hold_mouse(false);
            }
            WindowEvent::MouseInput { state, .. } if state.is_pressed() => self.hold_mouse(true),
            WindowEvent::MouseWheel { delta, .. } => {
                self.scrolled += match delta {
                    MouseScrollDelta::LineDelta(_, lines) => lines.into(),
                    MouseScrollDelta::PixelDelta(pixels) => pixels.y / NOTCH,
                };
                self.keys
                    .commands
                    .push(Command::Speed(self.scrolled as i32));
                self.scrolled = self.scrolled.fract();
            }
            WindowEvent::KeyboardInput {
                event,
                is_synthetic,
                ..
            } if !(event.repeat || is_synthetic && event.state.is_pressed()) => {
                match event.physical_key {
                    PhysicalKey::Code(KeyCode::Escape)
                        if event.state.is_pressed() && self.has_mouse =>
                    {
                        self.hold_mouse(false)
                    }
                    PhysicalKey::Code(KeyCode::Escape) if event.state.is_pressed() => {
                        self.keys.commands.push(Command::Quit)
                    }
                    PhysicalKey::Code(key) => self.keys.change(key, event.state.is_pressed()),
                    PhysicalKey::Unidentified(_) => {}
                }
            }
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let (DeviceEvent::MouseMotion { delta }, true) = (event, self.has_mouse)
            && self.echo.take() != Some(delta)
        {
            self.echo = MOTION_ECHOES.then_some(delta);
            self.keys.move_mouse(delta);
        }
    }
}
