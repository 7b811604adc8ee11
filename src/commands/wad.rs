//! `farlands wad`.

use crate::console::{self, Failure, counted, located};
use crate::flags::replace::Replace;
use clap::{Args, Subcommand};
use farlands_load::{FileKind, LoadError, WadSource, extract_textures};
use std::path::{Path, PathBuf};

#[derive(Subcommand)]
pub enum Wad {
    /// Make a WAD of a folder's PNG, BMP, JPEG and TGA pictures, each named as its file is
    Build(Build),
    /// Write the textures of a WAD, or those that a BSP embeds, as PNG pictures
    Extract(Extract),
}

#[derive(Args)]
pub struct Build {
    /// The folder of pictures
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Where the WAD goes
    #[arg(short, long, value_name = "WAD")]
    output: PathBuf,
    #[command(flatten)]
    replace: Replace,
}

#[derive(Args)]
pub struct Extract {
    /// A .wad or a .bsp
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The folder for the pictures; it is made if it is not there [default: beside the file, of its name]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    #[command(flatten)]
    replace: Replace,
}

pub fn run(verb: &Wad) -> Result<(), Failure> {
    match verb {
        Wad::Build(arguments) => build(arguments),
        Wad::Extract(arguments) => extract(arguments),
    }
}

fn build(
    Build {
        folder,
        output,
        replace,
    }: &Build,
) -> Result<(), Failure> {
    let output = replace.guard().named(output, FileKind::Wad)?;
    let source = WadSource::load(folder)?;
    console::warn_of(&source.notices);
    fail_on(
        &source.faults,
        folder,
        "no WAD is written; mend what is listed above",
    )?;
    output.save(&farlands_goldsrc::Wad::write(&source.textures))?;
    let count = counted(source.textures.len(), "texture");
    console::print(&format!("Wrote {}, with {count}.", output.path().display()));
    Ok(())
}

fn extract(
    Extract {
        input,
        output,
        replace,
    }: &Extract,
) -> Result<(), Failure> {
    let folder = output.clone().unwrap_or_else(|| input.with_extension(""));
    let extraction = extract_textures(input, &folder, &replace.guard())?;
    console::warn_of(&extraction.notices);
    let count = counted(extraction.pictures, "picture");
    console::print(&format!("Wrote {count} to {}.", folder.display()));
    fail_on(
        &extraction.faults,
        input,
        "the textures that are listed above have no picture",
    )
}

fn fail_on(faults: &[LoadError], path: &Path, outcome: &str) -> Result<(), Failure> {
    faults
        .iter()
        .for_each(|fault| console::note(&format!("error: {fault}")));
    match faults.is_empty() {
        true => Ok(()),
        false => Err(Failure::input(located(path, 0, &outcome))),
    }
}
