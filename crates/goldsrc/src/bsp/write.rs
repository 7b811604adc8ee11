use super::{Bsp, HEADER, VERSION};
use crate::binary::FormatError;
use crate::texture::Texture;
use glam::Vec3;
use std::ops::Range;

impl Bsp {
    /// The level as a version 30 file. Fails if an index is too large for its field; node and
    /// leaf boxes are clamped to theirs.
    pub fn write(&self) -> Result<Vec<u8>, FormatError> {
        let mut out = Writer {
            file: vec![0; HEADER],
            lumps: 0,
            overflow: None,
        };
        out.file[..4].copy_from_slice(&VERSION.to_le_bytes());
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
                .short_box(node.bounds)
                .short_run(&node.faces);
        })?;
        out.lump("texinfos", &self.texinfos, |w, info| {
            info.axes
                .as_flattened()
                .iter()
                .for_each(|n| _ = w.put(n.to_le_bytes()));
            w.u32(info.texture).u32(info.flags);
        })?;
        out.lump("faces", &self.faces, |w, face| {
            w.u16(face.plane).u16(face.reversed.into());
            w.u32(face.surfedges.start).u16(face.surfedges.len() as u32);
            w.u16(face.texinfo).put(face.styles).i32(face.lightmap);
        })?;
        out.raw("lighting", &self.lighting)?;
        out.lump("clipnodes", &self.clipnodes, |w, node| {
            _ = w.u32(node.plane).children(node.children)
        })?;
        out.lump("leaves", &self.leaves, |w, leaf| {
            w.i32(leaf.contents.0)
                .i32(leaf.visibility)
                .short_box(leaf.bounds);
            w.short_run(&leaf.marksurfaces).put(leaf.ambient);
        })?;
        out.lump("marksurfaces", &self.marksurfaces, |w, &face| {
            _ = w.u16(face)
        })?;
        out.lump("edges", &self.edges, |w, &[from, to]| {
            _ = w.u16(from).u16(to)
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

    fn u16(&mut self, value: u32) -> &mut Self {
        let value: u16 = self.narrowed(value.into());
        self.put(value.to_le_bytes())
    }

    fn children(&mut self, children: [i32; 2]) -> &mut Self {
        let [front, back]: [i16; 2] = children.map(|child| self.narrowed(child.into()));
        self.put(front.to_le_bytes()).put(back.to_le_bytes())
    }

    fn short_run(&mut self, run: &Range<u32>) -> &mut Self {
        self.u16(run.start).u16(run.len() as u32)
    }

    fn short_box(&mut self, bounds: [[i32; 3]; 2]) -> &mut Self {
        for &n in bounds.as_flattened() {
            self.put((n.clamp(i16::MIN.into(), i16::MAX.into()) as i16).to_le_bytes());
        }
        self
    }
}
