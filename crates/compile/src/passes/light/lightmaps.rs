//! Each face's lightmaps, as bytes, within the engine's four styles.

use super::Scenery;
use super::keys::Style;
use super::layers::{Glow, Layers};
use super::luxels::luxels;
use super::options::LightOptions;
use super::perches::Perches;
use super::rays::{LANES, Tracer};
use super::samples::Samples;
use super::surfaces::Role;
use farlands_goldsrc::bsp::Bsp;
use glam::Vec3A;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

pub const MOST_STYLES: usize = 4;
/// A style that changes no byte by this much is not worth the engine's time.
const FAINTEST_STYLE: u8 = 2;

pub type Luxels = Vec<[u8; 3]>;

#[derive(Clone, Default)]
pub struct Lightmap {
    /// Style 0 first, then the others from the brightest down; those past the fourth are lost.
    pub layers: Vec<(Style, Luxels)>,
    /// Where the face is while it is lit.
    pub middle: Vec3A,
}

pub fn brightest(luxels: &Luxels) -> u8 {
    luxels.as_flattened().iter().copied().max().unwrap_or(0)
}

impl Lightmap {
    pub fn lost(&self) -> &[(Style, Luxels)] {
        self.layers.get(MOST_STYLES..).unwrap_or_default()
    }
}

/// One for each of the BSP's faces.
pub fn lightmaps(
    scenery: &Scenery,
    samples: &Samples,
    light: &[Layers<Glow>],
    perches: &Perches,
    corings: &FxHashMap<Style, f32>,
) -> Vec<Lightmap> {
    let surfaces = scenery.mesh.surfaces;
    let of_role =
        |role: Role| (0..surfaces.len()).filter(move |&index| surfaces[index].role == role);
    let backs: FxHashMap<usize, usize> = of_role(Role::Behind)
        .map(|index| (surfaces[index].face, index))
        .collect();
    let lightmap = |tracer: &mut Tracer, index: usize| {
        let surface = &surfaces[index];
        let material = &scenery.materials[surface.material];
        let mut layers = luxels(scenery, samples, light, index, tracer);
        let count = surface.grid.size[0] * surface.grid.size[1];
        if let Some(&back) = backs.get(&surface.face) {
            let through = material.translucency;
            layers
                .0
                .iter_mut()
                .flat_map(|layer| &mut layer.1)
                .for_each(|luxel| *luxel *= 1.0 - through);
            for (style, behind) in luxels(scenery, samples, light, back, tracer).0 {
                add(layers.of(style), count, |luxel| behind[luxel] * through);
            }
        }
        for &(luxel, sample) in perches.get(&surface.face).into_iter().flatten() {
            for (style, glow) in &light[sample / LANES].0 {
                let layer = layers.of(*style);
                layer.resize(count, Vec3A::ZERO);
                layer[luxel] = layer[luxel].max(glow.lane(0));
            }
        }
        layers.0.retain(|(style, layer)| {
            corings
                .get(style)
                .is_none_or(|&least| layer.iter().any(|light| light.max_element() >= least))
        });
        if let Some(emission) = &surface.emission {
            add(layers.of(emission.style), count, |_| emission.own);
        }
        let floor = material
            .min_light
            .unwrap_or(scenery.bodies[surface.body].min_light)
            .min(255.0);
        let mut lightmap = Lightmap {
            layers: toned(&layers, |light| scenery.tone.bytes(light, floor)),
            middle: surface.middle,
        };
        add_noise(&mut lightmap, surface.face, &scenery.settings.given);
        (surface.face, lightmap)
    };
    let lit: Vec<usize> = of_role(Role::Lit).collect();
    let lit: Vec<(usize, Lightmap)> = lit
        .into_par_iter()
        .with_min_len(64)
        .map_init(|| scenery.obstacles.tracer(), lightmap)
        .collect();
    let mut all = vec![Lightmap::default(); scenery.bsp.faces.len()];
    lit.into_iter()
        .for_each(|(face, lightmap)| all[face] = lightmap);
    all
}

/// Only the steady light gets it, or each further style would add its own.
fn add_noise(lightmap: &mut Lightmap, face: usize, options: &LightOptions) {
    let [alike, apart] = [options.jitter, options.colour_jitter].map(Vec3A::from);
    let steady = lightmap
        .layers
        .first_mut()
        .filter(|layer| layer.0 == 0 && alike + apart != Vec3A::ZERO);
    let mut random = fastrand::Rng::with_seed(face as u64);
    for luxel in steady.into_iter().flat_map(|layer| &mut layer.1) {
        let [shared, r, g, b] = [(); 4].map(|()| random.f32() - 0.5);
        let noisy =
            Vec3A::from(luxel.map(f32::from)) + alike * shared + apart * Vec3A::new(r, g, b);
        *luxel = (noisy + 0.5).to_array().map(|channel| channel as u8);
    }
}

fn add(layer: &mut Vec<Vec3A>, count: usize, light: impl Fn(usize) -> Vec3A) {
    layer.resize(count, Vec3A::ZERO);
    layer
        .iter_mut()
        .enumerate()
        .for_each(|(luxel, sum)| *sum += light(luxel));
}

/// The engine adds bytes, so a style holds what it adds to the steady light's.
fn toned(layers: &Layers<Vec<Vec3A>>, tone: impl Fn(Vec3A) -> [u8; 3]) -> Vec<(Style, Luxels)> {
    let (steady, others) = (&layers.0[0].1, &layers.0[1..]);
    let base: Luxels = steady.iter().map(|&light| tone(light)).collect();
    let difference = |(style, layer): &(Style, Vec<Vec3A>)| {
        let luxel = |((&light, &steady), base): ((&Vec3A, &Vec3A), &[u8; 3])| {
            if light == Vec3A::ZERO {
                return [0; 3];
            }
            let both = tone(steady + light);
            [0, 1, 2].map(|channel| both[channel].saturating_sub(base[channel]))
        };
        (
            *style,
            layer.iter().zip(steady).zip(&base).map(luxel).collect(),
        )
    };
    let mut toned: Vec<(Style, Luxels)> = others.iter().map(difference).collect();
    toned.retain(|layer| brightest(&layer.1) >= FAINTEST_STYLE);
    toned.sort_by_cached_key(|(style, luxels)| (!brightest(luxels), *style));
    if brightest(&base) > 0 {
        toned.insert(0, (0, base));
    }
    toned
}

pub fn store(bsp: &mut Bsp, lightmaps: &[Lightmap]) {
    bsp.lighting.clear();
    for (face, lightmap) in bsp.faces.iter_mut().zip(lightmaps) {
        face.styles = [Style::MAX; MOST_STYLES];
        face.lightmap = if lightmap.layers.is_empty() {
            -1
        } else {
            bsp.lighting.len() as i32
        };
        for (slot, (style, luxels)) in face.styles.iter_mut().zip(&lightmap.layers) {
            *slot = *style;
            bsp.lighting.extend(luxels.as_flattened());
        }
    }
}
