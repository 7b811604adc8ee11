//! Volumes that only watch.

use crate::support::*;

fn gate() -> Probe {
    Probe::new([Shape::Box(DVec3::new(0.05, 2.0, 2.0))]).unwrap()
}

/// With the tick of each.
fn watch(sim: &mut Sim, sensor: &mut Sensor, ticks: u32) -> Vec<(u64, Crossing)> {
    let tick = |_| {
        sim.run(1);
        Vec::from_iter(sensor.update(sim).into_iter().map(|own| (sim.tick(), own)))
    };
    (0..ticks).flat_map(tick).collect()
}

#[test]
fn a_gate_sees_what_passes_through_it_at_any_speed_and_nothing_that_passes_by() {
    for (speed, shared) in [(3.0, 0.0), (60.0, 7700.0), (2000.0, 0.0), (2000.0, -7700.0)] {
        let mut sim = start(Plan::default());
        let mut ball = |point: [f64; 3], own: f64| {
            let mut place = Placement::from(at(point));
            place.velocity = DVec3::new(shared + own, 0.0, 0.0);
            sim.put(Prop::new(Shape::Ball(0.2), 1.0), place)
        };
        let lead = -0.51 * speed;
        let [post, through, _] = [
            ball([0.0; 3], 0.0),
            ball([lead, 1.5, 0.0], speed),
            ball([lead, 2.3, 0.0], speed),
        ];
        let seen = watch(&mut sim, &mut Sensor::on(gate(), post), 60);
        let [(entered, Crossing::Entered(a)), (left, Crossing::Left(b))] = seen[..] else {
            panic!("{speed}: {seen:?}")
        };
        assert!(
            [a, b] == [through; 2] && entered <= 31 && left >= 31,
            "{speed}: {seen:?}"
        );
        assert_eq!(sim.motion(through).velocity.x, shared + speed);
    }
}

#[test]
fn one_on_a_turning_planet_holds_a_walker_through_a_save_until_they_are_removed() {
    let mut home = planet(900.0, 5.0);
    home.day = 100.0;
    let mut sim = start(plan_of([home]));
    let id = sim.put(Design::Walker, over(0, 10.0, 20.0, 0.0));
    let mut sensor = Sensor::at(gate(), sim.motion(id));
    assert_eq!(
        watch(&mut sim, &mut sensor, 100),
        [(1, Crossing::Entered(id))]
    );
    let mut sensor: Sensor = postcard::from_bytes(&postcard::to_stdvec(&sensor).unwrap()).unwrap();
    assert!(watch(&mut sim, &mut sensor, 5).is_empty() && sensor.inside().eq([id]));
    sim.remove(id);
    assert_eq!(sensor.update(&sim), [Crossing::Left(id)]);
}

#[test]
fn one_who_is_teleported_to_its_far_side_has_not_passed() {
    let mut sim = start(Plan::default());
    let id = sim.put(Design::Walker, at([-1.5, 0.0, 0.0]));
    let mut sensor = Sensor::at(gate(), Motion::at(Frame::Space, Position::ORIGIN));
    assert!(watch(&mut sim, &mut sensor, 2).is_empty());
    sim.set_motion(id, Motion::at(Frame::Space, at([1.5, 0.0, 0.0])))
        .unwrap();
    assert!(watch(&mut sim, &mut sensor, 2).is_empty());
}
