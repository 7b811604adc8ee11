//! `farlands convert`.

use crate::console::{self, Failure, counted, located};
use crate::flags::replace::Replace;
use crate::flags::source::SourceFlags;
use crate::flags::world::WorldFlags;
use crate::world;
use clap::Args;
use farlands_goldsrc::limits::Target;
use farlands_load::{FileKind, GridFormat, Guard, Output, Source, SourceOptions, load_source};
use std::path::PathBuf;

#[derive(Args)]
pub struct Convert {
    /// A grid, a city, an .rmf or a .jmf
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The .map to write, with a .wad beside it for a grid or a city; or, from a grid, a .grid
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    replace: Replace,
    #[command(flatten)]
    source: SourceFlags,
    #[command(flatten)]
    world: WorldFlags,
}

pub fn run(arguments: &Convert) -> Result<(), Failure> {
    match FileKind::named(&arguments.input) {
        Some(FileKind::Grid(_)) => grid(arguments),
        Some(FileKind::City | FileKind::EditorFile) => brushes(arguments),
        _ => Err(Failure::input(located(
            &arguments.input,
            0,
            &"this is not named like a grid, a city or an editor's file; give a .grid, .tmx, .cub, GAMEMAPS, .cmp, .rmf or .jmf file",
        ))),
    }
}

fn grid(
    Convert {
        input,
        output,
        world,
        replace,
        ..
    }: &Convert,
) -> Result<(), Failure> {
    let (guard, named) = (replace.guard(), FileKind::named(output));
    let kind = named
        .filter(|&kind| kind == FileKind::Grid(GridFormat::Text))
        .unwrap_or(FileKind::Map);
    let file = world::grid(input, world)?;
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

fn brushes(arguments: &Convert) -> Result<(), Failure> {
    let guard = arguments.replace.guard();
    let output = guard.named(&arguments.output, FileKind::Map)?;
    if !FileKind::Map.names(output.path()) {
        let message = "brushes go in a .map; end the name with that";
        return Err(Failure::call(located(output.path(), 0, &message)));
    }
    if FileKind::EditorFile.names(&arguments.input) {
        let options = arguments.source.options(SourceOptions::default());
        options.check_folders()?;
        let source = load_source(&arguments.input, &options)?;
        console::tell(&arguments.input, &source.notes);
        return write_map(source, &output, &guard);
    }
    let loaded = world::city(&arguments.input, &arguments.world)?;
    let frame = loaded.frame(arguments.world.options().scale)?;
    write_map(loaded.source(frame), &output, &guard)
}

/// Shows a map's warnings, writes it with any WAD of its own, and says so.
fn write_map(source: Source, output: &Output, guard: &Guard) -> Result<(), Failure> {
    console::warn_of(&source.notices);
    let entities = &source.map.entities;
    let brushes: usize = entities.iter().map(|entity| entity.brushes.len()).sum();
    let summary = format!(
        "{}: {brushes} brushes, {} entities",
        output.path().display(),
        entities.len()
    );
    let wad = source.save(output, guard)?;
    let textures = wad.map(|wad| format!("; textures in {}", wad.display()));
    console::print(&(summary + &textures.unwrap_or_default()));
    Ok(())
}
