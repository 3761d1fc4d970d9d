//! Finds the imbalances that adding up values does not explain.

use std::collections::BTreeMap;

use nalgebra::DMatrix;
use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::estimate::{Estimate, p_value};
use super::logistic::{Fit, residual_spread};
use super::newton::Prior;
use super::parameters::Parameters;
use super::sample::{DesignRow, Sample};

/// Fewer pairs than this say too little about one imbalance to name it.
const FEWEST_PAIRS: f64 = 10.0;
const LISTED: usize = 12;
const SIGNIFICANCE: f64 = 0.05;

/// One imbalance, against what the values predict for it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Misfit {
    /// The two armies.
    pub imbalance: String,
    /// The games played with it.
    pub games: u64,
    /// The first army's score.
    pub score: Estimate,
    /// The score that the values predict.
    pub predicted: f64,
    /// The gap, in standard errors.
    pub z: f64,
    /// Whether the gap is beyond chance, allowing for the number of imbalances examined.
    pub significant: bool,
}

/// One way in which many imbalances might stray together. Spread over all of them, Pearson's statistic would miss it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Pattern {
    /// What strays, in words.
    pub name: String,
    /// How far it does, in standard errors.
    pub z: f64,
    /// Whether that is beyond chance, allowing for the number of tests.
    pub significant: bool,
}

/// How well the model explains the imbalances played.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct LackOfFit {
    /// Pearson's statistic over the imbalances.
    pub chi_squared: f64,
    /// The number of imbalances less the number of coefficients.
    pub degrees_of_freedom: u64,
    /// The chance that this or one of the patterns would stand out so far if the model were exact.
    pub p_value: f64,
    /// The imbalances farthest from their prediction.
    pub worst: Vec<Misfit>,
    /// The patterns that were looked for.
    pub patterns: Vec<Pattern>,
}

/// One imbalance's pairs, seen from the army that is White in the first game.
#[derive(Default)]
struct Totals {
    pairs: f64,
    points: f64,
    predicted: f64,
    /// What the variance of the points would be without draws, were twins independent.
    binomial: f64,
    /// The sum of the squares of each pair's residual.
    squares: f64,
}

impl Totals {
    /// The sum of the squares of each pair's departure from the imbalance's own mean.
    fn spread(&self) -> f64 {
        let residual = self.points - self.predicted;
        self.squares - residual * residual / self.pairs
    }
}

/// How many standard errors from zero the coefficient is of a further term, which the last place in the rows holds.
fn z_of_further_term(sample: &Sample, parameters: &Parameters) -> f64 {
    let place = parameters.len();
    let precision = DMatrix::from_diagonal(&parameters.precisions().push(Prior::VAGUE_PRECISION));
    let prior = Prior::centred(precision);
    let (coefficients, normal) = Fit::most_probable(sample, &prior);
    let spread = residual_spread(sample, &coefficients) + prior.precision;
    let fit = Fit::clustered(coefficients, normal.inverse(), spread, sample.pairs());
    fit.coefficients[place] / fit.covariance[(place, place)].sqrt()
}

impl LackOfFit {
    /// Each of the `extended` samples has the same games with the term of one pattern added.
    pub(crate) fn of(
        sample: &Sample,
        fit: &Fit,
        parameters: &Parameters,
        extended: impl Iterator<Item = (String, Sample)>,
        describe: impl Fn(&DesignRow) -> String,
    ) -> Option<LackOfFit> {
        let mut imbalances = BTreeMap::<[DesignRow; 2], Totals>::new();
        for (rows, cell) in &sample.cells {
            let expected = rows.each_ref().map(|row| fit.expected(row));
            let [[first, both], [_, second]] = cell.residual_products(expected);
            let totals = imbalances.entry(rows.each_ref().map(|row| parameters.without_company(row))).or_default();
            totals.pairs += cell.pairs;
            totals.points += cell.sums[0] + cell.pairs - cell.sums[1];
            totals.predicted += cell.pairs * (expected[0] + 1.0 - expected[1]);
            totals.binomial += cell.pairs * expected.iter().map(|p| p * (1.0 - p)).sum::<f64>().max(1e-9);
            totals.squares += first - 2.0 * both + second;
        }
        let freedom = imbalances.len().checked_sub(parameters.len()).filter(|&freedom| freedom > 0)? as f64;
        // Draws and the likeness of twins change a pair's variance; pairs with one imbalance show by how much.
        let (mut seen, mut binomial) = (1.0, 1.0);
        for totals in imbalances.values() {
            seen += totals.spread();
            binomial += totals.binomial * (1.0 - 1.0 / totals.pairs);
        }
        let examined = imbalances.values().filter(|totals| totals.pairs >= FEWEST_PAIRS).count() as f64;
        let mut chi_squared = 0.0;
        let mut worst = Vec::new();
        for (rows, totals) in &imbalances {
            let games = 2.0 * totals.pairs;
            let (residual, usual_variance) = (totals.points - totals.predicted, seen / binomial * totals.binomial);
            chi_squared += residual * residual / usual_variance;
            if totals.pairs >= FEWEST_PAIRS {
                // An upset stands for up to eight stopped games, and one of them must not get its imbalance named.
                let variance = usual_variance.max(totals.spread());
                let z = residual / variance.sqrt();
                worst.push(Misfit {
                    imbalance: describe(&rows[0]),
                    games: games as u64,
                    score: Estimate::normal(totals.points, variance).map(|points| (points / games).clamp(0.0, 1.0)),
                    predicted: totals.predicted / games,
                    z,
                    significant: p_value(z) * examined < SIGNIFICANCE,
                });
            }
        }
        worst.sort_by(|a, b| b.z.abs().total_cmp(&a.z.abs()));
        worst.truncate(LISTED);

        let present = extended.filter(|(_, sample)| sample.has(parameters.len()));
        let patterns: Vec<_> = present.map(|(name, sample)| (name, z_of_further_term(&sample, parameters))).collect();
        let tests = 1.0 + patterns.len() as f64;
        let pearson = ChiSquared::new(freedom).ok()?.sf(chi_squared);
        let least = patterns.iter().map(|&(_, z)| p_value(z)).fold(pearson, f64::min);
        let pattern = |(name, z)| Pattern { name, z, significant: p_value(z) * tests < SIGNIFICANCE };
        Some(LackOfFit {
            chi_squared,
            degrees_of_freedom: freedom as u64,
            p_value: (least * tests).min(1.0),
            worst,
            patterns: patterns.into_iter().map(pattern).collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fit::sample::Cell;

    #[test]
    fn one_upset_of_great_weight_names_no_imbalance() {
        let parameters = Parameters::new([pawnbroker_selfplay::Asset::Tempo]);
        let mut sample = Sample::default();
        for tempi in 1..=30 {
            let mut cell = Cell { pairs: 20.0, sums: [10.0; 2], products: [[10.0, 5.0], [5.0, 10.0]] };
            if tempi == 1 {
                // In one pair the first army has 8 and 8, where it had half a point in each game on average.
                (cell.sums, cell.products) = ([17.5, 2.5], [[73.5, -51.25], [-51.25, 58.5]]);
            }
            let row = DesignRow(vec![(1, tempi)]);
            sample.cells.insert([row.clone(), row.reversed()], cell);
        }
        let fit = Fit::of(&sample, parameters.len());
        let found = LackOfFit::of(&sample, &fit, &parameters, std::iter::empty(), |_| String::new()).unwrap();
        assert!(found.worst[0].z > 0.5 && !found.worst[0].significant, "{:?}", found.worst[0]);
    }
}
