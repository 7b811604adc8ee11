//! Finds what limits the world in a mod's C++, and patches what can be patched.
//!
//! Sites are known by their tokens and the brackets round them, not by file names. Nothing is
//! preprocessed, so macros that only the mod's compiler knows do no harm, and every branch of an
//! `#if` is read unless its condition is a plain `0` or `1`.

mod change;
mod code;
mod constants;
mod distances;
mod lexer;
mod network;
mod patch;
mod relay;
mod sites;

pub use change::Change;
pub use patch::PatchOptions;
pub use relay::Obstacle;

use crate::range::WorldRange;
use crate::text::Text;
use code::Code;
use constants::Constants;
use std::fmt;
use std::path::{Path, PathBuf};

/// One file of C or C++.
#[derive(Clone, Debug)]
pub struct Source {
    path: PathBuf,
    text: Text,
}

impl Source {
    /// The largest file that is read, in bytes.
    pub const MAX_BYTES: usize = 32 << 20;
    /// What such files end in.
    pub const EXTENSIONS: &[&str] = &[
        "c", "cc", "cpp", "cxx", "c++", "h", "hh", "hpp", "hxx", "inl", "inc",
    ];

    /// A file in any encoding, with its path from the mod's source folder.
    pub fn new(path: PathBuf, file: Vec<u8>) -> Self {
        Self {
            path,
            text: Text::new(file),
        }
    }
}

/// What a site is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Kind {
    /// A test or a default that takes the world to end short of the range.
    WorldBound,
    /// A shot or a probe that cannot cross the world.
    TraceLength,
    /// A radius, a starting value or a view distance.
    OtherDistance,
    /// A part of the monsters' node graph.
    AiNode,
    /// Coordinates that are sent in a form that ends at ±4096, and that no relay of the mod's carries.
    NetworkCoord,
}

impl Kind {
    /// Every kind, the gravest first.
    pub const ALL: &[Self] = &[
        Self::WorldBound,
        Self::TraceLength,
        Self::OtherDistance,
        Self::AiNode,
        Self::NetworkCoord,
    ];

    /// Its name in reports.
    pub fn name(self) -> &'static str {
        [
            "world-bound",
            "trace-length",
            "other-distance",
            "ai-node",
            "network-coord",
        ][self as usize]
    }
}

/// A line that matters in a big world. It is shown as `path:line: kind: message`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Finding {
    /// What it is.
    pub kind: Kind,
    /// For [`Kind::NetworkCoord`], the message or call that sends the coordinates.
    pub group: Option<String>,
    /// From the mod's source folder.
    pub path: PathBuf,
    /// From 1.
    pub line: u32,
    /// What will go wrong, and the cure; safe to print.
    pub message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { line, message, .. } = self;
        write!(
            f,
            "{}:{line}: {}: {message}",
            slashed(&self.path),
            self.kind.name()
        )
    }
}

/// The first place at which a file does not parse. It is shown as `path:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// From the mod's source folder.
    pub path: PathBuf,
    /// From 1.
    pub line: u32,
    /// What is wrong there.
    pub cause: &'static str,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", slashed(&self.path), self.line, self.cause)
    }
}

/// With `/` on every system, and with control characters escaped.
fn slashed(path: &Path) -> String {
    let parts: Vec<_> = path.iter().map(|part| part.to_string_lossy()).collect();
    let escape = |c: char| {
        if c.is_control() {
            c.escape_default().to_string()
        } else {
            c.to_string()
        }
    };
    parts.join("/").chars().map(escape).collect()
}

/// What an [`audit`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Audit<'a> {
    /// By kind, then by group, then by place.
    pub findings: Vec<Finding>,
    /// Files that were audited only as far as they could be understood.
    pub faults: Vec<Fault>,
    range: WorldRange,
    files: Vec<patch::Patchable<'a>>,
    constants: Constants<'a>,
}

/// Finds every site that falls short of a range.
pub fn audit(sources: &[Source], range: WorldRange) -> Audit<'_> {
    // Each file is read twice, so that only one file's tokens are held at a time.
    let mut constants = Constants::default();
    for source in sources {
        constants.add(&Code::new(source));
    }
    let (mut findings, mut faults, mut files) = (Vec::new(), Vec::new(), Vec::new());
    let mut relayed = Vec::new();
    for source in sources {
        let code = Code::new(source);
        if relay::is_own(&source.path) {
            files.push(patch::Patchable::new(&code, Vec::new()));
            continue;
        }
        faults.extend(code.fault.map(|(line, cause)| Fault {
            path: source.path.clone(),
            line,
            cause,
        }));
        let sites = sites::short_of(&code, &constants, range);
        findings.extend(sites.iter().map(|site| site.finding(&code, range)));
        if range > WorldRange::STOCK {
            let (curable, lasting) = network::findings(&code);
            findings.extend(sites::node_graph(&code).chain(lasting));
            relayed.extend(curable);
        }
        files.push(patch::Patchable::new(&code, sites));
    }
    let mut audit = Audit {
        findings,
        faults,
        range,
        files,
        constants,
    };
    if !audit.has_relay() {
        audit.findings.extend(relayed);
    }
    audit.findings.sort();
    audit.findings.dedup_by(|a, b| {
        (a.kind, &a.group, &a.path, a.line) == (b.kind, &b.group, &b.path, b.line)
    });
    audit
}
