//! A position as a network's trainer needs it.

use std::cell::RefCell;

use super::accumulator::{Accumulator, Context};
use super::compiled::Compiled;
use super::evaluator::Evaluator;
use super::network::{Network, Signals};
use super::pawns::Structure;
use super::scorer::{Scorer, Workspace};
use super::terms::Untraced;
use super::weights::Weights;
use crate::bits::Bits;
use crate::color::ByColor;
use crate::cpu::Cpu;
use crate::piece::Piece;
use crate::position::{Position, State};
use crate::width::at_width;

/// The inputs of a network for one position, with what the terms make of it.
pub struct Observation {
    /// The terms' score, for the side to move.
    pub score: i32,
    /// The share of the network's output that would reach the score. Drawish endings take less than all.
    pub damping: f64,
    /// The number of the square that each side sees the board from.
    pub kings: ByColor<usize>,
    /// What each side does to the other.
    pub signals: ByColor<[i8; Network::SIGNALS]>,
    /// Each man with its [place](super::network::Cells).
    pub men: Vec<(Piece, usize)>,
}

/// Looks at positions of one game.
pub struct Observer(Compiled);

impl Observer {
    /// Any network among the weights is ignored.
    pub fn new(weights: &Weights) -> Observer {
        let mut compiled = Compiled::new(&weights.with_network(None));
        compiled.survey_everything();
        Observer(compiled)
    }

    /// The position must be of the game that the weights are for.
    pub fn observe(&self, position: &Position) -> Observation {
        at_width!(&position.state, |State { board, tables }| {
            let (context, mut signals) = (Context { board, tables, weights: &self.0 }, Signals::default());
            let (sums, structure) = (Accumulator::fresh(&context), Structure::of(&context, &mut Untraced));
            let sum = context.sum_of_terms(Cpu::PORTABLE, &sums, &structure, &mut Default::default(), &mut signals);
            let (score, damping) = context.damped(&sums, sum);
            let mut men: Vec<_> = board.occupied().squares().map(|square| (board.at(square), square.index())).collect();
            for piece in tables.definition.all_pieces() {
                men.extend(std::iter::repeat_n((piece, tables.definition.shape.frame()), board.hands[piece].into()));
            }
            Observation {
                score: score * board.turn.sign(),
                damping,
                kings: ByColor::from_fn(|color| board.kings[color].index()),
                signals: ByColor::from_fn(|color| std::array::from_fn(|signal| signals.of(color, signal))),
                men,
            }
        })
    }
}

/// The engine's own score of a position for the side to move, with no search.
pub fn score_of(weights: &Weights) -> impl Fn(&Position) -> i32 + use<> {
    let (compiled, workspace) = (Compiled::new(weights), RefCell::new(Workspace::new()));
    move |position| {
        at_width!(&position.state, |State { board, tables }| {
            let workspace = &mut workspace.borrow_mut();
            let mut scorer = Scorer::new(tables, &compiled, workspace);
            scorer.start(board);
            scorer.score(board)
        })
    }
}
