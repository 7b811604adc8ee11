//! A universe file that is accepted can be run, and its save can be resumed.

#![no_main]

use farlands_fuzz::{accepted, step_briefly, universe};
use farlands_sim::Sim;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    // With these, a site could name a file outside the scratch folder.
    if file.contains(&b'/') || file.contains(&b'\\') {
        return;
    }
    let Some(mut world) = accepted(universe(file)) else {
        return;
    };
    let resumed = Sim::resume(world.sim.universe(), &world.sim.save()).unwrap();
    assert_eq!(resumed.hash(), world.sim.hash());
    accepted(world.sim.add_player("player"));
    world.script.direct(&mut world.sim);
    step_briefly(&mut world.sim);
});
