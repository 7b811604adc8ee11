//! Makes the files that the project ships, and the maps that its tests and benchmarks compile.

pub mod brushes;
pub mod editor_files;
pub mod grove;
mod highlands;
mod level;
mod orbit;
mod outpost;
pub mod stress;
pub mod studio;
mod textures;
mod tool_textures;

pub use level::Level;

use farlands_goldsrc::Wad;

/// Each generated file that is kept in the repository, by its path from the root.
pub fn shipped_files() -> [(&'static str, Vec<u8>); 11] {
    let wad = |level: &Level| {
        let (mut textures, used) = (textures::all(), level.texture_names());
        textures.retain(|texture| used.contains(&texture.name[..]));
        Wad::write(&textures)
    };
    let (outpost, highlands) = (outpost::level(), highlands::level());
    let (shuttle, station) = (orbit::shuttle(), orbit::station());
    [
        ("examples/outpost.map", outpost.map().write()),
        ("examples/outpost.wad", wad(&outpost)),
        ("examples/highlands.map", highlands.map().write()),
        ("examples/highlands.wad", wad(&highlands)),
        ("examples/grove.map", grove::level().map().write()),
        ("examples/grove.wad", wad(&grove::level())),
        ("examples/models/palm.mdl", grove::palm().write()),
        ("examples/shuttle.map", shuttle.map().write()),
        ("examples/station.map", station.map().write()),
        ("examples/orbit.wad", wad(&station)),
        ("editor/farlands.wad", Wad::write(&tool_textures::all())),
    ]
}
