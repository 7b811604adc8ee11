use super::file::{BspFile, NAMES};
use super::{Bsp, ClipNode, Face, Format, Leaf, Model, Node, Plane, TexInfo};
use crate::binary::{Fields, FormatError, span};
use crate::contents::Contents;
use crate::entity::Entity;
use crate::map::{EntityText, MapError};
use crate::texture::Texture;
use std::ops::Range;

impl Bsp {
    /// Reads a file of either [`Format`], and checks it with [`Bsp::validate`].
    pub fn read(file: &[u8]) -> Result<Self, FormatError> {
        BspFile::read(file)?.level()
    }
}

impl BspFile<'_> {
    /// What it holds, checked with [`Bsp::validate`].
    pub fn level(&self) -> Result<Bsp, FormatError> {
        let (format, is_wide) = (self.format, self.format == Format::Bsp2);
        let size = |narrow: usize, wide: usize| if is_wide { wide } else { narrow };
        let index = |f: &mut Fields| if is_wide { f.u32() } else { f.u16() };
        let links = |f: &mut Fields| [(); 2].map(|()| if is_wide { f.i32() } else { f.i16() });
        let bounds = if is_wide { float_box } else { short_box };
        let mut bsp = Bsp {
            format,
            entities: entities(self.lump(0))
                .map_err(|error| FormatError::new("entities", error.to_string()))?,
            planes: self.records(1, 20, |f| Plane {
                normal: f.vec3(),
                dist: f.f32(),
                kind: f.i32(),
            })?,
            textures: Vec::new(),
            vertices: self.records(3, 12, |f| f.vec3())?,
            visibility: self.lump(4).to_vec(),
            nodes: self.records(5, size(24, 44), |f| Node {
                plane: f.u32(),
                children: links(f),
                bounds: bounds(f),
                faces: run(index(f), index(f)),
            })?,
            texinfos: self.records(6, 40, |f| TexInfo {
                axes: [(); 2].map(|()| [(); 4].map(|()| f.f32())),
                texture: f.u32(),
                flags: f.u32(),
            })?,
            faces: self.records(7, size(20, 28), |f| Face {
                plane: index(f),
                reversed: index(f) != 0,
                surfedges: run(f.u32(), index(f)),
                texinfo: index(f),
                styles: f.bytes(),
                lightmap: f.i32(),
            })?,
            lighting: self.lump(8).to_vec(),
            clipnodes: self.records(9, size(8, 12), |f| ClipNode {
                plane: f.u32(),
                children: links(f),
            })?,
            leaves: self.records(10, size(28, 44), |f| Leaf {
                contents: Contents(f.i32()),
                visibility: f.i32(),
                bounds: bounds(f),
                marksurfaces: run(index(f), index(f)),
                ambient: f.bytes(),
            })?,
            marksurfaces: self.records(11, size(2, 4), index)?,
            edges: self.records(12, size(4, 8), |f| [index(f), index(f)])?,
            surfedges: self.records(13, 4, |f| f.i32())?,
            models: self.records(14, 64, |f| Model {
                bounds: [f.vec3(), f.vec3()],
                origin: f.vec3(),
                heads: [(); 4].map(|()| f.i32()),
                leaf_count: f.u32(),
                faces: run(f.u32(), f.u32()),
            })?,
        };
        // Quake's textures would be taken for damaged ones, so its light is looked for first.
        if is_wide && bsp.validate().is_ok() && has_grey_light(&bsp) {
            let cause = "it has one byte to a luxel, so this BSP2 is Quake's and not Half-Life's";
            return Err(FormatError::new("lighting", cause));
        }
        bsp.textures = textures(self.lump(2))?;
        bsp.validate()?;
        Ok(bsp)
    }

    fn records<T>(
        &self,
        lump: usize,
        size: usize,
        read: impl Fn(&mut Fields) -> T,
    ) -> Result<Vec<T>, FormatError> {
        let bytes = self.lump(lump);
        if !bytes.len().is_multiple_of(size) {
            return Err(FormatError::new(
                NAMES[lump],
                "the lump ends in the middle of a record",
            ));
        }
        Ok(bytes
            .chunks_exact(size)
            .map(|record| read(&mut Fields(record)))
            .collect())
    }
}

fn run(first: u32, count: u32) -> Range<u32> {
    first..first.saturating_add(count)
}

fn short_box(fields: &mut Fields) -> [[i32; 3]; 2] {
    [(); 2].map(|()| [(); 3].map(|()| fields.i16()))
}

fn float_box(fields: &mut Fields) -> [[i32; 3]; 2] {
    [fields.vec3().floor(), fields.vec3().ceil()].map(|corner| corner.as_ivec3().to_array())
}

/// BSP2 does not say, so this goes by the room between the first lightmap and the next.
fn has_grey_light(bsp: &Bsp) -> bool {
    let mut lit = bsp.faces.iter().filter(|face| face.lightmap >= 0);
    let Some(first) = lit.next() else {
        return false;
    };
    let styles = first.styles.iter().take_while(|&&own| own != u8::MAX);
    let [width, height] = bsp.extents(first).size.map(f64::from);
    let gaps = lit.map(|face| face.lightmap - first.lightmap);
    let gap = gaps.filter(|&gap| gap > 0).min();
    gap.is_some_and(|gap| f64::from(gap) < 2.0 * width * height * styles.count() as f64)
}

fn entities(lump: &[u8]) -> Result<Vec<Entity>, MapError> {
    let written = EntityText::of_lump(lump)?.into_iter();
    Ok(written.map(|own| own.keys).collect())
}

fn textures(lump: &[u8]) -> Result<Vec<Option<Texture>>, FormatError> {
    if lump.is_empty() {
        return Ok(Vec::new());
    }
    let fault = |cause: &str| FormatError::new("textures", cause);
    let offsets = span(lump, 0, 4)
        .and_then(|count| span(lump, 4, (Fields(count).u32() as usize).checked_mul(4)?));
    let mut textures = Vec::new();
    // Slots may point at the same pixels, but not so often that a small file fills the memory.
    let mut allowance = 4 * lump.len();
    for offset in offsets
        .ok_or_else(|| fault("the list of offsets is cut short"))?
        .chunks_exact(4)
    {
        let data = match Fields(offset).i32() {
            -1 => None,
            offset => Some(
                lump.get(offset as usize..)
                    .ok_or_else(|| fault("an offset is outside the lump"))?,
            ),
        };
        let texture = data.map(Texture::read).transpose()?;
        let size = texture.as_ref().map_or(0, Texture::stored_size);
        allowance = allowance
            .checked_sub(size)
            .ok_or_else(|| fault("they overlap one another"))?;
        textures.push(texture);
    }
    Ok(textures)
}
