//! Tells calm positions from those where material hangs.

use pawnbroker_engine::{Color, Move, Position, Rules, Searcher, Weights};
use rand::seq::SliceRandom;

use crate::random::Random;

/// Judges exchanges by the derived values, so that what it lets through does not depend on any tuning.
pub(crate) fn neutral_judge(rules: &Rules) -> Searcher {
    Searcher::for_budget(rules, 1).with_weights(&Weights::derived(rules))
}

/// Whether the side to move is in check or wins material by a capture or promotion.
fn is_sharp(position: &Position, judge: &Searcher) -> bool {
    let wins = |mv| position.is_noisy(mv) && judge.exchange_reaches(position, mv, 1);
    position.king_is_attacked() || position.legal_moves().into_iter().any(wins)
}

/// The same array with `turn` to move, if that is legal.
pub(crate) fn with_turn(position: &Position, turn: Color) -> Option<Position> {
    let mut setup = position.to_setup();
    setup.restart(turn);
    Position::from_setup(position.rules(), &setup).ok()
}

/// Whether nothing hangs, whoever is to move.
pub(crate) fn is_calm(position: &Position, judge: &Searcher) -> bool {
    !is_sharp(position, judge) && with_turn(position, !position.turn()).is_some_and(|other| !is_sharp(&other, judge))
}

/// Whether a move is a plain one by a piece other than the king, and leaves nothing hanging on either side.
pub(crate) fn keeps_calm(position: &Position, mv: Move, judge: &Searcher) -> bool {
    let by_king = position.piece_at(mv.from()).is_some_and(|piece| piece.kind() == position.rules().king());
    if by_king || !position.is_ordinary(mv) || position.is_noisy(mv) {
        return false;
    }
    let mut after = position.clone();
    after.play(mv);
    is_calm(&after, judge)
}

/// A random move that keeps the position calm; none if it is not calm now, for then the move matters.
pub(crate) fn random_move(position: &Position, judge: &Searcher, random: &mut Random) -> Option<Move> {
    if is_sharp(position, judge) {
        return None;
    }
    let mut moves = position.legal_moves();
    // The generator's order is not part of what a seed promises.
    moves.sort_unstable();
    moves.shuffle(random);
    moves.into_iter().find(|&mv| keeps_calm(position, mv, judge))
}
