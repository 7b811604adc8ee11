//! The four programs that an editor runs.

use std::path::Path;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Step {
    Csg,
    Bsp,
    Vis,
    Rad,
}

impl Step {
    pub const ALL: [Self; 4] = [Self::Csg, Self::Bsp, Self::Vis, Self::Rad];

    pub fn name(self) -> &'static str {
        ["csg", "bsp", "vis", "rad"][self as usize]
    }

    /// The step of a program named like `hlcsg`, `sdHLBSP_x64.exe` or `farlands-vis`.
    pub fn of_program(path: &Path) -> Option<Self> {
        let file = path.file_stem()?.to_string_lossy().to_lowercase();
        Self::ALL.into_iter().find(|step| {
            let is_after = |prefix: &str| file.contains(&format!("{prefix}{}", step.name()));
            file == step.name() || ["hl", "farlands-", "farlands_"].into_iter().any(is_after)
        })
    }
}
