//! Every class of an FGD has keys to give.

#![no_main]

use farlands_fuzz::accepted;
use farlands_release::Fgd;

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let mut fgd = Fgd::default();
    accepted(fgd.add(file));
    assert!(
        fgd.classes()
            .all(|class| fgd.keys(class.as_bytes()).is_some())
    );
});
