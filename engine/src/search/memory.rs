//! What one search thread keeps between nodes and between moves, so that it never allocates.

use super::score::MAX_PLY;
use crate::eval::{Accumulator, PawnCache};
use crate::moves::Action;
use crate::{Move, Piece, Rules};

const HISTORY_LIMIT: i32 = 8192;

/// The state of one ply.
#[derive(Clone, Default)]
pub(super) struct Frame {
    pub sums: Accumulator,
    pub evaluation: i32,
    /// The history slot of the move that led here; none after a pass.
    pub arrival: Option<u32>,
    pub killers: [Move; 2],
    pub moves: Vec<Move>,
    /// For each of `moves`: its order in the high bits and its place in the low ones.
    pub ranks: Vec<i32>,
    pub postponed: Vec<Move>,
    pub line: Vec<Move>,
}

pub(super) struct Memory {
    pub frames: Vec<Frame>,
    /// The keys of the positions before the present one, the game's included.
    pub keys: Vec<u64>,
    pub pawns: PawnCache,
    history: Vec<i16>,
    replies: Vec<Move>,
    frame_squares: usize,
    drop_slots: usize,
}

impl Memory {
    pub fn new(rules: &Rules) -> Memory {
        let frame_squares = rules.shape().frame();
        let drop_slots = 2 * rules.kinds().count() * frame_squares;
        Memory {
            frames: vec![Frame::default(); MAX_PLY + 2],
            keys: Vec::new(),
            pawns: PawnCache::new(),
            history: vec![0; 2 * drop_slots],
            replies: vec![Move::NONE; 2 * drop_slots],
            frame_squares,
            drop_slots,
        }
    }

    pub fn forget(&mut self) {
        self.history.fill(0);
        self.replies.fill(Move::NONE);
        self.frames.iter_mut().for_each(|frame| frame.killers = [Move::NONE; 2]);
    }

    /// Moves are remembered by piece and destination; drops and terrain work have their own half.
    #[inline(always)]
    pub fn slot(&self, mover: Piece, mv: Move) -> u32 {
        let stationary = mv.action() == Action::Drop || mv.is_work();
        (mover.index() * self.frame_squares + mv.to().index() + if stationary { self.drop_slots } else { 0 }) as u32
    }

    #[inline(always)]
    pub fn history(&self, slot: u32) -> i32 {
        i32::from(self.history[slot as usize])
    }

    #[inline(always)]
    pub fn reward(&mut self, slot: u32, bonus: i32) {
        let old = self.history(slot);
        self.history[slot as usize] = (old + bonus - old * bonus.abs() / HISTORY_LIMIT) as i16;
    }

    /// The quiet move that last refuted the move leading to `ply`.
    #[inline(always)]
    pub fn reply(&self, ply: usize) -> Move {
        self.frames[ply].arrival.map_or(Move::NONE, |slot| self.replies[slot as usize])
    }

    #[inline(always)]
    pub fn note_refutation(&mut self, ply: usize, mv: Move) {
        let frame = &mut self.frames[ply];
        if frame.killers[0] != mv {
            frame.killers = [mv, frame.killers[0]];
        }
        if let Some(slot) = frame.arrival {
            self.replies[slot as usize] = mv;
        }
    }
}
