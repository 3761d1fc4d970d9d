//! What a GUI sends, in UCI or XBoard.
#![no_main]

use std::io::{Cursor, sink};

/// These rightly take much time or memory, or read files.
const LEFT_OUT: [&str; 7] = ["perft", "hash", "memory", "threads", "cores", "variantpath", "weights"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let text = String::from_utf8_lossy(input).to_lowercase();
    // Under a UTF-16 mark, the `quit` that ends every search would not be read.
    if input.is_ascii() && !input.contains(&0) && !LEFT_OUT.iter().any(|word| text.contains(word)) {
        let _ = pawnbroker_engine::serve(Cursor::new([input, b"\nquit\n"].concat()), &mut sink());
    }
});
