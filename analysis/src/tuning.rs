//! Fits the evaluation's weights to stored positions.
//!
//! The evaluation is nearly linear in its weights, so a few Newton steps fit it. Each step streams the
//! positions once, and so memory does not grow with their number.

use nalgebra::{DMatrix, DVector};
use pawnbroker_engine::{Position, Slopes, Weights};
use pawnbroker_selfplay::{Error, Folder, ScoredRow};

use crate::findings::refuse_overlap;
use crate::fit::sigmoid;

/// The result's share in what a position is fitted to. The search's score has the rest, and far less noise.
const RESULT_SHARE: f64 = 0.3;
/// A game's positions are much alike; about this many of them tell as much as one drawn on its own.
const POSITIONS_PER_OBSERVATION: f64 = 4.0;
/// One pair in this many is kept out of the fit, to judge it by.
const HELD_OUT: u64 = 10;
/// Positions this many log-odds from even are decided, whatever the weights.
const DECIDED: f64 = 5.0;
const STEPS: usize = 3;

/// Weights fitted to stored games.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tuning {
    /// The fitted weights.
    pub weights: Weights,
    /// The quiet positions that they were fitted to.
    pub positions: u64,
    /// The quiet positions kept out of the fit.
    pub held_out: u64,
    /// The mean squared error in predicting the results of those, before tuning and after.
    pub error: [f64; 2],
}

/// The sums over one reading of the positions.
struct Pass {
    gradient: DVector<f64>,
    /// Only its upper triangle is filled.
    information: DMatrix<f64>,
    positions: u64,
    held_out: u64,
    squared_error: f64,
}

struct Data<'a> {
    folders: &'a [Folder],
    logits_per_centipawn: f64,
}

fn points(row: &ScoredRow<'_>) -> f64 {
    f64::from(row.result + 1) / 2.0
}

impl Data<'_> {
    /// Finds the scale on which the stored scores predict the results. The tuned weights keep to it.
    fn new(folders: &[Folder]) -> Result<Data<'_>, Error> {
        const WIDEST: i32 = 2000;
        let mut by_score = vec![(0.0, 0.0); 2 * WIDEST as usize + 1];
        for folder in folders {
            folder.read_scored(&mut |row| {
                let (count, sum) = &mut by_score[(row.score.clamp(-WIDEST, WIDEST) + WIDEST) as usize];
                (*count, *sum) = (*count + 1.0, *sum + points(row));
                Ok(())
            })?;
        }
        let (mut low, mut high) = (1.0 / 2000.0, 1.0 / 50.0);
        for _ in 0..30 {
            let middle: f64 = (low + high) / 2.0;
            let surplus = |(score, &(count, sum)): (i32, &(f64, f64))| {
                f64::from(score) * (sum - count * sigmoid(middle * f64::from(score)))
            };
            *if (-WIDEST..).zip(&by_score).map(surplus).sum::<f64>() > 0.0 { &mut low } else { &mut high } = middle;
        }
        Ok(Data { folders, logits_per_centipawn: low })
    }

    /// Without `fitting`, only the held-out positions are read.
    fn pass(&self, weights: &Weights, fitting: bool) -> Result<Pass, Error> {
        let (mut evaluation, mut slopes, scale) = (Slopes::new(weights), Vec::new(), self.logits_per_centipawn);
        let size = evaluation.numbers().len();
        let (gradient, information) = (DVector::zeros(size), DMatrix::zeros(size, size));
        let mut pass = Pass { gradient, information, positions: 0, held_out: 0, squared_error: 0.0 };
        let mut visit = |row: &ScoredRow<'_>| {
            let (held_out, searched) = (row.game_id / 2 % HELD_OUT == HELD_OUT - 1, scale * f64::from(row.score));
            if searched.abs() > DECIDED || !(fitting || held_out) {
                return Ok(());
            }
            let position =
                Position::from_fen(weights.rules(), row.fen).map_err(|cause| Error::Input(cause.to_string()))?;
            let expected = sigmoid(scale * f64::from(evaluation.at(&position, &mut slopes)));
            if held_out {
                pass.held_out += 1;
                pass.squared_error += (points(row) - expected) * (points(row) - expected);
            } else {
                let target = RESULT_SHARE * points(row) + (1.0 - RESULT_SHARE) * sigmoid(searched);
                pass.add(&slopes, scale * (target - expected), scale * scale * expected * (1.0 - expected));
            }
            Ok(())
        };
        self.folders.iter().try_for_each(|folder| folder.read_scored(&mut visit))?;
        Ok(pass)
    }
}

impl Pass {
    fn add(&mut self, slopes: &[(usize, f64)], residual: f64, curvature: f64) {
        let size = self.gradient.len();
        self.positions += 1;
        for (place, &(a, x)) in slopes.iter().enumerate() {
            self.gradient[a] += x * residual;
            let column = &mut self.information.as_mut_slice()[a * size..][..size];
            slopes[..=place].iter().for_each(|&(b, y)| column[b] += curvature * x * y);
        }
    }

    fn error(&self) -> f64 {
        self.squared_error / self.held_out as f64
    }
}

impl Tuning {
    /// Fits the weights to the quiet positions of runs of their game. Where the games say little, a weight
    /// stays near its value in `start`. `progress` hears each step's number and the number of steps.
    pub fn new(start: &Weights, folders: &[Folder], progress: &mut dyn FnMut(usize, usize)) -> Result<Tuning, Error> {
        if let Some(other) = folders.iter().find(|folder| folder.rules() != start.rules()) {
            let (path, theirs, ours) = (other.path().display(), other.rules().name(), start.rules().name());
            return Err(Error::Input(format!("the `rules` of {path} ({theirs}) are not those given ({ours})")));
        }
        refuse_overlap(folders)?;
        let (data, layout) = (Data::new(folders)?, Slopes::new(start));
        let first = layout.numbers();
        let mut tuning = Tuning { weights: start.clone(), positions: 0, held_out: 0, error: [0.0; 2] };
        for step in 1..=STEPS {
            progress(step, STEPS);
            let mut pass = data.pass(&tuning.weights, true)?;
            if pass.positions == 0 || pass.held_out == 0 {
                return Err(Error::Input(format!(
                    "tuning needs the quiet positions of at least {} games",
                    2 * HELD_OUT
                )));
            }
            if step == 1 {
                (tuning.positions, tuning.held_out, tuning.error[0]) = (pass.positions, pass.held_out, pass.error());
            }
            let numbers = Slopes::new(&tuning.weights).numbers();
            for (place, (&(first, spread), &(now, _))) in first.iter().zip(&numbers).enumerate() {
                let precision = POSITIONS_PER_OBSERVATION / f64::from(spread * spread);
                pass.gradient[place] += precision * f64::from(first - now);
                pass.information[(place, place)] += precision;
            }
            pass.information.fill_lower_triangle_with_upper_triangle();
            let change =
                pass.information.cholesky().expect("the prior keeps it positive definite").solve(&pass.gradient);
            tuning.weights = layout.weights_with(
                numbers.iter().zip(&change).map(|(now, change)| now.0.saturating_add(change.round() as i32)),
            );
        }
        tuning.error[1] = data.pass(&tuning.weights, false)?.error();
        Ok(tuning)
    }
}
