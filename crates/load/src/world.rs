//! Builds a running universe from the files of its sites.

use crate::brushes::{SourceOptions, load_source};
use crate::error::{Cause, LoadError};
use crate::kind::FileKind;
use crate::lights::load_texture_lights;
use crate::maps::load_bsp;
use crate::models::load_models;
use crate::notice::Notice;
use crate::wads::find_wads;
use farlands_compile::{Event, Leak, Options, Problem, compile};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::{Map, MapEntity};
use farlands_sim::{Displacement, Plan, Script, Sim, SimError, Universe};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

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
}

pub(crate) struct Builder<'a> {
    options: &'a WorldOptions,
    report: &'a (dyn Fn(Event) + Sync),
    path: &'a Path,
    /// Sites may share a map.
    built: BTreeMap<PathBuf, Arc<Bsp>>,
    notices: Vec<Notice>,
    leak: Option<Box<Leak>>,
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
            notices: Vec::new(),
            leak: None,
        }
    }

    /// A site's level, and whether it is open.
    pub fn site(&mut self, path: &Path, wants_open: bool) -> Result<(Arc<Bsp>, bool), LoadError> {
        let is_ready = FileKind::Bsp.names(path);
        if !self.built.contains_key(path) {
            let bsp = if is_ready {
                self.ready(path)?
            } else {
                self.compiled(path, wants_open)?
            };
            self.built.insert(path.into(), bsp.into());
        }
        Ok((self.built[path].clone(), wants_open && !is_ready))
    }

    fn ready(&mut self, path: &Path) -> Result<Bsp, LoadError> {
        let mut bsp = load_bsp(path)?;
        if !self.options.is_drawn {
            return Ok(bsp);
        }
        let world = MapEntity::new(
            bsp.entities.first().cloned().unwrap_or_default(),
            Vec::new(),
        );
        let (wads, notices) =
            find_wads(&Map::new(vec![world]), path, &self.options.source.wad_dirs)?;
        self.notices.extend(notices);
        let mut missing = 0;
        for texture in bsp
            .textures
            .iter_mut()
            .flatten()
            .filter(|texture| texture.pixels.is_none())
        {
            match wads
                .iter()
                .find_map(|listed| listed.wad.as_ref()?.texture(&texture.name).ok()?)
            {
                Some(found) => *texture = found,
                None => missing += 1,
            }
        }
        if missing > 0 {
            let message = format!(
                "{missing} of its textures are in no WAD that was found, and get a placeholder; give their folder with --wad-dir"
            );
            self.notices.push(Notice::new(path, 0, message));
        }
        Ok(bsp)
    }

    fn compiled(&mut self, path: &Path, is_open: bool) -> Result<Bsp, LoadError> {
        let (source, is_drawn) = (
            load_source(path, &self.options.source)?,
            self.options.is_drawn,
        );
        let mut options = Options::quick();
        (options.open, options.threads) = (is_open, self.options.threads);
        (options.no_vis, options.no_light) = (!is_drawn, !is_drawn);
        // Nothing collides with hull 2, but a mapper may ask to see it.
        options.no_hull[1] = !is_drawn || !FileKind::Map.names(path);
        if is_drawn && FileKind::Map.names(path) {
            options.light.texture_lights = load_texture_lights(path, None, &[])?.0;
            let entities = source.map.entities.iter().map(|entity| &entity.keys);
            options.light.models = load_models(entities, None, &[path]);
        }
        let warnings = Mutex::new(Vec::new());
        let watch = |event: Event| match event {
            Event::Warning(warning) => warnings
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(warning),
            progress => (self.report)(progress),
        };
        let compiled =
            compile(&source.map, &source.wads, &options, watch).map_err(|error| LoadError {
                line: error.line(),
                ..LoadError::new(path, Cause::Compile(error))
            })?;
        self.notices.extend(source.notices);
        // The rest are about engines' limits and looks, and are `compile`'s to tell.
        for warning in warnings
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
        {
            if let Problem::AllowedLeak(leak) = &warning.problem {
                self.notices
                    .push(Notice::new(path, warning.place.line, &warning.problem));
                self.leak = Some(leak.clone());
            }
        }
        Ok(compiled.bsp)
    }

    pub fn finish(self, mut plan: Plan) -> Result<World, SimError> {
        let edge = |_| {
            SimError::Edge(
                self.path
                    .file_name()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
            )
        };
        plan.shift(self.options.offset).map_err(edge)?;
        let sites = self.built.into_keys().filter(|site| site != self.path);
        Ok(World {
            sim: Sim::new(Universe::new(plan)?)?,
            script: Script::default(),
            notices: self.notices,
            leak: self.leak,
            files: std::iter::once(self.path.into()).chain(sites).collect(),
        })
    }
}
