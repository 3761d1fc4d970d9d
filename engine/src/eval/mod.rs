//! Static evaluation. Every term follows from the rules, so any game plays sensibly at once.

mod accumulator;
mod activity;
mod around_king;
mod compiled;
mod derived;
mod endgame;
mod evaluator;
mod forts;
mod general;
mod goals;
mod irregular;
mod king;
mod mobility;
pub(crate) mod network;
mod observation;
mod pawns;
mod phased;
mod players;
mod progress;
mod scorer;
mod shipped;
mod sides;
mod slopes;
mod terms;
mod values;
mod weights;
mod weights_file;

use crate::bits::Bits;
use crate::board::Board;
use crate::color::Color;
use crate::cpu::{Cpu, seldom};
use crate::tables::Tables;
use accumulator::{Accumulator, Context};
use activity::Activity;
pub(crate) use compiled::Compiled;
pub(crate) use evaluator::Evaluator;
pub use general::{Factor, GeneralTerms};
use irregular::SquadCache;
pub use observation::{Observation, Observer, score_of};
use pawns::Structure;
use phased::Phased;
pub(crate) use scorer::{Scorer, Workspace};
use sides::Portable;
pub use slopes::Slopes;
use terms::{Term, Trace};
pub use values::PieceValues;
pub use weights::Weights;

/// Static scores stay below this, clear of the mate scores.
pub(crate) const MAX_EVALUATION: i32 = 25_000;

/// What having the move is worth.
pub(crate) const TEMPO: i32 = 12;
const BRIDGE: i32 = 2;
const PLIES_BEFORE_FADING: i32 = 16;

/// The middlegame's share of a score is counted in this many parts.
const PHASES: i32 = 256;

/// An evaluator's score as the move count leaves it: a lead that makes no progress fades toward the draw to come.
#[inline(always)]
pub(crate) fn faded<B>(score: i32, board: &Board<B>, tables: &Tables<B>) -> i32 {
    let (idle, allowed) = (i32::from(board.clock) - PLIES_BEFORE_FADING, i32::from(tables.unusual.patience));
    if idle > 0 && allowed > 0 {
        score - (score - TEMPO).clamp(-1000, 1000) * idle.min(allowed) / (2 * allowed)
    } else {
        score
    }
}

impl<B: Bits> Context<'_, B> {
    /// The score for the side to move, from the sum of the terms for White.
    #[inline(always)]
    fn for_mover(&self, sums: &Accumulator, white: i32) -> i32 {
        TEMPO + self.adjusted(sums, white) * self.board.turn.sign()
    }

    /// White's score from the sum of the terms, and the share of a change in the sum that would reach it.
    fn damped(&self, sums: &Accumulator, white: i32) -> (i32, f64) {
        let score = |white| self.board.turn.sign() * faded(self.for_mover(sums, white), self.board, self.tables);
        let further = if white >= 0 { 64 } else { -64 };
        (score(white), f64::from(score(white + further) - score(white)) / f64::from(further))
    }

    #[inline(always)]
    fn adjusted(&self, sums: &Accumulator, mut white: i32) -> i32 {
        if let Some(goals) = &self.weights.goals {
            white = goals.adjusted(self, self.phase(sums), white);
        }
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
    fn sum_of_terms<T: Trace>(
        &self,
        cpu: Cpu,
        sums: &Accumulator,
        structure: &Structure<B>,
        squads: &mut SquadCache,
        trace: &mut T,
    ) -> i32 {
        let (whole, turn) = (T::LISTENS || self.weights.judges_threats, self.board.turn);
        let activity = match cpu {
            #[cfg(simd)]
            _ if let Some(simd) = cpu.simd() => Activity::of(self, simd, structure.attacks, whole, squads, trace),
            _ => Activity::of(self, Portable, structure.attacks, whole, squads, trace),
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
