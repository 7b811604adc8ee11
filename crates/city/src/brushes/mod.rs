//! A region of a city as a map: each cube gives pieces, pieces merge into boxes, and boxes
//! become brushes.

mod entities;
mod merge;
mod pieces;
mod shape;
mod textures;

use crate::mission::Section;
use crate::region::Frame;
use crate::style::Style;
use crate::volume::Volume;
use farlands_goldsrc::map::{Brush, Map, MapEntity};
use farlands_goldsrc::{Entity, Texture};
use pieces::{Layer, Owner};
use std::collections::BTreeMap;
use textures::Textures;

/// A map and its textures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Built {
    /// The brushes and entities. The world has no `wad` key yet.
    pub map: Map,
    /// Every texture that the map shows.
    pub textures: Vec<Texture>,
    /// Parked cars that were left out for being buried or over water, each where the files have it.
    pub stranded_cars: Vec<crate::coords::Point>,
}

/// Turns a frame's region into brushes, sealed under a sky. Objects, and those of a section of
/// missions, become entities. A tile that the style lacks comes out grey.
pub fn build(volume: &Volume, style: &Style, missions: Option<&Section>, frame: Frame) -> Built {
    let mut textures = Textures::new(style);
    let mut world = shape::shell(frame, &mut textures);
    let mut others: BTreeMap<Owner, Vec<Brush>> = BTreeMap::new();
    for layer in Layer::ALL {
        let pieces = pieces::Cutter::new(volume, frame.region());
        for merged in merge::merged(frame.region(), |cube| pieces.piece(layer, cube)) {
            let brush = shape::brush(&merged, frame, &mut textures);
            match merged.piece.body.owner {
                Owner::World => world.push(brush),
                owner => others.entry(owner).or_default().push(brush),
            }
        }
    }
    world.extend(shape::hints(frame));
    let keys = Entity::from_iter([
        ("classname", "worldspawn".to_string()),
        ("_city_region", frame.region().to_string()),
        ("_city_scale", frame.scale().to_string()),
    ]);
    let mut all = vec![MapEntity::new(keys, world)];
    all.extend(others.into_iter().map(|(owner, brushes)| {
        // The engine draws the holes of a texture only on an entity in this mode.
        let keys = [
            ("classname", owner.class()),
            ("rendermode", "4"),
            ("renderamt", "255"),
        ];
        MapEntity::new(Entity::from_iter(keys), brushes)
    }));
    let (points, stranded_cars) = entities::place(volume, missions, frame);
    all.extend(
        points
            .into_iter()
            .map(|keys| MapEntity::new(keys, Vec::new())),
    );
    Built {
        map: Map::new(all),
        textures: textures.painted(),
        stranded_cars,
    }
}
