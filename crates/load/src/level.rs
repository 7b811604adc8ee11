//! A level to be looked at or checked: a BSP, or a source compiled in memory as far as it can be.

use crate::brushes::load_source;
use crate::error::{Cause, LoadError};
use crate::kind::FileKind;
use crate::lights::load_texture_lights;
use crate::maps::load_bsp;
use crate::models::load_models;
use crate::notice::Notice;
use crate::options::SourceOptions;
use crate::source::Source;
use crate::wads::load_wads;
use farlands_compile::{
    Change, CompileError, Compiled, Diagnostic, Event, Leak, ListedWad, Options, Origins, Problem,
    Remedy, compile, relight, update_entities,
};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::{Map, MapEntity};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

/// A compiled level, with what is known of its making.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Level {
    /// The file that was named.
    pub path: PathBuf,
    /// As a compile would write it.
    pub bsp: Arc<Bsp>,
    /// Its source, unless the file is a BSP.
    pub map: Option<Arc<Map>>,
    /// Where its parts are in that.
    pub origins: Arc<Origins>,
    /// What a compile would stop on.
    pub errors: Vec<Diagnostic>,
    /// What a compile would warn of.
    pub warnings: Vec<Diagnostic>,
    /// Warnings from reading its files.
    pub notices: Vec<Notice>,
    /// Sentences on the choices that were made for an editor's file.
    pub notes: Vec<String>,
    /// The WADs and the `.rad` files that were read for it.
    pub inputs: Vec<PathBuf>,
    /// Whether its geometry and vis were taken from an earlier level.
    pub is_updated: bool,
    /// What has been done to make it fit its engine.
    pub remedies: Vec<Remedy>,
    /// For a draft, how much must be done again to finish it.
    pub(crate) debt: Option<Change>,
}

/// How a source is to be compiled.
pub(crate) struct Build<'a> {
    pub options: Options,
    /// Whether those are less than what is wanted in the end.
    pub is_draft: bool,
    /// Whether a level will do that has to be finished later.
    pub may_owe: bool,
    /// A level of the same file and the same options, whose geometry may serve again.
    pub earlier: Option<&'a Level>,
    pub report: &'a (dyn Fn(Event) + Sync),
}

/// Reads a BSP, or compiles any source with [`Options::keep_going`] and with leaks allowed.
pub fn load_level(
    path: &Path,
    source: &SourceOptions,
    options: &Options,
    report: impl Fn(Event) + Sync,
) -> Result<Level, LoadError> {
    if !FileKind::names_a_source(path) && !FileKind::names_a_generated(path) {
        return Level::read(path);
    }
    let mut options = options.clone();
    (options.keep_going, options.allow_leaks) = (true, true);
    let build = Build {
        options,
        is_draft: false,
        may_owe: false,
        earlier: None,
        report: &report,
    };
    Ok(build.run(path, source)?.0)
}

impl Level {
    pub(crate) fn read(path: &Path) -> Result<Self, LoadError> {
        Ok(Self {
            path: path.into(),
            bsp: load_bsp(path)?.into(),
            ..Self::default()
        })
    }

    /// The way out, if it is not sealed.
    pub fn leak(&self) -> Option<(&Diagnostic, &Leak)> {
        self.warnings
            .iter()
            .find_map(|warning| match &warning.problem {
                Problem::AllowedLeak(leak) => Some((warning, &**leak)),
                _ => None,
            })
    }

    /// Whether a finer vis or light is still to come.
    pub fn is_draft(&self) -> bool {
        self.debt.is_some()
    }

    /// The WADs of one that was read as a BSP.
    pub(crate) fn open_wads(
        &mut self,
        options: &SourceOptions,
    ) -> Result<Vec<ListedWad>, LoadError> {
        let keys = self.bsp.entities.first().cloned().unwrap_or_default();
        let world = Map::new(vec![MapEntity::new(keys, Vec::new())]);
        let wads = load_wads(&world, &self.path, options)?;
        self.notices.extend(wads.notices);
        self.inputs
            .extend(wads.listed.iter().filter_map(|own| own.path.clone()));
        Ok(wads.listed)
    }

    /// Its BSP with the pixels that a game would take from these WADs.
    pub(crate) fn with_pixels(&mut self, wads: &[ListedWad]) -> Arc<Bsp> {
        let (mut bsp, mut missing) = (self.bsp.clone(), 0);
        for (index, texture) in self.bsp.textures.iter().enumerate() {
            let Some(texture) = texture.as_ref().filter(|own| own.pixels.is_none()) else {
                continue;
            };
            let mut opened = wads.iter().filter_map(|listed| listed.wad.as_ref());
            match opened.find_map(|wad| wad.texture(&texture.name).ok()?) {
                Some(found) => Arc::make_mut(&mut bsp).textures[index] = Some(found),
                None => missing += 1,
            }
        }
        if missing > 0 {
            let message = format!(
                "{missing} of its textures are in no WAD that was found, and get a placeholder; give their folder with --wad-dir or --mod"
            );
            self.notices.push(Notice::new(&self.path, 0, message));
        }
        bsp
    }
}

impl Build<'_> {
    /// Also returns the WADs that it was compiled with.
    pub fn run(
        mut self,
        path: &Path,
        options: &SourceOptions,
    ) -> Result<(Level, Vec<ListedWad>), LoadError> {
        let source = load_source(path, options)?;
        let mut level = Level {
            path: path.into(),
            inputs: source
                .wads
                .iter()
                .filter_map(|own| own.path.clone())
                .collect(),
            ..Level::default()
        };
        if !self.options.no_light && !FileKind::names_a_generated(path) {
            let (light, files);
            (light, files) =
                load_texture_lights(path, options.program_folder.as_deref(), &options.lights)?;
            level.inputs.extend(files.into_iter().map(|file| file.path));
            let entities = source.map.entities.iter().map(|entity| &entity.keys);
            self.options.light.texture_lights = light;
            if self.options.light.model_shadows {
                self.options.light.models =
                    load_models(entities, options.mod_folder.as_deref(), &[path]);
            }
        }
        let events = Mutex::new(Vec::new());
        let watch = |event: Event| match event {
            Event::Warning(_) | Event::Error(_) => events
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .push(event),
            progress => (self.report)(progress),
        };
        let compiled = match self.reusable(&source.map) {
            Some((earlier, old, change)) => {
                self.update(earlier, (old, change), &source, &mut level, &watch)
            }
            None => self.compile(&source, &mut level, &watch),
        };
        let compiled = compiled.map_err(|error| LoadError {
            line: error.line(),
            ..LoadError::new(path, Cause::Compile(error))
        })?;
        for event in events.into_inner().unwrap_or_else(PoisonError::into_inner) {
            match event {
                Event::Error(error) => level.errors.push(error),
                Event::Warning(warning) => level.warnings.push(warning),
                _ => {}
            }
        }
        (level.bsp, level.origins) = (compiled.bsp.into(), compiled.origins.into());
        (level.notices, level.notes) = (source.notices, source.notes);
        (level.map, level.remedies) = (Some(source.map.into()), compiled.remedies);
        Ok((level, source.wads))
    }

    /// The earlier level if its geometry will do, with its map, and with all that has changed since it
    /// was last compiled in full.
    fn reusable(&self, map: &Map) -> Option<(&Level, &Map, Change)> {
        let earlier = self
            .earlier
            .filter(|own| own.leak().is_none() && own.remedies.is_empty())?;
        let old = earlier.map.as_deref()?;
        let change = Change::between(old, map);
        let debt = earlier.debt.map_or(change, |debt| debt.max(change));
        let will_do = match self.may_owe {
            true => change < Change::Geometry,
            false => debt == Change::Keys,
        };
        will_do.then_some((earlier, old, debt))
    }

    fn update(
        &self,
        earlier: &Level,
        (old, debt): (&Map, Change),
        source: &Source,
        level: &mut Level,
        watch: &(dyn Fn(Event) + Sync),
    ) -> Result<Compiled, CompileError> {
        let (map, options) = (&source.map, &self.options);
        let mut compiled = update_entities(Bsp::clone(&earlier.bsp), map, options, watch)?;
        compiled.origins.inherit(&earlier.origins, old, map);
        if !options.no_light && (!self.is_draft || Change::touches_light(old, map)) {
            compiled.bsp = relight(compiled.bsp, Some(map), &source.wads, options, watch)?.bsp;
        }
        let lasting = |all: &[Diagnostic]| {
            all.iter()
                .filter(|own| own.problem.is_of_geometry())
                .cloned()
                .collect()
        };
        (level.errors, level.warnings) = (lasting(&earlier.errors), lasting(&earlier.warnings));
        (level.is_updated, level.debt) = (
            true,
            Some(debt).filter(|&own| self.is_draft || own > Change::Keys),
        );
        Ok(compiled)
    }

    fn compile(
        &self,
        source: &Source,
        level: &mut Level,
        watch: &(dyn Fn(Event) + Sync),
    ) -> Result<Compiled, CompileError> {
        level.debt = self.is_draft.then_some(Change::Geometry);
        match compile(&source.map, &source.wads, &self.options, watch) {
            // What is far too large for an engine can still be looked at.
            Err(CompileError::Map(error))
                if matches!(error.problem, Problem::HugeSurfaces { .. })
                    && self.options.target.is_some() =>
            {
                let mut options = self.options.clone();
                options.target = None;
                level.errors.push(error);
                compile(&source.map, &source.wads, &options, |event| {
                    if matches!(event, Event::Progress { .. }) {
                        watch(event);
                    }
                })
            }
            outcome => outcome,
        }
    }
}
