//! Logistic regression on scores, with errors clustered by pair.
//!
//! Fits steer later games, so they must be identical on every machine: the exponential comes from
//! `libm`, and nalgebra is built without its processor-specific kernels.

use nalgebra::{DMatrix, DVector};

use super::{Contrast, Estimate, Row, Sample};

const MOST_STEPS: usize = 50;

pub(crate) fn sigmoid(logit: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logit))
}

/// A normal prior on the coefficients.
pub(crate) struct Prior {
    pub mean: DVector<f64>,
    pub precision: DMatrix<f64>,
}

impl Prior {
    /// A spread of ten in log-odds. It moves no measured coefficient, and gives an unmeasured one a huge interval.
    pub fn vague(size: usize) -> Prior {
        Prior { mean: DVector::zeros(size), precision: DMatrix::identity(size, size) * 0.01 }
    }
}

/// The normal equations of one Newton step.
pub(crate) struct Normal {
    pub gradient: DVector<f64>,
    pub information: DMatrix<f64>,
}

impl Normal {
    pub fn at(prior: &Prior, coefficients: &DVector<f64>) -> Normal {
        Normal { gradient: &prior.precision * (&prior.mean - coefficients), information: prior.precision.clone() }
    }

    /// Adds `games` games with these predictors, an expected score, and `points` scored in all.
    pub fn add(
        &mut self,
        predictors: impl Iterator<Item = (usize, f64)> + Clone,
        expected: f64,
        games: f64,
        points: f64,
    ) {
        let weight = games * expected * (1.0 - expected);
        for (a, x) in predictors.clone() {
            self.gradient[a] += x * (points - games * expected);
            predictors.clone().for_each(|(b, y)| self.information[(b, a)] += weight * x * y);
        }
    }

    pub fn inverse(&self) -> DMatrix<f64> {
        self.information.clone().cholesky().expect("the prior keeps the information positive definite").inverse()
    }

    /// Takes the step, and returns its largest component. Long steps overshoot, so they are cut short.
    pub fn step(&self, coefficients: &mut DVector<f64>) -> f64 {
        let step = self.inverse() * &self.gradient;
        let length = step.amax();
        *coefficients += step / length.max(1.0);
        length
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Fit {
    pub coefficients: DVector<f64>,
    pub covariance: DMatrix<f64>,
}

impl Fit {
    /// The most probable coefficients under a prior.
    pub fn most_probable(sample: &Sample, prior: &Prior) -> DVector<f64> {
        let mut coefficients = prior.mean.clone();
        for _ in 0..MOST_STEPS {
            if Fit::normal(sample, prior, &coefficients).step(&mut coefficients) < 1e-8 {
                break;
            }
        }
        coefficients
    }

    pub fn normal(sample: &Sample, prior: &Prior, coefficients: &DVector<f64>) -> Normal {
        let mut normal = Normal::at(prior, coefficients);
        for (rows, cell) in &sample.cells {
            for (row, points) in rows.iter().zip(cell.sums) {
                normal.add(row.predictors(), expected(row, coefficients), cell.pairs, points);
            }
        }
        normal
    }

    /// The fit that results are reported from: it owes nothing to any first guess.
    pub fn of(sample: &Sample, size: usize) -> Fit {
        let prior = Prior::vague(size);
        let coefficients = Fit::most_probable(sample, &prior);
        let mut spread = DMatrix::zeros(size, size);
        for (rows, cell) in &sample.cells {
            let products = cell.residual_products(rows.each_ref().map(|row| expected(row, &coefficients)));
            for (a, b) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
                for (i, x) in rows[a].predictors() {
                    rows[b].predictors().for_each(|(j, y)| spread[(j, i)] += products[a][b] * x * y);
                }
            }
        }
        let normal = Fit::normal(sample, &prior, &coefficients);
        Fit::clustered(coefficients, &normal, spread + prior.precision, sample.pairs())
    }

    /// The sandwich covariance. `spread` sums the outer products of the clusters' gradients.
    pub fn clustered(coefficients: DVector<f64>, normal: &Normal, spread: DMatrix<f64>, clusters: u64) -> Fit {
        let inverse = normal.inverse();
        // Residuals understate the spread by the share of the data that the fit has used up.
        let used_up = coefficients.len() as f64 / clusters.max(1) as f64;
        Fit { covariance: &inverse * spread * &inverse + &inverse * used_up, coefficients }
    }

    pub fn expected(&self, row: &Row) -> f64 {
        expected(row, &self.coefficients)
    }

    fn mean(&self, contrast: &[(usize, f64)]) -> f64 {
        contrast.iter().map(|&(index, weight)| weight * self.coefficients[index]).sum()
    }

    fn covariance_of(&self, a: &[(usize, f64)], b: &[(usize, f64)]) -> f64 {
        a.iter().flat_map(|&(i, x)| b.iter().map(move |&(j, y)| x * y * self.covariance[(i, j)])).sum()
    }

    /// A contrast in log-odds.
    pub fn logit(&self, contrast: &Contrast) -> Estimate {
        Estimate::normal(self.mean(contrast), self.covariance_of(contrast, contrast))
    }

    /// A contrast on the scale where coefficient `unit` is worth `worth`. None unless that one is clearly positive.
    pub fn in_units(&self, contrast: &Contrast, (unit, worth): (usize, f64)) -> Option<Estimate> {
        let by = [(unit, 1.0)];
        let covariance =
            [self.covariance_of(contrast, contrast), self.covariance_of(contrast, &by), self.covariance_of(&by, &by)];
        let ratio = Estimate::ratio(self.mean(contrast), self.mean(&by), covariance)?;
        let exact = Estimate { value: 1.0, low: 1.0, high: 1.0 };
        Some(if contrast[..] == by { exact } else { ratio }.map(|ratio| ratio * worth))
    }
}

fn expected(row: &Row, coefficients: &DVector<f64>) -> f64 {
    sigmoid(row.predictors().map(|(index, count)| coefficients[index] * count).sum())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(pairs: &[([f64; 2], usize)]) -> Sample {
        let (mut sample, row) = (Sample::default(), Row(vec![(1, 1)]));
        pairs
            .iter()
            .for_each(|&(scores, count)| (0..count).for_each(|_| sample.add([row.clone(), row.reversed()], scores)));
        sample
    }

    #[test]
    fn one_imbalance_gives_its_own_log_odds() {
        // White scores 80% with the extra piece and 40% against it; draws count as halves.
        let fit = Fit::of(&sample(&[([1.0, 0.5], 6000), ([0.5, 0.0], 2000), ([0.5, 0.5], 2000)]), 2);
        let (with, against) = (4.0_f64.ln(), (2.0_f64 / 3.0).ln());
        assert!((fit.coefficients[0] - (with + against) / 2.0).abs() < 1e-4);
        assert!((fit.coefficients[1] - (with - against) / 2.0).abs() < 1e-4);
    }

    #[test]
    fn twins_that_always_agree_count_as_one_game() {
        let agreeing = Fit::of(&sample(&[([1.0, 0.0], 2000), ([0.0, 1.0], 2000)]), 2);
        let unrelated =
            Fit::of(&sample(&[([1.0, 0.0], 1000), ([0.0, 1.0], 1000), ([1.0, 1.0], 1000), ([0.0, 0.0], 1000)]), 2);
        assert!((unrelated.covariance[(1, 1)] - 4.0 / 8000.0).abs() < 1e-6);
        assert!((agreeing.covariance[(1, 1)] - 4.0 / 4000.0).abs() < 1e-6);
    }
}
