//! What to play next, and what the engine should believe meanwhile: a pure function of the earlier rounds.

use std::collections::HashMap;

use nalgebra::{DMatrix, DVector};
use pawnbroker_engine::{Color, PieceValues, Rules};
use pawnbroker_selfplay::{Arrays, Asset, Error, Imbalance, Phase};
use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::design::{Design, Planner, Purpose};
use super::schedule::SETTLING_ROUNDS;
use super::{Evidence, Experiment, pool};
use crate::Unit;
use crate::fit::{Contrast, Fit, Parameters, Prior, Row, Sample};

/// A first guess at the log-odds that a whole army is worth.
const ARMY_LOGIT: f64 = 20.0;

/// A side has only one pair, so it is slow to measure; its interval may be this much less precise.
const PAIR_WEIGHT: f64 = 0.4;

pub(super) struct Round {
    pub pairs: Vec<(Imbalance, Purpose)>,
    pub beliefs: PieceValues,
}

pub(super) struct Strategy {
    rules: Rules,
    pub parameters: Parameters,
    pub unit: Unit,
    design: Design,
    trade: Option<Imbalance>,
    targets: Vec<Contrast>,
    /// Aimed at too, though the run never waits for it.
    side_target: Option<Contrast>,
    pool: Vec<Row>,
    buildable: HashMap<usize, bool>,
    first_guesses: PieceValues,
    /// How many of each coefficient's asset the base position has, on both sides together.
    army: DVector<f64>,
}

fn guess(values: &PieceValues, asset: Asset) -> f64 {
    match asset {
        Asset::Piece(kind) => f64::from(values.get(kind)),
        Asset::Held(kind) => f64::from(values.in_hand(kind)),
        _ => 30.0,
    }
}

fn believe(values: &mut PieceValues, asset: Asset, centipawns: f64) {
    match asset {
        Asset::Piece(kind) => values.set(kind, centipawns.round() as i32),
        Asset::Held(kind) => values.set_in_hand(kind, centipawns.round() as i32),
        _ => {}
    }
}

impl Strategy {
    pub fn new(experiment: &Experiment, arrays: &Arrays) -> Result<Strategy, Error> {
        let (rules, base, unit) = (&experiment.rules, arrays.base(), experiment.unit()?);
        let parameters = Parameters { assets: experiment.assets()?, has_trade: experiment.trade.is_some() };
        let mut first_guesses = experiment.weights.values();
        let centipawns = f64::from(first_guesses.get(unit.kind)) / unit.worth;
        for &(kind, value) in &experiment.priors {
            [Asset::Piece(kind), Asset::Held(kind)]
                .into_iter()
                .for_each(|asset| believe(&mut first_guesses, asset, value * centipawns));
        }
        let mut army = DVector::zeros(parameters.len());
        for ((index, asset), color) in parameters.indexed().flat_map(|term| Color::BOTH.map(|color| (term, color))) {
            army[index] += match asset {
                Asset::Piece(kind) => base.count(kind.of(color)).max(usize::from(kind == unit.kind)) as f64,
                Asset::Held(kind) => base.in_hand(kind.of(color)) as f64,
                _ => 0.0,
            };
        }
        let start_has_pair =
            experiment.phase == Phase::Opening && Color::BOTH.iter().all(|&color| base.has_bishop_pair(color));
        let mut trade = experiment.trade.clone();
        if let (Some(trade), Some(bishop), true) = (&mut trade, rules.bishop(), start_has_pair) {
            trade.add(Asset::BishopPair, trade.get(Asset::Piece(bishop)).signum() - trade.get(Asset::BishopPair));
        }
        if let Some(trade) = trade.as_ref().filter(|trade| !arrays.can_build(trade)) {
            return Err(Error::Input(format!(
                "no calm array of {} has room for {}",
                rules.name(),
                trade.describe(rules)
            )));
        }
        let mut strategy = Strategy {
            rules: rules.clone(),
            pool: pool::imbalances(rules, &parameters, start_has_pair),
            targets: experiment
                .targets
                .iter()
                .map(|target| parameters.contrast(rules, target))
                .collect::<Result<_, _>>()?,
            side_target: parameters
                .index(Asset::BishopPair)
                .filter(|_| start_has_pair && experiment.targets.is_empty())
                .map(|pair| vec![(pair, PAIR_WEIGHT)]),
            design: experiment.design,
            buildable: HashMap::new(),
            parameters,
            unit,
            trade,
            first_guesses,
            army,
        };
        if strategy.targets.is_empty() {
            strategy.targets = strategy.every_value();
        }
        Ok(strategy)
    }

    fn every_value(&self) -> Vec<Contrast> {
        let is_piece = |&(_, asset): &(usize, Asset)| matches!(asset, Asset::Piece(_) | Asset::Held(_));
        self.parameters.indexed().filter(is_piece).map(|(index, _)| vec![(index, 1.0)]).collect()
    }

    fn unit_index(&self) -> usize {
        self.parameters.index(Asset::Piece(self.unit.kind)).expect("the unit is always measured")
    }

    /// The widest wanted interval, as a margin in the unit; none while the unit is not clearly positive.
    pub fn widest_margin(&self, evidence: &Evidence) -> Option<f64> {
        let (fit, trade) = (evidence.fit(), [vec![(self.parameters.trade(), 1.0)]]);
        let targets = if self.trade.is_some() { &trade[..] } else { &self.targets };
        targets.iter().try_fold(0.0, |widest, target| {
            Some(fit.in_units(target, (self.unit_index(), self.unit.worth))?.margin().max(widest))
        })
    }

    fn guesses(&self) -> DVector<f64> {
        let mut guesses = DVector::zeros(self.parameters.len());
        self.parameters.indexed().for_each(|(index, asset)| guesses[index] = guess(&self.first_guesses, asset));
        guesses
    }

    /// First guesses, each doubted by a third and all together by much more. It steers the games, never the result.
    fn prior(&self) -> Prior {
        let guesses = self.guesses();
        let logits_per_centipawn = 2.0 * ARMY_LOGIT / guesses.dot(&self.army).max(4000.0);
        let mean = guesses * logits_per_centipawn;
        let doubt =
            |index: usize| if mean[index] > 0.0 { 0.33 * mean[index] + 15.0 * logits_per_centipawn } else { 1.0 };
        let mut covariance =
            DMatrix::from_diagonal(&DVector::from_fn(mean.len(), |index, _| doubt(index) * doubt(index)));
        covariance.ger(0.5, &mean, &mean, 1.0);
        Prior { precision: covariance.cholesky().expect("every doubt is positive").inverse(), mean }
    }

    /// The fitted values in centipawns, scaled so that the whole army is worth what it was.
    fn beliefs(&self, coefficients: &DVector<f64>) -> PieceValues {
        let (guesses, mut beliefs) = (self.guesses(), self.first_guesses.clone());
        let centipawns = guesses.dot(&self.army) / coefficients.dot(&self.army).max(1e-3);
        for (index, asset) in self.parameters.indexed() {
            // An engine that thinks a piece worthless gives it away, and so proves itself right.
            let floor = guesses[index].min(150.0) / 3.0;
            believe(&mut beliefs, asset, (coefficients[index] * centipawns).max(floor));
        }
        beliefs
    }

    /// Plans round number `round`, of `pairs` pairs, from the rounds before it.
    pub fn plan(
        &mut self,
        evidence: &Evidence,
        round: usize,
        pairs: usize,
        can_build: &dyn Fn(&Imbalance) -> bool,
    ) -> Result<Round, Error> {
        let (earlier, settling) = (&evidence.rounds[..round.min(evidence.rounds.len())], round < SETTLING_ROUNDS);
        let mut prior = self.prior();
        let coefficients = Fit::most_probable(&Sample::pooled(earlier), &prior);
        // The result will rest on the counted games alone, so only they may make a target look known.
        let played = Sample::pooled(earlier.iter().skip(if settling { 0 } else { SETTLING_ROUNDS }));
        prior.precision *= if settling { 1.0 } else { 0.05 };
        let unit = self.unit_index();
        let gradient = |target: &Contrast| {
            let ratio = target.iter().map(|&(index, weight)| weight * coefficients[index]).sum::<f64>()
                / coefficients[unit].max(0.01);
            target.iter().copied().chain([(unit, -ratio)]).collect()
        };
        let targets = match self.trade {
            _ if settling => self.every_value().iter().map(gradient).collect(),
            // A trade is measured by its own games; the others only have to say what the unit is worth.
            Some(_) => vec![vec![(unit, 1.0)]],
            None => self.targets.iter().chain(&self.side_target).map(gradient).collect(),
        };
        let trades = self
            .trade
            .iter()
            .flat_map(|trade| std::iter::repeat_n(trade, if settling { pairs / 2 } else { 2 * pairs / 3 }));
        let mut plan: Vec<_> = trades.map(|trade| (trade.clone(), Purpose::Trade)).collect();
        let mut random = Random::seed_from_u64(evidence.manifest.seed ^ (round as u64 + 1).rotate_right(20));
        let (pool, parameters, buildable) = (&self.pool, &self.parameters, &mut self.buildable);
        let planner = Planner {
            pool,
            can_build: &mut |place| {
                *buildable.entry(place).or_insert_with(|| can_build(&parameters.imbalance(&pool[place])))
            },
            has_single_copies: &|row| pool::has_single_copies(&self.rules, parameters, row),
            covariance: Fit::normal(&played, &prior, &coefficients).inverse(),
            coefficients: &coefficients,
            played: &played,
            targets,
        };
        let chosen = planner.plan(self.design, pairs - plan.len(), &mut random);
        plan.extend(chosen.into_iter().map(|(place, purpose)| (parameters.imbalance(&pool[place]), purpose)));
        if plan.len() < pairs {
            return Err(Error::Input(format!("no imbalance can be set up in this position of {}", self.rules.name())));
        }
        plan.shuffle(&mut random);
        Ok(Round { pairs: plan, beliefs: self.beliefs(&coefficients) })
    }
}
