//! XPM, the C array of strings that `.cub` files mostly name.

use super::Picture;
use farlands_goldsrc::plain_text;
use rustc_hash::FxHashMap;

/// The string literals, without the comments between them.
fn strings(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        loop {
            match text {
                [] => return None,
                [b'/', b'*', rest @ ..] => {
                    text = &rest[rest.windows(2).position(|pair| pair == b"*/")? + 2..];
                }
                [b'"', rest @ ..] => {
                    let end = rest.iter().position(|&byte| byte == b'"')?;
                    text = &rest[end + 1..];
                    return Some(&rest[..end]);
                }
                [_, rest @ ..] => text = rest,
            }
        }
    })
}

/// `#` and three equal runs of digits, or a name. One that is not known is taken as grey.
fn colour(word: &str) -> [u8; 4] {
    if let Some(digits) = word.strip_prefix('#').filter(|d| d.is_ascii()) {
        let run = digits.len() / 3;
        let channel = |index: usize| {
            let value = u8::from_str_radix(&digits[index * run..][..run.min(2)], 16).unwrap_or(128);
            if run == 1 {
                value.wrapping_mul(17)
            } else {
                value
            }
        };
        return [channel(0), channel(1), channel(2), 255];
    }
    let name = word.to_ascii_lowercase().replace("grey", "gray");
    let percent = name.strip_prefix("gray").and_then(|n| n.parse::<u8>().ok());
    let [r, g, b] = match (name.as_str(), percent) {
        ("none", _) => return [0; 4],
        (_, Some(percent)) => [(f32::from(percent) * 2.55).round() as u8; 3],
        ("black", _) => [0; 3],
        ("white" | "snow", _) => [255; 3],
        ("gainsboro" | "lightgray", _) => [215; 3],
        ("gray" | "silver", _) => [190; 3],
        ("darkgray", _) => [169; 3],
        ("dimgray", _) => [105; 3],
        ("red", _) => [255, 0, 0],
        ("green", _) => [0, 255, 0],
        ("blue", _) => [0, 0, 255],
        ("yellow", _) => [255, 255, 0],
        ("cyan", _) => [0, 255, 255],
        ("magenta", _) => [255, 0, 255],
        ("orange", _) => [255, 165, 0],
        ("brown", _) => [165, 42, 42],
        _ => [128; 3],
    };
    [r, g, b, 255]
}

/// The colour of an entry such as `s shade c light gray m white`.
fn entry(text: &[u8]) -> [u8; 4] {
    let text = String::from_utf8_lossy(text);
    let value = |key: &str| {
        let words = text.split_whitespace().skip_while(|&word| word != key);
        let is_key = |word: &&str| ["c", "m", "s", "g", "g4"].contains(word);
        let value: String = words.skip(1).take_while(|word| !is_key(word)).collect();
        (!value.is_empty()).then_some(value)
    };
    let found = ["c", "g", "g4", "m"].into_iter().find_map(value);
    colour(&found.unwrap_or_default())
}

pub fn read(name: &str, file: &[u8]) -> Result<Picture, String> {
    let text = plain_text(file);
    let mut strings = strings(&text);
    let header = String::from_utf8_lossy(strings.next().unwrap_or_default());
    let numbers = header.split_whitespace().take(4);
    let numbers: Vec<u32> = numbers.map_while(|word| word.parse().ok()).collect();
    let &[width @ (1..), height @ (1..), colours, step @ 1..=8] = &numbers[..] else {
        return Err("it is no PNG, JPEG, BMP or XPM".into());
    };
    if width.max(height) > Picture::MAX_SIDE {
        return Err(format!("a side is over {} pixels", Picture::MAX_SIDE));
    }
    let (step, cut_short) = (step as usize, || String::from("it is cut short"));
    let mut palette = FxHashMap::default();
    for _ in 0..colours {
        let line = strings.next().and_then(|line| line.split_at_checked(step));
        let (key, rest) = line.ok_or_else(cut_short)?;
        palette.insert(key, entry(rest));
    }
    let rows = strings.take(height as usize);
    let rows: Vec<&[u8]> = rows
        .filter(|row| row.len() >= width as usize * step)
        .collect();
    if rows.len() < height as usize {
        return Err(cut_short());
    }
    Ok(Picture::paint(name, [width, height], |x, y| {
        let key = &rows[y as usize][x as usize * step..][..step];
        palette.get(key).copied().unwrap_or([0, 0, 0, 255])
    }))
}
