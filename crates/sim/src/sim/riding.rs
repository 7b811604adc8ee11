//! Getting into vehicles and ships, and out.

use super::State;
use crate::body::Kind;
use crate::input::Input;
use crate::level::Hull;
use crate::math::{local, with_up};
use crate::motion::{Frame, Motion};
use crate::plan::Craft;
use crate::surroundings::{Footing, Surroundings};
use crate::units::{HALF_HEIGHT, MAP_UNIT};
use glam::DVec3;

/// Metres from a craft's box within which a walker can get in.
const ARMS_REACH: f64 = 2.5;

impl State {
    /// The walkers who press [`Input::activate`] anew in this tick.
    pub(super) fn activators(&self) -> Vec<usize> {
        let presses = |&index: &usize| {
            let entry = &self.movers[index];
            entry.input.activate
                && entry
                    .body
                    .walker()
                    .is_some_and(|walker| !walker.is_activating)
        };
        (0..self.movers.len()).filter(presses).collect()
    }

    fn partner(&self, index: usize) -> Option<usize> {
        self.index_of(match &self.movers[index].body.kind {
            Kind::Walker(walker) => walker.riding?,
            Kind::Craft(chassis) => chassis.driver?,
            Kind::Prop(_) => return None,
        })
    }

    /// Each walker who sits in a craft, with that craft.
    fn rides(&self) -> Vec<[usize; 2]> {
        let riders =
            (0..self.movers.len()).filter(|&index| self.movers[index].body.walker().is_some());
        riders
            .filter_map(|rider| Some([rider, self.partner(rider)?]))
            .collect()
    }

    pub(super) fn pass_on_inputs(&mut self) {
        for [rider, craft] in self.rides() {
            self.movers[craft].input = self.movers[rider].input;
        }
    }

    /// Parts a walker from their craft, or a craft from its walker.
    pub(super) fn unseat(&mut self, index: usize) {
        for index in self
            .partner(index)
            .into_iter()
            .flat_map(|partner| [index, partner])
        {
            let entry = &mut self.movers[index];
            match &mut entry.body.kind {
                Kind::Walker(walker) => walker.riding = None,
                Kind::Craft(chassis) => (chassis.driver, entry.input) = (None, Input::default()),
                Kind::Prop(_) => {}
            }
        }
    }

    /// Carries riders along, and lets the activators in and out. Returns those who did neither.
    pub(super) fn change_seats(
        &mut self,
        mut activators: Vec<usize>,
        around: &Surroundings,
    ) -> Vec<usize> {
        for [rider, craft] in self.rides() {
            let motion = self.movers[craft].body.motion;
            let entry = &mut self.movers[rider];
            entry.body.motion = motion;
            if let Kind::Walker(walker) = &mut entry.body.kind {
                (walker.yaw, walker.pitch, walker.is_activating) =
                    (entry.input.yaw, entry.input.pitch, entry.input.activate);
            }
        }
        activators.retain(|&walker| match self.partner(walker) {
            Some(craft) => self.get_out(walker, craft, around).is_none(),
            None => self.get_in(walker, around).is_none(),
        });
        activators
    }

    fn get_in(&mut self, walker: usize, around: &Surroundings) -> Option<()> {
        let own = self.movers[walker].body.motion;
        let gaps = self.movers.iter().enumerate().filter_map(|(index, entry)| {
            let chassis = entry
                .body
                .chassis()
                .filter(|chassis| chassis.driver.is_none())?;
            let motion = around.next.convert(&entry.body.motion, own.frame).ok()?;
            let way = DVec3::from(motion.position - own.position);
            let gap = ((motion.rotation.inverse() * way).abs() - chassis.craft.half_size)
                .max(DVec3::ZERO)
                .length();
            let is_open = || {
                !matches!(own.frame, Frame::Site(_))
                    || around
                        .footing(&own, way.length())
                        .cast(local(own.position), way, Hull::Point)
                        .is_none()
            };
            (gap < ARMS_REACH && is_open()).then_some((index, gap))
        });
        let (craft, _) = gaps.min_by(|a, b| a.1.total_cmp(&b.1))?;
        let [walker, craft] = self.movers.get_disjoint_mut([walker, craft]).ok()?;
        if let (Kind::Walker(person), Kind::Craft(chassis)) =
            (&mut walker.body.kind, &mut craft.body.kind)
        {
            (person.riding, chassis.driver) = (Some(craft.id), Some(walker.id));
            (person.is_grounded, person.is_ducked, person.ducking) = (false, false, 0);
        }
        walker.body.motion = craft.body.motion;
        Some(())
    }

    fn get_out(&mut self, walker: usize, craft: usize, around: &Surroundings) -> Option<()> {
        let body = &self.movers[craft].body;
        let mut outside = doorstep(&body.chassis()?.craft, &body.motion, around)?;
        around.next.settle(&mut outside, false);
        self.unseat(walker);
        self.movers[walker].body.motion = outside;
        Some(())
    }
}

/// A place beside a craft, or on top of it, where there is room to stand.
fn doorstep(craft: &Craft, motion: &Motion, around: &Surroundings) -> Option<Motion> {
    let gravity = around.next.gravity(motion.frame, motion.position);
    let rotation = with_up(
        motion.rotation,
        -gravity.normalize_or(motion.rotation * DVec3::NEG_Z),
    );
    let (clear, footing) = (
        craft.half_size + 0.9,
        around.footing(motion, 2.0 * craft.half_size.length() + 3.0),
    );
    let level = DVec3::Z * (HALF_HEIGHT + 0.2 - craft.ride_height());
    let beside = [DVec3::Y, DVec3::NEG_Y, DVec3::NEG_X, DVec3::X].map(|side| side * clear + level);
    let way = beside
        .into_iter()
        .chain([DVec3::Z * (clear.z + 0.2)])
        .find_map(|way| {
            let way = rotation * way;
            match &footing {
                Footing::Void => Some(way),
                Footing::Terrain(terrain, _) => {
                    let point = local(motion.position) + way;
                    Some(
                        way + point.normalize_or_zero()
                            * (terrain.ground(point).radius + HALF_HEIGHT - point.length())
                                .max(0.0),
                    )
                }
                Footing::Site(solids) => {
                    let from = local(motion.position);
                    let way = solids.room_near((from + way) / MAP_UNIT, Hull::Standing, 16.0)?
                        * MAP_UNIT
                        - from;
                    footing
                        .cast(from, way, Hull::Point)
                        .is_none()
                        .then_some(way)
                }
            }
        })?;
    Some(Motion {
        position: motion.position.offset(way).ok()?,
        rotation,
        spin: DVec3::ZERO,
        ..*motion
    })
}
