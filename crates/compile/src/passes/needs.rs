//! What a level beyond ±4096 needs of the game that plays it.

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::far_models;
use crate::base::place::Place;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::classes::{self, FarTrouble};
use farlands_goldsrc::geometry::Bounds;
use farlands_goldsrc::{Contents, Entity, printable};
use glam::{DVec3, IVec3};

/// Map units. The stock game's edge, and its view distance.
const STOCK_REACH: f64 = 4096.0;
const VIEW_KEY: &str = "MaxRange";

/// What a level needs of its mod.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Needs {
    /// Map units from the origin, along any axis, to the furthest face, open space or entity.
    pub reach: f64,
    /// How many generated entities draw the world beyond ±32767.
    pub far_models: usize,
    /// Whether there is sky beyond ±32767, which engines draw only while the middle of the map is in view.
    pub has_far_sky: bool,
    /// Entities past ±4096 that a stock game removes or shows in the wrong place.
    pub lost: Vec<Outlier>,
    /// Entities whose sounds are past ±4096, where no engine message reaches.
    pub sounds: Vec<Outlier>,
    /// The same for explosions, sparks, gibs and decals.
    pub effects: Vec<Outlier>,
}

/// An entity past ±4096. Its text is safe to print.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outlier {
    /// Its `classname`.
    pub class: String,
    /// Its `targetname`.
    pub name: Option<String>,
    /// Its origin, or the middle of its brushes.
    pub position: DVec3,
}

/// The box round all that can be seen or entered, without the thickness of the outer walls.
fn open_bounds(bsp: &Bsp) -> Bounds {
    let world = bsp
        .models
        .first()
        .map_or(0..0, |_| far_models::world_faces(bsp));
    let corners = world.flat_map(|face| bsp.corners(&bsp.faces[face as usize]));
    let count = bsp
        .models
        .first()
        .map_or(0, |world| world.leaf_count as usize);
    let leaves = bsp.leaves.iter().skip(1).take(count);
    // These boxes are rounded outwards, and a file cuts them off.
    let open = leaves
        .filter(|leaf| ![Contents::SOLID, Contents::SKY].contains(&leaf.contents))
        .flat_map(|leaf| {
            let [low, high] = leaf
                .bounds
                .map(|corner| IVec3::from_array(corner).as_dvec3());
            let is_whole = low.abs().max(high.abs()).max_element() < f64::from(far_models::EDGE);
            Some([low + 1.0, high - 1.0])
                .filter(|_| is_whole)
                .into_iter()
                .flatten()
        });
    Bounds::of(corners.map(|corner| corner.as_dvec3()).chain(open))
}

fn reach_of(bounds: Bounds) -> f64 {
    if bounds.is_empty() {
        0.0
    } else {
        bounds.min.abs().max(bounds.max.abs()).max_element()
    }
}

impl Needs {
    /// The needs of any level that has passed [`Bsp::validate`].
    pub fn of(bsp: &Bsp) -> Self {
        let mut world = bsp.models.first().map_or(0..0, |world| world.faces.clone());
        let mut needs = Self {
            reach: reach_of(open_bounds(bsp)),
            far_models: far_models::generated_entities(bsp).len(),
            has_far_sky: world.any(|face| {
                far_models::is_sky(bsp, face as usize) && far_models::is_beyond(bsp, face as usize)
            }),
            lost: Vec::new(),
            sounds: Vec::new(),
            effects: Vec::new(),
        };
        bsp.entities
            .iter()
            .skip(1)
            .for_each(|entity| needs.add(bsp, entity));
        needs
    }

    /// The range to give the mod: the next power of two, from 4096.
    pub fn range(&self) -> f64 {
        self.reach.max(STOCK_REACH).log2().ceil().exp2()
    }

    /// Whether the stock game can play the level as it is.
    pub fn fits_stock_game(&self) -> bool {
        self.reach <= STOCK_REACH
    }

    fn add(&mut self, bsp: &Bsp, entity: &Entity) {
        let origin = entity
            .vector("origin")
            .filter(|origin| origin.is_finite())
            .unwrap_or_default();
        let model = entity.brush_model().and_then(|model| bsp.models.get(model));
        let middle = origin
            + model.map_or(DVec3::ZERO, |model| {
                model.bounds[0].midpoint(model.bounds[1]).as_dvec3()
            });
        self.reach = self.reach.max(origin.abs().max_element());
        for (trouble, list, position) in [
            (FarTrouble::Lost, &mut self.lost, origin),
            (FarTrouble::Sound, &mut self.sounds, middle),
            (FarTrouble::Effect, &mut self.effects, middle),
        ] {
            if position.abs().max_element() >= STOCK_REACH
                && classes::has_far_trouble(entity, trouble)
            {
                let (class, name) = (
                    printable(entity.class()),
                    entity.get("targetname").map(printable),
                );
                list.push(Outlier {
                    class,
                    name,
                    position,
                });
            }
        }
    }
}

/// Gives a level beyond ±4096 a view distance that spans it, or warns that its own does not.
pub(crate) fn set_view_distance(bsp: &mut Bsp, world: Place, warn: &mut impl FnMut(Diagnostic)) {
    let bounds = open_bounds(bsp);
    if reach_of(bounds) <= STOCK_REACH {
        return;
    }
    let needed = (bounds.max - bounds.min).length().ceil();
    // The game takes 0 for no key.
    match bsp.entities[0]
        .numbers(VIEW_KEY)
        .first()
        .filter(|&&own| own > 0.0)
    {
        None => bsp.entities[0].set(VIEW_KEY, needed.max(STOCK_REACH).to_string()),
        Some(&own) if own < needed => {
            warn(Diagnostic::new(world, Problem::ShortView { own, needed }));
        }
        Some(_) => {}
    }
}
