//! A grid in the form that rays walk through. All lengths are in cells.

use super::texture::Texture;
use crate::grid::{Cell, Grid};
use crate::picture::{Picture, PictureId};
use crate::relief::{Block, Relief, Shape, in_cells};
use glam::DVec2;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::hash::Hash;
use std::ops::Range;

/// A level surface.
#[derive(Clone, Copy, PartialEq)]
pub struct Flat {
    pub height: f64,
    /// The same for all flats of one height.
    pub level: u32,
    pub texture: u32,
}

/// A kind of cell.
pub struct Form {
    /// The same for all forms with the same solids.
    pub shape: u32,
    /// The ground, or the top of the wall.
    pub floor: Flat,
    /// The ceiling and the roof.
    pub slab: Option<[Flat; 2]>,
    pub walls: [u32; 4],
    /// Whether all cells of its shape have the same pictures on their flats.
    pub is_plain: bool,
}

impl Form {
    pub fn is_solid_at(&self, height: f64) -> bool {
        let is_in = |[ceiling, roof]: [Flat; 2]| (ceiling.height..roof.height).contains(&height);
        height < self.floor.height || self.slab.is_some_and(is_in)
    }
}

/// A thin wall or a door.
pub struct Upright {
    corners: [DVec2; 2],
    pub bottom: f64,
    pub top: f64,
    pub lid: Flat,
    pub textures: [u32; 4],
    pub lattice: Option<usize>,
    /// Its index, and its move from shut to open.
    pub door: Option<(usize, DVec2)>,
}

impl Upright {
    pub fn offset(&self, doors: &[f32]) -> DVec2 {
        let moved = |(index, travel): (usize, DVec2)| {
            let share = doors.get(index).filter(|share| **share > 0.0)?;
            Some(travel * f64::from(share.min(1.0)))
        };
        self.door.and_then(moved).unwrap_or_default()
    }

    pub fn corners(&self, doors: &[f32]) -> [DVec2; 2] {
        let offset = self.offset(doors);
        self.corners.map(|corner| corner + offset)
    }
}

pub struct Sprite {
    pub position: DVec2,
    pub width: f64,
    pub bottom: f64,
    pub top: f64,
    pub texture: u32,
}

pub enum Feature {
    Block(Upright),
    Sprite(Sprite),
}

/// A form, and the features that may reach into a cell. Cells without any share their sites.
pub struct Site {
    pub form: u32,
    pub features: Range<u32>,
}

pub struct Scene {
    /// With the ring of cells outside the grid, if there is one.
    size: [u32; 2],
    ring: i32,
    cells: Vec<u32>,
    /// Within this many cells of each, all have its shape and none has a feature.
    clearances: Vec<u8>,
    sites: Vec<Site>,
    forms: Vec<Form>,
    feature_lists: Vec<u32>,
    features: Vec<Feature>,
    pub textures: Vec<Texture>,
    pub sky: Texture,
    /// How many heights there are.
    pub levels: usize,
    /// Nothing is higher.
    pub top: f64,
}

/// Numbers things in the order that they are first met.
struct Numbering<T>(FxHashMap<T, u32>);

impl<T> Default for Numbering<T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<T: Hash + Eq> Numbering<T> {
    fn of(&mut self, thing: T) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(thing).or_insert(next)
    }
}

#[derive(Default)]
struct Parts {
    /// Each with whether it keeps its holes.
    textures: Numbering<(PictureId, bool)>,
    levels: Numbering<u16>,
    shapes: Numbering<Shape>,
}

impl Parts {
    fn flat(&mut self, height: u16, picture: PictureId) -> Flat {
        Flat {
            height: in_cells(height),
            level: self.levels.of(height),
            texture: self.textures.of((picture, false)),
        }
    }

    fn form(&mut self, cell: &Cell, relief: &Relief) -> Form {
        let shape = relief.shape(cell);
        let slab = shape.slab.zip(cell.ceiling);
        Form {
            shape: self.shapes.of(shape),
            floor: self.flat(shape.height, cell.floor),
            slab: slab.map(|([under, top], ceiling)| {
                [
                    self.flat(under, ceiling.picture),
                    self.flat(top, cell.floor),
                ]
            }),
            walls: cell.walls.map(|wall| self.textures.of((wall, false))),
            is_plain: false,
        }
    }

    fn upright(&mut self, block: Block, door: Option<(usize, DVec2)>) -> Feature {
        let has_holes = block.lattice.is_some();
        Feature::Block(Upright {
            corners: [block.min, block.max],
            bottom: in_cells(block.heights[0]),
            top: in_cells(block.heights[1]),
            lid: self.flat(block.heights[1], block.pictures[0]),
            textures: block.pictures.map(|id| self.textures.of((id, has_holes))),
            lattice: block.lattice,
            door,
        })
    }

    fn features(&mut self, grid: &Grid, relief: &Relief) -> Vec<Feature> {
        let mut features = Vec::new();
        for wall in grid.thin_walls() {
            features.push(self.upright(Block::of_thin_wall(wall, grid), None));
        }
        for (index, door) in grid.doors().iter().enumerate() {
            let travel = door.slides.vector() * door.travel();
            let block = Block::of_door(door, grid, relief);
            features.extend(block.map(|block| self.upright(block, Some((index, travel)))));
        }
        for object in grid.objects() {
            let gap = grid.cell(object.cell()).and_then(|cell| relief.gap(cell));
            if let Some((picture, [ground, _])) = object.picture.zip(gap) {
                features.push(Feature::Sprite(Sprite {
                    position: object.position,
                    width: in_cells(object.size[0]),
                    bottom: in_cells(ground),
                    top: in_cells(ground) + in_cells(object.size[1]),
                    texture: self.textures.of((picture, true)),
                }));
            }
        }
        features
    }
}

impl Feature {
    /// The corners of all that it can ever cover, and its top.
    fn reach(&self) -> ([DVec2; 2], f64) {
        match self {
            Self::Block(block) => {
                let [min, max] = block.corners;
                let travel = block.door.unwrap_or_default().1;
                ([min.min(min + travel), max.max(max + travel)], block.top)
            }
            Self::Sprite(sprite) => {
                let half = sprite.width / 2.0;
                ([sprite.position - half, sprite.position + half], sprite.top)
            }
        }
    }
}

fn mark_plain(forms: &mut [Form], grid: &Grid) {
    let mut looks = FxHashMap::default();
    for (index, form) in forms.iter().enumerate() {
        if grid.kinds().get(index).is_none_or(|&(_, count)| count > 0) {
            let own = Some((form.floor, form.slab));
            let shared = looks.entry(form.shape).or_insert(own);
            *shared = own.filter(|_| *shared == own);
        }
    }
    for form in forms {
        form.is_plain = looks.get(&form.shape).is_some_and(Option::is_some);
    }
}

impl Scene {
    pub fn new(grid: &Grid) -> Self {
        let (relief, mut parts) = (Relief::of(grid), Parts::default());
        let kinds = grid.kinds().iter().map(|(cell, _)| cell);
        let kinds = kinds.chain(&relief.outside);
        let mut forms: Vec<Form> = kinds.map(|cell| parts.form(cell, &relief)).collect();
        mark_plain(&mut forms, grid);
        let features = parts.features(grid, &relief);
        let ring = i32::from(relief.outside.is_some());
        let size = grid.size().map(|side| side + 2 * ring as u32);
        let mut cells = vec![0; size[0] as usize * size[1] as usize];
        let rows = cells.par_chunks_mut(size[0] as usize).enumerate();
        rows.for_each(|(y, row)| {
            for (x, cell) in (-ring..).zip(row) {
                let kind = grid.kind_at([x, y as i32 - ring]);
                *cell = kind.unwrap_or(forms.len() - 1) as u32;
            }
        });
        let mut wanted: Vec<_> = parts.textures.0.into_iter().collect();
        wanted.sort_by_key(|&(_, number)| number);
        let texture = |((id, keeps_holes), _)| Texture::new(grid.picture(id), keeps_holes);
        let sky = grid.sky.map(|id| grid.picture(id).clone());
        let tops = features.iter().map(|feature| feature.reach().1);
        let bare_site = |form| Site {
            form,
            features: 0..0,
        };
        let mut scene = Self {
            size,
            ring,
            cells,
            clearances: Vec::new(),
            sites: (0..forms.len() as u32).map(bare_site).collect(),
            forms,
            feature_lists: Vec::new(),
            top: tops.fold(in_cells(relief.top), f64::max),
            features,
            textures: wanted.into_par_iter().map(texture).collect(),
            sky: Texture::new(&sky.unwrap_or_else(Picture::blue_sky), false),
            levels: parts.levels.0.len(),
        };
        scene.list_features();
        scene.measure_clearances();
        scene
    }

    fn list_features(&mut self) {
        let mut pairs: Vec<(u32, u32)> = Vec::new();
        for (number, feature) in (0..).zip(&self.features) {
            let ([min, max], _) = feature.reach();
            let (first, end) = (min.floor().as_ivec2(), max.ceil().as_ivec2());
            let cells = (first.y..end.y).flat_map(|y| (first.x..end.x).map(move |x| [x, y]));
            let indices = cells.filter_map(|cell| self.index(cell));
            pairs.extend(indices.map(|index| (index as u32, number)));
        }
        pairs.sort_unstable();
        for run in pairs.chunk_by(|a, b| a.0 == b.0) {
            let (cell, first) = (&mut self.cells[run[0].0 as usize], self.feature_lists.len());
            self.feature_lists.extend(run.iter().map(|pair| pair.1));
            self.sites.push(Site {
                form: *cell,
                features: first as u32..self.feature_lists.len() as u32,
            });
            *cell = self.sites.len() as u32 - 1;
        }
    }

    /// Marks the cells that have an unlike neighbour, and spreads the distance from them in two
    /// sweeps (Rosenfeld and Pfaltz 1966).
    fn measure_clearances(&mut self) {
        let [width, height] = self.size.map(|side| side as usize);
        let shape = |site: &Site| site.features.is_empty().then(|| self.form(site).shape);
        let shapes: Vec<Option<u32>> = self.sites.iter().map(shape).collect();
        let mut clearances = vec![0_u8; width * height];
        let inner = clearances.par_chunks_mut(width).enumerate();
        inner.take(height - 1).skip(1).for_each(|(y, row)| {
            let shape = |x: usize, y: usize| shapes[self.cells[y * width + x] as usize];
            let mut alike = 0;
            for x in 0..width {
                let own = shape(x, y);
                let is_even = own.is_some() && shape(x, y - 1) == own && shape(x, y + 1) == own;
                alike = match is_even {
                    true if alike > 0 && shape(x - 1, y) == own => alike + 1,
                    _ => usize::from(is_even),
                };
                if alike >= 3 {
                    row[x - 1] = u8::MAX;
                }
            }
        });
        for _ in 0..2 {
            for index in width + 1..clearances.len() {
                let earlier = [1, width - 1, width, width + 1].map(|back| clearances[index - back]);
                let nearest = earlier.into_iter().min().unwrap_or(0);
                clearances[index] = clearances[index].min(nearest.saturating_add(1));
            }
            clearances.reverse();
        }
        self.clearances = clearances;
    }

    #[inline]
    fn index(&self, cell: [i32; 2]) -> Option<usize> {
        let [x, y] = cell.map(|at| at.wrapping_add(self.ring) as u32);
        (x < self.size[0] && y < self.size[1])
            .then(|| y as usize * self.size[0] as usize + x as usize)
    }

    /// Whether a cell is the grid's own, and not of the ring or beyond.
    pub fn holds(&self, cell: [i32; 2]) -> bool {
        (0..2).all(|axis| (0..self.size[axis] as i32 - 2 * self.ring).contains(&cell[axis]))
    }

    #[inline]
    pub fn site(&self, cell: [i32; 2]) -> Option<&Site> {
        Some(&self.sites[self.cells[self.index(cell)?] as usize])
    }

    #[inline]
    pub fn clearance(&self, cell: [i32; 2]) -> u8 {
        self.index(cell).map_or(0, |index| self.clearances[index])
    }

    #[inline]
    pub fn form(&self, site: &Site) -> &Form {
        &self.forms[site.form as usize]
    }

    pub fn features(&self, site: &Site) -> impl Iterator<Item = &Feature> {
        let list = &self.feature_lists[site.features.start as usize..site.features.end as usize];
        list.iter().map(|&number| &self.features[number as usize])
    }
}
