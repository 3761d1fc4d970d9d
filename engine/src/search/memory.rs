//! What one search thread keeps between nodes and between moves, so that it never allocates.

use super::correction::{Corrections, PartKeys};
use super::history::{Histories, MoveKey, Sequel};
use super::list::RankedMoves;
use super::score::MAX_PLY;
use crate::cpu::Cpu;
use crate::definition::Definition;
use crate::ending::Trail;
use crate::moves::Move;

/// The move that led to a position.
#[derive(Clone, Copy, Default)]
pub(super) struct Arrival {
    /// None after a pass.
    pub key: Option<MoveKey>,
    pub mv: Move,
    pub is_quiet: bool,
}

/// The state of one ply.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub arrival: Arrival,
    pub parts: PartKeys,
    /// The corrected static evaluation; none in check.
    pub evaluation: Option<i32>,
    /// The plies by which the search of this position has been reduced.
    pub reduced_by: i32,
    /// The move to leave out, while asking whether it is the only good one.
    pub excluded: Move,
    /// How many nodes at this ply have failed high since their grandparent began.
    pub cutoffs: i32,
    pub killers: [Move; 2],
    pub list: RankedMoves,
    pub postponed: Vec<Move>,
    pub line: Vec<Move>,
}

pub(super) struct Memory {
    pub frames: [Frame; MAX_PLY + 2],
    pub trail: Trail,
    pub histories: Histories,
    pub corrections: Corrections,
    /// By key: the quiet move that last refuted it.
    replies: Box<[Move]>,
    /// How many plies into its game the last search began.
    root_ply: usize,
}

impl Memory {
    pub fn new(definition: &Definition) -> Memory {
        let histories = Histories::new(definition);
        Memory {
            frames: std::array::from_fn(|_| Frame::default()),
            trail: Trail::default(),
            corrections: Corrections::new(),
            replies: vec![Move::NONE; histories.keys.count].into(),
            histories,
            root_ply: 0,
        }
    }

    pub fn forget(&mut self) {
        self.histories.clear();
        self.corrections.clear();
        self.replies.fill(Move::NONE);
        self.frames.iter_mut().for_each(|frame| frame.killers = [Move::NONE; 2]);
        self.root_ply = 0;
    }

    /// Carries what was learnt over to a search of the position that follows those with the `earlier` keys.
    pub fn move_on(&mut self, cpu: Cpu, earlier: &[u64], history_kept: i32) {
        self.trail.start(earlier);
        let played = earlier.len().saturating_sub(std::mem::replace(&mut self.root_ply, earlier.len()));
        for ply in 0..self.frames.len() {
            self.frames[ply].killers = self.frames.get(ply + played).map_or([Move::NONE; 2], |later| later.killers);
            self.frames[ply].cutoffs = 0;
        }
        self.histories.fade(cpu, history_kept);
    }

    #[inline(always)]
    pub fn sequel(&self, ply: usize) -> Sequel {
        // The root has no arrival, so it can stand for the ply before it too.
        Sequel::of([self.frames[ply].arrival.key, self.frames[ply.saturating_sub(1)].arrival.key])
    }

    /// The killers, and the quiet move that last refuted the move leading to `ply`.
    #[inline(always)]
    pub fn refutations(&self, ply: usize) -> [Move; 3] {
        let Frame { killers, arrival, .. } = &self.frames[ply];
        [killers[0], killers[1], arrival.key.map_or(Move::NONE, |key| self.replies[key.index()])]
    }

    #[inline(always)]
    pub fn note_refutation(&mut self, ply: usize, mv: Move) {
        let frame = &mut self.frames[ply];
        if frame.killers[0] != mv {
            frame.killers = [mv, frame.killers[0]];
        }
        if let Some(key) = frame.arrival.key {
            self.replies[key.index()] = mv;
        }
    }
}
