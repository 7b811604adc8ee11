//! What one cube holds.

/// A point of the compass, in the order in which a block lists its sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Compass {
    West,
    East,
    North,
    South,
}

/// What a cube is to those in it. A street is a road cube over a cube whose lid shows asphalt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Kind {
    #[default]
    Air,
    Water,
    Road,
    Pavement,
    Field,
    Building,
    /// Types 6 and 7, which the game does not use.
    Unused,
}

/// The tilt of a lid, one of 44.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Slope(u8);

/// What one cube holds. A tile number of 0 means no face.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Block {
    type_map: u16,
    extension: u8,
    /// Side tiles, in the order of [`Compass`].
    pub sides: [u8; 4],
    /// The lid tile.
    pub lid: u8,
}

impl Compass {
    /// Every point.
    pub const ALL: [Self; 4] = [Self::West, Self::East, Self::North, Self::South];

    /// A step that way, in columns east and south.
    pub fn step(self) -> [i32; 2] {
        [[-1, 0], [1, 0], [0, -1], [0, 1]][self as usize]
    }

    /// The other way.
    pub fn opposite(self) -> Self {
        Self::ALL[self as usize ^ 1]
    }

    /// 0 for west and east, 1 for north and south.
    pub(crate) fn axis(self) -> usize {
        self as usize / 2
    }
}

impl Kind {
    /// Every kind, in the order of their numbers.
    pub const ALL: [Self; 7] = [
        Self::Air,
        Self::Water,
        Self::Road,
        Self::Pavement,
        Self::Field,
        Self::Building,
        Self::Unused,
    ];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        [
            "air", "water", "road", "pavement", "field", "building", "unused",
        ][self as usize]
    }
}

impl Slope {
    /// No tilt.
    pub const LEVEL: Self = Self(0);
    /// Each steepness, as its first number and the cubes that it takes to climb one level.
    const RAMPS: [(u8, u8); 3] = [(1, 2), (9, 8), (41, 1)];
    const RISES: [Compass; 4] = [Compass::North, Compass::South, Compass::West, Compass::East];

    /// From its number in a file; `None` past 44.
    pub fn new(number: u8) -> Option<Self> {
        (number <= 44).then_some(Self(number))
    }

    /// Part `step`, from 0 at the foot, of a ramp that climbs one level in 1, 2 or 8 cubes.
    pub fn ramp(rises: Compass, cubes: u8, step: u8) -> Option<Self> {
        let (first, _) = Self::RAMPS.into_iter().find(|ramp| ramp.1 == cubes)?;
        let way = Self::RISES.iter().position(|&way| way == rises)? as u8;
        (step < cubes).then(|| Self(first + way * cubes + step))
    }

    /// Its number in a file.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The lid's height above its cube's floor, in cubes, so far east and south across it.
    pub fn height(self, [east, south]: [f64; 2]) -> f64 {
        let (corner, [by_x, by_y]) = self.eighths();
        (f64::from(corner) + f64::from(by_x) * east + f64::from(by_y) * south) / 8.0
    }

    /// In eighths of a cube: the height of the north-west corner, and its gain east and south.
    pub(crate) fn eighths(self) -> (i32, [i32; 2]) {
        let Some((first, cubes)) = Self::RAMPS.into_iter().rfind(|ramp| ramp.0 <= self.0) else {
            return (8, [0; 2]);
        };
        let (way, step) = ((self.0 - first) / cubes, (self.0 - first) % cubes);
        let gain = 8 / i32::from(cubes);
        let gains = Self::RISES[usize::from(way)].step().map(|sign| sign * gain);
        let low = i32::from(step) * gain;
        (low - gains[0].min(0) - gains[1].min(0), gains)
    }
}

impl Block {
    /// A block with no faces.
    pub fn new(kind: Kind) -> Self {
        Self::default().with_kind(kind)
    }

    /// From its record in a file; `None` if the slope's number is past 44.
    pub fn from_bytes([low, high, extension, w, e, n, s, lid]: [u8; 8]) -> Option<Self> {
        Slope::new(high & 63).map(|_| Self {
            type_map: u16::from_le_bytes([low, high]),
            extension,
            sides: [w, e, n, s],
            lid,
        })
    }

    /// Its record in a file, with the bits for traffic and trains.
    pub fn to_bytes(self) -> [u8; 8] {
        let ([low, high], [w, e, n, s]) = (self.type_map.to_le_bytes(), self.sides);
        [low, high, self.extension, w, e, n, s, self.lid]
    }

    /// What it is to those in it.
    pub fn kind(self) -> Kind {
        Kind::ALL[usize::from(self.type_map >> 4 & 7).min(6)]
    }

    /// Whether its faces are see-through sheets, with all sides on its west and north planes.
    pub fn is_flat(self) -> bool {
        self.type_map & 0x80 != 0
    }

    /// The tilt of its lid.
    pub fn slope(self) -> Slope {
        Slope((self.type_map >> 8 & 63) as u8)
    }

    /// Quarter turns of its lid, clockwise from above.
    pub fn turns(self) -> u8 {
        (self.type_map >> 14) as u8
    }

    /// Which of its tile's four palettes the lid has; the later ones are shadows.
    pub fn shade(self) -> u8 {
        self.extension >> 3 & 3
    }

    /// Whether a side's picture is mirrored. Opposite sides always agree.
    pub fn is_mirrored(self, side: Compass) -> bool {
        self.extension & 0x40 >> side.axis() != 0
    }

    /// With another [`Block::kind`].
    pub fn with_kind(self, kind: Kind) -> Self {
        self.with_bits(4, 7, kind as u16)
    }

    /// As a flat.
    pub fn flattened(self) -> Self {
        self.with_bits(7, 1, 1)
    }

    /// With another [`Block::slope`].
    pub fn with_slope(self, slope: Slope) -> Self {
        self.with_bits(8, 63, slope.0.into())
    }

    /// With these side tiles.
    pub fn with_sides(self, sides: [u8; 4]) -> Self {
        Self { sides, ..self }
    }

    /// With this lid tile, turned by so many quarters.
    pub fn with_lid(self, lid: u8, turns: u8) -> Self {
        Self { lid, ..self }.with_bits(14, 3, turns.into())
    }

    /// With another [`Block::shade`].
    pub fn with_shade(mut self, shade: u8) -> Self {
        self.extension = self.extension & !0x18 | (shade & 3) << 3;
        self
    }

    /// With this side and its opposite mirrored.
    pub fn mirrored(mut self, side: Compass) -> Self {
        self.extension |= 0x40 >> side.axis();
        self
    }

    fn with_bits(mut self, shift: u32, mask: u16, value: u16) -> Self {
        self.type_map = self.type_map & !(mask << shift) | (value & mask) << shift;
        self
    }
}
