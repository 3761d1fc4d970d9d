use std::fs;

use pawnbroker_engine::{Color, Position, Rules};
use pawnbroker_selfplay::{Asset, GameRecord, Imbalance, is_never_stopped};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
use serde_json::{Value, json};

use crate::support::Sandbox;

const QUICK: &str = "values chess --nodes 60 --seed 3";
const IN_FULL: &str = "PAWNBROKER_FULL_TESTS";

pub fn number(estimate: &Value, end: &str) -> f64 {
    estimate[end].as_f64().unwrap_or_else(|| panic!("{estimate} has no {end}"))
}

fn without_folder(mut result: Value) -> Value {
    result["folder"].take();
    result
}

#[test]
fn values_are_the_same_however_the_run_is_made_or_read() {
    let sandbox = Sandbox::new();
    let whole = sandbox.json(&format!("{QUICK} --games 900 --threads 1"));
    assert_eq!(
        (&whole["folder"], &whole["games"], &whole["shallow_games"]),
        (&json!("runs/chess-1"), &json!(900), &json!(180))
    );
    assert!(whole["counted_games"].as_u64().unwrap() <= if whole["settled"] == true { 360 } else { 720 });
    assert!(number(&whole["values"]["R"], "low") > number(&whole["values"]["P"], "high"));
    assert_eq!(number(&whole["differences"]["R-N"], "low"), -number(&whole["differences"]["N-R"], "high"));
    assert!(["report.html", "values.csv"].iter().all(|file| sandbox.path("runs/chess-1").join(file).exists()));

    sandbox.text(&format!("{QUICK} --games 430 --threads 2 --out extended"));
    let extended = sandbox.json(&format!("{QUICK} --games 900 --threads 2 --out extended"));
    assert_eq!(sandbox.games("extended"), sandbox.games("runs/chess-1"));
    let whole = without_folder(whole);
    assert_eq!(without_folder(extended), whole);
    assert_eq!(without_folder(sandbox.json("values --from extended")), whole);
    assert_eq!(sandbox.json("values --from extended runs/chess-1")["values"], whole["values"], "copies count once");
    assert_eq!(
        sandbox.json("values --from extended --unit R=5")["values"]["R"],
        json!({ "value": 5.0, "low": 5.0, "high": 5.0 })
    );

    sandbox.text("values chess --nodes 60 --seed 4 --games 20 --out other-seed");
    assert_eq!(sandbox.json("values --from extended other-seed")["games"], 920);
    sandbox.text("values chess --nodes 50 --games 2 --out other-budget");
    sandbox.refuses("values --from extended other-budget", &["`nodes`"]);
}

#[test]
fn starts_have_their_recorded_imbalance_and_twins_mirror_each_other() {
    let sandbox = Sandbox::new();
    for (index, (game, options)) in
        [("capablanca", ""), ("grand", "--phase endgame"), ("crazyhouse", ""), ("napoleonic", "")]
            .into_iter()
            .enumerate()
    {
        sandbox.text(&format!("values {game} {options} --nodes 1 --games 80 --seed 1 --out {index}"));
        let (rules, games) = (Rules::load(game).unwrap(), sandbox.games(&index.to_string()));
        for record in &games {
            let (start, imbalance) = (
                Position::from_fen(&rules, &record.start_fen).unwrap(),
                Imbalance::parse(&rules, &record.imbalance).unwrap(),
            );
            let surplus = |count: &dyn Fn(Color) -> usize| count(Color::White) as i32 - count(Color::Black) as i32;
            for kind in rules.kinds() {
                assert_eq!(
                    surplus(&|color| start.count(kind.of(color))),
                    imbalance.get(Asset::Piece(kind)),
                    "{record:?}"
                );
                assert_eq!(
                    surplus(&|color| start.in_hand(kind.of(color))),
                    imbalance.get(Asset::Held(kind)),
                    "{record:?}"
                );
            }
            let has_bishop_on = |color, is_dark| {
                let bishop = rules.kind('B').unwrap().of(color);
                let mut squares = rules.shape().squares().filter(|&square| rules.shape().is_dark(square) == is_dark);
                squares.any(|square| start.piece_at(square) == Some(bishop))
            };
            let has_pair = |color| has_bishop_on(color, true) && has_bishop_on(color, false);
            assert_eq!(surplus(&|color| has_pair(color).into()), imbalance.get(Asset::BishopPair));
        }
        let ranks = |fen: &str| {
            fen.split([' ', '[']).next().unwrap().to_lowercase().split('/').map(String::from).collect::<Vec<_>>()
        };
        for twins in games.chunks(2) {
            assert!(ranks(&twins[0].start_fen).iter().eq(ranks(&twins[1].start_fen).iter().rev()), "{twins:?}");
        }
    }
}

#[test]
fn some_games_get_a_smaller_budget_and_decided_ones_are_stopped_unless_asked() {
    let sandbox = Sandbox::new();
    let line = "values chess --nodes 128 --games 480 --seed 1";
    let result = sandbox.json(&format!("{line} --out short"));
    sandbox.text(&format!("{line} --play-out --out long"));
    let (short, long) = (sandbox.games("short"), sandbox.games("long"));
    let (shallow, full): (Vec<_>, Vec<_>) = long[360..].iter().partition(|game| game.purpose == "depth");
    let nodes = |games: &[&GameRecord]| games.iter().map(|game| game.nodes).sum::<u64>();
    assert_eq!((shallow.len(), &result["counted_games"]), (40, &json!(440)));
    assert!(2 * nodes(&shallow) < nodes(&full));
    assert_eq!(result["per_doubling"]["R"], json!(null), "so few games show no drift");

    assert_eq!(sandbox.json("regress long")["excluded"], json!({ "large_imbalance": 4, "smaller_budget": 40 }));
    let fitted = sandbox.json("regress short");
    let ordinary = short[360..].iter().filter(|game| !["depth", "large"].contains(&game.purpose.as_str()));
    let could_stop = ordinary.filter(|game| !is_never_stopped(1, game.game_id));
    assert_eq!(fitted["excluded"]["could_be_stopped"], could_stop.count());
    assert!(short.iter().all(|game| game.termination != "adjudicated" || !is_never_stopped(1, game.game_id)));
    assert!(fitted["phases"][0]["games"].as_u64().unwrap() < 390, "{fitted}");

    assert!(long.iter().all(|game| game.termination != "adjudicated" && game.fair_score == game.score()));
    assert!(short.iter().any(|game| game.termination == "adjudicated"));
    for (short, long) in short.iter().zip(&long) {
        assert!(long.moves.starts_with(&short.moves));
        assert_eq!(
            short.termination == "adjudicated",
            short.moves.len() < long.moves.len() || short.termination != long.termination
        );
    }
}

/// The second round starts at game 120, and is the first that a resumed run plans with other games behind it.
#[test]
fn every_built_in_game_gives_the_same_rows_wherever_its_run_is_stopped() {
    const OF_EACH_FAMILY: [&str; 7] = ["chess", "seirawan", "atomic", "janggi", "minishogi", "bughouse", "napoleonic"];
    // These have imbalances that fit no array. All the games are tried, and past their first round, if this is set.
    let is_long = |game| ["spartan", "orda"].contains(&game) || std::env::var_os(IN_FULL).is_some();
    let sandbox = Sandbox::new();
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let is_tried = |&game: &&'static str| is_long(game) || OF_EACH_FAMILY.contains(&game);
    for game in Rules::builtin_names().filter(is_tried) {
        let line = format!("values {game} --nodes 3 --seed {}", random.random::<u16>());
        let stops = match is_long(game) {
            true => vec![random.random_range(1..120), random.random_range(120..140), 140],
            false => vec![random.random_range(1..5), 6],
        };
        let games = stops[stops.len() - 1];
        let whole = sandbox.json(&format!("{line} --games {games} --out {game}"));
        assert_eq!((&whole["games"], &whole["settled"]), (&json!(games), &json!(false)), "{game}");
        let has_drops = game.contains("house") || game.contains("shogi");
        assert_eq!(whole["in_hand"].as_object().unwrap().contains_key("P"), has_drops, "{game}");

        for games in &stops {
            sandbox.text(&format!("{line} --games {games} --out {game}-extended"));
        }
        assert!(sandbox.games(&format!("{game}-extended")) == sandbox.games(game), "{line}, stopped at {stops:?}");
    }
}

#[test]
fn pooled_runs_count_what_each_counts_alone_in_any_order() {
    let sandbox = Sandbox::new();
    let runs =
        [("a", "--seed 1 --games 900"), ("b", "--seed 2 --games 1300 --prior N=9,R=1.5,B=8,P=3"), ("c", "--games 40")];
    let alone = runs.map(|(out, options)| sandbox.json(&format!("values chess --nodes 30 {options} --out {out}")));
    let settled = alone.iter().filter(|run| run["settled"] == true);
    let counted: u64 = settled.map(|run| run["counted_games"].as_u64().unwrap()).sum();
    let pooled = sandbox.json("values --from a b c");
    assert!(counted > 0 && pooled["counted_games"] == counted, "{counted}: {}", pooled["counted_games"]);
    assert!(pooled["warnings"].to_string().contains("of the 3 runs"));
    for order in ["c b a", "b a c"] {
        assert_eq!(sandbox.json(&format!("values --from {order}")), pooled);
    }
    assert_eq!(sandbox.json("regress b c"), sandbox.json("regress c b"));
}

#[test]
fn no_numbers_are_given_in_a_unit_without_a_clear_effect() {
    let sandbox = Sandbox::new();
    assert!(sandbox.text(&format!("{QUICK} --games 4 --unit P=1 --out run")).contains("no clearly positive effect"));
    assert_eq!(sandbox.json("values --from run")["values"]["Q"], json!(null));
}

#[test]
fn a_sentence_is_printed_only_where_it_is_true() {
    let sandbox = Sandbox::new();
    let text = sandbox.text(&format!("{QUICK} --games 200 --fen 'rnbqkbnr/8/8/8/8/8/8/RNBQKBNR w - - 0 1'"));
    assert!(text.contains("the values are") && !text.contains("pawn's"), "{text}");
    sandbox.write("drawn.toml", "format = 1\ninherits = 'chess'\ncheckmate = 'draw'");
    let text = sandbox.text("values drawn.toml --nodes 20 --games 20 --seed 1");
    assert!(text.contains("20 of 20 games are drawn") && !text.contains("stronger piece"), "{text}");
}

#[test]
fn a_precision_is_forecast_and_then_met() {
    let sandbox = Sandbox::new();
    let output = sandbox.run(&format!("{QUICK} --for R-B --precision 0.7 --json"));
    let gap = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["differences"]["R-B"];
    assert!(number(gap, "high") - number(gap, "low") <= 1.4);
    assert!(String::from_utf8_lossy(&output.stderr).contains("expecting about"));
    assert!(sandbox.json(&format!("{QUICK} --time 1s"))["games"].as_u64().unwrap().is_multiple_of(2));
}

#[test]
fn a_sweep_measures_at_each_budget() {
    let sandbox = Sandbox::new();
    let sweep = sandbox.json("values chess --sweep 20,80 --games 360 --seed 1 --out sweep");
    let rook = |run: usize| number(&sweep["sweep"][run]["values"]["R"], "value");
    assert_eq!((&sweep["sweep"][1]["nodes"], number(&sweep["drift"]["R"], "value")), (&json!(80), rook(1) - rook(0)));
}

#[test]
fn a_trade_has_a_score_and_a_worth() {
    let sandbox = Sandbox::new();
    let trade = sandbox.json("trade chess Q R+P --nodes 60 --games 900 --seed 1");
    assert!(number(&trade["score"], "low") > 0.6 && number(&trade["worth"], "low") > 0.0, "{trade}");
    sandbox.text("trade chess 3Q 7N --nodes 20 --games 20 --out knights");
    let game = sandbox.games("knights").into_iter().find(|game| game.imbalance == "3Q v 7N").unwrap();
    assert_eq!(game.start_fen.split(' ').next().unwrap().matches('n').count(), 7);
    sandbox.text("trade chess 3tempi - --nodes 50 --games 20 --out tempi");
    let game = sandbox.games("tempi").into_iter().find(|game| game.imbalance == "3tempi v -").unwrap();
    assert!(game.start_fen.contains("/pppppppp/") && !game.start_fen.contains("/8/8/8/8/"), "{game:?}");
    sandbox.refuses("trade chess 40Q N", &["no calm array"]);
    sandbox.refuses("trade chess Q X", &["`X` is not a piece"]);
}

#[test]
fn claims_get_verdicts() {
    let sandbox = Sandbox::new();
    let claims = "format = 1\ninherits = 'chess'\nclaims = [\n\
        { text = 'a', test = { kind = 'even', first = 'Q', second = 'N', within = 0.5 } },\n\
        { text = 'b', test = { kind = 'score', army = 'Q', between = [0.6, 1] } },\n\
        { text = 'c', test = { kind = 'value', moves = 'K', value = 3, within = 0.01 } },\n\
        { text = 'd', test = { kind = 'pawns_defended' } },\n\
        { text = 'e', test = { kind = 'pawns_defended', fen = '4k3/8/8/8/8/8/P7/4K3 w - -' } }]";
    sandbox.write("game.toml", claims);
    let results = sandbox.json("claims game.toml --nodes 60 --games 600 --seed 1");
    let verdicts: Vec<&str> =
        results.as_array().unwrap().iter().map(|result| result["verdict"].as_str().unwrap()).collect();
    assert_eq!([verdicts[3], verdicts[4]], ["supported", "contradicted"]);
    assert_eq!(verdicts[..2], ["contradicted", "supported"]);
    let provisional = [0, 1, 3].map(|claim| results[claim]["provisional"] == true);
    assert_eq!(provisional, [true, true, false], "{results}");
    assert!(
        sandbox.text("claims chess --games 200 --nodes 20 --seed 1").starts_with("Warning: The result is provisional")
    );
    assert_ne!(verdicts[2], "supported", "no interval fits so narrow a claim");
}

#[test]
fn positions_of_ordinary_games_give_the_second_view() {
    let sandbox = Sandbox::new();
    sandbox.text("selfplay chess --nodes 60 --games 800 --seed 1 --out run");
    let middlegame = &sandbox.json("regress run")["phases"][1]["values"];
    assert!(number(&middlegame["R"], "low") > number(&middlegame["P"], "high"), "{middlegame}");
    sandbox.refuses("values --from run", &["regress"]);
    sandbox.refuses("regress run run", &["repeats game"]);
}

#[test]
fn bad_options_leave_no_folder_behind() {
    let sandbox = Sandbox::new();
    for (options, cause) in [
        ("--unit X=1", "`X`"),
        ("--unit K=4", "king"),
        ("--prior N=-1", "prior"),
        ("--for N-N", "nothing to measure"),
        ("--piece N=K", "taken"),
        ("--games 0", "positive"),
    ] {
        sandbox.refuses(&format!("values chess {options}"), &[cause]);
    }
    sandbox.refuses("values chess --fen '7k/5Q2/8/8/8/8/8/K7 b - -'", &["already over"]);
    assert_eq!(fs::read_dir(sandbox.path("runs")).into_iter().flatten().count(), 0);
}

#[test]
fn names_stay_text_in_csv() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", "format = 1\ninherits = 'chess'\npieces.N.name = '=1+1,\"x\"'");
    sandbox.text("values game.toml --nodes 20 --games 10 --out run");
    assert!(fs::read_to_string(sandbox.path("run/values.csv")).unwrap().contains("board,N,\"'=1+1,\"\"x\"\"\","));
}

#[test]
fn a_first_guess_steers_what_the_network_player_trades_in_the_first_round() {
    let (sandbox, rules) = (Sandbox::new(), Rules::load("capablanca").unwrap());
    // How often an archbishop is given for a rook, less how often a queen is given for an archbishop.
    let [doubted, prized] = [6, 11].map(|guess| {
        let line = format!("values capablanca --prior A={guess} --games 120 --nodes 150 --seed 1 --out run-{guess}");
        assert_eq!(sandbox.json(&line)["player"], "network");
        let mut offered = 0;
        for game in sandbox.games(&format!("run-{guess}")).iter().filter(|game| game.round == 0) {
            let (mut position, mut captures) = (Position::from_fen(&rules, &game.start_fen).unwrap(), Vec::new());
            for text in &game.moves {
                let mv = position.parse_move(text).unwrap();
                let taker = position.piece_at(mv.from()).map(|piece| rules.letter(piece.kind()));
                let victim = position.captured(mv).map(|piece| rules.letter(piece.kind()));
                captures.push((taker.zip(victim), mv.to()));
                position.play(mv);
            }
            let retaken = captures.windows(2).filter(|pair| pair[0].1 == pair[1].1).filter_map(|pair| pair[0].0);
            offered +=
                retaken.map(|trade| i32::from(trade == ('A', 'R')) - i32::from(trade == ('Q', 'A'))).sum::<i32>();
        }
        offered
    });
    assert!(doubted > prized + 10, "{doubted} and {prized}");
}
