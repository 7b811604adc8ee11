//! Where a sample can be: outside walls, opaque entities and props.

use super::keys::Body;
use super::polygon::Aabb;
use super::rays::{Bvh, Obstacles, Stack};
use farlands_goldsrc::Contents;
use farlands_goldsrc::bsp::Bsp;
use glam::Vec3A;

/// Map units that a sample keeps from any solid; under the height at which samples float.
const CLEARANCE: f32 = 0.2;

#[inline]
pub fn is_open(bsp: &Bsp, leaf: usize) -> bool {
    ![Contents::SOLID, Contents::SKY].contains(&bsp.leaves[leaf].contents)
}

struct Split {
    normal: Vec3A,
    dist: f32,
    children: [i32; 2],
}

/// The number of a [`Branch`]'s one open leaf; its other is 0.
const OPEN: usize = 1;

/// A small tree that tells only open space from walls, within some box.
pub struct Branch {
    splits: Vec<Split>,
    root: i32,
}

impl Branch {
    /// Whether a box is wholly inside the world's walls.
    pub fn is_buried(&self, centre: Vec3A, reach: Vec3A) -> bool {
        all_leaves(&self.splits, self.root, centre, reach, &mut |leaf| {
            leaf != OPEN
        })
    }

    #[inline]
    fn is_clear(&self, point: Vec3A) -> bool {
        all_leaves(
            &self.splits,
            self.root,
            point,
            Vec3A::splat(CLEARANCE),
            &mut |leaf| leaf == OPEN,
        )
    }
}

/// Visits the leaves that a box touches, while `visit` returns true; whether it always did.
#[inline]
fn all_leaves(
    splits: &[Split],
    mut link: i32,
    centre: Vec3A,
    reach: Vec3A,
    visit: &mut impl FnMut(usize) -> bool,
) -> bool {
    while let Some(split) = usize::try_from(link).ok().map(|node| &splits[node]) {
        let height = split.normal.dot(centre) - split.dist;
        let side = usize::from(height < 0.0);
        if height.abs() < split.normal.abs().dot(reach)
            && !all_leaves(splits, split.children[1 - side], centre, reach, visit)
        {
            return false;
        }
        link = split.children[side];
    }
    visit(!link as usize)
}

pub struct Space<'a> {
    bsp: &'a Bsp,
    obstacles: &'a Obstacles<'a>,
    splits: Vec<Split>,
    /// The entities that displace samples, each with its offset, its tree's root, and whether it may move.
    solids: Vec<(Vec3A, i32, bool)>,
    tree: Bvh,
}

impl<'a> Space<'a> {
    pub fn new(bsp: &'a Bsp, bodies: &[Body], obstacles: &'a Obstacles<'a>) -> Self {
        let split = |node: &farlands_goldsrc::bsp::Node| Split {
            normal: bsp.planes[node.plane as usize].normal.into(),
            dist: bsp.planes[node.plane as usize].dist,
            children: node.children,
        };
        let solids = bodies
            .iter()
            .filter(|body| body.model > 0 && body.displaces);
        let bounds = |body: &Body| {
            let corners = bsp.models[body.model].bounds;
            Aabb::of(corners.map(|corner| Vec3A::from(corner) + body.offset)).grown(CLEARANCE)
        };
        Self {
            bsp,
            obstacles,
            splits: bsp.nodes.iter().map(split).collect(),
            tree: Bvh::new(solids.clone().map(bounds)),
            solids: solids
                .map(|body| (body.offset, bsp.models[body.model].heads[0], body.may_move))
                .collect(),
        }
    }

    fn root(&self) -> i32 {
        self.bsp.models[0].heads[0]
    }

    #[inline]
    fn is_open(&self, leaf: usize) -> bool {
        is_open(self.bsp, leaf)
    }

    /// The part of the world's tree that matters in a box.
    pub fn branch(&self, region: &Aabb) -> Branch {
        let mut splits = Vec::new();
        let root = self.prune(
            self.root(),
            region.centre(),
            region.size() * 0.5 + CLEARANCE,
            &mut splits,
        );
        Branch { splits, root }
    }

    fn prune(&self, mut link: i32, centre: Vec3A, reach: Vec3A, kept: &mut Vec<Split>) -> i32 {
        while let Some(split) = usize::try_from(link).ok().map(|node| &self.splits[node]) {
            let height = split.normal.dot(centre) - split.dist;
            if height.abs() <= split.normal.abs().dot(reach) {
                let [front, back] =
                    [0, 1].map(|side| self.prune(split.children[side], centre, reach, kept));
                if front == back {
                    return front;
                }
                kept.push(Split {
                    children: [front, back],
                    ..*split
                });
                return kept.len() as i32 - 1;
            }
            link = split.children[usize::from(height < 0.0)];
        }
        if self.is_open(!link as usize) {
            !(OPEN as i32)
        } else {
            !0
        }
    }

    /// The open leaves of the world that a box touches.
    pub fn leaves_in(&self, region: &Aabb) -> Vec<usize> {
        let mut leaves = Vec::new();
        all_leaves(
            &self.splits,
            self.root(),
            region.centre(),
            region.size() * 0.5,
            &mut |leaf| {
                leaves.extend(Some(leaf).filter(|&leaf| self.is_open(leaf)));
                true
            },
        );
        leaves
    }

    /// Whether a sample can be at a point of a [`Space::branch`].
    #[inline]
    pub fn is_free(&self, branch: &Branch, point: Vec3A, stack: &mut Stack) -> bool {
        branch.is_clear(point)
            && !self.is_in_entity(point, stack)
            && !self.obstacles.is_in_prop(point, stack)
    }

    #[inline]
    pub fn is_in_entity(&self, point: Vec3A, stack: &mut Stack) -> bool {
        self.is_in_any(point, true, stack)
    }

    /// Whether a point is in an opaque entity that never moves or goes.
    pub fn is_in_fixture(&self, point: Vec3A, stack: &mut Stack) -> bool {
        self.is_in_any(point, false, stack)
    }

    #[inline]
    fn is_in_any(&self, point: Vec3A, counts_movers: bool, stack: &mut Stack) -> bool {
        let mut is_clear = true;
        if !self.solids.is_empty() {
            self.tree.touching(&Aabb::at(point), stack, |index| {
                let (offset, root, may_move) = self.solids[index];
                is_clear = may_move && !counts_movers || self.is_clear(root, point - offset);
                is_clear
            });
        }
        !is_clear
    }

    #[inline]
    fn is_clear(&self, root: i32, point: Vec3A) -> bool {
        all_leaves(
            &self.splits,
            root,
            point,
            Vec3A::splat(CLEARANCE),
            &mut |leaf| self.is_open(leaf),
        )
    }
}
