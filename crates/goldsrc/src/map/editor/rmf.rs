//! The `.rmf` of Worldcraft and Hammer, versions 0.8 to 2.2.

use super::cursor::{Cursor, Read};
use super::paths::{LONGEST_NAME, Node, Path};
use super::{Pairs, append, entity, numbers};
use crate::map::{Brush, MapEntity, Side, SyntaxProblem, TextureAxis, texture_axes};
use crate::printable;
use std::collections::BTreeSet;

const POINT_ENTITY: u8 = 2;
/// Groups within groups. Real maps have about ten.
const DEEPEST: usize = 256;
/// Bytes of the smallest object, and of the smallest face.
const OBJECT: usize = 20;
const FACE: usize = 76;

pub fn is_one(file: &[u8]) -> bool {
    matches!(file, [_, _, _, 0x3F | 0x40, b'R', b'M', b'F', ..])
}

/// The two editors write one format, but keep flags and round origins each in its own way.
#[derive(Clone, Copy, PartialEq)]
enum Saver {
    Hammer,
    Jack,
}

struct Reader<'a> {
    cursor: Cursor<'a>,
    /// In tenths.
    version: i32,
    saver: Saver,
    /// Whether some face has its first three vertices for the points of its plane.
    has_hammers_face: bool,
    hidden_groups: BTreeSet<i32>,
    /// The world's place is kept for it.
    entities: Vec<MapEntity>,
}

/// What all objects start with.
struct Head<'a> {
    kind: &'a [u8],
    is_hidden: bool,
    children: usize,
}

/// The keys of an entity or of the world.
struct Data<'a> {
    class: &'a [u8],
    pairs: Pairs,
}

pub fn read(file: &[u8]) -> Read<Vec<MapEntity>> {
    // No field says which saved it. But Hammer takes a plane from a face's first three vertices, unless
    // it must round them, and J.A.C.K. always has them in another order.
    let reader = read_as(file, Saver::Hammer)?;
    let is_hammers = reader.version < 22 || reader.has_hammers_face;
    Ok(if is_hammers {
        reader
    } else {
        read_as(file, Saver::Jack)?
    }
    .entities)
}

fn read_as(file: &[u8], saver: Saver) -> Read<Reader<'_>> {
    let mut cursor = Cursor::new(file);
    let version = (cursor.any_float()? * 10.0).round() as i32;
    if ![8, 9, 14, 16, 18, 22].contains(&version) {
        return Err(SyntaxProblem::EditorVersion {
            found: format!("RMF {}.{}", version / 10, version % 10),
            known: "0.8, 0.9, 1.4, 1.6, 1.8 and 2.2",
        });
    }
    cursor.skip(3)?;
    let mut reader = Reader {
        cursor,
        version,
        saver,
        has_hammers_face: false,
        hidden_groups: BTreeSet::new(),
        entities: vec![MapEntity::default()],
    };
    reader.visgroups()?;
    reader.world()?;
    Ok(reader)
}

fn text<'a>(cursor: &mut Cursor<'a>) -> Read<&'a [u8]> {
    let length = cursor.u8()?;
    cursor.text(length.into())
}

impl<'a> Reader<'a> {
    /// Before 1.4 they come last, and all say that they are hidden.
    fn visgroups(&mut self) -> Read<()> {
        if self.version < 14 {
            return Ok(());
        }
        for _ in 0..self.cursor.count("visgroups", 140)? {
            self.cursor.skip(132)?;
            let id = self.cursor.i32()?;
            if self.cursor.take(4)?[0] == 0 && id != 0 {
                self.hidden_groups.insert(id);
            }
        }
        Ok(())
    }

    fn world(&mut self) -> Read<()> {
        let head = self.head()?;
        if head.kind != b"CMapWorld" {
            return Err(self.cursor.damaged("the first object is not the world"));
        }
        let mut brushes = Vec::new();
        self.children(head.children, (0, &mut brushes), false, 0)?;
        (self.cursor.entity, self.cursor.brush) = (Some(0), None);
        let mut data = self.data()?;
        if self.version >= 22 {
            append(&mut data.pairs, "mapversion", "220");
        }
        // Some versions leave the world's class empty.
        self.entities[0] = entity(b"worldspawn", data.pairs, brushes, false);
        if self.version >= 14 {
            let paths = self.cursor.list("paths", 264, path)?;
            self.entities.extend(paths.iter().flat_map(Path::entities));
        }
        Ok(())
    }

    fn head(&mut self) -> Read<Head<'a>> {
        let kind = text(&mut self.cursor)?;
        let is_hidden = if self.version >= 14 {
            self.hidden_groups.contains(&self.cursor.i32()?)
        } else {
            self.cursor.skip_list("visgroups", 1)?;
            false
        };
        self.cursor.skip(3)?;
        Ok(Head {
            kind,
            is_hidden,
            children: self.cursor.count("objects", OBJECT)?,
        })
    }

    /// Reads objects whose solids belong to the entity of some number.
    fn children(
        &mut self,
        count: usize,
        (owner, brushes): (usize, &mut Vec<Brush>),
        is_hidden: bool,
        depth: usize,
    ) -> Read<()> {
        if depth > DEEPEST {
            let cause = format!("groups lie over {DEEPEST} deep in one another");
            return Err(self.cursor.damaged(cause));
        }
        for _ in 0..count {
            (self.cursor.entity, self.cursor.brush) = (Some(owner), None);
            let head = self.head()?;
            let is_hidden = is_hidden || head.is_hidden;
            match head.kind {
                b"CMapEntity" => self.entity(head.children, is_hidden, depth)?,
                b"CMapGroup" | b"CMapSolid" => {
                    self.children(head.children, (owner, brushes), is_hidden, depth + 1)?;
                }
                other => {
                    let cause = format!("`{}` is no kind of object", printable(other));
                    return Err(self.cursor.damaged(cause));
                }
            }
            if head.kind == b"CMapSolid" {
                self.cursor.brush = Some(brushes.len());
                let sides = (0..self.cursor.faces(FACE)?).map(|_| self.side());
                brushes.push(Brush {
                    is_hidden,
                    ..Brush::new(sides.collect::<Read<_>>()?)
                });
            }
        }
        Ok(())
    }

    fn entity(&mut self, children: usize, is_hidden: bool, depth: usize) -> Read<()> {
        let (number, mut brushes) = (self.entities.len(), Vec::new());
        self.children(children, (number, &mut brushes), is_hidden, depth + 1)?;
        (self.cursor.entity, self.cursor.brush) = (Some(number), None);
        let mut data = self.data()?;
        let is_point = self.cursor.take(2)?[0] & POINT_ENTITY != 0;
        let origin = self.cursor.any_vector()?;
        self.cursor.skip(4)?;
        if brushes.is_empty() {
            // An export leaves out a brush entity that has lost its brushes.
            if !is_point {
                return Ok(());
            }
            let origin = match (self.saver, self.cursor.checked(origin)?) {
                (Saver::Hammer, origin) => numbers::whole_words(origin),
                (Saver::Jack, origin) => numbers::words(origin),
            };
            append(&mut data.pairs, "origin", origin);
        }
        (self.entities).push(entity(data.class, data.pairs, brushes, is_hidden));
        Ok(())
    }

    fn data(&mut self) -> Read<Data<'a>> {
        let class = text(&mut self.cursor)?;
        // Before 2.2 the key `angle` is kept nowhere else.
        let (angle, flags) = (self.cursor.i32()?, self.cursor.i32()?);
        let mut stored = self.cursor.pairs(text)?;
        self.cursor.skip(if self.version >= 16 { 12 } else { 0 })?;
        if self.saver == Saver::Hammer {
            stored.retain(|(key, _)| key != b"spawnflags");
        }
        let is_stored = |key: &str| stored.iter().any(|(own, _)| own == key.as_bytes());
        let fields = [("angle", angle), ("spawnflags", flags)];
        let fields = fields
            .into_iter()
            .filter(|&(key, number)| number != 0 && !is_stored(key));
        let mut pairs: Pairs =
            (fields.map(|(key, number)| (key.into(), number.to_string().into()))).collect();
        pairs.extend(stored);
        Ok(Data { class, pairs })
    }

    fn side(&mut self) -> Read<Side> {
        let (name_bytes, unused_bytes) = match self.version {
            8 => (16, 0),
            9 => (40, 0),
            14 | 16 => (40, 4),
            _ => (260, 16),
        };
        let cursor = &mut self.cursor;
        let texture = cursor.text(name_bytes)?.to_vec();
        let alignment = if self.version >= 22 {
            Alignment::axes(cursor)?
        } else {
            Alignment::turned(cursor)?
        };
        cursor.skip(unused_bytes)?;
        let vertices = cursor.count("vertices", 12)?;
        let vertices = cursor.take(12 * vertices)?;
        self.has_hammers_face |= vertices
            .get(..36)
            .is_some_and(|first| cursor.is_next(first));
        // An export has the plane's own points, which need not be vertices.
        let points = [cursor.point()?, cursor.point()?, cursor.point()?];
        let (points, axes) = match alignment {
            Alignment::Axes(axes) => (points.map(numbers::plane_point), axes),
            Alignment::Turned(shift, degrees, scale) => {
                let points = points.map(|point| point.round());
                (
                    points,
                    texture_axes::standard(points, shift, degrees, scale),
                )
            }
        };
        Ok(Side {
            points,
            texture,
            axes,
            line: 0,
        })
    }
}

enum Alignment {
    Axes([TextureAxis; 2]),
    /// The shifts, the degrees and the scales of the standard dialect.
    Turned([f64; 2], f64, [f64; 2]),
}

impl Alignment {
    fn axes(cursor: &mut Cursor) -> Read<Self> {
        let (s, s_shift) = (cursor.vector()?, cursor.float()?);
        let (t, t_shift) = (cursor.vector()?, cursor.float()?);
        // The rotation is in the axes already.
        cursor.skip(4)?;
        Ok(Self::Axes([
            numbers::axis(s, s_shift, cursor.float()?),
            numbers::axis(t, t_shift, cursor.float()?),
        ]))
    }

    fn turned(cursor: &mut Cursor) -> Read<Self> {
        let (degrees, shift) = (cursor.float()?, [cursor.float()?, cursor.float()?]);
        let scale = [cursor.float()?, cursor.float()?].map(|scale| (scale * 1e6).round() / 1e6);
        Ok(Self::Turned(shift.map(f64::round), degrees, scale))
    }
}

fn path<'a>(cursor: &mut Cursor<'a>) -> Read<Path<'a>> {
    let node = |cursor: &mut Cursor<'a>| {
        let origin = numbers::whole_words(cursor.point()?);
        cursor.skip(4)?;
        Ok(Node {
            origin,
            name: cursor.text(LONGEST_NAME)?,
            pairs: cursor.pairs(text)?,
        })
    };
    Ok(Path {
        name: cursor.text(LONGEST_NAME)?,
        class: cursor.text(LONGEST_NAME)?,
        direction: cursor.i32()?,
        nodes: cursor.list("nodes of a path", 148, node)?,
        is_hidden: false,
    })
}
