//! An FGD's words, texts and marks.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Word(&'a str),
    /// Without its quotes.
    Text(&'a str),
    Mark(u8),
}

const MARKS: &[u8] = b"@()[]{}:=,+";

fn is_line_end(c: char) -> bool {
    c == '\r' || c == '\n'
}

pub struct Lexer<'a> {
    rest: &'a str,
    /// Of the last token, from 1.
    pub line: u32,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            rest: text,
            line: 1,
        }
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        let ends = taken.matches(is_line_end).count() - taken.matches("\r\n").count();
        (self.rest, self.line) = (rest, self.line.saturating_add(ends as u32));
        taken
    }

    fn take_until(&mut self, is_end: impl Fn(char) -> bool) -> &'a str {
        self.take(self.rest.find(is_end).unwrap_or(self.rest.len()))
    }

    /// Reads on from an opening quote. TrenchBroom's texts may span lines, and old files have some that
    /// are never closed. The next quote after one of those opens a text, so a word follows it.
    fn text(&mut self) -> &'a str {
        let is_closed = |&end: &usize| {
            let after = self.rest[end + 1..].trim_start_matches([' ', '\t']);
            let mut lines = self.rest[..end].split(is_line_end).skip(1).peekable();
            lines.peek().is_none()
                || (after.starts_with(['\r', '\n', '[', ']', '=', ':', '+'])
                    && !lines.any(|line| line.trim_start().starts_with('@')))
        };
        let Some(end) = self.rest.find('"').filter(is_closed) else {
            return self.take_until(is_line_end);
        };
        &self.take(end + 1)[..end]
    }
}

impl<'a> Iterator for Lexer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        let is_blank = |c: char| c.is_whitespace() || c.is_control() || c == '\u{feff}';
        self.take_until(|c| !is_blank(c));
        while self.rest.starts_with("//") {
            self.take_until(is_line_end);
            self.take_until(|c| !is_blank(c));
        }
        let first = *self.rest.as_bytes().first()?;
        if first == b'"' || MARKS.contains(&first) {
            self.take(1);
            return Some(match first {
                b'"' => Token::Text(self.text()),
                mark => Token::Mark(mark),
            });
        }
        let ends_word = |&(at, c): &(usize, char)| {
            let is_mark = u8::try_from(c).is_ok_and(|c| c == b'"' || MARKS.contains(&c));
            is_blank(c) || is_mark || self.rest[at..].starts_with("//")
        };
        let end = self.rest.char_indices().find(ends_word);
        Some(Token::Word(
            self.take(end.map_or(self.rest.len(), |own| own.0)),
        ))
    }
}
