//! Embeds the textures that the game would not take from their WADs as the compiler saw them.
//!
//! For a texture in a WAD, the stock engine uses the BSP's name only to search, in all listed WADs
//! at once. It then takes the name, the size and the pixels from the header that it finds.

use super::{Found, Home, ListedWad};
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use farlands_goldsrc::limits::{Resource, Target};
use farlands_goldsrc::{Frame, WadQuirk, printable};
use std::collections::{BTreeMap, BTreeSet};

/// The bytes of the `wad` key that the stock engine reads, and the WADs that it has room for.
const LONGEST_KEY: usize = 1022;
const MOST_WADS: usize = 128;

pub fn what_the_game_would_misread(
    found: &mut [Found],
    wads: &[ListedWad],
    target: Option<Target>,
    findings: &Findings,
) {
    respell(found);
    let unread = unread_wads(found, wads);
    for own in found.iter_mut() {
        let Some(number) = own.wad else { continue };
        let texture = &own.texture;
        let quirk = wads[number]
            .wad
            .as_ref()
            .and_then(|wad| wad.quirk(&texture.name));
        if quirk == Some(WadQuirk::Namesake) {
            let problem = Problem::TextureTwice {
                name: printable(&texture.name).into(),
                wad: printable(&wads[number].name).into(),
            };
            findings.warn(Diagnostic::new(own.place.clone(), problem));
        }
        // The stock engine reads a WAD's texture into a buffer of fixed size.
        let pixels = texture.width as usize * texture.height as usize;
        let is_huge = target == Some(Target::GoldSrc)
            && pixels > Target::GoldSrc.limit(Resource::TexturePixels);
        if quirk.is_some() || is_huge || unread.contains(&number) {
            own.home = Home::Embedded;
        }
    }
    settle_namesakes(found, wads, findings);
}

/// The engine knows `sky` and `scroll` in lower case only, and joins frames that are spelled alike.
fn respell(found: &mut [Found]) {
    let mut sequences: BTreeMap<Vec<u8>, Vec<&mut Found>> = BTreeMap::new();
    for own in found.iter_mut().filter(|own| own.home != Home::Unknown) {
        let name = &mut own.texture.name;
        if own.kind.is_miscased {
            name.make_ascii_lowercase();
            own.home = Home::Embedded;
        } else if let (Some(_), Some(rest)) = (own.kind.frame, name.get(Frame::PREFIX..)) {
            sequences
                .entry(rest.to_ascii_uppercase())
                .or_default()
                .push(own);
        }
    }
    for frames in sequences.into_values() {
        let spelling = frames[0].texture.name[Frame::PREFIX..].to_vec();
        if frames
            .iter()
            .any(|frame| frame.texture.name[Frame::PREFIX..] != spelling)
        {
            for frame in frames {
                frame.texture.name[Frame::PREFIX..].copy_from_slice(&spelling);
                frame.home = Home::Embedded;
            }
        }
    }
}

/// The WADs that the game will open.
fn staying(found: &[Found]) -> BTreeSet<usize> {
    let left = found.iter().filter(|own| own.home == Home::Wad);
    left.filter_map(|own| own.wad).collect()
}

/// Those of them that the stock engine would pass over: for their names, or for want of room.
fn unread_wads(found: &[Found], wads: &[ListedWad]) -> BTreeSet<usize> {
    let absent = || wads.iter().filter(|wad| wad.is_absent());
    let mut count = absent().count();
    let mut bytes: usize = absent().map(|wad| wad.name.len() + 1).sum();
    let mut unread = staying(found);
    unread.retain(|&number| {
        let name = String::from_utf8_lossy(&wads[number].name).to_lowercase();
        let length = wads[number].name.len() + 1;
        let is_skipped = name.contains("pldecal") || name.contains("tempdecal");
        let is_read = !is_skipped && count < MOST_WADS && bytes + length <= LONGEST_KEY;
        if is_read {
            (count, bytes) = (count + 1, bytes + length);
        }
        !is_read
    });
    unread
}

/// Deals with a name that two WADs give to different pictures.
fn settle_namesakes(found: &mut [Found], wads: &[ListedWad], findings: &Findings) {
    let staying = staying(found);
    // No engine draws the picture of a sky, which every tool WAD has.
    for own in found.iter_mut().filter(|own| !own.kind.is_sky()) {
        let Some(winner) = own.wad else { continue };
        let is_rescued = own.home == Home::Wad;
        let matters = |&other: &usize| other < winner || (is_rescued && staying.contains(&other));
        let differs = |&other: &usize| {
            let theirs = wads[other].texture(&own.texture.name).ok().flatten();
            theirs.is_some_and(|theirs| {
                (theirs.width, &theirs.pixels) != (own.texture.width, &own.texture.pixels)
            })
        };
        let mut others = (0..wads.len()).filter(|&other| other != winner);
        if let Some(loser) = others.find(|other| matters(other) && differs(other)) {
            let [winner, loser] = [winner, loser].map(|wad| printable(&wads[wad].entry).into());
            let name = printable(&own.texture.name).into();
            let problem = Problem::TwoTextures {
                name,
                winner,
                loser,
                is_rescued,
            };
            findings.warn(Diagnostic::new(own.place.clone(), problem));
            own.home = Home::Embedded;
        }
    }
}
