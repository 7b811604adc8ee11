//! `farlands csg|bsp|vis|rad`: the four programs that an editor's compile button runs.
//!
//! Each is a [`Job`] with the flags of all the steps so far, which a record beside the map keeps.

mod translate;

use crate::console::{self, Failure, located};
use crate::editor::files::Files;
use crate::editor::record::{Outcome, Record, Subject};
use crate::editor::step::Step;
use crate::flags::compile::Flags;
use crate::job::{Job, Task};
use clap::Args;
use farlands_compile::Compiled;
use farlands_load::{FileKind, Guard, checksum, is_same_file};
use std::ffi::OsString;
use translate::Call;

#[derive(Args)]
#[command(disable_help_flag = true)]
pub struct Words {
    /// The map, SDHLT's flags and any option of `compile`
    #[arg(allow_hyphen_values = true, trailing_var_arg = true)]
    pub words: Vec<OsString>,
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
    let mut job = Job::new(files.source(), output, flags, guard);
    job.leaves_portals = true;
    job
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
