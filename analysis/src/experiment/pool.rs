//! The imbalances that an experiment chooses from.

use pawnbroker_engine::Rules;
use pawnbroker_selfplay::Asset;
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use crate::fit::{Parameters, Row};

/// Larger imbalances would measure faster, but lean harder on values adding up.
const MOST_COPIES: i32 = 2;
const MOST_KINDS: usize = 3;
const MOST_PIECES: i32 = 4;

/// In games with many kinds of piece, the mixed imbalances are a sample of this size.
const MOST_MIXED: usize = 6000;

/// How many of an asset may serve as small change, for pawns and tempi.
fn small_change(rules: &Rules, asset: Asset) -> Option<i32> {
    match asset {
        Asset::Piece(kind) if rules.is_pawn(kind) => Some(3),
        Asset::Held(kind) if rules.is_pawn(kind) => Some(2),
        Asset::Tempo => Some(4),
        _ => None,
    }
}

/// Whether a row has at most one copy of each piece, small change aside.
pub(crate) fn has_single_copies(rules: &Rules, parameters: &Parameters, row: &Row) -> bool {
    parameters.imbalance(row).terms().all(|(asset, count)| count.abs() == 1 || small_change(rules, asset).is_some())
}

fn piece_rows(pieces: &[usize], row: &mut Vec<(usize, i32)>, rows: &mut Vec<Row>) {
    rows.push(Row(row.clone()));
    let used: i32 = row.iter().map(|(_, count)| count.abs()).sum();
    if row.len() == MOST_KINDS {
        return;
    }
    for (place, &piece) in pieces.iter().enumerate() {
        // Each pair plays both colours, so a row and its reverse are one imbalance.
        let fewest = if row.is_empty() { 1 } else { -MOST_COPIES };
        for count in (fewest..=MOST_COPIES).filter(|&count| count != 0 && used + count.abs() <= MOST_PIECES) {
            row.push((piece, count));
            piece_rows(&pieces[place + 1..], row, rows);
            row.pop();
        }
    }
}

/// `start_has_pair` says whether a side that loses a bishop also loses the pair.
pub(super) fn imbalances(rules: &Rules, parameters: &Parameters, start_has_pair: bool) -> Vec<Row> {
    let is_piece = |&(_, asset): &(usize, Asset)| asset != Asset::BishopPair && small_change(rules, asset).is_none();
    let pieces: Vec<usize> = parameters.indexed().filter(is_piece).map(|(index, _)| index).collect();
    let mut rows = Vec::new();
    piece_rows(&pieces, &mut Vec::new(), &mut rows);
    let bishop = rules.bishop().and_then(|bishop| parameters.index(Asset::Piece(bishop)));
    if let (Some(bishop), Some(pair), true) = (bishop, parameters.index(Asset::BishopPair), start_has_pair) {
        // Two bishops against one, or one against none, tell the pair from the bishop.
        let variants = |row: Row| {
            let bishops = row.0.iter().find(|term| term.0 == bishop).map_or(0, |term| term.1);
            let paired = (bishops != 0).then(|| Row([&row.0[..], &[(pair, bishops.signum())]].concat()));
            paired.into_iter().chain((bishops.abs() < 2).then_some(row))
        };
        rows = rows.into_iter().flat_map(variants).collect();
    }
    let change = |(index, asset)| {
        small_change(rules, asset).map(|most| (-most..=most).filter(|&n| n != 0).map(move |n| (index, n)))
    };
    let change: Vec<(usize, i32)> = parameters.indexed().filter_map(change).flatten().collect();
    let (mut pool, mut mixed) = (Vec::new(), Vec::new());
    for row in &rows {
        let kinds = row.0.iter().filter(|term| pieces.contains(&term.0)).count();
        let options =
            change.iter().copied().filter(|term| kinds > 0 || term.1 > 0).map(Some).chain((kinds > 0).then_some(None));
        for option in options {
            if kinds + usize::from(option.is_some()) <= 2 { &mut pool } else { &mut mixed }.push((row, option));
        }
    }
    mixed.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(0));
    let complete = |(row, option): (&Row, Option<(usize, i32)>)| {
        let mut terms: Vec<_> = row.0.iter().copied().chain(option).collect();
        terms.sort_unstable();
        Row(terms)
    };
    pool.into_iter().chain(mixed.into_iter().take(MOST_MIXED)).map(complete).collect()
}
