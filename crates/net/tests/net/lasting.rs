//! Players who return, to the same server or to one that has been started again.

use crate::support::*;
use farlands_net::{
    ClientError, ClientOptions, Network, Notice, Parting, PlayerKey, ServerOptions, Status,
};
use farlands_sim::{BodyId, Sim, Walking};

fn known(name: &str, secret: u8) -> ClientOptions {
    let mut options = ClientOptions::default();
    (options.name, options.key) = (name.into(), Some(PlayerKey::from_bytes([secret; 32])));
    options
}

fn restarted(table: &Table, save: &[u8]) -> Table {
    let sim = Sim::resume(table.server.sim().universe(), save).unwrap();
    Table::of(sim, Network::new(2, poor()), &ServerOptions::default())
}

#[test]
fn after_a_restart_a_player_gets_their_own_body_back_and_nobody_else_does() {
    let mut table = Table::new(apart(planets()), 1, clean(50));
    let ada = table.join(&known("Ada", 1));
    let guest = table.join(&ClientOptions::default());
    (0..200).for_each(|_| table.tick(|_| input(|input| input.forward = 1.0)));
    table.server.set_state(ada, b"hurt").unwrap();
    table.server.sim_mut().set_note("round", *b"3").unwrap();
    assert!(table.server.keeps(ada) && !table.server.keeps(guest));
    let left = table.truth(ada).clone();

    // Only what is attached to bodies needs the server's own save.
    for (save, state) in [
        (table.server.save(), Some(&b"hurt"[..])),
        (table.server.sim().save(), None),
    ] {
        let mut once = restarted(&table, &save);
        once.rest(100);
        let mut again = restarted(&once, &once.server.save());
        assert_eq!(
            (
                again.server.sim().bodies().len(),
                again.server.sim().note("round")
            ),
            (0, Some(&b"3"[..]))
        );
        let others =
            [known("Ada", 2), ClientOptions::default()].map(|options| again.join(&options));
        assert!(!others.contains(&ada) && !others.contains(&guest));
        assert_eq!(again.join(&known("Ada L.", 1)), ada);
        again.rest(120);
        // They were running, and slide to a stop.
        assert!(gap(again.truth(ada), &left) < 2.5 && again.server.sim().bodies().len() == 3);
        assert_eq!(
            (again.clients[0].name(ada), again.clients[2].state(ada)),
            (Some("Ada L."), state)
        );
    }
}

#[test]
fn one_who_leaves_is_gone_from_the_world_until_they_return_or_are_forgotten() {
    let mut table = Table::new(apart(planets()), 1, clean(50)).seat(1);
    let ada = table.join(&known("Ada", 1));
    for is_forgotten in [false, true] {
        table.clients.pop();
        table.rest(60);
        assert!(table.clients[0].body(ada).is_none() && table.server.sim().absent(ada).is_some());
        assert!(!is_forgotten || table.server.forget(ada));
        let id = table.join(&known("Ada", 1));
        table.rest(30);
        assert!((id != ada) == is_forgotten && table.clients[0].body(id).is_some());
    }
}

#[test]
fn one_who_joins_again_before_the_server_has_missed_them_takes_over() {
    let mut table = Table::new(planets(), 1, clean(50));
    let ada = table.join(&known("Ada", 1));
    assert_eq!(table.join(&known("Ada L.", 1)), ada);
    table.rest(30);
    assert_eq!(table.clients[1].name(ada), Some("Ada L."));
    let reason = Parting::Kicked("joined again from elsewhere".into());
    assert_eq!(
        table.clients[0].status(),
        Status::Failed(ClientError::Dropped(reason))
    );
    assert!(table.clients[1].status() == Status::Playing && table.server.sim().bodies().len() == 1);
    assert!(matches!(
        table.notices[..],
        [
            Notice::Joined { .. },
            Notice::Left { .. },
            Notice::Joined { .. }
        ]
    ));
}

/// If this fails, users' saves no longer open as they did: mend the reader, and never the fixture.
#[test]
fn a_stored_save_of_version_3_gives_its_players_back() {
    let mut plan = planets();
    plan.controller = Some(Walking.into());
    let sim = Sim::resume(
        start(plan).universe(),
        include_bytes!("version-3/server.save"),
    )
    .unwrap();
    let [ada, bo] = [0, 1].map(BodyId);
    assert_eq!(
        (sim.bodies().len(), sim.note("round")),
        (2, Some(&b"3"[..]))
    );
    assert!(sim.absent(bo).is_some() && *sim.body(ada).unwrap().walker().unwrap().game == *b"fuel");
    let mut table = Table::of(sim, Network::new(1, clean(0)), &ServerOptions::default());
    for (id, mut options) in [(bo, known("Bo", 2)), (ada, known("Ada", 1))] {
        options.controller = Some(Walking.into());
        assert_eq!(table.join(&options), id);
    }
    assert_eq!(
        (table.server.sim().bodies().len(), table.server.state(ada)),
        (2, Some(&b"hurt"[..]))
    );
}
