//! Finds the impulses that satisfy a set of velocity constraints.
//!
//! Velocities are scaled by the square root of mass and inertia, so that kinetic energy is half
//! their squared length and one Jacobian both measures a constraint and applies its impulse. The
//! answer is the least change that satisfies every row.

mod envelope;
mod newton;

/// Metres a second by which a solved row may be off.
const TOLERANCE: f64 = 1e-5;
/// Beyond this ratio of masses, Gauss-Seidel needs too many sweeps.
const STIFF: f64 = 4.0;

/// Three linear parts, then three angular.
pub type Six = [f64; 6];

/// The impulses that a row may give.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Limit {
    /// Any, as in a joint.
    None,
    /// None below zero, as in a contact or a rope.
    Push,
    /// Up to this either way.
    Within(f64),
    /// Up to `factor` times the sum of `count` rows, which begin `back` rows before this one.
    Friction { back: u8, count: u8, factor: f64 },
}

/// One relative velocity that is to be brought to its target.
#[derive(Clone, Debug)]
pub struct Row {
    /// Indices into the masses. Body 0 stands for all that cannot be moved.
    pub bodies: [usize; 2],
    pub jacobians: [Six; 2],
    /// The velocity less its target, before any impulse.
    pub error: f64,
    /// A guess on the way in, and the answer on the way out.
    pub impulse: f64,
    pub limit: Limit,
    /// The impulse that changes the velocity by 1.
    mass: f64,
    /// Its inverse.
    give: f64,
}

#[inline]
pub fn dot(a: &Six, b: &Six) -> f64 {
    (a[0] * b[0] + a[2] * b[2] + a[4] * b[4]) + (a[1] * b[1] + a[3] * b[3] + a[5] * b[5])
}

impl Row {
    #[inline]
    pub fn new(bodies: [usize; 2], jacobians: [Six; 2], limit: Limit) -> Self {
        let [a, b] = &jacobians;
        let give = dot(a, a) + dot(b, b);
        Self {
            bodies,
            jacobians,
            error: 0.0,
            impulse: 0.0,
            limit,
            mass: if give > 0.0 { 1.0 / give } else { 0.0 },
            give,
        }
    }

    /// What changes of the bodies' velocities add to this row's.
    #[inline]
    pub fn gain(&self, changes: &[Six]) -> f64 {
        let ([a, b], [first, second]) = (self.bodies, &self.jacobians);
        dot(first, &changes[a]) + dot(second, &changes[b])
    }

    #[inline]
    pub fn apply(&self, impulse: f64, changes: &mut [Six]) {
        for (body, jacobian) in self.bodies.into_iter().zip(&self.jacobians) {
            for (change, part) in changes[body].iter_mut().zip(jacobian) {
                *change += part * impulse;
            }
        }
    }
}

/// The least and the most impulse of a row, with the others' as they stand.
#[inline]
fn bounds(rows: &[Row], index: usize) -> [f64; 2] {
    let most = match rows[index].limit {
        Limit::Push => return [0.0, f64::INFINITY],
        Limit::None => f64::INFINITY,
        Limit::Within(most) => most,
        Limit::Friction {
            back,
            count,
            factor,
        } => {
            let loads = &rows[index - usize::from(back)..][..count.into()];
            factor * loads.iter().map(|row| row.impulse).sum::<f64>()
        }
    };
    [-most, most]
}

/// Returns the change of each body's scaled velocity. `masses[0]` is not read. `effort` is the
/// most steps of Newton's method.
pub fn solve(rows: &mut [Row], masses: &[f64], effort: usize) -> Vec<Six> {
    let (least, most) = (masses[1..].iter()).fold((f64::MAX, 0.0_f64), |(least, most), &mass| {
        (least.min(mass), most.max(mass))
    });
    let is_stiff = most > STIFF * least || rows.iter().any(|row| row.limit == Limit::None);
    let guesses: Option<Vec<f64>> = is_stiff.then(|| rows.iter().map(|row| row.impulse).collect());

    let mut changes = warm_start(rows, masses.len());
    let sweeps = (2400 / rows.len().max(1)).clamp(6, 30);
    let is_solved = (0..sweeps).any(|_| sweep(rows, &mut changes) < TOLERANCE);
    let Some(guesses) = guesses.filter(|_| !is_solved) else {
        return changes;
    };
    newton::solve(rows, masses, &guesses, effort).unwrap_or_else(|| {
        _ = (0..3 * sweeps).any(|_| sweep(rows, &mut changes) < TOLERANCE);
        changes
    })
}

/// Applies the guesses, scaled down if they would add energy. No sweep adds any after that.
fn warm_start(rows: &mut [Row], bodies: usize) -> Vec<Six> {
    let (mut changes, mut work) = (vec![[0.0; 6]; bodies], 0.0);
    for row in rows.iter().filter(|row| row.impulse != 0.0) {
        row.apply(row.impulse, &mut changes);
        work += row.impulse * row.error;
    }
    let square: f64 = changes.iter().map(|change| dot(change, change)).sum();
    if square / 2.0 + work > 0.0 {
        let scale = (-work / square).max(0.0);
        rows.iter_mut().for_each(|row| row.impulse *= scale);
        (changes.as_flattened_mut().iter_mut()).for_each(|part| *part *= scale);
    }
    changes
}

/// One pass of projected Gauss-Seidel. Returns the largest correction, in metres a second.
fn sweep(rows: &mut [Row], changes: &mut [Six]) -> f64 {
    let (mut largest, mut pair) = (0.0, [0; 2]);
    // Rows of one pair come together, so its changes can stay in registers.
    let [mut one, mut other] = [[0.0; 6]; 2];
    for index in 0..rows.len() {
        let [least, most] = bounds(rows, index);
        let row = &mut rows[index];
        if most == 0.0 && row.impulse == 0.0 {
            continue;
        }
        if row.bodies != pair {
            (changes[pair[0]], changes[pair[1]], pair) = (one, other, row.bodies);
            (one, other) = (changes[pair[0]], changes[pair[1]]);
        }
        let [first, second] = &row.jacobians;
        let mut sums = [row.error, 0.0];
        for part in 0..6 {
            sums[part % 2] += first[part] * one[part] + second[part] * other[part];
        }
        let wanted = row.impulse - (sums[0] + sums[1]) * row.mass;
        let impulse = if wanted < least { least } else { wanted };
        let impulse = if impulse > most { most } else { impulse };
        let more = impulse - std::mem::replace(&mut row.impulse, impulse);
        for part in 0..6 {
            one[part] += first[part] * more;
            other[part] += second[part] * more;
        }
        let correction = more.abs() * row.give;
        largest = if correction > largest {
            correction
        } else {
            largest
        };
    }
    (changes[pair[0]], changes[pair[1]]) = (one, other);
    largest
}
