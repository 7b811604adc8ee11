//! Hull 0's faces: merged, cut to lightmap size, welded, and listed by the leaves that see them.

mod mapping;
mod shores;
mod spreads;
mod subdivide;
mod weld;

pub use spreads::Spreads;

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::planes::{PlaneRef, PlaneTable};
use crate::base::tree::{Link, Node, Tree, Walk};
use crate::geometry::hull::Boundary;
use crate::geometry::merge::merge;
use crate::scene::textures::Textures;
use crate::scene::{Scene, SideId};
use farlands_goldsrc::bsp::TexInfo;
use farlands_goldsrc::geometry::{Bounds, ON_PLANE, Winding};
use farlands_goldsrc::limits::{Resource, Target};
use farlands_goldsrc::{Contents, printable};
use glam::{DVec3, Vec3};
use mapping::Mapping;
use rayon::prelude::*;
use spreads::Spread;

/// Map units. Corners this close become one.
const SAME_CORNER: f64 = ON_PLANE / 2.0;
/// Hundreds of times what any engine loads; a mistyped scale must not fill the memory.
const MOST_FACES: f64 = 4e6;
/// Times what a file holds. Cutting out more only to count them would be a waste of time.
const MOST_FOR_AN_ENGINE: f64 = 3.0;

/// A model's hull 0.
pub struct Drawn {
    pub tree: Tree,
    /// In the order of their nodes.
    pub faces: Vec<Face>,
    pub vertices: Vec<Vec3>,
    /// For each leaf that is not solid.
    pub leaf_bounds: Vec<Bounds>,
    pub spreads: Spreads,
}

#[derive(Clone)]
pub struct Face {
    pub node: u32,
    pub plane: PlaneRef,
    /// Indices into the model's vertices.
    pub corners: Vec<u32>,
    /// Its texture is an index into the textures that were found.
    pub texinfo: TexInfo,
    /// The leaves that list it.
    pub leaves: Vec<u32>,
    /// What is in front of it.
    pub contents: Contents,
    /// The side that it came from; of a merged face, one of them.
    pub side: SideId,
}

/// A face before its corners are welded.
#[derive(Clone)]
struct Polygon {
    node: u32,
    plane: PlaneRef,
    winding: Winding,
    mapping: Mapping,
    /// The leaves in front of it.
    leaves: Vec<u32>,
    surface: u32,
}

struct Drawing<'a> {
    scene: &'a Scene<'a>,
    boundary: &'a Boundary<'a>,
    tree: &'a Tree,
    planes: &'a PlaneTable,
    textures: &'a Textures,
    target: Option<Target>,
    most_luxels: u32,
}

pub fn draw(
    scene: &Scene,
    boundary: &Boundary,
    tree: Tree,
    planes: &PlaneTable,
    textures: &Textures,
    target: Option<Target>,
    most_luxels: u32,
) -> Result<Drawn, Diagnostic> {
    let tree = tree.without_buried_nodes();
    let drawing = Drawing {
        scene,
        boundary,
        tree: &tree,
        planes,
        textures,
        target,
        most_luxels,
    };
    let (faces, leaf_bounds) = rayon::join(|| drawing.faces(), || drawing.leaf_bounds());
    faces.map(|(faces, vertices, spreads)| Drawn {
        spreads,
        tree,
        faces,
        vertices,
        leaf_bounds,
    })
}

impl Drawing<'_> {
    fn leaf_bounds(&self) -> Vec<Bounds> {
        let mut bounds = vec![Bounds::EMPTY; self.tree.leaves.len()];
        self.tree.cells(
            self.boundary.space.clone(),
            self.planes,
            |link, cell| match link {
                Link::Leaf(leaf) if self.tree.leaves[leaf as usize] != Contents::SOLID => {
                    bounds[leaf as usize] = cell.bounds()
                }
                _ => {}
            },
        );
        bounds
    }

    fn faces(&self) -> Result<(Vec<Face>, Vec<Vec3>, Spreads), Diagnostic> {
        let nodes = self.tree.nodes.par_iter().enumerate().with_min_len(64);
        let whole: Vec<Polygon> = nodes
            .flat_map_iter(|(index, node)| self.merged(index as u32, node))
            .collect();
        let spreads = self.checked_spreads(&whole)?;
        let pieces = whole
            .into_par_iter()
            .with_min_len(64)
            .flat_map_iter(|polygon| self.subdivided(polygon, true));
        let mut polygons: Vec<Polygon> = pieces.collect();
        // A cut exactly on a luxel line leaves no room for welding. Where a corner did move over
        // the line, that face is cut again with a margin, which always holds.
        let mut is_first_try = true;
        loop {
            let welded = weld::weld(
                &polygons
                    .iter()
                    .map(|polygon| &polygon.winding)
                    .collect::<Vec<_>>(),
            );
            let finished = polygons
                .par_iter()
                .zip(&welded.rings)
                .with_min_len(64)
                .map(|(p, ring)| self.finished(p, ring, &welded.vertices));
            let finished: Vec<Option<Vec<Face>>> = finished.collect();
            match finished.iter().position(Option::is_none) {
                None => {
                    return Ok((
                        finished.into_iter().flatten().flatten().collect(),
                        welded.vertices,
                        spreads,
                    ));
                }
                Some(index) if !is_first_try && !polygons[index].mapping.may_touch_lines => {
                    return Err(self.fault(&polygons[index], Problem::AbsurdTextureScale));
                }
                Some(_) => is_first_try = false,
            }
            let again = |(polygon, faces): (Polygon, Option<Vec<Face>>)| {
                if faces.is_some() {
                    vec![polygon]
                } else {
                    self.subdivided(polygon, false)
                }
            };
            polygons = polygons.into_iter().zip(finished).flat_map(again).collect();
        }
    }

    /// A node's faces, each as large as it can be.
    fn merged(&self, index: u32, node: &Node) -> Vec<Polygon> {
        let mut pieces = Vec::new();
        for (winding, number) in &node.drawn {
            let surface = &self.boundary.surfaces[*number as usize];
            let solid = &self.boundary.csg.solids[surface.solid as usize];
            let brush = &self.scene.brushes[solid.brush as usize];
            let side = &brush.sides[surface.side as usize];
            let Some(texture) = self.textures.of_side[solid.brush as usize][surface.side as usize]
            else {
                continue;
            };
            let plane = PlaneRef::new(
                node.plane,
                self.planes
                    .get(surface.plane)
                    .normal
                    .dot(self.planes.at(node.plane).normal)
                    < 0.0,
            );
            let mapping = Mapping::new(
                side.projection,
                texture,
                &self.textures.found[texture as usize],
                self.planes.get(plane),
                self.most_luxels,
            );
            pieces.push((
                (plane, surface.zone, mapping.look()),
                winding.clone(),
                (mapping, *number),
            ));
            // A swimmer sees a liquid from inside. The engine itself draws an entity's from both sides.
            let is_liquid = solid
                .filling()
                .is_some_and(|contents| contents != Contents::SOLID && contents != Contents::SKY);
            if is_liquid && (brush.keys.in_world || !side.is_liquid) {
                pieces.push((
                    (plane.flipped(), surface.zone, mapping.look()),
                    winding.reversed(),
                    (mapping, *number),
                ));
            }
        }
        pieces.sort_by_key(|piece| piece.0);
        let mut polygons = Vec::new();
        for group in pieces.chunk_by_mut(|a, b| a.0 == b.0) {
            let plane = group[0].0.0;
            let parts = group
                .iter_mut()
                .map(|(_, winding, tag)| (std::mem::take(winding), *tag))
                .collect();
            let wholes = merge(parts, self.planes.get(plane).normal, SAME_CORNER / 2.0).into_iter();
            polygons.extend(wholes.map(|(winding, (mapping, surface))| Polygon {
                node: index,
                plane,
                winding,
                mapping,
                leaves: Vec::new(),
                surface,
            }));
        }
        let mut shores = Vec::new();
        polygons.retain_mut(|polygon| {
            polygon.leaves = self.leaves_before(polygon, &polygon.winding);
            let contents = |&leaf: &u32| self.tree.leaves[leaf as usize];
            let is_even = polygon
                .leaves
                .iter()
                .all(|leaf| contents(leaf) == contents(&polygon.leaves[0]));
            if !is_even {
                shores.extend(self.parted_at_shores(polygon));
            }
            is_even && !polygon.leaves.is_empty()
        });
        polygons.extend(shores);
        polygons
    }

    fn parted_at_shores(&self, polygon: &Polygon) -> Vec<Polygon> {
        let towards = self.planes.get(polygon.plane).normal;
        let walk = Walk {
            planes: self.planes,
            towards,
            tolerance: ON_PLANE,
        };
        let mut pieces = shores::by_contents(
            self.tree,
            self.front_of(polygon),
            polygon.winding.clone(),
            &walk,
        );
        pieces.sort_by_key(|piece| piece.0.map(|contents| contents.0));
        let groups = pieces.chunk_by(|a, b| a.0 == b.0).flat_map(|group| {
            let parts = group.iter().map(|piece| (piece.1.clone(), ()));
            merge(parts.collect(), towards, SAME_CORNER / 2.0)
        });
        self.pieces_of(polygon, groups.map(|(winding, ())| winding))
    }

    /// Those of a polygon's pieces that have a leaf before them.
    fn pieces_of(
        &self,
        polygon: &Polygon,
        pieces: impl IntoIterator<Item = Winding>,
    ) -> Vec<Polygon> {
        let piece = |winding: Winding| Polygon {
            leaves: self.leaves_before(polygon, &winding),
            winding,
            ..*polygon
        };
        pieces
            .into_iter()
            .map(piece)
            .filter(|piece| !piece.leaves.is_empty())
            .collect()
    }

    fn front_of(&self, polygon: &Polygon) -> Link {
        self.tree.nodes[polygon.node as usize].children[usize::from(polygon.plane.is_flipped())]
    }

    /// The leaves that a player can be in and that touch a piece of a polygon's front.
    fn leaves_before(&self, polygon: &Polygon, piece: &Winding) -> Vec<u32> {
        let start = self.front_of(polygon);
        let (mut leaves, towards) = (Vec::new(), self.planes.get(polygon.plane).normal);
        // A plane that is nearly the face's own keeps within the tolerance over a wide strip of it,
        // so a second walk, with hardly any, finds the leaves before such strips.
        for is_second in [false, true] {
            let tolerance = if is_second {
                ON_PLANE / 100.0
            } else {
                ON_PLANE
            };
            let walk = Walk {
                planes: self.planes,
                towards,
                tolerance,
            };
            self.tree
                .pieces(start, piece.clone(), &walk, &mut |leaf, part| {
                    let is_open =
                        ![Contents::SOLID, Contents::SKY].contains(&self.tree.leaves[leaf]);
                    if is_open && (!is_second || part.girth() > ON_PLANE) {
                        leaves.push(leaf as u32);
                    }
                });
            if leaves.is_empty() {
                break;
            }
        }
        leaves.sort_unstable();
        leaves.dedup();
        leaves
    }

    /// How far each texture is spread, unless that makes far too many faces.
    fn checked_spreads(&self, polygons: &[Polygon]) -> Result<Spreads, Diagnostic> {
        let lit = || {
            polygons
                .iter()
                .filter(|polygon| !polygon.mapping.is_special)
        };
        if let Some(polygon) =
            lit().find(|polygon| !subdivide::is_possible(&polygon.winding, &polygon.mapping))
        {
            return Err(self.fault(polygon, Problem::AbsurdTextureScale));
        }
        let spread = |polygon: &Polygon| {
            Spread::new(
                &polygon.winding,
                polygon.mapping.projection.map(|p| p.gradient),
                self.most_luxels,
            )
        };
        let mut spreads = Spreads::default();
        for polygon in lit() {
            spreads.add(
                &self.textures.found[polygon.mapping.texture as usize]
                    .texture
                    .name,
                [spread(polygon)],
            );
        }
        let (faces, target) = (spreads.faces(), self.target.unwrap_or_default());
        let limit = target.limit(Resource::Faces);
        let most = (self.target).map_or(MOST_FACES, |_| MOST_FOR_AN_ENGINE * limit as f64);
        let too_many = lit().filter(|_| faces > most);
        let cure = || {
            let cure = spreads.advice(target, None);
            let bsp2 = match spreads.fits(Target::Xash3dBsp2) {
                true => "; or build it for Xash3D alone, with --target xash3d --format bsp2",
                false => "",
            };
            cure.unwrap_or_else(|| "simplify the map".into()) + bsp2
        };
        match too_many.max_by(|a, b| spread(a).area.total_cmp(&spread(b).area)) {
            None => Ok(spreads),
            Some(worst) => Err(self.fault(worst, |texture| Problem::HugeSurfaces {
                texture: texture.into(),
                faces: faces as u64,
                limit,
                cure: cure().into(),
            })),
        }
    }

    fn side(&self, polygon: &Polygon) -> SideId {
        let surface = &self.boundary.surfaces[polygon.surface as usize];
        SideId {
            brush: self.boundary.csg.solids[surface.solid as usize].brush,
            side: surface.side,
        }
    }

    /// A problem with a polygon's texture, at the line of its side.
    fn fault(&self, polygon: &Polygon, problem: impl FnOnce(String) -> Problem) -> Diagnostic {
        let side = self.side(polygon);
        let texture = printable(self.scene.side(side).texture);
        Diagnostic::new(self.scene.place_of(side), problem(texture))
    }

    fn subdivided(&self, mut polygon: Polygon, may_touch_lines: bool) -> Vec<Polygon> {
        polygon.mapping.may_touch_lines &= may_touch_lines;
        let Some(pieces) = subdivide::subdivide(&polygon.winding, &polygon.mapping) else {
            return vec![polygon];
        };
        self.pieces_of(&polygon, pieces)
    }

    /// A welded polygon's faces; `None` if one is too large for a lightmap.
    fn finished(&self, polygon: &Polygon, ring: &[u32], vertices: &[Vec3]) -> Option<Vec<Face>> {
        let is_hidden = self.textures.found[polygon.mapping.texture as usize]
            .kind
            .is_hidden;
        let face = |corners: Vec<u32>| {
            let texinfo = polygon
                .mapping
                .stored(corners.iter().map(|&corner| vertices[corner as usize]))?;
            let leaves = if is_hidden {
                Vec::new()
            } else {
                polygon.leaves.clone()
            };
            let contents = self.tree.leaves[polygon.leaves[0] as usize];
            Some(Face {
                node: polygon.node,
                plane: polygon.plane,
                corners,
                texinfo,
                leaves,
                contents,
                side: self.side(polygon),
            })
        };
        let position = |corner: u32| -> DVec3 { vertices[corner as usize].as_dvec3() };
        weld::within_corner_limit(ring, &position)
            .into_iter()
            .map(face)
            .collect()
    }
}
