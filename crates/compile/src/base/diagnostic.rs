//! Errors and warnings, each with its place in the map.

use crate::base::leak::Leak;
use crate::base::place::{Place, coordinates};
use farlands_goldsrc::FormatError;
use glam::DVec3;
use std::fmt;
use std::mem::{Discriminant, discriminant};

/// A problem and its place.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Where it is.
    pub place: Place,
    /// Its cause and cure.
    pub problem: Problem,
}

impl Diagnostic {
    pub(crate) fn new(place: Place, problem: Problem) -> Self {
        Self { place, problem }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.place.entity {
            Some(_) => write!(f, "{}: {}", self.place, self.problem),
            None => self.problem.fmt(f),
        }
    }
}

impl std::error::Error for Diagnostic {}

fn likewise(others: usize, one: &str, many: &str) -> String {
    match others {
        0 => String::new(),
        1 => format!(" (likewise 1 more {one})"),
        _ => format!(" (likewise {others} more {many})"),
    }
}

/// Something wrong with a map. Text taken from the map is safe to print.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's message describes it")]
pub enum Problem {
    #[error("the first entity must be the worldspawn; export the whole map, not a selection")]
    NoWorld,
    #[error("the world has no brushes; build a sealed room round the entities")]
    EmptyWorld,
    #[error("it has no classname, so the game will ignore it; give it one or delete it")]
    NoClass,
    #[error("a face's three points are in line, so the face is left out; check the brush")]
    CollinearPoints,
    #[error("a plane is repeated, so the second one is left out; save the brush again to mend it")]
    RepeatedPlane,
    #[error(
        "a plane is useless, as it does not touch the brush, and is left out; save the brush again to mend it"
    )]
    UselessPlane,
    #[error("the brush has no volume and is dropped; delete it or build it again")]
    NoVolume,
    #[error("the brush's planes do not enclose it, so it is dropped; delete it or build it again")]
    OpenBrush,
    #[error("a number is absurdly large or not finite; correct it")]
    AbsurdNumber,
    #[error(
        "textures {0} and {1} give the brush different contents; use one kind on all its faces"
    )]
    MixedContents(String, String),
    #[error("this {kind} brush is not allowed {place}; {cure}")]
    MisplacedBrush {
        kind: &'static str,
        place: &'static str,
        cure: &'static str,
    },
    #[error("the entity already has its {0}, from another brush or from a key; keep only one")]
    Twice(&'static str),
    #[error("\"{key}\" is \"{value}\", but must be {allowed}")]
    BadValue {
        key: Box<str>,
        value: Box<str>,
        allowed: Box<str>,
    },
    #[error(
        "the value of \"{0}\" has a double quote, which the engine cannot read; it is written as a single quote"
    )]
    QuoteInValue(String),
    #[error("\"{key}\" has {length} bytes in its {part}, and the engine reads only {most}{}; shorten it", if *.is_fatal { " and then falls out of step" } else { "" })]
    LongPair {
        key: Box<str>,
        part: &'static str,
        length: usize,
        most: usize,
        is_fatal: bool,
    },
    #[error("\"{key}\" {fault}")]
    BadPair { key: Box<str>, fault: &'static str },
    #[error("\"{key}\" is set again below, so its \"{value}\" here is lost; delete one of them")]
    RepeatedKey { key: Box<str>, value: Box<str> },
    #[error(
        "target \"{key}\" is named again, which the game allows only with a suffix, so it is written as \"{name}\" and fires both times; name it so, or delete one"
    )]
    RepeatedTarget { key: Box<str>, name: Box<str> },
    #[error(
        "\"{key}\" is \"{value}\", with a decimal comma that the game does not read; it is written with a point, so change it in the map too"
    )]
    DecimalComma { key: Box<str>, value: Box<str> },
    #[error("\"{key}\" holds a folder of this computer, which players do not have and should not see; {}", if .kept.is_empty() { "it is left out, so delete it".into() } else { format!("it is written as \"{kept}\", so change it to that") })]
    PrivatePath { key: Box<str>, kept: Box<str> },
    #[error(
        "\"angle\" is {angle} and \"angles\" is \"{angles}\", and the game takes \"{winner}\", as in SDHLT's builds; delete one of them"
    )]
    TwoAngles {
        angle: Box<str>,
        angles: Box<str>,
        winner: &'static str,
    },
    #[error("it has {0} keys, and Xash3D has room for 256; split it in two")]
    ManyKeys(usize),
    #[error("\"model\" is \"*{model}\", but the entity has no brushes, {}", match .owner { Some(owner) => format!("and that number is now the model of {owner}; if it should share that, name it with zhlt_usemodel"), None => "and the map has no such model, at which the game would stop; the key is left out, so give it brushes or delete it".into() })]
    StaleModel {
        model: usize,
        owner: Option<Box<str>>,
    },
    #[error(
        "it has no brush but its ORIGIN, BOUNDINGBOX or broken ones, so its model is empty; tie its brushes to it, or delete it"
    )]
    EmptyModel,
    #[error(
        "\"style\" is {style}, and this engine's light styles end at {last}; give it a style below 32, or a targetname to switch it by"
    )]
    NoSuchStyle { style: i32, last: usize },
    #[error(
        "texture {0} has an axis along the face's normal, so it would be smeared and could not be lit; it is laid along the world's axes, so align it to the face"
    )]
    FlatAxes(String),
    #[error("the entity at {} is outside the map too; move it inside, or seal the space round it", coordinates(*.0))]
    AlsoOutside(DVec3),
    #[error(
        "an info_hullshape may have one convex brush beside its ORIGIN brush; delete the others"
    )]
    SeveralShapeBrushes,
    #[error(
        "layer \"{0}\" is marked to be omitted from export, but is compiled; --skip-omitted-layers leaves it out"
    )]
    OmittedLayer(String),
    #[error(
        "{0}; a hull file has three lines `x y z` with the full sizes of hulls 1, 2 and 3, or four lines `( x y z ) ( x y z )` with the corners of hulls 0 to 3, all within 8192"
    )]
    BadHullFile(String),
    #[error(
        "hulls of other sizes or shapes change only where the walls are: the engine's boxes stay the same, and so does the way NPCs collide and find their paths"
    )]
    CustomHulls,
    #[error(
        "texture {name} is in none of the map's WADs{others}; add its WAD to the \"wad\" key or give it with --wad, or pass --allow-missing-textures"
    )]
    MissingTexture { name: String, others: String },
    #[error(
        "texture {0} is in none of the map's WADs, so a placeholder is embedded; add its WAD to the \"wad\" key, or give it with --wad"
    )]
    PlaceholderTexture(String),
    #[error(
        "cannot find {wads}; {}", match .textures { 0 => "the map takes no texture from there, so delete that from the \"wad\" key".into(), _ => format!("the game is left to find {names} by name, and it stops if one of those WADs or names is not there. To check or embed them, pass --wad-dir with the folder") }
    )]
    AbsentWads {
        wads: Box<str>,
        textures: usize,
        names: Box<str>,
    },
    #[error(
        "cannot embed {names}, which no WAD that was found has, and {wads} cannot be found; correct the names, or pass --wad-dir with the folder"
    )]
    CannotEmbed { names: Box<str>, wads: Box<str> },
    #[error("texture {name} is in {winner} and, with other pixels, in {loser}; {winner} wins{}; rename or delete one", if *.is_rescued { ", and its texture is embedded, as the game might take either" } else { " although it is listed later, as it is embedded" })]
    TwoTextures {
        name: Box<str>,
        winner: Box<str>,
        loser: Box<str>,
        is_rescued: bool,
    },
    #[error(
        "texture {name} is twice in {wad} with other pixels, and the game might take either, so the first is embedded; rename or delete one"
    )]
    TextureTwice { name: Box<str>, wad: Box<str> },
    #[error("{fault}{}", likewise(*.others, "face", "faces"))]
    FarLiquid { fault: &'static str, others: usize },
    #[error("{wad} is damaged ({error}); replace the file")]
    DamagedWad {
        wad: Box<str>,
        error: Box<FormatError>,
    },
    #[error(
        "a face has no texture; give it one, as --allow-missing-textures only puts a placeholder there"
    )]
    NoTexture,
    #[error("texture {name} {fault}")]
    BadTexture { name: String, fault: &'static str },
    #[error(
        "texture {0} is so finely scaled or so far shifted that its face cannot be lit; reset the face's alignment"
    )]
    AbsurdTextureScale(String),
    #[error(
        "no entity stands in open space in hull {0}, so its outside is not filled; put an info_player_start inside"
    )]
    NothingInside(usize),
    #[error("{0}; the hull is left unfilled")]
    AllowedLeak(Box<Leak>),
    #[error("a player who spawns at {} is stuck in a wall or floor; move it into the open, 36 units above the floor", coordinates(*.0))]
    StuckSpawn(DVec3),
    #[error(
        "hull {hull} is left out, but this entity and {others} more move in it and will fall through the world; keep the hull or remove them"
    )]
    HullNeeded { hull: usize, others: usize },
    #[error("{used} {what} are {} the {safe} that are safe in this engine; {advice}", if .used > .safe { "over" } else { "near" })]
    OverSafeLimit {
        what: &'static str,
        used: usize,
        safe: usize,
        advice: &'static str,
    },
    #[error("a map that leaks has no inside, so vis is left out; seal it")]
    NoVisForLeak,
    #[error(
        "nothing lights the map, so it is fullbright; add a light, a light_environment or a texture light"
    )]
    NoLight,
    #[error("no sky face lets this sun in, so it lights nothing{}; give the ceiling the texture SKY on every side", if *.is_fullbright { " and the map is fullbright" } else { "" })]
    SunWithoutSky { is_fullbright: bool },
    #[error("it has no \"_light\" key, so it gives no light; set one, such as `255 255 255 200`")]
    NoLightColour,
    #[error("the light is inside a wall, and lights nothing; move it into the open")]
    BuriedLight,
    #[error(
        "{0} is no texture light, and is left out; write `NAME r g b brightness`, `NAME r g b` or `NAME brightness`"
    )]
    BadTextureLight(String),
    #[error(
        "it is opaque, but has no drawn face to cast a shadow with; give it a texture other than NULL, or clear zhlt_lightflags"
    )]
    NothingToCastWith,
    #[error("model \"{model}\" casts no shadow: {reason}")]
    NoModelShadow { model: Box<str>, reason: Box<str> },
    #[error("\"{0}\" is not supported, and is ignored; delete it")]
    UnsupportedKey(&'static str),
    #[error("the engine keeps 4 light styles on a face, steady light included, and {faces} faces round {} have more, so the faintest are dropped: {lights}; give some of these one style or name, or move them apart", coordinates(*.at))]
    TooManyStyles {
        at: DVec3,
        faces: usize,
        lights: Box<str>,
    },
    #[error("the BSP cannot be used ({0}); compile the map in full")]
    DamagedBsp(String),
    #[error(
        "the map has {in_map} brush entities and the BSP has {in_bsp}, so its entities alone cannot be updated; compile it in full"
    )]
    OtherModels { in_map: usize, in_bsp: usize },
    #[error(
        "its brushes have moved or changed places with another entity's, and the BSP keeps the old ones; compile the map in full"
    )]
    ChangedBrushes,
    #[error(
        "the brush is {0} units out, and past ±524288 a BSP's floats cannot hold 1/32 unit; move it nearer to the origin"
    )]
    TooFarOut(f64),
    #[error(
        "a slope this far out is too fine for the engine's floats, and a player may stick on it{}; cover it with upright CLIP boxes, make it gentler, or move it nearer to the origin", likewise(*.others, "brush", "brushes")
    )]
    FarSlope { others: usize },
    #[error(
        "this floor lies beyond ±32767 in one plane with sky or with a _HIDDEN face, so the engine lights no monster by it and puts no decal on it{}; raise or lower one of them by a unit", likewise(*.others, "face", "faces")
    )]
    FarFloor { others: usize },
    #[error(
        "texture {texture} lies over 32767 texels from its origin, which misplaces its light, and cannot be shifted back as its size is unknown{}; pass --wad-dir with the folder of its WAD", likewise(*.others, "texture", "textures")
    )]
    FarTexels { texture: String, others: usize },
    #[error(
        "\"MaxRange\" is {own}, so nothing further from the eye is drawn, but the map is {needed} from corner to corner; raise it to that, or delete it"
    )]
    ShortView { own: f64, needed: f64 },
    #[error(
        "faces beyond ±32767 stay in the world, where engines do not draw them; leave out --no-far-models"
    )]
    UndrawnFaces,
    #[error(
        "too many faces: about {faces}, far over the limit of {limit}, and this side's texture {texture} spends most; {cure}"
    )]
    HugeSurfaces {
        texture: Box<str>,
        faces: u64,
        limit: usize,
        cure: Box<str>,
    },
}

impl Problem {
    /// Whether only a whole compile finds it, and [`update_entities`](crate::update_entities) leaves it so.
    pub fn is_of_geometry(&self) -> bool {
        use Problem::*;
        matches!(
            self,
            MissingTexture { .. }
                | NoTexture
                | PlaceholderTexture(_)
                | AbsentWads { .. }
                | CannotEmbed { .. }
                | TwoTextures { .. }
                | TextureTwice { .. }
                | BadTexture { .. }
                | FlatAxes(_)
                | FarLiquid { .. }
                | FarSlope { .. }
                | FarFloor { .. }
                | FarTexels { .. }
                | UndrawnFaces
                | TooFarOut(_)
                | NothingInside(_)
                | CustomHulls
                | HugeSurfaces { .. }
        )
    }

    /// Equal for problems of one cause, which a report may fold into one line.
    pub fn likeness(&self) -> (Discriminant<Self>, &str) {
        let detail = match self {
            Self::BadValue { key, .. } => key,
            Self::BadTexture { fault, .. }
            | Self::BadPair { fault, .. }
            | Self::FarLiquid { fault, .. } => *fault,
            Self::OverSafeLimit { what, .. } | Self::UnsupportedKey(what) => what,
            _ => "",
        };
        (discriminant(self), detail)
    }
}
