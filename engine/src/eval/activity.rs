//! What the pieces attack: mobility, and threats to men and to the king.

use super::accumulator::Context;
use super::irregular::{Irregular, SquadCache};
use super::phased::Phased;
use super::sides::Sides;
use super::terms::{Slot, Term, Trace};
use crate::bits::Bits;
use crate::color::{ByColor, Color, each};
use crate::cpu::seldom;
use crate::square::Square;
use crate::tables::Slider;
use crate::tables::classes::Class;

/// The ways of moving that have weights of their own, in the order of those weights.
const WAYS: [Class; 3] = [Class::Rook, Class::Bishop, Class::Knight];

/// What attacks come to.
pub(super) struct Activity {
    /// For White.
    pub score: Phased,
    /// Each side's sliders' attacks on the squares beside the enemy king.
    pub zone_attacks: ByColor<i32>,
}

impl Activity {
    /// Unless `whole` is set, only the sliders' mobility and their attacks on the king are counted.
    #[inline(always)]
    pub fn of<B: Bits, S: Sides<B>, T: Trace>(
        context: &Context<'_, B>,
        sides: S,
        pawn_attacks: ByColor<B>,
        whole: bool,
        squads: &mut SquadCache,
        trace: &mut T,
    ) -> Activity {
        let Context { board, tables, .. } = *context;
        let majors = board.class(Class::Rook) | board.class(Class::Bishop) & board.class(Class::Knight);
        let irregular = seldom(T::LISTENS || context.weights.surveys_irregular)
            .then(|| Irregular::of(context, majors, squads, trace));
        let mut survey = Survey {
            context,
            sides,
            trace,
            ours: sides.sets(each!(|color| board.side(color))),
            majors: sides.sets(each!(|_| majors)),
            blockers: sides.sets(each!(|_| board.occupied() | board.terrain.water)),
            zone: sides.sets(each!(|color| tables.geometry.around[board.kings[!color]].king_steps)),
            mobility: sides.no_scores(),
            zone_attacks: sides.number(0),
        };
        let (straight, diagonal, mut score) = (survey.pieces(0), survey.pieces(1), Phased::default());
        if whole {
            let leaps = survey.pieces(2);
            let mut by_pieces = straight | diagonal | leaps;
            if let Some(irregular) = irregular {
                let attacks = sides.sets(irregular.attacks);
                survey.zone_attacks = sides.count(attacks & survey.zone & !by_pieces, survey.zone_attacks);
                (by_pieces, score) = (by_pieces | attacks, irregular.score);
            }
            score += survey.threats([straight, diagonal, leaps], by_pieces, pawn_attacks);
        }
        score += survey.for_white(survey.mobility, Term::Mobility.fineness());
        Activity { score, zone_attacks: sides.numbers(survey.zone_attacks) }
    }
}

/// Each set is as each side sees it.
struct Survey<'a, B, S: Sides<B>, T> {
    context: &'a Context<'a, B>,
    sides: S,
    trace: &'a mut T,
    ours: S::Sets,
    /// The pieces of both sides that are at least a rook or an archbishop.
    majors: S::Sets,
    blockers: S::Sets,
    /// The squares beside the enemy king.
    zone: S::Sets,
    mobility: S::Scores,
    zone_attacks: S::Numbers,
}

impl<B: Bits, S: Sides<B>, T: Trace> Survey<'_, B, S, T> {
    /// Counts the pieces that move in one of the [`WAYS`], and returns all that they attack.
    #[inline(always)]
    fn pieces(&mut self, way: usize) -> S::Sets {
        let (Context { board, weights, .. }, sides) = (*self.context, self.sides);
        let pieces = each!(|color| board.side(color) & board.class(WAYS[way]));
        // Sliders see through their own kind, so that a battery is not counted as cramped.
        let blockers = sides.blockers(self.blockers ^ self.ours & sides.sets(each!(|_| board.class(WAYS[way]))));
        let (mut attacked, mut mobility) = (sides.sets(each!(|_| B::EMPTY)), self.mobility);
        let (open, prey, unusual) = (!self.ours, self.majors & !self.ours, sides.number(-weights.usual_reach[way]));
        // The side with fewer pieces is filled up with empty squares off the board, which count for nothing.
        let (mut left, mut reached, mut harriers) = (pieces, sides.number(0), sides.number(0));
        while (left[Color::White] | left[Color::Black]).any() {
            let from = each!(|color| left[color].take_lowest());
            let attacks = self.attacks(way, from, &blockers);
            let slots = |term: Term| each!(|color| term.of(board.at(from[color]).kind()).nth(way));
            self.weigh(&mut mobility, slots(Term::Mobility), sides.count(attacks & open, unusual));
            self.weigh(&mut mobility, slots(Term::Harrying), sides.any(attacks & prey, sides.number(0)));
            (reached, harriers) = (sides.count(attacks & open, reached), sides.any(attacks & prey, harriers));
            if WAYS[way] != Class::Knight {
                self.zone_attacks = sides.count(attacks & self.zone, self.zone_attacks);
            }
            attacked = attacked | attacks;
        }
        self.mobility = mobility;
        let expected = each!(|color| pieces[color].count() as i32 * weights.usual_reach[way]);
        self.trace.note_total(Term::Mobility, way, each!(|color| sides.numbers(reached)[color] - expected[color]));
        self.trace.note_total(Term::Harrying, way, sides.numbers(harriers));
        attacked
    }

    #[inline(always)]
    fn attacks(&self, way: usize, from: ByColor<Square>, blockers: &S::Blockers) -> S::Sets {
        let geometry = &self.context.tables.geometry;
        match WAYS[way] {
            Class::Rook => self.sides.slides(geometry, Slider::Rook, from, blockers),
            Class::Bishop => self.sides.slides(geometry, Slider::Bishop, from, blockers),
            _ => self.sides.sets(each!(|color| geometry.around[from[color]].knight_leaps)),
        }
    }

    /// What the attacks of each of the [`WAYS`], of all the pieces and of the pawns come to, for White.
    #[inline(always)]
    fn threats(&mut self, by_way: [S::Sets; 3], by_pieces: S::Sets, pawn_attacks: ByColor<B>) -> Phased {
        let (Context { board, tables, .. }, sides) = (*self.context, self.sides);
        let Survey { ours, majors, blockers, zone, .. } = *self;
        let (king, all_pawns) = (each!(|color| board.kings[!color]), board.of_kinds(&tables.pawn_kinds));
        let theirs = sides.swapped(ours) & !sides.sets(each!(|color| B::only(king[color])));
        let (pawns, by_pawns) = (sides.sets(each!(|_| all_pawns)), sides.sets(pawn_attacks));
        let attacked = by_pieces | by_pawns;
        let guarded = sides.swapped(attacked);
        let safe = !(guarded | zone | ours);
        let (mut space, mut score) = (sides.no_scores(), sides.no_scores());
        self.weigh_squares(&mut space, Term::Control, 0, attacked);
        self.weigh_squares(&mut space, Term::Denied, 0, sides.swapped(by_pieces) & by_pawns);
        self.weigh_squares(&mut score, Term::PawnThreat, 0, by_pawns & theirs & !pawns & !majors);
        self.weigh_squares(&mut score, Term::PawnThreat, 1, by_pawns & theirs & majors);
        self.weigh_squares(&mut score, Term::Hanging, 0, attacked & theirs & safe & pawns);
        self.weigh_squares(&mut score, Term::Hanging, 1, attacked & theirs & safe & !pawns);
        self.weigh_squares(&mut score, Term::WeakZone, 0, attacked & zone & !guarded);
        let walls = sides.blockers(blockers);
        let (straight, diagonal, leaps) =
            (self.attacks(0, king, &walls), self.attacks(1, king, &walls), self.attacks(2, king, &walls));
        self.weigh_squares(&mut score, Term::SafeCheck, 0, straight & by_way[0] & safe);
        self.weigh_squares(&mut score, Term::SafeCheck, 1, diagonal & by_way[1] & safe);
        self.weigh_squares(&mut score, Term::SafeCheck, 2, leaps & by_way[2] & safe);
        // A compound piece can arrive one way and give check another.
        self.weigh_squares(&mut score, Term::Approaches, 0, (straight | diagonal | leaps) & by_pieces & safe);
        self.weigh_squares(&mut score, Term::OpenKing, 0, (straight | diagonal) & !blockers);
        self.for_white(space, Term::Control.fineness()) + self.for_white(score, 1)
    }

    #[inline(always)]
    fn weigh_squares(&mut self, scores: &mut S::Scores, term: Term, place: usize, squares: S::Sets) {
        let counts = self.sides.count(squares, self.sides.number(0));
        self.weigh(scores, each!(|_| term.general().nth(place)), counts);
        self.trace.note_total(term, place, self.sides.numbers(counts));
    }

    #[inline(always)]
    fn weigh(&mut self, scores: &mut S::Scores, slots: ByColor<Slot>, numbers: S::Numbers) {
        if T::LISTENS {
            for color in Color::BOTH {
                self.trace.note(slots[color], color, self.sides.numbers(numbers)[color]);
            }
        }
        self.sides.weigh(scores, self.context.weights, slots, numbers);
    }

    #[inline(always)]
    fn for_white(&self, scores: S::Scores, fineness: i32) -> Phased {
        let scores = self.sides.scores(scores);
        scores[Color::White] / fineness - scores[Color::Black] / fineness
    }
}
