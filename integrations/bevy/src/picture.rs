//! What a frame draws, whoever runs the game.

use crate::sets::FarlandsSystems;
use bevy_app::{App, PostUpdate};
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use farlands_sim::{Body, BodyId, Input, Moment, Sim, Span, TICK};

/// Ticks.
const LONGEST_ROLLBACK: f64 = 60.0;

/// The world at the one time that this frame draws. It is there while a game runs.
#[derive(Resource, Clone, Debug)]
#[non_exhaustive]
pub struct Picture {
    /// In ticks.
    pub time: f64,
    /// Where planets, sites and the insides of ships are.
    pub moment: Moment,
    /// By id.
    pub bodies: Vec<(BodyId, Body)>,
    /// The walker that takes the [`Controls`].
    pub player: Option<BodyId>,
    /// Whether it is the first of its game, so that no id means what it did.
    pub is_first: bool,
}

/// The input of this app's player. Set it in `Update`.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct Controls(pub Input);

/// The next picture. The first source that has one is heard, so a client comes before its own host.
#[derive(Resource, Default)]
pub struct Offer(pub Option<Picture>);

/// Who may offer one, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Client,
    Own,
}

impl Picture {
    /// A body as it is drawn.
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        let index = self.bodies.binary_search_by_key(&id, |own| own.0).ok()?;
        Some(&self.bodies[index].1)
    }

    /// Between a simulation as it was before its last step, and as it is.
    pub(crate) fn between(
        [before, now]: [&Sim; 2],
        clock: &Time<Fixed>,
        player: Option<BodyId>,
    ) -> Self {
        let share = if before.tick() + 1 == now.tick() {
            clock.overstep_fraction_f64()
        } else {
            1.0
        };
        let (universe, time) = (now.universe(), now.tick() as f64 - 1.0 + share);
        let blend = |(id, _, body): (BodyId, &str, &Body)| {
            let earlier = before.body(id).filter(|_| share < 1.0);
            let blended = earlier.map(|own| {
                Span::after(before.tick()).blend(universe, [own.clone(), body.clone()], share)
            });
            (id, blended.unwrap_or_else(|| body.clone()))
        };
        let bodies: Vec<(BodyId, Body)> = now.bodies().map(blend).collect();
        let moment = universe
            .moment(time)
            .carrying(bodies.iter().map(|(_, body)| body));
        Self {
            time,
            moment,
            bodies,
            player,
            is_first: true,
        }
    }
}

pub fn plugin(app: &mut App) {
    app.init_resource::<Controls>().init_resource::<Offer>();
    app.insert_resource(Time::<Fixed>::from_seconds(TICK));
    app.configure_sets(
        PostUpdate,
        (Source::Client, Source::Own)
            .chain()
            .in_set(FarlandsSystems::Picture),
    );
    app.add_systems(
        PostUpdate,
        publish.after(Source::Own).in_set(FarlandsSystems::Picture),
    );
}

fn publish(mut commands: Commands, mut offer: ResMut<Offer>, last: Option<Res<Picture>>) {
    let Some(mut picture) = offer.0.take() else {
        return commands.remove_resource::<Picture>();
    };
    let [old, new] = [last.as_deref(), Some(&picture)]
        .map(|own| own.map(|own| std::ptr::from_ref(own.moment.universe().plan())));
    // A game that starts again in the same universe is known by its clock.
    picture.is_first =
        old != new || last.is_some_and(|own| own.time > picture.time + LONGEST_ROLLBACK);
    commands.insert_resource(picture);
}
