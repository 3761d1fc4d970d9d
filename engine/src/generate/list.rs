//! The quickest list of moves, for perft.

use super::Sink;
use crate::bits::Bits;
use crate::grid::boxed_array;
use crate::moves::{Action, Move};
use crate::piece::{Kind, Piece};
use crate::square::Square;

const CAPACITY: usize = 1 << 12;

/// The moves to this many squares in a row are written at once.
const WINDOW: usize = 8;

/// For each byte, the places of its bits.
static PLACES: [[u32; WINDOW]; 256] = {
    let (mut table, mut byte) = ([[0; WINDOW]; 256], 0);
    while byte < table.len() {
        let (mut bits, mut found) = (byte, 0);
        while bits != 0 {
            table[byte][found] = bits.trailing_zeros();
            (bits, found) = (bits & (bits - 1), found + 1);
        }
        byte += 1;
    }
    table
};

/// It never checks its room. More moves than it holds are counted, but overwrite the first ones.
#[derive(Clone)]
pub(crate) struct List {
    slots: Box<[Move; CAPACITY + WINDOW]>,
    len: usize,
}

impl Default for List {
    fn default() -> List {
        List { slots: boxed_array(Move::NONE), len: 0 }
    }
}

impl List {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    #[inline(always)]
    pub fn count(&self) -> u64 {
        self.len as u64
    }

    /// None if there were too many.
    #[inline(always)]
    pub fn whole(&self) -> Option<&[Move]> {
        self.slots[..CAPACITY].get(..self.len)
    }

    /// For moves that are [shifts](Move::shifted) of each other. They tend to lie side by side.
    #[inline(always)]
    fn extend_by_windows<B: Bits>(&mut self, targets: B, to_move: impl Fn(Square) -> Move) {
        let (slots, mut len) = (&mut *self.slots, self.len);
        for index in 0..B::WORDS {
            let mut word = targets.word(index);
            while word != 0 {
                let lowest = word.trailing_zeros();
                let (window, first) = ((word >> lowest) as u8, to_move(Square(64 * index as u16 + lowest as u16)));
                let moves = PLACES[usize::from(window)].map(|place| first.shifted(place));
                slots[len % CAPACITY..][..WINDOW].copy_from_slice(&moves);
                len += window.count_ones() as usize;
                word &= !(u64::from(u8::MAX) << lowest);
            }
        }
        self.len = len;
    }
}

impl<B: Bits> Sink<B> for List {
    #[inline(always)]
    fn one(&mut self, mv: Move) {
        self.slots[self.len % CAPACITY] = mv;
        self.len += 1;
    }

    #[inline(always)]
    fn moves(&mut self, action: Action, from: Square, targets: B) {
        let (slots, mut len) = (&mut *self.slots, self.len);
        targets.for_each(|to| {
            slots[len % CAPACITY] = Move::new(action, from, to);
            len += 1;
        });
        self.len = len;
    }

    #[inline(always)]
    fn steps(&mut self, action: Action, _: Piece, delta: i32, targets: B) {
        self.extend_by_windows(targets, |to| Move::new(action, to.plus(-delta), to));
    }

    #[inline(always)]
    fn drops(&mut self, kind: Kind, targets: B) {
        self.extend_by_windows(targets, |to| Move::drop(kind, to));
    }
}
