//! Springs on rays, and the grip of tyres.

use super::Chassis;
use crate::id::Target;
use crate::input::Input;
use crate::level::Hull;
use crate::math::{Stop, about, local};
use crate::motion::{Motion, Twist};
use crate::physics::Rigid;
use crate::plan::SAG;
use crate::surroundings::Footing;
use crate::units::TICK;
use glam::{DMat3, DVec2, DVec3};

/// The share of critical damping.
const DAMPING: f64 = 0.65;
/// A spring pushes no harder than this many times its share of the weight, however fast it is hit.
const HARDEST: f64 = 12.0;
pub const GRIP: f64 = 1.3;
/// Radians, at a standstill.
const FULL_LOCK: f64 = 0.6;
/// Radians a second.
const STEERING_RATE: f64 = 2.5;
/// Radians a second squared, for each radian between the craft's up and its wheels'.
const ALIGNING: f64 = 12.0;
/// Metres a second squared that the engine brakes by, and metres a second below which it holds.
const ENGINE_BRAKE: f64 = 2.0;
pub const HOLDING_SPEED: f64 = 3.0;
/// Metres a second. A faster body is in flight, and bears no wheel.
const FLYING: f64 = 60.0;

/// The up of the ground under a vehicle, from where its wheels touch: front left, front right, rear
/// left, rear right. With four it is the cross product of the diagonals, since the left and right
/// sides are parallel on level ground. With three it is their triangle's; with fewer there is none.
pub fn up_from_contacts(contacts: [Option<DVec3>; 4]) -> Option<DVec3> {
    let [front_left, front_right, rear_left, rear_right] = contacts;
    // For a missing wheel, the point that makes the other three a parallelogram.
    let fourth = |beside: Option<DVec3>, along: Option<DVec3>, across: Option<DVec3>| {
        Some(beside? + along? - across?)
    };
    let rising = front_right.or(fourth(front_left, rear_right, rear_left))?
        - rear_left.or(fourth(front_left, rear_right, front_right))?;
    let falling = front_left.or(fourth(front_right, rear_left, rear_right))?
        - rear_right.or(fourth(front_right, rear_left, front_left))?;
    rising.cross(falling).try_normalize()
}

/// What a craft's wheels do to one of the bodies near it, along the axes of the craft's frame.
#[derive(Clone, Copy)]
pub struct Reaction {
    pub on: Target,
    pub impulse: Twist,
}

/// A craft's box as a rigid body of one kilogram.
pub struct Sprung<'a> {
    pub motion: &'a Motion,
    /// With the whole of this tick's fall.
    pub twist: Twist,
    pub inverse_inertia: DMat3,
}

impl Sprung<'_> {
    fn kick(&mut self, arm: DVec3, impulse: DVec3) {
        self.twist.linear += impulse;
        self.twist.angular += self.inverse_inertia * arm.cross(impulse);
    }

    /// The impulse along a unit direction that would stop a tyre's slip along it.
    fn stopping(&self, tyre: &Tyre, direction: DVec3) -> f64 {
        let lever = tyre.arm.cross(direction);
        (tyre.ground - self.twist.at(tyre.arm)).dot(direction)
            / (1.0 + lever.dot(self.inverse_inertia * lever))
    }
}

/// Where a spring meets scenery or a body that can bear the craft, and which body.
fn tread(
    motion: &Motion,
    [mount, way]: [DVec3; 2],
    (footing, near): (&Footing, &[Rigid]),
    (mass, gravity): (f64, DVec3),
) -> Option<(Stop, Option<usize>)> {
    let scenery = footing.cast(local(motion.position) + mount, way, Hull::Point);
    let bodies = near.iter().enumerate().filter_map(|(index, body)| {
        let bears = body.mass >= mass && body.velocity.linear.length() < FLYING;
        let stop = bears.then(|| body.cast(mount, way))??;
        (stop.normal.dot(gravity) < -0.5 * gravity.length()).then_some((stop, Some(index)))
    });
    let stops = scenery.map(|stop| (stop, None)).into_iter().chain(bodies);
    stops.min_by(|a, b| a.0.fraction.total_cmp(&b.0.fraction))
}

struct Tyre {
    arm: DVec3,
    /// The velocity of what it stands on, and which of the bodies near that is.
    ground: DVec3,
    body: Option<usize>,
    /// Along the tread and across it.
    axes: [DVec3; 2],
    /// The most impulse that friction can give.
    grip: f64,
    given: DVec2,
}

/// Returns what that does to the bodies near, which are measured from the craft's centre.
pub fn roll(
    chassis: &mut Chassis,
    rigid: &mut Sprung,
    input: &Input,
    ground @ (_, near): (&Footing, &[Rigid]),
    gravity: DVec3,
) -> Vec<Reaction> {
    let (craft, rotation) = (chassis.craft, rigid.motion.rotation);
    let (up, ahead) = (rotation * DVec3::Z, rotation * DVec3::X);
    let levers = if craft.flies {
        DVec3::ZERO
    } else {
        input.levers()
    };
    let treads = craft.mounts().map(|mount| {
        let (mount, way) = (rotation * mount, -up * craft.reach());
        let (stop, body) = tread(rigid.motion, [mount, way], ground, (craft.mass, gravity))?;
        let under = |body: &Rigid| body.velocity.at(mount + way * stop.fraction - body.at);
        let ground = body.map_or(DVec3::ZERO, |index| under(&near[index]));
        (stop.normal.dot(up) > 0.3).then_some((mount, stop, body, ground))
    });
    let carried = treads
        .iter()
        .flatten()
        .next()
        .map_or(DVec3::ZERO, |tread| tread.3);
    let speed = (rigid.motion.velocity - carried).dot(ahead);
    let wanted = levers.y * FULL_LOCK / (1.0 + speed * speed / 80.0);
    chassis.steering +=
        (wanted - chassis.steering).clamp(-STEERING_RATE * TICK, STEERING_RATE * TICK);

    let sag = SAG * craft.travel;
    // A spring stepped like this is stable up to about 60 radians a second.
    let frequency = (gravity.length().max(1.0) / sag).sqrt().min(25.0);
    let (mut contacts, mut loads, mut tyres) = ([None; 4], [DVec3::ZERO; 4], [const { None }; 4]);
    for (wheel, tread) in treads.into_iter().enumerate() {
        let Some((mount, stop, body, ground)) = tread else {
            continue;
        };
        let length = stop.fraction * craft.reach();
        let contact = mount - up * length;
        // Gravity's kick since the last move is not yet a motion of the spring.
        let extending = (rigid.twist.at(contact) - ground - gravity * TICK).dot(stop.normal);
        let load = (frequency * (frequency * (craft.reach() - length) - 2.0 * DAMPING * extending))
            .clamp(0.0, HARDEST * frequency * frequency * sag)
            * TICK
            / 4.0;
        let pointing = if wheel < 2 {
            about(up, chassis.steering) * ahead
        } else {
            ahead
        };
        let across = stop.normal.cross(pointing).normalize_or_zero();
        // Tyres pull from near the height of the centre, so that a turn does not roll the craft.
        let arm = mount - up * (0.25 * length);
        tyres[wheel] = Some(Tyre {
            arm,
            ground,
            body,
            axes: [across.cross(stop.normal), across],
            grip: GRIP * load,
            given: DVec2::ZERO,
        });
        (chassis.springs[wheel], contacts[wheel], loads[wheel]) =
            (Some(length), Some(contact), stop.normal * load);
    }
    for (tyre, load) in tyres.iter().zip(loads) {
        rigid.kick(
            tyre.as_ref().map_or(DVec3::ZERO, |tyre: &Tyre| tyre.arm),
            load,
        );
    }
    if let Some(ground_up) = up_from_contacts(contacts) {
        rigid.twist.angular += up.cross(ground_up) * (ALIGNING * TICK);
    }

    let is_braking =
        input.jump || levers.x * speed < -0.5 || (levers.x == 0.0 && speed.abs() < HOLDING_SPEED);
    let top_speed = craft.top_speed * if levers.x < 0.0 { 0.4 } else { 1.0 };
    let pull = craft.acceleration
        * levers.x
        * (1.0 - (speed / top_speed) * (speed / top_speed)).max(0.0)
        * TICK
        / 4.0;
    let [least, most] = match levers.x {
        _ if is_braking || craft.flies => [f64::MIN, f64::MAX],
        0.0 => [-ENGINE_BRAKE, ENGINE_BRAKE].map(|brake| brake * TICK / 4.0),
        _ => [pull; 2],
    };
    for _ in 0..3 {
        for tyre in tyres.iter_mut().flatten() {
            let wanted =
                tyre.given + DVec2::from_array(tyre.axes.map(|axis| rigid.stopping(tyre, axis)));
            let given = wanted
                .with_x(wanted.x.clamp(least, most).clamp(-tyre.grip, tyre.grip))
                .clamp_length_max(tyre.grip);
            let more = given - std::mem::replace(&mut tyre.given, given);
            rigid.kick(tyre.arm, tyre.axes[0] * more.x + tyre.axes[1] * more.y);
        }
    }
    let reaction = |((tyre, load), contact): ((Option<Tyre>, DVec3), Option<DVec3>)| {
        let Tyre {
            body, axes, given, ..
        } = tyre?;
        let (on, impulse) = (
            body?,
            (load + axes[0] * given.x + axes[1] * given.y) * -craft.mass,
        );
        let twist = (contact? - near[on].at).cross(impulse);
        Some(Reaction {
            on: near[on].target,
            impulse: Twist {
                linear: impulse,
                angular: twist,
            },
        })
    };
    tyres
        .into_iter()
        .zip(loads)
        .zip(contacts)
        .filter_map(reaction)
        .collect()
}
