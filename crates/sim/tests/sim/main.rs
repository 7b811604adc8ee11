//! The simulation, through its public API.

mod absence;
mod cabins;
mod contact;
mod controllers;
mod craft;
mod flight;
mod gravity;
mod ground;
mod imports;
mod invariance;
mod joints;
mod laws;
mod library;
mod maps;
mod meshes;
mod saves;
mod sensors;
mod solids;
mod stored;
mod support;
mod walking;
