//! Static evaluation. Every term follows from the rules, so any game plays sensibly at once.

mod accumulator;
mod activity;
mod compiled;
mod derived;
mod endgame;
mod forts;
mod king;
mod mobility;
mod pawns;
mod phased;
mod sides;
mod slopes;
mod terms;
mod values;
mod weights;
mod weights_file;

use crate::Color;
use crate::bits::Bits;
use crate::cpu::{Cpu, seldom, tuned};
use crate::grid::boxed_array;
pub(crate) use accumulator::{Accumulator, Context};
use activity::Activity;
pub(crate) use compiled::Compiled;
use pawns::{PawnCache, Structure};
use phased::Phased;
use sides::Portable;
pub use slopes::Slopes;
use terms::{Term, Trace, Untraced};
pub use values::PieceValues;
pub use weights::Weights;

/// Static scores stay below this, clear of the mate scores.
pub(crate) const MAX_EVALUATION: i32 = 25_000;

const TEMPO: i32 = 12;
const BRIDGE: i32 = 2;

/// The middlegame's share of a score is counted in this many parts.
const PHASES: i32 = 256;

const CACHED_SCORES: usize = 1 << 15;

pub(crate) struct Caches {
    pawns: PawnCache,
    /// White's score in the low 16 bits, and the rest of the position's key above.
    scores: Box<[u64; CACHED_SCORES]>,
}

impl Caches {
    pub fn new() -> Caches {
        Caches { pawns: PawnCache::new(), scores: boxed_array(0) }
    }

    #[inline(always)]
    pub fn prefetch<B: Bits>(&self, cpu: Cpu, key: u64, sums: &Accumulator) {
        cpu.prefetch(&self.scores[key as usize % CACHED_SCORES]);
        self.pawns.prefetch::<B>(cpu, sums.pawn_key);
    }

    /// Scores depend on the values believed; pawn structure does not.
    pub fn forget_scores(&mut self) {
        self.scores.fill(0);
    }

    pub fn forget_pawns(&mut self) {
        self.pawns.clear();
    }
}

impl<B: Bits> Context<'_, B> {
    /// The score for the side to move.
    #[inline(always)]
    pub fn evaluate(&self, sums: &Accumulator, caches: &mut Caches) -> i32 {
        let board = self.board;
        let slot = &mut caches.scores[board.key as usize % CACHED_SCORES];
        if (*slot ^ board.key) >> 16 != 0 {
            let pawns = &mut caches.pawns;
            let white = tuned!(self.tables.cpu, |cpu| {
                let structure = pawns.structure(self, sums.pawn_key);
                self.adjusted(sums, self.sum_of_terms(cpu, sums, &structure, &mut Untraced))
            });
            *slot = board.key & !0xffff | u64::from(white as u16);
        }
        self.for_mover(i32::from(*slot as i16))
    }

    #[inline(always)]
    fn for_mover(&self, mut white: i32) -> i32 {
        // A lead that makes no progress fades toward the draw that the move count will bring.
        let (clock, allowed_plies) = (self.board.clock, 2 * i32::from(self.tables.definition.spec.move_rule));
        if clock > 16 && allowed_plies > 0 {
            white -= white.clamp(-1000, 1000) * i32::from(clock - 16).min(allowed_plies) / (2 * allowed_plies);
        }
        TEMPO + white * self.board.turn.sign()
    }

    #[inline(always)]
    fn adjusted(&self, sums: &Accumulator, white: i32) -> i32 {
        let strong = if white >= 0 { Color::White } else { Color::Black };
        strong.sign() * endgame::adjusted(self, sums, strong, white.abs()).min(MAX_EVALUATION - TEMPO)
    }

    #[inline(always)]
    fn phase(&self, sums: &Accumulator) -> i32 {
        let full = self.weights.full_phase;
        (5 * (sums.phase[Color::White] + sums.phase[Color::Black]) / 4).min(full) * PHASES / full
    }

    #[inline(always)]
    fn blended(&self, sums: &Accumulator, score: Phased) -> i32 {
        let (phase, phases) = (i64::from(self.phase(sums)), i64::from(PHASES));
        ((i64::from(score.middle()) * phase + i64::from(score.end()) * (phases - phase)) / phases) as i32
    }

    /// White's score, before the endgame's exceptions.
    #[inline(always)]
    fn sum_of_terms<T: Trace>(&self, cpu: Cpu, sums: &Accumulator, structure: &Structure<B>, trace: &mut T) -> i32 {
        let (whole, turn) = (T::LISTENS || self.weights.judges_threats, self.board.turn);
        let activity = match cpu {
            #[cfg(target_arch = "x86_64")]
            _ if let Some(simd) = cpu.avx2() => Activity::of(self, simd, structure.attacks, whole, trace),
            _ => Activity::of(self, Portable, structure.attacks, whole, trace),
        };
        let mut score = sums.score + structure.score() + activity.score;
        score += self.side_terms(sums, Color::White, &activity, trace);
        score -= self.side_terms(sums, Color::Black, &activity, trace);
        if whole {
            score += structure.race(self, Color::White, trace) - structure.race(self, Color::Black, trace);
            score += trace.weigh(&self.weights.terms, Term::Tempo.general(), turn, 1) * turn.sign();
        }
        self.blended(sums, score)
    }

    /// One side's bishop pair, bridges and attack on the other king.
    #[inline(always)]
    fn side_terms(&self, sums: &Accumulator, color: Color, activity: &Activity, trace: &mut impl Trace) -> Phased {
        let Context { board, tables, weights } = *self;
        let mut score = sums.kings[color].worth + king::danger(self, sums, color, activity.zone_attacks[color], trace);
        if let Some(bishop) = weights.bishop {
            let pair = board.has_pair(tables, bishop, color);
            score += trace.weigh(&weights.terms, Term::BishopPair.general(), color, pair.into());
        }
        if seldom(board.terrain.present) {
            let bridged = BRIDGE * ((board.terrain.river ^ board.terrain.water) & board.side(color)).count() as i32;
            score += Phased::new(bridged, bridged);
        }
        score
    }
}
