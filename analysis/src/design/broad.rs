//! Broad imbalances, for large armies.
//!
//! One piece decides little there, so a game with a small imbalance says little. A broad one trades as great a share of
//! the army as a small one does in chess, and so measures many pieces at once. Both sides get as many pieces, so
//! neither is outnumbered, and the worth of numbers is left to the small imbalances.

use std::collections::BTreeSet;

use pawnbroker_engine::Color;
use pawnbroker_selfplay::Phase;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::evidence::model::Model;
use crate::fit::DesignRow;

/// In chess each side trades up to two of its seven pieces.
const TRADED_SHARE: f64 = 2.0 / 7.0;
/// With fewer pieces a side, too little is gained to lean harder on values adding up.
const SMALLEST_SURPLUS: i32 = 4;
/// They are a sample of at most this size.
const DRAWS: usize = 6000;
/// Two copies halve a piece's error, and single ones tell the piece from a further copy of it.
const COPIES: [i32; 4] = [1, 2, 2, 2];

/// How many pieces each side has in a broad imbalance. There are none of those unless both armies are large.
pub(super) fn surplus(model: &Model) -> Option<i32> {
    let rules = model.rules();
    let kinds = rules.kinds().filter(|&kind| rules.is_tradable(kind) && !rules.is_pawn(kind));
    let pieces = |color| kinds.clone().map(|kind| model.base.count(kind.of(color))).sum::<usize>();
    let surplus = (TRADED_SHARE * pieces(Color::White).min(pieces(Color::Black)) as f64).round() as i32;
    (surplus >= SMALLEST_SURPLUS && model.conditions.phase == Phase::Opening).then_some(surplus)
}

/// Rows with such a surplus of the pieces at these places. `change` has the place of each kind of small change, and
/// the most of it.
pub(super) fn rows(surplus: i32, pieces: &[usize], change: &[(usize, i32)]) -> Vec<DesignRow> {
    let random = &mut Random::seed_from_u64(0);
    let rows: BTreeSet<DesignRow> = (0..DRAWS).filter_map(|_| draw(surplus, pieces, change, random)).collect();
    rows.into_iter().collect()
}

/// None if the kinds of piece run out.
fn draw(surplus: i32, pieces: &[usize], change: &[(usize, i32)], random: &mut Random) -> Option<DesignRow> {
    let mut unused = pieces.to_vec();
    unused.shuffle(random);
    let mut terms = Vec::new();
    for sign in [1, -1] {
        let mut lacking = surplus;
        while lacking > 0 {
            let copies = lacking.min(*COPIES.choose(random)?);
            terms.push((unused.pop()?, sign * copies));
            lacking -= copies;
        }
    }
    // A small imbalance has one kind of change for its two pieces a side.
    for &(index, most) in change.sample(random, surplus as usize / 2) {
        terms.push((index, random.random_range(-most..=most)));
    }
    terms.retain(|&(_, count)| count != 0);
    terms.sort_unstable();
    // Each pair plays both colours, so a row and its reverse are one imbalance.
    let row = DesignRow(terms);
    Some(if row.0[0].1 > 0 { row } else { row.reversed() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn both_sides_get_as_many_pieces() {
        let rows = rows(5, &[1, 2, 3, 4, 5, 6, 7, 8], &[(9, 3), (10, 3)]);
        assert!(rows.len() > 5000, "{}", rows.len());
        for row in rows {
            let pieces = |sign: i32| row.0.iter().filter(|term| term.0 < 9).map(move |term| (sign * term.1).max(0));
            assert_eq!([1, -1].map(|sign| (pieces(sign).sum(), pieces(sign).max() <= Some(2))), [(5, true); 2]);
        }
    }

    #[test]
    fn an_army_of_few_kinds_has_none() {
        assert!(rows(5, &[1, 2, 3, 4, 5], &[(6, 3)]).is_empty());
    }
}
