//! What a symbol stands for: clauses with commas between them.

use super::escapes;
use super::words::Words;
use crate::error::GridError;
use crate::grid::{Ceiling, Cell, Grid};
use crate::picture::{Picture, PictureId};
use crate::read::gallery::Gallery;
use crate::sizes::CELL;
use crate::things::{Direction, DoorKind, Light, Object, ThinWall};
use glam::DVec2;

/// The words that may follow a picture, which is therefore quoted if it has such a name.
pub const OPTIONS: [&str; 9] = [
    "slides", "lock", "frame", "name", "size", "at", "blocks", "light", "entity",
];

const CLAUSES: &str = "a clause; they are wall, sides, height, floor, ceiling, sky, void, \
    blocked, exit, door, push, thin, object, light, entity and spawn";

const OBJECT_WORDS: &str = "one of an object's words: name, size, at, blocks, light and entity";

const SIDES: &str = "expected here; give one picture, or four for north, east, south and \
    west, and then a comma";

/// A door that has no cell yet.
#[derive(Clone)]
pub struct DoorPlan {
    pub kind: DoorKind,
    pub slides: Option<Direction>,
    pub pictures: [PictureId; 4],
    pub lock: Option<String>,
    pub frame: Option<PictureId>,
}

/// A cell and its things, as if it were at (0, 0).
#[derive(Clone, Default)]
pub struct Entry {
    pub cell: Cell,
    pub door: Option<DoorPlan>,
    pub thin_walls: Vec<ThinWall>,
    pub objects: Vec<Object>,
    pub spawn: Option<f64>,
}

pub struct Legend<'a, 'b> {
    pub grid: Grid,
    pub gallery: Gallery<'a, 'b>,
    /// Where pictures are, with a `/` at its end unless it is empty.
    pub folder: String,
    /// Whether a backslash in a name starts an escape.
    pub has_escapes: bool,
}

/// `#rrggbb`.
pub fn colour(word: &str) -> Option<[u8; 3]> {
    let digits = word.strip_prefix('#').filter(|digits| digits.len() == 6)?;
    let [_, r, g, b] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
    Some([r, g, b])
}

/// Whether a word can be the class of a point entity.
pub fn is_class(word: &str) -> bool {
    let is_plain = word.bytes().all(|b| b.is_ascii_alphanumeric() || b == b'_');
    is_plain && (1..64).contains(&word.len()) && word != "worldspawn" && !word.starts_with("func_")
}

fn light(words: &mut Words) -> Result<Light, GridError> {
    let mut light = words
        .take(|word| colour(word.text))
        .map_or(Light::LAMP, Light::new);
    if words.has_number() {
        light.brightness = words.number(0..=10_000, "a brightness: per cent, from 0 to 10000")?;
    }
    Ok(light)
}

impl Legend<'_, '_> {
    /// The name of the level, an object or a key, from the text that `words` gave last.
    pub fn name(&self, text: &str, words: &Words) -> Result<String, GridError> {
        if !self.has_escapes {
            return Ok(text.into());
        }
        escapes::unescaped(text).ok_or_else(|| words.unexpected(escapes::KNOWN))
    }

    pub fn picture(&mut self, words: &mut Words) -> Result<PictureId, GridError> {
        let (name, line) = (words.need("a picture")?.text, words.line);
        let mut stock = PictureId::STOCK.into_iter();
        if let Some(id) = stock.find(|&id| self.grid.picture(id).name.eq_ignore_ascii_case(name)) {
            return Ok(id);
        }
        let picture = if name.starts_with('#') {
            let colour =
                colour(name).ok_or_else(|| words.unexpected("a colour such as #ff8000"))?;
            (self.gallery).once(&mut self.grid, name, |_| Picture::plain(colour))
        } else {
            let has_extension = name
                .rsplit(['/', '\\'])
                .next()
                .is_some_and(|n| n.contains('.'));
            let path = format!(
                "{}{name}{}",
                self.folder,
                if has_extension { "" } else { ".png" }
            );
            self.gallery.load(&mut self.grid, &path, line)
        };
        picture.map_err(|problem| problem.at(line, 0))
    }

    fn optional_picture(&mut self, words: &mut Words) -> Result<Option<PictureId>, GridError> {
        let is_option = |text: &str| OPTIONS.iter().any(|own| own.eq_ignore_ascii_case(text));
        let next = words.clone().word();
        let is_there = next.is_some_and(|word| word.is_quoted || !is_option(word.text));
        (is_there && !words.has_number())
            .then(|| self.picture(words))
            .transpose()
    }

    /// No picture, one for all sides, or four.
    fn sides(
        &mut self,
        words: &mut Words,
        usual: [PictureId; 4],
    ) -> Result<[PictureId; 4], GridError> {
        let mut pictures = Vec::new();
        while let Some(picture) = self.optional_picture(words)? {
            pictures.push(picture);
        }
        match pictures[..] {
            [] => Ok(usual),
            [one] => Ok([one; 4]),
            [north, east, south, west] => Ok([north, east, south, west]),
            _ => Err(words.unexpected(SIDES)),
        }
    }

    fn door(&mut self, words: &mut Words, mut door: DoorPlan) -> Result<DoorPlan, GridError> {
        door.pictures = self.sides(words, door.pictures)?;
        if door.kind != DoorKind::Panel && words.has_number() {
            door.kind = DoorKind::Push(words.number(1..=16, "a number of cells from 1 to 16")?);
        }
        while let Some(option) = words.keyword() {
            match option.as_str() {
                "slides" => door.slides = Some(words.direction()?),
                "lock" => door.lock = Some(self.name(words.need("a key's name")?.text, words)?),
                "frame" => door.frame = Some(self.picture(words)?),
                _ => return Err(words.unexpected("one of a door's words: slides, lock and frame")),
            }
        }
        Ok(door)
    }

    fn object(&mut self, words: &mut Words, mut object: Object) -> Result<Object, GridError> {
        while let Some(option) = words.keyword() {
            match option.as_str() {
                "name" => object.name = self.name(words.need("a name")?.text, words)?,
                "size" => {
                    let mut side = || words.number(1..=Object::MAX_SIZE, "a size from 1 to 256");
                    object.size = [side()?, side()?];
                }
                "at" => {
                    let edge = f64::from(CELL).next_down();
                    let mut place =
                        || words.number(0.0..=edge, "a place in the cell: at least 0 and under 64");
                    object.position = DVec2::new(place()?, place()?) / f64::from(CELL);
                }
                "blocks" => object.blocks = true,
                "light" => object.light = Some(light(words)?),
                "entity" => {
                    const WHAT: &str = "the class of a point entity, such as monster_barney";
                    let class = Some(words.need(WHAT)?.text).filter(|word| is_class(word));
                    object.entity = Some(class.ok_or_else(|| words.unexpected(WHAT))?.into());
                }
                _ => {
                    return Err(words.unexpected(OBJECT_WORDS));
                }
            }
        }
        Ok(object)
    }

    /// Reads clauses to the end of the line, as changes to a cell.
    pub fn entry(&mut self, words: &mut Words, cell: Cell) -> Result<Entry, GridError> {
        let mut entry = Entry {
            cell,
            ..Entry::default()
        };
        let (mut has_wall, mut height) = (false, None);
        loop {
            let cell = &mut entry.cell;
            let door = |kind, pictures| DoorPlan {
                kind,
                slides: None,
                pictures,
                lock: None,
                frame: None,
            };
            let mut ahead = words.clone();
            match words.keyword().as_deref() {
                None => {}
                Some("wall") => {
                    (has_wall, cell.walls) = (true, self.sides(words, cell.walls)?);
                    height = words.optional_height()?.or(height);
                }
                Some("sides") => cell.walls = self.sides(words, cell.walls)?,
                Some("height") => height = Some(words.height()?),
                Some("floor") => cell.floor = self.optional_picture(words)?.unwrap_or(cell.floor),
                Some("ceiling") => {
                    let old = cell
                        .ceiling
                        .unwrap_or(Ceiling::new(PictureId::CEILING, CELL));
                    let picture = self.optional_picture(words)?.unwrap_or(old.picture);
                    let under = words.optional_height()?;
                    let new =
                        under.map_or(Ceiling { picture, ..old }, |h| Ceiling::new(picture, h));
                    let roof = words.optional_height()?.unwrap_or(new.roof);
                    if roof <= new.height {
                        return Err(words.unexpected("above the ceiling, as a roof must be"));
                    }
                    cell.ceiling = Some(Ceiling { roof, ..new });
                }
                Some("sky") => cell.ceiling = None,
                Some("void") => (has_wall, cell.flags.void) = (true, true),
                Some("blocked") => cell.flags.blocked = true,
                Some("exit") => cell.flags.exit = true,
                Some("door") => {
                    entry.door =
                        Some(self.door(words, door(DoorKind::Panel, [PictureId::DOOR; 4]))?);
                }
                Some("push") => {
                    let slides = Some(words.direction()?);
                    let plan = DoorPlan {
                        slides,
                        ..door(DoorKind::Push(0), cell.walls)
                    };
                    entry.door = Some(self.door(words, plan)?);
                }
                Some("thin") => {
                    let side = words.direction()?;
                    let picture = self.optional_picture(words)?.unwrap_or(cell.walls[0]);
                    let mut wall = ThinWall::new([0; 2], side, picture);
                    wall.height = words.optional_height()?.unwrap_or(CELL);
                    entry.thin_walls.push(wall);
                }
                Some("object") => {
                    let picture = self.optional_picture(words)?;
                    let object = Object {
                        picture,
                        ..Object::new([0; 2])
                    };
                    entry.objects.push(self.object(words, object)?);
                }
                Some("light" | "entity") => {
                    entry
                        .objects
                        .push(self.object(&mut ahead, Object::new([0; 2]))?);
                    *words = ahead;
                }
                Some("spawn") if words.has_number() => {
                    entry.spawn = Some(words.number(-360.0..=360.0, "degrees from -360 to 360")?);
                }
                Some("spawn") => entry.spawn = Some(words.direction()?.yaw()),
                Some(_) => return Err(words.unexpected(CLAUSES)),
            }
            if !words.next_clause()? {
                break;
            }
        }
        if has_wall {
            entry.cell = entry.cell.walled(entry.cell.walls);
        }
        entry.cell.height = height.unwrap_or(entry.cell.height);
        Ok(entry)
    }
}
