//! The simulation, through its public API.

mod craft;
mod gravity;
mod invariance;
mod library;
mod maps;
mod support;
mod walking;
