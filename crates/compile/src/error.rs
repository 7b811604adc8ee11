//! Why a compile fails.

use crate::base::diagnostic::Diagnostic;
use crate::base::findings::Findings;
use crate::base::leak::Leak;
use crate::budget::Overflow;
use crate::geometry::Halt;

/// Why a map cannot be compiled.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CompileError {
    /// A fault in the map or its textures.
    #[error(transparent)]
    Map(#[from] Diagnostic),
    /// The world is not sealed.
    #[error("{}: {}", .0.entity, .0)]
    Leak(Box<Leak>),
    /// The level is over a fatal limit of its engine.
    #[error("{0}")]
    Limit(Box<Overflow>),
    /// The system would not start the worker threads.
    #[error("cannot start the worker threads ({0}); ask for fewer")]
    Threads(String),
    /// [`Stop::ask`](crate::Stop::ask) has been called.
    #[error("the work was stopped")]
    Stopped,
    /// Two or more of the others, in the order in which they were found.
    #[error("{}", .0.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"))]
    Several(Vec<CompileError>),
}

impl From<Halt> for CompileError {
    fn from(halt: Halt) -> Self {
        match halt {
            Halt::Fault(fault) => Self::Map(fault),
            Halt::Leak(leak, strays) => {
                let strays = strays.into_iter().map(Self::Map);
                Self::Several([Self::Leak(leak)].into_iter().chain(strays).collect())
            }
        }
    }
}

impl CompileError {
    /// The outcome of some work, unless there have been errors on the way.
    pub(crate) fn after<T>(findings: Findings, outcome: Result<T, Self>) -> Result<T, Self> {
        let mut errors: Vec<Self> = findings.into_errors().into_iter().map(Self::Map).collect();
        match outcome {
            Ok(value) if errors.is_empty() => return Ok(value),
            Ok(_) => {}
            Err(last) => errors.extend_from_slice(last.each()),
        }
        Err(<[Self; 1]>::try_from(errors).map_or_else(Self::Several, |[only]| only))
    }

    /// The line of the map that it is about, from 1; 0 if there is none.
    pub fn line(&self) -> u32 {
        match self {
            Self::Map(diagnostic) => diagnostic.place.line,
            Self::Leak(leak) => leak.entity.line,
            Self::Several(all) => all.first().map_or(0, Self::line),
            _ => 0,
        }
    }

    /// Each fault by itself.
    pub fn each(&self) -> &[Self] {
        match self {
            Self::Several(all) => all,
            one => std::slice::from_ref(one),
        }
    }
}
