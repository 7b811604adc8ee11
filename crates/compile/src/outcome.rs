//! What a compile or a pass gives, held to its engine's limits.

use crate::base::diagnostic::Diagnostic;
use crate::base::place::Place;
use crate::base::progress::Report;
use crate::budget::{Budget, Overflow, Remedy};
use crate::error::CompileError;
use crate::options::Options;
use crate::origins::Origins;
use crate::passes::engine;
use crate::scene::textures::WadUse;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::{Resource, Target, Usage};

/// A compiled map.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// The level.
    pub bsp: Bsp,
    /// Its use of each limit of [`Options::target`]; empty without one.
    pub usage: Vec<Usage>,
    /// What spends the limits that are nearly used up, and those that [`Options::budget`] asks for.
    pub budget: Budget,
    /// The text of a `.prt`, if [`Options::portal_file`] asks for one.
    pub portal_file: Option<String>,
    /// What each WAD gave, in the order of the list; empty if none was read.
    pub wad_use: Vec<WadUse>,
    /// How many faces give off light, if the level has been lit.
    pub emitting_faces: Option<usize>,
    /// Where its parts are in the map.
    pub origins: Origins,
    /// What [`Options::fit`] has done.
    pub remedies: Vec<Remedy>,
}

impl Compiled {
    /// For a level whose geometry was not built here, so that only its light can be accounted for.
    pub(crate) fn of(bsp: Bsp, options: &Options) -> Self {
        let usage = usage_of(&bsp, options);
        let has_much_light =
            !options.keep_going && tight(&usage).any(|resource| resource == Resource::LightBytes);
        Self {
            budget: if has_much_light {
                Budget::of_light(&bsp)
            } else {
                Budget::default()
            },
            portal_file: None,
            wad_use: Vec::new(),
            emitting_faces: None,
            origins: Origins::default(),
            remedies: Vec::new(),
            bsp,
            usage,
        }
    }

    /// Fails past a fatal limit, and warns past a safe one.
    pub(crate) fn within_limits(
        self,
        options: &Options,
        report: Report,
    ) -> Result<Self, CompileError> {
        if options.keep_going {
            return Ok(self);
        }
        let exceeded: Vec<Usage> = self.usage.iter().copied().filter(Usage::is_fatal).collect();
        if !exceeded.is_empty() {
            let as_bsp2 = self.bsp.usage(Target::Xash3dBsp2);
            return Err(CompileError::Limit(Box::new(Overflow {
                would_fit_bsp2: !as_bsp2.iter().any(Usage::is_fatal),
                exceeded,
                budget: self.budget,
                in_spite_of: self.remedies,
                would_fit_by: Vec::new(),
            })));
        }
        let target = options.target.unwrap_or_default().loading(self.bsp.format);
        for problem in self
            .usage
            .iter()
            .filter_map(|usage| engine::unsafe_use(usage, target))
        {
            report.warn(Diagnostic::new(Place::default(), problem));
        }
        Ok(self)
    }
}

pub fn usage_of(bsp: &Bsp, options: &Options) -> Vec<Usage> {
    let usage = options.target.map(|target| bsp.usage(target));
    usage.unwrap_or_default()
}

/// The resources that are nearly used up.
pub fn tight(usage: &[Usage]) -> impl Iterator<Item = Resource> + '_ {
    let tight = usage.iter().filter(|usage| usage.is_tight());
    tight.map(|usage| usage.resource)
}
