//! Both sides, one after the other.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::{Compiled, Phased, Sides, Slot};
use crate::bits::Bits;
use crate::color::{ByColor, Color, each};
use crate::square::Square;
use crate::tables::{Geometry, Slider};

#[derive(Clone, Copy)]
pub(in crate::eval) struct Portable;

#[derive(Clone, Copy)]
pub(in crate::eval) struct Sets<B>(ByColor<B>);

macro_rules! operator {
    ($operator:ident, $method:ident) => {
        impl<B: Bits> $operator for Sets<B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Sets(each!(|color| self.0[color].$method(other.0[color])))
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl<B: Bits> Not for Sets<B> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Sets(each!(|color| !self.0[color]))
    }
}

impl<B: Bits> Sides<B> for Portable {
    type Sets = Sets<B>;
    type Blockers = Sets<B>;
    type Numbers = ByColor<i32>;
    type Scores = ByColor<Phased>;

    #[inline(always)]
    fn sets(self, sets: ByColor<B>) -> Sets<B> {
        Sets(sets)
    }

    #[inline(always)]
    fn swapped(self, sets: Sets<B>) -> Sets<B> {
        Sets(each!(|color| sets.0[!color]))
    }

    #[inline(always)]
    fn blockers(self, sets: Sets<B>) -> Sets<B> {
        sets
    }

    #[inline(always)]
    fn slides(self, geometry: &Geometry<B>, slider: Slider, from: ByColor<Square>, blockers: &Sets<B>) -> Sets<B> {
        Sets(each!(|color| geometry.slide(slider, from[color], blockers.0[color])))
    }

    #[inline(always)]
    fn number(self, number: i32) -> ByColor<i32> {
        each!(|_| number)
    }

    #[inline(always)]
    fn count(self, sets: Sets<B>, more: ByColor<i32>) -> ByColor<i32> {
        each!(|color| sets.0[color].count() as i32 + more[color])
    }

    #[inline(always)]
    fn any(self, sets: Sets<B>, more: ByColor<i32>) -> ByColor<i32> {
        each!(|color| i32::from(sets.0[color].any()) + more[color])
    }

    #[inline(always)]
    fn no_scores(self) -> ByColor<Phased> {
        ByColor::default()
    }

    #[inline(always)]
    fn weigh(self, scores: &mut ByColor<Phased>, weights: &Compiled, slots: ByColor<Slot>, numbers: ByColor<i32>) {
        for color in Color::BOTH {
            scores[color] += weights.terms[slots[color]] * numbers[color];
        }
    }

    #[inline(always)]
    fn numbers(self, numbers: ByColor<i32>) -> ByColor<i32> {
        numbers
    }

    #[inline(always)]
    fn scores(self, scores: ByColor<Phased>) -> ByColor<Phased> {
        scores
    }
}
