//! Getting into vehicles and ships, and out.

use super::State;
use crate::body::Kind;
use crate::id::BodyId;
use crate::input::Input;
use crate::level::Hull;
use crate::math::{local, with_up};
use crate::motion::{Frame, Motion};
use crate::plan::Craft;
use crate::surroundings::{Footing, Surroundings};
use crate::units::{HALF_HEIGHT, MAP_UNIT};
use crate::zones::Traveller;
use farlands_space::Position;
use glam::DVec3;

/// Metres from a craft's box within which a walker can get in.
const ARMS_REACH: f64 = 2.5;
/// Metres from a seat in a cabin within which they can take it.
const SEAT_REACH: f64 = 1.2;

impl State {
    /// The walkers who press [`Input::activate`] anew in this tick.
    pub(super) fn activators(&self) -> Vec<usize> {
        let presses = |&index: &usize| {
            let entry = &self.entries[index];
            entry.input.activate
                && entry
                    .body
                    .walker()
                    .is_some_and(|walker| !walker.is_activating)
        };
        (0..self.entries.len()).filter(presses).collect()
    }

    /// The craft that a walker sits in.
    fn ridden(&self, index: usize) -> Option<usize> {
        self.index_of(self.entries[index].body.walker()?.riding?)
    }

    /// Each walker who sits in a craft, with that craft.
    fn rides(&self) -> Vec<[usize; 2]> {
        (0..self.entries.len())
            .filter_map(|rider| Some([rider, self.ridden(rider)?]))
            .collect()
    }

    pub(super) fn pass_on_inputs(&mut self) {
        for [rider, craft] in self.rides() {
            if self.entries[rider]
                .body
                .walker()
                .is_some_and(|walker| walker.seat == 0)
            {
                self.entries[craft].input = self.entries[rider].input;
            }
        }
    }

    /// Parts a walker from their craft, or a craft from its walkers.
    pub(super) fn unseat(&mut self, index: usize) {
        for [rider, craft] in self
            .rides()
            .into_iter()
            .filter(|ride| ride.contains(&index))
        {
            let id = self.entries[rider].id;
            if let Kind::Walker(walker) = &mut self.entries[rider].body.kind {
                // The button that held a hover or a brake is no jump.
                (walker.riding, walker.seat, walker.has_jumped) = (None, 0, true);
            }
            let entry = &mut self.entries[craft];
            if let Kind::Craft(chassis) = &mut entry.body.kind
                && chassis.driver == Some(id)
            {
                (chassis.driver, entry.input) = (None, Input::default());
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
            let motion = self.entries[craft].body.motion;
            let entry = &mut self.entries[rider];
            entry.body.motion = motion;
            if let Kind::Walker(walker) = &mut entry.body.kind {
                (walker.yaw, walker.pitch, walker.is_activating) =
                    (entry.input.yaw, entry.input.pitch, entry.input.activate);
            }
        }
        activators.retain(|&walker| match self.ridden(walker) {
            Some(craft) => {
                let seat = self.entries[walker].body.walker().map_or(0, |own| own.seat);
                self.get_out(walker, (craft, seat), around).is_none()
            }
            None => self.get_in(walker, around).is_none(),
        });
        activators
    }

    fn is_free(&self, craft: BodyId, seat: u8) -> bool {
        let mut walkers = self.entries.iter().filter_map(|entry| entry.body.walker());
        !walkers.any(|walker| walker.riding == Some(craft) && walker.seat == seat)
    }

    /// Gives a walker the seat that they once had, or else puts them beside it.
    pub(super) fn seat_again(
        &mut self,
        walker: usize,
        (craft, seat): (usize, u8),
        around: &Surroundings,
    ) {
        let entry = &self.entries[craft];
        let is_there = entry
            .body
            .chassis()
            .is_some_and(|own| seat < own.craft.seats);
        if is_there && self.is_free(entry.id, seat) {
            self.sit(walker, craft, seat);
        } else if is_there {
            self.get_out(walker, (craft, seat), around);
        }
    }

    /// The free seat of a craft that a walker can reach, with metres to it.
    fn seat_for(&self, own: &Motion, craft: usize, around: &Surroundings) -> Option<(u8, f64)> {
        let entry = &self.entries[craft];
        let (craft, id) = (entry.body.chassis()?.craft, entry.id);
        let is_free = |seat: &u8| self.is_free(id, *seat);
        if let Some(cabin) = craft.cabin {
            let seats = (0..u8::MAX).zip(&around.site(cabin).0.seats);
            let gaps = seats.map(|(seat, mark)| (seat, mark.point.distance(local(own.position))));
            let near = gaps.filter(|(seat, gap)| {
                own.frame == Frame::Site(cabin) && *gap < SEAT_REACH && is_free(seat)
            });
            return near.min_by(|a, b| a.1.total_cmp(&b.1));
        }
        let motion = around.next.convert(&entry.body.motion, own.frame).ok()?;
        let way = DVec3::from(motion.position - own.position);
        let gap = ((motion.rotation.inverse() * way).abs() - craft.half_size)
            .max(DVec3::ZERO)
            .length();
        let is_open = || {
            !matches!(own.frame, Frame::Site(_))
                || around
                    .footing(own, way.length())
                    .cast(local(own.position), way, Hull::Point)
                    .is_none()
        };
        let seat = (gap < ARMS_REACH && is_open()).then(|| (0..craft.seats).find(is_free));
        Some((seat??, gap))
    }

    fn get_in(&mut self, walker: usize, around: &Surroundings) -> Option<()> {
        let own = self.entries[walker].body.motion;
        let seats = (0..self.entries.len())
            .filter_map(|craft| Some((craft, self.seat_for(&own, craft, around)?)));
        let (craft, (seat, _)) = seats.min_by(|a, b| a.1.1.total_cmp(&b.1.1))?;
        self.sit(walker, craft, seat)
    }

    fn sit(&mut self, walker: usize, craft: usize, seat: u8) -> Option<()> {
        let [walker, craft] = self.entries.get_disjoint_mut([walker, craft]).ok()?;
        if let (Kind::Walker(person), Kind::Craft(chassis)) =
            (&mut walker.body.kind, &mut craft.body.kind)
        {
            (person.riding, person.seat, person.support) = (Some(craft.id), seat, None);
            (person.is_grounded, person.is_ducked, person.ducking) = (false, false, 0);
            chassis.driver = chassis.driver.or((seat == 0).then_some(walker.id));
        }
        walker.body.motion = craft.body.motion;
        Some(())
    }

    fn get_out(
        &mut self,
        walker: usize,
        (craft, seat): (usize, u8),
        around: &Surroundings,
    ) -> Option<()> {
        let body = &self.entries[craft].body;
        let mut outside = match body.cabin() {
            Some(cabin) => {
                let seats = &around.site(cabin).0.seats;
                let mark = seats.get(usize::from(seat)).or(seats.first())?;
                let mut motion = Motion::at(
                    Frame::Site(cabin),
                    Position::ORIGIN.offset(mark.point).ok()?,
                );
                motion.rotation = mark.rotation;
                motion
            }
            None => doorstep(&body.chassis()?.craft, &body.motion, around)?,
        };
        around
            .next
            .settle(&mut outside, Traveller::Walker(Hull::Standing));
        self.unseat(walker);
        self.entries[walker].body.motion = outside;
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
