//! Static exchange evaluation: what the captures on one square come to.

use super::Board;
use crate::Move;
use crate::bits::Bits;
use crate::cpu::tuned;
use crate::moves::Action;
use crate::piece::ByKind;
use crate::tables::Tables;

impl<B: Bits> Board<B> {
    /// Whether a move wins at least `threshold` once the cheapest attackers have taken turns. Pins are ignored.
    #[inline(always)]
    pub fn exchange_reaches(&self, tables: &Tables<B>, values: &ByKind<i32>, mv: Move, threshold: i32) -> bool {
        if mv.is_work() || mv.action() == Action::Castle {
            return threshold <= 0;
        }
        let mover = self.mover(tables, mv).kind();
        let placed = mv.placed().unwrap_or(mover);
        let balance = values[self.victim(mv).kind()] + values[placed] - values[mover] - threshold;
        if balance < 0 || balance >= values[placed] || self.terrain.present && self.terrain.forts.has(mv.to()) {
            return balance >= 0;
        }
        self.survives_recaptures(tables, values, mv, values[placed] - balance)
    }

    /// `deficit` is what the mover falls short by if the opponent takes and nothing follows.
    fn survives_recaptures(&self, tables: &Tables<B>, values: &ByKind<i32>, mv: Move, mut deficit: i32) -> bool {
        tuned!(tables.cpu, {
            let to = mv.to();
            let mut view = self.view(tables, self.occupied() & !B::only(mv.from()) & !B::only(to));
            let (mut side, mut wins) = (self.turn, true);
            loop {
                side = !side;
                let attackers = self.attackers(&view, to, side, self.side(side) & view.occupied);
                let (mut cheapest, mut value) = (to, i32::MAX);
                for from in attackers.squares() {
                    let cost = values[self.at(from).kind()];
                    (cheapest, value) = if cost < value { (from, cost) } else { (cheapest, value) };
                }
                if value == i32::MAX {
                    return wins;
                }
                wins = !wins;
                deficit = value - deficit;
                if deficit < i32::from(wins) {
                    return wins;
                }
                view.occupied ^= B::only(cheapest);
            }
        })
    }
}
