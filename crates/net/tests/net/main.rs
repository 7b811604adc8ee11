//! Whole games on a simulated network, in simulated time.

mod bits;
mod codec;
mod content;
mod games;
mod guards;
mod handshake;
mod lasting;
mod links;
mod picture;
mod recording;
mod shots;
mod smoothness;
mod support;
mod tap;
