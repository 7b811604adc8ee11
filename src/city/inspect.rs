//! `farlands inspect`, of a city or a style.

use super::{JSON_VERSION, missions, open};
use crate::arguments::Inspect;
use crate::console::{self, Failure, counted, located};
use farlands_city::{Kind, Plan, Region, Shelf, Style, Volume};
use farlands_goldsrc::printable;
use farlands_load::city::{LoadedCity, is_city, is_missions, is_style, load_style, notices_of};
use farlands_load::{FileKind, Notice, has_extension};
use serde_json::{Map, Value, json};
use std::path::Path;

/// Whether `inspect` describes this file here.
pub fn describes(path: &Path) -> bool {
    is_city(path) || is_missions(path) || is_style(path)
}

pub fn inspect(arguments: &Inspect) -> Result<(), Failure> {
    let file = &arguments.file;
    if arguments.export.is_some() {
        let message = "--export takes a compiled map; compile the city first";
        return Err(Failure::call(located(file, 0, &message)));
    }
    if is_missions(file) {
        return missions::inspect(arguments);
    }
    if is_style(file) {
        return inspect_style(arguments);
    }
    let loaded = open(file, &arguments.world)?;
    let mut notices = loaded.notices.clone();
    if let Some((path, section)) = &loaded.missions {
        let misplaced = section.misplaced(&Volume::new(&loaded.city));
        notices.extend(notices_of(path, &misplaced));
    }
    console::warn_of(&notices);
    let plan = draw(arguments, &loaded)?;
    console::print(&if arguments.json {
        format!("{:#}", city_json(&loaded, &notices))
    } else {
        city_text(&loaded) + &plan
    });
    Ok(())
}

/// Saves the plan if one is asked for, and says what it shows.
pub fn draw(arguments: &Inspect, loaded: &LoadedCity) -> Result<String, Failure> {
    let Some(path) = &arguments.plan else {
        return Ok(String::new());
    };
    let output = arguments.replace.guard().named(path, FileKind::Png)?;
    if !has_extension(path, &["png"]) {
        let message = "a plan is a PNG; end the name with .png";
        return Err(Failure::call(located(path, 0, &message)));
    }
    let plan = Plan::draw(&loaded.city, &loaded.style, loaded.section(), loaded.region);
    output.save_png(plan.size.map(|side| side as u32), &plan.pixels)?;
    let marks = Plan::LEGEND.iter().rev();
    let marks: Vec<_> = marks
        .map(|(_, what, _, colour)| format!("{what} {colour}"))
        .collect();
    let [width, height] = plan.size;
    Ok(format!(
        "\nWrote {}: {width} x {height} pixels of columns {}, north at the top\nMarks: {}\n",
        path.display(),
        loaded.region,
        marks.join(", ")
    ))
}

pub fn warnings(notices: &[Notice]) -> Value {
    let warning = |it: &Notice| json!({ "file": it.path.display().to_string(), "line": it.line, "message": it.message });
    notices.iter().map(warning).collect()
}

fn inspect_style(
    Inspect {
        file, plan, json, ..
    }: &Inspect,
) -> Result<(), Failure> {
    if plan.is_some() {
        let message = "--plan draws a city; give the .CMP, and this file with --style";
        return Err(Failure::call(located(file, 0, &message)));
    }
    let style = load_style(file)?;
    console::print(&if *json {
        let mut report = style_json(file, &style);
        report["version"] = JSON_VERSION.into();
        format!("{report:#}")
    } else {
        style_text(file, &style)
    });
    Ok(())
}

fn style_text(file: &Path, style: &Style) -> String {
    let [sides, lids, aux] = style.shelves.each_ref().map(Vec::len);
    let animations = counted(style.animations.len(), "animation");
    format!(
        "{}: {sides} side, {lids} lid and {aux} aux tiles, {animations}",
        file.display()
    )
}

fn style_json(file: &Path, style: &Style) -> Value {
    let shelf = |it: Shelf| (it.name().into(), style.shelves[it as usize].len().into());
    json!({
        "file": file.display().to_string(),
        "tiles": Map::from_iter(Shelf::ALL.map(shelf)),
        "animations": style.animations.len(),
    })
}

fn city_text(loaded: &LoadedCity) -> String {
    let LoadedCity { city, path, .. } = loaded;
    let census = city.census();
    let kinds = Kind::ALL.iter().zip(census.kinds).filter(|it| it.1 > 0);
    let kinds: Vec<_> = kinds
        .map(|(kind, count)| format!("{count} {}", kind.name()))
        .collect();
    let [west, east, north, south] = census.sides;
    let cars = city.objects.iter().filter(|it| it.is_car()).count();
    let points: usize = city.routes.iter().map(|route| route.cubes.len()).sum();
    let style = match &loaded.style_path {
        Some(path) => style_text(path, &loaded.style),
        None => "not found".into(),
    };
    let mut rows = vec![
        (
            "columns",
            city.extent().map_or("none".into(), |it| it.to_string()),
        ),
        (
            "cubes",
            format!(
                "{}: {}",
                census.kinds.iter().sum::<usize>(),
                kinds.join(", ")
            ),
        ),
        (
            "shapes",
            format!("{} flat, {} sloped", census.flat, census.sloped),
        ),
        (
            "faces",
            format!(
                "{west} west, {east} east, {north} north, {south} south, {} lids",
                census.lids
            ),
        ),
        (
            "objects",
            format!(
                "{}, with {}",
                city.objects.len(),
                counted(cars, "parked car")
            ),
        ),
        (
            "routes",
            format!("{}, with {}", city.routes.len(), counted(points, "point")),
        ),
    ];
    for (name, cubes) in city
        .locations
        .services()
        .into_iter()
        .filter(|it| !it.1.is_empty())
    {
        let cubes: Vec<_> = cubes.iter().map(ToString::to_string).collect();
        rows.push((name, cubes.join(" ")));
    }
    rows.push(("style", format!("{}, {style}", city.style)));
    if let Some((path, section)) = &loaded.missions {
        rows.push((
            "missions",
            format!("{}: {}", path.display(), missions::heading(section)),
        ));
    }
    let mut text = format!("{}: a GTA city\n", path.display());
    text.extend(
        rows.iter()
            .map(|(name, value)| format!("  {name:<9} {value}\n")),
    );
    text += &format!("\n{}\n", counted(city.named_zones().count(), "zone"));
    for (zone, region) in city.named_zones() {
        let (name, [width, length]) = (printable(zone.title().as_bytes()), region.size());
        text += &format!("  {name:<30} {region:<16} {width:>3} x {length}\n");
    }
    text
}

fn city_json(loaded: &LoadedCity, notices: &[Notice]) -> Value {
    let LoadedCity { city, path, .. } = loaded;
    let census = city.census();
    let corners = |region: Region| [region.first(), region.last()].concat();
    let kinds = Kind::ALL.map(|kind| (kind.name().into(), census.kinds[kind as usize].into()));
    let [west, east, north, south] = census.sides;
    let services = city.locations.services().map(|(name, cubes)| {
        (
            name.into(),
            cubes.iter().map(|cube| json!(cube.to_array())).collect(),
        )
    });
    let zones = city.named_zones();
    let zones =
        zones.map(|(zone, region)| json!({ "name": zone.title(), "region": corners(region) }));
    json!({
        "version": JSON_VERSION,
        "file": path.display().to_string(),
        "region": city.extent().map(corners),
        "cubes": census.kinds.iter().sum::<usize>(),
        "kinds": Map::from_iter(kinds),
        "flat": census.flat,
        "sloped": census.sloped,
        "faces": { "west": west, "east": east, "north": north, "south": south, "lid": census.lids },
        "objects": city.objects.len(),
        "cars": city.objects.iter().filter(|it| it.is_car()).count(),
        "routes": city.routes.len(),
        "locations": Map::from_iter(services),
        "zones": zones.collect::<Value>(),
        "style_number": city.style,
        "style": loaded.style_path.as_ref().map(|path| style_json(path, &loaded.style)),
        "missions": loaded.missions.as_ref().map(|(path, section)| json!({
            "file": path.display().to_string(),
            "section": section.number,
            "objects": section.objects.len(),
            "commands": section.commands.len(),
        })),
        "warnings": warnings(notices),
    })
}
