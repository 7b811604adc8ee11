//! Opens a world as the flags ask for it, and checks it.

use crate::commands::play::arguments::{Play, Renderer};
use crate::console::{self, Failure, Warning};
use farlands_compile::{Event, Stop};
use farlands_load::{
    CheckOptions, FileKind, Level, LoadError, PlacedFinding, World, WorldOptions, find_map,
    load_world,
};
use std::path::PathBuf;

#[derive(Clone)]
pub struct Opener {
    pub path: PathBuf,
    options: WorldOptions,
    /// For a lone map or BSP. A site lacks a spawn and much else by design.
    check: Option<CheckOptions>,
}

pub struct Opened {
    pub world: World,
    pub findings: Vec<PlacedFinding>,
}

impl Opener {
    pub fn new(arguments: &Play) -> Result<Self, Failure> {
        let (path, flags) = (find_map(arguments.path()), &arguments.flags);
        let mut options = WorldOptions::default();
        options.source = flags.source_options(arguments.world.options())?;
        options.offset = arguments.at.unwrap_or_default();
        options.is_drawn = arguments.renderer == Renderer::Gpu;
        options.threads = flags.threads.unwrap_or(0).into();
        options.compile = Some(flags.options(&path)?);
        crate::world::size_pool(options.threads);
        let is_lone = !FileKind::Universe.names(&path) && !FileKind::names_a_generated(&path);
        Ok(Self {
            check: Some(arguments.check.options(flags)?).filter(|_| is_lone),
            path,
            options,
        })
    }

    pub fn is_lone_map(&self) -> bool {
        self.check.is_some()
    }

    pub fn open(
        &self,
        is_draft: bool,
        earlier: Vec<Level>,
        stop: Stop,
        report: impl Fn(Event) + Sync,
    ) -> Result<Opened, LoadError> {
        let mut options = self.options.clone();
        (options.is_draft, options.earlier) = (is_draft, earlier);
        options
            .compile
            .iter_mut()
            .for_each(|own| own.stop = stop.clone());
        let world = load_world(&self.path, &options, report)?;
        let checked = self.check.as_ref().zip(world.levels.first());
        Ok(Opened {
            findings: checked
                .map(|(options, level)| level.check(options))
                .unwrap_or_default(),
            world,
        })
    }
}

impl Opened {
    pub fn is_draft(&self) -> bool {
        self.world.levels.iter().any(Level::is_draft)
    }

    /// Prints what its readers had to say, and what a compile would stop on.
    pub fn tell(&self) {
        console::warn_of(&self.world.notices);
        for level in &self.world.levels {
            for error in level.errors.iter().take(8) {
                let message = format!("compile stops on this: {error}");
                Warning::new(&level.path, error.place.line, message).show(false);
            }
        }
    }
}
