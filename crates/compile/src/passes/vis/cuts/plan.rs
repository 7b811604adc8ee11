//! Finds the best cut of a leaf, and of its halves in turn.

use super::stakes::{Eye, Onlooker, Stakes};
use crate::base::planes::PlaneRef;
use crate::passes::vis::leaves::Leaves;
use crate::passes::vis::slabs::{Glimpse, Slabs, WAYS};
use farlands_goldsrc::bsp::{self, Bsp};
use farlands_goldsrc::geometry::{Bounds, Cell, ON_PLANE, Plane, Split, Winding};
use glam::{DVec3, Vec4};
use std::array::from_fn;
use std::ops::Range;

/// Places that are tried along each way.
const STEPS: usize = 24;
/// Map units. No cut leaves a thinner piece.
const THINNEST: f32 = 4.0;
/// The share of faces that look towards an eye.
const FACING: f32 = 0.5;

/// A leaf, or a piece of one.
pub struct Part {
    pub bounds: Bounds,
    /// Sorted.
    pub faces: Vec<u32>,
    /// The sources that see the part that this was cut from, but not this.
    blind: Vec<u32>,
    pub cut: Option<Box<Cut>>,
}

pub struct Cut {
    pub plane: bsp::Plane,
    /// Weighted faces saved; no more than by the cut above.
    gain: f32,
    /// Front, then back.
    pub halves: [Part; 2],
}

/// Sums by kind: an amount for faces that look along each of the six axes, and one for eyes.
#[derive(Clone, Copy, Default)]
struct Amounts([Vec4; 2]);

impl Amounts {
    fn new(faces: [DVec3; 2], eyes: f32) -> Self {
        Self([
            faces[0].as_vec3().extend(eyes),
            faces[1].as_vec3().extend(0.0),
        ])
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        self.0 = from_fn(|half| self.0[half] + other.0[half]);
    }

    #[inline]
    fn dot(&self, other: &Self) -> f32 {
        (self.0[0] * other.0[0] + self.0[1] * other.0[1]).element_sum()
    }
}

/// A source's view into a leaf, and what it would save for each face and eye that left that view.
#[derive(Clone, Copy)]
struct View {
    source: u32,
    shape: Slabs,
    worth: Amounts,
}

/// The piece of a face that bounds a part.
#[derive(Clone)]
struct Wall {
    face: u32,
    winding: Winding,
    amounts: Amounts,
}

/// A part, with all that its cut is chosen by.
struct Piece {
    cell: Cell,
    shape: Slabs,
    views: Vec<View>,
    walls: Vec<Wall>,
    eyes: Vec<Eye>,
}

pub struct Planner<'a> {
    bsp: &'a Bsp,
    origin: DVec3,
    leaves: &'a Leaves,
    stakes: &'a Stakes,
    least_gain: f32,
}

impl<'a> Planner<'a> {
    pub fn new(
        bsp: &'a Bsp,
        origin: DVec3,
        leaves: &'a Leaves,
        stakes: &'a Stakes,
        least_gain: f32,
    ) -> Self {
        Self {
            bsp,
            origin,
            leaves,
            stakes,
            least_gain,
        }
    }

    /// `None` if no cut pays. Both lists are in the order of their sources.
    pub fn plan(
        &self,
        leaf: usize,
        glimpses: &[(u32, Glimpse)],
        onlookers: &[Onlooker],
    ) -> Option<Part> {
        let cell = self.leaves.cells[leaf]
            .as_ref()
            .filter(|_| !glimpses.is_empty())?;
        let (shape, bounds) = (self.leaves.shapes[leaf], cell.bounds());
        let (faces, eyes) = (
            self.bsp.faces_of(self.leaves.numbers[leaf]),
            &self.stakes.eyes[leaf],
        );
        let mut onlookers = onlookers.iter().peekable();
        let view = |&(source, glimpse): &(u32, Glimpse)| {
            while onlookers.next_if(|other| other.source < source).is_some() {}
            let other = onlookers.next_if(|other| other.source == source)?;
            // A wall that looks along an axis is at the leaf's near end, and is drawn from beyond that.
            let size = other.bounds.size().max(DVec3::ONE);
            let beyond = [other.bounds.max - bounds.min, bounds.max - other.bounds.min];
            let eyes = beyond.map(|length| {
                (length / size).clamp(DVec3::ZERO, DVec3::ONE) * f64::from(other.eyes)
            });
            Some(View {
                source,
                shape: glimpse.of(&shape),
                worth: Amounts::new(eyes, FACING * other.faces),
            })
        };
        let views: Vec<View> = glimpses.iter().filter_map(view).collect();
        let mut walls: Vec<Wall> = faces.iter().map(|&face| self.wall(face)).collect();

        let [mut worth, mut held] = [
            Amounts::default(),
            Amounts::new([DVec3::ZERO; 2], eyes.iter().map(|eye| eye.weight).sum()),
        ];
        views.iter().for_each(|view| worth.add(&view.worth));
        walls.iter().for_each(|wall| held.add(&wall.amounts));
        if worth.dot(&held) <= self.least_gain {
            return None;
        }
        walls.sort_by_key(|wall| wall.face);
        self.trim(&mut walls, cell);
        let piece = Piece {
            cell: cell.clone(),
            shape,
            views,
            walls,
            eyes: eyes.clone(),
        };
        Some(self.part(piece, Vec::new(), f32::MAX)).filter(|part| part.cut.is_some())
    }

    fn wall(&self, number: u32) -> Wall {
        let face = &self.bsp.faces[number as usize];
        let normal = self.bsp.plane_of(face).normal;
        let along = [normal, -normal].map(|normal| {
            normal.max(DVec3::ZERO) * normal * f64::from(self.stakes.shares[number as usize])
        });
        Wall {
            face: number,
            winding: self.bsp.winding(face),
            amounts: Amounts::new(along, 0.0),
        }
    }

    fn plane(&self, plane: PlaneRef) -> Plane {
        let stored = self.bsp.planes[plane.index() as usize].widened();
        if plane.is_flipped() {
            stored.flipped()
        } else {
            stored
        }
    }

    /// Takes from each wall what lies well outside its leaf.
    fn trim(&self, walls: &mut [Wall], cell: &Cell) {
        let mut tags: Vec<u32> = cell.tags().filter(|&tag| tag < Cell::BOX_TAGS).collect();
        tags.sort_unstable();
        tags.dedup();
        for side in tags.into_iter().map(|tag| self.plane(PlaneRef(tag))) {
            for wall in &mut *walls {
                if let Split::Both { back, .. } = wall.winding.split(&side, 4.0 * ON_PLANE) {
                    wall.winding = back;
                }
            }
        }
    }

    fn part(&self, piece: Piece, blind: Vec<u32>, most_gain: f32) -> Part {
        let cut = self.best_cut(&piece).and_then(|(gain, plane)| {
            let exact = plane.widened();
            let [Some(front), Some(back)] =
                [exact.flipped(), exact].map(|side| self.half(&piece, &side))
            else {
                return None;
            };
            let gain = gain.min(most_gain);
            let halves = [front, back].map(|(piece, blind)| self.part(piece, blind, gain));
            Some(Box::new(Cut {
                plane,
                gain,
                halves,
            }))
        });
        Part {
            bounds: piece.cell.bounds(),
            faces: piece.walls.iter().map(|wall| wall.face).collect(),
            blind,
            cut,
        }
    }

    /// What is behind a plane, and the sources that lose sight of it.
    fn half(&self, piece: &Piece, plane: &Plane) -> Option<(Piece, Vec<u32>)> {
        let cell = piece.cell.behind(plane, 0)?;
        let shape = Slabs::around(cell.corners().collect::<Vec<_>>().into_iter(), self.origin);
        let (mut views, mut blind) = (Vec::with_capacity(piece.views.len()), Vec::new());
        for view in &piece.views {
            if view.shape.touches(&shape) {
                views.push(*view)
            } else {
                blind.push(view.source)
            }
        }
        let wall = |wall: &Wall| match wall.winding.split(plane, ON_PLANE) {
            Split::Front => None,
            Split::Back | Split::Coplanar => Some(wall.clone()),
            Split::Both { back, .. } => Some(Wall {
                winding: back,
                ..*wall
            }),
        };
        let walls = piece.walls.iter().filter_map(wall).collect();
        let eyes = piece
            .eyes
            .iter()
            .filter(|eye| plane.distance(eye.at) < 0.0)
            .copied()
            .collect();
        Some((
            Piece {
                cell,
                shape,
                views,
                walls,
                eyes,
            },
            blind,
        ))
    }

    /// A cut saves, for each view that ends short of it, the faces and eyes that begin beyond it.
    fn best_cut(&self, piece: &Piece) -> Option<(f32, bsp::Plane)> {
        let (reaches, widths) = (piece.shape.reaches(), piece.shape.widths());
        let opposite = |way: usize| (way + WAYS / 2) % WAYS;
        let scales = widths.map(|width| STEPS as f32 / width);
        // For each way, by how many whole steps something falls short of the piece's end.
        let tally = |sums: &mut [[Amounts; STEPS]; WAYS], shape: &Slabs, amounts: &Amounts| {
            let own = shape.reaches();
            let steps: [usize; WAYS] = from_fn(|way| {
                ((reaches[way] - own[way]) * scales[way]).clamp(0.0, STEPS as f32 - 1.0) as u8
                    as usize
            });
            (0..WAYS).for_each(|way| sums[way][steps[way]].add(amounts));
        };
        let [mut worth, mut held] = [[[Amounts::default(); STEPS]; WAYS]; 2];
        for view in &piece.views {
            tally(&mut worth, &view.shape, &view.worth);
        }
        for wall in &piece.walls {
            tally(
                &mut held,
                &Slabs::around(wall.winding.0.iter().copied(), self.origin),
                &wall.amounts,
            );
        }
        for eye in &piece.eyes {
            tally(
                &mut held,
                &Slabs::around([eye.at].into_iter(), self.origin),
                &Amounts::new([DVec3::ZERO; 2], eye.weight),
            );
        }
        for sums in worth.iter_mut().chain(&mut held) {
            for step in (1..STEPS).rev() {
                let shorter = sums[step];
                sums[step - 1].add(&shorter);
            }
        }
        let mut best = (self.least_gain, None);
        for way in 0..WAYS / 2 {
            for step in 1..STEPS {
                let gain = worth[way][step].dot(&held[opposite(way)][STEPS - step])
                    + worth[opposite(way)][STEPS - step].dot(&held[way][step]);
                if gain > best.0 && step.min(STEPS - step) as f32 >= THINNEST * scales[way] {
                    best = (gain, Some((way, reaches[way] - step as f32 / scales[way])));
                }
            }
        }
        best.1
            .map(|(way, reach)| (best.0, stored(Slabs::plane(way, reach, self.origin))))
    }
}

fn stored(plane: Plane) -> bsp::Plane {
    let kind = plane
        .axis()
        .unwrap_or(3 + plane.normal.abs().max_position());
    bsp::Plane {
        normal: plane.normal.as_vec3(),
        dist: plane.dist as f32,
        kind: kind as i32,
    }
}

impl Part {
    /// With its pieces numbered from `start`, tells each source which of them it does not see, and
    /// returns the number after the last.
    pub fn unseen(&self, start: usize, tell: &mut impl FnMut(usize, Range<usize>)) -> usize {
        let end = match &self.cut {
            None => start + 1,
            Some(cut) => cut
                .halves
                .iter()
                .fold(start, |start, half| half.unseen(start, tell)),
        };
        self.blind
            .iter()
            .for_each(|&source| tell(source as usize, start..end));
        end
    }

    /// Those of its pieces, in order.
    pub fn add_bounds(&self, bounds: &mut Vec<Bounds>) {
        match &self.cut {
            None => bounds.push(self.bounds),
            Some(cut) => cut.halves.iter().for_each(|half| half.add_bounds(bounds)),
        }
    }

    fn gains(&self, gains: &mut Vec<f32>) {
        if let Some(cut) = &self.cut {
            gains.push(cut.gain);
            cut.halves.iter().for_each(|half| half.gains(gains));
        }
    }

    fn drop_cuts_up_to(&mut self, gain: f32) {
        self.cut.take_if(|cut| cut.gain <= gain);
        self.cut
            .iter_mut()
            .flat_map(|cut| &mut cut.halves)
            .for_each(|half| half.drop_cuts_up_to(gain));
    }
}

/// Drops the cuts that gain least, until there are no more than `most`. Returns a count that is
/// not passed.
pub fn keep_best(plans: &mut [Option<Part>], most: usize) -> usize {
    let mut gains = Vec::new();
    plans
        .iter()
        .flatten()
        .for_each(|plan| plan.gains(&mut gains));
    gains.sort_by(|a, b| b.total_cmp(a));
    if let Some(&gain) = gains.get(most) {
        plans
            .iter_mut()
            .flatten()
            .for_each(|plan| plan.drop_cuts_up_to(gain));
    }
    gains.len().min(most)
}
