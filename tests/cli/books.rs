use std::collections::BTreeSet;

use crate::support::{Sandbox, public_data};

const AFTER_E4: &str = "rnbqkbnr/pppppppp/8/8/4P3/8/PPPP1PPP/RNBQKBNR b KQkq - 0 1";
const AFTER_D4: &str = "rnbqkbnr/pppppppp/8/8/3P4/8/PPP1PPPP/RNBQKBNR b KQkq - 0 1";

#[test]
fn every_form_of_a_book_gives_the_same_games() {
    let sandbox = Sandbox::new();
    let (e4, d4) = (AFTER_E4.trim_end_matches(" 0 1"), AFTER_D4.trim_end_matches(" 0 1"));
    let pgn = "[Event \"a \\\"b\\\" ]\"]\n\n[Variant \"CHESS\"]\n\n1. e4! $1 {a comment (\n[over] lines} (1. c4 (1. g3) c5) *\n\n% escaped\n[White \"R\u{e9}ti\"]\n1.d2d4 ; no result";
    let forms = [
        format!("{AFTER_E4}\n{AFTER_D4}\n").into_bytes(),
        format!("\u{feff}# openings\r\n\r\n{e4};\r\n{d4} bm Nf6; id \"a=b; #2\";").into_bytes(),
        format!("{AFTER_E4} # king's pawn\n{AFTER_D4}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        pgn.chars().map(|c| c as u8).collect(),
    ];
    for (index, form) in forms.iter().enumerate() {
        sandbox.write("book", form);
        sandbox.text(&format!("selfplay chess --games 4 --nodes 50 --seed 1 --book book --out {index}"));
        assert_eq!(sandbox.games(&index.to_string()), sandbox.games("0"));
    }
    let starts: BTreeSet<String> = sandbox.games("0").into_iter().map(|game| game.start_fen).collect();
    assert_eq!(starts, [AFTER_E4, AFTER_D4].map(String::from).into());
}

#[test]
fn a_bad_line_is_reported_before_any_game_is_played() {
    let sandbox = Sandbox::new();
    let cases: [(String, &[&str]); 7] = [
        (format!("{AFTER_E4}\n").repeat(999) + "8/8 w - -", &["book:1000", "8/8 w - -"]),
        ("[Event \"?\"]\n1. e4\ne4".into(), &["book:3", "`e4`"]),
        ("[Variant \"Grand\"]\n*".into(), &["book:1", "Grand"]),
        ("[Event \"?\"]\n1. e4 { open".into(), &["book:2", "`}`"]),
        (format!("[Event \"?\"]\n1. e4 {}", "(".repeat(257)), &["book:2", "256"]),
        ("8".repeat((1 << 20) + 1), &["book:1", "1 MB"]),
        ("# nothing\n".into(), &["no position"]),
    ];
    for (book, causes) in cases {
        sandbox.write("book", book);
        sandbox.refuses("selfplay chess --games 2 --book book --out run", causes);
        assert!(!sandbox.path("run").exists());
    }
}

#[test]
fn the_public_books_and_games_read() {
    let (sandbox, Some(data)) = (Sandbox::new(), public_data()) else { return };
    let books = ["grand", "capablanca", "embassy", "crazyhouse"].map(|game| (game, format!("{game}.epd")));
    let games =
        [("grand", "grand-game"), ("chess", "chessbase-empty-line"), ("chess", "uci-moves"), ("chess", "utf8-bom")];
    for (game, file) in books.into_iter().chain(games.map(|(game, file)| (game, format!("{file}.pgn")))) {
        let played = sandbox.json(&format!(
            "selfplay {game} --games 2 --nodes 50 --book '{}' --out {file}",
            data.join(&file).display()
        ));
        assert_eq!(played["games"], 2);
    }
}
