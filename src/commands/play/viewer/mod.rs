//! `play` with a GPU or a window.

mod game;
mod helm;
mod join;
mod local;
mod pose;
mod raycast;
mod readout;
mod reload;
mod remote;
mod session;

use crate::commands::play::arguments::{Depth, Play, Renderer};
use crate::console::{self, Failure, located};
use crate::world;
use farlands_load::{FileKind, Guard};
use farlands_sim::{Input, TICK};
use farlands_view::{Options, Scene, Studio, ViewError, Window, camera};
use game::Game;
use local::Local;
use raycast::Raycast;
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

fn open(arguments: &Play, guard: &Guard) -> Result<Local, Failure> {
    let options = world::options(
        &arguments.run,
        &arguments.world,
        arguments.renderer == Renderer::Gpu,
    );
    let mut world = world::open(arguments.path(), &options)?;
    guard.recheck()?;
    for _ in 0..arguments.ticks {
        world.script.direct(&mut world.sim);
        world
            .sim
            .step()
            .map_err(|error| Failure::input(located(arguments.path(), 0, &error)))?;
    }
    Ok(Local::new(world, options))
}

pub fn screenshot(arguments: &Play, picture: &Path) -> Result<(), Failure> {
    let guard = arguments.replace.guard();
    guard.spare(arguments.path());
    let output = guard.named(picture, FileKind::Png)?;
    if !FileKind::Png.names(picture) {
        return Err(Failure::call(located(
            picture,
            0,
            &"the picture is a PNG; end its name with .png",
        )));
    }
    let mut game = open(arguments, &guard)?;
    let mut studio = Studio::new(options(arguments))?;
    let glimpse = game.advance(0.0, Input::default())?;
    let eye = match (pose::asked_for(arguments, &glimpse)?, glimpse.player()) {
        (Some(eye), _) => eye,
        (None, Some(player)) => camera::eyes_of(player, &pose::resting(player)),
        (None, None) => pose::overview(&glimpse.moment),
    };
    let sketches = game.sketches();
    let mut scene = Scene::new(&glimpse.moment, eye);
    (scene.seconds, scene.doors) = (glimpse.ticks * TICK, &glimpse.doors);
    (scene.bodies, scene.sketches) = (&glimpse.bodies, &sketches);
    // One who has only been added for the spawn's sake is no part of the world.
    scene.hidden = glimpse
        .player
        .filter(|_| arguments.eye.is_none() || !FileKind::Universe.names(arguments.path()));
    scene.field_of_view = arguments.fov.into();
    output.save_png(arguments.size, &studio.picture(&scene, arguments.size)?)?;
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
    let game: Box<dyn Game> = match &arguments.connect {
        Some(address) => Box::new(Remote::join(
            address,
            arguments.password.as_deref(),
            arguments.name.as_deref(),
        )?),
        None => Box::new(open(arguments, &arguments.replace.guard())?),
    };
    let window = Window::open("Farlands", arguments.size, options(arguments))?;
    Session::new(window, game, raycast).run(arguments)
}
