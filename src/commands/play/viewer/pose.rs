//! `--eye`, `--in` and `--look`, and other places to look from.

use super::game::Glimpse;
use crate::commands::play::arguments::Play;
use crate::console::Failure;
use crate::flags::values::numbers;
use farlands_goldsrc::{Contents, printable};
use farlands_load::FileKind;
use farlands_sim::{Body, DQuat, DVec3, Frame, Input, MAP_UNIT, Moment, Motion, Position};
use farlands_view::camera;

/// The input that leaves a walker looking as they do.
pub fn resting(player: &Body) -> Input {
    let (mut input, walker) = (
        Input::default(),
        player.walker().copied().unwrap_or_default(),
    );
    (input.yaw, input.pitch) = (walker.yaw, walker.pitch);
    input
}

/// The eye that the flags ask for, if they do.
pub fn asked_for(arguments: &Play, glimpse: &Glimpse) -> Result<Option<Motion>, Failure> {
    let mut eye = match (&arguments.eye, glimpse.player()) {
        (Some(text), _) => placed(arguments, text, &glimpse.moment).map_err(|problem| {
            Failure::call(format!("--eye {}: {problem}", printable(text.as_bytes())))
        })?,
        (None, _) if arguments.look.is_none() => return Ok(None),
        (None, Some(player)) => camera::eyes_of(player, &resting(player)),
        (None, None) => overview(&glimpse.moment),
    };
    let [yaw, pitch] = arguments.look.unwrap_or_default();
    eye.rotation = camera::horizon(&eye) * camera::looking(yaw, pitch);
    Ok(Some(eye))
}

fn placed(arguments: &Play, text: &str, moment: &Moment) -> Result<Motion, String> {
    let (universe, plan) = (moment.universe(), moment.universe().plan());
    let at = |frame: Frame, point: DVec3| {
        Position::ORIGIN
            .offset(point)
            .map(|position| Motion::at(frame, position))
            .map_err(|error| error.to_string())
    };
    let is_named = |name: &String| {
        arguments
            .place
            .as_ref()
            .is_some_and(|place| place.eq_ignore_ascii_case(name))
    };
    let lone =
        (arguments.place.is_none() && !FileKind::Universe.names(arguments.path())).then_some(0);
    if let Some(site) = lone.or_else(|| plan.sites.iter().position(|site| is_named(&site.name))) {
        return at(
            Frame::Site(site as u16),
            DVec3::from(numbers(text)?) * MAP_UNIT,
        );
    }
    if let Some((index, planet)) = plan
        .planets
        .iter()
        .enumerate()
        .find(|(_, planet)| is_named(&planet.name))
    {
        let [latitude, longitude, altitude] = numbers(text)?;
        let up = camera::looking(longitude, latitude) * DVec3::X;
        let ground = universe
            .terrain(index)
            .map_or(0.0, |terrain| terrain.ground(up).radius);
        return at(
            Frame::Ground(index as u16),
            up * (ground.max(planet.ocean.map_or(0.0, |height| planet.radius + height)) + altitude),
        );
    }
    if arguments.place.is_some() {
        let names: Vec<&str> = plan
            .sites
            .iter()
            .map(|site| &*site.name)
            .chain(plan.planets.iter().map(|planet| &*planet.name))
            .collect();
        return Err(format!(
            "--in names no site or planet; use one of: {}",
            printable(names.join(", ").as_bytes())
        ));
    }
    let position: Position = text.parse().map_err(|error| format!("{error}"))?;
    Ok(Motion::at(
        Frame::Space,
        position
            .shifted(plan.offset)
            .map_err(|error| error.to_string())?,
    ))
}

/// An eye in the open that looks at a place in the first site, which is in map units, with the degrees
/// by which it looks to the left and up.
pub fn facing(moment: &Moment, place: DVec3) -> Option<(Motion, [f64; 2])> {
    /// Map units, the best first.
    const DISTANCES: [f64; 4] = [160.0, 96.0, 320.0, 48.0];
    const PITCH: f64 = -15.0;
    let bsp = &moment.universe().plan().sites.first()?.bsp;
    let eye =
        |(distance, yaw): (f64, f64)| place - camera::looking(yaw, PITCH) * DVec3::X * distance;
    let stands = DISTANCES
        .into_iter()
        .flat_map(|distance| (0..8).map(move |turn| (distance, 45.0 * f64::from(turn))));
    let is_open = |stand: &(f64, f64)| {
        bsp.leaves[bsp.leaf_at(eye(*stand).as_vec3())].contents != Contents::SOLID
    };
    let has_view = |stand: &(f64, f64)| bsp.face_along(0, eye(*stand), place).is_none();
    let mut open = stands.filter(is_open);
    let stand =
        (open.clone().find(has_view).or_else(|| open.next())).unwrap_or((DISTANCES[0], 0.0));
    let mut motion = Motion::at(
        Frame::Site(0),
        Position::ORIGIN.offset(eye(stand) * MAP_UNIT).ok()?,
    );
    motion.rotation = camera::looking(stand.1, PITCH);
    Some((motion, [stand.1, PITCH]))
}

/// For a world with no player: a view of its first site, or of a planet.
pub fn overview(moment: &Moment) -> Motion {
    let plan = moment.universe().plan();
    let planet = plan
        .planets
        .iter()
        .enumerate()
        .min_by_key(|(_, planet)| planet.look.shines);
    let (frame, point) = match (plan.sites.first(), planet) {
        (Some(site), _) => (
            Frame::Site(0),
            site.bsp.models[0]
                .bounds
                .map(|corner| corner.as_dvec3())
                .iter()
                .sum::<DVec3>()
                * (MAP_UNIT / 2.0),
        ),
        (None, Some((index, planet))) => {
            (Frame::Orbit(index as u16), DVec3::X * 3.0 * planet.radius)
        }
        (None, None) => (Frame::Space, DVec3::X * 20.0),
    };
    let origin = if frame == Frame::Space {
        Position::ORIGIN.shifted(plan.offset)
    } else {
        Ok(Position::ORIGIN)
    };
    let mut eye = Motion::at(
        frame,
        origin
            .and_then(|origin| origin.offset(point))
            .unwrap_or_default(),
    );
    eye.rotation = DQuat::from_xyzw(0.0, 0.0, 1.0, 0.0);
    eye
}
