//! A pawn's moves as shifts of the set of all such pawns.

use super::geometry::{LONGEST_LEAP, delta};
use super::walks::Stride;
use crate::bits::Bits;
use crate::color::Color;
use crate::definition::betza::{Gait, Movement};
use crate::square::{Shape, Square};

/// One step that all pawns of a kind take at once, by a shift of their set.
pub(crate) struct Step<B> {
    pub delta: i32,
    pub origins: B,
}

#[derive(Default)]
pub(crate) struct PawnSteps<B> {
    pub moves: Vec<Step<B>>,
    pub captures: Vec<Step<B>>,
    /// Initial steps of two squares; `delta` is half of one.
    pub doubles: Vec<Step<B>>,
    /// Where the steps tell the whole story: not within a move of promotion.
    pub origins: B,
}

/// The shifts that make a pawn's moves, if shifts can make each of them exactly once.
pub(super) fn pawn_steps<B: Bits>(
    shape: &Shape,
    movements: &[Movement],
    color: Color,
    initial_from: B,
    zone: B,
) -> Option<PawnSteps<B>> {
    let mut steps = PawnSteps { origins: B::collect(shape.squares()), ..PawnSteps::default() };
    let (mut moving, mut capturing) = (Vec::new(), Vec::new());
    for movement in movements {
        for &offset in &movement.offsets {
            let stride = Stride::new(shape, offset, movement.gait);
            if offset.0.abs().max(offset.1.abs()) > LONGEST_LEAP {
                return None;
            }
            let arrives = |from: Square| stride.next[from.index()].is_some_and(|to| movement.ends_on(color, to));
            let origins = B::collect(shape.squares().filter(|&from| arrives(from) && movement.starts_on(color, from)));
            let delta = delta(shape, offset);
            steps.origins &= !(origins & zone.shifted(-delta));
            for (applies, seen) in [(movement.moves, &mut moving), (movement.captures, &mut capturing)] {
                if applies && seen.contains(&offset) {
                    return None;
                }
                seen.extend(applies.then_some(offset));
            }
            match (movement.gait, movement.range, movement.initial, &stride.lame_path[..]) {
                (Gait::Plain, 1, false, _) => {
                    steps.moves.extend(movement.moves.then_some(Step { delta, origins }));
                    steps.captures.extend(movement.captures.then_some(Step { delta, origins }));
                }
                (Gait::Lame, 1, true, &[half]) if !movement.captures && 2 * half == delta => {
                    steps.doubles.push(Step { delta: half, origins: origins & initial_from });
                }
                _ => return None,
            }
        }
    }
    Some(steps)
}
