//! What can go wrong.

use crate::id::BodyId;

/// A value in a [`Plan`](crate::Plan) or a [`NewBody`](crate::NewBody) that cannot be used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("`{field}` {problem}")]
#[non_exhaustive]
pub struct PlanError {
    /// What holds it.
    pub item: Item,
    /// Its name, as a universe file spells it.
    pub field: &'static str,
    /// What it must be.
    pub problem: String,
}

/// A part of a [`Plan`](crate::Plan), by its index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its list")]
pub enum Item {
    Whole,
    Planet(usize),
    Site(usize),
    Spawn(usize),
    Body(usize),
}

/// Why a [`Sim`](crate::Sim) could not do as it was asked.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// A value cannot be used.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// No such body is there, or is there any longer.
    #[error("there is no body {}", .0.0)]
    NoBody(BodyId),
    /// Neither the plan nor its first site has a place for players.
    #[error(
        "there is nowhere for a player to start; add a spawn, or an info_player_start with room to stand"
    )]
    NoSpawn,
    /// The named body has reached the end of the coordinates, and has been stopped there.
    #[error("`{0}` has reached the edge of space, at ±1.98e28 m; start it further in")]
    Edge(String),
    /// The game's controller has given the named walker what the second text says. That step of
    /// theirs was undone.
    #[error("the game's controller gave `{0}` {1}")]
    Controller(String, &'static str),
    /// A save cannot be used; this says why.
    #[error("{0}")]
    Save(String),
}
