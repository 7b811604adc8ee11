//! Text as people save it, and as a terminal may safely show it.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::borrow::Cow;

/// A file's encoding, and the bytes of its byte order marks. `UTF_8` stands for any encoding that
/// keeps ASCII as it is.
pub fn text_encoding(file: &[u8]) -> (&'static Encoding, usize) {
    match (Encoding::for_bom(file), file) {
        // Some editors add a mark of their own in front of one that is already there.
        (Some((encoding, mark)), _) if encoding == UTF_8 => {
            let marks = file.chunks(mark).take_while(|own| **own == file[..mark]);
            (UTF_8, mark * marks.count())
        }
        (Some(marked), _) => marked,
        // The Encoding Standard, and so encoding_rs, knows UTF-16 only by its mark.
        (None, [1..=127, 0, 1..=127, 0, ..]) => (UTF_16LE, 0),
        (None, [0, 1..=127, 0, 1..=127, ..]) => (UTF_16BE, 0),
        (None, _) => (UTF_8, 0),
    }
}

/// Drops a byte order mark and turns UTF-16 into UTF-8. Any other encoding passes unchanged.
pub fn plain_text(file: &[u8]) -> Cow<'_, [u8]> {
    let (encoding, start) = text_encoding(file);
    if encoding == UTF_8 {
        return Cow::Borrowed(&file[start..]);
    }
    // A tool that knows only bytes may have added one at the end.
    let units = &file[start..file.len() & !1];
    let (text, _) = encoding.decode_without_bom_handling(units);
    Cow::Owned(text.into_owned().into_bytes())
}

/// Bytes as text: UTF-8 if they are that, or else the Latin-1 of old games and editors. A whole
/// file goes through [`plain_text`] first.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::mem::decode_latin1(bytes), Cow::Borrowed)
}

/// A file's bytes for a message: at most 200 of them, with control characters escaped.
pub fn printable(bytes: &[u8]) -> String {
    const LONGEST: usize = 200;
    let mut shown = String::new();
    for c in String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST)]).chars() {
        match c {
            '\t' => shown.push(' '),
            c if c.is_control() => shown.extend(c.escape_default()),
            c => shown.push(c),
        }
    }
    if bytes.len() > LONGEST {
        shown.push_str("...");
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unicode_reads_alike_however_it_is_saved() {
        let text = "{ \u{e9}\u{1f600} }";
        for mark in ["", "\u{feff}"] {
            let marked = format!("{mark}{text}");
            for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                let mut file: Vec<u8> = marked.encode_utf16().flat_map(unit).collect();
                assert_eq!(plain_text(&file), text.as_bytes(), "{file:x?}");
                file.push(0x1A);
                assert_eq!(plain_text(&file), text.as_bytes(), "{file:x?}");
            }
            let twice = format!("{mark}{marked}");
            assert_eq!(plain_text(twice.as_bytes()), text.as_bytes(), "{twice:?}");
        }
    }

    #[test]
    fn other_encodings_keep_their_bytes() {
        let file = b"caf\xE9 \x83\x5C";
        assert_eq!(plain_text(file), &file[..]);
    }

    #[test]
    fn latin_1_reads_as_utf_8_does() {
        assert_eq!(decode_text(b"caf\xE9"), "caf\u{e9}");
        assert_eq!(decode_text(b"caf\xC3\xA9"), "caf\u{e9}");
    }
}
