//! What a join gives away, and what it survives.

use crate::recording::{
    Recording, assert_no_key_and_nonce_repeat, assert_the_password_unlocks_nothing, kind, kind_of,
};
use crate::support::*;
use crate::tap::Tap;
use farlands_net::{
    Client, ClientError, ClientOptions, Conditions, Network, Notice, ServerOptions, Status,
};
use std::collections::HashMap;

const SESAME: Option<&str> = Some("sesame");

fn host(password: Option<&str>, max_players: usize, conditions: Conditions) -> Table {
    let mut options = ServerOptions::default();
    (options.password, options.max_players) = (password.map(Into::into), max_players);
    Table::with(void(), Network::new(1, conditions), &options)
}

fn call_through(table: &mut Table, tap: &Tap, password: Option<&str>) {
    let mut options = ClientOptions::default();
    options.password = password.map(Into::into);
    let client = Client::over(tap.clone(), table.address, &options);
    table.clients.push(client);
}

fn call(table: &mut Table, password: Option<&str>) -> Tap {
    let tap = Tap::new(&table.network);
    call_through(table, &tap, password);
    tap
}

fn outcomes(table: &mut Table) -> Vec<Status> {
    table.settle();
    table.clients.iter().map(Client::status).collect()
}

/// Loses the first two of each kind of packet, plain or sealed.
fn two_of_each() -> impl FnMut(&[u8]) -> bool + Send {
    let mut counts = HashMap::new();
    move |bytes| {
        let count = counts.entry((kind_of(bytes), bytes[0] & 15)).or_insert(0);
        *count += 1;
        *count <= 2
    }
}

#[test]
fn no_key_and_nonce_repeat_among_clients_reconnects_and_restarts() {
    let mut recordings = Vec::new();
    for password in [SESAME, SESAME, None, None] {
        let mut table = host(password, 4, poor());
        for _ in 0..2 {
            let taps = [(); 4].map(|()| call(&mut table, password));
            assert_eq!(outcomes(&mut table), vec![Status::Playing; 4]);
            table.wander(120);
            table.clients.clear();
            table.rest(60);
            recordings.extend(taps.iter().map(Tap::recording));
        }
    }
    assert_no_key_and_nonce_repeat(&recordings);
}

#[test]
fn a_recording_and_the_password_open_nothing_and_confirm_no_guess() {
    for password in [SESAME, None] {
        let mut table = host(password, 1, clean(40));
        let tap = call(&mut table, password);
        assert_eq!(outcomes(&mut table), [Status::Playing]);
        assert_the_password_unlocks_nothing(&tap.recording(), password);
    }
}

#[test]
fn a_join_survives_the_loss_of_each_of_its_packets_and_their_coming_twice() {
    let mut conditions = clean(600);
    for duplication in [0.0, 1.0] {
        conditions.duplication = duplication;
        let mut table = host(SESAME, 4, conditions);
        call(&mut table, SESAME).lose(two_of_each());
        call(&mut table, Some("barley")).lose(two_of_each());
        assert_eq!(
            outcomes(&mut table),
            [Status::Playing, Status::Failed(ClientError::WrongPassword)]
        );
        assert!(matches!(table.notices[..], [Notice::Joined { .. }]));
    }
}

#[test]
fn the_loser_of_a_race_for_the_last_slot_is_told_even_if_the_denial_is_lost() {
    let mut table = host(SESAME, 1, clean(40));
    let taps = [(); 2].map(|()| call(&mut table, SESAME));
    taps.iter().for_each(|tap| tap.lose(two_of_each()));
    assert_eq!(
        outcomes(&mut table),
        [Status::Playing, Status::Failed(ClientError::Full)]
    );
    let last = taps[1].recording().to_client.pop().unwrap();
    assert_eq!(last[0], 0x81, "a denial with 8 bytes of sequence number");
}

#[test]
fn a_join_that_was_given_up_does_not_keep_its_address_out() {
    let mut table = host(SESAME, 1, clean(40));
    let mut tap = call(&mut table, SESAME);
    tap.lose(|bytes| kind_of(bytes) == Some(kind::TICKET));
    table.rest(30);
    table.clients.clear();
    table.rest(30);
    tap.drain();
    tap.lose(|_| false);
    call_through(&mut table, &tap, SESAME);
    assert_eq!(outcomes(&mut table), [Status::Playing]);
}

#[test]
fn a_host_gets_five_guesses_a_second_and_no_hint_past_them() {
    let mut table = host(SESAME, 1, clean(0));
    let mut tap = call(&mut table, SESAME);
    tap.lose(|bytes| kind_of(bytes) == Some(kind::PROOF));
    table.rest(10);
    table.clients.clear();
    let right = tap.recording().to_server.pop().unwrap();
    let mut answers_to = |changes: &[u8], table: &mut Table| {
        for change in changes {
            let mut proof = right.clone();
            proof[20] ^= change;
            tap.inject(&proof, table.address);
        }
        table.rest(60);
        Vec::from_iter(tap.drain().iter().map(|bytes| kind_of(bytes).unwrap()))
    };
    for _ in 0..3 {
        let answers = answers_to(&[1, 2, 3, 4, 5, 6, 7, 0], &mut table);
        assert_eq!(answers, [kind::WRONG_PASSWORD; 5]);
    }
    assert_eq!(answers_to(&[0], &mut table), [kind::TICKET]);
}

#[test]
fn no_answer_in_a_join_is_longer_than_what_asked_for_it() {
    let (mut server, mut client) = (ServerOptions::default(), ClientOptions::default());
    (server.game, client.game) = ("g".repeat(99), "g".repeat(99));
    let mut table = Table::with(void(), Network::new(1, clean(40)), &server);
    let tap = Tap::new(&table.network);
    (table.clients).push(Client::over(tap.clone(), table.address, &client));
    assert_eq!(outcomes(&mut table), [Status::Playing]);
    let Recording {
        to_server,
        to_client,
    } = tap.recording();
    for (step, (asked, answer)) in to_server.iter().zip(&to_client).take(4).enumerate() {
        println!("{} bytes are answered by {}", asked.len(), answer.len());
        assert!(answer.len() <= asked.len(), "step {step}");
    }
}
