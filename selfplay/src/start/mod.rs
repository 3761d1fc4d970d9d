//! Starting positions: books, imbalanced arrays and random opening moves.

mod arrays;
mod book;
mod imbalance;
pub(crate) mod screen;

use pawnbroker_engine::Position;

pub use arrays::{Arrays, Phase};
pub use book::Book;
pub use imbalance::{Asset, Imbalance};

/// How both games of a pair start.
#[non_exhaustive]
pub enum Start<'a> {
    /// From this position.
    Position(Position),
    /// From a random array, with the first army for White in one game and for Black in the other.
    Imbalanced {
        /// The arrays to draw from.
        arrays: &'a Arrays,
        /// The difference between the armies.
        imbalance: &'a Imbalance,
        /// Recorded with the games.
        purpose: &'a str,
    },
}
