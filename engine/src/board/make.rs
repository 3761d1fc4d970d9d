//! Making and unmaking moves.

use super::{Board, EnPassant};
use crate::bits::Bits;
use crate::cpu::seldom;
use crate::moves::Action;
use crate::rules::definition::Castling;
use crate::rules::spec::Hands;
use crate::tables::Tables;
use crate::{Move, Piece, Square};

/// The marks that stood on the squares of a move.
#[derive(Clone, Copy, Default)]
struct Marks {
    promoted: bool,
    moved: bool,
}

/// What [`Board::unmake`] needs, which also tells the evaluation what changed.
#[derive(Clone, Copy)]
pub(crate) struct Undo {
    key: u64,
    en_passant: Option<EnPassant>,
    clock: u16,
    rights: u8,
    origin_marks: Marks,
    victim_marks: Marks,
    pub mover: Piece,
    pub victim: Piece,
    pub victim_square: Square,
}

impl Undo {
    /// The victim as it enters a hand: demoted, and of the other colour.
    #[inline(always)]
    pub fn victim_in_hand<B>(&self, tables: &Tables<B>) -> Piece {
        let demoted = tables.definition.demoted.filter(|_| self.victim_marks.promoted);
        demoted.unwrap_or(self.victim.kind()).of(!self.victim.color())
    }
}

impl<B: Bits> Board<B> {
    /// Hands the turn to the other side without a move.
    #[inline(always)]
    pub fn pass(&mut self, tables: &Tables<B>) -> Undo {
        let undo = Undo {
            key: self.key,
            en_passant: self.en_passant,
            clock: self.clock,
            rights: self.rights,
            origin_marks: Marks::default(),
            victim_marks: Marks::default(),
            mover: Piece::NONE,
            victim: Piece::NONE,
            victim_square: Square::default(),
        };
        if let Some(en_passant) = self.en_passant.take() {
            self.key ^= tables.zobrist.squares[en_passant.target].en_passant;
        }
        self.key ^= tables.zobrist.black_to_move;
        self.clock = self.clock.saturating_add(1);
        self.turn = !self.turn;
        undo
    }

    #[inline(always)]
    pub fn unpass(&mut self, undo: &Undo) {
        self.key = undo.key;
        self.en_passant = undo.en_passant;
        self.clock = undo.clock;
        self.rights = undo.rights;
        self.turn = !self.turn;
    }

    #[inline(always)]
    pub fn make(&mut self, tables: &Tables<B>, mv: Move) -> Undo {
        let (us, from, to, zobrist) = (self.turn, mv.from(), mv.to(), &tables.zobrist);
        let mut undo = self.pass(tables);
        let mut placed = self.at(from);
        (undo.mover, undo.victim, undo.victim_square) = (placed, self.at(to), to);
        if !mv.is_ordinary() {
            placed = mv.placed().map_or(placed, |kind| kind.of(us));
            match (mv.action(), undo.en_passant) {
                (Action::Plain | Action::Initial, _) => {}
                (Action::EnPassant, Some(EnPassant { victim, .. })) => {
                    (undo.victim, undo.victim_square) = (self.at(victim), victim);
                }
                _ => {
                    (undo.mover, undo.victim) = (placed, Piece::NONE);
                    self.make_special(tables, mv, placed);
                    return undo;
                }
            }
        }
        if seldom(tables.has_marks) {
            undo.victim_marks = self.set_marks(tables, undo.victim_square, Marks::default());
            undo.origin_marks = self.set_marks(tables, from, Marks::default());
            let promoted = undo.origin_marks.promoted || placed != undo.mover && tables.definition.demoted.is_some();
            self.set_marks(tables, to, Marks { promoted, moved: tables.pieces[placed].spent_on.has(to) });
        }
        if undo.victim != Piece::NONE {
            self.take(tables, undo.victim, undo.victim_square);
            self.key ^= zobrist.piece(undo.victim, undo.victim_square);
            self.clock = 0;
            if seldom(tables.hands == Hands::Captor) && undo.victim.kind() != tables.king {
                self.change_hand(tables, undo.victim_in_hand(tables), 1);
            }
        }
        self.take(tables, undo.mover, from);
        self.put(tables, placed, to);
        self.key ^= zobrist.piece(undo.mover, from) ^ zobrist.piece(placed, to);
        self.clock = if tables.pieces[undo.mover].pawn { 0 } else { self.clock };
        self.kings[us] = if placed.kind() == tables.king { to } else { self.kings[us] };
        if self.rights != 0 {
            self.lose_rights(tables, tables.rights_lost[from] | tables.rights_lost[to]);
        }
        if seldom(mv.razes_origin()) {
            self.work(tables, Action::Raze, from);
        }
        if mv.action() == Action::Initial && tables.definition.spec.en_passant {
            self.offer_en_passant(tables, from, to);
        }
        undo
    }

    #[inline(always)]
    pub fn unmake(&mut self, tables: &Tables<B>, mv: Move, undo: &Undo) {
        let (us, from, to) = (!self.turn, mv.from(), mv.to());
        if !mv.is_ordinary() && !matches!(mv.action(), Action::Plain | Action::Initial | Action::EnPassant) {
            self.unmake_special(tables, mv);
            return self.unpass(undo);
        }
        if seldom(mv.razes_origin()) {
            self.work(tables, Action::Fort, from);
        }
        self.take(tables, self.at(to), to);
        self.put(tables, undo.mover, from);
        self.kings[us] = if undo.mover.kind() == tables.king { from } else { self.kings[us] };
        if undo.victim != Piece::NONE {
            self.put(tables, undo.victim, undo.victim_square);
            if seldom(tables.hands == Hands::Captor) && undo.victim.kind() != tables.king {
                self.change_hand(tables, undo.victim_in_hand(tables), -1);
            }
        }
        if seldom(tables.has_marks) {
            self.set_marks(tables, to, Marks::default());
            self.set_marks(tables, from, undo.origin_marks);
            self.set_marks(tables, undo.victim_square, undo.victim_marks);
        }
        self.unpass(undo);
    }

    /// Drops, castling and terrain work. The turn has already passed.
    #[inline(always)]
    fn make_special(&mut self, tables: &Tables<B>, mv: Move, dropped: Piece) {
        let to = mv.to();
        match mv.action() {
            Action::Drop => {
                self.change_hand(tables, dropped, -1);
                self.put(tables, dropped, to);
                self.key ^= tables.zobrist.piece(dropped, to);
                self.clock = if tables.pieces[dropped].pawn { 0 } else { self.clock };
                self.mark_if_spent(tables, dropped, to);
            }
            Action::Castle => self.castle(tables, tables.castling(mv)),
            work => self.work(tables, work, to),
        }
    }

    #[inline(always)]
    fn unmake_special(&mut self, tables: &Tables<B>, mv: Move) {
        let to = mv.to();
        match mv.action() {
            Action::Drop => {
                let dropped = self.at(to);
                self.take(tables, dropped, to);
                self.change_hand(tables, dropped, 1);
                self.set_marks(tables, to, Marks::default());
            }
            Action::Castle => self.uncastle(tables, tables.castling(mv)),
            work => self.work(tables, work, to),
        }
    }

    #[inline(never)]
    fn castle(&mut self, tables: &Tables<B>, castling: Castling) {
        let Castling { king_from, king_to, rook, rook_from, rook_to } = castling;
        let king = self.at(king_from);
        self.take(tables, king, king_from);
        self.take(tables, rook, rook_from);
        for (piece, from, to) in [(king, king_from, king_to), (rook, rook_from, rook_to)] {
            self.put(tables, piece, to);
            self.key ^= tables.zobrist.piece(piece, from) ^ tables.zobrist.piece(piece, to);
            self.mark_if_spent(tables, piece, to);
        }
        self.kings[king.color()] = king_to;
        self.lose_rights(tables, tables.rights_lost[king_from]);
    }

    /// Pieces with a castling right carry no marks, so there are none to put back.
    #[inline(never)]
    fn uncastle(&mut self, tables: &Tables<B>, castling: Castling) {
        let Castling { king_from, king_to, rook, rook_from, rook_to } = castling;
        let king = self.at(king_to);
        for (piece, square) in [(king, king_to), (rook, rook_to)] {
            self.take(tables, piece, square);
            self.set_marks(tables, square, Marks::default());
        }
        self.put(tables, king, king_from);
        self.put(tables, rook, rook_from);
        self.kings[king.color()] = king_from;
    }

    #[inline(never)]
    fn work(&mut self, tables: &Tables<B>, work: Action, square: Square) {
        self.terrain = self.terrain.after(&tables.geometry, work, square);
        let keys = &tables.zobrist.squares[square];
        self.key ^= if matches!(work, Action::Fort | Action::Raze) { keys.fort } else { keys.water };
    }

    #[inline(always)]
    fn lose_rights(&mut self, tables: &Tables<B>, lost: u8) {
        let keys = &tables.zobrist.rights;
        self.key ^= keys[usize::from(self.rights) % 16] ^ keys[usize::from(self.rights & !lost) % 16];
        self.rights &= !lost;
    }

    #[inline(always)]
    fn mark_if_spent(&mut self, tables: &Tables<B>, piece: Piece, square: Square) {
        if tables.pieces[piece].spent_on.has(square) {
            self.set_marks(tables, square, Marks { promoted: false, moved: true });
        }
    }

    /// Replaces a square's marks and returns the old ones.
    #[inline(always)]
    fn set_marks(&mut self, tables: &Tables<B>, square: Square, marks: Marks) -> Marks {
        let old = Marks { promoted: self.promoted.has(square), moved: self.moved.has(square) };
        if old.promoted != marks.promoted {
            self.promoted.toggle(square);
            self.key ^= tables.zobrist.squares[square].promoted;
        }
        if old.moved != marks.moved {
            self.moved.toggle(square);
            self.key ^= tables.zobrist.squares[square].moved;
        }
        old
    }

    /// After an initial move from `from` to `to`: sets the en passant square if a capture there is legal.
    #[inline(always)]
    pub(super) fn offer_en_passant(&mut self, tables: &Tables<B>, from: Square, to: Square) {
        let target = Square((from.0 + to.0) / 2);
        let pawns = self.of_kinds(&tables.pawn_kinds) & self.side(self.turn);
        if seldom((tables.pawn_zone[self.turn][target] & pawns).any()) {
            self.try_en_passant(tables, from, EnPassant { target, victim: to }, pawns);
        }
    }

    #[inline(never)]
    fn try_en_passant(&mut self, tables: &Tables<B>, from: Square, en_passant: EnPassant, pawns: B) {
        let EnPassant { target, victim } = en_passant;
        let (dx, dy) = tables.definition.shape.offset(from, victim);
        let is_double_step = [dx, dy].iter().all(|d| matches!(d.abs(), 0 | 2))
            && tables.pieces[self.at(victim)].pawn
            && tables.geometry.board.has(target)
            && self.at(target) == Piece::NONE;
        // A capture that would have to promote, or to take from a fort, is not offered.
        if !is_double_step || self.terrain.forts.has(victim) || tables.promotion_zone[self.turn].has(target) {
            return;
        }
        self.en_passant = Some(en_passant);
        let view = self.view(tables, self.occupied());
        let captures = |pawn| {
            self.attacks(&view, pawn, target)
                && (!tables.checkmate || self.is_safe(tables, Move::new(Action::EnPassant, pawn, target)))
        };
        if pawns.squares().any(captures) {
            self.key ^= tables.zobrist.squares[target].en_passant;
        } else {
            self.en_passant = None;
        }
    }
}
