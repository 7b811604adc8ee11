//! The lattice that positions are rounded to, and the anchor that they are told from.
//!
//! Each frame has one lattice for all clients and all time. Moving an anchor therefore changes how a
//! position is written, and never what is read.

use crate::bits::{Reader, Writer};
use crate::error::Malformed;
use farlands_sim::{Frame, Position, Universe};

/// A cell is 2²¹ of a position's steps: 2⁻¹¹ m, or 1/52 of a map unit.
const CELL_BITS: u32 = 21;
/// Metres.
pub const CELL: f64 = 1.0 / (1 << (32 - CELL_BITS)) as f64;
/// An anchor stands on every 2¹⁷th cell, which is every 64 m.
const ANCHOR_BITS: u32 = 17;

pub type Triple = [i128; 3];

// Sums wrap, so that no number from a packet can overflow, and every difference can be undone.

pub fn plus(a: Triple, b: Triple) -> Triple {
    [0, 1, 2].map(|axis| a[axis].wrapping_add(b[axis]))
}

pub fn minus(a: Triple, b: Triple) -> Triple {
    [0, 1, 2].map(|axis| a[axis].wrapping_sub(b[axis]))
}

/// The lattice of space moves with the world, so that where the world is changes no bit.
#[derive(Clone, Copy, Debug)]
pub struct Lattice(Triple);

impl Lattice {
    pub fn of(universe: &Universe) -> Self {
        Self(universe.plan().offset.steps())
    }

    fn origin(self, frame: Frame) -> Triple {
        if frame == Frame::Space {
            self.0
        } else {
            [0; 3]
        }
    }

    pub fn cell(self, frame: Frame, position: Position) -> Triple {
        let steps = minus(position.steps(), self.origin(frame));
        plus(steps, [1 << (CELL_BITS - 1); 3]).map(|axis| axis >> CELL_BITS)
    }

    /// In a position's steps.
    pub fn point(self, frame: Frame, cell: Triple) -> Triple {
        plus(cell.map(|axis| axis << CELL_BITS), self.origin(frame))
    }

    /// Rounding may have crossed the edge of space, and stops there.
    pub fn position(self, frame: Frame, cell: Triple) -> Position {
        const EDGE: i128 = (1 << 126) - 1;
        let steps = self.point(frame, cell).map(|axis| axis.clamp(-EDGE, EDGE));
        Position::from_steps(steps).unwrap_or_default()
    }
}

/// A point near one client.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Anchor {
    pub frame: Frame,
    post: Triple,
}

impl Anchor {
    pub const FIRST: Self = Self {
        frame: Frame::Space,
        post: [0; 3],
    };

    /// Stays until the viewer is two posts away, so that pacing to and fro does not move it.
    pub fn following(self, frame: Frame, cell: Triple) -> Self {
        let post = plus(cell, [1 << (ANCHOR_BITS - 1); 3]).map(|axis| axis >> ANCHOR_BITS);
        let is_near = minus(post, self.post)
            .iter()
            .all(|gap| (-1..=1).contains(gap));
        if frame == self.frame && is_near {
            self
        } else {
            Self { frame, post }
        }
    }

    /// The cell that positions in a frame are told from. In another frame it is that one's origin.
    pub fn cell_in(self, frame: Frame) -> Triple {
        self.post_in(frame).map(|axis| axis << ANCHOR_BITS)
    }

    fn post_in(self, frame: Frame) -> Triple {
        if frame == self.frame {
            self.post
        } else {
            [0; 3]
        }
    }

    /// A position to its last bit, in steps from here.
    pub fn way_to(self, lattice: Lattice, frame: Frame, position: Position) -> Triple {
        minus(position.steps(), lattice.point(frame, self.cell_in(frame)))
    }

    pub fn reach(self, lattice: Lattice, frame: Frame, way: Triple) -> Result<Position, Malformed> {
        Position::from_steps(plus(way, lattice.point(frame, self.cell_in(frame))))
            .or(Err(Malformed))
    }

    pub fn write(self, base: Self, out: &mut Writer) {
        write_frame(self.frame, out);
        out.vector(minus(self.post, base.post_in(self.frame)));
    }

    pub fn read(base: Self, universe: &Universe, from: &mut Reader) -> Result<Self, Malformed> {
        let frame = read_frame(universe, from)?;
        let post = plus(from.vector()?, base.post_in(frame));
        Ok(Self { frame, post })
    }
}

pub fn write_frame(frame: Frame, out: &mut Writer) {
    let (kind, index) = match frame {
        Frame::Orbit(planet) => (1, planet),
        Frame::Ground(planet) => (2, planet),
        Frame::Site(site) => (3, site),
        _ => (0, 0),
    };
    out.put(kind, 2);
    out.number(index.into(), 0);
}

pub fn read_frame(universe: &Universe, from: &mut Reader) -> Result<Frame, Malformed> {
    let frame = match (from.take(2)?, from.count(0, u16::MAX.into())? as u16) {
        (1, planet) => Frame::Orbit(planet),
        (2, planet) => Frame::Ground(planet),
        (3, site) => Frame::Site(site),
        _ => Frame::Space,
    };
    universe.has_frame(frame).then_some(frame).ok_or(Malformed)
}
