//! Search scores.

use std::fmt;

pub(crate) const MAX_PLY: usize = 128;
pub(crate) const INFINITE: i32 = 32_000;
pub(crate) const MATE: i32 = 31_000;
/// Scores at least this large are forced wins.
pub(crate) const DECIDED: i32 = MATE - 2 * MAX_PLY as i32;

/// A score for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Score(pub(crate) i32);

impl Score {
    /// A score that is no forced win.
    pub fn from_centipawns(centipawns: i32) -> Score {
        Score(centipawns.clamp(1 - DECIDED, DECIDED - 1))
    }

    /// A forced win in that many moves; a loss if they are zero or negative.
    pub fn from_mate_in(moves: i32) -> Score {
        let moves = moves.clamp(-(MAX_PLY as i32), MAX_PLY as i32);
        Score(if moves > 0 { MATE + 1 - 2 * moves } else { -MATE - 2 * moves })
    }

    /// The score in centipawns. A forced win is 31,000 less its length in plies.
    pub fn centipawns(self) -> i32 {
        self.0
    }

    /// The moves until a forced win; negative for a forced loss.
    pub fn mate_in(self) -> Option<i32> {
        (self.0.abs() >= DECIDED).then(|| self.0.signum() * ((MATE - self.0.abs() + 1) / 2))
    }
}

impl std::ops::Neg for Score {
    type Output = Score;

    fn neg(self) -> Score {
        Score(-self.0)
    }
}

impl fmt::Display for Score {
    /// `+0.35` or `#-3`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.mate_in() {
            Some(moves) => write!(f, "#{moves}"),
            None => write!(f, "{:+.2}", f64::from(self.0) / 100.0),
        }
    }
}
