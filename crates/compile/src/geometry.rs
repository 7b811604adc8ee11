//! The geometry stages in order, from a scene to a BSP with no vis and no light.

use crate::assemble::Assembly;
use crate::budget::Spreads;
use crate::clip::{self, ClipHull, Folded};
use crate::draw::{self, Drawn};
use crate::hull::{Boundary, Unfilled};
use crate::planes::PlaneTable;
use crate::progress::{Progress, Report, Stage};
use crate::scene::{Brush, Scene, SideId};
use crate::solid::{self, Outline};
use crate::textures::{ListedWad, Textures};
use crate::tree::Purpose;
use crate::vis::Clusters;
use crate::{CompileError, Diagnostic, Options, Problem, checks};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::Bounds;
use rayon::prelude::*;
use std::sync::OnceLock;

/// What the hulls are built from.
pub struct Inputs<'a> {
    pub scene: Scene<'a>,
    pub planes: PlaneTable,
    outlines: [Vec<Outline>; 4],
    pub options: &'a Options,
}

/// One hull of one model.
pub struct Built<T> {
    pub hull: T,
    /// Round its solids, as they were before being expanded.
    bounds: Bounds,
    pub unfilled: Option<Unfilled>,
    /// In hull 1, the brushes with slopes that are too far out for `f32`.
    far_slopes: Vec<u32>,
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
    pub fn new(mut scene: Scene<'a>, options: &'a Options) -> Self {
        let (planes, outlines) = solid::outlines(&mut scene);
        Self {
            scene,
            planes,
            outlines,
            options,
        }
    }

    pub fn build(
        &self,
        textures: &Textures,
        wads: &[ListedWad],
        wants_clusters: bool,
        report: Report,
    ) -> Result<Geometry, CompileError> {
        let models = &self.scene.models;
        let progress = Progress::begin(report, Stage::Hulls, 4 * self.scene.brushes.len());
        let clusters = OnceLock::new();
        let drawn = |model: usize| {
            let draw = |boundary: &Boundary| {
                let tree = boundary.tree(Purpose::Draw, 1, &self.planes);
                if model == 0 && wants_clusters {
                    clusters.get_or_init(|| Clusters::new(&tree, boundary, &self.planes));
                }
                draw::draw(
                    &self.scene,
                    boundary,
                    tree,
                    &self.planes,
                    textures,
                    self.options.target,
                )
            };
            let built = self.built(model, 0, &|_| true, draw);
            progress.advance(models[model].brushes.len());
            built
        };
        let clip = |job: usize| {
            let built = self.clip(job / 3, job % 3 + 1, &|_| true);
            progress.advance(models[job / 3].brushes.len());
            built
        };
        let (mut drawn, mut clips): (Vec<_>, Vec<_>) = rayon::join(
            || (0..models.len()).into_par_iter().map(drawn).collect(),
            || {
                (0..3 * models.len())
                    .into_par_iter()
                    .with_max_len(1)
                    .map(clip)
                    .collect()
            },
        );
        let leaks = matches!(drawn[0].unfilled, Some(Unfilled::Leaks(_)));
        let unfilled = [drawn[0].unfilled.take()]
            .into_iter()
            .chain(clips[..3].iter_mut().map(|clip| clip.unfilled.take()));
        self.judge_sealing(unfilled.collect(), report)?;

        let mut placed: Vec<(Drawn, Bounds)> = Vec::with_capacity(models.len());
        for ((built, clips), model) in drawn.into_iter().zip(clips.chunks(3)).zip(models) {
            let bounds = clips
                .iter()
                .fold(built.bounds, |all, clip| all.join(clip.bounds));
            placed.push((built.hull?, model.bounds.unwrap_or(bounds)));
        }
        let mut slopes = clips.iter().flat_map(|clip| &clip.far_slopes);
        if let Some(&first) = slopes.next() {
            let place = self.scene.brushes[first as usize].place.clone();
            report.warn(Diagnostic::new(
                place,
                Problem::FarSlope {
                    others: slopes.count(),
                },
            ));
        }
        let mut spreads = Spreads::default();
        placed
            .iter_mut()
            .for_each(|(drawn, _)| spreads.join(std::mem::take(&mut drawn.spreads)));
        let clips: Vec<ClipHull> = clips.into_iter().map(|built| built.hull).collect();
        let mut assembly = Assembly::new(&self.planes, textures);
        let (folded, ()) = rayon::join(
            || Folded::new(clips.iter(), &self.planes),
            || assembly.add_models(&placed),
        );
        assembly.add_clipnodes(&folded);
        let mut bsp = assembly.bsp;
        bsp.entities = self.scene.entities.clone();
        match textures.wad_key(wads, &assembly.used_textures) {
            key if key.is_empty() => bsp.entities[0].remove("wad"),
            key => bsp.entities[0].set("wad", key),
        }
        Ok(Geometry {
            bsp,
            clips,
            folded,
            spreads,
            textures: assembly.used_textures,
            sides: assembly.sides,
            clusters: clusters.into_inner().filter(|_| !leaks),
        })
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
                checks::far_slopes(&boundary, scene.models[model].origin, planes)
            } else {
                Vec::new()
            },
            hull: finish(&boundary),
            unfilled: boundary.unfilled.take(),
        }
    }

    /// One hole usually opens every hull, so only the first is reported.
    fn judge_sealing(
        &self,
        hulls: Vec<Option<Unfilled>>,
        report: Report,
    ) -> Result<(), CompileError> {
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
                let all = [CompileError::Leak(leak)]
                    .into_iter()
                    .chain(strays.map(Into::into));
                return Err(CompileError::Several(all.collect()));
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
