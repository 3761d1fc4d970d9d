//! A position that has not been checked.

use crate::piece::ByPiece;
use crate::{Color, Piece, Rules, Square};

/// An arrangement of pieces that may be edited freely.
/// [`Position::from_setup`](crate::Position::from_setup) checks it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Setup {
    pub(crate) cells: Vec<Option<Piece>>,
    pub(crate) hands: ByPiece<u8>,
    pub(crate) turn: Color,
    pub(crate) rights: u8,
    pub(crate) en_passant: Option<Square>,
    pub(crate) clock: u16,
    pub(crate) move_number: u32,
    pub(crate) promoted: Vec<Square>,
    pub(crate) moved: Vec<Square>,
    pub(crate) forts: Vec<Square>,
    pub(crate) river: Vec<Square>,
    pub(crate) bridges: Vec<Square>,
}

impl Setup {
    /// The piece on a square.
    pub fn piece_at(&self, square: Square) -> Option<Piece> {
        self.cells[square.index()]
    }

    /// Every piece on the board, from a1 on.
    pub fn pieces(&self) -> impl Iterator<Item = (Square, Piece)> + '_ {
        self.cells.iter().enumerate().filter_map(|(index, &cell)| Some((Square(index as u16), cell?)))
    }

    /// Changes what stands on a square. Rights and marks that belonged to the old piece lapse,
    /// and so does any capture en passant.
    pub fn set_piece(&mut self, rules: &Rules, square: Square, piece: Option<Piece>) {
        if std::mem::replace(&mut self.cells[square.index()], piece) == piece {
            return;
        }
        self.en_passant = None;
        self.promoted.retain(|&marked| marked != square);
        self.moved.retain(|&marked| marked != square);
        for right in 0..4 {
            if rules.castling_squares(right).is_some_and(|(king, rook)| square == king || square == rook) {
                self.rights &= !(1 << right);
            }
        }
    }

    /// How many of a piece its side holds in hand.
    pub fn in_hand(&self, piece: Piece) -> usize {
        usize::from(self.hands[piece])
    }

    /// Puts one more of a piece into its side's hand.
    pub fn add_to_hand(&mut self, piece: Piece) {
        self.hands[piece] = self.hands[piece].saturating_add(1);
    }

    /// Gives the move to a side, with the move counts back at their start.
    pub fn restart(&mut self, turn: Color) {
        (self.turn, self.en_passant, self.clock, self.move_number) = (turn, None, 0, 1);
    }

    /// The squares with a fort.
    pub fn forts(&self) -> &[Square] {
        &self.forts
    }

    /// The squares of the river, bridged or not.
    pub fn river(&self) -> &[Square] {
        &self.river
    }

    /// The river squares with a bridge.
    pub fn bridges(&self) -> &[Square] {
        &self.bridges
    }
}
