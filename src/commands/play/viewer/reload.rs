//! Notices that a world's files have been saved, and opens it again on another thread.

use farlands_load::{LoadError, World, WorldOptions, load_world};
use std::path::PathBuf;
use std::thread::JoinHandle;
use std::time::{Duration, Instant, SystemTime};

const PERIOD: Duration = Duration::from_millis(200);

/// The time and the length of each file that is there.
type Stamps = Vec<Option<(SystemTime, u64)>>;

pub struct Watch {
    /// The world's own first.
    files: Vec<PathBuf>,
    options: WorldOptions,
    loaded: Stamps,
    seen: (Stamps, Instant),
    loading: Option<JoinHandle<Result<World, LoadError>>>,
}

fn stamps(files: &[PathBuf]) -> Stamps {
    let stamp = |file: &PathBuf| {
        file.metadata()
            .and_then(|about| Ok((about.modified()?, about.len())))
            .ok()
    };
    files.iter().map(stamp).collect()
}

impl Watch {
    pub fn new(files: Vec<PathBuf>, options: WorldOptions) -> Self {
        let loaded = stamps(&files);
        Self {
            seen: (loaded.clone(), Instant::now()),
            loaded,
            files,
            options,
            loading: None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.loading.is_some()
    }

    pub fn poll(&mut self) -> Option<Result<World, LoadError>> {
        if let Some(loading) = self.loading.take_if(|loading| loading.is_finished()) {
            let world = loading
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if let Some(world) = world
                .as_ref()
                .ok()
                .filter(|world| world.files != self.files)
            {
                *self = Self::new(world.files.clone(), self.options.clone());
            }
            return Some(world);
        }
        if !self.is_busy() && self.seen.1.elapsed() > PERIOD {
            let now = stamps(&self.files);
            // An editor may still be writing, so the files must look the same twice.
            if now != self.loaded && now == self.seen.0 {
                let (path, options) = (self.files[0].clone(), self.options.clone());
                self.loading = Some(std::thread::spawn(move || {
                    load_world(&path, &options, |_| {})
                }));
                self.loaded.clone_from(&now);
            }
            self.seen = (now, Instant::now());
        }
        None
    }
}
