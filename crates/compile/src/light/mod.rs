//! Light: from a BSP's geometry and entities to its lightmaps.

mod bake;
mod bounce;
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
mod options;
mod polygon;
mod rays;
mod samples;
mod space;
mod spots;
mod surfaces;
mod tone;

pub use bake::undo as undo_baking;
pub use keys::TextureLights;
pub use options::{LightOptions, LightQuality};

use crate::progress::{self, Progress, Report};
use crate::{Diagnostic, Options, Place, Problem};
use emitters::Emitter;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::map::Map;
use farlands_goldsrc::{Contents, Texture};
use glam::Vec4;
use keys::{Body, Cast, Lamps, Material, SurfaceLights};
use lightmaps::Lightmap;
use mesh::Mesh;
use options::Settings;
use rays::Obstacles;
use samples::Samples;
use space::Space;
use surfaces::Surface;
use tone::Tone;

/// Everything that light falls on or is stopped by.
#[derive(Clone, Copy)]
struct Stage<'a> {
    bsp: &'a Bsp,
    settings: &'a Settings,
    tone: &'a Tone,
    bodies: &'a [Body],
    materials: &'a [Material<'a>],
    mesh: &'a Mesh<'a>,
    space: &'a Space<'a>,
    obstacles: &'a Obstacles<'a>,
}

/// Fills in the BSP's lighting. `textures` are the BSP's own, with their pixels where those are
/// known. `source` is its map, if that is at hand, with the number there of each of its entities.
/// Returns how many faces give off light.
pub fn add_to(
    bsp: &mut Bsp,
    textures: &[Texture],
    source: Option<(&Map, &[usize])>,
    &Options {
        light: ref options,
        open: is_open,
        ..
    }: &Options,
    report: Report,
) -> Result<usize, Diagnostic> {
    let entities = crate::far::own_entities(bsp).to_vec();
    let (cast, settings) = (
        Cast::new(&entities, source, report),
        Settings::new(options, &entities),
    );
    cast.check_support();
    let materials = Material::all(textures, &cast, &settings);
    let bodies = Body::all(bsp, &cast, &settings);
    let surfaces = Surface::all(
        bsp,
        &bodies,
        &materials,
        &SurfaceLights::read(&cast, &settings),
    );
    let space = Space::new(bsp, &bodies);
    let mut lamps = Lamps::read(&cast, &settings);
    lamps.lamps.retain(|lamp| {
        let is_open = space.is_open(bsp.leaf_at(lamp.position.into()));
        if !is_open {
            cast.at(lamp.entity).warn("origin", Problem::BuriedLight);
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
            || Obstacles::new(bsp, &surfaces, &bodies, &materials, is_open),
        );
        let stage = Stage {
            bsp,
            settings: &settings,
            tone: &Tone::new(&settings),
            bodies: &bodies,
            materials: &materials,
            mesh: &mesh,
            space: &space,
            obstacles: &obstacles.map_err(|error| {
                Diagnostic::new(Place::default(), Problem::DamagedBsp(error.to_string()))
            })?,
        };
        lightmaps = shine(&stage, &lamps, &cast, report);
        copy::copy_light(&stage, &cast, &mut lightmaps);
    }
    let is_fullbright = lightmaps.iter().all(|lightmap| lightmap.layers.is_empty());
    let has_sky = is_open || bsp.leaves.iter().any(|leaf| leaf.contents == Contents::SKY);
    match lamps.suns.first().filter(|_| !has_sky) {
        Some(sun) => cast
            .at(sun.entity)
            .warn("classname", Problem::SunWithoutSky { is_fullbright }),
        None if is_fullbright => cast.warn(Problem::NoLight),
        None => {}
    }
    if !is_fullbright {
        let wanted = bake::wanted(bsp, &bodies, &cast, textures);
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

fn shine(stage: &Stage, lamps: &Lamps, cast: &Cast, report: Report) -> Vec<Lightmap> {
    let (samples, emitters) = rayon::join(|| Samples::place(stage), || Emitter::all(stage));
    let progress = Progress::begin(report, progress::Stage::DirectLight, samples.tiles.len());
    let mut light = direct::light(stage, lamps, &emitters, &samples.tiles, &progress);
    let probes = bounce::probes(stage, &lamps.suns, &samples, &light, report);
    if stage.settings.direct_scale != 1.0 {
        let groups = light
            .iter_mut()
            .flat_map(|tile| &mut tile.0)
            .flat_map(|layer| &mut layer.1.0);
        groups.for_each(|group| *group = group.scaled(Vec4::splat(stage.settings.direct_scale)));
    }
    probes.add_to(stage, &samples.tiles, &mut light);
    let lightmaps = lightmaps::lightmaps(stage, &samples, &light);
    let glows = stage.mesh.surfaces.iter().filter_map(|surface| {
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
            .map(|sun| (sun.entity, cast.at(sun.entity).origin(), sun.style)),
    )
    .chain(glows)
    .collect();
    crowding::warn(&lightmaps, &sources, cast);
    lightmaps
}
