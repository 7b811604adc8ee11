//! What a side's texture makes of it and of its brush. No later stage looks at a name.

use crate::base::diagnostic::Problem;
use farlands_goldsrc::{Bevel, Contents, TextureKind, Tool, printable};

/// What a brush is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Substance {
    /// It fills its space. [`Contents::EMPTY`] displaces nothing.
    Filled(Contents),
    Origin,
    BoundingBox,
    /// It cuts the faces that it touches.
    SplitFace,
}

/// What a side leaves in hull 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finish {
    Drawn,
    /// A surface with no face.
    Null,
    /// As `Null`; where it is buried, a split that the tree may use.
    SolidHint,
    /// A split that the tree must use.
    Hint,
    /// Nothing.
    Skip,
}

#[derive(Clone, Copy, Debug)]
pub struct Material {
    /// `None` agrees with any other side.
    pub substance: Option<Substance>,
    /// Whether it decides the brush's substance, whatever the ordinary sides say.
    pub decides: bool,
    pub tool: Option<Tool>,
    pub finish: Finish,
    pub bevel: bool,
    pub bevels_brush: bool,
    pub no_clip: bool,
    pub is_liquid: bool,
    /// For a CLIP texture, the hulls that it names; none means all.
    pub clip: Option<[bool; 3]>,
}

impl Material {
    pub fn of(kind: TextureKind) -> Self {
        let filled = |contents: Contents| Some(Substance::Filled(contents));
        let (substance, finish) = match kind.tool {
            None => (filled(kind.contents), Finish::Drawn),
            Some(Tool::Null | Tool::NoClip | Tool::Bevel(_)) => (None, Finish::Null),
            Some(Tool::SolidHint) => (None, Finish::SolidHint),
            Some(Tool::Trigger) => (filled(Contents::SOLID), Finish::Null),
            Some(Tool::Hint) => (filled(Contents::EMPTY), Finish::Hint),
            Some(Tool::Skip | Tool::Clip { .. }) => (filled(Contents::EMPTY), Finish::Skip),
            Some(Tool::SplitFace) => (Some(Substance::SplitFace), Finish::Skip),
            Some(Tool::Origin) => (Some(Substance::Origin), Finish::Skip),
            Some(Tool::BoundingBox) => (Some(Substance::BoundingBox), Finish::Skip),
            Some(Tool::EnvSky) => (filled(Contents::SKY), Finish::Null),
            Some(Tool::Forces(contents)) => (filled(contents), Finish::Null),
        };
        let (bevel, clip) = match kind.tool {
            Some(Tool::Bevel(bevel)) => (Some(bevel), None),
            Some(Tool::Clip { hulls, bevel }) => (bevel, Some(hulls)),
            _ => (None, None),
        };
        Self {
            substance,
            decides: matches!(
                kind.tool,
                Some(Tool::Forces(_) | Tool::Skip | Tool::Clip { .. })
            ),
            tool: kind.tool,
            finish,
            bevel: bevel.is_some(),
            bevels_brush: bevel == Some(Bevel::Brush),
            no_clip: kind.tool == Some(Tool::NoClip),
            is_liquid: kind.is_liquid,
            clip,
        }
    }

    pub fn is_sky(&self) -> bool {
        self.substance == Some(Substance::Filled(Contents::SKY))
    }
}

/// The substance of a brush with these named sides.
pub fn substance(sides: &[(&[u8], Material)]) -> Result<Substance, Problem> {
    let decider = sides.iter().find(|(_, side)| side.decides);
    let has_a_say = |(_, side): &&(&[u8], Material)| {
        let ordinary = !side.decides && matches!(side.substance, Some(Substance::Filled(_)));
        side.substance.is_some() && !side.is_sky() && !(ordinary && decider.is_some())
    };
    let mut voters = sides.iter().filter(has_a_say);
    let Some((name, winner)) = decider
        .or(voters.clone().next())
        .or(sides.iter().find(|(_, side)| side.is_sky()))
    else {
        return Ok(Substance::Filled(Contents::SOLID));
    };
    match voters.find(|(_, side)| side.substance != winner.substance) {
        Some((other, _)) => Err(Problem::MixedContents(printable(name), printable(other))),
        None => Ok(winner
            .substance
            .unwrap_or(Substance::Filled(Contents::SOLID))),
    }
}
