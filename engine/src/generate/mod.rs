//! Legal move generation, straight from the check and pin masks.

mod king;
mod list;
mod mate;
mod perft;
mod pieces;
mod referee;
mod sink;
mod special;
mod sudden;

use crate::bits::Bits;
use crate::board::{Board, Threats};
use crate::color::Color;
use crate::cpu::{Cpu, seldom, tuned};
use crate::moves::{Action, Move};
use crate::piece::Piece;
use crate::tables::classes::Class;
use crate::tables::{Slides, Tables};
pub(crate) use list::List;
pub(crate) use sink::{Count, Find, Sink};
pub(crate) use sudden::Sudden;

/// `NOISY` asks for captures and promotions, `QUIET` for all other moves.
struct Generator<'a, B, S, const NOISY: bool, const QUIET: bool> {
    cpu: Cpu,
    board: &'a Board<B>,
    tables: &'a Tables<B>,
    threats: &'a Threats<B>,
    sink: &'a mut S,
    us: Color,
    occupied: B,
    /// The empty squares that may be moved to, before checks and pins.
    empty: B,
    /// The units that may be captured, before checks and pins.
    victims: B,
}

impl<'a, B: Bits, S: Sink<B>, const NOISY: bool, const QUIET: bool> Generator<'a, B, S, NOISY, QUIET> {
    #[inline(always)]
    fn new(
        cpu: Cpu,
        board: &'a Board<B>,
        tables: &'a Tables<B>,
        threats: &'a Threats<B>,
        sink: &'a mut S,
        within: B,
    ) -> Self {
        let occupied = board.occupied();
        let prey = if seldom(tables.self_capture) {
            occupied ^ B::only(board.kings[board.turn])
        } else {
            board.side(!board.turn)
        };
        let victims = if NOISY { prey & !board.terrain.forts & within } else { B::EMPTY };
        let empty = tables.geometry.board & !occupied & within;
        Generator { cpu, board, tables, threats, sink, us: board.turn, occupied, empty, victims }
    }

    #[inline(always)]
    fn all(&mut self) {
        let (board, tables, threats) = (self.board, self.tables, self.threats);
        let mut rest = board.side(self.us) ^ B::only(board.kings[self.us]);
        // Bulk generation is for pieces that nothing special applies to.
        if !seldom(threats.delicate) || threats.unsure_destinations.is_empty() {
            let mut free = rest & !(threats.pinned | threats.unsure_origins);
            if seldom(board.terrain.present) {
                free &= !board.terrain.disturbed;
            }
            rest ^= self.plain_pieces(free) | self.pawns_by_shift(free);
        }
        if seldom(rest.any()) {
            for from in rest.squares() {
                self.piece(from);
            }
        }
        self.king();
        if QUIET {
            if board.rights != 0 && !threats.in_check {
                self.castlings();
            }
            if seldom(board.held_kinds[self.us] != 0) {
                self.drops(board.held_kinds[self.us]);
            }
            if seldom(tables.terrain) {
                self.terrain_work();
            }
        }
    }

    /// Generates the sums of rook, bishop and knight among `free`, and returns them.
    #[inline(always)]
    fn plain_pieces(&mut self, free: B) -> B {
        let (board, geometry) = (self.board, &self.tables.geometry);
        let plain = free & !(board.class(Class::KingStep) | board.class(Class::Pawn) | board.class(Class::Irregular));
        let targets = (if QUIET { self.empty } else { B::EMPTY } | self.victims) & self.threats.allowed;
        let slides = Slides::new(geometry, self.cpu, self.occupied | board.terrain.water);
        for from in (plain & board.class(Class::Knight)).squares() {
            self.sink.moves(Action::Plain, from, geometry.around[from].knight_leaps & targets);
        }
        for from in (plain & board.class(Class::Bishop)).squares() {
            self.sink.moves(Action::Plain, from, slides.bishop(from) & targets);
        }
        for from in (plain & board.class(Class::Rook)).squares() {
            self.sink.moves(Action::Plain, from, slides.rook(from) & targets);
        }
        plain
    }

    /// Generates the pawns among `free` that can neither promote nor take en passant, and returns them.
    #[inline(always)]
    fn pawns_by_shift(&mut self, mut free: B) -> B {
        let (board, tables, allowed) = (self.board, self.tables, self.threats.allowed);
        if let Some(en_passant) = board.en_passant {
            free &= !(tables.pawn_zone[self.us][en_passant.target] | tables.pawn_zone[self.us][en_passant.second]);
        }
        let mut done = B::EMPTY;
        for &kind in &tables.pawn_kinds {
            let pawn = kind.of(self.us);
            let steps = &tables.pieces[pawn].steps;
            let pawns = free & board.of_kind(kind) & steps.origins;
            done |= pawns;
            if NOISY {
                for step in &steps.captures {
                    let targets = (pawns & step.origins).shifted(step.delta) & self.victims & allowed;
                    self.sink.steps(Action::Plain, pawn, step.delta, targets);
                }
            }
            if QUIET {
                for step in &steps.moves {
                    let targets = (pawns & step.origins).shifted(step.delta) & self.empty & allowed;
                    self.sink.steps(Action::Plain, pawn, step.delta, targets);
                }
                for step in &steps.doubles {
                    let halfway = (pawns & step.origins & !board.moved).shifted(step.delta) & self.empty;
                    self.sink.steps(
                        Action::Initial,
                        pawn,
                        2 * step.delta,
                        halfway.shifted(step.delta) & self.empty & allowed,
                    );
                }
            }
        }
        done
    }
}

impl<B: Bits> Board<B> {
    /// Generates the moves that respect `threats`. The side to move must have its king.
    #[inline(always)]
    pub fn generate<const NOISY: bool, const QUIET: bool>(
        &self,
        tables: &Tables<B>,
        threats: &Threats<B>,
        sink: &mut impl Sink<B>,
    ) {
        if seldom(threats.refereed) {
            return self
                .refereed_moves(tables, threats, (NOISY, QUIET), B::ALL)
                .into_iter()
                .for_each(|mv| sink.one(mv));
        }
        tuned!(tables.cpu, |cpu| Generator::<_, _, NOISY, QUIET>::new(cpu, self, tables, threats, sink, B::ALL).all());
    }

    /// Whether [`Board::generate`] would give this move, which may come from any position of the game.
    pub fn allows(&self, tables: &Tables<B>, threats: &Threats<B>, mv: Move) -> bool {
        tuned!(tables.cpu, |cpu| {
            let mut find = Find { wanted: mv, found: false };
            let within = if mv.action() == Action::Castle { B::ALL } else { B::only(mv.to()) };
            if seldom(threats.refereed) {
                return self.refereed_moves(tables, threats, (true, true), within).contains(&mv);
            }
            let mut generator = Generator::<_, _, true, true>::new(cpu, self, tables, threats, &mut find, within);
            let piece = self.at(mv.from());
            match (mv.action(), mv.placed()) {
                (Action::Drop, Some(kind)) => generator.drops(self.held_kinds[self.turn] & 1 << kind.index()),
                (Action::Castle, _) if !threats.in_check => generator.castlings(),
                _ if mv.is_work() && tables.terrain => generator.terrain_work(),
                _ if piece == Piece::NONE || piece.color() != self.turn => {}
                _ if tables.royal.has(piece.kind()) => generator.king(),
                _ => generator.piece(mv.from()),
            }
            find.found
        })
    }

    /// Generates every move that the rules allow.
    #[inline(always)]
    pub fn generate_legal(&self, tables: &Tables<B>, sink: &mut impl Sink<B>) {
        if !(seldom(tables.unusual.ends_with_moves_left) && self.is_over(tables)) {
            self.generate::<true, true>(tables, &self.binding_threats(tables), sink);
        }
    }

    pub fn legal_moves(&self, tables: &Tables<B>) -> Vec<Move> {
        let mut moves = Vec::with_capacity(128);
        self.generate_legal(tables, &mut moves);
        moves
    }

    pub fn has_legal_move(&self, tables: &Tables<B>) -> bool {
        self.count_legal_moves(tables) > 0
    }

    #[inline(never)]
    fn count_legal_moves(&self, tables: &Tables<B>) -> u32 {
        let mut count = Count(0);
        self.generate_legal(tables, &mut count);
        count.0
    }
}
