//! Passes light from patch to patch along the rays of a first, coarse look.

use super::gather::{Link, View};
use super::patches::Patches;
use crate::passes::light::Scenery;
use crate::passes::light::keys::Style;
use crate::passes::light::layers::Layers;
use crate::passes::light::rays::gated;
use glam::Vec3A;
use rayon::prelude::*;

/// Light under this is not passed on. The darkest visible step is about ten times as much.
const NEGLIGIBLE: f32 = 0.01;

/// The light that leaves each patch.
pub struct Radiosity {
    pub steady: Vec<Vec3A>,
    /// Without style 0.
    pub styled: Vec<Layers<Vec3A>>,
}

/// For each patch, the links that lead to it, each naming the patch that it comes from.
struct Viewers {
    firsts: Vec<usize>,
    links: Vec<Link>,
}

impl Viewers {
    fn new(views: &[View]) -> Self {
        let mut firsts = vec![0; views.len() + 1];
        views
            .iter()
            .flat_map(|view| &view.links)
            .for_each(|link| firsts[link.patch as usize] += 1);
        (1..firsts.len()).for_each(|patch| firsts[patch] += firsts[patch - 1]);
        let mut links = vec![Link::default(); firsts[views.len()]];
        for (patch, view) in (0..).zip(views) {
            for link in &view.links {
                firsts[link.patch as usize] -= 1;
                links[firsts[link.patch as usize]] = link.towards(patch);
            }
        }
        Self { firsts, links }
    }

    fn of(&self, patch: usize) -> &[Link] {
        &self.links[self.firsts[patch]..self.firsts[patch + 1]]
    }
}

pub struct Solver<'a> {
    scenery: &'a Scenery<'a>,
    patches: &'a Patches,
    viewers: Viewers,
    /// Of each patch, with the style that steady light takes on when it bounces there.
    reflectivity: Vec<(Vec3A, Style)>,
    /// For each style, whether a link is switched by it.
    is_gate: [bool; 256],
}

/// One style's light on each patch.
struct Solution {
    leaving: Vec<Vec3A>,
    arriving: Vec<Vec3A>,
}

impl<'a> Solver<'a> {
    /// Light is passed over these views' links.
    pub fn new(scenery: &'a Scenery, patches: &'a Patches, views: &[View]) -> Self {
        let reflectivity = patches.list.iter().map(|patch| {
            let surface = &scenery.mesh.surfaces[patch.surface];
            (
                surface.reflectivity,
                scenery.bodies[surface.body].bounce_style,
            )
        });
        let mut is_gate = [false; 256];
        views
            .iter()
            .flat_map(|view| &view.links)
            .for_each(|link| is_gate[usize::from(link.gate)] = true);
        Self {
            is_gate,
            scenery,
            patches,
            viewers: Viewers::new(views),
            reflectivity: reflectivity.collect(),
        }
    }

    /// The sky's light is taken from these views.
    pub fn solve(&self, views: &[View]) -> Radiosity {
        let (mut is_used, patches) = (self.is_gate, self.patches.list.iter());
        let glows = patches
            .clone()
            .filter_map(|patch| self.scenery.mesh.surfaces[patch.surface].emission);
        let layers = patches
            .map(|patch| &patch.direct)
            .chain(views.iter().map(|view| &view.sky));
        layers
            .flat_map(|layers| layers.0.iter().map(|layer| layer.0))
            .chain(glows.map(|glow| glow.style))
            .chain(self.reflectivity.iter().map(|own| own.1))
            .for_each(|style| is_used[usize::from(style)] = true);
        let steady = self.spread(0, views, None);
        let others: Vec<Style> = (1..=Style::MAX)
            .filter(|&style| is_used[usize::from(style)])
            .collect();
        let lit = |style: Style| {
            let leaving = self
                .spread(style, views, Some(&steady))
                .leaving
                .into_iter()
                .enumerate();
            let lit = leaving.filter(|(_, light)| light.max_element() > NEGLIGIBLE);
            lit.map(move |(patch, light)| (patch, style, light))
        };
        let mut styled = vec![Layers::default(); views.len()];
        for (patch, style, light) in others
            .into_par_iter()
            .flat_map_iter(lit)
            .collect::<Vec<_>>()
        {
            *styled[patch].of(style) = light;
        }
        Radiosity {
            steady: steady.leaving,
            styled,
        }
    }

    /// Bounces one style's light. Any other than 0 also gets the steady light that is switched to it.
    fn spread(&self, style: Style, views: &[View], steady: Option<&Solution>) -> Solution {
        debug_assert_eq!(steady.is_some(), style != 0);
        let mut all = Solution {
            leaving: vec![Vec3A::ZERO; views.len()],
            arriving: vec![Vec3A::ZERO; views.len()],
        };
        let mut unreflected = self.direct(style, views);
        for patch in 0..views.len() {
            all.leaving[patch] = self.add_faint_glow(patch, style, &mut unreflected);
            if let Some(steady) = steady {
                self.add_switched(patch, style, steady, &mut unreflected);
            }
        }
        let mut next = vec![Vec3A::ZERO; views.len()];
        for bounces_left in (0..self.scenery.settings.bounces).rev() {
            let onward = (bounces_left > 0).then_some(&mut next[..]);
            if !self.bounce(style, &mut unreflected, &mut all, onward) {
                break;
            }
            std::mem::swap(&mut unreflected, &mut next);
        }
        all
    }

    /// What each patch gets of a style straight from lamps, suns and the sky.
    fn direct(&self, style: Style, views: &[View]) -> Vec<Vec3A> {
        let own = |layers: &Layers<Vec3A>| layers.get(style).copied().unwrap_or_default();
        let patches = self.patches.list.iter().zip(views);
        patches
            .map(|(patch, view)| (own(&patch.direct) + own(&view.sky)).max(Vec3A::ZERO))
            .collect()
    }

    /// Sends out a patch's own light if that is too faint to have been counted as direct, and returns it.
    fn add_faint_glow(&self, patch: usize, style: Style, to: &mut [Vec3A]) -> Vec3A {
        let emission = self.scenery.mesh.surfaces[self.patches.list[patch].surface].emission;
        let Some(glow) = emission.filter(|glow| glow.is_faint() && glow.style == style) else {
            return Vec3A::ZERO;
        };
        self.send(patch, glow.power, |gate| keeps(style, gate), to);
        glow.power
    }

    /// Adds the steady light that becomes this style: through a switched shadow, or off a switched bounce.
    fn add_switched(&self, patch: usize, style: Style, steady: &Solution, to: &mut [Vec3A]) {
        if self.is_gate[usize::from(style)] {
            self.send(patch, steady.leaving[patch], |gate| gate == style, to);
        }
        if self.reflectivity[patch].1 == style {
            to[patch] += steady.arriving[patch];
        }
    }

    /// Reflects all that has arrived, and sends it `onward`. Returns whether any was worth sending.
    fn bounce(
        &self,
        style: Style,
        unreflected: &mut [Vec3A],
        all: &mut Solution,
        mut onward: Option<&mut [Vec3A]>,
    ) -> bool {
        let mut has_sent = false;
        for (patch, &(reflectivity, gate)) in self.reflectivity.iter().enumerate() {
            let arriving = std::mem::take(&mut unreflected[patch]);
            let light = if keeps(style, gate) {
                arriving * reflectivity
            } else {
                Vec3A::ZERO
            };
            all.arriving[patch] += arriving;
            all.leaving[patch] += light;
            if let Some(to) = onward
                .as_deref_mut()
                .filter(|_| light.max_element() > NEGLIGIBLE)
            {
                self.send(patch, light, |gate| keeps(style, gate), to);
                has_sent = true;
            }
        }
        has_sent
    }

    /// Passes a patch's light to those that see it, over the links whose gate `passes`.
    fn send(&self, patch: usize, light: Vec3A, passes: impl Fn(Style) -> bool, to: &mut [Vec3A]) {
        let passes_ungated = passes(0);
        for link in self.viewers.of(patch) {
            let is_open = if link.gate == 0 {
                passes_ungated
            } else {
                passes(link.gate)
            };
            if is_open {
                to[link.patch as usize] += link.carry(light);
            }
        }
    }
}

/// Whether light stays of its style at a gate.
fn keeps(style: Style, gate: Style) -> bool {
    gated(style, gate) == Some(style)
}
