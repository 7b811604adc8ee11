//! `serve` and `bots`, over UDP on this machine.

#[path = "../../crates/net/tests/net/recording.rs"]
mod recording;

use crate::support::{Desk, FARLANDS, rooted};
use farlands_load::KeyFile;
use farlands_net::{Client, ClientOptions, Pace, PlayerKey, Status};
use farlands_sim::Input;
use farlands_workshop::Level;
use recording::{Recording, assert_no_key_and_nonce_repeat, assert_the_password_unlocks_nothing};
use std::collections::HashMap;
use std::io::{BufRead, BufReader};
use std::net::UdpSocket;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

/// A running `farlands serve`, which ends with the test.
struct Host {
    child: Child,
    out: BufReader<ChildStdout>,
    address: String,
}

impl Host {
    fn start(desk: &Desk, world: &str, flags: &str) -> Self {
        let mut child = Command::new(FARLANDS)
            .args(["serve", world, "--bind", ":0"])
            .args(flags.split_whitespace())
            .current_dir(desk.path(""))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let out = BufReader::new(child.stdout.take().unwrap());
        let mut host = Self {
            child,
            out,
            address: String::new(),
        };
        let line = host.line();
        assert!(line.starts_with("listening on 127.0.0.1:"), "{line}");
        host.address = line.split(' ').nth(2).unwrap().into();
        host
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.out.read_line(&mut line).unwrap();
        line
    }

    fn join(&self) -> Client {
        self.join_as(None)
    }

    fn join_as(&self, key: Option<PlayerKey>) -> Client {
        let mut options = ClientOptions::default();
        options.key = key;
        let mut client = Client::connect(self.address.parse().unwrap(), &options).unwrap();
        assert_eq!(
            play_until(&mut client, |status| *status == Status::Playing),
            Status::Playing
        );
        client
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// Runs `farlands bots` through a relay, and returns what passed on each connection.
fn record_bots(desk: &Desk, host: &Host, flags: &str) -> Vec<Recording> {
    let open = || {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        socket
    };
    let (front, mut links, mut buffer) = (open(), HashMap::new(), [0; 2048]);
    let line = format!(
        "bots --connect {} --seconds 1 {flags}",
        front.local_addr().unwrap()
    );
    std::thread::scope(|scope| {
        let bots = scope.spawn(|| desk.run(&line).ok());
        let mut is_over = false;
        // One more round after the bots have ended, for their farewells.
        while !is_over {
            is_over = bots.is_finished();
            while let Ok((length, bot)) = front.recv_from(&mut buffer) {
                let (back, recording) = links
                    .entry(bot)
                    .or_insert_with(|| (open(), Recording::default()));
                recording.to_server.push(buffer[..length].into());
                _ = back.send_to(&buffer[..length], &host.address);
            }
            for (bot, (back, recording)) in &mut links {
                while let Ok(length) = back.recv(&mut buffer) {
                    recording.to_client.push(buffer[..length].into());
                    _ = front.send_to(&buffer[..length], bot);
                }
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        bots.join().unwrap();
    });
    links
        .into_values()
        .map(|(_, recording)| recording)
        .collect()
}

fn play_until(client: &mut Client, is_done: impl Fn(&Status) -> bool) -> Status {
    let mut pace = Pace::default();
    for _ in 0..1800 {
        client.update(pace.wait(), &Input::default());
        if is_done(&client.status()) || matches!(client.status(), Status::Failed(_)) {
            break;
        }
    }
    client.status()
}

fn room() -> Desk {
    Desk::with(&Level::room(192, 128))
}

#[test]
fn bots_with_the_password_play_and_are_logged_and_others_are_told_why_not() {
    let desk = room();
    let mut host = Host::start(
        &desk,
        "a.map",
        "--password sesame --max-players 3 --at -7.3e15,1234567.891,9.1e24",
    );
    let bots = |flags: &str| desk.run(&format!("bots --connect {} {flags}", host.address));
    bots("--password barley").fails(1, &["the password is wrong"]);
    bots("").fails(1, &["needs a password"]);
    let report = bots("--password sesame --count 3 --seconds 0.5 --json")
        .ok()
        .json();
    assert_eq!(report["bots"], 3);
    for key in [
        "received_bytes_per_second",
        "bodies_per_snapshot",
        "delay_ms",
    ] {
        assert!(report[key].as_f64() > Some(0.0), "{report}");
    }
    bots("--password sesame --count 4").fails(1, &["the server is full", "of 4 joined"]);
    let log = [(); 6].map(|()| host.line());
    assert!(
        log[0].contains("bot 1 (#0) joined from 127.0.0.1:"),
        "{log:?}"
    );
    assert!(
        log[3..].iter().all(|line| line.ends_with("left: quit\n")),
        "{log:?}"
    );
}

#[test]
fn no_key_and_nonce_repeat_among_bots_reconnects_and_restarts() {
    let (desk, mut recordings) = (room(), Vec::new());
    for _ in 0..2 {
        let host = Host::start(&desk, "a.map", "--password sesame");
        for _ in 0..2 {
            recordings.extend(record_bots(&desk, &host, "--password sesame --count 3"));
        }
    }
    assert_eq!(recordings.len(), 12);
    assert_no_key_and_nonce_repeat(&recordings);
}

#[test]
fn a_recorded_bot_and_the_password_open_nothing_and_confirm_no_guess() {
    let desk = room();
    for (flag, password) in [("--password sesame", Some("sesame")), ("", None)] {
        let host = Host::start(&desk, "a.map", flag);
        let recordings = record_bots(&desk, &host, &format!("{flag} --count 1"));
        assert_the_password_unlocks_nothing(&recordings[0], password);
    }
}

#[test]
fn bots_say_that_a_server_of_the_first_protocol_needs_an_update() {
    let old = UdpSocket::bind("127.0.0.1:0").unwrap();
    let line = format!("bots --connect {}", old.local_addr().unwrap());
    std::thread::spawn(move || {
        let (_, bot) = old.recv_from(&mut [0; 2048]).unwrap();
        old.send_to(b"\xffFARLANDS\x01\0\x01", bot).unwrap();
    });
    Desk::new()
        .run(&line)
        .fails(1, &["speaks version 1", "update the server"]);
}

#[test]
fn a_map_a_grid_and_a_universe_each_come_with_their_pixels() {
    let desk = room();
    desk.write(
        "far.toml",
        "version = 1\n[[site]]\nname = \"a\"\nmap = \"a.map\"\nposition = \"1e20,0,0\"\n",
    );
    for world in ["a.map", &rooted("examples/keep/keep.grid"), "far.toml"] {
        let client = Host::start(&desk, world, "").join();
        let textures = &client.universe().unwrap().plan().sites[0].bsp.textures;
        assert!(
            textures
                .iter()
                .flatten()
                .any(|texture| texture.pixels.is_some()),
            "{world}"
        );
        assert!(client.body(client.player().unwrap()).is_some());
    }
}

#[test]
fn junk_and_oversized_datagrams_leave_the_bots_playing() {
    let desk = room();
    let host = Host::start(&desk, "a.map", "");
    let run = std::thread::scope(|scope| {
        let bots = scope.spawn(|| {
            desk.run(&format!(
                "bots --connect {} --count 2 --seconds 1",
                host.address
            ))
        });
        let (socket, mut random) = (
            UdpSocket::bind("127.0.0.1:0").unwrap(),
            fastrand::Rng::with_seed(1),
        );
        for _ in 0..200 {
            for length in [0, 1, 17, 18, 160, 1078, 1400, 9000] {
                let mut bytes: Vec<u8> = (0..length).map(|_| random.u8(..)).collect();
                if length > 20 && random.bool() {
                    bytes[..12].copy_from_slice(b"\xffFARLANDS\x02\0\x02");
                }
                _ = socket.send_to(&bytes, &host.address);
            }
            std::thread::sleep(Duration::from_millis(5));
        }
        bots.join().unwrap()
    });
    let out = run.ok().out;
    assert!(
        out.starts_with("2 bots for ") && out.contains("corrections"),
        "{out}"
    );
}

#[cfg(unix)]
#[test]
fn a_server_that_is_started_again_gives_a_player_their_place_and_spares_its_save() {
    let (desk, key) = (room(), PlayerKey::random());
    let visit = |flags: &str, pace: f32| {
        let mut host = Host::start(&desk, "a.map", flags);
        let (_guest, mut client, mut input) = (
            host.join(),
            host.join_as(Some(key.clone())),
            Input::default(),
        );
        let mut clock = Pace::default();
        for tick in 0..100 {
            input.left = if tick < 20 { pace } else { 0.0 };
            client.update(clock.wait(), &input);
        }
        desk.start("sh", &["-c", &format!("kill -INT {}", host.child.id())], "")
            .ok();
        assert!(host.child.wait().unwrap().success());
        (
            client.player(),
            client.bodies().len(),
            client.predicted().unwrap().motion.position,
        )
    };
    let (first, again) = (
        visit("--save a.save", 1.0),
        visit("--resume a.save --save a.save", 0.0),
    );
    assert!(
        first.0 == again.0 && again.1 == 2 && (first.2 - again.2).length() < 0.05,
        "{first:?} {again:?}"
    );

    let before = desk.files();
    desk.run("serve a.map --bind :0 --save a.save")
        .fails(1, &["a.save", "--resume", "--force"]);
    desk.run("serve a.map --bind :0 --save a.map --force")
        .fails(1, &["a.map"]);
    desk.run("serve a.map --bind :0 --resume a.map")
        .fails(1, &["not a save"]);
    assert!(desk.files() == before);
    desk.run("simulate a.map --ticks 5 --resume a.save").ok();
}

#[test]
fn a_key_is_made_once_serves_one_program_at_a_time_and_no_other_file_is_taken_for_one() {
    let desk = room();
    let open = |name: &str, fresh: u8| KeyFile::open(&desk.path(name), [fresh; 32]);
    let first = open("new/player.key", 1).unwrap().unwrap();
    assert!(first.secret == [1; 32] && open("new/player.key", 2).unwrap().is_none());
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&desk.path("new/player.key").metadata().unwrap())
            & 0o77,
        0
    );
    drop(first);
    // A program that another test has just forked holds the lock until it starts.
    let again = (0..100_000).find_map(|_| open("new/player.key", 2).unwrap());
    assert_eq!(again.unwrap().secret, [1; 32]);
    assert!(open("a.map", 1).is_err_and(|error| error.to_string().contains("not a player's key")));
}

#[cfg(unix)]
#[test]
fn ctrl_c_tells_the_players_and_exits_cleanly() {
    let mut host = Host::start(&room(), "a.map", "");
    let mut client = host.join();
    let line = format!("kill -INT {}", host.child.id());
    assert!(
        Command::new("sh")
            .args(["-c", &line])
            .status()
            .unwrap()
            .success()
    );
    let status = play_until(&mut client, |_| false);
    assert_eq!(status, Status::Failed(farlands_net::ClientError::Stopped));
    assert!(host.child.wait().unwrap().success());
    assert!(host.line().contains("joined") && host.line().contains("stopped with 1 player"));
}

#[test]
fn a_wrong_call_a_taken_port_and_a_world_without_a_spawn_are_explained() {
    let (desk, taken) = (room(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let line = format!("serve a.map --bind {}", taken.local_addr().unwrap());
    desk.run(&line)
        .fails(1, &["cannot listen on 127.0.0.1:", "another address"]);
    for address in ["27460", "127.0.0.1:99999", "udp://127.0.0.1"] {
        desk.run(&format!("bots --connect {address}"))
            .fails(2, &["is no address"]);
    }
    desk.run("bots --connect :1 --seconds nan")
        .fails(2, &["--seconds"]);
    desk.run("serve a.map --password=")
        .fails(2, &["it is empty"]);
    desk.write(
        "bare.toml",
        "version = 1\n[[planet]]\nname = \"a\"\nradius = 100\nsurface_gravity = 9\n",
    );
    desk.run("serve bare.toml --bind :0")
        .fails(1, &["bare.toml", "nowhere for a player to start"]);
}
