//! What one cube adds to a map.

use super::textures::{Finish, Look, Skin};
use crate::block::{Block, Compass, Kind, Slope};
use crate::coords::Cube;
use crate::region::Region;
use crate::style::Shelf;
use crate::volume::{Fill, Volume, floor_of};

/// Columns along the side of a patch whose flats make one entity, which the engine culls whole.
pub const PATCH: u8 = 16;

/// Indices of a piece's faces, after the four of [`Compass`].
pub const TOP: usize = 4;
pub const BOTTOM: usize = 5;

/// A cube has at most one piece in each layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    Bulk,
    Sheet(Compass),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    World,
    /// The solid flats of a patch.
    Wall([u8; 2]),
    /// Those that can be passed through.
    Illusion([u8; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Bulk(Fill),
    /// Upright, astride this side of the cube.
    Sheet(Compass),
}

/// Pieces merge only if their bodies are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Body {
    pub form: Form,
    pub owner: Owner,
}

/// The plane of a piece's top, in eighths of a cube above the world's floor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Top {
    /// At the world's north-west corner, so that the parts of one ramp are equal.
    origin: i32,
    /// For each column east and south.
    gains: [i32; 2],
}

#[derive(Clone, Copy, Debug)]
pub struct Piece {
    pub body: Body,
    pub top: Top,
    /// `None` where a face is hidden.
    pub faces: [Option<Look>; 6],
}

impl Layer {
    pub const ALL: [Self; 5] = [
        Self::Bulk,
        Self::Sheet(Compass::West),
        Self::Sheet(Compass::East),
        Self::Sheet(Compass::North),
        Self::Sheet(Compass::South),
    ];
}

impl Owner {
    fn of_flat(cube: Cube, is_solid: bool) -> Self {
        let patch = cube.column().map(|n| n / PATCH);
        if is_solid {
            Self::Wall(patch)
        } else {
            Self::Illusion(patch)
        }
    }

    pub fn class(self) -> &'static str {
        match self {
            Self::World => "worldspawn",
            Self::Wall(_) => "func_wall",
            Self::Illusion(_) => "func_illusionary",
        }
    }
}

impl Top {
    pub fn new(cube: Cube, slope: Slope) -> Self {
        let ((corner, gains), [x, y]) = (slope.eighths(), cube.column().map(i32::from));
        Self {
            origin: 8 * floor_of(cube) as i32 + corner - gains[0] * x - gains[1] * y,
            gains,
        }
    }

    /// In cubes, so far east and south of the world's corner.
    pub fn height(self, [x, y]: [f64; 2]) -> f64 {
        let [by_x, by_y] = self.gains.map(f64::from);
        (f64::from(self.origin) + by_x * x + by_y * y) / 8.0
    }

    /// The heights at the ends of one side of a cube.
    fn along(self, cube: Cube, side: Compass) -> [f64; 2] {
        [0.0, 1.0].map(|end| {
            let mut across = [end; 2];
            across[side.axis()] = f64::from(side as u8 & 1);
            self.height([0, 1].map(|i| f64::from(cube.column()[i]) + across[i]))
        })
    }

    /// The same along one side of a cube, and level across that side.
    fn at_side(mut self, cube: Cube, side: Compass) -> Self {
        let line = i32::from(cube.column()[side.axis()]) + i32::from(side as u8 & 1);
        self.origin += std::mem::take(&mut self.gains[side.axis()]) * line;
        self
    }
}

/// Cuts a region's cubes into pieces.
pub struct Cutter<'a> {
    volume: &'a Volume<'a>,
    region: Region,
}

impl<'a> Cutter<'a> {
    pub fn new(volume: &'a Volume, region: Region) -> Self {
        Self { volume, region }
    }

    pub fn piece(&self, layer: Layer, cube: Cube) -> Option<Piece> {
        match layer {
            Layer::Bulk => self.bulk(cube),
            Layer::Sheet(side) => self.sheet(cube, side),
        }
    }

    fn top(&self, cube: Cube) -> Top {
        Top::new(cube, self.volume.slope(cube))
    }

    /// The cube so many steps east, south and down, if the region has it.
    fn beside(&self, cube: Cube, step: [i32; 3]) -> Option<Cube> {
        let numbers = [0, 1, 2].map(|i| i64::from(cube.to_array()[i]) + i64::from(step[i]));
        Cube::new(numbers).filter(|other| self.region.contains(other.column()))
    }

    fn neighbour(&self, cube: Cube, side: Compass) -> Option<Cube> {
        let [x, y] = side.step();
        self.beside(cube, [x, y, 0])
    }

    fn is_whole(&self, cube: Cube) -> bool {
        self.volume.fill(cube) == Fill::Solid && self.volume.slope(cube) == Slope::LEVEL
    }

    fn bulk(&self, cube: Cube) -> Option<Piece> {
        let fill = self.volume.fill(cube);
        let (owner, finish) = match fill {
            Fill::Open => return None,
            Fill::Grating => (Owner::of_flat(cube, true), Finish::Masked),
            Fill::Water => (Owner::World, Finish::Water),
            _ => (Owner::World, Finish::Opaque),
        };
        let mut faces = [None; 6];
        if fill != Fill::Barrier {
            let lid = self.lid_look(cube, finish);
            for side in Compass::ALL.into_iter().filter(|&it| self.shows(cube, it)) {
                let wall = self.wall_look(cube, side).filter(|_| fill != Fill::Water);
                faces[side as usize] = wall.or(Some(lid.upright()));
            }
            let is_covered = self.volume.slope(cube) == Slope::LEVEL
                && cube
                    .above()
                    .is_some_and(|it| self.volume.fill(it) == Fill::Solid);
            let is_seated = matches!(fill, Fill::Solid | Fill::Water)
                && self
                    .beside(cube, [0, 0, 1])
                    .is_none_or(|it| self.is_whole(it));
            faces[TOP] = (!is_covered).then_some(lid);
            faces[BOTTOM] = (!is_seated).then_some(lid);
        }
        Some(Piece {
            body: Body {
                form: Form::Bulk(fill),
                owner,
            },
            top: self.top(cube),
            faces,
        })
    }

    /// Whether any of a side of what fills a cube can be seen.
    fn shows(&self, cube: Cube, side: Compass) -> bool {
        let fill = self.volume.fill(cube);
        let Some(other) = self.neighbour(cube, side) else {
            // Water takes the place of the sky's face, so it needs one of its own.
            return fill == Fill::Water;
        };
        let own = self.top(cube).along(cube, side);
        let others = self.top(other).along(cube, side);
        match self.volume.fill(other) {
            _ if fill == Fill::Grating || own == [floor_of(cube); 2] => false,
            Fill::Solid => own[0] > others[0] || own[1] > others[1],
            other_fill => other_fill != fill,
        }
    }

    /// A cube's lid, or else the nearest one above it.
    fn lid_look(&self, cube: Cube, finish: Finish) -> Look {
        let upwards = std::iter::successors(Some(cube), |cube| cube.above());
        let lid = upwards
            .filter(|&it| self.volume.block(it).lid != 0)
            .find(|&it| it == cube || matches!(self.volume.fill(it), Fill::Solid | Fill::Deck));
        match lid.map(|it| self.volume.block(it)) {
            Some(block) => Look {
                skin: Skin::tile(Shelf::Lid, block.lid, block.shade(), finish),
                turns: block.turns(),
                is_mirrored: false,
            },
            None => Look::BED,
        }
    }

    /// A side's tile. The game looks only from above and leaves many sides bare, so those borrow
    /// from their own cube, or from the nearest in their column.
    fn wall_look(&self, cube: Cube, side: Compass) -> Option<Look> {
        let mut stack = Cube::stack(cube.column());
        stack.sort_by_key(|it| it.level().number().abs_diff(cube.level().number()));
        let lenders = if self.volume.fill(cube) == Fill::Solid {
            &stack
        } else {
            &stack[..1]
        };
        let blocks = lenders.iter().map(|&it| self.volume.block(it));
        blocks.filter(|block| !block.is_flat()).find_map(|block| {
            let mut sides = [side].into_iter().chain(Compass::ALL);
            sides.find_map(|side| side_look(block, side, Finish::Opaque))
        })
    }

    /// A flat's sides, or those of a cube with nothing behind them.
    fn sheet(&self, cube: Cube, side: Compass) -> Option<Piece> {
        let block = self.volume.block(cube);
        let (front, back) = match (block.is_flat(), self.volume.fill(cube)) {
            _ if block.sides == [0; 4] => return None,
            (true, _) if matches!(side, Compass::East | Compass::South) => return None,
            (true, _) => (side, side.opposite()),
            (false, Fill::Solid) => return None,
            (false, _) => (side, side),
        };
        let finish = if block.is_flat() {
            Finish::Masked
        } else {
            Finish::Opaque
        };
        let [front, back] = [front, back].map(|it| side_look(block, it, finish));
        // The back shows the front's picture through the sheet, which is that picture mirrored.
        let (front, mut back) = (front.or(back)?, back.or(front)?);
        back.is_mirrored ^= true;
        let mut faces = [None; 6];
        let is_open = |cube: Cube| !self.is_whole(cube);
        faces[side as usize] = self
            .neighbour(cube, side)
            .is_some_and(is_open)
            .then_some(front);
        faces[side.opposite() as usize] = is_open(cube).then_some(back);
        let top = Top::new(cube, block.slope()).at_side(cube, side);
        let has_area = top.along(cube, side) != [floor_of(cube); 2];
        (has_area && faces != [None; 6]).then_some(Piece {
            body: Body {
                form: Form::Sheet(side),
                owner: Owner::of_flat(cube, block.kind() == Kind::Building),
            },
            top,
            faces,
        })
    }
}

fn side_look(block: Block, side: Compass, finish: Finish) -> Option<Look> {
    let tile = block.sides[side as usize];
    (tile != 0).then(|| Look {
        skin: Skin::tile(Shelf::Side, tile, 0, finish),
        turns: 0,
        is_mirrored: block.is_mirrored(side),
    })
}
