//! The two codings of a level's plane. Each states its size first, which bounds what it makes.

const NEAR: u8 = 0xA7;
const FAR: u8 = 0xA8;
const CUT_SHORT: &str = "a plane ends too soon";
const OVERRUN: &str = "a plane is longer than it says";

/// Undoes Carmack's coding: words, and copies of earlier runs of words.
pub fn carmack(data: &[u8]) -> Result<Vec<u16>, &'static str> {
    let mut bytes = data.iter().copied();
    let mut byte = || bytes.next().ok_or(CUT_SHORT);
    let length = usize::from(u16::from_le_bytes([byte()?, byte()?])) / 2;
    let mut words = Vec::with_capacity(length);
    while words.len() < length {
        let (count, tag) = (byte()?, byte()?);
        let start = match (tag, count) {
            (NEAR | FAR, 0) => {
                words.push(u16::from_le_bytes([byte()?, tag]));
                continue;
            }
            (NEAR, _) => words.len().checked_sub(byte()?.into()),
            (FAR, _) => Some(u16::from_le_bytes([byte()?, byte()?]).into()),
            _ => {
                words.push(u16::from_le_bytes([count, tag]));
                continue;
            }
        };
        let start = start.filter(|&start| start < words.len());
        let start = start.ok_or("a plane copies words that it does not have")?;
        // A copy may run on into its own words.
        (start..start + usize::from(count)).for_each(|index| words.push(words[index]));
    }
    (words.len() == length).then_some(words).ok_or(OVERRUN)
}

/// Undoes the run-length coding: words, and `tag` with a count and a word.
pub fn rlew(data: &[u16], tag: u16) -> Result<Vec<u16>, &'static str> {
    let mut data = data.iter().copied();
    let mut word = || data.next().ok_or(CUT_SHORT);
    let length = usize::from(word()?) / 2;
    let mut words = Vec::with_capacity(length);
    while words.len() < length {
        match word()? {
            first if first == tag => {
                let (count, value) = (word()?, word()?);
                words.resize(words.len() + usize::from(count), value);
            }
            plain => words.push(plain),
        }
    }
    (words.len() == length).then_some(words).ok_or(OVERRUN)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_form_of_carmacks_coding_is_undone() {
        let data = [16, 0, 1, 2, 0, NEAR, 7, 0, FAR, 9, 3, NEAR, 1, 2, FAR, 0, 0];
        let words = [0x201, 0xA707, 0xA809, 0xA809, 0xA809, 0xA809, 0x201, 0xA707];
        assert_eq!(carmack(&data).unwrap(), words);
        for end in 0..data.len() {
            assert_eq!(carmack(&data[..end]), Err(CUT_SHORT));
        }
    }

    #[test]
    fn neither_coding_goes_outside_its_size() {
        assert!(carmack(&[4, 0, 1, 1, 1, NEAR, 2]).is_err());
        assert!(carmack(&[4, 0, 1, 1, 1, NEAR, 0]).is_err());
        assert!(carmack(&[4, 0, 1, 1, 1, FAR, 1, 0]).is_err());
        assert_eq!(carmack(&[4, 0, 1, 1, 255, NEAR, 1]), Err(OVERRUN));
        assert_eq!(rlew(&[8, 5, 0xABCD, 3, 6], 0xABCD).unwrap(), [5, 6, 6, 6]);
        assert_eq!(rlew(&[8, 0xABCD, 0xFFFF, 6], 0xABCD), Err(OVERRUN));
    }
}
