//! Hands out moves best first, generating each group only when it is reached.

use super::Search;
use crate::bits::Bits;
use crate::board::Threats;
use crate::moves::Action;
use crate::{Move, Piece};

/// Enough for every drop and move of the largest game.
const PLACE_BITS: u32 = 15;
const TAKEN: i32 = i32::MIN;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    Remembered,
    GenerateNoisy,
    GoodNoisy,
    Refutations,
    GenerateQuiet,
    Quiet,
    BadNoisy,
}

pub(super) struct Picker {
    pub stage: Stage,
    pub skips_quiets: bool,
    /// The table's move, then the killers and the reply, once each has been handed out.
    given: [Move; 4],
    next: usize,
}

impl Picker {
    #[inline(always)]
    pub fn new(remembered: Move, skips_quiets: bool) -> Picker {
        Picker {
            stage: Stage::Remembered,
            skips_quiets,
            given: [remembered, Move::NONE, Move::NONE, Move::NONE],
            next: 0,
        }
    }

    #[inline(always)]
    pub fn next<B: Bits>(&mut self, search: &mut Search<'_, B>, threats: &Threats<B>, ply: usize) -> Option<Move> {
        let (tables, weights) = (search.tables, search.weights);
        if self.stage == Stage::Remembered {
            self.stage = Stage::GenerateNoisy;
            let mv = self.given[0];
            if mv != Move::NONE
                && (!self.skips_quiets || search.board.is_noisy(mv))
                && search.board.allows(tables, threats, mv)
            {
                return Some(mv);
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::GoodNoisy;
            search.list_noisy(threats, ply);
        }
        if self.stage == Stage::GoodNoisy {
            while let Some(mv) = search.take_best(ply) {
                if mv == self.given[0] {
                    continue;
                }
                if !search.is_underpromotion(mv) && search.board.exchange_reaches(tables, &weights.exchange, mv, -20) {
                    return Some(mv);
                }
                search.memory.frames[ply].postponed.push(mv);
            }
            self.stage = Stage::Refutations;
        }
        if self.stage == Stage::Refutations {
            while self.next < 3 && !self.skips_quiets {
                let mv = search.memory.frames[ply]
                    .killers
                    .get(self.next)
                    .copied()
                    .unwrap_or_else(|| search.memory.reply(ply));
                self.next += 1;
                if mv != Move::NONE
                    && !self.has_given(mv)
                    && !search.board.is_noisy(mv)
                    && search.board.allows(tables, threats, mv)
                {
                    self.given[self.next % 4] = mv;
                    return Some(mv);
                }
            }
            (self.stage, self.next) = (Stage::GenerateQuiet, 0);
        }
        if self.stage == Stage::GenerateQuiet && !self.skips_quiets {
            self.stage = Stage::Quiet;
            search.list_quiet(threats, ply);
        }
        if self.stage == Stage::Quiet && !self.skips_quiets {
            while let Some(mv) = search.take_best(ply) {
                if !self.has_given(mv) {
                    return Some(mv);
                }
            }
        }
        self.stage = Stage::BadNoisy;
        self.next += 1;
        search.memory.frames[ply].postponed.get(self.next - 1).copied()
    }

    #[inline(always)]
    fn has_given(&self, mv: Move) -> bool {
        let [a, b, c, d] = self.given;
        (a == mv) | (b == mv) | (c == mv) | (d == mv)
    }
}

#[inline(always)]
fn rank(order: i32, place: usize) -> i32 {
    order.clamp(-60_000, 60_000) << PLACE_BITS | place as i32
}

impl<B: Bits> Search<'_, B> {
    #[inline(always)]
    fn list_noisy(&mut self, threats: &Threats<B>, ply: usize) {
        let (frame, values) = (&mut self.memory.frames[ply], &self.weights.exchange);
        frame.moves.clear();
        frame.ranks.clear();
        frame.postponed.clear();
        self.board.generate::<true, false>(self.tables, threats, &mut frame.moves);
        for (place, &mv) in frame.moves.iter().enumerate() {
            let gain = values[self.board.victim(mv).kind()] + mv.placed().map_or(0, |kind| values[kind]);
            frame.ranks.push(rank(8 * gain - values[self.board.at(mv.from()).kind()].min(2000) / 4, place));
        }
    }

    #[inline(always)]
    fn list_quiet(&mut self, threats: &Threats<B>, ply: usize) {
        let (board, tables, weights) = (&self.board, self.tables, self.weights);
        let frame = &mut self.memory.frames[ply];
        frame.moves.clear();
        board.generate::<false, true>(tables, threats, &mut frame.moves);
        let mut ranks = std::mem::take(&mut frame.ranks);
        let (memory, enemy_king) = (&*self.memory, board.kings[!board.turn]);
        let moves = &memory.frames[ply].moves;
        ranks.clear();
        ranks.resize(moves.len(), 0);
        for (place, (&mv, slot)) in moves.iter().zip(&mut ranks).enumerate() {
            let order = if mv.is_simple() {
                let mover = board.at(mv.from());
                let gain = weights.placement(mover, mv.to()) - weights.placement(mover, mv.from());
                memory.history(memory.slot(mover, mv)) + 8 * (gain.middle + gain.end)
            } else {
                let mover = board.mover(tables, mv);
                let near = weights.kinds[mover.kind()].by_distance[tables.geometry.distance(mv.to(), enemy_king) % 32];
                let checks = mv.action() == Action::Drop
                    && tables.pieces[mover].reach[mv.to().index()].any_capture.has(enemy_king);
                memory.history(memory.slot(mover, mv)) + 16 * i32::from(near.pressure) + 400 * i32::from(checks)
            };
            *slot = rank(order, place);
        }
        self.memory.frames[ply].ranks = ranks;
    }

    /// One vectorised pass finds the best rank, which carries its own place.
    #[inline(always)]
    fn take_best(&mut self, ply: usize) -> Option<Move> {
        let frame = &mut self.memory.frames[ply];
        let mut best = TAKEN;
        for &rank in &frame.ranks {
            best = best.max(rank);
        }
        if best == TAKEN {
            return None;
        }
        let place = best as usize % (1 << PLACE_BITS);
        frame.ranks[place] = TAKEN;
        Some(frame.moves[place])
    }

    /// Whether the move promotes to less than it could.
    #[inline(always)]
    fn is_underpromotion(&self, mv: Move) -> bool {
        let us = self.board.turn;
        let Some((kind, best)) = mv.promotion().zip(self.weights.best_promotion[us]) else { return false };
        let exhausted = |limit| self.board.counts[best.of(us)] >= u16::from(limit);
        kind != best && !self.tables.definition.of(best).promotion_limit.is_some_and(exhausted)
    }

    /// Whether a move that changes terrain could serve any purpose that the evaluation knows.
    pub(super) fn is_purposeful_work(&self, mv: Move) -> bool {
        let (board, geometry) = (&self.board, &self.tables.geometry);
        let (us, square) = (board.turn, mv.from());
        let enemies_near = (geometry.within_a_leap[square] & board.side(!us)).any();
        match mv.action() {
            Action::Bridge => true,
            Action::Unbridge => enemies_near,
            Action::Fort => geometry.distance(square, board.kings[us]) <= 1 || enemies_near,
            _ => {
                let holder = board.at(square);
                holder != Piece::NONE && holder.color() != us || geometry.distance(square, board.kings[!us]) <= 2
            }
        }
    }
}
