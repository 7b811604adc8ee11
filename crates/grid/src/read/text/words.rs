//! The words of one line.

use super::escapes::is_quote;
use crate::error::{GridError, Problem, shown};
use crate::grid::Grid;
use crate::things::Direction;
use std::ops::RangeInclusive;
use std::str::FromStr;

const STRAY_WORD: &str = "expected here; put a comma before the next clause, or quotes round a \
    name with spaces";

#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    /// A word in quotes is never one of the format's own.
    pub is_quoted: bool,
    pub column: usize,
}

#[derive(Clone)]
pub struct Words<'a> {
    pub line: u32,
    rest: &'a str,
    column: usize,
    last: Word<'a>,
}

impl<'a> Words<'a> {
    /// The part of a line from byte `start` on.
    pub fn new(line: u32, text: &'a str, start: usize) -> Self {
        let column = text[..start].chars().count() + 1;
        Self {
            line,
            rest: &text[start..],
            column,
            last: Word {
                text: text[..start].trim(),
                is_quoted: false,
                column,
            },
        }
    }

    fn cut(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        (self.rest, self.column) = (rest, self.column + taken.chars().count());
        taken
    }

    fn skip_blanks(&mut self) {
        self.cut(self.rest.len() - self.rest.trim_start().len());
        if self.rest.starts_with("//") {
            self.rest = "";
        }
    }

    /// The next word of this clause.
    pub fn word(&mut self) -> Option<Word<'a>> {
        self.skip_blanks();
        let (column, quote) = (self.column, self.rest.chars().next().filter(|&c| c != ',')?);
        let text = if is_quote(quote) {
            self.cut(quote.len_utf8());
            let text = self.cut(self.rest.find(is_quote).unwrap_or(self.rest.len()));
            self.cut(self.rest.chars().next().map_or(0, char::len_utf8));
            text
        } else {
            let end = self.rest.find(|c: char| c.is_whitespace() || c == ',');
            self.cut(end.unwrap_or(self.rest.len()))
        };
        self.last = Word {
            text,
            is_quoted: is_quote(quote),
            column,
        };
        Some(self.last)
    }

    /// Takes the next word only if it means something to `read`.
    pub fn take<T>(&mut self, read: impl FnOnce(Word<'a>) -> Option<T>) -> Option<T> {
        let mut ahead = self.clone();
        let value = read(ahead.word()?)?;
        *self = ahead;
        Some(value)
    }

    /// The next word in lower case, for matching.
    pub fn keyword(&mut self) -> Option<String> {
        self.word().map(|word| word.text.to_ascii_lowercase())
    }

    pub fn need(&mut self, what: &'static str) -> Result<Word<'a>, GridError> {
        self.word().ok_or_else(|| {
            let after = shown(self.last.text);
            Problem::Missing { after, what }.at(self.line, self.column)
        })
    }

    /// An error about the last word taken.
    pub fn unexpected(&self, expected: &'static str) -> GridError {
        Problem::unexpected(self.last.text, expected).at(self.line, self.last.column)
    }

    pub fn number<T: FromStr + PartialOrd>(
        &mut self,
        range: RangeInclusive<T>,
        what: &'static str,
    ) -> Result<T, GridError> {
        let number = self.need(what)?.text.parse().ok();
        (number.filter(|number| range.contains(number))).ok_or_else(|| self.unexpected(what))
    }

    pub fn height(&mut self) -> Result<u16, GridError> {
        self.number(
            0..=Grid::MAX_HEIGHT,
            "a height: a whole number from 0 to 4096, where a cell is 64",
        )
    }

    pub fn has_number(&self) -> bool {
        let is_number = |word: Word| word.text.parse().is_ok_and(f64::is_finite);
        self.clone()
            .word()
            .is_some_and(|word| !word.is_quoted && is_number(word))
    }

    pub fn optional_height(&mut self) -> Result<Option<u16>, GridError> {
        self.has_number().then(|| self.height()).transpose()
    }

    pub fn switch(&mut self) -> Result<bool, GridError> {
        match self.need("on or off")?.text.to_ascii_lowercase().as_str() {
            "on" => Ok(true),
            "off" => Ok(false),
            _ => Err(self.unexpected("on or off")),
        }
    }

    pub fn direction(&mut self) -> Result<Direction, GridError> {
        const WHAT: &str = "one of north, east, south and west";
        Direction::named(self.need(WHAT)?.text).ok_or_else(|| self.unexpected(WHAT))
    }

    /// Passes the comma after a clause; `false` at the end of the line.
    pub fn next_clause(&mut self) -> Result<bool, GridError> {
        if self.word().is_some() {
            return Err(self.unexpected(STRAY_WORD));
        }
        Ok(!self.cut(self.rest.len().min(1)).is_empty())
    }

    /// All that is left, as it is.
    pub fn remainder(&mut self) -> &'a str {
        self.cut(self.rest.len() - self.rest.trim_start().len());
        let (column, text) = (self.column, self.cut(self.rest.len()).trim_end());
        self.last = Word {
            text,
            is_quoted: false,
            column,
        };
        text
    }
}
