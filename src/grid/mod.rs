//! The commands on a grid.

mod report;

use crate::arguments::{Compile, Convert, Inspect, Play, WorldFlags, numbers};
use crate::console::{self, Failure, counted, located};
use crate::convert::write_map;
use crate::job::{Job, Task};
use clap::Args;
use farlands_goldsrc::limits::Target;
use farlands_grid::read::Role;
use farlands_grid::{Camera, Placement, Raycaster};
use farlands_load::grid::{GridFile, GridOptions, is_grid, load_grid};
use farlands_load::{FileKind, LoadError};
use std::path::{Path, PathBuf};

/// Map units from the floor to a standing player's eye.
const EYE_HEIGHT: f64 = 64.0;

/// The options of every command that takes a grid.
#[derive(Args, Clone, Default)]
pub struct GridFlags {
    /// The level of a Wolfenstein 3D GAMEMAPS, by its number from 1 or its name [default: the first]
    #[arg(long, value_name = "N")]
    level: Option<String>,
    /// That game's palette: 768 bytes, a JASC .pal or GAMEPAL.OBJ
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// What a layer of a .tmx is for, such as "Tile Layer 1=walls"; may be repeated
    #[arg(long = "layer", value_name = "NAME=ROLE", value_parser = layer)]
    layers: Vec<(String, Role)>,
}

fn layer(text: &str) -> Result<(String, Role), String> {
    let pair = text.rsplit_once('=');
    pair.and_then(|(name, role)| Some((name.trim().into(), Role::named_in(role)?)))
        .ok_or_else(|| {
            let roles: Vec<&str> = Role::all().map(Role::name).collect();
            format!(
                "it must be a layer's name, `=` and one of {}",
                roles.join(", ")
            )
        })
}

impl GridFlags {
    pub fn options(&self) -> GridOptions {
        let mut options = GridOptions::default();
        options.level.clone_from(&self.level);
        options.palette.clone_from(&self.palette);
        options.layers.clone_from(&self.layers);
        options
    }
}

fn load(path: &Path, world: &WorldFlags) -> Result<GridFile, LoadError> {
    load_grid(path, &world.grid.options())
}

fn placement(file: &GridFile, world: &WorldFlags) -> Placement {
    let scale = world.scale.map_or(Placement::DEFAULT_SCALE, f64::from);
    Placement::new(&file.grid, scale)
}

pub fn inspect(arguments: &Inspect) -> Result<(), Failure> {
    let Inspect {
        file: path, world, ..
    } = arguments;
    if arguments.export.is_some() {
        let message = "--export writes a hull, which a grid has once it is compiled; give the .bsp";
        return Err(Failure::call(located(path, 0, &message)));
    }
    let file = load(path, world).inspect_err(|error| {
        if arguments.json {
            console::print(&report::json_failure(error));
        }
    })?;
    console::warn_of(&file.notices);
    if let Some(plan) = &arguments.plan {
        let output = arguments.replace.guard().named(plan, FileKind::Png)?;
        let (size, pixels) = file.grid.plan();
        output.save_png(size, &pixels)?;
        console::note(&format!(
            "{}: the plan, {} x {} pixels",
            plan.display(),
            size[0],
            size[1]
        ));
    }
    let report = if arguments.json {
        report::json
    } else {
        report::text
    };
    console::print(&report(path, &file, &placement(&file, world)));
    Ok(())
}

pub fn compile(
    Compile {
        input,
        flags,
        world,
        ..
    }: &Compile,
) -> Result<(), Failure> {
    let output = (flags.output.clone()).unwrap_or_else(|| input.with_extension("bsp"));
    let guard = flags.replace.guard();
    let mut job = Job::new(input.clone(), output, flags, &guard);
    let outcome = load(input, world).map_err(Failure::from).and_then(|file| {
        let target = flags.target.unwrap_or_default();
        job.generated = Some(file.source(world.scale.map(f64::from), Some(target)));
        job.run(Task::of(flags))
    });
    job.report(&outcome, true);
    outcome.map(drop)
}

pub fn convert(
    Convert {
        input,
        output,
        world,
        replace,
    }: &Convert,
) -> Result<(), Failure> {
    let (guard, named) = (replace.guard(), FileKind::named(output));
    let kind = named
        .filter(|&kind| kind == FileKind::Grid)
        .unwrap_or(FileKind::Map);
    let file = load(input, world)?;
    let output = guard.named(output, kind)?;
    if named != Some(kind) {
        let message = "a grid becomes a .map or a .grid; end the name with one of those";
        return Err(Failure::call(located(output.path(), 0, &message)));
    }
    if kind == FileKind::Map {
        let source = file.source(world.scale.map(f64::from), Some(Target::default()));
        return write_map(source, &output, &guard);
    }
    console::warn_of(&file.notices);
    let pictures = file
        .save(&output, &guard)?
        .map(|folder| format!("; pictures in {}", folder.display()));
    let [width, height] = file.grid.size();
    console::print(&format!(
        "{}: {width} x {height} cells, {}{}",
        output.path().display(),
        counted(file.grid.objects().len(), "object"),
        pictures.unwrap_or_default()
    ));
    Ok(())
}

/// `play --renderer raycast --screenshot`.
pub fn screenshot(arguments: &Play, picture: &Path) -> Result<(), Failure> {
    let (input, Play { size, world, .. }) = (arguments.path(), arguments);
    if !is_grid(input) {
        let message = "the raycaster draws only grids; give a .grid, .tmx, .cub or GAMEMAPS file";
        return Err(Failure::call(located(input, 0, &message)));
    }
    let eye = arguments.eye.as_deref().map(numbers::<3>).transpose();
    let eye = eye.map_err(|cause| Failure::call(format!("--eye: {cause}")))?;
    let file = load(input, world)?;
    let output = arguments.replace.guard().named(picture, FileKind::Png)?;
    console::warn_of(&file.notices);
    let (raycaster, placement) = (Raycaster::new(&file.grid), placement(&file, world));
    let mut camera = Camera::at_spawn(&file.grid);
    // At a large scale, a player's eye is lower than half a cell.
    camera.height -= (0.5 - EYE_HEIGHT / placement.scale()).max(0.0);
    if let Some(eye) = eye {
        camera = placement.camera(eye.into(), camera.yaw, 0.0);
        if !raycaster.is_in_the_open(&camera) {
            let message = "--eye is in a wall or outside the grid; `farlands inspect` gives the grid's place and its spawn in map units";
            return Err(Failure::call(located(input, 0, &message)));
        }
    }
    [camera.yaw, camera.pitch] = arguments.look.unwrap_or([camera.yaw, 0.0]);
    let mut frame = vec![[0; 4]; size[0] as usize * size[1] as usize];
    raycaster.draw(&camera, &[], size[0] as usize, &mut frame);
    let pixels: Vec<[u8; 3]> = frame.into_iter().map(|[r, g, b, _]| [r, g, b]).collect();
    output.save_png(*size, &pixels)?;
    console::print(&format!(
        "{}: {} x {} pixels",
        picture.display(),
        size[0],
        size[1]
    ));
    Ok(())
}
