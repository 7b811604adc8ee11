//! What one frame shows.

use crate::label::Label;
use crate::sketch::Sketch;
use crate::text::Panel;
use farlands_goldsrc::Decor;
use farlands_sim::{Body, BodyId, DVec3, Door, Moment, Motion};
use std::sync::Arc;

/// What one frame shows.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Scene<'a> {
    /// The universe, with its planets where they are.
    pub moment: &'a Moment,
    /// The eye, which looks along its +X. It is the anchor: all else is drawn relative to it.
    pub eye: Motion,
    /// Degrees from the left edge to the right of a 4:3 picture; a wider one shows more. 90.
    pub field_of_view: f64,
    /// For water, light styles and animated textures.
    pub seconds: f64,
    /// For each site, as from [`Sim::doors`](farlands_sim::Sim::doors).
    pub doors: &'a [Vec<Door>],
    /// Walkers, craft and props.
    pub bodies: &'a [(BodyId, Body)],
    /// The one whose eyes these are, which is not drawn.
    pub hidden: Option<BodyId>,
    /// Kept on the GPU for as long as the same ones are given.
    pub sketches: &'a [Arc<Sketch>],
    /// Text over the picture.
    pub panels: &'a [Panel],
    /// Text at places in it. Of two that would overlap, the earlier is shown.
    pub labels: &'a [Label],
    /// For each site, its sky box, models and sprites.
    pub decor: &'a [Arc<Decor>],
    /// Whether those models and sprites are left out.
    pub hides_models: bool,
    /// A site, and the place in map units whose PVS is drawn there instead of the eye's.
    pub frozen_pvs: Option<(u16, DVec3)>,
}

impl<'a> Scene<'a> {
    /// Only planets and sites.
    pub fn new(moment: &'a Moment, eye: Motion) -> Self {
        Self {
            moment,
            eye,
            field_of_view: 90.0,
            seconds: 0.0,
            doors: &[],
            bodies: &[],
            hidden: None,
            sketches: &[],
            panels: &[],
            labels: &[],
            decor: &[],
            hides_models: false,
            frozen_pvs: None,
        }
    }
}

/// Choices for drawing.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// How near is told from far.
    pub depth: Depth,
    /// Whether to spend time on smooth edges and finer terrain; `None` for yes, unless it is a
    /// window on a software rasteriser.
    pub is_fine: Option<bool>,
    /// Whether a window draws as fast as it can, and not in step with the display.
    pub is_unpaced: bool,
}

/// How near is told from far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Depth {
    /// One pass to infinity, with depth = near / distance in floats.
    #[default]
    Reversed,
    /// One pass for each of 0.03 to 1, 1 to 20, 20 to 1,000 and 1,000 to 250,000 m, and then for
    /// each further factor of 250 that the scene needs.
    Sliced,
    /// One ordinary range from 0.03 m. Far surfaces flicker in it; it is here for comparison.
    Ordinary,
}

/// Metres.
const NEAREST: f64 = 0.03;

/// One pass: what lies between two distances along the view.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slice {
    pub near: f64,
    pub far: f64,
    /// Depth is the first, plus the second over the distance.
    pub terms: [f32; 2],
}

impl Depth {
    /// The depth of infinity.
    pub(crate) fn cleared(self) -> f32 {
        if self == Self::Ordinary { 1.0 } else { 0.0 }
    }

    /// From far to near.
    pub(crate) fn slices(self, furthest: f64) -> Vec<Slice> {
        let whole = |terms: [f64; 2]| {
            vec![Slice {
                near: NEAREST,
                far: f64::INFINITY,
                terms: terms.map(|term| term as f32),
            }]
        };
        match self {
            Self::Reversed => whole([0.0, NEAREST]),
            Self::Ordinary => {
                let scale = 1.0 / (1.0 - NEAREST / furthest.max(250_000.0));
                whole([scale, -NEAREST * scale])
            }
            Self::Sliced => {
                let mut cuts = vec![NEAREST, 1.0, 20.0, 1000.0, 250_000.0];
                while let Some(&last) = cuts.last().filter(|&&last| last < furthest.min(1e18)) {
                    cuts.push(last * 250.0);
                }
                let slice = |pair: &[f64]| {
                    // They overlap a little, or rounding would open a seam.
                    let (near, far) = (pair[0], pair[1] * 1.0002);
                    Slice {
                        near,
                        far,
                        terms: [-near / (far - near), near * far / (far - near)]
                            .map(|term| term as f32),
                    }
                };
                cuts.windows(2).rev().map(slice).collect()
            }
        }
    }
}
