//! The terms of the evaluation, derived from a game's rules.

use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use super::{PieceValues, mobility};
use crate::piece::{ByKind, ByPiece};
use crate::rules::definition::Definition;
use crate::rules::spec::Hands;
use crate::square::BySquare;
use crate::{ByColor, Color, Kind, Piece, Rules, Shape, Square};

/// A score for the middlegame and one for the endgame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Phased {
    pub middle: i32,
    pub end: i32,
}

impl Phased {
    pub const fn new(middle: i32, end: i32) -> Phased {
        Phased { middle, end }
    }

    fn rounded(middle: f64, end: f64) -> Phased {
        Phased::new(middle.round() as i32, end.round() as i32)
    }
}

macro_rules! operator {
    ($operator:ident, $method:ident, $assign:ident, $assign_method:ident) => {
        impl $operator for Phased {
            type Output = Phased;

            #[inline(always)]
            fn $method(self, other: Phased) -> Phased {
                Phased::new(self.middle.$method(other.middle), self.end.$method(other.end))
            }
        }

        impl $assign for Phased {
            #[inline(always)]
            fn $assign_method(&mut self, other: Phased) {
                *self = self.$method(other);
            }
        }
    };
}

operator!(Add, add, AddAssign, add_assign);
operator!(Sub, sub, SubAssign, sub_assign);

impl Mul<i32> for Phased {
    type Output = Phased;

    #[inline(always)]
    fn mul(self, factor: i32) -> Phased {
        Phased::new(self.middle * factor, self.end * factor)
    }
}

/// What a piece counts for at some distance from a king.
#[derive(Clone, Copy, Default)]
pub(crate) struct Proximity {
    /// Against the enemy king.
    pub pressure: i16,
    /// A penalty for being far from the enemy king, which gives slow pieces somewhere to go.
    pub remoteness: i16,
    /// For its own king.
    pub shelter: i16,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct KindWeights {
    /// The piece's share of the game phase. It follows the rules, not the values believed.
    pub phase: i32,
    pub by_distance: [Proximity; 32],
    pub pressure_in_hand: i32,
    /// For each square reached along rook lines, and along bishop lines, in sixteenths.
    pub mobility: [i32; 2],
    /// Whether it cannot mate with the king's help alone.
    pub minor: bool,
}

pub(crate) const KING_VALUE: i32 = 30_000;

pub(crate) struct Weights {
    pub on_board: ByKind<i32>,
    pub in_hand: ByKind<i32>,
    /// What changes sides when the piece is captured.
    pub exchange: ByKind<i32>,
    pub kinds: Box<ByKind<KindWeights>>,
    placement: Vec<Phased>,
    /// Placement again, as one number on the scale of move ordering.
    appeal: Vec<i16>,
    frame: usize,
    pub passed_pawn: ByColor<Box<BySquare<Phased>>>,
    /// Shelter that the edge of the board gives a king.
    pub edge_shelter: Box<BySquare<i16>>,
    /// How far a square is from the centre, in half squares along files and ranks.
    pub eccentricity: Box<BySquare<i16>>,
    /// The squares that a rook, and a bishop, are expected to reach.
    pub usual_reach: [i32; 2],
    pub full_phase: i32,
    pub bishop: Option<Kind>,
    pub has_hands: bool,
    pub best_promotion: ByColor<Option<Kind>>,
}

impl Weights {
    pub fn new(rules: &Rules) -> Weights {
        let (definition, shape) = (&rules.definition, rules.shape());
        let derived = PieceValues::derived(rules);
        let mut kinds = Box::<ByKind<KindWeights>>::default();
        rules.kinds().for_each(|kind| kinds[kind] = kind_weights(rules, kind, derived.get(kind)));
        let start = rules.start();
        let mut material = ByPiece::<i32>::default();
        definition.all_pieces().for_each(|piece| material[piece] = (start.count(piece) + start.in_hand(piece)) as i32);
        let span = (shape.files() + shape.ranks()) as i32;
        let placement: Vec<Phased> = definition.all_pieces().flat_map(|piece| placement(definition, piece)).collect();
        let mut weights = Weights {
            on_board: ByKind::default(),
            in_hand: ByKind::default(),
            exchange: ByKind::default(),
            appeal: placement
                .iter()
                .map(|worth| (8 * (worth.middle + worth.end)).clamp(-16_000, 16_000) as i16)
                .collect(),
            placement,
            frame: shape.frame(),
            passed_pawn: ByColor::from_fn(|color| {
                BySquare::build(shape, |square| {
                    let closeness = promotion_closeness(definition, color, square);
                    Phased::rounded(5.0 + 70.0 * closeness * closeness, 15.0 + 150.0 * closeness * closeness)
                })
            }),
            edge_shelter: BySquare::build(shape, |square| {
                let neighbours = (-1..=1).flat_map(|dx| (-1..=1).map(move |dy| (dx, dy)));
                2 * neighbours.filter(|&offset| shape.step(square, offset).is_none()).count() as i16
            }),
            eccentricity: BySquare::build(shape, |square| {
                let off_centre = |place: usize, length: usize| (2 * place + 1).abs_diff(length);
                (off_centre(shape.file(square), shape.files()) + off_centre(shape.rank(square), shape.ranks())) as i16
            }),
            usual_reach: [span * 3 / 8, span * 5 / 16],
            full_phase: definition
                .all_pieces()
                .map(|piece| material[piece] * kinds[piece.kind()].phase)
                .sum::<i32>()
                .max(1),
            kinds,
            bishop: rules.bishop(),
            has_hands: matches!(rules.hands(), Hands::Captor | Hands::Partner),
            best_promotion: ByColor::default(),
        };
        weights.believe(rules, &derived);
        weights
    }

    pub fn believe(&mut self, rules: &Rules, values: &PieceValues) {
        for kind in rules.kinds().filter(|&kind| kind != rules.king()) {
            let (on_board, in_hand) = (values.get(kind), values.in_hand(kind));
            // In bughouse the gain of the captor's partner is off this board, so it is part of the piece.
            let handed_over = if rules.hands() == Hands::Partner { in_hand } else { 0 };
            self.on_board[kind] = on_board + handed_over;
            self.in_hand[kind] = in_hand + handed_over;
            self.exchange[kind] = on_board + if self.has_hands { in_hand } else { 0 };
        }
        self.exchange[rules.king()] = KING_VALUE;
        let choices = &rules.definition.promotions;
        self.best_promotion =
            ByColor::from_fn(|color| choices[color].iter().copied().max_by_key(|&kind| values.get(kind)));
    }

    /// By square: how much a piece would like to be there.
    #[inline(always)]
    pub fn appeal(&self, piece: Piece) -> &[i16] {
        &self.appeal[piece.index() * self.frame..][..self.frame]
    }

    /// The worth of a square to a piece, for its own side.
    #[inline(always)]
    pub fn placement(&self, piece: Piece, square: Square) -> Phased {
        self.placement[piece.index() * self.frame + square.index()]
    }
}

fn kind_weights(rules: &Rules, kind: Kind, value: i32) -> KindWeights {
    let definition = rules.definition.of(kind);
    if kind == rules.king() {
        return KindWeights::default();
    }
    let long = |diagonal: bool| {
        let along = |&(dx, dy): &(i32, i32)| dx.abs() <= 1 && dy.abs() <= 1 && (dx * dy != 0) == diagonal;
        definition.movements.iter().any(|m| m.range > 3 && m.captures && m.offsets.iter().all(along))
    };
    let span = (rules.shape().files() + rules.shape().ranks()) as i32;
    let force = if definition.pawn { 2 } else { 2 + value.min(1000) / 110 };
    let slow = !definition.pawn && !long(false) && !long(true);
    let by_distance = std::array::from_fn(|distance| Proximity {
        pressure: (force * [0, 8, 7, 4, 2, 1].get(distance).unwrap_or(&0) / if slow || definition.pawn { 2 } else { 3 })
            as i16,
        remoteness: (distance as i16 - span as i16 / 3) * if slow { 3 } else { i16::from(!definition.pawn) },
        shelter: match (distance, definition.pawn) {
            (1, true) => 4,
            (1, false) | (2, true) => 2,
            (2, false) => 1,
            _ => 0,
        },
    });
    // One more square matters less to a piece that has many.
    let per_square = |base: i32| base * 16 * 16 * 450 / (span * value.max(450));
    KindWeights {
        phase: if definition.pawn { 0 } else { value },
        by_distance,
        pressure_in_hand: 2 * force,
        mobility: [per_square(4), per_square(5)],
        minor: definition.is_bishop() || definition.is_knight(),
    }
}

/// 1 on the rank before the one where a pawn must promote, falling to 0 seven ranks before it.
fn promotion_closeness(definition: &Definition, color: Color, square: Square) -> f64 {
    let rank = |square| definition.shape.relative_rank(color, square) as f64;
    let goal = definition.promotion_zone[color].iter().map(|&square| rank(square)).reduce(f64::min);
    goal.map_or(0.0, |goal| (1.0 - (goal - rank(square) - 1.0) / 6.0).clamp(0.0, 1.0))
}

/// 1 in the middle of a line of squares, 0 at its ends.
fn centrality(place: usize, length: usize) -> f64 {
    1.0 - (2 * place + 1).abs_diff(length) as f64 / (length.max(2) - 1) as f64
}

fn placement(definition: &Definition, piece: Piece) -> Vec<Phased> {
    let (shape, kind, color): (&Shape, _, _) = (&definition.shape, definition.of(piece.kind()), piece.color());
    let reach: Vec<f64> = shape.squares().map(|from| mobility::expected(shape, &kind.movements, color, from)).collect();
    let usual = reach.iter().sum::<f64>() / reach.len() as f64;
    let mut table = vec![Phased::default(); shape.frame()];
    for (square, reach) in shape.squares().zip(reach) {
        let rank = shape.relative_rank(color, square);
        let (across, along) = (centrality(shape.file(square), shape.files()), centrality(rank, shape.ranks()));
        let advance = rank as f64 / (shape.ranks().max(2) - 1) as f64;
        table[square.index()] = if piece.kind() == definition.king {
            let exposure = 220.0 * (advance - 0.08).clamp(0.0, 0.6) + 40.0 * (across - 0.3).max(0.0);
            Phased::rounded(-exposure, 45.0 * (across + along))
        } else if kind.pawn {
            let (closeness, progress) = (promotion_closeness(definition, color, square), advance - 0.2);
            let near_goal = closeness * closeness * closeness;
            Phased::rounded(
                75.0 * across * progress.min(0.25) + 40.0 * near_goal,
                15.0 + 50.0 * progress + 50.0 * near_goal,
            )
        } else {
            // Heavy pieces are easily chased from the centre while the board is full.
            let lightness = (6.0 / usual.max(6.0)) * (6.0 / usual.max(6.0));
            let (activity, central) = (reach - usual, across + along - 0.9);
            Phased::rounded(lightness * (6.0 * activity + 16.0 * central), 4.0 * activity + 8.0 * central)
        };
    }
    table
}
