//! An entity's render mode.

use farlands_goldsrc::{Entity, classes};

/// How an entity is drawn, by its `rendermode` and `renderamt`.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Solid,
    /// Its share of what is seen, and the share of what is behind that it hides.
    Blended(f64, f64),
    Unseen,
}

impl Style {
    pub fn of(entity: &Entity) -> Self {
        let amount = f64::from(entity.integer("renderamt").clamp(0, 255)) / 255.0;
        match entity.integer("rendermode") {
            _ if classes::is_invisible(entity) => Self::Unseen,
            // A glow is a sprite that only adds light.
            3 if entity.brush_model().is_none() => Self::Blended(amount, 0.0),
            1..=3 if amount < 1.0 => Self::Blended(amount, amount),
            5 => Self::Blended(amount, 0.0),
            _ => Self::Solid,
        }
    }
}
