//! TOML as typed values, with faults that know their place.

use farlands_goldsrc::{plain_text, printable};
use farlands_sim::{DVec3, Position};
use std::cell::RefCell;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// What is wrong, at a byte of the text.
pub struct Fault {
    pub at: usize,
    pub message: String,
}

pub type Parsed<T> = Result<T, Fault>;
type Value<'a> = Spanned<DeValue<'a>>;

/// A file's text with plain line ends.
pub fn decoded(file: &[u8]) -> String {
    farlands_goldsrc::decode_text(&plain_text(file))
        .trim_end_matches(['\0', '\x1a'])
        .replace("\r\n", "\n")
        .replace('\r', "\n")
        .replace('\u{a0}', " ")
}

pub fn parse(text: &str) -> Parsed<Spanned<DeTable<'_>>> {
    DeTable::parse(text).map_err(|error| {
        let cure = if error.message().contains("escape") || error.message().contains("unicode") {
            "write a path with / or in 'single quotes'"
        } else {
            "mend the TOML here"
        };
        Fault {
            at: error.span().map_or(0, |span| span.start),
            message: format!("{}; {cure}", printable(error.message().as_bytes())),
        }
    })
}

/// One table. It notes the keys that are asked for, and so knows the ones that mean nothing.
pub struct Table<'a> {
    pub kind: &'static str,
    pub start: usize,
    pairs: &'a DeTable<'a>,
    asked: RefCell<Vec<&'static str>>,
}

impl<'a> Table<'a> {
    pub fn root(document: &'a Spanned<DeTable<'a>>) -> Self {
        Self {
            kind: "file",
            start: 0,
            pairs: document.get_ref(),
            asked: RefCell::default(),
        }
    }

    fn find(&self, key: &str) -> Option<&'a Value<'a>> {
        self.pairs
            .iter()
            .find(|(own, _)| own.get_ref().eq_ignore_ascii_case(key))
            .map(|(_, value)| value)
    }

    /// At a key, or at the table's head if it lacks the key.
    pub fn fault(&self, key: &str, message: impl ToString) -> Fault {
        Fault {
            at: self
                .find(key)
                .map_or(self.start, |value| value.span().start),
            message: message.to_string(),
        }
    }

    fn typed<T>(
        &self,
        key: &'static str,
        wanted: &str,
        convert: impl FnOnce(&'a DeValue<'a>) -> Option<T>,
    ) -> Parsed<Option<T>> {
        self.asked.borrow_mut().push(key);
        let converted = self.find(key).map(|value| convert(value.get_ref()));
        converted
            .map(|value| value.ok_or_else(|| self.fault(key, format!("`{key}` must be {wanted}"))))
            .transpose()
    }

    pub fn needs<T>(&self, key: &str, value: Option<T>) -> Parsed<T> {
        value.ok_or_else(|| self.fault(key, format!("this {} has no `{key}`; add one", self.kind)))
    }

    pub fn has(&self, key: &str) -> bool {
        self.find(key).is_some()
    }

    pub fn has_text(&self, key: &str) -> bool {
        self.find(key).is_some_and(|value| value.get_ref().is_str())
    }

    pub fn text(&self, key: &'static str) -> Parsed<Option<&'a str>> {
        self.typed(key, "text in quotes", DeValue::as_str)
    }

    pub fn switch(&self, key: &'static str) -> Parsed<bool> {
        Ok(self
            .typed(key, "true or false", DeValue::as_bool)?
            .unwrap_or(false))
    }

    pub fn number(&self, key: &'static str) -> Parsed<Option<f64>> {
        self.typed(key, "a finite number", number)
    }

    /// Replaces a default, if the key is there.
    pub fn set(&self, key: &'static str, value: &mut f64) -> Parsed<()> {
        *value = self.number(key)?.unwrap_or(*value);
        Ok(())
    }

    pub fn count(&self, key: &'static str) -> Parsed<Option<u64>> {
        self.typed(key, "a whole number, 0 or more", |value| {
            value
                .as_integer()
                .and_then(|whole| u64::from_str_radix(whole.as_str(), whole.radix()).ok())
        })
    }

    pub fn numbers<const N: usize>(&self, key: &'static str) -> Parsed<Option<[f64; N]>> {
        self.typed(key, &format!("{N} finite numbers in brackets"), numbers)
    }

    pub fn vector(&self, key: &'static str) -> Parsed<Option<DVec3>> {
        Ok(self.numbers(key)?.map(DVec3::from_array))
    }

    pub fn vectors(&self, key: &'static str) -> Parsed<Option<Vec<DVec3>>> {
        self.typed(
            key,
            "a list of points, like [[0, 0, 0], [1, 0, 0]]",
            |value| {
                value
                    .as_array()?
                    .iter()
                    .map(|point| numbers(point.get_ref()).map(DVec3::from_array))
                    .collect()
            },
        )
    }

    pub fn colour(&self, key: &'static str) -> Parsed<Option<[u8; 3]>> {
        self.typed(key, "a colour like \"#58a0ff\"", |value| {
            let digits = value.as_str()?.strip_prefix('#').filter(|digits| {
                digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit())
            })?;
            let [_, red, green, blue] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
            Some([red, green, blue])
        })
    }

    /// From the digits as they were typed, so that none is lost to a float.
    pub fn position(&self, key: &'static str) -> Parsed<Option<Position>> {
        let typed = self.typed(
            key,
            "three numbers, like [0, -12.5, 3e15]",
            |value| match value {
                DeValue::Array(axes) => Some(
                    axes.iter()
                        .map(|axis| axis.get_ref().as_str().or(digits(axis.get_ref())))
                        .collect::<Option<Vec<&str>>>()?
                        .join(","),
                ),
                other => other.as_str().map(String::from),
            },
        )?;
        typed
            .map(|text| {
                text.parse()
                    .map_err(|error| self.fault(key, format!("`{key}`: {error}")))
            })
            .transpose()
    }

    /// The index of the name that a key holds.
    pub fn one_of(&self, key: &'static str, what: &str, names: &[&str]) -> Parsed<Option<usize>> {
        let Some(name) = self.text(key)? else {
            return Ok(None);
        };
        let index = names
            .iter()
            .position(|own| *own == name)
            .or_else(|| names.iter().position(|own| own.eq_ignore_ascii_case(name)));
        let known = || {
            if names.is_empty() {
                "there is none".into()
            } else {
                format!("use one of: {}", printable(names.join(", ").as_bytes()))
            }
        };
        index.map(Some).ok_or_else(|| {
            self.fault(
                key,
                format!("`{}` is no {what}; {}", printable(name.as_bytes()), known()),
            )
        })
    }

    /// Every `[[kind]]`, or the one `[kind]`.
    pub fn tables(&self, kind: &'static str) -> Parsed<Vec<Self>> {
        let table = |value: &'a Value<'a>| {
            Some(Self {
                kind,
                start: value.span().start,
                pairs: value.get_ref().as_table()?,
                asked: RefCell::default(),
            })
        };
        let tables = self.typed(
            kind,
            &format!("a table headed [[{kind}]]"),
            |value| match value {
                DeValue::Array(items) => items.iter().map(table).collect(),
                _ => table(self.find(kind)?).map(|only| vec![only]),
            },
        )?;
        Ok(tables.unwrap_or_default())
    }

    /// Refuses the first key that nothing has asked for.
    pub fn finish(&self) -> Parsed<()> {
        let asked = self.asked.borrow();
        let keys = self.pairs.iter().map(|(key, value)| {
            (
                key,
                self.find(key.get_ref())
                    .is_some_and(|first| std::ptr::eq(first, value)),
            )
        });
        let is_known = |key: &str| asked.iter().any(|own| own.eq_ignore_ascii_case(key));
        let Some((key, _)) = keys
            .take(asked.len() + 1)
            .filter(|(key, is_first)| !is_known(key.get_ref()) || !is_first)
            .min_by_key(|(key, _)| key.span().start)
        else {
            return Ok(());
        };
        let name = printable(key.get_ref().as_bytes());
        let message = if is_known(key.get_ref()) {
            format!("`{name}` is given twice; remove one")
        } else {
            format!(
                "`{name}` is no key of this {}; its keys are {}",
                self.kind,
                asked.join(", ")
            )
        };
        Err(Fault {
            at: key.span().start,
            message,
        })
    }

    /// Reads the table, and reports a misspelt key rather than the lack of the one that was meant.
    pub fn read<T>(&self, reader: impl FnOnce(&Self) -> Parsed<T>) -> Parsed<T> {
        match reader(self) {
            Err(fault) if fault.at != self.start => Err(fault),
            Err(fault) => Err(self.misspelt().unwrap_or(fault)),
            Ok(value) => self.finish().map(|()| value),
        }
    }

    /// A key that is a slip of the fingers away from one that is absent.
    fn misspelt(&self) -> Option<Fault> {
        let asked = self.asked.borrow();
        let is_like = |a: &str, b: &str| {
            let unmatched =
                |a: &str, b: &str| a.chars().filter(|&letter| !b.contains(letter)).count();
            a.len().abs_diff(b.len()) <= 1
                && unmatched(a, b) + unmatched(b, a) <= 2
                && a.get(..1) == b.get(..1)
        };
        self.pairs
            .keys()
            .filter(|key| !asked.contains(&key.get_ref().as_ref()))
            .find_map(|key| {
                let meant = asked
                    .iter()
                    .find(|own| is_like(own, key.get_ref()) && self.find(own).is_none())?;
                Some(Fault {
                    at: key.span().start,
                    message: format!(
                        "`{}` is no key of this {}; is it `{meant}`?",
                        printable(key.get_ref().as_bytes()),
                        self.kind
                    ),
                })
            })
    }
}

fn digits<'a>(value: &'a DeValue) -> Option<&'a str> {
    match value {
        DeValue::Integer(whole) if whole.radix() == 10 => Some(whole.as_str()),
        DeValue::Float(float) => Some(float.as_str()),
        _ => None,
    }
}

fn number(value: &DeValue) -> Option<f64> {
    digits(value)?
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

fn numbers<const N: usize>(value: &DeValue) -> Option<[f64; N]> {
    let all: Option<Vec<f64>> = value
        .as_array()?
        .iter()
        .map(|item| number(item.get_ref()))
        .collect();
    all?.try_into().ok()
}
