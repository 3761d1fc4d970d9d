//! The one large imbalance that a run plays: two of the strongest piece against as many lesser ones as make it even.
//!
//! Small imbalances cannot show what strong pieces lose by being outnumbered. This one has that term to itself, so its
//! games measure the term and leave the values as they are. Several such imbalances would sway them.

use std::ops::RangeInclusive;

use nalgebra::DVector;
use pawnbroker_engine::{Kind, PieceValues};
use pawnbroker_selfplay::{Asset, Imbalance};

use super::brief::Assignment;
use super::planner::MOST_LOPSIDED;
use crate::evidence::model::Model;
use crate::evidence::schedule::Purpose;
use crate::fit::DesignRow;

const STRONG_COPIES: i32 = 2;
const LESSER_COPIES: RangeInclusive<i32> = 3..=8;
/// The lesser piece is the one of which about so many have the mobility of the strongest.
const LESSER_TO_ONE: i32 = 3;
/// One of so many pairs plays it.
const ONE_PAIR_IN: usize = 25;

/// A row for each number of the lesser piece. There are none unless both sides have one army, with two kinds to spare.
pub(super) fn rows(model: &Model) -> Vec<DesignRow> {
    let rules = model.rules();
    let can_be_many = |&kind: &Kind| {
        let is_bound = rules.is_confined(kind) || Asset::pair_of(rules, kind).is_some();
        model.parameters.index(Asset::Piece(kind)).is_some()
            && !(is_bound || rules.is_pawn(kind) || rules.is_kinglike(kind))
    };
    let derived = PieceValues::derived(rules);
    let mut kinds: Vec<Kind> = rules.kinds().filter(can_be_many).collect();
    kinds.sort_by_key(|&kind| derived.get(kind));
    let Some(strong) = kinds.pop().filter(|_| model.company.is_some() && !model.armies_differ()) else {
        return Vec::new();
    };
    let lesser =
        kinds.into_iter().min_by_key(|&kind| (LESSER_TO_ONE * derived.get(kind)).abs_diff(derived.get(strong)));
    let row = |copies: i32| {
        let imbalance = Imbalance::from_iter([(Asset::Piece(strong), STRONG_COPIES), (Asset::Piece(lesser?), -copies)]);
        Some(model.with_own_company(model.parameters.row(&imbalance)?))
    };
    LESSER_COPIES.filter_map(row).collect()
}

/// Its share of so many pairs, or none if no row that is near to even can be built.
pub(super) fn share_of(
    pairs: usize,
    rows: &[DesignRow],
    model: &Model,
    coefficients: &DVector<f64>,
    can_build: &dyn Fn(&Imbalance) -> bool,
) -> Vec<Assignment> {
    let lead = |row: &DesignRow| row.dot(coefficients.as_slice()).abs();
    let most_even = rows.iter().min_by(|a, b| lead(a).total_cmp(&lead(b))).filter(|row| lead(row) <= MOST_LOPSIDED);
    match most_even.map(|row| model.parameters.imbalance(row)).filter(|imbalance| can_build(imbalance)) {
        Some(imbalance) => vec![Assignment { imbalance, purpose: Purpose::Large }; pairs.div_ceil(ONE_PAIR_IN)],
        None => Vec::new(),
    }
}
