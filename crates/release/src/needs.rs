//! The files that a level's entities name.

use crate::fgd::{Fgd, KeyKind};
use crate::links::lists;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Decor, Entity, classes, decode_text};
use std::collections::BTreeMap;

/// A kind of file in a game's folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Asset {
    /// A studio model or a sprite, without which the server stops.
    Model,
    /// A sound.
    Sound,
    /// A side of the sky box. Its path has no extension, as `.tga` and `.bmp` both serve.
    Sky,
    /// A WAD, without which the game stops.
    Wad,
}

/// A file that a level asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Need<'a> {
    /// The index of the entity that names it.
    pub entity: usize,
    /// The key that does.
    pub key: &'a [u8],
    /// What it is.
    pub asset: Asset,
    /// From the game's folder, with `/`.
    pub path: String,
    /// Whether the game is known to load it. Otherwise the value only looks like a file.
    pub is_certain: bool,
}

/// The classes and the keys whose files stock Half-Life loads.
#[rustfmt::skip]
const TABLE: &[(&str, &str, Asset)] = &[
    ("cycler cycler_weapon cycler_sprite cycler_wreckage monster_generic monster_furniture", "model", Asset::Model),
    ("env_sprite env_glow", "model", Asset::Model),
    ("func_breakable func_pushable", "gibmodel", Asset::Model),
    ("env_shooter", "shootmodel", Asset::Model),
    ("env_beam env_lightning env_laser", "texture EndSprite", Asset::Model),
    ("func_tank*", "spritesmoke spriteflash", Asset::Model),
    ("ambient_generic func_rotating", "message", Asset::Sound),
    ("env_message", "messagesound", Asset::Sound),
    ("func_tank*", "rotatesound", Asset::Sound),
];

/// The files that a level names: by the stock game's keys, by the types in an FGD, and for a mod's
/// classes by their extensions. Those that a class brings by itself are the game's own, and left out.
pub fn needs<'a>(bsp: &'a Bsp, fgd: Option<&Fgd>) -> Vec<Need<'a>> {
    let (mut needs, mut typed) = (Vec::new(), BTreeMap::new());
    needs.extend(
        bsp.entities
            .first()
            .into_iter()
            .flat_map(|world| of_world(bsp, world)),
    );
    for (index, entity) in bsp.entities.iter().enumerate().skip(1) {
        let class = entity.class();
        let typed = typed.entry(class).or_insert_with(|| fgd?.keys(class));
        for (key, value) in &entity.pairs {
            let row = (TABLE.iter()).find(|row| lists(row.0, class) && lists(row.1, key));
            let kind = typed.as_ref().and_then(|keys| keys.get(&*decode_text(key)));
            let is_typed = matches!(kind, Some(KeyKind::Model | KeyKind::Sound));
            let is_mods = classes::provenance(class).is_none();
            let guess = || by_extension(value).filter(|_| is_typed || is_mods);
            let Some(asset) = row.map(|row| row.2).or_else(guess) else {
                continue;
            };
            needs.extend(path(value, asset).map(|path| Need {
                entity: index,
                key,
                asset,
                path,
                is_certain: row.is_some() || (is_typed && is_mods),
            }));
        }
    }
    needs
}

fn by_extension(value: &[u8]) -> Option<Asset> {
    match &value
        .trim_ascii()
        .rsplit(|&byte| byte == b'.')
        .next()?
        .to_ascii_lowercase()[..]
    {
        _ if !value.contains(&b'.') => None,
        b"mdl" | b"spr" => Some(Asset::Model),
        b"wav" => Some(Asset::Sound),
        _ => None,
    }
}

/// `None` for a value that names no file: a brush model, a sentence, or an editor's 0.
fn path(value: &[u8], asset: Asset) -> Option<String> {
    let text = decode_text(value).replace('\\', "/");
    match (asset, text.chars().next()?) {
        _ if text == "0" => None,
        (Asset::Model, '*') | (Asset::Sound, '!') => None,
        // A star asks for the sound to be streamed.
        (Asset::Sound, _) => Some(format!("sound/{}", text.trim_start_matches('*'))),
        _ => Some(text),
    }
}

fn of_world<'a>(bsp: &Bsp, world: &'a Entity) -> Vec<Need<'a>> {
    let need = |key: &'static str, asset: Asset, path: String| Need {
        entity: 0,
        key: key.as_bytes(),
        asset,
        path,
        is_certain: true,
    };
    let mut needs = Vec::new();
    if world.get("skyname").is_some_and(|name| !name.is_empty()) {
        needs.extend(Decor::sky_files(world).map(|path| need("skyname", Asset::Sky, path)));
    }
    // The game opens every listed WAD if it needs any.
    if (bsp.textures.iter().flatten()).any(|texture| texture.pixels.is_none()) {
        let entries = world.get("wad").unwrap_or_default().split(|&b| b == b';');
        let names = entries.filter_map(|entry| entry.rsplit(|b| b"/\\:".contains(b)).next());
        for name in names
            .map(<[u8]>::trim_ascii)
            .filter(|name| !name.is_empty())
        {
            let end = if name.contains(&b'.') { "" } else { ".wad" };
            needs.push(need(
                "wad",
                Asset::Wad,
                format!("{}{end}", decode_text(name)),
            ));
        }
    }
    needs
}
