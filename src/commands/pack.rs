//! `farlands pack`.

use crate::console::{self, Failure, Warning, counted, located};
use crate::flags::replace::Replace;
use clap::Args;
use farlands_load::{FileKind, PackOptions, Release};
use std::path::PathBuf;

#[derive(Args)]
pub struct Pack {
    /// Anyone's .bsp; it is never changed
    #[arg(value_name = "MAP")]
    input: PathBuf,
    /// The mod's folder, which has the map's files
    #[arg(long = "mod", value_name = "DIR")]
    mod_folder: PathBuf,
    /// Where the zip goes [default: MAP.zip in this folder], or the .res [default: beside the map]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write only the .res, the list of files that a server offers its players
    #[arg(long)]
    res_only: bool,
    /// A clean copy of the mod's folder, whose files every player has; may be repeated
    #[arg(long, value_name = "DIR")]
    base: Vec<PathBuf>,
    /// Also pack this file, by its path from the mod's folder; may be repeated
    #[arg(long, value_name = "PATH")]
    include: Vec<String>,
    /// Only warn of a file that is missing
    #[arg(long)]
    allow_missing: bool,
    #[command(flatten)]
    replace: Replace,
}

pub fn run(arguments: &Pack) -> Result<(), Failure> {
    let (input, mut options) = (&arguments.input, PackOptions::default());
    options.mod_folder.clone_from(&arguments.mod_folder);
    (options.bases, options.extras) = (arguments.base.clone(), arguments.include.clone());
    let release = Release::gather(input, &options)?;
    console::warn_of(&release.notices);
    for missing in &release.missing {
        Warning::from(missing).show(!arguments.allow_missing);
    }
    if !release.missing.is_empty() && !arguments.allow_missing {
        let message = "nothing is written; mend what is listed above, or pass --allow-missing. If the base game is elsewhere, give its folder with --base";
        return Err(Failure::input(located(input, 0, &message)));
    }
    let (guard, named) = (arguments.replace.guard(), arguments.output.as_ref());
    if arguments.res_only {
        let output = match named {
            Some(path) => guard.named(path, FileKind::Resources)?,
            None => guard.unnamed(
                &input.with_extension("res"),
                FileKind::Resources,
                Release::is_own_res,
            )?,
        };
        output.save(release.res().as_bytes())?;
        let count = counted(release.listed().len(), "file");
        console::print(&format!(
            "Wrote {}, which lists {count}.",
            output.path().display()
        ));
        return Ok(());
    }
    let default = input.with_extension("zip");
    let path = named.map_or(
        default.file_name().unwrap_or_default().as_ref(),
        PathBuf::as_path,
    );
    release.save(&guard.named(path, FileKind::Zip)?)?;
    let hidden = "the folders of its author's computer are left out of the packed copy's keys; players need no new name for that";
    console::tell(input, release.hides_folders.then_some(hidden));
    let paths: Vec<String> = release.paths().collect();
    let (count, path) = (counted(paths.len(), "file"), path.display());
    console::print(&format!(
        "{}\nWrote {path}, with {count} to unpack in the mod's folder.",
        paths.join("\n")
    ));
    Ok(())
}
