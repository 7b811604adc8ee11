//! Keeps a heap from sinking into itself, by shock propagation (Guendelman, Bridson and Fedkiw 2003).
//!
//! A few sweeps cannot carry an impact through many layers. So the moves are corrected from the
//! ground up, with each layer taken as fixed for the next. No velocity changes.

use super::island::least_speed;
use super::patch::{Patch, Role};
use super::rigid::Rigid;
use crate::motion::Twist;
use glam::DMat3;

/// A body holds fast only under one of up to so many times its mass.
const BEARS: f64 = 4.0;
/// Metres a second by which a move may fall short.
const TOLERANCE: f64 = 0.01;
const SWEEPS: usize = 2;

/// How many patches lie between each rigid and scenery.
fn layers(rigids: &[Rigid], patches: &[Patch]) -> Vec<u32> {
    let first = |rigid: &Rigid| {
        if rigid.collider.is_none() {
            0
        } else {
            u32::MAX - 1
        }
    };
    let mut layers: Vec<u32> = rigids.iter().map(first).collect();
    let pairs: Vec<[usize; 2]> = patches.iter().map(|patch| patch.pair).collect();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for &[a, b] in &pairs {
            if layers[a].abs_diff(layers[b]) > 1 {
                let most = layers[a].min(layers[b]) + 1;
                (layers[a], layers[b], has_changed) =
                    (layers[a].min(most), layers[b].min(most), true);
            }
        }
    }
    layers
}

/// Changes what the rigids move by, and offers each that it changes.
pub fn part(rigids: &mut [Rigid], patches: &[Patch], seconds: f64, mut touched: impl FnMut(usize)) {
    let layers = layers(rigids, patches);
    let rank =
        |Patch { pair: [a, b], .. }: &Patch| (layers[*a].max(layers[*b]), layers[*a] != layers[*b]);
    let solid = patches
        .iter()
        .enumerate()
        .filter(|(_, patch)| !matches!(patch.role, Role::Tyres(_)));
    let mut order: Vec<_> = solid
        .map(|(index, patch)| (rank(patch), index as u32))
        .collect();
    order.sort_unstable();
    let inverse = |rigid: &Rigid| {
        rigid
            .collider
            .map_or(DMat3::ZERO, |own| own.inverse_inertia(rigid.rotation))
    };
    let inverses: Vec<DMat3> = rigids.iter().map(inverse).collect();

    for layer in order.chunk_by(|a, b| a.0.0 == b.0.0) {
        for &(_, index) in layer.iter().cycle().take(SWEEPS * layer.len()) {
            let Patch {
                pair: [a, b],
                manifold,
                ..
            } = &patches[index as usize];
            let Ok([one, other]) = rigids.get_disjoint_mut([*a, *b]) else {
                continue;
            };
            let gives = |own: usize, mass: f64, upper: usize, load: f64| {
                if layers[own] < layers[upper] && BEARS * mass >= load {
                    0.0
                } else {
                    1.0 / mass
                }
            };
            let gives = [
                gives(*a, one.mass, *b, other.mass),
                gives(*b, other.mass, *a, one.mass),
            ];
            for point in manifold.points() {
                let (normal, arms) = (manifold.normal, [point.at - one.at, point.at - other.at]);
                let speed = (one.moving.at(arms[0]) - other.moving.at(arms[1])).dot(normal);
                let short = least_speed(point.gap, seconds) - speed;
                if short < TOLERANCE {
                    continue;
                }
                let answer = |side: usize, index: usize| {
                    let angular = inverses[index] * arms[side].cross(normal);
                    Twist {
                        linear: normal,
                        angular,
                    } * gives[side]
                };
                let (first, second) = (answer(0, *a), answer(1, *b));
                let impulse = short / (first.at(arms[0]) + second.at(arms[1])).dot(normal);
                if impulse.is_finite() {
                    (one.moving, other.moving) = (
                        one.moving + first * impulse,
                        other.moving - second * impulse,
                    );
                    touched(*a);
                    touched(*b);
                }
            }
        }
    }
}
