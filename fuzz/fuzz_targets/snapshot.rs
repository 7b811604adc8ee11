//! Snapshots, as the parts of one input. One that is refused leaves the decoder as it was.

#![no_main]

use farlands_fuzz::{parts, sim};
use farlands_net::snapshot::Decoder;
use farlands_sim::Input;
use std::hint::black_box;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let sim = sim();
    let mut decoder = Decoder::new(sim.universe());
    let known = |decoder: &Decoder| {
        let bodies: Vec<_> = decoder.ids().map(|id| (id, decoder.newest(id))).collect();
        (decoder.ack(), bodies, decoder.doors().to_vec())
    };
    for snapshot in parts(input) {
        let before = known(&decoder);
        let Ok(Some(received)) = decoder.decode(snapshot) else {
            assert_eq!(known(&decoder), before);
            continue;
        };
        // What a client goes on to do: draw the others, and predict its own body.
        decoder.play(received.tick as f64 - 1.5);
        for id in decoder.ids() {
            black_box(decoder.shown(id, 2.0));
        }
        if let Some(mut own) = received.own {
            own.step(&Input::default(), &sim.surroundings());
        }
    }
});
