//! Standard output and error: results, warnings, progress and failures.

use farlands_compile::{Leak, Place};
use farlands_load::{LoadError, Notice, WriteFault};
use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

/// A file that gets a copy of all that is printed.
static LOG: OnceLock<File> = OnceLock::new();
static HAS_PRINTED: AtomicBool = AtomicBool::new(false);
/// The first result that standard output did not take.
static UNPRINTED: OnceLock<Failure> = OnceLock::new();

/// A warning, and the file that it is about.
pub struct Warning {
    pub file: PathBuf,
    pub place: Place,
    pub message: String,
    /// If it is about a leak that was allowed.
    pub leak: Option<Box<Leak>>,
}

impl Warning {
    /// One about a line of a file, or with line 0 about all of it.
    pub fn new(file: &Path, line: u32, message: String) -> Self {
        let mut place = Place::default();
        place.line = line;
        Self {
            file: file.into(),
            place,
            message,
            leak: None,
        }
    }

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
        Self::new(&notice.path, notice.line, notice.message.clone())
    }
}

/// Prints what a reader had to say.
pub fn warn_of(notices: &[Notice]) {
    for notice in notices {
        Warning::from(notice).show(false);
    }
}

/// Prints the choices that were made for a file.
pub fn tell(file: &Path, sentences: impl IntoIterator<Item = impl std::fmt::Display>) {
    for sentence in sentences {
        note(&format!("note: {}", located(file, 0, &sentence)));
    }
}

/// Why a command stopped.
#[derive(Clone, Debug)]
pub struct Failure {
    pub message: String,
    status: u8,
    is_shown: bool,
}

impl Failure {
    /// A fault in a file or in standard input.
    pub fn input(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            status: 1,
            is_shown: false,
        }
    }

    /// A fault in the command line.
    pub fn call(message: impl Into<String>) -> Self {
        Self {
            status: 2,
            ..Self::input(message)
        }
    }

    /// Marks it as one that the user has been told of.
    pub fn shown(self) -> Self {
        Self {
            is_shown: true,
            ..self
        }
    }

    pub fn show(self) -> ExitCode {
        if !self.is_shown {
            note(&format!("error: {}", self.message));
        }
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

impl From<clap::Error> for Failure {
    /// On one line, without the usage.
    fn from(error: clap::Error) -> Self {
        let text = error.to_string();
        let lines = text
            .lines()
            .take_while(|line| !line.starts_with("Usage") && !line.starts_with("For more"));
        let words: Vec<&str> = lines.flat_map(str::split_whitespace).skip(1).collect();
        Self::call(words.join(" "))
    }
}

/// Prints a result. If that fails, so does the command, once its files are written.
pub fn print(text: &str) {
    HAS_PRINTED.store(true, Ordering::Relaxed);
    if let Err(failure) = writeln!(io::stdout(), "{}", text.trim_end()).or_else(unwritten) {
        _ = UNPRINTED.set(failure);
    }
    log(text);
}

pub fn has_printed() -> bool {
    HAS_PRINTED.load(Ordering::Relaxed)
}

/// Fails if a result has been lost.
pub fn check_printed() -> Result<(), Failure> {
    UNPRINTED.get().cloned().map_or(Ok(()), Err)
}

/// What an error of standard output means. A reader that has gone, as `head` does, is no fault.
pub fn unwritten(error: io::Error) -> Result<(), Failure> {
    if error.kind() == io::ErrorKind::BrokenPipe {
        return Ok(());
    }
    let cause = WriteFault::from(error);
    Err(Failure::input(format!("standard output: {cause}")))
}

/// Prints a result that is a file's bytes, all of which must arrive.
pub fn write(bytes: &[u8]) -> Result<(), Failure> {
    let mut out = io::stdout().lock();
    // A Windows console takes only UTF-8; a pipe or a file gets the bytes as they are.
    let text = out.is_terminal().then(|| String::from_utf8_lossy(bytes));
    let bytes = text.as_ref().map_or(bytes, |text| text.as_bytes());
    let written = out.write_all(bytes).and_then(|()| out.flush());
    written.or_else(unwritten)
}

/// Prints a line to standard error.
pub fn note(text: &str) {
    _ = writeln!(io::stderr(), "{}", text.trim_end());
    log(text);
}

/// From now on, also appends what is printed to a file.
pub fn start_log(file: Result<File, LoadError>) {
    match file {
        Ok(file) => _ = LOG.set(file),
        Err(error) => note(&format!("note: no log is kept: {error}")),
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
