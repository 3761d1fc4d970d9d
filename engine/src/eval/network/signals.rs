//! What the terms count on their way, such as mobility and threats, as inputs for the network.
//! They are counts, so they do not depend on any weight.

#[cfg(target_arch = "x86_64")]
use {
    pulp::{cast, x86::V3},
    std::arch::x86_64::__m256i,
};

use crate::color::{ByColor, Color};
use crate::eval::terms::{BLOCK, Slot, Term, Trace};

/// Each signal's term and its place there, and the bits that its count is too large by. Stored networks have this order.
const SOURCES: [(Term, usize, i32); 24] = [
    (Term::Mobility, 0, 0),
    (Term::Mobility, 1, 0),
    (Term::Mobility, 2, 0),
    (Term::Harrying, 0, 0),
    (Term::Harrying, 1, 0),
    (Term::Harrying, 2, 0),
    (Term::Reach, 0, 0),
    (Term::Menace, 0, 0),
    (Term::LeaderBlocked, 0, 0),
    (Term::LeaderEscort, 0, 0),
    (Term::LeaderPursuit, 0, 0),
    (Term::KingDanger, 0, 3),
    (Term::Exposure, 0, 0),
    (Term::WeakZone, 0, 0),
    (Term::OpenKing, 0, 0),
    (Term::SafeCheck, 0, 0),
    (Term::SafeCheck, 1, 0),
    (Term::SafeCheck, 2, 0),
    (Term::Approaches, 0, 0),
    (Term::Control, 0, 1),
    (Term::PawnThreat, 0, 0),
    (Term::PawnThreat, 1, 0),
    (Term::Hanging, 0, 0),
    (Term::Hanging, 1, 0),
];

pub(super) const COUNT: usize = SOURCES.len();

const EXCESS_BITS: [i32; COUNT] = {
    let (mut bits, mut signal) = ([0; COUNT], 0);
    while signal < COUNT {
        bits[signal] = SOURCES[signal].2;
        signal += 1;
    }
    bits
};

/// By a slot's place in its block: its signal, or `COUNT` for none.
const SIGNAL_OF_PLACE: [u8; BLOCK] = {
    let (mut table, mut signal) = ([COUNT as u8; BLOCK], 0);
    while signal < COUNT {
        table[SOURCES[signal].0.first_place() + SOURCES[signal].1] = signal as u8;
        signal += 1;
    }
    table
};

/// What each side does to the other.
#[derive(Default)]
pub(in crate::eval) struct Signals(ByColor<[i32; COUNT]>);

impl Signals {
    #[inline(always)]
    pub fn of(&self, color: Color, signal: usize) -> i8 {
        (self.0[color][signal] >> EXCESS_BITS[signal]).clamp(i8::MIN.into(), i8::MAX.into()) as i8
    }

    /// The same numbers, each in both halves of 32 bits, which one load can spread over a vector.
    #[cfg(target_arch = "x86_64")]
    #[inline(always)]
    pub fn doubled(&self, V3 { avx2, .. }: V3, color: Color) -> [i32; COUNT] {
        const LOW_HALVES: [u8; 16] = [0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13];
        let [lowest, highest] = [i8::MIN, i8::MAX].map(|bound| cast([i32::from(bound); 8]));
        let [mut vectors, excess]: [[__m256i; COUNT / 8]; 2] = cast([self.0[color], EXCESS_BITS]);
        for (counts, excess) in vectors.iter_mut().zip(excess) {
            let scaled = avx2._mm256_srav_epi32(*counts, excess);
            let clamped = avx2._mm256_min_epi32(avx2._mm256_max_epi32(scaled, lowest), highest);
            *counts = avx2._mm256_shuffle_epi8(clamped, cast([LOW_HALVES; 2]));
        }
        cast(vectors)
    }
}

impl Trace for Signals {
    const LISTENS: bool = false;

    #[inline(always)]
    fn note(&mut self, slot: Slot, color: Color, count: i32) {
        if let Some(signal) = self.0[color].get_mut(usize::from(SIGNAL_OF_PLACE[slot.index() % BLOCK])) {
            *signal += count;
        }
    }

    #[inline(always)]
    fn note_total(&mut self, term: Term, place: usize, counts: ByColor<i32>) {
        for color in Color::BOTH {
            self.note(term.general().nth(place), color, counts[color]);
        }
    }
}
