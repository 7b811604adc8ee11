//! Which scenery a body may meet.

use crate::collider::Collider;
use crate::id::Target;
use crate::math::local;
use crate::motion::Frame;
use crate::moves::Move;
use crate::physics::{CRASH_SPEED, comes_within};
use crate::surroundings::Surroundings;
use crate::units::TICK;
use glam::DVec3;

/// Metres a second. What is aboard a ship meets nothing outside that passes faster; the hull does.
const ALONGSIDE: f64 = 10.0;

/// The terrain and the sites that a body may meet in its move, or `spare` metres beside that. A
/// walker's own step deals with those of its frame, and a ship's map is met as the ship.
pub fn scenery_near(
    plan: &Move,
    collider: &Collider,
    spare: f64,
    around: &Surroundings,
) -> Vec<Target> {
    let (start, is_walker) = (&plan.start, plan.body.walker().is_some());
    let (levels, reach) = (around.universe().levels(), collider.reach() + spare);
    let own_site = around.universe().level(start.frame);
    let mut found = Vec::new();
    if let (Frame::Site(site), Some(level)) = (start.frame, own_site) {
        found.extend((!is_walker).then_some(Target::Site(site)));
        if !level.is_open {
            return found;
        }
    }
    let mut end = *start;
    end.position = (start.position.offset(plan.flight.drift.linear * TICK)).unwrap_or(end.position);
    let is_aboard = own_site.is_some_and(|level| level.is_carried());
    let path_in = |frame: Frame| {
        let from = around.now.convert(start, frame).ok()?.position;
        let way = DVec3::from(around.next.convert(&end, frame).ok()?.position - from);
        (!is_aboard || way.length() < ALONGSIDE * TICK).then_some((local(from), way))
    };
    if let Some(planet) = around.now.ground_of(start.frame).filter(|_| !is_walker)
        && let Some((from, way)) = path_in(Frame::Ground(planet))
    {
        let (terrain, travel) = (
            &around.universe().globes()[usize::from(planet)].terrain,
            way.length(),
        );
        let rides_high = plan
            .body
            .chassis()
            .is_some_and(|chassis| chassis.rides_high());
        let is_level = way.dot(from).abs() < 0.15 * from.length();
        let is_clear = rides_high && travel < CRASH_SPEED * TICK && is_level && spare == 0.0
            || terrain.clearance(from) > reach + travel + 0.1;
        found.extend((!is_clear).then_some(Target::Planet(planet)));
    }
    for (site, level) in (0..).zip(levels) {
        if !level.is_open || level.is_carried() || start.frame == Frame::Site(site) {
            continue;
        }
        let path = match around.now.link(Frame::Site(site)) {
            // Most sites stand where most bodies do, which takes no conversion.
            Some((parent, link)) if parent == start.frame && !level.moves() => {
                let far = level.extent.min.abs().max(level.extent.max.abs()).length() + reach;
                let from = DVec3::from(start.position - link.origin);
                let is_near = comes_within(from, plan.flight.drift.linear * TICK, far);
                is_near.then(|| path_in(Frame::Site(site))).flatten()
            }
            _ => path_in(Frame::Site(site)),
        };
        let size = level.extent.size().length() / 2.0 + reach + 0.1;
        if path.is_some_and(|(from, way)| comes_within(from - level.extent.centre(), way, size)) {
            found.push(Target::Site(site));
        }
    }
    found
}
