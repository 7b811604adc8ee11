//! Rows of the visibility lump: a bit for each world leaf from 1, with runs of zero bytes counted.

use super::Bsp;

impl Bsp {
    fn world_leaves(&self) -> usize {
        let world = self.models.first();
        world.map_or(0, |world| world.leaf_count as usize)
    }

    /// The faces that a leaf lists, which are drawn when it is.
    pub fn faces_of(&self, leaf: usize) -> &[u32] {
        let marks = &self.leaves[leaf].marksurfaces;
        &self.marksurfaces[marks.start as usize..marks.end as usize]
    }

    /// For each world leaf, leaf 0 included, whether it is drawn for an eye in `leaf`.
    pub fn visible_from(&self, leaf: usize) -> Vec<bool> {
        let count = self.world_leaves() + 1;
        let row = usize::try_from(self.leaves[leaf].visibility)
            .ok()
            .and_then(|offset| self.visibility.get(offset..))
            .filter(|row| leaf > 0 && !row.is_empty());
        let mut visible = vec![row.is_none(); count];
        let (mut bytes, mut next) = (row.unwrap_or_default().iter(), 1);
        while let (true, Some(&byte)) = (next < count, bytes.next()) {
            if byte == 0 {
                next += 8 * bytes.next().map_or(1, |&run| usize::from(run));
                continue;
            }
            for (bit, visible) in visible[next..].iter_mut().take(8).enumerate() {
                *visible = byte >> bit & 1 == 1;
            }
            next += 8;
        }
        visible
    }

    /// The row that shows these world leaves.
    pub fn visibility_row(&self, leaves: impl IntoIterator<Item = usize>) -> Vec<u8> {
        let count = self.world_leaves();
        let mut bits = vec![0_u8; count.div_ceil(8)];
        for leaf in leaves.into_iter().filter(|leaf| (1..=count).contains(leaf)) {
            bits[(leaf - 1) / 8] |= 1 << ((leaf - 1) % 8);
        }
        let mut row = Vec::new();
        for run in bits.chunk_by(|&a, &b| (a == 0) == (b == 0)) {
            match run[0] {
                0 => row.extend(run.chunks(255).flat_map(|zeros| [0, zeros.len() as u8])),
                _ => row.extend(run),
            }
        }
        row
    }
}
