//! A direct solver, for joints and for light bodies between heavy ones.
//!
//! It is the method of multipliers (Hestenes 1969): each row is a stiff spring, Newton's method
//! finds where the springs balance, and their forces become the next round's preload. Every step
//! keeps momentum, however early it stops.

use super::envelope::Envelope;
use super::{Row, Six, TOLERANCE, bounds, dot};

/// Multiplications that one call may spend.
const BUDGET: usize = 30_000_000;
/// It is not worth starting with fewer steps than this in the budget.
const FEWEST_STEPS: usize = 20;
const ROUNDS: usize = 8;
/// A spring's stiffness, as a multiple of the heaviest mass. A round cuts the error by as much.
const STIFFNESS: f64 = 300.0;
/// The most that it may be of the lightest, which leaves an `f64` three digits.
const CONDITION: f64 = 3e12;

/// A row as a spring.
struct Spring {
    stiffness: f64,
    preload: f64,
    bounds: [f64; 2],
    /// The row's error, with the changes so far.
    error: f64,
}

impl Spring {
    /// Its impulse after some further gain, and whether that is within its bounds.
    fn impulse(&self, gain: f64) -> (f64, bool) {
        let ([least, most], wanted) = (
            self.bounds,
            self.preload - self.stiffness * (self.error + gain),
        );
        (wanted.max(least).min(most), least < wanted && wanted < most)
    }
}

/// `None` if the bodies are too many and too tangled; the rows are then left as they were.
pub fn solve(rows: &mut [Row], masses: &[f64], guesses: &[f64], effort: usize) -> Option<Vec<Six>> {
    let (mut matrix, work) = Envelope::new(rows, masses.len(), BUDGET / FEWEST_STEPS)?;
    let mut steps = (BUDGET / work).min(effort);
    let heaviest = masses[1..].iter().copied().fold(0.0, f64::max);
    let mut springs: Vec<Spring> = Vec::with_capacity(rows.len());
    for (row, &guess) in rows.iter_mut().zip(guesses) {
        let moved = row.bodies.into_iter().filter(|&body| body != 0);
        let lightest = moved.map(|body| masses[body]).fold(heaviest, f64::min);
        row.impulse = guess;
        springs.push(Spring {
            stiffness: row.mass * (STIFFNESS * heaviest / lightest).min(CONDITION),
            preload: 0.0,
            bounds: [0.0; 2],
            error: row.error,
        });
    }
    let mut changes = vec![[0.0; 6]; masses.len()];
    for round in 0..ROUNDS {
        for (index, spring) in springs.iter_mut().enumerate() {
            (spring.preload, spring.bounds) = (rows[index].impulse, bounds(rows, index));
        }
        while steps > 0 {
            steps -= 1;
            if descend(rows, &mut springs, &mut matrix, &mut changes) {
                break;
            }
        }
        let mut is_solved = round > 0;
        for (row, spring) in rows.iter_mut().zip(&springs) {
            row.impulse = spring.impulse(0.0).0;
            is_solved &= (row.impulse - spring.preload).abs() <= 0.1 * TOLERANCE * spring.stiffness;
        }
        if is_solved || steps == 0 {
            break;
        }
    }
    Some(changes)
}

/// One step of Newton's method. Returns whether it has arrived.
fn descend(
    rows: &[Row],
    springs: &mut [Spring],
    matrix: &mut Envelope,
    changes: &mut [Six],
) -> bool {
    let mut way: Vec<Six> = changes.iter().map(|six| six.map(|part| -part)).collect();
    matrix.set_identity();
    for (row, spring) in rows.iter().zip(&*springs) {
        let (impulse, is_within) = spring.impulse(0.0);
        row.apply(impulse, &mut way);
        if is_within {
            matrix.add(row, spring.stiffness);
        }
    }
    matrix.solve(&mut way);
    let gains: Vec<f64> = rows.iter().map(|row| row.gain(&way)).collect();
    let along = |other: &[Six]| way.iter().zip(other).map(|(a, b)| dot(a, b)).sum::<f64>();
    let length = line_search(springs, &gains, [along(changes), along(&way)]);
    let mut has_arrived = true;
    for (spring, gain) in springs.iter_mut().zip(gains) {
        let was_within = spring.impulse(0.0).1;
        spring.error += gain * length;
        has_arrived &= spring.impulse(0.0).1 == was_within;
    }
    for (change, part) in (changes.as_flattened_mut().iter_mut()).zip(way.as_flattened()) {
        *change += part * length;
    }
    has_arrived && (length - 1.0).abs() < 1e-3 || length == 0.0
}

/// How far along a way the energy is least. Its slope is piecewise linear and only rises.
fn line_search(springs: &[Spring], gains: &[f64], [start, rise]: [f64; 2]) -> f64 {
    if rise == 0.0 {
        return 0.0;
    }
    let (mut short, mut long, mut length) = (0.0, f64::INFINITY, 1.0);
    for _ in 0..60 {
        let (mut slope, mut curve) = (start + rise * length, rise);
        for (spring, gain) in springs.iter().zip(gains) {
            let (impulse, is_within) = spring.impulse(gain * length);
            slope -= impulse * gain;
            curve += f64::from(is_within) * spring.stiffness * gain * gain;
        }
        *(if slope < 0.0 { &mut short } else { &mut long }) = length;
        let next = length - slope / curve;
        if (next - length).abs() <= 1e-13 * length {
            break;
        }
        length = if short < next && next < long {
            next
        } else {
            (short + long.min(4.0 * length)) / 2.0
        };
    }
    length
}
