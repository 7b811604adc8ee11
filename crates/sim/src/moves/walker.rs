//! A walker's move. They make their own step, and contact is added to that.

use super::{Change, Move};
use crate::body::Kind;
use crate::controller::{self, Stepped};
use crate::input::Input;
use crate::motion::{Flight, Twist};
use crate::physics::Rigid;
use crate::surroundings::Surroundings;
use crate::units::TICK;
use crate::walker::{find_support, shove};
use farlands_space::OutOfRange;
use glam::DVec3;

/// Makes a walker's own step, and says what that is to the solver.
pub fn plan(plan: &mut Move, input: &Input, near: Option<&[Rigid]>, around: &Surroundings) {
    let (Kind::Walker(walker), motion) = (&mut plan.body.kind, &mut plan.body.motion) else {
        return;
    };
    walker.turn(motion, input, around);
    if let Some(near) = near {
        let (support, gap) = find_support(walker, motion, input, near, around).unzip();
        (walker.support, plan.gap) = (support, gap.unwrap_or(0.0));
    }
    let (before, was) = (*motion, *walker);
    let Stepped { moved, fault } = controller::step(walker, motion, input, around);
    (plan.impact, plan.is_stopped, plan.fault) = (moved.unwrap_or(None), moved.is_err(), fault);

    // Ducking and stairs move the centre at once, which is no speed to hit anything with.
    let drift = match was.is_grounded && walker.is_grounded || was.is_ducked != walker.is_ducked {
        true => motion.velocity,
        false => DVec3::from(motion.position - before.position) / TICK,
    };
    let alone = Flight {
        drift: Twist::along(drift),
        end: Twist::along(motion.velocity),
    };
    plan.start = before;
    plan.start.position = (motion.position.offset(drift * -TICK)).unwrap_or(before.position);
    // On a body, it is the feet that must bring the step about.
    plan.flight = match near.and(walker.support) {
        Some(_) => around.fall(&before),
        None => alone,
    };
    plan.alone = Some(alone);
}

/// Adds what other bodies have done to a walker's own step.
pub fn finish(
    plan: &mut Move,
    alone: &Flight,
    change: &Change,
    around: &Surroundings,
) -> Result<(), OutOfRange> {
    let (Kind::Walker(walker), motion) = (&mut plan.body.kind, &mut plan.body.motion) else {
        return Ok(());
    };
    let gain = (plan.flight.end - alone.end + change.boost).linear;
    motion.velocity += gain;
    if walker.support.is_some() {
        walker.is_grounded &= change.stands;
        walker.support = walker.support.filter(|_| walker.is_grounded);
    } else if change.stands {
        walker.is_grounded = true;
    } else if gain != DVec3::ZERO {
        walker.feel_push(motion, gain, &around.now);
    }
    match (plan.flight.drift - alone.drift).linear * TICK + change.shift {
        DVec3::ZERO => Ok(()),
        way => shove(walker, motion, way, around).map(drop),
    }
}
