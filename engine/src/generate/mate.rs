//! Finds short mates exactly. Unlike the search, this prunes nothing: a leaper's mate often starts with a move that
//! looks idle.

use crate::bits::Bits;
use crate::board::Board;
use crate::cpu::tuned;
use crate::moves::Move;
use crate::tables::Tables;

impl<B: Bits> Board<B> {
    /// Whether the side to move can force checkmate. `lists` has one spare list for each move that it may take.
    pub fn forces_mate(&mut self, tables: &Tables<B>, lists: &mut [Vec<Move>]) -> bool {
        tuned!(tables.cpu, {
            let Some((moves, deeper)) = lists.split_first_mut() else { return false };
            moves.clear();
            self.generate_legal(tables, moves);
            for &mv in moves.iter() {
                let undo = self.make(tables, mv);
                let mates = if deeper.is_empty() {
                    self.is_in_check(tables) && !self.has_legal_move(tables)
                } else {
                    self.cannot_avoid_mate(tables, deeper)
                };
                self.unmake(tables, mv, &undo);
                if mates {
                    return true;
                }
            }
            false
        })
    }

    #[inline(never)]
    fn cannot_avoid_mate(&mut self, tables: &Tables<B>, lists: &mut [Vec<Move>]) -> bool {
        let replies = self.legal_moves(tables);
        if replies.is_empty() {
            return self.is_in_check(tables);
        }
        replies.into_iter().all(|reply| {
            let undo = self.make(tables, reply);
            let loses = self.forces_mate(tables, lists);
            self.unmake(tables, reply, &undo);
            loses
        })
    }
}
