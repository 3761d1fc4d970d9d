//! One thread's search: its board, its budget, and the steps that every kind of node shares.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use super::memory::Memory;
use super::root::Root;
use super::score::MATE;
use super::table::Table;
use crate::Move;
use crate::bits::Bits;
use crate::board::{Board, Threats, Undo};
use crate::eval::{Compiled, Context};
use crate::generate::Count;
use crate::rules::spec::{Hands, Stalemate};
use crate::tables::Tables;

/// The clock and the stop signal are read once in this many nodes.
const POLL_INTERVAL: u64 = 256;

/// With drops, a position can return across captures; this many plies are searched for it.
const DROP_GAME_MEMORY: usize = 24;

/// The score of a bughouse player who can only wait for a piece to block a check with.
const WAITING: i32 = -3000;

pub(super) struct Search<'a, B> {
    pub tables: &'a Tables<B>,
    pub weights: &'a Compiled,
    pub table: &'a Table,
    pub memory: &'a mut Memory,
    pub board: Board<B>,
    pub root: Root,
    pub root_depth: i32,
    pub nodes: u64,
    pub node_limit: u64,
    pub next_poll: u64,
    pub deadline: Option<Instant>,
    pub stop: Option<&'a AtomicBool>,
    pub stopped: bool,
}

impl<B: Bits> Search<'_, B> {
    #[inline(always)]
    pub fn evaluate(&mut self, ply: usize) -> i32 {
        let context = Context { board: &self.board, tables: self.tables, weights: self.weights };
        context.evaluate(&self.memory.frames[ply].sums, &mut self.memory.caches)
    }

    /// A pruning margin. Where captures change hands, every swing is twice as large.
    #[inline(always)]
    pub fn margin(&self, centipawns: i32) -> i32 {
        centipawns << u32::from(self.weights.has_hands)
    }

    /// Makes a move, unless the budget is spent.
    #[inline(always)]
    pub fn make(&mut self, mv: Move, slot: u32, ply: usize) -> Option<Undo> {
        if self.nodes >= self.next_poll && self.is_out_of_budget() {
            return None;
        }
        self.nodes += 1;
        self.memory.keys.push(self.board.key);
        let undo = self.board.make(self.tables, mv);
        self.table.prefetch(self.tables.cpu, self.board.key);
        let sums = self.memory.frames[ply].sums;
        let next = &mut self.memory.frames[ply + 1];
        (next.sums, next.arrival) = (sums, Some(slot));
        next.sums.update(&Context { board: &self.board, tables: self.tables, weights: self.weights }, mv, &undo);
        self.memory.caches.prefetch::<B>(self.tables.cpu, self.board.key, &next.sums);
        Some(undo)
    }

    #[inline(always)]
    pub fn unmake(&mut self, mv: Move, undo: &Undo) {
        self.board.unmake(self.tables, mv, undo);
        self.memory.keys.pop();
    }

    #[inline(always)]
    pub fn pass(&mut self, ply: usize) -> Undo {
        let frames = &mut self.memory.frames;
        (frames[ply + 1].sums, frames[ply + 1].arrival) = (frames[ply].sums, None);
        // A zero marks the pass: no repetition reaches back across it.
        self.memory.keys.push(0);
        self.board.pass(self.tables)
    }

    #[inline(always)]
    pub fn unpass(&mut self, undo: &Undo) {
        self.board.unpass(undo);
        self.memory.keys.pop();
    }

    #[cold]
    fn is_out_of_budget(&mut self) -> bool {
        self.stopped |= self.nodes >= self.node_limit
            || self.stop.is_some_and(|stop| stop.load(Relaxed))
            || self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        self.next_poll = if self.stopped { 0 } else { self.node_limit.min(self.nodes + POLL_INTERVAL) };
        self.stopped
    }

    /// Whether the rules draw here. One repetition is enough: what was best once is best again.
    #[inline(always)]
    pub fn is_drawn(&self) -> bool {
        let (spec, clock) = (&self.tables.definition.spec, self.board.clock);
        let reach = if self.weights.has_hands { DROP_GAME_MEMORY } else { usize::from(clock) };
        if reach < 4 {
            return false;
        }
        if spec.move_rule > 0 && clock >= 2 * spec.move_rule {
            return !self.is_mated();
        }
        // Bughouse has no such draw, but going round in circles gains nothing there either.
        if spec.repetitions > 0 || self.tables.hands == Hands::Partner {
            let keys = &self.memory.keys;
            for pair in keys[keys.len().saturating_sub(reach)..].rchunks_exact(2) {
                if pair[0] == self.board.key || pair[0] == 0 || pair[1] == 0 {
                    return pair[0] == self.board.key && pair[1] != 0;
                }
            }
        }
        false
    }

    /// Stored scores ignore the move count, so they cannot be trusted when it is about to decide.
    #[inline(always)]
    pub fn is_near_move_limit(&self) -> bool {
        let limit = 2 * self.tables.definition.spec.move_rule;
        limit > 0 && self.board.clock.saturating_add(10) >= limit
    }

    #[cold]
    fn is_mated(&self) -> bool {
        let threats = self.board.threats(self.tables);
        threats.in_check && !self.has_move(&threats)
    }

    #[inline(never)]
    fn has_move(&self, threats: &Threats<B>) -> bool {
        let mut count = Count(0);
        self.board.generate::<true, true>(self.tables, threats, &mut count);
        count.0 > 0
    }

    /// Stalemate is worth testing for in quiescence only where it is likely.
    #[inline(always)]
    pub fn is_bare_and_stalemated(&self, threats: &Threats<B>) -> bool {
        self.board.side(self.board.turn).count() == 1 && !self.has_move(threats)
    }

    /// The score when no move keeps the king safe.
    #[cold]
    pub fn score_without_moves(&mut self, in_check: bool, ply: usize) -> i32 {
        let (board, tables, lost) = (&self.board, self.tables, ply as i32 - MATE);
        if !tables.checkmate && board.has_legal_move(tables) {
            return lost + 2;
        }
        if in_check && tables.checkmate {
            return if board.may_wait_for_a_drop(tables) { WAITING + self.evaluate(ply).min(0) } else { lost };
        }
        match tables.definition.spec.stalemate {
            _ if tables.hands == Hands::Partner => self.evaluate(ply),
            Stalemate::Draw => 0,
            Stalemate::Loss => lost,
            Stalemate::Win => -lost,
        }
    }
}
