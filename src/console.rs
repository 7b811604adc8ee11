//! Standard output and error: results, warnings, progress and failures.

use farlands_compile::{Diagnostic, Event, Leak, Place, Problem, Stage};
use farlands_load::{LoadError, Notice};
use indicatif::{ProgressBar, ProgressStyle};
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::{Mutex, OnceLock, PoisonError};

/// A file that gets a copy of all that is printed.
static LOG: OnceLock<File> = OnceLock::new();

/// A warning, and the file that it is about.
pub struct Warning {
    pub file: PathBuf,
    pub place: Place,
    pub message: String,
    /// If it is about a leak that was allowed.
    pub leak: Option<Box<Leak>>,
}

impl Warning {
    pub fn show(&self, strict: bool) {
        let label = if strict { "error" } else { "warning" };
        let message = match self.place.entity {
            Some(_) => format!("{}: {}", self.place, self.message),
            None => self.message.clone(),
        };
        note(&format!(
            "{label}: {}",
            located(&self.file, self.place.line, &message)
        ));
    }
}

impl From<&Notice> for Warning {
    fn from(notice: &Notice) -> Self {
        let mut place = Place::default();
        place.line = notice.line;
        Self {
            file: notice.path.clone(),
            place,
            message: notice.message.clone(),
            leak: None,
        }
    }
}

/// Prints what a reader had to say.
pub fn warn_of(notices: &[Notice]) {
    for notice in notices {
        Warning::from(notice).show(false);
    }
}

/// Why a command stopped.
#[derive(Debug)]
pub struct Failure {
    pub message: String,
    status: u8,
}

impl Failure {
    /// A fault in a file or in standard input.
    pub fn input(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            status: 1,
        }
    }

    /// A fault in the command line.
    pub fn call(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            status: 2,
        }
    }

    pub fn show(self) -> ExitCode {
        note(&format!("error: {}", self.message));
        ExitCode::from(self.status)
    }
}

impl From<LoadError> for Failure {
    fn from(error: LoadError) -> Self {
        let excerpt = error
            .excerpt
            .as_ref()
            .map(|text| format!("\n{:>7} | {text}", error.line));
        Self::input(format!("{error}{}", excerpt.unwrap_or_default()))
    }
}

/// Prints a result. A reader that has gone, as `head` does, is no fault.
pub fn print(text: &str) {
    _ = writeln!(io::stdout(), "{}", text.trim_end());
    log(text);
}

/// Prints a result that is a file's bytes, all of which must arrive.
pub fn write(bytes: &[u8]) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    // A Windows console takes only UTF-8; a pipe or a file gets the bytes as they are.
    let text = out.is_terminal().then(|| String::from_utf8_lossy(bytes));
    let bytes = text.as_ref().map_or(bytes, |text| text.as_bytes());
    match out.write_all(bytes).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(Failure::input(format!(
            "cannot write the result ({error}); check where it goes"
        ))),
        _ => Ok(()),
    }
}

/// Prints a line to standard error.
pub fn note(text: &str) {
    _ = writeln!(io::stderr(), "{}", text.trim_end());
    log(text);
}

/// From now on, also appends what is printed to a file.
pub fn start_log(path: &Path) {
    match File::options().create(true).append(true).open(path) {
        Ok(file) => _ = LOG.set(file),
        Err(error) => note(&format!(
            "note: {}: no log is kept ({error})",
            path.display()
        )),
    }
}

pub fn log(text: &str) {
    const LINE_END: &str = if cfg!(windows) { "\r\n" } else { "\n" };
    if let Some(mut file) = LOG.get() {
        let lines: String = text
            .trim_end()
            .split('\n')
            .flat_map(|line| [line, LINE_END])
            .collect();
        _ = file.write_all(lines.as_bytes());
    }
}

/// Such as `1 file` or `2 files`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `FILE:LINE: message`, which editors and terminals turn into a link.
pub fn located(file: &Path, line: u32, message: &impl std::fmt::Display) -> String {
    match line {
        0 => format!("{}: {message}", file.display()),
        _ => format!("{}:{line}: {message}", file.display()),
    }
}

/// Shows a compile's progress on a terminal, and prints and keeps its warnings.
pub struct Watcher<'a> {
    source: &'a Path,
    strict: bool,
    /// Whether warnings about geometry have been shown by an earlier step.
    is_repeat: bool,
    bar: ProgressBar,
    stage: Mutex<Option<Stage>>,
    warnings: Mutex<Vec<Warning>>,
}

impl<'a> Watcher<'a> {
    pub fn new(source: &'a Path, strict: bool, is_repeat: bool) -> Self {
        let style = ProgressStyle::with_template("{msg:>8} [{bar:40}] {percent:>3}% {elapsed}");
        let style = style
            .unwrap_or_else(|_| ProgressStyle::default_bar())
            .progress_chars("=> ");
        Self {
            source,
            strict,
            bar: ProgressBar::new(1).with_style(style),
            is_repeat,
            stage: Mutex::default(),
            warnings: Mutex::default(),
        }
    }

    pub fn warn(&self, file: PathBuf, warning: Diagnostic) {
        self.add(Warning {
            file,
            place: warning.place,
            message: warning.problem.to_string(),
            leak: match warning.problem {
                Problem::AllowedLeak(leak) => Some(leak),
                _ => None,
            },
        });
    }

    pub fn add(&self, warning: Warning) {
        self.bar.suspend(|| warning.show(self.strict));
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.push(warning);
    }

    pub fn watch(&self, event: Event) {
        let mut current = self.stage.lock().unwrap_or_else(PoisonError::into_inner);
        match event {
            Event::Warning(warning)
                if !self.is_repeat || warning.problem == Problem::NoVisForLeak =>
            {
                self.warn(self.source.into(), warning);
            }
            Event::Progress { stage, done, total } if current.replace(stage) != Some(stage) => {
                self.bar.update(|state| {
                    state.set_len(total.max(1) as u64);
                    state.set_pos(done as u64);
                });
                self.bar.set_message(stage.name());
            }
            Event::Progress { done, .. } => {
                self.bar.set_position(self.bar.position().max(done as u64))
            }
            _ => {}
        }
    }

    pub fn finish(self) -> Vec<Warning> {
        self.bar.finish_and_clear();
        self.warnings
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
    }
}
