//! Sets of squares in 64, 128 or 320 bits.

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
mod fan;
#[cfg(all(simd, target_arch = "aarch64"))]
pub(crate) mod neon;
mod wide;

use std::fmt::Debug;
use std::hint::select_unpredictable;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::square::Square;
#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Obstacles;
pub(crate) use fan::Fan;
#[cfg(all(simd, target_arch = "aarch64"))]
pub(crate) use neon::Obstacles;
pub(crate) use wide::Wide;

pub(crate) const MAX_WORDS: usize = 5;

pub(crate) trait Bits:
    Copy
    + Debug
    + Default
    + Eq
    + Send
    + Sync
    + 'static
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
    const WORDS: usize;
    /// Whether it holds more than 128 squares.
    const IS_WIDE: bool = Self::WORDS > 2;
    const EMPTY: Self;
    const ALL: Self;
    type Squares: Iterator<Item = Square>;

    fn from_words(word: impl Fn(usize) -> u64) -> Self;
    fn word(self, index: usize) -> u64;
    fn only(square: Square) -> Self;
    fn has(&self, square: Square) -> bool;
    fn any(self) -> bool;
    fn count(self) -> u32;
    fn squares(self) -> Self::Squares;

    /// Removes the lowest square. An empty set gives the square just past the highest that it could hold.
    fn take_lowest(&mut self) -> Square;

    /// Every square moved by `delta` places; what leaves the set is lost.
    fn shifted(self, delta: i32) -> Self;

    /// The squares of one line that a slider reaches, the first blocker each way included.
    /// `lower` and `upper` are the parts of the line below and above the slider.
    fn slide(lower: Self, upper: Self, blockers: Self) -> Self;

    #[inline(always)]
    fn is_empty(self) -> bool {
        !self.any()
    }

    #[inline(always)]
    fn toggle(&mut self, square: Square) {
        *self ^= Self::only(square);
    }

    /// The same as a loop over [`Bits::squares`], and quicker where `visit` is short enough to repeat for each word.
    #[inline(always)]
    fn for_each(self, mut visit: impl FnMut(Square)) {
        if Self::IS_WIDE {
            for square in self.squares() {
                visit(square);
            }
            return;
        }
        for index in 0..Self::WORDS {
            for square in self.word(index).squares() {
                visit(square.plus(64 * index as i32));
            }
        }
    }

    fn collect(squares: impl IntoIterator<Item = Square>) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::only(square))
    }
}

/// Goes word by word, which takes a third of the instructions that whole 128-bit steps do.
pub(crate) struct Squares {
    word: u64,
    first: u32,
    high_word: u64,
}

impl Iterator for Squares {
    type Item = Square;

    #[inline(always)]
    fn next(&mut self) -> Option<Square> {
        if self.word == 0 {
            if self.high_word == 0 {
                return None;
            }
            *self = Squares { word: self.high_word, first: 64, high_word: 0 };
        }
        let square = Square((self.first + self.word.trailing_zeros()) as u16);
        self.word &= self.word - 1;
        Some(square)
    }
}

/// Quicker to read than a variable shift of 128 bits is to do.
static SINGLES: [u128; 128] = {
    let (mut table, mut square) = ([0; 128], 0);
    while square < table.len() {
        table[square] = 1 << square;
        square += 1;
    }
    table
};

macro_rules! integer_bits {
    ($int:ty, $highest:ident) => {
        impl Bits for $int {
            const WORDS: usize = <$int>::BITS as usize / 64;
            const EMPTY: Self = 0;
            const ALL: Self = !0;
            type Squares = Squares;

            #[inline(always)]
            fn from_words(word: impl Fn(usize) -> u64) -> Self {
                let mut set = 0;
                for index in 0..Self::WORDS {
                    set |= <$int>::from(word(index)) << (64 * index);
                }
                set
            }

            #[inline(always)]
            fn word(self, index: usize) -> u64 {
                self.wrapping_shr(64 * index as u32) as u64
            }

            #[inline(always)]
            fn only(square: Square) -> Self {
                if Self::WORDS == 1 { 1 << (square.0 % 64) } else { SINGLES[square.index() % 128] as $int }
            }

            #[inline(always)]
            fn has(&self, square: Square) -> bool {
                self.wrapping_shr(u32::from(square.0)) & 1 != 0
            }

            #[inline(always)]
            fn any(self) -> bool {
                self != 0
            }

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn squares(self) -> Self::Squares {
                Squares { word: self as u64, first: 0, high_word: if Self::WORDS > 1 { self.word(1) } else { 0 } }
            }

            #[inline(always)]
            fn take_lowest(&mut self) -> Square {
                let square = Square(self.trailing_zeros() as u16);
                *self &= self.wrapping_sub(1);
                square
            }

            #[inline(always)]
            fn shifted(self, delta: i32) -> Self {
                match delta {
                    // Within a word, a shift of 128 bits needs no second case.
                    0..64 => self << delta,
                    -63..0 => self >> -delta,
                    64.. => self.wrapping_shl(delta as u32),
                    _ => self.wrapping_shr(-delta as u32),
                }
            }

            // Obstruction difference: the borrow runs from the nearest blocker below to the one above.
            #[inline(always)]
            fn slide(lower: Self, upper: Self, blockers: Self) -> Self {
                let below = $highest(lower & blockers);
                let above = upper & blockers;
                (lower | upper) & (above ^ above.wrapping_sub(below))
            }
        }
    };
}

/// The highest bit of a set, or the lowest of all if it is empty.
#[inline(always)]
fn highest_of_64(set: u64) -> u64 {
    1 << 63 >> (set | 1).leading_zeros()
}

/// Word by word, since a variable shift of 128 bits is slow.
#[inline(always)]
fn highest_of_128(set: u128) -> u128 {
    let high = (set >> 64) as u64;
    let low = select_unpredictable(high == 0, highest_of_64(set as u64), 0);
    u128::from(high & (1_u64 << 63).wrapping_shr(high.leading_zeros())) << 64 | u128::from(low)
}

integer_bits!(u64, highest_of_64);
integer_bits!(u128, highest_of_128);
