//! The points at which light is worked out, in packets. Faces in one plane share their samples, so
//! no seam can show between them.

use super::Scenery;
use super::keys::AngularFade;
use super::options::{LightQuality, Settings};
use super::polygon::Aabb;
use super::rays::{LANES, NO_PROP, Packet, Quad, Tracer, Wide, widened};
use super::spots::{Placer, Spot, are_parted};
use super::surfaces::Role;
use glam::{Vec2, Vec3A};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// Samples along the longest side of a tile, at most.
const TILE_SIDE: f32 = 8.0;

/// Samples that lie close together.
pub struct Tile {
    pub packet: Packet,
    pub normals: Vec<Wide>,
    /// Whether all have the normal of their surface.
    pub is_flat: bool,
    /// One of the surfaces that it serves.
    pub surface: usize,
    pub fade: AngularFade,
    /// The prop that casts no shadow on it.
    pub ignored: u32,
}

/// A point of a surface's grid.
#[derive(Clone, Copy)]
pub struct Knot {
    /// Its tile times [`LANES`], plus its lane; `u32::MAX` if it has no sample.
    pub sample: u32,
    pub is_own: bool,
    pub is_in_place: bool,
    pub was_covered: bool,
    /// Bit 0: light passes between it and the next knot along s. Bit 1: the same along t.
    pub links: u8,
}

impl Knot {
    pub const DEAD: u32 = u32::MAX;
}

/// How knots lie among luxels.
#[derive(Clone, Copy)]
pub struct Lattice {
    /// Knots from one luxel to the next.
    pub fineness: usize,
    /// Knots beyond the outermost luxels.
    pub margin: usize,
}

impl Lattice {
    fn new(settings: &Settings) -> Self {
        let fineness = if settings.quality == LightQuality::Extra {
            3
        } else {
            1
        };
        let margin = (settings.given.blur * fineness as f32 / 2.0 - 0.501).ceil() as usize;
        Self { fineness, margin }
    }

    pub fn knots(&self, luxels: [usize; 2]) -> [usize; 2] {
        luxels.map(|count| (count - 1) * self.fineness + 1 + 2 * self.margin)
    }

    /// Whether luxels lie at one of `count` knots along a side.
    #[inline]
    fn is_luxel(&self, knot: usize, count: usize) -> bool {
        (self.margin..count - self.margin).contains(&knot)
            && (self.fineness == 1 || (knot - self.margin).is_multiple_of(self.fineness))
    }

    /// The number of a luxel's own knot, among rows of `width`.
    #[inline]
    pub fn centre(&self, [column, row]: [usize; 2], width: usize) -> usize {
        (row * self.fineness + self.margin) * width + column * self.fineness + self.margin
    }

    pub fn luxel(&self, knot: [usize; 2]) -> Vec2 {
        (Vec2::from(knot.map(|n| n as f32)) - self.margin as f32) / self.fineness as f32
    }

    pub fn knot(&self, luxel: Vec2) -> Vec2 {
        luxel * self.fineness as f32 + self.margin as f32
    }
}

pub struct Samples {
    pub lattice: Lattice,
    pub tiles: Vec<Tile>,
    /// For each surface, by rows; empty if it is not lit.
    pub knots: Vec<Vec<Knot>>,
}

impl Samples {
    pub fn place(scenery: &Scenery) -> Self {
        let (lattice, surfaces) = (Lattice::new(scenery.settings), scenery.mesh.surfaces);
        let sheet = |&index: &usize| {
            let surface = &surfaces[index];
            let face = &scenery.bsp.faces[surface.face];
            let scale = surface.grid.spacing().log2().round() as i32;
            let fade = scenery.materials[surface.material].fade.bits();
            (
                surface.body,
                face.plane,
                face.reversed,
                surface.role == Role::Behind,
                fade,
                scale,
                surface.steady_glow().to_bits(),
            )
        };
        let mut lit: Vec<usize> = (0..surfaces.len())
            .filter(|&i| surfaces[i].role != Role::Unlit)
            .collect();
        lit.sort_by_cached_key(sheet);
        let sheets: Vec<&[usize]> = lit.chunk_by(|a, b| sheet(a) == sheet(b)).collect();
        let sampled: Vec<(Vec<Tile>, Vec<Vec<Knot>>)> = sheets
            .par_iter()
            .with_max_len(8)
            .map_init(
                || scenery.obstacles.tracer(),
                |tracer, sheet| sample_sheet(scenery, lattice, sheet, tracer),
            )
            .collect();
        let (mut tiles, mut knots) = (Vec::new(), vec![Vec::new(); surfaces.len()]);
        for (sheet, (own_tiles, grids)) in sheets.iter().zip(sampled) {
            for (&surface, mut grid) in sheet.iter().zip(grids) {
                for knot in &mut grid {
                    knot.sample = knot.sample.saturating_add((tiles.len() * LANES) as u32);
                }
                knots[surface] = grid;
            }
            tiles.extend(own_tiles);
        }
        Self {
            lattice,
            tiles,
            knots,
        }
    }

    /// Whether none of a surface's luxels, of which it has this many, has a sample.
    pub fn is_bare(&self, surface: usize, luxels: [usize; 2]) -> bool {
        let width = self.lattice.knots(luxels)[0];
        let mut centres = (0..luxels[0] * luxels[1]).map(|luxel| {
            self.lattice
                .centre([luxel % luxels[0], luxel / luxels[0]], width)
        });
        centres.all(|centre| self.knots[surface][centre].sample == Knot::DEAD)
    }

    #[inline]
    pub fn position(&self, sample: u32) -> Vec3A {
        self.tiles[sample as usize / LANES]
            .packet
            .point(sample as usize % LANES)
    }

    #[inline]
    pub fn normal(&self, sample: u32) -> Vec3A {
        let sample = sample as usize;
        self.tiles[sample / LANES].normals[sample % LANES / 4].lane(sample % 4)
    }
}

#[derive(Clone, Copy)]
struct Sample {
    spot: Spot,
    surface: u32,
    /// In the order in which they were made.
    number: u32,
}

fn sample_sheet(
    scenery: &Scenery,
    lattice: Lattice,
    sheet: &[usize],
    tracer: &mut Tracer,
) -> (Vec<Tile>, Vec<Vec<Knot>>) {
    let mut samples: Vec<Sample> = Vec::new();
    let mut known: FxHashMap<[i32; 3], u32> = FxHashMap::default();
    let mut walls = Vec::new();
    let mut grids: Vec<Vec<Knot>> = Vec::with_capacity(sheet.len());
    for &surface in sheet {
        let number = |spot: Spot| {
            let new = samples.len() as u32;
            let key = (spot.position * 8.0 + 0.37).floor().as_ivec3().to_array();
            let number = *known.entry(key).or_insert(new);
            if number == new {
                samples.push(Sample {
                    spot,
                    surface: surface as u32,
                    number,
                });
            }
            number
        };
        grids.push(knots(
            scenery,
            lattice,
            surface,
            (tracer, &mut walls),
            number,
        ));
    }
    let spacing = scenery.mesh.surfaces[sheet[0]].grid.spacing() / lattice.fineness as f32;
    let mut places = vec![0; samples.len()];
    let mut tiles = Vec::new();
    divide(&mut samples, TILE_SIDE * spacing, &mut |samples| {
        for (lane, sample) in samples.iter().enumerate() {
            places[sample.number as usize] = (tiles.len() * LANES + lane) as u32;
        }
        tiles.push(tile(scenery, samples));
    });
    for knot in grids
        .iter_mut()
        .flatten()
        .filter(|knot| knot.sample != Knot::DEAD)
    {
        knot.sample = places[knot.sample as usize];
    }
    (tiles, grids)
}

fn knots<'a>(
    scenery: &Scenery,
    lattice: Lattice,
    index: usize,
    (tracer, walls): (&mut Tracer<'a>, &mut Vec<&'a Quad>),
    mut number: impl FnMut(Spot) -> u32,
) -> Vec<Knot> {
    let surface = &scenery.mesh.surfaces[index];
    let (grid, [width, height]) = (&surface.grid, lattice.knots(surface.grid.size));
    // A luxel further out than this has no part in any texel of the face.
    let outermost = (grid.steps[0].abs() + grid.steps[1].abs())
        * (1.0 + lattice.margin as f32 / lattice.fineness as f32);
    let corners = surface
        .corners
        .iter()
        .map(|&corner| corner + surface.normal * super::surfaces::LIFT);
    let outermost = if scenery.mesh.is_curved(index) {
        Vec3A::splat(outermost.length() + 1.0)
    } else {
        outermost + 0.1
    };
    let region = Aabb::of(corners.flat_map(|corner| [corner - outermost, corner + outermost]));
    tracer.walls_in(&region, surface.normal, walls);
    let placer = Placer::new(scenery.mesh, scenery.space, index, &region, walls);
    // How far past each edge a knot can be that counts, along that edge's normal.
    let reach = |inward: Vec3A| grid.steps[0].dot(inward).abs() + grid.steps[1].dot(inward).abs();
    let edges = scenery.mesh.edges(index).iter();
    let edges: Vec<(Vec3A, Vec3A)> = edges
        .map(|edge| (edge.inward / reach(edge.inward).max(1e-3), edge.start))
        .collect();
    let blur = lattice.margin as f32 / lattice.fineness as f32;
    let mut spots: Vec<Option<Spot>> = Vec::with_capacity(width * height);
    for row in 0..height {
        for column in 0..width {
            let point = grid.position(lattice.luxel([column, row]));
            let beyond = edges
                .iter()
                .map(|(inward, start)| inward.dot(start - point));
            let out = beyond.fold(0.0, |most, own| if own > most { own } else { most });
            let in_place =
                !lattice.is_luxel(column, width) || !lattice.is_luxel(row, height) || out >= 1.0;
            spots.push(
                (out < 1.0 + blur)
                    .then(|| placer.place(point, in_place, &mut tracer.stack))
                    .flatten(),
            );
        }
    }
    let used = Aabb::of(spots.iter().flatten().map(|spot| spot.position));
    walls.retain(|wall| {
        let (low, high) = wall.heights(used.centre(), used.size() * 0.5);
        low < 0.0 && high > 0.0
    });
    let linked = |a: Option<Spot>, b: Option<Spot>| {
        a.zip(b)
            .is_some_and(|(a, b)| !are_parted(walls, a.position, b.position))
    };
    let knot = |index: usize| {
        let spot = spots[index];
        let along_s = !(index + 1).is_multiple_of(width) && linked(spot, spots[index + 1]);
        let along_t = linked(spot, spots.get(index + width).copied().flatten());
        Knot {
            sample: spot.map_or(Knot::DEAD, &mut number),
            is_own: spot.is_some_and(|spot| spot.is_own),
            is_in_place: spot.is_some_and(|spot| spot.is_in_place),
            was_covered: spot.is_some_and(|spot| spot.was_covered),
            links: u8::from(along_s) | u8::from(along_t) << 1,
        }
    };
    (0..spots.len()).map(knot).collect()
}

/// Halves samples until each part is small and fits a packet.
fn divide(samples: &mut [Sample], longest: f32, visit: &mut impl FnMut(&[Sample])) {
    if samples.is_empty() {
        return;
    }
    let bounds = Aabb::of(samples.iter().map(|sample| sample.spot.position));
    let axis = bounds.size().max_position();
    if samples.len() <= LANES && bounds.size()[axis] <= longest {
        return visit(samples);
    }
    let mut count = 0;
    for index in 0..samples.len() {
        if samples[index].spot.position[axis] < bounds.centre()[axis] {
            samples.swap(index, count);
            count += 1;
        }
    }
    let count = if count == 0 || count == samples.len() {
        samples.len() / 2
    } else {
        count
    };
    let (low, high) = samples.split_at_mut(count);
    divide(low, longest, visit);
    divide(high, longest, visit);
}

fn tile(scenery: &Scenery, samples: &[Sample]) -> Tile {
    let (positions, normals): (Vec<Vec3A>, Vec<Vec3A>) = samples
        .iter()
        .map(|sample| (sample.spot.position, sample.spot.normal))
        .unzip();
    let surface = &scenery.mesh.surfaces[samples[0].surface as usize];
    Tile {
        packet: Packet::new(&positions),
        is_flat: normals
            .iter()
            .all(|normal| normal.dot(surface.normal) > 0.9999),
        normals: widened(&normals),
        surface: samples[0].surface as usize,
        fade: scenery.materials[surface.material].fade,
        ignored: NO_PROP,
    }
}
