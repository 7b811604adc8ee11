//! Tells the mapper where a face has more light styles than the engine keeps.

use super::keys::{EntityList, Style};
use super::lightmaps::{Lightmap, brightest};
use crate::base::diagnostic::Problem;
use glam::Vec3A;
use std::collections::BTreeMap;

/// A lost style that changes no byte by this much will not be missed.
const NOTICEABLE: u8 = 12;
const MOST_WARNINGS: usize = 5;

/// A light's entity, position and style.
pub type Source = (usize, Vec3A, Style);

/// Warns once for each set of styles that meet, at the face where most is lost.
pub fn warn(lightmaps: &[Lightmap], sources: &[Source], list: &EntityList) {
    let mut worst: BTreeMap<Vec<Style>, (u8, &Lightmap, usize)> = BTreeMap::new();
    for lightmap in lightmaps {
        let loss = lightmap
            .lost()
            .first()
            .map_or(0, |layer| brightest(&layer.1));
        if loss >= NOTICEABLE {
            let mut styles: Vec<Style> = noticeable(lightmap).collect();
            styles.sort_unstable();
            let entry = worst.entry(styles).or_insert((loss, lightmap, 0));
            if loss > entry.0 {
                (entry.0, entry.1) = (loss, lightmap);
            }
            entry.2 += 1;
        }
    }
    let mut worst: Vec<(u8, &Lightmap, usize)> = worst.into_values().collect();
    worst.sort_by_key(|&(loss, ..)| !loss);
    for &(_, lightmap, faces) in worst.iter().take(MOST_WARNINGS) {
        let describe = |style: Style| {
            let of_style = sources.iter().filter(|source| source.2 == style);
            match of_style.min_by_key(|source| source.1.distance(lightmap.middle).to_bits()) {
                Some(source) => format!("style {style} of {}", list.at(source.0).description()),
                None => format!("style {style}"),
            }
        };
        let lights: Vec<String> = noticeable(lightmap).map(describe).collect();
        list.warn(Problem::TooManyStyles {
            at: lightmap.middle.as_dvec3(),
            faces,
            lights: lights.join(", ").into(),
        });
    }
}

fn noticeable(lightmap: &Lightmap) -> impl Iterator<Item = Style> + '_ {
    let layers = lightmap.layers.iter();
    layers
        .filter(|(style, luxels)| *style > 0 && brightest(luxels) >= NOTICEABLE)
        .map(|layer| layer.0)
}
