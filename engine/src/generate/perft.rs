//! Counts the leaves of the move tree.

use super::{Count, List};
use crate::bits::Bits;
use crate::board::Board;
use crate::cpu::tuned;
use crate::moves::Move;
use crate::tables::Tables;

impl<B: Bits> Board<B> {
    /// `lists` has one spare list for each ply. Unless `bulk` is set, the last ply's moves are written out too.
    pub fn perft(&mut self, tables: &Tables<B>, lists: &mut [List], bulk: bool) -> u64 {
        tuned!(tables.cpu, {
            let Some((moves, deeper)) = lists.split_first_mut() else { return 1 };
            moves.clear();
            self.generate_legal(tables, moves);
            if deeper.is_empty() {
                return moves.count();
            }
            let Some(moves) = moves.whole() else { return self.leaves_of_long_list(tables, deeper, bulk) };
            let mut leaves = 0;
            for &mv in moves {
                // With the rare moves apart, what the others need to be unmade stays out of memory.
                if !tables.is_quick(mv) {
                    leaves += self.leaves_after(tables, mv, deeper, bulk);
                    continue;
                }
                let undo = self.make(tables, mv);
                if bulk && deeper.len() == 1 {
                    let mut count = Count(0);
                    self.generate_legal(tables, &mut count);
                    leaves += u64::from(count.0);
                } else if let [last] = deeper {
                    last.clear();
                    self.generate_legal(tables, last);
                    leaves += last.count();
                } else {
                    leaves += self.perft(tables, deeper, bulk);
                }
                self.unmake(tables, mv, &undo);
            }
            leaves
        })
    }

    #[cold]
    fn leaves_of_long_list(&mut self, tables: &Tables<B>, lists: &mut [List], bulk: bool) -> u64 {
        self.legal_moves(tables).into_iter().map(|mv| self.leaves_after(tables, mv, lists, bulk)).sum()
    }

    #[inline(never)]
    fn leaves_after(&mut self, tables: &Tables<B>, mv: Move, lists: &mut [List], bulk: bool) -> u64 {
        let undo = self.make(tables, mv);
        let leaves = if bulk && lists.len() == 1 {
            self.count_legal_moves(tables).into()
        } else {
            self.perft(tables, lists, bulk)
        };
        self.unmake(tables, mv, &undo);
        leaves
    }
}
