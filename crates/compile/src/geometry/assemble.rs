//! Numbers everything and lays it out as a [`Bsp`], keeping the order that engines rely on.

use crate::base::marks;
use crate::base::planes::PlaneTable;
use crate::base::tree::Link;
use crate::geometry::clip::Folded;
use crate::geometry::draw::{self, Drawn};
use crate::geometry::face_order;
use crate::scene::SideId;
use crate::scene::textures::{Home, Textures};
use farlands_goldsrc::Contents;
use farlands_goldsrc::bsp::{Bsp, ClipNode, Face, Leaf, Model, Node, Plane, TexInfo};
use farlands_goldsrc::geometry::Bounds;
use glam::Vec3;
use rustc_hash::FxHashMap;
use std::ops::Range;

pub struct Assembly<'a> {
    pub bsp: Bsp,
    table: &'a PlaneTable,
    textures: &'a Textures,
    /// From the table's and the found textures' numbers to the BSP's.
    plane_numbers: Vec<Option<u32>>,
    texture_numbers: Vec<Option<u32>>,
    texinfo_numbers: FxHashMap<([[u32; 4]; 2], u32), u32>,
    vertex_numbers: FxHashMap<[u32; 3], u32>,
    /// For each of the BSP's textures, its index among those that were found.
    pub used_textures: Vec<u32>,
    /// Of each of the BSP's faces.
    pub sides: Vec<SideId>,
}

fn leaf(contents: Contents, bounds: Bounds, marksurfaces: Range<u32>) -> Leaf {
    Leaf {
        contents,
        visibility: -1,
        bounds: whole_units(bounds),
        marksurfaces,
        ambient: [0; 4],
    }
}

fn whole_units(bounds: Bounds) -> [[i32; 3]; 2] {
    if bounds.is_empty() {
        return [[0; 3]; 2];
    }
    [bounds.min.floor(), bounds.max.ceil()].map(|corner| corner.as_ivec3().to_array())
}

impl<'a> Assembly<'a> {
    pub fn new(table: &'a PlaneTable, textures: &'a Textures) -> Self {
        let mut bsp = Bsp::default();
        bsp.leaves.push(leaf(Contents::SOLID, Bounds::EMPTY, 0..0));
        bsp.edges.push([0, 0]);
        Self {
            bsp,
            table,
            textures,
            plane_numbers: vec![None; table.len()],
            texture_numbers: vec![None; textures.found.len()],
            texinfo_numbers: FxHashMap::default(),
            vertex_numbers: FxHashMap::default(),
            used_textures: Vec::new(),
            sides: Vec::new(),
        }
    }

    /// Adds each model's hull 0. The planes of faces are numbered first, as a face has only 15 bits for one.
    pub fn add_models(&mut self, models: &[(Drawn, Bounds)]) {
        models
            .iter()
            .flat_map(|(drawn, _)| &drawn.faces)
            .for_each(|face| _ = self.plane(face.plane.index()));
        for (drawn, bounds) in models {
            self.add_model(drawn, *bounds);
        }
    }

    fn add_model(&mut self, drawn: &Drawn, bounds: Bounds) {
        let (first_face, first_leaf, head) = (
            self.bsp.faces.len() as u32,
            self.bsp.leaves.len(),
            self.bsp.nodes.len() as i32,
        );
        let order = face_order::for_packing(drawn);
        let mut node_faces = vec![0..0; drawn.tree.nodes.len()];
        let mut open_edges = FxHashMap::default();
        for face in order.iter().map(|&index| &drawn.faces[index]) {
            let (run, next) = (
                &mut node_faces[face.node as usize],
                self.bsp.faces.len() as u32,
            );
            *run = if Range::is_empty(run) {
                next
            } else {
                run.start
            }..next + 1;
            self.add_face(face, &drawn.vertices, &mut open_edges);
        }
        let leaves = if self.bsp.models.is_empty() {
            self.add_world_leaves(drawn, &order)
        } else {
            self.add_entity_leaves(drawn, bounds)
        };
        let link = |link: Link| match link {
            Link::Node(node) => head + node as i32,
            Link::Leaf(leaf) => -1 - leaves[leaf as usize] as i32,
        };
        for ((node, faces), bounds) in drawn
            .tree
            .nodes
            .iter()
            .zip(node_faces)
            .zip(node_bounds(drawn))
        {
            let node = Node {
                plane: self.plane(node.plane),
                children: node.children.map(link),
                bounds: whole_units(bounds),
                faces,
            };
            self.bsp.nodes.push(node);
        }
        if drawn.tree.nodes.is_empty() {
            self.add_idle_node(link(drawn.tree.root), bounds);
        }
        let corners = if bounds.is_empty() {
            [Vec3::ZERO; 2]
        } else {
            [bounds.min.as_vec3(), bounds.max.as_vec3()]
        };
        self.bsp.models.push(Model {
            bounds: corners,
            origin: Vec3::ZERO,
            heads: [head, -1, -1, -1],
            leaf_count: (self.bsp.leaves.len() - first_leaf) as u32,
            faces: first_face..self.bsp.faces.len() as u32,
        });
    }

    /// The game crashes on a model whose hull 0 is a bare leaf.
    fn add_idle_node(&mut self, only_leaf: i32, bounds: Bounds) {
        let mut children = [only_leaf; 2];
        if self.bsp.models.is_empty() && only_leaf != -1 {
            children[1] = -1 - self.bsp.leaves.len() as i32;
            self.bsp
                .leaves
                .push(self.bsp.leaves[!only_leaf as usize].clone());
        }
        if self.bsp.planes.is_empty() {
            self.bsp.planes.push(Plane {
                normal: Vec3::Z,
                dist: 0.0,
                kind: 2,
            });
        }
        self.bsp.nodes.push(Node {
            plane: 0,
            children,
            bounds: whole_units(bounds),
            faces: 0..0,
        });
    }

    fn add_world_leaves(&mut self, drawn: &Drawn, order: &[usize]) -> Vec<u32> {
        let mut lists: Vec<Vec<u32>> = vec![Vec::new(); drawn.tree.leaves.len()];
        for (number, &index) in (0..).zip(order) {
            drawn.faces[index]
                .leaves
                .iter()
                .for_each(|&leaf| lists[leaf as usize].push(number));
        }
        let runs;
        (self.bsp.marksurfaces, runs) = marks::pack(&lists);
        let mut numbers = vec![0; lists.len()];
        for (index, &contents) in drawn
            .tree
            .leaves
            .iter()
            .enumerate()
            .filter(|(_, contents)| **contents != Contents::SOLID)
        {
            numbers[index] = self.bsp.leaves.len() as u32;
            self.bsp.leaves.push(leaf(
                contents,
                drawn.leaf_bounds[index],
                runs[index].clone(),
            ));
        }
        numbers
    }

    /// An entity is drawn whole and has no vis, so one leaf for each contents is enough.
    fn add_entity_leaves(&mut self, drawn: &Drawn, bounds: Bounds) -> Vec<u32> {
        let mut numbers: FxHashMap<Contents, u32> = [(Contents::SOLID, 0)].into_iter().collect();
        let number = |&contents: &Contents| {
            *numbers.entry(contents).or_insert_with(|| {
                self.bsp.leaves.push(leaf(contents, bounds, 0..0));
                self.bsp.leaves.len() as u32 - 1
            })
        };
        drawn.tree.leaves.iter().map(number).collect()
    }

    /// An edge serves at most two faces, which run along it in opposite directions.
    fn add_face(
        &mut self,
        face: &draw::Face,
        vertices: &[Vec3],
        open_edges: &mut FxHashMap<([u32; 2], Contents), i32>,
    ) {
        debug_assert!(
            face.corners.len() >= 3,
            "welding leaves no face without area"
        );
        self.sides.push(face.side);
        let first = self.bsp.surfedges.len() as u32;
        let corners: Vec<u32> = face
            .corners
            .iter()
            .map(|&corner| self.vertex(vertices[corner as usize]))
            .collect();
        for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let edge = open_edges
                .remove(&([to, from], face.contents))
                .map(|edge| -edge)
                .unwrap_or_else(|| {
                    let edge = self.bsp.edges.len() as i32;
                    self.bsp.edges.push([from, to]);
                    open_edges.insert(([from, to], face.contents), edge);
                    edge
                });
            self.bsp.surfedges.push(edge);
        }
        let face = Face {
            plane: self.plane(face.plane.index()),
            reversed: face.plane.is_flipped(),
            surfedges: first..self.bsp.surfedges.len() as u32,
            texinfo: self.texinfo(&face.texinfo),
            styles: [255; 4],
            lightmap: -1,
        };
        self.bsp.faces.push(face);
    }

    pub fn add_clipnodes(&mut self, folded: &Folded) {
        for node in folded.store(&mut self.bsp.models) {
            let plane = self.plane(node.plane);
            self.bsp.clipnodes.push(ClipNode { plane, ..node });
        }
    }

    fn plane(&mut self, index: u32) -> u32 {
        *self.plane_numbers[index as usize].get_or_insert_with(|| {
            self.bsp.planes.push(self.table.stored(index));
            self.bsp.planes.len() as u32 - 1
        })
    }

    fn vertex(&mut self, point: Vec3) -> u32 {
        *self
            .vertex_numbers
            .entry(point.to_array().map(f32::to_bits))
            .or_insert_with(|| {
                self.bsp.vertices.push(point);
                self.bsp.vertices.len() as u32 - 1
            })
    }

    fn texinfo(&mut self, texinfo: &TexInfo) -> u32 {
        let texture = self.texture(texinfo.texture);
        self.textures.found[texinfo.texture as usize]
            .frames
            .iter()
            .for_each(|&frame| _ = self.texture(frame));
        *self
            .texinfo_numbers
            .entry((texinfo.axes.map(|axis| axis.map(f32::to_bits)), texture))
            .or_insert_with(|| {
                self.bsp.texinfos.push(TexInfo {
                    texture,
                    ..*texinfo
                });
                self.bsp.texinfos.len() as u32 - 1
            })
    }

    fn texture(&mut self, index: u32) -> u32 {
        *self.texture_numbers[index as usize].get_or_insert_with(|| {
            let found = &self.textures.found[index as usize];
            let mut texture = found.texture.clone();
            texture.pixels.take_if(|_| found.home != Home::Embedded);
            self.bsp.textures.push(Some(texture));
            self.used_textures.push(index);
            self.used_textures.len() as u32 - 1
        })
    }
}

/// The renderer skips a node whose box is out of view, so each holds all that is drawn below it.
fn node_bounds(drawn: &Drawn) -> Vec<Bounds> {
    let mut bounds = vec![Bounds::EMPTY; drawn.tree.nodes.len()];
    for face in &drawn.faces {
        let corners = face
            .corners
            .iter()
            .map(|&corner| drawn.vertices[corner as usize].as_dvec3());
        bounds[face.node as usize] = bounds[face.node as usize].join(Bounds::of(corners));
    }
    for (index, node) in drawn.tree.nodes.iter().enumerate().rev() {
        for child in node.children {
            bounds[index] = bounds[index].join(match child {
                Link::Node(node) => bounds[node as usize],
                Link::Leaf(leaf) => drawn.leaf_bounds[leaf as usize],
            });
        }
    }
    bounds
}
