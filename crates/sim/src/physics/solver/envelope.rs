//! Cholesky's method on the envelope of a sparse matrix of 6 × 6 blocks (George and Liu 1981).

use super::{Row, Six};

/// The lower triangle of a symmetric matrix, with each row kept from its first entry on.
pub struct Envelope {
    /// Each body's place in the order of elimination.
    places: Vec<usize>,
    /// For each row: its first column, and where its entries begin.
    spans: Vec<(usize, usize)>,
    entries: Vec<f64>,
}

/// Reverse Cuthill-McKee from the best connected body: a chain becomes a band, and a deck comes
/// after all that stands on it. Body 0 has no place.
fn order(rows: &[Row], bodies: usize) -> (Vec<usize>, Vec<Vec<usize>>) {
    let mut links = vec![Vec::new(); bodies];
    for [a, b] in rows.iter().map(|row| row.bodies) {
        if a != 0 && b != 0 && links[a].last() != Some(&b) {
            links[a].push(b);
            links[b].push(a);
        }
    }
    let hub = (1..bodies).max_by_key(|&body| links[body].len());
    let (mut places, mut queue, mut next) = (vec![usize::MAX; bodies], Vec::new(), 0);
    for start in hub.into_iter().chain(1..bodies) {
        queue.push(start);
        while let Some(&body) = queue.get(next) {
            next += 1;
            if places[body] == usize::MAX {
                places[body] = 0;
                queue.extend(&links[body]);
            } else {
                queue[next - 1] = 0;
            }
        }
    }
    let reached = queue.into_iter().filter(|&body| body != 0);
    for (place, body) in reached.rev().enumerate() {
        places[body] = place;
    }
    (places, links)
}

impl Envelope {
    /// With the multiplications that one [`Self::solve`] takes; `None` if those are over `most`.
    pub fn new(rows: &[Row], bodies: usize, most: usize) -> Option<(Self, usize)> {
        let (places, links) = order(rows, bodies);
        let mut firsts = vec![0; bodies - 1];
        for body in 1..bodies {
            let linked = links[body].iter().map(|&other| places[other]);
            firsts[places[body]] = 6 * linked.fold(places[body], usize::min);
        }
        let (mut spans, mut length, mut work) = (Vec::new(), 0, 80 * rows.len());
        for row in 0..6 * firsts.len() {
            let first = firsts[row / 6];
            spans.push((first, length));
            length += row + 1 - first;
            work += (first..row)
                .map(|column| column - first.max(firsts[column / 6]))
                .sum::<usize>();
            if work > most {
                return None;
            }
        }
        let entries = vec![0.0; length];
        Some((
            Self {
                places,
                spans,
                entries,
            },
            work,
        ))
    }

    fn index(&self, row: usize, column: usize) -> usize {
        let (first, start) = self.spans[row];
        start + column - first
    }

    pub fn set_identity(&mut self) {
        self.entries.fill(0.0);
        for row in 0..self.spans.len() {
            let diagonal = self.index(row, row);
            self.entries[diagonal] = 1.0;
        }
    }

    /// Adds the outer product of a row's Jacobian with itself.
    pub fn add(&mut self, row: &Row, stiffness: f64) {
        let sides = || (0..2).filter(|&side| row.bodies[side] != 0);
        for (one, other) in sides().flat_map(|one| sides().map(move |other| (one, other))) {
            let [down, across] = [one, other].map(|side| 6 * self.places[row.bodies[side]]);
            for i in (0..6).filter(|_| across <= down) {
                let (start, factor) = (
                    self.index(down + i, across),
                    stiffness * row.jacobians[one][i],
                );
                let width = if across == down { i + 1 } else { 6 };
                for j in 0..width {
                    self.entries[start + j] += factor * row.jacobians[other][j];
                }
            }
        }
    }

    /// Replaces `vector` by the inverse times it, and the matrix by its factor.
    pub fn solve(&mut self, vector: &mut [Six]) {
        let mut x = vec![0.0; self.spans.len()];
        for (body, six) in vector.iter().enumerate().skip(1) {
            x[6 * self.places[body]..][..6].copy_from_slice(six);
        }
        for row in 0..x.len() {
            for column in self.spans[row].0..=row {
                let from = self.spans[row].0.max(self.spans[column].0);
                let [own, other] = [row, column]
                    .map(|line| &self.entries[self.index(line, from)..][..column - from]);
                let known: f64 = own.iter().zip(other).map(|(a, b)| a * b).sum();
                let index = self.index(row, column);
                let rest = self.entries[index] - known;
                if column < row {
                    self.entries[index] = rest / self.entries[self.index(column, column)];
                    x[row] -= self.entries[index] * x[column];
                } else {
                    // No pivot of the identity plus squares is below 1, but for rounding.
                    self.entries[index] = rest.max(1.0).sqrt();
                    x[row] /= self.entries[index];
                }
            }
        }
        for row in (0..x.len()).rev() {
            x[row] /= self.entries[self.index(row, row)];
            for column in self.spans[row].0..row {
                x[column] -= self.entries[self.index(row, column)] * x[row];
            }
        }
        for (body, six) in vector.iter_mut().enumerate().skip(1) {
            six.copy_from_slice(&x[6 * self.places[body]..][..6]);
        }
    }
}
