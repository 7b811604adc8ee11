//! Small maps of our own, compiled and then asked what a player would find.

mod bad_input;
mod budget;
mod change;
mod contents;
mod cuts;
mod entities;
mod far;
mod files;
mod hull_controls;
mod light;
mod properties;
mod rooms;
mod scale;
mod sliding;
mod studio;
mod support;
mod textures;
mod vis;
mod wpoly;
