//! How long finished games may stay unsaved.

use std::time::{Duration, Instant};

/// Saving starts out frequent, so that short runs and early kills keep their games, and slows as the run ages,
/// so that long runs make few files. The two longest waits together bound what a kill loses.
#[derive(Clone, Copy)]
pub(crate) struct Pace {
    began: Option<Instant>,
}

impl Pace {
    pub fn begin() -> Pace {
        Pace { began: Some(Instant::now()) }
    }

    /// For games that nobody can save before all of them have ended.
    pub fn unhurried() -> Pace {
        Pace { began: None }
    }

    fn age(self) -> Duration {
        self.began.map_or(Duration::MAX, |began| began.elapsed())
    }

    /// How long a worker may keep games from the writer.
    pub fn holding(self) -> Duration {
        (self.age() / 4).min(Duration::from_secs(5))
    }

    /// When the writer should next publish, if it has just done so.
    pub fn next_publication(self) -> Instant {
        Instant::now() + self.age().clamp(Duration::from_millis(100), Duration::from_secs(15))
    }
}
