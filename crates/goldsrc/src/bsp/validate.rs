use super::Bsp;
use crate::binary::FormatError;
use std::ops::Range;

impl Bsp {
    /// Checks that indices are in range, numbers are finite and no tree has a cycle.
    pub fn validate(&self) -> Result<(), FormatError> {
        const NOT_FINITE: &str = "a number is not finite";
        const NO_PLANE: &str = "its plane is out of range";
        const NO_FACES: &str = "its faces are out of range";
        const NO_CHILD: &str = "a child is out of range";
        let has = |count: usize, index: u32| (index as usize) < count;
        let has_run =
            |count: usize, run: &Range<u32>| run.start <= run.end && run.end as usize <= count;
        let has_node = |child: i32| match child {
            0.. => has(self.nodes.len(), child as u32),
            _ => has(self.leaves.len(), !child as u32),
        };
        let has_clipnode = |child: i32| child < 0 || has(self.clipnodes.len(), child as u32);
        if self.models.is_empty() {
            return Err(FormatError::new("models", "there is no world"));
        }
        // Rows of visibility are sized by this count.
        if !has(self.leaves.len(), self.models[0].leaf_count) {
            return Err(FormatError::new("model 0", "its leaves are out of range"));
        }
        each("plane", &self.planes, |p| {
            [
                (p.normal.is_finite() && p.dist.is_finite(), NOT_FINITE),
                (p.kind >= 0, "its type is negative"),
            ]
        })?;
        each("vertex", &self.vertices, |v| [(v.is_finite(), NOT_FINITE)])?;
        each("texinfo", &self.texinfos, |t| {
            [
                (
                    t.axes.as_flattened().iter().all(|n| n.is_finite()),
                    NOT_FINITE,
                ),
                (
                    self.textures.is_empty() || has(self.textures.len(), t.texture),
                    "its texture is out of range",
                ),
            ]
        })?;
        each("surfedge", &self.surfedges, |e| {
            let edge = self.edges.get(e.unsigned_abs() as usize);
            [
                (edge.is_some(), "its edge is out of range"),
                (
                    edge.into_iter()
                        .flatten()
                        .all(|&v| has(self.vertices.len(), v)),
                    "its vertex is out of range",
                ),
            ]
        })?;
        each("face", &self.faces, |f| {
            [
                (has(self.planes.len(), f.plane), NO_PLANE),
                (
                    has(self.texinfos.len(), f.texinfo),
                    "its texinfo is out of range",
                ),
                (
                    has_run(self.surfedges.len(), &f.surfedges),
                    "its edges are out of range",
                ),
            ]
        })?;
        if self
            .faces
            .iter()
            .map(|face| face.surfedges.len())
            .sum::<usize>()
            > 16 * self.surfedges.len()
        {
            return Err(FormatError::new(
                "faces",
                "their edge lists overlap one another",
            ));
        }
        each("marksurface", &self.marksurfaces, |&f| {
            [(has(self.faces.len(), f), "its face is out of range")]
        })?;
        each("leaf", &self.leaves, |l| {
            [(
                has_run(self.marksurfaces.len(), &l.marksurfaces),
                "its marksurfaces are out of range",
            )]
        })?;
        each("node", &self.nodes, |n| {
            [
                (has(self.planes.len(), n.plane), NO_PLANE),
                (n.children.into_iter().all(has_node), NO_CHILD),
                (has_run(self.faces.len(), &n.faces), NO_FACES),
            ]
        })?;
        each("clipnode", &self.clipnodes, |n| {
            [
                (has(self.planes.len(), n.plane), NO_PLANE),
                (n.children.into_iter().all(has_clipnode), NO_CHILD),
            ]
        })?;
        // Old compilers mark an empty clip hull with a head just past the end.
        let has_head = |&head: &i32| head < 0 || head as usize <= self.clipnodes.len();
        each("model", &self.models, |m| {
            [
                (
                    m.bounds.iter().chain([&m.origin]).all(|v| v.is_finite()),
                    NOT_FINITE,
                ),
                (
                    has_node(m.heads[0]) && m.heads[1..].iter().all(has_head),
                    "a head node is out of range",
                ),
                (has_run(self.faces.len(), &m.faces), NO_FACES),
            ]
        })?;
        acyclic(
            "nodes",
            &self.nodes.iter().map(|n| n.children).collect::<Vec<_>>(),
        )?;
        acyclic(
            "clipnodes",
            &self
                .clipnodes
                .iter()
                .map(|n| n.children)
                .collect::<Vec<_>>(),
        )
    }
}

fn each<T, const N: usize>(
    name: &str,
    records: &[T],
    rules: impl Fn(&T) -> [(bool, &'static str); N],
) -> Result<(), FormatError> {
    for (index, record) in records.iter().enumerate() {
        if let Some((_, cause)) = rules(record).into_iter().find(|(holds, _)| !holds) {
            return Err(FormatError::new(format!("{name} {index}"), cause));
        }
    }
    Ok(())
}

/// Removes nodes that have no parent left; only a cycle survives that.
fn acyclic(name: &str, children: &[[i32; 2]]) -> Result<(), FormatError> {
    let below = |node: usize| {
        children[node]
            .into_iter()
            .filter_map(|child| usize::try_from(child).ok())
    };
    let mut parents = vec![0_u32; children.len()];
    (0..children.len())
        .flat_map(below)
        .for_each(|child| parents[child] += 1);
    let mut free: Vec<usize> = (0..children.len())
        .filter(|&node| parents[node] == 0)
        .collect();
    while let Some(node) = free.pop() {
        for child in below(node) {
            parents[child] -= 1;
            if parents[child] == 0 {
                free.push(child);
            }
        }
    }
    match parents.iter().position(|&count| count > 0) {
        Some(node) => Err(FormatError::new(
            name,
            format!("a cycle leads to number {node}"),
        )),
        None => Ok(()),
    }
}
