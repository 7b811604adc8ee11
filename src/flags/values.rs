//! Parsers of single values.

use clap::builder::{PossibleValuesParser, TypedValueParser};

pub fn one_of<T: Copy + Default + Send + Sync + 'static>(
    all: &'static [T],
    name: fn(T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(all.iter().map(|&value| name(value))).map(move |word: String| {
        all.iter()
            .copied()
            .find(|&value| name(value).eq_ignore_ascii_case(&word))
            .unwrap_or_default()
    })
}

/// A number in a range.
pub fn within(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |word| {
        let number = word
            .trim()
            .parse()
            .ok()
            .filter(|n| (least..=most).contains(n));
        number.ok_or_else(|| format!("it must be a number from {least} to {most}"))
    }
}

/// `N` finite numbers with commas between them.
pub fn numbers<const N: usize>(text: &str) -> Result<[f64; N], String> {
    let numbers: Option<Vec<f64>> = text
        .split(',')
        .map(|word| word.trim().parse().ok().filter(|n: &f64| n.is_finite()))
        .collect();
    numbers
        .and_then(|numbers| numbers.try_into().ok())
        .ok_or_else(|| format!("it must be {N} numbers with commas between them"))
}

/// `N` whole numbers with commas between them, perhaps in brackets as a mission file has them.
pub fn integers<const N: usize>(text: &str) -> Option<[i64; N]> {
    let words = text.trim().trim_matches(['(', ')']).split(',');
    let numbers: Option<Vec<i64>> = words.map(|word| word.trim().parse().ok()).collect();
    numbers?.try_into().ok()
}

/// An empty password is most likely a variable that was not set.
pub fn password(text: &str) -> Result<String, &'static str> {
    (!text.is_empty())
        .then(|| text.into())
        .ok_or("it is empty; give one, or leave the option out")
}
