//! A small network that adds to the terms what they miss.
//!
//! Each side has one row of sums. A man adds a row for its square and one for where it stands from that side's king,
//! and each of the enemy's signals adds a row of its own. The sums are clipped, squared and weighed.
//! The stored rows belong to ways of moving, not to pieces, so a piece that the network has never seen has rows too.

#![allow(missing_docs, reason = "it is public only for the trainer")]

#[cfg(target_arch = "x86_64")]
mod avx2;
mod cells;
mod file;
mod layers;
mod observation;
mod row;
pub(super) mod shipped;
mod signals;
mod ways;

use std::collections::BTreeSet;

pub use cells::Cells;
pub(super) use file::Section;
pub(super) use layers::{Layers, Sums};
pub use observation::{Observation, Observer, score_of};
pub(super) use signals::Signals;
pub use ways::{circumstances, on_other_board, ways_of};

use crate::rules::Rules;
use crate::square::Shape;

/// A network as it is stored, for one size of board.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Network {
    /// The ways of moving that have rows, in the order of those rows.
    pub ways: Vec<String>,
    /// What held in the games that it learnt from.
    pub circumstances: BTreeSet<String>,
    /// Centipawns added for the side to move.
    pub offset: i16,
    /// Rows of [`Network::WIDTH`] numbers.
    pub numbers: Vec<i16>,
}

impl Network {
    pub const WIDTH: usize = 32;
    pub const SIGNALS: usize = signals::COUNT;
    /// A sum counts from 0 to this.
    pub const FULL: i16 = 1024;
    /// The output's weights are in this many parts of a centipawn.
    pub const FINENESS: i16 = 8;
    /// A piece has a way of moving in so many parts of this.
    pub const WHOLE_WAY: i16 = 16;

    pub const BIAS_ROW: usize = 0;
    /// The weights of the mover's sums, and then of the other side's.
    pub const OUTPUT_ROWS: usize = 1;
    pub const SIGNAL_ROWS: usize = 3;

    /// The first of the rows, one for each cell, that a way has in a side's own men or in the enemy's.
    #[inline]
    pub fn first_row(cells: &Cells, way: usize, is_enemy: bool) -> usize {
        Network::SIGNAL_ROWS + Network::SIGNALS + (2 * way + usize::from(is_enemy)) * cells.count()
    }

    /// The network of one board, for another. Each square takes the rows of the one that is [like it](Cells::like).
    fn resized(&self, from: &Shape, to: &Shape) -> Network {
        let (old, new, (rows, _)) = (Cells::new(from), Cells::new(to), self.numbers.as_chunks::<{ Network::WIDTH }>());
        let (common, of_men) = rows.split_at(Network::first_row(&old, 0, false));
        let sources = new.like(&old);
        let moved = of_men.chunks(old.count()).flat_map(|block| sources.iter().map(|&cell| &block[usize::from(cell)]));
        Network {
            ways: self.ways.clone(),
            circumstances: self.circumstances.iter().map(|rule| on_other_board(rule, from, to)).collect(),
            offset: self.offset,
            numbers: common.iter().chain(moved).flatten().copied().collect(),
        }
    }

    /// A rule or a way of moving of this game that the network has not met.
    pub fn stranger_in(&self, rules: &Rules) -> Option<String> {
        let rule = circumstances(rules).into_iter().find(|rule| !self.circumstances.contains(rule));
        let way_of = |kind| {
            let (way, _) = ways_of(rules, kind).into_iter().find(|(way, _)| !self.ways.contains(way))?;
            Some(format!("the `{way}` of {}", rules.symbol(kind)))
        };
        rule.map(|rule| format!("the rule `{rule}`")).or_else(|| rules.kinds().find_map(way_of))
    }
}
