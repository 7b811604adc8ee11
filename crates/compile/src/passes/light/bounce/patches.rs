//! Cuts surfaces into the patches that reflect light, each with a probe that gathers it.

use crate::passes::light::Scenery;
use crate::passes::light::layers::{Glow, Layers};
use crate::passes::light::polygon::{self, Aabb};
use crate::passes::light::rays::{LANES, Quad, Stack, Tracer};
use crate::passes::light::samples::{Knot, Samples};
use crate::passes::light::spots::{Placer, Spot};
use crate::passes::light::surfaces::{LIFT, Role};
use farlands_goldsrc::lightmap::LUXEL;
use fixedbitset::FixedBitSet;
use glam::{Vec2, Vec3A, Vec4};
use rayon::prelude::*;

/// A wall that crosses this share of a patch's side parts it.
const LONG_WALL: f32 = 0.45;
const MOST_PARTINGS: usize = 3;

#[inline]
fn height(plane: Vec4, point: Vec3A) -> f32 {
    plane.dot(point.extend(1.0))
}

#[derive(Clone, Default)]
pub struct Patch {
    pub surface: usize,
    /// `None` if it is empty, parted, or wholly inside a solid.
    pub probe: Option<Spot>,
    pub area: f32,
    /// Map units along a whole patch of its surface.
    pub size: f32,
    /// Map units along its own longest side.
    pub length: f32,
    /// The mean of the direct light on it.
    pub direct: Layers<Vec3A>,
    /// A wall's plane, and how much further on in the list its front and back halves are.
    parting: Option<(Vec4, u32)>,
}

/// How a surface's luxel grid is divided.
#[derive(Clone, Copy, Default)]
struct Division {
    first: u32,
    counts: [u32; 2],
    corner: Vec3A,
    /// Patches for each map unit.
    gradients: [Vec3A; 2],
}

pub struct Patches {
    /// For each patch, whether it has a probe. This is read for every ray, and fits the cache.
    is_live: FixedBitSet,
    divisions: Vec<Division>,
    pub list: Vec<Patch>,
}

impl Patches {
    pub fn new(scenery: &Scenery, samples: &Samples, direct: &[Layers<Glow>]) -> Self {
        let surfaces = scenery.mesh.surfaces;
        let cut = |memory: &mut _, index: usize| match surfaces[index].role {
            Role::Unlit => Default::default(),
            _ => cut(scenery, index, (samples, direct), memory),
        };
        let all = (0..surfaces.len()).into_par_iter().with_min_len(64);
        let all: Vec<(Division, Vec<Patch>)> = all
            .map_init(|| (scenery.obstacles.tracer(), Vec::new()), cut)
            .collect();
        let (mut divisions, mut list) = (Vec::new(), Vec::<Patch>::new());
        for (division, patches) in all {
            divisions.push(Division {
                first: list.len() as u32,
                ..division
            });
            list.extend(patches);
        }
        Self {
            is_live: (0..list.len())
                .filter(|&patch| list[patch].probe.is_some())
                .collect(),
            divisions,
            list,
        }
    }

    /// The patch at a point of a surface, if it has any.
    #[inline]
    pub fn at(&self, surface: u32, point: Vec3A) -> Option<u32> {
        let division = self
            .divisions
            .get(surface as usize)
            .filter(|division| division.counts[0] > 0)?;
        let place = |axis: usize| {
            (division.gradients[axis].dot(point - division.corner) as u32)
                .min(division.counts[axis] - 1)
        };
        let (column, row) = (place(0), place(1));
        let mut patch = division.first + row * division.counts[0] + column;
        while !self.is_live.contains(patch as usize) {
            let (plane, halves) = self.list[patch as usize].parting?;
            patch += halves + u32::from(height(plane, point) < 0.0);
        }
        Some(patch)
    }
}

/// Cuts one surface.
struct Cutter<'a> {
    scenery: &'a Scenery<'a>,
    samples: &'a Samples,
    direct: &'a [Layers<Glow>],
    index: usize,
    placer: Placer<'a>,
    /// Those that stand on it.
    walls: &'a [&'a Quad],
    size: f32,
    patches: Vec<Patch>,
}

fn cut<'a>(
    scenery: &Scenery,
    index: usize,
    (samples, direct): (&Samples, &[Layers<Glow>]),
    (tracer, walls): &mut (Tracer<'a>, Vec<&'a Quad>),
) -> (Division, Vec<Patch>) {
    let surface = &scenery.mesh.surfaces[index];
    let grid = &surface.grid;
    let luxels = surface.corners.iter().map(|&corner| grid.luxel(corner));
    let (low, high) = (
        luxels.clone().fold(Vec2::MAX, Vec2::min),
        luxels.fold(Vec2::MIN, Vec2::max),
    );
    let chop = scenery.settings.chop * scenery.materials[surface.material].chop_scale;
    let size = (chop / LUXEL as f32).max(1.0) * grid.spacing();
    // Patches are square in the world, however the texture is stretched.
    let counts = [0, 1].map(|axis| {
        let luxels = high[axis] - low[axis];
        (luxels * grid.steps[axis].length() / size + 0.75)
            .min(luxels + 1.0)
            .clamp(1.0, 256.0) as u32
    });
    let span = (high - low).max(Vec2::splat(1e-3)) / Vec2::from(counts.map(|n| n as f32));
    let region = Aabb::of(
        surface
            .corners
            .iter()
            .map(|&corner| corner + surface.normal * LIFT),
    );
    tracer.walls_in(&region, surface.normal, walls);
    let mut cutter = Cutter {
        scenery,
        samples,
        direct,
        index,
        placer: Placer::new(scenery.mesh, scenery.space, index, &region.grown(2.0), &[]),
        walls,
        size,
        patches: vec![Patch::default(); (counts[0] * counts[1]) as usize],
    };
    for number in 0..counts[0] * counts[1] {
        let place = [number % counts[0], number / counts[0]];
        let first = low + span * Vec2::from(place.map(|n| n as f32));
        let mut corners = surface.corners.clone();
        for axis in 0..2 {
            if place[axis] > 0 {
                corners = polygon::clipped(&corners, |point| grid.luxel(point)[axis] - first[axis]);
            }
            if place[axis] + 1 < counts[axis] {
                corners =
                    polygon::clipped(&corners, |point| (first + span - grid.luxel(point))[axis]);
            }
        }
        cutter.fill(
            number as usize,
            &corners,
            &mut Vec::new(),
            &mut tracer.stack,
        );
    }
    (
        Division {
            first: 0,
            counts,
            corner: grid.position(low),
            gradients: [0, 1].map(|axis| grid.gradients[axis] / span[axis]),
        },
        cutter.patches,
    )
}

impl Cutter<'_> {
    /// Makes a patch of a polygon, which is in front of some planes. Detail does not cut faces, so
    /// it is cut here, or the patch would carry light from one side of a wall to the other.
    fn fill(&mut self, slot: usize, corners: &[Vec3A], sides: &mut Vec<Vec4>, stack: &mut Stack) {
        let surface = &self.scenery.mesh.surfaces[self.index];
        let crossings = self
            .walls
            .iter()
            .map(|wall| (wall.crossing(corners, surface.normal * LIFT), wall));
        let longest = crossings
            .filter(|_| sides.len() < MOST_PARTINGS)
            .max_by_key(|(length, _)| length.to_bits());
        if let Some((_, wall)) = longest.filter(|(length, _)| *length > LONG_WALL * self.size) {
            let (plane, halves) = (wall.plane(), self.patches.len());
            self.patches[slot].parting = Some((plane, (halves - slot) as u32));
            self.patches.extend([Patch::default(), Patch::default()]);
            for (slot, plane) in [(halves, plane), (halves + 1, -plane)] {
                sides.push(plane);
                self.fill(
                    slot,
                    &polygon::clipped(corners, |point| height(plane, point)),
                    sides,
                    stack,
                );
                sides.pop();
            }
            return;
        }
        let (area, middle) = polygon::measure(corners);
        let luxels = corners.iter().map(|&corner| surface.grid.luxel(corner));
        let (low, high) = (
            luxels.clone().fold(Vec2::MAX, Vec2::min),
            luxels.fold(Vec2::MIN, Vec2::max),
        );
        let is_within = |point: Vec3A| sides.iter().all(|&plane| height(plane, point) > 0.0);
        let probe = (area > 0.01).then(|| {
            self.placer
                .free_near(middle, (high - low).max_element() / 2.0, stack)
        });
        let Some(probe) = probe.flatten().filter(|probe| is_within(probe.position)) else {
            return;
        };
        self.patches[slot] = Patch {
            surface: self.index,
            probe: Some(probe),
            area,
            size: self.size,
            length: corners
                .iter()
                .map(|corner| 1.5 * corner.distance(middle))
                .fold(0.0, f32::max),
            direct: self.mean_light([low, high], surface.grid.luxel(probe.position), is_within),
            parting: None,
        };
    }

    /// The mean over the samples in a rectangle of luxels; if it has none, the light at `middle`.
    fn mean_light(
        &self,
        rectangle: [Vec2; 2],
        middle: Vec2,
        is_within: impl Fn(Vec3A) -> bool,
    ) -> Layers<Vec3A> {
        let Self {
            scenery,
            samples,
            direct,
            index,
            ..
        } = *self;
        let (knots, size) = (
            &samples.knots[index],
            samples
                .lattice
                .knots(scenery.mesh.surfaces[index].grid.size),
        );
        let mean = |[low, high]: [Vec2; 2], is_wanted: &dyn Fn(&Knot) -> bool| {
            let (mut sums, mut total) = (Layers::<Vec3A>::default(), 0.0);
            let range = |axis: usize| {
                (low[axis] + 0.5) as usize..((high[axis] + 1.5) as usize).min(size[axis])
            };
            let overlap = |axis: usize, knot: usize| {
                high[axis].min(knot as f32 + 0.5) - low[axis].max(knot as f32 - 0.5)
            };
            for (column, row) in range(1).flat_map(|row| range(0).map(move |column| (column, row)))
            {
                let (knot, weight) = (
                    &knots[row * size[0] + column],
                    overlap(0, column) * overlap(1, row),
                );
                if knot.sample != Knot::DEAD
                    && is_wanted(knot)
                    && weight > 0.0
                    && is_within(samples.position(knot.sample))
                {
                    for (style, glow) in &direct[knot.sample as usize / LANES].0 {
                        *sums.of(*style) += glow.lane(knot.sample as usize % LANES) * weight;
                    }
                    total += weight;
                }
            }
            sums.0.iter_mut().for_each(|layer| layer.1 /= total);
            (total > 0.0).then_some(sums)
        };
        let [low, high] = rectangle.map(|corner| samples.lattice.knot(corner));
        let middle = samples.lattice.knot(middle);
        let is_wide = (high - low).min_element() > 1.5;
        let within = if is_wide {
            mean([low, high], &|knot| knot.is_own)
        } else {
            None
        };
        within
            .or_else(|| mean([low.min(middle - 0.5), high.max(middle + 0.5)], &|_| true))
            .or_else(|| mean([low - 1.0, high + 1.0], &|_| true))
            .unwrap_or_default()
    }
}
