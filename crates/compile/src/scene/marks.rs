//! Where an entity says that it is.

use super::brush::Draft;
use super::keys::Source;
use super::material::Substance;
use super::shape::Shape;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use crate::base::place::Place;
use farlands_goldsrc::geometry::Bounds;
use glam::DVec3;

/// What an entity's keys, or its ORIGIN and BOUNDINGBOX brushes, say about where it is.
pub struct Marks {
    pub origin: Option<DVec3>,
    pub bounds: Option<Bounds>,
}

impl Marks {
    pub fn of(source: Source, drafts: &[Draft], findings: &mut Findings) -> Self {
        let is_placed = findings.keep(source.origin()).is_some();
        let corners = findings
            .keep(source.coordinates("zhlt_minsmaxs"))
            .unwrap_or_default();
        let bounds =
            (corners.len() == 6).then(|| Bounds::of(corners.chunks(3).map(DVec3::from_slice)));
        let mut marks = Self {
            origin: source.entity.keys.vector("origin").filter(|_| is_placed),
            bounds,
        };
        for (index, draft) in drafts.iter().enumerate() {
            let Some(Shape { bounds, .. }) = draft.shape else {
                continue;
            };
            let (kind, what, is_second) = match draft.substance {
                // Rounding first keeps arithmetic noise from tipping a whole number down.
                Ok(Substance::Origin) => (
                    "ORIGIN",
                    "origin",
                    marks
                        .origin
                        .replace(((bounds.centre() * 1e4).round() / 1e4).trunc())
                        .is_some(),
                ),
                Ok(Substance::BoundingBox) => {
                    let rounded = Bounds {
                        min: bounds.min.round(),
                        max: bounds.max.round(),
                    };
                    (
                        "BOUNDINGBOX",
                        "bounding box",
                        marks.bounds.replace(rounded).is_some(),
                    )
                }
                _ => continue,
            };
            let fault =
                |problem: Problem| Diagnostic::new(brush_place(source, index, draft), problem);
            if source.index == 0 || (source.is_group() && kind != "ORIGIN") {
                findings.error(fault(Problem::MisplacedBrush {
                    kind,
                    place: "in the world",
                    cure: "tie it to its entity, or delete it",
                }));
            } else if is_second {
                findings.error(fault(Problem::Twice(what)));
            }
        }
        marks
    }
}

pub fn brush_place(source: Source, brush: usize, draft: &Draft) -> Place {
    Place {
        line: source.entity.brushes[brush].line,
        brush: Some(brush as u32),
        position: draft.position,
        entity: Some(source.label()),
    }
}
