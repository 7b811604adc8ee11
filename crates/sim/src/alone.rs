//! A tick of one body by itself, which is how a client predicts its player.

use crate::body::{Body, Kind};
use crate::group::{Group, Member, scenery_near};
use crate::id::BodyId;
use crate::input::Input;
use crate::moves::{Change, Move, put_to_sleep};
use crate::surroundings::Surroundings;
use farlands_space::OutOfRange;

impl Body {
    /// One tick of one body alone: what [`Sim::step`](crate::Sim::step) does to
    /// it while it meets no other body and sets off no door. A rider is left as they are, and a prop never sleeps.
    /// A walker who stands on a body goes on as if that were a plain, moving as it last did.
    ///
    /// At the edge of space it stops, with an error.
    pub fn step(&mut self, input: &Input, around: &Surroundings) -> Result<(), OutOfRange> {
        if !around.universe().has_frame(self.motion.frame) {
            return Err(OutOfRange);
        }
        let input = input.clamped();
        match &self.kind {
            Kind::Walker(walker) if walker.riding.is_none() => {}
            Kind::Craft(chassis) if !chassis.is_parked(&self.motion, &input) => {}
            Kind::Prop(_) => {}
            _ => return Ok(()),
        }
        let (id, collider) = (BodyId(0), &*self.kind.collider(around.universe()));
        let mut plan = Move::plan((self, collider), &input, false, None, around);
        let scenery = &scenery_near(&plan, collider, 0.0, around);
        let latch = plan
            .body
            .chassis()
            .and_then(|own| own.latch(id, around.universe()));
        let group = Group {
            members: &[Member {
                id,
                plan: &plan,
                collider,
                cargo: 0.0,
                scenery,
            }],
            pairs: &[],
            joints: &Vec::from_iter(&latch),
            memory: &[],
            around,
        };
        let mut change = group
            .step()
            .map_or_else(Change::default, |outcome| outcome.changes[0]);
        change.stands |= plan.body.walker().is_some_and(|own| own.support.is_some());
        plan.finish(collider, &change, around);
        *self = plan.body.clone();
        if let Kind::Craft(chassis) = &mut self.kind
            && plan.count_rest(&mut chassis.rested, collider, around)
            && plan.is_held(&change)
        {
            put_to_sleep(&mut self.motion, &mut chassis.rested);
        }
        self.settle(&around.next);
        if plan.is_stopped {
            Err(OutOfRange)
        } else {
            Ok(())
        }
    }
}
