use super::{Bsp, ClipNode, Face, HEADER, LUMPS, Leaf, Model, Node, Plane, TexInfo, VERSION};
use crate::binary::{Fields, FormatError, span};
use crate::contents::Contents;
use crate::entity::Entity;
use crate::map::{MapError, lexer::Lexer};
use crate::texture::Texture;
use std::ops::Range;

impl Bsp {
    /// Reads a version 30 file, and checks it with [`Bsp::validate`].
    pub fn read(file: &[u8]) -> Result<Self, FormatError> {
        let lumps = Lumps::new(file)?;
        let bsp = Self {
            entities: entities(lumps.bytes(0, "entities")?)
                .map_err(|error| FormatError::new("entities", error.to_string()))?,
            planes: lumps.records(1, "planes", 20, |f| Plane {
                normal: f.vec3(),
                dist: f.f32(),
                kind: f.i32(),
            })?,
            textures: textures(lumps.bytes(2, "textures")?)?,
            vertices: lumps.records(3, "vertices", 12, |f| f.vec3())?,
            visibility: lumps.bytes(4, "visibility")?.to_vec(),
            nodes: lumps.records(5, "nodes", 24, |f| Node {
                plane: f.u32(),
                children: [f.i16(), f.i16()],
                bounds: short_box(f),
                faces: run(f.u16(), f.u16()),
            })?,
            texinfos: lumps.records(6, "texinfos", 40, |f| TexInfo {
                axes: [(); 2].map(|()| [(); 4].map(|()| f.f32())),
                texture: f.u32(),
                flags: f.u32(),
            })?,
            faces: lumps.records(7, "faces", 20, |f| Face {
                plane: f.u16(),
                reversed: f.u16() != 0,
                surfedges: run(f.u32(), f.u16()),
                texinfo: f.u16(),
                styles: f.bytes(),
                lightmap: f.i32(),
            })?,
            lighting: lumps.bytes(8, "lighting")?.to_vec(),
            clipnodes: lumps.records(9, "clipnodes", 8, |f| ClipNode {
                plane: f.u32(),
                children: [f.i16(), f.i16()],
            })?,
            leaves: lumps.records(10, "leaves", 28, |f| Leaf {
                contents: Contents(f.i32()),
                visibility: f.i32(),
                bounds: short_box(f),
                marksurfaces: run(f.u16(), f.u16()),
                ambient: f.bytes(),
            })?,
            marksurfaces: lumps.records(11, "marksurfaces", 2, |f| f.u16())?,
            edges: lumps.records(12, "edges", 4, |f| [f.u16(), f.u16()])?,
            surfedges: lumps.records(13, "surfedges", 4, |f| f.i32())?,
            models: lumps.records(14, "models", 64, |f| Model {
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
}

struct Lumps<'a> {
    file: &'a [u8],
    /// Offset and length.
    places: [[usize; 2]; LUMPS],
}

impl<'a> Lumps<'a> {
    fn new(file: &'a [u8]) -> Result<Self, FormatError> {
        if file.len() > Bsp::MAX_BYTES {
            return Err(FormatError::new(
                "the file",
                "it is over the 1 GiB that a BSP may have",
            ));
        }
        let header =
            span(file, 0, HEADER).ok_or_else(|| FormatError::new("header", "it is cut short"))?;
        let mut fields = Fields(header);
        match fields.i32() {
            VERSION => Ok(Self {
                file,
                places: [(); LUMPS].map(|()| [(); 2].map(|()| fields.u32() as usize)),
            }),
            29 => Err(FormatError::new(
                "header",
                "this is Quake's BSP version 29, not Half-Life's 30",
            )),
            _ => Err(FormatError::new(
                "header",
                "this is not a BSP version 30 file",
            )),
        }
    }

    fn bytes(&self, lump: usize, name: &str) -> Result<&'a [u8], FormatError> {
        match self.places[lump] {
            [_, 0] => Ok(&[]),
            [offset, length] => span(self.file, offset, length)
                .ok_or_else(|| FormatError::new(name, "the lump runs past the end of the file")),
        }
    }

    fn records<T>(
        &self,
        lump: usize,
        name: &str,
        size: usize,
        read: impl Fn(&mut Fields) -> T,
    ) -> Result<Vec<T>, FormatError> {
        let bytes = self.bytes(lump, name)?;
        if !bytes.len().is_multiple_of(size) {
            return Err(FormatError::new(
                name,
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
    let mut lexer = Lexer::new(lump.split(|&b| b == 0).next().unwrap_or_default());
    let mut entities = Vec::new();
    while lexer.peek().is_some() {
        lexer.expect(b'{', "`{` to start an entity")?;
        let mut entity = Entity::default();
        while !lexer.eat(b'}') {
            entity
                .pairs
                .push((lexer.quoted(false)?.to_vec(), lexer.quoted(false)?.to_vec()));
        }
        entities.push(entity);
    }
    Ok(entities)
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
