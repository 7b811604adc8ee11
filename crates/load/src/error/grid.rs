//! The faults of a grid's files.

use farlands_grid::read::GridError;

/// What is wrong with a grid's file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum GridFault {
    #[error(transparent)]
    Content(GridError),
    #[error("this is not named like a grid; give a .grid, .tmx, .cub or GAMEMAPS file")]
    NotAGrid,
    #[error("there is no {0} beside it; copy that from the game too")]
    Alone(String),
}
