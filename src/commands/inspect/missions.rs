//! `farlands inspect`, of a mission file.

use super::arguments::Inspect;
use super::plan::draw;
use crate::console::{self, Failure, counted, located};
use crate::report::city::{JSON_VERSION, warnings};
use farlands_city::{City, Coordinate, Cube, Forms, MissionObject, Offset, Section, Volume};
use farlands_goldsrc::printable;
use farlands_load::city::{load_city, load_missions, notices_of, sections_for};
use serde_json::{Map, Value, json};
use std::collections::HashSet;

pub fn inspect(arguments: &Inspect) -> Result<(), Failure> {
    let (file, flags) = (&arguments.file, &arguments.world.city);
    if arguments.plan.is_some() && flags.city.is_none() {
        let message = "--plan marks the objects on their city; name that with --city";
        return Err(Failure::call(located(file, 0, &message)));
    }
    let missions = load_missions(file, flags.section)?;
    let mut notices = notices_of(file, missions.sections.iter().flat_map(|it| &it.warnings));
    let mut options = flags.options();
    options.missions = Some(file.clone());
    let loaded = flags
        .city
        .as_ref()
        .map(|path| load_city(path, &options))
        .transpose()?;
    let (mut checked, mut plan) = (HashSet::new(), String::new());
    if let Some(loaded) = &loaded {
        let volume = Volume::new(&loaded.city);
        let (sections, stranger) = sections_for(&missions, file, &loaded.path);
        for section in sections {
            notices.extend(notices_of(file, &section.misplaced(&volume)));
            checked.insert(&section.map);
        }
        // Only a plan shows the tiles, so only it misses them.
        match arguments.plan {
            Some(_) => notices.extend_from_slice(&loaded.notices),
            None => notices.extend(stranger),
        }
        plan = draw(arguments, loaded)?;
    }
    notices.sort_by_key(|notice| notice.line);
    console::warn_of(&notices);
    let city_of = |section: &Section| {
        let loaded = loaded.as_ref().filter(|_| checked.contains(&section.map));
        loaded.map(|it| &it.city)
    };
    let objects = || missions.sections.iter().flat_map(|it| &it.objects);
    let (by_keyword, all) = (Forms::by_keyword(objects()), Forms::of(objects()));
    if arguments.json {
        let sections = missions
            .sections
            .iter()
            .map(|it| section_json(it, city_of(it)));
        let keywords = by_keyword
            .iter()
            .map(|(&name, forms)| (name.into(), forms_json(forms)));
        let report = json!({
            "version": JSON_VERSION,
            "file": file.display().to_string(),
            "sections": sections.collect::<Value>(),
            "keywords": keywords.collect::<Map<_, _>>(),
            "totals": forms_json(&all),
            "warnings": warnings(&notices),
        });
        console::print(&format!("{report:#}"));
        return Ok(());
    }
    let mut text = String::new();
    for section in &missions.sections {
        text += &format!("{}: {}\n", file.display(), heading(section));
        text += &objects_text(section, city_of(section));
    }
    text += "keyword                 objects  8-bit  14-bit   zero  ambiguous\n";
    for (name, forms) in by_keyword.into_iter().chain([("all", all)]) {
        let Forms {
            all,
            cubes,
            points,
            zeros,
            ambiguous,
            ..
        } = forms;
        text += &format!("{name:<24}{all:>7}{cubes:>7}{points:>8}{zeros:>7}{ambiguous:>11}\n");
    }
    if all.ambiguous > 0 {
        text += "\nA form with `?` is ambiguous: the numbers are small enough for both forms, and the \
                 keyword does not settle it.\n";
    }
    console::print(&(text + &plan));
    Ok(())
}

pub fn heading(section: &Section) -> String {
    let [title, map] = [&section.title, &section.map].map(|text| printable(text.as_bytes()));
    format!(
        "[{}] {title}, in {map}, with {} and {}",
        section.number,
        counted(section.objects.len(), "object"),
        counted(section.commands.len(), "command"),
    )
}

/// The cube that a coordinate names, and the offset that it has in that.
fn place(object: &MissionObject) -> Option<(Cube, Offset)> {
    match object.at? {
        Coordinate::Cube(cube) => Some((cube, Offset::default())),
        Coordinate::Point(point) => Some((point.cube(), point.offset())),
        Coordinate::Zero(_) => None,
    }
}

fn zone(object: &MissionObject, city: Option<&City>) -> Option<String> {
    Some(city?.zone_at(place(object)?.0.column())?.title())
}

fn objects_text(section: &Section, city: Option<&City>) -> String {
    let row = |[line, id, keyword, form, cube, offset, numbers, zone]: [&str; 8]| {
        let row = format!(
            "{line:>6} {id:>5}  {keyword:<23} {form:<8} {cube:<12} {offset:<11} {numbers:<14} {zone}"
        );
        row.trim_end().to_string() + "\n"
    };
    let last = if city.is_some() { "zone" } else { "" };
    let mut text = row([
        "line", "id", "keyword", "form", "cube", "offset", "numbers", last,
    ]);
    for object in &section.objects {
        let form = object.at.map_or("none", Coordinate::form);
        let doubt = if object.is_ambiguous { "?" } else { "" };
        let (cube, offset) = place(object).map_or(("-".into(), "-".into()), |(cube, offset)| {
            (cube.to_string(), offset.to_string())
        });
        let numbers: Vec<_> = object.numbers.iter().map(i64::to_string).collect();
        text += &row([
            &object.line.to_string(),
            &object.id.to_string(),
            &object.keyword,
            &format!("{form}{doubt}"),
            &cube,
            &offset,
            &numbers.join(" "),
            &printable(zone(object, city).unwrap_or_default().as_bytes()),
        ]);
    }
    text + "\n"
}

fn section_json(section: &Section, city: Option<&City>) -> Value {
    let object = |object: &MissionObject| {
        json!({
            "line": object.line,
            "id": object.id,
            "kept": object.is_kept,
            "keyword": object.keyword,
            "written": object.written,
            "form": object.at.map(Coordinate::form),
            "ambiguous": object.is_ambiguous,
            "cube": place(object).map(|it| it.0.to_array()),
            "offset": place(object).map(|it| it.1.to_array()),
            "numbers": object.numbers,
            "zone": zone(object, city),
        })
    };
    json!({
        "number": section.number,
        "title": section.title,
        "map": section.map,
        "objects": section.objects.iter().map(object).collect::<Value>(),
        "commands": section.commands.len(),
    })
}

fn forms_json(forms: &Forms) -> Value {
    json!({
        "objects": forms.all,
        "8-bit": forms.cubes,
        "14-bit": forms.points,
        "zero": forms.zeros,
        "ambiguous": forms.ambiguous,
    })
}
