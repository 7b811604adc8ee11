//! Reads the sky box, the models and the sprites that a level shows.

use crate::file;
use crate::game::GameFolders;
use farlands_goldsrc::studio::{Paint, Pose, StudioModel};
use farlands_goldsrc::{Decor, Entity, Image, Look, Sprite, classes};
use image::imageops::FilterType;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// The activity of standing about.
const IDLE: usize = 1;
/// Of all the poses and frames of a level. Entities past these go without.
const MOST_TRIANGLES: usize = 1 << 21;
const MOST_PIXELS: usize = 1 << 27;
/// Of a side of the sky: the bytes of its file, and the pixels along it that are kept.
const MAX_SKY_BYTES: usize = 64 << 20;
const LONGEST_SKY: u32 = 2048;

/// What is absent or damaged is left out, for a check to name.
pub(crate) fn load_decor(entities: &[Entity], game: &GameFolders) -> Decor {
    let mut wanted: BTreeMap<String, Vec<(usize, &Entity)>> = BTreeMap::new();
    for (index, entity) in entities.iter().enumerate().skip(1) {
        if let Some(path) = classes::shown_file(entity).filter(|_| entity.origin().is_some()) {
            wanted.entry(path).or_default().push((index, entity));
        }
    }
    let mut loader = Loader {
        game,
        decor: Decor::default(),
        triangles: 0,
        pixels: 0,
    };
    for (path, users) in wanted {
        if path.to_ascii_lowercase().ends_with(".spr") {
            loader.sprite(&path, &users);
        } else {
            loader.model(&path, &users);
        }
    }
    let mut decor = loader.decor;
    decor.looks.sort_by_key(|(index, _)| *index);
    decor.sky = entities.first().and_then(|world| sky(world, game));
    decor
}

struct Loader<'a> {
    game: &'a GameFolders,
    decor: Decor,
    triangles: usize,
    pixels: usize,
}

impl Loader<'_> {
    fn sprite(&mut self, path: &str, users: &[(usize, &Entity)]) -> Option<()> {
        let file = file::read(&self.game.find(path)?, Sprite::MAX_BYTES).ok()?;
        let mut frames = BTreeMap::new();
        for &(index, entity) in users {
            let frame = entity.integer("frame").max(0) as usize;
            let sprite = frames.entry(frame).or_insert_with(|| {
                let sprite =
                    (self.pixels < MOST_PIXELS).then(|| Sprite::read(&file, frame).ok())??;
                self.pixels += sprite.image.pixels().len();
                Some(Arc::new(sprite))
            });
            (self.decor.looks).extend(sprite.clone().map(|own| (index, Look::Sprite(own))));
        }
        Some(())
    }

    fn model(&mut self, path: &str, users: &[(usize, &Entity)]) -> Option<()> {
        let mut poses = Vec::new();
        let model = self.game.model(path, |model| {
            poses = users
                .iter()
                .map(|(_, entity)| pose(model, entity))
                .collect();
            poses.iter().map(|pose: &Pose| pose.sequence).collect()
        });
        let model = model.ok().filter(|_| self.pixels < MOST_PIXELS)?;
        let paints: Arc<[Paint]> = model.paints().ok()?.into();
        self.pixels += paints
            .iter()
            .map(|own| own.image.pixels().len())
            .sum::<usize>();
        let mut figures = BTreeMap::new();
        for (&(index, _), pose) in users.iter().zip(poses) {
            let key = (pose.sequence, pose.body, pose.skin, pose.frame.to_bits());
            let figure = figures.entry(key).or_insert_with(|| {
                let figure =
                    (self.triangles < MOST_TRIANGLES).then(|| model.figure(&pose).ok())??;
                self.triangles += figure.triangles.len();
                Some(Arc::new(figure))
            });
            let look = figure
                .clone()
                .map(|own| (index, Look::Model(own, paints.clone())));
            self.decor.looks.extend(look);
        }
        Some(())
    }
}

/// A monster chooses its own sequence, whatever the editor showed.
fn pose(model: &StudioModel, entity: &Entity) -> Pose {
    let mut pose = Pose::of(entity);
    let resting =
        classes::resting_sequence(entity).and_then(|name| model.sequence_named(name.as_bytes()));
    let walks = classes::walking_box(entity).is_some();
    let idle = || model.sequence_for(IDLE).filter(|_| walks);
    pose.sequence = resting.or_else(idle).unwrap_or(pose.sequence);
    pose
}

fn sky(world: &Entity, game: &GameFolders) -> Option<Arc<[Image; 6]>> {
    let read = |path: &Path| {
        let format = image::ImageFormat::from_path(path).ok()?;
        image::load_from_memory_with_format(&file::read(path, MAX_SKY_BYTES).ok()?, format).ok()
    };
    let (mut sides, mut length) = (Vec::new(), None);
    for path in Decor::sky_files(world) {
        let picture = read(&game.find_sky(&path)?)?;
        let length = *length.get_or_insert(picture.width().clamp(1, LONGEST_SKY));
        let picture = picture
            .resize_exact(length, length, FilterType::Triangle)
            .into_rgb8();
        let pixels = picture.pixels().map(|own| [own[0], own[1], own[2], 255]);
        sides.push(Image::new([length; 2], pixels.collect())?);
    }
    Some(Arc::new(sides.try_into().ok()?))
}
