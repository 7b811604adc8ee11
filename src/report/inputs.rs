//! What a compile has read beside its map. A WAD or a `.rad` that is lost or mistaken shows here.

use crate::console::counted;
use farlands_compile::{Compiled, ListedWad, WadUse};
use farlands_goldsrc::printable;
use farlands_load::{RadFile, Wads};
use serde_json::{Value, json};
use std::path::PathBuf;

#[derive(Default)]
pub struct Inputs {
    /// Each entry of the `wad` key, with the file that it led to.
    wads: Vec<(String, Option<PathBuf>)>,
    /// Where an editor's file got them from.
    provenance: Option<String>,
    pub rad_files: Vec<RadFile>,
}

impl Inputs {
    pub fn set_wads(&mut self, wads: &Wads) {
        let entry = |wad: &ListedWad| (printable(&wad.entry), wad.path.clone());
        self.wads = wads.listed.iter().map(entry).collect();
        self.provenance.clone_from(&wads.provenance);
    }

    fn uses(
        &self,
        compiled: Option<&Compiled>,
    ) -> impl Iterator<Item = (&String, Option<&PathBuf>, Option<WadUse>)> {
        let uses: Vec<WadUse> = compiled.map(|own| own.wad_use.clone()).unwrap_or_default();
        let wads = self.wads.iter().enumerate();
        wads.map(move |(index, (entry, path))| (entry, path.as_ref(), uses.get(index).copied()))
    }

    pub fn text(&self, compiled: &Compiled) -> String {
        let mut text = String::new();
        for (entry, path, usage) in self.uses(Some(compiled)) {
            let WadUse {
                textures, embedded, ..
            } = usage.unwrap_or_default();
            let taken = counted(textures, "texture");
            text += &match (path, embedded) {
                (None, _) => format!("Did not find {entry}\n"),
                (Some(path), 0) => format!("Read {}: {taken} taken\n", path.display()),
                (Some(path), _) => format!(
                    "Read {}: {taken} taken, {embedded} embedded\n",
                    path.display()
                ),
            };
        }
        for file in &self.rad_files {
            let lights = counted(file.textures, "texture light");
            text += &format!("Read {}: {lights}\n", file.path.display());
        }
        if let Some(faces) = compiled.emitting_faces {
            let lack = if self.rad_files.is_empty() {
                "Found no .rad file. "
            } else {
                ""
            };
            let verb = if faces == 1 { "emits" } else { "emit" };
            text += &format!("{lack}{} {verb} light.\n", counted(faces, "face"));
        }
        text
    }

    /// Without a level, the counts that only it has are null.
    pub fn json(&self, compiled: Option<&Compiled>) -> Value {
        let wads = self.uses(compiled).map(|(entry, path, usage)| {
            json!({
                "entry": entry,
                "path": path.map(|path| path.to_string_lossy()),
                "textures": usage.map(|own| own.textures),
                "embedded": usage.map(|own| own.embedded),
            })
        });
        let rad_file = |file: &RadFile| json!({ "path": file.path.to_string_lossy(), "textures": file.textures });
        json!({
            "wads": wads.collect::<Value>(),
            "wads_from": self.provenance,
            "rad_files": self.rad_files.iter().map(rad_file).collect::<Value>(),
            "emitting_faces": compiled.and_then(|own| own.emitting_faces),
        })
    }
}
