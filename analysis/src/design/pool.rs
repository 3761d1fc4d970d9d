//! The imbalances that an experiment chooses from.

use pawnbroker_engine::Rules;
use pawnbroker_selfplay::{Arrays, Asset, Imbalance};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus;

use super::broad;
use crate::fit::{DesignRow, Parameters, Term};

/// Larger imbalances would measure faster, but lean harder on values adding up.
const MOST_COPIES: i32 = 2;
const MOST_KINDS: usize = 3;
const MOST_PIECES: i32 = 4;

/// In games with many kinds of piece, the mixed imbalances are a sample of this size.
const MOST_MIXED: usize = 6000;

/// How many of an asset may serve as small change, for pawns, tempi and castling.
fn small_change(rules: &Rules, asset: Asset) -> Option<i32> {
    match asset {
        Asset::Piece(kind) if rules.is_pawn(kind) => Some(3),
        Asset::Held(kind) if rules.is_pawn(kind) => Some(2),
        Asset::Tempo => Some(4),
        Asset::Castling => Some(1),
        _ => None,
    }
}

fn is_piece(rules: &Rules, asset: Asset) -> bool {
    matches!(asset, Asset::Piece(_) | Asset::Held(_)) && small_change(rules, asset).is_none()
}

/// How many times as far an imbalance may stray from the model as the small ones do. Values fail to add up where two
/// pieces help or hinder each other, so this grows with the pairs of pieces in it.
pub(crate) fn relative_scatter(rules: &Rules, imbalance: &Imbalance) -> f64 {
    let pieces = imbalance.terms().filter(|&(asset, _)| is_piece(rules, asset)).map(|(_, count)| count.abs()).sum();
    let pairs_among = |pieces: i32| f64::from(pieces * (pieces - 1) / 2);
    (pairs_among(pieces) / pairs_among(MOST_PIECES)).max(1.0)
}

/// Whether a row has at most one copy of each piece, small change aside.
pub(crate) fn has_single_copies(rules: &Rules, parameters: &Parameters, row: &DesignRow) -> bool {
    row.0.iter().all(|&(index, count)| match parameters.term(index) {
        Term::Asset(asset) => count.abs() == 1 || small_change(rules, asset).is_some(),
        _ => true,
    })
}

fn piece_rows(pieces: &[usize], row: &mut Vec<(usize, i32)>, rows: &mut Vec<DesignRow>) {
    rows.push(DesignRow(row.clone()));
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

/// Adds to each row every way of having or not having the pair of `piece`.
fn with_and_without_pair(rows: Vec<DesignRow>, piece: usize, pair: usize) -> Vec<DesignRow> {
    // Two against one, or one against none, tell the pair from the piece.
    let variants = |row: DesignRow| {
        let copies = row.0.iter().find(|term| term.0 == piece).map_or(0, |term| term.1);
        let paired = (copies != 0).then(|| DesignRow([&row.0[..], &[(pair, copies.signum())]].concat()));
        paired.into_iter().chain((copies.abs() < 2).then_some(row))
    };
    rows.into_iter().flat_map(variants).collect()
}

/// The places of each colour-bound piece and of its pair, where an imbalance can assign that.
pub(super) fn assignable_pairs(parameters: &Parameters, arrays: &Arrays) -> Vec<(usize, usize)> {
    let rules = arrays.base().rules();
    let assignable = |kind| {
        let pair = Asset::pair_of(rules, kind).filter(|&pair| arrays.can_assign(pair))?;
        Some((parameters.index(Asset::Piece(kind))?, parameters.index(pair)?))
    };
    rules.kinds().filter_map(assignable).collect()
}

/// The whole pool, with the [`assignable_pairs`] and any [`broad::surplus`].
pub(super) fn imbalances(
    rules: &Rules,
    parameters: &Parameters,
    pairs: &[(usize, usize)],
    broad_surplus: Option<i32>,
) -> Vec<DesignRow> {
    let pieces: Vec<usize> =
        parameters.indexed().filter(|&(_, asset)| is_piece(rules, asset)).map(|(index, _)| index).collect();
    let with_pairs = |rows| pairs.iter().fold(rows, |rows, &(piece, pair)| with_and_without_pair(rows, piece, pair));
    let mut rows = Vec::new();
    piece_rows(&pieces, &mut Vec::new(), &mut rows);
    let rows = with_pairs(rows);
    let most_change: Vec<(usize, i32)> =
        parameters.indexed().filter_map(|(index, asset)| Some((index, small_change(rules, asset)?))).collect();
    let amounts = |&(index, most): &(usize, i32)| (-most..=most).filter(|&n| n != 0).map(move |n| (index, n));
    let change: Vec<(usize, i32)> = most_change.iter().flat_map(amounts).collect();
    let broad = with_pairs(broad_surplus.map_or_else(Vec::new, |surplus| broad::rows(surplus, &pieces, &most_change)));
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
    let complete = |(row, option): (&DesignRow, Option<(usize, i32)>)| {
        let mut terms: Vec<_> = row.0.iter().copied().chain(option).collect();
        terms.sort_unstable();
        DesignRow(terms)
    };
    let broad = broad.iter().map(|row| (row, None));
    let rows = pool.into_iter().chain(mixed.into_iter().take(MOST_MIXED)).chain(broad).map(complete);
    let Some(army) = parameters.place(Term::Army) else { return rows.collect() };
    // Between different armies it matters which of them gets a surplus, and none at all is an imbalance too.
    let both_ways = rows.flat_map(|row| [row.reversed(), row]).chain([DesignRow::default()]);
    both_ways.map(|row| DesignRow([&row.0[..], &[(army, 1)]].concat())).collect()
}
