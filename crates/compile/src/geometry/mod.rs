//! The geometry stages in order, from a scene to a BSP with no vis and no light.

mod assemble;
pub mod clip;
mod csg;
mod draw;
mod expand;
mod face_order;
pub mod far;
mod fill;
mod graph;
mod hull;
mod leaf_size;
mod merge;
mod partition;
mod slopes;
mod solid;

use crate::base::clusters::Clusters;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::leak::Leak;
use crate::base::planes::PlaneTable;
use crate::base::progress::{Progress, Report, Stage};
use crate::base::tree::Tree;
use crate::scene::textures::{ListedWad, Textures};
use crate::scene::{Brush, Scene, SideId};
use assemble::Assembly;
use clip::{ClipHull, Folded};
use draw::{Drawn, Spreads};
use far::Fences;
use farlands_goldsrc::bsp::{Bsp, Format};
use farlands_goldsrc::geometry::{Bounds, Cell};
use farlands_goldsrc::limits::Target;
use hull::{Boundary, Unfilled};
use leaf_size::LeafSize;
use partition::Purpose;
use rayon::prelude::*;
use solid::Outline;

/// What a caller chooses about geometry, beside the scene's own rules for hulls.
#[derive(Clone, Copy)]
pub struct GeometryOptions {
    pub allow_leaks: bool,
    pub optimize: bool,
    pub keep_wads: bool,
    /// Along a lit face.
    pub most_luxels: u32,
    pub max_leaf_size: Option<u32>,
    pub target: Option<Target>,
}

/// Why geometry cannot be finished.
pub enum Halt {
    Fault(Diagnostic),
    /// With a fault for each other entity that is outside.
    Leak(Box<Leak>, Vec<Diagnostic>),
}

/// Hull 0 of one model, and for the world its clusters if they are wanted.
type DrawnHull = Built<(Result<Drawn, Diagnostic>, Option<Clusters>)>;

/// What the hulls are built from.
pub struct Inputs<'a> {
    pub scene: Scene<'a>,
    pub planes: PlaneTable,
    outlines: [Vec<Outline>; 4],
    leaf_size: Option<LeafSize>,
    fences: Fences,
    pub options: GeometryOptions,
}

/// One hull of one model.
pub struct Built<T> {
    pub hull: T,
    /// Round its solids, as they were before being expanded.
    bounds: Bounds,
    unfilled: Option<Unfilled>,
    /// In hull 1, the brushes with slopes that are too far out for `f32`.
    far_slopes: Vec<u32>,
}

impl<T> Built<T> {
    pub fn leaks(&self) -> bool {
        matches!(self.unfilled, Some(Unfilled::Leaks(_)))
    }
}

/// A level's shape, and the parts that it was put together from.
pub struct Geometry {
    pub bsp: Bsp,
    /// Hulls 1 to 3 of each model in turn.
    pub clips: Vec<ClipHull>,
    pub folded: Folded,
    /// If they were asked for, and the world is sealed.
    pub clusters: Option<Clusters>,
    pub spreads: Spreads,
    /// For each of the BSP's textures, its index among those that were found.
    pub textures: Vec<u32>,
    /// Of each of the BSP's faces.
    pub sides: Vec<SideId>,
}

impl<'a> Inputs<'a> {
    pub fn new(mut scene: Scene<'a>, options: GeometryOptions) -> Self {
        let (mut planes, outlines) = solid::outlines(&mut scene);
        let world = &scene.brushes[scene.models[0].brushes.clone()];
        let bounds = world
            .iter()
            .fold(Bounds::EMPTY, |all, brush| all.join(brush.shape.bounds));
        let leaf_size = options
            .max_leaf_size
            .map(|units| LeafSize::new(units, bounds, &mut planes));
        let fences = match options.target.map(Target::format) {
            Some(Format::Version30) => Fences::new(bounds, &mut planes),
            _ => Fences::default(),
        };
        Self {
            scene,
            planes,
            outlines,
            leaf_size,
            fences,
            options,
        }
    }

    pub fn build(
        &self,
        textures: &Textures,
        wads: &[ListedWad],
        wants_clusters: bool,
        report: Report,
    ) -> Result<Geometry, Halt> {
        let (mut drawn, mut clips) = self.all_hulls(textures, wants_clusters, report);
        let clusters = drawn[0].hull.1.take().filter(|_| !drawn[0].leaks());
        let world_clips = clips[..3].iter_mut().map(|clip| clip.unfilled.take());
        let unfilled = [drawn[0].unfilled.take()].into_iter().chain(world_clips);
        self.judge_sealing(unfilled.collect(), report)?;
        let mut models = self.with_bounds(drawn, &clips).map_err(Halt::Fault)?;
        self.warn_of_far_slopes(&clips, report);

        let mut spreads = Spreads::default();
        for (drawn, _) in &mut models {
            spreads.join(std::mem::take(&mut drawn.spreads));
        }
        let clips: Vec<ClipHull> = clips.into_iter().map(|built| built.hull).collect();
        let (assembly, folded) = self.assembled(&models, &clips, textures, wads);
        Ok(Geometry {
            bsp: assembly.bsp,
            clips,
            folded,
            spreads,
            textures: assembly.used_textures,
            sides: assembly.sides,
            clusters,
        })
    }

    /// The world's tree as a BSP stores it, and what only the source knows of that: its clusters
    /// without detail, or none if it leaks.
    pub fn world_tree(&self) -> (Tree, Option<Clusters>) {
        let world = self.built(0, 0, &|_| true, |boundary| {
            self.drawn_tree(boundary, 0, true)
        });
        let is_sealed = !world.leaks();
        let (tree, clusters) = world.hull;
        (tree.without_buried_nodes(), clusters.filter(|_| is_sealed))
    }

    /// Hull 0 of each model, and hulls 1 to 3 of each in turn. Each is a job of its own.
    fn all_hulls(
        &self,
        textures: &Textures,
        wants_clusters: bool,
        report: Report,
    ) -> (Vec<DrawnHull>, Vec<Built<ClipHull>>) {
        let Self { scene, planes, .. } = self;
        let progress = Progress::begin(report, Stage::Hulls, 4 * scene.brushes.len());
        let drawn = |model: usize| {
            let built = self.built(model, 0, &|_| true, |boundary| {
                let (tree, clusters) = self.drawn_tree(boundary, model, wants_clusters);
                let drawn = draw::draw(
                    scene,
                    boundary,
                    tree,
                    planes,
                    textures,
                    self.options.target,
                    self.options.most_luxels,
                );
                (drawn, clusters)
            });
            progress.advance(scene.models[model].brushes.len());
            built
        };
        let clip = |job: usize| {
            let built = self.clip(job / 3, job % 3 + 1, &|_| true);
            progress.advance(scene.models[job / 3].brushes.len());
            built
        };
        let count = scene.models.len();
        rayon::join(
            || (0..count).into_par_iter().map(drawn).collect(),
            || {
                (0..3 * count)
                    .into_par_iter()
                    .with_max_len(1)
                    .map(clip)
                    .collect()
            },
        )
    }

    fn drawn_tree(
        &self,
        boundary: &Boundary,
        model: usize,
        wants_clusters: bool,
    ) -> (Tree, Option<Clusters>) {
        let is_fenced = model == 0 && !self.fences.is_empty();
        let fence = |cell: &Cell| is_fenced.then(|| self.fences.across(cell.bounds()))?;
        let mut tree = boundary.fenced_tree(Purpose::Draw, 1, &self.planes, &fence);
        if let Some(size) = self.leaf_size.filter(|_| model == 0) {
            size.cut(&mut tree, boundary.space.clone(), &self.planes);
        }
        let structure = |cell: &Cell| boundary.structure(cell);
        let clusters = (model == 0 && wants_clusters).then(|| {
            Clusters::without_detail(&tree, boundary.space.clone(), structure, &self.planes)
        });
        (tree, clusters)
    }

    /// Each model's hull 0, with the box round all its hulls.
    fn with_bounds(
        &self,
        drawn: Vec<DrawnHull>,
        clips: &[Built<ClipHull>],
    ) -> Result<Vec<(Drawn, Bounds)>, Diagnostic> {
        debug_assert_eq!(clips.len(), 3 * drawn.len());
        let models = drawn
            .into_iter()
            .zip(clips.chunks(3))
            .zip(&self.scene.models);
        models
            .map(|((built, clips), model)| {
                let bounds = clips
                    .iter()
                    .fold(built.bounds, |all, clip| all.join(clip.bounds));
                Ok((built.hull.0?, model.bounds.unwrap_or(bounds)))
            })
            .collect()
    }

    fn warn_of_far_slopes(&self, clips: &[Built<ClipHull>], report: Report) {
        let mut slopes = clips.iter().flat_map(|clip| &clip.far_slopes);
        if let Some(&first) = slopes.next() {
            let (place, others) = (
                self.scene.brushes[first as usize].place.clone(),
                slopes.count(),
            );
            report.warn(Diagnostic::new(place, Problem::FarSlope { others }));
        }
    }

    fn assembled<'b>(
        &'b self,
        models: &[(Drawn, Bounds)],
        clips: &[ClipHull],
        textures: &'b Textures,
        wads: &[ListedWad],
    ) -> (Assembly<'b>, Folded) {
        let mut assembly = Assembly::new(&self.planes, textures);
        let (folded, ()) = rayon::join(
            || Folded::new(clips.iter(), &self.planes),
            || assembly.add_models(models),
        );
        assembly.add_clipnodes(&folded);
        assembly.bsp.format = self.options.target.unwrap_or_default().format();
        let entities = &mut assembly.bsp.entities;
        entities.clone_from(&self.scene.entities);
        match textures.wad_key(wads, &assembly.used_textures, self.options.keep_wads) {
            key if key.is_empty() => {}
            key => entities[0].set("wad", key),
        }
        (assembly, folded)
    }

    /// A clip hull, of those of the model's brushes that pass a test.
    pub fn clip(
        &self,
        model: usize,
        hull: usize,
        wanted: &(dyn Fn(&Brush) -> bool + Sync),
    ) -> Built<ClipHull> {
        self.built(model, hull, wanted, |boundary| {
            clip::clip_hull(boundary, &self.planes, self.options.optimize, hull != 2)
        })
    }

    fn built<T>(
        &self,
        model: usize,
        hull: usize,
        wanted: &(dyn Fn(&Brush) -> bool + Sync),
        finish: impl FnOnce(&Boundary) -> T,
    ) -> Built<T> {
        let Self {
            scene,
            planes,
            outlines,
            ..
        } = self;
        let brushes = scene.models[model]
            .brushes
            .clone()
            .into_par_iter()
            .with_min_len(32);
        let solids = brushes
            .filter(|&brush| wanted(&scene.brushes[brush]))
            .filter_map(|brush| {
                solid::Solid::new(scene, brush, hull, &outlines[hull][brush], planes)
            });
        let mut boundary = Boundary::new(scene, model, hull, solids.collect(), planes);
        let sources = boundary.csg.solids.iter().map(|solid| {
            if hull == 0 {
                solid.bounds
            } else {
                scene.brushes[solid.brush as usize].shape.bounds
            }
        });
        Built {
            bounds: sources.fold(Bounds::EMPTY, Bounds::join),
            far_slopes: if hull == 1 {
                slopes::far_slopes(&boundary, scene.models[model].origin, planes)
            } else {
                Vec::new()
            },
            hull: finish(&boundary),
            unfilled: boundary.unfilled.take(),
        }
    }

    /// One hole usually opens every hull, so only the first is reported.
    fn judge_sealing(&self, hulls: Vec<Option<Unfilled>>, report: Report) -> Result<(), Halt> {
        let (mut leaks, mut unoccupied) = (Vec::new(), Vec::new());
        for (hull, unfilled) in hulls.into_iter().enumerate() {
            match unfilled {
                Some(Unfilled::Leaks(leak)) => leaks.push(leak),
                Some(Unfilled::Unoccupied) => unoccupied.push(hull),
                None => {}
            }
        }
        if let Some(mut leak) = leaks.into_iter().next() {
            leak.blame(&self.scene);
            let strays = std::mem::take(&mut leak.strays).into_iter();
            let strays = strays.map(|(place, at)| Diagnostic::new(place, Problem::AlsoOutside(at)));
            if !self.options.allow_leaks {
                return Err(Halt::Leak(leak, strays.collect()));
            }
            report.warn(Diagnostic::new(
                leak.entity.clone(),
                Problem::AllowedLeak(leak),
            ));
            strays.for_each(|stray| report.warn(stray));
        }
        if let Some(&hull) = unoccupied.first() {
            report.warn(Diagnostic::new(
                self.scene.models[0].place.clone(),
                Problem::NothingInside(hull),
            ));
        }
        Ok(())
    }
}
