//! Where generated moves go: one generator serves lists, counts and tests.

use crate::bits::Bits;
use crate::moves::{Action, Move};
use crate::piece::{Kind, Piece};
use crate::square::Square;

pub(crate) trait Sink<B: Bits> {
    fn one(&mut self, mv: Move);

    #[inline(always)]
    fn moves(&mut self, action: Action, from: Square, targets: B) {
        for to in targets.squares() {
            self.one(Move::new(action, from, to));
        }
    }

    /// Moves of many pawns of one kind that each go `delta` squares.
    #[inline(always)]
    fn steps(&mut self, action: Action, _pawn: Piece, delta: i32, targets: B) {
        for to in targets.squares() {
            self.one(Move::new(action, to.plus(-delta), to));
        }
    }

    #[inline(always)]
    fn drops(&mut self, kind: Kind, targets: B) {
        for to in targets.squares() {
            self.one(Move::drop(kind, to));
        }
    }
}

impl<B: Bits> Sink<B> for Vec<Move> {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.push(mv);
    }
}

pub(crate) struct Count(pub u32);

impl<B: Bits> Sink<B> for Count {
    #[inline(always)]
    fn one(&mut self, _: Move) {
        self.0 += 1;
    }

    #[inline(always)]
    fn moves(&mut self, _: Action, _: Square, targets: B) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn steps(&mut self, _: Action, _: Piece, _: i32, targets: B) {
        self.0 += targets.count();
    }

    #[inline(always)]
    fn drops(&mut self, _: Kind, targets: B) {
        self.0 += targets.count();
    }
}

pub(crate) struct Find {
    pub wanted: Move,
    pub found: bool,
}

impl<B: Bits> Sink<B> for Find {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.found |= mv == self.wanted;
    }
}
