//! Writes a grid in our own text format.

use crate::grid::{Ceiling, Cell, Grid};
use crate::picture::PictureId;
use crate::read::text::escapes::{escaped, fits_in_quotes, fits_on_a_line, is_quote};
use crate::read::text::legend::OPTIONS;
use crate::read::text::plain_cell;
use crate::sizes::CELL;
use crate::things::{Direction, Door, DoorKind, Object};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Every symbol but `/`, two of which start a comment, and `e` and `E`, which could spell `end`.
const SYMBOLS: &str =
    "#%&$8BHMXWKRGQ012345679abcdfghijklmnopqrstuvwxyzACDFIJLNOPSTUVYZ.,:;'`-_~^\"*+!?|\\()[]{}<>=@";

/// A grid as a `.grid` file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GridText {
    /// The file.
    pub text: String,
    /// The PNGs that it looks for in its folder of pictures, by their names there.
    pub pictures: Vec<(String, PictureId)>,
}

/// Text as one word that is none of the format's own.
fn quoted(text: &str) -> String {
    let is_safe = |c: &char| !c.is_control() && !is_quote(*c);
    let text: String = text.chars().filter(is_safe).collect();
    let is_plain = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c))
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && !OPTIONS.contains(&text.to_ascii_lowercase().as_str());
    if is_plain {
        text
    } else {
        format!("\"{text}\"")
    }
}

struct Writer {
    words: BTreeMap<PictureId, String>,
    default: Cell,
    has_escapes: bool,
}

/// Escapes are written only where they are needed, so that other files open in every release.
fn needs_escapes(grid: &Grid) -> bool {
    let locks = grid.doors().iter().filter_map(|door| door.lock.as_ref());
    let mut names = locks.chain(grid.objects().iter().map(|object| &object.name));
    !fits_on_a_line(&grid.name) || names.any(|name| !fits_in_quotes(name))
}

impl Writer {
    fn name(&self, name: &str) -> String {
        if self.has_escapes {
            escaped(name)
        } else {
            name.into()
        }
    }

    fn sides(&self, pictures: [PictureId; 4]) -> String {
        let count = if pictures == [pictures[0]; 4] { 1 } else { 4 };
        pictures.map(|id| self.words[&id].as_str())[..count].join(" ")
    }

    /// The clauses that turn one cell into another.
    fn cell(&self, cell: &Cell, from: &Cell) -> Vec<String> {
        let mut clauses = Vec::new();
        let implied = if cell.height > 0 || cell.flags.void {
            let word = if cell.flags.void {
                "void, sides"
            } else {
                "wall"
            };
            clauses.push(format!("{word} {}", self.sides(cell.walls)));
            cell.walled(cell.walls).height
        } else {
            clauses.extend(
                (cell.walls != from.walls).then(|| format!("sides {}", self.sides(cell.walls))),
            );
            0
        };
        clauses.extend((cell.height != implied).then(|| format!("height {}", cell.height)));
        clauses.extend(
            (cell.floor != from.floor).then(|| format!("floor {}", self.words[&cell.floor])),
        );
        clauses.extend((cell.ceiling != from.ceiling).then(|| match cell.ceiling {
            None => "sky".into(),
            Some(
                ceiling @ Ceiling {
                    picture,
                    height,
                    roof,
                },
            ) => {
                let has_own_roof = ceiling != Ceiling::new(picture, height) && roof > height;
                let roof = if has_own_roof {
                    format!(" {roof}")
                } else {
                    String::new()
                };
                format!("ceiling {} {height}{roof}", self.words[&picture])
            }
        }));
        clauses.extend(cell.flags.blocked.then(|| "blocked".into()));
        clauses.extend(cell.flags.exit.then(|| "exit".into()));
        clauses
    }

    fn door(&self, door: &Door) -> String {
        let (sides, way) = (self.sides(door.pictures), door.slides.name());
        let lock = door
            .lock
            .as_ref()
            .map(|key| format!(" lock {}", quoted(&self.name(key))));
        let clause = match door.kind {
            DoorKind::Panel => format!("door {sides} slides {way}"),
            DoorKind::Push(cells) => format!("push {way} {sides} {cells}"),
        };
        clause + &lock.unwrap_or_default()
    }

    fn object(&self, object: &Object) -> String {
        let (plain, [width, height]) = (Object::new(object.cell()), object.size);
        let place = object.position.fract() * f64::from(CELL);
        let words = [
            Some("object".into()),
            object.picture.map(|id| self.words[&id].clone()),
            (!object.name.is_empty()).then(|| format!("name {}", quoted(&self.name(&object.name)))),
            (object.size != plain.size).then(|| format!("size {width} {height}")),
            (object.position != plain.position).then(|| format!("at {} {}", place.x, place.y)),
            object.blocks.then(|| "blocks".into()),
            object.light.map(|light| {
                let [r, g, b] = light.colour;
                format!("light #{r:02x}{g:02x}{b:02x} {}", light.brightness)
            }),
            object
                .entity
                .as_ref()
                .map(|class| format!("entity {}", quoted(class))),
        ];
        words.into_iter().flatten().collect::<Vec<_>>().join(" ")
    }

    /// The clauses of the things in each cell that has any.
    fn things(&self, grid: &Grid) -> FxHashMap<[i32; 2], Vec<String>> {
        let mut things: FxHashMap<_, Vec<_>> = FxHashMap::default();
        let mut add = |at, clause| things.entry(at).or_default().push(clause);
        grid.doors()
            .iter()
            .for_each(|door| add(door.cell, self.door(door)));
        for wall in grid.thin_walls() {
            let (side, picture) = (wall.side.name(), &self.words[&wall.picture]);
            add(wall.cell, format!("thin {side} {picture} {}", wall.height));
        }
        grid.objects()
            .iter()
            .for_each(|object| add(object.cell(), self.object(object)));
        let spawn = grid.spawn();
        let way = Direction::ALL
            .into_iter()
            .find(|way| way.yaw() == spawn.yaw);
        let yaw = way.map_or((spawn.yaw % 360.0).to_string(), |way| way.name().into());
        add(spawn.cell, format!("spawn {yaw}"));
        things
    }
}

/// A symbol for each entry: where one character will do, one that looks like what it stands for.
fn symbols(entries: &[String]) -> Vec<String> {
    let free: Vec<char> = SYMBOLS.chars().collect();
    let looks = |clauses: &str| match clauses {
        _ if clauses.contains("spawn ") => "@",
        _ if clauses.contains("door ") => "DdIi|=-",
        _ if clauses.starts_with("void") => "~",
        _ if clauses.starts_with("wall") => "#%&$8BHMXWKRGQ",
        _ if clauses.contains("object") => "o*+acnsuvxz",
        _ => ".,:;'`_",
    };
    let mut pitch = 1;
    while free.len().pow(pitch) < entries.len() {
        pitch += 1;
    }
    // Each first character leads this many symbols, of which so many are taken.
    let (family, base) = (free.len().pow(pitch - 1), free.len());
    let mut taken = vec![0; base];
    let symbol = |clauses: &String| {
        let wanted = looks(clauses).chars().chain(free.iter().rev().copied());
        let mut leads = wanted.filter_map(|c| free.iter().position(|&own| own == c));
        let lead = leads.find(|&lead| taken[lead] < family).unwrap_or(0);
        let number = taken[lead];
        taken[lead] += 1;
        let tail = (1..pitch).map(|place| free[(lead + number / base.pow(place - 1)) % base]);
        [free[lead]].into_iter().chain(tail).collect()
    };
    entries.iter().map(symbol).collect()
}

impl Grid {
    /// Writes it so that it reads back the same, with its pictures in `folder`, a path from its
    /// own.
    pub fn to_text(&self, folder: &str) -> GridText {
        let (mut words, mut pictures, mut names) =
            (BTreeMap::new(), Vec::new(), FxHashSet::default());
        for id in self.named_pictures().into_iter().chain(PictureId::STOCK) {
            let picture = self.picture(id);
            let word = match picture.pixels() {
                _ if PictureId::STOCK.contains(&id) => picture.name.clone(),
                [[r, g, b, 255]] => format!("#{r:02x}{g:02x}{b:02x}"),
                _ => {
                    let mut name = picture.safe_name(40);
                    // Windows keeps some names of three and four characters for devices.
                    let is_device = ["con", "prn", "aux", "nul"].contains(&name.as_str())
                        || (name.len() == 4 && ["com", "lpt"].contains(&&name[..3]));
                    if name.is_empty() || is_device || !names.insert(name.clone()) {
                        name = format!("{name}-{}", id.index());
                    }
                    pictures.push((format!("{name}.png"), id));
                    if name.parse::<f64>().is_ok() {
                        format!("\"{name}\"")
                    } else {
                        quoted(&name)
                    }
                }
            };
            words.insert(id, word);
        }
        let open = self
            .kinds()
            .iter()
            .filter(|(cell, count)| cell.height == 0 && *count > 0);
        let commonest = open
            .max_by_key(|(_, count)| *count)
            .map_or(plain_cell(), |kind| kind.0);
        let default = Cell {
            flags: Default::default(),
            ..commonest
        };
        let writer = Writer {
            words,
            default,
            has_escapes: needs_escapes(self),
        };

        let mut lines = vec![String::from("farlands grid 1")];
        lines.extend(writer.has_escapes.then(|| "escapes on".into()));
        let setting =
            |key: &str, value: String| (!value.is_empty()).then(|| format!("{key} {value}"));
        lines.extend(setting("name", writer.name(&self.name)));
        lines.extend(
            pictures
                .first()
                .and_then(|_| setting("pictures", quoted(folder))),
        );
        lines.extend(
            self.sky
                .and_then(|id| setting("sky", writer.words[&id].clone())),
        );
        lines.extend(setting(
            "default",
            writer.cell(&default, &plain_cell()).join(", "),
        ));
        lines.extend(
            self.outside
                .map(|cell| format!("outside {}", writer.cell(&cell, &default).join(", "))),
        );
        lines.extend((!self.fills_in_lamps).then(|| "lamps off".into()));
        lines.push(String::new());

        let things = writer.things(self);
        let (mut numbers, mut entries) = (FxHashMap::default(), Vec::new());
        let number = |at| {
            let kind = self.kind_at(at).unwrap_or_default();
            *numbers.entry((kind, things.get(&at))).or_insert_with(|| {
                let mut clauses = writer.cell(&self.kinds()[kind].0, &writer.default);
                clauses.extend(things.get(&at).into_iter().flatten().cloned());
                entries.push(if clauses.is_empty() {
                    "floor".into()
                } else {
                    clauses.join(", ")
                });
                entries.len() as u32 - 1
            })
        };
        let cells: Vec<u32> = self.places().map(number).collect();
        let symbols = symbols(&entries);
        let mut legend: Vec<_> = entries.iter().zip(&symbols).collect();
        legend.sort();
        lines.extend(
            legend
                .into_iter()
                .map(|(clauses, symbol)| format!("{symbol} = {clauses}")),
        );
        lines.push("\nmap".into());
        let row = |row: &[u32]| row.iter().map(|&n| symbols[n as usize].as_str()).collect();
        lines.extend(cells.chunks(self.size()[0] as usize).map(row));
        GridText {
            text: lines.join("\n") + "\nend\n",
            pictures,
        }
    }
}
