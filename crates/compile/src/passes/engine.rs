//! What a level's engine would stop on or show wrongly, though the file is sound.

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::far_models;
use crate::base::findings::Findings;
use crate::geometry::Geometry;
use crate::scene::Scene;
use crate::scene::textures::{Found, Textures};
use farlands_goldsrc::limits::{Target, Usage};
use farlands_goldsrc::{Frame, printable};
use std::collections::BTreeMap;

/// Map units. The GL renderer starts a liquid face's box here, and never ends cutting one beyond.
const LIQUID_REACH: f64 = 9999.0;

/// The warning for a resource that is used beyond what is safe.
pub fn unsafe_use(usage: &Usage, target: Target) -> Option<Problem> {
    let (safe, advice) = usage.caution(target)?;
    Some(Problem::OverSafeLimit {
        what: usage.resource.name(),
        used: usage.used,
        safe,
        advice,
    })
}

/// Checks the textures that are `used` in the BSP, or all of them if it could not be built.
pub fn textures(
    textures: &Textures,
    used: Option<&[u32]>,
    target: Option<Target>,
    findings: &mut Findings,
) {
    let used: Vec<&Found> = match used {
        Some(used) => used
            .iter()
            .map(|&index| &textures.found[index as usize])
            .collect(),
        None => textures.found.iter().collect(),
    };
    let is_stock = target == Some(Target::GoldSrc);
    let bad = |found: &Found, fault: &'static str| {
        let name = printable(&found.texture.name);
        Diagnostic::new(found.place.clone(), Problem::BadTexture { name, fault })
    };
    // The engine tells sequences apart from the third character on, whatever their sign.
    let mut sequences: BTreeMap<Vec<u8>, Vec<&Found>> = BTreeMap::new();
    for found in used {
        let texture = &found.texture;
        match found.kind.frame {
            Some(Frame { label: Some(_), .. }) => {
                let name = texture.name[Frame::PREFIX..].to_ascii_uppercase();
                sequences.entry(name).or_default().push(found);
            }
            Some(_) => findings.add(is_stock, bad(found, "starts like a frame of a sequence, but without 0-9 or A-J next, at which the stock engine stops; rename it")),
            None if target.is_some_and(Target::is_xash3d)
                && found.kind.is_sky()
                && texture.width / texture.height.max(1) == 2 =>
            {
                findings.warn(bad(found, "is twice as wide as high, so Xash3D draws it as Quake's clouds and not as the sky box; make it square"));
            }
            None => {}
        }
    }
    for frames in sequences.values() {
        let sign = |found: &Found| found.kind.frame.map(|frame| frame.is_random);
        if let Some(found) = frames.iter().find(|own| sign(own) != sign(frames[0])) {
            findings.warn(bad(found, "has namesakes that start with + and with -, and the engine mixes them in one sequence; rename one set"));
        }
    }
}

/// Warns of liquids so far out that engines cannot draw them rightly. It is given the level before
/// its far faces are handed over.
pub fn liquids(
    scene: &Scene,
    Geometry { bsp, sides, .. }: &Geometry,
    target: Option<Target>,
    has_far_models: bool,
    warn: &mut impl FnMut(Diagnostic),
) {
    let is_liquid = |&face: &usize| {
        let texture = bsp.texture_of(&bsp.faces[face]);
        texture.is_some_and(|texture| texture.kind().is_turbulent)
    };
    let mut warn_of = |fault: &'static str, is_far: &dyn Fn(usize) -> bool| {
        let mut faces = (0..bsp.faces.len())
            .filter(is_liquid)
            .filter(|&face| is_far(face));
        if let Some(first) = faces.next() {
            let problem = Problem::FarLiquid {
                fault,
                others: faces.count(),
            };
            warn(Diagnostic::new(scene.place_of(sides[first]), problem));
        }
    };
    if target == Some(Target::GoldSrc) {
        warn_of(
            "a liquid's face lies wholly beyond ±9999, which may crash the stock client as it loads; move it nearer to the origin, or make it a func_water with an ORIGIN brush",
            &|face| {
                let bounds = bsp.winding(&bsp.faces[face]).bounds();
                bounds.min.max(-bounds.max).max_element() > LIQUID_REACH
            },
        );
    }
    if has_far_models {
        warn_of(
            "a world liquid beyond ±32767 is drawn by a far model, which shows only its level faces and gives no fog under water; make it a func_water",
            &|face| {
                bsp.models[0].faces.contains(&(face as u32)) && far_models::is_beyond(bsp, face)
            },
        );
    }
}
