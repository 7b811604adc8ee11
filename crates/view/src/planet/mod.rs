//! Planets, at a level of detail that follows the eye (Strugar's CDLOD, 2009, with skirts).

mod mesh;
mod store;

pub use mesh::packed;

use crate::gpu::Gpu;
use crate::lighting::{Air, Globe, Lighting, four, linear};
use crate::list::{Draw, List, Sight, span};
use crate::pipelines::{Layouts, Pen};
use bytemuck::{Pod, Zeroable};
use farlands_sim::{PatchId, Terrain, Universe};
use glam::{DQuat, DVec3};
use mesh::PatchMesh;
use store::{Key, Store};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Looks {
    air: Air,
    land: [f32; 4],
    rock: [f32; 4],
    sea: [f32; 4],
    pole: [f32; 4],
}

pub struct Planets {
    store: Store,
    indices: (wgpu::Buffer, u32),
    looks: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
    /// Pixels across a cell at which its patch is split.
    cell_pixels: f64,
}

/// One planet's quadtree, as one frame goes through it.
struct Descent<'a> {
    store: &'a Store,
    sight: &'a Sight<'a>,
    globe: &'a Globe<'a>,
    terrain: &'a Terrain,
    /// A patch is split within this many of its widths.
    widths: f64,
    shown: Vec<(&'a PatchMesh, PatchId)>,
    /// With how coarse what stands in for each looks.
    wanted: &'a mut Vec<(f64, Key)>,
}

impl<'a> Descent<'a> {
    fn width(&self, level: u8) -> f64 {
        1.6 * self.globe.planet.radius / f64::from(1_u32 << level)
    }

    /// Asks for those that are missing.
    fn meshes<const N: usize>(
        &mut self,
        ids: [PatchId; N],
        urgency: f64,
    ) -> Option<Vec<(&'a PatchMesh, PatchId)>> {
        let (store, planet) = (self.store, self.globe.index);
        let meshes = ids.map(|id| store.get((planet, id)).map(|mesh| (mesh, id)).ok_or(id));
        self.wanted.extend(
            meshes
                .iter()
                .filter_map(|mesh| mesh.err())
                .map(|id| (urgency, (planet, id))),
        );
        meshes.into_iter().map(Result::ok).collect()
    }

    fn visit(&mut self, (mesh, id): (&'a PatchMesh, PatchId)) {
        let placing = &self.globe.placing;
        let centre = placing.point(mesh.centre);
        let distance = (centre.length() - mesh.radius).max(0.0);
        let floor = self.terrain.bottom();
        let to_horizon = |radius: f64| (radius * radius - floor * floor).max(0.0).sqrt();
        if distance
            > to_horizon(placing.offset.length())
                + to_horizon(mesh.top)
                + self.width(id.level()) / 8.0
        {
            return;
        }
        // Behind the eye, enough is kept ready for turning round.
        let (is_seen, width) = (
            self.sight
                .sides
                .iter()
                .all(|side| side.dot(centre) < 1.1 * mesh.radius),
            self.width(id.level()),
        );
        let children = self
            .terrain
            .children(id)
            .filter(|_| distance < width * if is_seen { self.widths } else { 0.7 });
        match children.and_then(|children| {
            self.meshes(children, f64::from(is_seen) + width / (width + distance))
        }) {
            Some(children) => children.into_iter().for_each(|child| self.visit(child)),
            None if is_seen => self.shown.push((mesh, id)),
            None => {}
        }
    }
}

impl Planets {
    pub fn new(gpu: &Gpu, layouts: &Layouts, universe: &Universe, is_fine: bool) -> Self {
        let looks = |_| {
            let buffer = gpu.blank_buffer(size_of::<Looks>(), wgpu::BufferUsages::UNIFORM);
            let group = gpu.bind(&layouts.planet, &[buffer.as_entire_binding()]);
            (buffer, group)
        };
        let indices = mesh::indices();
        Self {
            store: Store::new(gpu, universe),
            indices: (
                gpu.buffer(&indices, wgpu::BufferUsages::INDEX),
                indices.len() as u32,
            ),
            looks: universe.plan().planets.iter().map(looks).collect(),
            cell_pixels: if is_fine { 6.0 } else { 14.0 },
        }
    }

    /// Draws with what has been built so far; or, if it `waits`, with all that the view calls for.
    pub fn draw(
        &mut self,
        gpu: &Gpu,
        sight: &Sight,
        lighting: &Lighting,
        waits: bool,
        list: &mut List,
    ) {
        loop {
            self.store.receive(waits);
            let (mut wanted, before) = (Vec::new(), (list.objects.len(), list.draws.len()));
            for globe in lighting
                .globes
                .iter()
                .filter(|globe| sight.sees(globe.placing.offset, 1.3 * globe.planet.radius))
            {
                self.draw_one(
                    gpu,
                    sight,
                    globe,
                    globe.air == lighting.view.airs[0],
                    &mut wanted,
                    list,
                );
            }
            wanted.sort_by(|a, b| b.0.total_cmp(&a.0));
            if !self
                .store
                .order(wanted.into_iter().map(|(_, key)| key), waits)
                || !waits
            {
                return;
            }
            list.objects.truncate(before.0);
            list.draws.truncate(before.1);
        }
    }

    fn draw_one(
        &self,
        gpu: &Gpu,
        sight: &Sight,
        globe: &Globe,
        is_nearest: bool,
        wanted: &mut Vec<(f64, Key)>,
        list: &mut List,
    ) {
        let Some(terrain) = sight.scene.moment.universe().terrain(globe.index) else {
            return;
        };
        let (planet, placing, (buffer, group)) =
            (globe.planet, &globe.placing, &self.looks[globe.index]);
        let looks = Looks {
            air: globe.air,
            land: four(linear(planet.look.land), is_nearest.into()),
            rock: four(linear(planet.look.rock), planet.look.shines.into()),
            sea: four(linear(planet.look.sea), planet.ocean.is_some().into()),
            pole: four(placing.rotation * DVec3::Z, planet.relief.max(20.0)),
        };
        gpu.queue
            .write_buffer(buffer, 0, bytemuck::bytes_of(&looks));
        if planet
            .ocean
            .is_some_and(|height| placing.offset.length() < planet.radius + height)
        {
            list.murk = four(linear(planet.look.sea).powf(1.0 / 2.6), 0.09);
        }
        // A narrow view splits sooner, but what it leaves out pays for that only up to a point.
        let widths = (sight.focal / (f64::from(PatchId::CELLS) * self.cell_pixels))
            .clamp(1.2, 4.0 * sight.zoom[1].max(1.0));
        let mut descent = Descent {
            store: &self.store,
            sight,
            globe,
            terrain,
            widths,
            shown: Vec::new(),
            wanted,
        };
        let roots = descent.meshes(PatchId::roots(), 3.0).unwrap_or_default();
        roots.into_iter().for_each(|root| descent.visit(root));
        for &(mesh, id) in &descent.shown {
            let mut object = placing
                .then(mesh.origin, DQuat::IDENTITY)
                .object(DVec3::ONE, [1.0; 4]);
            object.extra[0] = id
                .level()
                .checked_sub(1)
                .map_or(0.0, |parent| 1.0 / (widths * descent.width(parent)))
                as f32;
            let draw = Draw::new(Pen::Terrain, 0..self.indices.1, list.add(object));
            list.draws.push(Draw {
                groups: [Some(group.clone()), None],
                vertices: Some(mesh.vertices.clone()),
                indices: Some(self.indices.0.clone()),
                span: span(placing.point(mesh.centre), 1.2 * mesh.radius),
                ..draw
            });
        }
    }
}
