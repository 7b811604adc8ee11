//! What a game draws of a level beside its brushes.

use crate::entity::Entity;
use crate::image::Image;
use crate::sprite::Sprite;
use crate::studio::{Figure, Paint};
use crate::text::decode_text;
use std::sync::Arc;

/// The sky box, models and sprites of a level.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Decor {
    /// Squares of one size, in the order of [`Decor::sky_files`].
    pub sky: Option<Arc<[Image; 6]>>,
    /// Each with the index of the entity that shows it, in that order.
    pub looks: Vec<(usize, Look)>,
}

/// How an entity looks. Entities that look alike share the parts.
#[derive(Clone, Debug)]
pub enum Look {
    /// A studio model in one pose, with its textures.
    Model(Arc<Figure>, Arc<[Paint]>),
    /// A frame of a sprite.
    Sprite(Arc<Sprite>),
}

impl Decor {
    /// The paths in a game's folder, without `.tga` or `.bmp`, of what a world shows towards +x, -x,
    /// +y, -y, +z and -z.
    pub fn sky_files(world: &Entity) -> [String; 6] {
        let name = world.get("skyname").map_or("desert".into(), decode_text);
        let name = name.trim().replace('\\', "/");
        ["rt", "lf", "bk", "ft", "up", "dn"].map(|side| format!("gfx/env/{name}{side}"))
    }
}
