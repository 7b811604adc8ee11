//! Opens any kind of world that can be made into brushes.

use crate::city::load_city;
use crate::error::LoadError;
use crate::grid::load_grid;
use crate::kind::FileKind;
use crate::lists::{apply_null_file, apply_wad_config};
use crate::maps::load_map;
use crate::notice::Notice;
use crate::options::SourceOptions;
use crate::source::Source;
use crate::wads::{Wads, load_wads};
use farlands_goldsrc::map::Map;
use std::path::Path;

/// A mapper's file, with the options applied that edit a map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct OpenMap {
    /// The brushes and entities.
    pub map: Map,
    /// Warnings from reading it.
    pub notices: Vec<Notice>,
    /// A sentence on what became of an editor's hidden objects, if it has any.
    pub hidden: Option<String>,
    /// The entries of the `wad` key that a `wad.cfg` wants embedded.
    included: Vec<Vec<u8>>,
}

impl OpenMap {
    /// Reads a `.map`, an `.rmf` or a `.jmf`.
    pub fn load(path: &Path, options: &SourceOptions) -> Result<Self, LoadError> {
        let (mut map, folder) = (load_map(path)?, options.program_folder.as_deref());
        let hidden = match (map.hidden(), options.skip_hidden) {
            ((0, 0), _) => None,
            ((entities, brushes), skips) => {
                let fate = match skips {
                    true => "left out",
                    false => "compiled all the same; --skip-hidden leaves them out",
                };
                Some(format!(
                    "The editor hides {entities} of the entities and {brushes} of the brushes, which are {fate}."
                ))
            }
        };
        if options.skip_hidden {
            map.drop_hidden();
        }
        options.map_scale.inspect(|&factor| map.scale(factor));
        let (included, notice) = apply_wad_config(&mut map, &options.wad_config, path, folder)?;
        if let Some(list) = &options.null_file {
            apply_null_file(&mut map, list, path, folder)?;
        }
        Ok(Self {
            map,
            notices: notice.into_iter().collect(),
            hidden,
            included,
        })
    }

    /// Opens its WADs, and marks those that are to be embedded.
    pub fn wads(&self, path: &Path, options: &SourceOptions) -> Result<Wads, LoadError> {
        let mut wads = load_wads(&self.map, path, options)?;
        for wad in &mut wads.listed {
            wad.embedded |= self.included.contains(&wad.entry);
        }
        for text in &options.embed_wads {
            let named = wads.listed.iter_mut().filter(|wad| wad.is_named_by(text));
            if named.map(|wad| wad.embedded = true).count() == 0 {
                let message = format!(
                    "--embed-wad {text} matches no WAD of the \"wad\" key, so it embeds nothing; give a part of a listed WAD's path"
                );
                wads.notices.push(Notice::new(path, 0, message));
            }
        }
        Ok(wads)
    }
}

/// Reads a `.map`, an editor's own file, a grid or a city as brushes.
pub fn load_source(path: &Path, options: &SourceOptions) -> Result<Source, LoadError> {
    let mut source = match FileKind::named(path) {
        Some(FileKind::Grid(_)) => load_grid(path, &options.grid)?.source(options.scale, None),
        Some(FileKind::City) => {
            let loaded = load_city(path, &options.city)?;
            loaded.source(loaded.frame(options.scale)?)
        }
        _ => {
            let open = OpenMap::load(path, options)?;
            let wads = open.wads(path, options)?;
            let mut source =
                Source::new(open.map, wads.listed, [open.notices, wads.notices].concat());
            source.notes = open.hidden.into_iter().chain(wads.provenance).collect();
            return Ok(source);
        }
    };
    options
        .map_scale
        .inspect(|&factor| source.map.scale(factor));
    Ok(source)
}
