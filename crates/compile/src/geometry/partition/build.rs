use super::SOLID_DETAIL;
use super::choose::{Choice, Policy};
use super::fragments::{Fragment, Fragments};
use crate::base::planes::PlaneRef;
use crate::base::planes::PlaneTable;
use crate::base::tree::{Link, Node, Tree, halves};
use crate::geometry::csg::{Role, Surface};
use crate::geometry::graph::Graph;
use farlands_goldsrc::Contents;
use farlands_goldsrc::geometry::{Cell, EXACT, ON_PLANE, Winding};
use glam::DVec3;
use rayon::prelude::*;

/// Smaller jobs are not worth another thread's time.
const LEAST_SHARED_JOB: usize = 48;

/// What a tree is for, which decides what its planes are chosen to save.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Finding the outside. The tree is thrown away, so time counts.
    Fill {
        /// Whether surfaces that lie within [`ON_PLANE`] of a node keep planes of their own.
        is_exact: bool,
    },
    /// Hull 0: faces and leaves count, and structure comes before detail.
    Draw,
    /// Hulls 1 to 3: nodes count.
    Clip {
        /// Whether another hull is as wide, and so has the same upright planes.
        has_twin: bool,
    },
}

impl Purpose {
    /// Map units. How far a surface may be moved to spare a node.
    fn tolerance(self) -> f64 {
        match self {
            Self::Fill { is_exact: true } => EXACT,
            _ => ON_PLANE,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Builder<'a> {
    pub planes: &'a PlaneTable,
    pub surfaces: &'a [Surface],
    pub purpose: Purpose,
    /// How many planes are tried for each split, by building the whole tree below each.
    pub trials: usize,
    /// The most fragments in a cell for which that is done.
    pub most_tried: usize,
    /// The plane that must cut a cell before any of its surfaces does.
    pub fence: &'a (dyn Fn(&Cell) -> Option<u32> + Sync),
    /// The contents of a cell that no surface passes through.
    pub label: &'a (dyn Fn(&Cell) -> Contents + Sync),
}

enum Branch {
    Leaf(Contents),
    /// The node's own links are filled in when the tree is flattened.
    Fork(Box<(Node, [Branch; 2])>),
}

/// A node, and the fragments on each side of it.
struct Parting {
    node: Node,
    /// Whether it is needed even between equal leaves.
    must_stay: bool,
    halves: [Fragments; 2],
}

impl Builder<'_> {
    pub fn build(&self, cell: Cell) -> Tree {
        let fragments = Fragments::new(self.surfaces, self.purpose == Purpose::Draw);
        let mut tree = Tree {
            root: Link::Leaf(0),
            nodes: Vec::new(),
            leaves: Vec::new(),
        };
        tree.root = flatten(self.branch(fragments, cell), &mut tree);
        tree
    }

    fn branch(&self, mut fragments: Fragments, cell: Cell) -> Branch {
        if let Some(plane) = (self.fence)(&cell)
            && let Some(first) = fragments.list.iter().find(|f| f.role == Role::Drawn)
            && let [Some(front), Some(back)] = halves(&cell, plane, self.planes)
        {
            let choice = Choice {
                plane,
                surface: first.surface,
                is_detail: false,
            };
            return self.fork(self.part(&fragments, choice), [front, back]);
        }
        let mut may_halve = true;
        let trials = if fragments.list.len() <= self.most_tried {
            self.trials
        } else {
            1
        };
        loop {
            let choices =
                Policy::of(self.purpose).choose(&fragments, self.planes, may_halve, trials);
            let Some(choice) = self.best_tried(&choices, &fragments, &cell) else {
                return Branch::Leaf((self.label)(&cell));
            };
            let (low, high) = cell.range(self.planes.at(choice.plane));
            let is_face = |f: &Fragment| {
                self.purpose == Purpose::Draw && f.role == Role::Drawn && !f.is_sliver
            };
            // A cut that shaves only a film off the cell would move no surface beyond tolerance.
            let is_needless = high.min(-low) <= self.purpose.tolerance()
                && !fragments
                    .list
                    .iter()
                    .any(|f| f.plane == choice.plane && is_face(f));
            if !is_needless
                && let [Some(front), Some(back)] = halves(&cell, choice.plane, self.planes)
            {
                let parting = self.part(&fragments, choice);
                // A deep tree must not keep a copy of these for each level.
                drop((fragments, cell));
                return self.fork(parting, [front, back]);
            }
            fragments.drop_plane(choice.plane);
            may_halve = false;
        }
    }

    /// The pilot method (Duin and Voss 1999): a choice is judged by where plain choices lead from it.
    fn best_tried(&self, choices: &[Choice], fragments: &Fragments, cell: &Cell) -> Option<Choice> {
        if choices.len() < 2 {
            return choices.first().copied();
        }
        let plain = Self { trials: 1, ..*self };
        let cost = |choice: &Choice| match halves(cell, choice.plane, self.planes) {
            [Some(front), Some(back)] => {
                plain.clipnodes(&plain.fork(plain.part(fragments, *choice), [front, back]))
            }
            _ => usize::MAX,
        };
        let costs = choices.par_iter().map(cost).enumerate();
        costs
            .min_by_key(|&(rank, cost)| (cost, rank))
            .map(|(rank, _)| choices[rank])
    }

    /// The size of a branch once its equal subtrees are one. A node that a twin hull can share
    /// counts 1, and any other 2.
    fn clipnodes(&self, branch: &Branch) -> usize {
        let mut graph = Graph::default();
        fold(branch, &mut graph);
        let has_twin = self.purpose == Purpose::Clip { has_twin: true };
        let mut shared: Vec<bool> = Vec::with_capacity(graph.nodes.len());
        for node in &graph.nodes {
            let is_upright = self.planes.at(node.plane).normal.z == 0.0;
            shared.push(
                has_twin
                    && is_upright
                    && node
                        .children
                        .iter()
                        .all(|&child| child < 0 || shared[child as usize]),
            );
        }
        shared
            .iter()
            .map(|&is_shared| 2 - usize::from(is_shared))
            .sum()
    }

    fn part(&self, fragments: &Fragments, choice: Choice) -> Parting {
        let (mut drawn, mut must_stay) = (Vec::new(), false);
        let halves = fragments.part(
            choice.plane,
            self.planes,
            self.purpose.tolerance(),
            |fragment: &Fragment, points: &[DVec3]| {
                if self.purpose == Purpose::Draw {
                    must_stay |=
                        matches!(fragment.role, Role::Drawn | Role::Hint) && !fragment.is_sliver;
                    if fragment.role == Role::Drawn {
                        drawn.push((Winding(points.to_vec()), fragment.surface));
                    }
                }
            },
        );

        let node = Node {
            plane: choice.plane,
            children: [Link::Leaf(0); 2],
            surface: choice.surface,
            is_detail: choice.is_detail,
            drawn,
        };
        Parting {
            node,
            must_stay,
            halves,
        }
    }

    fn fork(&self, parting: Parting, [front_cell, back_cell]: [Cell; 2]) -> Branch {
        let Parting {
            node,
            must_stay,
            halves: [front, back],
        } = parting;
        let children: [Branch; 2] = if front.list.len().min(back.list.len()) < LEAST_SHARED_JOB {
            [self.branch(front, front_cell), self.branch(back, back_cell)]
        } else {
            rayon::join(
                || self.branch(front, front_cell),
                || self.branch(back, back_cell),
            )
            .into()
        };
        match children {
            [Branch::Leaf(a), Branch::Leaf(b)]
                if a == b
                    && (!must_stay
                        || [Contents::SOLID, SOLID_DETAIL, Contents::SKY].contains(&a)) =>
            {
                Branch::Leaf(a)
            }
            _ => Branch::Fork(Box::new((node, children))),
        }
    }
}

fn fold(branch: &Branch, graph: &mut Graph) -> i32 {
    match branch {
        Branch::Leaf(contents) => contents.0,
        Branch::Fork(fork) => {
            let [front, back] = fork.1.each_ref().map(|child| fold(child, graph));
            graph.test(PlaneRef::new(fork.0.plane, false), front, back, 0)
        }
    }
}

fn flatten(branch: Branch, tree: &mut Tree) -> Link {
    match branch {
        Branch::Leaf(contents) => {
            let is_detail = contents == SOLID_DETAIL;
            tree.leaves
                .push(if is_detail { Contents::SOLID } else { contents });
            Link::Leaf(tree.leaves.len() as u32 - 1)
        }
        Branch::Fork(fork) => {
            let (index, (node, children)) = (tree.nodes.len(), *fork);
            tree.nodes.push(node);
            tree.nodes[index].children = children.map(|child| flatten(child, tree));
            Link::Node(index as u32)
        }
    }
}
