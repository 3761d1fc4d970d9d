//! Builds random starting arrays with a given imbalance.
//!
//! Every choice is made by army and from that army's own side of the board, so the same random
//! stream gives a pair's twin the mirror image.

use pawnbroker_engine::{Color, Game, Kind, Limits, Piece, Position, Rules, Searcher, Setup, Square};
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

use super::screen;
use crate::random::Random;
use crate::{Asset, Error, Imbalance};

const ATTEMPTS: usize = 2000;

/// The stage of the game that measurements start from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Phase {
    /// The full array.
    #[default]
    Opening,
    /// The array thinned to about half of its pawns and one or two pieces a side.
    Endgame,
}

/// A family of starting arrays.
pub struct Arrays {
    base: Position,
    shuffled: bool,
    phase: Phase,
    /// A base where material already hangs cannot be held to more.
    screened: bool,
    judge: Searcher,
}

impl Arrays {
    /// Arrays made from `setting` as it stands, or else from the game's start with its pieces shuffled.
    pub fn new(rules: &Rules, setting: Option<Position>, phase: Phase) -> Arrays {
        let (shuffled, base) = (setting.is_none(), setting.unwrap_or_else(|| rules.start()));
        let judge = screen::neutral_judge(rules);
        Arrays { screened: screen::is_calm(&base, &judge), base, shuffled, phase, judge }
    }

    /// The position that the arrays are made from.
    pub fn base(&self) -> &Position {
        &self.base
    }

    /// The FEN of the setting, if any, and the phase: all that it takes to make these arrays again.
    pub(crate) fn description(&self) -> (Option<String>, Phase) {
        ((!self.shuffled).then(|| self.base.fen()), self.phase)
    }

    /// Whether arrays with this imbalance are found easily enough for an experiment to rely on.
    pub fn can_build(&self, imbalance: &Imbalance) -> bool {
        let mut random = Random::seed_from_u64(0);
        Color::BOTH
            .into_iter()
            .all(|first| (0..ATTEMPTS / 40).any(|_| self.attempt(imbalance, first, &mut random).is_some()))
    }

    pub(crate) fn build(
        &self,
        imbalance: &Imbalance,
        first: Color,
        random: &mut Random,
        searcher: &mut Searcher,
        limits: &Limits,
    ) -> Result<Position, Error> {
        let tempi = imbalance.get(Asset::Tempo);
        let mover = if tempi > 0 { first } else { !first };
        let mut attempts = (0..ATTEMPTS).filter_map(|_| {
            let array = self.attempt(imbalance, first, random)?;
            (0..tempi.abs()).try_fold(array, |position, _| self.free_move(&position, mover, searcher, limits))
        });
        attempts.next().ok_or_else(|| {
            Error::Input(format!("no calm array has room for {}", imbalance.describe(self.base.rules())))
        })
    }

    /// The imbalance that a built position has, for White. Only the bishop pair can differ from the plan.
    pub(crate) fn realised(&self, planned: &Imbalance, first: Color, position: &Position) -> Imbalance {
        let pairs = |position: &Position| {
            Color::BOTH.iter().map(|&color| color.sign() * i32::from(position.has_bishop_pair(color))).sum::<i32>()
        };
        let others = planned.terms().filter(|&(asset, _)| asset != Asset::BishopPair);
        others
            .map(|(asset, count)| (asset, count * first.sign()))
            .chain([(Asset::BishopPair, pairs(position) - pairs(&self.base))])
            .collect()
    }

    /// The engine's best move for `mover` among those that threaten nothing.
    fn free_move(
        &self,
        position: &Position,
        mover: Color,
        searcher: &mut Searcher,
        limits: &Limits,
    ) -> Option<Position> {
        let mut turned = screen::with_turn(position, mover)?;
        let mut limits = limits.clone();
        limits.moves = turned.legal_moves();
        limits.moves.retain(|&mv| screen::keeps_calm(&turned, mv, &self.judge));
        limits.moves.first()?;
        turned.play(searcher.search(&Game::new(turned.clone()), &limits).lines.first()?.moves[0]);
        screen::with_turn(&turned, position.turn())
    }

    fn attempt(&self, imbalance: &Imbalance, first: Color, random: &mut Random) -> Option<Position> {
        let rules = self.base.rules();
        let mut draft = Draft {
            rules,
            original: self.base.to_setup(),
            setup: self.base.to_setup(),
            sides: [first, !first],
            random,
        };
        if self.shuffled {
            draft.shuffle()?;
        }
        if self.phase == Phase::Endgame {
            draft.thin();
        }
        draft.apply(imbalance)?;
        let position = Position::from_setup(rules, &draft.setup).ok()?;
        let playable = super::ensure_playable(&position).is_ok();
        (playable && (!self.screened || screen::is_calm(&position, &self.judge))).then_some(position)
    }
}

struct Draft<'a> {
    rules: &'a Rules,
    original: Setup,
    setup: Setup,
    /// The colours of the first and the second army.
    sides: [Color; 2],
    random: &'a mut Random,
}

impl Draft<'_> {
    /// The squares that pass a test, from `color`'s own edge forward.
    fn squares(&self, color: Color, test: impl Fn(Square) -> bool) -> Vec<Square> {
        let shape = self.rules.shape();
        let mut squares: Vec<Square> = shape.squares().filter(|&square| test(square)).collect();
        squares.sort_by_key(|&square| shape.relative_rank(color, square));
        squares
    }

    fn holding(&self, piece: Piece) -> Vec<Square> {
        self.squares(piece.color(), |square| self.setup.piece_at(square) == Some(piece))
    }

    fn is_officer(&self, kind: Kind) -> bool {
        kind != self.rules.king() && !self.rules.is_pawn(kind)
    }

    /// The rank with the most pawns, from `color`'s edge; without pawns, the middle of its half.
    fn pawn_rank(&self, color: Color) -> usize {
        let shape = self.rules.shape();
        let mut pawns = vec![0; shape.ranks()];
        for (square, _) in
            self.original.pieces().filter(|(_, piece)| piece.color() == color && self.rules.is_pawn(piece.kind()))
        {
            pawns[shape.relative_rank(color, square)] += 1;
        }
        (0..shape.ranks())
            .filter(|&rank| pawns[rank] > 0)
            .max_by_key(|&rank| pawns[rank])
            .unwrap_or(shape.ranks().div_ceil(4))
    }

    /// Shuffles the pieces behind the pawns alike for both sides. Fails if that breaks up a bishop pair.
    fn shuffle(&mut self) -> Option<()> {
        let (rules, shape, seed) = (self.rules, self.rules.shape(), self.random.random());
        let castles =
            |square| (0..4).any(|right| rules.castling_squares(right).is_some_and(|(_, rook)| rook == square));
        for color in self.sides {
            let pawn_rank = self.pawn_rank(color);
            let movable = |square| {
                self.setup.piece_at(square).is_some_and(|piece| piece.color() == color && self.is_officer(piece.kind()))
            };
            let squares = self.squares(color, |square| {
                movable(square) && !castles(square) && shape.relative_rank(color, square) < pawn_rank
            });
            let mut pieces: Vec<_> = squares.iter().map(|&square| self.setup.piece_at(square)).collect();
            pieces.shuffle(&mut Random::seed_from_u64(seed));
            let dark_bishops = |draft: &Self| {
                rules
                    .bishop()
                    .map(|bishop| draft.holding(bishop.of(color)).iter().filter(|&&s| shape.is_dark(s)).count())
            };
            let before = dark_bishops(self);
            squares.into_iter().zip(pieces).for_each(|(square, piece)| self.setup.set_piece(rules, square, piece));
            if dark_bishops(self) != before {
                return None;
            }
        }
        Some(())
    }

    /// Removes the same men from both sides.
    fn thin(&mut self) {
        let (seed, officers_kept) = (self.random.random(), self.random.random_range(1..=2));
        for color in self.sides {
            let mut random = Random::seed_from_u64(seed);
            let men = |test: &dyn Fn(Kind) -> bool| {
                self.squares(color, |square| {
                    self.setup.piece_at(square).is_some_and(|piece| piece.color() == color && test(piece.kind()))
                })
            };
            let (officers, pawns) = (men(&|kind| self.is_officer(kind)), men(&|kind| self.rules.is_pawn(kind)));
            let pawns_kept = pawns.len() / 2 + 1;
            for (mut squares, kept) in [(officers, officers_kept), (pawns, pawns_kept)] {
                squares.shuffle(&mut random);
                squares.into_iter().skip(kept).for_each(|square| self.setup.set_piece(self.rules, square, None));
            }
        }
    }

    fn remove(&mut self, piece: Piece) -> bool {
        let square = self.holding(piece).choose(self.random).copied();
        square.inspect(|&square| self.setup.set_piece(self.rules, square, None)).is_some()
    }

    /// A surplus is made by taking from the other side where it has the piece, and by adding where not.
    fn apply(&mut self, imbalance: &Imbalance) -> Option<()> {
        let lone_bishop =
            |&bishop: &Kind| imbalance.get(Asset::Piece(bishop)).abs() == 1 && imbalance.get(Asset::BishopPair) == 0;
        if let Some(bishop) = self.rules.bishop().filter(lone_bishop) {
            // With one bishop against none, neither side has the pair.
            while self.sides.iter().all(|&color| self.holding(bishop.of(color)).len() > 1) {
                self.remove_from_both(bishop);
            }
        }
        let mut additions = Vec::new();
        for (asset, count) in imbalance.terms() {
            let holder = self.sides[usize::from(count < 0)];
            for _ in 0..count.abs() {
                match asset {
                    Asset::Piece(kind) if !self.remove(kind.of(!holder)) => additions.push(kind.of(holder)),
                    Asset::Held(kind) => self.setup.add_to_hand(kind.of(holder)),
                    _ => {}
                }
            }
        }
        for piece in additions {
            let square = self.room_for(piece).or_else(|| self.make_room(piece, imbalance))?;
            self.setup.set_piece(self.rules, square, Some(piece));
        }
        Some(())
    }

    fn remove_from_both(&mut self, kind: Kind) {
        for color in self.sides {
            self.remove(kind.of(color));
        }
    }

    /// A square that a man of the same sort has left, or else any free one in the right place.
    fn room_for(&mut self, piece: Piece) -> Option<Square> {
        let (color, pawn, shape) = (piece.color(), self.rules.is_pawn(piece.kind()), self.rules.shape());
        let front = self.pawn_rank(color);
        let ranks = if pawn { front..front + 2 } else { 0..front };
        let free = |square| self.setup.piece_at(square).is_none();
        let was_alike = |square| {
            self.original
                .piece_at(square)
                .is_some_and(|old| old.color() == color && self.rules.is_pawn(old.kind()) == pawn)
        };
        let vacated = self.squares(color, |square| free(square) && was_alike(square));
        let spare = self.squares(color, |square| free(square) && ranks.contains(&shape.relative_rank(color, square)));
        (if vacated.is_empty() { spare } else { vacated }).choose(self.random).copied()
    }

    /// Takes a piece from both sides, so that the imbalance stays as it is.
    fn make_room(&mut self, piece: Piece, imbalance: &Imbalance) -> Option<Square> {
        let shared = |&kind: &Kind| {
            self.is_officer(kind) && self.sides.iter().all(|&color| !self.holding(kind.of(color)).is_empty())
        };
        let kinds: Vec<Kind> =
            self.rules.kinds().filter(shared).filter(|&kind| imbalance.get(Asset::Piece(kind)) == 0).collect();
        let kind = *kinds.choose(self.random)?;
        self.remove_from_both(kind);
        self.room_for(piece)
    }
}
