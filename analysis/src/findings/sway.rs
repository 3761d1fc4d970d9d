//! How far the engine's beliefs may have moved the score of one army against another.
//!
//! An engine that overrates an army plays in its favour. The games are played on beliefs that are tilted each way on
//! purpose, which shows the slope. The error of the beliefs, times that slope, is an error of the score.

use std::collections::HashMap;

use pawnbroker_selfplay::Asset;

use crate::evidence::model::{Model, beliefs_in};
use crate::evidence::outcomes::Outcome;
use crate::fit::{Fit, Scale, Term};

/// The lead that a game's engine believed the first army to have, in pieces of the unit.
fn believed_gap(model: &Model, unit: usize, game: &Outcome) -> Option<f64> {
    let beliefs: HashMap<&str, f64> = beliefs_in(&game.beliefs).collect();
    let belief = |asset: Asset| beliefs.get(asset.name(model.rules()).as_str()).copied();
    let gap: f64 = model.gap.terms().map(|(asset, count)| f64::from(count) * belief(asset).unwrap_or(0.0)).sum();
    let Term::Asset(unit) = model.parameters.term(unit) else { return None };
    Some(gap / belief(unit)?)
}

/// The slope of the scores against the gaps about their `mean`, squared, with its variance added. Before any game, a
/// belief is taken to move the score about as far as its coming true would, which is `logits` for each piece.
fn squared_slope(points: &[(f64, f64)], mean: f64, logits: f64) -> f64 {
    // One imagined draw keeps a score that is all wins from claiming certainty.
    let mean_score = (points.iter().map(|point| point.1).sum::<f64>() + 0.5) / (points.len() + 1) as f64;
    // This is both the most that such scores can vary, and what they gain from one unit of log-odds.
    let spread = mean_score * (1.0 - mean_score);
    let squares: f64 = points.iter().map(|(gap, _)| (gap - mean) * (gap - mean)).sum();
    let products: f64 = points.iter().map(|(gap, score)| (gap - mean) * (score - mean_score)).sum();
    let prior = spread * logits;
    let variance = 1.0 / (squares / spread + 1.0 / (prior * prior));
    let slope = variance * products / spread;
    slope * slope + variance
}

/// The variance that the beliefs add to the first army's score in some games; none if the armies are equal.
pub(crate) fn of_beliefs(model: &Model, fit: &Fit, unit: usize, games: &[&Outcome]) -> Option<f64> {
    let army = vec![(model.parameters.place(Term::Army)?, 1.0)];
    let point = |game: &&Outcome| {
        Some((believed_gap(model, unit, game)?, if game.is_as_drawn { game.score } else { 1.0 - game.score }))
    };
    let points: Vec<(f64, f64)> = games.iter().filter_map(point).collect();
    // An outside engine has beliefs that are not ours, and a run without a scale is provisional anyway.
    let Some(gap) = fit.in_units(&army, Scale { unit, worth: 1.0 }).filter(|_| !points.is_empty()) else {
        return Some(0.0);
    };
    let believed = points.iter().map(|point| point.0).sum::<f64>() / points.len() as f64;
    let squared_error = (believed - gap.value) * (believed - gap.value) + gap.variance();
    Some(squared_slope(&points, believed, fit.coefficients[unit]) * squared_error)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_games_show_the_slope_and_few_leave_the_prior() {
        let points = |count| (0..count).map(|game| [(-0.1, 0.48), (0.1, 0.52)][game % 2]).collect::<Vec<_>>();
        assert!((squared_slope(&points(100_000), 0.0, 4.0) - 0.04).abs() < 0.001);
        assert!((squared_slope(&points(2), 0.0, 4.0) - 0.93).abs() < 0.01);
    }
}
