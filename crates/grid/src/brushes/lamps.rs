//! Light: the objects' own, lamps wherever a ceiling has none near, and the sun.

use super::Placement;
use super::cuboid::Skin;
use super::merge::{Piece, rectangles};
use super::{Part, Site};
use crate::grid::Grid;
use crate::picture::PictureId;
use crate::relief::in_cells;
use crate::things::{Direction, Light, middle};
use glam::{DVec2, IVec2};
use rustc_hash::FxHashMap;

/// Cells between lamps, unless that would make too many.
const SPACING: f64 = 3.5;
/// About the most lamps that are filled in; a map should keep under 2,048 entities.
const MOST_LAMPS: usize = 900;
/// The share of the way from the floor to the ceiling at which a lamp hangs.
const HANG: f64 = 0.625;
/// Of a lamp in a room one cell high, at the default scale.
const BRIGHTNESS: f64 = 195.0;

#[derive(Clone, Copy)]
struct Lamp {
    position: DVec2,
    ground: f64,
    headroom: f64,
    light: Light,
}

impl Lamp {
    fn height(&self) -> f64 {
        self.ground + HANG * self.headroom
    }
}

/// Lamps by the square of `reach` cells that they are in.
#[derive(Default)]
struct Lamps {
    all: Vec<Lamp>,
    squares: FxHashMap<IVec2, Vec<usize>>,
    reach: f64,
}

impl Lamps {
    fn square(&self, position: DVec2) -> IVec2 {
        (position / self.reach).as_ivec2()
    }

    fn add(&mut self, lamp: Lamp) {
        let square = self.square(lamp.position);
        self.squares.entry(square).or_default().push(self.all.len());
        self.all.push(lamp);
    }

    fn near(&self, position: DVec2) -> impl Iterator<Item = &Lamp> {
        let around = (0..9).map(move |n| self.square(position) + IVec2::new(n % 3, n / 3) - 1);
        let indices = around
            .filter_map(|square| self.squares.get(&square))
            .flatten();
        let lamps = indices.map(|&index| &self.all[index]);
        lamps.filter(move |lamp| lamp.position.distance(position) < self.reach)
    }
}

/// For each cell that has any, a bit for each side with a thin wall that cannot be seen through.
struct Screens(FxHashMap<[i32; 2], u32>);

impl Screens {
    fn of(grid: &Grid) -> Self {
        let mut sides: FxHashMap<_, u32> = FxHashMap::default();
        for wall in grid
            .thin_walls()
            .iter()
            .filter(|wall| !grid.picture(wall.picture).has_holes())
        {
            *sides.entry(wall.cell).or_default() |= 1 << wall.side as u32;
            *sides.entry(wall.side.from(wall.cell)).or_default() |=
                1 << wall.side.opposite() as u32;
        }
        Self(sides)
    }

    fn round(&self, at: [i32; 2]) -> u32 {
        self.0.get(&at).copied().unwrap_or(0)
    }

    fn part(&self, from: [i32; 2], to: [i32; 2]) -> bool {
        let is_between =
            |way: Direction| way.from(from) == to && self.round(from) >> way as u32 & 1 == 1;
        Direction::ALL.into_iter().any(is_between)
    }
}

/// Whether no wall or door stands between two lamps.
fn sees(site: &Site, screens: &Screens, from: &Lamp, to: &Lamp) -> bool {
    let steps = (4.0 * from.position.distance(to.position)).ceil();
    let is_open = |at: [i32; 2], height: f64| {
        let cell = site.grid.cell(at).filter(|cell| !cell.flags.door);
        cell.map(|cell| site.relief.shape(cell))
            .is_some_and(|shape| {
                in_cells(shape.height) < height
                    && shape.slab.is_none_or(|slab| height < in_cells(slab[0]))
            })
    };
    let mut last = from.position.as_ivec2();
    (0..=steps as u32).all(|step| {
        let share = f64::from(step) / steps.max(1.0);
        let height = from.height() + (to.height() - from.height()) * share;
        let at = from.position.lerp(to.position, share).as_ivec2();
        // A slanting step goes round a corner, so that it cannot pass between two walls.
        let left = std::mem::replace(&mut last, at);
        let way = [left.into(), [at.x, left.y], at.into()];
        way.into_iter().all(|cell| is_open(cell, height))
            && !way.windows(2).any(|pair| screens.part(pair[0], pair[1]))
    })
}

/// The middles of even parts of the roofed rooms, the largest rooms first.
fn spots(site: &Site, screens: &Screens) -> impl Fn(f64) -> Vec<Lamp> + use<> {
    let is_room =
        |at| (site.grid.cell(at)).is_some_and(|cell| !cell.flags.door && cell.is_walkable());
    let room = |at: [i32; 2]| {
        // A doorway is lit from its rooms. One without any needs a lamp, or the compiler fills it
        // in.
        let has_room = || {
            Direction::ALL
                .into_iter()
                .any(|way| is_room(way.from(at)) && !screens.part(at, way.from(at)))
        };
        let cell = site
            .grid
            .cell(at)
            .filter(|cell| !(cell.flags.door && has_room()))?;
        let shape = site.relief.shape(cell);
        Some(Piece {
            span: [shape.height, shape.slab?[0]].map(i32::from),
            // No brush comes of this. Cells on the two sides of a screen differ, so no room spans
            // one.
            skins: [Skin::Solid(PictureId(screens.round(at))); 6],
        })
    };
    let mut rooms = rectangles([0; 2], site.grid.size().map(|side| side as i32), room);
    rooms.sort_by_key(|room| std::cmp::Reverse(room.shown[0]));
    move |spacing| {
        let mut spots = Vec::new();
        for room in &rooms {
            let [min, end] = [room.min, room.end].map(|corner| IVec2::from(corner).as_dvec2());
            let counts = ((end - min) / spacing).round().max(DVec2::ONE);
            let [ground, ceiling] = room.piece.span.map(|units| in_cells(units as u16));
            for y in 0..counts.y as i32 {
                spots.extend((0..counts.x as i32).map(|x| Lamp {
                    position: min + (end - min) * middle([x, y]) / counts,
                    ground,
                    headroom: ceiling - ground,
                    light: Light::LAMP,
                }));
            }
        }
        spots
    }
}

/// The lamps, and the spacing that kept them few enough.
fn lamps(site: &Site) -> (Vec<Lamp>, f64) {
    let own = site.standing().filter_map(|standing| {
        Some(Lamp {
            position: standing.object.position,
            ground: standing.ground,
            headroom: standing.headroom,
            light: standing.object.light?,
        })
    });
    let own: Vec<Lamp> = own.collect();
    if !site.grid.fills_in_lamps {
        return (own, SPACING);
    }
    let roofed = site
        .grid
        .kinds()
        .iter()
        .filter(|(cell, _)| site.relief.shape(cell).slab.is_some());
    let area: f64 = roofed.map(|&(_, count)| f64::from(count)).sum();
    let screens = Screens::of(site.grid);
    let (spots, mut spacing) = (
        spots(site, &screens),
        SPACING.max((area / MOST_LAMPS as f64).sqrt()),
    );
    loop {
        let mut lamps = Lamps {
            reach: 0.7 * spacing,
            ..Lamps::default()
        };
        own.iter().for_each(|&lamp| lamps.add(lamp));
        // Where even sparse lamps are too many, walls are no longer asked about.
        let is_maze = spacing > 2.0 * SPACING;
        for spot in spots(spacing) {
            let is_lit = (lamps.near(spot.position))
                .any(|lamp| is_maze || sees(site, &screens, lamp, &spot));
            if !is_lit {
                lamps.add(spot);
            }
        }
        let added = lamps.all.len() - own.len();
        if added <= MOST_LAMPS {
            return (lamps.all, spacing);
        }
        spacing *= (added as f64 / MOST_LAMPS as f64).sqrt().max(1.2);
    }
}

pub fn lighting(site: &Site) -> Vec<Part> {
    let (lamps, spacing) = lamps(site);
    let spawn = site.grid.spawn().cell;
    let gap = site.grid.cell(spawn).and_then(|cell| site.relief.gap(cell));
    let [ground, ceiling] = gap.unwrap_or_default().map(in_cells);
    let by_the_spawn = |class| site.point(class, middle(spawn), ground + 0.75 * (ceiling - ground));
    let mut parameters = by_the_spawn("info_compile_parameters");
    // What sparse lamps do not reach must still be seen.
    let ambient = if spacing > 2.0 * SPACING {
        0.3
    } else {
        0.07 * spacing / SPACING
    };
    (parameters.keys).set("ambient", format!("{ambient:.2} {ambient:.2} {ambient:.2}"));
    let mut parts = vec![parameters];
    if site.relief.has_sky {
        let mut sun = by_the_spawn("light_environment");
        sun.keys.set("angles", "0 55 0");
        sun.keys.set("pitch", "-52");
        sun.keys.set("_light", "255 240 212 85");
        sun.keys.set("_diffuse_light", "190 210 255 130");
        sun.keys.set("_spread", "2");
        parts.push(sun);
    }
    let size = site.placement.scale() / Placement::DEFAULT_SCALE;
    parts.extend(lamps.iter().map(|lamp| {
        // A thin wall may stand on any grid line.
        let position = lamp
            .position
            .map(|n| n.floor() + n.fract().clamp(0.0625, 0.9375));
        // Light falls with the square of the distance, and grows with the cube of this number.
        let share = f64::from(lamp.light.brightness) / 100.0;
        let brightness = BRIGHTNESS * (share * (size * lamp.headroom.min(2.0)).powi(2)).cbrt();
        let [r, g, b] = lamp.light.colour;
        let mut part = site.point("light", position, lamp.height());
        part.keys
            .set("_light", format!("{r} {g} {b} {brightness:.0}"));
        part
    }));
    parts
}
