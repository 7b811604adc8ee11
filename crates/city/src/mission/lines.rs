//! A mission file's lines and their words.

use super::MissionNote;
use farlands_goldsrc::{plain_text, printable};

/// Characters. Twice the longest that is known.
const LONGEST_KEYWORD: usize = 64;

/// A line that is not blank, without its comments and the spaces round it.
pub struct Line {
    pub number: u32,
    pub text: String,
}

pub fn lines(file: &[u8]) -> Result<Vec<Line>, MissionNote> {
    let text = farlands_goldsrc::decode_text(&plain_text(file)).replace("\r\n", "\n");
    let (mut lines, mut comment) = (Vec::new(), None);
    for (number, line) in (1..).zip(text.split(['\n', '\r'])) {
        let mut code = String::new();
        for character in line.chars() {
            match (character, comment) {
                ('{', None) => comment = Some(number),
                ('}', Some(_)) => {
                    comment = None;
                    code.push(' ');
                }
                (_, None) => code.push(character),
                _ => {}
            }
        }
        // DOS editors end a file with Ctrl-Z.
        let text = code.trim_matches(|c: char| c.is_whitespace() || c.is_control());
        if !text.is_empty() {
            let text = text.into();
            lines.push(Line { number, text });
        }
    }
    match comment {
        Some(line) => Err(MissionNote::new(
            line,
            "this comment has no end; close it with `}`",
        )),
        None => Ok(lines),
    }
}

impl Line {
    pub fn fault(&self, message: impl Into<String>) -> MissionNote {
        let message = match self.text.starts_with([';', '#', '/']) {
            true => "the game takes a comment only between `{` and `}`; put it there".into(),
            false => message.into(),
        };
        MissionNote::new(self.number, message)
    }

    /// Whether it ends a list.
    pub fn is_end(&self) -> bool {
        self.text == "-1"
    }

    pub fn starts_section(&self) -> bool {
        self.text.starts_with('[')
    }

    pub fn integer(&self, word: &str) -> Result<i64, MissionNote> {
        word.trim().parse().map_err(|_| {
            let word = printable(word.trim().as_bytes());
            self.fault(format!("`{word}` is no whole number; correct it"))
        })
    }

    pub fn integers(&self, text: &str) -> Result<Vec<i64>, MissionNote> {
        let words = text.split_whitespace();
        words.map(|word| self.integer(word)).collect()
    }

    /// A keyword, in upper case, and the numbers after it.
    pub fn call(&self, text: &str) -> Result<(String, Vec<i64>), MissionNote> {
        let (keyword, numbers) = first_word(text);
        let is_name = keyword.starts_with(|c: char| c.is_ascii_alphabetic())
            && keyword.len() <= LONGEST_KEYWORD
            && keyword
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || c == '_');
        if keyword.is_empty() {
            return Err(self.fault("the line ends before its keyword; complete it"));
        }
        if !is_name {
            let word = printable(keyword.as_bytes());
            return Err(self.fault(format!(
                "`{word}` stands where a keyword should; correct it"
            )));
        }
        Ok((keyword.to_ascii_uppercase(), self.integers(numbers)?))
    }
}

/// The first word, and the rest.
pub fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).unwrap_or((text, ""))
}
