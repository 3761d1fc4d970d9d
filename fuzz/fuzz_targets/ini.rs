//! A `variants.ini` in any encoding, of which the section `game` is loaded.
#![no_main]

use pawnbroker_engine::{Rules, Weights};
use pawnbroker_fuzz::check_play;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let file = tempfile::Builder::new().suffix(".ini").tempfile().unwrap();
    std::fs::write(&file, input).unwrap();
    if let Ok(rules) = Rules::load(&format!("{}:game", file.path().display())) {
        check_play(&Weights::derived(&rules));
    }
});
