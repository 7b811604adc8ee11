use farlands_compile::{ListedWad, Options, compile};
use farlands_goldsrc::Wad;
use farlands_net::{
    Client, ClientOptions, Conditions, Network, Notice, STEP, Server, ServerOptions, Status,
    Wanderer,
};
use farlands_sim::{
    Body, BodyId, Craft, DVec3, Frame, Gravity, Input, Location, MAP_UNIT, Mesh, Moment, Motion,
    NewBody, Orbit, Part, Path, Placement, Plan, Planet, Position, Shape, Sim, Site, Universe,
};
use farlands_workshop::Level;
use std::net::SocketAddr;
use std::time::Duration;

pub const FAR: &str = "-7.3e15,1234567.891,9.1e24";

pub fn poor() -> Conditions {
    let mut conditions = Conditions::default();
    conditions.round_trip = Duration::from_millis(150);
    conditions.jitter = Duration::from_millis(30);
    (conditions.loss, conditions.duplication) = (0.1, 0.05);
    conditions
}

/// A link that only delays.
pub fn clean(milliseconds: u64) -> Conditions {
    let mut conditions = Conditions::default();
    conditions.round_trip = Duration::from_millis(milliseconds);
    conditions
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

/// A hilly, spinning planet in orbit round a sun, with a spawn. It is planet 1.
pub fn planets() -> Plan {
    let planet =
        |name, pull, radius| Planet::new(name, radius, Gravity::Newton.mass_for(pull, radius));
    let mut home = planet("home", 9.8, 800.0);
    (home.relief, home.day, home.seed) = (10.0, 300.0, 5);
    home.path = Path::Orbit(Orbit::new(0, 300_000.0));
    let mut plan = Plan::default();
    plan.planets.extend([planet("sun", 300.0, 20_000.0), home]);
    plan.spawns.push(over(1, 10.0, 0.0, 0.0));
    plan
}

pub fn map(level: &Level) -> Plan {
    let mut options = Options::quick();
    (options.no_vis, options.no_light) = (true, true);
    let wads = [ListedWad::new(
        "level.wad".into(),
        Wad::read(level.wad()).ok(),
    )];
    Plan::of_map(
        "level",
        compile(&level.map(), &wads, &options, |_| {}).unwrap().bsp,
    )
}

/// Nothing but a spawn.
pub fn void() -> Plan {
    let mut plan = Plan::default();
    plan.spawns.push(Position::ORIGIN.into());
    plan
}

/// Round trips of 0, 100 and 200 ms, each with jitter and a twentieth of the packets lost.
pub fn lossy() -> [Conditions; 3] {
    [0, 100, 200].map(|milliseconds| {
        let mut conditions = clean(milliseconds);
        (conditions.jitter, conditions.loss) = (Duration::from_millis(milliseconds / 10), 0.05);
        conditions
    })
}

/// Where two players may be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Setting {
    Ground,
    /// 300 km over a planet like Earth, at 7.7 km/s.
    Orbit,
    /// 60 m over the hills of [`planets`].
    Skimming,
    /// On the deck of body 0, which turns as it orbits.
    Ship,
    /// The same with no dampers, so that they feel it turn.
    Centrifuge,
}

impl Setting {
    pub const ALL: [Self; 5] = [
        Self::Ground,
        Self::Orbit,
        Self::Skimming,
        Self::Ship,
        Self::Centrifuge,
    ];

    /// With two spawns 50 m apart, the second ahead of the first, and far from the origin.
    pub fn plan(self) -> Plan {
        let mut plan = planets();
        if self != Self::Skimming {
            let earth = &mut plan.planets[1];
            (earth.radius, earth.mass, earth.relief, earth.day) =
                (6.371e6, 5.972e24, 0.0, 86_400.0);
            earth.path = Path::Orbit(Orbit::new(0, 1.5e11));
            plan.planets[0].mass = 2e30;
        }
        let degrees = (1.0 / plan.planets[1].radius).to_degrees();
        let orbiting = |east: f64, altitude: f64| {
            let mut place = over(1, 0.0, east * degrees, altitude);
            place.is_in_orbit = true;
            place
        };
        let spawn = |east: f64| match self {
            Self::Ground => over(1, 0.0, east * degrees, 0.0),
            Self::Orbit => orbiting(east, 300e3),
            Self::Skimming => orbiting(east, 60.0),
            Self::Ship | Self::Centrifuge => Location::Site {
                site: 0,
                point: DVec3::X * (east - 25.0) / MAP_UNIT,
            }
            .into(),
        };
        plan.spawns = vec![spawn(0.0), spawn(50.0)];
        if matches!(self, Self::Ship | Self::Centrifuge) {
            let (mut deck, mut ship, mut place) =
                (Mesh::default(), Craft::ship(), orbiting(0.0, 300e3));
            deck.add(&Part::new(
                Shape::Box(DVec3::new(45.0, 45.0, 0.5)),
                DVec3::NEG_Z * 0.5,
            ))
            .unwrap();
            plan.sites
                .push(Site::of_mesh("deck", deck, Location::Aboard));
            (ship.cabin, ship.mass, place.spin) = (Some(0), 1e7, DVec3::Z * 0.6);
            plan.sites[0].has_dampers = self == Self::Ship;
            plan.bodies.push(NewBody::new("ship", ship, place));
        }
        plan.shift(FAR.parse().unwrap()).unwrap();
        plan
    }
}

/// Metres from one motion to another, along the first's own axes.
pub fn way(moment: &Moment, from: &Motion, to: &Motion) -> DVec3 {
    from.rotation.inverse()
        * DVec3::from(moment.convert(to, from.frame).unwrap().position - from.position)
}

/// With players who cannot disturb each other.
pub fn apart(mut plan: Plan) -> Plan {
    plan.walkers_pass = true;
    plan
}

pub fn start(plan: Plan) -> Sim {
    Sim::new(Universe::new(plan).unwrap()).unwrap()
}

pub fn input(set: impl FnOnce(&mut Input)) -> Input {
    let mut input = Input::default();
    set(&mut input);
    input
}

/// Metres between two bodies in one frame.
pub fn gap(a: &Body, b: &Body) -> f64 {
    assert_eq!(a.motion.frame, b.motion.frame);
    (a.motion.position - b.motion.position).length()
}

/// Where a client draws a body, in metres from a frame's origin.
pub fn drawn(client: &Client, id: BodyId, frame: Frame) -> Option<DVec3> {
    let moment = client.universe()?.moment(client.time());
    let motion = moment.convert(&client.body(id)?.motion, frame).unwrap();
    Some((motion.position - Position::ORIGIN).into())
}

pub struct Table {
    pub network: Network,
    pub server: Server,
    pub address: SocketAddr,
    pub clients: Vec<Client>,
    pub notices: Vec<Notice>,
    wanderers: Vec<Wanderer>,
}

impl Table {
    pub fn new(plan: Plan, seed: u64, conditions: Conditions) -> Self {
        Self::with(
            plan,
            Network::new(seed, conditions),
            &ServerOptions::default(),
        )
    }

    pub fn with(plan: Plan, network: Network, options: &ServerOptions) -> Self {
        Self::of(start(plan), network, options)
    }

    pub fn of(sim: Sim, network: Network, options: &ServerOptions) -> Self {
        let socket = network.socket();
        Self {
            address: socket.address(),
            server: Server::over(sim, socket, options).unwrap(),
            network,
            clients: Vec::new(),
            notices: Vec::new(),
            wanderers: (0..64).map(Wanderer::new).collect(),
        }
    }

    pub fn add(&mut self, options: &ClientOptions) {
        self.clients
            .push(Client::over(self.network.socket(), self.address, options));
    }

    /// Adds clients, and runs until all are playing.
    pub fn seat(mut self, count: usize) -> Self {
        (0..count).for_each(|_| self.add(&ClientOptions::default()));
        self.settle();
        assert!(
            self.clients
                .iter()
                .all(|client| client.status() == Status::Playing)
        );
        self
    }

    /// The motion of a neighbour 50 m ahead of a body, on its own path.
    pub fn ahead_of(&self, id: BodyId) -> Motion {
        let mut motion = self.truth(id).motion;
        let way = motion.velocity.normalize() * 50.0;
        motion.position = motion.position.offset(way).unwrap();
        motion
    }

    /// Adds a client, and runs until it is playing. Returns its player.
    pub fn join(&mut self, options: &ClientOptions) -> BodyId {
        self.add(options);
        self.settle();
        self.player(self.clients.len() - 1)
    }

    /// Runs until each client is playing or has failed.
    pub fn settle(&mut self) {
        let is_settled =
            |client: &Client| matches!(client.status(), Status::Playing | Status::Failed(_));
        for _ in 0..3000 {
            if self.clients.iter().all(is_settled) {
                return;
            }
            self.rest(1);
        }
        panic!(
            "{:?}",
            self.clients.iter().map(Client::status).collect::<Vec<_>>()
        );
    }

    /// A tick in which the clients do nothing at all.
    pub fn serve(&mut self) {
        self.notices.extend(self.server.tick());
        self.network.advance(STEP);
    }

    pub fn tick(&mut self, mut input: impl FnMut(usize) -> Input) {
        for (index, client) in self.clients.iter_mut().enumerate() {
            client.update(STEP, &input(index));
        }
        self.serve();
    }

    pub fn rest(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.tick(|_| Input::default()));
    }

    pub fn wander(&mut self, ticks: u32) {
        let mut wanderers = std::mem::take(&mut self.wanderers);
        (0..ticks).for_each(|_| self.tick(|index| wanderers[index].input(STEP)));
        self.wanderers = wanderers;
    }

    pub fn player(&self, client: usize) -> BodyId {
        self.clients[client].player().unwrap()
    }

    pub fn truth(&self, id: BodyId) -> &Body {
        self.server.sim().body(id).unwrap()
    }
}
