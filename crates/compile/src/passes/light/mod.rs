//! Light: from a BSP's geometry and entities to its lightmaps.

mod bake;
mod borrow;
mod bounce;
mod bunches;
mod copy;
mod crowding;
mod culling;
mod direct;
mod emitters;
mod falloff;
mod keys;
mod layers;
mod lightmaps;
mod luxels;
mod mesh;
mod occlusion;
mod options;
mod perches;
mod polygon;
mod rays;
mod samples;
mod space;
mod spots;
mod surfaces;
mod tone;

pub use bake::undo as undo_baking;
pub use keys::{StudioModels, TextureLights};
pub use options::{LightOptions, LightQuality, Occlusion};

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::place::Place;
use crate::base::progress::{self, Progress, Report};
use bunches::Bunches;
use culling::Suns;
use emitters::Emitter;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::Map;
use farlands_goldsrc::{Contents, Texture};
use glam::Vec4;
use keys::{Body, EntityList, Lamps, Material, Prop, SurfaceLights};
use lightmaps::Lightmap;
use mesh::Mesh;
use options::Settings;
use polygon::Aabb;
use rays::Obstacles;
use samples::Samples;
use space::Space;
use surfaces::Surface;
use tone::Tone;

/// Everything that light falls on or is stopped by.
#[derive(Clone, Copy)]
struct Scenery<'a> {
    bsp: &'a Bsp,
    settings: &'a Settings,
    tone: &'a Tone,
    bodies: &'a [Body],
    materials: &'a [Material<'a>],
    mesh: &'a Mesh<'a>,
    props: &'a [Prop],
    space: &'a Space<'a>,
    obstacles: &'a Obstacles<'a>,
}

/// Fills in the BSP's lighting. `textures` are the BSP's own, with their pixels where those are
/// known. `source` is its map, if that is at hand, with the number there of each of its entities.
/// In a level that `is_open`, the void is sky. Returns how many faces give off light.
pub fn add_to(
    bsp: &mut Bsp,
    textures: &[Texture],
    source: Option<(&Map, &[usize])>,
    options: &LightOptions,
    is_open: bool,
    report: Report,
) -> Result<usize, Diagnostic> {
    let entities = crate::base::far_models::own_entities(bsp).to_vec();
    let (list, settings) = (
        EntityList::new(&entities, source, report),
        Settings::new(options),
    );
    let props = Prop::all(&list, &settings);
    let materials = Material::all(textures, &list, &settings);
    let bodies = Body::all(bsp, &list, &settings);
    let surfaces = Surface::all(
        bsp,
        &bodies,
        &materials,
        &SurfaceLights::read(&list, &settings),
        settings.given.translucent_depth,
    );
    let mut lamps = Lamps::read(&list, &settings);
    lamps.lamps.retain(|lamp| {
        let is_open = space::is_open(bsp, bsp.leaf_at(lamp.position.into()));
        if !is_open {
            list.at(lamp.entity).warn("origin", Problem::BuriedLight);
        }
        is_open
    });
    let emitting = surfaces.iter().filter(|own| own.emission.is_some()).count();
    let has_light = !lamps.lamps.is_empty()
        || !lamps.suns.is_empty()
        || emitting > 0
        || settings.ambient != [0.0; 3]
        || options.min_light > 0;
    let mut lightmaps = vec![Lightmap::default(); bsp.faces.len()];
    if has_light {
        let (mesh, obstacles) = rayon::join(
            || Mesh::new(bsp, &surfaces, &materials, &settings),
            || Obstacles::new(bsp, &surfaces, &bodies, &materials, &props, is_open),
        );
        let obstacles = obstacles.map_err(|error| {
            Diagnostic::new(Place::default(), Problem::DamagedBsp(error.to_string()))
        })?;
        let scenery = Scenery {
            bsp,
            settings: &settings,
            tone: &Tone::new(&settings),
            bodies: &bodies,
            materials: &materials,
            mesh: &mesh,
            props: &props,
            space: &Space::new(bsp, &bodies, &obstacles),
            obstacles: &obstacles,
        };
        lightmaps = shine(&scenery, &lamps, &list, report);
        copy::copy_light(&scenery, &list, &mut lightmaps);
    }
    let is_fullbright = lightmaps.iter().all(|lightmap| lightmap.layers.is_empty());
    let has_sky = is_open || bsp.leaves.iter().any(|leaf| leaf.contents == Contents::SKY);
    match lamps.suns.first().filter(|_| !has_sky) {
        Some(sun) => list
            .at(sun.entity)
            .warn("classname", Problem::SunWithoutSky { is_fullbright }),
        None if is_fullbright => list.warn(Problem::NoLight),
        None => {}
    }
    if !is_fullbright {
        let wanted = bake::wanted(bsp, &bodies, &list, textures);
        bake::bake(bsp, &wanted, textures, &mut lightmaps);
    }
    for body in bodies
        .iter()
        .filter(|body| body.owns_model && entities[body.entity].integer("zhlt_striprad") != 0)
    {
        body.faces
            .clone()
            .for_each(|face| lightmaps[face as usize].layers.clear());
    }
    lightmaps::store(bsp, &lightmaps);
    Ok(emitting)
}

fn shine(scenery: &Scenery, lamps: &Lamps, list: &EntityList, report: Report) -> Vec<Lightmap> {
    let (mut samples, emitters) = rayon::join(
        || Samples::place(scenery),
        || Bunches::new(Emitter::all(scenery)),
    );
    let perches = perches::add(scenery, &mut samples);
    let homes: Vec<Aabb> = lamps
        .suns
        .iter()
        .map(|sun| Aabb::at(list.at(sun.entity).origin()))
        .collect();
    let suns = Suns::new(scenery, &lamps.suns, &homes);
    let progress = Progress::begin(report, progress::Stage::DirectLight, samples.tiles.len());
    let mut light = direct::light(
        scenery,
        (&lamps.lamps, &suns),
        &emitters,
        &samples.tiles,
        &progress,
    );
    let probes = bounce::probes(scenery, &suns, &samples, &light, report);
    if scenery.settings.direct_scale != 1.0 {
        let groups = light
            .iter_mut()
            .flat_map(|tile| &mut tile.0)
            .flat_map(|layer| &mut layer.1.0);
        groups.for_each(|group| *group = group.scaled(Vec4::splat(scenery.settings.direct_scale)));
    }
    probes.add_to(scenery, &samples.tiles, &mut light);
    let mut lightmaps = lightmaps::lightmaps(scenery, &samples, &light, &perches, &list.corings());
    borrow::fill_bare_faces(scenery, &samples, &mut lightmaps);
    let glows = scenery.mesh.surfaces.iter().filter_map(|surface| {
        let emission = surface.emission?;
        Some((emission.entity, surface.middle, emission.style))
    });
    let sources: Vec<crowding::Source> = (lamps
        .lamps
        .iter()
        .map(|lamp| (lamp.entity, lamp.position, lamp.style)))
    .chain(
        lamps
            .suns
            .iter()
            .map(|sun| (sun.entity, list.at(sun.entity).origin(), sun.style)),
    )
    .chain(glows)
    .collect();
    crowding::warn(&lightmaps, &sources, list);
    lightmaps
}
