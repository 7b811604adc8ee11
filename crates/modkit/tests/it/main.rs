//! A `delta.lst` and C++ of our own, read and changed.

mod audit;
mod delta;
mod patch;
mod relay;

fn range(units: u64) -> farlands_modkit::WorldRange {
    farlands_modkit::WorldRange::new(units as f64).unwrap()
}

/// A text as people save it.
fn savings(text: &str) -> [Vec<u8>; 6] {
    let windows = text.replace('\n', "\r\n");
    let wide = |unit: fn(u16) -> [u8; 2]| {
        format!("\u{FEFF}{windows}")
            .encode_utf16()
            .flat_map(unit)
            .collect()
    };
    [
        text.into(),
        text.replace('\n', "\r").into(),
        format!("\u{FEFF}{windows}").into(),
        windows.chars().map(|c| c as u8).collect(),
        wide(u16::to_le_bytes),
        wide(u16::to_be_bytes),
    ]
}

/// A text with a few bytes changed, moved or cut off.
fn damaged(text: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.usize(1..8) {
        let [from, to] = [(); 2].map(|()| random.usize(..bytes.len()));
        match random.u8(..16) {
            0 => bytes.truncate(to + 1),
            1 => bytes = bytes.split_off(to),
            2..6 => bytes[to] = random.u8(..),
            _ => bytes.insert(to, bytes[from]),
        }
    }
    bytes
}
