//! `farlands check`.

use crate::console::{self, Failure};
use crate::flags::check::CheckFlags;
use crate::flags::compile::Flags;
use crate::flags::world::WorldFlags;
use crate::report::findings::{self, Counts};
use crate::watcher::Watcher;
use clap::{Arg, Args};
use farlands_load::{find_map, load_level};
use std::path::PathBuf;

#[derive(Args)]
#[command(mut_args = shown, after_help = "It also takes every option of compile, for a source that is built with them.")]
pub struct Check {
    /// A .map, an .rmf, a .jmf or anyone's .bsp
    #[arg(value_name = "MAP")]
    input: PathBuf,
    #[command(flatten)]
    check: CheckFlags,
    #[command(flatten)]
    flags: Flags,
    #[command(flatten)]
    world: WorldFlags,
}

/// Hides the options that seldom matter here.
fn shown(argument: Arg) -> Arg {
    const SHOWN: &str = "input fgd target json all_warnings wad wad_dir mod_folder skip_hidden";
    match argument.get_id().as_str() {
        "strict" => argument.help("Exit 1 for a doubt too"),
        id if SHOWN.split(' ').any(|own| own == id) => argument,
        _ => argument.hide(true),
    }
}

pub fn run(arguments: &Check) -> Result<(), Failure> {
    let Check {
        input,
        check,
        flags,
        world,
    } = arguments;
    flags.note_unused("check", &[]);
    let (path, reading) = (find_map(input), flags.source_options(world.options())?);
    let (checking, mut options) = (check.options(flags)?, flags.options(&path)?);
    (options.no_vis, options.no_light, options.budget) = (true, true, false);
    let watcher = Watcher::new(&path);
    let level = load_level(&path, &reading, &options, |event| watcher.watch(event));
    watcher.finish();
    let level = level?;
    console::tell(&path, &level.notes);
    console::warn_of(&level.notices);
    let found = level.check(&checking);
    let Counts { faults, doubts } = Counts::of(&found);
    let is_ok = faults == 0 && (doubts == 0 || !flags.strict);
    console::print(&match flags.json {
        true => findings::json(&path, &found, is_ok),
        false => findings::text(&path, &found, !flags.all_warnings),
    });
    is_ok
        .then_some(())
        .ok_or_else(|| Failure::input("").shown())
}
