//! What spends each of the engine's limits, and what would save some.

mod clipnodes;
mod drawing;
mod light;
mod remedy;

pub use remedy::Remedy;

use crate::base::place::{Place, coordinates};
use crate::base::progress::Report;
use crate::geometry::{Geometry, Inputs};
use crate::scene::{Model, Scene};
use farlands_goldsrc::limits::{Resource, Target, Usage};
use farlands_goldsrc::{Entity, printable};
use glam::DVec3;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt;

/// Map units along the side of an area.
const AREA: f64 = 512.0;
/// Rows of a [`Breakdown`].
const MOST_SPENDERS: usize = 8;
/// What coarser textures save.
const FOLLOW_SCALE: [Resource; 3] = [
    Resource::Faces,
    Resource::WorldFaces,
    Resource::LightmapPages,
];
/// Those that grow as leaves are cut smaller.
const FOLLOW_LEAVES: [Resource; 5] = [
    Resource::Nodes,
    Resource::Leaves,
    Resource::WorldLeaves,
    Resource::Marksurfaces,
    Resource::VisBytes,
];

/// What spends some of a level's resources, and the cures.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Budget {
    /// A resource's breakdowns stand together.
    pub breakdowns: Vec<Breakdown>,
    /// A resource's cures stand together, the best first.
    pub cures: Vec<Cure>,
}

/// One way of dividing a resource among its spenders.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// What is spent.
    pub resource: Resource,
    /// What the spenders are: `hull`, `entity`, `area`, `brush`, `texture`, `class` or `style`.
    pub by: &'static str,
    /// What the amounts count; luxels, for lightmap pages.
    pub unit: &'static str,
    /// Over all spenders, listed or not.
    pub total: usize,
    /// The greatest few, in falling order.
    pub spenders: Vec<Spender>,
}

/// A row of a [`Breakdown`].
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Spender {
    /// Safe to print.
    pub name: String,
    /// In the map, from 1; 0 if it has none.
    pub line: u32,
    /// Its middle.
    pub position: Option<DVec3>,
    /// What it spends.
    pub amount: usize,
}

/// A change that would save some of a resource.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cure {
    /// What it saves.
    pub resource: Resource,
    /// What to do; safe to print.
    pub advice: String,
    /// How many it saves on this map, where that has been tried out.
    pub saves: Option<usize>,
}

/// A level that its engine would refuse.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overflow {
    /// Each limit that it is over.
    pub exceeded: Vec<Usage>,
    /// What spends them.
    pub budget: Budget,
    /// What [`Options::fit`](crate::Options::fit) has done.
    pub in_spite_of: Vec<Remedy>,
    /// What that would do, if it was not asked for and would make the level fit.
    pub would_fit_by: Vec<Remedy>,
    /// Whether [`Target::Xash3dBsp2`] would take it.
    pub would_fit_bsp2: bool,
}

impl fmt::Display for Overflow {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        for (index, usage) in self.exceeded.iter().enumerate() {
            let (name, used, limit) = (usage.resource.name(), usage.used, usage.fatal.unwrap_or(0));
            let joint = if index == 0 { "" } else { "; " };
            write!(
                f,
                "{joint}too many {name}: {used}, which is {} over the limit of {limit}",
                used - limit
            )?;
        }
        Ok(())
    }
}

impl fmt::Display for Spender {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        if let Some(position) = self.position {
            write!(f, " at {}", coordinates(position))?;
        }
        if self.line > 0 {
            write!(f, ", line {}", self.line)?;
        }
        Ok(())
    }
}

impl Budget {
    /// What [`Options::budget`](crate::Options::budget) asks for.
    pub(crate) const RESOURCES: [Resource; 6] = [
        Resource::Clipnodes,
        Resource::Faces,
        Resource::Marksurfaces,
        Resource::WorldLeaves,
        Resource::LightmapPages,
        Resource::Models,
    ];

    pub(crate) fn new(
        inputs: &Inputs,
        geometry: &Geometry,
        resources: impl Iterator<Item = Resource>,
        usage: &[Usage],
        report: Report,
    ) -> Self {
        let scale_would_cure = |resource: Resource| {
            FOLLOW_SCALE.contains(&resource)
                && usage
                    .iter()
                    .any(|own| own.resource == resource && own.share() > 1.0)
        };
        let target = inputs
            .options
            .target
            .filter(|_| FOLLOW_SCALE.into_iter().any(scale_would_cure));
        let scale_advice =
            target.and_then(|target| geometry.spreads.advice(target, Some(&geometry.bsp)));
        let (mut budget, mut done) = (Self::default(), Vec::new());
        for resource in resources {
            if done.contains(&resource) {
                continue;
            }
            done.push(resource);
            let (breakdowns, cures) = match resource {
                Resource::Clipnodes => (
                    clipnodes::breakdowns(inputs, geometry),
                    clipnodes::cures(inputs, geometry, report),
                ),
                Resource::LightBytes => {
                    let light = Self::of_light(&geometry.bsp);
                    (light.breakdowns, light.cures)
                }
                _ => drawing::account(&inputs.scene, geometry, resource),
            };
            budget.breakdowns.extend(
                breakdowns
                    .into_iter()
                    .filter(|breakdown| breakdown.total > 0),
            );
            let advice = scale_advice.clone().filter(|_| scale_would_cure(resource));
            budget.cures.extend(advice.map(|advice| Cure {
                resource,
                advice,
                saves: None,
            }));
            if let Some(size) = inputs
                .options
                .max_leaf_size
                .filter(|_| FOLLOW_LEAVES.contains(&resource))
            {
                let advice =
                    format!("raise --max-leaf-size (-maxnodesize) from {size}, or leave it out");
                budget.cures.push(Cure {
                    resource,
                    advice,
                    saves: None,
                });
            }
            budget.cures.extend(cures);
            if resource == Resource::LightmapPages && inputs.options.target == Some(Target::Xash3d)
            {
                budget.cures.push(Cure {
                    resource,
                    advice: "Xash3D has larger pages for players who set r_large_lightmaps 1"
                        .into(),
                    saves: None,
                });
            }
        }
        budget
    }
}

impl Breakdown {
    /// Sums amounts by their keys, and describes the keys that have most.
    fn new<K: Ord>(
        resource: Resource,
        by: &'static str,
        amounts: impl Iterator<Item = (K, usize)>,
        describe: impl Fn(K) -> Spender,
    ) -> Self {
        let sums = ranked(amounts);
        Self {
            resource,
            by,
            unit: resource.name(),
            total: sums.iter().map(|(_, amount)| amount).sum(),
            spenders: sums
                .into_iter()
                .take(MOST_SPENDERS)
                .map(|(key, amount)| Spender {
                    amount,
                    ..describe(key)
                })
                .collect(),
        }
    }

    fn by_area(resource: Resource, amounts: impl Iterator<Item = (DVec3, usize)>) -> Self {
        let cubes =
            amounts.map(|(point, amount)| ((point / AREA).floor().as_ivec3().to_array(), amount));
        Self::new(resource, "area", cubes, |cube: [i32; 3]| Spender {
            position: Some((glam::IVec3::from_array(cube).as_dvec3() + 0.5) * AREA),
            ..Spender::named(format!("the {AREA}-unit cube"))
        })
    }
}

/// Each key with the sum of its amounts, the greatest first.
fn ranked<K: Ord>(amounts: impl Iterator<Item = (K, usize)>) -> Vec<(K, usize)> {
    let mut sums: BTreeMap<K, usize> = BTreeMap::new();
    amounts.for_each(|(key, amount)| *sums.entry(key).or_default() += amount);
    let mut sums: Vec<(K, usize)> = sums.into_iter().filter(|(_, sum)| *sum > 0).collect();
    sums.sort_by_key(|(_, sum)| Reverse(*sum));
    sums
}

impl Spender {
    fn named(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    fn entity(place: &Place, keys: &Entity, position: DVec3) -> Self {
        let name = keys
            .get("targetname")
            .map(|name| format!(" \"{}\"", printable(name)));
        Self {
            line: place.line,
            position: place
                .entity
                .as_ref()
                .is_some_and(|(index, _)| *index > 0)
                .then_some(position),
            ..Self::named(format!("{place}{}", name.unwrap_or_default()))
        }
    }

    fn brush(scene: &Scene, index: usize) -> Self {
        let place = &scene.brushes[index].place;
        let name = Place {
            position: None,
            ..place.clone()
        };
        Self {
            line: place.line,
            position: place.position.map(|point| point.as_dvec3()),
            ..Self::named(name.to_string())
        }
    }

    fn model(model: &Model, bounds: [glam::Vec3; 2]) -> Self {
        Self::entity(
            &model.place,
            &model.keys,
            model.origin + bounds[0].midpoint(bounds[1]).as_dvec3(),
        )
    }
}
