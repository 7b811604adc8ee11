//! Whole games on a simulated network, in simulated time.

mod bits;
mod codec;
mod games;
mod guards;
mod links;
mod smoothness;
mod support;
