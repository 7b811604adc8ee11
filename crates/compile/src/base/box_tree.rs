//! Finds the boxes, among many, that touch a given one.

use farlands_goldsrc::geometry::Bounds;

const LEAF_SIZE: usize = 4;

pub struct BoxTree {
    /// Ordered so that each node's items are a run, which its children halve.
    items: Vec<(Bounds, u32)>,
    /// Node `i` has children `2i + 1` and `2i + 2`.
    nodes: Vec<Bounds>,
}

impl BoxTree {
    /// Boxes are known by their place in this sequence.
    pub fn new(boxes: impl Iterator<Item = Bounds>) -> Self {
        let mut items: Vec<(Bounds, u32)> = boxes.zip(0..).collect();
        let mut nodes =
            vec![Bounds::EMPTY; 2 * items.len().div_ceil(LEAF_SIZE).next_power_of_two()];
        arrange(&mut items, &mut nodes, 0);
        Self { items, nodes }
    }

    /// Visits every box that touches `region`.
    pub fn touching(&self, region: &Bounds, visit: impl FnMut(u32)) {
        self.matching(|bounds| bounds.touches(region), visit);
    }

    /// Visits every box that passes a test, which must also pass for any box that holds it.
    pub fn matching(&self, test: impl Fn(&Bounds) -> bool, mut visit: impl FnMut(u32)) {
        let mut go_on = |index: u32| {
            visit(index);
            None::<()>
        };
        self.search::<false, _>(&self.items, 0, &test, &mut go_on);
    }

    /// Visits the boxes that touch `region`, in the opposite order, until one gives an answer. Of
    /// equal boxes the last comes first.
    pub fn find_last<T>(
        &self,
        region: &Bounds,
        mut visit: impl FnMut(u32) -> Option<T>,
    ) -> Option<T> {
        self.search::<true, _>(&self.items, 0, &|bounds| bounds.touches(region), &mut visit)
    }

    fn search<const BACKWARDS: bool, T>(
        &self,
        items: &[(Bounds, u32)],
        node: usize,
        test: &impl Fn(&Bounds) -> bool,
        visit: &mut impl FnMut(u32) -> Option<T>,
    ) -> Option<T> {
        if !test(&self.nodes[node]) {
            return None;
        }
        if items.len() <= LEAF_SIZE {
            let mut passing = items
                .iter()
                .filter(|(bounds, _)| test(bounds))
                .map(|&(_, index)| index);
            return if BACKWARDS {
                passing.rev().find_map(visit)
            } else {
                passing.find_map(visit)
            };
        }
        let (low, high) = items.split_at(items.len() / 2);
        let mut halves = [(low, 2 * node + 1), (high, 2 * node + 2)];
        if BACKWARDS {
            halves.reverse();
        }
        halves
            .into_iter()
            .find_map(|(items, node)| self.search::<BACKWARDS, T>(items, node, test, visit))
    }
}

fn arrange(items: &mut [(Bounds, u32)], nodes: &mut [Bounds], node: usize) {
    nodes[node] = items
        .iter()
        .fold(Bounds::EMPTY, |all, (bounds, _)| all.join(*bounds));
    if items.len() > LEAF_SIZE {
        let axis = Bounds::of(items.iter().map(|(bounds, _)| bounds.centre()))
            .size()
            .max_position();
        let along = |(bounds, _): &(Bounds, u32)| bounds.min[axis] + bounds.max[axis];
        let half = items.len() / 2;
        items.select_nth_unstable_by(half, |a, b| {
            along(a).total_cmp(&along(b)).then(a.1.cmp(&b.1))
        });
        let (low, high) = items.split_at_mut(half);
        arrange(low, nodes, 2 * node + 1);
        arrange(high, nodes, 2 * node + 2);
    }
}
