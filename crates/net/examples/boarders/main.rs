//! A small game on the public API, played by two scripts over a link of 100 ms. Ada shoots Bo, both
//! fly up to a barge and sit down, and Ada flies it away. `integrations/bevy/window` has it for people.

mod game;

use farlands_net::{Client, Conditions, Network, STEP, Server, Status};
use farlands_sim::{Body, DVec3, Frame, GameInput, Input, Motion, Position, TICK};
use game::{Buttons, Outcome, SEATS};
use std::time::Duration;

const DECK: Frame = Frame::Site(0);

/// Looks at a place. Returns metres to it: ahead, to the left and up.
fn face(client: &Client, own: &Body, place: &Motion, input: &mut Input) -> Option<DVec3> {
    let place = client.moment()?.convert(place, own.motion.frame).ok()?;
    let way =
        own.motion.rotation.inverse() * DVec3::from(place.position - own.eye(input)?.position);
    input.yaw = own.walker()?.yaw + way.y.atan2(way.x).to_degrees() as f32;
    input.pitch = way.z.atan2(way.truncate().length()).to_degrees() as f32;
    Some(way)
}

/// What a player does, and the controls for it.
fn play(client: &Client, seat: usize, tick: u32) -> Option<(&'static str, Input)> {
    let (id, bodies) = (client.player()?, client.bodies());
    let (other_id, other) = bodies
        .iter()
        .find(|own| own.0 != id && own.1.walker().is_some())?;
    let (own, mut input, mut buttons) = (client.body(id)?, Input::default(), Buttons::default());
    let is_unhurt = |id| client.state(id) == Some(&[100]);
    let deed = if own.walker()?.riding.is_some() {
        input.jump = true;
        input.up = f32::from(other.walker()?.riding.is_some());
        "sits"
    } else if is_unhurt(id) && is_unhurt(*other_id) {
        face(client, &own, &other.motion, &mut input)?;
        buttons.fire = seat == 0 && own.walker()?.is_grounded;
        "takes aim"
    } else {
        let place = Motion::at(DECK, Position::ORIGIN.offset(SEATS[seat]).ok()?);
        let way = face(client, &own, &place, &mut input)?;
        let (reach, pace) = (
            way.truncate().length(),
            own.motion.rotation.inverse() * own.motion.velocity,
        );
        if own.motion.frame == DECK {
            input.forward = (reach / 4.0).clamp(0.2, 1.0) as f32;
            input.activate = reach < 0.8 && tick.is_multiple_of(30);
            "is aboard"
        } else {
            buttons.jet = pace.z < (way.z + 3.0).min(4.0);
            input.forward = f32::from(way.z < -1.0 && pace.x < 4.0);
            "flies"
        }
    };
    input.game = GameInput::of(&buttons).ok()?;
    Some((deed, input))
}

fn main() -> Outcome {
    let mut conditions = Conditions::default();
    conditions.round_trip = Duration::from_millis(100);
    let network = Network::new(1, conditions);
    let socket = network.socket();
    let address = socket.address();
    let mut server = Server::over(game::world()?, socket, &game::server_options())?;
    let mut players = ["Ada", "Bo"].map(|name| {
        (
            name,
            Client::over(network.socket(), address, &game::client_options(name)),
            "",
        )
    });

    let barge = server.sim().find("barge").ok_or("no barge")?;
    let start = server.sim().body(barge).ok_or("no barge")?.motion.position;
    for tick in 0..3600 {
        for (seat, (name, client, last)) in players.iter_mut().enumerate() {
            let (deed, input) = play(client, seat, tick).unwrap_or_default();
            client.update(STEP, &input);
            if let Status::Failed(error) = client.status() {
                return Err(error.into());
            }
            if let (true, Some(&[health])) = (
                std::mem::replace(last, deed) != deed,
                client.player().and_then(|id| client.state(id)),
            ) {
                let (seconds, corrections) = (f64::from(tick) * TICK, client.stats().corrections);
                println!(
                    "{seconds:4.1} s: {name} {deed}, with {health} health, after {corrections} corrections"
                );
            }
        }
        let notices = server.tick();
        game::rules(&mut server, &notices)?;
        network.advance(STEP);
        let flown = (server.sim().body(barge).ok_or("no barge")?.motion.position - start).length();
        if flown > 100.0 && players.iter().all(|player| player.2 == "sits") {
            println!("The barge has flown {flown:.0} m with both aboard.");
            return Ok(());
        }
    }
    Err("they have not got away in a minute".into())
}

#[test]
fn both_board_the_barge_and_fly_away() {
    main().unwrap();
}
