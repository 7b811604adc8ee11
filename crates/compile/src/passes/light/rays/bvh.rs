//! A tree of boxes with four children to a node, so that one vector instruction tests them all.

use super::lanes::Wide;
use crate::passes::light::polygon::Aabb;
use glam::{Vec3A, Vec4};
use rayon::prelude::*;

const ITEM: u32 = 1 << 31;
const BINS: usize = 12;
/// From this depth on, items are halved by count. That bounds the depth, and so the stack.
const BALANCED_FROM: usize = 24;
const STACK: usize = 128;
/// Items from which the children of a node are built side by side.
const SHARED_JOB: usize = 2048;

#[repr(align(64))]
struct Node {
    /// The low x, y and z of each child, then the high ones.
    bounds: [Vec4; 6],
    children: [u32; 4],
}

pub struct Bvh(Vec<Node>);

/// A node or an item. No node has the root as a child, so that also stands for none.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Child(u32);

impl Child {
    pub const ROOT: Self = Self(0);

    #[inline(always)]
    pub fn item(self) -> Option<usize> {
        (self.0 & ITEM != 0).then_some((self.0 ^ ITEM) as usize)
    }
}

/// Working memory for a search.
pub struct Stack([(u32, f32); STACK]);

impl Default for Stack {
    fn default() -> Self {
        Self([(0, 0.0); STACK])
    }
}

type Item = (Aabb, u32);

fn bounds_of(items: &[Item]) -> Aabb {
    items.iter().fold(Aabb::EMPTY, |all, item| all.join(item.0))
}

/// Reorders items into two runs by the surface area heuristic, and returns the first's length.
fn divide(items: &mut [Item], depth: usize) -> usize {
    let centres = Aabb::of(items.iter().map(|item| item.0.centre()));
    let scale = (BINS as f32 - 0.01) / centres.size().max(Vec3A::splat(1e-3));
    let bin = |item: &Item| {
        let place = ((item.0.centre() - centres.min) * scale).min(Vec3A::splat(BINS as f32 - 1.0));
        [place.x as usize, place.y as usize, place.z as usize]
    };
    let mut best = (f32::MAX, None);
    if items.len() > 4 && depth < BALANCED_FROM {
        let mut bins = [[(Aabb::EMPTY, 0.0); BINS]; 3];
        for item in items.iter() {
            for (bins, bin) in bins.iter_mut().zip(bin(item)) {
                bins[bin] = (bins[bin].0.join(item.0), bins[bin].1 + 1.0);
            }
        }
        let join = |a: (Aabb, f32), b: (Aabb, f32)| (a.0.join(b.0), a.1 + b.1);
        for (axis, bins) in bins.iter().enumerate() {
            let (mut low, mut highs) = (bins[0], *bins);
            (1..BINS - 1)
                .rev()
                .for_each(|i| highs[i] = join(bins[i], highs[i + 1]));
            for (cut, high) in highs.iter().enumerate().skip(1) {
                let cost = low.0.half_area() * low.1 + high.0.half_area() * high.1;
                if low.1 > 0.0 && high.1 > 0.0 && cost < best.0 {
                    best = (cost, Some((axis, cut)));
                }
                low = join(low, bins[cut]);
            }
        }
    }
    let Some((axis, cut)) = best.1 else {
        let axis = centres.size().max_position();
        items.sort_by(|a, b| a.0.centre()[axis].total_cmp(&b.0.centre()[axis]));
        return items.len() / 2;
    };
    let mut count = 0;
    for index in 0..items.len() {
        if bin(&items[index])[axis] < cut {
            items.swap(index, count);
            count += 1;
        }
    }
    count
}

impl Bvh {
    /// Items are known by their place in this sequence.
    pub fn new(boxes: impl Iterator<Item = Aabb>) -> Self {
        Self::of(&mut boxes.zip(0..).collect::<Vec<Item>>(), 0)
    }

    fn of(items: &mut [Item], depth: usize) -> Self {
        let mut tree = Self(Vec::new());
        tree.add(items, depth);
        tree
    }

    fn add(&mut self, items: &mut [Item], depth: usize) -> u32 {
        let is_large = items.len() >= SHARED_JOB;
        let mut runs = vec![(bounds_of(items), items)];
        runs.retain(|run| !run.1.is_empty());
        while runs.len() < 4 {
            let open = (0..runs.len()).filter(|&run| runs[run].1.len() > 1);
            let Some(widest) = open.max_by_key(|&run| runs[run].0.half_area().to_bits()) else {
                break;
            };
            let (_, items) = runs.swap_remove(widest);
            let count = divide(items, depth);
            let (low, high) = items.split_at_mut(count);
            runs.extend([low, high].map(|run| (bounds_of(run), run)));
        }
        let mut node = Node {
            bounds: [Vec4::ZERO; 6],
            children: [0; 4],
        };
        for lane in 0..4 {
            let Aabb { min, max } = runs.get(lane).map_or(Aabb::EMPTY, |run| run.0);
            for axis in 0..3 {
                (node.bounds[axis][lane], node.bounds[axis + 3][lane]) = (min[axis], max[axis]);
            }
        }
        let index = self.0.len();
        self.0.push(node);
        let mut built = Vec::new();
        if is_large {
            built.par_extend(runs.par_iter_mut().map(|run| Self::of(run.1, depth + 1)));
        }
        for (lane, (_, run)) in runs.into_iter().enumerate() {
            self.0[index].children[lane] = match (run, built.get_mut(lane)) {
                ([(_, item)], _) => ITEM | *item,
                (_, Some(below)) => self.append(below),
                (run, None) => self.add(run, depth + 1),
            };
        }
        index as u32
    }

    /// Moves another tree's nodes here, and returns the link to its root.
    fn append(&mut self, other: &mut Self) -> u32 {
        let root = self.0.len() as u32;
        let links = other.0.iter_mut().flat_map(|node| &mut node.children);
        links
            .filter(|link| **link != 0 && **link & ITEM == 0)
            .for_each(|link| *link += root);
        self.0.append(&mut other.0);
        root
    }

    /// The sides of a node's children, measured from a point, and those children from far to near,
    /// each with its lane.
    #[inline(always)]
    pub fn seen_from(&self, node: Child, point: Vec3A) -> ([[f32; 4]; 6], [(usize, Child); 4]) {
        let node = &self.0[node.0 as usize];
        let [x, y, z] = [point.x, point.y, point.z];
        let [a, b, c, d, e, f] = node.bounds;
        let sides = [a - x, b - y, c - z, d - x, e - y, f - z];
        let mut squares = Vec4::ZERO;
        for axis in 0..3 {
            let gap = sides[axis].max(-sides[axis + 3]).max(Vec4::ZERO);
            squares += gap * gap;
        }
        // Positive floats sort as their bits do, of which the last two then carry the lane.
        let key = |lane: usize| squares[lane].to_bits() & !3 | lane as u32;
        let mut keys = [key(0), key(1), key(2), key(3)];
        for [i, j] in [[0, 1], [2, 3], [0, 2], [1, 3], [1, 2]] {
            (keys[i], keys[j]) = (keys[i].max(keys[j]), keys[i].min(keys[j]));
        }
        let child = |place: usize| {
            (
                keys[place] as usize & 3,
                Child(node.children[keys[place] as usize & 3]),
            )
        };
        let side = |side: usize| sides[side].to_array();
        (
            [side(0), side(1), side(2), side(3), side(4), side(5)],
            [child(0), child(1), child(2), child(3)],
        )
    }

    /// Visits the items along a ray, roughly from near to far. `visit` returns how far the ray
    /// now goes, in lengths of `direction`.
    #[inline]
    pub fn along(
        &self,
        origin: Vec3A,
        direction: Vec3A,
        mut reach: f32,
        stack: &mut Stack,
        mut visit: impl FnMut(usize, f32) -> f32,
    ) {
        let inverse = (direction + 1e-18).recip();
        let nears = [0, 1, 2].map(|axis| if inverse[axis] < 0.0 { axis + 3 } else { axis });
        let fars = nears.map(|side| (side + 3) % 6);
        let [origin, inverse] = [origin, inverse].map(|vector| vector.to_array().map(Vec4::splat));
        let (stack, mut top, mut link) = (&mut stack.0, 0, 0);
        loop {
            if link & ITEM != 0 {
                reach = visit((link ^ ITEM) as usize, reach);
            } else {
                let node = &self.0[link as usize];
                let at = |sides: &[usize; 3], axis: usize| {
                    (node.bounds[sides[axis]] - origin[axis]) * inverse[axis]
                };
                let enters = at(&nears, 0)
                    .max(at(&nears, 1))
                    .max(at(&nears, 2).max(Vec4::ZERO));
                let leaves = at(&fars, 0)
                    .min(at(&fars, 1))
                    .min(at(&fars, 2).min(Vec4::splat(reach)));
                let mut met = enters.cmple(leaves).bitmask();
                if met != 0 {
                    let enters = enters.to_array();
                    let child = |met: u32| {
                        let lane = met.trailing_zeros() as usize % 4;
                        (node.children[lane], enters[lane])
                    };
                    let mut nearest = child(met);
                    met &= met - 1;
                    while met != 0 {
                        let other = child(met);
                        met &= met - 1;
                        let is_nearer = other.1 < nearest.1;
                        stack[top % STACK] =
                            std::hint::select_unpredictable(is_nearer, nearest, other);
                        nearest = std::hint::select_unpredictable(is_nearer, other, nearest);
                        top += 1;
                    }
                    link = nearest.0;
                    continue;
                }
            }
            loop {
                let Some(below) = top.checked_sub(1) else {
                    return;
                };
                top = below;
                if stack[top % STACK].1 <= reach {
                    link = stack[top % STACK].0;
                    break;
                }
            }
        }
    }

    /// Visits the items that a line from one box to the other may meet, while `visit` returns true.
    #[inline]
    pub fn between(
        &self,
        from: &Aabb,
        to: &Aabb,
        stack: &mut Stack,
        visit: impl FnMut(usize) -> bool,
    ) {
        // As one box turns into the other, each of its sides passes each side of a child once.
        let mut sides = [[Vec4::ZERO; 4]; 6];
        for (half, (start, end)) in [(from.max, to.max), (from.min, to.min)]
            .into_iter()
            .enumerate()
        {
            let pace = end - start + 1e-12;
            let opens = if half == 0 {
                pace.cmpgt(Vec3A::ZERO)
            } else {
                pace.cmple(Vec3A::ZERO)
            };
            let no_first = Vec3A::select(opens, Vec3A::ZERO, Vec3A::splat(-3e38));
            let no_last = Vec3A::select(opens, Vec3A::splat(3e38), Vec3A::ZERO);
            for (place, values) in [start, pace.recip(), no_first, no_last]
                .into_iter()
                .enumerate()
            {
                let Wide { x, y, z } = Wide::splat(values);
                (
                    sides[3 * half][place],
                    sides[3 * half + 1][place],
                    sides[3 * half + 2][place],
                ) = (x, y, z);
            }
        }
        let met = |node: &Node| {
            let (mut first, mut last) = (Vec4::ZERO, Vec4::ONE);
            for (bound, [start, inverse, no_first, no_last]) in node.bounds.iter().zip(&sides) {
                let passes = (bound - start) * inverse;
                first = first.max(passes + no_first);
                last = last.min(passes + no_last);
            }
            first.cmple(last).bitmask()
        };
        self.search(met, stack, visit);
    }

    /// Visits the items whose boxes touch a box, while `visit` returns true.
    #[inline]
    pub fn touching(&self, region: &Aabb, stack: &mut Stack, visit: impl FnMut(usize) -> bool) {
        let [low, high] = [region.min, region.max].map(|corner| corner.to_array().map(Vec4::splat));
        let met = |node: &Node| {
            let axis = |i: usize| node.bounds[i].cmple(high[i]) & node.bounds[i + 3].cmpge(low[i]);
            (axis(0) & axis(1) & axis(2)).bitmask()
        };
        self.search(met, stack, visit);
    }

    #[inline]
    fn search(
        &self,
        met: impl Fn(&Node) -> u32,
        stack: &mut Stack,
        mut visit: impl FnMut(usize) -> bool,
    ) {
        let (stack, mut top, mut link) = (&mut stack.0, 0, 0);
        loop {
            if link & ITEM == 0 {
                let node = &self.0[link as usize];
                let met = met(node);
                for (lane, &child) in node.children.iter().enumerate() {
                    stack[top % STACK].0 = child;
                    top += (met >> lane & 1) as usize;
                }
            } else if !visit((link ^ ITEM) as usize) {
                return;
            }
            let Some(below) = top.checked_sub(1) else {
                return;
            };
            (top, link) = (below, stack[below % STACK].0);
        }
    }
}
