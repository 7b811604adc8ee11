//! What each engine can load, in one table.

use crate::bsp::{Bsp, Format, TexInfo};
use crate::lightmap::{MAX_LUXELS, PAGE_SIDE};

/// Bytes of a key or a value. The stock engine ends a longer word there, and reads the rest as the next one.
pub const LONGEST_WORD: usize = 1022;

/// Luxels along a face of 1,024 texels. No face is made larger, as a dynamic light redraws all of it.
pub const LARGE_FACE: usize = 65;

/// An engine, and the format that it is given: version 30 unless its name says otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Stock Half-Life, the 25th anniversary build included.
    #[default]
    GoldSrc,
    /// Sven Co-op.
    SvenCoop,
    /// Xash3D FWGS.
    Xash3d,
    /// Xash3D FWGS from January 2025 on, with its GL renderer and [`Format::Bsp2`].
    Xash3dBsp2,
}

impl Target {
    /// Every engine, with version 30.
    pub const ALL: &[Self] = &[Self::GoldSrc, Self::SvenCoop, Self::Xash3d];

    /// Its engine's name on a command line.
    pub fn name(self) -> &'static str {
        ["goldsrc", "svencoop", "xash3d", "xash3d"][self as usize]
    }

    /// Whether its engine is Xash3D.
    pub fn is_xash3d(self) -> bool {
        matches!(self, Self::Xash3d | Self::Xash3dBsp2)
    }

    /// What its levels are written as.
    pub fn format(self) -> Format {
        match self {
            Self::Xash3dBsp2 => Format::Bsp2,
            _ => Format::Version30,
        }
    }

    /// The one that a file is for: this, unless only another loads its format.
    pub fn loading(self, format: Format) -> Self {
        match format {
            Format::Bsp2 => Self::Xash3dBsp2,
            Format::Version30 => self,
        }
    }

    /// Luxels along a side of a lightmap page.
    pub fn page_side(self) -> u32 {
        match self {
            Self::Xash3dBsp2 => 1024,
            _ => PAGE_SIDE,
        }
    }

    /// The luxels along a face that suit it best: as many as it takes, or a little less where two such
    /// faces then fit across a page.
    pub fn face_luxels(self) -> u32 {
        let most = self.limit(Resource::FaceLuxels).min(LARGE_FACE) as u32;
        most.min((self.page_side() - 1) / 2)
    }

    /// How much of a resource it safely takes; `usize::MAX` if it has no limit.
    pub fn limit(self, resource: Resource) -> usize {
        let (safe, fatal) = TABLE[resource as usize].2[self as usize];
        safe.or(fatal).unwrap_or(usize::MAX)
    }
}

/// Something that an engine has only so much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "`Resource::name` says what each one is")]
pub enum Resource {
    Clipnodes,
    Nodes,
    Leaves,
    WorldLeaves,
    Faces,
    WorldFaces,
    Marksurfaces,
    LightmapPages,
    Models,
    Planes,
    FacePlanes,
    Vertices,
    Edges,
    Surfedges,
    Texinfos,
    Textures,
    TexturePixels,
    FaceLuxels,
    Entities,
    LightStyles,
    TextureBytes,
    LightBytes,
    VisBytes,
    EntityBytes,
    UnsharedClipnodes,
}

/// How much of a resource a level uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// What is counted.
    pub resource: Resource,
    /// The level's count.
    pub used: usize,
    /// Past this the level may misbehave.
    pub safe: Option<usize>,
    /// Past this the engine refuses it.
    pub fatal: Option<usize>,
}

impl Usage {
    /// The lower of its limits, if the engine has any.
    pub fn limit(&self) -> Option<usize> {
        self.safe.or(self.fatal)
    }

    /// The part of [`Usage::limit`] that is used: 1 when full, and 0 with no limit.
    pub fn share(&self) -> f64 {
        self.limit()
            .map_or(0.0, |limit| self.used as f64 / limit as f64)
    }

    /// Whether over nine tenths are used. A limit on one item's size is tight only once exceeded.
    pub fn is_tight(&self) -> bool {
        let is_size = matches!(
            self.resource,
            Resource::FaceLuxels | Resource::TexturePixels
        );
        self.share() > if is_size { 1.0 } else { 0.9 }
    }

    /// The most that can be used before [`Usage::is_tight`] says so.
    pub fn ample(&self) -> usize {
        self.limit().map_or(usize::MAX, |limit| limit / 10 * 9)
    }

    /// If it is over what is safe in an engine, or leaves too little for play: that limit, and what
    /// then happens and can be done.
    pub fn caution(&self, target: Target) -> Option<(usize, &'static str)> {
        use {Resource::*, Target::*};
        // Slots that play will need: in the stock game for shots and gibs, in Xash3D the game's own.
        let reserve = match (self.resource, target) {
            (Entities, GoldSrc) => 64,
            (Entities, Xash3d | Xash3dBsp2) => 6,
            _ => 0,
        };
        let safe = self.safe.filter(|&safe| self.used + reserve > safe)?;
        let advice = match (self.resource, target) {
            (Entities, GoldSrc) => {
                "shots, gibs and delayed triggers take slots too, and one too many stops the game with \"no free edicts\" (the 25th anniversary build has 300 more, and a server 15 for each further player). Delete or join entities, or start the game with -num_edicts 2048"
            }
            (Entities, Xash3d | Xash3dBsp2) => {
                "players, shots and gibs take slots too, and one too many stops the game. Delete or join entities, or raise max_edicts in the mod's gameinfo.txt"
            }
            (Models, _) => {
                "Half-Life's own 82 models and sprites and those of the map's entities share 511 slots with them, and one too many stops the game at load. Join brush entities, as --fit does with those that are alike, or make fixed ones func_detail"
            }
            (WorldLeaves, Xash3dBsp2) => {
                "a multiplayer server needs over 1 GiB to load it. Tie small brushes to a func_wall; --budget shows where"
            }
            (WorldLeaves, _) if self.used > 8192 => {
                "single player and HLTV may stop with \"oversized model->numleafs\". Tie small brushes to a func_wall; --budget shows where"
            }
            (TexturePixels, _) => "clients may refuse so large a texture; shrink it",
            (UnsharedClipnodes, _) => {
                "builds of Xash3D from before May 2025 stop on it. Simplify the collision, or ask for a later build"
            }
            _ => "if it misbehaves, see what spends them with --budget",
        };
        Some((safe, advice))
    }

    /// Whether the engine refuses the level.
    pub fn is_fatal(&self) -> bool {
        self.fatal.is_some_and(|limit| self.used > limit)
    }
}

/// The safe and the fatal limit.
type Limit = (Option<usize>, Option<usize>);

const fn hard(limit: usize) -> Limit {
    (None, Some(limit))
}

const fn soft(limit: usize) -> Limit {
    (Some(limit), None)
}

const NONE: Limit = (None, None);
const MIB: usize = 1 << 20;

/// In the order of [`Resource`], with limits in the order of [`Target`].
#[rustfmt::skip]
const TABLE: [(Resource, &str, [Limit; 4]); 25] = [
    (Resource::Clipnodes, "clipnodes", [hard(32767), hard(32768), hard(32767), soft(524288)]),
    (Resource::Nodes, "nodes", [hard(32767), hard(32768), hard(32767), hard(262144)]),
    (Resource::Leaves, "leaves", [hard(32760), hard(32768), hard(32768), hard(131072)]),
    (Resource::WorldLeaves, "world leaves", [soft(8168), hard(32767), hard(32767), (Some(65536), Some(131071))]),
    (Resource::Faces, "faces", [hard(65535), hard(65535), hard(65535), hard(262144)]),
    (Resource::WorldFaces, "world faces", [hard(32768), hard(65535), hard(65535), hard(262144)]),
    (Resource::Marksurfaces, "marksurfaces", [(Some(32767), Some(65535)), hard(65535), hard(65535), soft(524288)]),
    (Resource::LightmapPages, "lightmap pages (AllocBlock)", [hard(64), hard(1024), hard(255), hard(255)]),
    // Slot 0 is empty, and Half-Life takes 82 for every map.
    (Resource::Models, "models", [(Some(429), Some(511)), hard(4096), hard(2048), hard(2048)]),
    (Resource::Planes, "planes", [NONE, hard(65535), hard(131072), soft(131072)]),
    (Resource::FacePlanes, "planes of faces", [hard(32768), hard(65535), hard(65536), NONE]),
    (Resource::Vertices, "vertices", [hard(65535), hard(65535), hard(65535), soft(524288)]),
    (Resource::Edges, "edges", [hard(256000), hard(256000), hard(1048576), soft(1048576)]),
    (Resource::Surfedges, "surfedges", [hard(512000), hard(512000), hard(2097152), soft(2097152)]),
    (Resource::Texinfos, "texinfos", [hard(32767), hard(32767), hard(32767), hard(262144)]),
    (Resource::Textures, "textures", [(Some(2048), Some(4096)), hard(4096), hard(2048), hard(2048)]),
    (Resource::TexturePixels, "pixels in a texture", [soft(262144), soft(1048576), NONE, NONE]),
    (Resource::FaceLuxels, "luxels along a face", [hard(MAX_LUXELS as usize), hard(LARGE_FACE), NONE, hard(1024)]),
    // Of the stock 900 slots, and the 2048 that can be asked for, the game takes 5 and a player 1.
    (Resource::Entities, "entities", [(Some(894), Some(2042)), soft(8192), (Some(1200), Some(8192)), (Some(1200), Some(8192))]),
    (Resource::LightStyles, "switched light styles", [hard(32), hard(223), hard(223), hard(223)]),
    (Resource::TextureBytes, "texture bytes", [soft(32 * MIB), NONE, soft(32 * MIB), soft(32 * MIB)]),
    (Resource::LightBytes, "light bytes", [hard(48 * MIB), hard(64 * MIB), soft(32 * MIB), soft(32 * MIB)]),
    (Resource::VisBytes, "vis bytes", [hard(8 * MIB), hard(64 * MIB), soft(16 * MIB), soft(16 * MIB)]),
    (Resource::EntityBytes, "entity bytes", [hard(2 * MIB), hard(2 * MIB), soft(2 * MIB), soft(2 * MIB)]),
    (Resource::UnsharedClipnodes, "unshared clipnodes of a hull", [NONE, NONE, soft(32767), NONE]),
];

impl Resource {
    /// Its name in reports.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// Its name for programs, such as `world_leaves`.
    pub fn key(self) -> String {
        let words = self
            .name()
            .split(' ')
            .take_while(|word| !word.starts_with('('));
        words.collect::<Vec<_>>().join("_")
    }
}

impl Bsp {
    /// The level's use of every resource, against the limits of [`Target::loading`] it.
    pub fn usage(&self, target: Target) -> Vec<Usage> {
        let usage = TABLE.iter().map(|row| self.usage_of(row.0, target));
        usage.collect()
    }

    /// The level's use of one resource.
    pub fn usage_of(&self, resource: Resource, target: Target) -> Usage {
        let target = target.loading(self.format);
        let (mut safe, fatal) = TABLE[resource as usize].2[target as usize];
        if resource == Resource::Models {
            // Brush models share their slots with the models and sprites that entities load.
            safe = safe.map(|safe| safe.saturating_sub(self.model_files()).max(1));
        }
        Usage {
            resource,
            used: self.count(resource, target),
            safe,
            fatal,
        }
    }

    /// The most nodes that one clip hull would have as a tree, with no subtree shared.
    fn unshared_clipnodes(&self) -> usize {
        let mut sizes = vec![0_usize; self.clipnodes.len()];
        let index = |link: &i32| {
            usize::try_from(*link)
                .ok()
                .filter(|&i| i < self.clipnodes.len())
        };
        let heads = || {
            self.models
                .iter()
                .flat_map(|model| &model.heads[1..])
                .filter_map(index)
        };
        let mut todo: Vec<(usize, bool)> = heads().map(|head| (head, false)).collect();
        while let Some((node, is_ready)) = todo.pop() {
            let children = self.clipnodes[node].children.iter().filter_map(index);
            if is_ready {
                sizes[node] = children.fold(1, |sum, child| sum.saturating_add(sizes[child]));
            } else if sizes[node] == 0 {
                sizes[node] = 1;
                todo.push((node, true));
                todo.extend(children.map(|child| (child, false)));
            }
        }
        greatest(heads().map(|head| sizes[head]))
    }

    fn count(&self, resource: Resource, target: Target) -> usize {
        let world = self.models.first();
        match resource {
            Resource::Clipnodes => self.clipnodes.len(),
            Resource::Nodes => self.nodes.len(),
            Resource::Leaves => self.leaves.len(),
            Resource::WorldLeaves => world.map_or(0, |world| world.leaf_count as usize),
            Resource::Faces => self.faces.len(),
            Resource::WorldFaces => world.map_or(0, |world| world.faces.len()),
            Resource::Marksurfaces => self.marksurfaces.len(),
            Resource::LightmapPages if target.is_xash3d() => {
                self.xash3d_lightmap_pages(target.page_side())
            }
            Resource::LightmapPages => self.lightmap_pages(),
            Resource::Models => self.models.len(),
            Resource::Planes => self.planes.len(),
            Resource::FacePlanes => greatest(self.faces.iter().map(|face| face.plane as usize + 1)),
            Resource::Vertices => self.vertices.len(),
            Resource::Edges => self.edges.len(),
            Resource::Surfedges => self.surfedges.len(),
            Resource::Texinfos => self.texinfos.len(),
            Resource::Textures => self.textures.len(),
            Resource::TexturePixels => greatest(
                self.textures
                    .iter()
                    .flatten()
                    .map(|t| (t.width as usize).saturating_mul(t.height as usize)),
            ),
            Resource::FaceLuxels => {
                let lit = self
                    .faces
                    .iter()
                    .filter(|f| self.texinfos[f.texinfo as usize].flags & TexInfo::SPECIAL == 0);
                greatest(
                    lit.flat_map(|face| self.extents(face).size)
                        .map(|side| side as usize),
                )
            }
            Resource::Entities => self.kept_entities().count(),
            Resource::LightStyles => {
                let named = self
                    .entities
                    .iter()
                    .filter(|e| e.class().starts_with(b"light") || e.brush_model().is_some());
                greatest(
                    named.map(|e| (e.integer("style").unsigned_abs() as usize).saturating_sub(31)),
                )
            }
            Resource::TextureBytes => self.texture_bytes(),
            Resource::LightBytes => self.lighting.len(),
            Resource::VisBytes => self.visibility.len(),
            Resource::EntityBytes => self.entity_text().len(),
            Resource::UnsharedClipnodes => self.unshared_clipnodes(),
        }
    }
}

fn greatest(counts: impl Iterator<Item = usize>) -> usize {
    counts.max().unwrap_or(0)
}
