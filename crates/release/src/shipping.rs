//! The rules of a map's release: what may be shipped, what its text files name, and its `.res`.

use farlands_goldsrc::{decode_text, plain_text};

/// The most entries of a `.res`; one more stops a server.
pub const MOST_RES_ENTRIES: usize = 511;
/// The largest list of detail textures, or overview, that is read, in bytes.
pub const MAX_TEXT_BYTES: usize = 1 << 20;
/// Bytes of an entry.
const LONGEST_ENTRY: usize = 63;

/// Half-Life's own, and those that the game makes for each player.
const STOCK_WADS: &str =
    "cached decals fonts gfx halflife liquids pldecal spraypaint tempdecal xeno";
const STOCK_SKIES: &str = "2desert alien1 alien2 alien3 black city cliff desert dusk morning neb1 neb2b \
    neb6 neb7 night space xen8 xen9 xen10";
/// What a key may bring into a release. Configurations and logs hold passwords, and never may.
const ASSETS: &str = "mdl spr bsp wav mp3 ogg flac wad tga bmp";

fn is_listed(list: &str, word: &str) -> bool {
    list.split(' ').any(|own| own.eq_ignore_ascii_case(word))
}

/// A path from the game's folder without `.` and `..`; `None` if it leads out of that, or could not be
/// unpacked on every system.
pub fn inner_path(path: &str) -> Option<String> {
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ if part.contains(|c: char| c.is_control() || ":*?\"<>|".contains(c)) => return None,
            _ => parts.push(part),
        }
    }
    (!parts.is_empty()).then(|| parts.join("/"))
}

/// Whether a path is named like a model, a sprite, a sound, a WAD or a picture.
pub fn is_asset(path: &str) -> bool {
    path.rsplit_once('.')
        .is_some_and(|(_, end)| is_listed(ASSETS, end))
}

/// Whether a path is that of a WAD or a sky that every player has.
pub fn is_stock(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    match path.rsplit_once('.') {
        Some((name, "wad")) => is_listed(STOCK_WADS, name),
        Some((side, "tga" | "bmp")) => {
            let name = side
                .strip_prefix("gfx/env/")
                .and_then(|own| own.get(..own.len().checked_sub(2)?));
            name.is_some_and(|name| is_listed(STOCK_SKIES, name))
        }
        _ => false,
    }
}

/// Each line's number and its words, without comments and quotes.
fn lines(file: &[u8]) -> Vec<(u32, Vec<String>)> {
    let text = decode_text(&plain_text(file)).replace("\r\n", "\n");
    let words = |line: &str| {
        let code = line.split("//").next().unwrap_or_default();
        let parts = code.split('"').enumerate();
        let words = parts.flat_map(|(index, part)| match index % 2 {
            0 => part.split_whitespace().collect(),
            _ => vec![part],
        });
        words.map(String::from).collect()
    };
    (1..).zip(text.split(['\n', '\r']).map(words)).collect()
}

/// The pictures of a `maps/MAP_detail.txt`, each with its line.
pub fn detail_textures(file: &[u8]) -> Vec<(u32, String)> {
    let picture =
        |(line, words): (u32, Vec<String>)| Some((line, format!("gfx/{}.tga", words.get(1)?)));
    lines(file).into_iter().filter_map(picture).collect()
}

/// The pictures of an `overviews/MAP.txt`, each with its line.
pub fn overview_pictures(file: &[u8]) -> Vec<(u32, String)> {
    let picture = |(line, words): (u32, Vec<String>)| {
        let key = words
            .iter()
            .position(|word| word.eq_ignore_ascii_case("image"))?;
        Some((line, words.get(key + 1)?.clone()))
    };
    lines(file).into_iter().filter_map(picture).collect()
}

/// The paths that a `.res` lists, one to a line.
pub fn res_entries(file: &[u8]) -> Vec<(u32, String)> {
    let entry =
        |(line, words): (u32, Vec<String>)| (!words.is_empty()).then(|| (line, words.join(" ")));
    lines(file).into_iter().filter_map(entry).collect()
}

/// Why a stock server never sends a file to its players, if it does not.
pub fn unsent(path: &str) -> Option<&'static str> {
    let is_plain = path
        .split_once('.')
        .is_some_and(|(_, end)| end.len() == 3 && !end.contains('.'));
    if path.len() > LONGEST_ENTRY {
        Some("its path is over 63 bytes")
    } else if !is_plain {
        Some("its path must have one dot, with three letters after it")
    } else if path.contains('~') {
        Some("its path has a ~")
    } else {
        None
    }
}

/// The lines of a `.res` for paths that have passed [`inner_path`].
pub fn res_lines<'a>(paths: impl Iterator<Item = &'a str>) -> String {
    let line = |path: &str| match path.contains(|c: char| !c.is_ascii() || " {}(),'".contains(c)) {
        true => format!("\"{path}\"\r\n"),
        false => format!("{path}\r\n"),
    };
    paths.map(line).collect()
}
