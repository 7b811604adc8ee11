//! A BSP as its bytes, so that some lumps can change while all else stays as another tool left it.

use super::{Bsp, Format, HEADER, LUMPS};
use crate::binary::{Fields, FormatError, span};
use std::ops::Range;

#[rustfmt::skip]
pub(super) const NAMES: [&str; LUMPS] = [
    "entities", "planes", "textures", "vertices", "visibility", "nodes", "texinfos", "faces",
    "lighting", "clipnodes", "leaves", "marksurfaces", "edges", "surfedges", "models",
];

/// A file whose lumps are known to lie within it, in any order.
#[derive(Clone, Debug)]
pub struct BspFile<'a> {
    bytes: &'a [u8],
    pub(super) format: Format,
    /// By lump. An empty one is at 0.
    places: [Range<usize>; LUMPS],
    /// Blue Shift's header lists the planes before the entities.
    is_swapped: bool,
}

impl<'a> BspFile<'a> {
    /// Reads the header.
    pub fn read(bytes: &'a [u8]) -> Result<Self, FormatError> {
        let fault = |cause: &str| FormatError::new("header", cause);
        if bytes.len() > Bsp::MAX_BYTES {
            let cause = "it is over the 1 GiB that a BSP may have";
            return Err(FormatError::new("the file", cause));
        }
        let mut fields = Fields(span(bytes, 0, HEADER).ok_or_else(|| fault("it is cut short"))?);
        let mark = fields.bytes();
        let format = *(Format::ALL.iter().find(|own| own.mark() == mark)).ok_or_else(|| {
            fault(match mark {
                [29, 0, 0, 0] => "this is Quake's BSP version 29, not Half-Life's 30",
                _ => "this is not a BSP version 30 file, nor BSP2",
            })
        })?;
        let mut places: [Range<usize>; LUMPS] = Default::default();
        for (place, name) in places.iter_mut().zip(NAMES) {
            let (offset, length) = (fields.u32() as usize, fields.u32() as usize);
            if length > 0 {
                let outside = || FormatError::new(name, "the lump runs past the end of the file");
                span(bytes, offset, length).ok_or_else(outside)?;
                *place = offset..offset + length;
            }
        }
        let has_entities = |lump: usize| {
            let mut words = bytes[places[lump].clone()].windows(11);
            words.any(|word| word == b"\"classname\"")
        };
        let is_swapped = !has_entities(0) && has_entities(1);
        places.swap(0, usize::from(is_swapped));
        Ok(Self {
            bytes,
            format,
            places,
            is_swapped,
        })
    }

    pub(super) fn lump(&self, lump: usize) -> &'a [u8] {
        &self.bytes[self.places[lump].clone()]
    }

    /// The entity lump, with the NUL that closes it.
    pub fn entity_text(&self) -> &'a [u8] {
        self.lump(0)
    }

    /// The file with another entity lump.
    pub fn with_entity_text(&self, text: &[u8]) -> Result<Vec<u8>, FormatError> {
        self.with_lumps(std::array::from_fn(|lump| match lump {
            0 => text,
            _ => self.lump(lump),
        }))
    }

    /// The file with a changed copy of its level. A lump that means the same keeps its bytes.
    pub fn with_level(&self, level: &Bsp) -> Result<Vec<u8>, FormatError> {
        let (old, new) = (self.level()?.write()?, level.write()?);
        let (old, new) = (BspFile::read(&old)?, BspFile::read(&new)?);
        self.with_lumps(std::array::from_fn(|lump| {
            match old.lump(lump) == new.lump(lump) {
                true => self.lump(lump),
                false => new.lump(lump),
            }
        }))
    }

    fn with_lumps(&self, lumps: [&[u8]; LUMPS]) -> Result<Vec<u8>, FormatError> {
        let is_changed = |&lump: &usize| lumps[lump] != self.lump(lump);
        let mut order: Vec<usize> = (0..LUMPS).collect();
        order.sort_by_key(|&lump| self.places[lump].start);
        // What else a file holds may be found by its offset, so then only what has grown moves.
        let mut file = self.bytes.to_vec();
        if order.iter().any(is_changed) && self.is_only_lumps(&order) {
            file.truncate(HEADER);
        } else {
            order.retain(is_changed);
        }
        let has_holes = file.len() > HEADER;
        // A file that has no padding gets none, and so cannot grow by it.
        let mut starts = self
            .places
            .iter()
            .map(|own| own.start)
            .chain([self.bytes.len()]);
        let step = if starts.all(|own| own.is_multiple_of(4)) {
            4
        } else {
            1
        };
        for lump in order {
            let (bytes, mut hole) = (lumps[lump], self.places[lump].clone());
            if !has_holes || self.is_overlapped(lump) {
                hole = 0..0;
            }
            file[hole.clone()].fill(0);
            let mut start = hole.start;
            if bytes.len() > hole.len() || hole.is_empty() {
                start = file.len().next_multiple_of(step);
                file.resize((start + bytes.len()).next_multiple_of(step), 0);
            }
            if file.len() > Bsp::MAX_BYTES {
                let cause = "the file would be over the 1 GiB that a BSP may have";
                return Err(FormatError::new(NAMES[lump], cause));
            }
            file[start..][..bytes.len()].copy_from_slice(bytes);
            let entry = lump ^ usize::from(self.is_swapped && lump < 2);
            let place = [start, bytes.len()].map(|n| (n as u32).to_le_bytes());
            file[4 + 8 * entry..][..8].copy_from_slice(place.as_flattened());
        }
        Ok(file)
    }

    /// Whether the lumps, in this order, fill it but for padding.
    fn is_only_lumps(&self, order: &[usize]) -> bool {
        let places = order.iter().map(|&lump| &self.places[lump]);
        let mut places = places.filter(|place| !Range::is_empty(place));
        let follows = |end: usize, start: usize| (end..end + 4).contains(&start);
        let end = places.try_fold(HEADER, |end, own| {
            follows(end, own.start).then_some(own.end)
        });
        end.is_some_and(|end| follows(end, self.bytes.len()))
    }

    fn is_overlapped(&self, lump: usize) -> bool {
        let own = &self.places[lump];
        let meets = |other: &&Range<usize>| other.start < own.end && own.start < other.end;
        own.start < HEADER || self.places.iter().filter(meets).count() > 1
    }
}
