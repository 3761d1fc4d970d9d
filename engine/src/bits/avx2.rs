//! Following a [`Fan`] with AVX2.

use std::arch::x86_64::{__m128i, __m256i};

use pulp::cast;
use pulp::x86::V3;

use super::{Bits, Fan, MAX_WORDS};

pub(crate) const PAIRS: usize = MAX_WORDS.div_ceil(2);
pub(crate) const ZERO: __m256i = cast([0_u64; 4]);

/// A word and the one that reversing the set swaps it with: the first and the last, and so on inward.
#[inline(always)]
pub(crate) fn pair_of<B: Bits>(set: B, index: usize) -> __m128i {
    cast([set.word(index), set.word(B::WORDS - 1 - index)])
}

/// The lower halves of two vectors, and their upper halves.
#[inline(always)]
pub(crate) fn halves(V3 { avx2, .. }: V3, a: __m256i, b: __m256i) -> [__m256i; 2] {
    [avx2._mm256_permute2x128_si256::<0x20>(a, b), avx2._mm256_permute2x128_si256::<0x31>(a, b)]
}

/// The 128 bits of each half in the opposite order: the bytes, and then each byte's halves by a table.
#[inline(always)]
pub(crate) fn reversed(V3 { avx2, .. }: V3, bits: __m256i) -> __m256i {
    const HALVES: __m256i = cast([[0_u8, 8, 4, 12, 2, 10, 6, 14, 1, 9, 5, 13, 3, 11, 7, 15]; 2]);
    const BACKWARD: __m256i = cast([[15_u8, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0]; 2]);
    let (bytes, low_half) = (avx2._mm256_shuffle_epi8(bits, BACKWARD), cast([15_u8; 32]));
    let (low, high) = (avx2._mm256_and_si256(bytes, low_half), avx2._mm256_srli_epi16::<4>(bytes));
    avx2._mm256_or_si256(
        avx2._mm256_shuffle_epi8(avx2._mm256_slli_epi16::<4>(HALVES), low),
        avx2._mm256_shuffle_epi8(HALVES, avx2._mm256_and_si256(high, low_half)),
    )
}

/// A set of blockers, laid out like a [`Fan`].
#[derive(Clone, Copy)]
pub(crate) struct Obstacles {
    simd: V3,
    words: [__m256i; MAX_WORDS],
}

impl Obstacles {
    #[inline(always)]
    pub fn new<B: Bits>(simd: V3, blockers: B) -> Obstacles {
        let mut pairs = [ZERO; PAIRS];
        for (index, both) in pairs.iter_mut().enumerate().take(B::WORDS.div_ceil(2)) {
            let pair = simd.avx2._mm256_broadcastsi128_si256(pair_of(blockers, index));
            *both = simd.avx2._mm256_blend_epi32::<0xf0>(pair, reversed(simd, pair));
        }
        Obstacles::from_pairs::<B>(simd, pairs)
    }

    /// Each vector has a [pair](pair_of) of words, and then that pair reversed.
    #[inline(always)]
    pub fn from_pairs<B: Bits>(simd: V3, pairs: [__m256i; PAIRS]) -> Obstacles {
        let mut words = [ZERO; MAX_WORDS];
        for (index, &both) in pairs[..B::WORDS.div_ceil(2)].iter().enumerate() {
            words[B::WORDS - 1 - index] = simd.avx2._mm256_unpackhi_epi64(both, both);
            words[index] = simd.avx2._mm256_unpacklo_epi64(both, both);
        }
        Obstacles { simd, words }
    }

    /// Each vector has a [pair](pair_of) of words of what the rising rays reach, and then the falling ones, reversed.
    #[inline(always)]
    pub fn follow<B: Bits>(&self, fan: &Fan) -> [__m256i; PAIRS] {
        let avx2 = self.simd.avx2;
        let (mut reached, mut borrow) = ([ZERO; MAX_WORDS], cast([u64::MAX; 4]));
        for (index, reached) in reached.iter_mut().enumerate().take(B::WORDS) {
            let rays = cast(fan.0[index]);
            let blockers = avx2._mm256_and_si256(rays, self.words[index]);
            let passed = avx2._mm256_xor_si256(blockers, avx2._mm256_add_epi64(blockers, borrow));
            *reached = avx2._mm256_and_si256(rays, passed);
            borrow = avx2._mm256_and_si256(borrow, avx2._mm256_cmpeq_epi64(blockers, ZERO));
        }
        let mut pairs = [ZERO; PAIRS];
        for (index, pair) in pairs.iter_mut().enumerate().take(B::WORDS.div_ceil(2)) {
            let (first, last) = (reached[index], reached[B::WORDS - 1 - index]);
            *pair =
                avx2._mm256_or_si256(avx2._mm256_unpacklo_epi64(first, last), avx2._mm256_unpackhi_epi64(first, last));
        }
        pairs
    }

    /// The squares that a slider reaches, the first blocker each way included.
    #[inline(always)]
    pub fn reach<B: Bits>(&self, fan: &Fan) -> B {
        let (avx2, mut words) = (self.simd.avx2, [0; MAX_WORDS]);
        for (index, &both) in self.follow::<B>(fan)[..B::WORDS.div_ceil(2)].iter().enumerate() {
            let falling = reversed(self.simd, avx2._mm256_permute2x128_si256::<1>(both, both));
            [words[index], words[B::WORDS - 1 - index], _, _] =
                cast::<_, [u64; 4]>(avx2._mm256_or_si256(both, falling));
        }
        B::from_words(|index| words[index])
    }
}
