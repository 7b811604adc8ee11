//! `farlands inspect`, of a BSP or a map.

use super::arguments::Inspect;
use super::obj;
use crate::console::{self, Failure, located};
use crate::report::{json, text, wpoly};
use crate::world::level;
use farlands_load::FileKind;

pub fn inspect(arguments: &Inspect) -> Result<(), Failure> {
    let Inspect { file, target, .. } = arguments;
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
    let bsp = level(file, &arguments.source, true, arguments.wpoly)?;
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
    let target = target.loading(bsp.format);
    console::print(&match (arguments.json, arguments.wpoly) {
        (true, has_wpoly) => json::inspection(file, &bsp, target, has_wpoly),
        (false, true) => wpoly::text(file, &bsp),
        (false, false) => text::inspection(file, &bsp, target),
    });
    Ok(())
}
