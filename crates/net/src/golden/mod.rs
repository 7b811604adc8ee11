//! One of each message, held to the bytes that its version of the protocol has.
//!
//! Ends with one [`VERSION`] must understand each other. So when a line here changes, the number
//! rises, and the new lines go into a file of its own.

use crate::channel::{Channel, Note, farewell};
use crate::command::{Command, Commands, Sight, Timing};
use crate::error::Parting;
use crate::handshake::{PROTOCOL_ID, Plain, Terms};
use crate::pace::STEP;
use crate::player_key::PlayerKey;
use crate::snapshot::{Ack, Decoder, Encoder, Limits, Own, Scene};
use crate::version::VERSION;
use farlands_goldsrc::bsp::Bsp;
use farlands_sim::{
    Body, Craft, DVec3, Design, Frame, GameInput, Input, Location, NewBody, Orbit, Path, Plan,
    Planet, Position, Prop, Shape, Sim, Site, Universe,
};
use sha2::{Digest, Sha256};

/// A name and bytes in hexadecimal, on each line.
#[derive(Default)]
struct Lines(String);

impl Lines {
    fn add(&mut self, name: &str, bytes: &[u8]) {
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        self.0 += &format!("{name} {hex}\n");
    }
}

fn handshake(lines: &mut Lines) {
    let (nonce, cookie) = ([1, 2, 3, 4, 5, 6, 7, 8], [9; 16]);
    // These are random in use, so they are read from bytes.
    let share = postcard::from_bytes(&[0x41; 33]).unwrap();
    let keys = postcard::from_bytes(&[3; 16]).unwrap();
    let terms = Terms {
        nonce,
        cookie,
        number: 300,
        game: "duel",
        has_password: true,
    };
    let packets = [
        ("hello", Plain::Hello { nonce, number: 300 }),
        ("terms", Plain::Terms(terms)),
        (
            "knock",
            Plain::Knock {
                nonce,
                cookie,
                share,
            },
        ),
        ("reply", Plain::Reply { nonce, share }),
        (
            "proof",
            Plain::Proof {
                nonce,
                proof: cookie,
            },
        ),
        (
            "ticket",
            Plain::Ticket {
                nonce,
                keys,
                challenge: b"challenge",
            },
        ),
        ("wrong-password", Plain::WrongPassword { nonce }),
        ("full", Plain::Full { nonce }),
    ];
    for (name, packet) in packets {
        lines.add(name, &packet.write());
    }
    lines.add("netcode-id", &PROTOCOL_ID.to_le_bytes());
}

fn channel(lines: &mut Lines) {
    let notes = [
        (
            "join",
            Note::Join {
                name: "Ada",
                claim: Some(PlayerKey::from_bytes([5; 32]).claim(&[6; 16])),
            },
        ),
        (
            "offer",
            Note::Offer {
                hash: [7; 32],
                length: 70_000,
            },
        ),
        ("fetch", Note::Fetch),
        ("piece", Note::Piece(b"piece")),
        ("ready", Note::Ready),
        ("game", Note::Game(b"game")),
    ];
    for (name, note) in notes {
        let mut channel = Channel::of_client();
        channel.send(&note).unwrap();
        channel.flush(STEP, &[b"loose"], |payload| lines.add(name, payload));
    }
    let kicked = Parting::Kicked("bye".into());
    for reason in [
        Parting::Quit,
        Parting::Silent,
        Parting::Malformed,
        kicked,
        Parting::Stopped,
    ] {
        lines.add("farewell", &farewell(&reason));
    }
}

fn commands(lines: &mut Lines) {
    let mut input = Input::default();
    (input.forward, input.left, input.up, input.turn) = (1.0, -0.5, 0.25, [0.1, -0.2, 0.3]);
    (input.yaw, input.pitch, input.autopilot) = (123.0, -45.0, Some(2));
    (input.jump, input.activate) = (true, true);
    input.game = GameInput::new(b"fire").unwrap();
    let busy = Command::new(&input);
    let commands = Commands {
        ack: Ack {
            tick: 70_000,
            earlier: 0b1011,
        },
        first: 70_004,
        list: vec![Command::default(), busy.clone(), busy.clone(), busy.idle()],
        digest: 0x1234_5678,
        sight: Sight {
            time: 70_006.25,
            lag: 9.5,
        },
    };
    lines.add("commands", &commands.write());
    lines.add(
        "timing",
        &Timing::write(Some(Timing {
            tick: 0x34,
            slack: -3,
        })),
    );
}

/// A hut with a door, far out in space, and a planet with a moon.
fn universe() -> Universe {
    let mut plan = Plan::default();
    let mut moon = Planet::new("moon", 50.0, 1e12);
    moon.path = Path::Orbit(Orbit::new(0, 9000.0));
    plan.planets
        .extend([Planet::new("home", 500.0, 1e16), moon]);
    let far: Position = "-7.3e15,1234567.891,9.1e24".parse().unwrap();
    let hut = Bsp::read(include_bytes!("hut.bsp")).unwrap();
    plan.sites.push(Site::new("hut", hut, Location::Space(far)));
    let inside = |x, y, z| Location::Site {
        site: 0,
        point: DVec3::new(x, y, z),
    };
    plan.spawns.push(inside(-330.0, 0.0, 0.0).into());
    plan.bodies.extend([
        NewBody::new("porter", Design::Walker, inside(-318.0, 0.0, 0.0)),
        NewBody::new("rover", Craft::rover(), inside(0.0, 200.0, 40.0)),
        NewBody::new(
            "ball",
            Prop::new(Shape::Ball(0.5), 2.0),
            far.offset([40.0, 0.0, 0.0]).unwrap(),
        ),
        NewBody::new("rider", Design::Walker, inside(0.0, 120.0, 0.0)),
    ]);
    Universe::new(plan).unwrap()
}

/// Clients replay the server's steps, so how bodies move is a part of the protocol too.
fn world_and_snapshots(lines: &mut Lines) {
    let mut sim = Sim::new(universe()).unwrap();
    // How it is deflated may change freely.
    let packed = crate::world::pack(sim.universe()).unwrap();
    let plain = miniz_oxide::inflate::decompress_to_vec(&packed.bytes).unwrap();
    lines.add("world-sha256", &Sha256::digest(plain));

    let [porter, rider] = ["porter", "rider"].map(|name| sim.find(name).unwrap());
    let mut input = Input::default();
    (input.forward, input.yaw, input.activate) = (1.0, 10.0, true);
    let (mut scene, mut decoder) = (Scene::new(sim.universe()), Decoder::new(sim.universe()));
    let mut encoder = Encoder::new(rider, Limits::default());
    let comet = Prop::new(
        Shape::Convex(DVec3::AXES.into_iter().chain([DVec3::ZERO; 30]).collect()),
        2.0,
    );
    let mut motion = sim.body(sim.find("ball").unwrap()).unwrap().motion;
    (motion.position, motion.velocity) = (motion.position.offset([9.0; 3]).unwrap(), DVec3::X);
    let comet = sim
        .add_body("comet", Body::new(Design::from(comet), motion))
        .unwrap();
    scene.set_launcher(comet, (rider, 0));
    scene.set_state(porter, b"state").unwrap();
    scene
        .announce(Frame::Site(0), Position::ORIGIN, b"event")
        .unwrap();
    for round in 0..5 {
        for _ in 0..8 {
            sim.set_input(porter, input)
                .and(sim.set_input(rider, input))
                .unwrap();
            sim.step().unwrap();
            scene.capture(&sim);
        }
        let own = Own::of(&sim, rider).unwrap();
        assert!(own.craft.is_some() && sim.doors()[0][0].travel > 0.0);
        let bytes = encoder
            .encode(&mut scene, Some(&own).filter(|_| round == 1))
            .unwrap();
        lines.add("snapshot", &bytes);
        lines.add("digest", &own.digest().to_le_bytes());
        decoder.decode(&bytes).unwrap();
        encoder.acknowledge(decoder.ack().unwrap());
        if round == 2 {
            let place = sim.body(comet).unwrap().motion;
            scene
                .announce(place.frame, place.position, b"tail")
                .unwrap();
        } else if round == 3 {
            sim.remove(sim.find("ball").unwrap());
        }
    }
}

#[test]
fn the_bytes_on_the_wire_are_those_of_this_version() {
    let mut lines = Lines::default();
    for part in [handshake, channel, commands, world_and_snapshots] {
        part(&mut lines);
    }
    let path = format!(
        "{}/src/golden/protocol-{VERSION}.txt",
        env!("CARGO_MANIFEST_DIR")
    );
    let golden = std::fs::read_to_string(&path).unwrap_or_default();
    let changed = lines
        .0
        .lines()
        .find(|line| !golden.lines().any(|old| old == *line));
    assert!(
        lines.0 == golden,
        "the protocol has changed, first at `{}`. Raise `VERSION`, and put these lines in a new file beside {path}:\n{}",
        changed
            .and_then(|line| line.split(' ').next())
            .unwrap_or("a line that is gone"),
        lines.0
    );
}
