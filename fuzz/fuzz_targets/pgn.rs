//! A game's name, and then a PGN or BPGN file in any encoding.
#![no_main]

use pawnbroker_engine::{Lines, PgnReader, PgnWriter};
use pawnbroker_fuzz::game_and_rest;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((rules, file)) = game_and_rest(input) else { return };
    let Ok(lines) = Lines::new(file) else { return };
    for game in PgnReader::new(lines, rules).map_while(Result::ok).filter(|game| game.bughouse.is_none()) {
        let (mut writer, mut position) = (PgnWriter::new(rules, &game.start.fen(), &game.tags), game.start.clone());
        for &mv in &game.moves {
            writer.push(&position, 0, mv);
            position.play(mv);
        }
        let written = writer.finish("*");
        let again = PgnReader::new(Lines::new(written.as_bytes()).unwrap(), rules).next().unwrap();
        assert_eq!(again.expect(&written).moves, game.moves, "{written}");
    }
});
