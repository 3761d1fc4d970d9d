//! What the pieces attack: mobility, and threats to men and to the king.

use super::accumulator::Context;
use super::phased::Phased;
use super::terms::{Term, Trace};
use crate::bits::Bits;
use crate::tables::classes::Class;
use crate::{Color, Square};

/// The ways of moving that have weights of their own, in the order of those weights.
const LINES: [Class; 3] = [Class::Rook, Class::Bishop, Class::Knight];

/// One side's attacks.
pub(super) struct Activity<B> {
    color: Color,
    /// In sixteenths.
    mobility: Phased,
    /// The sliders' attacks on the squares beside the enemy king.
    pub zone_attacks: i32,
    by_line: [B; 3],
    by_pawns: B,
}

impl<B: Bits> Activity<B> {
    /// Unless `whole` is set, only the sliders are counted.
    #[inline(always)]
    pub fn of(context: &Context<'_, B>, color: Color, whole: bool, trace: &mut impl Trace) -> Activity<B> {
        let (mobility, by_line, by_pawns) = (Phased::default(), [B::EMPTY; 3], B::EMPTY);
        let mut activity = Activity { color, mobility, zone_attacks: 0, by_line, by_pawns };
        activity.add_line(context, 0, trace);
        activity.add_line(context, 1, trace);
        if whole {
            activity.add_line(context, 2, trace);
            for &kind in &context.tables.pawn_kinds {
                let pawns = context.board.of_kind(kind) & context.board.side(color);
                for step in &context.tables.pieces[kind.of(color)].steps.captures {
                    activity.by_pawns |= (pawns & step.origins).shifted(step.delta);
                }
            }
        }
        activity
    }

    #[inline(always)]
    fn add_line(&mut self, context: &Context<'_, B>, line: usize, trace: &mut impl Trace) {
        let Context { board, tables, weights } = *context;
        let (color, ours) = (self.color, board.side(self.color));
        let king_zone = tables.geometry.around[board.kings[!color]].king_steps;
        let (pieces, majors) = (ours & board.class(LINES[line]), context.majors() & !ours);
        // Sliders see through their own kind, so that a battery is not counted as cramped.
        let blockers = (board.occupied() | board.terrain.water) ^ pieces;
        for from in pieces.squares() {
            let (attacks, kind) = (context.attacks_along(line, from, blockers), board.at(from).kind());
            let reach = (attacks & !ours).count() as i32 - weights.usual_reach[line];
            let harried = (attacks & majors).any().into();
            self.mobility += trace.weigh(&weights.terms, Term::Mobility.of(kind).nth(line), color, reach);
            self.mobility += trace.weigh(&weights.terms, Term::Harrying.of(kind).nth(line), color, harried);
            self.by_line[line] |= attacks;
            if LINES[line] != Class::Knight {
                self.zone_attacks += (attacks & king_zone).count() as i32;
            }
        }
    }

    #[inline(always)]
    pub fn mobility(&self) -> Phased {
        self.mobility / Term::Mobility.fineness()
    }

    #[inline(always)]
    fn by_pieces(&self) -> B {
        self.by_line[0] | self.by_line[1] | self.by_line[2]
    }

    /// What this side's attacks come to, given the `other` side's.
    #[inline(always)]
    pub fn threats(&self, context: &Context<'_, B>, other: &Activity<B>, trace: &mut impl Trace) -> Phased {
        let Context { board, tables, weights } = *context;
        let (color, king) = (self.color, board.kings[!self.color]);
        let (ours, theirs) = (board.side(color), board.side(!color) ^ B::only(king));
        let (attacked, zone) = (self.by_pieces() | self.by_pawns, tables.geometry.around[king].king_steps);
        let (guarded, pawns) = (other.by_pieces() | other.by_pawns, board.of_kinds(&tables.pawn_kinds));
        let (safe, majors) = (!(guarded | zone | ours), context.majors());
        let mut weigh = |term: Term, place: usize, squares: B| {
            trace.weigh(&weights.terms, term.general().nth(place), color, squares.count() as i32)
        };
        let space = weigh(Term::Control, 0, attacked) + weigh(Term::Denied, 0, other.by_pieces() & self.by_pawns);
        let mut score = space / Term::Control.fineness();
        score += weigh(Term::PawnThreat, 0, self.by_pawns & theirs & !pawns & !majors);
        score += weigh(Term::PawnThreat, 1, self.by_pawns & theirs & majors);
        score += weigh(Term::Hanging, 0, attacked & theirs & safe & pawns);
        score += weigh(Term::Hanging, 1, attacked & theirs & safe & !pawns);
        score += weigh(Term::WeakZone, 0, attacked & zone & !guarded);
        let blockers = board.occupied() | board.terrain.water;
        let straight = context.attacks_along(0, king, blockers);
        let diagonal = context.attacks_along(1, king, blockers);
        let leaps = context.attacks_along(2, king, blockers);
        score += weigh(Term::SafeCheck, 0, straight & self.by_line[0] & safe);
        score += weigh(Term::SafeCheck, 1, diagonal & self.by_line[1] & safe);
        score += weigh(Term::SafeCheck, 2, leaps & self.by_line[2] & safe);
        // A compound piece can arrive one way and give check another.
        score += weigh(Term::Approaches, 0, (straight | diagonal | leaps) & self.by_pieces() & safe);
        score + weigh(Term::OpenKing, 0, (straight | diagonal) & !blockers)
    }
}

impl<B: Bits> Context<'_, B> {
    #[inline(always)]
    fn attacks_along(&self, line: usize, from: Square, blockers: B) -> B {
        match LINES[line] {
            Class::Rook => self.tables.geometry.rook_attacks(from, blockers),
            Class::Bishop => self.tables.geometry.bishop_attacks(from, blockers),
            _ => self.tables.geometry.around[from].knight_leaps,
        }
    }

    /// The pieces of both sides that are at least a rook or an archbishop.
    #[inline(always)]
    fn majors(&self) -> B {
        self.board.class(Class::Rook) | self.board.class(Class::Bishop) & self.board.class(Class::Knight)
    }
}
