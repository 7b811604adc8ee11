//! Whole games on a simulated network, in simulated time.

mod bits;
mod codec;
mod games;
mod guards;
mod handshake;
mod links;
mod recording;
mod smoothness;
mod support;
mod tap;
