//! One `@` section of an FGD. Real files are full of slips, so it looks only for what a check needs:
//! a class's name, its bases, and the name and type of each key.

use super::lexer::Token::{self, Mark, Text, Word};
use super::{Class, KeyKind};

pub enum Section<'a> {
    Class(&'a str, Class),
    Include(&'a str),
    /// A class with no name.
    Broken,
    /// Such as `@mapsize`.
    Other,
}

/// Reads the tokens from after an `@` to the next.
pub fn section<'a>(tokens: &[Token<'a>]) -> Section<'a> {
    let [Word(kind), rest @ ..] = tokens else {
        return Section::Other;
    };
    let kind = kind.to_ascii_lowercase();
    match rest {
        [Text(file) | Word(file), ..] if kind == "include" => Section::Include(file),
        _ if kind.ends_with("class") => class(&kind, rest).unwrap_or(Section::Broken),
        _ => Section::Other,
    }
}

fn class<'a>(kind: &str, mut tokens: &[Token<'a>]) -> Option<Section<'a>> {
    let mut class = Class {
        is_placed: kind != "baseclass",
        ..Class::default()
    };
    let name = loop {
        tokens = match tokens {
            [Mark(b'='), Word(name) | Text(name), rest @ ..] => {
                tokens = rest;
                break name;
            }
            [Word(helper), rest @ ..] if rest.first() == Some(&Mark(b'(')) => {
                let (arguments, rest) = rest.split_at(balanced(rest));
                if helper.eq_ignore_ascii_case("base") {
                    class
                        .bases
                        .extend(arguments.iter().filter_map(|token| match token {
                            Word(base) => Some(base.to_ascii_lowercase()),
                            _ => None,
                        }));
                }
                rest
            }
            [_, rest @ ..] => rest,
            [] => return None,
        };
    };
    // Lists of choices hold nothing that looks like a key, so their brackets may even be unmatched.
    for window in tokens.windows(4) {
        if let [Word(key), Mark(b'('), Word(kind), _] = window {
            class.keys.insert((*key).into(), KeyKind::of(kind));
        }
    }
    Some(Section::Class(name, class))
}

/// How many tokens a `(` and its contents take. One that is never closed ends before an `=` that is
/// in no expression.
fn balanced(tokens: &[Token]) -> usize {
    let (mut round, mut curly) = (0, 0);
    for (index, token) in tokens.iter().enumerate() {
        match token {
            Mark(b'(') => round += 1,
            Mark(b')') if round == 1 => return index + 1,
            Mark(b')') => round -= 1,
            Mark(b'{') => curly += 1,
            Mark(b'}') => curly -= 1,
            Mark(b'=')
                if curly <= 0
                    && matches!(tokens[index + 1..], [Word(_), Mark(b':' | b'['), ..]) =>
            {
                return index;
            }
            _ => {}
        }
    }
    tokens.len()
}
