//! The world: cells, and what stands in and between them.

use crate::error::Problem;
use crate::picture::{Picture, PictureId};
use crate::sizes::{self, CELL};
use crate::things::{Door, Object, Spawn, ThinWall};
use rustc_hash::FxHashMap;

/// Marks on a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Flags {
    /// A door or a push wall stands here. [`Grid::add_door`] sets it.
    pub door: bool,
    /// It is no part of the level, and is filled in.
    pub void: bool,
    /// Nobody may enter it, though nothing is drawn.
    pub blocked: bool,
    /// The level ends here.
    pub exit: bool,
}

/// The slab over a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Ceiling {
    /// On its underside.
    pub picture: PictureId,
    /// Units from the ground to its underside.
    pub height: u16,
    /// Units from the ground to its top, which shows only under a sky.
    pub roof: u16,
}

impl Ceiling {
    const THICKNESS: u16 = 8;

    /// A thin slab with its underside at this height.
    pub fn new(picture: PictureId, height: u16) -> Self {
        Self {
            picture,
            height,
            roof: height.saturating_add(Self::THICKNESS),
        }
    }
}

/// One square of a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Cell {
    /// Units from the ground to the top of its wall; 0 if it has none.
    pub height: u16,
    /// On the ground, on top of its wall and on its roof.
    pub floor: PictureId,
    /// On the sides of its wall and its roof, by the [`Direction`](crate::Direction) each faces.
    pub walls: [PictureId; 4],
    /// `None` under the sky.
    pub ceiling: Option<Ceiling>,
    /// Its marks.
    pub flags: Flags,
}

impl Default for Cell {
    /// Bare ground under the sky.
    fn default() -> Self {
        Self {
            height: 0,
            floor: PictureId::FLOOR,
            walls: [PictureId::WALL; 4],
            ceiling: None,
            flags: Flags::default(),
        }
    }
}

impl Cell {
    /// The same cell with a wall that is one cell high, or reaches its ceiling.
    pub fn walled(self, walls: [PictureId; 4]) -> Self {
        Self {
            height: self.ceiling.map_or(CELL, |ceiling| ceiling.height),
            walls,
            ..self
        }
    }

    /// Whether its wall meets its ceiling.
    pub(crate) fn is_closed(&self) -> bool {
        self.ceiling
            .is_some_and(|ceiling| self.height >= ceiling.height)
    }

    /// Whether there is room to stand in it, short of climbing a whole wall.
    pub(crate) fn is_walkable(&self) -> bool {
        const PLAYER: u16 = 40;
        let has_headroom = |ceiling: Ceiling| ceiling.height.saturating_sub(self.height) >= PLAYER;
        !self.flags.void
            && !self.flags.blocked
            && self.ceiling.map_or(self.height < CELL, has_headroom)
    }
}

/// A world of square cells.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The level's title.
    pub name: String,
    /// A panorama from the zenith down to the horizon; `None` for plain blue.
    pub sky: Option<PictureId>,
    /// What stands all round the grid. With `None`, a wall does so only if the border is open.
    pub outside: Option<Cell>,
    /// Whether a map gets lamps wherever a ceiling has no light near it.
    pub fills_in_lamps: bool,
    size: [u32; 2],
    /// Indices into `kinds`, by rows.
    cells: Vec<u32>,
    /// Each cell that there has been, and how many there are now.
    kinds: Vec<(Cell, u32)>,
    kind_numbers: FxHashMap<Cell, u32>,
    pictures: Vec<Picture>,
    thin_walls: Vec<ThinWall>,
    doors: Vec<Door>,
    objects: Vec<Object>,
    spawn: Spawn,
}

impl Grid {
    /// The most cells in a grid.
    pub const MAX_CELLS: usize = sizes::MAX_CELLS;
    /// The most cells along a side.
    pub const MAX_SIDE: usize = sizes::MAX_SIDE;
    /// The most doors, thin walls and objects that a file may have in all.
    pub const MAX_THINGS: usize = 1 << 20;
    /// Units. The greatest height that a file may give.
    pub const MAX_HEIGHT: u16 = 64 * CELL;

    /// Bare ground under the sky, with the stock pictures and the spawn in the middle.
    pub fn new(width: usize, height: usize) -> Result<Self, Problem> {
        let sides = 1..=Self::MAX_SIDE;
        if !sides.contains(&width)
            || !sides.contains(&height)
            || width.saturating_mul(height) > Self::MAX_CELLS
        {
            return Err(Problem::Size { width, height });
        }
        let size = [width as u32, height as u32];
        Ok(Self {
            name: String::new(),
            sky: None,
            outside: None,
            fills_in_lamps: true,
            size,
            cells: vec![0; width * height],
            kinds: vec![(Cell::default(), size[0] * size[1])],
            kind_numbers: [(Cell::default(), 0)].into_iter().collect(),
            pictures: Picture::stock().into(),
            thin_walls: Vec::new(),
            doors: Vec::new(),
            objects: Vec::new(),
            spawn: Spawn::new(size.map(|side| side as i32 / 2), 0.0),
        })
    }

    /// Its width and its height, in cells.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    fn index(&self, [x, y]: [i32; 2]) -> Option<usize> {
        let [width, height] = self.size;
        ((x as u32) < width && (y as u32) < height)
            .then(|| y as usize * width as usize + x as usize)
    }

    /// The cell at `[x, y]`; `None` outside the grid.
    pub fn cell(&self, at: [i32; 2]) -> Option<&Cell> {
        self.kind_at(at).map(|kind| &self.kinds[kind].0)
    }

    /// Replaces a cell. Like the methods that add things, it does nothing outside the grid.
    pub fn set(&mut self, at: [i32; 2], cell: Cell) {
        let Some(index) = self.index(at) else { return };
        // Neighbours are mostly alike, and comparing is quicker than hashing.
        let before = self.cells[index.saturating_sub(1)];
        let kind = if self.kinds[before as usize].0 == cell {
            before
        } else {
            *self.kind_numbers.entry(cell).or_insert_with(|| {
                self.kinds.push((cell, 0));
                self.kinds.len() as u32 - 1
            })
        };
        self.kinds[self.cells[index] as usize].1 -= 1;
        self.kinds[kind as usize].1 += 1;
        self.cells[index] = kind;
    }

    /// Changes part of a cell.
    pub fn change(&mut self, at: [i32; 2], change: impl FnOnce(&mut Cell)) {
        if let Some(mut cell) = self.cell(at).copied() {
            change(&mut cell);
            self.set(at, cell);
        }
    }

    /// The place of every cell, by rows.
    pub fn places(&self) -> impl Iterator<Item = [i32; 2]> + use<> {
        let [width, height] = self.size.map(|side| side as i32);
        (0..height).flat_map(move |y| (0..width).map(move |x| [x, y]))
    }

    pub(crate) fn kind_at(&self, at: [i32; 2]) -> Option<usize> {
        self.index(at).map(|index| self.cells[index] as usize)
    }

    /// By [`Grid::kind_at`], each with its count of cells, which may be 0.
    pub(crate) fn kinds(&self) -> &[(Cell, u32)] {
        &self.kinds
    }

    /// The distinct cells that it has.
    pub(crate) fn distinct(&self) -> impl Iterator<Item = &Cell> + Clone {
        let used = self.kinds.iter().filter(|(_, count)| *count > 0);
        used.map(|(cell, _)| cell)
    }

    /// Keeps a picture for cells and things to name.
    pub fn add_picture(&mut self, picture: Picture) -> PictureId {
        self.pictures.push(picture);
        PictureId(self.pictures.len() as u32 - 1)
    }

    /// One of its pictures. An id from another grid may give the stock wall.
    pub fn picture(&self, id: PictureId) -> &Picture {
        let stock = &self.pictures[PictureId::WALL.index()];
        self.pictures.get(id.index()).unwrap_or(stock)
    }

    /// Puts a door in a cell, unless there is one already.
    pub fn add_door(&mut self, door: Door) {
        if self.cell(door.cell).is_some_and(|cell| !cell.flags.door) {
            self.change(door.cell, |cell| cell.flags.door = true);
            self.doors.push(door);
        }
    }

    /// Its doors and push walls. A door is known by its index here.
    pub fn doors(&self) -> &[Door] {
        &self.doors
    }

    /// Puts a thin wall on a side of a cell.
    pub fn add_thin_wall(&mut self, wall: ThinWall) {
        if self.cell(wall.cell).is_some() && wall.height > 0 {
            self.thin_walls.push(wall);
        }
    }

    /// Its thin walls.
    pub fn thin_walls(&self) -> &[ThinWall] {
        &self.thin_walls
    }

    /// Puts an object in the grid, and keeps its size within [`Object::MAX_SIZE`].
    pub fn add_object(&mut self, mut object: Object) {
        if object.position.is_finite() && self.cell(object.cell()).is_some() {
            object.size = object.size.map(|side| side.clamp(1, Object::MAX_SIZE));
            self.objects.push(object);
        }
    }

    /// Its objects.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// Where the player starts.
    pub fn spawn(&self) -> Spawn {
        self.spawn
    }

    /// Moves the spawn.
    pub fn set_spawn(&mut self, spawn: Spawn) {
        if self.cell(spawn.cell).is_some() && spawn.yaw.is_finite() {
            self.spawn = spawn;
        }
    }

    pub(crate) fn thing_count(&self) -> usize {
        self.doors.len() + self.thin_walls.len() + self.objects.len()
    }
}
