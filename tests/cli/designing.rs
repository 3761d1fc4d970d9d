//! The designer's questions: named pieces, balance, comparisons and values in context.

use std::collections::HashSet;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use pawnbroker_selfplay::GameRecord;
use serde_json::{Value, json};

use crate::support::{Sandbox, fixture};

const ROOK_ODDS: &str = "--fen 'rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NBQKBNR w Kk - 0 1'";

fn ends(estimate: &Value) -> [f64; 3] {
    ["low", "value", "high"].map(|key| estimate[key].as_f64().unwrap_or_else(|| panic!("{estimate}")))
}

fn covers(estimate: &Value, number: f64) -> bool {
    let [low, _, high] = ends(estimate);
    (low..=high).contains(&number)
}

fn keys(object: &Value) -> Vec<&str> {
    let mut keys: Vec<&str> = object.as_object().unwrap().keys().map(String::as_str).collect();
    keys.sort_unstable();
    keys
}

fn example(name: &str) -> String {
    format!("'{}/examples/{name}.toml'", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn pieces_are_found_by_name_and_get_free_letters() {
    let sandbox = Sandbox::new();
    assert!(sandbox.json("pieces").as_array().unwrap().len() >= 60);
    assert_eq!(
        sandbox.json("pieces Crowned Rook"),
        json!([{ "name": "dragon king", "aliases": ["crowned rook"], "moves": "RF" }])
    );
    assert!(sandbox.text("pieces camel").contains(". . . * . * . . ."));
    let pieces = &sandbox.json("show chess --piece camel --piece C=zebra --piece KN,nightrider")["pieces"];
    for (letter, name, moves) in
        [("A", "camel", "C"), ("C", "zebra", "Z"), ("X", "KN", "KN"), ("I", "nightrider", "NN")]
    {
        assert_eq!(pieces[letter], json!({ "name": name, "moves": moves }));
    }
    sandbox.refuses("show chess --piece camle", &["did you mean `camel`"]);
    sandbox.refuses("show chess --piece X=fyW", &["Betza", "`y`"]);
}

#[test]
fn whole_armies_promote_and_castle_by_their_own_rules() {
    let sandbox = Sandbox::new();
    let game = "different-armies --army white:clobberers --army black:nutters";
    assert_eq!(
        sandbox.json(&format!("show {game}"))["fen"],
        "gihokhig/pppppppp/8/8/8/8/PPPPPPPP/DWACKAWD w KQkq - 0 1"
    );
    let moves = |turn: &str| {
        let shown = sandbox.json(&format!("show {game} --fen 'g3k3/7P/8/8/8/8/8/D3K3 {turn} Qq - 0 1'"));
        serde_json::from_value::<Vec<String>>(shown["legal_moves"].clone()).unwrap()
    };
    let promotions: String = moves("w").iter().filter_map(|mv| mv.strip_prefix("h7h8")).collect();
    assert_eq!(promotions, "acdghiow");
    assert!(moves("w").contains(&"e1b1".into()) && moves("b").contains(&"e8c8".into()));
    assert_eq!(sandbox.text("perft different-armies 4 --army fide").trim(), "197281");
    sandbox.refuses("show different-armies --army white:nuters", &["clobberers, fide, nutters, rookies"]);
    sandbox.refuses("show different-armies --army nutters --army white:fide", &["has an army already"]);

    // The armies' castling is tied to their colours, so the other one moves first.
    sandbox.text(&format!("balance {game} --games 8 --nodes 20 --seed 1 --out run"));
    let games = sandbox.games("run");
    assert!(games.iter().all(|game| game.start_fen.contains([" w ", " b "][game.game_id as usize % 2])));
}

#[test]
fn balance_describes_the_games_that_it_stored() {
    let sandbox = Sandbox::new();
    let mut result = sandbox.json("balance chess --games 700 --nodes 24 --seed 1 --out run");
    let mut games = sandbox.games("run");
    let mut seen = HashSet::new();
    games.retain(|game| seen.insert((game.purpose.clone(), game.moves.clone())));
    let (shallow, full): (Vec<_>, Vec<_>) = games.into_iter().partition(|game| game.purpose == "depth");
    assert!(full.iter().all(|game| game.start_fen.starts_with("rnbqkbnr/") && game.termination != "adjudicated"));
    assert_eq!((&result["counted_games"], &result["shallow_games"]), (&json!(full.len()), &json!(shallow.len())));
    let mean = |games: &[GameRecord], measure: fn(&GameRecord) -> f64| {
        games.iter().map(measure).sum::<f64>() / games.len() as f64
    };
    let plies = [&full, &shallow].map(|games| mean(games, |game| game.moves.len() as f64));
    for (found, expected) in [
        (&result["white_score"], mean(&full, |game| game.score())),
        (&result["draw_rate"], mean(&full, |game| f64::from(game.result == 0))),
        (&result["endings"]["checkmate"], mean(&full, |game| f64::from(game.termination == "checkmate"))),
        (&result["plies"], plies[0]),
        (&result["per_doubling"]["plies"], plies[0] - plies[1]),
    ] {
        let [low, value, high] = ends(found);
        assert!((value - expected).abs() < 1e-9 && low < value && value < high, "{found} for {expected}");
    }
    assert!((15.0..40.0).contains(&ends(&result["legal_moves"])[1]));
    assert_eq!((&result["army_score"], &result["warnings"]), (&json!(null), &json!([])));

    sandbox.text("balance chess --games 100 --nodes 24 --seed 1 --threads 1 --out resumed");
    assert_eq!(
        sandbox.json("balance chess --games 400 --nodes 24 --out resumed")["per_doubling"]["plies"],
        json!(null)
    );
    result["folder"] = json!("resumed");
    assert_eq!(sandbox.json("balance chess --games 700 --nodes 24 --out resumed"), result);
    sandbox.refuses("balance chess --phase endgame", &["as it stands"]);
}

#[test]
fn balance_tells_a_missing_rook_from_the_first_move_and_names_the_handicap() {
    let sandbox = Sandbox::new();
    let line = format!("balance chess {ROOK_ODDS} --weights general --games 1200 --nodes 40 --seed 1 --out run");
    let result = sandbox.json(&line);
    assert!(ends(&result["army_score"])[2] < 0.35 && ends(&result["start_score"])[2] < 0.35, "{result}");
    assert!((ends(&result["white_score"])[1] - 0.5).abs() < 0.07);
    assert!((-7.0..-2.0).contains(&ends(&result["army_gap"])[1]), "{}", result["army_gap"]);
    // So few games cannot tell a rook from a lesser piece.
    let handicap = &result["handicaps"][0];
    assert!(handicap["side"] == "black" && ["R", "B", "N"].iter().any(|man| handicap["without"] == *man), "{handicap}");
    assert!(sandbox.text(&line).starts_with("Black's army is the stronger"));
}

#[test]
fn games_that_repeat_one_opening_count_once() {
    let sandbox = Sandbox::new();
    // White takes the rook, and that is mate.
    let line = "balance chess --fen 'r5k1/5ppp/8/8/8/8/5PPP/R5K1 w - - 0 1' --nodes 50 --seed 1";
    let result = sandbox.json(&format!("{line} --games 200"));
    assert_eq!((&result["counted_games"], &result["draw_rate"]), (&json!(1), &json!(null)), "{result}");
    assert_eq!(result["excluded"], json!({ "repeated": 199 }));
    assert!(result["warnings"].to_string().contains("Only 1 of 200 games differ"));
    let endless = sandbox.run(&format!("{line} --precision 2"));
    assert!(endless.status.code() == Some(1) && String::from_utf8_lossy(&endless.stderr).contains("few good openings"));
}

#[test]
fn balance_leads_with_a_forced_win_and_plays_it() {
    let sandbox = Sandbox::new();
    let line = "balance chess --fen '6k1/5ppp/r7/8/8/8/5PPP/1R4K1 w - - 0 1' --nodes 20 --games 20 --seed 1 --out mate";
    assert!(sandbox.text(line).starts_with("White wins by force, with 1. Rb8#.\n"));
    assert!(sandbox.games("mate").iter().all(|game| game.moves == ["b1b8"]));

    let buffaloes = "--piece X=NCZ --fen 'rnbqkbnx/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNX w - - 0 1'";
    let result = sandbox.json(&format!("balance chess {buffaloes} --nodes 20 --games 20 --seed 1 --out pawn"));
    let win = &result["forced_win"];
    assert_eq!(
        (&win["side"], &win["wins"], &result["counted_games"]),
        (&json!("white"), &json!("material"), &json!(20))
    );
    assert!(sandbox.games("pawn").iter().all(|game| game.moves[0] == "h1f4"));
}

#[test]
fn balance_opens_with_moves_that_a_player_would_choose() {
    let sandbox = Sandbox::new();
    // The start is level, and many a rook's move lets the king be mated.
    let line = "balance chess --fen 'r5k1/5ppp/8/8/8/8/5PPP/4R1K1 w - - 0 1' --nodes 20 --games 40 --seed 1 --out run";
    assert_eq!(sandbox.json(line)["forced_win"], json!(null));
    assert!(sandbox.games("run").iter().all(|game| game.moves.len() > 9 || game.result == 0));
    sandbox.text("balance chess960 --nodes 20 --games 8 --seed 1 --out shuffled");
    let games = sandbox.games("shuffled");
    assert_ne!(games[0].start_fen, games[2].start_fen, "a game that is always shuffled has no one start");
}

#[test]
fn compare_leads_with_unequal_armies() {
    let sandbox = Sandbox::new();
    let start = "start = 'rnb1kbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1'";
    sandbox.write("odds.toml", format!("format = 1\ntitle = 'Odds'\ninherits = 'chess'\n{start}"));
    let line = "compare chess odds.toml --games 120 --nodes 60 --seed 1 --out run";
    let text = sandbox.text(line);
    assert!(text.starts_with("In Odds, White scores 9") || text.starts_with("In Odds, White scores 100"), "{text}");
    assert!(text.contains("Odds has a higher score for White") && text.contains("score of the first move"), "{text}");
    assert!(ends(&sandbox.json(line)["differences"][0]["start_score"])[0] > 0.2);
}

#[test]
fn compared_games_have_a_player_of_their_own_only_if_they_share_it() {
    let sandbox = Sandbox::new();
    sandbox.write("same.toml", "format = 1\ninherits = 'chess'");
    let moves_of_chess = |other: &str, weights: &str, folder: &str| {
        let line = format!("compare chess {other} --weights {weights} --games 8 --nodes 20 --seed 1 --out {folder}");
        sandbox.text(&line);
        sandbox.games(&format!("{folder}/1-chess")).into_iter().map(|game| game.moves).collect::<Vec<_>>()
    };
    let general = moves_of_chess("same.toml", "general", "general");
    assert_eq!(moves_of_chess("shatranj", "usual", "other"), general);
    assert_ne!(moves_of_chess("same.toml", "usual", "same"), general);
}

#[test]
fn a_precision_of_the_score_is_in_points_or_a_share() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("balance chess --nodes 20 --seed 1 --precision 5 --out run");
    let [low, _, high] = ends(&result["white_score"]);
    assert!((0.05..=0.1).contains(&(high - low)), "{low} to {high}");
    assert_eq!(sandbox.json("balance chess --nodes 20 --precision 0.05 --out run"), result);
}

#[test]
fn compare_finds_a_real_difference_and_none_between_equal_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("same.toml", "format = 1\ninherits = 'chess'");
    let line = format!(
        "compare chess same.toml {} --weights terms --games 200 --nodes 20 --seed 1 --values --out run",
        example("torpedo")
    );
    let result = sandbox.json(&line);
    let (games, differences) = (&result["games"], &result["differences"]);
    assert_ne!(games[0]["plies"], games[1]["plies"]);
    assert!(["white_score", "draw_rate", "plies", "legal_moves"].iter().all(|key| covers(&differences[0][key], 0.0)));
    assert!(ends(&differences[1]["legal_moves"])[0] > 0.0, "{}", differences[1]);
    let gap = ends(&games[2]["values"]["R"])[1] - ends(&games[0]["values"]["R"])[1];
    assert!((ends(&differences[1]["values"]["R"])[1] - gap).abs() < 1e-9);
    assert!(sandbox.text(&line).lines().nth(1).unwrap().contains("more legal moves"));
    sandbox.refuses("compare chess napoleonic-fide --values", &["napoleonic-fide", "--unit"]);
    sandbox.refuses("compare chess chass --out other", &["did you mean `chess`"]);
    assert!(!sandbox.path("other").exists());
}

#[test]
fn the_example_rule_sets_differ_from_chess_as_they_say() {
    let sandbox = Sandbox::new();
    let show = |game: &str, options: &str| sandbox.json(&format!("show {} {options}", example(game)));
    let long_steps = |game| {
        let moves = show(game, "--fen '4k3/8/8/8/2P5/1P6/P7/4K3 w - - 0 1'")["legal_moves"].clone();
        ["a2a4", "b3b5", "c4c6"].map(|mv| moves.as_array().unwrap().contains(&json!(mv)))
    };
    assert_eq!([long_steps("torpedo"), long_steps("semi-torpedo")], [[true; 3], [true, true, false]]);
    assert!(show("no-castling", "")["fen"].as_str().unwrap().contains(" w - "));
    assert_eq!(show("stalemate-wins", "--fen '7k/5Q2/8/8/8/8/8/K7 b - - 0 1'")["result"], "1-0");
    let moves_to = |game, fen: &str, square: &str| {
        let moves: Vec<String> =
            serde_json::from_value(show(game, &format!("--fen '{fen}'"))["legal_moves"].clone()).unwrap();
        moves.into_iter().filter(|mv| mv.ends_with(square)).collect::<Vec<_>>().join(" ")
    };
    let pawns = "4k3/8/8/8/8/1P6/P7/4K3 w - - 7 9";
    assert_eq!(["a1", "b2"].map(|square| moves_to("pawn-back", pawns, square)), ["", "b3b2"]);
    assert!(show("pawn-back", &format!("--fen '{pawns}' --moves b3b2"))["fen"].as_str().unwrap().ends_with(" 8 9"));
    let crowded = "4k3/8/8/8/8/8/P3P3/R3K3 w Q - 0 1";
    assert_eq!(["a2", "e2", "e1"].map(|square| moves_to("self-capture", crowded, square)), ["a1a2", "e1e2", ""]);
    sandbox.write("long.toml", "format = 1\ninherits = 'chess'\nself_capture = true\npieces.K.moves = 'KR3'");
    sandbox.refuses("show long.toml", &["long.toml:3", "castling"]);
}

#[test]
fn a_griffon_turns_once_and_is_stopped_on_either_leg() {
    let line = "show chess --piece griffon --fen '7k/8/8/2p5/8/8/1G2p3/2N4K w - - 0 1'";
    let moves: Vec<String> = serde_json::from_value(Sandbox::new().json(line)["legal_moves"].clone()).unwrap();
    let ends: Vec<&str> = moves.iter().filter_map(|mv| mv.strip_prefix("b2")).collect();
    assert_eq!(ends.join(" "), "a1 a3 a4 a5 a6 a7 a8 c3 c4 c5 d3 e3 f3 g3 h3");
}

#[test]
fn stored_games_answer_new_questions() {
    let sandbox = Sandbox::new();
    let values = sandbox.json("values chess --weights terms --games 1200 --nodes 60 --seed 1 --out run");
    let asked = sandbox.json("values --from run --for R-B,2N-R+P --by copies");
    assert_eq!(asked["quantities"]["R-B"], values["differences"]["R-B"]);
    assert_eq!(asked["by"], json!({ "1": values["single_copies"], "2": values["double_copies"] }));

    let terms = values["covariance"]["terms"].as_array().unwrap();
    let weights = [("N", 2.0), ("R", -1.0), ("P", -1.0)];
    let place = |name: &str| terms.iter().position(|term| term == name).unwrap();
    let entry = |a, b| values["covariance"]["matrix"][place(a)][place(b)].as_f64().unwrap();
    let variance: f64 = weights.iter().flat_map(|&(a, x)| weights.map(|(b, y)| x * y * entry(a, b))).sum();
    let sum: f64 = weights.iter().map(|&(name, weight)| weight * ends(&values["values"][name])[1]).sum();
    let [low, value, high] = ends(&asked["quantities"]["2N-R+P"]);
    // Fieller's interval is wider than the normal one, within bounds that follow from the unit's own error.
    let widening = (high - low) / (2.0 * 1.96 * variance.sqrt());
    let [unit_low, unit, _] = ends(&values["score_per_unit"]).map(|score| (score / (1.0 - score)).ln());
    let most = 1.0 / (1.0 - (1.0 - unit_low / unit).powi(2));
    assert!((value - sum).abs() < 1e-9 && (0.999 * most.sqrt()..most).contains(&widening), "{widening}, {most}");

    let by_file = sandbox.json("values --from run --by pawn-file")["by"].clone();
    assert_eq!(keys(&by_file).concat(), "abcdefgh");
    let mean = keys(&by_file).iter().map(|file| ends(&by_file[file]["P"])[1]).sum::<f64>() / 8.0;
    assert!(covers(&values["values"]["P"], mean) && by_file["a"] != by_file["e"], "{by_file}");
    sandbox.refuses("values --from run --for tempo", &["does not measure"]);
    sandbox.refuses("values --from run --by phase", &["games of its own"]);
}

#[test]
fn each_level_of_a_context_is_played_from_its_own_arrays() {
    let sandbox = Sandbox::new();
    let by = |context| {
        sandbox.json(&format!("values chess --by {context} --games 60 --nodes 20 --seed 1 --out run"))["by"].clone()
    };
    assert_eq!((keys(&by("pawn-count")), keys(&by("phase"))), (vec!["2", "4", "8"], vec!["endgame", "opening"]));
    for game in sandbox.games("run/pawns-4") {
        let board = game.start_fen.split(' ').next().unwrap();
        assert_eq!(board.matches('P').count().max(board.matches('p').count()), 4, "{board}");
    }
    sandbox.refuses("values --from run/pawns-4 run/pawns-8", &["`pawns`"]);
}

#[test]
fn the_right_to_castle_is_given_to_one_side_and_measured() {
    let sandbox = Sandbox::new();
    let result = sandbox.json("values chess --for castling --games 700 --nodes 40 --seed 1 --out run");
    assert!(result["castling"] == result["quantities"]["castling"] && ends(&result["castling"])[1].abs() < 2.0);
    let games = sandbox.games("run");
    let given: Vec<_> = games.iter().filter(|game| game.imbalance.contains("castling")).collect();
    assert!(given.len() > 100);
    for game in given {
        let is_whites = game.imbalance.split(" v ").next().unwrap().contains("castling");
        assert_eq!(game.start_fen.split(' ').nth(2), Some(if is_whites { "KQ" } else { "kq" }));
    }
    assert_eq!(sandbox.json("verify run")["faults"], json!([]));
    sandbox.refuses("values grand --for castling", &["grand has no castling"]);
    sandbox.refuses(&format!("values chess --for castling {ROOK_ODDS}"), &["all of their rights"]);
}

#[test]
fn a_folder_alone_resumes_and_a_refusal_names_what_differs() {
    let sandbox = Sandbox::new();
    let line = "values chess --piece camel --for C-N --prior C=2 --unit R=5 --design uniform --nodes 30 --seed 1";
    let mut whole = sandbox.json(&format!("{line} --games 160 --out whole"));
    let begun = sandbox.json(&format!("{line} --games 40 --out run"));
    assert_eq!(sandbox.json("values --out run"), begun);
    whole["folder"] = json!("run");
    assert_eq!(sandbox.json("values --out run --games 160"), whole);
    sandbox.refuses("values --out run --nodes 31", &["`nodes` is 30, not 31"]);
    sandbox.refuses("values chess --piece C=Z --out run", &["`rules.pieces.C.moves` is \"C\", not \"Z\""]);
    sandbox.refuses("values chess --out run", &["`rules.pieces.C` is \"C\", not absent"]);
    sandbox.refuses("values --out nowhere", &["not a run folder"]);
}

#[test]
#[cfg(unix)]
fn ctrl_c_prints_the_values_so_far() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("values chess --nodes 20 --seed 1 --precision 0.01 --games 1M --json --out run");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines();
    assert!(notes.any(|note| note.unwrap().contains("expecting about")));
    assert!(Command::new("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert_eq!(printed["values"], sandbox.json("values --from run")["values"]);
    assert!(ends(&printed["values"]["R"])[1] > 0.0);
}

#[test]
fn the_answer_comes_first_and_warnings_before_the_table() {
    let text = Sandbox::new().text("values chess --piece amazon --piece X=fN --games 400 --nodes 40 --seed 1");
    let (answer, rest) = text.split_once('\n').unwrap();
    assert!(answer.starts_with("At Q=9.75, the amazon is worth") && answer.contains("the queen; X is worth"), "{text}");
    let warnings: String = rest.lines().take_while(|line| line.starts_with("Warning: ")).collect();
    assert!(warnings.contains("provisional") && warnings.contains("X (fN) cannot move back"), "{text}");
}

#[test]
fn games_of_the_first_format_get_their_surpluses_on_export() {
    let (sandbox, folder) = (Sandbox::new(), fixture("run-format-1"));
    let text = sandbox.text(&format!("export '{folder}' --format csv"));
    let rows: Vec<Vec<&str>> = text.lines().map(|line| line.split(',').collect()).collect();
    let (games, rooks) = (sandbox.games(&folder), rows[0].iter().position(|&name| name == "surplus_r").unwrap());
    assert_eq!(rows.len(), 1 + games.len());
    for row in &rows[1..] {
        let armies = games[row[0].parse::<usize>().unwrap()].imbalance.split_once(" v ").unwrap();
        let count = |army: &str| i32::from(army.contains('R')) + i32::from(army.contains("2R"));
        assert_eq!(row[rooks].parse(), Ok(count(armies.0) - count(armies.1)));
    }
    assert!(rows.iter().any(|row| row[rooks] == "-1"));
}
