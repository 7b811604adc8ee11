//! Divides faces into a few groups with small boxes, since vis shows or hides a model by its box.
//!
//! A group costs its faces times its box's area, which stands for the chance that it is in view:
//! the surface area heuristic (MacDonald and Booth 1990).

use farlands_goldsrc::geometry::Bounds;

/// So few faces are not worth another entity, unless they lie far apart.
const FEW_FACES: usize = 64;
/// The share of their cost that cutting must then save.
const FAR_APART: f64 = 0.75;

#[derive(Clone)]
pub struct Group {
    /// In rising order.
    pub faces: Vec<usize>,
    pub bounds: Bounds,
}

/// Groups that stay whole, sorted so that the best cut is at one place.
struct Draft {
    items: Vec<Group>,
    cut: usize,
    /// By cutting there; 0 if that is not worth while.
    saving: f64,
}

/// The cost of the first item, of the first two, and so on.
fn costs<'a>(items: impl Iterator<Item = &'a Group>) -> Vec<f64> {
    let (mut all, mut count) = (Bounds::EMPTY, 0);
    let cost = |item: &Group| {
        (all, count) = (all.join(item.bounds), count + item.faces.len());
        let size = all.max - all.min + 1.0;
        count as f64 * (size.x * size.y + size.y * size.z + size.z * size.x)
    };
    items.map(cost).collect()
}

impl Draft {
    fn new(items: Vec<Group>) -> Self {
        let faces: usize = items.iter().map(|item| item.faces.len()).sum();
        let count = items.len();
        let along = |axis: usize| {
            let mut items = items.clone();
            items.sort_by(|a, b| a.bounds.centre()[axis].total_cmp(&b.bounds.centre()[axis]));
            let (first, last) = (costs(items.iter()), costs(items.iter().rev()));
            let whole = first[count - 1];
            let savings =
                (1..count).map(|cut| (cut, whole - first[cut - 1] - last[count - cut - 1]));
            let best = savings.max_by(|a, b| a.1.total_cmp(&b.1));
            let (cut, saving) = best
                .filter(|best| faces > FEW_FACES || best.1 > FAR_APART * whole)
                .unwrap_or_default();
            Self { items, cut, saving }
        };
        [1, 2]
            .map(along)
            .into_iter()
            .fold(along(0), |a, b| if b.saving > a.saving { b } else { a })
    }
}

/// Joins groups into at most `most`.
pub fn by_place(items: Vec<Group>, most: usize) -> Vec<Group> {
    let mut drafts: Vec<Draft> = Some(items)
        .filter(|items| !items.is_empty())
        .map(Draft::new)
        .into_iter()
        .collect();
    while drafts.len() < most {
        let worth_cutting = drafts.iter_mut().filter(|draft| draft.saving > 0.0);
        let Some(best) = worth_cutting.max_by(|a, b| a.saving.total_cmp(&b.saving)) else {
            break;
        };
        let second = Draft::new(best.items.split_off(best.cut));
        *best = Draft::new(std::mem::take(&mut best.items));
        drafts.push(second);
    }
    let group = |draft: Draft| {
        let mut faces: Vec<usize> = draft
            .items
            .iter()
            .flat_map(|item| item.faces.clone())
            .collect();
        faces.sort_unstable();
        Group {
            faces,
            bounds: draft
                .items
                .iter()
                .fold(Bounds::EMPTY, |all, item| all.join(item.bounds)),
        }
    };
    drafts.into_iter().map(group).collect()
}
