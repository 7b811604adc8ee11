//! `farlands audit`.

use crate::console::{self, Failure, counted, located};
use crate::flags::reach::{RANGE_FLAGS, Reach};
use crate::flags::replace::Replace;
use crate::range::required_range;
use clap::{ArgGroup, Args};
use farlands_load::{FileKind, load_sources};
use farlands_modkit::WorldRange;
use farlands_modkit::audit::{self, Change, Finding, Kind, PatchOptions, audit};
use std::path::PathBuf;

const BUILD_BOTH: &str = "The relay is all in headers, so no build file changes. Build both libraries again; players need the new client.";

#[derive(Args)]
#[command(group = ArgGroup::new("needed").args(RANGE_FLAGS).required(true))]
#[command(group = ArgGroup::new("change").args(["patch", "in_place"]))]
pub struct Audit {
    /// The folder of the mod's C++
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    reach: Reach,
    /// Print a diff for `git apply` that puts one named constant at every world bound
    #[arg(long)]
    patch: bool,
    /// Make those changes in the files
    #[arg(long)]
    in_place: bool,
    /// Also let shots and probes cross the whole world, which changes play
    #[arg(long, requires = "change")]
    trace_lengths: bool,
    /// Also add the relay that puts effects and sounds beyond ±4096 in their places; alone, check that it can be
    #[arg(long)]
    far_effects: bool,
    #[command(flatten)]
    replace: Replace,
}

pub fn run(arguments: &Audit) -> Result<(), Failure> {
    let (folder, range) = (&arguments.folder, required_range(&arguments.reach)?);
    let sources = load_sources(folder)?;
    let audit = audit(&sources, range);
    for fault in &audit.faults {
        console::note(&format!(
            "warning: {fault}, so the file is audited only as far as it parses; check the rest by eye"
        ));
    }
    let obstacles = audit.obstacles();
    if arguments.far_effects && !obstacles.is_empty() {
        let lines: String = obstacles.iter().map(|own| format!("\n  {own}")).collect();
        let message = format!(
            "the relay cannot be added, and nothing is changed; give the folder that has both the server's and the client's code, or make these as Half-Life's SDK has them:{lines}"
        );
        return Err(Failure::input(located(folder, 0, &message)));
    }
    let mut options = PatchOptions::default();
    options.far_effects = arguments.far_effects;
    options.trace_lengths = arguments.trace_lengths;
    if arguments.in_place {
        let changes = audit.patch(&options);
        let guard = arguments.replace.guard();
        let claim = |change: &Change| {
            let path = folder.join(&change.path);
            if change.is_header() {
                guard.make_folder(path.parent().unwrap_or(folder))?;
                guard.unnamed_in_place(&path, FileKind::Code, |_| change.was_generated())
            } else {
                guard.in_place(&path, FileKind::Code)
            }
        };
        let outputs: Vec<_> = changes.iter().map(claim).collect::<Result<_, _>>()?;
        for (change, output) in changes.iter().zip(outputs) {
            output.save(&change.new)?;
            console::print(&output.path().display().to_string());
        }
        console::note(&format!(
            "Wrote {}; every world bound reaches {range}.",
            counted(changes.len(), "file")
        ));
        if arguments.far_effects {
            console::note(BUILD_BOTH);
        } else if let Some(advice) = relay_advice(&audit, range) {
            console::note(advice);
        }
        return Ok(());
    }
    if arguments.patch {
        console::write(
            &audit
                .patch(&options)
                .iter()
                .flat_map(|change| change.diff())
                .collect::<Vec<u8>>(),
        )?;
    } else {
        console::write(
            audit
                .findings
                .iter()
                .map(|finding| format!("{finding}\n"))
                .collect::<String>()
                .as_bytes(),
        )?;
    }
    console::note(&summary(&audit.findings, sources.len(), range));
    match (arguments.far_effects, arguments.patch) {
        (true, true) => console::note(BUILD_BOTH),
        _ => relay_advice(&audit, range)
            .into_iter()
            .for_each(console::note),
    }
    let cure = if arguments.patch {
        "apply this patch with `git apply` in that folder"
    } else {
        "--patch or --in-place raises it"
    };
    match count(&audit.findings, Kind::WorldBound) {
        0 => Ok(()),
        count => Err(Failure::input(located(
            folder,
            0,
            &format!(
                "the world ends short of {range} on {}; {cure}",
                counted(count, "line")
            ),
        ))),
    }
}

fn relay_advice(audit: &audit::Audit, range: WorldRange) -> Option<&'static str> {
    (range > WorldRange::STOCK && !audit.has_relay()).then_some(
        "Effects and sounds end at ±4096 until --far-effects, with --patch or --in-place, adds a relay for them.",
    )
}

fn count(findings: &[Finding], kind: Kind) -> usize {
    findings
        .iter()
        .filter(|finding| finding.kind == kind)
        .count()
}

fn summary(findings: &[Finding], files: usize, range: WorldRange) -> String {
    let counts: Vec<String> = Kind::ALL
        .iter()
        .map(|&kind| format!("{} {}", count(findings, kind), kind.name()))
        .collect();
    let mut text = format!(
        "Audited {} for {range}: {}.\n",
        counted(files, "file"),
        counts.join(", ")
    );
    let groups = findings.chunk_by(|a, b| a.group == b.group);
    let groups: Vec<String> = groups
        .filter_map(|group| Some(format!("{} {}", group[0].group.as_ref()?, group.len())))
        .collect();
    if !groups.is_empty() {
        text += &format!("Narrow coordinates by message: {}.\n", groups.join(", "));
    }
    if range > WorldRange::STOCK {
        text += &format!(
            "The mod's delta.lst must reach as far: `farlands delta widen delta.lst --range {} --in-place`.",
            range.units()
        );
    }
    text
}
