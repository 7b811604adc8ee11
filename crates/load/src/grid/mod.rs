//! Grid worlds by path: `.grid`, `.cub`, `.tmx` and Wolfenstein 3D's `GAMEMAPS`.

mod fit;
mod named;

pub use crate::error::grid::GridFault;

use crate::error::{Cause, LoadError};
use crate::file;
use crate::kind::{FileKind, GridFormat};
use crate::notice::Notice;
use crate::write::{Guard, Output, seal};
use farlands_grid::Grid;
use farlands_grid::read::wolf::{self, Levels, Palette};
use farlands_grid::read::{self, GridError, Reading, Role};
use named::Named;
use std::path::{Path, PathBuf};

/// Choices for reading a grid.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct GridOptions {
    /// The number from 1, or the name, of a Wolfenstein 3D level; `None` for the first.
    pub level: Option<String>,
    /// A file with that game's palette.
    pub palette: Option<PathBuf>,
    /// Layers of a `.tmx` by name, and what each is for.
    pub layers: Vec<(String, Role)>,
}

/// A grid that was read from files.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GridFile {
    /// The world.
    pub grid: Grid,
    /// What was missing, guessed or left out.
    pub notices: Vec<Notice>,
    /// The number and the name of each level, if the file has several.
    pub levels: Vec<(usize, String)>,
    path: PathBuf,
}

fn fault(path: &Path, fault: GridFault) -> LoadError {
    LoadError::new(path, Cause::Grid(fault))
}

fn wolfenstein(
    path: &Path,
    options: &GridOptions,
    named: &mut Named,
) -> Result<(Reading, Vec<(usize, String)>), LoadError> {
    file::read(path, wolf::MAX_BYTES)?;
    let mut beside = |stem: &str| {
        let name = Path::new(stem).with_extension(path.extension().unwrap_or_default());
        let name = name.to_string_lossy();
        match named.find(&name) {
            Some(found) => file::read(&found, wolf::MAX_BYTES).map(Ok),
            None => Ok(Err(fault(path, GridFault::Alone(name.into())))),
        }
    };
    let (head, maps, pages) = (
        beside("MAPHEAD")??,
        beside("GAMEMAPS")??,
        beside("VSWAP")?.ok(),
    );
    let palette = options.palette.as_deref().map(|path| {
        let file = file::read(path, wolf::MAX_BYTES)?;
        Palette::read(&file).map_err(|error| fault(path, GridFault::Content(error)))
    });
    let palette = palette.transpose()?;
    let read = || {
        let levels = Levels::read(&head, &maps)?;
        let level = levels.level(options.level.as_deref())?;
        Ok((
            level.to_grid(pages.as_deref(), palette.as_ref())?,
            levels.list(),
        ))
    };
    read().map_err(|error| fault(path, GridFault::Content(error)))
}

/// Reads a grid with the pictures, tilesets and other files that it needs.
pub fn load_grid(path: &Path, options: &GridOptions) -> Result<GridFile, LoadError> {
    let Some(FileKind::Grid(format)) = FileKind::named(path) else {
        return Err(fault(path, GridFault::NotAGrid));
    };
    // A .cub names its pictures from its project's root, which is somewhere above it.
    let mut named = Named::new(path, format == GridFormat::Cub);
    let (reading, levels) = if format == GridFormat::Wolfenstein {
        wolfenstein(path, options, &mut named)?
    } else {
        let file = file::read(path, read::MAX_BYTES)?;
        let files = &mut |name: &str| named.open(name);
        let reading = match format {
            GridFormat::Cub => read::cub(&file, files),
            GridFormat::Tiled => read::tmx(&file, &options.layers, files),
            _ => read::text(&file, files),
        };
        let located = |error: GridError| {
            let line = error.line;
            fault(path, GridFault::Content(error)).at_line(&file, line)
        };
        (reading.map_err(located)?, Vec::new())
    };
    let idle = [
        ("--level", options.level.is_some(), GridFormat::Wolfenstein),
        (
            "--palette",
            options.palette.is_some(),
            GridFormat::Wolfenstein,
        ),
        ("--layer", !options.layers.is_empty(), GridFormat::Tiled),
    ];
    let idle = idle
        .into_iter()
        .filter(|&(_, is_given, own)| is_given && own != format);
    let idle = idle.map(|(flag, ..)| {
        Notice::new(
            path,
            0,
            format!("{flag} means nothing for this kind of grid, and is ignored"),
        )
    });
    let warnings = reading.warnings.into_iter();
    Ok(GridFile {
        grid: reading.grid,
        notices: idle
            .chain(warnings.map(|w| Notice::new(path, w.line, w.message)))
            .collect(),
        levels,
        path: path.into(),
    })
}

impl GridFile {
    /// Writes it as a `.grid`. Its pictures go in a folder beside that, whose path is returned.
    pub fn save(&self, output: &Output, guard: &Guard) -> Result<Option<PathBuf>, LoadError> {
        let path = output.path();
        let stem = path.file_stem().unwrap_or_default().to_string_lossy();
        // The format has no way to write these in a name.
        let is_safe = |c: &char| !c.is_control() && !"\"\\\u{201C}\u{201D}".contains(*c);
        let name = stem.chars().filter(is_safe).collect::<String>() + "-pictures";
        let (written, folder) = (self.grid.to_text(&name), path.with_file_name(name));
        guard.recheck()?;
        if !written.pictures.is_empty() {
            guard.make_folder(&folder)?;
        }
        let pictures = written.pictures.iter().map(|(name, id)| {
            let file = self.grid.picture(*id).png();
            seal::claim(guard, &folder.join(name), FileKind::Png, &file)
        });
        for (picture, file) in pictures.collect::<Result<Vec<_>, _>>()? {
            picture.save(&file)?;
        }
        output.save(written.text.as_bytes())?;
        Ok((!written.pictures.is_empty()).then_some(folder))
    }
}
