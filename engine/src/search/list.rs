//! A list of moves that gives up the best one at a time.

use crate::Move;

/// Enough for any sane game; in a longer list a rank's place has to be looked for.
const PLACE_BITS: u32 = 15;
const TAKEN: i32 = i32::MIN;

/// Ranks are scanned this many at a time, with no remainder.
const LANES: usize = 16;

#[derive(Clone, Default)]
pub(super) struct RankedMoves {
    moves: Vec<Move>,
    /// For each move: its order in the high bits and its place in the low ones.
    ranks: Vec<i32>,
    len: usize,
}

impl RankedMoves {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds the moves that `entries` yields with their orders; there must be at most `most` of them.
    #[inline(always)]
    pub fn extend(&mut self, most: usize, entries: impl Iterator<Item = (Move, i32)>) {
        if self.len + most + LANES > self.ranks.len() {
            self.grow(most);
        }
        let (moves, ranks, mut len) = (&mut self.moves[..self.ranks.len()], &mut self.ranks[..], self.len);
        for (mv, order) in entries {
            ranks[len] = order << PLACE_BITS | len as i32;
            moves[len] = mv;
            len += 1;
        }
        self.len = len;
    }

    #[cold]
    fn grow(&mut self, most: usize) {
        let size = 2 * (self.len + most + LANES);
        self.moves.resize(size, Move::NONE);
        self.ranks.resize(size, TAKEN);
    }

    /// Ends the adding. It must come before [`RankedMoves::take_best`].
    #[inline(always)]
    pub fn seal(&mut self) {
        if let Some(padding) = self.ranks.get_mut(self.len..self.len + LANES) {
            padding.fill(TAKEN);
        }
    }

    /// One vectorised pass finds the best rank, which carries its own place.
    #[inline(always)]
    pub fn take_best(&mut self) -> Option<Move> {
        if self.len == 0 {
            return None;
        }
        let mut best = [TAKEN; LANES];
        for chunk in self.ranks[..self.len.next_multiple_of(LANES)].as_chunks::<LANES>().0 {
            for lane in 0..LANES {
                best[lane] = best[lane].max(chunk[lane]);
            }
        }
        let best = best.into_iter().fold(TAKEN, i32::max);
        if best == TAKEN {
            return None;
        }
        let place = match self.len >> PLACE_BITS {
            0 => best as usize % (1 << PLACE_BITS),
            _ => self.ranks.iter().position(|&rank| rank == best)?,
        };
        self.ranks[place] = TAKEN;
        Some(self.moves[place])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_too_long_for_its_place_bits_still_gives_each_move_once() {
        let (mut list, count) = (RankedMoves::default(), (1 << PLACE_BITS) + 100);
        list.extend(count as usize, (1..=count).map(|number| (Move(number), number as i32 % 7)));
        list.seal();
        let mut taken: Vec<u32> =
            std::iter::from_fn(|| list.take_best()).take(2 * count as usize).map(|mv| mv.0).collect();
        taken.sort_unstable();
        assert!(taken.into_iter().eq(1..=count));
    }
}
