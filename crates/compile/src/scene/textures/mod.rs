//! Finds each drawn texture in the map's WADs, and decides what the BSP holds of it.

mod embed;
mod listed;
mod search;

pub use listed::{ListedWad, WadUse};

use crate::base::diagnostic::Diagnostic;
use crate::base::findings::Findings;
use crate::base::place::Place;
use crate::scene::Scene;
use crate::scene::material::Finish;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::{Texture, TextureKind};
use rustc_hash::FxHashMap;
use search::Search;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Home {
    Embedded,
    /// Left in the WAD that it came from.
    Wad,
    /// Left for the game to find in a WAD that is absent here.
    Unknown,
}

/// What a caller chooses about textures.
pub struct TextureOptions {
    pub embed_textures: bool,
    pub allow_missing_textures: bool,
    pub target: Option<Target>,
}

pub struct Found {
    /// With its pixels, wherever they are known.
    pub texture: Texture,
    pub kind: TextureKind,
    pub home: Home,
    /// Index into the listed WADs.
    wad: Option<usize>,
    /// The first side that uses it, or a frame of its sequence.
    pub place: Place,
    /// The frames of its animation or random tiling, which the engine needs all of.
    pub frames: Vec<u32>,
}

pub struct Textures {
    pub found: Vec<Found>,
    /// For each brush and each drawn side, an index into `found`.
    pub of_side: Vec<Vec<Option<u32>>>,
}

impl Textures {
    pub fn find(
        scene: &Scene,
        wads: &[ListedWad],
        options: &TextureOptions,
        findings: &mut Findings,
    ) -> Result<Self, Diagnostic> {
        let mut search = Search::new(wads, options, findings);
        let mut as_spelled: FxHashMap<&[u8], u32> = FxHashMap::default();
        let mut of_side = Vec::with_capacity(scene.brushes.len());
        for brush in &scene.brushes {
            let mut indices = vec![None; brush.sides.len()];
            for (index, side) in indices
                .iter_mut()
                .zip(&brush.sides)
                .filter(|(_, side)| side.finish == Finish::Drawn)
            {
                if !as_spelled.contains_key(side.texture) {
                    as_spelled.insert(
                        side.texture,
                        search.add(side.texture, brush.place.on_line(side.line))?,
                    );
                }
                *index = Some(as_spelled[side.texture]);
            }
            of_side.push(indices);
        }
        let mut found = search.finish(&scene.models[0].place);
        embed::what_the_game_would_misread(&mut found, wads, options.target, findings);
        Ok(Self { found, of_side })
    }

    /// What each WAD gives to a BSP with these of the textures.
    pub fn wad_use(&self, wads: &[ListedWad], used: &[u32]) -> Vec<WadUse> {
        let mut uses = vec![WadUse::default(); wads.len()];
        for found in used.iter().map(|&index| &self.found[index as usize]) {
            if let Some(wad) = found.wad {
                uses[wad].textures += 1;
                uses[wad].embedded += usize::from(found.home == Home::Embedded);
            }
        }
        uses
    }

    /// The `wad` key of such a BSP: the WADs that it needs, or `all` that players may have.
    pub fn wad_key(&self, wads: &[ListedWad], used: &[u32], all: bool) -> Vec<u8> {
        let has_unknown = used
            .iter()
            .any(|&index| self.found[index as usize].home == Home::Unknown);
        let uses = wads.iter().zip(self.wad_use(wads, used));
        uses.filter(|(wad, own)| {
            own.textures > own.embedded
                || (has_unknown && wad.is_absent())
                || (all && !wad.embedded)
        })
        .flat_map(|(wad, _)| wad.name.iter().chain(b";"))
        .copied()
        .collect()
    }
}

/// A BSP's textures, with the pixels that it leaves in these WADs, and what each of those gave.
pub fn with_pixels(
    bsp: &Bsp,
    wads: &[ListedWad],
) -> Result<(Vec<Texture>, Vec<WadUse>), Diagnostic> {
    let mut uses = vec![WadUse::default(); wads.len()];
    let complete = |slot: &Option<Texture>| {
        let own = slot.clone().unwrap_or_else(|| search::named_only(b""));
        for (listed, usage) in wads.iter().zip(&mut uses).filter(|_| own.pixels.is_none()) {
            let found = listed.texture(&own.name);
            if let Some(texture) =
                found.map_err(|problem| Diagnostic::new(Place::default(), problem))?
            {
                usage.textures += 1;
                return Ok(Texture {
                    name: own.name,
                    ..texture
                });
            }
        }
        Ok(own)
    };
    let textures: Result<_, Diagnostic> = bsp.textures.iter().map(complete).collect();
    Ok((textures?, uses))
}
