//! The real program, run as its users run it.

mod city;
mod compile;
mod corpus;
mod editor;
mod finishing;
mod grid;
mod inspect;
mod mods;
mod support;
