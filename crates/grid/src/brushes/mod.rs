//! From a grid to a sealed, lit map.

mod cuboid;
mod entities;
mod lamps;
mod merge;
mod placement;
mod textures;
pub(crate) mod title;
mod world;

pub use placement::Placement;

use crate::grid::Grid;
use crate::relief::Relief;
use cuboid::Cuboid;
use farlands_goldsrc::map::{Map, MapEntity};
use farlands_goldsrc::{Entity, Texture};
use textures::Textures;

/// Choices for [`Grid::to_map`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MapOptions {
    /// Map units to a cell.
    pub scale: f64,
    /// Textures are made coarser until the map has about this many luxels, or they can be no more
    /// so.
    pub most_luxels: Option<f64>,
}

impl Default for MapOptions {
    fn default() -> Self {
        Self {
            scale: Placement::DEFAULT_SCALE,
            most_luxels: None,
        }
    }
}

/// A grid as a map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Brushwork {
    /// The brushes and entities. It has no `wad` key.
    pub map: Map,
    /// All that the brushes name.
    pub textures: Vec<Texture>,
    /// The area of its faces, in luxels; their lightmaps take somewhat more.
    pub luxels: f64,
    /// The name of each picture that was made coarser, and the texels along a cell that it has now.
    pub coarsened: Vec<(String, u32)>,
}

/// An entity whose brushes have no textures yet.
struct Part {
    keys: Entity,
    cuboids: Vec<Cuboid>,
}

impl Part {
    fn new(class: &str, keys: &[(&str, &str)], cuboids: Vec<Cuboid>) -> Self {
        let pairs = [("classname", class)].into_iter();
        Self {
            keys: pairs.chain(keys.iter().copied()).collect(),
            cuboids,
        }
    }
}

/// What each step of making a map looks at.
struct Site<'a> {
    grid: &'a Grid,
    relief: Relief,
    placement: Placement,
}

impl Grid {
    /// Builds it of brushes, where [`Placement::new`] says, with doors, a spawn and lights.
    pub fn to_map(&self, options: &MapOptions) -> Brushwork {
        let site = Site {
            grid: self,
            relief: Relief::of(self),
            placement: Placement::new(self, options.scale),
        };
        let lighting = lamps::lighting(&site);
        let mut parts = vec![site.world(), site.spawn()];
        parts.extend(site.doors());
        parts.extend(site.lattices());
        parts.extend(site.sprites());
        parts.extend(site.point_entities());
        parts.extend(lighting);
        let cuboids = parts.iter().flat_map(|part| &part.cuboids);
        let textures = Textures::new(self, cuboids, options.most_luxels);
        let entity = |part: Part| {
            let brush = |cuboid: &Cuboid| cuboid.brush(&site.placement, &textures);
            MapEntity::new(part.keys, part.cuboids.iter().map(brush).collect())
        };
        Brushwork {
            map: Map::new(parts.into_iter().map(entity).collect()),
            textures: textures.painted(),
            luxels: textures.luxels(),
            coarsened: textures.coarsened(),
        }
    }
}
