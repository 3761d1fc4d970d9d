use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use pawnbroker_engine::Rules;
use serde_json::json;

use crate::support::Sandbox;

const QUICK: &str = "selfplay capablanca --nodes 100 --seed 7";

#[test]
fn every_built_in_game_plays_and_replays() {
    let sandbox = Sandbox::new();
    for game in Rules::builtin_names() {
        let played = sandbox.json(&format!("selfplay {game} --games 4 --nodes 200 --seed 1 --out {game}"));
        assert_eq!((&played["games"], &played["duplicates"]), (&json!(4), &json!(0)), "{game}");
        assert_eq!(sandbox.json(&format!("verify {game}")), json!({ "games": 4, "faults": [] }));
    }
    let bughouse = sandbox.games("bughouse").remove(0);
    assert!(
        bughouse.start_fen.contains(" | ")
            && ["A:", "B:"].iter().all(|board| bughouse.moves.iter().any(|mv| mv.starts_with(board)))
    );
}

#[test]
fn threads_extensions_and_shards_give_the_same_games() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("{QUICK} --games 30 --threads 1 --out whole"));
    for games in [7, 30, 30] {
        sandbox.text(&format!("{QUICK} --games {games} --threads 2 --out extended"));
    }
    let shards = [0, 1, 2].map(|shard| {
        sandbox
            .command(&format!("{QUICK} --games 30 --shard {shard}/3 --out shards"))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    });
    shards.into_iter().for_each(|shard| assert!(shard.unwrap().wait().unwrap().success()));
    let whole = sandbox.games("whole");
    assert_eq!(whole.len(), 30);
    assert_eq!((&sandbox.games("extended"), &sandbox.games("shards")), (&whole, &whole));
    sandbox.text("selfplay capablanca --nodes 100 --seed 8 --games 2 --out other");
    assert_ne!(sandbox.games("other")[0], whole[0]);
}

#[test]
fn a_resumed_run_keeps_its_seed_and_refuses_other_settings() {
    let sandbox = Sandbox::new();
    let seed = sandbox.json("selfplay chess --nodes 50 --games 2 --out run")["seed"].clone();
    assert_eq!(sandbox.json("selfplay chess --nodes 50 --games 4 --out run")["seed"], seed);
    sandbox.refuses("selfplay chess --nodes 60 --games 6 --out run", &["`nodes` is 50, not 60"]);
    sandbox.refuses("selfplay chess --nodes 50 --games 6 --seed 1 --out run", &["`seed`"]);
    sandbox.refuses("selfplay grand --nodes 50 --games 6 --out run", &["`rules`"]);
    sandbox.refuses("values chess --nodes 50 --out run", &["`command`"]);
    let manifest = fs::read_to_string(sandbox.path("run/run.json")).unwrap();
    sandbox.write("run/run.json", manifest.replace("\"engine_signature\": \"", "\"engine_signature\": \"0"));
    sandbox.refuses("selfplay chess --nodes 50 --games 6 --out run", &["plays differently"]);
    assert_eq!(sandbox.json("verify run")["games"], 4);
    sandbox.write("run/run.json", manifest.replacen("\"format\": 1", "\"format\": 2", 1));
    sandbox.refuses("verify run", &["format is 2"]);
}

#[test]
fn damage_is_named() {
    let (sandbox, part) = (Sandbox::new(), "part-0000000000.parquet");
    let damaged = |name: &str, damage: &dyn Fn(), file: &str| {
        sandbox.text(&format!("{QUICK} --games 4 --out {name}"));
        damage();
        let output = sandbox.run(&format!("verify {name}"));
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stdout).contains(file), "{output:?}");
        sandbox.refuses(&format!("{QUICK} --games 6 --out {name}"), &[file]);
    };
    let cut = |file: &str| sandbox.write(file, &fs::read(sandbox.path(file)).unwrap()[..500]);
    let copy = |from: &str, to: &str| assert!(fs::copy(sandbox.path(from), sandbox.path(to)).is_ok());
    damaged("cut", &|| cut(&format!("cut/games/{part}")), part);
    damaged("lost", &|| fs::remove_file(sandbox.path(&format!("lost/positions/{part}"))).unwrap(), part);
    damaged("foreign", &|| copy(&format!("foreign/positions/{part}"), "foreign/games/other.parquet"), "other.parquet");

    sandbox.text("selfplay capablanca --nodes 100 --seed 8 --games 4 --out swapped");
    copy(&format!("cut/positions/{part}"), &format!("swapped/positions/{part}"));
    assert!(String::from_utf8_lossy(&sandbox.run("verify swapped").stdout).contains("missing or wrong"));
}

#[test]
fn positions_left_without_their_games_are_played_again() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("{QUICK} --games 4 --out run"));
    let games = sandbox.games("run");
    fs::remove_file(sandbox.path("run/games/part-0000000000.parquet")).unwrap();
    sandbox.text(&format!("{QUICK} --games 4 --out run"));
    assert_eq!((sandbox.games("run"), &sandbox.json("verify run")["faults"]), (games, &json!([])));
}

/// Starts an endless run, and returns once it holds its folder.
fn start_long_run(sandbox: &Sandbox) -> (Child, impl Iterator<Item = String> + use<>) {
    let mut child =
        sandbox.command(&format!("{QUICK} --games 1M --threads 1 --out run")).stderr(Stdio::piped()).spawn().unwrap();
    let mut notes = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
    assert!(notes.next().unwrap().starts_with("Seed 7"));
    (child, notes)
}

#[test]
fn two_processes_cannot_play_the_same_games() {
    let sandbox = Sandbox::new();
    let (mut child, _notes) = start_long_run(&sandbox);
    let refusals = ["", "--shard 1/2"].map(|shard| sandbox.run(&format!("{QUICK} --games 4 --out run {shard}")));
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        refusals
            .iter()
            .all(|refusal| refusal.status.code() == Some(2)
                && String::from_utf8_lossy(&refusal.stderr).contains("in use"))
    );
    assert_eq!(sandbox.json(&format!("{QUICK} --games 4 --out run"))["games"], 4);
}

#[cfg(unix)]
#[test]
fn a_signal_saves_whole_pairs_and_says_how_to_resume() {
    let sandbox = Sandbox::new();
    let (mut child, mut notes) = start_long_run(&sandbox);
    std::thread::sleep(std::time::Duration::from_millis(700));
    assert!(
        std::process::Command::new("sh")
            .args(["-c", &format!("kill -TERM {}", child.id())])
            .status()
            .unwrap()
            .success()
    );
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert!(notes.any(|note| note.contains("--out run")));
    let saved = sandbox.games("run");
    sandbox.text(&format!("{QUICK} --games {} --out unbroken", saved.len().max(2)));
    assert_eq!(saved, sandbox.games("unbroken")[..saved.len()]);
    assert!(saved.len().is_multiple_of(2));
}

#[test]
fn a_run_folder_of_format_1_opens_whole() {
    let (sandbox, folder) = (Sandbox::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/run-format-1"));
    assert_eq!(sandbox.json(&format!("verify '{folder}'")), json!({ "games": 120, "faults": [] }));
    let score = sandbox.json(&format!("values --from '{folder}'"))["score_per_unit"]["value"].as_f64().unwrap();
    assert!((score - 0.53131).abs() < 1e-5, "{score}");
}
