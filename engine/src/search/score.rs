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
