//! Writes studio models (version 10) of one bone, for the example and for tests.

use farlands_goldsrc::Texture;
use glam::Vec3;

/// The flags of a skin whose last colour is a hole.
pub const MASKED: i32 = 0x40;
/// Those of one that only adds light.
pub const ADDITIVE: i32 = 0x20;

/// Convex polygons with one texture.
#[derive(Clone)]
pub struct Mesh {
    /// Which of a skin's textures it has.
    pub slot: usize,
    /// A corner is a place and a texel, and they run clockwise.
    pub polygons: Vec<Vec<(Vec3, [i16; 2])>>,
}

/// What a model is written from.
#[derive(Clone, Default)]
pub struct Model {
    /// The choices of its one body part.
    pub bodies: Vec<Vec<Mesh>>,
    /// Each with its flags.
    pub textures: Vec<(Texture, i32)>,
    /// For each skin, the texture in each slot.
    pub skins: Vec<Vec<i16>>,
    /// For each frame of each sequence: the bone's x, y and z, and its degrees about those axes.
    pub sequences: Vec<Vec<[i16; 6]>>,
}

#[derive(Default)]
struct File(Vec<u8>);

impl File {
    /// Appends bytes at a multiple of four, and returns where they are.
    fn add(&mut self, bytes: &[u8]) -> usize {
        self.0.resize(self.0.len().next_multiple_of(4), 0);
        self.0.extend(bytes);
        self.0.len() - bytes.len()
    }

    fn blank(&mut self, count: usize, size: usize) -> usize {
        self.add(&vec![0; count * size])
    }

    fn set(&mut self, at: usize, bytes: &[u8]) {
        self.0[at..at + bytes.len()].copy_from_slice(bytes);
    }

    fn words(&mut self, at: usize, words: &[usize]) {
        let bytes: Vec<u8> = words
            .iter()
            .flat_map(|&word| (word as u32).to_le_bytes())
            .collect();
        self.set(at, &bytes);
    }

    /// Makes room for a table, and puts its count and offset at a place.
    fn table(
        &mut self,
        at: usize,
        count: usize,
        size: usize,
    ) -> impl Iterator<Item = usize> + use<> {
        let start = self.blank(count, size);
        self.words(at, &[count, start]);
        (0..count).map(move |index| start + index * size)
    }
}

fn shorts(values: impl IntoIterator<Item = i16>) -> Vec<u8> {
    values.into_iter().flat_map(i16::to_le_bytes).collect()
}

fn floats(vectors: impl IntoIterator<Item = Vec3>) -> Vec<u8> {
    vectors
        .into_iter()
        .flat_map(|vector| vector.to_array())
        .flat_map(f32::to_le_bytes)
        .collect()
}

impl Model {
    /// One `.mdl` with everything in it.
    pub fn write(&self) -> Vec<u8> {
        let [model, ..] = self.write_files(false);
        model
    }

    /// The `.mdl`, its `T.mdl` with the textures, and its `01.mdl` with all sequences but the first.
    pub fn write_apart(&self) -> [Vec<u8>; 3] {
        self.write_files(true)
    }

    fn write_files(&self, is_apart: bool) -> [Vec<u8>; 3] {
        let [mut model, mut textures, mut group] = [b"IDST", b"IDST", b"IDSQ"].map(|magic| {
            let mut file = File(vec![0; 244]);
            file.set(0, magic);
            file.words(4, &[10]);
            file
        });
        for bone in model.table(140, 1, 112) {
            model.set(bone, b"root");
            model.words(bone + 32, &[usize::MAX]);
            model.words(bone + 40, &[usize::MAX; 6]);
            model.set(
                bone + 88,
                &floats([Vec3::ONE, Vec3::splat(1_f32.to_radians())]),
            );
        }
        _ = model.table(172, 1 + usize::from(is_apart), 104);
        for (number, (at, frames)) in model
            .table(164, self.sequences.len(), 176)
            .zip(&self.sequences)
            .enumerate()
        {
            let is_elsewhere = is_apart && number > 0;
            let channels = add_frames(if is_elsewhere { &mut group } else { &mut model }, frames);
            model.set(at, b"idle");
            model.set(at + 32, &30_f32.to_le_bytes());
            model.words(at + 56, &[frames.len()]);
            model.set(at + 96, &floats(self.bounds()));
            model.words(at + 120, &[1, channels]);
            model.words(at + 156, &[is_elsewhere.into()]);
        }
        for part in model.table(204, 1, 76) {
            let first = model.blank(self.bodies.len(), 112);
            model.words(part + 64, &[self.bodies.len(), 1, first]);
            for (index, meshes) in self.bodies.iter().enumerate() {
                add_submodel(&mut model, first + 112 * index, meshes);
            }
        }
        self.add_skins(if is_apart { &mut textures } else { &mut model });
        [model, textures, group].map(|mut file| {
            file.words(72, &[file.0.len()]);
            file.0
        })
    }

    fn bounds(&self) -> [Vec3; 2] {
        let corners = self
            .bodies
            .iter()
            .flatten()
            .flat_map(|mesh| mesh.polygons.iter().flatten());
        corners.fold([Vec3::ZERO; 2], |[low, high], corner| {
            [low.min(corner.0), high.max(corner.0)]
        })
    }

    fn add_skins(&self, file: &mut File) {
        let records = file.table(180, self.textures.len(), 80);
        let table = file.add(&shorts(self.skins.concat()));
        file.words(192, &[self.skins[0].len(), self.skins.len(), table]);
        // The engine drops all from here on, once it has the textures.
        let first = file.add(&[]);
        file.words(188, &[first]);
        for (at, (texture, flags)) in records.zip(&self.textures) {
            let pixels = texture.pixels.as_ref().expect("a painted texture");
            let mut palette = pixels.palette.as_flattened().to_vec();
            palette.resize(768, 0);
            let start = file.add(&[&pixels.mips[0][..], &palette].concat());
            file.set(at, &texture.name);
            file.words(
                at + 64,
                &[
                    *flags as usize,
                    texture.width as usize,
                    texture.height as usize,
                    start,
                ],
            );
        }
    }
}

fn add_frames(file: &mut File, frames: &[[i16; 6]]) -> usize {
    let offsets = file.blank(1, 12);
    for channel in 0..6 {
        let run = |run: &[[i16; 6]]| {
            [
                vec![run.len() as u8; 2],
                shorts(run.iter().map(|frame| frame[channel])),
            ]
            .concat()
        };
        let start = file.add(&frames.chunks(4).flat_map(run).collect::<Vec<u8>>());
        file.set(offsets + 2 * channel, &shorts([(start - offsets) as i16]));
    }
    offsets
}

/// Each corner has a vertex and a normal of its own.
fn add_submodel(file: &mut File, at: usize, meshes: &[Mesh]) {
    let (mut places, mut normals) = (Vec::new(), Vec::new());
    for (record, mesh) in file.table(at + 72, meshes.len(), 20).zip(meshes) {
        let (mut commands, first) = (Vec::new(), places.len());
        for polygon in &mesh.polygons {
            commands.push(-(polygon.len() as i16));
            let [a, b, c] = [0, 1, 2].map(|corner| polygon[corner].0);
            for &(place, [s, t]) in polygon {
                commands.extend([places.len() as i16, places.len() as i16, s, t]);
                places.push(place);
                normals.push((c - a).cross(b - a).normalize_or_zero());
            }
        }
        let (start, corners) = (
            file.add(&shorts(commands.into_iter().chain([0]))),
            places.len() - first,
        );
        file.words(
            record,
            &[corners - 2 * mesh.polygons.len(), start, mesh.slot, corners],
        );
    }
    for (place, vectors) in [(80, places), (92, normals)] {
        let (count, owners) = (vectors.len(), file.blank(vectors.len(), 1));
        let start = file.add(&floats(vectors));
        file.words(at + place, &[count, owners, start]);
    }
}
