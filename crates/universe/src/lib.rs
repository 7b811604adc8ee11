//! Reads universe files and input scripts, which are TOML. It opens no file and has no map compiler, so
//! a game ships its maps as BSPs: `farlands compile --open` makes one that has an outside.
//!
//! ```
//! use farlands_universe::UniverseFile;
//!
//! let text = "version = 1\n[[planet]]\nradius = 500\nsurface_gravity = 9.8\n[[spawn]]\nplanet = 'planet'";
//! let mut file = UniverseFile::read(text.as_bytes())?;
//! file.read_maps(|path| std::fs::read(std::path::Path::new("assets").join(path)))?;
//! let (mut sim, _script) = file.start()?;
//! sim.add_player("Ada")?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod items;
mod table;
mod tables;

use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::printable;
use farlands_sim::{Plan, Script, Sim, Universe};
use std::collections::BTreeMap;
use std::sync::Arc;
use table::{Fault, Parsed, Table};
use tables::Tables;

/// The largest universe file or script that is read, in bytes.
pub const MAX_BYTES: usize = 16 << 20;

/// What is wrong with a file, and its cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct FileError {
    /// From 1.
    pub line: u32,
    /// Safe to print.
    pub message: String,
}

/// A universe file whose maps are yet to be given.
#[derive(Clone, Debug)]
pub struct UniverseFile {
    /// What it says. A game may add to it, as with its controller; each site's map is empty at first.
    pub plan: Plan,
    maps: Vec<String>,
    text: String,
}

fn decoded(file: &[u8]) -> Result<String, FileError> {
    let message = "the file is over the 16 MiB that it may have; check that it is the right one";
    let error = || FileError {
        line: 1,
        message: message.into(),
    };
    (file.len() <= MAX_BYTES)
        .then(|| table::decoded(file))
        .ok_or_else(error)
}

/// Reads a text's root table.
fn with_root<T>(text: &str, read: impl FnOnce(Table) -> Parsed<T>) -> Result<T, FileError> {
    let located = |Fault { at, message }: Fault| {
        let before = &text.as_bytes()[..at.min(text.len())];
        let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count() as u32;
        FileError { line, message }
    };
    table::parse(text)
        .and_then(|root| read(Table::root(&root)))
        .map_err(located)
}

impl UniverseFile {
    /// From a file's bytes, in any encoding that an editor saves.
    pub fn read(file: &[u8]) -> Result<Self, FileError> {
        let text = decoded(file)?;
        let (plan, maps) = with_root(&text, |root| Tables::new(root)?.plan())?;
        Ok(Self { plan, maps, text })
    }

    /// For each of the file's sites, the path of its map from the file's folder, with `/`.
    pub fn maps(&self) -> &[String] {
        &self.maps
    }

    /// An error at the line that names a site's map.
    pub fn map_error(&self, site: usize, message: &str) -> FileError {
        let at_map = |root: Table| -> Parsed<std::convert::Infallible> {
            let whole = root.fault("", message);
            Err(Tables::new(root)?
                .mapped()
                .nth(site)
                .map_or(whole, |table| table.fault("map", message)))
        };
        let Err(error) = with_root(&self.text, at_map);
        error
    }

    /// Gives each site its map. `read` gets each of [`UniverseFile::maps`] once, and returns a BSP's bytes.
    pub fn read_maps(
        &mut self,
        mut read: impl FnMut(&str) -> std::io::Result<Vec<u8>>,
    ) -> Result<(), FileError> {
        let mut known: BTreeMap<&str, Arc<Bsp>> = BTreeMap::new();
        for (site, path) in self.maps.iter().enumerate().take(self.plan.sites.len()) {
            if !known.contains_key(&**path) {
                let name = printable(path.as_bytes());
                let bytes = read(path).map_err(|error| {
                    format!("cannot read `{name}` ({error}); give its path from this file's folder")
                });
                let bsp = bytes.and_then(|bytes| Bsp::read(&bytes).map_err(|error| {
                    format!("`{name}` is no sound BSP ({error}); name one that `farlands compile --open` has made")
                }));
                known.insert(
                    path,
                    bsp.map_err(|message| self.map_error(site, &message))?
                        .into(),
                );
            }
            let (site, bsp) = (&mut self.plan.sites[site], &known[&**path]);
            (site.bsp, site.is_open) = (bsp.clone(), bsp.is_open());
        }
        Ok(())
    }

    /// The simulation at tick 0, with the file's joints, and its `[[input]]`.
    pub fn start(self) -> Result<(Sim, Script), FileError> {
        with_root(&self.text, |root| {
            let tables = Tables::new(root)?;
            let started = Universe::new(self.plan)
                .map_err(Into::into)
                .and_then(Sim::new);
            let mut sim = started.map_err(|error| tables.fault(error))?;
            tables::join(&tables.joints, &mut sim)?;
            let script = tables::script(&tables.inputs, &sim)?;
            Ok((sim, script))
        })
    }
}

/// Reads a file of `[[input]]` tables for the bodies of a simulation.
pub fn read_script(file: &[u8], sim: &Sim) -> Result<Script, FileError> {
    with_root(&decoded(file)?, |root| {
        let inputs = root.read(|root| items::version(root).and_then(|()| root.tables("input")))?;
        tables::script(&inputs, sim)
    })
}
