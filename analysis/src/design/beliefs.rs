//! First guesses, and what the engine is to believe once games have been played.

use nalgebra::{DMatrix, DVector};
use pawnbroker_engine::{Color, PieceValues};
use pawnbroker_selfplay::Asset;

use crate::evidence::model::Model;
use crate::experiment::Experiment;
use crate::fit::{Fit, Parameters, Prior, Sample, Term};
use crate::formula::Estimated;
use crate::unit::Unit;

/// A first guess at the log-odds that a whole army is worth.
pub(crate) const ARMY_LOGIT: f64 = 20.0;
/// The guesses are scaled anew in a game where material is worth less than this share of that.
const FAINT_SCALE: f64 = 0.5;
/// Each fit leans on the scale before it, so it takes a few to reach the games' own.
const RESCALINGS: usize = 4;
/// The first guess at a pair or a tempo, and the most that a pair is believed to add, in centipawns.
const SMALL_ASSET: f64 = 30.0;
const LARGEST_PAIR: f64 = 150.0;
/// A game is taken for decided at a lead that would be worth these log-odds at its start. With a smaller one,
/// upsets cost more in precision than stopping saves in time.
const DECISIVE_LOGIT: f64 = 3.0;
/// How far the values of two armies may fail to add up to their gap, as a share of both together.
const GAP_LEEWAY: f64 = 0.005;
/// A smaller army, in centipawns for both sides, is scaled as if it were this large: a man is not worth more for being alone.
const SMALLEST_ARMIES: f64 = 4000.0;
/// The spread of a first guess is this share of it, and these centipawns besides.
const DOUBTED_SHARE: f64 = 0.33;
const DOUBTED_CENTIPAWNS: f64 = 15.0;
/// The variance of the factor that all of the guesses share.
const SHARED_VARIANCE: f64 = 0.5;
/// An engine that thinks a piece worthless gives it away, and so proves itself right. So it believes at least a third
/// of the first guess, or of this many centipawns if that is less.
const LARGEST_FLOORED_GUESS: f64 = 150.0;

/// To show how far beliefs move an army's score, half of its games overrate it by these log-odds and half underrate it.
const TILT: f64 = 0.3;

/// What the engine plays one round by, in centipawns.
pub(crate) struct Beliefs {
    pub values: PieceValues,
    pub pair: Option<i32>,
    pub decisive_lead: i32,
}

/// A fit that leans on the first guesses.
pub(crate) struct Steering {
    pub prior: Prior,
    pub coefficients: DVector<f64>,
    pub covariance: DMatrix<f64>,
}

pub(crate) struct Guesses {
    values: PieceValues,
    /// The guess at each coefficient, in centipawns.
    centipawns: DVector<f64>,
    /// How many of each coefficient's asset the base position has, on both sides together.
    army: DVector<f64>,
    /// The place of the gap between different armies.
    gap: Option<usize>,
    /// Weights that give the sum of the first army's surplus, less that gap. They are zero for equal armies.
    excess: DVector<f64>,
    /// The spread of each coefficient that has no guess, and shrinks to zero.
    spreads: Vec<Option<f64>>,
}

fn guess(values: &PieceValues, asset: Asset) -> f64 {
    match asset {
        Asset::Piece(kind) => f64::from(values.get(kind)),
        Asset::Held(kind) => f64::from(values.in_hand(kind)),
        _ => SMALL_ASSET,
    }
}

fn believe(values: &mut PieceValues, asset: Asset, centipawns: f64) {
    match asset {
        Asset::Piece(kind) => values.set(kind, centipawns.round() as i32),
        Asset::Held(kind) => values.set_in_hand(kind, centipawns.round() as i32),
        _ => {}
    }
}

impl Guesses {
    pub fn new(experiment: &Experiment, model: &Model, unit: Unit) -> Guesses {
        let (parameters, mut values) = (&model.parameters, Estimated::first_guesses(&experiment.weights));
        let per_unit = f64::from(values.get(unit.kind)) / unit.worth;
        for &(kind, value) in &experiment.priors {
            believe(&mut values, Asset::Piece(kind), value * per_unit);
            believe(&mut values, Asset::Held(kind), value * per_unit);
        }
        let (mut centipawns, mut army) = (DVector::zeros(parameters.len()), DVector::zeros(parameters.len()));
        for (index, asset) in parameters.indexed() {
            let copies = |color| match asset {
                Asset::Piece(kind) => model.base.count(kind.of(color)).max(usize::from(kind == unit.kind)),
                Asset::Held(kind) => model.base.in_hand(kind.of(color)),
                _ => 0,
            };
            centipawns[index] = guess(&values, asset);
            army[index] = (copies(Color::White) + copies(Color::Black)) as f64;
        }
        let (gap, mut excess) = (parameters.place(Term::Army), DVector::zeros(parameters.len()));
        if let Some(gap) = gap {
            centipawns[gap] = model.gap.terms().map(|(asset, count)| guess(&values, asset) * f64::from(count)).sum();
            for (index, count) in model.gap.terms().filter_map(|(asset, count)| Some((parameters.index(asset)?, count)))
            {
                excess[index] = f64::from(count);
            }
            excess[gap] = -1.0;
        }
        let spreads = (0..parameters.len()).map(|index| parameters.spread(index)).collect();
        Guesses { values, centipawns, army, gap, excess, spreads }
    }

    /// The most probable coefficients in some games, with the guesses as their prior. It steers the games, never the
    /// result.
    pub fn fit(&self, sample: &Sample, parameters: &Parameters) -> Steering {
        let at_scale = |logits_per_centipawn| {
            let prior = self.prior(logits_per_centipawn);
            let (coefficients, normal) = Fit::most_probable(sample, &prior);
            Steering { prior, coefficients, covariance: normal.inverse() }
        };
        let mut pieces = DVector::zeros(parameters.len());
        parameters.pieces().for_each(|index| pieces[index] = self.centipawns[index]);
        let weights = &pieces / pieces.norm_squared();
        let scale_of = |steering: &Steering| {
            let error = weights.dot(&(&steering.covariance * &weights)).sqrt();
            weights.dot(&steering.coefficients).max(error)
        };
        let usual_scale = 2.0 * ARMY_LOGIT / self.centipawns.dot(&self.army).max(SMALLEST_ARMIES);
        let mut steering = at_scale(usual_scale);
        // Where material decides little, doubts at the usual scale dwarf the values, and the beliefs would be noise.
        if scale_of(&steering) < FAINT_SCALE * usual_scale {
            for _ in 0..RESCALINGS {
                steering = at_scale(scale_of(&steering));
            }
        }
        steering
    }

    /// The guesses, each doubted by a third and all together by much more.
    fn prior(&self, logits_per_centipawn: f64) -> Prior {
        let mean = &self.centipawns * logits_per_centipawn;
        let doubt = |index: usize| {
            let is_asset = mean[index] > 0.0 && self.gap != Some(index);
            let besides = if is_asset { DOUBTED_CENTIPAWNS * logits_per_centipawn } else { 1.0 };
            self.spreads[index].unwrap_or(DOUBTED_SHARE * mean[index].abs() + besides)
        };
        let mut covariance =
            DMatrix::from_diagonal(&DVector::from_fn(mean.len(), |index, _| doubt(index) * doubt(index)));
        covariance.ger(SHARED_VARIANCE, &mean, &mean, 1.0);
        Prior { precision: covariance.cholesky().expect("every doubt is positive").inverse(), mean }
    }

    /// The most probable coefficients whose sum over the armies agrees with the measured gap between them.
    /// The errors of the values add up over an army, and an engine that overrates one army plays in its favour.
    pub fn adding_up(&self, coefficients: &DVector<f64>, covariance: &DMatrix<f64>) -> DVector<f64> {
        let spread = covariance * &self.excess;
        let leeway = GAP_LEEWAY * coefficients.dot(&self.army).max(1e-3);
        let variance = self.excess.dot(&spread) + leeway * leeway;
        coefficients - spread * (self.excess.dot(coefficients) / variance)
    }

    /// The coefficients with the first army's own men overrated and the second's underrated, and the other way about.
    /// There are none for equal armies.
    pub fn tilted(&self, coefficients: &DVector<f64>) -> Option<[DVector<f64>; 2]> {
        let gap = self.gap?;
        let is_surplus = |index: usize| index != gap && self.excess[index] != 0.0;
        let lean = |index: usize| coefficients[index].abs() * self.excess[index].signum();
        let leans = DVector::from_fn(coefficients.len(), |index, _| if is_surplus(index) { lean(index) } else { 0.0 });
        let tilt = &leans * (TILT / self.excess.dot(&leans).max(1.0));
        Some([coefficients + &tilt, coefficients - tilt])
    }

    /// The fitted values in centipawns, scaled so that the whole army is worth what it was.
    pub fn beliefs(&self, model: &Model, coefficients: &DVector<f64>) -> Beliefs {
        let (rules, mut values) = (model.rules(), self.values.clone());
        // Many pawns that seem to be worth less than nothing must not cancel the pieces.
        let measured_army = coefficients.map(|coefficient| coefficient.max(0.0)).dot(&self.army);
        let per_logit = self.centipawns.dot(&self.army) / measured_army.max(1e-3);
        for (index, asset) in model.parameters.indexed() {
            let floor = self.centipawns[index].min(LARGEST_FLOORED_GUESS) / 3.0;
            believe(&mut values, asset, (coefficients[index] * per_logit).max(floor));
        }
        let pair = rules.bishop().and_then(|bishop| model.parameters.index(Asset::pair_of(rules, bishop)?));
        Beliefs {
            values,
            pair: pair.map(|pair| (coefficients[pair] * per_logit).clamp(0.0, LARGEST_PAIR).round() as i32),
            decisive_lead: (DECISIVE_LOGIT * per_logit).round() as i32,
        }
    }
}

#[cfg(test)]
mod tests {
    use pawnbroker_engine::Rules;

    use super::*;

    /// Beliefs for an army of two of one piece against two of another, from fitted values and a gap of nothing.
    fn believed(values: [f64; 2], variance_of_a_value: f64) -> DVector<f64> {
        let guesses = Guesses {
            values: PieceValues::derived(&Rules::load("chess").unwrap()),
            centipawns: DVector::from_vec(vec![300.0, 300.0, 0.0]),
            army: DVector::from_vec(vec![2.0, 2.0, 0.0]),
            gap: Some(2),
            excess: DVector::from_vec(vec![2.0, -2.0, -1.0]),
            spreads: vec![None; 3],
        };
        let variances = DVector::from_vec(vec![variance_of_a_value, variance_of_a_value, 1e-6]);
        guesses.adding_up(&DVector::from_vec(vec![values[0], values[1], 0.0]), &DMatrix::from_diagonal(&variances))
    }

    #[test]
    fn vague_values_yield_to_the_gap_between_the_armies() {
        let beliefs = believed([3.7, 2.3], 0.25);
        assert!((beliefs[0] - 3.0).abs() < 0.01 && (beliefs[1] - 3.0).abs() < 0.01, "{beliefs}");
    }

    #[test]
    fn certain_values_need_not_add_up() {
        let beliefs = believed([3.7, 2.3], 1e-6);
        assert!((beliefs[0] - 3.7).abs() < 0.01 && (beliefs[1] - 2.3).abs() < 0.01, "{beliefs}");
    }
}
