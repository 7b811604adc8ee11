//! The player, the sun, cars and objects.

use super::shape::SKY_HEIGHT;
use crate::block::{Kind, Slope};
use crate::city::Object;
use crate::coords::{Angle, Cube, LEVELS, Offset, Point};
use crate::mission::{MissionObject, Role, Section};
use crate::region::Frame;
use crate::volume::{Fill, Volume};
use farlands_goldsrc::{DVec3, Entity, player};
use std::collections::HashSet;

struct Placer<'a> {
    volume: &'a Volume<'a>,
    frame: Frame,
    entities: Vec<Entity>,
    /// Where cars were seen, as files list some twice.
    spots: HashSet<(Cube, [u8; 2])>,
    stranded: Vec<Point>,
}

/// The point entities of a frame's region, and the cars that have nothing to stand on.
pub fn place(
    volume: &Volume,
    missions: Option<&Section>,
    frame: Frame,
) -> (Vec<Entity>, Vec<Point>) {
    let mut placer = Placer {
        volume,
        frame,
        entities: Vec::new(),
        spots: HashSet::new(),
        stranded: Vec::new(),
    };
    let is_inside = |point: Point| frame.region().contains(point.cube().column());
    let scripted = missions.iter().flat_map(|section| &section.objects);
    let scripted: Vec<_> = scripted
        .filter_map(|object| Some((object, object.at?.point()?, object.home()?)))
        .filter(|&(_, point, _)| is_inside(point))
        .collect();
    placer.add_player(&scripted);
    placer.add_sun();
    for &(object, point, home) in &scripted {
        placer.add_scripted(object, point, home);
    }
    let mut seen = HashSet::new();
    for object in volume.city().objects.iter().filter(|it| is_inside(it.at)) {
        if seen.insert((object.at, object.model, object.remap, object.rotation)) {
            placer.add_object(object);
        }
    }
    (placer.entities, placer.stranded)
}

impl Placer<'_> {
    fn add(&mut self, class: &str, origin: DVec3, angle: Option<Angle>) -> &mut Entity {
        // Adding zero turns -0 into 0.
        let [x, y, z] = origin.to_array().map(|n| (n * 1e3).round() / 1e3 + 0.0);
        let mut entity = Entity::from_iter([("classname", class)]);
        entity.set("origin", format!("{x} {y} {z}"));
        if let Some(angle) = angle {
            entity.set("angles", format!("0 {} 0", angle.yaw()));
        }
        self.entities.push(entity);
        let last = self.entities.len() - 1;
        &mut self.entities[last]
    }

    fn on_floor(&self, home: Cube, point: Point) -> Option<DVec3> {
        let height = self.volume.floor(home, point)? * self.frame.scale();
        Some(self.frame.to_map(point).with_z(height))
    }

    fn add_player(&mut self, scripted: &[(&MissionObject, Point, Cube)]) {
        let mut players = scripted.iter().filter(|it| it.0.role() == Role::Player);
        let chosen = players
            .find_map(|&(object, point, home)| Some((self.on_floor(home, point)?, object.angle())));
        let (feet, angle) = chosen
            .or_else(|| Some((self.street()?, None)))
            .unwrap_or_else(|| {
                let middle = self.frame.region().middle().map(|n| f64::from(n) + 0.5);
                (self.frame.place(middle, LEVELS as f64), None)
            });
        // On the steepest slope the box's edge meets the ground that much higher.
        let lift = player::ORIGIN_HEIGHT + player::HALF_WIDTH + 1.0;
        self.add("info_player_start", feet + DVec3::Z * lift, angle);
    }

    /// The best place to start: on a pavement or a road under the open sky, near the middle.
    fn street(&self) -> Option<DVec3> {
        let (region, city) = (self.frame.region(), self.volume.city());
        let candidates = region.columns().filter_map(|column| {
            let stack = Cube::stack(column);
            let top = *stack
                .iter()
                .find(|&&it| self.volume.fill(it) != Fill::Open)?;
            let is_level = self.volume.slope(top) == Slope::LEVEL;
            let home = if is_level { top.above()? } else { top };
            let feet = self.on_floor(home, top.at(Offset::MIDDLE_OF_LID))?;
            let kinds = [Kind::Field, Kind::Road, Kind::Pavement];
            let merit = kinds.iter().position(|&kind| kind == city[home].kind());
            let is_ground = self.volume.fill(top) == Fill::Solid && is_level;
            Some(((merit.is_some(), is_ground, merit), feet))
        });
        let distance = |feet: &DVec3| feet.truncate().length_squared();
        let best = candidates.max_by(|a, b| {
            a.0.cmp(&b.0)
                .then(distance(&b.1).total_cmp(&distance(&a.1)))
        });
        best.map(|(_, feet)| feet)
    }

    fn add_sun(&mut self) {
        let middle = self.frame.region().middle().map(|n| f64::from(n) + 0.5);
        let origin = self.frame.place(middle, SKY_HEIGHT - 1.0);
        let sun = self.add("light_environment", origin, None);
        sun.set("angles", "0 35 0");
        sun.set("pitch", "-58");
        sun.set("_light", "255 244 220 110");
        sun.set("_diffuse_light", "205 220 255 130");
    }

    fn add_car(&mut self, home: Cube, point: Point, angle: Option<Angle>, model: i64) {
        let [x, y, _] = point.offset().to_array();
        if !self.spots.insert((home, [x, y])) {
            return;
        }
        match self.on_floor(home, point) {
            Some(origin) => {
                let car = self.add("info_vehicle", origin, angle.or(Some(Angle::default())));
                car.set("type", model.to_string());
            }
            None => self.stranded.push(point),
        }
    }

    fn add_object(&mut self, object: &Object) {
        let (at, angle) = (object.at, Some(object.rotation));
        if object.is_car() {
            // A car that is listed at the very height of a lid stands on it.
            let home = at.cube().above().filter(|_| at.offset().to_array()[2] == 0);
            return self.add_car(home.unwrap_or(at.cube()), at, angle, object.model.into());
        }
        let entity = self.add("info_city_object", self.inside(at), angle);
        entity.set("type", object.model.to_string());
    }

    fn add_scripted(&mut self, object: &MissionObject, point: Point, home: Cube) {
        if object.role() == Role::ParkedCar {
            let model = object.numbers.first().copied().unwrap_or(0);
            return self.add_car(home, point, object.angle(), model);
        }
        let entity = self.add("info_mission_object", self.inside(point), object.angle());
        let numbers: Vec<String> = object.numbers.iter().take(8).map(i64::to_string).collect();
        entity.set("keyword", object.keyword.as_str());
        entity.set("id", object.id.to_string());
        entity.set("numbers", numbers.join(" "));
    }

    /// A point's position, moved off the sky if it lies in the region's very edge.
    fn inside(&self, point: Point) -> DVec3 {
        let corner = self
            .frame
            .place(self.frame.region().first().map(f64::from), 0.0);
        let position = self.frame.to_map(point);
        DVec3::new(
            position.x.max(corner.x + 1.0),
            position.y.min(corner.y - 1.0),
            position.z,
        )
    }
}
