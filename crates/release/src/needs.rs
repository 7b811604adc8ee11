//! The files that a level's entities name.

use crate::fgd::{Fgd, KeyKind};
use crate::links::lists;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Decor, Entity, classes, decode_text, without_wad_folders};
use std::collections::BTreeMap;

/// A kind of file in a game's folder.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Asset {
    /// A studio model or a sprite, without which the server stops.
    Model,
    /// A sound.
    Sound,
    /// A mod's `.mp3` or `.ogg`. Its path is as the key has it.
    Music,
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
    /// Whether the game loads it.
    pub certainty: Certainty,
}

/// How sure it is that a game loads a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    /// The value looks like a file, and stock Half-Life makes no use of it.
    Possible,
    /// It looks like one, in a mod's class or in a key that the FGD types so.
    Likely,
    /// The game is known to.
    Certain,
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

/// The files that a level names: by the stock game's keys, by the types in an FGD, and else by
/// their extensions. Those that a class brings by itself are the game's own, and left out.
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
            let (asset, certainty) = match (row, by_extension(value)) {
                (Some(row), _) => (row.2, Certainty::Certain),
                (None, None) => continue,
                // Mods look for music in folders of their own choosing.
                (None, Some(Asset::Music)) => (Asset::Music, Certainty::Possible),
                (None, Some(asset)) if is_typed && is_mods => (asset, Certainty::Certain),
                (None, Some(asset)) if is_typed || is_mods => (asset, Certainty::Likely),
                (None, Some(asset)) => (asset, Certainty::Possible),
            };
            needs.extend(asset.path(value).map(|path| Need {
                entity: index,
                key,
                asset,
                path,
                certainty,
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
        b"mp3" | b"ogg" | b"flac" => Some(Asset::Music),
        _ => None,
    }
}

impl Asset {
    /// The path that a key's value stands for; `None` for a brush model, a sentence or an editor's 0.
    pub fn path(self, value: &[u8]) -> Option<String> {
        let text = decode_text(value).replace('\\', "/");
        match (self, text.chars().next()?) {
            _ if text == "0" => None,
            (Self::Model, '*') | (Self::Sound, '!') => None,
            // A star asks for the sound to be streamed.
            (Self::Sound, _) => Some(format!("sound/{}", text.trim_start_matches('*'))),
            _ => Some(text),
        }
    }
}

fn of_world<'a>(bsp: &Bsp, world: &'a Entity) -> Vec<Need<'a>> {
    let need = |key: &'static str, asset: Asset, path: String| Need {
        entity: 0,
        key: key.as_bytes(),
        asset,
        path,
        certainty: Certainty::Certain,
    };
    let mut needs = Vec::new();
    if world.get("skyname").is_some_and(|name| !name.is_empty()) {
        needs.extend(Decor::sky_files(world).map(|path| need("skyname", Asset::Sky, path)));
    }
    // The game opens every listed WAD if it needs any.
    if (bsp.textures.iter().flatten()).any(|texture| texture.pixels.is_none()) {
        let key = without_wad_folders(world.get("wad").unwrap_or_default());
        let names = key.split(|&byte| byte == b';');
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
