//! Chooses a round's imbalances.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};
use pawnbroker_selfplay::Asset;
use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::feasible::Feasible;
use super::pool::has_single_copies;
use crate::evidence::model::Model;
use crate::evidence::schedule::Purpose;
use crate::experiment::Design;
use crate::fit::{Contrast, DesignRow, Parameters, Sample, Term, sigmoid};

/// The log-odds of a 75% score. More lopsided games say little, and not about ordinary play.
pub(super) const MOST_LOPSIDED: f64 = 1.1;
/// From here on an imbalance is uneven enough to fix the scale.
const LOPSIDED: f64 = 0.65;

/// Each coefficient is in at least so many of a round's candidates, however lopsided they are.
const FEWEST_CANDIDATES: usize = 3;

/// The least spread, in log-odds, that single imbalances are assumed to have about the additive model.
const LEAST_SCATTER: f64 = 0.06;

/// A round is planned in at most so many steps; in a larger one each takes several pairs. A smaller one than the
/// fewest is a random part of a plan of that size, which reaches every piece.
const MOST_STEPS: usize = 200;
const FEWEST_STEPS: usize = 60;
/// Of the imbalances with more than two assets, a round chooses among about so many, and the next among others.
const MIXED_CANDIDATES: usize = 600;

/// A row without the terms that can turn out otherwise than planned.
fn as_planned(parameters: &Parameters, row: &DesignRow) -> DesignRow {
    let is_certain = |&(index, _): &(usize, i32)| {
        !matches!(
            parameters.term(index),
            Term::Promotion | Term::Company(_) | Term::Asset(Asset::BishopPair | Asset::Pair(_))
        )
    };
    DesignRow(row.0.iter().copied().filter(is_certain).collect())
}

/// How many of a sample's pairs had each imbalance, as it was planned.
pub(super) fn pairs_played(parameters: &Parameters, sample: &Sample) -> BTreeMap<DesignRow, f64> {
    let mut pairs = BTreeMap::new();
    for ([row, _], cell) in &sample.cells {
        *pairs.entry(as_planned(parameters, row)).or_default() += cell.pairs;
    }
    pairs
}

/// What is known when a round is planned.
pub(super) struct Planner<'a> {
    pub model: &'a Model,
    pub pool: &'a [DesignRow],
    pub feasible: Feasible<'a>,
    pub coefficients: &'a DVector<f64>,
    /// The covariance that the games so far leave.
    pub covariance: DMatrix<f64>,
    /// Their [`pairs_played`].
    pub pairs_played: BTreeMap<DesignRow, f64>,
    /// The share of the round that goes to lopsided imbalances.
    pub scale_percent: usize,
    /// The share that goes to imbalances of single copies.
    pub singles_percent: usize,
    /// The scatter of single imbalances so far. Repeating one cannot average it out, so the games are spread over many.
    pub scatter: f64,
    /// The gradient of each wanted quantity.
    pub targets: Vec<Contrast>,
}

struct Candidate {
    place: usize,
    logit: f64,
    pairs: f64,
    /// The information in one more pair.
    weight: f64,
}

/// The information in one more pair of an imbalance that has had so many.
fn information(logit: f64, pairs: f64, scatter: f64) -> f64 {
    let (expected, scatter) = (sigmoid(logit), scatter.max(LEAST_SCATTER));
    let alone = 2.0 * expected * (1.0 - expected);
    let crowding = 1.0 + pairs * alone * scatter * scatter;
    alone / (crowding * crowding)
}

impl Planner<'_> {
    /// Places in the pool for up to `wanted` pairs, in random order; fewer only if nothing can be built.
    ///
    /// They are a fair part of the best plan for `unknown` pairs, which are all those whose results are not yet known.
    /// So rounds that are planned from the same games each make up their share of what those lack, and not all of it.
    pub fn plan(&mut self, design: Design, wanted: usize, unknown: f64, random: &mut Random) -> Vec<(usize, Purpose)> {
        if wanted == 0 {
            return Vec::new();
        }
        let pairs = wanted.max(FEWEST_STEPS);
        let stands_for = (unknown / pairs as f64).max(1.0);
        let mut candidates = self.candidates(random);
        let mut plan = Vec::new();
        while plan.len() < pairs && !candidates.is_empty() {
            let purpose = match 100 * plan.len() / pairs {
                _ if design == Design::Uniform => Purpose::Uniform,
                percent if percent < self.scale_percent => Purpose::Scale,
                percent if percent < self.scale_percent + self.singles_percent => Purpose::Singles,
                _ => Purpose::Precision,
            };
            let chosen = match purpose {
                Purpose::Precision => self.most_useful(&candidates),
                _ => self.at_random(&candidates, purpose, random),
            };
            if !self.feasible.allows(candidates[chosen].place) {
                candidates.retain(|candidate| !self.feasible.is_ruled_out(candidate.place));
                continue;
            }
            let copies =
                if purpose == Purpose::Precision { pairs.div_ceil(MOST_STEPS).min(pairs - plan.len()) } else { 1 };
            self.learn(&mut candidates[chosen], copies as f64 * stands_for);
            plan.extend(std::iter::repeat_n((candidates[chosen].place, purpose), copies));
        }
        plan.shuffle(random);
        plan.truncate(wanted);
        plan
    }

    /// Places for up to `pairs` pairs that are more lopsided than the others, and so fix the scale in few games.
    pub fn far_from_even(&mut self, pairs: usize, random: &mut Random) -> Vec<usize> {
        let is_far = |&place: &usize| (MOST_LOPSIDED..2.0 * MOST_LOPSIDED).contains(&self.logit(place));
        let mut places: Vec<usize> = (0..self.pool.len()).filter(is_far).collect();
        places.shuffle(random);
        let built: Vec<usize> = places.into_iter().filter(|&place| self.feasible.allows(place)).take(pairs).collect();
        built.into_iter().cycle().take(pairs).collect()
    }

    fn logit(&self, place: usize) -> f64 {
        self.pool[place].dot(self.coefficients.as_slice()).abs()
    }

    /// The imbalances near enough to even, and for each coefficient the nearest that can be set up in any case.
    fn candidates(&mut self, random: &mut Random) -> Vec<Candidate> {
        let mut order: Vec<(f64, usize)> = (0..self.pool.len()).map(|place| (self.logit(place), place)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut covered = vec![0; self.coefficients.len()];
        let parameters = &self.model.parameters;
        let is_mixed =
            |row: &DesignRow| row.0.iter().filter(|term| matches!(parameters.term(term.0), Term::Asset(_))).count() > 2;
        let mixed =
            order.iter().filter(|&&(logit, place)| logit <= MOST_LOPSIDED && is_mixed(&self.pool[place])).count();
        let share_of_mixed = (MIXED_CANDIDATES as f64 / mixed as f64).min(1.0);
        let mut candidates = Vec::new();
        for (logit, place) in order {
            let row = &self.pool[place];
            let is_needed = row.0.iter().any(|term| covered[term.0] < FEWEST_CANDIDATES) && self.feasible.allows(place);
            if is_needed {
                row.0.iter().for_each(|term| covered[term.0] += 1);
            }
            if is_needed || logit <= MOST_LOPSIDED && (!is_mixed(row) || random.random_bool(share_of_mixed)) {
                let pairs = self.pairs_played.get(&as_planned(&self.model.parameters, row)).copied().unwrap_or(0.0);
                candidates.push(Candidate { place, logit, pairs, weight: information(logit, pairs, self.scatter) });
            }
        }
        candidates.retain(|candidate| !self.feasible.is_ruled_out(candidate.place));
        candidates
    }

    fn at_random(&self, candidates: &[Candidate], purpose: Purpose, random: &mut Random) -> usize {
        let suits = |&index: &usize| match purpose {
            Purpose::Scale => candidates[index].logit >= LOPSIDED,
            Purpose::Singles => {
                has_single_copies(self.model.rules(), &self.model.parameters, &self.pool[candidates[index].place])
            }
            _ => true,
        };
        // The last candidate is the most lopsided.
        (0..candidates.len()).filter(suits).collect::<Vec<_>>().choose(random).copied().unwrap_or(candidates.len() - 1)
    }

    fn times_covariance(&self, contrast: &[(usize, f64)]) -> DVector<f64> {
        contrast.iter().fold(DVector::zeros(self.coefficients.len()), |sum, &(index, weight)| {
            sum + self.covariance.column(index) * weight
        })
    }

    /// The candidate that most reduces the sum of the targets' variances to the fourth power, which is
    /// nearly to say the widest interval.
    fn most_useful(&self, candidates: &[Candidate]) -> usize {
        let size = self.coefficients.len();
        let mut urgency = DMatrix::zeros(size, size);
        for target in &self.targets {
            let leverage = self.times_covariance(target);
            let variance: f64 = target.iter().map(|&(index, weight)| weight * leverage[index]).sum();
            urgency.ger(variance * variance * variance, &leverage, &leverage, 1.0);
        }
        let (mut best, mut best_gain) = (0, f64::NEG_INFINITY);
        for (index, &Candidate { place, weight, .. }) in candidates.iter().enumerate() {
            let row = &self.pool[place];
            // The gain is at most this, which spares most candidates the second product.
            let most = weight * quadratic(&urgency, row);
            if most < best_gain {
                continue;
            }
            let gain = most / (1.0 + weight * quadratic(&self.covariance, row));
            if gain >= best_gain {
                (best, best_gain) = (index, gain);
            }
        }
        best
    }

    /// Shrinks the covariance as so many more pairs will.
    fn learn(&mut self, candidate: &mut Candidate, pairs: f64) {
        let row = &self.pool[candidate.place];
        let weight = pairs * information(candidate.logit, candidate.pairs + (pairs - 1.0) / 2.0, self.scatter);
        let leverage = self.times_covariance(&row.contrast());
        self.covariance.ger(-weight / (1.0 + weight * row.dot(leverage.as_slice())), &leverage, &leverage, 1.0);
        candidate.pairs += pairs;
        candidate.weight = information(candidate.logit, candidate.pairs, self.scatter);
    }
}

fn quadratic(matrix: &DMatrix<f64>, row: &DesignRow) -> f64 {
    let (entries, size) = (matrix.as_slice(), matrix.nrows());
    row.0.iter().map(|&(index, count)| f64::from(count) * row.dot(&entries[index * size..])).sum()
}
