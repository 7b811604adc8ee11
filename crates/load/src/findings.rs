//! All that is wrong with a level, each thing at its place in the mapper's own file.

use crate::game::GameFolders;
use crate::level::Level;
use farlands_compile::{Diagnostic, Place, Problem};
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::{DVec3, printable};
use farlands_release::{Fgd, Finding, Game, Rule, Severity};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Choices for [`Level::check`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct CheckOptions {
    /// The engine whose limits apply.
    pub target: Target,
    /// The game's classes.
    pub fgd: Option<Arc<Fgd>>,
    /// The mod that must have the map's files. Without it none is looked for.
    pub mod_folder: Option<PathBuf>,
    /// Whether a leak is only a doubt.
    pub allow_leaks: bool,
}

/// A finding of a check or of the compiler. Its text is safe to print.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PlacedFinding {
    /// How sure it is.
    pub severity: Severity,
    /// Its kind.
    pub rule: Rule,
    /// In the file that was named: the source's line and numbers, or the BSP's.
    pub place: Place,
    /// The key that it is about.
    pub key: Option<String>,
    /// Its cause and its cure.
    pub message: String,
}

impl PlacedFinding {
    /// Where it is in the level, in map units.
    pub fn position(&self) -> Option<DVec3> {
        self.place.position.map(|point| point.as_dvec3())
    }
}

/// What [`farlands_release::check`] finds in a BSP that is, or will be, at a path.
pub fn check_bsp(bsp: &Bsp, path: &Path, options: &CheckOptions, is_fresh: bool) -> Vec<Finding> {
    let game =
        (options.mod_folder.as_deref()).map(|folder| GameFolders::new(Some(folder), &[path]));
    let mut own = farlands_release::Options::default();
    (own.target, own.fgd, own.is_fresh) = (options.target, options.fgd.as_deref(), is_fresh);
    own.game = game.as_ref().map(|game| game as &dyn Game);
    farlands_release::check(bsp, &own)
}

impl Level {
    /// What the compiler has said of its source, and what a check finds. Faults come first.
    pub fn check(&self, options: &CheckOptions) -> Vec<PlacedFinding> {
        let errors = self
            .errors
            .iter()
            .map(|own| self.of_compiler(own, Severity::Fault));
        let warnings = self.warnings.iter().filter_map(|own| {
            let severity = match own.problem {
                Problem::AllowedLeak(_) if !options.allow_leaks => Severity::Fault,
                // The check has these too, or they follow from a leak.
                Problem::StuckSpawn(_) | Problem::BuriedLight | Problem::NoVisForLeak => {
                    return None;
                }
                _ => Severity::Doubt,
            };
            Some(self.of_compiler(own, severity))
        });
        let found = check_bsp(&self.bsp, &self.path, options, self.map.is_some());
        let found = found.into_iter().map(|own| self.placed(own));
        let mut all: Vec<PlacedFinding> = errors.chain(warnings).chain(found).collect();
        all.sort_by_key(|own| {
            (
                own.severity,
                own.place.entity.as_ref().map(|own| own.0),
                own.place.line,
            )
        });
        all
    }

    /// The place of one of the BSP's entities, and of one of its keys if that is not empty.
    pub fn place_of(&self, entity: usize, key: &[u8]) -> Place {
        let (mut place, keys) = (Place::default(), self.bsp.entities.get(entity));
        let number = self.origins.entities.get(entity).copied();
        let source = number.and_then(|number| self.map.as_ref()?.entities.get(number));
        let class = source
            .map(|own| &own.keys)
            .or(keys)
            .map(|own| printable(own.class()));
        place.entity = class.map(|class| (number.unwrap_or(entity), class));
        place.line = source.map_or(0, |own| own.line_of(key));
        let position = keys
            .filter(|_| entity > 0)
            .and_then(|own| self.bsp.position_of(own));
        place.position = position.map(|point| point.round().as_ivec3());
        place
    }

    /// The place of one of the BSP's faces, which belongs to one of its entities.
    pub fn place_of_face(&self, entity: usize, face: usize) -> Place {
        let mut place = self.place_of(entity, b"");
        place.position = None;
        let source = self.origins.faces.get(face).and_then(|side| {
            let owner = self.map.as_ref()?.entities.get(side.entity as usize)?;
            let brush = owner.brushes.get(side.brush as usize)?;
            Some((side, owner, brush.sides.get(side.side as usize)?.line))
        });
        if let Some((side, owner, line)) = source {
            place.entity = Some((side.entity as usize, printable(owner.keys.class())));
            (place.brush, place.line) = (Some(side.brush), line);
        }
        place
    }

    fn placed(&self, finding: Finding) -> PlacedFinding {
        PlacedFinding {
            severity: finding.severity,
            rule: finding.rule,
            place: self.place_of(finding.entity, &finding.key),
            key: (!finding.key.is_empty()).then(|| printable(&finding.key)),
            message: finding.message,
        }
    }

    fn of_compiler(&self, diagnostic: &Diagnostic, severity: Severity) -> PlacedFinding {
        let mut place = diagnostic.place.clone();
        let number = place
            .entity
            .as_ref()
            .map(|own| own.0)
            .filter(|&own| own > 0);
        let source = number.and_then(|number| self.map.as_ref()?.entities.get(number));
        let position = || source?.position().map(|point| point.round().as_ivec3());
        place.position = place.position.or_else(position);
        PlacedFinding {
            severity,
            rule: Rule::Compile,
            place,
            key: None,
            message: match &diagnostic.problem {
                Problem::AllowedLeak(leak) => leak.to_string(),
                problem => problem.to_string(),
            },
        }
    }
}
