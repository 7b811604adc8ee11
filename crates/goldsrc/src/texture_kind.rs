//! What a texture's name means, to compilers and to engines.

use crate::contents::Contents;

/// All that a texture's name says. Names match by their start, in any case: `CLIPBOARD` is CLIP.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureKind {
    /// What it tells a compiler, if it is no picture to be drawn.
    pub tool: Option<Tool>,
    /// What a brush of it holds, if it is drawn.
    pub contents: Contents,
    /// `{`: palette index 255 is see-through.
    pub is_masked: bool,
    /// `!`: it makes a liquid, which the engine draws from both sides on an entity.
    pub is_liquid: bool,
    /// `!`, `water`, `laser`: the engine ripples it, and gives it no room in a lightmap page.
    pub is_turbulent: bool,
    /// `*`: a liquid in Quake, and solid here.
    pub is_quake_liquid: bool,
    /// `…_HIDDEN`: its faces are lit, but no leaf lists them.
    pub is_hidden: bool,
    /// The stock engine knows `sky` and `scroll` only in lower case, and this is spelled otherwise.
    pub is_miscased: bool,
    /// It marks a trigger, as `AAATRIGGER` or as mods spell their own, and no game draws it.
    pub is_trigger: bool,
    /// `+` or `-`: its place in a sequence.
    pub frame: Option<Frame>,
    /// `%`: the least byte of its lightmaps, from its digits, or 255 without any.
    pub min_light: Option<f32>,
    /// `__rad` or `{_rad`: it has light painted in, and stands for the texinfo of this number.
    pub baked_from: Option<u32>,
}

/// A texture that steers the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    /// `NULL`: a side with no face.
    Null,
    /// `NOCLIP`, `NULLNOCLIP`: as `Null`, and the brush is in no clip hull.
    NoClip,
    /// `BEVEL`, `BEVELBRUSH`: as `Null`, and not pushed out in the clip hulls.
    Bevel(Bevel),
    /// `SOLIDHINT`: as `Null`; where it is buried, a split that the tree may use.
    SolidHint,
    /// `AAATRIGGER`: solid, with no face.
    Trigger,
    /// `HINT`: a split that the tree must use.
    Hint,
    /// `SKIP`: nothing.
    Skip,
    /// `CLIP` and its kin: solid in the clip hulls only.
    Clip {
        /// The hulls from 1 that it names; none means all.
        hulls: [bool; 3],
        /// What is not pushed out.
        bevel: Option<Bevel>,
    },
    /// `SPLITFACE`: cuts the faces that it touches.
    SplitFace,
    /// `ORIGIN`: its middle is its entity's origin.
    Origin,
    /// `BOUNDINGBOX`: its entity's box.
    BoundingBox,
    /// `ENV_SKY`: sky with no face.
    EnvSky,
    /// `CONTENT…`: gives its brush these contents, whatever the other sides are.
    Forces(Contents),
}

/// How much of a brush is not pushed out in the clip hulls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bevel {
    /// This side.
    Side,
    /// Every side.
    Brush,
}

/// The first two characters of a texture in a sequence. The rest names the sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame {
    /// `-` tiles at random, and `+` is animated.
    pub is_random: bool,
    /// `0` to `9`, or `A` to `J` once toggled; `None` for any other character, which is a fault.
    pub label: Option<u8>,
}

impl Frame {
    /// The bytes of a name that it takes.
    pub const PREFIX: usize = 2;
    /// The labels of a sequence's two series.
    pub const SERIES: [&[u8]; 2] = [b"0123456789", b"ABCDEFGHIJ"];
}

fn starts(name: &[u8], prefix: &str) -> bool {
    name.get(..prefix.len())
        .is_some_and(|start| start.eq_ignore_ascii_case(prefix.as_bytes()))
}

impl TextureKind {
    /// Reads a name.
    pub fn of(name: &[u8]) -> Self {
        let is = |prefix: &str| starts(name, prefix);
        let is_miscased = |word: &str| is(word) && !name.starts_with(word.as_bytes());
        Self {
            tool: tool(name),
            contents: contents(name),
            is_masked: is("{"),
            is_liquid: is("!"),
            is_turbulent: is("!") || is("water") || is("laser"),
            is_quake_liquid: is("*"),
            is_hidden: starts(&name[name.len().saturating_sub(7)..], "_HIDDEN"),
            is_miscased: is_miscased("sky") || is_miscased("scroll"),
            is_trigger: is("AAATRIGGER") || is("AAA_") || name.eq_ignore_ascii_case(b"trigger"),
            frame: frame(name),
            min_light: min_light(name),
            baked_from: baked_from(name),
        }
    }

    /// Whether its faces show the sky.
    pub fn is_sky(&self) -> bool {
        self.contents == Contents::SKY
    }

    /// Whether its faces have no lightmap, and so may be of any size.
    pub fn is_special(&self) -> bool {
        self.is_sky() || self.is_quake_liquid
    }
}

fn tool(name: &[u8]) -> Option<Tool> {
    let is = |prefix: &str| starts(name, prefix);
    let bevel = |name: &[u8]| match starts(name, "BEVELBRUSH") {
        true => Some(Bevel::Brush),
        false => starts(name, "BEVEL").then_some(Bevel::Side),
    };
    // The first letter spares nearly every side of a map the rest.
    Some(match name.first()?.to_ascii_uppercase() {
        b'N' if is("NOCLIP") || is("NULLNOCLIP") => Tool::NoClip,
        b'N' if is("NULL") => Tool::Null,
        b'B' if is("BOUNDINGBOX") => Tool::BoundingBox,
        b'B' => Tool::Bevel(bevel(name)?),
        b'S' if is("SOLIDHINT") => Tool::SolidHint,
        b'S' if is("SKIP") => Tool::Skip,
        b'S' if is("SPLITFACE") => Tool::SplitFace,
        b'A' if is("AAATRIGGER") => Tool::Trigger,
        b'H' if is("HINT") => Tool::Hint,
        b'O' if is("ORIGIN") => Tool::Origin,
        b'E' if is("ENV_SKY") => Tool::EnvSky,
        b'C' if is("CLIP") => Tool::Clip {
            hulls: ["CLIPHULL1", "CLIPHULL2", "CLIPHULL3"].map(is),
            bevel: bevel(&name[4..]),
        },
        b'C' if is("CONTENTWATER") => Tool::Forces(Contents::WATER),
        b'C' if is("CONTENTEMPTY") => Tool::Forces(Contents::EMPTY),
        b'C' if is("CONTENTSKY") => Tool::Forces(Contents::SKY),
        b'C' if is("CONTENT") => Tool::Forces(Contents::SOLID),
        _ => return None,
    })
}

fn contents(name: &[u8]) -> Contents {
    // Compilers also take the mark in second place.
    let liquid = |word: &str| starts(name, word) || starts(name.get(1..).unwrap_or_default(), word);
    if starts(name, "SKY") {
        Contents::SKY
    } else if liquid("!LAVA") {
        Contents::LAVA
    } else if liquid("!SLIME") {
        Contents::SLIME
    } else if name.starts_with(b"!") {
        let currents = [
            "!CUR_0", "!CUR_90", "!CUR_180", "!CUR_270", "!CUR_UP", "!CUR_DWN",
        ];
        let current = currents.iter().position(|prefix| starts(name, prefix));
        current.map_or(Contents::WATER, |i| Contents::CURRENTS[i])
    } else if name.starts_with(b"@") || starts(name, "TRANSLUCENT") {
        Contents::TRANSLUCENT
    } else {
        Contents::SOLID
    }
}

fn frame(name: &[u8]) -> Option<Frame> {
    let label = name.get(1).map(u8::to_ascii_uppercase);
    matches!(name, [b'+' | b'-', ..]).then(|| Frame {
        is_random: name[0] == b'-',
        label: label.filter(|label| Frame::SERIES.iter().any(|series| series.contains(label))),
    })
}

fn min_light(name: &[u8]) -> Option<f32> {
    let rest = name.strip_prefix(b"%")?;
    let digits = &rest[..rest.iter().take_while(|b| b.is_ascii_digit()).count()];
    Some(str::from_utf8(digits).ok()?.parse().unwrap_or(255.0))
}

fn baked_from(name: &[u8]) -> Option<u32> {
    let rest = name
        .strip_prefix(b"__rad")
        .or(name.strip_prefix(b"{_rad"))?;
    str::from_utf8(rest.get(..5)?).ok()?.parse().ok()
}
