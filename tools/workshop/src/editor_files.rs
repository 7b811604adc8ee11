//! Writes maps as Hammer's `.rmf` and J.A.C.K.'s `.jmf`, and sprites, for tests of their readers.

use farlands_goldsrc::Entity;
use farlands_goldsrc::map::{Brush, Map, MapEntity, Side};
use glam::DVec3;

/// One of the path tool's, of class `path_corner`.
#[derive(Clone, Debug, Default)]
pub struct Path {
    /// That of its first node.
    pub name: String,
    /// 0 is one way, 1 a circle, and 2 there and back.
    pub direction: i32,
    /// The place of each node, and its own name if it has one.
    pub nodes: Vec<(DVec3, String)>,
}

/// What an editor's file holds. What is hidden in the map is hidden in the file.
#[derive(Clone, Debug, Default)]
pub struct Project {
    /// Its `wad` key is left out.
    pub map: Map,
    /// They follow the entities.
    pub paths: Vec<Path>,
    /// For a `.jmf`: whether the world's last brush is a patch.
    pub has_patch: bool,
    /// For an `.rmf`: whether J.A.C.K. saved it.
    pub is_jacks: bool,
}

#[derive(Default)]
struct File {
    bytes: Vec<u8>,
    /// Of an `.rmf`, in tenths; 0 for a `.jmf`.
    version: i32,
    is_jacks: bool,
}

/// What the editors' memory leaves in unused bytes.
const JUNK: u8 = 0xCD;

impl File {
    fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    fn junk(&mut self, length: usize) -> &mut Self {
        self.raw(&vec![JUNK; length])
    }

    fn int(&mut self, number: i32) -> &mut Self {
        self.raw(&number.to_le_bytes())
    }

    fn count(&mut self, count: usize) -> &mut Self {
        self.int(count as i32)
    }

    fn floats(&mut self, numbers: &[f64]) -> &mut Self {
        (self.bytes).extend(numbers.iter().flat_map(|&own| (own as f32).to_le_bytes()));
        self
    }

    fn vector(&mut self, vector: DVec3) -> &mut Self {
        self.floats(&vector.to_array())
    }

    fn fixed(&mut self, text: &[u8], length: usize) -> &mut Self {
        self.raw(text).raw(&[0]).junk(length - text.len() - 1)
    }

    fn text(&mut self, text: &[u8]) -> &mut Self {
        match self.version {
            0 => self.count(text.len()).raw(text),
            _ => self.raw(&[text.len() as u8 + 1]).raw(text).raw(&[0]),
        }
    }

    fn pairs(&mut self, keys: &Entity, but: &[&str]) -> &mut Self {
        let is_kept = |key: &[u8]| {
            !["classname", "origin", "wad"]
                .iter()
                .chain(but)
                .any(|own| own.as_bytes() == key)
        };
        let pairs: Vec<_> = keys.pairs.iter().filter(|(key, _)| is_kept(key)).collect();
        self.count(pairs.len());
        pairs
            .iter()
            .for_each(|(key, value)| _ = self.text(key).text(value));
        self
    }

    fn axes(&mut self, side: &Side) -> &mut Self {
        (side.axes.iter()).for_each(|axis| _ = self.vector(axis.direction).floats(&[axis.shift]));
        self
    }

    fn jmf_entity(&mut self, entity: &MapEntity, is_world: bool, has_patch: bool) {
        let origin = entity.keys.origin();
        let flags = i32::from(origin.is_some())
            + 8 * i32::from(entity.is_hidden)
            + 32 * i32::from(is_world);
        // A brush entity's position is whatever the editor last had there.
        self.text(entity.keys.class())
            .vector(origin.unwrap_or(DVec3::splat(77.0)))
            .int(flags)
            .junk(12);
        (0..13).for_each(|_| _ = self.text(b"key"));
        self.junk(80)
            .pairs(&entity.keys, &[])
            .count(0)
            .count(entity.brushes.len());
        for (number, brush) in (1..).zip(&entity.brushes) {
            let is_patch = has_patch && number == entity.brushes.len();
            self.count(is_patch.into())
                .int(8 * i32::from(brush.is_hidden))
                .junk(12)
                .count(0)
                .count(brush.sides.len());
            for side in &brush.sides {
                self.junk(4)
                    .count(3)
                    .axes(side)
                    .floats(&side.axes.map(|axis| axis.scale));
                self.junk(24).fixed(&side.texture, 64).junk(20);
                [1, 0, 2]
                    .into_iter()
                    .for_each(|index| _ = self.vector(side.points[index]).junk(12));
            }
            self.raw(&vec![0; if is_patch { 37004 } else { 0 }]);
        }
    }

    fn rmf_head(&mut self, kind: &str, is_hidden: bool, children: usize) -> &mut Self {
        match self.text(kind.as_bytes()).version {
            14.. => self.int(if is_hidden { 2 } else { 1 }),
            _ => self.count(8).junk(8),
        };
        self.junk(3).count(children)
    }

    /// Before 2.2 a texture lies along the world's axes, with the side's shifts and scales.
    fn rmf_solid(&mut self, brush: &Brush) {
        self.rmf_head("CMapSolid", brush.is_hidden, 0)
            .count(brush.sides.len());
        let (name, unused) = match self.version {
            8 => (16, 0),
            9 => (40, 0),
            14 | 16 => (40, 4),
            _ => (260, 16),
        };
        for side in &brush.sides {
            match self.fixed(&side.texture, name).version {
                22 => self.axes(side).floats(&[0.0]),
                _ => self.floats(&[0.0, side.axes[0].shift, side.axes[1].shift]),
            };
            self.floats(&side.axes.map(|axis| axis.scale))
                .junk(unused)
                .count(3);
            let vertices = if self.is_jacks { [1, 2, 0] } else { [0, 1, 2] };
            (vertices.into_iter().chain(0..3))
                .for_each(|index| _ = self.vector(side.points[index]));
        }
    }

    fn rmf_data(&mut self, keys: &Entity) -> &mut Self {
        let is_old = self.version < 22;
        let angle = if is_old { keys.integer("angle") } else { 0 };
        // J.A.C.K. keeps the flags as a key, and its field may be stale.
        let (flags, fields) = match (self.is_jacks, is_old) {
            (true, _) => (0, &[][..]),
            (false, true) => (keys.integer("spawnflags"), &["spawnflags", "angle"][..]),
            (false, false) => (keys.integer("spawnflags"), &["spawnflags"][..]),
        };
        let unused = if self.version >= 16 { 12 } else { 0 };
        self.text(keys.class())
            .int(angle)
            .int(flags)
            .pairs(keys, fields)
            .junk(unused)
    }
}

impl Project {
    /// One that holds only a map.
    pub fn of(map: Map) -> Self {
        Self {
            map,
            ..Self::default()
        }
    }

    /// As a `.jmf` of version 121 or 122.
    pub fn jmf(&self, version: i32) -> Vec<u8> {
        let mut file = File::default();
        file.raw(b"JHMF")
            .int(version)
            .count(1)
            .text(b"C:\\maps\\old.map");
        (0..3 * (version - 121)).for_each(|_| _ = file.int(-1).junk(32));
        file.count(1)
            .junk(20)
            .count(1)
            .text(b"roof")
            .junk(9)
            .junk(24)
            .count(1)
            .junk(32);
        file.count(self.paths.len());
        for path in &self.paths {
            file.text(b"path_corner")
                .text(path.name.as_bytes())
                .int(path.direction)
                .int(0)
                .junk(4);
            file.count(path.nodes.len());
            for (place, name) in &path.nodes {
                file.text(name.as_bytes())
                    .text(b"")
                    .vector(*place)
                    .vector(DVec3::ZERO)
                    .junk(8)
                    .count(0);
            }
        }
        for (number, entity) in self.map.entities.iter().enumerate() {
            file.jmf_entity(entity, number == 0, number == 0 && self.has_patch);
        }
        file.bytes
    }

    /// As an `.rmf`, of a version in tenths. The world's brushes follow the entities, in a group.
    pub fn rmf(&self, version: i32) -> Vec<u8> {
        let mut file = File {
            version,
            is_jacks: self.is_jacks,
            ..File::default()
        };
        file.floats(&[f64::from(version) / 10.0]).raw(b"RMF");
        if version >= 14 {
            file.count(2);
            for (id, is_visible) in [(1, 1), (2, 0)] {
                file.fixed(b"group", 128)
                    .junk(4)
                    .int(id)
                    .raw(&[is_visible])
                    .junk(3);
            }
        }
        let (world, entities) = self.map.entities.split_first().expect("a world");
        file.rmf_head("CMapWorld", false, entities.len() + 1);
        for entity in entities {
            file.rmf_head("CMapEntity", entity.is_hidden, entity.brushes.len());
            entity
                .brushes
                .iter()
                .for_each(|brush| file.rmf_solid(brush));
            let origin = entity.keys.origin();
            file.rmf_data(&entity.keys)
                .raw(&[2 * u8::from(origin.is_some()), 0]);
            file.vector(origin.unwrap_or(DVec3::splat(77.0))).junk(4);
        }
        file.rmf_head("CMapGroup", false, world.brushes.len());
        world.brushes.iter().for_each(|brush| file.rmf_solid(brush));
        file.rmf_data(&world.keys)
            .count(if version >= 14 { self.paths.len() } else { 0 });
        for path in self.paths.iter().filter(|_| version >= 14) {
            file.fixed(path.name.as_bytes(), 128)
                .fixed(b"path_corner", 128)
                .int(path.direction);
            file.count(path.nodes.len());
            for (place, name) in &path.nodes {
                file.vector(*place)
                    .junk(4)
                    .fixed(name.as_bytes(), 128)
                    .count(0);
            }
        }
        file.bytes
    }
}

/// A square sprite that faces the eye, with a frame of each colour. Its top left quarter is a hole.
pub fn sprite(side: usize, colours: &[[u8; 3]]) -> Vec<u8> {
    let mut file = File::default();
    file.raw(b"IDSP")
        .int(2)
        .int(2)
        .int(3)
        .junk(4)
        .count(side)
        .count(side)
        .count(colours.len())
        .junk(8);
    file.raw(&256_u16.to_le_bytes())
        .raw(colours.as_flattened())
        .junk(3 * (256 - colours.len()));
    for frame in 0..colours.len() as u8 {
        file.int(0)
            .int(-(side as i32) / 2)
            .count(side / 2)
            .count(side)
            .count(side);
        let pixel = |at: usize| {
            if (at % side).max(at / side) < side / 2 {
                255
            } else {
                frame
            }
        };
        file.raw(&(0..side * side).map(pixel).collect::<Vec<_>>());
    }
    file.bytes
}
