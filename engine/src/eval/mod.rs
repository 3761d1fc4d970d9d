//! Static evaluation. Every term follows from the rules, so any game plays sensibly at once.

mod accumulator;
mod endgame;
mod forts;
mod mobility;
mod pawns;
mod values;
mod weights;

use crate::Color;
use crate::bits::Bits;
use crate::cpu::tuned;
use crate::tables::classes::Class;
pub(crate) use accumulator::{Accumulator, Context};
use pawns::PawnCache;
pub use values::PieceValues;
use weights::Phased;
pub(crate) use weights::Weights;

/// Static scores stay below this, clear of the mate scores.
pub(crate) const MAX_EVALUATION: i32 = 25_000;

const TEMPO: i32 = 12;
const BISHOP_PAIR: Phased = Phased::new(30, 50);
const BRIDGE: i32 = 2;

/// Shelter beyond this adds no safety.
const FULL_SHELTER: i32 = 24;

const CACHED_SCORES: usize = 1 << 12;

pub(crate) struct Caches {
    pawns: PawnCache,
    /// White's score in the low 16 bits, and the rest of the position's key above.
    scores: Box<[u64; CACHED_SCORES]>,
}

impl Caches {
    pub fn new() -> Caches {
        Caches { pawns: PawnCache::new(), scores: Box::new([0; CACHED_SCORES]) }
    }

    /// Scores depend on the values believed; pawn structure does not.
    pub fn forget_scores(&mut self) {
        self.scores.fill(0);
    }
}

impl<B: Bits> Context<'_, B> {
    /// The score for the side to move.
    #[inline(always)]
    pub fn evaluate(&self, sums: &Accumulator, caches: &mut Caches) -> i32 {
        let board = self.board;
        let slot = &mut caches.scores[board.key as usize % CACHED_SCORES];
        if (*slot ^ board.key) >> 16 != 0 {
            *slot = board.key & !0xffff | u64::from(self.for_white(sums, &mut caches.pawns) as u16);
        }
        let mut score = i32::from(*slot as i16);
        // A lead that makes no progress fades toward the draw that the move count will bring.
        let allowed_plies = 2 * i32::from(self.tables.definition.spec.move_rule);
        if board.clock > 16 && allowed_plies > 0 {
            score -= score.clamp(-1000, 1000) * i32::from(board.clock - 16).min(allowed_plies) / (2 * allowed_plies);
        }
        TEMPO + score * board.turn.sign()
    }

    #[inline(always)]
    fn for_white(&self, sums: &Accumulator, pawns: &mut PawnCache) -> i32 {
        tuned!(self.tables.cpu, {
            let sides = self.side_terms(sums, Color::White) - self.side_terms(sums, Color::Black);
            let score = sums.score + pawns.score(self, sums.pawn_key) + sides;
            let full = self.weights.full_phase;
            let phase = (5 * (sums.phase[Color::White] + sums.phase[Color::Black]) / 4).min(full) * 256 / full;
            let white = (score.middle * phase + score.end * (256 - phase)) / 256;
            let strong = if white >= 0 { Color::White } else { Color::Black };
            strong.sign() * endgame::adjusted(self, sums, strong, white.abs()).min(MAX_EVALUATION - TEMPO)
        })
    }

    /// One side's mobility, bishop pair and attack on the other king.
    #[inline(always)]
    fn side_terms(&self, sums: &Accumulator, color: Color) -> Phased {
        let Context { board, tables, weights } = *self;
        let (geometry, ours) = (&tables.geometry, board.side(color));
        let king_zone = geometry.around[board.kings[!color]].king_steps;
        let blockers = board.occupied() | board.terrain.water;
        let (mut mobility, mut zone_attacks) = (0, 0);
        for (line, class) in [Class::Rook, Class::Bishop].into_iter().enumerate() {
            // Sliders see through their own kind, so that a battery is not counted as cramped.
            let sliders = ours & board.class(class);
            for from in sliders.squares() {
                let attacks = match class {
                    Class::Rook => geometry.rook_attacks(from, blockers ^ sliders),
                    _ => geometry.bishop_attacks(from, blockers ^ sliders),
                };
                let reach = (attacks & !ours).count() as i32 - weights.usual_reach[line];
                mobility += reach * weights.kinds[board.at(from).kind()].mobility[line];
                zone_attacks += (attacks & king_zone).count() as i32;
            }
        }
        let steady = mobility / 16 - sums.kings[!color].remoteness;
        let danger = self.king_danger(sums, !color, zone_attacks);
        let mut terms = Phased::new(steady + danger, steady + danger / 8);
        if weights
            .bishop
            .is_some_and(|bishop| board.counts[bishop.of(color)] > 1 && board.has_pair(tables, bishop, color))
        {
            terms += BISHOP_PAIR;
        }
        if board.terrain.present {
            let bridged = BRIDGE * ((board.terrain.river ^ board.terrain.water) & ours).count() as i32;
            terms += Phased::new(bridged, bridged);
        }
        terms
    }

    #[inline(always)]
    fn king_danger(&self, sums: &Accumulator, color: Color, zone_attacks: i32) -> i32 {
        let Context { board, weights, .. } = *self;
        let (king, around) = (board.kings[color], &sums.kings[color]);
        let exposure = (FULL_SHELTER - around.shelter - i32::from(weights.edge_shelter[king])).max(0);
        let attack = (around.pressure + 7 * zone_attacks).min(200);
        let mut danger = 3 * exposure + attack * (attack + 40 + 6 * exposure) / 160;
        if weights.has_hands {
            let in_hand = sums.pressure_in_hand[!color].min(80);
            danger = 2 * danger + 6 * exposure + in_hand * (attack + 6 * exposure) / 24;
        }
        // A fort stops attackers; it is no reason to build one while there are none.
        danger - (danger - 3 * exposure) * forts::cover(self, color) / 5
    }
}
