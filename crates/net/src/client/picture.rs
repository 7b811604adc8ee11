//! What a client gives a game to draw.

use super::game::Game;
use super::{Client, Stage};
use crate::snapshot::Event;
use farlands_sim::{Body, BodyId, Door, Moment};

impl Client {
    /// The player's walker, once it is playing.
    pub fn player(&self) -> Option<BodyId> {
        self.game().map(|game| game.prediction.own.walker.0)
    }

    /// The time to draw, in ticks.
    pub fn time(&self) -> f64 {
        self.game().map_or(0.0, |game| game.prediction.time())
    }

    /// Where to draw planets, sites and the insides of ships, once it is playing. This converts the
    /// camera, bodies and events between frames.
    pub fn moment(&self) -> Option<Moment> {
        self.game().map(Game::moment)
    }

    /// The doors of each site, to draw.
    pub fn doors(&self) -> &[Vec<Door>] {
        self.game().map_or(&[], |game| &game.doors)
    }

    /// Every body that it knows, by id, to draw at [`Client::time`]. The player, their craft and
    /// their launches are predicted. Others are interpolated in their frames, and carried on if they fly.
    pub fn bodies(&self) -> Vec<(BodyId, Body)> {
        self.game().map_or(Vec::new(), Game::bodies)
    }

    /// One of [`Client::bodies`].
    pub fn body(&self, id: BodyId) -> Option<Body> {
        self.game()?.body(id)
    }

    /// A walker's name. Other bodies have an empty one.
    pub fn name(&self, id: BodyId) -> Option<&str> {
        self.game()?.decoder.name(id)
    }

    /// The newest bytes that the game has attached to a body with
    /// [`Server::set_state`](crate::Server::set_state).
    pub fn state(&self, id: BodyId) -> Option<&[u8]> {
        self.game()?.decoder.state(id)
    }

    /// The events whose time has come since the last call. Each is given once, placed among the
    /// bodies as they are drawn now.
    pub fn take_events(&mut self) -> Vec<Event> {
        if let Stage::Playing(game) = &mut self.stage {
            game.take_events()
        } else {
            Vec::new()
        }
    }

    /// The player's walker after the newest input, as the server will have them. A controller's state
    /// here tells a game at once what that input has done.
    pub fn predicted(&self) -> Option<&Body> {
        self.game().map(|game| &game.prediction.own.walker.1)
    }

    /// Shows a body at once that the server is about to [launch](crate::Server::launch) for the newest
    /// input. `make` gets [`Client::predicted`], and should do with it what the server will.
    ///
    /// Returns an id that names it until it is [matched](Client::matched); `None` before play, or for a
    /// body that cannot be. It goes away if the server launches none.
    pub fn launch(&mut self, make: impl FnOnce(&Body) -> Body) -> Option<BodyId> {
        let Stage::Playing(game) = &mut self.stage else {
            return None;
        };
        let body = make(&game.prediction.own.walker.1);
        body.check(&game.prediction.universe).ok()?;
        Some(game.launches.add(body, &game.prediction))
    }

    /// The server's id for a launch, under which [`Client::bodies`] lists it from then on. It is known
    /// from the snapshot that first has the body until that rests, is gone, or has flown for 5 s.
    pub fn matched(&self, launch: BodyId) -> Option<BodyId> {
        self.game()?.launches.matched(launch)
    }
}
