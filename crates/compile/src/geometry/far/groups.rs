//! Divides faces into a few groups with small boxes, since vis shows or hides a model by its box.
//!
//! A group costs its faces times its box's area, which stands for the chance that it is in view:
//! the surface area heuristic (MacDonald and Booth 1990).

use farlands_goldsrc::geometry::Bounds;

/// So few faces are not worth another entity, unless they lie far apart.
const FEW_FACES: usize = 64;
/// The share of their cost that cutting must then save.
const FAR_APART: f64 = 0.75;

pub struct Group {
    /// In rising order.
    pub faces: Vec<usize>,
    pub bounds: Bounds,
}

/// Faces with their boxes, sorted so that the best cut is at one place.
struct Draft {
    items: Vec<(usize, Bounds)>,
    cut: usize,
    /// By cutting there; 0 if that is not worth while.
    saving: f64,
}

/// The cost of the first item, of the first two, and so on.
fn costs<'a>(items: impl Iterator<Item = &'a (usize, Bounds)>) -> Vec<f64> {
    let mut all = Bounds::EMPTY;
    let cost = |(count, (_, bounds)): (u32, &(usize, Bounds))| {
        all = all.join(*bounds);
        let size = all.max - all.min + 1.0;
        f64::from(count) * (size.x * size.y + size.y * size.z + size.z * size.x)
    };
    (1..).zip(items).map(cost).collect()
}

impl Draft {
    fn new(items: Vec<(usize, Bounds)>) -> Self {
        let count = items.len();
        let along = |axis: usize| {
            let mut items = items.clone();
            items.sort_by(|a, b| a.1.centre()[axis].total_cmp(&b.1.centre()[axis]));
            let (first, last) = (costs(items.iter()), costs(items.iter().rev()));
            let whole = first[count - 1];
            let savings =
                (1..count).map(|cut| (cut, whole - first[cut - 1] - last[count - cut - 1]));
            let best = savings.max_by(|a, b| a.1.total_cmp(&b.1));
            let (cut, saving) = best
                .filter(|best| count > FEW_FACES || best.1 > FAR_APART * whole)
                .unwrap_or_default();
            Self { items, cut, saving }
        };
        [1, 2]
            .map(along)
            .into_iter()
            .fold(along(0), |a, b| if b.saving > a.saving { b } else { a })
    }
}

/// At most `most` groups of the faces.
pub fn by_place(faces: Vec<(usize, Bounds)>, most: usize) -> Vec<Group> {
    let mut drafts: Vec<Draft> = Some(faces)
        .filter(|faces| !faces.is_empty())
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
        let mut faces: Vec<usize> = draft.items.iter().map(|item| item.0).collect();
        faces.sort_unstable();
        Group {
            faces,
            bounds: draft
                .items
                .iter()
                .fold(Bounds::EMPTY, |all, item| all.join(item.1)),
        }
    };
    drafts.into_iter().map(group).collect()
}
