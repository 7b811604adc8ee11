//! Finds the free spot that stands for a point of a face's luxel grid.
//!
//! The grid reaches past the face. There it is folded over the edges that light carries on across,
//! so that neighbours agree, and held back at the others, so that no light comes through a wall.

use super::mesh::{Edge, Mesh};
use super::polygon::Aabb;
use super::rays::{Quad, Stack};
use super::space::{Branch, Space};
use super::surfaces::LIFT;
use glam::{Quat, Vec2, Vec3A};

/// Map units that a sample keeps from the edge of its face, where there may be a wall.
const INSET: f32 = 0.3;
/// Map units. A point this far outside an edge is on it.
const ON_EDGE: f32 = 0.03;
const MOST_FOLDS: usize = 12;

#[derive(Clone, Copy)]
pub struct Spot {
    pub position: Vec3A,
    pub normal: Vec3A,
    /// Whether it is where the grid says, more or less.
    pub is_in_place: bool,
    /// Whether that is within the face itself.
    pub is_own: bool,
    /// Whether it has had to leave an opaque entity.
    pub was_covered: bool,
}

/// Places samples for one surface.
pub struct Placer<'a> {
    mesh: &'a Mesh<'a>,
    space: &'a Space<'a>,
    surface: usize,
    branch: Branch,
    /// What may stand between its samples.
    walls: &'a [&'a Quad],
}

/// The point of an edge that is nearest to another.
#[inline]
fn nearest_on(edge: &Edge, point: Vec3A) -> Vec3A {
    let along = (point - edge.start).dot(edge.span) / edge.span.length_squared().max(1e-9);
    edge.start + edge.span * along.clamp(0.0, 1.0)
}

#[inline]
pub fn are_parted(walls: &[&Quad], from: Vec3A, to: Vec3A) -> bool {
    let parts = |wall: &&Quad| {
        wall.height(from) * wall.height(to) < 0.0 && wall.meets(from, to - from, 1.0).is_some()
    };
    walls.iter().any(parts)
}

impl<'a> Placer<'a> {
    /// `region` holds every sample that will be asked for.
    pub fn new(
        mesh: &'a Mesh,
        space: &'a Space,
        surface: usize,
        region: &Aabb,
        walls: &'a [&'a Quad],
    ) -> Self {
        Self {
            mesh,
            space,
            surface,
            branch: space.branch(region),
            walls,
        }
    }

    /// The sample for a point of the surface's plane. One that is only wanted `in_place` is not moved.
    pub fn place(&self, point: Vec3A, in_place: bool, stack: &mut Stack) -> Option<Spot> {
        let mut edges = self.mesh.edges(self.surface).iter();
        // Most points are well inside a flat face.
        if !self.mesh.is_curved(self.surface)
            && edges.all(|edge| edge.inward.dot(point - edge.start) >= INSET)
        {
            let normal = self.mesh.surfaces[self.surface].normal;
            let position = point + normal * LIFT;
            if self.space.is_free(&self.branch, position, stack) {
                return Some(Spot {
                    position,
                    normal,
                    is_in_place: true,
                    is_own: true,
                    was_covered: false,
                });
            }
        }
        let (home, exit) = self.clamped(self.surface, point, None);
        let (mut surface, mut target, mut spot) = (self.surface, point, (home, exit));
        for _ in 0..MOST_FOLDS {
            let Some((edge, next)) = spot
                .1
                .and_then(|edge| Some((edge, edge.neighbour? as usize)))
            else {
                break;
            };
            let [from, to] = [surface, next].map(|index| self.mesh.surfaces[index].normal);
            if from != to {
                target = edge.start
                    + Quat::from_rotation_arc(from.into(), to.into()) * (target - edge.start);
            }
            spot = self.clamped(next, target, Some(surface));
            surface = next;
        }
        if in_place && spot.1.is_some() {
            return None;
        }
        let lifted = |surface: usize, point: Vec3A| {
            self.lifted(surface, point, spot.1.is_none(), exit.is_none())
        };
        let there = lifted(surface, spot.0);
        let is_reached = surface == self.surface
            || !are_parted(
                self.walls,
                lifted(self.surface, home).position,
                there.position,
            );
        if is_reached && self.space.is_free(&self.branch, there.position, stack) {
            return Some(there);
        }
        if in_place {
            return None;
        }
        let was_covered = self.space.is_in_entity(there.position, stack);
        Some(Spot {
            was_covered,
            ..self.free_near(home, 1.0, stack)?
        })
    }

    /// The free spot of the surface nearest to one of its points, within some luxels.
    pub fn free_near(&self, point: Vec3A, luxels: f32, stack: &mut Stack) -> Option<Spot> {
        const WAYS: [[f32; 2]; 8] = [
            [1.0, 0.0],
            [-1.0, 0.0],
            [0.0, 1.0],
            [0.0, -1.0],
            [1.0, 1.0],
            [-1.0, -1.0],
            [1.0, -1.0],
            [-1.0, 1.0],
        ];
        let [s, t] = self.mesh.surfaces[self.surface].grid.steps;
        let middle = point + self.mesh.surfaces[self.surface].normal * LIFT;
        if self.branch.is_buried(middle, (s.abs() + t.abs()) * luxels) {
            return None;
        }
        let rings = [0.1, 0.3, 0.6, 1.0]
            .into_iter()
            .flat_map(|radius| WAYS.map(|way| Vec2::from(way) * radius * luxels));
        [Vec2::ZERO].into_iter().chain(rings).find_map(|step| {
            let near = self
                .clamped(self.surface, point + s * step.x + t * step.y, None)
                .0;
            let spot = self.lifted(self.surface, near, false, false);
            self.space
                .is_free(&self.branch, spot.position, stack)
                .then_some(spot)
        })
    }

    /// The nearest point of a surface, and the edge that it is on if the point is outside. Of two
    /// edges as near, one is preferred that leads on to a surface other than `came_from`.
    #[inline]
    fn clamped(
        &self,
        surface: usize,
        point: Vec3A,
        came_from: Option<usize>,
    ) -> (Vec3A, Option<Edge>) {
        let (mut least, mut best) = (f32::MAX, (point, None));
        for edge in self.mesh.edges(surface) {
            if edge.inward.dot(point - edge.start) < -ON_EDGE {
                let nearest = nearest_on(edge, point);
                let neighbour = edge
                    .neighbour
                    .filter(|&next| Some(next as usize) != came_from);
                let distance =
                    nearest.distance(point) - if neighbour.is_some() { ON_EDGE } else { 0.0 };
                if distance < least {
                    (least, best) = (distance, (nearest, Some(Edge { neighbour, ..*edge })));
                }
            }
        }
        best
    }

    #[inline]
    fn lifted(&self, index: usize, point: Vec3A, is_in_place: bool, is_own: bool) -> Spot {
        let (surface, edges) = (&self.mesh.surfaces[index], self.mesh.edges(index));
        let (mut position, mut has_moved) = (point, false);
        for edge in edges.iter().filter(|edge| edge.neighbour.is_none()) {
            let depth = edge.inward.dot(position - edge.start);
            if depth < INSET && nearest_on(edge, point).distance_squared(point) < INSET * INSET {
                let room = edge.inward.dot(surface.middle - edge.start).min(INSET);
                position += edge.inward * (room - depth).max(0.0);
                has_moved = true;
            }
        }
        // In a sharp corner, stepping away from one edge crosses the other.
        let is_outside = |edge: &Edge| {
            edge.neighbour.is_none() && edge.inward.dot(position - edge.start) < 0.25 * INSET
        };
        if has_moved && edges.iter().any(is_outside) {
            position = point.move_towards(surface.middle, 2.0 * INSET);
        }
        let normal = self.mesh.normal_at(index, point);
        Spot {
            position: position + normal * (LIFT / normal.dot(surface.normal).max(0.5)),
            normal,
            is_in_place,
            is_own,
            was_covered: false,
        }
    }
}
