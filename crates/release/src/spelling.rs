//! The name that a mapper may have meant.

use farlands_goldsrc::printable;
use std::cell::Cell;

/// Bytes. A longer name is not compared.
const LONGEST: usize = 64;
/// Comparisons in one check, which take a third of a second. A real map needs a hundredth of them.
const PATIENCE: usize = 400_000;

/// The nearest of some names to a word.
pub struct Nearest<'a> {
    pub name: &'a [u8],
    /// Whether the word looks like a slip for it, and not like another of a numbered series.
    pub is_slip: bool,
}

impl Nearest<'_> {
    /// For the end of a cause.
    pub fn hint(nearest: Option<&Self>) -> String {
        let hint = |own: &Self| format!(" (the nearest is \"{}\")", printable(own.name));
        nearest.map(hint).unwrap_or_default()
    }
}

/// Finds near names, for as long as that stays quick.
#[derive(Default)]
pub struct Speller {
    comparisons: Cell<usize>,
}

impl Speller {
    /// `None` if no name shares half of its letters with the word.
    pub fn nearest<'a>(
        &self,
        word: &[u8],
        names: impl Iterator<Item = &'a [u8]>,
    ) -> Option<Nearest<'a>> {
        let plain = |name: &[u8]| String::from_utf8_lossy(name.trim_ascii()).to_lowercase();
        let own = Some(word).filter(|word| word.len() <= LONGEST).map(plain)?;
        let has_time = |_: &&[u8]| self.comparisons.replace(self.comparisons.get() + 1) < PATIENCE;
        let names = names.take_while(has_time);
        let (edits, name) = names
            .filter(|name| name.len() <= LONGEST && *name != word)
            .map(|name| (strsim::osa_distance(&own, &plain(name)), name))
            .filter(|(edits, name)| 2 * edits <= word.len().max(name.len()))
            .min()?;
        // The members of a series differ in their numbers, or in their last letter.
        let stem = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
        let [own, other] = [stem(&own), stem(&plain(name))];
        let alike = own
            .chars()
            .zip(other.chars())
            .take_while(|(a, b)| a == b)
            .count();
        let is_series = [&own, &other]
            .iter()
            .all(|stem| stem.chars().count() <= alike + 1);
        let is_close = edits <= 1 + word.len() / 12 && word.len() >= 4;
        Some(Nearest {
            name,
            is_slip: edits == 0 || (is_close && !is_series),
        })
    }
}
