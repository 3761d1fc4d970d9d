//! A fixed search workload, for measuring speed and for telling when the engine's play has changed.

use std::sync::Arc;
use std::time::{Duration, Instant};

use pawnbroker_engine::{Game, Limits, Position, Rules, Searcher};

use crate::play::Player;
use crate::random::{Purpose, mix, mix_text, stream};
use crate::start::screen;
use crate::{Batch, Start};

const POSITIONS: u64 = 12;

/// The result of searching the benchmark positions on one thread.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bench {
    /// A hash of every node count, best move and score. It is the same on any machine.
    pub signature: String,
    /// The nodes searched.
    pub nodes: u64,
    /// The time spent in search.
    pub time: Duration,
    /// The positions searched.
    pub positions: Vec<Position>,
    /// The mean depth completed.
    pub depth: f64,
}

impl Bench {
    /// Searches a dozen positions, from the start to a developed middlegame, with `nodes` each.
    pub fn run(rules: &Rules, nodes: u64) -> Bench {
        let mut searcher = Searcher::for_budget(rules, nodes);
        let mut bench =
            Bench { signature: String::new(), nodes: 0, time: Duration::ZERO, positions: Vec::new(), depth: 0.0 };
        let mut hash = 0;
        for index in 0..POSITIONS {
            let (mut position, mut random) = (rules.start(), stream(0, Purpose::Game, index));
            for _ in 0..4 * index {
                screen::random_move(&position, &searcher, &mut random).into_iter().for_each(|mv| position.play(mv));
            }
            searcher.forget();
            let (game, started) = (Game::new(position.clone()), Instant::now());
            let analysis = searcher.search(&game, &Limits::nodes(nodes));
            bench.time += started.elapsed();
            bench.nodes += analysis.nodes;
            bench.depth += f64::from(analysis.depth) / POSITIONS as f64;
            for line in &analysis.lines {
                hash = mix_text(
                    mix(mix(hash, analysis.nodes), line.score.centipawns() as u64),
                    &position.coordinates(line.moves[0]),
                );
            }
            bench.positions.push(position);
        }
        Bench { signature: format!("{hash:016x}"), ..bench }
    }
}

/// A hash of two quick games, which reach the endgame code that the benchmark positions do not.
pub(crate) fn playing_signature(rules: &Rules) -> String {
    let (start, stop) = (|_| Start::Position(rules.start()), Arc::default());
    let batch = Batch { random_plies: 4, ..Batch::new(0..2, 150, &start) };
    let mut player = Player::new(rules, 0, &batch, &stop);
    let games = (0..2).filter_map(|game| player.play(game).ok());
    let hash = games.fold(mix_text(0, &Bench::run(rules, 3000).signature), |hash, game| {
        mix(mix(hash, game.record.nodes), game.record.fingerprint())
    });
    format!("{hash:016x}")
}
