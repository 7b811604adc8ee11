//! `farlands compile`, of a city.

use super::arguments::Compile;
use crate::console::{self, Failure, Warning, counted, located};
use crate::flags::compile::Flags;
use crate::job::{Job, Task};
use crate::report::city::{JSON_VERSION, warnings};
use crate::world;
use farlands_city::{Frame, Region};
use farlands_compile::Compiled;
use farlands_goldsrc::limits::Target;
use farlands_load::city::{LoadedCity, is_far_too_large};
use farlands_load::{FileKind, Guard, Source};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

pub fn compile(arguments: &Compile) -> Result<(), Failure> {
    let Compile {
        input,
        flags,
        world,
        ..
    } = arguments;
    let output = flags
        .output
        .clone()
        .unwrap_or_else(|| input.with_extension("bsp"));
    let opened = world::city(input, world).and_then(|loaded| {
        let frame = loaded.frame(world.options().scale)?;
        Ok((loaded, frame))
    });
    match opened {
        Ok((loaded, frame)) if arguments.split => split(loaded, frame, &output, flags),
        opened => {
            let guard = flags.replace.guard();
            let mut job = Job::new(input.clone(), output, flags, &guard);
            let outcome = opened.and_then(|(loaded, frame)| whole(&mut job, &loaded, frame));
            job.report(&outcome, true);
            outcome.map(drop)
        }
    }
}

fn run(job: &mut Job, source: Source) -> Result<Compiled, Failure> {
    job.generated = Some(source);
    job.run(Task::of(job.flags))
}

/// The region as one BSP.
fn whole(job: &mut Job, loaded: &LoadedCity, frame: Frame) -> Result<Compiled, Failure> {
    let [width, length] = frame.region().size();
    let (file, whole) = match job.flags.target() {
        Target::Xash3dBsp2 => ("BSP2", ""),
        _ => (
            "version 30 BSP",
            "; for Xash3D alone, --target xash3d --format bsp2 holds a whole city",
        ),
    };
    let refusal = format!(
        "{width} x {length} columns are more than one {file} holds; pass --split for districts \
         that each fit, or take a part with --region X0,Y0,X1,Y1 or --zone NAME{whole}"
    );
    let refusal = located(&loaded.path, 0, &refusal);
    let source = loaded.source(frame);
    if is_far_too_large(&source, job.flags.target()) {
        return Err(Failure::input(refusal));
    }
    run(job, source).map_err(|failure| match job.is_curable {
        // The rest is advice on brushes and textures, which a city's user has no say in.
        true if !job.flags.budget => {
            let limit = failure.message.lines().next().unwrap_or_default();
            Failure::input(format!("{limit}\n{refusal}"))
        }
        true => Failure::input(format!("{}\n{refusal}", failure.message.trim_end())),
        false => failure,
    })
}

/// Where districts go, but for the end of their names.
fn stem(output: &Path, city: &Path, guard: &Guard) -> Result<PathBuf, Failure> {
    if FileKind::Bsp.names(output) && !output.is_dir() {
        return Ok(output.with_extension(""));
    }
    if output.is_file() || (FileKind::named(output).is_some() && !output.is_dir()) {
        // This says what the file is; one that it lets pass is still no folder.
        guard.named(output, FileKind::Bsp)?;
    }
    guard.make_folder(output)?;
    Ok(output.join(city.file_stem().unwrap_or_default()))
}

fn district_path(stem: &Path, region: Region) -> PathBuf {
    let ([x, y], mut path) = (region.first(), stem.as_os_str().to_owned());
    path.push(format!("_{x:03}_{y:03}.bsp"));
    path.into()
}

fn split(
    mut loaded: LoadedCity,
    frame: Frame,
    output: &Path,
    flags: &Flags,
) -> Result<(), Failure> {
    let notices = std::mem::take(&mut loaded.notices);
    for notice in &notices {
        Warning::from(notice).show(flags.strict);
    }
    let mut written = Vec::new();
    let outcome = if flags.strict && !notices.is_empty() {
        let message = "--strict makes every warning an error, so no BSP is written";
        Err(Failure::input(located(&loaded.path, 0, &message)))
    } else {
        write_districts(&loaded, frame, output, flags, &mut written)
    };
    if flags.json {
        let mut report = json!({
            "version": JSON_VERSION,
            "ok": outcome.is_ok(),
            "districts": written,
            "warnings": warnings(&notices),
        });
        if let Err(failure) = &outcome {
            report["error"] = failure.message.as_str().into();
        }
        console::print(&format!("{report:#}"));
    } else if outcome.is_ok() {
        let count = counted(written.len(), "district");
        console::print(&format!("Wrote {count} of columns {}", frame.region()));
    }
    outcome
}

fn write_districts(
    loaded: &LoadedCity,
    frame: Frame,
    output: &Path,
    flags: &Flags,
    written: &mut Vec<Value>,
) -> Result<(), Failure> {
    let options = flags.options(&loaded.path)?;
    let guard = flags.replace.guard();
    let stem = stem(output, &loaded.path, &guard)?;
    for district in loaded.districts(frame, &options) {
        let region = district.region();
        let mut job = Job::new(
            loaded.path.clone(),
            district_path(&stem, region),
            flags,
            &guard,
        );
        let compiled = run(&mut job, loaded.source(district))?;
        let corners = [region.first(), region.last()].concat();
        written.push(json!({ "file": job.output.display().to_string(), "region": corners }));
        if !flags.json {
            console::print(&format!("Columns {region}:"));
            job.report(&Ok(compiled), flags.budget);
        }
    }
    Ok(())
}
