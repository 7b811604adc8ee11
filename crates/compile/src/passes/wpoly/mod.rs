//! How many faces an engine may draw in a frame, which `r_speeds` calls wpoly.

mod eyes;

use farlands_goldsrc::bsp::{Bsp, Tally};
use farlands_goldsrc::printable;
use glam::DVec3;
use std::cmp::Reverse;

const PLACES: usize = 10;
/// Map units. Eyes that are nearer than this to a worse one are in the same place.
const APART: f64 = 256.0;
/// Degrees between the directions that are tried for the fullest view.
const TURN: usize = 15;

/// What a level draws from where players stand.
///
/// A count is of the faces that vis shows and that look towards the eye, in every direction at
/// once, with doors and the like where the map has them. No frame from there draws more.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wpoly {
    /// Over the level's floors, by area.
    pub mean: f64,
    /// How many eyes were counted from.
    pub eyes: usize,
    /// Up to ten places that lie apart, and at least one. The worst is first.
    pub worst: Vec<Viewpoint>,
}

/// What is drawn for one eye.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// In whole map units.
    pub eye: DVec3,
    /// Degrees anticlockwise from +x, in which most of the faces lie.
    pub yaw: f64,
    /// Of the world and of brush entities.
    pub faces: usize,
    /// The brush entities that add any, with the one that adds most first.
    pub entities: Vec<DrawnEntity>,
}

/// A brush entity's part in a [`Viewpoint`]. Its text is safe to print.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawnEntity {
    /// Its `classname`.
    pub class: String,
    /// Its `targetname`.
    pub name: Option<String>,
    /// Its brush model's number.
    pub model: usize,
    /// The middle of its brushes.
    pub position: DVec3,
    /// How many of its faces are drawn.
    pub faces: usize,
}

impl Wpoly {
    /// Of any level that has passed [`Bsp::validate`]. It is `None` if there is no room for an eye.
    pub fn of(bsp: &Bsp) -> Option<Self> {
        let (mut eyes, mut tally) = (eyes::of(bsp), Tally::new(bsp));
        // Eyes with one row then follow one another, and it is read once.
        eyes.sort_by_key(|eye| bsp.leaves[eye.leaf].visibility);
        let mut count = |eye: &eyes::Eye| {
            tally.enter(bsp, eye.leaf);
            tally.count(bsp, eye.at)
        };
        let mut counts: Vec<_> = eyes.iter().map(|eye| (eye, count(eye))).collect();
        let area: f64 = eyes.iter().map(|eye| eye.area).sum();
        let mean = counts
            .iter()
            .map(|(eye, faces)| eye.area * *faces as f64)
            .sum::<f64>()
            / area;
        counts.sort_by_key(|&(_, faces)| Reverse(faces));
        let mut worst: Vec<Viewpoint> = Vec::new();
        for (eye, faces) in counts {
            if worst.len() < PLACES
                && worst
                    .iter()
                    .all(|place| place.eye.distance(eye.at) >= APART)
            {
                worst.push(Viewpoint::new(bsp, &mut tally, eye, faces));
            }
        }
        (!worst.is_empty()).then_some(Self {
            mean,
            eyes: eyes.len(),
            worst,
        })
    }
}

impl Viewpoint {
    fn new(bsp: &Bsp, tally: &mut Tally, eye: &eyes::Eye, faces: usize) -> Self {
        let (mut entities, mut bearings) = (Vec::new(), [0_usize; 360 / TURN]);
        tally.enter(bsp, eye.leaf);
        for body in tally.shown() {
            let drawn: Vec<u32> = tally.facing(bsp, body, eye.at).collect();
            for &face in &drawn {
                let corner = bsp
                    .corners(&bsp.faces[face as usize])
                    .next()
                    .unwrap_or_default();
                let towards = body.origin + corner.as_dvec3() - eye.at;
                let degrees = towards.y.atan2(towards.x).to_degrees() + 360.0;
                bearings[degrees as usize % 360 / TURN] += 1;
            }
            if body.model > 0 && !drawn.is_empty() {
                let entity = &bsp.entities[body.entity];
                entities.push(DrawnEntity {
                    class: printable(entity.class()),
                    name: entity.get("targetname").map(printable),
                    model: body.model,
                    position: body.bounds.centre(),
                    faces: drawn.len(),
                });
            }
        }
        entities.sort_by_key(|entity| Reverse(entity.faces));
        let in_view = |yaw: &usize| -> usize {
            let first = (yaw + 360 - 45) / TURN;
            (first..first + 90 / TURN)
                .map(|step| bearings[step % bearings.len()])
                .sum()
        };
        let yaw = (0..360).step_by(TURN).max_by_key(in_view).unwrap_or(0);
        Self {
            eye: eye.at,
            yaw: yaw as f64,
            faces,
            entities,
        }
    }
}
