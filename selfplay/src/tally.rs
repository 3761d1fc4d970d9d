//! Counts that describe a set of games.

use std::collections::{BTreeMap, HashSet};

use pawnbroker_engine::Termination;

use crate::GameRecord;

/// Running totals over games.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// All games.
    pub games: u64,
    /// Games that White won.
    pub white_wins: u64,
    /// Drawn games.
    pub draws: u64,
    /// Games that repeat an earlier one move for move.
    pub duplicates: u64,
    /// Moves played, which is also the number of stored positions.
    pub plies: u64,
    /// Nodes searched.
    pub nodes: u64,
    /// Games by how they ended.
    pub terminations: BTreeMap<String, u64>,
    seen: HashSet<u64>,
}

impl Tally {
    /// Counts one more game.
    pub fn add(&mut self, game: &GameRecord) {
        self.games += 1;
        self.white_wins += u64::from(game.result > 0);
        self.draws += u64::from(game.result == 0);
        self.duplicates += u64::from(!self.seen.insert(game.fingerprint()));
        self.plies += game.moves.len() as u64;
        self.nodes += game.nodes;
        *self.terminations.entry(game.termination.clone()).or_default() += 1;
    }

    /// White's mean score; none without games.
    pub fn white_score(&self) -> Option<f64> {
        (self.games > 0).then(|| (self.white_wins as f64 + self.draws as f64 / 2.0) / self.games as f64)
    }

    /// The number of games that ended in one way.
    pub fn ended_by(&self, termination: Termination) -> u64 {
        self.terminations.get(termination.name()).copied().unwrap_or(0)
    }
}
