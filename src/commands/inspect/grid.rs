//! `farlands inspect`, of a grid.

use super::arguments::Inspect;
use crate::console::{self, Failure, located};
use crate::world::{self, placement};
use farlands_compile::coordinates;
use farlands_goldsrc::printable;
use farlands_grid::{CELL, Camera, Direction, Placement};
use farlands_load::grid::{GridFault, GridFile};
use farlands_load::{Cause, FileKind, LoadError};
use glam::{DVec2, DVec3};
use serde_json::json;
use std::path::Path;

pub fn inspect(arguments: &Inspect) -> Result<(), Failure> {
    let Inspect {
        file: path, world, ..
    } = arguments;
    if arguments.export.is_some() {
        let message = "--export writes a hull, which a grid has once it is compiled; give the .bsp";
        return Err(Failure::call(located(path, 0, &message)));
    }
    let file = world::grid(path, world).inspect_err(|error| {
        if arguments.json {
            console::print(&json_failure(error));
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
    let report = if arguments.json { json } else { text };
    console::print(&report(path, &file, &placement(&file, world)));
    Ok(())
}

/// The map's points for the grid's corners on the ground, and for the floor at the spawn.
fn places(file: &GridFile, placement: &Placement) -> [DVec3; 3] {
    let [width, height] = file.grid.size().map(f64::from);
    let ground = file
        .grid
        .cell(file.grid.spawn().cell)
        .map_or(0, |cell| cell.height);
    [
        placement.to_map(DVec2::new(0.0, height), 0.0),
        placement.to_map(DVec2::new(width, 0.0), 0.0),
        placement.to_map(
            Camera::at_spawn(&file.grid).position,
            f64::from(ground) / f64::from(CELL),
        ),
    ]
}

fn facing(yaw: f64) -> Option<&'static str> {
    let mut ways = Direction::ALL.into_iter();
    ways.find(|way| way.yaw() == yaw.rem_euclid(360.0))
        .map(Direction::name)
}

fn text(path: &Path, file: &GridFile, placement: &Placement) -> String {
    const MOST_NAMES: usize = 8;
    let (grid, census) = (&file.grid, file.grid.census());
    let ([width, height], spawn) = (grid.size(), grid.spawn());
    let [min, max, start] = places(file, placement).map(coordinates);
    let with = |count: usize, detail: String| match count {
        0 => "0".into(),
        _ if detail.is_empty() => count.to_string(),
        _ => format!("{count} ({detail})"),
    };
    let named = census.objects.iter().filter(|(name, _)| !name.is_empty());
    let names = named.map(|(name, count)| format!("{} {count}", printable(name.as_bytes())));
    let mut names: Vec<String> = names.take(MOST_NAMES + 1).collect();
    names
        .iter_mut()
        .skip(MOST_NAMES)
        .for_each(|name| *name = "...".into());
    let way = facing(spawn.yaw).map_or(format!("{} degrees", spawn.yaw), String::from);
    let levels = file
        .levels
        .iter()
        .map(|(number, name)| format!("{number} {name}"));
    let rows = [
        ("name", printable(grid.name.as_bytes())),
        (
            "walls",
            with(
                census.walls,
                format!(
                    "the tallest {}, where a cell is {CELL}",
                    census.tallest_wall
                ),
            ),
        ),
        ("floor cells", census.floors.to_string()),
        ("void cells", census.void.to_string()),
        ("thin walls", grid.thin_walls().len().to_string()),
        (
            "doors",
            with(census.doors, format!("{} locked", census.locked_doors)),
        ),
        ("push walls", census.push_walls.to_string()),
        ("objects", with(grid.objects().len(), names.join(", "))),
        ("pictures", census.pictures.to_string()),
        ("sky", if census.has_sky { "yes" } else { "no" }.into()),
        (
            "spawn",
            format!("({}, {}), facing {way}", spawn.cell[0], spawn.cell[1]),
        ),
        (
            "in map units",
            format!("{min} to {max}, with the spawn on {start}"),
        ),
        ("levels", levels.collect::<Vec<_>>().join(", ")),
    ];
    let rows = rows.into_iter().filter(|(_, value)| !value.is_empty());
    let table: String = rows
        .map(|(label, value)| format!("\n{label:<13} {value}"))
        .collect();
    format!(
        "{}: a grid of {width} x {height} cells{table}",
        path.display()
    )
}

fn json(path: &Path, file: &GridFile, placement: &Placement) -> String {
    let (grid, census) = (&file.grid, file.grid.census());
    let ([width, height], spawn) = (grid.size(), grid.spawn());
    let [min, max, start] = places(file, placement).map(|point| point.to_array());
    let levels = file
        .levels
        .iter()
        .map(|(number, name)| json!({ "number": number, "name": name }));
    let warnings = file
        .notices
        .iter()
        .map(|notice| json!({ "line": notice.line, "message": notice.message }));
    let report = json!({
        "version": 1,
        "ok": true,
        "kind": "grid",
        "file": path.to_string_lossy(),
        "name": grid.name,
        "width": width,
        "height": height,
        "walls": census.walls,
        "tallest_wall": census.tallest_wall,
        "floors": census.floors,
        "void": census.void,
        "thin_walls": grid.thin_walls().len(),
        "doors": census.doors,
        "locked_doors": census.locked_doors,
        "push_walls": census.push_walls,
        "objects": grid.objects().len(),
        "objects_by_name": census.objects,
        "pictures": census.pictures,
        "sky": census.has_sky,
        "open_border": census.has_open_border,
        "spawn": { "cell": spawn.cell, "yaw": spawn.yaw, "facing": facing(spawn.yaw) },
        "map": { "scale": placement.scale(), "min": min, "max": max, "spawn": start },
        "levels": levels.collect::<Vec<_>>(),
        "warnings": warnings.collect::<Vec<_>>(),
    });
    format!("{report:#}")
}

fn json_failure(error: &LoadError) -> String {
    let column = match &*error.cause {
        Cause::Grid(GridFault::Content(content)) => content.column,
        _ => 0,
    };
    let report = json!({
        "version": 1,
        "ok": false,
        "kind": "grid",
        "file": error.path.to_string_lossy(),
        "line": error.line,
        "column": column,
        "error": error.to_string(),
    });
    format!("{report:#}")
}
