//! Names that hold what a line cannot: line breaks, quotes and other control characters.
//!
//! A backslash is an ordinary character unless the file says `escapes on`.

/// What must follow a backslash.
pub const KNOWN: &str = "a name with known escapes; they are \\n, \\\\ and such as \\u{22}";

/// Word processors curl quotes.
pub fn is_quote(c: char) -> bool {
    matches!(c, '"' | '\u{201C}' | '\u{201D}')
}

/// Whether a name can stand between quotes as it is.
pub fn fits_in_quotes(name: &str) -> bool {
    !name.contains(|c: char| c.is_control() || is_quote(c))
}

/// Whether a title can follow `name` as it is. With `=` first, that would be a line of the legend.
pub fn fits_on_a_line(title: &str) -> bool {
    !title.contains(char::is_control) && !title.trim_start().starts_with('=')
}

/// Text that fits in quotes and on a line.
pub fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '\n' | '\\' => out.extend(c.escape_default()),
            _ if c.is_control() || is_quote(c) || c == '=' => out.extend(c.escape_unicode()),
            _ => out.push(c),
        }
    }
    out
}

/// `None` if it has an escape that is not known.
pub fn unescaped(mut text: &str) -> Option<String> {
    let mut out = String::new();
    while let Some((before, after)) = text.split_once('\\') {
        let (c, rest) = match after.split_at_checked(1)? {
            ("n", rest) => ('\n', rest),
            ("\\", rest) => ('\\', rest),
            _ => {
                let (digits, rest) = after.strip_prefix("u{")?.split_once('}')?;
                (char::from_u32(u32::from_str_radix(digits, 16).ok()?)?, rest)
            }
        };
        out += before;
        out.push(c);
        text = rest;
    }
    Some(out + text)
}
