//! What an engine would make of a `delta.lst` that can be read, and how that is said.

use super::Dialect;
use std::fmt;

/// An update's mask has at most 7 bytes in GoldSrc.
pub(super) const MOST_FIELDS: usize = 56;
/// In a `DT_ANGLE` that GoldSrc sends.
pub(super) const MOST_ANGLE_BITS: u32 = 22;

/// Something that keeps an engine from using a file as it was meant. Shows its cause and cure.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fault {
    /// From 1; 0 if it has none.
    pub line: u32,
    /// The engine that it is a fault for.
    pub dialect: Dialect,
    /// The struct that it is about.
    pub table: String,
    /// What is wrong.
    pub cause: Cause,
}

/// How bad a fault is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Something is lost, or the engine may stop.
    Warning,
    /// The engine cannot run with it.
    Error,
}

/// The kinds of [`Fault`]. Text taken from the file is safe to print.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Cause {
    /// One of the seven structs is not described.
    MissingStruct,
    /// The engine has no such struct.
    UnknownStruct {
        /// The known name that is most like it.
        nearest: String,
    },
    /// Xash3D keeps only the last block of a name.
    RepeatedStruct {
        /// The line of the block that is lost.
        earlier: u32,
    },
    /// Over 56 fields, in all blocks of the name.
    TooManyFields {
        /// How many there are.
        count: usize,
        /// How many blocks they are in.
        blocks: usize,
    },
    /// The struct has no such member.
    UnknownField {
        /// As it is written.
        name: String,
        /// The known name that is most like it.
        nearest: String,
        /// Whether Xash3D has it.
        is_extra: bool,
    },
    /// Position fields, or others that the game needs, are not listed.
    MissingFields {
        /// Such as `origin[2]`.
        names: Vec<String>,
        /// Whether the struct's encoder looks them up by name.
        are_encoded: bool,
    },
    /// Xash3D passes over a word in the wrong letter case.
    LetterCase {
        /// The field that it belongs to.
        field: String,
        /// As it is written.
        found: String,
        /// As it must be.
        right: String,
    },
    /// An angle has over 22 bits.
    WideAngle {
        /// The field.
        name: String,
    },
}

impl Fault {
    /// Nothing is an error for Sven Co-op, whose source is closed.
    pub fn severity(&self) -> Severity {
        match (self.dialect, &self.cause) {
            (
                Dialect::GoldSrc,
                Cause::TooManyFields { .. }
                | Cause::UnknownField { .. }
                | Cause::MissingFields {
                    are_encoded: true, ..
                },
            )
            | (Dialect::Xash3d, Cause::UnknownStruct { .. }) => Severity::Error,
            _ => Severity::Warning,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (table, is_xash) = (&self.table, self.dialect == Dialect::Xash3d);
        let engine = match self.dialect {
            Dialect::SvenCoop => "GoldSrc, and so perhaps Sven Co-op,",
            Dialect::GoldSrc => "GoldSrc",
            Dialect::Xash3d => "Xash3D",
        };
        let either =
            |goldsrc: &'static str, xash: &'static str| if is_xash { xash } else { goldsrc };
        let text = match &self.cause {
            Cause::MissingStruct => format!(
                "{table} is missing, so {engine} sends nothing of it{}; copy its block from the game's delta.lst",
                either("", " and may stop")
            ),
            Cause::UnknownStruct { nearest } => format!(
                "{table} is no struct, and {engine} {} it; correct the name (the nearest is {nearest}) or remove the block",
                either("skips", "stops at")
            ),
            Cause::RepeatedStruct { earlier } => format!(
                "{table} is described again, and {engine} drops the block on line {earlier} and may stop; join the two"
            ),
            Cause::TooManyFields { count, blocks } => format!(
                "{table} has {count} fields{}, and {engine} cannot run with over {MOST_FIELDS}; remove {} that the mod does not use",
                match blocks {
                    1 => String::new(),
                    _ => format!(" in {blocks} blocks, which add up"),
                },
                count - MOST_FIELDS
            ),
            Cause::UnknownField {
                name,
                is_extra: true,
                ..
            } => format!(
                "{table} has a field {name} only in Xash3D, and {engine} stops at it; remove the line, unless the mod is for Xash3D alone"
            ),
            Cause::UnknownField { name, nearest, .. } => format!(
                "{table} has no field {name}, and {engine} {} it; correct the name (the nearest is {nearest}) or remove the line",
                either("stops at", "drops")
            ),
            Cause::MissingFields { names, are_encoded } => format!(
                "{table} lacks {}, which clients then never get{}; copy what is missing from the game's delta.lst",
                names.join(", "),
                match are_encoded {
                    true if !is_xash => format!(
                        ", and {engine} corrupts its memory when the game's encoder asks for a missing field"
                    ),
                    _ => String::new(),
                }
            ),
            Cause::LetterCase {
                field,
                found,
                right,
            } => format!(
                "{engine} minds letter case, so it {} {table}.{field}; write {found} as {right}",
                if right.starts_with("DT_") {
                    "ignores a flag of"
                } else {
                    "drops"
                }
            ),
            Cause::WideAngle { name } => format!(
                "{table}.{name} is an angle of over {MOST_ANGLE_BITS} bits, and {engine} stops when it sends one; give it {MOST_ANGLE_BITS} or fewer"
            ),
        };
        f.write_str(&text)
    }
}
