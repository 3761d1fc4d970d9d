//! Pawn structure, cached by the pawns' key.

use super::accumulator::Context;
use super::weights::Phased;
use crate::Color;
use crate::bits::Bits;
use crate::tables::classes::Class;

const DOUBLED: Phased = Phased::new(-10, -20);
const ISOLATED: Phased = Phased::new(-10, -10);
const SUPPORTED: Phased = Phased::new(6, 4);
const SLOTS: usize = 1 << 12;

pub(super) struct PawnCache(Box<[(u64, Phased)]>);

impl PawnCache {
    pub fn new() -> PawnCache {
        PawnCache(vec![(0, Phased::default()); SLOTS].into())
    }

    /// The structure's score for White.
    #[inline(always)]
    pub(super) fn score<B: Bits>(&mut self, context: &Context<'_, B>, key: u64) -> Phased {
        let slot = &mut self.0[key as usize % SLOTS];
        if slot.0 != key {
            *slot = (key, structure(context, Color::White) - structure(context, Color::Black));
        }
        slot.1
    }
}

#[inline(always)]
fn structure<B: Bits>(context: &Context<'_, B>, color: Color) -> Phased {
    let Context { board, tables, weights } = *context;
    let pawns = board.of_kinds(&tables.pawn_kinds);
    let (ours, theirs) = (pawns & board.side(color), pawns & board.side(!color));
    // Files mean little to pawns that do not move along them.
    let standard = ours & board.class(Class::Pawn);
    let mut score = Phased::default();
    for square in ours.squares() {
        let files = &tables.geometry.files[square];
        let ahead = files.ahead[color];
        score += weights.passed_pawn[color][square] * i32::from((ahead & theirs).is_empty());
    }
    for square in standard.squares() {
        let files = &tables.geometry.files[square];
        score += DOUBLED * i32::from((files.ahead[color] & !files.beside & standard).any());
        score += ISOLATED * i32::from((files.beside & ours).is_empty());
        score += SUPPORTED * i32::from((tables.geometry.around[square].pawn_attackers[color] & standard).any());
    }
    score
}
