//! A save that is accepted can be saved again with the same state, and run.

#![no_main]

use farlands_fuzz::{accepted, sim, step_briefly};
use farlands_sim::Sim;

/// The checksum that ends a save: FNV-1a.
fn digest(bytes: &[u8]) -> u64 {
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, |hash, &byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// With a checksum that fits, so that a mutation gets past it.
fn mended(file: &[u8]) -> Vec<u8> {
    let covered = &file[..file.len().saturating_sub(8)];
    [covered, &digest(covered).to_le_bytes()].concat()
}

libfuzzer_sys::fuzz_target!(
    init: {
        let sound = sim().save();
        assert!(mended(&sound) == sound, "saves have another checksum now");
    },
    |file: &[u8]| {
        let Some(mut sim) = accepted(Sim::resume(sim().universe(), &mended(file))) else {
            return;
        };
        let again = Sim::resume(sim.universe(), &sim.save()).unwrap();
        assert_eq!(again.hash(), sim.hash());
        step_briefly(&mut sim);
    }
);
