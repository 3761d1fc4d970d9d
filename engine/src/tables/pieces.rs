//! The moves of one piece, compiled for every square.

use super::pawn_steps::{PawnSteps, pawn_steps};
use super::walks::Walk;
use crate::bits::Bits;
use crate::color::Color;
use crate::definition::Definition;
use crate::definition::betza::{Gait, Movement, Onward};
use crate::piece::Piece;
use crate::square::{Shape, Square};

/// What a piece reaches from one square of an empty board.
#[derive(Clone, Default)]
pub(crate) struct Reach<B> {
    pub leap_capture: B,
    pub slide_capture: B,
    pub leap_move: B,
    pub slide_move: B,
    /// Every square whose contents can change what it attacks.
    pub watched: B,
}

#[derive(Default)]
pub(crate) struct PieceTable<B> {
    /// By origin: every square that it could capture on, whatever the other pieces. Most queries end here.
    pub any_capture: Vec<B>,
    pub reach: Vec<Reach<B>>,
    /// By origin: the squares whose contents can change where it goes, even when it cannot go to them. Only a wide board
    /// has this table, and only for a piece that does more than leap, or slide with no limit to where it ends.
    pub passes: Vec<B>,
    pub slides_straight: bool,
    pub slides_diagonally: bool,
    pub hops: bool,
    /// Whether it has a walk that captures and that depends on squares off the straight line to its target.
    pub walks_off_lines: bool,
    pub walks: Vec<Walk<B>>,
    /// The first legs of its strikes.
    pub strikes: Vec<Walk<B>>,
    /// Whether it has either.
    pub has_walks: bool,
    pub spares_own_kind: bool,
    pub steps: PawnSteps<B>,
    pub pawn: bool,
    /// Whether it is a pawn, or a piece that promotes.
    pub promotes: bool,
    pub promotion_zone: B,
    pub takes_en_passant: bool,
    /// Where it arrives only as another kind.
    pub barred: B,
    pub initial_from: B,
    /// Arriving on one of these squares marks the piece as having moved.
    pub spent_on: B,
    pub drop_on: B,
    pub has_drop_limits: bool,
}

impl<B: Bits> PieceTable<B> {
    pub fn new(definition: &Definition, piece: Piece) -> PieceTable<B> {
        let (shape, kind, color) = (&definition.shape, definition.of(piece.kind()), piece.color());
        let initial_from = B::collect(kind.initial_from[color].iter().copied());
        let set = |squares: &[Square]| B::collect(squares.iter().copied());
        let mut table = PieceTable {
            any_capture: vec![B::EMPTY; shape.frame()],
            reach: vec![Reach::default(); shape.frame()],
            pawn: kind.pawn,
            promotes: kind.promotes(),
            promotion_zone: set(definition.zone_of(piece)),
            spares_own_kind: kind.spares_own_kind,
            takes_en_passant: kind.takes_en_passant,
            barred: set(definition.forced_of(piece)) | set(&kind.never_on[color]),
            initial_from,
            spent_on: if kind.first_move_only { initial_from } else { B::EMPTY },
            drop_on: if definition.spec.drops { set(&kind.drop_on[color]) } else { B::EMPTY },
            has_drop_limits: kind.most_on_a_file.is_some() || kind.no_mate_by_drop,
            ..PieceTable::default()
        };
        let movements: Vec<Movement> = kind.movements.iter().map(|movement| movement.turned(color)).collect();
        movements.iter().for_each(|movement| table.add(shape, movement, color));
        if kind.pawn {
            let zone = table.promotion_zone;
            table.steps = pawn_steps(shape, &movements, color, initial_from, zone | table.barred).unwrap_or_default();
            if kind.promoted.is_some() {
                table.steps.origins &= !zone;
            }
        }
        table
    }

    fn add(&mut self, shape: &Shape, movement: &Movement, color: Color) {
        let walk = Walk::<B>::new(shape, movement, color);
        if let Some(onward) = &movement.onward {
            return self.add_strike(shape, walk, onward);
        }
        let ordinary = movement.gait == Gait::Plain && !movement.initial;
        let (leaps, slides) = (ordinary && movement.range == 1, ordinary && movement.range > 1 && walk.on_lines);
        for from in shape.squares().filter(|&from| !movement.initial || self.initial_from.has(from)) {
            let (reach, span) = (&mut self.reach[from.index()], walk.span[from.index()]);
            let only_if = |condition: bool| if condition { span } else { B::EMPTY };
            self.any_capture[from.index()] |= only_if(movement.captures);
            reach.leap_capture |= only_if(leaps && movement.captures);
            reach.slide_capture |= only_if(slides && movement.captures);
            reach.leap_move |= only_if(leaps && movement.moves);
            reach.slide_move |= only_if(slides && movement.moves);
            if leaps {
                continue;
            }
            let watched = walk.watched(from);
            if movement.captures && movement.starts_on(color, from) {
                reach.watched |= watched;
            }
            let passed = if slides { watched & !span } else { watched | span };
            if B::IS_WIDE && span.any() && passed.any() {
                self.passes.resize(shape.frame(), B::EMPTY);
                self.passes[from.index()] |= passed;
            }
        }
        self.slides_straight |= slides && !walk.diagonal;
        self.slides_diagonally |= slides && walk.diagonal;
        self.hops |= matches!(movement.gait, Gait::Hop | Gait::Grasshop);
        if !leaps && !slides {
            self.walks_off_lines |= movement.captures && (!walk.on_lines || movement.gait == Gait::TwoLeg);
            self.walks.push(walk.with_sets(shape));
            self.has_walks = true;
        }
    }

    fn add_strike(&mut self, shape: &Shape, walk: Walk<B>, onward: &Onward) {
        for from in shape.squares().filter(|from| walk.movement.captures && walk.span[from.index()].any()) {
            let mut ends = B::EMPTY;
            for stride in &walk.strides {
                for via in stride.landings(from, walk.movement.range) {
                    ends |= B::collect(onward.leaps(stride.offset).filter_map(|leap| shape.step(via, leap)));
                }
            }
            let victims = walk.span[from.index()];
            self.any_capture[from.index()] |= if onward.captures { victims | ends & !B::only(from) } else { victims };
            self.reach[from.index()].watched |= victims | ends;
        }
        self.strikes.push(walk);
        self.has_walks = true;
    }
}
