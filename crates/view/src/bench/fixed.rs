//! The overlays that look the same from everywhere.

use super::shapes::{self, add_arrow, add_box, add_diamond, add_placed};
use super::{Notes, Overlay};
use crate::map::is_drawn;
use crate::sketch::Sketch;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{Contents, classes};
use glam::{DQuat, DVec3};
use std::collections::BTreeMap;
use std::sync::Arc;

pub const HULL_COLOURS: [[u8; 4]; 3] = [[255, 150, 30, 56], [255, 60, 200, 56], [40, 220, 255, 56]];
const TRIGGER: [u8; 4] = [255, 190, 40, 40];
const CLIP: [u8; 4] = [190, 70, 255, 56];
const FAULT: [u8; 4] = [255, 40, 40, 255];
const DOUBT: [u8; 4] = [255, 200, 0, 255];

/// A sketch, and the box that the eye must be outside of for it to be shown.
pub type Piece = (Arc<Sketch>, Bounds);

/// `has_models` says whether the entities that have a model or a sprite show that.
pub fn sketches(
    overlay: Overlay,
    site: u16,
    bsp: &Bsp,
    notes: &Notes,
    has_models: bool,
) -> Vec<Piece> {
    let mut pieces = Vec::new();
    let mut by_colour: BTreeMap<[u8; 4], Sketch> = BTreeMap::new();
    let mut draw = |colour: [u8; 4], add: &dyn Fn(&mut Sketch)| {
        add(by_colour
            .entry(colour)
            .or_insert_with(|| Sketch::in_site(site, colour)));
    };
    let entities = bsp.entities.iter().enumerate().skip(1);
    match (overlay, overlay.hull()) {
        (_, Some(hull)) => {
            let walls = shapes::surface(bsp, 0, hull, |own| own == Contents::SOLID);
            draw(HULL_COLOURS[hull - 1], &|sketch| {
                add_placed(sketch, &walls, DVec3::ZERO, DQuat::IDENTITY)
            });
        }
        (Overlay::Entities, _) => {
            for (index, entity) in entities {
                let has_look = notes
                    .decor
                    .looks
                    .binary_search_by_key(&index, |own| own.0)
                    .is_ok();
                let Some(bounds) = shapes::box_of(entity)
                    .filter(|_| !(has_models && has_look && is_drawn(entity)))
                else {
                    continue;
                };
                let ([red, green, blue], angles) = (shapes::colour_of(entity), entity.angles());
                let faces_somewhere = angles != DVec3::ZERO || bounds.size().z > 16.0;
                let ahead = DQuat::from_rotation_z(angles.y.to_radians())
                    * DVec3::X
                    * (bounds.size().x + 4.0);
                let add = |sketch: &mut Sketch| {
                    add_box(sketch, bounds);
                    if faces_somewhere {
                        add_arrow(sketch, bounds.centre(), bounds.centre() + ahead, 1.0);
                    }
                };
                // A player starts inside a spawn's box, which would tint all that they see.
                if classes::is_spawn(entity) {
                    let mut sketch = Sketch::in_site(site, [red, green, blue, 64]);
                    add(&mut sketch);
                    pieces.push((sketch.into(), bounds.grown(8.0)));
                } else {
                    draw([red, green, blue, 64], &add);
                }
            }
        }
        (Overlay::Triggers, _) => {
            for (_, entity) in entities.filter(|(_, own)| classes::is_invisible(own)) {
                if let Some(model) = entity
                    .brush_model()
                    .filter(|own| (1..bsp.models.len()).contains(own))
                {
                    let (sides, origin) =
                        (shapes::surface(bsp, model, 0, |_| true), entity.origin());
                    draw(TRIGGER, &|sketch| {
                        add_placed(sketch, &sides, origin.unwrap_or_default(), DQuat::IDENTITY)
                    });
                }
            }
        }
        (Overlay::Clips, _) => {
            let sides = notes
                .clips
                .clone()
                .unwrap_or_else(|| shapes::unexplained_walls(bsp));
            draw(CLIP, &|sketch| {
                add_placed(sketch, &sides, DVec3::ZERO, DQuat::IDENTITY)
            });
        }
        (Overlay::Findings, _) => {
            for &(point, _, is_fault) in &notes.findings {
                draw(if is_fault { FAULT } else { DOUBT }, &|sketch| {
                    sketch.is_on_top = true;
                    add_diamond(sketch, point, if is_fault { 14.0 } else { 10.0 });
                });
            }
        }
        _ => {}
    }
    pieces.extend(
        by_colour
            .into_values()
            .map(|own| (own.into(), Bounds::EMPTY)),
    );
    pieces
}
