//! Pawn structure, cached by the pawns' key.

use super::accumulator::Context;
use super::phased::Phased;
use super::terms::{Term, Trace, Untraced};
use crate::bits::Bits;
use crate::cpu::{Cpu, seldom};
use crate::tables::classes::Class;
use crate::{ByColor, Color, Square};

const SLOTS: usize = 1 << 12;

#[derive(Clone, Copy, Default)]
pub(super) struct Structure {
    /// For White.
    pub score: Phased,
    /// Each side's passed pawn that is nearest to promotion, unless all are far from it.
    leaders: ByColor<Option<Square>>,
}

pub(super) struct PawnCache(Box<[(u64, Structure); SLOTS]>);

impl PawnCache {
    pub fn new() -> PawnCache {
        PawnCache(Box::new([(0, Structure::default()); SLOTS]))
    }

    #[inline(always)]
    pub fn prefetch(&self, cpu: Cpu, key: u64) {
        cpu.prefetch(&self.0[key as usize % SLOTS]);
    }

    pub fn clear(&mut self) {
        self.0.fill(Default::default());
    }

    #[inline(always)]
    pub fn structure<B: Bits>(&mut self, context: &Context<'_, B>, key: u64) -> Structure {
        let slot = &mut self.0[key as usize % SLOTS];
        if seldom(slot.0 != key) {
            *slot = (key, Structure::of(context, &mut Untraced));
        }
        slot.1
    }
}

impl Structure {
    #[inline(always)]
    pub fn of<B: Bits>(context: &Context<'_, B>, trace: &mut impl Trace) -> Structure {
        let mut structure = Structure::default();
        structure.add(context, Color::White, trace);
        structure.add(context, Color::Black, trace);
        structure
    }

    #[inline(always)]
    fn add<B: Bits>(&mut self, context: &Context<'_, B>, color: Color, trace: &mut impl Trace) {
        let Context { board, tables, weights } = *context;
        let pawns = board.of_kinds(&tables.pawn_kinds);
        let (ours, theirs) = (pawns & board.side(color), pawns & board.side(!color));
        // Files mean little to pawns that do not move along them.
        let standard = ours & board.class(Class::Pawn);
        let (mut score, mut urgency) = (Phased::default(), 0);
        for square in ours.squares() {
            if (tables.geometry.files[square].ahead[color] & theirs).is_empty() {
                let passer = &weights.passers[color][square];
                trace.note(Term::Passed.general().nth(passer.rank.into()), color, 1);
                score += passer.worth;
                if passer.urgency > urgency {
                    (self.leaders[color], urgency) = (Some(square), passer.urgency);
                }
            }
        }
        let [mut doubled, mut isolated, mut supported] = [0; 3];
        for square in standard.squares() {
            let files = &tables.geometry.files[square];
            doubled += i32::from((files.ahead[color] & !files.beside & standard).any());
            isolated += i32::from((files.beside & ours).is_empty());
            supported += i32::from((tables.geometry.around[square].pawn_attackers[color] & standard).any());
        }
        let abreast = ((standard & !tables.geometry.last_file).shifted(1) & standard).count() as i32;
        let mut weigh = |term: Term, count| trace.weigh(&weights.terms, term.general(), color, count);
        score += weigh(Term::Doubled, doubled) + weigh(Term::Isolated, isolated);
        score += weigh(Term::Supported, supported) + weigh(Term::Abreast, abreast);
        self.score += score * color.sign();
    }

    /// What the pieces do to the chances of one side's leading passed pawn.
    #[inline(always)]
    pub fn race<B: Bits>(&self, context: &Context<'_, B>, color: Color, trace: &mut impl Trace) -> Phased {
        let Context { board, tables, weights } = *context;
        let Some(square) = self.leaders[color] else { return Phased::default() };
        let (urgency, files) = (i32::from(weights.passers[color][square].urgency), &tables.geometry.files[square]);
        let blocked = (files.ahead[color] & !files.beside & board.side(!color)).any();
        let from_king = |side| tables.geometry.distance(square, board.kings[side]).min(7) as i32 - 3;
        let mut weigh = |term: Term, count: i32| trace.weigh(&weights.terms, term.general(), color, urgency * count);
        let kings = weigh(Term::LeaderEscort, from_king(color)) + weigh(Term::LeaderPursuit, from_king(!color));
        (kings + weigh(Term::LeaderBlocked, blocked.into())) / Term::LeaderBlocked.fineness()
    }
}
