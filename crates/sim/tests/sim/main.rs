//! The simulation, through its public API.

mod cabins;
mod contact;
mod craft;
mod flight;
mod gravity;
mod imports;
mod invariance;
mod joints;
mod laws;
mod library;
mod maps;
mod saves;
mod solids;
mod stored;
mod support;
mod walking;
