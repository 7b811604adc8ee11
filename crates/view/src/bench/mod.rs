//! What a mapper sees over a map: the entities and brushes that the game hides, and what vis draws.

mod fixed;
mod gauge;
mod overlay;
mod shapes;

pub use gauge::{Aim, Wpoly};
pub use overlay::Overlay;

use crate::label::Label;
use crate::list::Sight;
use crate::map::Frustum;
use crate::scene::Scene;
use crate::sketch::Sketch;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::geometry::{Bounds, Winding};
use farlands_goldsrc::{Contents, Decor, classes, printable};
use farlands_sim::{Frame, MAP_UNIT};
use gauge::Gauge;
use glam::{DQuat, DVec3};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Map units between which an entity has its label. A nearer one is the spawn that the player stands in.
const NEAREST_LABEL: f64 = 32.0;
const LABEL_REACH: f64 = 1024.0;
const FAULT: [u8; 4] = crate::text::ALERT;
const DOUBT: [u8; 4] = [110, 76, 0, 220];

/// A brush entity's index, its origin and how it is turned.
type Placed = (usize, DVec3, DQuat);

/// What is known of a level beside its BSP.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Notes {
    /// From an entity to one that it names, by their indices, and the sRGB of that line.
    pub links: Vec<([usize; 2], [u8; 3])>,
    /// Each a place in map units, what is wrong there, and whether that is sure.
    pub findings: Vec<(DVec3, String, bool)>,
    /// The sides of its CLIP brushes; `None` for a level whose source is not at hand.
    pub clips: Option<Vec<Winding>>,
    /// Its models and sprites, whose entities need no box.
    pub decor: Arc<Decor>,
}

/// What to add to a [`Scene`], and what has been measured in it.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Marks {
    /// For [`Scene::sketches`].
    pub sketches: Vec<Arc<Sketch>>,
    /// For [`Scene::labels`].
    pub labels: Vec<Label>,
    /// With [`Overlay::Wpoly`].
    pub wpoly: Option<Wpoly>,
    /// With [`Overlay::Aim`], if there is a face in the middle of the picture.
    pub aim: Option<Aim>,
}

/// The overlays of one site. Each is worked out when it is first shown.
pub struct Bench {
    site: u16,
    bsp: Arc<Bsp>,
    notes: Notes,
    /// By overlay, and by whether models are shown beside it.
    fixed: BTreeMap<(Overlay, bool), Vec<fixed::Piece>>,
    /// By model and hull.
    hulls: BTreeMap<(usize, usize), Vec<Winding>>,
    /// The brush entities' part of a hull, with its number and their places.
    movers: Option<(usize, Vec<Placed>, Arc<Sketch>)>,
    gauge: Option<Gauge>,
}

impl Bench {
    /// For a site of a universe, and its level.
    pub fn new(site: u16, bsp: Arc<Bsp>, notes: Notes) -> Self {
        Self {
            site,
            bsp,
            notes,
            fixed: BTreeMap::new(),
            hulls: BTreeMap::new(),
            movers: None,
            gauge: None,
        }
    }

    /// A scene's eye in the site's map units, and how many of those it lies outside the site's box.
    pub fn eye(&self, scene: &Scene) -> Option<(DVec3, f64)> {
        let eye = Sight::new(scene, [1; 2])
            .placing(Frame::Site(self.site))?
            .eye()
            / MAP_UNIT;
        let Bounds { min, max } = Bounds::of(self.bsp.models[0].bounds.map(|own| own.as_dvec3()));
        Some((eye, eye.distance(eye.max(min).min(max))))
    }

    /// For a picture of some pixels across and down.
    pub fn marks(&mut self, scene: &Scene, size: [u32; 2], shown: &BTreeSet<Overlay>) -> Marks {
        let (sight, mut marks) = (Sight::new(scene, size), Marks::default());
        let Some(placing) = sight.placing(Frame::Site(self.site)) else {
            return marks;
        };
        let (frustum, site) = (Frustum::new(&sight, &placing), usize::from(self.site));
        let doors = scene.doors.get(site).map_or(&[][..], Vec::as_slice);
        let placed: Vec<Placed> = scene
            .moment
            .universe()
            .brush_entities(site, doors)
            .collect();
        for &overlay in shown {
            let has_models = overlay == Overlay::Entities && shown.contains(&Overlay::Models);
            let build = || fixed::sketches(overlay, self.site, &self.bsp, &self.notes, has_models);
            let fixed = self
                .fixed
                .entry((overlay, has_models))
                .or_insert_with(build);
            let outside =
                (fixed.iter()).filter(|(_, bounds)| !bounds.touches(&Bounds::of([frustum.eye])));
            marks.sketches.extend(outside.map(|own| own.0.clone()));
            marks
                .sketches
                .extend(overlay.hull().map(|hull| self.movers(hull, &placed)));
        }
        if [Overlay::Links, Overlay::Wireframe, Overlay::Wpoly]
            .iter()
            .any(|own| shown.contains(own))
        {
            let frozen = scene.frozen_pvs.filter(|&(site, _)| site == self.site);
            let gauge = self
                .gauge
                .get_or_insert_with(|| Gauge::new(self.site, self.bsp.clone()));
            gauge.enter(frozen.map_or(frustum.eye, |own| own.1));
            if shown.contains(&Overlay::Links) {
                marks
                    .sketches
                    .extend_from_slice(gauge.links(&self.notes.links));
            }
            if shown.contains(&Overlay::Wireframe) {
                marks.sketches.extend(gauge.wireframe(&placed));
            }
            marks.wpoly = shown
                .contains(&Overlay::Wpoly)
                .then(|| gauge.wpoly(&frustum));
        }
        if shown.contains(&Overlay::Aim) {
            let ahead = placing.rotation.inverse() * DVec3::X;
            let aimed = gauge::aim(self.site, &self.bsp, &placed, frustum.eye, ahead);
            marks.aim = aimed.as_ref().map(|own| own.0);
            marks.sketches.extend(aimed.map(|own| own.1.into()));
        }
        marks.labels = self.labels(&frustum, shown);
        marks
    }

    /// What the brush entities that stop a player add to a hull, where they are now.
    fn movers(&mut self, hull: usize, placed: &[Placed]) -> Arc<Sketch> {
        self.movers
            .take_if(|(own, then, _)| *own != hull || then != placed);
        let (bsp, hulls) = (&self.bsp, &mut self.hulls);
        let (.., sketch) = self.movers.get_or_insert_with(|| {
            let mut sketch = Sketch::in_site(self.site, fixed::HULL_COLOURS[hull - 1]);
            for &(index, origin, rotation) in placed {
                let entity = &bsp.entities[index];
                // What a mod's own class does is not known, so its hull is shown.
                let is_unknown =
                    classes::provenance(entity.class()).is_none() && !classes::is_unseen(entity);
                if let Some(model) = entity
                    .brush_model()
                    .filter(|_| classes::is_solid(entity) || is_unknown)
                {
                    let surface =
                        || shapes::surface(bsp, model, hull, |own| own == Contents::SOLID);
                    let polygons = hulls.entry((model, hull)).or_insert_with(surface);
                    shapes::add_placed(&mut sketch, polygons, origin, rotation);
                }
            }
            (hull, placed.into(), sketch.into())
        });
        sketch.clone()
    }

    /// Findings first, and each kind from near to far.
    fn labels(&self, frustum: &Frustum, shown: &BTreeSet<Overlay>) -> Vec<Label> {
        let label =
            |point: DVec3, text: &str| Label::new(Frame::Site(self.site), point * MAP_UNIT, text);
        let is_in_view = |point: DVec3| frustum.span(&Bounds::of([point])).is_some();
        let mut ranked: Vec<(u8, f64, Label)> = Vec::new();
        for (point, text, is_fault) in self
            .notes
            .findings
            .iter()
            .filter(|_| shown.contains(&Overlay::Findings))
        {
            let distance = point.distance(frustum.eye);
            if is_in_view(*point)
                && (distance < LABEL_REACH || self.is_in_sight(frustum.eye, *point))
            {
                let ground = if *is_fault { FAULT } else { DOUBT };
                ranked.push((
                    u8::from(!is_fault),
                    distance,
                    Label {
                        ground,
                        ..label(*point, text)
                    },
                ));
            }
        }
        for entity in self.bsp.entities.iter().skip(1) {
            let is_hidden = entity.brush_model().is_some() && classes::is_invisible(entity);
            let (overlay, name) = (
                if is_hidden {
                    Overlay::Triggers
                } else {
                    Overlay::Entities
                },
                entity.get("targetname"),
            );
            if !shown.contains(&overlay)
                || (classes::is_scenery(entity) && name.is_none() && !is_hidden)
            {
                continue;
            }
            let top = shapes::box_of(entity).map(|own| own.centre().with_z(own.max.z));
            let Some(centre) = self.bsp.position_of(entity) else {
                continue;
            };
            let (point, distance) = (top.unwrap_or(centre), centre.distance(frustum.eye));
            let is_seen = || {
                [point, centre]
                    .iter()
                    .any(|&own| self.is_in_sight(frustum.eye, own))
            };
            if (NEAREST_LABEL..LABEL_REACH).contains(&distance) && is_in_view(point) && is_seen() {
                let name = name.map(|name| format!(" \"{}\"", printable(name)));
                let text = printable(entity.class()) + &name.unwrap_or_default();
                ranked.push((2, distance, label(point, &text)));
            }
        }
        ranked.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        ranked.into_iter().map(|(.., label)| label).collect()
    }

    /// Whether no face of the world is between an eye and the near side of something small.
    fn is_in_sight(&self, eye: DVec3, point: DVec3) -> bool {
        self.bsp
            .face_along(0, eye, point.move_towards(eye, 12.0))
            .is_none()
    }
}
