//! Text as people save it.

use super::MAX_BYTES;
use crate::error::Problem;
use farlands_goldsrc::plain_text;

/// The file in UTF-8, with `\n` at the ends of its lines.
pub fn decoded(file: &[u8]) -> Result<String, Problem> {
    if file.len() > MAX_BYTES {
        return Err(Problem::TooMany {
            what: "bytes",
            most: MAX_BYTES,
        });
    }
    let mut text = farlands_goldsrc::decode_text(&plain_text(file)).into_owned();
    // DOS ended a text with a mark of its own.
    text.truncate(text.trim_end_matches(['\x1A', '\0']).len());
    if text.contains('\r') {
        text = text
            .replace("\r\r\n", "\n")
            .replace("\r\n", "\n")
            .replace('\r', "\n");
    }
    Ok(text)
}

/// Each line with its number, without the blanks at its end.
pub fn numbered(text: &str) -> impl Iterator<Item = (u32, &str)> + Clone {
    (1..).zip(text.lines().map(str::trim_end))
}
