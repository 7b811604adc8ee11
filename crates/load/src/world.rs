//! Builds a running universe from the files of its sites.

use crate::decor::load_decor;
use crate::error::{Cause, LoadError};
use crate::game::GameFolders;
use crate::kind::FileKind;
use crate::level::{Build, Level};
use crate::notice::Notice;
use crate::options::SourceOptions;
use farlands_compile::{Event, Leak, LightQuality, Options, VisQuality};
use farlands_goldsrc::Decor;
use farlands_goldsrc::bsp::Bsp;
use farlands_sim::{Displacement, Plan, Script, Sim, SimError};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Choices for [`load_world`](crate::load_world).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct WorldOptions {
    /// For its maps, grids and cities.
    pub source: SourceOptions,
    /// Moves everything.
    pub offset: Displacement,
    /// Whether it is to be drawn, and so needs vis, light and the pixels of its textures.
    pub is_drawn: bool,
    /// For compiling; 0 for one on each core.
    pub threads: usize,
    /// For a mapper to look at: a lone map is compiled with these, as it will ship, and goes on past
    /// errors. Other sources take them too, but with no engine's limits, and with fast vis and light unless
    /// they say otherwise. Every site gets its [`World::decor`].
    pub compile: Option<Options>,
    /// With those, be quick first: a lone map gets fast vis and light, and a city none.
    pub is_draft: bool,
    /// The levels of the last world of the same file and options, which serve again as far as they can.
    /// Leave it empty if one of their [`Level::inputs`] has changed.
    pub earlier: Vec<Level>,
}

/// A world at tick 0. No player has joined it yet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct World {
    /// The simulation.
    pub sim: Sim,
    /// The `[[input]]` of a universe file.
    pub script: Script,
    /// Warnings from reading it.
    pub notices: Vec<Notice>,
    /// The way out of a lone map that is not sealed.
    pub leak: Option<Box<Leak>>,
    /// The file that was named, and those of its sites.
    pub files: Vec<PathBuf>,
    /// For each site.
    pub levels: Vec<Level>,
    /// For each site; empty without [`WorldOptions::compile`].
    pub decor: Vec<Arc<Decor>>,
}

pub(crate) struct Builder<'a> {
    options: &'a WorldOptions,
    report: &'a (dyn Fn(Event) + Sync),
    path: &'a Path,
    /// Sites may share a map.
    built: BTreeMap<PathBuf, (Level, Arc<Bsp>)>,
    /// The path of each site so far.
    sites: Vec<PathBuf>,
}

impl<'a> Builder<'a> {
    pub fn new(
        path: &'a Path,
        options: &'a WorldOptions,
        report: &'a (dyn Fn(Event) + Sync),
    ) -> Self {
        Self {
            options,
            report,
            path,
            built: BTreeMap::new(),
            sites: Vec::new(),
        }
    }

    /// A site's level, and whether it is open.
    pub fn site(&mut self, path: &Path, wants_open: bool) -> Result<(Arc<Bsp>, bool), LoadError> {
        let is_ready = FileKind::Bsp.names(path);
        if !self.built.contains_key(path) {
            let (source, is_drawn) = (&self.options.source, self.options.is_drawn);
            let (mut level, mut wads) = match is_ready {
                true => (Level::read(path)?, Vec::new()),
                false => self.build(path, wants_open).run(path, source)?,
            };
            if is_ready && is_drawn {
                wads = level.open_wads(source)?;
            }
            let bsp = match is_drawn {
                true => level.with_pixels(&wads),
                false => level.bsp.clone(),
            };
            self.built.insert(path.into(), (level, bsp));
        }
        self.sites.push(path.into());
        let bsp = &self.built[path].1;
        Ok((bsp.clone(), bsp.is_open()))
    }

    fn build(&self, path: &Path, is_open: bool) -> Build<'a> {
        let (asked, is_drawn) = (self.options.compile.as_ref(), self.options.is_drawn);
        let (is_source, mut is_draft) = (!FileKind::names_a_generated(path), false);
        let mut options = asked.cloned().unwrap_or_else(Options::quick);
        (options.open, options.threads) = (is_open || options.open, self.options.threads);
        (options.keep_going, options.allow_leaks) = (asked.is_some(), true);
        (options.budget, options.portal_file) = (false, None);
        options.no_vis |= !is_drawn;
        options.no_light |= !is_drawn;
        if asked.is_none() || !is_source || is_open {
            (
                options.target,
                options.embed_textures,
                options.allow_missing_textures,
            ) = (None, true, true);
            options.vis_quality.get_or_insert(VisQuality::Fast);
            options.light.quality.get_or_insert(LightQuality::Fast);
            // Nothing collides with hull 2, but a mapper may ask to see it.
            options.no_hull[1] |= !is_drawn || !is_source;
        }
        if asked.is_some() && self.options.is_draft && FileKind::City.names(path) {
            is_draft = !(options.no_vis && options.no_light);
            (options.no_vis, options.no_light) = (true, true);
        } else if asked.is_some() && self.options.is_draft && is_source && !is_open {
            let vis = options.vis_quality.replace(VisQuality::Fast);
            let light = options.light.quality.replace(LightQuality::Fast);
            is_draft = std::mem::take(&mut options.optimize)
                || (!options.no_vis && vis != options.vis_quality)
                || (!options.no_light && light != options.light.quality);
        }
        let mut earlier = self.options.earlier.iter();
        Build {
            options,
            is_draft,
            may_owe: self.options.is_draft,
            earlier: earlier.find(|level| level.path == path && is_source),
            report: self.report,
        }
    }

    /// Moves a plan by the offset that was asked for.
    pub fn shift(&self, plan: &mut Plan) -> Result<(), LoadError> {
        plan.shift(self.options.offset).map_err(|_| {
            let name = self.path.file_name().unwrap_or_default().to_string_lossy();
            LoadError::new(self.path, Cause::Sim(SimError::Edge(name.into())))
        })
    }

    pub fn finish(self, sim: Sim) -> World {
        let (mut notices, mut leak, mut decor) = (Vec::new(), None, BTreeMap::new());
        for (path, (level, _)) in &self.built {
            notices.extend_from_slice(&level.notices);
            // The compiler's other warnings are about engines' limits and looks.
            if let Some((warning, own)) = level.leak() {
                notices.push(Notice::new(path, warning.place.line, &warning.problem));
                leak = Some(Box::new(own.clone()));
            }
            if self.options.compile.is_some() {
                let game = GameFolders::new(self.options.source.mod_folder.as_deref(), &[path]);
                decor.insert(path, Arc::new(load_decor(&level.bsp.entities, &game)));
            }
        }
        let others = self.built.keys().filter(|&site| site != self.path);
        World {
            sim,
            script: Script::default(),
            notices,
            leak,
            files: std::iter::once(self.path.into())
                .chain(others.cloned())
                .collect(),
            levels: self
                .sites
                .iter()
                .map(|site| self.built[site].0.clone())
                .collect(),
            decor: self
                .sites
                .iter()
                .filter_map(|site| decor.get(site).cloned())
                .collect(),
        }
    }
}
