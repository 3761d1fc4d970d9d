use std::fs;
use std::process::Stdio;
use std::time::Duration;

use pawnbroker_engine::{Game, Limits, Rules, Searcher, Weights};
use serde_json::json;

use crate::support::{Sandbox, fixture};

#[test]
fn training_resumes_after_a_kill_and_its_file_agrees_with_its_verdict() {
    let (sandbox, train) = (Sandbox::new(), "train chess --weights derived --nodes 300 --seed 1 --out new.toml");
    let mut killed = sandbox.command(&format!("{train} --time 1h")).stderr(Stdio::null()).spawn().unwrap();
    let parts = || fs::read_dir(sandbox.path("new.toml.runs/games-1/games")).map_or(0, Iterator::count);
    while parts() < 3 {
        assert!(killed.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    killed.kill().unwrap();
    killed.wait().unwrap();
    let saved = sandbox.games("new.toml.runs/games-1");
    assert!(!sandbox.path("new.toml").exists());

    sandbox.text("selfplay chess --piece X=RN --nodes 50 --games 20 --out other");
    let trained = sandbox.json(&format!("{train} --time 10s --from other"));
    assert_eq!((&trained["generations"], &trained["file"]), (&json!(1), &json!("new.toml")));
    let games = sandbox.games("new.toml.runs/games-1");
    assert!(games.len() > saved.len() && saved.iter().all(|game| games.contains(game)));
    assert!(games.iter().any(|game| game.imbalance.contains('Q')) && trained["positions"].as_u64() > Some(0));
    assert_eq!(sandbox.json("verify new.toml.runs/games-1")["faults"], json!([]));
    // The matches are timed, so either verdict may come; the file must agree with it.
    let weights = Weights::load(&Rules::load("chess").unwrap(), sandbox.path("new.toml").to_str().unwrap()).unwrap();
    assert_eq!(weights.is_derived(), trained["elo"]["value"] == 0.0, "{trained}");
    assert!(trained["elo"]["value"].as_f64() >= Some(0.0) && trained["player"] == weights.player());

    sandbox.refuses("train chess --time 1s --out new.toml", &["began from other weights"]);
    sandbox.refuses("train grand --weights derived --time 1s --out new.toml", &["another game"]);

    sandbox.refuses("train chess --time 1s --out other", &["is a folder"]);
}

#[test]
fn stored_runs_of_any_board_are_studied_before_a_game_is_played() {
    let sandbox = Sandbox::new();
    sandbox.text("selfplay capablanca --nodes 50 --games 20 --seed 1 --out other");
    let trained = sandbox.json("train chess --time 1ms --from other --out new.toml");
    assert!(trained["positions"].as_u64() > Some(500) && trained["generations"] == 1, "{trained}");
    assert!(sandbox.path("new.toml.runs/player-1.toml").exists() && !sandbox.path("new.toml.runs/games-1").exists());
}

#[test]
fn too_little_time_returns_the_player_that_it_began_with() {
    let sandbox = Sandbox::new();
    let trained = sandbox.json("train crazyhouse --time 1ms --out same.toml");
    assert_eq!(trained["elo"], json!({ "value": 0.0, "low": 0.0, "high": 0.0 }));
    let usual = Weights::usual(&Rules::load("crazyhouse").unwrap()).to_string();
    assert_eq!(fs::read_to_string(sandbox.path("same.toml")).unwrap(), usual);
}

#[test]
fn a_weights_file_of_format_2_opens_whole_and_plays() {
    let (rules, path) = (fixture("weights-format-2-game.toml"), fixture("weights-format-2.toml"));
    let weights = Weights::load(&Rules::load(&rules).unwrap(), &path).unwrap();
    assert_eq!(weights.to_string(), fs::read_to_string(&path).unwrap());
    let search = |weights: &Weights| {
        let mut searcher = Searcher::for_budget(weights.rules(), 500).with_weights(weights);
        searcher.search(&Game::new(weights.rules().start()), &Limits::nodes(500))
    };
    assert_ne!(search(&weights), search(&weights.with_network(None)));
    let values = Sandbox::new().json(&format!("values '{rules}' --weights '{path}' --games 20 --nodes 20"));
    assert_eq!(values["player"], "network");
}
