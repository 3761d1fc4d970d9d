//! What a reader must know before quoting a result.

use pawnbroker_selfplay::{Asset, Imbalance};

use super::slips::slips;
use crate::evidence::Evidence;
use crate::evidence::games::Games;
use crate::evidence::rounds::{Counted, pooled};
use crate::evidence::schedule::{Rung, SETTLING_ROUNDS};
use crate::evidence::settings::Method;
use crate::fit::{Estimate, Estimates, p_value};

/// The chance of reporting that some piece still moves at the top of a ladder, where none does.
const FALSE_ALARMS: f64 = 0.01;
/// With a larger share of draws, a game is hardly being won at all.
const MOSTLY_DRAWN: f64 = 0.9;

/// The warnings that hold for any result of these games.
pub(crate) fn about(evidence: &Evidence, counted: &Counted<'_>) -> Vec<String> {
    let warnings = [
        settling(evidence, counted),
        no_top(evidence, counted),
        unsettled_runs(evidence, counted),
        evidence.settings.start_remark.clone(),
        forfeits(evidence),
        first_method(evidence),
    ];
    warnings.into_iter().flatten().chain(slips(evidence.rules())).collect()
}

fn settling(evidence: &Evidence, counted: &Counted<'_>) -> Option<String> {
    let settling = evidence.games.runs.iter().flat_map(|rounds| rounds.iter().take(counted.settling_rounds()));
    let games = 2 * settling.map(|round| round.pairs()).sum::<u64>();
    (!counted.is_settled() && evidence.games.model.measures_pieces()).then(|| {
        match counted.settling_rounds() > SETTLING_ROUNDS {
            true => format!(
                "The result is provisional: the engine's beliefs were still moving after {games} games, \
             and may have pulled it toward the first guesses. Play more games."
            ),
            false => "The result is provisional: with so few games the intervals are wide, \
                  and the first games, played on guesses, had to be counted. Play more games."
                .into(),
        }
    })
}

fn no_top(evidence: &Evidence, counted: &Counted<'_>) -> Option<String> {
    let [top, _, bottom] = evidence.games.model.conditions.ladder.filter(|_| counted.on(Rung::Top).pairs() == 0)?;
    Some(format!(
        "No game has been counted at {top} nodes yet. The result is that at {bottom}, with intervals that allow for \
         the usual drift. Play more games, or give --nodes {top}."
    ))
}

fn unsettled_runs(evidence: &Evidence, counted: &Counted<'_>) -> Option<String> {
    let left_out = counted.first_rounds.iter().filter(|first_round| first_round.is_none()).count();
    let runs = counted.first_rounds.len();
    (left_out > 0 && evidence.games.model.measures_pieces())
        .then(|| format!("The engine had not settled in {left_out} of the {runs} runs, whose games are not counted. Extend those runs."))
}

fn forfeits(evidence: &Evidence) -> Option<String> {
    let fate = match evidence.games.model.method() {
        Method::First => "The method of this run counts them as results",
        _ => "They are left out, with their twins",
    };
    (evidence.games.forfeits > 0).then(|| {
        format!(
            "The engine forfeited {} of the games. {fate}. Their `forfeit` column says what to mend.",
            evidence.games.forfeits
        )
    })
}

fn first_method(evidence: &Evidence) -> Option<String> {
    let armies_differ = Imbalance::of(&evidence.games.model.base) != Imbalance::default();
    (evidence.games.model.method() == Method::First && armies_differ).then(|| {
        "This run was played under method 1, which takes the armies to be equal. They are not, so measure again.".into()
    })
}

/// What to do where the coefficient at `unit` is too weak to measure in.
pub(crate) fn advice_on_unit(games: &Games, counted: &Counted<'_>, unit: usize) -> String {
    let (fit, tally) = (&counted.fit, &games.gallery.tally);
    let is_stronger = |&(piece, asset): &(usize, Asset)| {
        let contrasts = [vec![(piece, 1.0)], vec![(piece, 1.0), (unit, -1.0)]];
        matches!(asset, Asset::Piece(_)) && contrasts.iter().all(|contrast| fit.logit(contrast).low > 0.0)
    };
    let stronger = games.model.parameters.indexed().filter(is_stronger);
    match stronger.max_by(|a, b| fit.coefficients[a.0].total_cmp(&fit.coefficients[b.0])) {
        Some((_, piece)) => format!(
            "Take a stronger piece as the unit, such as {}: `values --from` gives these games in any unit.",
            piece.name(games.rules())
        ),
        None if tally.draws as f64 > MOSTLY_DRAWN * tally.games as f64 => format!(
            "Material decides little here, as {} of {} games are drawn. Check that the rules let a side win.",
            tally.draws, tally.games
        ),
        None => "No other piece has a clearly larger effect. Play more games, or with more --nodes.".into(),
    }
}

/// Names the pieces that no game has had a surplus of, although there was time for each.
pub(crate) fn unmeasured(evidence: &Evidence) -> Option<String> {
    let sample = pooled(evidence.games.all_rounds(), evidence.games.model.steering_rung());
    let unseen = evidence
        .games
        .model
        .parameters
        .indexed()
        .filter(|&(index, asset)| matches!(asset, Asset::Piece(_) | Asset::Held(_)) && !sample.has(index));
    let names: Vec<String> = unseen.map(|(_, asset)| asset.name(evidence.rules())).collect();
    (evidence.games.runs.iter().any(|rounds| rounds.len() >= SETTLING_ROUNDS) && !names.is_empty())
        .then(|| format!("No calm array had room for {}, so these games say nothing of its value.", names.join(" or ")))
}

/// Names the pieces that one doubling of the search has clearly moved, by more than a quarter of their margin.
pub(crate) fn depth(values: &Estimates, per_doubling: &Estimates) -> Option<String> {
    let moving = |(letter, drift): (&String, &Option<Estimate>)| {
        let (drift, value) = drift.zip(values[letter])?;
        (!drift.covers(0.0) && 4.0 * drift.value.abs() > value.margin())
            .then(|| format!("{letter} {:+.2}", drift.value))
    };
    let moving: Vec<String> = per_doubling.iter().filter_map(moving).collect();
    (!moving.is_empty()).then(|| {
        let moving = moving.join(", ");
        format!("The values depend on depth. Each doubling of the search has moved {moving}; for strong players, quote the ranges for deeper play, or leave out --nodes.")
    })
}

/// The pieces that the top rung of a ladder has moved by more than chance allows.
pub(crate) fn still_moving(per_doubling: &Estimates) -> Vec<String> {
    let is_moving = |(letter, drift): (&String, &Option<Estimate>)| {
        let drift = drift.filter(|drift| drift.margin() > 0.0)?;
        let chance = p_value(drift.value / drift.variance().sqrt()) * per_doubling.len() as f64;
        (chance < FALSE_ALARMS).then(|| letter.clone())
    };
    per_doubling.iter().filter_map(is_moving).collect()
}
