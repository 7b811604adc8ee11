//! Editors' own files: Hammer's `.rmf` and J.A.C.K.'s `.jmf`, read as the editor would export them.

mod cursor;
mod jmf;
mod numbers;
mod paths;
mod rmf;

use super::keys::{self, Pair};
use super::{Brush, Map, MapEntity, SyntaxProblem};

/// Keys and values in the file's order.
type Pairs = Vec<(Vec<u8>, Vec<u8>)>;

/// Whether a file starts as an `.rmf` or a `.jmf` does.
pub fn is_editor_file(file: &[u8]) -> bool {
    jmf::is_one(file) || rmf::is_one(file)
}

pub(super) fn read(file: &[u8]) -> Result<Map, SyntaxProblem> {
    let entities = if jmf::is_one(file) {
        jmf::read(file)?
    } else {
        rmf::read(file)?
    };
    Ok(Map { entities })
}

/// An entity with its keys settled as those of a `.map` are.
fn entity(class: &[u8], stored: Pairs, brushes: Vec<Brush>, is_hidden: bool) -> MapEntity {
    let mut entity = MapEntity {
        brushes,
        is_hidden,
        ..MapEntity::default()
    };
    let others = stored.into_iter().filter(|(key, _)| key != b"classname");
    let pairs = [(b"classname".to_vec(), class.to_vec())].into_iter();
    let pairs: Vec<Pair> = (pairs.chain(others).map(|(key, value)| (key, value, 0))).collect();
    keys::settle(&mut entity, pairs);
    entity
}

/// Gives a key its value at the end of the list.
fn append(pairs: &mut Pairs, key: &str, value: impl Into<Vec<u8>>) {
    pairs.retain(|(own, _)| own != key.as_bytes());
    pairs.push((key.into(), value.into()));
}
