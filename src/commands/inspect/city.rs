//! `farlands inspect`, of a city.

use super::arguments::Inspect;
use super::missions;
use super::plan::draw;
use super::style::{style_json, style_text};
use crate::console::{self, Failure, counted};
use crate::report::city::{JSON_VERSION, warnings};
use crate::world;
use farlands_city::{Kind, Region, Volume};
use farlands_goldsrc::printable;
use farlands_load::Notice;
use farlands_load::city::{LoadedCity, notices_of};
use serde_json::{Map, Value, json};

pub fn inspect(arguments: &Inspect) -> Result<(), Failure> {
    let loaded = world::city(&arguments.file, &arguments.world)?;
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
