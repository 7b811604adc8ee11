//! What the targets and the maker of their seeds share.

use farlands_compile::{ListedWad, Options, compile};
use farlands_goldsrc::Wad;
use farlands_goldsrc::bsp::Bsp;
use farlands_grid::read::{self, GridError, Reading};
use farlands_grid::{Brushwork, MapOptions, Picture};
use farlands_load::{LoadError, World, WorldOptions, load_world};
use farlands_sim::Sim;
use std::fmt::Display;
use std::fs;
use std::hint::black_box;
use std::path::PathBuf;
use std::sync::LazyLock;

/// Two rooms with a door between them.
pub const ROOMS: &str = include_str!("../samples/rooms.grid");
/// A turning planet with those rooms on it, and a body of each kind.
pub const UNIVERSE: &str = include_str!("../samples/universe.toml");

/// Where the table of columns starts in a `.CMP`, and its length, in bytes.
pub const CMP_TABLE: (usize, usize) = (28, 4 * 256 * 256);
/// The bytes of an input that are repeated to fill that table.
pub const CMP_PATTERN: usize = 64;

/// The value, if there is one. An error is put into words, since that can panic too.
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|error| black_box(error.to_string())).ok()
}

/// Several files or packets as one input, each after its length in two bytes.
pub fn joined<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> Vec<u8> {
    let framed = |part: P| {
        let length = u16::try_from(part.as_ref().len()).expect("a part is under 64 KiB");
        [&length.to_le_bytes(), part.as_ref()].concat()
    };
    parts.into_iter().flat_map(framed).collect()
}

/// Undoes [`joined`]. A length that is too long takes what is left.
pub fn parts(mut input: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let (&length, rest) = input.split_first_chunk()?;
        let part;
        (part, input) = rest.split_at(rest.len().min(u16::from_le_bytes(length).into()));
        Some(part)
    })
}

/// Gives a grid's reader the same small picture for every name that it asks for.
pub fn any_picture(_name: &str) -> Result<Vec<u8>, String> {
    static PNG: LazyLock<Vec<u8>> =
        LazyLock::new(|| Picture::paint("", [13, 4], |x, y| [x as u8, y as u8, 0, 255]).png());
    Ok(PNG.clone())
}

/// Checks that a grid from any format is written as a `.grid` that reads back the same.
pub fn check_grid(reading: Result<Reading, GridError>) {
    /// A few bytes can ask for millions of cells, and each such run would take seconds.
    const MOST_CELLS: u32 = 4096;
    let Some(Reading { grid, .. }) = accepted(reading) else {
        return;
    };
    if grid.size().iter().product::<u32>() > MOST_CELLS {
        return;
    }
    let written = grid.to_text("art");
    let files = &mut |path: &str| {
        let mut pictures = written.pictures.iter();
        let found = pictures.find(|(name, _)| path.strip_prefix("art/") == Some(name));
        let (_, id) = found.unwrap_or_else(|| panic!("{path} was not written\n{}", written.text));
        Ok(grid.picture(*id).png())
    };
    let again = read::text(written.text.as_bytes(), files)
        .unwrap_or_else(|error| panic!("{error}\n{}", written.text))
        .grid;
    assert_eq!(
        (again.size(), again.census(), again.spawn().cell),
        (grid.size(), grid.census(), grid.spawn().cell),
        "{}",
        written.text
    );
}

/// [`ROOMS`] as brushes and textures.
pub fn brushwork() -> Brushwork {
    let reading = read::text(ROOMS.as_bytes(), &mut any_picture).unwrap();
    reading.grid.to_map(&MapOptions::default())
}

/// [`ROOMS`] compiled, with vis.
pub fn rooms(is_lit: bool) -> Bsp {
    let mut brushwork = brushwork();
    brushwork.map.entities[0].keys.set("wad", "rooms.wad");
    let wad = Wad::read(Wad::write(&brushwork.textures)).unwrap();
    let wads = [ListedWad::new("rooms.wad".into(), Some(wad))];
    let mut options = Options::default();
    (options.no_light, options.threads) = (!is_lit, 1);
    let compiled = compile(&brushwork.map, &wads, &options, |_| {});
    compiled.unwrap().bsp
}

/// A file with these bytes, beside `rooms.bsp`, for the readers that take a path.
pub fn scratch_file(name: &str, bytes: &[u8]) -> PathBuf {
    // libFuzzer exits without running destructors, so the folder stays behind.
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let folder = tempfile::tempdir().unwrap().keep();
        fs::write(folder.join("rooms.bsp"), rooms(false).write().unwrap()).unwrap();
        folder
    });
    let path = FOLDER.join(name);
    fs::write(&path, bytes).unwrap();
    path
}

/// Opens the text of a universe file.
pub fn universe(file: &[u8]) -> Result<World, LoadError> {
    let path = scratch_file("universe.toml", file);
    load_world(&path, &WorldOptions::default(), |_| {})
}

/// [`UNIVERSE`] at tick 0.
pub fn sim() -> Sim {
    thread_local!(static SIM: Sim = universe(UNIVERSE.as_bytes()).unwrap().sim);
    SIM.with(Sim::clone)
}

/// Runs a few steps. What was accepted may fail with an error there, but not panic.
pub fn step_briefly(sim: &mut Sim) {
    accepted((0..3).try_for_each(|_| sim.step()));
}
