//! A game that runs in this app alone.

use crate::picture::{Controls, Offer, Picture, Source};
use crate::sets::FarlandsSystems;
use bevy_app::{App, FixedPostUpdate, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use farlands_sim::{BodyId, Latch, Sim, SimError};

/// A simulation that is stepped in the fixed schedule, and drawn between its last two ticks.
#[derive(Resource, Debug)]
pub struct Simulation {
    /// For the game to change in `FixedUpdate`.
    pub sim: Sim,
    /// The walker that takes the [`Controls`].
    pub player: Option<BodyId>,
    /// What the last step had to say. It was made all the same.
    pub trouble: Option<SimError>,
    before: Sim,
    latch: Latch,
}

impl Simulation {
    /// With a player or none.
    pub fn new(sim: Sim, player: Option<BodyId>) -> Self {
        Self {
            before: sim.clone(),
            sim,
            player,
            trouble: None,
            latch: Latch::default(),
        }
    }
}

pub fn plugin(app: &mut App) {
    let runs = resource_exists::<Simulation>;
    app.add_systems(
        FixedPostUpdate,
        step.in_set(FarlandsSystems::Step).run_if(runs),
    );
    app.add_systems(PostUpdate, offer.in_set(Source::Own).run_if(runs));
}

fn step(mut game: ResMut<Simulation>) {
    let (input, game) = (game.latch.input(), &mut *game);
    game.latch.spend();
    // A player whom the game has removed takes no input.
    _ = game.player.map(|id| game.sim.set_input(id, input));
    game.before.clone_from(&game.sim);
    game.trouble = game.sim.step().err();
}

fn offer(
    mut game: ResMut<Simulation>,
    controls: Res<Controls>,
    clock: Res<Time<Fixed>>,
    mut offer: ResMut<Offer>,
) {
    game.latch.feed(&controls.0);
    (offer.0)
        .get_or_insert_with(|| Picture::between([&game.before, &game.sim], &clock, game.player));
}
