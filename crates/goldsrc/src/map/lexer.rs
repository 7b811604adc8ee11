//! Splits map text into words. The BSP's entity lump has the same grammar.

use super::{MapError, SyntaxProblem};
use crate::printable;

pub(crate) struct Lexer<'a> {
    rest: &'a [u8],
    /// The line of the next byte.
    next_line: u32,
    /// The line of the last token.
    pub line: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self {
            rest: text,
            next_line: 1,
            line: 1,
        }
    }

    pub fn error(&self, problem: SyntaxProblem) -> MapError {
        MapError {
            line: self.line,
            problem,
        }
    }

    /// An error about whatever comes next.
    pub fn unexpected(&mut self, expected: &'static str) -> MapError {
        let problem = match self.peek() {
            None => SyntaxProblem::CutShort(expected),
            Some(_) => match self.take(|_| true) {
                b"$include" => SyntaxProblem::Include,
                found => SyntaxProblem::Unexpected {
                    expected,
                    found: printable(&found[..found.len().min(40)]),
                },
            },
        };
        self.error(problem)
    }

    fn skip_space(&mut self) {
        loop {
            self.rest = match self.rest {
                [b'\r', b'\n', rest @ ..] | [b'\r' | b'\n', rest @ ..] => {
                    self.next_line += 1;
                    rest
                }
                [..=b' ', rest @ ..] | [0xC2, 0xA0, rest @ ..] | [0xA0, rest @ ..] => rest,
                _ => return,
            };
        }
    }

    /// The first byte of the next token.
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            self.skip_space();
            match self.rest {
                [b'/', b'/', ..] | [b';' | b'#', ..] => {
                    self.rest = &self.rest[line_length(self.rest)..]
                }
                _ => return self.rest.first().copied(),
            }
        }
    }

    /// What follows the last token on its line, without leading blanks.
    pub fn rest_of_line(&self) -> &'a [u8] {
        let blanks = self
            .rest
            .iter()
            .take_while(|&&b| b == b' ' || b == b'\t')
            .count();
        // Callers look only at its start, and a whole map may be written on one line.
        let start = &self.rest[blanks..self.rest.len().min(blanks + 8)];
        &start[..line_length(start)]
    }

    /// Takes a bracket if it is next.
    pub fn eat(&mut self, bracket: u8) -> bool {
        let found = self.peek() == Some(bracket);
        if found {
            (self.rest, self.line) = (&self.rest[1..], self.next_line);
        }
        found
    }

    pub fn expect(&mut self, bracket: u8, expected: &'static str) -> Result<(), MapError> {
        if self.eat(bracket) {
            Ok(())
        } else {
            Err(self.unexpected(expected))
        }
    }

    fn take(&mut self, belongs: impl Fn(u8) -> bool) -> &'a [u8] {
        let length = self
            .rest
            .iter()
            .take_while(|&&b| b > b' ' && belongs(b))
            .count();
        let (word, rest) = self.rest.split_at(length);
        (self.rest, self.line) = (rest, self.next_line);
        word
    }

    /// A texture name, known by its position: it may start like a brace or a comment.
    pub fn name(&mut self) -> Result<&'a [u8], MapError> {
        self.skip_space();
        match self.rest.first() {
            None => Err(self.unexpected("a texture name")),
            Some(b'"') => self.quoted(false),
            Some(_) => Ok(self.take(|_| true)),
        }
    }

    /// Whatever stands next, up to a space.
    pub fn word(&mut self, expected: &'static str) -> Result<&'a [u8], MapError> {
        match self.peek() {
            None | Some(b'(' | b'}') => Err(self.unexpected(expected)),
            Some(_) => Ok(self.take(|_| true)),
        }
    }

    /// A finite number of at most this size.
    pub fn number(&mut self, largest: f64) -> Result<f64, MapError> {
        self.peek();
        let word = self.take_number();
        if word.is_empty() {
            return Err(self.unexpected("a number"));
        }
        match whole_number(word).or_else(|| str::from_utf8(word).ok()?.parse().ok()) {
            Some(number) if number.abs() <= largest => Ok(number),
            Some(number) if number.is_finite() => {
                Err(self.error(SyntaxProblem::AbsurdNumber(printable(word))))
            }
            _ => Err(self.error(SyntaxProblem::BadNumber(printable(word)))),
        }
    }

    fn take_number(&mut self) -> &'a [u8] {
        if self.rest.is_empty() {
            return &[];
        }
        self.take(|b| {
            !matches!(
                b,
                b'(' | b')' | b'[' | b']' | b'}' | b';' | b'/' | 0xC2 | 0xA0
            )
        })
    }

    /// A key or a value. With `escapes`, TrenchBroom's `\"` does not end it, though a path may
    /// still end in a backslash: a quote counts as escaped if another follows on its line.
    pub fn quoted(&mut self, escapes: bool) -> Result<&'a [u8], MapError> {
        self.expect(b'"', "text in double quotes")?;
        let text = self.rest;
        let quote = text.iter().position(|&b| b == b'"');
        let mut end = quote.ok_or_else(|| self.error(SyntaxProblem::UnclosedQuote))?;
        while escapes && text[..end].ends_with(b"\\") {
            let after = &text[end + 1..];
            match after.iter().position(|b| b"\"\r\n".contains(b)) {
                Some(gap) if after[gap] == b'"' && !is_gap_between_pairs(&after[..gap]) => {
                    end += 1 + gap
                }
                _ => break,
            }
        }
        let value = &text[..end];
        self.rest = &text[end + 1..];
        let breaks = value.iter().filter(|&&b| b == b'\n').count();
        // Text may span lines, but one whose "closing" quote opens the next key has lost its own.
        if line_length(value) < value.len() && !self.rest_of_line().is_empty() {
            return Err(self.error(SyntaxProblem::UnclosedQuote));
        }
        self.next_line += breaks as u32;
        Ok(value)
    }
}

fn is_gap_between_pairs(gap: &[u8]) -> bool {
    !gap.is_empty() && (gap.trim_ascii().is_empty() || gap.trim_ascii().starts_with(b"//"))
}

fn line_length(text: &[u8]) -> usize {
    text.iter()
        .position(|&b| b == b'\n' || b == b'\r')
        .unwrap_or(text.len())
}

/// Most numbers in a map are small integers, which need no general parser.
fn whole_number(word: &[u8]) -> Option<f64> {
    let (sign, digits) = word
        .strip_prefix(b"-")
        .map_or((1, word), |digits| (-1, digits));
    let plain = (1..=9).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit);
    plain.then(|| {
        f64::from(
            sign * digits
                .iter()
                .fold(0, |n, digit| 10 * n + i32::from(digit - b'0')),
        )
    })
}
