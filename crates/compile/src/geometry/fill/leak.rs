//! The shortest way from an entity to the void.

use super::{CRACK, Rooms};
use crate::base::leak::Leak;
use crate::base::tree::Link;
use crate::scene::material::Finish;
use crate::scene::{Brush, Occupant, Scene};
use farlands_goldsrc::geometry::{Cell, Winding};
use glam::DVec3;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

impl Leak {
    /// Finds the brush that the mapper may have taken for a wall.
    pub(crate) fn blame(&mut self, scene: &Scene) {
        let path = &self.path;
        let crossings = scene.models.iter().flat_map(|model| {
            let shows =
                |brush: &&Brush| brush.sides.iter().any(|side| side.finish == Finish::Drawn);
            let brushes = scene.brushes[model.brushes.clone()].iter().filter(shows);
            brushes.flat_map(move |brush| {
                let stretches = path.windows(2).map(|ends| [ends[0], ends[1]]);
                stretches.filter_map(move |ends| {
                    let inside = brush.shape.crossing(ends.map(|end| end - model.origin))?;
                    Some((inside + model.origin, &brush.place))
                })
            })
        });
        let nearest = crossings.min_by_key(|(point, _)| point.distance(self.exit).to_bits());
        self.through = nearest.map(|(_, place)| place.clone());
    }
}

/// One step of the search: a point reached in a leaf.
struct Step {
    leaf: usize,
    at: DVec3,
    /// The portal just passed, and the step before; for a first step, `None`.
    from: Option<(usize, usize)>,
    seed: usize,
}

/// How many rays look for open space round a point.
const RAYS: usize = 26;

impl Rooms<'_> {
    /// The leak to show, of entities that the void reaches: that of a hole, if any are indoors.
    pub(super) fn leak(&self, seeds: &[(&Occupant, DVec3, usize)], hull: usize) -> Leak {
        let is_stray = |seed: &(&Occupant, DVec3, usize)| 3 * self.escaping_rays(seed.1) >= RAYS;
        let (mut strays, mut indoors): (Vec<_>, Vec<_>) = seeds.iter().copied().partition(is_stray);
        if indoors.is_empty() {
            indoors.push(strays.remove(0));
        }
        let strays = strays
            .iter()
            .map(|seed| (seed.0.place.clone(), seed.0.origin));
        Leak {
            strays: strays.collect(),
            ..self.shortest_leak(&indoors, hull)
        }
    }

    /// Dijkstra's search from every entity at once, crossing each portal at its nearest point.
    fn shortest_leak(&self, seeds: &[(&Occupant, DVec3, usize)], hull: usize) -> Leak {
        let mut rim: Vec<Option<&Cell>> = vec![None; self.tree.leaves.len()];
        self.rim
            .iter()
            .for_each(|(leaf, cell)| rim[*leaf] = Some(cell));
        let first = |(seed, &(_, at, leaf)): (usize, &(&Occupant, DVec3, usize))| Step {
            leaf,
            at,
            from: None,
            seed,
        };
        let mut steps: Vec<Step> = seeds.iter().enumerate().map(first).collect();
        // Lengths are not negative, so their bits sort as they do.
        let mut queue: BinaryHeap<Reverse<(u64, usize)>> =
            (0..steps.len()).map(|step| Reverse((0, step))).collect();
        let mut is_settled = vec![false; rim.len()];
        let mut best: Option<(f64, usize, DVec3)> = None;
        while let Some(Reverse((length, index))) = queue.pop() {
            let (length, Step { leaf, at, seed, .. }) = (f64::from_bits(length), &steps[index]);
            let (leaf, at, seed) = (*leaf, *at, *seed);
            if std::mem::replace(&mut is_settled[leaf], true) {
                continue;
            }
            let outer_faces = rim[leaf]
                .into_iter()
                .flat_map(Cell::faces)
                .filter(|(tag, _)| *tag >= Cell::BOX_TAGS);
            let ends = outer_faces.map(|(_, face)| nearest_within(&face, at));
            if let Some(end) = ends.min_by(|a, b| a.distance(at).total_cmp(&b.distance(at))) {
                best = Some((length, index, end));
                break;
            }
            for &number in &self.portals_of[leaf] {
                let portal = &self.portals[number as usize];
                if portal.is_wider_than(CRACK) && !is_settled[portal.beyond(leaf)] {
                    let next = nearest_within(&portal.winding, at);
                    queue.push(Reverse((
                        (length + at.distance(next)).to_bits(),
                        steps.len(),
                    )));
                    steps.push(Step {
                        leaf: portal.beyond(leaf),
                        at: next,
                        from: Some((number as usize, index)),
                        seed,
                    });
                }
            }
        }
        let (_, mut index, end) = best.unwrap_or((0.0, 0, seeds[0].1));
        let entity = seeds[steps[index].seed].0.place.clone();
        let (mut path, mut gates) = (vec![end, steps[index].at], Vec::new());
        while let Some((portal, before)) = steps[index].from {
            gates.push(&self.portals[portal].winding);
            path.push(steps[before].at);
            index = before;
        }
        path.reverse();
        gates.reverse();
        tighten(&mut path, &gates);
        let exit = self.exit(&path, &gates);
        path.dedup_by(|a, b| a.distance(*b) < 1e-3);
        Leak {
            hull,
            entity,
            path,
            exit,
            through: None,
            strays: Vec::new(),
        }
    }

    /// The narrowest gate between the last wholly enclosed point and the first one in the open.
    fn exit(&self, path: &[DVec3], gates: &[&Winding]) -> DVec3 {
        let escapes: Vec<usize> = path
            .iter()
            .map(|&point| self.escaping_rays(point))
            .collect();
        let open = escapes
            .iter()
            .position(|&count| 3 * count >= RAYS)
            .unwrap_or(path.len() - 1);
        if open == 0 {
            return path[0];
        }
        let enclosed = escapes[..open]
            .iter()
            .rposition(|&count| count == 0)
            .unwrap_or(0);
        let between = enclosed.max(1)..=open.min(gates.len());
        let narrowest = between
            .rev()
            .min_by(|&a, &b| gates[a - 1].area().total_cmp(&gates[b - 1].area()));
        narrowest.map_or_else(
            || self.first_in_open(path[open - 1], path[open], RAYS / 3),
            |index| path[index],
        )
    }

    fn first_in_open(&self, from: DVec3, to: DVec3, rays: usize) -> DVec3 {
        let mut points = (1..=64).map(|step| from.lerp(to, f64::from(step) / 64.0));
        points
            .find(|&point| self.escaping_rays(point) > rays)
            .unwrap_or(to)
    }

    /// How many of 26 rays from a point meet no wall.
    fn escaping_rays(&self, point: DVec3) -> usize {
        let steps = [-1.0, 0.0, 1.0];
        let directions = steps.into_iter().flat_map(|x| {
            steps
                .into_iter()
                .flat_map(move |y| steps.map(|z| DVec3::new(x, y, z)))
        });
        // The slight turn keeps rays from running along the walls that most maps have.
        let turned = directions
            .filter(|d| *d != DVec3::ZERO)
            .map(|d| d + d.cross(DVec3::new(0.05, 0.07, 0.03)));
        turned
            .filter(|&direction| self.is_clear(self.tree.root, point, point + direction * 1e7))
            .count()
    }

    fn is_clear(&self, link: Link, from: DVec3, to: DVec3) -> bool {
        let node = match link {
            Link::Leaf(leaf) => return self.is_open(leaf as usize),
            Link::Node(index) => &self.tree.nodes[index as usize],
        };
        let plane = self.planes.at(node.plane);
        let (start, end) = (plane.distance(from), plane.distance(to));
        let [near, far] = [start, end].map(|distance| node.children[usize::from(distance < 0.0)]);
        if near == far || start.abs() < 1e-3 {
            return self.is_clear(far, from, to);
        }
        let middle = plane.crossing((from, start), (to, end));
        self.is_clear(near, from, middle) && self.is_clear(far, middle, to)
    }
}

/// Pulls the path taut: each point slides within its gate towards the line between its neighbours.
fn tighten(path: &mut [DVec3], gates: &[&Winding]) {
    for _ in 0..64 {
        for (index, gate) in (1..).zip(gates) {
            let (before, after, normal) = (path[index - 1], path[index + 1], gate.area_vector());
            let [from, to] = [before, after].map(|point| normal.dot(point - gate.0[0]).abs());
            let moved = nearest_within(
                gate,
                before.lerp(
                    after,
                    if from + to > 0.0 {
                        from / (from + to)
                    } else {
                        0.5
                    },
                ),
            );
            let length = |point: DVec3| before.distance(point) + point.distance(after);
            if length(moved) < length(path[index]) {
                path[index] = moved;
            }
        }
    }
}

/// The point of a polygon nearest another, kept a little way from the rim so that it can be seen.
fn nearest_within(polygon: &Winding, point: DVec3) -> DVec3 {
    const CLEARANCE: f64 = 4.0;
    let (centre, normal) = (polygon.centre(), polygon.area_vector().normalize_or_zero());
    let inner = Winding(
        polygon
            .0
            .iter()
            .map(|&corner| {
                corner.move_towards(centre, CLEARANCE.min(corner.distance(centre) / 2.0))
            })
            .collect(),
    );
    let foot = point - normal * normal.dot(point - centre);
    if inner
        .edges()
        .all(|(a, b)| (b - a).cross(normal).dot(foot - a) >= 0.0)
    {
        return foot;
    }
    let on_edge = |(a, b): (DVec3, DVec3)| {
        a.lerp(
            b,
            ((foot - a).dot(b - a) / a.distance_squared(b).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0),
        )
    };
    inner
        .edges()
        .map(on_edge)
        .min_by(|a, b| a.distance(foot).total_cmp(&b.distance(foot)))
        .unwrap_or(centre)
}
