//! `farlands inspect`.

use crate::arguments::Inspect;
use crate::console::{self, Failure, located};
use crate::report::{json, obj, text};
use crate::watcher::Watcher;
use crate::{city, grid};
use farlands_compile::Options;
use farlands_goldsrc::bsp::Bsp;
use farlands_load::grid::is_grid;
use farlands_load::{FileKind, find_wads, has_extension, load_bsp, load_map};
use std::path::Path;

pub fn run(arguments: &Inspect) -> Result<(), Failure> {
    let Inspect { file, target, .. } = arguments;
    if is_grid(file) {
        return grid::inspect(arguments);
    }
    if city::describes(file) {
        return city::inspect(arguments);
    }
    if arguments.plan.is_some() {
        let message = "--plan draws grids and cities; for a map, --export writes a hull";
        return Err(Failure::call(located(file, 0, &message)));
    }
    let guard = arguments.replace.guard();
    guard.spare(file);
    let export = arguments.export.as_ref();
    let export = export
        .map(|path| guard.named(path, FileKind::Obj))
        .transpose()?;
    let bsp = level(file, true)?;
    if let (Some(hull), Some(output)) = (arguments.hull, export) {
        let (text, polygons) =
            obj::hull(&bsp, hull).map_err(|error| Failure::input(located(file, 0, &error)))?;
        output.save(text.as_bytes())?;
        let summary = format!(
            "{}: hull {hull}, {polygons} polygons",
            output.path().display()
        );
        if !arguments.json {
            console::print(&summary);
            return Ok(());
        }
        console::note(&summary);
    }
    let report = if arguments.json {
        json::inspection
    } else {
        text::inspection
    };
    console::print(&report(file, &bsp, *target));
    Ok(())
}

/// A BSP, or a map's geometry whatever its limits, leaks and missing textures.
pub fn level(path: &Path, shows_warnings: bool) -> Result<Bsp, Failure> {
    if !has_extension(path, &["map", "jmf", "rmf"]) {
        return Ok(load_bsp(path)?);
    }
    let map = load_map(path)?;
    let (wads, _) = find_wads(&map, path, &[])?;
    let mut options = Options::default();
    (options.allow_leaks, options.allow_missing_textures) = (true, true);
    (options.no_vis, options.no_light) = (true, true);
    let mut watcher = Watcher::new(path);
    watcher.is_repeat = !shows_warnings;
    let result = farlands_compile::compile(&map, &wads, &options, |event| watcher.watch(event));
    watcher.finish();
    result
        .map(|compiled| compiled.bsp)
        .map_err(|error| Failure::input(text::faults(path, &error, true)))
}
