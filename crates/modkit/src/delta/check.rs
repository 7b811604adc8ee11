//! Finds the faults of a `delta.lst` for one engine.

use super::fault::{Cause, Fault, MOST_ANGLE_BITS, MOST_FIELDS};
use super::schema::{MOVEVARS, NEEDED, Struct};
use super::{DeltaFile, Dialect, Field, Kind, Table};

/// The blocks of one struct's name, as an engine takes them.
struct Description<'a> {
    schema: &'static Struct,
    blocks: Vec<&'a Table>,
    dialect: Dialect,
}

fn nearest<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let name = name.to_ascii_lowercase();
    let distance = |own: &&str| strsim::osa_distance(&name, &own.to_ascii_lowercase());
    known.min_by_key(distance).unwrap_or_default().into()
}

fn find<'a>(names: &'a [String], name: &str) -> Option<&'a String> {
    names.iter().find(|own| own.eq_ignore_ascii_case(name))
}

impl Description<'_> {
    /// Whether the engine ends up with a field of this name.
    fn has(&self, name: &str) -> bool {
        if self.dialect != Dialect::Xash3d {
            return self.fields().any(|own| own.name.eq_ignore_ascii_case(name));
        }
        let mut last = self.blocks.last().into_iter().flat_map(|own| &own.fields);
        let is_macro = |word: &String| word.to_ascii_uppercase().starts_with("DEFINE");
        last.any(|own| own.name == name && !own.miscased.iter().any(is_macro))
    }

    fn fields(&self) -> impl Iterator<Item = &Field> {
        self.blocks.iter().flat_map(|block| &block.fields)
    }

    fn check(&self, report: &mut impl FnMut(u32, Cause)) {
        let Some(last) = self.blocks.last() else {
            return report(0, Cause::MissingStruct);
        };
        if self.dialect == Dialect::Xash3d {
            for pair in self.blocks.windows(2) {
                let earlier = pair[0].line;
                report(pair[1].line, Cause::RepeatedStruct { earlier });
            }
        } else if let Some(over) = self.fields().nth(MOST_FIELDS) {
            let (count, blocks) = (self.fields().count(), self.blocks.len());
            report(over.line, Cause::TooManyFields { count, blocks });
        }
        self.check_fields(report);

        // The game looks fields up only in an encoder that the file names.
        let has_encoder = self.blocks.iter().any(|block| block.has_encoder);
        let encoded = Vec::from_iter(self.schema.encoded().into_iter().filter(|_| has_encoder));
        let mut others = self.schema.positions();
        others.retain(|name| !encoded.contains(name));
        for (mut names, are_encoded) in [(encoded, true), (others, false)] {
            names.retain(|name| !self.has(name));
            if !names.is_empty() {
                report(last.line, Cause::MissingFields { names, are_encoded });
            }
        }
    }

    fn check_fields(&self, report: &mut impl FnMut(u32, Cause)) {
        let [members, extras] = [self.dialect, Dialect::Xash3d].map(|own| self.schema.members(own));
        for field in self.fields() {
            let name = || field.name.clone();
            let member = find(&members, &field.name);
            if member.is_none() {
                let cause = Cause::UnknownField {
                    name: name(),
                    nearest: nearest(&field.name, members.iter().map(String::as_str)),
                    is_extra: find(&extras, &field.name).is_some(),
                };
                report(field.line, cause);
            }
            if self.dialect == Dialect::Xash3d {
                let miscased = member.filter(|&right| *right != field.name);
                let miscased = miscased.map(|right| (name(), right.clone()));
                let keywords = field.miscased.iter();
                let keywords = keywords.map(|word| (word.clone(), word.to_ascii_uppercase()));
                for (found, right) in miscased.into_iter().chain(keywords) {
                    report(
                        field.line,
                        Cause::LetterCase {
                            field: name(),
                            found,
                            right,
                        },
                    );
                }
            } else if field.kind == Kind::Angle && field.bits > MOST_ANGLE_BITS {
                report(field.line, Cause::WideAngle { name: name() });
            }
        }
    }
}

impl DeltaFile {
    fn description(&self, schema: &'static Struct, dialect: Dialect) -> Description<'_> {
        let is_its = |table: &&Table| table.name.eq_ignore_ascii_case(schema.name);
        Description {
            schema,
            blocks: self.tables.iter().filter(is_its).collect(),
            dialect,
        }
    }

    /// All that an engine would refuse, drop or miss in it, in the order of the lines.
    pub fn faults(&self, dialect: Dialect) -> Vec<Fault> {
        let mut faults = Vec::new();
        let mut report = |table: &str, line, cause| {
            let table = table.into();
            faults.push(Fault {
                line,
                dialect,
                table,
                cause,
            });
        };
        let movevars = Some(self.description(&MOVEVARS, dialect))
            .filter(|own| dialect == Dialect::Xash3d && !own.blocks.is_empty());
        let needed = NEEDED.iter().map(|own| self.description(own, dialect));
        for own in needed.chain(movevars) {
            own.check(&mut |line, cause| report(own.schema.name, line, cause));
        }
        let known = || NEEDED.iter().chain([&MOVEVARS]).map(|own| own.name);
        for table in &self.tables {
            if !known().any(|name| name.eq_ignore_ascii_case(&table.name)) {
                let nearest = nearest(&table.name, known());
                report(&table.name, table.line, Cause::UnknownStruct { nearest });
            }
        }
        faults.sort_by_key(|fault| fault.line);
        faults
    }

    /// How many of the game's 24 position fields an engine would not find in it.
    pub fn missing_positions(&self, dialect: Dialect) -> usize {
        let missing = |schema: &'static Struct| {
            let (own, names) = (self.description(schema, dialect), schema.positions());
            names.iter().filter(|name| !own.has(name)).count()
        };
        NEEDED.iter().map(missing).sum()
    }
}
