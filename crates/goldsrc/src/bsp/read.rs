use super::file::{BspFile, NAMES};
use super::{Bsp, ClipNode, Face, Leaf, Model, Node, Plane, TexInfo};
use crate::binary::{Fields, FormatError, span};
use crate::contents::Contents;
use crate::entity::Entity;
use crate::map::{EntityText, MapError};
use crate::texture::Texture;
use std::ops::Range;

impl Bsp {
    /// Reads a version 30 file, and checks it with [`Bsp::validate`].
    pub fn read(file: &[u8]) -> Result<Self, FormatError> {
        BspFile::read(file)?.level()
    }
}

impl BspFile<'_> {
    /// What it holds, checked with [`Bsp::validate`].
    pub fn level(&self) -> Result<Bsp, FormatError> {
        let bsp = Bsp {
            entities: entities(self.lump(0))
                .map_err(|error| FormatError::new("entities", error.to_string()))?,
            planes: self.records(1, 20, |f| Plane {
                normal: f.vec3(),
                dist: f.f32(),
                kind: f.i32(),
            })?,
            textures: textures(self.lump(2))?,
            vertices: self.records(3, 12, |f| f.vec3())?,
            visibility: self.lump(4).to_vec(),
            nodes: self.records(5, 24, |f| Node {
                plane: f.u32(),
                children: [f.i16(), f.i16()],
                bounds: short_box(f),
                faces: run(f.u16(), f.u16()),
            })?,
            texinfos: self.records(6, 40, |f| TexInfo {
                axes: [(); 2].map(|()| [(); 4].map(|()| f.f32())),
                texture: f.u32(),
                flags: f.u32(),
            })?,
            faces: self.records(7, 20, |f| Face {
                plane: f.u16(),
                reversed: f.u16() != 0,
                surfedges: run(f.u32(), f.u16()),
                texinfo: f.u16(),
                styles: f.bytes(),
                lightmap: f.i32(),
            })?,
            lighting: self.lump(8).to_vec(),
            clipnodes: self.records(9, 8, |f| ClipNode {
                plane: f.u32(),
                children: [f.i16(), f.i16()],
            })?,
            leaves: self.records(10, 28, |f| Leaf {
                contents: Contents(f.i32()),
                visibility: f.i32(),
                bounds: short_box(f),
                marksurfaces: run(f.u16(), f.u16()),
                ambient: f.bytes(),
            })?,
            marksurfaces: self.records(11, 2, |f| f.u16())?,
            edges: self.records(12, 4, |f| [f.u16(), f.u16()])?,
            surfedges: self.records(13, 4, |f| f.i32())?,
            models: self.records(14, 64, |f| Model {
                bounds: [f.vec3(), f.vec3()],
                origin: f.vec3(),
                heads: [(); 4].map(|()| f.i32()),
                leaf_count: f.u32(),
                faces: run(f.u32(), f.u32()),
            })?,
        };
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
