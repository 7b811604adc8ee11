//! `farlands setup`: the files that an editor needs, in one folder.

use crate::console::{self, Failure};
use crate::editor::step::Step;
use crate::flags::replace::Replace;
use clap::Args;
use farlands_load::{FileKind, Output};
use std::env;
use std::path::PathBuf;

/// Every build of this program holds these words, and so knows its own kind.
const MARK: &[u8] = b"the Farlands compiler";

/// A file that comes with the program.
struct Shipped {
    name: &'static str,
    kind: FileKind,
    bytes: &'static [u8],
    /// The CRC-32 of each edition, by which one that nobody has edited is known.
    editions: &'static [u32],
}

const SHIPPED: [Shipped; 2] = [
    Shipped {
        name: "farlands.fgd",
        kind: FileKind::Fgd,
        bytes: include_bytes!("../../editor/farlands.fgd"),
        editions: &[0x914e6b37, 0x9c4c595f],
    },
    Shipped {
        name: "farlands.wad",
        kind: FileKind::Wad,
        bytes: include_bytes!("../../editor/farlands.wad"),
        editions: &[0x708f79bc],
    },
];

#[derive(Args)]
pub struct Setup {
    /// The folder; it is made if it is not there
    folder: PathBuf,
    /// Name them sdHLCSG and so on
    #[arg(long)]
    sdhlt_names: bool,
    #[command(flatten)]
    replace: Replace,
}

pub fn run(arguments: &Setup) -> Result<(), Failure> {
    let (folder, guard) = (&arguments.folder, arguments.replace.guard());
    let own = env::current_exe().map_err(|error| {
        Failure::input(format!(
            "cannot find this program's own file ({error}); run it by its full path"
        ))
    })?;
    guard.make_folder(folder)?;
    let name = |step: Step| match arguments.sdhlt_names {
        true => format!("sdHL{}", step.name().to_uppercase()),
        false => format!("hl{}", step.name()),
    };
    let claim_program = |name: String| {
        let is_ours = |file: &[u8]| file.windows(MARK.len()).any(|bytes| bytes == MARK);
        guard.unnamed(
            &folder.join(name + env::consts::EXE_SUFFIX),
            FileKind::Program,
            is_ours,
        )
    };
    let claim_file = |file: &Shipped| {
        let is_ours = |old: &[u8]| file.editions.contains(&crc32fast::hash(old));
        guard.unnamed(&folder.join(file.name), file.kind, is_ours)
    };
    let mut programs: Vec<Output> = Step::ALL
        .map(name)
        .into_iter()
        .map(claim_program)
        .collect::<Result<_, _>>()?;
    let files: Vec<Output> = SHIPPED.iter().map(claim_file).collect::<Result<_, _>>()?;
    // The editor's button does not need it, so another maker's may stay.
    match claim_program(
        if arguments.sdhlt_names {
            "sdRIPENT"
        } else {
            "ripent"
        }
        .into(),
    ) {
        Ok(output) => programs.push(output),
        Err(error) => console::note(&format!("note: {error}")),
    }
    for output in &programs {
        output.save_program(&own)?;
        console::print(&output.path().display().to_string());
    }
    for (file, output) in SHIPPED.iter().zip(&files) {
        output.save(file.bytes)?;
        console::print(&output.path().display().to_string());
    }
    console::print(
        "Give your editor the four programs as its CSG, BSP, VIS and RAD, and add the FGD and the WAD to its game configuration.",
    );
    Ok(())
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_shipped_file_is_listed_among_its_editions() {
        for file in super::SHIPPED {
            let crc = crc32fast::hash(file.bytes);
            assert!(
                file.editions.contains(&crc),
                "add {crc:#010x} for {}",
                file.name
            );
        }
    }
}
