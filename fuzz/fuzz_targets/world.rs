//! The plan of a downloaded world, once inflated. One that is accepted can be run.

#![no_main]

use farlands_fuzz::{accepted, step_briefly};
use farlands_sim::{Plan, Sim, Universe};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(plan) = postcard::from_bytes::<Plan>(bytes) else {
        return;
    };
    let universe = accepted(Universe::new(plan));
    if let Some(mut sim) = universe.and_then(|universe| accepted(Sim::new(universe))) {
        accepted(sim.add_player("player"));
        step_briefly(&mut sim);
    }
});
