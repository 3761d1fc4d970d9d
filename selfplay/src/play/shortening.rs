//! Stops decided games early, without bias.
//!
//! Scoring a decided game as a win would be right nearly always, and wrong by a little on average. So at each of a
//! few checkpoints a coin decides whether the game goes on. Whatever surprise follows then counts double, once for
//! this game and once for one that was stopped, which leaves the expected score exactly as it was.

use pawnbroker_engine::{Color, Outcome, Termination};
use rand::RngExt;

use crate::random::{Purpose, Random, stream};
use crate::record::PositionRecord;

/// The lead at each checkpoint, in halves of the decisive one.
const HALVES: [i32; 3] = [2, 3, 4];
/// Both players must have seen the lead for this many plies in all.
const AGREEING_PLIES: usize = 4;

/// The side that every one of these positions gave at least `lead` centipawns.
pub(super) fn leader(latest: &[PositionRecord], lead: i32) -> Option<Color> {
    let leads = |color: &Color| latest.iter().all(|row| row.outlook.is_some_and(|score| score * color.sign() >= lead));
    Color::BOTH.into_iter().find(leads)
}

/// Whether all of a game's coins say that it goes on. They are drawn before any move, so such games are a fair sample.
pub fn is_never_stopped(seed: u64, game_id: u64) -> bool {
    let mut coins = stream(seed, Purpose::Shortening, game_id);
    HALVES.iter().all(|_| !coins.random::<bool>())
}

/// Whether the players saw such a lead as soon as they began to search.
fn began_with(positions: &[PositionRecord], lead: i32) -> bool {
    let first = positions.iter().position(|row| row.outlook.is_some()).unwrap_or(0);
    positions[first..].first_chunk::<AGREEING_PLIES>().is_some_and(|opening| leader(opening, lead).is_some())
}

fn points(winner: Option<Color>) -> f64 {
    winner.map_or(0.5, |winner| f64::from(winner == Color::White))
}

pub(super) struct Shortening {
    decisive_lead: Option<i32>,
    coins: Random,
    checkpoints_passed: usize,
    /// White's score as the last checkpoint foresaw it.
    forecast: f64,
    fair_score: f64,
}

impl Shortening {
    /// Without a `decisive_lead`, no game is stopped.
    pub fn new(decisive_lead: Option<i32>, coins: Random) -> Shortening {
        Shortening { decisive_lead, coins, checkpoints_passed: 0, forecast: 0.0, fair_score: 0.0 }
    }

    /// The outcome to stop with after these positions, if any.
    pub fn consider(&mut self, positions: &[PositionRecord]) -> Option<Outcome> {
        let lead = self.decisive_lead?.saturating_mul(*HALVES.get(self.checkpoints_passed)?) / 2;
        let winner = Some(leader(positions.last_chunk::<AGREEING_PLIES>()?, lead)?);
        // A lead that was there from the start is the players' opinion of the armies, which is what is on trial. Where
        // they are wrong, upsets are so common that they cost far more than stopping saves.
        if began_with(positions, self.decisive_lead? / 2) {
            return None;
        }
        self.foresee(winner);
        if self.coins.random() {
            return Some(Outcome { winner, termination: Termination::Adjudicated });
        }
        self.checkpoints_passed += 1;
        None
    }

    fn foresee(&mut self, winner: Option<Color>) {
        let games_stood_for = f64::from(1 << self.checkpoints_passed);
        self.fair_score += games_stood_for * (points(winner) - self.forecast);
        self.forecast = points(winner);
    }

    /// White's score, corrected so that its expectation is that of a game played out.
    pub fn fair_score(mut self, outcome: Outcome) -> f64 {
        self.foresee(outcome.winner);
        self.fair_score
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The mean result, the mean fair score and the mean length of games with these scores, which Black wins.
    fn lost_after(scores: &[i32]) -> [f64; 3] {
        const GAMES: u64 = 20_000;
        let row = |&score| PositionRecord {
            board: 0,
            fen: String::new(),
            key: 0,
            score: None,
            outlook: Some(score),
            quiet: true,
        };
        let (rows, mut means) = (scores.iter().map(row).collect::<Vec<_>>(), [0.0; 3]);
        for game in 0..GAMES {
            let mut shortening = Shortening::new(Some(400), stream(1, Purpose::Shortening, game));
            let stopped = (0..rows.len()).find_map(|ply| Some((ply, shortening.consider(&rows[..ply])?)));
            let loss = Outcome { winner: Some(Color::Black), termination: Termination::Checkmate };
            let (plies, outcome) = stopped.unwrap_or((rows.len(), loss));
            let seen = [points(outcome.winner), shortening.fair_score(outcome), plies as f64];
            means.iter_mut().zip(seen).for_each(|(mean, seen)| *mean += seen / GAMES as f64);
        }
        means
    }

    #[test]
    fn a_lead_that_is_thrown_away_is_mostly_adjudicated_wrongly_and_still_scored_fairly() {
        for later in [900, -900] {
            let [result, fair_score, plies] = lost_after(&[[0; 10], [450; 10], [later; 10], [0; 10]].concat());
            assert!(result > 0.48 && plies < 25.0, "{result} after {plies} plies");
            assert!(fair_score.abs() < 0.07, "{fair_score}");
        }
    }

    #[test]
    fn a_game_that_seems_half_decided_from_the_start_is_played_out() {
        let [result, fair_score, plies] = lost_after(&[[200; 10], [900; 10]].concat());
        assert_eq!([result, fair_score, plies.round()], [0.0, 0.0, 20.0]);
    }

    #[test]
    fn a_game_that_is_never_decided_is_played_out() {
        let [result, fair_score, plies] = lost_after(&[399; 30]);
        assert_eq!([result, fair_score, plies.round()], [0.0, 0.0, 30.0]);
    }
}
