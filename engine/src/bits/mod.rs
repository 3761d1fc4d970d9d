//! Sets of squares in 64, 128 or 320 bits.

mod wide;

use std::fmt::Debug;
use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Not};

use crate::Square;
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
    const EMPTY: Self;
    const ALL: Self;
    type Squares: Iterator<Item = Square>;

    fn from_words(word: impl Fn(usize) -> u64) -> Self;
    fn only(square: Square) -> Self;
    fn has(&self, square: Square) -> bool;
    fn any(self) -> bool;
    fn count(self) -> u32;
    fn squares(self) -> Self::Squares;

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

    fn collect(squares: impl IntoIterator<Item = Square>) -> Self {
        squares.into_iter().fold(Self::EMPTY, |set, square| set | Self::only(square))
    }
}

pub(crate) struct Squares<T>(T);

macro_rules! integer_bits {
    ($int:ty, $highest:ident) => {
        impl Iterator for Squares<$int> {
            type Item = Square;

            #[inline(always)]
            fn next(&mut self) -> Option<Square> {
                if self.0 == 0 {
                    return None;
                }
                let square = Square(self.0.trailing_zeros() as u16);
                self.0 &= self.0 - 1;
                Some(square)
            }
        }

        impl Bits for $int {
            const WORDS: usize = <$int>::BITS as usize / 64;
            const EMPTY: Self = 0;
            const ALL: Self = !0;
            type Squares = Squares<$int>;

            #[inline(always)]
            fn from_words(word: impl Fn(usize) -> u64) -> Self {
                let mut set = 0;
                for index in 0..Self::WORDS {
                    set |= <$int>::from(word(index)) << (64 * index);
                }
                set
            }

            #[inline(always)]
            fn only(square: Square) -> Self {
                <$int>::wrapping_shl(1, u32::from(square.0))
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
                Squares(self)
            }

            #[inline(always)]
            fn shifted(self, delta: i32) -> Self {
                if delta >= 0 { self.wrapping_shl(delta as u32) } else { self.wrapping_shr(-delta as u32) }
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
    let low = std::hint::select_unpredictable(high == 0, highest_of_64(set as u64), 0);
    u128::from(high & (1_u64 << 63).wrapping_shr(high.leading_zeros())) << 64 | u128::from(low)
}

integer_bits!(u64, highest_of_64);
integer_bits!(u128, highest_of_128);
