//! Gives a finished level the entities of an `.ent` file.

use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use crate::scene::keys::Source;
use crate::scene::pairs;
use farlands_goldsrc::Entity;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::limits::Target;
use farlands_goldsrc::map::EntityText;
use rustc_hash::FxHashSet;

/// Those that the level has already pass as they are: their play may rest on what a check would mend.
pub fn import(
    bsp: &mut Bsp,
    written: &[EntityText],
    target: Option<Target>,
    findings: &mut Findings,
) {
    let known: FxHashSet<&Entity> = bsp.entities.iter().collect();
    let mut entities = Vec::new();
    for (index, text) in written.iter().enumerate() {
        let entity = text.settled();
        let source = Source {
            index,
            entity: &entity,
        };
        if index == 0 && !source.is("worldspawn") {
            findings.error(Diagnostic::new(source.place(), Problem::NoWorld));
        }
        if known.contains(&text.keys) {
            entities.push(text.keys.clone());
            continue;
        }
        pairs::report_repairs(source, findings);
        findings.keep(source.origin());
        let mut keys = entity.keys.clone();
        let is_brush = keys.get("model").is_some_and(|name| name.starts_with(b"*"));
        let count = bsp.models.len();
        if is_brush
            && !keys
                .brush_model()
                .is_some_and(|own| (1..count).contains(&own))
        {
            let allowed = match count {
                1 => "a file, as this BSP has no brush models".into(),
                _ => format!("one of this BSP's models, from *1 to *{}", count - 1),
            };
            findings.error(source.bad_value("model", allowed));
        }
        pairs::make_readable(source, &mut keys, target, findings);
        entities.push(keys);
    }
    bsp.entities = entities;
}
