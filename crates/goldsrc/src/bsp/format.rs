//! The layouts of a BSP's file.

/// How a level is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Half-Life's, with 16-bit indices and boxes.
    #[default]
    Version30,
    /// With 32-bit indices, and boxes of floats. Of Half-Life's engines, only Xash3D loads it.
    Bsp2,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Version30, Self::Bsp2];

    /// Its name on a command line.
    pub fn name(self) -> &'static str {
        ["bsp30", "bsp2"][self as usize]
    }

    /// The first bytes of a file.
    pub(super) fn mark(self) -> [u8; 4] {
        [30_u32.to_le_bytes(), *b"BSP2"][self as usize]
    }
}
