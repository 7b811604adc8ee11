//! `ripent`: the same two jobs, by the words of SDHLT's program.

use super::{Import, import, is_alike, save_text};
use crate::console::{self, Failure};
use crate::flags::target::Engine;
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::map::EntityText;
use farlands_load::{FileKind, Guard, StoredBsp, peek};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

const USAGE: &str = "\
Usage: ripent -export [-parse] MAP   writes MAP.ent; -parse indents it, with CRLF
       ripent -import MAP            checks MAP.ent, and puts it in MAP.bsp
With -import, --target goldsrc|svencoop|xash3d names the engine whose limits apply.";

/// Whether a program is named like `ripent` or `sdRIPENT_x64.exe`.
pub fn is_program(path: &Path) -> bool {
    let name = path.file_stem().unwrap_or_default();
    name.to_string_lossy().to_lowercase().contains("ripent")
}

pub fn run(words: &[OsString]) -> Result<(), Failure> {
    let wrong = |cause: &str| Failure::call(format!("{cause}\n{USAGE}"));
    let (mut imports, mut indents, mut map, mut engine) = (None, false, None, Engine::default());
    let mut words = words.iter();
    while let Some(word) = words.next() {
        match &word.to_string_lossy().to_lowercase()[..] {
            "-h" | "-help" | "--help" => {
                console::print(USAGE);
                return Ok(());
            }
            own @ ("-import" | "-export") => imports = Some(own == "-import"),
            "-parse" => indents = true,
            "--target" => {
                let name = words.next().cloned().unwrap_or_default();
                let target = Target::ALL
                    .iter()
                    .find(|own| name.eq_ignore_ascii_case(own.name()));
                engine.target = *target.ok_or_else(|| wrong("--target names no engine"))?;
            }
            "-chart" | "-noinfo" | "-pause" => {}
            "-texdata" | "-lightdata" | "-lang" => _ = words.next(),
            "-textureexport" | "-textureimport" => {
                return Err(wrong(
                    "this ripent leaves textures alone; `farlands wad extract` takes them out of a BSP",
                ));
            }
            own if own.starts_with('-') => return Err(wrong(&format!("{own:?} is not known"))),
            _ if map.replace(word).is_some() => {
                return Err(wrong("give one map, in quotes if its path has a space"));
            }
            _ => {}
        }
    }
    let mut input = map.ok_or_else(|| wrong("no map is given"))?.clone();
    if !FileKind::Bsp.names(input.as_ref()) {
        let is_sibling =
            FileKind::names_a_source(input.as_ref()) || FileKind::Entities.names(input.as_ref());
        if is_sibling {
            input = Path::new(&input).with_extension("").into();
        }
        input.push(".bsp");
    }
    let input = PathBuf::from(input);
    match imports.ok_or_else(|| wrong("give -export or -import"))? {
        true => import(&Import {
            input,
            engine,
            ..Import::default()
        }),
        false => export(&input, indents),
    }
}

/// Scripts export after each compile and must not be stopped, so other entities are kept as a backup.
fn export(input: &Path, indents: bool) -> Result<(), Failure> {
    let (stored, guard, path) = (
        StoredBsp::load(input)?,
        Guard::new(false),
        input.with_extension("ent"),
    );
    let text = match indents {
        true => indented(&stored.level()?.entity_text()),
        false => stored.entity_text()?.into(),
    };
    let output = guard.named(&path, FileKind::Entities)?;
    let old = path
        .is_file()
        .then(|| peek(&path, EntityText::MAX_BYTES))
        .transpose()?;
    if let Some(old) = old.filter(|old| !is_alike(old, &text)) {
        let backup = guard.unnamed(&input.with_extension("ent.bak"), FileKind::Entities, |_| {
            true
        })?;
        backup.save(&old)?;
        console::tell(
            &path,
            [format!(
                "it held other entities, which are now in {}",
                backup.path().display()
            )],
        );
    }
    save_text(&output, &text)
}

fn indented(text: &[u8]) -> Vec<u8> {
    let (mut out, mut is_quoted) = (Vec::new(), false);
    for &byte in text.iter().filter(|&&byte| byte != 0) {
        match byte {
            b'\n' if !is_quoted => out.push(b'\r'),
            b'"' if !is_quoted && out.ends_with(b"\n") => out.extend(b"  "),
            _ => {}
        }
        is_quoted ^= byte == b'"';
        out.push(byte);
    }
    out
}
