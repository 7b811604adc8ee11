//! The simulation, through its public API.

mod craft;
mod gravity;
mod imports;
mod invariance;
mod library;
mod maps;
mod saves;
mod stored;
mod support;
mod walking;
