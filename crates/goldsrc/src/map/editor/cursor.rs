//! Reads an editor's file from its start to its end, and knows which object it is in.

use super::Pairs;
use crate::geometry::MAX_COORDINATE;
use crate::map::{Map, SyntaxProblem};
use glam::DVec3;

pub type Read<T> = Result<T, SyntaxProblem>;

pub struct Cursor<'a> {
    file: &'a [u8],
    offset: usize,
    /// Where the last field began.
    field: usize,
    /// The numbers that the export gives to the entity and the brush that are being read.
    pub entity: Option<usize>,
    pub brush: Option<usize>,
    /// The last place that was read.
    near: Option<DVec3>,
}

/// Every string ends at its first NUL; what follows is left over from the editor's memory.
fn until_nul(bytes: &[u8]) -> &[u8] {
    bytes.split(|&byte| byte == 0).next().unwrap_or_default()
}

impl<'a> Cursor<'a> {
    pub fn new(file: &'a [u8]) -> Self {
        Self {
            file,
            offset: 0,
            field: 0,
            entity: None,
            brush: None,
            near: None,
        }
    }

    pub fn is_at_end(&self) -> bool {
        self.offset == self.file.len()
    }

    pub fn is_next(&self, bytes: &[u8]) -> bool {
        self.file[self.offset..].starts_with(bytes)
    }

    /// Such as `entity 3, brush 1, near (0 0 64)`.
    pub fn place(&self) -> String {
        let near = self.near.map(|point| point.round() + 0.0);
        let parts = [
            self.entity.map(|number| format!("entity {number}")),
            self.brush.map(|number| format!("brush {number}")),
            near.map(|DVec3 { x, y, z }| format!("near ({x} {y} {z})")),
        ];
        let parts: Vec<String> = parts.into_iter().flatten().collect();
        if parts.is_empty() {
            "the file's header".into()
        } else {
            parts.join(", ")
        }
    }

    pub fn damaged(&self, cause: impl Into<String>) -> SyntaxProblem {
        SyntaxProblem::DamagedEditorFile {
            place: self.place(),
            byte: self.field,
            cause: cause.into(),
        }
    }

    pub fn take(&mut self, length: usize) -> Read<&'a [u8]> {
        self.field = self.offset;
        let bytes = self.file[self.offset..].get(..length);
        let bytes = bytes.ok_or_else(|| self.damaged("the file ends too soon"))?;
        self.offset += length;
        Ok(bytes)
    }

    pub fn skip(&mut self, length: usize) -> Read<()> {
        self.take(length).map(drop)
    }

    pub fn u8(&mut self) -> Read<u8> {
        Ok(self.take(1)?[0])
    }

    pub fn i32(&mut self) -> Read<i32> {
        let bytes = self.take(4)?;
        Ok(i32::from_le_bytes(std::array::from_fn(|i| bytes[i])))
    }

    /// One that may be anything, as it is not used or is checked later.
    pub fn any_float(&mut self) -> Read<f64> {
        Ok(f32::from_bits(self.i32()? as u32).into())
    }

    pub fn any_vector(&mut self) -> Read<DVec3> {
        Ok(DVec3::new(
            self.any_float()?,
            self.any_float()?,
            self.any_float()?,
        ))
    }

    /// One of a texture's alignment.
    pub fn float(&mut self) -> Read<f64> {
        match self.any_float()? {
            number if number.abs() <= crate::map::read::MAX_TEXTURE_NUMBER => Ok(number),
            number => Err(self.damaged(format!("a texture's alignment has the number {number:e}"))),
        }
    }

    pub fn vector(&mut self) -> Read<DVec3> {
        Ok(DVec3::new(self.float()?, self.float()?, self.float()?))
    }

    pub fn point(&mut self) -> Read<DVec3> {
        let point = self.any_vector()?;
        self.checked(point)
    }

    /// Refuses a place that no map has.
    pub fn checked(&mut self, point: DVec3) -> Read<DVec3> {
        if !point.abs().cmple(DVec3::splat(MAX_COORDINATE)).all() {
            let DVec3 { x, y, z } = point;
            return Err(self.damaged(format!("a point is at ({x:.1e} {y:.1e} {z:.1e})")));
        }
        self.near = Some(point);
        Ok(point)
    }

    /// The length of a list whose items have at least some bytes each.
    pub fn count(&mut self, what: &str, least_bytes: usize) -> Read<usize> {
        let count = self.i32()?;
        let room = (self.file.len() - self.offset) / least_bytes;
        let fitting = usize::try_from(count).ok().filter(|&count| count <= room);
        fitting.ok_or_else(|| self.damaged(format!("the file has no room for {count} {what}")))
    }

    /// The count of a brush's faces.
    pub fn faces(&mut self, least_bytes: usize) -> Read<usize> {
        match self.count("faces", least_bytes)? {
            count if count <= Map::MAX_SIDES => Ok(count),
            _ => Err(SyntaxProblem::InEditorFile {
                place: self.place(),
                problem: Box::new(SyntaxProblem::TooManySides),
            }),
        }
    }

    pub fn list<T>(
        &mut self,
        what: &str,
        least_bytes: usize,
        mut item: impl FnMut(&mut Self) -> Read<T>,
    ) -> Read<Vec<T>> {
        (0..self.count(what, least_bytes)?)
            .map(|_| item(self))
            .collect()
    }

    pub fn skip_list(&mut self, what: &str, bytes: usize) -> Read<()> {
        let count = self.count(what, bytes)?;
        self.skip(count * bytes)
    }

    pub fn text(&mut self, length: usize) -> Read<&'a [u8]> {
        self.take(length).map(until_nul)
    }

    /// Keys and values, each read by `text`.
    pub fn pairs(&mut self, text: fn(&mut Self) -> Read<&'a [u8]>) -> Read<Pairs> {
        self.list("keys", 2, |own| Ok((text(own)?.into(), text(own)?.into())))
    }
}
