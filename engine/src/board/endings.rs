//! Facts about material and mate that decide how a game ends.

use super::Board;
use crate::bits::Bits;
use crate::moves::Action;
use crate::rules::spec::{Hands, Stalemate};
use crate::tables::Tables;
use crate::{Color, Kind, Move};

impl<B: Bits> Board<B> {
    #[inline(always)]
    pub fn has_pair(&self, tables: &Tables<B>, bishop: Kind, color: Color) -> bool {
        let bishops = self.of_kind(bishop) & self.side(color);
        (bishops & tables.geometry.dark).any() && (bishops & !tables.geometry.dark).any()
    }

    /// In bughouse, whether a piece from the partner could answer the check.
    pub fn may_wait_for_a_drop(&self, tables: &Tables<B>) -> bool {
        tables.hands == Hands::Partner
            && (self.threats(tables).allowed & tables.geometry.board & !self.occupied())
                .squares()
                .any(|square| self.is_safe(tables, Move::new(Action::Drop, square, square)))
    }

    /// Whether no sequence of moves could end in a win: bare kings, a lone knight, or bishops of one colour.
    pub fn has_insufficient_material(&self, tables: &Tables<B>) -> bool {
        let definition = &tables.definition;
        let others = self.occupied() & !self.of_kind(tables.king);
        let kinds = || others.squares().map(|square| definition.of(self.at(square).kind()));
        let one_colour = (others & tables.geometry.dark).is_empty() || (others & !tables.geometry.dark).is_empty();
        let cannot_mate = one_colour
            && (kinds().all(|kind| kind.is_bishop()) || others.count() == 1 && kinds().all(|kind| kind.is_knight()));
        // Those facts hold on a whole rectangle; holes and narrow boards give a king less room.
        let shape = &definition.shape;
        let roomy =
            || shape.files() > 2 && shape.ranks() > 2 && tables.geometry.board.count() as usize == shape.frame();
        cannot_mate
            && tables.checkmate
            && !self.terrain.present
            && definition.spec.stalemate == Stalemate::Draw
            && (tables.hands == Hands::None || others.is_empty() && tables.hands != Hands::Partner)
            && Color::BOTH.iter().all(|&color| self.held_kinds[color] == 0)
            && definition.of(tables.king).steps_like_a_king()
            && (others.is_empty() || roomy())
    }
}
