//! Faults that the brushes alone show.

use super::Scene;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::place::Place;
use crate::scene::hull_rules::HullSizes;

/// Map units. Past this an `f32` steps by more than 1/32, the gap that the engine keeps from walls.
const FURTHEST: f64 = 524_288.0;

/// Warns of what the choice of hulls will do in the game.
pub fn hull_choices(scene: &Scene, warn: &mut impl FnMut(Diagnostic)) {
    if scene.rules.sizes != HullSizes::default()
        || scene
            .brushes
            .iter()
            .any(|brush| brush.keys.shapes != [None; 3])
    {
        warn(Diagnostic::new(Place::default(), Problem::CustomHulls));
    }
    let large = scene.hull_2_users();
    if let ([place, rest @ ..], false) = (&large[..], scene.rules.built[1]) {
        warn(Diagnostic::new(
            (*place).clone(),
            Problem::HullNeeded {
                hull: 2,
                others: rest.len(),
            },
        ));
    }
}

/// Refuses a brush that a file cannot hold precisely enough.
pub fn precision(scene: &Scene) -> Result<(), Diagnostic> {
    for model in &scene.models {
        for brush in &scene.brushes[model.brushes.clone()] {
            let corners = [brush.shape.bounds.min, brush.shape.bounds.max];
            let reaches = corners.map(|corner| corner.abs().max((corner + model.origin).abs()));
            let reach = reaches[0].max(reaches[1]).max_element();
            if reach > FURTHEST {
                return Err(Diagnostic::new(
                    brush.place.clone(),
                    Problem::TooFarOut(reach.round()),
                ));
            }
        }
    }
    Ok(())
}
