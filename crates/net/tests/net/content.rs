//! A game's own controller, ground and shapes.

#[allow(dead_code, reason = "the example uses the rest")]
#[path = "../../examples/boarders/game.rs"]
mod game;

use crate::support::*;
use farlands_net::{ClientError, ClientOptions, Network, Status};
use farlands_sim::{
    BodyId, DVec3, Design, GameInput, Heights, Kind, NewBody, Part, Position, Prop, Shape,
};
use game::{Buttons, Gauges};

#[test]
fn the_examples_jetpack_answers_in_its_first_tick_and_is_never_corrected() {
    for milliseconds in [0, 100, 200] {
        let network = Network::new(1, clean(milliseconds));
        let mut table = Table::of(game::world().unwrap(), network, &game::server_options());
        let player = table.join(&game::client_options("Ada"));
        table.rest(120);
        let (corrections, mut highest) = (table.clients[0].stats().corrections, 0.0_f64);
        let ground = table.truth(player).clone();
        for tick in 0..600 {
            let buttons = Buttons {
                jet: tick % 200 < 80 || tick % 7 == 0,
                fire: tick % 50 == 0,
            };
            table.tick(|_| {
                input(|input| {
                    (input.game, input.forward) = (GameInput::of(&buttons).unwrap(), -0.5)
                })
            });
            let own = table.clients[0].predicted().unwrap().walker().unwrap();
            assert!(tick > 0 || !own.is_grounded && own.game.value::<Gauges>().fuel_spent == 1);
            highest = highest.max(
                way(
                    table.server.sim().now(),
                    &ground.motion,
                    &table.truth(player).motion,
                )
                .z,
            );
        }
        assert!(highest > 5.0, "{highest}");
        assert_eq!(table.clients[0].stats().corrections, corrections);
    }
}

#[test]
fn a_client_needs_the_code_that_the_world_names() {
    let (mut plan, dunes) = (
        planets(),
        Heights::new("dunes", |way| 3.0 * (40.0 * way.y).sin()),
    );
    plan.planets[1].heights = Some(dunes.clone());
    let (mut table, mut options) = (Table::new(plan, 1, clean(50)), ClientOptions::default());
    table.add(&options);
    options.heights.push(dunes);
    table.join(&options);
    let Status::Failed(ClientError::World(words)) = table.clients[0].status() else {
        panic!("it has joined")
    };
    assert!(words.contains("`dunes`"), "{words}");
    table.rest(60);
    let corrections = table.clients[1].stats().corrections;
    (0..200).for_each(|_| table.tick(|_| input(|input| input.forward = 1.0)));
    assert_eq!(table.clients[1].stats().corrections, corrections);
}

/// Of parts that are each the hull of some random points.
fn lump(parts: usize, points: usize, random: &mut fastrand::Rng) -> Prop {
    let mut point = || DVec3::from([(); 3].map(|()| random.f64() - 0.5));
    let mut prop = Prop::new(Shape::Ball(1.0), 5.0);
    prop.parts = (0..parts)
        .map(|_| {
            Part::new(
                Shape::Convex((0..points).map(|_| point()).collect()),
                point(),
            )
        })
        .collect();
    prop
}

#[test]
fn a_shape_of_any_size_arrives_whole_through_loss_and_after_it_was_out_of_range() {
    let (mut table, mut random) = (
        Table::new(void(), 2, poor()).seat(1),
        fastrand::Rng::with_seed(1),
    );
    let sizes = [(1, 4), (8, 4), (8, 8), (256, 4), (2, 400)];
    let add = |(index, (parts, points)): (u8, (usize, usize))| {
        let (prop, place) = (
            lump(parts, points, &mut random),
            Position::ORIGIN.offset([9.0, 9.0 * f64::from(index), 0.0]),
        );
        let body = NewBody::new("lump", Design::from(prop.clone()), place.unwrap());
        (table.server.sim_mut().add(body).unwrap(), prop)
    };
    let props: Vec<(BodyId, Prop)> = (0..).zip(sizes).map(add).collect();
    for tick in 0..900 {
        table
            .server
            .set_priority(props[3].0, if (30..60).contains(&tick) { 0.0 } else { 1.0 });
        table.rest(1);
        for (id, prop) in &props {
            let seen = table.clients[0].body(*id).map(|body| body.kind);
            assert!(
                seen == Some(Kind::Prop(prop.clone().into())) || seen.is_none() && tick < 800,
                "{id:?} at {tick}"
            );
        }
    }
}

#[test]
fn a_long_design_is_sent_once_for_all_its_bodies_and_the_nearest_goes_first() {
    let (mut table, mut random) = (
        Table::new(void(), 2, clean(100)).seat(1),
        fastrand::Rng::with_seed(1),
    );
    let mut add = |prop: Prop, x: f64| {
        let body = NewBody::new(
            "rock",
            prop,
            Position::ORIGIN.offset([x, 0.0, 0.0]).unwrap(),
        );
        table.server.sim_mut().add(body).unwrap()
    };
    let (rock, boulder) = (lump(1, 100, &mut random), lump(8, 400, &mut random));
    let far = add(boulder, 5000.0);
    let rocks =
        Vec::from_iter((0..60).map(|index| add(rock.clone(), 10.0 + 5.0 * f64::from(index))));
    table.rest(60);
    let kind = |id| table.clients[0].body(id).map(|body| body.kind);
    assert!(
        kind(far).is_none()
            && rocks
                .iter()
                .all(|&id| kind(id) == Some(Kind::Prop(rock.clone().into())))
    );
}
