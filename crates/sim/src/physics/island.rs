//! Turns the patches and joints of bodies that touch into rows, and the answer into velocities.
//!
//! Each step is solved twice, as in RATTLE (Andersen 1983): once for a move that ends outside
//! everything, and once for the velocity after it. What pushes bodies out of each other is in the
//! first alone, so it adds no energy.

use super::patch::{Impulses, Patch, Role};
use super::rigid::Rigid;
use super::solver::{self, Limit, Row, Six, dot};
use crate::motion::Twist;
use crate::units::TICK;
use glam::{DMat3, DVec2, DVec3};

/// Metres of overlap that are left alone, so that what rests stays in touch.
const SLOP: f64 = 2e-4;
/// The share of a deeper overlap that is undone in a tick, and the most metres a second for it.
const PARTING: [f64; 2] = [0.4, 3.0];
/// Metres. A point that ends its move this near has arrived.
pub const ARRIVED: f64 = 2e-3;
/// Metres a second. A slower meeting is no impact, and does not bounce.
const IMPACT: f64 = 0.5;

#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Move,
    /// For a heap: one velocity, for the move and after it. It parts nothing.
    Both,
    /// With whether the tick ends here, so that its second kick is due.
    Velocity(bool),
}

/// The least speed at which a point is to leave, for a move of some seconds to end outside.
#[inline]
pub fn least_speed(gap: f64, seconds: f64) -> f64 {
    match gap > 0.0 {
        true => -gap / seconds,
        false => ((-gap - SLOP) * (PARTING[0] / TICK)).clamp(0.0, PARTING[1]),
    }
}

/// The rows of one solve.
pub struct Island<'r, 'a> {
    pub rigids: &'r [Rigid<'a>],
    pub pass: Pass,
    /// Seconds that the move lasts.
    pub seconds: f64,
    pub rows: Vec<Row>,
    /// For each rigid, its index below; 0 for one that has none.
    slots: &'r mut [usize],
    /// Each rigid, with what scales its impulses and torques into the solver's units.
    bodies: Vec<(usize, f64, DMat3)>,
    /// Each row that is to bounce, and how fast.
    bounces: Vec<(usize, f64)>,
}

/// One of a row's two rigids.
struct Side {
    slot: usize,
    scale: f64,
    turning: DMat3,
    at: DVec3,
    free: Twist,
}

impl Side {
    /// Its Jacobian, and its velocity by that.
    #[inline(always)]
    fn measure(&self, at: DVec3, way: Twist) -> (Six, f64) {
        let lever = (at - self.at).cross(way.linear) + way.angular;
        let (a, b) = (way.linear * self.scale, self.turning * lever);
        let speed = self.free.linear.dot(way.linear) + self.free.angular.dot(lever);
        ([a.x, a.y, a.z, b.x, b.y, b.z], speed)
    }
}

/// Where a patch's rows are.
struct Placed {
    first: usize,
    /// Bits for the points that have a row.
    points: u8,
    tangents: [DVec3; 2],
    /// Of the rows after the points': two of friction, one of twist and two of rolling, or fewer.
    others: usize,
}

impl<'r, 'a> Island<'r, 'a> {
    /// `slots` has a 0 for each rigid, and has again after [`Self::solve`].
    pub fn new(rigids: &'r [Rigid<'a>], slots: &'r mut [usize], pass: Pass, seconds: f64) -> Self {
        Self {
            rigids,
            pass,
            seconds,
            rows: Vec::new(),
            slots,
            bodies: vec![(usize::MAX, 0.0, DMat3::ZERO)],
            bounces: Vec::new(),
        }
    }

    fn slot(&mut self, index: usize) -> usize {
        let rigid = &self.rigids[index];
        if let (0, Some(collider)) = (self.slots[index], rigid.collider) {
            let scale = rigid.mass.sqrt().recip();
            let back = DMat3::from_quat((rigid.rotation * collider.axes).inverse());
            let turning = DMat3::from_diagonal(scale / collider.gyration) * back;
            self.slots[index] = self.bodies.len();
            self.bodies.push((index, scale, turning));
        }
        self.slots[index]
    }

    /// A rigid's velocity before this solve.
    pub fn free(&self, index: usize) -> Twist {
        let rigid = &self.rigids[index];
        match self.pass {
            Pass::Velocity(true) => rigid.velocity + rigid.kick,
            _ => rigid.velocity,
        }
    }

    /// A rigid's velocity without this tick's forces.
    fn start(&self, index: usize) -> Twist {
        self.rigids[index].velocity - self.rigids[index].fallen
    }

    /// Adds a row for the first of a pair's velocity over the second's: that of a point along
    /// `way.linear`, plus the spin about `way.angular`.
    pub fn row(&mut self, pair: [usize; 2], at: DVec3, way: Twist, limit: Limit) -> &mut Row {
        let sides = self.sides(pair);
        self.row_of(&sides, at, way, limit)
    }

    fn sides(&mut self, [one, other]: [usize; 2]) -> [Side; 2] {
        let mut side = |index: usize| {
            let slot = self.slot(index);
            let (_, scale, turning) = self.bodies[slot];
            Side {
                slot,
                scale,
                turning,
                at: self.rigids[index].at,
                free: self.free(index),
            }
        };
        [side(one), side(other)]
    }

    #[inline(always)]
    fn row_of(
        &mut self,
        [one, other]: &[Side; 2],
        at: DVec3,
        way: Twist,
        limit: Limit,
    ) -> &mut Row {
        let ((first, ahead), (second, behind)) =
            (one.measure(at, way), other.measure(at, way * -1.0));
        let (index, mut row) = (
            self.rows.len(),
            Row::new([one.slot, other.slot], [first, second], limit),
        );
        row.error = ahead + behind;
        self.rows.push(row);
        &mut self.rows[index]
    }

    /// The first of a pair's velocity over the second's, at a point.
    fn between(&self, pair: [usize; 2], at: DVec3, of: impl Fn(usize) -> Twist) -> DVec3 {
        let own = |index: usize| of(index).at(at - self.rigids[index].at);
        own(pair[0]) - own(pair[1])
    }

    /// The least speed at which a point is to leave; `None` if it touches nothing in this pass.
    fn target(&self, patch: &Patch, point: usize) -> Option<f64> {
        let (normal, own) = (patch.manifold.normal, patch.manifold.points()[point]);
        match (patch.role, self.pass) {
            (Role::Tyres(_), _) => None,
            // A jump leaves the ground within the tick, and must keep its speed.
            (Role::Feet(stride), _) if stride.dot(normal) > 0.1 => Some(stride.dot(normal)),
            (_, Pass::Move) => Some(least_speed(own.gap, self.seconds)),
            (_, Pass::Both) => Some(least_speed(own.gap.max(0.0), self.seconds)),
            (_, Pass::Velocity(_)) => {
                let has_borne = patch.impulses[0].loads[point] > 0.0;
                (own.gap < ARRIVED * if has_borne { 5.0 } else { 1.0 }).then_some(0.0)
            }
        }
    }

    fn add(&mut self, patch: &mut Patch) -> Placed {
        let (pair, normal) = (patch.pair, patch.manifold.normal);
        let known = patch.impulses[usize::from(self.pass != Pass::Move)];
        let of = |index: usize| {
            self.rigids[index]
                .collider
                .map_or(DVec2::ZERO, |own| DVec2::new(own.bounce, own.rolling))
        };
        let ([bounce, rolling], is_solids) = (
            of(pair[0]).max(of(pair[1])).to_array(),
            patch.role == Role::Solids,
        );
        let sides = self.sides(pair);
        let mut placed = Placed {
            first: self.rows.len(),
            points: 0,
            tangents: [DVec3::ZERO; 2],
            others: 0,
        };
        for index in 0..patch.manifold.points().len() {
            let at = patch.manifold.points()[index].at;
            let Some(target) = self.target(patch, index) else {
                continue;
            };
            let row = self.row_of(&sides, at, Twist::along(normal), Limit::Push);
            (row.error, row.impulse) = (row.error - target, known.loads[index]);
            placed.points |= 1 << index;
            if row.error < -IMPACT && self.pass != Pass::Move {
                let closing = -self.between(pair, at, |own| self.start(own)).dot(normal);
                // In a heap, an impact goes on for many ticks.
                patch.is_impact = self.pass != Pass::Both;
                if is_solids && bounce > 0.0 && closing > IMPACT {
                    self.bounces
                        .push((self.rows.len() - 1, bounce * closing - target));
                }
            }
        }
        let count = placed.points.count_ones() as u8;
        if !matches!(patch.role, Role::Tyres(_)) && (count == 0 || patch.friction == 0.0) {
            return placed;
        }

        // Friction's first row lies along the slip, which makes its square limit act as a round one.
        let (centre, spread) = patch.centre();
        let stride = match patch.role {
            Role::Feet(stride) => stride,
            _ => DVec3::ZERO,
        };
        let slip = self.between(pair, centre, |index| self.free(index)) - stride;
        let slip = slip.reject_from_normalized(normal);
        let ahead = match slip.length_squared() > 1e-12 {
            true => slip.normalize(),
            false => normal.any_orthonormal_vector(),
        };
        placed.tangents = [ahead, normal.cross(ahead)];
        let limit = |rows: usize, metres: f64| match patch.role {
            Role::Tyres([grip, _]) => Limit::Within(grip * metres),
            _ => Limit::Friction {
                back: (rows - placed.first) as u8,
                count,
                factor: patch.friction * metres,
            },
        };
        for tangent in placed.tangents {
            let row = self.row_of(
                &sides,
                centre,
                Twist::along(tangent),
                limit(self.rows.len(), 1.0),
            );
            (row.error, row.impulse) =
                (row.error - stride.dot(tangent), known.friction.dot(tangent));
        }
        let twisting = match patch.role {
            Role::Tyres([_, reach]) => reach,
            // On one point, there is little to twist against.
            _ if count == 1 => rolling,
            _ => spread + rolling,
        };
        let rolling = if is_solids {
            rolling / patch.friction
        } else {
            0.0
        };
        let turns = [
            (normal, twisting),
            (ahead, rolling),
            (placed.tangents[1], rolling),
        ];
        for (axis, metres) in turns.into_iter().take_while(|turn| turn.1 > 0.0) {
            let row = self.row_of(
                &sides,
                centre,
                Twist::about(axis),
                limit(self.rows.len(), metres),
            );
            row.impulse = known.torque.dot(axis);
        }
        placed.others = self.rows.len() - placed.first - usize::from(count);
        placed
    }

    fn read(&self, placed: &Placed, normal: DVec3) -> Impulses {
        let (mut impulses, mut rows) = (Impulses::default(), self.rows[placed.first..].iter());
        for point in (0..4).filter(|point| placed.points >> point & 1 != 0) {
            impulses.loads[point] = rows.next().map_or(0.0, |row| row.impulse);
        }
        let [ahead, aside] = placed.tangents;
        let ways = [ahead, aside, normal, ahead, aside]
            .into_iter()
            .take(placed.others);
        for (index, (way, row)) in ways.zip(rows).enumerate() {
            *(if index < 2 {
                &mut impulses.friction
            } else {
                &mut impulses.torque
            }) += way * row.impulse;
        }
        impulses
    }

    /// Solves some patches, after any rows that have been added. Returns each rigid that took part,
    /// with the change of its velocity and the share of that which those earlier rows gave.
    pub fn solve(
        mut self,
        patches: &mut [Patch],
        chosen: &[usize],
        effort: usize,
    ) -> Vec<(usize, [Twist; 2])> {
        let earlier = self.rows.len();
        self.rows.reserve(6 * chosen.len());
        let placed: Vec<Placed> = chosen
            .iter()
            .map(|&own| self.add(&mut patches[own]))
            .collect();
        let mass = |body: &(usize, f64, DMat3)| self.rigids.get(body.0).map_or(0.0, |own| own.mass);
        let masses: Vec<f64> = self.bodies.iter().map(mass).collect();
        let mut changes = solver::solve(&mut self.rows, &masses, effort);
        if !self.bounces.is_empty() {
            self.bounce(
                chosen.iter().flat_map(|&own| patches[own].pair),
                (&masses, effort),
                &mut changes,
            );
        }
        for (&index, placed) in chosen.iter().zip(&placed) {
            let patch = &mut patches[index];
            patch.impulses[usize::from(self.pass != Pass::Move)] =
                self.read(placed, patch.manifold.normal);
        }
        let mut shares = vec![[0.0; 6]; masses.len()];
        (self.rows[..earlier].iter()).for_each(|row| row.apply(row.impulse, &mut shares));
        let twists = |slot: usize| {
            let (index, scale, turning) = self.bodies[slot];
            self.slots[index] = 0;
            let twist = |[a, b, c, d, e, f]: Six| Twist {
                linear: DVec3::new(a, b, c) * scale,
                angular: turning.transpose() * DVec3::new(d, e, f),
            };
            (index, [twist(changes[slot]), twist(shares[slot])])
        };
        (1..masses.len()).map(twists).collect()
    }

    /// Goes on from the dead stop towards the bounce, as far as the energy that was lost allows.
    /// Newton's rule alone can add energy when there is friction, or more than one point.
    fn bounce(
        &mut self,
        all: impl Iterator<Item = usize>,
        (masses, effort): (&[f64], usize),
        changes: &mut [Six],
    ) {
        let stopped: Vec<f64> = self.rows.iter().map(|row| row.impulse).collect();
        (self.bounces.iter()).for_each(|&(row, speed)| self.rows[row].error -= speed);
        let bounced = solver::solve(&mut self.rows, masses, effort);

        // Energy is counted as the heaviest of them sees it.
        let heaviest = all.max_by(|&a, &b| self.rigids[a].mass.total_cmp(&self.rigids[b].mass));
        let base = heaviest.unwrap_or_default();
        let (mut lost, mut slope, mut curve) = (0.0, 0.0, 0.0);
        for (slot, &(index, scale, turning)) in self.bodies.iter().enumerate().skip(1) {
            let scaled = |of: &dyn Fn(usize) -> Twist| {
                let a = self.between([index, base], self.rigids[index].at, of) / scale;
                let b = match turning.determinant() {
                    0.0 => DVec3::ZERO,
                    _ => turning.transpose().inverse() * (of(index).angular - of(base).angular),
                };
                [a.x, a.y, a.z, b.x, b.y, b.z]
            };
            let (before, stop) = (scaled(&|own| self.free(own)), changes[slot]);
            // It has not made all of the fall that has sped it up.
            let start = scaled(&|own| self.start(own));
            lost += (dot(&start, &start) - dot(&before, &before)) / 2.0;
            let more: Six = std::array::from_fn(|part| bounced[slot][part] - stop[part]);
            lost -= dot(&stop, &before) + dot(&stop, &stop) / 2.0;
            slope += dot(&more, &before) + dot(&more, &stop);
            curve += dot(&more, &more);
        }
        let root = (slope * slope + 2.0 * curve * lost.max(0.0)).sqrt();
        let share = if curve > 0.0 {
            ((root - slope) / curve).min(1.0)
        } else {
            0.0
        };
        for (change, end) in (changes.as_flattened_mut().iter_mut()).zip(bounced.as_flattened()) {
            *change += (end - *change) * share;
        }
        for (row, stopped) in self.rows.iter_mut().zip(stopped) {
            row.impulse = stopped + (row.impulse - stopped) * share;
        }
    }
}
