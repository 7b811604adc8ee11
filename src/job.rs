//! One run of the compiler, from files to files.

use crate::arguments::Flags;
use crate::console::{self, Failure, Warning, Watcher, located};
use crate::mods::needs::{self, ModDelta};
use crate::report::{json, text};
use farlands_compile::{CompileError, Compiled, Event, Leak, ListedWad, Needs, Options, Place};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::{Map, MapEntity};
use farlands_load::{
    Source, find_wads, has_extension, load_bsp, load_map, load_texture_lights, save,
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
    /// Gives it the vis of the map's geometry.
    Vis,
    /// Lights it again.
    Light,
}

pub struct Job<'a> {
    pub source: PathBuf,
    pub output: PathBuf,
    pub flags: &'a Flags,
    /// The brushes of a source that is no `.map`.
    pub generated: Option<Source>,
    /// Whether to leave out the warnings about geometry, which the mapper has seen already.
    pub is_repeat: bool,
    /// Whether its last failure was a leak or a limit, which other flags might cure.
    pub is_curable: bool,
    warnings: Vec<Warning>,
    delta: Option<ModDelta>,
    started: Instant,
}

/// Refuses to write over an input, or over anything named like a source file.
pub fn check_output(output: &Path, input: &Path) -> Result<(), Failure> {
    let is_input = output
        .canonicalize()
        .is_ok_and(|real| input.canonicalize().is_ok_and(|input| input == real));
    if is_input || has_extension(output, &["map", "wad", "jmf", "rmf", "rad"]) {
        return Err(Failure::call(located(
            output,
            0,
            &"writing here would replace a source file; choose another name",
        )));
    }
    Ok(())
}

impl<'a> Job<'a> {
    pub fn new(source: PathBuf, output: PathBuf, flags: &'a Flags) -> Self {
        Self {
            source,
            output,
            flags,
            generated: None,
            is_repeat: false,
            is_curable: false,
            warnings: Vec::new(),
            delta: None,
            started: Instant::now(),
        }
    }

    /// Prints the result, as the flags ask for it.
    pub fn report(&self, outcome: &Result<Compiled, Failure>, has_table: bool) {
        if self.flags.json {
            let result = outcome.as_ref().map_err(|failure| failure.message.as_str());
            console::print(&json::compile(&self.output, result, &self.warnings));
        } else if let Ok(compiled) = outcome {
            let table = if has_table {
                text::compiled(compiled, self.flags)
                    + &needs::text(&Needs::of(&compiled.bsp), self.delta.as_ref())
            } else {
                String::new()
            };
            let (warnings, time) = (self.warnings.len(), self.started.elapsed());
            console::print(&(table + &text::written(&self.output, &compiled.bsp, warnings, time)));
        }
    }

    /// Prints what the BSP holds, for a step that leaves it as it is.
    pub fn report_kept(&self, has_table: bool) -> Result<(), Failure> {
        let (bsp, target) = (self.previous()?, self.flags.target.unwrap_or_default());
        console::print(&if self.flags.json {
            json::kept(&self.output, &bsp, target)
        } else {
            text::kept(&self.output, &bsp, Some(target).filter(|_| has_table))
        });
        Ok(())
    }

    pub fn run(&mut self, task: Task) -> Result<Compiled, Failure> {
        let compiled = self.build(task)?;
        self.save(&compiled)?;
        Ok(compiled)
    }

    /// Does the work, and writes no BSP.
    fn build(&mut self, task: Task) -> Result<Compiled, Failure> {
        let has_map = task != Task::Light || self.source.exists();
        let map = match &self.generated {
            Some(generated) => Some(generated.map.clone()),
            None => has_map.then(|| load_map(&self.source)).transpose()?,
        };
        check_output(&self.output, &self.source)?;
        let mut options = self.flags.options(&self.source)?;
        self.delta = self
            .flags
            .mod_folder
            .as_deref()
            .map(ModDelta::load)
            .transpose()?;
        let watcher = Watcher::new(&self.source, self.flags.strict, self.is_repeat);
        for notice in self.generated.iter().flat_map(|source| &source.notices) {
            watcher.add(notice.into());
        }
        if task == Task::Light || (task == Task::Compile && !options.no_light) {
            self.read_texture_lights(&mut options, &watcher)?;
        }
        let watch = |event: Event| watcher.watch(event);
        let result = match (task, &map) {
            (Task::Compile | Task::Vis, Some(map)) => {
                farlands_compile::compile(map, &self.wads(map)?, &options, watch)
            }
            (Task::Entities, Some(map)) => {
                farlands_compile::update_entities(self.previous()?, map, &options, watch)
            }
            _ => {
                let bsp = self.previous()?;
                let world = bsp.entities.first().cloned().unwrap_or_default();
                let stand_in = Map::new(vec![MapEntity::new(world, Vec::new())]);
                let wads = self.wads(map.as_ref().unwrap_or(&stand_in))?;
                farlands_compile::relight(bsp, map.as_ref(), &wads, &options, watch)
            }
        };
        self.warnings = watcher.finish();
        let mut compiled = result.map_err(|error| self.failure(error))?;
        if matches!(task, Task::Compile | Task::Vis) {
            self.update_leak_files();
        }
        self.check_mod(&compiled.bsp);
        if self.flags.strict && !self.warnings.is_empty() {
            let message = "--strict makes every warning an error, so no BSP is written; mend what is listed above";
            return Err(Failure::input(located(&self.source, 0, &message)));
        }
        if task == Task::Vis {
            self.keep_other_lumps(&mut compiled);
        }
        Ok(compiled)
    }

    fn check_mod(&mut self, bsp: &Bsp) {
        let Some(delta) = self.delta.as_ref().filter(|_| !self.is_repeat) else {
            return;
        };
        if let Some((line, message)) = delta.shortfall(&Needs::of(bsp)) {
            let mut place = Place::default();
            place.line = line;
            let warning = Warning {
                file: delta.path.clone(),
                place,
                message,
                leak: None,
            };
            warning.show(self.flags.strict);
            self.warnings.push(warning);
        }
    }

    fn save(&self, compiled: &Compiled) -> Result<(), Failure> {
        let file = compiled.bsp.write().map_err(|error| {
            let message = format!("the level does not fit a version 30 file ({error}); see what spends it with --budget");
            Failure::input(located(&self.source, 0, &message))
        })?;
        save(&self.output, &file)?;
        if let Some(portals) = &compiled.portal_file {
            save(&self.output.with_extension("prt"), portals.as_bytes())?;
        }
        Ok(())
    }

    fn previous(&self) -> Result<Bsp, Failure> {
        if !self.output.exists() {
            let message = "there is no such BSP to update; compile the map in full first";
            return Err(Failure::input(located(&self.output, 0, &message)));
        }
        Ok(load_bsp(&self.output)?)
    }

    fn wads(&self, map: &Map) -> Result<Vec<ListedWad>, Failure> {
        if let Some(generated) = &self.generated {
            return Ok(generated.wads.clone());
        }
        let mut wads = find_wads(map, &self.source, &self.flags.wad_dir)?;
        for listed in &mut wads {
            listed.embedded |= self
                .flags
                .embed_wad
                .iter()
                .any(|part| listed.is_named_by(part));
        }
        Ok(wads)
    }

    fn read_texture_lights(&self, options: &mut Options, watcher: &Watcher) -> Result<(), Failure> {
        let program = std::env::current_exe().ok();
        let folder = program.as_deref().and_then(Path::parent);
        let (lights, warnings) =
            load_texture_lights(&self.source, folder, &self.flags.light.lights)?;
        options.light.texture_lights = lights;
        warnings
            .into_iter()
            .for_each(|(file, warning)| watcher.warn(file, warning));
        Ok(())
    }

    /// Moves new vis into the BSP that is there, if that has the same leaves.
    fn keep_other_lumps(&self, compiled: &mut Compiled) {
        let Ok(mut old) = load_bsp(&self.output) else {
            return;
        };
        let new = &compiled.bsp;
        // A file cuts the boxes of nodes off at 16 bits.
        let tree = |bsp: &Bsp| -> Vec<_> {
            bsp.nodes
                .iter()
                .map(|node| (node.plane, node.children, node.faces.clone()))
                .collect()
        };
        if (tree(&old), &old.planes, old.leaves.len()) != (tree(new), &new.planes, new.leaves.len())
        {
            let message = "this has other geometry than its map, so it is built anew";
            return console::note(&format!("note: {}", located(&self.output, 0, &message)));
        }
        old.leaves.clone_from(&new.leaves);
        old.visibility.clone_from(&new.visibility);
        compiled.usage = old.usage(self.flags.target.unwrap_or_default());
        compiled.bsp = old;
    }

    fn failure(&mut self, error: CompileError) -> Failure {
        self.is_curable = matches!(error, CompileError::Leak(_) | CompileError::Limit(_));
        let more = match &error {
            CompileError::Leak(leak) => format!(
                "\n{}; --allow-leaks builds the map anyway",
                self.save_leak(leak)
            ),
            CompileError::Limit(overflow) => {
                let exceeded = overflow.exceeded.iter().map(|usage| usage.resource);
                let is_wanted =
                    |resource| self.flags.budget || exceeded.clone().any(|own| own == resource);
                format!("\n{}", text::budget(&overflow.budget, is_wanted))
            }
            _ => String::new(),
        };
        Failure::input(located(&self.source, error.line(), &error) + &more)
    }

    fn leak_files(&self) -> [PathBuf; 2] {
        ["pts", "lin"].map(|extension| self.output.with_extension(extension))
    }

    fn update_leak_files(&self) {
        let leak = self
            .warnings
            .iter()
            .find_map(|warning| warning.leak.as_ref());
        match leak {
            Some(leak) => console::note(&self.save_leak(leak)),
            None if self.is_repeat => {}
            None => self
                .leak_files()
                .iter()
                .for_each(|stale| _ = std::fs::remove_file(stale)),
        }
    }

    /// Writes a leak's path for editors, and says where it is.
    fn save_leak(&self, leak: &Leak) -> String {
        let [points, lines] = self.leak_files();
        match save(&points, leak.point_file().as_bytes())
            .and_then(|()| save(&lines, leak.line_file().as_bytes()))
        {
            Ok(()) => format!(
                "To see the path, load {} or {} in your editor",
                points.display(),
                lines.display()
            ),
            Err(error) => format!("The path is not saved: {error}"),
        }
    }
}
