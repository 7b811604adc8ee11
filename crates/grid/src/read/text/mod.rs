//! Our own format, `.grid`: a drawing with a legend.

pub(crate) mod escapes;
pub(crate) mod legend;
mod words;

use super::gallery::Gallery;
use super::lines::{decoded, numbered};
use super::{Files, Reading, settle};
use crate::error::{GridError, Problem, shown};
use crate::grid::{Ceiling, Cell, Grid};
use crate::picture::PictureId;
use crate::sizes::CELL;
use crate::things::{Door, DoorKind, Object, Spawn, ThinWall};
use glam::IVec2;
use legend::{DoorPlan, Entry, Legend};
use rustc_hash::FxHashMap;
use words::Words;

/// What symbols mean unless the legend says otherwise.
const STOCK_LEGEND: [(&str, &str); 7] = [
    ("#", "wall"),
    (".", "floor"),
    ("D", "door"),
    ("N", "spawn north"),
    ("E", "spawn east"),
    ("S", "spawn south"),
    ("W", "spawn west"),
];
const MOST_SYMBOLS: usize = 1 << 20;

const SETTINGS: &str = "a setting or a line of the legend; settings are name, pictures, sky, \
    default, outside, lamps and escapes, and the legend has `SYMBOL = clauses`";

type Line<'a> = (u32, &'a str);

/// What every cell is, before `default` and its own clauses change it.
pub(crate) fn plain_cell() -> Cell {
    Cell {
        ceiling: Some(Ceiling::new(PictureId::CEILING, CELL)),
        ..Cell::default()
    }
}

fn is_remark(line: &str) -> bool {
    line.is_empty() || line.trim_start().starts_with("//")
}

fn is_word(line: &str, word: &str) -> bool {
    let code = line.split_once("//").map_or(line, |(code, _)| code);
    code.trim().eq_ignore_ascii_case(word)
}

/// The symbol of a line of the legend, and where its clauses start.
fn symbol(line: &str) -> Option<(&str, usize)> {
    let (symbol, rest) = line.trim_start().split_once(char::is_whitespace)?;
    let clauses = rest.trim_start().strip_prefix('=')?;
    Some((symbol, line.len() - clauses.len()))
}

/// The lines between the header and `map`, and those between that and `end`.
fn parts(text: &str) -> Result<[Vec<Line<'_>>; 2], GridError> {
    let mut lines = numbered(text);
    let (number, first) = (lines.find(|(_, line)| !is_remark(line))).ok_or(Problem::NoHeader)?;
    let mut words = Words::new(number, first, 0);
    match [(); 3].map(|()| words.keyword().unwrap_or_default()) {
        [a, b, _] if a != "farlands" || b != "grid" => return Err(Problem::NoHeader.at(number, 0)),
        [.., version] if version.is_empty() => return Err(Problem::NoHeader.at(number, 0)),
        [.., version] if version != "1" => {
            return Err(Problem::Version(shown(&version)).at(number, 0));
        }
        _ => {}
    }
    let mut until = |word: &str, place: &'static str, what: &'static str, most: usize| {
        let mut taken = Vec::new();
        loop {
            match lines.next().ok_or(Problem::CutShort(place))? {
                (_, line) if is_word(line, word) => return Ok(taken),
                (_, line) if is_remark(line) && (word == "map" || !line.is_empty()) => {}
                _ if taken.len() == most => return Err(Problem::TooMany { what, most }),
                line => taken.push(line),
            }
        }
    };
    let legend = until(
        "map",
        "before the line `map`",
        "lines of legend",
        MOST_SYMBOLS,
    )?;
    let mut rows = until(
        "end",
        "before the line `end`, which follows the drawing",
        "rows",
        Grid::MAX_SIDE,
    )?;
    if let Some((number, _)) = lines.find(|(_, line)| !is_remark(line)) {
        return Err(Problem::AfterTheMap.at(number, 0));
    }
    rows.truncate(
        rows.iter()
            .rposition(|row| !row.1.is_empty())
            .ok_or(Problem::NoMap)?
            + 1,
    );
    rows.drain(..rows.iter().take_while(|row| row.1.is_empty()).count());
    Ok([legend, rows])
}

/// Reads the lines that are not of the legend, and gives the default cell.
fn settings(legend: &mut Legend, lines: &[Line]) -> Result<Cell, GridError> {
    const KEYS: [&str; 7] = [
        "escapes", "pictures", "default", "name", "sky", "outside", "lamps",
    ];
    let mut found: [Option<Words>; 7] = Default::default();
    for &(number, line) in lines.iter().filter(|(_, line)| symbol(line).is_none()) {
        let mut words = Words::new(number, line, 0);
        let key = words.keyword().unwrap_or_default();
        let index = KEYS
            .iter()
            .position(|own| *own == key)
            .ok_or_else(|| words.unexpected(SETTINGS))?;
        if let Some(first) = found[index].replace(words) {
            let (what, first) = (format!("`{key}`"), first.line);
            return Err(Problem::Twice { what, first }.at(number, 0));
        }
    }
    let mut default = plain_cell();
    let bare_cell = |entry: Entry, words: &Words| {
        let things = entry.objects.len() + entry.thin_walls.len();
        let is_bare = things == 0 && entry.door.is_none() && entry.spawn.is_none();
        let expected = "allowed here; doors, thin walls, objects and the spawn need a symbol";
        is_bare
            .then_some(entry.cell)
            .ok_or_else(|| words.unexpected(expected))
    };
    for (key, words) in KEYS.into_iter().zip(found) {
        let Some(mut words) = words else { continue };
        let words = &mut words;
        match key {
            "pictures" => legend.folder = format!("{}/", words.need("a folder")?.text),
            "default" => default = bare_cell(legend.entry(words, default)?, words)?,
            "escapes" => legend.has_escapes = words.switch()?,
            "name" => legend.grid.name = legend.name(words.remainder(), words)?,
            "sky" => legend.grid.sky = Some(legend.picture(words)?),
            "outside" => {
                legend.grid.outside = Some(bare_cell(legend.entry(words, default)?, words)?)
            }
            _ => legend.grid.fills_in_lamps = words.switch()?,
        }
        if words.word().is_some() {
            return Err(words.unexpected("expected here; put quotes round a name with spaces"));
        }
    }
    Ok(default)
}

/// Each symbol's entry and line.
fn entries<'a>(
    legend: &mut Legend,
    lines: &[Line<'a>],
    default: Cell,
    pitch: usize,
) -> Result<FxHashMap<&'a str, (Entry, u32)>, GridError> {
    let mut entries = FxHashMap::default();
    for &(number, line) in lines {
        let Some((symbol, start)) = symbol(line) else {
            continue;
        };
        if symbol.chars().count() != pitch {
            return Err(
                Problem::unexpected(symbol, "as long as the first symbol, as all must be")
                    .at(number, 1),
            );
        }
        let entry = legend.entry(&mut Words::new(number, line, start), default)?;
        if let Some((_, first)) = entries.insert(symbol, (entry, number)) {
            let what = format!("`{}`", shown(symbol));
            return Err(Problem::Twice { what, first }.at(number, 1));
        }
    }
    for (symbol, clauses) in STOCK_LEGEND {
        let entry = legend.entry(&mut Words::new(0, clauses, 0), default)?;
        entries.entry(symbol).or_insert((entry, 0));
    }
    Ok(entries)
}

/// Doors are hung last, as they depend on the walls round them.
fn hang(grid: &mut Grid, at: [i32; 2], plan: &DoorPlan) {
    let slides = plan
        .slides
        .unwrap_or_else(|| settle::way_to_slide(grid, at));
    let is_free = |at| grid.cell(at).is_some_and(Cell::is_walkable);
    let kind = match plan.kind {
        DoorKind::Push(0) => DoorKind::Push(settle::room_to_push(at, slides, is_free).max(1)),
        kind => kind,
    };
    if let Some(picture) = plan.frame {
        settle::frame(grid, at, slides, picture);
    }
    grid.add_door(Door {
        cell: at,
        kind,
        slides,
        pictures: plan.pictures,
        lock: plan.lock.clone(),
    });
}

/// Reads a `.grid`.
pub fn text(file: &[u8], files: &mut Files) -> Result<Reading, GridError> {
    let text = decoded(file)?;
    let [lines, rows] = parts(&text)?;
    let first_symbol = lines.iter().find_map(|(_, line)| symbol(line));
    let pitch = first_symbol.map_or(1, |(symbol, _)| symbol.chars().count());
    let widths = rows
        .iter()
        .map(|(_, row)| row.chars().count().div_ceil(pitch));
    let mut legend = Legend {
        grid: Grid::new(widths.max().unwrap_or(0), rows.len())?,
        gallery: Gallery::new(files),
        folder: String::new(),
        has_escapes: false,
    };
    let default = settings(&mut legend, &lines)?;
    let entries = entries(&mut legend, &lines, default, pitch)?;
    let void = legend.entry(&mut Words::new(0, "void", 0), default)?;
    let Legend {
        mut grid, gallery, ..
    } = legend;

    let (mut spawn, mut doors) = (None, Vec::new());
    for (y, &(line, mut row)) in (0..).zip(&rows) {
        for x in 0..grid.size()[0] as i32 {
            let (symbol, at, column);
            (symbol, row) = row.split_at(row.char_indices().nth(pitch).map_or(row.len(), |c| c.0));
            (at, column) = ([x, y], x as usize * pitch + 1);
            let entry = match entries.get(symbol) {
                Some((entry, _)) => entry,
                None if symbol.chars().all(|c| c.is_whitespace() && c != '\t') => &void,
                None => {
                    let found = shown(&symbol.replace('\t', "\\t"));
                    let cure = "give it a line of the legend, such as `x = wall`";
                    return Err(Problem::UnknownCell { found, cure }.at(line, column));
                }
            };
            grid.set(at, entry.cell);
            doors.extend(entry.door.as_ref().map(|plan| (at, plan)));
            for wall in &entry.thin_walls {
                grid.add_thin_wall(ThinWall { cell: at, ..*wall });
            }
            for object in &entry.objects {
                let position = object.position + IVec2::from(at).as_dvec2();
                grid.add_object(Object {
                    position,
                    ..object.clone()
                });
            }
            settle::check_count(grid.thing_count())?;
            if let Some(yaw) = entry.spawn
                && let Some((_, first)) =
                    spawn.replace((Spawn::new(at, yaw), [line, column as u32]))
            {
                let problem = Problem::SecondSpawn {
                    line: first[0],
                    column: first[1],
                };
                return Err(problem.at(line, column));
            }
        }
    }
    for (at, plan) in doors {
        hang(&mut grid, at, plan);
        settle::check_count(grid.thing_count())?;
    }
    settle::finished(grid, spawn.map(|(spawn, _)| spawn), gallery.warnings)
}
