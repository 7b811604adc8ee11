//! `play` with a GPU or a window.

mod game;
mod helm;
mod join;
mod local;
mod opener;
mod overlays;
mod pose;
mod raycast;
mod readout;
mod reload;
mod remote;
mod session;

use crate::commands::play::arguments::{Depth, Play, Renderer};
use crate::console::{self, Failure, located};
use crate::watcher::Watcher;
use farlands_compile::Stop;
use farlands_load::{FileKind, Guard};
use farlands_sim::{Input, TICK};
use farlands_view::{Options, Scene, Studio, ViewError, Window, camera};
use game::Game;
use local::Local;
use opener::Opener;
use overlays::Overlays;
use raycast::Raycast;
use reload::Watch;
use remote::Remote;
use session::Session;
use std::path::Path;

impl From<ViewError> for Failure {
    fn from(error: ViewError) -> Self {
        Self::input(error.to_string())
    }
}

fn options(arguments: &Play) -> Options {
    let mut options = Options::default();
    options.depth = match arguments.depth {
        Depth::Reversed => farlands_view::Depth::Reversed,
        Depth::Sliced => farlands_view::Depth::Sliced,
        Depth::Ordinary => farlands_view::Depth::Ordinary,
    };
    options.is_unpaced = arguments.frames.is_some();
    options
}

/// A window starts with a draft and follows the files; a picture waits for the world in full.
fn open(arguments: &Play, opener: Opener, guard: &Guard) -> Result<Local, Failure> {
    let (has_window, stamp) = (arguments.screenshot.is_none(), reload::stamp(&opener.path));
    // Frames are timed on the world as it will stay.
    let is_draft = has_window && arguments.frames.is_none();
    let watcher = Watcher::new(&opener.path);
    let opened = opener.open(is_draft, Vec::new(), Stop::default(), |event| {
        watcher.watch(event)
    });
    watcher.finish();
    let mut opened = opened?;
    for level in &opened.world.levels {
        console::tell(&level.path, &level.notes);
    }
    opened.tell();
    let world = &mut opened.world;
    guard.recheck()?;
    for _ in 0..arguments.ticks {
        world.script.direct(&mut world.sim);
        world
            .sim
            .step()
            .map_err(|error| Failure::input(located(arguments.path(), 0, &error)))?;
    }
    let watch = has_window.then(|| Watch::new(opener, stamp, &opened));
    Ok(Local::new(opened, watch))
}

pub fn screenshot(arguments: &Play, picture: &Path) -> Result<(), Failure> {
    let guard = arguments.flags.replace.guard();
    guard.spare(arguments.path());
    let output = guard.named(picture, FileKind::Png)?;
    if !FileKind::Png.names(picture) {
        return Err(Failure::call(located(
            picture,
            0,
            &"the picture is a PNG; end its name with .png",
        )));
    }
    let mut game = open(arguments, Opener::new(arguments)?, &guard)?;
    let mut studio = Studio::new(options(arguments))?;
    let glimpse = game.advance(0.0, Input::default())?;
    let eye = match (pose::asked_for(arguments, &glimpse)?, glimpse.player()) {
        (Some(eye), _) => eye,
        (None, Some(player)) => camera::eyes_of(player, &pose::resting(player)),
        (None, None) => pose::overview(&glimpse.moment),
    };
    let mut overlays = Overlays::new(arguments, false);
    overlays.adopt(glimpse.moment.universe(), game.opened());
    let mut scene = Scene::new(&glimpse.moment, eye);
    (scene.seconds, scene.doors) = (glimpse.ticks * TICK, &glimpse.doors);
    scene.bodies = &glimpse.bodies;
    // One who has only been added for the spawn's sake is no part of the world.
    scene.hidden = glimpse
        .player
        .filter(|_| arguments.eye.is_none() || !FileKind::Universe.names(arguments.path()));
    scene.field_of_view = arguments.fov.into();
    let mut extras = overlays.extras(&scene, arguments.size);
    extras.sketches.extend(game.sketches());
    (scene.sketches, scene.panels) = (&extras.sketches, &extras.panels);
    overlays.dress(&mut scene, &extras);
    output.save_png(arguments.size, &studio.picture(&scene, arguments.size)?)?;
    extras
        .panels
        .iter()
        .for_each(|panel| console::print(&panel.text));
    console::print(&format!(
        "{}: {} x {} pixels",
        picture.display(),
        arguments.size[0],
        arguments.size[1]
    ));
    Ok(())
}

pub fn play(arguments: &Play) -> Result<(), Failure> {
    let raycast = (arguments.renderer == Renderer::Raycast)
        .then(|| Raycast::open(arguments))
        .transpose()?;
    let mut is_lone_map = false;
    let game: Box<dyn Game> = match &arguments.connect {
        Some(address) => Box::new(Remote::join(address, arguments)?),
        None => {
            let opener = Opener::new(arguments)?;
            is_lone_map = opener.is_lone_map();
            Box::new(open(arguments, opener, &arguments.flags.replace.guard())?)
        }
    };
    let window = Window::open("Farlands", arguments.size, options(arguments))?;
    Session::new(
        window,
        game,
        raycast,
        Overlays::new(arguments, is_lone_map),
        is_lone_map,
    )
    .run(arguments)
}
