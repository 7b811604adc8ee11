//! The world as one player saw it, for judging their shots.

use super::Server;
use farlands_sim::{
    Body, BodyId, DVec3, Frame, Hit, Input, Moment, Motion, Position, Ray, Sim, Target,
};

/// The picture that a player had before them as they made their input of the last tick. Bodies that
/// have since been removed are not in it, and doors are as they are now.
pub struct Hindsight<'a> {
    sim: &'a Sim,
    player: BodyId,
    input: Input,
    moment: Moment,
    /// By id.
    bodies: Vec<(BodyId, Body)>,
}

impl Server {
    /// What a player saw. Whatever they claim, nothing in it is older than
    /// [`ServerOptions::rewind`](super::ServerOptions::rewind).
    pub fn hindsight(&self, player: BodyId) -> Option<Hindsight<'_>> {
        let seat = self
            .peers
            .iter()
            .filter_map(|peer| peer.seat())
            .find(|seat| seat.body == player)?;
        let (now, sight) = (self.sim.tick(), seat.inbox.sight);
        let oldest = now.saturating_sub(self.rewind()) as f64;
        let time = sight
            .time
            .clamp(oldest.max(seat.since as f64).min(now as f64), now as f64);
        let lag = time - (sight.time - sight.lag).clamp(oldest, time);
        let craft = self.sim.body(player)?.walker()?.riding;
        let lag_of = |id| {
            if id == player || Some(id) == craft {
                0.0
            } else {
                lag
            }
        };
        let moment = self.sim.universe().moment(time);
        let bodies = self.past.bodies(&moment, time, lag_of);
        Some(Hindsight {
            sim: &self.sim,
            player,
            input: seat.inbox.current.input(),
            moment: moment.carrying(bodies.iter().map(|(_, body)| body)),
            bodies,
        })
    }
}

impl Hindsight<'_> {
    /// Where they saw the planets, the sites and the insides of ships.
    pub fn moment(&self) -> &Moment {
        &self.moment
    }

    /// A body as they saw it.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        let index = self.bodies.binary_search_by_key(&id, |own| own.0).ok()?;
        Some(&self.bodies[index].1)
    }

    /// From their eyes through the middle of their view, for `range` metres. It ignores them, or the
    /// craft that they sit in.
    pub fn aim(&self, range: f64) -> Option<Ray> {
        let body = self.body(self.player)?;
        let eye = body.eye(&self.input)?;
        let mut ray = Ray::new(eye.frame, eye.position, eye.rotation * DVec3::X, range);
        ray.ignored = body.walker()?.riding.or(Some(self.player));
        Some(ray)
    }

    /// As [`Sim::cast`]. The ray and the hit are of the time that they saw.
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        self.sim.cast_among(ray, &self.moment, &self.bodies)
    }

    /// Where the spot that a ray has hit is by now, for [`Server::announce`].
    pub fn spot(&self, ray: &Ray, hit: &Hit) -> Option<(Frame, Position)> {
        let seen = |frame| {
            self.moment
                .convert(&Motion::at(ray.frame, hit.position), frame)
                .ok()
        };
        let frame = match hit.target {
            Target::Planet(planet) => Frame::Ground(planet),
            Target::Site(site) => Frame::Site(site),
            Target::Body(id) => {
                let (then, now) = (&self.body(id)?.motion, &self.sim.body(id)?.motion);
                let arm = DVec3::from(seen(then.frame)?.position - then.position);
                let arm = now.rotation * then.rotation.inverse() * arm;
                return Some((now.frame, now.position.offset(arm).ok()?));
            }
            _ => return None,
        };
        Some((frame, seen(frame)?.position))
    }
}
