use super::lexer::Lexer;
use super::{
    Brush, Map, MapEntity, MapError, Side, SyntaxProblem, TextureAxis, editor, keys, texture_axes,
};
use crate::geometry::MAX_COORDINATE;
use crate::plain_text;
use glam::DVec3;

/// Texture lock can leave huge shifts behind; past this one an `f64` no longer holds a texel.
pub(super) const MAX_TEXTURE_NUMBER: f64 = 1e15;

impl Map {
    /// Reads a map. The dialect is told from each face, whatever `mapversion` says.
    ///
    /// An `.rmf` or a `.jmf` gives what its editor would export, hidden objects included, but for
    /// the `wad` key, which such a file lacks.
    pub fn read(file: &[u8]) -> Result<Self, MapError> {
        let refuse = |problem: SyntaxProblem| Err(MapError { line: 0, problem });
        if file.len() > Self::MAX_BYTES {
            return refuse(SyntaxProblem::TooLarge);
        }
        if editor::is_editor_file(file) {
            return editor::read(file).or_else(refuse);
        }
        let text = plain_text(file);
        let mut lexer = Lexer::new(&text);
        let mut entities = Vec::new();
        while lexer.peek().is_some() {
            entities.push(entity(&mut lexer)?);
        }
        if entities.is_empty() {
            return refuse(SyntaxProblem::Empty);
        }
        Ok(Self { entities })
    }
}

fn entity(lexer: &mut Lexer) -> Result<MapEntity, MapError> {
    lexer.expect(b'{', "`{` to start an entity")?;
    let mut entity = MapEntity {
        line: lexer.line,
        ..MapEntity::default()
    };
    let mut pairs: Vec<keys::Pair> = Vec::new();
    while !lexer.eat(b'}') {
        if lexer.eat(b'{') {
            entity.brushes.push(brush(lexer)?);
        } else if lexer.peek() == Some(b'"') {
            let key = lexer.quoted(false)?;
            // Only a value may span lines. Such a key has lost a quote, and shifts every later pair.
            if key.iter().any(|byte| b"\r\n".contains(byte)) {
                return Err(lexer.error(SyntaxProblem::UnclosedQuote));
            }
            let value = lexer.quoted(true)?;
            pairs.push((key.to_vec(), unescaped(value), lexer.line));
        } else {
            return Err(lexer.unexpected("a \"key\", a brush's `{` or the entity's `}`"));
        }
    }
    keys::settle(&mut entity, pairs);
    Ok(entity)
}

fn unescaped(value: &[u8]) -> Vec<u8> {
    let is_escape = |i: usize| matches!(value[i..], [b'\\', b'"', ..] | [b'\r', b'\n', ..]);
    (0..value.len())
        .filter(|&i| !is_escape(i))
        .map(|i| value[i])
        .collect()
}

fn brush(lexer: &mut Lexer) -> Result<Brush, MapError> {
    let mut brush = Brush {
        sides: Vec::with_capacity(6),
        line: lexer.line,
        is_hidden: false,
    };
    while !lexer.eat(b'}') {
        lexer.expect(b'(', "a face's `(` or the brush's `}`")?;
        if brush.sides.len() == Map::MAX_SIDES {
            return Err(lexer.error(SyntaxProblem::TooManySides));
        }
        brush.sides.push(side(lexer)?);
    }
    Ok(brush)
}

/// Reads a face whose first `(` has been taken.
fn side(lexer: &mut Lexer) -> Result<Side, MapError> {
    let line = lexer.line;
    let mut points = [DVec3::ZERO; 3];
    for (i, point) in points.iter_mut().enumerate() {
        if i > 0 {
            lexer.expect(b'(', "`(` to start a point")?;
        }
        *point = DVec3::from_array(numbers(lexer, MAX_COORDINATE)?);
        lexer.expect(b')', "`)` after a point's three numbers")?;
    }
    let texture = lexer.name()?.to_vec();
    let axes = if lexer.peek() == Some(b'[') {
        let (s, t) = (bracketed_axis(lexer)?, bracketed_axis(lexer)?);
        // The axes are turned already, so the rotation may be anything; editors do write `nan`.
        lexer.word("a rotation")?;
        let [s_scale, t_scale] = numbers(lexer, MAX_TEXTURE_NUMBER)?;
        [
            TextureAxis {
                scale: s_scale,
                ..s
            },
            TextureAxis {
                scale: t_scale,
                ..t
            },
        ]
    } else {
        let [s_shift, t_shift, rotation, s_scale, t_scale] = numbers(lexer, MAX_TEXTURE_NUMBER)?;
        texture_axes::standard(points, [s_shift, t_shift], rotation, [s_scale, t_scale])
    };
    // Quake 2 editors add contents, flags and a value.
    if lexer
        .rest_of_line()
        .first()
        .is_some_and(|b| b.is_ascii_digit() || *b == b'-')
    {
        numbers::<3>(lexer, MAX_TEXTURE_NUMBER)?;
    }
    let [origin, second, third] = points;
    let quark = match lexer.rest_of_line().trim_ascii_end() {
        b"//TX1" => texture_axes::three_point(origin, third, second),
        b"//TX2" => texture_axes::three_point(origin, second, third),
        _ => None,
    };
    Ok(Side {
        points,
        texture,
        axes: quark.unwrap_or(axes),
        line,
    })
}

fn bracketed_axis(lexer: &mut Lexer) -> Result<TextureAxis, MapError> {
    lexer.expect(b'[', "`[` to start a texture axis")?;
    let [x, y, z, shift] = numbers(lexer, MAX_TEXTURE_NUMBER)?;
    lexer.expect(b']', "`]` after a texture axis's four numbers")?;
    Ok(TextureAxis {
        direction: DVec3::new(x, y, z),
        shift,
        scale: 1.0,
    })
}

fn numbers<const N: usize>(lexer: &mut Lexer, largest: f64) -> Result<[f64; N], MapError> {
    let mut numbers = [0.0; N];
    for number in &mut numbers {
        *number = lexer.number(largest)?;
    }
    Ok(numbers)
}
