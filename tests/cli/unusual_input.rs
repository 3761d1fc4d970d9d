//! Measurements outside the plain case of equal armies of ordinary pieces.

use pawnbroker_engine::{Color, Position, Rules};
use pawnbroker_selfplay::{Asset, Imbalance};
use serde_json::{Value, json};

use crate::measuring::number;
use crate::support::Sandbox;

const CHESS: &str = "format = 1\ninherits = 'chess'\n";
const CENTAURS: &str = "pieces.H.moves = 'KN'\nstart = 'rhbqkbhr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1'";
const ROOK_UP: &str = "--fen '4k3/pppp4/8/8/8/8/PPPP4/R3K3 w - - 0 1'";

/// Whether an estimate is within twice its margin of a number, which chance all but never prevents.
fn is_near(estimate: &Value, wanted: f64) -> bool {
    (number(estimate, "value") - wanted).abs() <= number(estimate, "high") - number(estimate, "low")
}

fn warns(result: &Value, words: &str) -> bool {
    result["warnings"].as_array().unwrap().iter().any(|warning| warning.as_str().unwrap().contains(words))
}

fn assert_imbalances_are_counted(sandbox: &Sandbox, rules: &Rules, folder: &str) {
    for game in sandbox.games(folder) {
        let start = Position::from_fen(rules, &game.start_fen).unwrap();
        let recorded = Imbalance::parse(rules, &game.imbalance).unwrap();
        for kind in rules.kinds() {
            let [white, black] = Color::BOTH.map(|color| start.count(kind.of(color)) as i32);
            assert_eq!(recorded.get(Asset::Piece(kind)), white - black, "{game:?}");
        }
    }
}

/// The status and the message of a run that fails.
fn failure(sandbox: &Sandbox, line: &str) -> (Option<i32>, String) {
    let output = sandbox.run(line);
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn the_gap_between_different_armies_is_no_first_move() {
    let sandbox = Sandbox::new();
    // Armies that promote differently cannot change colours.
    for (folder, promotion) in [("swapped", ""), ("tied", "promotion.to = { white = 'QN', black = 'QH' }")] {
        let file = format!("{CHESS}{CENTAURS}\n{promotion}");
        sandbox.write("game.toml", &file);
        let result = sandbox.json(&format!("values game.toml --nodes 100 --games 360 --seed 1 --out {folder}"));
        assert_imbalances_are_counted(&sandbox, &Rules::from_toml(&file).unwrap(), folder);
        assert!(number(&result["army_gap"], "value") < -1.0, "{}", result["army_gap"]);
        assert!(is_near(&result["first_move_score"], 0.51), "{}", result["first_move_score"]);
    }
}

#[test]
fn an_army_under_other_letters_gets_the_same_values() {
    let sandbox = Sandbox::new();
    let pieces = "[pieces]\nS.moves = 'N'\nL.moves = 'B'\nT.moves = 'R'\nD.moves = 'Q'\n\
        O = { moves = 'fmWfcFifmnD', pawn = true, initial_from = '*2' }";
    sandbox.write(
        "game.toml",
        format!("{CHESS}start = 'tsldklst/oooooooo/8/8/8/8/PPPPPPPP/RNBQKBNR w - - 0 1'\n{pieces}"),
    );
    let result = sandbox.json("values game.toml --nodes 100 --games 600 --seed 1");
    for twins in ["S-N", "L-B", "T-R", "D-Q", "O-P"] {
        let gap = &result["differences"][twins];
        assert!(is_near(gap, 0.0) && number(gap, "high") - number(gap, "low") < 8.0, "{twins}: {gap}");
    }
    assert!(number(&result["differences"]["D-R"], "low") > 0.0, "{}", result["values"]);
}

#[test]
fn what_thinning_leaves_of_different_armies_is_recorded() {
    let (sandbox, file) = (Sandbox::new(), format!("{CHESS}{CENTAURS}"));
    sandbox.write("game.toml", &file);
    let result = sandbox.json("values game.toml --phase endgame --nodes 30 --games 120 --seed 1 --out run");
    assert_imbalances_are_counted(&sandbox, &Rules::from_toml(&file).unwrap(), "run");
    assert_eq!(result["counted_games"], 120);
}

#[test]
fn a_trade_from_unequal_armies_is_played_as_asked_or_refused() {
    let sandbox = Sandbox::new();
    let trade = sandbox.json(&format!("trade chess R - {ROOK_UP} --nodes 200 --games 120 --seed 1 --out run"));
    assert!(number(&trade["score"], "value") > 0.8, "{trade}");
    for game in sandbox.games("run").into_iter().filter(|game| game.purpose == "trade") {
        assert_eq!(game.imbalance, ["R v -", "- v R"][game.game_id as usize % 2]);
    }
    sandbox.refuses(&format!("trade chess R - {ROOK_UP} --phase endgame"), &["already differ, by R v -"]);
}

#[test]
fn a_trade_between_identical_armies_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("trade chess pair -", &["`pair`", "trade `B` for `N`"]);
    sandbox.refuses("trade chess N N", &["are the same"]);
}

#[test]
fn a_start_without_the_usual_unit_takes_one_that_it_has() {
    let line = "values chess --fen 'r3k3/pppp4/8/8/8/8/PPPP4/R3K3 w - - 0 1' --games 360 --nodes 100 --seed 1";
    let result = Sandbox::new().json(line);
    assert_eq!(result["unit"], "R=10");
    assert!(number(&result["values"]["P"], "value") < 10.0);
}

#[test]
fn mates_from_the_array_are_screened_out() {
    let sandbox = Sandbox::new();
    sandbox.text("values chess --piece X=CZ --nodes 300 --games 120 --seed 1 --out run");
    let games = sandbox.games("run");
    assert!(games.iter().filter(|game| game.imbalance.contains('X')).count() > 20);
    // After the four random moves, it takes a blunder to be mated.
    assert!(games.iter().all(|game| game.moves.len() > 5));
    assert!(games.iter().filter(|game| game.moves.len() == 6).count() < 3);
}

#[test]
fn a_start_that_is_not_calm_is_named() {
    let line = "values chess --fen 'r3k3/pp3ppp/8/3N4/8/8/PP3PPP/4K2R w - -' --games 4 --nodes 20 --out run";
    let sandbox = Sandbox::new();
    assert!(String::from_utf8_lossy(&sandbox.run(line).stderr).contains("not calm"));
    assert!(warns(&sandbox.json("values --from run"), "not calm"));
}

#[test]
fn a_second_kind_of_bishop_has_a_pair_of_its_own() {
    let sandbox = Sandbox::new();
    sandbox.text("values chess --piece A=B --nodes 1 --games 240 --seed 1 --out run");
    let rules = Rules::load("chess").unwrap().with_piece('A', "B").unwrap();
    let imbalances: Vec<_> =
        sandbox.games("run").iter().map(|game| Imbalance::parse(&rules, &game.imbalance).unwrap()).collect();
    for [piece, pair] in
        [["B", "pair"], ["A", "Apair"]].map(|names| names.map(|name| Asset::parse(&rules, name).unwrap()))
    {
        assert!(imbalances.iter().any(|imbalance| imbalance.get(pair) != 0));
        assert!(imbalances.iter().all(|imbalance| [0, imbalance.get(piece).signum()].contains(&imbalance.get(pair))));
    }
}

#[test]
fn a_precision_in_a_unit_without_effect_is_given_up() {
    // The piece's only move is backward from the first rank, so it never moves.
    let line = "values chess --piece X=mbW --unit X=1 --precision 0.1 --nodes 1 --seed 1";
    let (status, message) = failure(&Sandbox::new(), line);
    assert!(status == Some(1) && message.contains("stronger piece as the unit"), "{message}");
}

#[cfg(unix)]
#[test]
fn forfeits_are_left_out_with_their_twins_and_too_many_stop_the_run() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::new();
    let engine = |name: &str, script: String| {
        sandbox.write(name, format!("#!/bin/sh\n{script}\n"));
        std::fs::set_permissions(sandbox.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    };
    let broken =
        "while read word rest; do case $word in uci) echo uciok;; isready) echo readyok;; go) exit;; esac; done";
    engine("broken", broken.into());
    let (status, message) = failure(&sandbox, "values chess --engine ./broken --games 1000 --out broken-run");
    assert!(status == Some(1) && message.contains("games, which is more than 2%"), "{message}");
    assert!(sandbox.games("broken-run").len() < 120);

    // The first two starts only check the engine, and the third plays the first game.
    let program = env!("CARGO_BIN_EXE_pawnbroker");
    engine(
        "shaky",
        format!("echo >> starts\nif [ $(wc -l < starts) = 3 ]; then {broken}; fi\nexec '{program}' engine"),
    );
    let result = sandbox.json("values chess --engine ./shaky --nodes 20 --games 52 --threads 1 --out run");
    assert_eq!(
        (&result["excluded"], &result["counted_games"]),
        (&json!({ "forfeit": 1, "twin_of_forfeit": 1 }), &json!(50))
    );
    assert_eq!((&result["terminations"]["forfeit"], &result["player"]), (&json!(1), &json!("outside")));
    assert_eq!(sandbox.json("verify run")["faults"], json!([]));
}
