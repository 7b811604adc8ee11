//! How a body or an event that is known at one time is placed in the picture of a later one.
//!
//! What is on the ground or in a site stays where it was in that frame, which is right for all that
//! shares the frame. What flies is carried on along its own coasting path: in a low orbit, each
//! millisecond between two bodies' times would part them by 8 m.

use farlands_sim::{DVec3, Frame, Location, Moment, Motion, Position, TICK};

/// Metres over a planet's highest ground between which flight begins.
const AIRBORNE: [f64; 2] = [20.0, 220.0];
/// The same for what is as fast as an orbit, and the shares of an orbit's speed between which it is.
const SKIMMING: [f64; 2] = [3.0, 20.0];
const ORBITAL: [f64; 2] = [0.5, 0.8];
/// Metres from a site that rests in space, between which flight begins.
const CLEAR_OF_SITE: [f64; 2] = [1000.0, 3000.0];
/// Metres a second squared. A harder push is a knock, and tells nothing of how a body flies.
const KNOCK: f64 = 100.0;

fn ramp([low, high]: [f64; 2], value: f64) -> f64 {
    ((value - low) / (high - low)).clamp(0.0, 1.0)
}

/// 1 for what flies, and falling to 0 as that comes near any ground or site.
pub fn share(moment: &Moment, motion: &Motion) -> f64 {
    let universe = moment.universe();
    match motion.frame {
        Frame::Site(_) => 0.0,
        Frame::Ground(planet) => {
            let radius = (motion.position - Position::ORIGIN).length();
            let height = radius
                - universe
                    .terrain(planet.into())
                    .map_or(radius, |own| own.top());
            let airborne = ramp(AIRBORNE, height);
            // A prop keeps to the planet's frame, also in a site that floats.
            if height <= SKIMMING[0] || matches!(moment.settled(*motion).frame, Frame::Site(_)) {
                return 0.0;
            } else if airborne == 1.0 {
                return 1.0;
            }
            // A planet's spin is no part of an orbit.
            let own = moment
                .convert(motion, Frame::Orbit(planet))
                .unwrap_or(*motion);
            let orbit = (moment.gravity(own.frame, own.position).length() * radius).sqrt();
            let orbital = ramp(ORBITAL, own.velocity.length() / orbit.max(1.0));
            airborne.max(ramp(SKIMMING, height) * orbital)
        }
        Frame::Space => (universe.plan().sites.iter())
            .filter_map(|site| match site.location {
                Location::Space(origin) if site.is_open && site.velocity == DVec3::ZERO => {
                    Some(ramp(CLEAR_OF_SITE, (motion.position - origin).length()))
                }
                _ => None,
            })
            .fold(1.0, f64::min),
        _ => 1.0,
    }
}

/// Whether a tick of flight was more like a fall than like a hover. `fell` is what the last one was.
pub fn falls(moment: &Moment, [before, after]: [&Motion; 2], fell: bool) -> bool {
    if share(moment, after) == 0.0 {
        return false;
    }
    let fallen = moment.coasted(before, TICK).velocity;
    let [from_fall, from_hover] = [fallen, before.velocity].map(|own| own.distance(after.velocity));
    match before.frame == after.frame && from_fall < KNOCK * TICK {
        true => from_fall < from_hover,
        false => fell,
    }
}

/// Moves a motion on by some seconds, in a fall or straight on.
pub fn advance(moment: &Moment, motion: &mut Motion, is_falling: bool, seconds: f64) {
    if is_falling {
        *motion = moment.coasted(motion, seconds);
    } else {
        motion.position =
            (motion.position.offset(motion.velocity * seconds)).unwrap_or(motion.position);
    }
}

/// Places a motion in a picture that is `lag` ticks later.
pub fn carry(moment: &Moment, motion: &mut Motion, is_falling: bool, lag: f64) {
    let seconds = share(moment, motion) * lag * TICK;
    if seconds != 0.0 {
        advance(moment, motion, is_falling, seconds);
    }
}
