//! Takes the folders of an author's computer out of a key's text.

/// Folders that hold people's own.
const HOMES: &str = "users|home|documents and settings";
/// What else a path of Linux or macOS starts with, and a path within a game does not.
const ROOTS: &str = "root|mnt|media|run|srv|opt|usr|var|tmp|data|work|volumes|private";
/// The folders of a game, from which its keys name files.
const GAME_FOLDERS: &str = "models|sprites|sound|gfx";

fn is_slash(byte: &u8) -> bool {
    b"/\\".contains(byte)
}

fn is_one_of(names: &str, part: &[u8]) -> bool {
    names
        .split('|')
        .any(|name| part.eq_ignore_ascii_case(name.as_bytes()))
}

/// A key's text with each path on an author's computer cut down to what a game would look for;
/// `None` if it has none.
pub fn without_folders(text: &[u8]) -> Option<Vec<u8>> {
    if !text.iter().any(is_slash) {
        return None;
    }
    let items: Vec<Vec<u8>> = text.split(|&byte| byte == b';').map(public_item).collect();
    Some(items.join(&b';')).filter(|public| public != text)
}

/// The world's `wad` key with only the names, which is all that the game reads of it.
pub fn without_wad_folders(key: &[u8]) -> Vec<u8> {
    let entries = key.split_inclusive(|&byte| byte == b';');
    let names = entries.filter_map(|entry| entry.rsplit(|byte| b"/\\:".contains(byte)).next());
    names.collect::<Vec<_>>().concat()
}

/// A path may be the whole item, or stand within words, where only a home folder is sure to be one.
fn public_item(item: &[u8]) -> Vec<u8> {
    /// Paths are looked for no further into a text than any engine reads.
    const LONGEST: usize = 4096;
    let may_start = |&at: &usize| at == 0 || b" \t=:('\"".contains(&item[at - 1]);
    for at in (0..item.len().min(LONGEST)).filter(may_start) {
        let (before, path) = item.split_at(at);
        let is_whole = !before.trim_ascii().contains(&b' ') && (at == 0 || !before.ends_with(b" "));
        if let Some(kept) = public_path(path, is_whole, before) {
            return [before, &kept].concat();
        }
    }
    item.to_vec()
}

fn public_path(path: &[u8], is_whole: bool, before: &[u8]) -> Option<Vec<u8>> {
    let (is_windows, rest) = match path {
        [drive, b':', b'/' | b'\\', rest @ ..] if drive.is_ascii_alphabetic() => (true, rest),
        // The rest of a web address.
        [b'/', b'/', ..] if before.ends_with(b":") && !before.ends_with(b"file:") => return None,
        // A line break.
        [b'\\', b'n', ..] if !is_whole || !path.contains(&b'.') => return None,
        [b'\\', rest @ ..] => (true, rest),
        [b'/', rest @ ..] | [b'~', b'/', rest @ ..] | [b'.', b'.', b'/' | b'\\', rest @ ..] => {
            (false, rest)
        }
        _ => return None,
    };
    let parts: Vec<&[u8]> = rest
        .split(is_slash)
        .filter(|part| !part.is_empty())
        .collect();
    let (&name, folders) = parts.split_last()?;
    let is_game_folder = |part: &[u8]| is_one_of(GAME_FOLDERS, part);
    let is_from_game = folders.first().is_some_and(|first| is_game_folder(first));
    let is_home = path.starts_with(b"~") || folders.iter().any(|part| is_one_of(HOMES, part));
    let has_drive = path.get(1) == Some(&b':');
    let is_rooted = has_drive
        || (folders.len() > 1 && !is_from_game && !path.starts_with(b"."))
            && (is_windows
                || is_one_of(ROOTS, folders[0])
                || folders.iter().any(|part| is_game_folder(part)));
    // A map's own prose may show a path, such as a computer's prompt; a file has an extension.
    let is_file = name
        .trim_ascii_end()
        .iter()
        .rev()
        .take(6)
        .skip(1)
        .any(|&byte| byte == b'.');
    if !((is_home && (has_drive || !is_from_game)) || (is_rooted && is_whole && is_file)) {
        return None;
    }
    let Some(last) = folders.iter().rposition(|part| is_game_folder(part)) else {
        // What is no file is a folder too, and may be the author's name.
        return Some(if is_file { name.to_vec() } else { Vec::new() });
    };
    let nested = folders[..last]
        .iter()
        .rev()
        .take_while(|part| is_game_folder(part));
    let first = last - nested.count();
    // Sounds are named from within their folder.
    let first = first + usize::from(parts[first].eq_ignore_ascii_case(b"sound"));
    Some(parts[first..].join(&b'/'))
}
