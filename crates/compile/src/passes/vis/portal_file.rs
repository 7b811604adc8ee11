//! The `.prt` file, with which editors show the portals.

use crate::base::clusters::Clusters;

/// The editor that a portal file is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum PortalFormat {
    /// With a first line `PRT1`, for TrenchBroom and NetRadiant.
    #[default]
    TrenchBroom,
    /// Without that line, for J.A.C.K.
    Jack,
}

impl PortalFormat {
    /// Every format.
    pub const ALL: &[Self] = &[Self::TrenchBroom, Self::Jack];

    /// Its name on a command line.
    pub fn name(self) -> &'static str {
        ["trenchbroom", "jack"][self as usize]
    }
}

impl Clusters {
    pub fn portal_file(&self, format: PortalFormat) -> String {
        let mut count = 0;
        let number = |cell: &Option<_>| {
            count += usize::from(cell.is_some());
            count.saturating_sub(1)
        };
        let numbers: Vec<usize> = self.cells.iter().map(number).collect();
        let header = match format {
            PortalFormat::TrenchBroom => "PRT1\n",
            PortalFormat::Jack => "",
        };
        let mut text = format!("{header}{count}\n{}\n", self.portals.len());
        for portal in &self.portals {
            let [front, back] = portal.leaves.map(|cell| numbers[cell]);
            text += &format!("{} {front} {back} ", portal.winding.0.len());
            for corner in &portal.winding.0 {
                let [x, y, z] = corner.to_array().map(|n| (n * 1e3).round() / 1e3 + 0.0);
                text += &format!("({x} {y} {z}) ");
            }
            text += "\n";
        }
        text
    }
}
