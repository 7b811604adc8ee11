//! Finds and reads the studio models that cast shadows.

use crate::game::GameFolders;
use farlands_compile::StudioModels;
use farlands_goldsrc::Entity;
use std::path::Path;

/// Reads the models that these entities cast shadows with. Why one cannot be read is kept for the
/// compiler's warning.
///
/// A model is looked for in `mod_folder`; then above each of `files`, a map or a BSP that is taken
/// to be in a mod's `maps`; then beside each. A mod is followed by its `_addon`, `_downloads` and `_hd`, and
/// by the games that it falls back on. Letter case never matters.
pub fn load_models<'a>(
    entities: impl IntoIterator<Item = &'a Entity>,
    mod_folder: Option<&Path>,
    files: &[&Path],
) -> StudioModels {
    let (wanted, mut models) = (StudioModels::wanted(entities), StudioModels::default());
    if !wanted.is_empty() {
        let game = GameFolders::new(mod_folder, files);
        for (path, sequences) in wanted {
            let model = game.model(&path, |_| sequences);
            models.set(path, model);
        }
    }
    models
}
