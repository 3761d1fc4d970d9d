//! Both sides in AVX2 vectors: White in the lower half of each, and Black in the upper.

use std::arch::x86_64::__m256i;
use std::marker::PhantomData;
use std::ops::{BitAnd, BitOr, BitXor, Not};

use pulp::cast;
use pulp::x86::V3;

use super::{Compiled, Phased, Sides, Slot};
use crate::bits::Bits;
use crate::bits::avx2::{Obstacles, PAIRS, ZERO, halves, pair_of, reversed};
use crate::color::Color::{Black, White};
use crate::color::{ByColor, each};
use crate::square::Square;
use crate::tables::{Geometry, Slider};

/// Each half of a vector holds one [pair](pair_of) of a set's words. A middle word stands twice.
#[derive(Clone, Copy)]
pub(in crate::eval) struct Sets<B> {
    simd: V3,
    pairs: [__m256i; PAIRS],
    width: PhantomData<B>,
}

impl<B: Bits> Sets<B> {
    #[inline(always)]
    fn from_fn(simd: V3, pair: impl Fn(usize) -> __m256i) -> Self {
        let mut pairs = [ZERO; PAIRS];
        for (index, slot) in pairs.iter_mut().enumerate().take(B::WORDS.div_ceil(2)) {
            *slot = pair(index);
        }
        Sets { simd, pairs, width: PhantomData }
    }
}

macro_rules! sets {
    ($simd:expr, |$index:pat_param| $pair:expr) => {
        Sets::from_fn(
            $simd,
            #[inline(always)]
            |$index| $pair,
        )
    };
}

macro_rules! operator {
    ($operator:ident, $method:ident, $instruction:ident) => {
        impl<B: Bits> $operator for Sets<B> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                sets!(self.simd, |index| self.simd.avx2.$instruction(self.pairs[index], other.pairs[index]))
            }
        }
    };
}

operator!(BitAnd, bitand, _mm256_and_si256);
operator!(BitOr, bitor, _mm256_or_si256);
operator!(BitXor, bitxor, _mm256_xor_si256);

impl<B: Bits> Not for Sets<B> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ sets!(self.simd, |_| cast([u64::MAX; 4]))
    }
}

// A side's number or score is the sum of its two 64-bit lanes. A number is in the low 32 bits of each,
// and a score has the middlegame there and the endgame above.
impl<B: Bits> Sides<B> for V3 {
    type Sets = Sets<B>;
    type Blockers = ByColor<Obstacles>;
    type Numbers = __m256i;
    type Scores = __m256i;

    #[inline(always)]
    fn sets(self, sets: ByColor<B>) -> Sets<B> {
        sets!(self, |index| self.avx._mm256_set_m128i(pair_of(sets[Black], index), pair_of(sets[White], index)))
    }

    #[inline(always)]
    fn swapped(self, sets: Sets<B>) -> Sets<B> {
        sets!(self, |index| self.avx2._mm256_permute4x64_epi64::<0b01_00_11_10>(sets.pairs[index]))
    }

    #[inline(always)]
    fn blockers(self, sets: Sets<B>) -> ByColor<Obstacles> {
        let backward: Sets<B> = sets!(self, |index| reversed(self, sets.pairs[index]));
        each!(|color| {
            let both: Sets<B> =
                sets!(self, |index| halves(self, sets.pairs[index], backward.pairs[index])[color as usize]);
            Obstacles::from_pairs::<B>(self, both.pairs)
        })
    }

    #[inline(always)]
    fn slides(
        self,
        geometry: &Geometry<B>,
        slider: Slider,
        from: ByColor<Square>,
        blockers: &Self::Blockers,
    ) -> Sets<B> {
        let reached = each!(|color| blockers[color].follow::<B>(geometry.fan(slider, from[color])));
        sets!(self, |index| {
            let [rising, falling] = halves(self, reached[White][index], reached[Black][index]);
            self.avx2._mm256_or_si256(rising, reversed(self, falling))
        })
    }

    #[inline(always)]
    fn number(self, number: i32) -> __m256i {
        cast([number, 0, 0, 0, number, 0, 0, 0])
    }

    #[inline(always)]
    fn count(self, sets: Sets<B>, more: __m256i) -> __m256i {
        const ONES_IN_HALF: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];
        let (avx2, mut by_byte) = (self.avx2, ZERO);
        for index in 0..B::WORDS.div_ceil(2) {
            let repeat = if 2 * index + 1 == B::WORDS { 0 } else { 15 };
            let (pair, low_half) = (sets.pairs[index], cast([[15_u8; 8], [repeat; 8], [15; 8], [repeat; 8]]));
            for half in [pair, avx2._mm256_srli_epi16::<4>(pair)] {
                let ones = avx2._mm256_shuffle_epi8(cast([ONES_IN_HALF; 2]), avx2._mm256_and_si256(half, low_half));
                by_byte = avx2._mm256_add_epi8(by_byte, ones);
            }
        }
        avx2._mm256_add_epi32(avx2._mm256_sad_epu8(by_byte, ZERO), more)
    }

    #[inline(always)]
    fn any(self, sets: Sets<B>, more: __m256i) -> __m256i {
        let (avx2, mut all) = (self.avx2, ZERO);
        for &pair in &sets.pairs[..B::WORDS.div_ceil(2)] {
            all = avx2._mm256_or_si256(all, pair);
        }
        let all = avx2._mm256_or_si256(all, avx2._mm256_unpackhi_epi64(all, all));
        avx2._mm256_add_epi32(
            avx2._mm256_andnot_si256(avx2._mm256_cmpeq_epi64(all, ZERO), cast([1_u64, 0, 1, 0])),
            more,
        )
    }

    #[inline(always)]
    fn no_scores(self) -> __m256i {
        ZERO
    }

    #[inline(always)]
    fn weigh(self, scores: &mut __m256i, weights: &Compiled, slots: ByColor<Slot>, numbers: __m256i) {
        let avx2 = self.avx2;
        let weight = each!(|color| cast(weights.unpacked[slots[color].index()]));
        let weights = self.avx._mm256_set_m128i(weight[Black], weight[White]);
        let products = avx2._mm256_mullo_epi32(weights, avx2._mm256_shuffle_epi32::<0b10_10_00_00>(numbers));
        *scores = avx2._mm256_add_epi32(*scores, products);
    }

    #[inline(always)]
    fn numbers(self, numbers: __m256i) -> ByColor<i32> {
        each!(|color| sums(self, numbers)[color as usize][0])
    }

    #[inline(always)]
    fn scores(self, scores: __m256i) -> ByColor<Phased> {
        each!(|color| {
            let [middle, end, ..] = sums(self, scores)[color as usize];
            Phased::new(middle, end)
        })
    }
}

/// Each side's two lanes, added up in the first.
#[inline(always)]
fn sums(V3 { avx2, .. }: V3, lanes: __m256i) -> [[i32; 4]; 2] {
    cast(avx2._mm256_add_epi32(lanes, avx2._mm256_unpackhi_epi64(lanes, lanes)))
}
