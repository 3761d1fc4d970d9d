//! Turning a lead into a win, and knowing when it cannot be done.

use super::accumulator::{Accumulator, Context};
use crate::Color;
use crate::bits::Bits;
use crate::cpu::tuned;

/// A lead in pieces below this seldom wins without pawns.
const WINNING_LEAD: i32 = 420;

/// Adjusts the `lead` of the `strong` side, which is not negative.
#[inline(always)]
pub(super) fn adjusted<B: Bits>(context: &Context<'_, B>, sums: &Accumulator, strong: Color, mut lead: i32) -> i32 {
    let Context { board, tables, weights } = *context;
    if board.terrain.present && board.terrain.forts.has(board.kings[!strong]) {
        lead -= lead.min(1200) * steps_to_raze(context, strong) / 96;
    }
    if weights.has_hands || 6 * sums.phase[!strong] > weights.full_phase {
        return lead;
    }
    let (ours, theirs) = (board.side(strong), board.side(!strong));
    let has_pawns = (ours & board.of_kinds(&tables.pawn_kinds)).any() || board.held_kinds[strong] != 0;
    if !has_pawns && tables.checkmate {
        let pieces = ours & !board.of_kind(tables.king);
        if pieces.count() <= 1 && pieces.squares().all(|square| weights.kinds[board.at(square).kind()].minor) {
            return lead / 32;
        }
        if theirs.count() > 1 && sums.phase[strong] - sums.phase[!strong] < WINNING_LEAD {
            return lead / 4;
        }
    }
    if sums.phase[strong] > sums.phase[!strong] {
        lead += lead.min(400) * hunt(context, strong) / 400;
    }
    lead
}

/// How far the nearest engineer is from the enemy king, up to 32.
fn steps_to_raze<B: Bits>(context: &Context<'_, B>, strong: Color) -> i32 {
    let Context { board, tables, .. } = *context;
    let engineers = board.of_kinds(&tables.engineer_kinds) & board.side(strong);
    engineers.squares().map(|from| 4 + tables.geometry.distance(from, board.kings[!strong]) as i32).min().unwrap_or(32)
}

/// A bonus for driving the enemy king to a corner, coming close, and fencing it in.
fn hunt<B: Bits>(context: &Context<'_, B>, strong: Color) -> i32 {
    let Context { board, tables, weights } = *context;
    let (shape, geometry) = (&tables.definition.shape, &tables.geometry);
    tuned!(tables.cpu, {
        let (hunter, prey) = (board.kings[strong], board.kings[!strong]);
        let (dx, dy) = shape.offset(hunter, prey);
        let closeness = (shape.files() + shape.ranks()) as i32 - dx.abs() - dy.abs();
        let bonus = 4 * i32::from(weights.eccentricity[prey]) + 6 * closeness;
        if board.side(!strong).count() > 1 || board.side(strong).count() > 5 {
            return bonus;
        }
        let view = board.view(tables, board.side(strong));
        let mut open = geometry.board;
        for from in board.side(strong).squares() {
            open &= !view.targets(&tables.pieces[board.at(from)], from, &board.moved, B::ALL, true).captures;
        }
        let (mut room, mut frontier) = (B::only(prey), B::only(prey));
        while frontier.any() {
            let mut next = B::EMPTY;
            for square in frontier.squares() {
                next |= geometry.around[square].king_steps;
            }
            frontier = next & open & !room;
            room |= frontier;
        }
        // The root makes each square count for more as the room shrinks.
        let side = |squares: u32| (1600 * squares).isqrt() as i32;
        2 * bonus + side(geometry.board.count()) - side(room.count())
    })
}
