//! One imbalance, played head to head.

use std::collections::BTreeMap;

use pawnbroker_engine::{Color, Rules};
use pawnbroker_selfplay::{Arrays, Asset, Company, Error, Imbalance, Phase};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::inquiry::{Inquiry, Report};
use super::values::report::of_values;
use crate::design::brief::{Aim, Assignment, Brief, ShallowGames};
use crate::design::pool;
use crate::evidence::Evidence;
use crate::evidence::model::Model;
use crate::evidence::rounds::Counted;
use crate::evidence::schedule::{Purpose, Rung};
use crate::experiment::Experiment;
use crate::findings::{GameCounts, warnings};
use crate::fit::{Contrast, Estimate, Fit, Term, sigmoid};
use crate::unit::Unit;

/// A predicted trade is the mean over so many arrays, which differ where room must be made.
const ARRAYS_AVERAGED: usize = 32;
const ARRAYS_TRIED: u64 = 2000;

/// Asks for a [`Trade`]. Most games play it head to head, and the others say what the unit is worth.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TradeQuestion {
    trade: String,
}

impl TradeQuestion {
    /// `trade` is the whole difference between the armies.
    pub fn new(rules: &Rules, trade: &Imbalance) -> TradeQuestion {
        TradeQuestion { trade: trade.describe(rules) }
    }
}

impl Inquiry for TradeQuestion {
    fn model(&self, mut model: Model) -> Model {
        model.parameters.push(Term::HeadToHead);
        model
    }

    fn brief(&self, experiment: &Experiment, model: &Model, arrays: &Arrays) -> Result<Brief, Error> {
        let imbalance = to_assign(&Imbalance::parse(model.rules(), &self.trade)?, model, arrays, experiment.phase)?;
        Ok(Brief {
            wanted: model.parameters.place(Term::HeadToHead).map(|trade| vec![(trade, 1.0)]).into_iter().collect(),
            aim: Aim::Unit,
            head_to_head: Some(Assignment { imbalance, purpose: Purpose::Trade }),
            shallow_games: ShallowGames::None,
            ..Brief::new(experiment, model, arrays)?
        })
    }

    fn report(&self, evidence: &Evidence, unit: Option<Unit>) -> Result<Report, Error> {
        let mut report = of_values(evidence, unit)?;
        report.data["trade"] = json!(Trade::new(evidence, unit)?);
        Ok(report)
    }
}

fn refuse_lone_pair(rules: &Rules, piece: Asset, pair: Asset) -> Error {
    let (piece, pair) = (piece.name(rules), pair.name(rules));
    let knight = rules.kinds().find(|&kind| rules.betza(kind) == "N");
    let instead = knight.map_or("-".into(), |knight| rules.symbol(knight).to_string());
    Error::Input(format!(
        "`{pair}` cannot be traded without its pieces, from a start where both sides can have it. \
         For two {piece} against one, trade `{piece}` for `{instead}`; `values --for {pair}` measures the pair alone"
    ))
}

/// What to assign so that the first army's whole surplus is `asked`.
fn to_assign(asked: &Imbalance, model: &Model, arrays: &Arrays, phase: Phase) -> Result<Imbalance, Error> {
    let (rules, gap) = (model.rules(), &model.gap);
    if *asked == Imbalance::default() {
        return Err(Error::Input("the two armies of the trade are the same, so there is nothing to play".into()));
    }
    let mut assigned: Imbalance = asked.terms().chain(gap.reversed().terms()).collect();
    for (kind, pair) in rules.kinds().filter_map(|kind| Some((kind, Asset::pair_of(rules, kind)?))) {
        let (copies, pairs) = (asked.get(Asset::Piece(kind)), asked.get(pair));
        if pairs != 0 && (pairs != copies.signum() || !arrays.can_assign(pair) && pairs != gap.get(pair)) {
            return Err(refuse_lone_pair(rules, Asset::Piece(kind), pair));
        }
        // A side that gives up one of a pair gives up the pair with it.
        let is_in_the_array = model.base.to_setup().pieces().any(|(_, piece)| piece.kind() == kind);
        if arrays.can_assign(pair) && is_in_the_array {
            assigned.add(pair, copies.signum() - pairs);
        }
    }
    if model.armies_differ() && (phase == Phase::Endgame || !arrays.can_build(&assigned)) {
        return Err(Error::Input(format!(
            "the armies of this start already differ, by {}, and cannot be made to differ by just {}; \
             give a --fen with equal armies",
            gap.describe(rules),
            asked.describe(rules)
        )));
    }
    if !arrays.can_build(&assigned) {
        return Err(Error::Input(format!("no calm array of {} has room for {}", rules.name(), asked.describe(rules))));
    }
    Ok(assigned)
}

/// The result of a trade. Its JSON form is the output of `pawnbroker trade --json`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trade {
    /// The game's name.
    pub game: String,
    /// The two armies.
    pub trade: String,
    /// The search budget for each move.
    pub nodes: u64,
    /// The run's seed.
    pub seed: u64,
    /// The scale, such as `Q=10`.
    pub unit: String,
    /// How all the games went, those that fix the scale included.
    #[serde(flatten)]
    pub counts: GameCounts,
    /// Whether the trade was not played, but predicted from a measurement of values.
    pub predicted: bool,
    /// The games that the score rests on: those head to head, unless it is predicted.
    pub counted_games: u64,
    /// Whether those all came after the settling rounds.
    pub settled: bool,
    /// The first army's score; none before any head-to-head game.
    pub score: Option<Estimate>,
    /// The first army's lead in the unit; none until the unit's own effect is clearly positive.
    pub worth: Option<Estimate>,
    /// The games that say nothing about material, by cause.
    pub excluded: BTreeMap<String, u64>,
    /// What a reader must know before quoting the result, in sentences.
    pub warnings: Vec<String>,
}

/// The mean row of a trade from the game's own array.
fn mean_row(model: &Model, arrays: &Arrays, assigned: &Imbalance, fit: &Fit) -> Result<Contrast, Error> {
    let starts = (0..ARRAYS_TRIED).filter_map(|seed| arrays.unscreened(assigned, Company::Own, Color::White, seed));
    let values = model.values_in(fit);
    let row = |start| model.row_of_start(&start, &arrays.surplus(assigned, 0, &start), &values);
    let rows: Option<Vec<_>> = starts.take(ARRAYS_AVERAGED).map(row).collect();
    let rows = rows.filter(|rows| !rows.is_empty()).ok_or_else(|| {
        Error::Input(format!("{} holds something that these runs have not measured", assigned.describe(model.rules())))
    })?;
    let mut mean = BTreeMap::new();
    for (index, count) in rows.iter().flat_map(|row| row.contrast()) {
        *mean.entry(index).or_default() += count / rows.len() as f64;
    }
    Ok(mean.into_iter().collect())
}

impl Trade {
    /// One with no score yet.
    fn about(evidence: &Evidence, counted: &Counted<'_>, trade: String, unit: Unit) -> Trade {
        Trade {
            game: evidence.rules().name().into(),
            trade,
            nodes: evidence.settings.nodes,
            seed: evidence.seeds[0],
            unit: unit.describe(evidence.rules()),
            counts: GameCounts::from(&evidence.games.gallery.tally),
            predicted: false,
            counted_games: 0,
            settled: counted.is_settled(),
            score: None,
            worth: None,
            excluded: evidence.games.excluded(),
            warnings: warnings::about(evidence, counted),
        }
    }

    /// Fits the evidence of an experiment that had a trade.
    pub fn new(evidence: &Evidence, unit: Option<Unit>) -> Result<Trade, Error> {
        let asked = evidence.folder.settings().ok().zip(evidence.parameters().place(Term::HeadToHead));
        let (TradeQuestion { trade }, index) =
            asked.ok_or_else(|| Error::Input("the run did not play a trade".into()))?;
        let (unit, scale) = evidence.scale(unit)?;
        let counted = evidence.games.counted();
        let played = counted.samples.each_ref().map(|sample| sample.filtered(|row| row.0 == [(index, 1)]));
        let pairs: u64 = played.iter().map(|sample| sample.pairs()).sum();
        let lead = vec![(index, 1.0)];
        let score = match evidence.games.model.has_ladder() {
            true => (pairs > 0).then(|| counted.fit.logit(&lead).map(sigmoid)),
            false => played[Rung::Top as usize].cells.values().next().map(|cell| {
                let (score, variance) = cell.first_army_score();
                Estimate::normal(score, variance).map(|score| score.clamp(0.0, 1.0))
            }),
        };
        let worth = score.and(counted.fit.in_units(&lead, scale));
        Ok(Trade { counted_games: 2 * pairs, score, worth, ..Trade::about(evidence, &counted, trade, unit) })
    }

    /// What the measured values and their company say of a trade, which is the whole difference between the armies.
    pub fn predicted(evidence: &Evidence, trade: &Imbalance, unit: Option<Unit>) -> Result<Trade, Error> {
        let model = &evidence.games.model;
        let conditions = &model.conditions;
        let setting = conditions.fen.is_some().then(|| model.base.clone());
        let arrays = Arrays::new(model.rules(), setting, conditions.phase).with_pawns(conditions.pawns);
        let assigned = to_assign(trade, model, &arrays, conditions.phase)?;
        let counted = evidence.games.counted();
        let mut lead = mean_row(model, &arrays, &assigned, &counted.fit)?;
        let (unit, scale) = evidence.scale(unit)?;
        // This trade strays from the model as any other does, or further if it is larger.
        let (fit, departure) = counted.fit.with_departure();
        lead.push((departure, pool::relative_scatter(model.rules(), &assigned)));
        Ok(Trade {
            predicted: true,
            counted_games: 2 * counted.pairs(model),
            score: Some(fit.logit(&lead).map(sigmoid)),
            worth: fit.in_units(&lead, scale),
            ..Trade::about(evidence, &counted, trade.describe(model.rules()), unit)
        })
    }
}
