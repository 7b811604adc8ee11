//! Rigid bodies, in islands that join, split and move with their contents. Only distances between
//! props decide that, between ticks.

mod cache;
mod island;
mod parts;
mod scenery;
mod step;
mod sweep;

pub use cache::{Cache, Fault, SPARE_SLOTS};
pub use island::{Island, Member};
pub use scenery::Tile;
pub use step::Outcome;

use crate::body::Contact;
use crate::crowd::Crowd;
use crate::entry::Entry;
use crate::id::BodyId;
use crate::motion::Frame;
use crate::surroundings::Surroundings;
use farlands_goldsrc::geometry::Bounds;
use farlands_space::{Displacement, OutOfRange, Position};
use glam::DVec3;
use rapier3d_f64::prelude::Shape;
use rayon::prelude::*;

/// Metres. Islands nearer than this join, and one splits at a gap of three times as much.
const JOIN: f64 = 1000.0;
/// Metres of a tick's travel that islands join for; faster props pass through other props.
const LONGEST_TRAVEL: f64 = 1e4;
/// Metres from its contents at which an island takes a new origin. An `f64` there tells 15 pm.
const REBASE: f64 = 1e5;
/// Ticks between looks for gaps and for scenery to drop.
const CENSUS: u64 = 120;

#[derive(Clone, Default)]
pub struct Props {
    pub islands: Vec<Island>,
}

impl FromIterator<Entry> for Props {
    fn from_iter<I: IntoIterator<Item = Entry>>(entries: I) -> Self {
        let mut props = Self::default();
        entries.into_iter().for_each(|entry| props.insert(entry));
        props
    }
}

impl Island {
    /// The box within which another island is to join it.
    fn catchment(&self) -> Bounds {
        Bounds {
            min: self.extent[0],
            max: self.extent[1],
        }
        .grown(JOIN / 2.0 + self.travel.min(LONGEST_TRAVEL))
    }

    fn catches(&self, frame: Frame, anchor: Position, other: Bounds) -> bool {
        let apart = DVec3::from(anchor - self.anchor);
        frame == self.frame
            && self.catchment().touches(&Bounds {
                min: other.min + apart,
                max: other.max + apart,
            })
    }

    /// The members beyond a wide gap, on the side of it that has fewer.
    fn split_off(&mut self) -> Vec<Entry> {
        let gap = 3.0 * JOIN + 2.0 * self.travel.min(LONGEST_TRAVEL);
        for axis in (0..3).filter(|&axis| self.extent[1][axis] - self.extent[0][axis] > gap) {
            let anchor = self.anchor;
            let along =
                move |member: &Member| member.entry.body.motion.position.relative_to(anchor)[axis];
            let mut places: Vec<f64> = self.members.iter().map(along).collect();
            places.sort_by(f64::total_cmp);
            if let Some(last) = places.windows(2).position(|pair| pair[1] - pair[0] > gap) {
                let keeps_low = 2 * (last + 1) >= places.len();
                return self.extract(|member| (along(member) > places[last]) == keeps_low);
            }
        }
        Vec::new()
    }
}

impl Props {
    pub fn is_empty(&self) -> bool {
        self.islands.is_empty()
    }

    pub fn insert(&mut self, entry: Entry) {
        let (frame, position) = (entry.body.motion.frame, entry.body.motion.position);
        let near = Bounds::of([DVec3::ZERO]).grown(JOIN / 2.0);
        let home = self
            .islands
            .iter()
            .position(|island| island.catches(frame, position, near))
            .unwrap_or_else(|| {
                self.islands.push(Island::new(frame, position));
                self.islands.len() - 1
            });
        self.islands[home].insert(entry);
    }

    pub fn remove(&mut self, id: BodyId) -> Option<Entry> {
        let (island, _) = self.find(id)?;
        let entry = self.islands[island]
            .extract(|member| member.entry.id == id)
            .pop();
        self.islands.retain(|island| !island.members.is_empty());
        entry
    }

    fn find(&self, id: BodyId) -> Option<(usize, usize)> {
        self.islands
            .iter()
            .enumerate()
            .find_map(|(index, island)| Some((index, island.index_of(id)?)))
    }

    pub fn get(&self, id: BodyId) -> Option<&Entry> {
        self.find(id)
            .map(|(island, index)| &self.islands[island].members[index].entry)
    }

    pub fn entries(&self) -> impl Iterator<Item = &Entry> {
        self.islands
            .iter()
            .flat_map(|island| &island.members)
            .map(|member| &member.entry)
    }

    pub fn shapes(&self) -> impl Iterator<Item = (&Member, &dyn Shape)> {
        self.islands.iter().flat_map(|island| {
            island
                .members
                .iter()
                .enumerate()
                .map(|(index, member)| (member, island.shape_of(index)))
        })
    }

    pub fn kick(&mut self, id: BodyId, impulse: DVec3, twist: DVec3) {
        if let Some((island, index)) = self.find(id) {
            self.islands[island].kick(index, impulse, twist);
        }
    }

    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.islands.iter().flat_map(Island::contacts)
    }

    pub fn shift(&mut self, by: Displacement) -> Result<(), OutOfRange> {
        for island in self
            .islands
            .iter_mut()
            .filter(|island| island.frame == Frame::Space)
        {
            island.anchor = island.anchor.shifted(by)?;
            for member in &mut island.members {
                member.entry.body.motion.position =
                    member.entry.body.motion.position.shifted(by)?;
            }
        }
        Ok(())
    }

    pub fn step(&mut self, tick: u64, around: &Surroundings, crowd: &Crowd) -> Vec<Outcome> {
        self.join();
        let step = |island: &mut Island| island.step(around, crowd);
        let is_busy = self
            .islands
            .iter()
            .filter(|island| island.is_awake)
            .map(|island| island.members.len() + 4)
            .sum::<usize>()
            > 200;
        let mut outcomes: Vec<Outcome> = if is_busy && self.islands.len() > 1 {
            self.islands.par_iter_mut().map(step).collect()
        } else {
            self.islands.iter_mut().map(step).collect()
        };
        let mut homeless: Vec<Entry> = outcomes
            .iter_mut()
            .flat_map(|outcome| std::mem::take(&mut outcome.leavers))
            .collect();
        for island in self.islands.iter_mut().filter(|island| island.is_awake) {
            let is_stretched = island.extent[0]
                .abs()
                .max(island.extent[1].abs())
                .max_element()
                > REBASE;
            if tick % CENSUS == CENSUS - 1 || is_stretched {
                homeless.extend(island.split_off());
                island.tidy(around);
                if DVec3::ZERO
                    .max(island.extent[0])
                    .min(island.extent[1])
                    .abs()
                    .max_element()
                    > REBASE / 2.0
                {
                    homeless.extend(island.extract(|_| true));
                }
            }
        }
        self.islands.retain(|island| !island.members.is_empty());
        homeless.into_iter().for_each(|entry| self.insert(entry));
        outcomes
    }

    /// Joins islands that are near each other, the smaller into the larger.
    fn join(&mut self) {
        while let Some([first, second]) = self.pair_to_join() {
            let is_first_larger =
                self.islands[first].members.len() >= self.islands[second].members.len();
            let [large, small] = if is_first_larger {
                [first, second]
            } else {
                [second, first]
            };
            for entry in self.islands[small].extract(|_| true) {
                self.islands[large].insert(entry);
            }
            self.islands.remove(small);
        }
    }

    fn pair_to_join(&self) -> Option<[usize; 2]> {
        // The order along X is the same wherever the islands are.
        let span = |(index, island): (usize, &Island)| {
            let (catchment, x) = (island.catchment(), island.anchor.steps()[0]);
            let [low, high] = [catchment.min.x, catchment.max.x]
                .map(|metres| x.saturating_add((metres * 4_294_967_296.0) as i128));
            (island.frame, low, high, index)
        };
        let mut spans: Vec<(Frame, i128, i128, usize)> =
            self.islands.iter().enumerate().map(span).collect();
        spans.sort_unstable();
        spans
            .iter()
            .enumerate()
            .find_map(|(place, &(frame, _, high, first))| {
                let mut overlapping = spans[place + 1..]
                    .iter()
                    .take_while(|other| (other.0, other.1) <= (frame, high))
                    .map(|other| other.3);
                let joins = |&second: &usize| {
                    self.islands[first].catches(
                        frame,
                        self.islands[second].anchor,
                        self.islands[second].catchment(),
                    )
                };
                overlapping.find(joins).map(|second| [first, second])
            })
    }
}
