//! Hosting a game, and joining one. An app that does both plays on its own server.

use crate::bodies::Shown;
use crate::picture::{Controls, Offer, Picture, Source};
use crate::sets::FarlandsSystems;
use bevy_app::{App, FixedPostUpdate, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Real, Time};
use farlands_net::{Client, Event, Notice, Server};
use farlands_sim::Sim;
use std::sync::{Mutex, PoisonError};

/// A resource must be `Sync`, which a socket need not be. Nothing ever waits for this lock.
fn unlocked<T>(own: &mut Mutex<T>) -> &mut T {
    own.get_mut().unwrap_or_else(PoisonError::into_inner)
}

/// A server that ticks in the fixed schedule. Remove it to stop.
#[derive(Resource)]
pub struct Host {
    /// Those of the last tick, for rules that run after [`FarlandsSystems::Step`].
    pub notices: Vec<Notice>,
    server: Mutex<Server>,
    before: Sim,
}

/// A client that is updated with the [`Controls`] once a frame. Remove it to leave.
#[derive(Resource)]
pub struct Player {
    /// Those of the last picture.
    pub events: Vec<Event>,
    client: Mutex<Client>,
}

impl Host {
    /// Of a server that has been bound.
    pub fn new(server: Server) -> Self {
        Self {
            notices: Vec::new(),
            before: server.sim().clone(),
            server: server.into(),
        }
    }

    /// For the game's rules.
    pub fn server(&mut self) -> &mut Server {
        unlocked(&mut self.server)
    }
}

impl Player {
    /// Of a client that has started to join.
    pub fn new(client: Client) -> Self {
        Self {
            events: Vec::new(),
            client: client.into(),
        }
    }

    /// For its status, and the game's messages, state and launches.
    pub fn client(&mut self) -> &mut Client {
        unlocked(&mut self.client)
    }
}

pub fn plugin(app: &mut App) {
    let (hosts, plays) = (resource_exists::<Host>, resource_exists::<Player>);
    app.add_systems(
        FixedPostUpdate,
        tick.in_set(FarlandsSystems::Step).run_if(hosts),
    );
    app.add_systems(PostUpdate, play.in_set(Source::Client).run_if(plays));
    app.add_systems(
        PostUpdate,
        watch.in_set(Source::Own).run_if(hosts).run_if(not(plays)),
    );
}

fn tick(mut host: ResMut<Host>, player: Option<Res<Player>>) {
    // A player's picture comes from their client.
    if player.is_none() {
        host.before = host.server().sim().clone();
    }
    host.notices = host.server().tick();
}

fn watch(mut host: ResMut<Host>, clock: Res<Time<Fixed>>, mut offer: ResMut<Offer>) {
    let Host { server, before, .. } = &mut *host;
    (offer.0)
        .get_or_insert_with(|| Picture::between([before, unlocked(server).sim()], &clock, None));
}

fn play(
    mut player: ResMut<Player>,
    (controls, clock): (Res<Controls>, Res<Time<Real>>),
    mut shown: Query<&mut Shown>,
    mut offer: ResMut<Offer>,
) {
    let client = player.client();
    client.update(clock.delta(), &controls.0);
    // A projectile keeps its entity when it gets the server's id.
    for mut own in &mut shown {
        client.matched(own.0).inspect(|&id| own.0 = id);
    }
    offer.0 = client.moment().map(|moment| Picture {
        time: client.time(),
        moment,
        bodies: client.bodies(),
        player: client.player(),
        is_first: true,
    });
    player.events = client.take_events();
}
