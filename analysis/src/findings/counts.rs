//! The counts that every result gives of its games.

use std::collections::BTreeMap;

use pawnbroker_engine::Termination;
use pawnbroker_selfplay::Tally;
use serde::Serialize;

/// How a set of games went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameCounts {
    /// Every game played.
    pub games: u64,
    /// The positions stored, one for each move.
    pub positions: u64,
    /// White's mean score.
    pub white_score: Option<f64>,
    /// Drawn games, the capped ones included.
    pub draws: u64,
    /// Games that repeat another move for move.
    pub duplicates: u64,
    /// Games stopped at the move cap.
    pub capped: u64,
    /// Games decided by an arbiter, or stopped early.
    pub adjudicated: u64,
    /// Games by how they ended.
    pub terminations: BTreeMap<String, u64>,
}

impl From<&Tally> for GameCounts {
    fn from(tally: &Tally) -> GameCounts {
        GameCounts {
            games: tally.games,
            positions: tally.plies,
            white_score: tally.white_score(),
            draws: tally.draws,
            duplicates: tally.duplicates,
            capped: tally.ended_by(Termination::MoveCap),
            adjudicated: tally.ended_by(Termination::Adjudicated),
            terminations: tally.terminations.clone(),
        }
    }
}
