//! WAD3 texture archives.

use crate::binary::{Fields, FormatError, name_field, span};
use crate::text::printable;
use crate::texture::Texture;
use std::collections::BTreeMap;
use std::ops::Range;

const HEADER: usize = 12;
const ENTRY: usize = 32;
const TEXTURE_KIND: u8 = 0x43;
const MENU_KINDS: [u8; 3] = [0x42, 0x45, 0x46];

/// A WAD3 file. Textures are decoded when asked for, so one damaged entry spoils no other.
#[derive(Clone, Debug)]
pub struct Wad {
    file: Vec<u8>,
    /// By upper-case name.
    entries: BTreeMap<Vec<u8>, Entry>,
}

#[derive(Clone, Debug)]
struct Entry {
    offset: usize,
    kind: u8,
    compressed: bool,
    /// The offsets of later entries of the same name.
    namesakes: Vec<usize>,
}

/// Why an engine would not take a texture from its WAD as the compiler saw it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WadQuirk {
    /// Its header has another name than the directory, and the engine acts on the header's.
    OtherHeader,
    /// Another picture has the same name, and the engine may find either.
    Namesake,
}

impl Wad {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 1 << 30;

    /// Reads a file's directory.
    pub fn read(file: Vec<u8>) -> Result<Self, FormatError> {
        if file.len() > Self::MAX_BYTES {
            return Err(FormatError::new(
                "the file",
                "it is over the 1 GiB that a WAD may have",
            ));
        }
        let place = Self::directory(&file)?;
        let directory = span(&file, place.start, place.len())
            .ok_or_else(|| FormatError::new("directory", "it runs past the end of the file"))?;
        let mut entries = BTreeMap::new();
        for record in directory.chunks_exact(ENTRY) {
            let mut fields = Fields(record);
            let (offset, _sizes) = (fields.u32() as usize, fields.bytes::<8>());
            let [kind, compression, _, _] = fields.bytes();
            let entry = Entry {
                offset,
                kind,
                compressed: compression != 0,
                namesakes: Vec::new(),
            };
            entries
                .entry(fields.name().to_ascii_uppercase())
                .and_modify(|first: &mut Entry| first.namesakes.push(offset))
                .or_insert(entry);
        }
        Ok(Self { file, entries })
    }

    /// Where a file has its directory, from its first 12 bytes.
    pub fn directory(file: &[u8]) -> Result<Range<usize>, FormatError> {
        let header =
            span(file, 0, HEADER).filter(|h| h.starts_with(b"WAD3") || h.starts_with(b"WAD2"));
        let header = header.ok_or_else(|| FormatError::new("header", "this is not a WAD3 file"))?;
        let mut fields = Fields(&header[4..]);
        let (count, offset) = (fields.u32() as usize, fields.u32() as usize);
        Ok(offset..offset.saturating_add(count.saturating_mul(ENTRY)))
    }

    /// The names of the walls' textures in a directory, in upper case. Fonts, menus and Quake's
    /// textures are of other kinds.
    pub fn names_in(directory: &[u8]) -> impl Iterator<Item = Vec<u8>> {
        let records = directory.chunks_exact(ENTRY);
        let textures = records.filter(|record| record[12] == TEXTURE_KIND);
        textures.map(|record| Fields(&record[16..]).name().to_ascii_uppercase())
    }

    /// Every entry's name, in upper case and sorted.
    pub fn names(&self) -> impl Iterator<Item = &[u8]> {
        self.entries.keys().map(Vec::as_slice)
    }

    /// Whether the entry of this name is a font or a menu's picture, and so no texture.
    pub fn is_for_menus(&self, name: &[u8]) -> bool {
        let entry = self.entries.get(&name.to_ascii_uppercase());
        entry.is_some_and(|entry| MENU_KINDS.contains(&entry.kind))
    }

    /// The texture of this name, in any letter case.
    pub fn texture(&self, name: &[u8]) -> Result<Option<Texture>, FormatError> {
        let Some(entry) = self.entries.get(&name.to_ascii_uppercase()) else {
            return Ok(None);
        };
        let fault = |cause: &str| {
            Err(FormatError::new(
                format!("texture {}", printable(name)),
                cause,
            ))
        };
        if self.file.starts_with(b"WAD2") {
            return fault("this is a Quake WAD2, whose textures have no palette");
        }
        if entry.compressed {
            return fault("it is compressed, which no engine reads");
        }
        let Some(data) = self.file.get(entry.offset..) else {
            return fault("it lies past the end of the file");
        };
        let mut texture = Texture::read(data)?;
        if texture.pixels.is_none() {
            return fault("it has no pixels");
        }
        // The game looks a name up in the directory, so that spelling is the one that counts.
        if !texture.name.eq_ignore_ascii_case(name) {
            texture.name = name.to_vec();
        }
        Ok(Some(texture))
    }

    /// What is odd about the texture of this name, if it is there and sound.
    pub fn quirk(&self, name: &[u8]) -> Option<WadQuirk> {
        let entry = self.entries.get(&name.to_ascii_uppercase())?;
        let read = |offset: usize| Texture::read(self.file.get(offset..)?).ok();
        let first = read(entry.offset)?;
        let differs =
            |&other: &usize| other != entry.offset && read(other).as_ref() != Some(&first);
        if entry.namesakes.iter().any(differs) {
            return Some(WadQuirk::Namesake);
        }
        (!first.name.eq_ignore_ascii_case(name)).then_some(WadQuirk::OtherHeader)
    }

    /// A WAD3 file of these textures.
    pub fn write(textures: &[Texture]) -> Vec<u8> {
        let body: usize = textures.iter().map(Texture::stored_size).sum();
        let mut file = b"WAD3".to_vec();
        file.extend(
            [textures.len(), HEADER + body]
                .map(|n| (n as u32).to_le_bytes())
                .as_flattened(),
        );
        let mut directory = Vec::new();
        for texture in textures {
            let size = texture.stored_size();
            directory.extend(
                [file.len(), size, size]
                    .map(|n| (n as u32).to_le_bytes())
                    .as_flattened(),
            );
            directory.extend([TEXTURE_KIND, 0, 0, 0]);
            directory.extend(name_field(&texture.name));
            texture.write(&mut file);
        }
        file.extend(directory);
        file
    }
}
