//! The example game in a window. With no argument it hosts on this machine and plays; with a server's
//! address it joins.
//!
//! W A S D move, and the mouse or the arrows look. Space works the jetpack, F or a click fires, and E
//! takes a seat. From the left seat, W A S D, Space and C fly the barge, and the arrows turn it.

#[allow(dead_code, reason = "the scripted players use the rest")]
#[path = "../../../../crates/net/examples/boarders/game.rs"]
mod game;
mod scenery;

use bevy::input::mouse::AccumulatedMouseMotion;
use bevy::prelude::*;
use bevy::window::{CursorGrabMode, CursorOptions};
use farlands_bevy::{
    Controls, FarlandsPlugin, FarlandsSystems, Host, Picture, Player, TerrainDetail,
};
use farlands_net::{Client, Server, Status};
use farlands_sim::GameInput;
use game::{Buttons, Gauges};

const HOME: &str = "127.0.0.1:27460";

fn main() -> game::Outcome {
    let (mut app, address) = (App::new(), std::env::args().nth(1));
    app.add_plugins((DefaultPlugins, FarlandsPlugin, scenery::plugin));
    if address.is_none() {
        app.insert_resource(Host::new(Server::bind(
            game::world()?,
            HOME.parse()?,
            &game::server_options(),
        )?));
        app.add_systems(FixedPostUpdate, rules.after(FarlandsSystems::Step));
    }
    let client = Client::connect(
        address.as_deref().unwrap_or(HOME).parse()?,
        &game::client_options("player"),
    )?;
    app.insert_resource(Player::new(client))
        .init_resource::<TerrainDetail>();
    app.add_systems(Update, (grab_mouse, steer, show_gauges))
        .run();
    Ok(())
}

fn rules(mut host: ResMut<Host>) -> Result {
    let notices = std::mem::take(&mut host.notices);
    game::rules(host.server(), &notices).map_err(|error| error.to_string().into())
}

fn grab_mouse(
    keys: Res<ButtonInput<KeyCode>>,
    mouse: Res<ButtonInput<MouseButton>>,
    mut cursor: Single<&mut CursorOptions>,
) {
    if keys.just_pressed(KeyCode::Escape) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::None, true);
    } else if mouse.just_pressed(MouseButton::Left) {
        (cursor.grab_mode, cursor.visible) = (CursorGrabMode::Locked, false);
    }
}

fn steer(
    (keys, mouse): (Res<ButtonInput<KeyCode>>, Res<ButtonInput<MouseButton>>),
    (motion, cursor): (Res<AccumulatedMouseMotion>, Single<&CursorOptions>),
    (time, picture): (Res<Time>, If<Res<Picture>>),
    mut controls: ResMut<Controls>,
) -> Result {
    use KeyCode::*;
    let lever = |more, less| f32::from(keys.pressed(more)) - f32::from(keys.pressed(less));
    let (input, arrows) = (
        &mut controls.0,
        Vec2::new(lever(ArrowLeft, ArrowRight), lever(ArrowUp, ArrowDown)),
    );
    let look =
        arrows * 60.0 * time.delta_secs() - motion.delta * if cursor.visible { 0.0 } else { 0.1 };
    (input.yaw, input.pitch) = (
        input.yaw + look.x,
        (input.pitch + look.y).clamp(-89.0, 89.0),
    );
    (input.forward, input.left, input.up) =
        (lever(KeyW, KeyS), lever(KeyA, KeyD), lever(Space, KeyC));
    (input.turn[2], input.activate) = (arrows.x, keys.pressed(KeyE));
    // In the pilot's seat, this holds the hover.
    input.jump = (picture
        .player
        .and_then(|id| picture.body(id)?.walker()?.riding))
    .is_some();
    input.game = GameInput::of(&Buttons {
        jet: keys.pressed(Space),
        fire: keys.pressed(KeyF) || mouse.pressed(MouseButton::Left),
    })?;
    Ok(())
}

fn show_gauges(mut player: ResMut<Player>, mut window: Single<&mut Window>) {
    let client = player.client();
    let health = client.player().and_then(|id| client.state(id)?.first());
    let gauges = client
        .predicted()
        .and_then(|own| Some(own.walker()?.game.value::<Gauges>()));
    window.title = match (client.status(), health.zip(gauges)) {
        (Status::Failed(error), _) => error.to_string(),
        (_, Some((health, gauges))) => format!(
            "Boarders: health {health}, fuel {}",
            game::FUEL - gauges.fuel_spent
        ),
        _ => "Boarders: joining".into(),
    };
}
