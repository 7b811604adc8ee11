//! Walkers who leave and come back, and a game's notes.

use crate::support::*;

const SHIP: BodyId = BodyId(0);

fn seated(sim: &mut Sim) -> BodyId {
    let id = sim.add_player("Ada").unwrap();
    sim.drive(id, input(|input| input.activate = true), 2);
    assert_eq!(sim.walker(id).riding, Some(SHIP));
    id
}

#[test]
fn a_pilot_comes_back_to_their_seat_wherever_the_ship_has_gone() {
    let mut sim = start(barge());
    let id = seated(&mut sim);
    sim.set_state(id, GameState::new(b"fuel").unwrap()).unwrap();
    sim.drive(id, ahead(), 60);
    sim.withdraw(id).unwrap();
    sim.set_note("score/Ada", *b"7").unwrap();
    let mut sim = Sim::resume(sim.universe(), &sim.save()).unwrap();
    sim.run(600);
    assert!(sim.body(id).is_none() && sim.notes("score/").eq([("Ada", &b"7"[..])]));

    let mut taken = sim.clone();
    sim.bring_back(id, "Ada").unwrap();
    assert_eq!(
        (sim.motion(id), &*sim.walker(id).game),
        (sim.motion(SHIP), &b"fuel"[..])
    );
    assert_eq!(sim.body(SHIP).unwrap().chassis().unwrap().driver, Some(id));
    assert_eq!(sim.bring_back(id, "Ada"), Err(SimError::NoBody(id)));

    seated(&mut taken);
    taken.bring_back(id, "Ada").unwrap();
    assert_eq!(
        (taken.walker(id).riding, taken.motion(id).frame),
        (None, Frame::Site(0))
    );
    Sim::resume(taken.universe(), &taken.save()).unwrap();
}

#[test]
fn one_whose_ship_is_gone_gets_a_spawn() {
    for sits in [false, true] {
        let mut plan = barge();
        plan.spawns.push(at([50.0, 0.0, 0.0]).into());
        let mut sim = start(plan);
        let id = if sits {
            seated(&mut sim)
        } else {
            sim.add_player("Ada").unwrap()
        };
        sim.withdraw(id).unwrap();
        assert!(sim.withdraw(SHIP).is_err() && sim.remove(SHIP).is_some());
        sim.bring_back(id, "Ada").unwrap();
        assert_eq!(sim.position(id), Some(at([50.0, 0.0, 0.0])));
    }
}
