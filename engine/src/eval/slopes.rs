//! The evaluation as a function of its weights, for tuning.

use super::accumulator::{Accumulator, Context};
use super::compiled::{Compiled, Proximity, placement_slots};
use super::pawns::Structure;
use super::phased::Phased;
use super::terms::{Description, Length, Slot, Term, Trace, terms_of};
use super::weights_file::LARGEST_WEIGHT;
use super::{PHASES, Weights};
use crate::bits::Bits;
use crate::color::Color;
use crate::cpu::Cpu;
use crate::definition::spec::Hands;
use crate::piece::Kind;
use crate::position::{Position, State};
use crate::rules::Rules;
use crate::width::at_width;

/// How often each slot counts, for White.
struct Counts(Vec<i32>);

impl Trace for Counts {
    const LISTENS: bool = true;

    fn note(&mut self, slot: Slot, color: Color, count: i32) {
        self.0[slot.index()] += color.sign() * count;
    }
}

/// One number among the weights.
pub(super) struct Coefficient {
    pub slot: Slot,
    pub term: &'static Description,
    /// None for a term of the game as a whole.
    pub kind: Option<Kind>,
    /// Its place among the weights that the term has for that kind.
    pub place: usize,
    pub is_endgame: bool,
}

impl Coefficient {
    pub fn read(&self, weights: &Weights) -> i32 {
        let weight = weights.terms[self.slot];
        if self.is_endgame { weight.end() } else { weight.middle() }
    }
}

/// Every number among a game's weights.
pub(super) fn coefficients(rules: &Rules) -> Vec<Coefficient> {
    let mut coefficients = Vec::new();
    for kind in [None].into_iter().chain(rules.kinds().map(Some)) {
        for (term, slots) in terms_of(rules, kind) {
            let phases: &[bool] = if term.length == Length::Flat { &[false] } else { &[false, true] };
            for (place, slot) in slots.into_iter().enumerate() {
                coefficients.extend(phases.iter().map(|&is_endgame| Coefficient {
                    slot,
                    term,
                    kind,
                    place,
                    is_endgame,
                }));
            }
        }
    }
    coefficients
}

impl Weights {
    pub(super) fn with_numbers(&self, coefficients: &[Coefficient], numbers: impl IntoIterator<Item = i32>) -> Weights {
        let mut weights = self.clone();
        for (coefficient, number) in coefficients.iter().zip(numbers) {
            let weight = &mut weights.terms[coefficient.slot];
            let number = number.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
            *weight = match coefficient.is_endgame {
                true => Phased::new(weight.middle(), number),
                false => Phased::new(number, weight.end()),
            };
        }
        weights
    }
}

/// Weights as a list of numbers, and how each number moves the evaluation of a position.
///
/// The length and order of the list may differ between releases; a weights file is the form to keep.
pub struct Slopes {
    weights: Weights,
    compiled: Compiled,
    coefficients: Vec<Coefficient>,
    counts: Counts,
}

impl Slopes {
    /// The slopes at these weights, without any network that they have.
    pub fn new(weights: &Weights) -> Slopes {
        let weights = &weights.with_network(None);
        let coefficients = coefficients(&weights.rules);
        let counts = Counts(vec![0; Slot::COUNT]);
        Slopes { weights: weights.clone(), compiled: Compiled::new(weights), coefficients, counts }
    }

    /// Each number, with how far tuning may be expected to move it.
    pub fn numbers(&self) -> Vec<(i32, i32)> {
        self.coefficients.iter().map(|coefficient| (coefficient.read(&self.weights), coefficient.term.spread)).collect()
    }

    /// The weights with these numbers in place of [`Slopes::numbers`].
    pub fn weights_with(&self, numbers: impl IntoIterator<Item = i32>) -> Weights {
        self.weights.with_numbers(&self.coefficients, numbers)
    }

    /// White's score in a position of this game. `slopes` gets the place of each number that moves it,
    /// in order, with the centipawns that one more would add.
    pub fn at(&mut self, position: &Position, slopes: &mut Vec<(usize, f64)>) -> i32 {
        self.counts.0.fill(0);
        let (score, middlegame, damping) = at_width!(&position.state, |State { board, tables }| {
            let context = Context { board, tables, weights: &self.compiled };
            let sums = Accumulator::fresh(&context);
            count_incremental_terms(&context, &mut self.counts);
            let structure = Structure::of(&context, &mut self.counts);
            let sum = context.sum_of_terms(Cpu::PORTABLE, &sums, &structure, &mut Default::default(), &mut self.counts);
            // The endgame's exceptions scale a lead, and every slope with it.
            let (score, damping) = context.damped(&sums, sum);
            (score, f64::from(context.phase(&sums)) / f64::from(PHASES), damping)
        });
        slopes.clear();
        for (place, Coefficient { slot, term, is_endgame, .. }) in self.coefficients.iter().enumerate() {
            let share = match (term.length, is_endgame) {
                (Length::Flat, _) => 1.0,
                (_, true) => 1.0 - middlegame,
                (_, false) => middlegame,
            };
            let count = self.counts.0[slot.index()];
            if count != 0 && share != 0.0 {
                slopes.push((place, f64::from(count) * share * damping / f64::from(term.fineness)));
            }
        }
        score
    }
}

/// The terms that the search takes from its tables.
fn count_incremental_terms<B: Bits>(context: &Context<'_, B>, counts: &mut Counts) {
    let Context { board, tables, .. } = *context;
    let (shape, handed_over) = (&tables.definition.shape, i32::from(tables.hands == Hands::Partner));
    for square in board.occupied().squares() {
        let piece = board.at(square);
        let (kind, color) = (piece.kind(), piece.color());
        placement_slots(shape, piece, square).into_iter().for_each(|slot| counts.note(slot, color, 1));
        counts.note(Term::Value.of(kind), color, 1);
        counts.note(Term::InHand.of(kind), color, handed_over);
        for (proximity, king) in [(Proximity::ENEMY, board.kings[!color]), (Proximity::OWN, board.kings[color])] {
            let (near, count) = proximity.at(shape, kind, tables.geometry.distance(square, king));
            near.into_iter().for_each(|slot| counts.note(slot, color, 1));
            counts.note(proximity.linear.of(kind), color, count);
        }
    }
    for piece in tables.definition.all_pieces() {
        counts.note(Term::InHand.of(piece.kind()), piece.color(), (1 + handed_over) * i32::from(board.hands[piece]));
    }
}
