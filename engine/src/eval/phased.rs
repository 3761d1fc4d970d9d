//! A score that changes with the phase of the game.

use std::ops::{Add, AddAssign, Div, Mul, Sub, SubAssign};

/// A score for the middlegame and one for the endgame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Phased {
    pub middle: i32,
    pub end: i32,
}

impl Phased {
    pub const fn new(middle: i32, end: i32) -> Phased {
        Phased { middle, end }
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
                Phased::new(self.middle.$method(other.middle), self.end.$method(other.end))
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
        Phased::new(self.middle * factor, self.end * factor)
    }
}

impl Div<i32> for Phased {
    type Output = Phased;

    #[inline(always)]
    fn div(self, divisor: i32) -> Phased {
        Phased::new(self.middle / divisor, self.end / divisor)
    }
}
