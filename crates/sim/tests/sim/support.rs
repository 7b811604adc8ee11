use farlands_compile::{ListedWad, Options, compile};
use farlands_goldsrc::Wad;
use farlands_goldsrc::bsp::Bsp;
pub use farlands_sim::*;
use farlands_workshop::Level;

pub const FAR: &str = "-7.3e15,1234567.891,9.1e24";

/// `FARLANDS_SEEDS=0..200` runs the seeded tests with those.
pub fn seeds(count: u64) -> std::ops::Range<u64> {
    let Ok(text) = std::env::var("FARLANDS_SEEDS") else {
        return 0..count;
    };
    let (first, end) = text.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

/// With Earth's pull at its surface.
pub fn planet(radius: f64, relief: f64) -> Planet {
    let mut planet = Planet::new("home", radius, Gravity::Newton.mass_for(9.8, radius));
    (planet.relief, planet.seed) = (relief, 5);
    planet
}

pub fn plan_of(planets: impl IntoIterator<Item = Planet>) -> Plan {
    let mut plan = Plan::default();
    plan.planets.extend(planets);
    plan
}

pub fn start(plan: Plan) -> Sim {
    Sim::new(Universe::new(plan).unwrap()).unwrap()
}

pub fn over(planet: usize, latitude: f64, longitude: f64, altitude: f64) -> Placement {
    Location::Surface {
        planet,
        latitude,
        longitude,
        altitude,
    }
    .into()
}

pub fn at(metres: [f64; 3]) -> Position {
    Position::ORIGIN.offset(metres).unwrap()
}

pub fn a_crate() -> Design {
    Prop::new(Shape::Box(DVec3::splat(0.5)), 30.0).into()
}

pub fn one_of_each() -> [Design; 4] {
    [
        Design::Walker,
        Craft::rover().into(),
        Craft::ship().into(),
        a_crate(),
    ]
}

pub fn input(set: impl FnOnce(&mut Input)) -> Input {
    let mut input = Input::default();
    set(&mut input);
    input
}

pub fn ahead() -> Input {
    input(|input| input.forward = 1.0)
}

pub fn bsp(level: &Level, is_open: bool) -> Bsp {
    let mut options = Options::quick();
    (
        options.no_vis,
        options.no_light,
        options.open,
        options.allow_leaks,
    ) = (true, true, is_open, false);
    let wads = [ListedWad::new(
        "level.wad".into(),
        Wad::read(level.wad()).ok(),
    )];
    compile(&level.map(), &wads, &options, |_| {}).unwrap().bsp
}

/// Of boxes, each a half size and a centre.
pub fn mesh_of(boxes: &[[[f64; 3]; 2]]) -> Mesh {
    let mut mesh = Mesh::default();
    for &[half, centre] in boxes {
        mesh.add(&Part::new(Shape::Box(half.into()), centre.into()))
            .unwrap();
    }
    mesh
}

/// Standing on a point of the first site, in metres.
pub fn on_site(metres: [f64; 3]) -> Location {
    Location::Site {
        site: 0,
        point: DVec3::from(metres) / MAP_UNIT,
    }
}

pub fn plan_of_mesh(mesh: Mesh) -> Plan {
    let mut plan = Plan::default();
    plan.gravity = Gravity::Flat(9.8);
    plan.sites.push(Site::of_mesh(
        "mesh",
        mesh,
        Location::Space(Position::ORIGIN),
    ));
    plan
}

/// A ship in space with a deck and two seats, as body 0, and a spawn on that deck.
pub fn barge() -> Plan {
    let mut inside = Site::of_mesh(
        "barge",
        mesh_of(&[[[6.0, 3.0, 0.2], [0.0, 0.0, -0.2]]]),
        Location::Aboard,
    );
    [2.0, -2.0]
        .into_iter()
        .for_each(|y| inside.mark("info_seat", DVec3::new(4.0, y, 0.0), 0.0));
    let (mut plan, mut ship) = (Plan::default(), Craft::ship());
    ship.cabin = Some(0);
    plan.sites.push(inside);
    plan.bodies
        .push(NewBody::new("barge", ship, Position::ORIGIN));
    plan.spawns.push(on_site([4.0, 1.5, 0.0]).into());
    plan
}

pub trait Handy {
    fn put(&mut self, design: impl Into<Design>, placement: impl Into<Placement>) -> BodyId;
    fn run(&mut self, ticks: u32);
    fn drive(&mut self, id: BodyId, input: Input, ticks: u32);
    fn motion(&self, id: BodyId) -> Motion;
    /// Metres from its frame's origin.
    fn point(&self, id: BodyId) -> DVec3;
    fn walker(&self, id: BodyId) -> Walker;
    fn wheels(&self, id: BodyId) -> usize;
    /// Metres of its centre over the terrain.
    fn height(&self, id: BodyId, planet: usize) -> f64;
}

impl Handy for Sim {
    fn put(&mut self, design: impl Into<Design>, placement: impl Into<Placement>) -> BodyId {
        self.add(NewBody::new("body", design, placement)).unwrap()
    }

    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.step().unwrap());
    }

    fn drive(&mut self, id: BodyId, input: Input, ticks: u32) {
        self.set_input(id, input).unwrap();
        self.run(ticks);
    }

    fn motion(&self, id: BodyId) -> Motion {
        self.body(id).unwrap().motion
    }

    fn point(&self, id: BodyId) -> DVec3 {
        (self.motion(id).position - Position::ORIGIN).into()
    }

    fn walker(&self, id: BodyId) -> Walker {
        *self.body(id).unwrap().walker().unwrap()
    }

    fn wheels(&self, id: BodyId) -> usize {
        self.body(id).unwrap().chassis().unwrap().wheels_down()
    }

    fn height(&self, id: BodyId, planet: usize) -> f64 {
        let seen = self
            .now()
            .convert(&self.motion(id), Frame::Ground(planet as u16))
            .unwrap();
        let point = DVec3::from(seen.position - Position::ORIGIN);
        point.length()
            - self
                .universe()
                .terrain(planet)
                .unwrap()
                .ground(point)
                .radius
    }
}
