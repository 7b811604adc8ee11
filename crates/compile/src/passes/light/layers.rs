//! Light, kept apart by style.

use super::keys::Style;
use super::rays::{GROUPS, Wide};
use glam::Vec3A;

/// A value for each style that has one.
#[derive(Clone, Default)]
pub struct Layers<T>(pub Vec<(Style, T)>);

impl<T: Default> Layers<T> {
    #[inline]
    pub fn of(&mut self, style: Style) -> &mut T {
        let index = self.0.iter().position(|layer| layer.0 == style);
        let index = index.unwrap_or_else(|| {
            self.0.reserve_exact(1);
            self.0.push((style, T::default()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    #[inline]
    pub fn get(&self, style: Style) -> Option<&T> {
        let layer = self.0.iter().find(|layer| layer.0 == style);
        layer.map(|layer| &layer.1)
    }
}

/// The light on each sample of a tile.
#[derive(Clone, Default)]
pub struct Glow(pub [Wide; GROUPS]);

impl Glow {
    #[inline]
    pub fn lane(&self, lane: usize) -> Vec3A {
        self.0[lane / 4].lane(lane % 4)
    }

    pub fn add_to_lane(&mut self, lane: usize, light: Vec3A) {
        let group = &mut self.0[lane / 4];
        group.x[lane % 4] += light.x;
        group.y[lane % 4] += light.y;
        group.z[lane % 4] += light.z;
    }
}
