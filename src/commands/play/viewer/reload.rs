//! Notices that a world's files have been saved, and opens it again on another thread: as a draft
//! first, and then in full.

use super::opener::{Opened, Opener};
use farlands_compile::Stop;
use farlands_load::{Level, LoadError};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

/// Between looks at the files.
const PERIOD: Duration = Duration::from_millis(10);
/// An editor may still be writing, so an error is told only once its file has rested for this long.
const REST: Duration = Duration::from_millis(250);

/// A file's time and length, if it is there.
pub type Stamp = Option<(SystemTime, u64)>;

pub fn stamp(file: &Path) -> Stamp {
    let about = file.metadata().ok()?;
    Some((about.modified().ok()?, about.len()))
}

/// Why a world is being opened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Saved,
    Finishing,
}

struct Work {
    reason: Reason,
    stop: Stop,
    thread: JoinHandle<Result<Opened, LoadError>>,
}

pub struct Watch {
    opener: Opener,
    /// As they were when the last work began.
    stamps: BTreeMap<PathBuf, Stamp>,
    /// The last good ones, unless a WAD or a `.rad` has changed since.
    levels: Vec<Level>,
    work: Option<Work>,
    looked: Instant,
    /// When a file was last seen to change.
    pub changed: Instant,
    /// An error that is not yet told.
    error: Option<LoadError>,
}

impl Watch {
    /// `first` is the stamp of the world's own file from before it was read.
    pub fn new(opener: Opener, first: Stamp, opened: &Opened) -> Self {
        let mut watch = Self {
            stamps: [(opener.path.clone(), first)].into(),
            opener,
            levels: Vec::new(),
            work: None,
            looked: Instant::now(),
            changed: Instant::now(),
            error: None,
        };
        watch.follow(opened);
        watch
    }

    pub fn reason(&self) -> Option<Reason> {
        self.work.as_ref().map(|work| work.reason)
    }

    fn follow(&mut self, opened: &Opened) {
        let (world, known) = (&opened.world, std::mem::take(&mut self.stamps));
        let files = world
            .files
            .iter()
            .chain(world.levels.iter().flat_map(|level| &level.inputs));
        let stamped = |file: &PathBuf| {
            (
                file.clone(),
                known.get(file).copied().unwrap_or_else(|| stamp(file)),
            )
        };
        self.stamps = files.map(stamped).collect();
        self.levels.clone_from(&world.levels);
    }

    /// Begins to finish a draft. It is called once that is on the screen, which it would delay.
    pub fn finish(&mut self) {
        if self.work.is_none() && self.levels.iter().any(Level::is_draft) {
            self.begin(Reason::Finishing);
        }
    }

    fn begin(&mut self, reason: Reason) {
        self.work.take().inspect(|outdated| outdated.stop.ask());
        let (opener, levels, stop) = (self.opener.clone(), self.levels.clone(), Stop::default());
        self.error = None;
        self.work = Some(Work {
            reason,
            stop: stop.clone(),
            thread: std::thread::spawn(move || {
                opener.open(reason == Reason::Saved, levels, stop, |_| {})
            }),
        });
    }

    /// Work begins at the first sign of a save, and begins anew if more is written.
    fn look(&mut self) {
        self.looked = Instant::now();
        let mut is_changed = false;
        for (file, known) in &mut self.stamps {
            let now = stamp(file);
            if std::mem::replace(known, now) != now {
                is_changed = true;
                self.levels.retain(|level| !level.inputs.contains(file));
            }
        }
        if is_changed {
            self.changed = self.looked;
            self.begin(Reason::Saved);
        }
    }

    pub fn poll(&mut self) -> Option<Result<(Opened, Reason), LoadError>> {
        let is_done = |work: &Work| work.thread.is_finished();
        if self.looked.elapsed() > PERIOD || self.work.as_ref().is_some_and(is_done) {
            self.look();
        }
        if let Some(Work { reason, thread, .. }) = self.work.take_if(|work| is_done(work)) {
            match thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            {
                Ok(opened) => {
                    self.follow(&opened);
                    return Some(Ok((opened, reason)));
                }
                Err(error) => self.error = Some(error),
            }
        }
        self.error
            .take_if(|_| self.changed.elapsed() > REST)
            .map(Err)
    }
}
