//! The grammar of `delta.lst`.

use super::{DeltaError, DeltaProblem, Field, Index, Kind, MOST_BITS, Role, Table};
use crate::text::{Text, ends_line, shown};
use std::ops::Range;

const KINDS: [(&str, Kind); 8] = [
    ("DT_BYTE", Kind::Byte),
    ("DT_SHORT", Kind::Short),
    ("DT_FLOAT", Kind::Float),
    ("DT_INTEGER", Kind::Integer),
    ("DT_ANGLE", Kind::Angle),
    ("DT_TIMEWINDOW_8", Kind::TimeWindow8),
    ("DT_TIMEWINDOW_BIG", Kind::TimeWindowBig),
    ("DT_STRING", Kind::String),
];
/// Each is a word by itself.
const MARKS: &[u8] = b"{}(),'";

struct Reader<'a> {
    text: &'a [u8],
    /// The word that is looked at; empty at the end of the file.
    word: Range<usize>,
    line: u32,
    /// The keywords of the field being read that are not in capitals.
    miscased: Vec<String>,
}

pub fn tables(text: &Text) -> Result<Vec<Table>, DeltaError> {
    let mut reader = Reader {
        text: text.plain(),
        word: text.start..text.start,
        line: 1,
        miscased: Vec::new(),
    };
    reader.advance();
    let mut tables = Vec::new();
    while !reader.word.is_empty() {
        tables.push(reader.table()?);
    }
    if tables.is_empty() {
        return Err(DeltaError {
            line: 0,
            problem: DeltaProblem::Empty,
        });
    }
    Ok(tables)
}

impl Reader<'_> {
    fn advance(&mut self) {
        let (text, mut at, mut line, mut in_comment) = (self.text, self.word.end, self.line, false);
        while at < text.len() {
            in_comment |= text[at..].starts_with(b"//");
            if ends_line(text, at) {
                (line, in_comment) = (line + 1, false);
            } else if !in_comment && text[at] > b' ' {
                // The end of the file is blamed on the line of its last word.
                self.line = line;
                break;
            }
            at += 1;
        }
        let length = text[at..]
            .iter()
            .take_while(|byte| **byte > b' ' && !MARKS.contains(byte));
        self.word = at..(at + length.count().max(1)).min(text.len());
    }

    fn current(&self) -> &[u8] {
        &self.text[self.word.clone()]
    }

    fn unexpected(&self, expected: &'static str) -> DeltaError {
        let found = match self.current() {
            [] => "the file ends".into(),
            [b'/', b'*', ..] => "engines know only // comments".into(),
            [b'#', ..] => "engines have no preprocessor".into(),
            word if word.len() > 1 && word.contains(&b'|') => format!(
                "`{}` lacks the spaces that engines need on both sides of |",
                shown(word)
            ),
            word => format!("`{}` does", shown(word)),
        };
        DeltaError {
            line: self.line,
            problem: DeltaProblem::Unexpected { expected, found },
        }
    }

    fn accept(&mut self, word: &str) -> bool {
        let is_there = self.current().eq_ignore_ascii_case(word.as_bytes());
        if is_there {
            self.advance();
        }
        is_there
    }

    /// Accepts a word that Xash3D knows only in capitals.
    fn keyword(&mut self, word: &str) -> bool {
        let found = self.current();
        if found != word.as_bytes() && found.eq_ignore_ascii_case(word.as_bytes()) {
            self.miscased.push(shown(found));
        }
        self.accept(word)
    }

    fn take<T>(
        &mut self,
        expected: &'static str,
        read: impl Fn(&str) -> Option<T>,
    ) -> Result<T, DeltaError> {
        let value = str::from_utf8(self.current()).ok().and_then(read);
        let value = value.ok_or_else(|| self.unexpected(expected))?;
        self.advance();
        Ok(value)
    }

    /// `quoted` is the mark between backticks.
    fn mark(&mut self, quoted: &'static str) -> Result<(), DeltaError> {
        self.take(quoted, |word| {
            (word == quoted.trim_matches('`')).then_some(())
        })
    }

    fn name(&mut self, expected: &'static str) -> Result<String, DeltaError> {
        let starts_well =
            |word: &str| word.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        self.take(expected, |word| {
            starts_well(word).then(|| shown(word.as_bytes()))
        })
    }

    fn multiplier(&mut self) -> Result<f64, DeltaError> {
        self.mark("`,`")?;
        self.take("a multiplier above 0", |word| {
            let number: f32 = word.trim_end_matches(['f', 'F']).parse().ok()?;
            (number.is_normal() && number > 0.0).then_some(number.into())
        })
    }

    fn table(&mut self) -> Result<Table, DeltaError> {
        let (line, name) = (self.line, self.name("a struct's name")?);
        let has_encoder = self.accept("gamedll");
        if has_encoder || self.accept("clientdll") {
            self.name("the name of the encoder")?;
        } else if !self.accept("none") {
            return Err(self.unexpected("`none`, `gamedll` or `clientdll`"));
        }
        self.mark("`{`")?;
        let mut fields = Vec::new();
        while !self.accept("}") {
            fields.push(self.field(&name)?);
            self.accept(",");
        }
        Ok(Table {
            name,
            line,
            fields,
            has_encoder,
        })
    }

    fn field(&mut self, table: &str) -> Result<Field, DeltaError> {
        let has_post = self.keyword("DEFINE_DELTA_POST");
        if !has_post && !self.keyword("DEFINE_DELTA") {
            return Err(self.unexpected("`DEFINE_DELTA` or `}`"));
        }
        self.mark("`(`")?;
        let name = self.name("a field's name")?;
        self.mark("`,`")?;
        let (kind, is_signed) = self.flags()?;
        self.mark("`,`")?;
        let (bits_span, line) = (self.word.clone(), self.line);
        let least = u32::from(kind != Kind::String);
        let bits = self.take("a count of bits from 1 to 32", |word| {
            word.parse()
                .ok()
                .filter(|bits| (least..=MOST_BITS).contains(bits))
        })?;
        let multiplier = self.multiplier()?;
        let post_multiplier = if has_post { self.multiplier()? } else { 1.0 };
        self.mark("`)`")?;
        let (role, index) = (Role::of(table, &name), Index::of(table, &name));
        Ok(Field {
            name,
            line,
            kind,
            is_signed,
            bits,
            multiplier,
            post_multiplier,
            role,
            index,
            miscased: std::mem::take(&mut self.miscased),
            bits_span,
        })
    }

    fn flags(&mut self) -> Result<(Kind, bool), DeltaError> {
        const EXPECTED: &str = "a type such as DT_FLOAT";
        let (mut kind, mut is_signed) = (None, false);
        loop {
            if self.keyword("DT_SIGNED") {
                is_signed = true;
            } else {
                let known = KINDS.iter().find(|(name, _)| self.keyword(name));
                kind = Some(known.ok_or_else(|| self.unexpected(EXPECTED))?.1);
            }
            if !self.accept("|") {
                return kind
                    .map(|kind| (kind, is_signed))
                    .ok_or_else(|| self.unexpected(EXPECTED));
            }
        }
    }
}
