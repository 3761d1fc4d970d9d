//! Where a piece can go, and which pieces attack a square.

use super::{Board, Terrain};
use crate::bits::Bits;
use crate::cpu::tuned;
use crate::rules::betza::Gait;
use crate::tables::Tables;
use crate::tables::classes::Class;
use crate::tables::pieces::{PieceTable, Stride, Walk};
use crate::{Color, Move, Piece, Square};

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

    #[inline(always)]
    fn stride(&self, stride: &Stride, from: Square, blockers: &B) -> Option<Square> {
        let to = stride.next[from.index()]?;
        for &delta in &stride.lame_path {
            if blockers.has(from.plus(delta)) {
                return None;
            }
        }
        self.terrain.allows_leap(&self.tables.geometry, from, to, &self.occupied).then_some(to)
    }

    #[inline(always)]
    fn line_attacks(&self, diagonal: bool, from: Square, blockers: B) -> B {
        let geometry = &self.tables.geometry;
        if diagonal { geometry.bishop_attacks(from, blockers) } else { geometry.rook_attacks(from, blockers) }
    }

    /// Every square that a walk can end on, whatever stands there.
    #[inline(always)]
    fn walk(&self, walk: &Walk<B>, from: Square) -> B {
        let (blockers, gait) = (self.blockers(), walk.movement.gait);
        let screens = self.occupied & !self.terrain.forts & !self.terrain.water;
        let mut reached = B::EMPTY;
        if gait == Gait::Hop && walk.on_lines {
            let before = self.line_attacks(walk.diagonal, from, blockers);
            return self.line_attacks(walk.diagonal, from, blockers ^ (before & screens))
                & !before
                & walk.span[from.index()];
        }
        for stride in &walk.strides {
            let mut square = from;
            let mut may_land = matches!(gait, Gait::Plain | Gait::Lame);
            for _ in 0..walk.movement.range {
                let Some(next) = self.stride(stride, square, &blockers) else { break };
                square = next;
                if may_land {
                    reached |= B::only(square);
                    if gait == Gait::Grasshop || blockers.has(square) {
                        break;
                    }
                } else if gait == Gait::TwoLeg {
                    reached |= self.second_legs(walk, stride, square, &blockers);
                } else if screens.has(square) {
                    may_land = true;
                } else if blockers.has(square) {
                    break;
                }
            }
        }
        reached
    }

    #[inline(always)]
    fn second_legs(&self, walk: &Walk<B>, first: &Stride, halt: Square, blockers: &B) -> B {
        let mut reached = B::EMPTY;
        if blockers.has(halt) {
            return reached;
        }
        for second in &walk.strides {
            if second.offset != (-first.offset.0, -first.offset.1)
                && let Some(to) = self.stride(second, halt, blockers)
            {
                reached |= B::only(to);
            }
        }
        reached
    }

    /// Where a piece goes from a square. The result is exact within `wanted`.
    #[inline(always)]
    pub fn targets(&self, piece: &PieceTable<B>, from: Square, moved: &B, wanted: B, with_moves: bool) -> Targets<B> {
        let (geometry, reach) = (&self.tables.geometry, &piece.reach[from.index()]);
        let mut targets = Targets { moves: reach.leap_move, initial_moves: B::EMPTY, captures: reach.leap_capture };
        if self.terrain.present {
            let leaps = (targets.moves | targets.captures) & wanted;
            let allowed = self.terrain.allowed_leaps(geometry, from, leaps, self.occupied);
            targets.moves &= allowed;
            targets.captures &= allowed;
        }
        if (piece.slides_straight || piece.slides_diagonally) && (with_moves || (reach.slide_capture & wanted).any()) {
            let mut slides = B::EMPTY;
            if piece.slides_straight {
                slides = geometry.rook_attacks(from, self.blockers());
            }
            if piece.slides_diagonally {
                slides |= geometry.bishop_attacks(from, self.blockers());
            }
            targets.moves |= slides & reach.slide_move;
            targets.captures |= slides & reach.slide_capture;
        }
        for walk in &piece.walks {
            let movement = &walk.movement;
            let useful = if movement.moves && with_moves { wanted } else { wanted & self.occupied };
            if movement.initial && (!piece.initial_from.has(from) || moved.has(from))
                || (walk.span[from.index()] & if piece.pawn { wanted } else { useful }).is_empty()
            {
                continue;
            }
            let reached = self.walk(walk, from);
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

impl<B: Bits> Board<B> {
    #[inline(always)]
    pub(crate) fn view<'a>(&'a self, tables: &'a Tables<B>, occupied: B) -> View<'a, B> {
        View { tables, terrain: &self.terrain, occupied }
    }

    /// Whether the piece on `from` could capture on `to`, by its own tables.
    #[inline(always)]
    pub(crate) fn attacks(&self, view: &View<'_, B>, from: Square, to: Square) -> bool {
        let piece = &view.tables.pieces[self.at(from)];
        piece.reach[from.index()].any_capture.has(to) && self.attacks_in_reach(view, piece, from, to)
    }

    /// Whether `mover` will itself attack the enemy king after its move.
    #[inline(always)]
    pub(crate) fn gives_direct_check(&self, tables: &Tables<B>, mover: Piece, mv: Move) -> bool {
        let (piece, king) = (&tables.pieces[mover], self.kings[!self.turn]);
        piece.reach[mv.to().index()].any_capture.has(king)
            && self.attacks_in_reach(&self.view(tables, self.occupied()), piece, mv.to(), king)
    }

    #[inline(always)]
    fn attacks_in_reach(&self, view: &View<'_, B>, piece: &PieceTable<B>, from: Square, to: Square) -> bool {
        let (geometry, reach) = (&view.tables.geometry, &piece.reach[from.index()]);
        if reach.leap_capture.has(to) && view.terrain.allows_leap(geometry, from, to, &view.occupied)
            || reach.slide_capture.has(to) && (geometry.between(from, to) & view.blockers()).is_empty()
        {
            return true;
        }
        !piece.walks.is_empty() && self.walks_to(view, piece, from, to)
    }

    fn walks_to(&self, view: &View<'_, B>, piece: &PieceTable<B>, from: Square, to: Square) -> bool {
        tuned!(view.tables.cpu, {
            let unmoved = piece.initial_from.has(from) && !self.moved.has(from);
            for walk in &piece.walks {
                let applies = walk.movement.captures && (unmoved || !walk.movement.initial);
                if applies && walk.span[from.index()].has(to) && view.walk(walk, from).has(to) {
                    return true;
                }
            }
            false
        })
    }

    /// Pieces of the knight, king-step and pawn classes that attack a square.
    #[inline(always)]
    pub(crate) fn leaping_attackers(&self, view: &View<'_, B>, square: Square, by: Color, among: B) -> B {
        let geometry = &view.tables.geometry;
        let around = &geometry.around[square];
        let leapers = around.knight_leaps & self.class(Class::Knight)
            | around.king_steps & self.class(Class::KingStep)
            | around.pawn_attackers[by] & self.class(Class::Pawn);
        view.terrain.allowed_leaps(geometry, square, leapers & among, view.occupied)
    }

    /// Pieces of the rook and bishop classes that attack a square.
    #[inline(always)]
    pub(crate) fn sliding_attackers(&self, view: &View<'_, B>, square: Square, among: B) -> B {
        let mut attackers = B::EMPTY;
        for sniper in (self.snipers(view.tables, square) & among).squares() {
            if (view.tables.geometry.between(square, sniper) & view.blockers()).is_empty() {
                attackers |= B::only(sniper);
            }
        }
        attackers
    }

    /// Pieces of the rook and bishop classes that would attack a square of an empty board.
    #[inline(always)]
    pub(crate) fn snipers(&self, tables: &Tables<B>, square: Square) -> B {
        let around = &tables.geometry.around[square];
        around.rook_lines & self.class(Class::Rook) | around.bishop_lines & self.class(Class::Bishop)
    }

    #[inline(always)]
    pub(crate) fn irregular_candidates(&self, tables: &Tables<B>, square: Square, by: Color, among: B) -> B {
        tables.irregular_zone[by][square] & self.class(Class::Irregular) & among
    }

    /// Those of `by`'s pieces `among` that could capture on a square, were no fort there.
    #[inline(always)]
    pub(crate) fn attackers(&self, view: &View<'_, B>, square: Square, by: Color, among: B) -> B {
        let mut attackers =
            self.leaping_attackers(view, square, by, among) | self.sliding_attackers(view, square, among);
        if view.tables.has_irregular_attacks {
            for from in self.irregular_candidates(view.tables, square, by, among).squares() {
                if self.attacks(view, from, square) {
                    attackers |= B::only(from);
                }
            }
        }
        attackers
    }

    /// Whether one of `by`'s pieces `among` could capture a unit on the square.
    #[inline(always)]
    pub(crate) fn is_attacked(&self, view: &View<'_, B>, square: Square, by: Color, among: B) -> bool {
        !(view.terrain.present && view.terrain.forts.has(square)) && self.attackers(view, square, by, among).any()
    }

    /// Whether the other side could capture `color`'s king.
    pub(crate) fn king_is_attacked(&self, tables: &Tables<B>, color: Color) -> bool {
        let view = self.view(tables, self.occupied());
        self.has_king(tables, color) && self.is_attacked(&view, self.kings[color], !color, self.side(!color))
    }
}
