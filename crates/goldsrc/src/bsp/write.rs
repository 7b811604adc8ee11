use super::{Bsp, Face, Format, HEADER};
use crate::binary::FormatError;
use crate::texture::Texture;
use glam::Vec3;
use std::ops::Range;

impl Bsp {
    /// The level as a file of its [`Bsp::format`]. In version 30 this fails if an index is too large
    /// for its field, and node and leaf boxes are clamped to theirs.
    pub fn write(&self) -> Result<Vec<u8>, FormatError> {
        let mut out = Writer {
            file: vec![0; HEADER],
            is_wide: self.format == Format::Bsp2,
            lumps: 0,
            overflow: None,
        };
        out.file[..4].copy_from_slice(&self.format.mark());
        out.raw("entities", &self.entity_text())?;
        out.lump("planes", &self.planes, |w, plane| {
            w.vec3(plane.normal)
                .put(plane.dist.to_le_bytes())
                .i32(plane.kind);
        })?;
        out.raw("textures", &self.texture_lump())?;
        out.lump("vertices", &self.vertices, |w, &vertex| _ = w.vec3(vertex))?;
        out.raw("visibility", &self.visibility)?;
        out.lump("nodes", &self.nodes, |w, node| {
            w.u32(node.plane)
                .children(node.children)
                .bounds(node.bounds)
                .run(&node.faces);
        })?;
        out.lump("texinfos", &self.texinfos, |w, info| {
            info.axes
                .as_flattened()
                .iter()
                .for_each(|n| _ = w.put(n.to_le_bytes()));
            w.u32(info.texture).u32(info.flags);
        })?;
        let spare = self.spare_face();
        let faces: Vec<&Face> = self.faces.iter().chain(&spare).collect();
        out.lump("faces", &faces, |w, face| {
            w.index(face.plane).index(face.reversed.into());
            w.u32(face.surfedges.start)
                .index(face.surfedges.len() as u32);
            w.index(face.texinfo).put(face.styles).i32(face.lightmap);
        })?;
        out.raw("lighting", &self.lighting)?;
        out.lump("clipnodes", &self.clipnodes, |w, node| {
            _ = w.u32(node.plane).children(node.children)
        })?;
        out.lump("leaves", &self.leaves, |w, leaf| {
            w.i32(leaf.contents.0)
                .i32(leaf.visibility)
                .bounds(leaf.bounds);
            w.run(&leaf.marksurfaces).put(leaf.ambient);
        })?;
        out.lump("marksurfaces", &self.marksurfaces, |w, &face| {
            _ = w.index(face)
        })?;
        out.lump("edges", &self.edges, |w, &[from, to]| {
            _ = w.index(from).index(to)
        })?;
        out.lump("surfedges", &self.surfedges, |w, &edge| _ = w.i32(edge))?;
        out.lump("models", &self.models, |w, model| {
            w.vec3(model.bounds[0])
                .vec3(model.bounds[1])
                .vec3(model.origin);
            model.heads.iter().for_each(|&head| _ = w.i32(head));
            w.u32(model.leaf_count)
                .u32(model.faces.start)
                .u32(model.faces.len() as u32);
        })?;
        Ok(out.file)
    }

    /// Xash3D tells that a BSP2's light has colour by where the second lightmap starts. With only one,
    /// a face that nothing draws shows it.
    fn spare_face(&self) -> Option<Face> {
        let mut lit = self.faces.iter().filter(|face| face.lightmap >= 0);
        let only = lit.next().filter(|_| self.format == Format::Bsp2)?;
        lit.next().is_none().then(|| Face {
            styles: [u8::MAX; 4],
            lightmap: self.lighting.len() as i32,
            ..only.clone()
        })
    }

    /// Its entity lump, with the NUL that closes it.
    pub fn entity_text(&self) -> Vec<u8> {
        let mut text = Vec::new();
        for entity in &self.entities {
            text.extend(b"{\n");
            entity.write_pairs(&mut text);
            text.extend(b"}\n");
        }
        text.push(0);
        text
    }

    pub(crate) fn texture_bytes(&self) -> usize {
        let bodies: usize = self
            .textures
            .iter()
            .flatten()
            .map(Texture::stored_size)
            .sum();
        4 + 4 * self.textures.len() + bodies
    }

    fn texture_lump(&self) -> Vec<u8> {
        let mut lump = (self.textures.len() as u32).to_le_bytes().to_vec();
        lump.resize(4 + 4 * self.textures.len(), 0xFF);
        for (slot, texture) in self.textures.iter().enumerate() {
            if let Some(texture) = texture {
                let offset = (lump.len() as u32).to_le_bytes();
                lump[4 + 4 * slot..][..4].copy_from_slice(&offset);
                texture.write(&mut lump);
            }
        }
        lump
    }
}

struct Writer {
    file: Vec<u8>,
    is_wide: bool,
    lumps: usize,
    /// The first value that did not fit its field.
    overflow: Option<i64>,
}

impl Writer {
    fn raw(&mut self, name: &str, bytes: &[u8]) -> Result<(), FormatError> {
        self.lump(name, &[bytes], |w, bytes| w.file.extend_from_slice(bytes))
    }

    fn lump<T>(
        &mut self,
        name: &str,
        records: &[T],
        write: impl Fn(&mut Self, &T),
    ) -> Result<(), FormatError> {
        let start = self.file.len();
        records.iter().for_each(|record| write(self, record));
        if let Some(value) = self.overflow {
            return Err(FormatError::new(
                name,
                format!("{value} does not fit a 16-bit field of BSP version 30"),
            ));
        }
        if self.file.len() > Bsp::MAX_BYTES {
            return Err(FormatError::new(
                name,
                "the file would be over the 1 GiB that a BSP may have",
            ));
        }
        let place = [start, self.file.len() - start].map(|n| (n as u32).to_le_bytes());
        self.file[4 + 8 * self.lumps..][..8].copy_from_slice(place.as_flattened());
        self.file.resize(self.file.len().next_multiple_of(4), 0);
        self.lumps += 1;
        Ok(())
    }

    fn put<const N: usize>(&mut self, bytes: [u8; N]) -> &mut Self {
        self.file.extend_from_slice(&bytes);
        self
    }

    fn u32(&mut self, value: u32) -> &mut Self {
        self.put(value.to_le_bytes())
    }

    fn i32(&mut self, value: i32) -> &mut Self {
        self.put(value.to_le_bytes())
    }

    fn vec3(&mut self, v: Vec3) -> &mut Self {
        self.put(v.x.to_le_bytes())
            .put(v.y.to_le_bytes())
            .put(v.z.to_le_bytes())
    }

    fn narrowed<T: TryFrom<i64> + Default>(&mut self, value: i64) -> T {
        T::try_from(value).unwrap_or_else(|_| {
            self.overflow.get_or_insert(value);
            T::default()
        })
    }

    fn index(&mut self, value: u32) -> &mut Self {
        if self.is_wide {
            return self.u32(value);
        }
        let value: u16 = self.narrowed(value.into());
        self.put(value.to_le_bytes())
    }

    fn children(&mut self, children: [i32; 2]) -> &mut Self {
        if self.is_wide {
            return self.i32(children[0]).i32(children[1]);
        }
        let [front, back]: [i16; 2] = children.map(|child| self.narrowed(child.into()));
        self.put(front.to_le_bytes()).put(back.to_le_bytes())
    }

    fn run(&mut self, run: &Range<u32>) -> &mut Self {
        self.index(run.start).index(run.len() as u32)
    }

    fn bounds(&mut self, bounds: [[i32; 3]; 2]) -> &mut Self {
        for &n in bounds.as_flattened() {
            match self.is_wide {
                true => self.put((n as f32).to_le_bytes()),
                false => self.put((n.clamp(i16::MIN.into(), i16::MAX.into()) as i16).to_le_bytes()),
            };
        }
        self
    }
}
