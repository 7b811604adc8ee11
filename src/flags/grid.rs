//! The options for reading a grid.

use clap::Args;
use farlands_grid::read::Role;
use farlands_load::grid::GridOptions;
use std::path::PathBuf;

/// The options of every command that takes a grid.
#[derive(Args, Clone, Default)]
pub struct GridFlags {
    /// The level of a Wolfenstein 3D GAMEMAPS, by its number from 1 or its name [default: the first]
    #[arg(long, value_name = "N")]
    level: Option<String>,
    /// That game's palette: 768 bytes, a JASC .pal or GAMEPAL.OBJ
    #[arg(long, value_name = "FILE")]
    palette: Option<PathBuf>,
    /// What a layer of a .tmx is for, such as "Tile Layer 1=walls"; may be repeated
    #[arg(long = "layer", value_name = "NAME=ROLE", value_parser = layer)]
    layers: Vec<(String, Role)>,
}

fn layer(text: &str) -> Result<(String, Role), String> {
    let pair = text.rsplit_once('=');
    pair.and_then(|(name, role)| Some((name.trim().into(), Role::named_in(role)?)))
        .ok_or_else(|| {
            let roles: Vec<&str> = Role::all().map(Role::name).collect();
            format!(
                "it must be a layer's name, `=` and one of {}",
                roles.join(", ")
            )
        })
}

impl GridFlags {
    pub fn options(&self) -> GridOptions {
        let mut options = GridOptions::default();
        options.level.clone_from(&self.level);
        options.palette.clone_from(&self.palette);
        options.layers.clone_from(&self.layers);
        options
    }
}
