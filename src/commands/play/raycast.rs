//! A picture of a grid, with no GPU.

use super::arguments::Play;
use crate::console::{self, Failure, located};
use crate::flags::values::numbers;
use crate::world::{self, placement};
use farlands_goldsrc::player::EYE_HEIGHT;
use farlands_grid::{Camera, Raycaster};
use farlands_load::FileKind;
use std::path::Path;

/// `play --renderer raycast --screenshot`.
pub fn screenshot(arguments: &Play, picture: &Path) -> Result<(), Failure> {
    let (input, Play { size, world, .. }) = (arguments.path(), arguments);
    if !matches!(FileKind::named(input), Some(FileKind::Grid(_))) {
        let message = "the raycaster draws only grids; give a .grid, .tmx, .cub or GAMEMAPS file";
        return Err(Failure::call(located(input, 0, &message)));
    }
    let eye = arguments.eye.as_deref().map(numbers::<3>).transpose();
    let eye = eye.map_err(|cause| Failure::call(format!("--eye: {cause}")))?;
    let file = world::grid(input, world)?;
    let output = arguments
        .flags
        .replace
        .guard()
        .named(picture, FileKind::Png)?;
    console::warn_of(&file.notices);
    let (raycaster, placement) = (Raycaster::new(&file.grid), placement(&file, world));
    let mut camera = Camera::at_spawn(&file.grid);
    // At a large scale, a player's eye is lower than half a cell.
    camera.height -= (0.5 - EYE_HEIGHT / placement.scale()).max(0.0);
    if let Some(eye) = eye {
        camera = placement.camera(eye.into(), camera.yaw, 0.0);
        if !raycaster.is_in_the_open(&camera) {
            let message = "--eye is in a wall or outside the grid; `farlands inspect` gives the grid's place and its spawn in map units";
            return Err(Failure::call(located(input, 0, &message)));
        }
    }
    [camera.yaw, camera.pitch] = arguments.look.unwrap_or([camera.yaw, 0.0]);
    let mut frame = vec![[0; 4]; size[0] as usize * size[1] as usize];
    raycaster.draw(&camera, &[], size[0] as usize, &mut frame);
    let pixels: Vec<[u8; 3]> = frame.into_iter().map(|[r, g, b, _]| [r, g, b]).collect();
    output.save_png(*size, &pixels)?;
    console::print(&format!(
        "{}: {} x {} pixels",
        picture.display(),
        size[0],
        size[1]
    ));
    Ok(())
}
