//! Reduces a picture's colours to a palette.

/// A palette, and the way from any colour to one of its entries.
pub(crate) struct Palette {
    pub colours: Vec<[u8; 3]>,
    /// A tree of cuts. A child is a cut, or entry `!child` if negative.
    cuts: Vec<Cut>,
    root: i32,
}

struct Cut {
    channel: usize,
    /// The least value of the upper child.
    value: u8,
    children: [i32; 2],
}

/// Some of a picture's colours, each with its count of pixels.
struct Group<'a> {
    colours: &'a mut [([u8; 3], u32)],
    mean: [f32; 3],
    /// The channel along which they differ most, and the sum of their squared errors there.
    widest: (usize, f32),
    /// The cut that it is a child of, and which child.
    parent: Option<(usize, usize)>,
}

impl<'a> Group<'a> {
    fn new(colours: &'a mut [([u8; 3], u32)], parent: Option<(usize, usize)>) -> Self {
        let (mut count, mut sums, mut squares) = (0, [0_u64; 3], [0_u64; 3]);
        for &(colour, pixels) in colours.iter() {
            count += u64::from(pixels);
            for (channel, value) in colour.map(u64::from).into_iter().enumerate() {
                sums[channel] += value * u64::from(pixels);
                squares[channel] += value * value * u64::from(pixels);
            }
        }
        let mean = sums.map(|sum| sum as f64 / count.max(1) as f64);
        let errors = (0..3).map(|c| (c, (squares[c] as f64 - mean[c] * sums[c] as f64) as f32));
        Self {
            widest: errors
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .unwrap_or_default(),
            mean: mean.map(|mean| mean as f32),
            colours,
            parent,
        }
    }
}

impl Palette {
    /// Cuts the group with the greatest error at its mean, until there are enough (Wan et al. 1990).
    pub fn new(pixels: impl Iterator<Item = [u8; 3]>, most: usize) -> Self {
        let mut pixels: Vec<u32> = pixels
            .map(|[r, g, b]| u32::from_le_bytes([r, g, b, 0]))
            .collect();
        pixels.sort_unstable();
        let counted = |run: &[u32]| ([0, 1, 2].map(|c| run[0].to_le_bytes()[c]), run.len() as u32);
        let mut colours: Vec<([u8; 3], u32)> =
            pixels.chunk_by(|a, b| a == b).map(counted).collect();
        let (mut groups, mut cuts) = (vec![Group::new(&mut colours, None)], Vec::<Cut>::new());
        while groups.len() < most {
            let open = (0..groups.len()).filter(|&group| groups[group].colours.len() > 1);
            let Some(worst) =
                open.max_by(|&a, &b| groups[a].widest.1.total_cmp(&groups[b].widest.1))
            else {
                break;
            };
            let Group {
                colours,
                mean,
                widest: (channel, _),
                parent,
            } = groups.swap_remove(worst);
            let highest = colours
                .iter()
                .map(|colour| colour.0[channel])
                .max()
                .unwrap_or(0);
            let value = (mean[channel] as u8).saturating_add(1).min(highest);
            let mut count = 0;
            for index in 0..colours.len() {
                if colours[index].0[channel] < value {
                    colours.swap(index, count);
                    count += 1;
                }
            }
            let (cut, (low, high)) = (cuts.len(), colours.split_at_mut(count));
            if let Some((parent, side)) = parent {
                cuts[parent].children[side] = cut as i32;
            }
            cuts.push(Cut {
                channel,
                value,
                children: [0; 2],
            });
            groups.extend([
                Group::new(low, Some((cut, 0))),
                Group::new(high, Some((cut, 1))),
            ]);
        }
        for (entry, group) in (0..).zip(&groups) {
            if let Some((parent, side)) = group.parent {
                cuts[parent].children[side] = !entry;
            }
        }
        Self {
            colours: groups
                .iter()
                .map(|group| group.mean.map(|mean| (mean + 0.5) as u8))
                .collect(),
            root: if cuts.is_empty() { !0 } else { 0 },
            cuts,
        }
    }

    /// The entry of the group that a colour falls in.
    pub fn entry(&self, colour: [u8; 3]) -> u8 {
        let mut link = self.root;
        while let Some(cut) = usize::try_from(link).ok().map(|cut| &self.cuts[cut]) {
            link = cut.children[usize::from(colour[cut.channel] >= cut.value)];
        }
        !link as u8
    }
}

/// Finds the entry that is nearest to a colour.
pub(crate) struct Nearest(Vec<([u8; 3], u8)>);

impl Nearest {
    /// From colours and their entries.
    pub fn new(entries: impl Iterator<Item = ([u8; 3], u8)>) -> Self {
        let mut entries: Vec<([u8; 3], u8)> = entries.collect();
        entries.sort_by_key(|(colour, _)| colour[1]);
        Self(entries)
    }

    pub fn entry(&self, colour: [u8; 3]) -> u8 {
        let apart = |other: [u8; 3], c: usize| u32::from(colour[c].abs_diff(other[c])).pow(2);
        let (darker, lighter) =
            (self.0).split_at(self.0.partition_point(|own| own.0[1] < colour[1]));
        let mut best = (u32::MAX, 0);
        // Each way ends where green alone differs more than the best does in all.
        let mut ends_at = |&(other, entry): &([u8; 3], u8)| {
            best = best.min(((0..3).map(|c| apart(other, c)).sum(), entry));
            apart(other, 1) > best.0
        };
        lighter.iter().any(&mut ends_at);
        darker.iter().rev().any(ends_at);
        best.1
    }
}

/// Up to `most` colours for some pixels: those of [`Palette`], each then moved to the mean of the
/// pixels that are nearest to it (Lloyd 1982). Pixels that have no more keep theirs.
pub(crate) fn refined(pixels: &[[u8; 3]], most: usize) -> Vec<[u8; 3]> {
    const ROUNDS: usize = 6;
    const SAMPLES: usize = 1 << 17;
    let mut colours = Palette::new(pixels.iter().copied(), most).colours;
    for _ in 0..ROUNDS {
        let nearest = Nearest::new(colours.iter().copied().zip(0..=u8::MAX));
        let mut groups: Vec<Vec<[u8; 3]>> = vec![Vec::new(); colours.len()];
        // An odd step does not keep to a few columns.
        for &pixel in pixels.iter().step_by((pixels.len() / SAMPLES) | 1) {
            groups[usize::from(nearest.entry(pixel))].push(pixel);
        }
        for (colour, group) in colours.iter_mut().zip(groups) {
            *colour = mean(group.into_iter().map(Some)).unwrap_or(*colour);
        }
    }
    colours
}

/// Rows of this many columns, with each four pixels as one.
pub(crate) fn halved(level: &[Option<[u8; 3]>], columns: usize) -> Vec<Option<[u8; 3]>> {
    let halved = level.chunks(2 * columns).flat_map(|rows| {
        let block = move |x: usize| [0, 1, columns, columns + 1].map(|i| rows[2 * x + i]);
        (0..columns / 2).map(move |x| mean(block(x).into_iter()))
    });
    halved.collect()
}

/// `None` if under half of the pixels have a colour.
fn mean(pixels: impl Iterator<Item = Option<[u8; 3]>>) -> Option<[u8; 3]> {
    let (mut sum, mut count, mut all) = ([0_usize; 3], 0, 0);
    for pixel in pixels {
        all += 1;
        if let Some(colour) = pixel {
            sum = [0, 1, 2].map(|c| sum[c] + usize::from(colour[c]));
            count += 1;
        }
    }
    (count > 0 && 2 * count >= all).then(|| sum.map(|total| ((total + count / 2) / count) as u8))
}
