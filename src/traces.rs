//! The files that a compile leaves beside its BSP for editors: a leak's path, and the portals.

use farlands_compile::Leak;
use farlands_load::{FileKind, Guard, LoadError, Output};
use std::path::PathBuf;

const LEAK_FILES: [&str; 2] = ["pts", "lin"];

pub struct Traces<'a> {
    bsp: PathBuf,
    guard: &'a Guard,
    leak_files: Option<[Output; 2]>,
    portals: Option<Output>,
}

impl<'a> Traces<'a> {
    pub fn new(bsp: PathBuf, guard: &'a Guard) -> Self {
        Self {
            bsp,
            guard,
            leak_files: None,
            portals: None,
        }
    }

    fn claim(&self, extension: &str, kind: FileKind) -> Result<Output, LoadError> {
        let path = self.bsp.with_extension(extension);
        self.guard.unnamed(&path, kind, FileKind::is_compiler_trace)
    }

    fn remove_stale(&self, extension: &str) {
        let path = self.bsp.with_extension(extension);
        self.guard.remove_stale(&path, FileKind::is_compiler_trace);
    }

    pub fn claim_portals(&mut self) -> Result<(), LoadError> {
        self.portals = Some(self.claim("prt", FileKind::Portals)?);
        Ok(())
    }

    pub fn has_portals(&self) -> bool {
        self.portals.is_some()
    }

    /// Writes the portals, if they were claimed. A map that leaks has none.
    pub fn save_portals(&self, text: Option<&str>) -> Result<(), LoadError> {
        match (&self.portals, text) {
            (Some(output), Some(text)) => output.save(text.as_bytes())?,
            (Some(_), None) => self.remove_stale("prt"),
            (None, _) => {}
        }
        Ok(())
    }

    pub fn claim_leak_files(&mut self) -> Result<[Output; 2], LoadError> {
        let [points, lines] = LEAK_FILES.map(|end| self.claim(end, FileKind::LeakPath));
        Ok(self.leak_files.insert([points?, lines?]).clone())
    }

    pub fn remove_leak_files(&self) {
        LEAK_FILES
            .into_iter()
            .for_each(|end| self.remove_stale(end));
    }

    /// Writes a leak's path, and says where it is.
    pub fn save_leak(&mut self, leak: &Leak) -> String {
        let claimed = self.leak_files.clone();
        let saved = claimed
            .map_or_else(|| self.claim_leak_files(), Ok)
            .and_then(|[points, lines]| {
                points.save(leak.point_file().as_bytes())?;
                lines.save(leak.line_file().as_bytes())?;
                Ok([points, lines])
            });
        match saved {
            Ok([points, lines]) => format!(
                "To see the path, load {} or {} in your editor",
                points.path().display(),
                lines.path().display()
            ),
            Err(error) => format!("The path is not saved: {error}"),
        }
    }
}
