//! What someone who has recorded a connection can find out. The program's own tests use this too.

use farlands_net::{
    Client, ClientOptions, Conditions, Network, NetworkSocket, STEP, Server, ServerOptions, Socket,
};
use farlands_sim::{Input, Plan, Position, Sim, Universe};
use std::collections::HashMap;
use std::ops::Range;

/// The kinds of plain packet.
pub mod kind {
    pub const TERMS: u8 = 1;
    pub const KNOCK: u8 = 2;
    pub const PROOF: u8 = 4;
    pub const TICKET: u8 = 5;
    pub const WRONG_PASSWORD: u8 = 6;
}

/// Where a plain packet has its nonce, and terms and a knock their cookie.
const NONCE: Range<usize> = 12..20;
const COOKIE: Range<usize> = 20..36;
/// Bytes of netcode's challenge, which ends a ticket.
const CHALLENGE: usize = 333;

/// None for a sealed packet.
pub fn kind_of(bytes: &[u8]) -> Option<u8> {
    bytes.starts_with(b"\xffFARLANDS").then(|| bytes[11])
}

/// The datagrams of one connection.
#[derive(Clone, Default)]
pub struct Recording {
    pub to_server: Vec<Vec<u8>>,
    pub to_client: Vec<Vec<u8>>,
}

/// Netcode's packets, each with the sequence number that is its nonce.
fn sealed(datagrams: &[Vec<u8>]) -> impl Iterator<Item = (u64, &[u8])> {
    datagrams.iter().filter_map(|bytes| {
        let packet = match kind_of(bytes) {
            None => bytes,
            Some(kind::TICKET) => &bytes[bytes.len() - CHALLENGE..],
            Some(_) => return None,
        };
        let digits = packet[1..=usize::from(packet[0] >> 4)].iter().rev();
        let sequence = digits.fold(0, |sum, &digit| sum << 8 | u64::from(digit));
        Some((sequence, packet))
    })
}

/// No connection uses a sequence number twice in one direction, and no two have the same key.
pub fn assert_no_key_and_nonce_repeat(recordings: &[Recording]) {
    let mut owners = HashMap::new();
    for (index, recording) in recordings.iter().enumerate() {
        for (to, datagrams) in [
            ("server", &recording.to_server),
            ("client", &recording.to_client),
        ] {
            let mut seen = HashMap::new();
            for (sequence, packet) in sealed(datagrams) {
                assert!(
                    *seen.entry(sequence).or_insert(packet) == packet,
                    "connection {index} sent the {to} two packets numbered {sequence}"
                );
                // Each slot's first keep-alive has the same text, so the same key would show here.
                let owner = *owners.entry(packet).or_insert(index);
                assert_eq!(owner, index, "two connections have one key");
            }
            assert!(seen.len() > 2, "connection {index} hardly began");
        }
        let challenges = sealed(&recording.to_client).filter(|(_, packet)| packet[0] & 15 == 2);
        assert!(challenges.count() > 0, "connection {index}");
    }
}

/// Plays each half of a recording to an end of the listener's own, which has the true password.
pub fn assert_the_password_unlocks_nothing(recording: &Recording, password: Option<&str>) {
    let answers = play_to_a_client(recording, password);
    let kinds: Vec<_> = answers.iter().map(|bytes| kind_of(bytes)).collect();
    assert!(kinds.contains(&Some(kind::PROOF)), "{kinds:?}");
    assert!(
        !kinds.contains(&None),
        "the password opened the ticket, and with it the traffic"
    );
    assert_eq!(
        play_to_a_server(recording, password),
        Some(kind::WRONG_PASSWORD),
        "the recording tells a right guess from a wrong one"
    );
}

fn next(socket: &mut NetworkSocket) -> Option<Vec<u8>> {
    let mut buffer = [0; 2048];
    let (length, _) = socket.receive(&mut buffer)?;
    Some(buffer[..length].into())
}

/// Returns what the client says to it.
fn play_to_a_client(recording: &Recording, password: Option<&str>) -> Vec<Vec<u8>> {
    let network = Network::new(1, Conditions::default());
    let (mut player, socket) = (network.socket(), network.socket());
    let (address, mut options) = (socket.address(), ClientOptions::default());
    options.password = password.map(Into::into);
    let mut client = Client::over(socket, player.address(), &options);
    // Long enough to send as many hellos as the recorded client can have needed.
    (0..120).for_each(|_| client.update(STEP, &Input::default()));
    let hello = next(&mut player).unwrap();
    for mut bytes in recording.to_client.iter().cloned() {
        if kind_of(&bytes).is_some() {
            bytes[NONCE].copy_from_slice(&hello[NONCE]);
        }
        player.send(&bytes, address);
        client.update(STEP, &Input::default());
    }
    std::iter::from_fn(|| next(&mut player)).collect()
}

/// Returns the kind of the server's answer to the recorded proof.
fn play_to_a_server(recording: &Recording, password: Option<&str>) -> Option<u8> {
    let network = Network::new(1, Conditions::default());
    let (mut player, socket) = (network.socket(), network.socket());
    let (address, mut options) = (socket.address(), ServerOptions::default());
    options.password = password.map(Into::into);
    let mut plan = Plan::default();
    plan.spawns.push(Position::ORIGIN.into());
    let sim = Sim::new(Universe::new(plan).unwrap()).unwrap();
    let mut server = Server::over(sim, socket, &options).unwrap();
    let mut ask = |bytes: &[u8]| {
        player.send(bytes, address);
        server.tick();
        next(&mut player).unwrap()
    };
    let recorded = |kind| {
        let mut datagrams = recording.to_server.iter();
        datagrams
            .find(|bytes| kind_of(bytes) == Some(kind))
            .unwrap()
    };
    let terms = ask(&recording.to_server[0]);
    assert_eq!(kind_of(&terms), Some(kind::TERMS));
    let mut knock = recorded(kind::KNOCK).clone();
    knock[COOKIE].copy_from_slice(&terms[COOKIE]);
    ask(&knock);
    kind_of(&ask(recorded(kind::PROOF)))
}
