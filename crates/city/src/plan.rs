//! A city from above.

use crate::block::{Block, Compass};
use crate::city::City;
use crate::coords::{Cube, Point, STEPS};
use crate::mission::{Role, Section};
use crate::region::Region;
use crate::style::{Shelf, Style};
use crate::volume::floor_of;

/// Pixels along the longer side, unless a tile would then be enlarged.
const LONGEST_SIDE: usize = 2048;
/// Cubes of shadow for each cube of height. The sun is in the north-west.
const SHADOW_LENGTH: f64 = 0.3;
const FENCE: [u8; 3] = [40, 36, 32];

/// A picture of a region, with north at the top.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plan {
    /// Pixels across and down.
    pub size: [usize; 2],
    /// Red, green and blue, by rows from the top.
    pub pixels: Vec<[u8; 3]>,
    region: Region,
    /// Pixels along a column's side.
    zoom: usize,
}

impl Plan {
    /// The marks: what each is for, what it is called, and its colour with that colour's name.
    pub const LEGEND: [(Role, &str, [u8; 3], &str); 7] = [
        (Role::Other, "other", [255, 255, 255], "white"),
        (Role::Trigger, "trigger", [255, 140, 0], "orange"),
        (Role::Powerup, "power-up", [40, 230, 60], "green"),
        (Role::Telephone, "telephone", [255, 235, 0], "yellow"),
        (Role::DoorOrShop, "door or shop", [255, 60, 255], "magenta"),
        (Role::ParkedCar, "parked car", [40, 90, 255], "blue"),
        (Role::Player, "player", [255, 0, 0], "red"),
    ];

    /// Draws the lids with their shadows, and marks parked cars and the objects of a section.
    pub fn draw(city: &City, style: &Style, missions: Option<&Section>, region: Region) -> Self {
        let longer = region.size().into_iter().max().unwrap_or(1);
        let zoom = (1 << (LONGEST_SIDE / longer).ilog2()).min(STEPS);
        let size = region.size().map(|columns| columns * zoom);
        let mut plan = Self {
            size,
            pixels: vec![[0; 3]; size[0] * size[1]],
            region,
            zoom,
        };
        let mut heights = vec![0.0; plan.pixels.len()];
        for column in region.columns() {
            plan.draw_column(city, style, column, &mut heights);
        }
        plan.cast_shadows(&mut heights);
        let cars = city.objects.iter().filter(|object| object.is_car());
        let scripted = missions.iter().flat_map(|section| &section.objects);
        let marks: Vec<(Role, Point)> = (cars.map(|car| (Role::ParkedCar, car.at)))
            .chain(scripted.filter_map(|object| Some((object.role(), object.at?.point()?))))
            .collect();
        for (role, _, colour, _) in Self::LEGEND {
            let radius = (zoom / 5).max(4) * if role == Role::Player { 2 } else { 1 };
            for (_, point) in marks.iter().filter(|mark| mark.0 == role) {
                plan.mark(*point, radius as i64, colour);
            }
        }
        plan
    }

    fn draw_column(&mut self, city: &City, style: &Style, column: [u8; 2], heights: &mut [f64]) {
        let [left, top] =
            [0, 1].map(|i| usize::from(column[i] - self.region.first()[i]) * self.zoom);
        let stack = Cube::stack(column);
        let covered = stack
            .iter()
            .position(|&it| city[it].lid != 0 && !city[it].is_flat());
        for &cube in stack[..covered.map_or(stack.len(), |z| z + 1)].iter().rev() {
            let block = city[cube];
            let fences = [Compass::West, Compass::North].map(|side| {
                block.is_flat()
                    && [side, side.opposite()]
                        .iter()
                        .any(|&it| block.sides[it as usize] != 0)
            });
            if block.lid == 0 && fences == [false; 2] {
                continue;
            }
            for at in (0..self.zoom).flat_map(|v| (0..self.zoom).map(move |u| [u, v])) {
                let index = (top + at[1]) * self.size[0] + left + at[0];
                let (colour, cover) = self.sample(style, block, at);
                let pixel = &mut self.pixels[index];
                *pixel = [0, 1, 2]
                    .map(|i| (f64::from(pixel[i]) * (1.0 - cover) + colour[i]).round() as u8);
                if cover > 0.5 {
                    let across = at.map(|n| (n as f64 + 0.5) / self.zoom as f64);
                    heights[index] = floor_of(cube) + block.slope().height(across);
                }
                if (0..2).any(|i| fences[i] && at[i] < self.zoom.div_ceil(16)) {
                    *pixel = FENCE;
                }
            }
        }
    }

    /// The mean of a lid's pixels under one of the plan's, with holes as black, and the share of
    /// them that are no holes.
    fn sample(&self, style: &Style, block: Block, at: [usize; 2]) -> ([f64; 3], f64) {
        let picture = style.picture(Shelf::Lid, block.lid, block.shade());
        let Some(picture) = picture.filter(|_| block.lid != 0) else {
            return ([0.0; 3], 0.0);
        };
        let (mut sum, mut count, span) = ([0_u32; 3], 0_u32, STEPS / self.zoom);
        let corner = (0..block.turns()).fold(at, |[east, south], _| [south, self.zoom - 1 - east]);
        for v in corner[1] * span..(corner[1] + 1) * span {
            for u in corner[0] * span..(corner[0] + 1) * span {
                if !block.is_flat() || picture.index([u, v]) != 0 {
                    let colour = picture.colour([u, v]);
                    sum = [0, 1, 2].map(|i| sum[i] + u32::from(colour[i]));
                    count += 1;
                }
            }
        }
        let share = |sum: u32| f64::from(sum) / (span * span) as f64;
        (sum.map(share), share(count))
    }

    /// Leaves each height at that of the shadow over it.
    fn cast_shadows(&mut self, heights: &mut [f64]) {
        let (width, fall) = (self.size[0], 1.0 / (SHADOW_LENGTH * self.zoom as f64));
        for index in (width..heights.len()).filter(|index| index % width > 0) {
            let shadow = heights[index - width - 1] - fall;
            if shadow > heights[index] {
                heights[index] = shadow;
                self.pixels[index] = self.pixels[index].map(|part| (f64::from(part) * 0.6) as u8);
            }
        }
    }

    /// A disc with a black rim.
    fn mark(&mut self, point: Point, radius: i64, colour: [u8; 3]) {
        if !self.region.contains(point.cube().column()) {
            return;
        }
        let [x, y] = [0, 1].map(|i| {
            let steps =
                usize::from(point.to_array()[i]) - usize::from(self.region.first()[i]) * STEPS;
            (steps * self.zoom / STEPS) as i64
        });
        let rim = radius + 1 + radius / 4;
        for row in (y - rim).max(0)..(y + rim + 1).min(self.size[1] as i64) {
            for column in (x - rim).max(0)..(x + rim + 1).min(self.size[0] as i64) {
                let square = (column - x).pow(2) + (row - y).pow(2);
                if square <= rim * (rim + 1) {
                    let is_inside = square <= radius * (radius + 1);
                    let index = row as usize * self.size[0] + column as usize;
                    self.pixels[index] = if is_inside { colour } else { [0; 3] };
                }
            }
        }
    }
}
