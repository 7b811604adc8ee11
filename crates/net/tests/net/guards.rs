//! Who gets in, who is dropped, and what bad packets cannot do.

use crate::support::*;
use crate::tap::Tap;
use farlands_net::{
    Client, ClientError, ClientOptions, Network, NetworkSocket, Notice, Parting, STEP,
    ServerOptions, Socket, Status,
};
use farlands_sim::{Input, TICK};

fn table_with(set: impl FnOnce(&mut ServerOptions)) -> Table {
    let mut options = ServerOptions::default();
    set(&mut options);
    Table::with(apart(planets()), Network::new(1, clean(40)), &options)
}

fn join_tapped(table: &mut Table, set: impl FnOnce(&mut ClientOptions)) -> (Tap, Status) {
    let (tap, mut options) = (Tap::new(&table.network), ClientOptions::default());
    set(&mut options);
    table
        .clients
        .push(Client::over(tap.clone(), table.address, &options));
    table.settle();
    (tap, table.clients.last().unwrap().status())
}

#[test]
fn a_wrong_password_gets_no_world_and_no_snapshot() {
    let mut table = table_with(|options| options.password = Some("sesame".into()));
    let (mut tap, status) = join_tapped(&mut table, |options| {
        options.password = Some("Sesame".into())
    });
    assert_eq!(status, Status::Failed(ClientError::WrongPassword));
    assert_eq!(
        join_tapped(&mut table, |_| {}).1,
        Status::Failed(ClientError::PasswordNeeded)
    );
    table.rest(120);
    tap.drain();
    let received = tap.recording().to_client;
    assert!(
        received
            .iter()
            .all(|bytes| bytes.starts_with(b"\xffFARLANDS") && bytes.len() < 100)
    );
    assert!(table.clients[0].universe().is_none() && table.server.traffic().bytes == 0);

    let (tap, status) = join_tapped(&mut table, |options| {
        (options.password, options.name) = (Some("sesame".into()), "Scheherazade".into())
    });
    assert_eq!(status, Status::Playing);
    let recording = tap.recording();
    let all = [recording.to_server, recording.to_client].concat().concat();
    for secret in [&b"sesame"[..], b"Scheherazade"] {
        assert!(!all.windows(secret.len()).any(|window| window == secret));
    }
}

#[test]
fn a_full_server_and_another_game_each_say_so() {
    let mut table = table_with(|options| options.max_players = 2).seat(2);
    assert_eq!(
        join_tapped(&mut table, |_| {}).1,
        Status::Failed(ClientError::Full)
    );
    let game = join_tapped(&mut table, |options| options.game = "chess 2".into());
    assert_eq!(game.1, Status::Failed(ClientError::Game("farlands".into())));
    let unused = join_tapped(&mut table, |options| {
        options.password = Some("sesame".into())
    });
    assert_eq!(unused.1, Status::Failed(ClientError::PasswordUnused));
    table.clients.remove(0);
    assert_eq!(join_tapped(&mut table, |_| {}).1, Status::Playing);
}

#[test]
fn another_version_is_told_ours_and_we_say_which_is_older() {
    for (version, older) in [(1, "server"), (9, "program")] {
        let mut table = table_with(|_| {});
        let (mut other, mut buffer) = (table.network.socket(), [0; 2048]);
        let start = [&b"\xffFARLANDS"[..], &[version, 0]].concat();
        let mut hello = start.clone();
        hello.resize(160, 0);
        other.send(&hello, table.address);
        table.clients.push(Client::over(
            table.network.socket(),
            other.address(),
            &ClientOptions::default(),
        ));
        table.rest(6);
        let (_, client) = other.receive(&mut buffer).unwrap();
        let (length, _) = other.receive(&mut buffer).unwrap();
        assert!(buffer.starts_with(b"\xffFARLANDS\x04\0\x01") && length < hello.len());

        other.send(&[&start[..], b"\x01 and whatever it adds"].concat(), client);
        table.settle();
        let Status::Failed(error) = table.clients[0].status() else {
            panic!("it joined")
        };
        assert_eq!(
            error.to_string(),
            format!(
                "the server speaks version {version} of the protocol, and this program version 4; update the {older}"
            )
        );
    }
}

#[test]
fn a_silent_client_stops_and_is_dropped_and_its_slot_is_free() {
    let mut table = table_with(|options| options.max_players = 1).seat(1);
    let player = table.player(0);
    (0..60).for_each(|_| table.tick(|_| input(|input| input.forward = 1.0)));
    (0..120).for_each(|_| table.serve());
    assert_eq!(table.truth(player).motion.velocity.length(), 0.0);
    (0..500).for_each(|_| table.serve());
    assert!(matches!(
        table.notices.last(),
        Some(Notice::Left {
            reason: Parting::Silent,
            ..
        })
    ));
    assert_eq!(table.server.sim().bodies().len(), 0);
    assert_eq!(join_tapped(&mut table, |_| {}).1, Status::Playing);
    assert_eq!(
        table.clients[0].status(),
        Status::Failed(ClientError::Dropped(Parting::Silent))
    );
}

#[test]
fn a_server_that_is_absent_lost_or_stopped_is_reported() {
    let outcome = |client: &mut Client, network: &Network| {
        for _ in 0..700 {
            client.update(STEP, &Input::default());
            network.advance(STEP);
        }
        client.status()
    };
    let Table {
        network,
        server,
        address,
        mut clients,
        ..
    } = table_with(|_| {}).seat(2);
    assert_eq!(
        outcome(&mut clients[0], &network),
        Status::Failed(ClientError::Lost)
    );
    assert!(!clients[0].bodies().is_empty());
    drop(server);
    assert_eq!(
        outcome(&mut clients[1], &network),
        Status::Failed(ClientError::Stopped)
    );
    let mut late = Client::over(network.socket(), address, &ClientOptions::default());
    assert_eq!(
        outcome(&mut late, &network),
        Status::Failed(ClientError::NoAnswer)
    );
}

#[test]
fn no_input_and_no_fast_clock_moves_a_player_faster() {
    const RUNNING: f64 = 320.0 * farlands_sim::MAP_UNIT * TICK;
    let mut plan = planets();
    plan.planets[1].relief = 0.0;
    let mut table = Table::new(plan, 1, clean(40)).seat(3);
    let wild = input(|input| {
        (input.forward, input.left, input.up) = (1e30, f32::NAN, f32::NEG_INFINITY);
        (input.yaw, input.pitch, input.turn) = (f32::INFINITY, f32::NAN, [f32::NAN; 3]);
    });
    let ahead = input(|input| input.forward = 1.0);
    let mut gone = [0.0; 3];
    for _ in 0..400 {
        let before = [0, 1, 2].map(|index| table.truth(table.player(index)).clone());
        (0..9).for_each(|_| table.clients[2].update(STEP, &ahead));
        table.tick(|index| if index == 1 { wild } else { ahead });
        for (index, before) in before.iter().enumerate() {
            let step = gap(before, table.truth(table.player(index)));
            assert!(step <= RUNNING * 1.001, "{index}: {step} m");
            gone[index] += step;
        }
    }
    assert!(
        gone[0] > 45.0 && gone[1] > 35.0 && gone[2] < gone[0] + 4.0 * RUNNING,
        "{gone:?}"
    );
}

#[test]
fn junk_and_replays_disturb_nobody() {
    let mut table = table_with(|_| {}).seat(1);
    let (tap, _) = join_tapped(&mut table, |_| {});
    table.wander(60);
    let (sent, mut random) = (tap.recording().to_server, fastrand::Rng::with_seed(1));
    let mut strangers: Vec<NetworkSocket> = (0..8).map(|_| table.network.socket()).collect();
    for tick in 0..240 {
        for _ in 0..500 {
            let mut bytes = sent[random.usize(..sent.len())].clone();
            let place = random.usize(..bytes.len());
            match random.u8(..6) {
                0 => bytes.truncate(place),
                1 => bytes.resize(random.usize(1400..4000), 0),
                2 => bytes[place] = random.u8(..),
                3 => {
                    bytes.truncate(random.usize(17..30));
                    bytes[0] = random.u8(..);
                    bytes[1..9].fill(255);
                }
                _ => {}
            }
            if random.bool() {
                tap.inject(&bytes, table.address);
            } else {
                strangers[random.usize(..8)].send(&bytes, table.address);
            }
        }
        if tick == 100 {
            table.add(&ClientOptions::default());
        }
        table.wander(1);
    }
    for client in &table.clients {
        assert_eq!(
            (client.status(), client.stats().corrections),
            (Status::Playing, 0)
        );
    }
    assert_eq!(table.notices.len(), 3, "{:?}", table.notices);
}

#[test]
fn a_session_that_is_played_again_from_its_own_address_lets_nobody_in() {
    let mut table = table_with(|_| {});
    let (tap, _) = join_tapped(&mut table, |_| {});
    table.wander(30);
    let sent = tap.recording().to_server;
    table.clients.clear();
    // The server remembers the join; then only its cookie is good; then nothing is.
    for pause in [70, 900, 900] {
        table.rest(pause);
        assert_eq!(table.notices.len(), 2);
        for bytes in &sent {
            tap.inject(bytes, table.address);
            table.rest(1);
        }
        table.rest(10);
        assert_eq!(table.notices.len(), 2, "{:?}", table.notices);
    }
}
