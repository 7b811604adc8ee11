//! Where in its map each part of a level comes from.

use crate::scene::{Scene, SideId};
use farlands_goldsrc::geometry::Winding;
use farlands_goldsrc::map::Map;

/// What only a level's source knows. It is empty for a level that was not built from one.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Origins {
    /// For each of the level's entities, its number in the map. Far models follow, and have none.
    pub entities: Vec<usize>,
    /// For each face.
    pub faces: Vec<SideOrigin>,
    /// The sides of the CLIP brushes, which leave no face, in map units.
    pub clips: Vec<Winding>,
}

/// A side of a brush, by numbers from 0 in file order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SideOrigin {
    /// In the map.
    pub entity: u32,
    /// In that entity.
    pub brush: u32,
    /// In that brush.
    pub side: u32,
}

impl Origins {
    pub(crate) fn new(scene: &Scene, sides: &[SideId]) -> Self {
        let face = |id: &SideId| {
            let place = &scene.brushes[id.brush as usize].place;
            SideOrigin {
                entity: place.entity.as_ref().map_or(0, |own| own.0 as u32),
                brush: place.brush.unwrap_or(0),
                side: id.side,
            }
        };
        let mut clips = Vec::new();
        for model in &scene.models {
            let brushes = scene.brushes[model.brushes.clone()].iter();
            let faces = (brushes.filter(|own| own.is_clip)).flat_map(|own| &own.shape.faces);
            let placed =
                |own: &Winding| Winding(own.0.iter().map(|at| at + model.origin).collect());
            clips.extend(faces.map(|face| placed(&face.winding)));
        }
        Self {
            entities: scene.entity_numbers.clone(),
            faces: sides.iter().map(face).collect(),
            clips,
        }
    }

    /// Takes the faces and the CLIP brushes from those of an `earlier` map that has the brushes of `map`.
    pub fn inherit(&mut self, of_earlier: &Self, earlier: &Map, map: &Map) {
        let owners = |map: &Map| -> Vec<u32> {
            let numbered = (0..).zip(&map.entities);
            let owners = numbered.filter(|(_, entity)| !entity.brushes.is_empty());
            owners.map(|(number, _)| number).collect()
        };
        let (old, new) = (owners(earlier), owners(map));
        let renumbered = |side: &SideOrigin| {
            let rank = old.binary_search(&side.entity).ok();
            SideOrigin {
                entity: rank.and_then(|rank| new.get(rank).copied()).unwrap_or(0),
                ..*side
            }
        };
        self.faces = of_earlier.faces.iter().map(renumbered).collect();
        self.clips.clone_from(&of_earlier.clips);
    }
}
