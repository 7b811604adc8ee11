//! Finds the parts of a model's brush faces that other brushes do not bury.

use crate::base::box_tree::BoxTree;
use crate::base::planes::PlaneRef;
use crate::geometry::solid::{Solid, SolidFace};
use crate::scene::Brush;
use crate::scene::material::{Finish, Substance};
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::{Bounds, EXACT, Split, Winding};
use glam::DVec3;
use rayon::prelude::*;
use std::cmp::Reverse;

/// From this many cutters on, the middle one goes first, so that a floor under a thousand crates
/// is halved again and again instead of being peeled.
const MANY_CUTTERS: usize = 24;

/// From this many cutters on, one is looked for that takes most of the surface.
const HEAP: usize = 32;

/// What a surface asks of the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// It parts two contents.
    Boundary,
    /// It needs a node to be drawn from.
    Drawn,
    /// It needs a node, even with the same contents on both sides.
    Hint,
    /// Its plane may be used.
    Optional,
}

/// A convex piece of a solid's face.
#[derive(Clone, Debug)]
pub struct Surface {
    /// Faces out of the solid.
    pub plane: PlaneRef,
    pub winding: Winding,
    /// Index into the model's solids.
    pub solid: u32,
    pub side: u32,
    pub level: u32,
    pub role: Role,
    /// The SPLITFACE solid that it lies in, if any.
    pub zone: Option<u32>,
}

/// What a brush does to the part of a surface inside it.
#[derive(Clone, Copy, PartialEq)]
enum Effect {
    Removes,
    /// Detail takes the face, but the structure behind it must still seal.
    Hides,
    Zones,
}

/// What makes it needless to find the rest of a surface's cutters.
enum Shortcut {
    Buried,
    MostlyBuried((u32, Effect)),
}

/// One hull of one model.
pub struct Csg<'a> {
    pub solids: Vec<Solid>,
    brushes: &'a [Brush<'a>],
    is_drawn: bool,
    index: BoxTree,
}

impl<'a> Csg<'a> {
    pub fn new(solids: Vec<Solid>, brushes: &'a [Brush<'a>], hull: usize) -> Self {
        let index = BoxTree::new(solids.iter().map(|solid| solid.bounds.grown(EXACT)));
        Self {
            solids,
            brushes,
            is_drawn: hull == 0,
            index,
        }
    }

    pub fn bounds(&self) -> Bounds {
        self.solids
            .iter()
            .fold(Bounds::EMPTY, |all, solid| all.join(solid.bounds))
    }

    /// The strongest contents at a point, among solids up to a detail level.
    pub fn contents(&self, point: DVec3, finest: u32) -> Contents {
        let mut found: Option<Contents> = None;
        self.index.touching(&Bounds::of([point]), |index| {
            let solid = &self.solids[index as usize];
            let stronger = solid
                .filling()
                .filter(|contents| found.is_none_or(|old| contents.0 > old.0));
            if stronger.is_some() && solid.level <= finest && solid.holds(point) {
                found = stronger;
            }
        });
        found.unwrap_or(Contents::EMPTY)
    }

    /// The whole faces of the solids that pass a test.
    pub fn faces(&self, wanted: impl Fn(&Solid) -> bool) -> Vec<Surface> {
        let mut surfaces = Vec::new();
        for (index, solid) in (0..).zip(&self.solids).filter(|(_, solid)| wanted(solid)) {
            for face in &solid.faces {
                let surface = |role: Role| Surface {
                    plane: face.plane,
                    winding: face.winding.clone(),
                    solid: index,
                    side: face.side,
                    level: solid.level,
                    role,
                    zone: None,
                };
                surfaces.extend(self.roles(solid, face).iter().copied().map(surface));
            }
        }
        surfaces
    }

    fn roles(&self, solid: &Solid, face: &SolidFace) -> &'static [Role] {
        if !self.is_drawn {
            return &[Role::Boundary];
        }
        match (
            self.brushes[solid.brush as usize].sides[face.side as usize].finish,
            solid.filling(),
        ) {
            _ if solid.substance == Substance::SplitFace => &[],
            (Finish::Drawn, _) => &[Role::Drawn],
            (Finish::Skip, None) => &[],
            (_, None) => &[Role::Hint],
            (Finish::SolidHint, Some(_)) => &[Role::Boundary, Role::Optional],
            (_, Some(_)) => &[Role::Boundary],
        }
    }

    /// What is left of these surfaces after the solids that pass a test have cut them.
    pub fn cut(
        &self,
        surfaces: Vec<Surface>,
        may_cut: impl Fn(&Solid) -> bool + Sync,
    ) -> Vec<Surface> {
        let pieces =
            surfaces
                .into_par_iter()
                .with_min_len(64)
                .fold(Vec::new, |mut pieces, surface| {
                    self.cut_by_all(surface, &may_cut, &mut pieces);
                    pieces
                });
        pieces.collect::<Vec<_>>().into_iter().flatten().collect()
    }

    fn cut_by_all(
        &self,
        surface: Surface,
        may_cut: &impl Fn(&Solid) -> bool,
        pieces: &mut Vec<Surface>,
    ) {
        let mut cutters: Vec<(u32, Effect)> = Vec::new();
        let takes_most = |&&(other, effect): &&(u32, Effect)| {
            let inside = || clipped(&surface.winding, &self.solids[other as usize]);
            effect == Effect::Removes
                && inside().is_some_and(|inside| 2.0 * inside.area() > surface.winding.area())
        };
        // In a heap of brushes, one of the first few takes most of a face, and the rest need not be met.
        let shortcut = self.index.find_last(&surface.winding.bounds(), |other| {
            let solid = &self.solids[other as usize];
            if other == surface.solid || !may_cut(solid) {
                return None;
            }
            let effect = self.effect(&surface, other)?;
            if effect == Effect::Removes && buries(solid, &surface.winding) {
                return Some(Shortcut::Buried);
            }
            cutters.push((other, effect));
            let is_heap = cutters.len() >= HEAP && cutters.len().is_power_of_two();
            let greatest = is_heap.then(|| cutters[cutters.len() / 2..].iter().find(takes_most))?;
            greatest.copied().map(Shortcut::MostlyBuried)
        });
        match shortcut {
            Some(Shortcut::Buried) => {}
            Some(Shortcut::MostlyBuried(cutter)) => {
                let mut rest = Vec::new();
                self.cut_one(surface, vec![cutter], &mut rest);
                rest.into_iter()
                    .for_each(|piece| self.cut_by_all(piece, may_cut, pieces));
            }
            None => {
                cutters.reverse();
                self.cut_one(surface, cutters, pieces);
            }
        }
    }

    fn effect(&self, surface: &Surface, other: u32) -> Option<Effect> {
        let (own, cutter) = (
            &self.solids[surface.solid as usize],
            &self.solids[other as usize],
        );
        let [own_keys, cutter_keys] =
            [own, cutter].map(|solid| &self.brushes[solid.brush as usize].keys);
        let is_face = surface.role == Role::Drawn;
        let Some(contents) = cutter.filling().filter(|_| surface.role != Role::Optional) else {
            return (is_face && cutter.substance == Substance::SplitFace).then_some(Effect::Zones);
        };
        let strength = own.filling().unwrap_or(Contents::SOLID).0;
        if contents.0 < strength || are_parted(&surface.winding, cutter) {
            return None;
        }
        let rank = |solid: &Solid, priority: i32| {
            (
                solid.filling().map(|c| c.0),
                Reverse(solid.level),
                priority,
                solid.brush,
            )
        };
        let outranked = own.filling().is_some()
            && rank(cutter, cutter_keys.coplanar_priority) > rank(own, own_keys.coplanar_priority);
        if !outranked && cutter.faces.iter().any(|face| lies_on(surface, face)) {
            None
        } else if cutter.level <= own.level || !self.is_drawn {
            Some(Effect::Removes)
        } else {
            let reaches = cutter.level.saturating_sub(cutter_keys.chop_down)
                <= own.level.saturating_add(own_keys.chop_up);
            (is_face && reaches).then_some(Effect::Hides)
        }
    }

    fn cut_one(&self, surface: Surface, cutters: Vec<(u32, Effect)>, pieces: &mut Vec<Surface>) {
        let solid = |&(index, _): &(u32, Effect)| &self.solids[index as usize];
        let (mut todo, mut is_whole) = (vec![(surface, cutters)], true);
        'pieces: while let Some((mut piece, mut cutters)) = todo.pop() {
            let removes_all = |cutter: &(u32, Effect)| {
                cutter.1 == Effect::Removes && buries(solid(cutter), &piece.winding)
            };
            if !std::mem::take(&mut is_whole)
                && cutters.len() > 1
                && cutters.iter().any(removes_all)
            {
                continue;
            }
            if cutters.len() >= MANY_CUTTERS {
                let centre =
                    Bounds::of(cutters.iter().map(|cutter| solid(cutter).bounds.centre())).centre();
                let distance = |i: &usize| {
                    solid(&cutters[*i])
                        .bounds
                        .centre()
                        .distance_squared(centre)
                        .to_bits()
                };
                let (middle, last) = (
                    (0..cutters.len()).min_by_key(distance).unwrap_or(0),
                    cutters.len() - 1,
                );
                cutters.swap(middle, last);
            }
            while let Some(cutter) = cutters.pop() {
                let Some(inside) = clipped(&piece.winding, solid(&cutter)) else {
                    continue;
                };
                // Only planes that bound the buried part cut the piece.
                for face in solid(&cutter).faces.iter().filter(|face| {
                    inside
                        .0
                        .iter()
                        .filter(|p| face.equation.distance(**p) > -4.0 * EXACT)
                        .count()
                        >= 2
                }) {
                    if let Split::Both { front, back } = piece.winding.split(&face.equation, EXACT)
                    {
                        let bounds = front.bounds().grown(EXACT);
                        let near = |cutter: &(u32, Effect)| {
                            solid(cutter).bounds.touches(&bounds)
                                && !are_parted(&front, solid(cutter))
                        };
                        let rest = cutters.iter().copied().filter(near).collect();
                        todo.push((
                            Surface {
                                winding: front,
                                ..piece
                            },
                            rest,
                        ));
                        piece.winding = back;
                    }
                }
                match cutter.1 {
                    Effect::Removes => continue 'pieces,
                    Effect::Hides => piece.role = Role::Boundary,
                    Effect::Zones => piece.zone = Some(cutter.0),
                }
            }
            pieces.push(piece);
        }
    }
}

fn buries(solid: &Solid, winding: &Winding) -> bool {
    solid.faces.iter().all(|face| {
        winding
            .0
            .iter()
            .all(|&corner| face.equation.distance(corner) <= EXACT)
    })
}

/// Whether one of a solid's planes parts it from a polygon. One that lies in the plane is not parted.
fn are_parted(winding: &Winding, solid: &Solid) -> bool {
    solid.faces.iter().any(|face| {
        let mut distances = winding
            .0
            .iter()
            .map(|&corner| face.equation.distance(corner));
        distances.clone().all(|distance| distance >= -EXACT)
            && distances.any(|distance| distance > EXACT)
    })
}

/// Whether a surface lies in a face's plane and looks the same way.
fn lies_on(surface: &Surface, face: &SolidFace) -> bool {
    surface.plane == face.plane
        || (surface.plane != face.plane.flipped()
            && surface
                .winding
                .0
                .iter()
                .all(|point| face.equation.distance(*point).abs() <= EXACT)
            && surface.winding.area_vector().dot(face.equation.normal) > 0.0)
}

/// The part of a polygon inside a solid or on its faces.
fn clipped(winding: &Winding, solid: &Solid) -> Option<Winding> {
    let (mut inside, mut spare) = (winding.clone(), Vec::new());
    for face in &solid.faces {
        match inside.range(&face.equation) {
            (_, high) if high <= EXACT => {}
            (low, _) if low >= -EXACT => return None,
            _ => {
                spare.clear();
                Winding::clip_into(&inside.0, &face.equation, EXACT, &mut spare);
                std::mem::swap(&mut inside.0, &mut spare);
            }
        }
    }
    Some(inside)
}
