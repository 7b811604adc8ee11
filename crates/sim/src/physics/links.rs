//! Joints as rows.

use super::island::{ARRIVED, Island, Pass};
use super::rigid::Rigid;
use super::solver::Limit;
use crate::joint::{Joint, Tie};
use crate::math::turn;
use crate::motion::Twist;
use glam::{DQuat, DVec3};

/// Metres or radians a second at which a joint that is out of place is drawn back.
const DRAWING: f64 = 1.0;

/// Radians that what is jointed may turn in one step. A wider arc is not made up for, which costs
/// energy; making up for it would add some.
const TURN: f64 = 0.15;

/// A joint, with the indices of its two rigids.
#[derive(Clone, Copy)]
pub struct Link<'a> {
    pub pair: [usize; 2],
    pub joint: &'a Joint,
}

/// The axis and angle of a small turn.
fn small_angle(turn: DQuat) -> DVec3 {
    turn.xyz() * 2.0 * turn.w.signum()
}

impl Link<'_> {
    /// Seconds in which neither end turns too far, nor a rope swings.
    pub fn steady_for(&self, rigids: &[Rigid]) -> f64 {
        let [one, other] = self.pair.map(|own| &rigids[own]);
        let swinging = match self.joint.tie {
            Tie::Rope { length } => (one.moving.linear - other.moving.linear).length() / length,
            _ => 0.0,
        };
        TURN / swinging
            .max(one.moving.angular.length())
            .max(other.moving.angular.length())
    }

    /// In the velocity's pass, the rigids must have made their move.
    pub fn add_to(&self, island: &mut Island) {
        let (pair, joint, seconds) = (self.pair, self.joint, island.seconds);
        let (rigids, is_move) = (
            pair.map(|own| &island.rigids[own]),
            island.pass == Pass::Move,
        );
        let arms = [0, 1]
            .map(|side| rigids[side].rotation * (joint.anchors[side] - rigids[side].origin()));
        let ends = [0, 1].map(|side| rigids[side].at + arms[side]);
        // How each end's arc will leave its tangent, which rows do not see.
        let [one, other] = [0, 1].map(|side| {
            let swept = (rigids[side].velocity.angular * seconds).clamp_length_max(2.0 * TURN);
            turn(swept) * arms[side] - arms[side] - swept.cross(arms[side])
        });
        let (apart, bend) = (ends[0] - ends[1], one - other);
        // Errors grow with the spin, and must be undone as fast.
        let haste = 10.0
            + 4.0
                * rigids[0]
                    .velocity
                    .angular
                    .length()
                    .max(rigids[1].velocity.angular.length());
        let correction = |error: DVec3| match is_move {
            true => (error / seconds).clamp_length_max(DRAWING.max(haste * error.length())),
            false => DVec3::ZERO,
        };

        if let Tie::Rope { length } = joint.tie {
            let (outwards, distance) = apart.normalize_and_length();
            let [one, other] = [0, 1].map(|side| rigids[side].velocity.at(arms[side]));
            let aside = ((one - other) * seconds)
                .reject_from_normalized(outwards)
                .clamp_length_max(2.0 * TURN * distance);
            let arc = (distance * distance + aside.length_squared()).sqrt() - distance;
            let slack = length - distance;
            if is_move || slack < 5.0 * ARRIVED {
                let spare = slack.max(-DRAWING * seconds - 0.02 * aside.length())
                    - bend.dot(outwards)
                    - arc;
                let row = island.row(pair, ends[0], Twist::along(-outwards), Limit::Push);
                row.error += if is_move { spare / seconds } else { 0.0 };
            }
            return;
        }
        let error = correction(apart) + if is_move { bend / seconds } else { DVec3::ZERO };
        for axis in DVec3::AXES {
            island
                .row(pair, ends[0], Twist::along(axis), Limit::None)
                .error += error.dot(axis);
        }
        let wanted = rigids[1].rotation * joint.rotation;
        let (axes, error): (&[DVec3], DVec3) = match joint.tie {
            Tie::Hinge { axis } => {
                let own = rigids[0].rotation * axis;
                let (a, b) = own.any_orthonormal_pair();
                (&[a, b], (wanted * axis).cross(own))
            }
            _ => (
                &DVec3::AXES,
                small_angle(rigids[0].rotation * wanted.inverse()),
            ),
        };
        for &axis in axes {
            let row = island.row(pair, ends[0], Twist::about(axis), Limit::None);
            row.error += correction(error).dot(axis);
        }
    }
}
