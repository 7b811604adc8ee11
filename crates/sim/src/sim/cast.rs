//! Rays through a whole universe, bodies and all.

use super::Sim;
use crate::body::Body;
use crate::collider::Collider;
use crate::id::{BodyId, Target};
use crate::math::{Stop, enters_ball};
use crate::moment::Moment;
use crate::motion::Frame;
use crate::rays::{Hit, Ray, nearer};
use crate::surroundings::Surroundings;
use glam::DVec3;
use parry3d_f64::math::Pose;
use parry3d_f64::query;

impl Sim {
    /// The first body, terrain or brush on a ray. Water stops none. A ship's map counts as the ship,
    /// unless the ray is told in that map's frame.
    pub fn cast(&self, ray: &Ray) -> Option<Hit> {
        let entries = self.state.entries.iter();
        self.cast_in(
            ray,
            &self.now,
            entries.map(|own| (own.id, &own.body, own.collider())),
        )
    }

    /// As [`Sim::cast`], with the planets and some of its bodies where they were, or will be. A body
    /// that has since been removed is left out.
    pub fn cast_among(&self, ray: &Ray, moment: &Moment, bodies: &[(BodyId, Body)]) -> Option<Hit> {
        let solids = bodies.iter().filter_map(|(id, body)| {
            let entry = &self.state.entries[self.state.index_of(*id)?];
            let collider = match body.walker() {
                Some(walker) => Collider::of_walker(walker.is_ducked),
                None => entry.collider(),
            };
            Some((*id, body, collider))
        });
        self.cast_in(ray, moment, solids)
    }

    fn cast_in<'a>(
        &self,
        ray: &Ray,
        moment: &Moment,
        bodies: impl Iterator<Item = (BodyId, &'a Body, &'a Collider)>,
    ) -> Option<Hit> {
        let way = ray.way(self.universe())?;
        let around = Surroundings::starting(moment.clone(), self.state.tick, &self.state.doors);
        let cabin = ray.ignored.and_then(|id| self.body(id)?.cabin());
        let admits = |target| Some(target) != cabin.map(Target::Site);
        let mut best = around.stop(ray.frame, ray.origin, way, admits);
        for (id, body, collider) in bodies.filter(|own| ray.ignored != Some(own.0)) {
            let level = |site: u16| Some((site, self.universe().level(Frame::Site(site))?.is_open));
            match body.cabin().and_then(level) {
                Some((site, _)) if ray.frame == Frame::Site(site) => {}
                Some((site, true)) => (best.iter_mut())
                    .filter(|(_, target)| *target == Target::Site(site))
                    .for_each(|(_, target)| *target = Target::Body(id)),
                _ => (cast_at(body, collider, moment, ray, way).into_iter())
                    .for_each(|stop| nearer(&mut best, stop, Target::Body(id))),
            }
        }
        ray.hit(best?)
    }
}

fn cast_at(
    body: &Body,
    collider: &Collider,
    moment: &Moment,
    ray: &Ray,
    way: DVec3,
) -> Option<Stop> {
    let mut motion = body.motion;
    motion.rotation = body.solid_rotation(&motion);
    let motion = (moment.convert(&motion, ray.frame).ok()).filter(|_| !body.is_riding())?;
    let from = DVec3::from(ray.origin - motion.position) - motion.rotation * collider.centre;
    let (direction, range) = way.normalize_and_length();
    let skipped = enters_ball(from, way, collider.radius)? * range;
    let near = query::Ray::new(from + direction * skipped, direction);
    let hits = collider.parts.iter().filter_map(|part| {
        let pose = Pose::from_rotation(motion.rotation) * part.pose;
        (part.shape).cast_ray_and_get_normal(&pose, &near, range - skipped, true)
    });
    let hit = hits.min_by(|a, b| a.time_of_impact.total_cmp(&b.time_of_impact))?;
    Some(Stop {
        fraction: (skipped + hit.time_of_impact) / range,
        normal: hit.normal,
    })
}
