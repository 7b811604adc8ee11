//! Volumes that tell who comes and goes, and stop nothing.

use crate::entry::Entry;
use crate::id::{BodyId, Target};
use crate::motion::{Motion, Twist};
use crate::physics::{Rigid, comes_within};
use crate::probe::Probe;
use crate::sim::Sim;
use crate::units::TICK;
use glam::{DQuat, DVec3};
use parry3d_f64::math::Pose;
use parry3d_f64::query;
use serde::{Deserialize, Serialize};

/// A volume that a game looks into after each step. The game owns it, and saves it with serde.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sensor {
    probe: Probe,
    mount: Mount,
    /// By id.
    near: Vec<Sighting>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Mount {
    Place(Motion),
    Body(BodyId),
}

/// A body that is inside, or may be by the next tick.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Sighting {
    id: BodyId,
    /// Of its centre of mass, in the sensor's axes.
    at: DVec3,
    /// Metres a tick.
    pace: f64,
    is_inside: bool,
}

/// What a [`Sensor`] has seen a body do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crossing {
    /// It has come to touch the volume.
    Entered(BodyId),
    /// It no longer does, or has been removed.
    Left(BodyId),
}

impl Sensor {
    /// One that rests in a motion's frame, at its position and with its rotation.
    pub fn at(probe: Probe, mut place: Motion) -> Self {
        (place.velocity, place.spin) = (DVec3::ZERO, DVec3::ZERO);
        Self::new(probe, Mount::Place(place))
    }

    /// One that moves with a body, which it does not see.
    pub fn on(probe: Probe, body: BodyId) -> Self {
        Self::new(probe, Mount::Body(body))
    }

    fn new(probe: Probe, mount: Mount) -> Self {
        let near = Vec::new();
        Self { probe, mount, near }
    }

    /// Those that it held at the last [`Sensor::update`], by id.
    pub fn inside(&self) -> impl Iterator<Item = BodyId> {
        self.near
            .iter()
            .filter(|own| own.is_inside)
            .map(|own| own.id)
    }

    /// What has happened since the last call, which should be a tick ago. A body that has flown right
    /// through has entered and left. Call it after a step, and before adding bodies.
    pub fn update(&mut self, sim: &Sim) -> Vec<Crossing> {
        let (place, bearer) = match self.mount {
            Mount::Place(place) => (Some(place), None),
            Mount::Body(id) => (sim.body(id).map(|body| body.motion), Some(id)),
        };
        let (before, mut crossings) = (std::mem::take(&mut self.near), Vec::new());
        let mut seen: Option<Motion> = None;
        for entry in sim
            .state
            .entries
            .iter()
            .filter(|own| Some(own.id) != bearer)
        {
            let frame = entry.body.motion.frame;
            if seen.is_none_or(|seen| seen.frame != frame) {
                seen = place.and_then(|place| sim.now().convert(&place, frame).ok());
            }
            let last = before.binary_search_by_key(&entry.id, |own| own.id).ok();
            let last = last.map(|index| before[index]);
            let Some((now, has_passed)) = seen.and_then(|seen| self.sight(entry, &seen, last))
            else {
                continue;
            };
            if !last.is_some_and(|last| last.is_inside) && (now.is_inside || has_passed) {
                crossings.push(Crossing::Entered(entry.id));
                crossings.extend((!now.is_inside).then_some(Crossing::Left(entry.id)));
            }
            self.near.push(now);
        }
        let is_inside = |id| {
            let index = self.near.binary_search_by_key(&id, |own| own.id);
            index.is_ok_and(|index| self.near[index].is_inside)
        };
        let gone = before
            .iter()
            .filter(|own| own.is_inside && !is_inside(own.id));
        crossings.extend(gone.map(|own| Crossing::Left(own.id)));
        crossings
    }

    /// With whether it has met the volume on its way. `own` is in the body's frame.
    fn sight(
        &self,
        entry: &Entry,
        own: &Motion,
        last: Option<Sighting>,
    ) -> Option<(Sighting, bool)> {
        let (motion, collider, back) =
            (&entry.body.motion, entry.collider(), own.rotation.inverse());
        let (arm, rotation) = (
            DVec3::from(motion.position - own.position),
            entry.body.solid_rotation(motion),
        );
        let at = back * (arm + rotation * collider.centre);
        let step = back * (motion.velocity - own.twist().at(arm)) * TICK;
        let (from, reach) = (
            last.map_or(at - step, |last| last.at),
            collider.radius + self.probe.collider.reach(),
        );
        if !comes_within(from, at - from, reach) && !comes_within(at, step, reach) {
            return None;
        }
        let (pose, volume) = (
            Pose::from_parts(at, back * rotation),
            self.probe.pose(DVec3::ZERO, DQuat::IDENTITY),
        );
        let is_inside = collider.parts.iter().any(|part| {
            self.probe.collider.parts.iter().any(|own| {
                query::distance(
                    &(pose * part.pose),
                    &*part.shape,
                    &(volume * own.pose),
                    &*own.shape,
                )
                .is_ok_and(|own| own.distance <= 0.0)
            })
        });
        let rigid = Rigid {
            collider: Some(&self.probe.collider),
            ..Rigid::point(
                Target::Body(entry.id),
                volume.translation,
                DQuat::IDENTITY,
                Twist::ZERO,
            )
        };
        let start = Pose::from_parts(from, pose.rotation);
        // A sweep stops just short of the surface, so a body that ends there has not passed.
        let is_teleport =
            at.distance(from) > 2.0 * last.map_or(0.0, |own| own.pace).max(step.length()) + 1.0;
        let has_passed = !is_inside
            && !is_teleport
            && (rigid.sweep((&collider.parts, &start), at - from))
                .is_some_and(|(part, _)| (1.0 - part) * at.distance(from) > 0.01);
        let (id, pace) = (entry.id, step.length());
        Some((
            Sighting {
                id,
                at,
                pace,
                is_inside,
            },
            has_passed,
        ))
    }
}
