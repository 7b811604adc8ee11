//! A grid from above.

use crate::grid::{Cell, Grid};
use crate::picture::{Picture, PictureId};
use crate::relief::{Block, Relief, in_cells};
use crate::things::{DoorKind, middle};
use glam::DVec2;
use rustc_hash::FxHashMap;

/// Pixels. Cells shrink to keep a plan's sides within this, down to one pixel each.
const SIDE: u32 = 1280;
const LARGEST_CELL: u32 = 48;

const DOOR: [u8; 3] = [255, 170, 30];
const LOCKED: [u8; 3] = [240, 60, 50];
const PUSH_WALL: [u8; 3] = [230, 80, 230];
const THIN_WALL: [u8; 3] = [90, 220, 255];
const SPAWN: [u8; 3] = [60, 255, 90];
const MARK: [u8; 3] = [255, 245, 150];

struct Plan<'a> {
    grid: &'a Grid,
    /// Pixels along a cell.
    cell: u32,
    size: [u32; 2],
    pixels: Vec<[u8; 3]>,
    thumbnails: FxHashMap<PictureId, Picture>,
}

impl Plan<'_> {
    fn thumbnail(&mut self, id: PictureId) -> &Picture {
        let make = || self.grid.picture(id).resized([self.cell; 2]);
        self.thumbnails.entry(id).or_insert_with(make)
    }

    /// Paints between two corners, from each pixel's place as shares of that area.
    fn paint(&mut self, [min, max]: [DVec2; 2], colour: impl Fn(DVec2) -> Option<[u8; 3]>) {
        let cell = f64::from(self.cell);
        let first = (min * cell).floor();
        let last = (max * cell).ceil();
        for y in first.y as u32..(last.y as u32).min(self.size[1]) {
            for x in first.x as u32..(last.x as u32).min(self.size[0]) {
                let share = (DVec2::new(x.into(), y.into()) + 0.5 - first) / (last - first);
                if let Some(colour) = colour(share) {
                    self.pixels[(y * self.size[0] + x) as usize] = colour;
                }
            }
        }
    }

    /// Walls are bright, the more so the higher, and floors are dim; under the sky, less so.
    fn draw_cell(&mut self, [x, y]: [i32; 2], cell: &Cell, relief: &Relief) {
        let (picture, light) = match cell.height {
            _ if cell.flags.void => return,
            0 if relief.shape(cell).slab.is_some() => (cell.floor, 0.35),
            0 => (cell.floor, 0.55),
            height => (cell.walls[2], 0.7 + 0.45 * in_cells(height).min(2.0)),
        };
        let tint = match cell.flags {
            flags if flags.exit => [0.0, 90.0, 0.0],
            flags if flags.blocked => [70.0, 0.0, 0.0],
            _ => [0.0; 3],
        };
        let (side, width) = (self.cell, self.size[0]);
        self.thumbnail(picture);
        let thumbnail = &self.thumbnails[&picture];
        for (row, colours) in (0..).zip(thumbnail.pixels().chunks(side as usize)) {
            let start = ((y as u32 * side + row) * width + x as u32 * side) as usize;
            for (pixel, colour) in self.pixels[start..].iter_mut().zip(colours) {
                *pixel = [0, 1, 2].map(|c| (f64::from(colour[c]) * light + tint[c]) as u8);
            }
        }
    }

    fn draw_things(&mut self, relief: &Relief) {
        let (grid, side) = (self.grid, f64::from(self.cell));
        let around = |centre: DVec2, half: f64| [centre - half, centre + half];
        for object in grid.objects() {
            let Some(picture) = object.picture else {
                self.paint(around(object.position, 0.12), |_| Some(MARK));
                continue;
            };
            let thumbnail = self.thumbnail(picture).clone();
            self.paint(around(object.position, 0.5), |share| {
                let [r, g, b, alpha] =
                    thumbnail.at((share.x * side) as u32, (share.y * side) as u32);
                (alpha > 0).then_some([r, g, b])
            });
        }
        for wall in grid.thin_walls() {
            let block = Block::of_thin_wall(wall, grid);
            self.paint([block.min, block.max], |_| Some(THIN_WALL));
        }
        for door in grid.doors() {
            let colour = match (door.kind, &door.lock) {
                (DoorKind::Push(_), _) => PUSH_WALL,
                (_, Some(_)) => LOCKED,
                _ => DOOR,
            };
            if let Some(block) = Block::of_door(door, grid, relief) {
                self.paint([block.min - 0.04, block.max + 0.04], |_| Some(colour));
            }
        }
        let spawn = grid.spawn();
        // It stays in sight however small the cells are.
        let area = around(middle(spawn.cell), (6.0 / side).max(0.5));
        let turn = DVec2::from_angle(spawn.yaw.to_radians());
        self.paint(area, |share| {
            let local = turn.rotate(share - 0.5);
            (local.x > -0.35 && local.y.abs() < 0.45 * (0.45 - local.x)).then_some(SPAWN)
        });
    }
}

impl Grid {
    /// Draws it from above, with north at the top: the picture's size, and its pixels by rows.
    pub fn plan(&self) -> ([u32; 2], Vec<[u8; 3]>) {
        let [width, height] = self.size();
        let cell = (SIDE / width.max(height)).clamp(1, LARGEST_CELL);
        let size = [width * cell, height * cell];
        let mut plan = Plan {
            grid: self,
            cell,
            size,
            pixels: vec![[0; 3]; size[0] as usize * size[1] as usize],
            thumbnails: FxHashMap::default(),
        };
        let relief = Relief::of(self);
        for at in self.places() {
            if let Some(cell) = self.cell(at) {
                plan.draw_cell(at, cell, &relief);
            }
        }
        plan.draw_things(&relief);
        (size, plan.pixels)
    }
}
