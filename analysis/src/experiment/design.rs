//! Chooses a round's imbalances.

use nalgebra::{DMatrix, DVector};
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;
use serde::{Deserialize, Serialize};

use crate::fit::{Contrast, Row, Sample, sigmoid};

/// The log-odds of a 75% score. More lopsided games say little, and not about ordinary play.
const MOST_LOPSIDED: f64 = 1.1;
/// From here on an imbalance is uneven enough to fix the scale.
const LOPSIDED: f64 = 0.65;

const SCALE_PERCENT: usize = 10;
const SINGLES_PERCENT: usize = 6;

/// The assumed spread, in log-odds, of single imbalances about the additive model. Repeating one
/// cannot average this out, so the design spreads its games over many.
const MISFIT_SPREAD: f64 = 0.06;

/// How an experiment chooses its imbalances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Design {
    /// Where they narrow the widest wanted interval most.
    #[default]
    Adaptive,
    /// With equal weights from the same pool.
    Uniform,
}

/// What a pair of games is played for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Precision,
    Scale,
    Singles,
    Uniform,
    Trade,
}

impl Purpose {
    pub fn name(self) -> &'static str {
        match self {
            Purpose::Precision => "precision",
            Purpose::Scale => "scale",
            Purpose::Singles => "singles",
            Purpose::Uniform => "uniform",
            Purpose::Trade => "trade",
        }
    }
}

/// What is known when a round is planned.
pub(super) struct Planner<'a> {
    pub pool: &'a [Row],
    pub can_build: &'a mut dyn FnMut(usize) -> bool,
    pub has_single_copies: &'a dyn Fn(&Row) -> bool,
    pub coefficients: &'a DVector<f64>,
    /// The covariance that the games in `played` leave.
    pub covariance: DMatrix<f64>,
    pub played: &'a Sample,
    /// The gradient of each wanted quantity.
    pub targets: Vec<Contrast>,
}

struct Candidate {
    place: usize,
    logit: f64,
    pairs: f64,
}

impl Candidate {
    /// The information in one more pair.
    fn weight(&self) -> f64 {
        let expected = sigmoid(self.logit);
        let weight = 2.0 * expected * (1.0 - expected);
        let crowding = 1.0 + self.pairs * weight * MISFIT_SPREAD * MISFIT_SPREAD;
        weight / (crowding * crowding)
    }
}

impl Planner<'_> {
    /// Places in the pool for up to `pairs` pairs, in random order; fewer only if nothing can be built.
    pub fn plan(mut self, design: Design, pairs: usize, random: &mut Random) -> Vec<(usize, Purpose)> {
        let mut candidates = self.candidates();
        let mut plan = Vec::new();
        while plan.len() < pairs && !candidates.is_empty() {
            let purpose = match 100 * plan.len() / pairs {
                _ if design == Design::Uniform => Purpose::Uniform,
                percent if percent < SCALE_PERCENT => Purpose::Scale,
                percent if percent < SCALE_PERCENT + SINGLES_PERCENT => Purpose::Singles,
                _ => Purpose::Precision,
            };
            let chosen = match purpose {
                Purpose::Precision => self.most_useful(&candidates),
                _ => self.at_random(&candidates, purpose, random),
            };
            if !(self.can_build)(candidates[chosen].place) {
                candidates.remove(chosen);
                continue;
            }
            // Large rounds are planned a few pairs at a time.
            let copies = if purpose == Purpose::Precision { pairs.div_ceil(200).min(pairs - plan.len()) } else { 1 };
            for _ in 0..copies {
                self.learn(&mut candidates[chosen]);
                plan.push((candidates[chosen].place, purpose));
            }
        }
        plan.shuffle(random);
        plan
    }

    /// The imbalances near enough to even, and for each coefficient the three nearest in any case.
    fn candidates(&self) -> Vec<Candidate> {
        let logit = |place: usize| self.pool[place].dot(self.coefficients.as_slice()).abs();
        let mut order: Vec<(f64, usize)> = (0..self.pool.len()).map(|place| (logit(place), place)).collect();
        order.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut covered = vec![0; self.coefficients.len()];
        let mut candidates = Vec::new();
        for (logit, place) in order {
            let row = &self.pool[place];
            if logit <= MOST_LOPSIDED || row.0.iter().any(|term| covered[term.0] < 3) {
                row.0.iter().for_each(|term| covered[term.0] += 1);
                let pairs = self.played.cells.get(&[row.clone(), row.reversed()]).map_or(0.0, |cell| cell.pairs);
                candidates.push(Candidate { place, logit, pairs });
            }
        }
        candidates
    }

    fn at_random(&self, candidates: &[Candidate], purpose: Purpose, random: &mut Random) -> usize {
        let suits = |&index: &usize| match purpose {
            Purpose::Scale => candidates[index].logit >= LOPSIDED,
            Purpose::Singles => (self.has_single_copies)(&self.pool[candidates[index].place]),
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
        let gain = |candidate: &Candidate| {
            let (row, weight) = (&self.pool[candidate.place], candidate.weight());
            weight * quadratic(&urgency, row) / (1.0 + weight * quadratic(&self.covariance, row))
        };
        candidates.iter().map(gain).enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |best| best.0)
    }

    /// Shrinks the covariance as one more pair will.
    fn learn(&mut self, candidate: &mut Candidate) {
        let (row, weight) = (&self.pool[candidate.place], candidate.weight());
        let leverage = self.times_covariance(&row.contrast());
        self.covariance.ger(-weight / (1.0 + weight * row.dot(leverage.as_slice())), &leverage, &leverage, 1.0);
        candidate.pairs += 1.0;
    }
}

fn quadratic(matrix: &DMatrix<f64>, row: &Row) -> f64 {
    let (entries, size) = (matrix.as_slice(), matrix.nrows());
    row.0.iter().map(|&(index, count)| f64::from(count) * row.dot(&entries[index * size..])).sum()
}
