//! What a game adds.

use crate::support::*;
use farlands_net::{
    ClientError, ClientOptions, EventKind, MOST_MESSAGE_BYTES, Notice, Parting, STEP, SendError,
    Status,
};
use farlands_sim::{Frame, Position};

#[test]
fn input_bytes_reach_the_server_at_the_tick_of_their_input() {
    let mut table = Table::new(planets(), 1, clean(150)).seat(1);
    let mut seen = Vec::new();
    for count in 1..=80_u8 {
        table.clients[0].set_input(&[count]).unwrap();
        table.tick(|_| input(|input| input.pitch = count.into()));
        let player = table.server.players().next().unwrap();
        if let [byte] = *player.input {
            assert_eq!(
                table.truth(player.body).walker().unwrap().pitch.round(),
                f32::from(byte)
            );
            seen.push(byte);
        }
    }
    assert!(seen.is_sorted() && seen.len() > 60, "{seen:?}");
    assert_eq!(
        table.clients[0].set_input(&[0; 25]),
        Err(SendError::TooLong(24))
    );
}

#[test]
fn a_tap_between_two_ticks_is_not_lost() {
    let mut table = Table::new(planets(), 1, clean(0)).seat(1);
    table.clients[0].set_input(&[0]).unwrap();
    table.rest(60);
    for phase in 0..4 {
        let (mut has_jumped, mut shots) = (false, 0);
        for tick in 0..120 {
            for frame in 0..4 {
                table.clients[0]
                    .set_input(&[u8::from((tick, frame) == (0, phase))])
                    .unwrap();
                table.clients[0].update(
                    STEP / 4,
                    &input(|input| input.jump = (tick, frame) == (0, phase)),
                );
            }
            table.serve();
            shots += table
                .server
                .players()
                .filter(|own| own.input == [1])
                .count();
            has_jumped |= !table.truth(table.player(0)).walker().unwrap().is_grounded;
        }
        assert!(has_jumped && shots == 1, "{phase}");
    }
}

#[test]
fn state_events_and_messages_all_arrive_over_a_poor_link() {
    let mut table = Table::new(void(), 5, poor()).seat(2);
    let player = table.player(0);
    let messages: Vec<Vec<u8>> = (0..40).map(|n| vec![n; usize::from(n) * 97]).collect();
    let place = |n: usize| {
        Position::ORIGIN
            .offset([n as f64 / 7.0, 1e-9, 900.0])
            .unwrap()
    };
    for (n, message) in messages.iter().enumerate() {
        table.clients[0].send(message).unwrap();
        table.server.broadcast(message).unwrap();
        table.server.set_state(player, &[n as u8, 7]).unwrap();
        table
            .server
            .announce(Frame::Space, place(n), &[n as u8])
            .unwrap();
        table.rest(2);
    }
    table.rest(240);
    for client in &mut table.clients {
        assert_eq!(client.state(player), Some(&[39, 7][..]));
        assert!(client.take_messages() == messages);
        let events = client
            .take_events()
            .into_iter()
            .map(|event| (event.position, event.kind));
        assert!(events.eq((0..40).map(|n| (place(n), EventKind::Game(vec![n as u8])))));
    }
    let got = table.notices.iter().filter_map(|notice| match notice {
        Notice::Message {
            player: from,
            bytes,
        } if *from == player => Some(bytes),
        _ => None,
    });
    assert!(got.eq(&messages));
    let long = vec![0; MOST_MESSAGE_BYTES + 1];
    assert_eq!(
        table.server.send(player, &long),
        Err(SendError::TooLong(MOST_MESSAGE_BYTES))
    );
    assert!((0..20).any(|_| table.server.send(player, &long[1..]) == Err(SendError::Congested)));
}

#[test]
fn names_and_reasons_stay_text() {
    let mut table = Table::new(void(), 1, clean(0)).seat(1);
    let mut options = ClientOptions::default();
    options.name = format!("Zo\u{1b}[2J\në{}", "é".repeat(40));
    table.add(&options);
    table.settle();
    table.rest(10);
    let (player, name) = (table.player(1), format!("Zo[2Jë{}", "é".repeat(12)));
    assert_eq!(table.clients[0].name(player), Some(&*name));

    table.server.kick(player, "no\r\u{7} camping");
    table.rest(20);
    let reason = Parting::Kicked("no camping".into());
    assert_eq!(
        table.clients[1].status(),
        Status::Failed(ClientError::Dropped(reason.clone()))
    );
    assert_eq!(
        table.notices.last(),
        Some(&Notice::Left {
            player,
            name,
            reason
        })
    );
    assert_eq!(table.clients[0].bodies().len(), 1);
}
