//! A checksum inside a file that we write unasked, by which a later run knows it to be unedited.

use super::guard::Guard;
use super::output::Output;
use crate::error::LoadError;
use crate::kind::FileKind;
use std::path::Path;

/// Bytes of the chunk that ends every PNG.
const PNG_END: usize = 12;

/// Claims the place of a WAD or a PNG, and returns the bytes to save there.
pub fn claim(
    guard: &Guard,
    path: &Path,
    kind: FileKind,
    file: &[u8],
) -> Result<(Output, Vec<u8>), LoadError> {
    // Nothing is lost with a file that holds just what is to be written.
    let output = guard.unnamed(path, kind, |old| old == file || is_sealed(kind, old))?;
    Ok((output, sealed(kind, file)))
}

/// A PNG takes the seal as a text chunk before its end, and a WAD after its directory.
fn place(kind: FileKind, length: usize) -> usize {
    length.saturating_sub(if kind == FileKind::Png { PNG_END } else { 0 })
}

fn seal(checksum: u32) -> Vec<u8> {
    let chunk = format!("tEXtFarlands\0{checksum:08x}").into_bytes();
    let (length, crc) = (chunk.len() as u32 - 4, crc32fast::hash(&chunk));
    [&length.to_be_bytes(), &chunk[..], &crc.to_be_bytes()].concat()
}

fn sealed(kind: FileKind, file: &[u8]) -> Vec<u8> {
    let (before, after) = file.split_at(place(kind, file.len()));
    [before, &seal(crc32fast::hash(file)), after].concat()
}

fn is_sealed(kind: FileKind, file: &[u8]) -> bool {
    let (before, after) = file.split_at(place(kind, file.len()));
    let bare = &before[..before.len().saturating_sub(seal(0).len())];
    sealed(kind, &[bare, after].concat()) == file
}
