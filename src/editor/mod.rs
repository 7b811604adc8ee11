//! `farlands csg|bsp|vis|rad`: the four programs that an editor's compile button runs.
//!
//! Each is a [`Job`] with the flags of all the steps so far, which a record beside the map keeps.

mod record;
mod setup;
mod translate;

pub use setup::set_up;

use crate::arguments::Flags;
use crate::console::{self, Failure, located};
use crate::job::{Job, Task};
use farlands_compile::Compiled;
use farlands_load::{FileKind, Guard, checksum, has_extension, is_same_file};
use record::{Outcome, Record, Subject};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use translate::Call;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Csg,
    Bsp,
    Vis,
    Rad,
}

impl Step {
    const ALL: [Self; 4] = [Self::Csg, Self::Bsp, Self::Vis, Self::Rad];

    fn name(self) -> &'static str {
        ["csg", "bsp", "vis", "rad"][self as usize]
    }

    /// The step of a program named like `hlcsg`, `sdHLBSP_x64.exe` or `farlands-vis`.
    pub fn of_program(path: &Path) -> Option<Self> {
        let file = path.file_stem()?.to_string_lossy().to_lowercase();
        Self::ALL.into_iter().find(|step| {
            let is_after = |prefix: &str| file.contains(&format!("{prefix}{}", step.name()));
            file == step.name() || ["hl", "farlands-", "farlands_"].into_iter().any(is_after)
        })
    }
}

/// A map's files, from a path that ends in `.map`, `.bsp` or nothing.
struct Files {
    stem: PathBuf,
}

impl Files {
    fn new(path: &Path) -> Self {
        let text = path
            .to_str()
            .filter(|text| !cfg!(windows) && text.contains('\\'));
        let turned = text.map(|text| PathBuf::from(text.replace('\\', "/")));
        let path = turned
            .filter(|_| !path.exists())
            .unwrap_or_else(|| path.into());
        let is_whole = has_extension(&path, &["map", "bsp"]);
        Self {
            stem: if is_whole {
                path.with_extension("")
            } else {
                path
            },
        }
    }

    /// The file with an extension in lower case, or in upper case if only that is there.
    fn with(&self, extension: &str) -> PathBuf {
        let [lower, upper] = [extension.to_owned(), extension.to_uppercase()].map(|extension| {
            let mut path = self.stem.clone().into_os_string();
            path.push(format!(".{extension}"));
            PathBuf::from(path)
        });
        if !lower.exists() && upper.exists() {
            upper
        } else {
            lower
        }
    }

    fn exist(&self) -> bool {
        self.with("map").exists() || self.with("bsp").exists()
    }

    /// As the paths among the options are spelled.
    fn folder(&self) -> PathBuf {
        let whole = std::path::absolute(&self.stem).unwrap_or_else(|_| self.stem.clone());
        whole.parent().unwrap_or(&whole).into()
    }

    /// The BSP of the steps so far.
    fn bsp(&self, record: &Record) -> PathBuf {
        record.output().unwrap_or_else(|| self.with("bsp"))
    }

    /// As much of the record as still holds for the files that are there now.
    fn record(&self) -> Result<Record, Failure> {
        let path = self.with("steps");
        let note =
            |message: String| console::note(&format!("note: {}", located(&path, 0, &message)));
        let mut record = Record::load(&path)?;
        if let Some(output) = record.move_to(&self.folder()) {
            note(format!(
                "{} may be the BSP of a map in another folder, so it is left alone; give -o to write there",
                output.display()
            ));
            record.put_off();
        }
        let [map, bsp] = [self.source(), self.bsp(&record)];
        match record.changes(&path, [&map, &bsp]) {
            [_, true] => {
                note(format!(
                    "{} has changed since the earlier steps, so their flags and results no longer count",
                    bsp.display()
                ));
                record = Record::default();
            }
            [true, false] => record.put_off(),
            [false, false] => {}
        }
        Ok(record)
    }

    fn source(&self) -> PathBuf {
        // An editor's own file is handed on, to be answered for what it is.
        let is_project = has_extension(&self.stem, &["jmf", "rmf"]) && !self.exist();
        if is_project {
            self.stem.clone()
        } else {
            self.with("map")
        }
    }
}

/// Removes the record of steps whose BSP a whole compile has replaced, even with the same bytes.
pub fn forget_steps(map: &Path, bsp: &Path, guard: &Guard) {
    let files = Files::new(map);
    let path = files.with("steps");
    if Record::load(&path).is_ok_and(|record| is_same_file(&files.bsp(&record), bsp)) {
        guard.remove_stale(&path, Record::is_one);
    }
}

pub fn run(step: Step, words: &[OsString]) -> Result<(), Failure> {
    let Some(call) = Call::new(step, words, |path| Files::new(path).exist())? else {
        return Ok(());
    };
    let files = Files::new(&call.path);
    if !files.exist() {
        return farlands_load::load_map(&files.source())
            .map(drop)
            .map_err(Failure::from);
    }
    let guard = Guard::new(call.has("--force"));
    if call.keeps_log {
        console::start_log(guard.log(&files.with("log")));
    }
    let typed: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
    let heading = format!(
        "\n== Farlands {} {} {}",
        env!("CARGO_PKG_VERSION"),
        step.name(),
        typed.join(" ")
    );
    console::log(&heading.replace(|c: char| c.is_control() && c != '\n', " "));
    call.notes
        .iter()
        .for_each(|note| console::note(&format!("note: {note}")));
    let own = translate::parse(&call.options);
    let output = guard.unnamed(&files.with("steps"), FileKind::Steps, Record::is_one)?;
    let mut record = match step {
        Step::Csg if !call.has("--only-entities") => Record::default(),
        _ => files.record()?,
    };
    // The map is summed first, so that one that is saved during the step counts as edited.
    let map = checksum(&files.source());
    let save = |record: &Record| {
        let (folder, bsp) = (files.folder(), checksum(&files.bsp(record)));
        record.save(&output, &Subject { folder, map, bsp })
    };
    if let Err(failure) = &own {
        record.set(step, call.options.clone(), Outcome::failed(failure));
        save(&record)?;
    }
    if own?.only_entities {
        update_entities(&files, &record, &call, &guard)?;
        // The mapper has said that the geometry, vis and light are still the map's.
        record.settle();
        return save(&record);
    }
    if let Some((failed, cause)) = record.failure_before(step) {
        let message = format!(
            "{} is not run, as {1} failed; mend that, and run {1} again. It said: {cause}",
            step.name(),
            failed.name()
        );
        return Err(Failure::input(located(&files.source(), 0, &message)));
    }
    // A step that is killed must not count as done.
    let before = record.clone();
    record.set(
        step,
        call.options.clone(),
        Outcome::Failed("it was interrupted".into()),
    );
    save(&record)?;
    let outcome = perform(step, &files, &before, &call, &guard);
    record.set(
        step,
        call.options,
        outcome
            .as_ref()
            .map_or_else(Outcome::failed, Outcome::clone),
    );
    save(&record)?;
    outcome.map(drop)
}

fn job<'a>(files: &Files, flags: &'a Flags, guard: &'a Guard) -> Job<'a> {
    let output = flags.output.clone().unwrap_or_else(|| files.with("bsp"));
    Job::new(files.source(), output, flags, guard)
}

fn update_entities(
    files: &Files,
    record: &Record,
    call: &Call,
    guard: &Guard,
) -> Result<(), Failure> {
    let flags =
        translate::parse(&[record.options_before(Step::Vis), call.options.clone()].concat())?;
    let mut job = job(files, &flags, guard);
    let outcome = job.run(Task::Entities);
    job.report(&outcome, call.wants_table);
    outcome.map(drop)
}

fn perform(
    step: Step,
    files: &Files,
    record: &Record,
    call: &Call,
    guard: &Guard,
) -> Result<Outcome, Failure> {
    let earlier = record.options_before(step);
    let mut flags = translate::parse(&[&earlier[..], &call.options].concat())?;
    let (before, own) = (
        translate::parse(&earlier)?,
        translate::parse(&call.options)?,
    );
    // An earlier step's wish for a report was for that step alone.
    (flags.json, flags.budget) = (own.json, own.budget);
    let changes_nothing = flags
        == Flags {
            threads: flags.threads,
            json: flags.json,
            replace: flags.replace,
            all_warnings: flags.all_warnings,
            ..before.clone()
        };
    let keeps_geometry = flags.of_geometry() == before.of_geometry();
    let keeps_vis =
        (own.vis, own.max_distance, own.prt, own.prt_format) == (None, None, false, None);
    let is_skipped =
        [(Step::Vis, flags.no_vis), (Step::Rad, flags.no_light)].contains(&(step, true));
    let vis_was_left_out =
        step == Step::Rad && record.has(Step::Csg) && !record.has(Step::Vis) && keeps_vis;
    flags.no_vis |= step < Step::Vis || vis_was_left_out;
    flags.no_light |= step < Step::Rad;
    let mut job = job(files, &flags, guard);
    let is_recorded = record.is_empty() || is_same_file(&job.output, &files.bsp(record));
    let is_built = job.output.exists() && is_recorded && !record.is_put_off() && keeps_geometry;
    let task = match step {
        Step::Csg => return first_step(job, call),
        Step::Bsp if is_built && changes_nothing && record.has_only(Step::Csg) => None,
        _ if is_built && is_skipped => None,
        Step::Vis if is_built => Some(Task::Vis),
        Step::Rad if is_built && keeps_vis => Some(Task::Light),
        _ => Some(Task::Compile),
    };
    job.is_repeat = task == Some(Task::Vis) && record.has(Step::Csg);
    let Some(task) = task else {
        job.report_kept(call.wants_table || step == Step::Bsp)?;
        return Ok(Outcome::Done);
    };
    let outcome = job.run(task);
    job.report(
        &outcome,
        call.wants_table || flags.budget || step != Step::Vis,
    );
    outcome.map(|_| Outcome::Done)
}

fn is_tight(compiled: &Compiled) -> bool {
    compiled.usage.iter().any(|usage| usage.is_tight())
}

/// A leak or a limit is the second step's to report, since that step's flags may cure it.
fn first_step(mut job: Job, call: &Call) -> Result<Outcome, Failure> {
    let outcome: Result<Compiled, Failure> = job.run(Task::Compile);
    let (Err(failure), true) = (&outcome, job.is_curable) else {
        job.report(
            &outcome,
            call.wants_table || job.flags.budget || outcome.as_ref().is_ok_and(is_tight),
        );
        return outcome.map(|_| Outcome::Done);
    };
    let cause = failure.message.lines().next().unwrap_or_default();
    console::note(&format!(
        "note: {cause}. The bsp step will fail on this, unless its flags cure it"
    ));
    // Editors look for a BSP after each step, but a whole one from before is worth more.
    if !job.output.exists() {
        let lenient = Flags {
            allow_leaks: true,
            no_clip: true,
            strict: false,
            ..job.flags.clone()
        };
        let guard = Guard::new(false);
        let mut stand_in = Job::new(job.source.clone(), job.output.clone(), &lenient, &guard);
        stand_in.is_repeat = true;
        _ = stand_in.run(Task::Compile);
    }
    Ok(Outcome::PutOff)
}
