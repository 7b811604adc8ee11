//! One run of the compiler, from files to files.

use crate::console::{self, Failure, Warning, located};
use crate::flags::compile::Flags;
use crate::mods::needs::{self, ModDelta};
use crate::report::inputs::Inputs;
use crate::report::{findings, json, text, wpoly};
use crate::traces::Traces;
use crate::watcher::Watcher;
use farlands_compile::{
    CompileError, Compiled, Event, ListedWad, Needs, Options, PortalFormat, Problem, StudioModels,
};
use farlands_goldsrc::Entity;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::map::{Map, MapEntity};
use farlands_load::{
    Cause, FileKind, Guard, OpenMap, Source, SourceOptions, find_delta, load_bsp, load_models,
    load_texture_lights, load_wads,
};
use std::path::{Path, PathBuf};
use std::time::Instant;

/// What a job does to the BSP.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// Makes it anew from the map.
    Compile,
    /// Gives it the map's entities.
    Entities,
    /// Works out its vis again.
    Vis,
    /// Lights it again.
    Light,
}

impl Task {
    /// What `compile` does with these flags.
    pub fn of(flags: &Flags) -> Self {
        if flags.only_entities {
            Self::Entities
        } else {
            Self::Compile
        }
    }
}

pub struct Job<'a> {
    pub source: PathBuf,
    pub output: PathBuf,
    pub flags: &'a Flags,
    guard: &'a Guard,
    /// The brushes of a source that is no `.map`.
    pub generated: Option<Source>,
    /// Whether to leave out the warnings about geometry, which the mapper has seen already.
    pub is_repeat: bool,
    /// Whether its last failure was a leak or a limit, which other flags might cure.
    pub is_curable: bool,
    /// Whether a map gets J.A.C.K.'s portal file though no flag asks for one.
    pub leaves_portals: bool,
    warnings: Vec<Warning>,
    inputs: Inputs,
    delta: Option<ModDelta>,
    traces: Traces<'a>,
    started: Instant,
}

impl<'a> Job<'a> {
    pub fn new(source: PathBuf, output: PathBuf, flags: &'a Flags, guard: &'a Guard) -> Self {
        Self {
            traces: Traces::new(output.clone(), guard),
            source,
            output,
            flags,
            guard,
            generated: None,
            is_repeat: false,
            is_curable: false,
            leaves_portals: false,
            warnings: Vec::new(),
            inputs: Inputs::default(),
            delta: None,
            started: Instant::now(),
        }
    }

    fn target(&self) -> Target {
        self.flags.target()
    }

    /// Prints the result, as the flags ask for it.
    pub fn report(&self, outcome: &Result<Compiled, Failure>, has_table: bool) {
        let counts = |compiled: &Compiled| {
            findings::Counts::of_bsp(&compiled.bsp, &self.output, self.flags, true)
        };
        if self.flags.json {
            let result = outcome.as_ref().map_err(|failure| failure.message.as_str());
            console::print(&json::compile(
                &self.output,
                result,
                &self.warnings,
                &self.inputs,
                outcome.as_ref().ok().map(counts),
            ));
        } else if let Ok(compiled) = outcome {
            let table = if has_table {
                text::compiled(compiled, self.flags)
                    + &needs::text(
                        &Needs::of(&compiled.bsp),
                        self.delta.as_ref(),
                        self.target(),
                    )
            } else {
                String::new()
            };
            let (warnings, time) = (self.warnings.len(), self.started.elapsed());
            let written = text::written(&self.output, &compiled.bsp, warnings, time);
            let checked = match has_table {
                true => counts(compiled).summary(),
                false => String::new(),
            };
            let drawn = wpoly::summary(&compiled.bsp);
            let fitted = text::remedies("It was made to fit by", &compiled.remedies);
            console::print(
                &(self.inputs.text(compiled) + &fitted + &table + &drawn + &checked + &written),
            );
        }
    }

    /// Prints what the BSP holds, for a step that leaves it as it is.
    pub fn report_kept(&self, has_table: bool) -> Result<(), Failure> {
        let (bsp, target) = (self.previous()?, self.target());
        console::print(&if self.flags.json {
            json::kept(&self.output, &bsp, target)
        } else {
            text::kept(&self.output, &bsp, Some(target).filter(|_| has_table))
        });
        Ok(())
    }

    pub fn run(&mut self, task: Task) -> Result<Compiled, Failure> {
        self.guard.spare(&self.source);
        let bsp = match task {
            Task::Compile => self.guard.named(&self.output, FileKind::Bsp)?,
            _ => self.guard.in_place(&self.output, FileKind::Bsp)?,
        };
        if matches!(task, Task::Compile | Task::Vis) {
            self.claim_portals()?;
        }
        // A leak fails the run unless it is allowed, and then its path is an output like the others.
        if self.flags.allow_leaks {
            self.traces.claim_leak_files()?;
        }
        let compiled = self.build(task)?;
        bsp.save(&compiled.bsp.write().map_err(|error| {
            let message = format!(
                "the level does not fit its file ({error}); see what spends it with --budget"
            );
            Failure::input(located(&self.source, 0, &message))
        })?)?;
        self.traces.save_portals(compiled.portal_file.as_deref())?;
        Ok(compiled)
    }

    /// A portal file that nobody asked for is not worth a failure.
    fn claim_portals(&mut self) -> Result<(), Failure> {
        if self.flags.prt || self.flags.prt_format.is_some() {
            self.traces.claim_portals()?;
        } else if self.leaves_portals
            && self.source.exists()
            && let Err(error) = self.traces.claim_portals()
        {
            console::note(&format!("note: the portals are not saved: {error}"));
        }
        Ok(())
    }

    /// Does the work, and writes no BSP.
    fn build(&mut self, task: Task) -> Result<Compiled, Failure> {
        let has_map = matches!(task, Task::Compile | Task::Entities) || self.source.exists();
        let reading = self.flags.source_options(SourceOptions::default())?;
        let mut generated = self.generated.as_ref().map(|own| own.map.clone());
        if let Some((map, factor)) = generated.as_mut().zip(reading.map_scale) {
            map.scale(factor);
        }
        let open = (has_map && generated.is_none()).then(|| OpenMap::load(&self.source, &reading));
        let open = open.transpose()?;
        let map = generated.as_ref().or(open.as_ref().map(|own| &own.map));
        let mut options = self.flags.options(&self.source)?;
        if self.traces.has_portals() {
            options.portal_file.get_or_insert(PortalFormat::Jack);
        }
        let previous = (task != Task::Compile)
            .then(|| self.previous())
            .transpose()?;
        let entities: Vec<&Entity> = match previous.as_ref().filter(|_| task != Task::Entities) {
            Some(bsp) => bsp.entities.iter().collect(),
            None => map
                .iter()
                .flat_map(|map| &map.entities)
                .map(|entity| &entity.keys)
                .collect(),
        };
        self.read_mod(&entities, task, &mut options)?;
        let source = self.source.clone();
        let mut watcher = Watcher::new(&source);
        (watcher.is_strict, watcher.is_repeat) = (self.flags.strict, self.is_repeat);
        watcher.folds = !self.flags.all_warnings;
        if let Some(delta) = self.delta.as_ref().filter(|_| !self.is_repeat) {
            let warnings = delta.check(self.target())?;
            warnings
                .into_iter()
                .for_each(|warning| watcher.add(warning));
        }
        if let Some(open) = open.as_ref().filter(|_| !self.is_repeat) {
            console::tell(&self.source, &open.hidden);
            open.notices
                .iter()
                .for_each(|notice| watcher.add(notice.into()));
        }
        for notice in self.generated.iter().flat_map(|source| &source.notices) {
            watcher.add(notice.into());
        }
        if task == Task::Light || (task == Task::Compile && !options.no_light) {
            self.read_texture_lights(&reading, &mut options, &watcher)?;
        }
        self.guard.recheck()?;
        let watch = |event: Event| watcher.watch(event);
        let result = match (task, map, previous) {
            (Task::Vis, _, Some(bsp)) => farlands_compile::revis(bsp, map, &options, watch),
            (Task::Entities, Some(map), Some(bsp)) => {
                farlands_compile::update_entities(bsp, map, &options, watch)
            }
            (_, Some(map), None) => {
                let wads = self.wads(open.as_ref(), None, &reading, &watcher)?;
                farlands_compile::compile(map, &wads, &options, watch)
            }
            (_, _, bsp) => {
                let bsp = bsp.unwrap_or_default();
                let wads = self.wads(open.as_ref(), bsp.entities.first(), &reading, &watcher)?;
                farlands_compile::relight(bsp, map, &wads, &options, watch)
            }
        };
        self.warnings = watcher.finish();
        let compiled = result.map_err(|error| self.failure(error))?;
        if task == Task::Compile {
            self.update_leak_files();
        }
        self.check_mod(&compiled.bsp);
        if self.flags.strict && !self.warnings.is_empty() {
            let message = "--strict makes every warning an error, so no BSP is written; mend what is listed above";
            return Err(Failure::input(located(&self.source, 0, &message)));
        }
        Ok(compiled)
    }

    fn read_mod(
        &mut self,
        entities: &[&Entity],
        task: Task,
        options: &mut Options,
    ) -> Result<(), Failure> {
        let (folder, entities) = (
            self.flags.source.mod_folder.as_deref(),
            entities.iter().copied(),
        );
        // A folder that is given for its models or its WADs need not be a whole mod.
        let has_other_use = !StudioModels::wanted(entities.clone()).is_empty()
            || FileKind::EditorFile.names(&self.source);
        let lacks_delta = |folder: &&Path| {
            find_delta(folder).is_err_and(|error| matches!(*error.cause, Cause::NoDelta))
        };
        self.delta = folder
            .filter(|folder| !(has_other_use && lacks_delta(folder)))
            .map(ModDelta::load)
            .transpose()?;
        if options.light.model_shadows
            && (task == Task::Light || (task == Task::Compile && !options.no_light))
        {
            options.light.models = load_models(entities, folder, &[&self.source, &self.output]);
        }
        Ok(())
    }

    fn check_mod(&mut self, bsp: &Bsp) {
        let Some(delta) = self.delta.as_ref().filter(|_| !self.is_repeat) else {
            return;
        };
        if let Some((line, message)) = delta.shortfall(&Needs::of(bsp)) {
            let warning = Warning::new(&delta.path, line, message);
            warning.show(self.flags.strict);
            self.warnings.push(warning);
        }
    }

    fn previous(&self) -> Result<Bsp, Failure> {
        if !self.output.exists() {
            let message = "there is no such BSP to update; compile the map in full first";
            return Err(Failure::input(located(&self.output, 0, &message)));
        }
        Ok(load_bsp(&self.output)?)
    }

    /// Those of the map, or for a BSP that is lit without one, those of its `world`.
    fn wads(
        &mut self,
        open: Option<&OpenMap>,
        world: Option<&Entity>,
        reading: &SourceOptions,
        watcher: &Watcher,
    ) -> Result<Vec<ListedWad>, Failure> {
        let wads = match (&self.generated, open) {
            (Some(generated), _) => return Ok(generated.wads.clone()),
            (None, Some(open)) => open.wads(&self.source, reading)?,
            (None, None) => {
                let world = MapEntity::new(world.cloned().unwrap_or_default(), Vec::new());
                load_wads(&Map::new(vec![world]), &self.source, reading)?
            }
        };
        self.guard.recheck()?;
        self.inputs.set_wads(&wads);
        if !self.is_repeat {
            console::tell(&self.source, &wads.provenance);
            wads.notices
                .iter()
                .for_each(|notice| watcher.add(notice.into()));
        }
        Ok(wads.listed)
    }

    fn read_texture_lights(
        &mut self,
        reading: &SourceOptions,
        options: &mut Options,
        watcher: &Watcher,
    ) -> Result<(), Failure> {
        (options.light.texture_lights, self.inputs.rad_files) = load_texture_lights(
            &self.source,
            reading.program_folder.as_deref(),
            &reading.lights,
        )?;
        for file in &self.inputs.rad_files {
            for warning in &file.warnings {
                watcher.warn(file.path.clone(), warning.clone());
            }
        }
        Ok(())
    }

    fn failure(&mut self, error: CompileError) -> Failure {
        self.is_curable = error.each().iter().all(|fault| match fault {
            CompileError::Map(own) => matches!(own.problem, Problem::AlsoOutside(_)),
            fault => matches!(fault, CompileError::Leak(_) | CompileError::Limit(_)),
        });
        let mut more = |fault: &CompileError| match fault {
            CompileError::Leak(leak) => format!(
                "\n{}; --allow-leaks builds the map anyway",
                self.traces.save_leak(leak)
            ),
            CompileError::Limit(overflow) => {
                let exceeded = overflow.exceeded.iter().map(|usage| usage.resource);
                let is_wanted =
                    |resource| self.flags.budget || exceeded.clone().any(|own| own == resource);
                let fit = text::unfit(overflow, self.flags.fit);
                format!("\n{}{fit}", text::budget(&overflow.budget, is_wanted))
            }
            _ => String::new(),
        };
        let more: String = error.each().iter().map(&mut more).collect();
        Failure::input(text::faults(&self.source, &error, !self.flags.all_warnings) + &more)
    }

    fn update_leak_files(&mut self) {
        let leak = self
            .warnings
            .iter()
            .find_map(|warning| warning.leak.as_ref());
        match leak {
            Some(leak) => console::note(&self.traces.save_leak(leak)),
            None if self.is_repeat => {}
            None => self.traces.remove_leak_files(),
        }
    }
}
