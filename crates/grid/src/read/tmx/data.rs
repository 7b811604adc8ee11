//! The tiles of a layer, decoded within the size that the layer states.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use std::io::Read;

/// Tiles of a layer: all of them, or one chunk of an infinite map.
pub struct Patch {
    pub corner: [i64; 2],
    pub size: [usize; 2],
    /// By rows, with their flip bits.
    pub gids: Vec<u32>,
}

impl Patch {
    /// The tiles that are not empty.
    pub fn tiles(&self) -> impl Iterator<Item = ([i64; 2], u32)> {
        let rows = (self.corner[1]..).zip(self.gids.chunks(self.size[0].max(1)));
        rows.flat_map(|(y, row)| {
            let tiles = (self.corner[0]..).zip(row).filter(|(_, gid)| **gid != 0);
            tiles.map(move |(x, &gid)| ([x, y], gid))
        })
    }
}

/// At most one more than `count` tiles, however many the text holds.
pub fn decode(
    text: &str,
    encoding: &str,
    compression: &str,
    count: usize,
) -> Result<Vec<u32>, String> {
    if encoding == "csv" {
        let words = text.split(|c: char| c == ',' || c.is_whitespace());
        let words = words.filter(|word| !word.is_empty()).take(count + 1);
        return words
            .map(|word| word.parse().map_err(|_| format!("`{word}` is no tile")))
            .collect();
    }
    if encoding != "base64" {
        return Err(format!("encoding `{encoding}` is not known"));
    }
    let digits: Vec<u8> = text.bytes().filter(|&b| b > b' ' && b != b'=').collect();
    let packed = STANDARD_NO_PAD
        .decode(digits)
        .map_err(|_| "it is not base64")?;
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "zlib" => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        "gzip" => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        "zstd" => Box::new(
            ruzstd::decoding::StreamingDecoder::new(&packed[..])
                .map_err(|error| error.to_string())?,
        ),
        other => return Err(format!("compression `{other}` is not known")),
    };
    let mut bytes = Vec::new();
    (stream.take(4 * (count as u64 + 1)).read_to_end(&mut bytes))
        .map_err(|error| error.to_string())?;
    let gids = bytes.chunks_exact(4);
    Ok(gids
        .map(|b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]))
        .collect())
}
