//! The king's moves, castling apart.

use std::hint::select_unpredictable;

use super::{Generator, Sink};
use crate::bits::Bits;
use crate::cpu::seldom;
use crate::moves::Action;
use crate::square::Square;
use crate::tables::Slides;
use crate::tables::classes::Class;

impl<B: Bits, S: Sink<B>, const NOISY: bool, const QUIET: bool> Generator<'_, B, S, NOISY, QUIET> {
    #[inline(always)]
    pub(super) fn king(&mut self) {
        let (board, tables) = (self.board, self.tables);
        let from = board.kings[self.us];
        let wanted = if QUIET { self.empty | self.victims } else { self.victims };
        if !seldom(tables.has_irregular_attacks || board.terrain.present || !tables.king_only_steps) {
            let mut steps = tables.geometry.around[from].king_steps & wanted;
            if self.threats.guarded && steps.any() {
                steps &= !self.attacks_beside(from, board.side(!self.us), self.occupied ^ B::only(from));
            }
            return self.sink.moves(Action::Plain, from, steps);
        }
        // Any other king is judged square by square.
        let piece = &tables.pieces[board.at(from)];
        if !QUIET && (piece.any_capture[from.index()] & wanted).is_empty() {
            return;
        }
        let targets = board.view(tables, self.occupied).targets(self.cpu, piece, from, &board.moved, wanted, QUIET);
        let mut targets = self.available(targets, B::ALL, QUIET);
        if self.threats.guarded {
            let (view, them) = (board.view(tables, self.occupied ^ B::only(from)), board.side(!self.us));
            let mut attacked = B::EMPTY;
            for to in targets.all().squares() {
                if board.is_attacked(&view, to, !self.us, them) {
                    attacked |= B::only(to);
                }
            }
            targets.remove(attacked);
        }
        self.emit(from, &targets);
    }

    /// What regular pieces attack beside a king, and perhaps more. Few of them come near enough to count.
    #[inline(always)]
    fn attacks_beside(&self, king: Square, them: B, occupied: B) -> B {
        let (board, geometry, mut attacked) = (self.board, &self.tables.geometry, B::EMPTY);
        let (slides, near) = (Slides::new(geometry, self.cpu, occupied), &geometry.besiegers[king]);
        for from in (them & board.class(Class::Rook) & near.rook_lines).squares() {
            attacked |= slides.rook(from);
        }
        for from in (them & board.class(Class::Bishop) & near.bishop_lines).squares() {
            attacked |= slides.bishop(from);
        }
        for from in (them & geometry.within_a_leap[king]).squares() {
            let around = &geometry.around[from];
            for (class, leaps) in [
                (Class::Knight, around.knight_leaps),
                (Class::KingStep, around.king_steps),
                (Class::Pawn, around.pawn_attackers[self.us]),
            ] {
                attacked |= select_unpredictable(board.class(class).has(from), leaps, B::EMPTY);
            }
        }
        attacked
    }
}
