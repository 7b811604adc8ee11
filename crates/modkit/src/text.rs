//! Text that is searched as ASCII and edited in its own encoding.

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use std::ops::Range;

/// Replaces a part of [`Text::plain`].
pub type Edit = (Range<usize>, String);
/// Replaces a part of a file.
pub type Splice = (Range<usize>, Vec<u8>);

#[derive(Clone, Debug)]
pub struct Text {
    pub file: Vec<u8>,
    /// A byte for each unit of the file; empty if that is the file itself.
    narrowed: Vec<u8>,
    encoding: &'static Encoding,
    /// Where the text starts in [`Text::plain`], after any byte order mark.
    pub start: usize,
}

impl Text {
    pub fn new(file: Vec<u8>) -> Self {
        let (encoding, mark) = farlands_goldsrc::text_encoding(&file);
        // A decoder would lose the places of the units, which an edit needs.
        let narrow = |pair: &[u8]| match *pair {
            [low, 0] if encoding == UTF_16LE => low,
            [0, low] if encoding == UTF_16BE => low,
            _ => 0xFF,
        };
        let (narrowed, start) = if encoding == UTF_8 {
            (Vec::new(), mark)
        } else {
            (file.chunks_exact(2).map(narrow).collect(), mark / 2)
        };
        Self {
            file,
            narrowed,
            encoding,
            start,
        }
    }

    /// A byte for each of the file's units. Those that are ASCII there are the same here.
    pub fn plain(&self) -> &[u8] {
        if self.encoding == UTF_8 {
            &self.file
        } else {
            &self.narrowed
        }
    }

    /// Whether it has neither a byte order mark nor 16-bit units.
    pub fn is_bare(&self) -> bool {
        self.encoding == UTF_8 && self.start == 0
    }

    /// The end of its first line.
    pub fn line_end(&self) -> &'static str {
        let plain = self.plain();
        let first = plain.iter().position(|byte| b"\r\n".contains(byte));
        match first.map(|at| &plain[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        }
    }

    /// Edits, which are ASCII and do not overlap, in the file's encoding and order.
    pub fn encoded(&self, mut edits: Vec<Edit>) -> Vec<Splice> {
        edits.sort_by_key(|(span, _)| (span.start, span.end));
        let encode = |(span, text): Edit| {
            let (wide, units) = (2 * span.start..2 * span.end, text.encode_utf16());
            // encoding_rs writes no UTF-16.
            if self.encoding == UTF_16LE {
                (wide, units.flat_map(u16::to_le_bytes).collect())
            } else if self.encoding == UTF_16BE {
                (wide, units.flat_map(u16::to_be_bytes).collect())
            } else {
                (span, text.into_bytes())
            }
        };
        edits.into_iter().map(encode).collect()
    }
}

pub fn spliced(file: &[u8], splices: &[Splice]) -> Vec<u8> {
    let (mut out, mut done) = (Vec::with_capacity(file.len()), 0);
    for (span, bytes) in splices {
        out.extend(&file[done..span.start]);
        out.extend(bytes);
        done = span.end;
    }
    out.extend(&file[done..]);
    out
}

/// Whether a line ends with the byte at this place, be it LF, CRLF or CR.
pub fn ends_line(text: &[u8], at: usize) -> bool {
    text[at] == b'\n' || (text[at] == b'\r' && text.get(at + 1) != Some(&b'\n'))
}

/// A word of a file for a message: at most 80 bytes, with all but printable ASCII escaped.
pub fn shown(word: &[u8]) -> String {
    word[..word.len().min(80)].escape_ascii().to_string()
}
