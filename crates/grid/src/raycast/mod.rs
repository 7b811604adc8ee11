//! A raycaster: one ray for each column of pixels, walked through the cells from near to far.

mod column;
mod flats;
mod scene;
mod strip;
mod texture;
mod view;
mod walk;

use crate::grid::Grid;
use crate::relief;
use crate::things::{Direction, middle};
use column::Column;
use flats::Flats;
use glam::DVec2;
use rayon::prelude::*;
use scene::{Feature, Scene};
use std::sync::{Mutex, PoisonError};
use strip::{STRIP, Strip, paint_overlays};
use view::View;
use walk::Walk;

/// Threads take bands of columns. More bands share the work better, and wider ones have longer
/// runs.
const BANDS_A_THREAD: usize = 4;
const NARROWEST_BAND: usize = 32;
const WIDEST_BAND: usize = 320;

/// The parts of the frame's rows that lie in some columns.
type Band<'a> = [&'a mut [[u8; 4]]];

/// The working memory for one band.
#[derive(Default)]
struct Painter {
    columns: Vec<Column>,
    strip: Strip,
    flats: Flats,
}

impl Painter {
    /// `left` is the band's first column in the frame.
    fn paint(&mut self, view: &View, band: &mut Band, left: usize) {
        self.columns.resize_with(band[0].len(), Column::default);
        self.strip.start(band.len());
        for (first, columns) in (0..).step_by(STRIP).zip(self.columns.chunks_mut(STRIP)) {
            for (x, column) in (left + first..).zip(columns) {
                column.trace(view, x);
                self.strip.paint(view, column, x);
            }
            self.strip.move_to(band, first);
        }
        self.flats.paint(view, &self.columns, band, left);
        for (x, column) in self.columns.iter().enumerate() {
            paint_overlays(view, column, band, x);
        }
    }
}

/// An eye in a grid.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Cells east and south of the grid's top left corner.
    pub position: DVec2,
    /// Cells above the ground.
    pub height: f64,
    /// Degrees anticlockwise from east.
    pub yaw: f64,
    /// Degrees up, to 80 either way. The picture is sheared, so walls stay upright.
    pub pitch: f64,
    /// Degrees from the picture's left edge to its right, from 1 to 179.
    pub fov: f64,
}

impl Camera {
    /// A level view of 90 degrees.
    pub fn new(position: DVec2, height: f64, yaw: f64) -> Self {
        Self {
            position,
            height,
            yaw,
            pitch: 0.0,
            fov: 90.0,
        }
    }

    /// Half a cell above the spawn.
    pub fn at_spawn(grid: &Grid) -> Self {
        let spawn = grid.spawn();
        let ground = grid.cell(spawn.cell).map_or(0, |cell| cell.height);
        Self::new(
            middle(spawn.cell),
            relief::in_cells(ground) + 0.5,
            spawn.yaw,
        )
    }
}

/// Where a ray ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// In lengths of the ray's direction.
    pub distance: f64,
    /// The way that the side which it hits faces.
    pub side: Direction,
    /// The index in [`Grid::doors`], if it is a door's.
    pub door: Option<usize>,
}

/// A grid, made ready to be drawn from anywhere.
///
/// Its methods take `doors`: how far each of [`Grid::doors`] is open, from 0 to 1. Those past the
/// end of the slice are shut.
pub struct Raycaster {
    scene: Scene,
    /// Kept from frame to frame.
    painters: Mutex<Vec<Painter>>,
}

impl Raycaster {
    /// Takes time in proportion to the grid's cells, which no frame does.
    pub fn new(grid: &Grid) -> Self {
        Self {
            scene: Scene::new(grid),
            painters: Mutex::default(),
        }
    }

    /// Whether a camera is within the grid and in no wall or ceiling.
    pub fn is_in_the_open(&self, camera: &Camera) -> bool {
        let cell = Walk::new(camera.position, DVec2::X).cell;
        let site = self.scene.site(cell).filter(|_| self.scene.holds(cell));
        site.is_some_and(|site| !self.scene.form(site).is_solid_at(camera.height))
    }

    /// Draws a frame on the threads of rayon's current pool.
    ///
    /// `pixels` are red, green, blue and alpha, in rows of `width` from the top; a last part of a
    /// row is left alone. The frame is the same for any number of threads.
    pub fn draw(&self, camera: &Camera, doors: &[f32], width: usize, pixels: &mut [[u8; 4]]) {
        let height = pixels.len().checked_div(width).unwrap_or(0);
        if height == 0 {
            return;
        }
        let view = View::new(&self.scene, camera, doors, [width, height]);
        let band_width = width.div_ceil(BANDS_A_THREAD * rayon::current_num_threads());
        let band_width = band_width
            .clamp(NARROWEST_BAND, WIDEST_BAND)
            .next_multiple_of(STRIP);
        let mut bands: Vec<Vec<&mut [[u8; 4]]>> = Vec::new();
        bands.resize_with(width.div_ceil(band_width), || Vec::with_capacity(height));
        for row in pixels.chunks_exact_mut(width) {
            for (band, part) in bands.iter_mut().zip(row.chunks_mut(band_width)) {
                band.push(part);
            }
        }
        let bands = bands.into_par_iter().with_max_len(1).enumerate();
        bands.for_each(|(number, mut band)| {
            let spare = || self.painters.lock().unwrap_or_else(PoisonError::into_inner);
            let mut painter = spare().pop().unwrap_or_default();
            painter.paint(&view, &mut band, number * band_width);
            spare().push(painter);
        });
    }

    /// The first wall, thin wall or door in the way of a level ray, as a frame's columns find it.
    ///
    /// `from` and `height` are in cells. It is `None` if the ray leaves the grid over every wall,
    /// starts outside it, or has no direction. A ray on a grid line runs in the cells to the east
    /// or the north of it, as in a compiled map.
    pub fn cast(&self, from: DVec2, height: f64, direction: DVec2, doors: &[f32]) -> Option<Hit> {
        if !(from.is_finite() && direction.is_finite()) || direction == DVec2::ZERO {
            return None;
        }
        let (scene, mut walk) = (&self.scene, Walk::new(from, direction));
        loop {
            let site = scene.site(walk.cell)?;
            if scene.form(site).is_solid_at(height) {
                return Some(Hit {
                    distance: walk.entry,
                    side: walk.side,
                    door: None,
                });
            }
            let hits = scene.features(site).filter_map(|feature| {
                let Feature::Block(block) = feature else {
                    return None;
                };
                let passage = walk.through(block.corners(doors))?;
                let is_level = (block.bottom..block.top).contains(&height);
                is_level.then_some(Hit {
                    distance: passage.entry,
                    side: passage.side.unwrap_or(walk.side),
                    door: block.door.map(|(index, _)| index),
                })
            });
            if let Some(hit) = hits.min_by(|a, b| a.distance.total_cmp(&b.distance)) {
                return Some(hit);
            }
            walk.leap(scene.clearance(walk.cell));
            walk.step();
        }
    }
}
