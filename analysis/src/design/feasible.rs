//! Which imbalances of the pool can be set up, as far as one round needs to know.

use std::collections::BTreeMap;

use pawnbroker_selfplay::Imbalance;

use crate::fit::{DesignRow, Parameters};

/// A refusal costs some tens of searches, and a piece that wins by force is in thousands of imbalances. So what this
/// many refusals in a row have in common is given up for the round.
const MOST_REFUSALS_IN_A_ROW: usize = 32;

/// One round's view. Its answers depend only on the questions of that round, never on which rounds this process has
/// planned before, so a resumed run plans as an unbroken one does.
pub(super) struct Feasible<'a> {
    pool: &'a [DesignRow],
    parameters: &'a Parameters,
    can_build: &'a dyn Fn(&Imbalance) -> bool,
    /// The answers so far, by place in the pool.
    answers: BTreeMap<usize, bool>,
    /// The latest refusals that have something in common, and what that is.
    refusals: usize,
    in_common: Imbalance,
    given_up: Vec<Imbalance>,
}

/// The copies of each asset that both imbalances have, whichever army has them.
fn shared(first: &Imbalance, second: &Imbalance) -> Imbalance {
    first.terms().map(|(asset, count)| (asset, count.abs().min(second.get(asset).abs()))).collect()
}

impl<'a> Feasible<'a> {
    pub fn new(pool: &'a [DesignRow], parameters: &'a Parameters, can_build: &'a dyn Fn(&Imbalance) -> bool) -> Self {
        Feasible {
            pool,
            parameters,
            can_build,
            answers: BTreeMap::new(),
            refusals: 0,
            in_common: Imbalance::default(),
            given_up: Vec::new(),
        }
    }

    /// Whether the imbalance at a place in the pool is known to be of no use.
    pub fn is_ruled_out(&self, place: usize) -> bool {
        let holds = |part: &Imbalance| shared(&self.parameters.imbalance(&self.pool[place]), part) == *part;
        self.answers.get(&place).map_or_else(|| self.given_up.iter().any(holds), |builds| !builds)
    }

    /// Whether it can be set up.
    pub fn allows(&mut self, place: usize) -> bool {
        if self.is_ruled_out(place) {
            return false;
        }
        if self.answers.contains_key(&place) {
            return true;
        }
        let imbalance = self.parameters.imbalance(&self.pool[place]);
        let builds = (self.can_build)(&imbalance);
        self.answers.insert(place, builds);
        if builds {
            self.refusals = 0;
        } else {
            self.count_refusal(&imbalance);
        }
        builds
    }

    fn count_refusal(&mut self, refused: &Imbalance) {
        self.in_common = shared(refused, &self.in_common);
        if self.refusals == 0 || self.in_common == Imbalance::default() {
            self.in_common = shared(refused, refused);
            self.refusals = 0;
        }
        self.refusals += 1;
        if self.refusals == MOST_REFUSALS_IN_A_ROW {
            self.given_up.push(self.in_common.clone());
            self.refusals = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use pawnbroker_engine::Rules;
    use pawnbroker_selfplay::Asset;

    use super::*;
    use crate::design::pool;

    #[test]
    fn a_piece_that_fits_no_array_costs_few_trials_and_no_other_imbalance() {
        let rules = Rules::load("capablanca").unwrap();
        let parameters = Parameters::new(rules.kinds().filter(|&kind| rules.is_tradable(kind)).map(Asset::Piece));
        let pool = pool::imbalances(&rules, &parameters, &[], None);
        let chancellor = Asset::parse(&rules, "C").unwrap();
        let trials = Cell::new(0);
        let can_build = |imbalance: &Imbalance| {
            trials.set(trials.get() + 1);
            imbalance.get(chancellor) == 0
        };
        let (with, without): (Vec<usize>, Vec<usize>) =
            (0..pool.len()).partition(|&place| parameters.imbalance(&pool[place]).get(chancellor) != 0);
        let mut feasible = Feasible::new(&pool, &parameters, &can_build);
        assert!(with.iter().all(|&place| !feasible.allows(place)));
        assert!(with.len() > 1000 && trials.get() < 100, "{} trials for {}", trials.get(), with.len());
        assert!(without.iter().all(|&place| feasible.allows(place)));
    }
}
