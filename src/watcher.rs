//! A compile's progress and warnings, as they come.

use crate::console::{self, Warning, counted, located};
use farlands_compile::{Diagnostic, Event, Problem, Stage};
use indicatif::{ProgressBar, ProgressStyle};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Warnings of one cause that are shown in full.
const MOST_SHOWN: usize = 3;

/// Shows a compile's progress on a terminal, and prints and keeps its warnings.
pub struct Watcher<'a> {
    source: &'a Path,
    /// Whether warnings are called errors.
    pub is_strict: bool,
    /// Whether warnings about geometry have been shown by an earlier step.
    pub is_repeat: bool,
    /// Whether many warnings of one cause become one line.
    pub folds: bool,
    bar: ProgressBar,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    stage: Option<Stage>,
    warnings: Vec<Warning>,
    /// Each cause by its first problem, with the indices of its warnings.
    causes: Vec<(Problem, Vec<usize>)>,
}

impl<'a> Watcher<'a> {
    pub fn new(source: &'a Path) -> Self {
        let style = ProgressStyle::with_template("{msg:>8} [{bar:40}] {percent:>3}% {elapsed}");
        let style = style
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("=> ");
        Self {
            source,
            is_strict: false,
            is_repeat: false,
            folds: true,
            bar: ProgressBar::new(1).with_style(style),
            state: Mutex::default(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn warn(&self, file: PathBuf, Diagnostic { place, problem, .. }: Diagnostic) {
        let State {
            warnings, causes, ..
        } = &mut *self.state();
        let known = causes
            .iter()
            .position(|(own, _)| own.likeness() == problem.likeness());
        let cause = known.unwrap_or_else(|| {
            causes.push((problem.clone(), Vec::new()));
            causes.len() - 1
        });
        causes[cause].1.push(warnings.len());
        let warning = Warning {
            file,
            place,
            message: problem.to_string(),
            leak: match problem {
                Problem::AllowedLeak(leak) => Some(leak),
                _ => None,
            },
        };
        if causes[cause].1.len() <= MOST_SHOWN || !self.folds {
            self.bar.suspend(|| warning.show(self.is_strict));
        }
        warnings.push(warning);
    }

    /// For a warning that is not the compiler's own.
    pub fn add(&self, warning: Warning) {
        self.bar.suspend(|| warning.show(self.is_strict));
        self.state().warnings.push(warning);
    }

    pub fn watch(&self, event: Event) {
        match event {
            Event::Warning(warning)
                if !self.is_repeat || warning.problem == Problem::NoVisForLeak =>
            {
                self.warn(self.source.into(), warning);
            }
            Event::Progress { stage, done, total } => {
                let mut state = self.state();
                if state.stage.replace(stage) == Some(stage) {
                    return self.bar.set_position(self.bar.position().max(done as u64));
                }
                self.bar.update(|state| {
                    state.set_len(total.max(1) as u64);
                    state.set_pos(done as u64);
                });
                self.bar.set_message(stage.name());
            }
            _ => {}
        }
    }

    /// Sums up what it has held back, and returns every warning.
    pub fn finish(self) -> Vec<Warning> {
        self.bar.finish_and_clear();
        let State {
            warnings, causes, ..
        } = std::mem::take(&mut *self.state());
        for (_, indices) in causes.iter().filter(|_| self.folds) {
            let held: Vec<&Warning> = indices
                .iter()
                .skip(MOST_SHOWN)
                .map(|&i| &warnings[i])
                .collect();
            match held[..] {
                [] => {}
                [only] => only.show(self.is_strict),
                [first, ..] => {
                    let cause = first.message.split(';').next().unwrap_or_default();
                    let lines = held.iter().map(|warning| warning.place.line);
                    let message = format!(
                        "{}; --all-warnings shows each",
                        likewise(&format!("\"{cause}\""), lines)
                    );
                    let label = if self.is_strict { "error" } else { "warning" };
                    console::note(&format!("{label}: {}", located(&first.file, 0, &message)));
                }
            }
        }
        warnings
    }
}

/// One line for the faults of one cause that are not shown in full, given their lines.
pub fn likewise(cause: &str, lines: impl ExactSizeIterator<Item = u32>) -> String {
    const MOST_LINES: usize = 8;
    let count = lines.len();
    let lines: Vec<String> = lines
        .filter(|&line| line > 0)
        .take(MOST_LINES)
        .map(|line| line.to_string())
        .collect();
    let rest = if count > MOST_LINES {
        " and others"
    } else {
        ""
    };
    let places = match lines.len() {
        0 => String::new(),
        _ => format!(", on lines {}{rest}", lines.join(", ")),
    };
    format!("{} like {cause}{places}", counted(count, "more fault"))
}
