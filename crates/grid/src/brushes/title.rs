//! A grid's title as the `message` of its map.

/// Bytes in an entity's value. GoldSrc reads a longer one as two words.
const LONGEST: usize = 1022;

/// The title as engines parse it, and whether all of it fits.
///
/// They turn `\n` into a line break, and have no way to hold a double quote or a backslash.
pub fn message(title: &str) -> (String, bool) {
    // A value that starts with a closing brace ends its entity, in quotes or not.
    let mut message = String::from(if title.starts_with('}') { " " } else { "" });
    for c in title.chars() {
        let length = message.len();
        match c {
            '\n' => message += "\\n",
            '"' => message.push('\''),
            '\\' => message.push('/'),
            _ if c.is_control() => message.push(' '),
            _ => message.push(c),
        }
        if message.len() > LONGEST {
            message.truncate(length);
            return (message, false);
        }
    }
    (message, true)
}
