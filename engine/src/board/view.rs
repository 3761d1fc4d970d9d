//! Where a piece can go, given what stands on the board.

use std::hint::cold_path;

use super::Terrain;
use crate::bits::Bits;
use crate::cpu::{Cpu, seldom};
use crate::square::Square;
use crate::tables::pieces::PieceTable;
use crate::tables::{Slides, Tables};

/// The squares that a piece reaches. Each set still has to be cut down to empty or enemy squares.
#[derive(Clone, Copy)]
pub(crate) struct Targets<B> {
    pub moves: B,
    pub initial_moves: B,
    pub captures: B,
}

/// The occupancy and terrain to judge attacks by, which may be those after a move not yet made.
#[derive(Clone, Copy)]
pub(crate) struct View<'a, B> {
    pub tables: &'a Tables<B>,
    pub terrain: &'a Terrain<B>,
    pub occupied: B,
}

impl<B: Bits> View<'_, B> {
    /// The squares where a slide ends.
    #[inline(always)]
    pub fn blockers(&self) -> B {
        self.occupied | self.terrain.water
    }

    /// Where a piece goes from a square. The result is exact within `wanted`.
    #[inline(always)]
    pub fn targets(
        &self,
        cpu: Cpu,
        piece: &PieceTable<B>,
        from: Square,
        moved: &B,
        wanted: B,
        with_moves: bool,
    ) -> Targets<B> {
        let (geometry, reach) = (&self.tables.geometry, &piece.reach[from.index()]);
        let mut targets = Targets { moves: reach.leap_move, initial_moves: B::EMPTY, captures: reach.leap_capture };
        if seldom(self.terrain.present) {
            let leaps = (targets.moves | targets.captures) & wanted;
            let allowed = self.terrain.allowed_leaps(geometry, from, leaps, self.occupied);
            targets.moves &= allowed;
            targets.captures &= allowed;
        }
        if seldom(piece.slides_straight || piece.slides_diagonally)
            && (with_moves || (reach.slide_capture & wanted).any())
        {
            let slides = Slides::new(geometry, cpu, self.blockers()).lines(piece, from);
            targets.moves |= slides & reach.slide_move;
            targets.captures |= slides & reach.slide_capture;
        }
        for walk in &piece.walks {
            cold_path();
            let movement = &walk.movement;
            let only_captures = !(piece.pawn || movement.moves && with_moves);
            let candidates = walk.span[from.index()] & if only_captures { wanted & self.occupied } else { wanted };
            if candidates.is_empty() || movement.initial && (!piece.initial_from.has(from) || moved.has(from)) {
                continue;
            }
            let reached = self.walks_among(cpu, walk, from, candidates);
            if movement.captures {
                targets.captures |= reached;
            }
            match (movement.moves, movement.initial) {
                (true, true) => targets.initial_moves |= reached,
                (true, false) => targets.moves |= reached,
                (false, _) => {}
            }
        }
        targets
    }
}
