//! The overlays that are on, and what they say in words.

use super::opener::Opened;
use crate::commands::play::arguments::Play;
use crate::report::findings::{Counts, sentence};
use farlands_compile::coordinates;
use farlands_goldsrc::bsp::Bsp;
use farlands_goldsrc::{Decor, printable};
use farlands_load::{Level, PlacedFinding};
use farlands_release::{Links, Role, Severity};
use farlands_sim::{DVec3, Universe};
use farlands_view::{Aim, Bench, Corner, Label, Notes, Overlay, Panel, Scene, Sketch};
use std::collections::BTreeSet;
use std::sync::Arc;

/// Lines for one site. A name may be both asked for and had by hundreds.
const MOST_LINKS: usize = 20_000;

#[derive(Default)]
pub struct Overlays {
    shown: BTreeSet<Overlay>,
    /// A site, and a place in it.
    frozen: Option<(u16, DVec3)>,
    /// The site that the eye was last in or nearest to, and its place there.
    eye: Option<(u16, DVec3)>,
    /// One of each for each site.
    benches: Vec<Bench>,
    levels: Vec<Level>,
    decor: Vec<Arc<Decor>>,
    findings: Vec<PlacedFinding>,
    /// The finding that was last gone to.
    visited: Option<usize>,
}

/// What the overlays add to one picture.
#[derive(Default)]
pub struct Extras {
    pub sketches: Vec<Arc<Sketch>>,
    pub panels: Vec<Panel>,
    labels: Vec<Label>,
}

fn named(words: &[String]) -> impl Iterator<Item = Overlay> + '_ {
    Overlay::ALL.iter().copied().filter(|overlay| {
        let is_in_all = overlay.hull().is_none() && *overlay != Overlay::Wireframe;
        let is_it = |word: &String| {
            word.eq_ignore_ascii_case(overlay.name())
                || (word.eq_ignore_ascii_case("all") && is_in_all)
        };
        words.iter().any(is_it)
    })
}

fn links(bsp: &Bsp) -> Vec<([usize; 2], [u8; 3])> {
    let links = Links::new(&bsp.entities);
    let lines = links.all().iter().flat_map(|link| {
        let colour = match link.role {
            Role::Fires => [255, 240, 60],
            Role::Kills => [255, 90, 60],
            Role::Master => [255, 90, 255],
            Role::Path => [60, 220, 255],
            _ => [255; 3],
        };
        links
            .named(link.name)
            .iter()
            .map(move |&to| ([link.from, to], colour))
    });
    lines.take(MOST_LINKS).collect()
}

/// What is wrong, without the cure.
fn cause(finding: &PlacedFinding) -> String {
    let class = finding
        .place
        .entity
        .as_ref()
        .map(|(_, class)| format!("{class}: "));
    class.unwrap_or_default()
        + finding
            .message
            .rsplit_once("; ")
            .map_or(&finding.message[..], |own| own.0)
}

impl Overlays {
    /// `is_bench` is for the window of a lone map.
    pub fn new(arguments: &Play, is_bench: bool) -> Self {
        let mut overlays = Self {
            frozen: arguments.freeze_pvs.map(|point| (0, point.into())),
            ..Self::default()
        };
        overlays.shown.insert(Overlay::Models);
        (overlays.shown).extend(
            [Overlay::Entities, Overlay::Findings]
                .into_iter()
                .filter(|_| is_bench),
        );
        let hidden: Vec<Overlay> = named(&arguments.hide).collect();
        overlays.shown.retain(|own| !hidden.contains(own));
        // So that `--show all --hide links` and `--hide all --show links` both do as they say.
        let is_by_name = |own: &Overlay| {
            arguments
                .show
                .iter()
                .any(|word| word.eq_ignore_ascii_case(own.name()))
        };
        (overlays.shown)
            .extend(named(&arguments.show).filter(|own| is_by_name(own) || !hidden.contains(own)));
        overlays
    }

    /// Goes over to a new universe, and to what is known of it if it was opened here.
    pub fn adopt(&mut self, universe: &Universe, opened: Option<&Opened>) {
        let world = opened.map(|own| &own.world);
        self.levels = world.map(|own| own.levels.clone()).unwrap_or_default();
        self.decor = world.map(|own| own.decor.clone()).unwrap_or_default();
        self.findings = opened.map(|own| own.findings.clone()).unwrap_or_default();
        self.visited = None;
        let placed = |own: &PlacedFinding| {
            Some((own.position()?, cause(own), own.severity == Severity::Fault))
        };
        let sites = universe.plan().sites.iter().enumerate();
        let benches = sites.map(|(index, site)| {
            let (mut notes, level) = (Notes::default(), self.levels.get(index));
            notes.links = links(&site.bsp);
            notes.findings = self.findings.iter().filter_map(placed).collect();
            notes.clips = level
                .filter(|own| own.map.is_some())
                .map(|own| own.origins.clips.clone());
            notes.decor = self.decor.get(index).cloned().unwrap_or_default();
            Bench::new(index as u16, site.bsp.clone(), notes)
        });
        self.benches = benches.collect();
    }

    pub fn toggle(&mut self, overlay: Overlay) {
        if !self.shown.remove(&overlay) {
            // One hull would hide another.
            (self.shown).retain(|own| own.hull().is_none() || overlay.hull().is_none());
            self.shown.insert(overlay);
        }
    }

    pub fn toggle_pvs(&mut self) {
        self.frozen = self.eye.filter(|_| self.frozen.is_none());
    }

    /// The place of the next finding that has one, in map units.
    pub fn next_finding(&mut self) -> Option<DVec3> {
        let (count, first) = (self.findings.len(), self.visited.map_or(0, |last| last + 1));
        let mut numbers = (first..first + count).map(|number| number % count);
        self.visited = numbers.find(|&number| self.findings[number].position().is_some());
        self.shown.insert(Overlay::Findings);
        self.findings[self.visited?].position()
    }

    /// For the window's title: those that are on, each after a comma.
    pub fn words(&self) -> String {
        let word = |overlay: &Overlay| match overlay.hull() {
            Some(hull) => format!(", hull {hull}"),
            None => format!(", {}", overlay.name()),
        };
        let words = self
            .shown
            .iter()
            .filter(|&&own| own != Overlay::Models)
            .map(word);
        words
            .chain(self.frozen.map(|_| ", PVS frozen".into()))
            .collect()
    }

    /// For a scene that has its eye and its doors.
    pub fn extras(&mut self, scene: &Scene, size: [u32; 2]) -> Extras {
        let (mut scene, mut extras, mut lines) = (scene.clone(), Extras::default(), Vec::new());
        scene.frozen_pvs = self.frozen;
        let eyes = (0..)
            .zip(&self.benches)
            .filter_map(|(site, bench)| Some((site, bench.eye(&scene)?)));
        self.eye = eyes
            .min_by(|a, b| a.1.1.total_cmp(&b.1.1))
            .map(|(site, (eye, _))| (site, eye));
        let hulls: BTreeSet<Overlay> = self
            .shown
            .iter()
            .copied()
            .filter(|own| own.hull().is_some())
            .collect();
        for (site, bench) in self.benches.iter_mut().enumerate() {
            let is_here = self.eye.is_some_and(|(own, _)| usize::from(own) == site);
            let shown = if is_here { &self.shown } else { &hulls };
            if shown.iter().all(|&own| own == Overlay::Models) {
                continue;
            }
            let marks = bench.marks(&scene, size, shown);
            extras.sketches.extend(marks.sketches);
            extras.labels.extend(marks.labels);
            lines.extend(marks.wpoly.map(|own| {
                format!(
                    "wpoly: {} in view, {} all round",
                    own.in_view, own.all_round
                )
            }));
            let bsp = &scene.moment.universe().plan().sites[site].bsp;
            lines.extend(marks.aim.map(|aim| aimed(aim, bsp, self.levels.get(site))));
        }
        lines.extend(
            self.frozen
                .map(|(_, point)| format!("PVS frozen at {}", coordinates(point.round()))),
        );
        lines.extend(
            self.verdict()
                .filter(|_| self.shown.contains(&Overlay::Findings)),
        );
        extras
            .panels
            .extend((!lines.is_empty()).then(|| Panel::new(Corner::TopRight, lines.join("\n"))));
        extras
    }

    /// The count of findings, with the one that was gone to, or else the first fault that is nowhere.
    fn verdict(&self) -> Option<String> {
        /// Letters, so that the panel leaves most of the picture free.
        const WIDTH: usize = 56;
        let mut faults = self
            .findings
            .iter()
            .filter(|own| own.severity == Severity::Fault);
        let chosen = self.visited.map(|number| &self.findings[number]);
        let chosen = chosen
            .or_else(|| faults.find(|own| own.position().is_none()))
            .map(|finding| {
                let line = Some(finding.place.line)
                    .filter(|&line| line > 0)
                    .map(|line| format!("line {line}: "));
                format!(
                    "\n{}",
                    Panel::wrap(&(line.unwrap_or_default() + &sentence(finding)), WIDTH)
                )
            });
        (!self.findings.is_empty())
            .then(|| Counts::of(&self.findings).words() + &chosen.unwrap_or_default())
    }

    /// Gives a scene what it needs beside the sketches and the panels.
    pub fn dress<'a>(&'a self, scene: &mut Scene<'a>, extras: &'a Extras) {
        (scene.decor, scene.labels, scene.frozen_pvs) = (&self.decor, &extras.labels, self.frozen);
        scene.hides_models = !self.shown.contains(&Overlay::Models);
    }
}

fn aimed(aim: Aim, bsp: &Bsp, level: Option<&Level>) -> String {
    let texture = bsp.texture_of(&bsp.faces[aim.face]);
    let texture = texture.map_or("no texture".into(), |own| printable(&own.name));
    let owner = match level.map(|level| level.place_of_face(aim.entity, aim.face)) {
        Some(place) if place.line > 0 => format!("{place}, line {}", place.line),
        Some(place) => place.to_string(),
        None => format!(
            "entity {} ({})",
            aim.entity,
            printable(bsp.entities[aim.entity].class())
        ),
    };
    format!("{texture} at {}\n{owner}", coordinates(aim.point.round()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_flags_have_the_name_of_every_overlay() {
        let names: Vec<&str> = Overlay::ALL.iter().map(|own| own.name()).collect();
        assert_eq!(crate::commands::play::arguments::OVERLAYS[1..], names);
    }
}
