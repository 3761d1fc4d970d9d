//! A score that changes with the phase of the game.

use std::ops::{Add, AddAssign, Div, Mul, Sub, SubAssign};

/// A score for the middlegame and one for the endgame, in one word, so that one instruction adds or scales both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Phased(i64);

impl Phased {
    #[inline(always)]
    pub const fn new(middle: i32, end: i32) -> Phased {
        Phased(((end as i64) << 32) + middle as i64)
    }

    #[inline(always)]
    pub fn middle(self) -> i32 {
        self.0 as i32
    }

    #[inline(always)]
    pub fn end(self) -> i32 {
        ((self.0 - i64::from(self.middle())) >> 32) as i32
    }

    pub fn rounded(middle: f64, end: f64) -> Phased {
        Phased::new(middle.round() as i32, end.round() as i32)
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $assign:ident, $assign_method:ident) => {
        impl $operator for Phased {
            type Output = Phased;

            #[inline(always)]
            fn $method(self, other: Phased) -> Phased {
                Phased(self.0.$method(other.0))
            }
        }

        impl $assign for Phased {
            #[inline(always)]
            fn $assign_method(&mut self, other: Phased) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(Add, add, AddAssign, add_assign);
operator!(Sub, sub, SubAssign, sub_assign);

impl Mul<i32> for Phased {
    type Output = Phased;

    #[inline(always)]
    fn mul(self, factor: i32) -> Phased {
        Phased(self.0 * i64::from(factor))
    }
}

impl Div<i32> for Phased {
    type Output = Phased;

    #[inline(always)]
    fn div(self, divisor: i32) -> Phased {
        Phased::new(self.middle() / divisor, self.end() / divisor)
    }
}
