//! J.A.C.K.'s `.jmf`, versions 121 and 122.

use super::cursor::{Cursor, Read};
use super::paths::{LONGEST_NAME, Node, Path};
use super::{append, entity, numbers};
use crate::map::{Brush, MapEntity, Side, SyntaxProblem, TextureAxis};
use glam::DVec3;

const POINT_ENTITY: i32 = 1;
const HIDDEN: i32 = 8;
/// Bytes of a face without its vertices, of a vertex, and of a solid without its lists.
const FACE: usize = 156;
const VERTEX: usize = 24;
const SOLID: usize = 28;

pub fn is_one(file: &[u8]) -> bool {
    file.starts_with(b"JHMF")
}

pub fn read(file: &[u8]) -> Read<Vec<MapEntity>> {
    let mut cursor = Cursor::new(file);
    skip_settings(&mut cursor)?;
    let paths = cursor.list("paths", 24, path)?;
    let mut entities = Vec::new();
    while !cursor.is_at_end() || entities.is_empty() {
        (cursor.entity, cursor.brush) = (Some(entities.len()), None);
        entities.extend(next_entity(&mut cursor, entities.is_empty())?);
    }
    entities.extend(paths.iter().flat_map(Path::entities));
    Ok(entities)
}

fn text<'a>(cursor: &mut Cursor<'a>) -> Read<&'a [u8]> {
    match cursor.i32()? {
        -1 => Ok(b""),
        length => cursor.text(length as u32 as usize),
    }
}

/// All that comes before the paths; none of it is exported.
fn skip_settings(cursor: &mut Cursor) -> Read<()> {
    cursor.skip(4)?;
    let backgrounds = match cursor.i32()? {
        121 => 0,
        122 => 3,
        other => {
            return Err(SyntaxProblem::EditorVersion {
                found: format!("JMF {other}"),
                known: "121 and 122",
            });
        }
    };
    cursor.list("export paths", 4, |own| text(own).map(drop))?;
    for _ in 0..backgrounds {
        text(cursor)?;
        cursor.skip(32)?;
    }
    cursor.skip_list("groups", 20)?;
    cursor.list("visgroups", 13, |own| text(own).and_then(|_| own.skip(9)))?;
    // The cordon's box; the file does not say whether it is on.
    cursor.skip(24)?;
    cursor.skip_list("cameras", 32)
}

fn path<'a>(cursor: &mut Cursor<'a>) -> Read<Path<'a>> {
    let (class, name) = (text(cursor)?, text(cursor)?);
    if class.len().max(name.len()) > LONGEST_NAME {
        return Err(cursor.damaged(format!("a path's name has over {LONGEST_NAME} bytes")));
    }
    let (direction, flags) = (cursor.i32()?, cursor.i32()?);
    cursor.skip(4)?;
    Ok(Path {
        class,
        name,
        direction,
        nodes: cursor.list("nodes of a path", 44, node)?,
        is_hidden: flags & HIDDEN != 0,
    })
}

fn node<'a>(cursor: &mut Cursor<'a>) -> Read<Node<'a>> {
    let (name, fired) = (text(cursor)?, text(cursor)?);
    let (origin, angles) = (cursor.point()?, cursor.vector()?);
    cursor.skip(8)?;
    let mut pairs = cursor.pairs(text)?;
    if !fired.is_empty() {
        append(&mut pairs, "message", fired);
    }
    if angles != DVec3::ZERO {
        append(&mut pairs, "angles", numbers::words(angles));
    }
    Ok(Node {
        name,
        origin: numbers::words(origin),
        pairs,
    })
}

/// `None` for a brush entity that has lost its brushes.
fn next_entity(cursor: &mut Cursor, is_world: bool) -> Read<Option<MapEntity>> {
    let (class, origin, flags) = (text(cursor)?, cursor.any_vector()?, cursor.i32()?);
    // A brush entity's position means nothing.
    let is_point = flags & POINT_ENTITY != 0 && !is_world;
    let origin = is_point.then(|| cursor.checked(origin)).transpose()?;
    // Groups and a colour; the names of 13 keys; and a cache of their values, which may be stale.
    cursor.skip(12)?;
    (0..13).try_for_each(|_| text(cursor).map(drop))?;
    cursor.skip(80)?;
    let mut pairs = cursor.pairs(text)?;
    cursor.skip_list("visgroups", 4)?;
    let mut brushes = Vec::new();
    for number in 0..cursor.count("brushes", SOLID)? {
        cursor.brush = Some(number);
        brushes.push(brush(cursor)?);
    }
    match origin.filter(|_| brushes.is_empty()) {
        Some(origin) => append(&mut pairs, "origin", numbers::words(origin)),
        None if is_world => append(&mut pairs, "mapversion", "220"),
        None if brushes.is_empty() => return Ok(None),
        None => {}
    }
    let is_hidden = flags & HIDDEN != 0 && !is_world;
    Ok(Some(entity(class, pairs, brushes, is_hidden)))
}

fn brush(cursor: &mut Cursor) -> Read<Brush> {
    let (patches, flags) = (cursor.count("patches", 1)?, cursor.i32()?);
    cursor.skip(12)?;
    cursor.skip_list("visgroups", 4)?;
    let sides = (0..cursor.faces(FACE)?).map(|_| side(cursor));
    let sides = sides.collect::<Read<_>>()?;
    if patches > 0 {
        // Past its size and its surface, for the place of its first point.
        cursor.skip(140)?;
        cursor.point()?;
        return Err(SyntaxProblem::InEditorFile {
            place: cursor.place(),
            problem: Box::new(SyntaxProblem::Patch),
        });
    }
    Ok(Brush {
        is_hidden: flags & HIDDEN != 0,
        ..Brush::new(sides)
    })
}

fn side(cursor: &mut Cursor) -> Read<Side> {
    cursor.skip(4)?;
    let count = cursor.count("vertices", VERTEX)?;
    if count < 3 {
        return Err(cursor.damaged(format!("a face has {count} vertices")));
    }
    let axes = axes(cursor)?;
    // The rotation, which is in the axes already, and what only the editor and Quake II use.
    cursor.skip(24)?;
    let texture = cursor.text(64)?.to_vec();
    // The stored plane may be out of date.
    cursor.skip(20)?;
    let mut points = [DVec3::ZERO; 3];
    // Vertices run anticlockwise here.
    for index in [1, 0, 2] {
        points[index] = numbers::plane_point(cursor.point()?);
        cursor.skip(VERTEX - 12)?;
    }
    cursor.skip((count - 3) * VERTEX)?;
    Ok(Side {
        points,
        texture,
        axes,
        line: 0,
    })
}

fn axes(cursor: &mut Cursor) -> Read<[TextureAxis; 2]> {
    let (s, s_shift) = (cursor.vector()?, cursor.float()?);
    let (t, t_shift) = (cursor.vector()?, cursor.float()?);
    Ok([
        numbers::axis(s, s_shift, cursor.float()?),
        numbers::axis(t, t_shift, cursor.float()?),
    ])
}
