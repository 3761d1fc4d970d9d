//! Plans a round, as a pure function of the seed and of the rounds that it is given to go by.

use nalgebra::DVector;
use pawnbroker_selfplay::{Arrays, Asset, Budget, Company, Error, Imbalance};
use rand::SeedableRng;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use super::beliefs::{Beliefs, Guesses, Steering};
use super::brief::{Aim, Assignment, Brief, ShallowGames, every_value};
use super::feasible::Feasible;
use super::pairs::ForeseenPair;
use super::planner::{Planner, pairs_played};
use super::{broad, depth, large, pool};
use crate::evidence::model::Model;
use crate::evidence::rounds::{AfterSettling, Played, pooled};
use crate::evidence::schedule::{Budgets, DOUBLINGS_PER_RUNG, Purpose, Round, Rung, SETTLING_ROUNDS};
use crate::experiment::{Design, Experiment};
use crate::fit::{Contrast, DesignRow, Fit, Prior, Sample, Scale, climb_covariance};
use crate::unit::Unit;

/// The share of a round that goes to lopsided imbalances, while the scale is vague and once it is known.
const VAGUE_SCALE_PERCENT: usize = 30;
const KNOWN_SCALE_PERCENT: usize = 10;
/// On the upper rungs of a ladder, whose games are dear and whose scale mostly follows from the lowest's.
const UPPER_SCALE_PERCENT: usize = 3;
/// The share that has single copies only, as a check. The upper rungs have none.
const SINGLES_PERCENT: usize = 6;
/// The scale is known once the margin of the strongest piece's effect is less than this share of it.
const KNOWN_SCALE: f64 = 0.3;
/// One pair in this many is far from even, in the first rounds and at the smaller budget.
const FAR_FROM_EVEN: usize = 4;
/// After the early rounds the first guesses keep this share of their weight, since the result will owe them nothing.
const LATER_WEIGHT_OF_GUESSES: f64 = 0.05;
/// Beliefs follow the latest part in so many of the known pairs, but no fewer pairs than fix them to a tenth or so.
const RECENT_PART: u64 = 3;
const FEWEST_RECENT_PAIRS: u64 = 600;
/// In log-odds. It keeps a ratio finite while the unit looks worthless.
const SMALLEST_UNIT: f64 = 0.01;

/// The upper rungs of a ladder are planned as a part of at least so many pairs, which a usual run gives them.
const UPPER_PAIRS: f64 = 300.0;
/// The steering rung's pairs take these at random, so that the company varies apart from the imbalance.
const COMPANIES: [Company; 3] = [Company::Own, Company::Added, Company::Varied];

pub(crate) struct PlannedPair {
    pub assignment: Assignment,
    pub rung: Rung,
    pub company: Company,
    /// A place among the round's beliefs.
    pub beliefs: usize,
}

pub(crate) struct Plan {
    /// One for each pair of the round, in order.
    pub pairs: Vec<PlannedPair>,
    /// What the games so far say, and after it any beliefs that are tilted on purpose.
    pub beliefs: Vec<Beliefs>,
}

pub(crate) struct Strategy {
    pub model: Model,
    pub brief: Brief,
    pub unit: Unit,
    pub foreseen_pairs: Vec<ForeseenPair>,
    pub budgets: Budgets,
    /// Without a ladder: the smaller budget, if games are played at one, and the doublings from it to the full one.
    pub shallow_budget: Option<(Budget, f64)>,
    design: Design,
    pool: Vec<DesignRow>,
    large: Vec<DesignRow>,
    guesses: Guesses,
}

/// What the earlier rounds say.
struct Knowledge {
    /// The first guesses, and the most probable coefficients given those.
    prior: Prior,
    coefficients: DVector<f64>,
    beliefs: Vec<Beliefs>,
    /// The steering pairs that will count and are not yet known, this round's included.
    unknown_pairs: f64,
    /// The games that may make a target look known, which are those that the result will rest on.
    counted: Sample,
    /// The fit of the games after settling.
    fit: Fit,
}

/// Where the rounds begin that beliefs are taken from. An engine's errors come partly true, so a long run forgets the
/// games that were played on its earlier beliefs.
fn first_recent_round(known: &[Played], rung: Rung) -> usize {
    let pairs_from = |first: usize| known[first..].iter().map(|round| round.on(rung).pairs).sum::<u64>();
    let wanted = FEWEST_RECENT_PAIRS.max(pairs_from(0) / RECENT_PART);
    (0..known.len()).rev().find(|&first| pairs_from(first) >= wanted).unwrap_or(0)
}

impl Strategy {
    pub fn new(experiment: &Experiment, arrays: &Arrays, model: Model, brief: Brief) -> Result<Strategy, Error> {
        let parameters = &model.parameters;
        let castling = Imbalance::from_iter([(Asset::Castling, 1)]);
        if parameters.index(Asset::Castling).is_some() && !arrays.can_build(&castling) {
            let cause = "castling is measured only where both sides start with all of their rights";
            return Err(Error::Input(cause.into()));
        }
        let foreseen_pairs = if brief.foresees_pairs { ForeseenPair::all(&model, arrays) } else { Vec::new() };
        let pairs = pool::assignable_pairs(parameters, arrays);
        let mut pool = pool::imbalances(model.rules(), parameters, &pairs, broad::surplus(&model));
        for pair in &foreseen_pairs {
            pool.iter_mut().for_each(|row| pair.add_to(row));
        }
        let pool = pool.into_iter().map(|row| model.with_own_company(row)).collect();
        let measures_all = experiment.targets.is_empty() && brief.head_to_head.is_none();
        let plays_large = measures_all && experiment.design == Design::Adaptive && !model.conditions.is_given();
        let large = if plays_large { large::rows(&model) } else { Vec::new() };
        let unit = experiment.unit()?;
        let wants_shallow_games = brief.shallow_games != ShallowGames::None && !model.has_ladder();
        let shallow_budget = depth::smaller_budget(experiment.budget()).filter(|_| wants_shallow_games);
        let budgets = match shallow_budget {
            Some(_) => Budgets::WithShallowGames,
            None if model.has_ladder() => Budgets::Ladder,
            None => Budgets::One,
        };
        Ok(Strategy {
            unit,
            foreseen_pairs,
            budgets,
            shallow_budget,
            design: experiment.design,
            pool,
            large,
            guesses: Guesses::new(experiment, &model, unit),
            model,
            brief,
        })
    }

    pub fn scale(&self) -> Scale {
        self.model.parameters.scale(self.unit).expect("the unit is always measured")
    }

    /// Plans a round from the `known` ones, which are its [`Round::known_rounds`].
    pub fn plan(
        &self,
        seed: u64,
        round: &Round,
        known: &[Played],
        can_build: &dyn Fn(&Imbalance) -> bool,
    ) -> Result<Plan, Error> {
        // The rotation keeps the streams of neighbouring seeds apart.
        let random = &mut Random::seed_from_u64(seed ^ (round.number as u64 + 1).rotate_right(20));
        let knowledge = self.knowledge(round, known);
        let mut planner = self.planner(round, &knowledge, can_build);
        let rungs = self.budgets.rungs(round);
        let steering_rung = self.budgets.steering();
        let steering_pairs = rungs.clone().filter(|&rung| rung == steering_rung).count();
        let other_pairs = rungs.clone().count() - steering_pairs;

        let fixed = match self.brief.head_to_head {
            None if !round.is_early() => {
                large::share_of(steering_pairs, &self.large, &self.model, &knowledge.coefficients, can_build)
            }
            _ => self.head_to_head(round, steering_pairs),
        };
        let wanted = steering_pairs - fixed.len();
        let unknown = knowledge.unknown_pairs * wanted as f64 / steering_pairs as f64;
        let chosen = self.choose(&mut planner, round, wanted, unknown, random)?;
        let mut others = match self.budgets {
            Budgets::Ladder => self.upper_pairs(&mut planner, round, other_pairs, random)?,
            _ => self.shallow_pairs(&mut planner, &chosen, other_pairs, random),
        };
        let mut steering = self.shuffled(&chosen, fixed, random);
        let planned = |(pair, rung): (u64, Rung)| {
            let assignment = if rung == steering_rung { steering.pop() } else { others.pop() };
            let assignment = assignment.expect("each pair was planned");
            let is_tilted = assignment.purpose == Purpose::Balance && knowledge.beliefs.len() > 1;
            let half = usize::from(pair >= round.pairs.start.midpoint(round.pairs.end));
            let beliefs = if is_tilted { 1 + half } else { 0 };
            PlannedPair { company: self.company(&assignment, rung, random), assignment, rung, beliefs }
        };
        let pairs = round.pairs.clone().zip(rungs).map(planned).collect();
        Ok(Plan { pairs, beliefs: knowledge.beliefs })
    }

    fn knowledge(&self, round: &Round, known: &[Played]) -> Knowledge {
        let rung = self.budgets.steering();
        let settled = AfterSettling::find(&self.model, known);
        // For each further round that settling takes, the oldest stops holding the beliefs back.
        let oldest = (settled.first_round - SETTLING_ROUNDS).max(first_recent_round(known, rung));
        let steering = pooled(&known[oldest..], rung).within_bounds();
        let Steering { prior, coefficients, covariance } = self.guesses.fit(&steering, &self.model.parameters);
        let believed = self.guesses.adding_up(&coefficients, &covariance);
        let tilted = self.guesses.tilted(&believed).filter(|_| self.model.plays_the_start);
        let beliefs = [believed].into_iter().chain(tilted.into_iter().flatten());

        let first_unknown = if round.is_early() { 0 } else { known.len().max(settled.first_round) };
        let unknown = Round::all().take(round.number + 1).skip(first_unknown.min(round.number));
        Knowledge {
            prior,
            coefficients,
            beliefs: beliefs.map(|believed| self.guesses.beliefs(&self.model, &believed)).collect(),
            unknown_pairs: unknown.flat_map(|round| self.budgets.rungs(&round)).filter(|&it| it == rung).count() as f64,
            counted: if round.is_early() { pooled(known, rung) } else { settled.sample },
            fit: settled.fit,
        }
    }

    /// Those of so many pairs that play the question's own imbalance. The others settle the engine, which matters most
    /// at first, and fix the scale.
    fn head_to_head(&self, round: &Round, pairs: usize) -> Vec<Assignment> {
        let share = match self.model.measures_pieces() {
            false => pairs,
            true if round.is_early() => pairs / 2,
            true => 2 * pairs / 3,
        };
        self.brief.head_to_head.iter().cycle().take(share).cloned().collect()
    }

    /// The upper rungs, and an imbalance that is measured as a whole, are played as the value is defined. So they lean on
    /// no model.
    fn company(&self, assignment: &Assignment, rung: Rung, random: &mut Random) -> Company {
        let is_a_whole = matches!(assignment.purpose, Purpose::Trade | Purpose::Balance | Purpose::Large);
        if is_a_whole || !self.budgets.waits_for(rung) || self.model.company.is_none() {
            return Company::Own;
        }
        // A position that the user has given keeps its other men.
        let choices = if self.model.conditions.is_given() { &COMPANIES[..2] } else { &COMPANIES };
        *choices.choose(random).expect("there are choices")
    }

    fn planner<'a>(
        &'a self,
        round: &Round,
        knowledge: &'a Knowledge,
        can_build: &'a dyn Fn(&Imbalance) -> bool,
    ) -> Planner<'a> {
        let parameters = &self.model.parameters;
        let mut prior = knowledge.prior.clone();
        if !round.is_early() {
            prior.precision *= LATER_WEIGHT_OF_GUESSES;
        }
        let is_known = |piece| {
            let effect = knowledge.fit.logit(&vec![(piece, 1.0)]);
            effect.margin() < KNOWN_SCALE * effect.value
        };
        // The early rounds have pairs far from even for the scale.
        let may_know = round.number == SETTLING_ROUNDS || knowledge.counted.pairs() > 0;
        let needs_scale = !round.is_early() && may_know && !parameters.pieces().any(is_known);
        Planner {
            model: &self.model,
            pool: &self.pool,
            feasible: Feasible::new(&self.pool, parameters, can_build),
            coefficients: &knowledge.coefficients,
            covariance: Fit::expected_covariance(&knowledge.counted, &prior, &knowledge.coefficients),
            pairs_played: pairs_played(parameters, &knowledge.counted),
            scale_percent: if needs_scale { VAGUE_SCALE_PERCENT } else { KNOWN_SCALE_PERCENT },
            singles_percent: SINGLES_PERCENT,
            scatter: knowledge.fit.scatter,
            targets: self.aims(round, &knowledge.coefficients),
        }
    }

    /// The gradient of each quantity that a round is to narrow.
    fn aims(&self, round: &Round, coefficients: &DVector<f64>) -> Vec<Contrast> {
        let unit = self.scale().unit;
        let gradient = |target: &Contrast| {
            let effect: f64 = target.iter().map(|&(index, weight)| weight * coefficients[index]).sum();
            let ratio = effect / coefficients[unit].max(SMALLEST_UNIT);
            target.iter().copied().chain([(unit, -ratio)]).collect()
        };
        match &self.brief.aim {
            _ if round.is_early() => every_value(&self.model.parameters).iter().map(gradient).collect(),
            Aim::Quantities(targets) => targets.iter().map(gradient).collect(),
            Aim::Unit => vec![vec![(unit, 1.0)]],
        }
    }

    /// Places in the pool for so many pairs.
    fn choose(
        &self,
        planner: &mut Planner<'_>,
        round: &Round,
        pairs: usize,
        unknown: f64,
        random: &mut Random,
    ) -> Result<Vec<(usize, Purpose)>, Error> {
        let far_pairs = if round.is_early() && self.design == Design::Adaptive { pairs / FAR_FROM_EVEN } else { 0 };
        let far = planner.far_from_even(far_pairs, random);
        let mut chosen: Vec<_> = far.into_iter().map(|place| (place, Purpose::Scale)).collect();
        chosen.extend(planner.plan(self.design, pairs - chosen.len(), unknown, random));
        if chosen.len() < pairs {
            let game = self.model.rules().name();
            return Err(Error::Input(format!("no imbalance can be set up in this position of {game}")));
        }
        Ok(chosen)
    }

    /// The lower rung has fixed the differences between the pieces, but for their drift. So these pairs go where the
    /// drift leaves the most in doubt. Their own results steer nothing.
    fn upper_pairs(
        &self,
        planner: &mut Planner<'_>,
        round: &Round,
        pairs: usize,
        random: &mut Random,
    ) -> Result<Vec<Assignment>, Error> {
        let steps = Rung::ALL.len() - 1;
        planner.covariance +=
            climb_covariance(&self.model.parameters, planner.coefficients, steps, DOUBLINGS_PER_RUNG.into());
        planner.pairs_played.clear();
        planner.scale_percent = UPPER_SCALE_PERCENT;
        planner.singles_percent = 0;
        let head_to_head = self.head_to_head(round, pairs);
        let wanted = pairs - head_to_head.len();
        let so_far = round.pairs.end as f64 * self.budgets.share(Rung::Top);
        let unknown = so_far.max(UPPER_PAIRS) * wanted as f64 / pairs.max(1) as f64;
        let chosen = self.choose(planner, round, wanted, unknown, random)?;
        Ok(self.shuffled(&chosen, head_to_head, random))
    }

    fn shallow_pairs(
        &self,
        planner: &mut Planner<'_>,
        chosen: &[(usize, Purpose)],
        pairs: usize,
        random: &mut Random,
    ) -> Vec<Assignment> {
        let repeated = if self.brief.shallow_games == ShallowGames::Repeats { pairs } else { 0 };
        let far = planner.far_from_even(repeated / FAR_FROM_EVEN, random);
        let mut rows: Vec<&DesignRow> = far.into_iter().map(|place| &self.pool[place]).collect();
        let played: Vec<&DesignRow> = chosen.iter().map(|&(place, _)| &self.pool[place]).collect();
        for _ in rows.len()..repeated {
            rows.extend(depth::worth_repeating(&played, &self.model.parameters, planner.coefficients, random));
        }
        rows.shuffle(random);
        let repeats = rows.into_iter().map(|row| self.model.parameters.imbalance(row));
        let head_to_head = self.brief.head_to_head.iter().cycle().map(|pair| pair.imbalance.clone());
        let imbalances = repeats.chain(head_to_head).take(pairs);
        imbalances.map(|imbalance| Assignment { imbalance, purpose: Purpose::Depth }).collect()
    }

    /// The chosen pairs and some others, in random order.
    fn shuffled(&self, chosen: &[(usize, Purpose)], others: Vec<Assignment>, random: &mut Random) -> Vec<Assignment> {
        let imbalance = |place: usize| self.model.parameters.imbalance(&self.pool[place]);
        let mut pairs: Vec<_> =
            chosen.iter().map(|&(place, purpose)| Assignment { imbalance: imbalance(place), purpose }).collect();
        pairs.extend(others);
        pairs.shuffle(random);
        pairs
    }
}
