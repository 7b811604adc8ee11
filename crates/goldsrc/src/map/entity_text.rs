//! Entities without brushes, as a BSP's lump and an `.ent` file hold them.

use super::lexer::Lexer;
use super::{MapEntity, MapError, SyntaxProblem, keys};
use crate::entity::Entity;
use crate::plain_text;

/// An entity just as it was written.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct EntityText {
    /// Repeated and empty ones included.
    pub keys: Entity,
    /// The line of its opening brace, from 1.
    pub line: u32,
    key_lines: Vec<u32>,
}

impl EntityText {
    /// The largest `.ent` file that is read, in bytes.
    pub const MAX_BYTES: usize = 32 << 20;

    /// Reads an `.ent` file.
    pub fn read(file: &[u8]) -> Result<Vec<Self>, MapError> {
        let whole = |problem: SyntaxProblem| MapError { line: 0, problem };
        if file.len() > Self::MAX_BYTES {
            return Err(whole(SyntaxProblem::LongEntityText));
        }
        // People add entities after the NUL that an export ends with.
        let mut text = plain_text(file).into_owned();
        text.retain(|&byte| byte != 0);
        let mut entities = Self::parse(&text, true)?;
        for (_, value) in entities.iter_mut().flat_map(|own| &mut own.keys.pairs) {
            let is_kept = |&at: &usize| !value[at..].starts_with(b"\r\n");
            *value = (0..value.len())
                .filter(is_kept)
                .map(|at| value[at])
                .collect();
        }
        match entities.is_empty() {
            true => Err(whole(SyntaxProblem::Empty)),
            false => Ok(entities),
        }
    }

    pub(crate) fn of_lump(lump: &[u8]) -> Result<Vec<Self>, MapError> {
        Self::parse(
            lump.split(|&byte| byte == 0).next().unwrap_or_default(),
            false,
        )
    }

    fn parse(text: &[u8], is_typed: bool) -> Result<Vec<Self>, MapError> {
        let (mut lexer, mut entities) = (Lexer::new(text), Vec::new());
        while lexer.peek().is_some() {
            lexer.expect(b'{', "`{` to start an entity")?;
            let mut entity = Self {
                line: lexer.line,
                ..Self::default()
            };
            while !lexer.eat(b'}') {
                if lexer.peek() != Some(b'"') {
                    return Err(lexer.unexpected("a \"key\" or the entity's `}`"));
                }
                let (key, line) = (lexer.quoted(false)?, lexer.line);
                let value = lexer.quoted(false)?;
                // A key that lacks its value takes the next key for one, and shifts every later pair.
                if is_typed && lexer.line != line && lexer.rest_of_line().starts_with(b"\"") {
                    let problem = SyntaxProblem::NoValue;
                    return Err(MapError { line, problem });
                }
                entity.keys.pairs.push((key.into(), value.into()));
                entity.key_lines.push(line);
            }
            entities.push(entity);
        }
        Ok(entities)
    }

    /// It as a map's entity, with the repairs that reading a map makes.
    pub fn settled(&self) -> MapEntity {
        let mut entity = MapEntity {
            line: self.line,
            ..MapEntity::default()
        };
        let pairs = self.keys.pairs.iter().cloned().zip(&self.key_lines);
        let pairs = pairs.map(|((key, value), &line)| (key, value, line));
        keys::settle(&mut entity, pairs.collect());
        entity
    }
}
