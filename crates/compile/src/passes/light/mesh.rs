//! How faces join: the edges that light carries on over, and the normals that make them a curve.

use super::keys::Material;
use super::options::Settings;
use super::polygon::edges;
use super::surfaces::{Role, Surface};
use farlands_goldsrc::bsp::Bsp;
use glam::Vec3A;

/// The cosine above which two faces are one plane.
const FLAT: f32 = 0.99999;

#[derive(Clone, Copy)]
pub struct Edge {
    pub start: Vec3A,
    pub span: Vec3A,
    /// A unit vector into the face.
    pub inward: Vec3A,
    /// The surface that light carries on to.
    pub neighbour: Option<u32>,
    /// At its start and in its middle.
    pub normals: [Vec3A; 2],
}

pub struct Mesh<'a> {
    pub surfaces: &'a [Surface],
    edges: Vec<Edge>,
    /// Where each surface's edges start, and then their count.
    firsts: Vec<usize>,
    is_curved: Vec<bool>,
}

impl<'a> Mesh<'a> {
    pub fn new(
        bsp: &Bsp,
        surfaces: &'a [Surface],
        materials: &[Material],
        settings: &Settings,
    ) -> Self {
        let mut mesh = Self {
            surfaces,
            edges: Vec::new(),
            firsts: vec![0],
            is_curved: vec![false; surfaces.len()],
        };
        for surface in surfaces {
            mesh.edges.extend(edges(&surface.corners).map(|edge| Edge {
                start: edge.0,
                span: edge.1 - edge.0,
                inward: surface.inward(edge),
                neighbour: None,
                normals: [surface.normal; 2],
            }));
            mesh.firsts.push(mesh.edges.len());
        }
        let between = settings.given.smooth_between;
        let is_smooth = |a: &Surface, b: &Surface| {
            let least = materials[a.material]
                .smooth
                .max(materials[b.material].smooth);
            let cosine = a.normal.dot(b.normal);
            let is_allowed =
                a.material == b.material || between < 0.0 || cosine > between.to_radians().cos();
            a.body == b.body
                && (cosine > FLAT
                    || (is_allowed && cosine > least.max(0.0) - 1e-5 && cosine > 0.001))
        };
        let mut fans = Fans((0..mesh.edges.len()).collect());
        let mut users: Vec<Option<(usize, usize)>> = vec![None; bsp.edges.len()];
        for (index, surface) in surfaces
            .iter()
            .enumerate()
            .filter(|(_, s)| s.role == Role::Lit)
        {
            for (side, surfedge) in bsp.faces[surface.face].surfedges.clone().enumerate() {
                let edge = bsp.surfedges[surfedge as usize].unsigned_abs() as usize;
                let other = users[edge].replace((index, side));
                if let Some(other) = other.filter(|other| is_smooth(surface, &surfaces[other.0])) {
                    mesh.join([(index, side), other], &mut fans);
                }
            }
        }
        mesh.blend_corners(&mut fans);
        mesh
    }

    /// The index of the edge that starts at a surface's corner, counted round and round.
    fn corner(&self, surface: usize, number: usize) -> usize {
        self.firsts[surface] + number % self.surfaces[surface].corners.len()
    }

    fn join(&mut self, pair: [(usize, usize); 2], fans: &mut Fans) {
        let normal =
            (self.surfaces[pair[0].0].normal + self.surfaces[pair[1].0].normal).normalize();
        for [(own, side), (other, other_side)] in [pair, [pair[1], pair[0]]] {
            let edge = self.corner(own, side);
            self.edges[edge].neighbour = Some(other as u32);
            self.edges[edge].normals[1] = normal;
            fans.unite(edge, self.corner(other, other_side + 1));
        }
    }

    /// A corner's normal is the mean over the faces that meet there smoothly, by their angles.
    fn blend_corners(&mut self, fans: &mut Fans) {
        let mut sums = vec![Vec3A::ZERO; self.edges.len()];
        for (index, surface) in self.surfaces.iter().enumerate() {
            for number in 0..surface.corners.len() {
                let [before, own] = [number, number + 1].map(|n| self.corner(index, n));
                let turn = self.edges[before].inward.dot(self.edges[own].inward);
                sums[fans.root(own)] += surface.normal * (-turn).clamp(-1.0, 1.0).acos();
            }
        }
        for (index, surface) in self.surfaces.iter().enumerate() {
            for edge in self.firsts[index]..self.firsts[index + 1] {
                let normals = &mut self.edges[edge].normals;
                normals[0] = sums[fans.root(edge)].normalize_or(surface.normal);
                self.is_curved[index] |= normals.iter().any(|n| n.dot(surface.normal) <= FLAT);
            }
        }
    }

    pub fn edges(&self, surface: usize) -> &[Edge] {
        &self.edges[self.firsts[surface]..self.firsts[surface + 1]]
    }

    pub fn is_curved(&self, surface: usize) -> bool {
        self.is_curved[surface]
    }

    /// The normal that a point of a surface is shaded with.
    #[inline]
    pub fn normal_at(&self, index: usize, point: Vec3A) -> Vec3A {
        let Surface { normal, middle, .. } = self.surfaces[index];
        if !self.is_curved[index] {
            return normal;
        }
        // The face is a fan round its middle, and the point is in the triangle whose rim it is nearest.
        let edges = self.edges(index);
        let outward = |edge: &Edge| {
            edge.inward.dot(middle - point) / edge.inward.dot(middle - edge.start).max(1e-3)
        };
        let out = edges.iter().map(outward).fold(1e-6, f32::max);
        let rim = middle + (point - middle) / out;
        let along = |edge: &Edge| {
            ((rim - edge.start).dot(edge.span) / edge.span.length_squared().max(1e-6))
                .clamp(0.0, 1.0)
        };
        let miss = |i: &usize| {
            rim.distance_squared(edges[*i].start + edges[*i].span * along(&edges[*i]))
                .to_bits()
        };
        let side = (0..edges.len()).min_by_key(miss).unwrap_or(0);
        let (edge, half_ways) = (&edges[side], 2.0 * along(&edges[side]));
        let on_rim = if half_ways < 1.0 {
            edge.normals[0].lerp(edge.normals[1], half_ways)
        } else {
            edge.normals[1].lerp(edges[(side + 1) % edges.len()].normals[0], half_ways - 1.0)
        };
        normal.lerp(on_rim, out.min(1.0)).normalize_or(normal)
    }
}

/// Sets of corners that meet smoothly.
struct Fans(Vec<usize>);

impl Fans {
    fn root(&mut self, mut corner: usize) -> usize {
        while self.0[corner] != corner {
            self.0[corner] = self.0[self.0[corner]];
            corner = self.0[corner];
        }
        corner
    }

    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }
}
