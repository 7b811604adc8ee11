//! `info_hullshape`: solids that stand in for a hull's box.

use super::brush::Draft;
use super::keys::Source;
use super::marks::Marks;
use super::material::Substance;
use super::shape::Shape;
use crate::base::diagnostic::{Diagnostic, Problem};
use crate::base::findings::Findings;
use farlands_goldsrc::printable;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct HullShapes<'m> {
    /// Each mirrored through its origin, ready to be added to a brush. `None` collides with nothing.
    pub shapes: Vec<Option<Shape>>,
    /// `None` is a disabled shape, which means the box.
    by_name: BTreeMap<&'m [u8], Option<usize>>,
    defaults: [Option<usize>; 3],
}

impl<'m> HullShapes<'m> {
    pub fn add(
        &mut self,
        source: Source<'m>,
        drafts: &[Draft],
        findings: &mut Findings,
    ) -> Result<(), Diagnostic> {
        let keys = &source.entity.keys;
        let origin = Marks::of(source, drafts, findings)
            .origin
            .unwrap_or_default();
        let bodies = drafts
            .iter()
            .filter(|draft| draft.substance != Ok(Substance::Origin));
        let mut bodies = bodies.filter_map(|draft| draft.shape.clone());
        let mut shape = bodies.next();
        if bodies.next().is_some() {
            return Err(Diagnostic::new(
                source.place(),
                Problem::SeveralShapeBrushes,
            ));
        }
        shape
            .iter_mut()
            .for_each(|shape| shape.transform(-1.0, origin));
        let index = (keys.integer("disabled") == 0).then(|| {
            self.shapes.push(shape);
            self.shapes.len() - 1
        });
        if let Some(name) = keys.get("targetname") {
            self.by_name.insert(name, index);
        }
        for (hull, default) in (1..).zip(&mut self.defaults) {
            if keys.integer("defaulthulls") >> hull & 1 == 1 {
                *default = index;
            }
        }
        Ok(())
    }

    /// The shapes that an entity's brushes are expanded by.
    pub fn chosen_by(&self, source: Source) -> Result<[Option<usize>; 3], Diagnostic> {
        let mut chosen = self.defaults;
        for (key, shape) in ["zhlt_hull1", "zhlt_hull2", "zhlt_hull3"]
            .into_iter()
            .zip(&mut chosen)
        {
            if let Some(name) = source.entity.keys.get(key) {
                *shape = *self
                    .by_name
                    .get(name)
                    .ok_or_else(|| source.bad_value(key, self.allowed_names()))?;
            }
        }
        Ok(chosen)
    }

    fn allowed_names(&self) -> String {
        let names: Vec<String> = self
            .by_name
            .keys()
            .take(20)
            .map(|name| printable(name))
            .collect();
        let known = if names.is_empty() {
            "none".into()
        } else {
            names.join(", ")
        };
        format!("the targetname of an info_hullshape (this map has {known})")
    }
}
