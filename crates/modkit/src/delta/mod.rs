//! `delta.lst`: how many bits each field has on the wire, in GoldSrc and in Xash3D.
//!
//! ```
//! use farlands_modkit::delta::DeltaFile;
//!
//! let file = b"event_t none { DEFINE_DELTA( origin[0], DT_SIGNED | DT_FLOAT, 16, 8.0 ) }";
//! let widened = DeltaFile::read(file.to_vec())?.widened("32768".parse()?, &[])?;
//! assert_eq!(widened.tables()[0].fields[0].bits, 19);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod check;
mod fault;
mod field;
mod index;
mod read;
mod schema;

pub use fault::{Cause, Fault, Severity};
pub use field::{Dialect, Field, Kind, Role, received_in_message, received_in_sound};
pub use index::Index;

use crate::range::WorldRange;
use crate::text::{Text, shown, spliced};

/// The most bits that a field can have.
const MOST_BITS: u32 = 32;

/// A `delta.lst`, with every byte of it.
#[derive(Clone, Debug)]
pub struct DeltaFile {
    text: Text,
    tables: Vec<Table>,
}

/// The fields of one struct, in wire order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// Such as `entity_state_t`; safe to print.
    pub name: String,
    /// The line of its name, from 1.
    pub line: u32,
    /// Its fields.
    pub fields: Vec<Field>,
    /// Whether it names a function of the game that switches fields on and off.
    has_encoder: bool,
}

/// Why a `delta.lst` cannot be read or widened.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{problem}")]
#[non_exhaustive]
pub struct DeltaError {
    /// From 1; 0 if it has none.
    pub line: u32,
    /// Its cause and cure.
    pub problem: DeltaProblem,
}

/// What is wrong with a `delta.lst`. Text taken from the file is safe to print.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum DeltaProblem {
    #[error("it is over the 4 MiB that a delta.lst may have; check that it is the right file")]
    TooLarge,
    #[error("it describes no struct; give the mod's delta.lst")]
    Empty,
    #[error("{expected} must come here, but {found}; correct the line")]
    Unexpected {
        expected: &'static str,
        found: String,
    },
    #[error(
        "{0} is no signed float or integer, so more bits would not let it reach both ways; make it DT_SIGNED | DT_FLOAT"
    )]
    NotSigned(String),
    #[error("no struct has a field named {0}; check its spelling against `delta show`")]
    NoSuchField(String),
    #[error("{field} cannot reach {range} in 32 bits at its precision; the largest range that fits this file is ±{largest} ({} across). For more, lower every multiplier above {multiplier} to that, which is a step of {} units", 2 * .largest, 1.0 / .multiplier)]
    TooFar {
        field: String,
        range: WorldRange,
        largest: u64,
        multiplier: f64,
    },
}

impl DeltaFile {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 4 << 20;

    /// Reads either engine's dialect, in any letter case.
    pub fn read(file: Vec<u8>) -> Result<Self, DeltaError> {
        if file.len() > Self::MAX_BYTES {
            return Err(DeltaError {
                line: 0,
                problem: DeltaProblem::TooLarge,
            });
        }
        let text = Text::new(file);
        Ok(Self {
            tables: read::tables(&text)?,
            text,
        })
    }

    /// The file, byte for byte.
    pub fn bytes(&self) -> &[u8] {
        &self.text.file
    }

    /// Whether it has a byte order mark or is UTF-16, which no engine expects.
    pub fn has_foreign_encoding(&self) -> bool {
        !self.text.is_bare()
    }

    /// Its structs, in file order.
    pub fn tables(&self) -> &[Table] {
        &self.tables
    }

    /// Every field that holds a place in the world.
    pub fn positions(&self) -> impl Iterator<Item = (&Table, &Field)> {
        self.fields()
            .filter(|(_, field)| field.role == Role::Position)
    }

    fn fields(&self) -> impl Iterator<Item = (&Table, &Field)> {
        self.tables
            .iter()
            .flat_map(|table| table.fields.iter().map(move |field| (table, field)))
    }

    /// The file with the fewest bits that let each position reach a range at the same precision.
    /// No field loses bits, and only digits change.
    ///
    /// `also` names more fields that hold positions in this mod, as `vuser1` or `clientdata_t.vuser1`.
    pub fn widened(&self, range: WorldRange, also: &[String]) -> Result<Self, DeltaError> {
        if let Some(name) = also
            .iter()
            .find(|name| !self.fields().any(|own| is_named(own, name)))
        {
            let problem = DeltaProblem::NoSuchField(shown(name.as_bytes()));
            return Err(DeltaError { line: 0, problem });
        }
        let is_wanted = |own: &(&Table, &Field)| {
            own.1.role == Role::Position || also.iter().any(|name| is_named(*own, name))
        };
        let mut short: Vec<_> = self
            .fields()
            .filter(is_wanted)
            .filter(|(_, field)| !field.reaches(range))
            .collect();
        // The finest field is the first to run out of bits.
        short.sort_by(|a, b| b.1.multiplier.total_cmp(&a.1.multiplier));
        let mut edits = Vec::new();
        for (table, field) in short {
            let name = format!("{}.{}", table.name, field.name);
            let fault = |problem: DeltaProblem| DeltaError {
                line: field.line,
                problem,
            };
            if !field.is_signed || ![Kind::Float, Kind::Integer].contains(&field.kind) {
                return Err(fault(DeltaProblem::NotSigned(name)));
            }
            let units = range.units() as f64;
            let Some(bits) = (field.bits..=MOST_BITS).find(|&bits| field.reach_with(bits) >= units)
            else {
                let finest = f64::from(1_u32 << (MOST_BITS - 1)) / units;
                return Err(fault(DeltaProblem::TooFar {
                    field: name,
                    range,
                    largest: field.reach_with(MOST_BITS) as u64,
                    multiplier: finest.log2().floor().exp2(),
                }));
            };
            edits.push((field.bits_span.clone(), bits.to_string()));
        }
        Self::read(spliced(self.bytes(), &self.text.encoded(edits)))
    }
}

fn is_named((table, field): (&Table, &Field), name: &str) -> bool {
    let within = name
        .split_once('.')
        .filter(|(owner, _)| owner.eq_ignore_ascii_case(&table.name));
    let name = within.map_or(name, |(_, name)| name);
    name.eq_ignore_ascii_case(&field.name) || name.eq_ignore_ascii_case(field::stem(&field.name))
}
