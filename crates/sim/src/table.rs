//! A stored list that cannot fill the memory.

use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::marker::PhantomData;
use std::ops::Deref;

pub const LONGEST: usize = 1 << 20;

/// A list of a limited length, for items that take a byte in a file and far more in memory.
#[derive(Default, Serialize)]
pub struct Table<T>(pub Vec<T>);

impl<T> Deref for Table<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Reader(PhantomData))
    }
}

struct Reader<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reader<T> {
    type Value = Table<T>;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "at most {LONGEST} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut source: A) -> Result<Table<T>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = source.next_element()? {
            if items.len() == LONGEST {
                return Err(A::Error::invalid_length(LONGEST + 1, &self));
            }
            items.push(item);
        }
        Ok(Table(items))
    }
}
