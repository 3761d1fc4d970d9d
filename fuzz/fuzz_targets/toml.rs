//! A rules file with its Betza notation, or a game's name and then a weights file.
#![no_main]

use pawnbroker_engine::{Rules, Weights};
use pawnbroker_fuzz::{check_play, game_and_rest};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let weights = match game_and_rest(input) {
        Some((rules, file)) => Weights::from_toml(rules, &String::from_utf8_lossy(file)),
        None => Rules::from_toml(&String::from_utf8_lossy(input)).map(|rules| Weights::derived(&rules)),
    };
    weights.iter().for_each(check_play);
});
