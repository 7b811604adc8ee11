//! The world's brushes: ground, walls, ceilings and the sky round them.

use super::cuboid::{BOTTOM, Cuboid, Skin, TOP};
use super::merge::{Piece, Rectangle, rectangles};
use super::{Part, Site, title};
use crate::grid::Cell;
use crate::relief::{Block, Shape, in_cells};
use crate::sizes::CELL;
use crate::things::Direction;
use glam::{DVec2, DVec3, IVec2};

/// Units. How thick the ground and the sky are.
const SHELL: i32 = 8;

impl Site<'_> {
    /// The cell at a place in the grid or next to it, and its solids.
    fn solids(&self, at: [i32; 2]) -> Option<(&Cell, Shape)> {
        let cell = self.grid.cell(at).or(self.relief.outside.as_ref())?;
        Some((cell, self.relief.shape(cell)))
    }

    /// The piece of a cell between two heights, with the sides that its neighbours leave bare.
    fn piece(&self, at: [i32; 2], cell: &Cell, span: [u16; 2]) -> Piece {
        let mut skins = [Skin::Hidden; 6];
        for side in Direction::ALL {
            let neighbour = self.grid.cell(side.from(at));
            if neighbour.is_some_and(|other| !self.relief.shape(other).covers(span)) {
                skins[side as usize] = Skin::Solid(cell.walls[side as usize]);
            }
        }
        if self.relief.has_sky && self.grid.cell(at).is_some() {
            skins[TOP] = Skin::Solid(cell.floor);
        }
        Piece {
            span: span.map(i32::from),
            skins,
        }
    }

    fn ground(&self, at: [i32; 2]) -> Option<Piece> {
        let (cell, mut skins) = (self.grid.cell(at)?, [Skin::Hidden; 6]);
        if self.relief.shape(cell).height == 0 {
            skins[TOP] = Skin::Solid(cell.floor);
        }
        Some(Piece {
            span: [-SHELL, 0],
            skins,
        })
    }

    fn wall(&self, at: [i32; 2]) -> Option<Piece> {
        let (cell, shape) = self.solids(at).filter(|(_, shape)| shape.height > 0)?;
        let mut piece = self.piece(at, cell, [0, shape.height]);
        if shape.slab.is_some() {
            piece.skins[TOP] = Skin::Solid(cell.floor);
        }
        Some(piece)
    }

    /// A slab may run on through a wall that hides it, if it is like that of the wall's own cell.
    fn slab(&self, at: [i32; 2]) -> Option<Piece> {
        let cell = self.grid.cell(at)?;
        let (shape, ceiling) = (self.relief.shape(cell), cell.ceiling?);
        let Some(span) = shape.slab else {
            return (!self.relief.has_sky && ceiling.height < shape.height).then_some(Piece {
                span: [ceiling.height, shape.height].map(i32::from),
                skins: [Skin::Hidden; 6],
            });
        };
        let mut piece = self.piece(at, cell, span);
        piece.skins[BOTTOM] = Skin::Solid(ceiling.picture);
        Some(piece)
    }

    fn barrier(&self, at: [i32; 2], lid: i32) -> Option<Piece> {
        let cell = self.grid.cell(at).filter(|cell| cell.flags.blocked)?;
        let [bottom, top] = self.relief.gap(cell)?.map(i32::from);
        Some(Piece {
            span: [bottom, cell.ceiling.map_or(lid, |_| top)],
            skins: [Skin::Clip; 6],
        })
    }

    /// Units from the ground to the sky. There is room to stand and jump on the highest wall.
    fn lid(&self) -> i32 {
        let thin = self.grid.thin_walls().iter().map(|wall| wall.height);
        let headroom = (128.0 / self.placement.scale()).max(2.0).ceil() as i32;
        i32::from(thin.fold(self.relief.top, u16::max)) + headroom * i32::from(CELL)
    }

    fn sky(&self) -> [Cuboid; 5] {
        let cells = |units: i32| f64::from(units) / f64::from(CELL);
        let foot = self
            .relief
            .outside
            .map_or(0.0, |cell| in_cells(cell.height));
        let (shell, lid) = (cells(SHELL), cells(self.lid()));
        let [x, y] = self.grid.size().map(f64::from);
        [
            [[-shell, -shell, lid], [x + shell, y + shell, lid + shell]],
            [[-shell, -shell, foot], [x + shell, 0.0, lid]],
            [[-shell, y, foot], [x + shell, y + shell, lid]],
            [[-shell, 0.0, foot], [0.0, y, lid]],
            [[x, 0.0, foot], [x + shell, y, lid]],
        ]
        .map(|[min, max]| Cuboid::new(min.into(), max.into(), [Skin::Sky; 6]))
    }

    /// Thin walls, with those that continue each other as one.
    pub(super) fn thin_runs(&self) -> Vec<Block> {
        let walls = self.grid.thin_walls().iter();
        let mut blocks: Vec<(usize, Block)> = walls
            .map(|wall| (wall.side.axis(), Block::of_thin_wall(wall, self.grid)))
            .collect();
        let line = |&(axis, block): &(usize, Block)| {
            let level = block.max[axis] as i32;
            (axis, level, block.heights, block.pictures)
        };
        blocks.sort_by_key(|item| (line(item), item.1.min[1 - item.0] as i32));
        blocks.dedup_by(|next, run| {
            let along = 1 - run.0;
            let continues = line(next) == line(run) && next.1.min[along] <= run.1.max[along];
            if continues {
                run.1.max = next.1.max;
            }
            continues
        });
        blocks.into_iter().map(|(_, block)| block).collect()
    }

    /// A box round what is drawn of each object that blocks.
    fn obstacles(&self) -> impl Iterator<Item = Cuboid> {
        let blocking = self.standing().filter(|standing| standing.object.blocks);
        blocking.map(|standing| {
            let [min, max] = standing.extent;
            let half = DVec2::splat(min.x.abs().max(max.x.abs()));
            let position = standing.object.position;
            Cuboid::new(
                (position - half).extend(standing.ground),
                (position + half).extend(standing.ground + max.y),
                [Skin::Clip; 6],
            )
        })
    }

    pub(super) fn world(&self) -> Part {
        let end = self.grid.size().map(|side| side as i32);
        let (ground, (walls, slabs)) = rayon::join(
            || rectangles([0; 2], end, |at| self.ground(at)),
            || {
                rayon::join(
                    || rectangles([-1; 2], end.map(|n| n + 1), |at| self.wall(at)),
                    || rectangles([0; 2], end, |at| self.slab(at)),
                )
            },
        );
        let lid = self.lid();
        let barriers = match self.grid.distinct().any(|cell| cell.flags.blocked) {
            true => rectangles([0; 2], end, |at| self.barrier(at, lid)),
            false => Vec::new(),
        };
        let layers = [ground, slabs, walls, barriers];
        let mut cuboids: Vec<Cuboid> = layers.iter().flatten().map(cuboid).collect();
        if self.relief.has_sky {
            cuboids.extend(self.sky());
        }
        let thin = self.thin_runs();
        let opaque = thin.iter().filter(|block| block.lattice.is_none());
        cuboids.extend(opaque.map(Cuboid::of_block).chain(self.obstacles()));
        let mut world = Part::new("worldspawn", &[], cuboids);
        let (title, _) = title::message(&self.grid.name);
        if !title.is_empty() {
            world.keys.set("message", title);
        }
        if self.relief.has_sky {
            world.keys.set("skyname", "desert");
        }
        world
    }
}

fn cuboid(rectangle: &Rectangle) -> Cuboid {
    let [bottom, top] = (rectangle.piece.span).map(|units| f64::from(units) / f64::from(CELL));
    let corner = |at: [i32; 2], z: f64| -> DVec3 { IVec2::from(at).as_dvec2().extend(z) };
    let (min, max) = (corner(rectangle.min, bottom), corner(rectangle.end, top));
    let area = |face: usize| {
        f64::from(rectangle.shown[face]) * if face < TOP { top - bottom } else { 1.0 }
    };
    Cuboid {
        areas: std::array::from_fn(area),
        ..Cuboid::new(min, max, rectangle.piece.skins)
    }
}
