//! `farlands entities`.

pub mod ripent;

use crate::console::{self, Failure, located};
use crate::flags::compile::Flags;
use crate::flags::replace::Replace;
use crate::flags::target::Engine;
use crate::report::findings::Counts;
use crate::report::text;
use crate::watcher::Watcher;
use clap::{Args, Subcommand};
use farlands_compile::{Options, import_entities};
use farlands_goldsrc::Entity;
use farlands_goldsrc::map::EntityText;
use farlands_load::{FileKind, Output, StoredBsp, load_entities};
use std::path::PathBuf;

#[derive(Subcommand)]
pub enum Entities {
    /// Write a BSP's entities as text, as ripent does
    Export(Export),
    /// Check a file of entities, and put them in a BSP; every other lump keeps its bytes
    Import(Import),
}

#[derive(Args)]
pub struct Export {
    /// Anyone's .bsp
    #[arg(value_name = "MAP")]
    input: PathBuf,
    /// Where the text goes [default: MAP.ent, beside the map]
    #[arg(short, long, value_name = "ENT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    replace: Replace,
}

#[derive(Args, Default)]
pub struct Import {
    /// Anyone's .bsp
    #[arg(value_name = "MAP")]
    input: PathBuf,
    /// The entities [default: MAP.ent, beside the map]
    #[arg(value_name = "ENT")]
    entities: Option<PathBuf>,
    /// Write the result here, and leave the map as it is
    #[arg(short, long, value_name = "BSP")]
    output: Option<PathBuf>,
    #[command(flatten)]
    engine: Engine,
    /// Make every warning an error
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    replace: Replace,
}

pub fn run(verb: &Entities) -> Result<(), Failure> {
    match verb {
        Entities::Export(arguments) => export(arguments),
        Entities::Import(arguments) => import(arguments),
    }
}

fn export(
    Export {
        input,
        output,
        replace,
    }: &Export,
) -> Result<(), Failure> {
    let (stored, guard) = (StoredBsp::load(input)?, replace.guard());
    let text = stored.entity_text()?;
    let output = match output {
        Some(path) => guard.named(path, FileKind::Entities)?,
        None => guard.unnamed(&input.with_extension("ent"), FileKind::Entities, |old| {
            is_alike(old, text)
        })?,
    };
    save_text(&output, text)
}

/// Whether two texts hold the same entities, so that one can replace the other with no edit lost.
fn is_alike(a: &[u8], b: &[u8]) -> bool {
    let read = |text: &[u8]| Some(EntityText::read(text).ok()?.into_iter().map(|own| own.keys));
    a == b || read(a).zip(read(b)).is_some_and(|(a, b)| a.eq(b))
}

fn save_text(output: &Output, text: &[u8]) -> Result<(), Failure> {
    output.save(text)?;
    console::print(&format!("Wrote {}.", output.path().display()));
    Ok(())
}

fn import(arguments: &Import) -> Result<(), Failure> {
    let (input, target, guard) = (
        &arguments.input,
        arguments.engine.target,
        arguments.replace.guard(),
    );
    let source = (arguments.entities.clone()).unwrap_or_else(|| input.with_extension("ent"));
    let stored = StoredBsp::load(input)?;
    let (level, written) = (stored.level_to_mend()?, load_entities(&source)?);
    let output = match &arguments.output {
        Some(path) => guard.named(path, FileKind::Bsp)?,
        None => guard.in_place(input, FileKind::Bsp)?,
    };
    let (mut watcher, mut options) = (Watcher::new(&source), Options::default());
    (watcher.is_strict, watcher.folds, options.target) = (arguments.strict, false, Some(target));
    let outcome = import_entities(level, &written, &options, |event| watcher.watch(event));
    let warnings = watcher.finish();
    let new = outcome
        .map_err(|error| Failure::input(text::faults(&source, &error, false)))?
        .bsp;
    if arguments.strict && !warnings.is_empty() {
        let message = "--strict makes every warning an error, so no BSP is written; mend what is listed above";
        return Err(Failure::input(located(&source, 0, &message)));
    }
    let old: Option<Vec<Entity>> = stored.level().ok().map(|level| level.entities);
    match old.as_ref() == Some(&new.entities) {
        true if arguments.output.is_none() => {}
        true => output.save(stored.bytes())?,
        false => output.save(&stored.with_entity_text(&new.entity_text())?)?,
    }
    let flags = Flags {
        target: Some(target),
        ..Flags::default()
    };
    let checked = Counts::of_bsp(&new, output.path(), &flags, false).summary();
    let (path, source) = (output.path().display(), source.display());
    console::print(&format!("{checked}{path} has the entities of {source}."));
    Ok(())
}
