//! A grid in the window, drawn by the raycaster while the player walks in its compiled map.

use super::game::Glimpse;
use crate::commands::play::arguments::Play;
use crate::console::{Failure, located};
use farlands_grid::{Grid, Placement, Raycaster};
use farlands_load::FileKind;
use farlands_load::grid::load_grid;
use farlands_sim::{DVec3, Frame, MAP_UNIT, Motion, Position};

pub struct Raycast {
    grid: Grid,
    raycaster: Raycaster,
    placement: Placement,
}

impl Raycast {
    pub fn open(arguments: &Play) -> Result<Self, Failure> {
        if !matches!(FileKind::named(arguments.path()), Some(FileKind::Grid(_))) {
            let message = "the raycaster draws only grids; leave out --renderer raycast";
            return Err(Failure::call(located(arguments.path(), 0, &message)));
        }
        let options = arguments.world.options();
        let grid = load_grid(arguments.path(), &options.grid)?.grid;
        let placement = Placement::new(&grid, options.scale.unwrap_or(Placement::DEFAULT_SCALE));
        Ok(Self {
            raycaster: Raycaster::new(&grid),
            placement,
            grid,
        })
    }

    pub fn paint(&self, glimpse: &Glimpse, eye: &Motion, width: usize, pixels: &mut [[u8; 4]]) {
        let universe = glimpse.moment.universe();
        let mut openness = vec![0.0; self.grid.doors().len()];
        for (entity, door) in universe
            .door_entities(0)
            .zip(glimpse.doors.iter().flatten())
        {
            let index = Placement::door_of(&universe.plan().sites[0].bsp.entities[entity]);
            if let Some(open) = index.and_then(|index| openness.get_mut(index)) {
                *open = door.travel as f32;
            }
        }
        let eye = glimpse.moment.convert(eye, Frame::Site(0)).unwrap_or(*eye);
        let (point, ahead) = (
            DVec3::from(eye.position - Position::ORIGIN) / MAP_UNIT,
            eye.rotation * DVec3::X,
        );
        let mut camera = self.placement.camera(
            point,
            ahead.y.atan2(ahead.x).to_degrees(),
            ahead.z.clamp(-1.0, 1.0).asin().to_degrees(),
        );
        // As much from top to bottom as the other renderer shows.
        camera.fov = 2.0
            * (0.75 * (width * width) as f64 / pixels.len() as f64)
                .atan()
                .to_degrees();
        self.raycaster.draw(&camera, &openness, width, pixels);
    }
}
