//! What a check has to say.

use farlands_goldsrc::DVec3;

/// Something that will not play, or may not. Its text is safe to print.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// How sure it is.
    pub severity: Severity,
    /// Its kind.
    pub rule: Rule,
    /// The entity's index in the level; the world's for what is about all of it.
    pub entity: usize,
    /// The key that it is about; empty if there is none.
    pub key: Vec<u8>,
    /// In map units.
    pub position: Option<DVec3>,
    /// Its cause, and after a semicolon its cure.
    pub message: String,
}

/// How sure a finding is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The map does not play as it was built to.
    Fault,
    /// It may be meant, or harmless, or right in a mod.
    Doubt,
}

impl Severity {
    /// `fault` or `doubt`.
    pub fn name(self) -> &'static str {
        ["fault", "doubt"][self as usize]
    }

    pub(crate) fn fault_if(is_sure: bool) -> Self {
        if is_sure { Self::Fault } else { Self::Doubt }
    }
}

/// A kind of finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Rule {
    /// What a compiler says of the map's source.
    Compile,
    /// A key names what is not there.
    DeadTarget,
    /// An entity waits for a name that nothing fires.
    NeverFired,
    /// A `master` locks nothing, or can never open.
    Master,
    /// A `multi_manager` has targets that it does not fire.
    Manager,
    /// A brush entity turns about the world's origin.
    NoOrigin,
    /// A train or a monster has no path, or one that breaks off.
    Path,
    /// A change of level goes nowhere, or loses the player's place.
    Transition,
    /// Players have nowhere to appear.
    NoSpawn,
    /// A spawn, a monster, an item or a light is in a wall.
    InSolid,
    /// An entity lacks its brushes, or a key that it cannot do without.
    Incomplete,
    /// The game has no such class.
    UnknownClass,
    /// The class has no such key.
    UnknownKey,
    /// A file is absent or damaged.
    MissingFile,
    /// There is more of something than the engine takes.
    Limit,
}

impl Rule {
    /// Its name for programs, such as `dead_target`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Compile => "compile",
            Self::DeadTarget => "dead_target",
            Self::NeverFired => "never_fired",
            Self::Master => "master",
            Self::Manager => "manager",
            Self::NoOrigin => "no_origin",
            Self::Path => "path",
            Self::Transition => "transition",
            Self::NoSpawn => "no_spawn",
            Self::InSolid => "in_solid",
            Self::Incomplete => "incomplete",
            Self::UnknownClass => "unknown_class",
            Self::UnknownKey => "unknown_key",
            Self::MissingFile => "missing_file",
            Self::Limit => "limit",
        }
    }
}
