//! Text from the other end.

/// Bytes in the name of a player or a game.
pub const LONGEST_NAME: usize = 32;

/// No more than `most` bytes of some text, without what would steer a terminal or reorder a line.
pub fn tame(text: &str, most: usize) -> String {
    let steers = |letter: &char| {
        letter.is_control() || matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let mut length = 0;
    let fits = |letter: &char| {
        length += letter.len_utf8();
        length <= most
    };
    let letters = text.trim().chars().filter(|letter| !steers(letter));
    letters.take_while(fits).collect()
}
