//! Between a texture's name and its file's. What no file may be called is written `=` and two hex digits.

use std::fmt::Write;

/// Bytes of a texture's name.
const LONGEST: usize = 15;
/// Windows has no files of these names, with or without a digit.
const DEVICES: [&str; 6] = ["aux", "com", "con", "lpt", "nul", "prn"];

/// Without an extension. It never leads out of its folder.
pub fn of_texture(name: &[u8]) -> String {
    let first = name.split(|&byte| byte == b'.').next().unwrap_or_default();
    let is_device = matches!(first, [_, _, _] | [_, _, _, b'0'..=b'9'])
        && DEVICES
            .iter()
            .any(|own| first[..3].eq_ignore_ascii_case(own.as_bytes()));
    let mut stem = String::new();
    for (index, &byte) in name.iter().enumerate() {
        let is_plain = byte.is_ascii_graphic() && !b"/\\:*?\"<>|=".contains(&byte);
        match is_plain && !(index == 0 && (is_device || byte == b'.')) {
            true => stem.push(byte.into()),
            false => _ = write!(stem, "={byte:02X}"),
        }
    }
    stem
}

/// An error is the cause and its cure.
pub fn of_file(stem: &str) -> Result<Vec<u8>, String> {
    if let Some(odd) = stem.chars().find(|c| !c.is_ascii_graphic()) {
        return Err(format!(
            "a texture's name cannot hold {odd:?}, but only ASCII and no space; rename the file"
        ));
    }
    let (mut name, mut rest) = (Vec::new(), stem);
    while let Some(&first) = rest.as_bytes().first() {
        let digits = rest.strip_prefix('=').and_then(|own| own.get(..2));
        let digits = digits.filter(|own| own.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let escaped = digits
            .and_then(|own| u8::from_str_radix(own, 16).ok())
            .filter(|&byte| byte != 0);
        name.push(escaped.unwrap_or(first));
        rest = &rest[if escaped.is_some() { 3 } else { 1 }..];
    }
    match name.len() {
        ..=LONGEST => Ok(name),
        length => Err(format!(
            "its name has {length} characters, and a texture's may have {LONGEST}; shorten it"
        )),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_name_comes_back_from_a_file_name_that_is_safe() {
        let odd: [&[u8]; 8] = [
            b"../../x",
            b"C:\\x",
            b"..",
            b"con",
            b"LPT1.a",
            b"*lava =41",
            b"caf\xE9\n",
            b"{a+0~!",
        ];
        for name in odd
            .into_iter()
            .map(Vec::from)
            .chain((1..=255).map(|byte| vec![byte, b'4', b'1']))
        {
            let stem = super::of_texture(&name);
            assert!(
                !stem.contains(['/', '\\', ':', '*']) && !stem.starts_with('.'),
                "{stem}"
            );
            assert_eq!(super::of_file(&stem), Ok(name));
        }
        assert_eq!(super::of_texture(b"con"), "=63on");
        assert_eq!(super::of_texture(b"concrete"), "concrete");
    }
}
