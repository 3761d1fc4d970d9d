//! Games with no chess in them: their results are drawn from values that are known.

use std::hash::{DefaultHasher, Hash, Hasher};

use pawnbroker_engine::{Color, Kind, PieceValues, Rules, Weights};
use pawnbroker_selfplay::{Asset, Company, Error, Folder, Goal, Imbalance, Run};
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Random;

use crate::conduct::course::{Course, Listener};
use crate::conduct::preparation::Preparation;
use crate::design::beliefs::Beliefs;
use crate::design::strategy::{Plan, PlannedPair};
use crate::evidence::Evidence;
use crate::evidence::company::Armies;
use crate::evidence::games::Games;
use crate::evidence::model::{Model, Observation};
use crate::evidence::schedule::{DOUBLINGS_PER_RUNG, Round, Rung};
use crate::experiment::Experiment;
use crate::fit::{Term, sigmoid};
use crate::questions::Question;
use crate::questions::values::ValuesQuestion;
use crate::unit::Unit;

const QUESTION: Question = Question::Values(ValuesQuestion {});

/// None of these is near the engine's first guesses or any published table. A piece that is not here is worth nothing.
const TRUTH: [(char, f64); 7] = [('P', 0.8), ('N', 2.6), ('B', 4.1), ('R', 5.0), ('A', 8.9), ('C', 8.3), ('Q', 10.0)];
const UNIT: f64 = 10.0;
const PAIR: f64 = 0.6;
const LOGITS_PER_UNIT: f64 = 0.35;
/// The doublings down to the smaller budget of a run with no ladder.
const SHALLOW_DOUBLINGS: f64 = 3.0;
/// What a lead is worth with half the budget.
const SLOPE_PER_HALVING: f64 = 0.85;

/// A number from -1 to 1 that follows from a key.
fn at_random(key: impl Hash) -> f64 {
    let mut hasher = DefaultHasher::new();
    key.hash(&mut hasher);
    Random::seed_from_u64(hasher.finish()).random_range(-1.0..1.0)
}

/// The ways in which games depart from the plain model.
#[derive(Clone, Copy, Default)]
pub struct Nature {
    /// The spread in log-odds of single imbalances about the sum of their values.
    pub misfit: f64,
    /// What two knights are worth beyond twice one.
    pub two_knights: f64,
    /// What a rook gains by being added, not removed.
    pub added_rook: f64,
    /// What the strongest piece loses for each further enemy of the weakest kind.
    pub levelling: f64,
    /// The share of its value by which each copy of a piece is worth less than the one before.
    pub discount: f64,
    /// What an outnumbered surplus loses for each of its strongest pieces but one.
    pub crowding: f64,
    /// The share of its value that a worthless piece would gain on the strongest with each doubling.
    pub drift: f64,
    /// Whether that drift has stopped by the second rung of a ladder.
    pub flattens: bool,
    /// The most of its value that a piece gains or loses with each doubling, besides. Each trial draws its own.
    pub own_drift: f64,
    /// The lead of the army drawn as White.
    pub army_gap: f64,
    /// The share of an error in the engine's beliefs that comes true.
    pub self_fulfilment: f64,
    /// The share of material's usual effect that it lacks.
    pub faintness: f64,
    pub stops_early: bool,
}

impl Nature {
    /// A score as early stopping leaves it: mostly foreseen rightly, and otherwise made up for at random.
    fn recorded(self, score: f64, random: &mut Random) -> f64 {
        if !self.stops_early || random.random_bool(0.95) {
            return score;
        }
        let forecast = f64::from(random.random::<bool>());
        let games_stood_for = 1 << random.random_range(1..=3);
        let goes_on = random.random_ratio(1, games_stood_for);
        forecast + if goes_on { f64::from(games_stood_for) * (score - forecast) } else { 0.0 }
    }
}

pub struct World {
    pub experiment: Experiment,
    pub nature: Nature,
    /// Each measured kind, with its value at the top budget.
    pub truths: Vec<(Kind, f64)>,
    preparation: Preparation,
    folder: Folder,
}

impl World {
    pub fn new(game: &str, change: impl FnOnce(&mut Experiment)) -> World {
        World::of(Experiment::new(&Rules::load(game).unwrap()), change)
    }

    pub fn of(mut experiment: Experiment, change: impl FnOnce(&mut Experiment)) -> World {
        experiment.unit = Some(Unit::parse(&experiment.rules, "Q=10").unwrap());
        // The first guesses then follow from the rules, and a new player that ships changes no trial.
        experiment.weights = Weights::general(&experiment.rules);
        change(&mut experiment);
        let preparation = Preparation::new(&experiment, &QUESTION).unwrap();
        let settings = preparation.run_settings(&experiment, &QUESTION, Goal::default());
        let run = Run::open(tempfile::tempdir().unwrap().path(), &settings, &mut |_| {}).unwrap();
        let truth = |kind| TRUTH.iter().find(|it| it.0 == experiment.rules.letter(kind)).map_or(0.0, |it| it.1);
        let assets = preparation.strategy.model.parameters.indexed();
        let kinds = assets.filter_map(|(_, asset)| if let Asset::Piece(kind) = asset { Some(kind) } else { None });
        let truths = kinds.map(|kind| (kind, truth(kind))).collect();
        World { experiment, nature: Nature::default(), truths, preparation, folder: run.folder().clone() }
    }

    /// A game with 24 kinds of man, each up to a fifth away from what the rules suggest.
    pub fn with_many_pieces(change: impl FnOnce(&mut Experiment)) -> World {
        let mut world = World::new("napoleonic-grande", |experiment| {
            experiment.unit = None;
            experiment.also =
                experiment.rules.kinds().filter(|&kind| kind != experiment.rules.king()).map(Asset::Piece).collect();
            change(experiment);
        });
        let derived = PieceValues::derived(&world.experiment.rules);
        let worth = |kind| f64::from(derived.get(kind)) * (1.0 + 0.2 * at_random(kind));
        let unit = worth(world.unit());
        world.truths.iter_mut().for_each(|(kind, truth)| *truth = UNIT * worth(*kind) / unit);
        world
    }

    pub fn with(self, nature: Nature) -> World {
        World { nature, ..self }
    }

    pub fn unit(&self) -> Kind {
        self.preparation.strategy.unit.kind
    }

    fn model(&self) -> &Model {
        &self.preparation.strategy.model
    }

    fn truth_of(&self, kind: Kind) -> f64 {
        self.truths.iter().find(|truth| truth.0 == kind).unwrap().1
    }

    pub fn truth(&self, letter: char) -> f64 {
        self.truth_of(self.experiment.rules.kind(letter).unwrap())
    }

    /// What a doubling adds to a piece's value. The pattern is not quite the one that the fit assumes.
    pub fn per_doubling(&self, seed: u64, kind: Kind) -> f64 {
        let truth = self.truth_of(kind);
        let own = if kind == self.unit() { 0.0 } else { self.nature.own_drift * at_random((seed, kind)) };
        truth * (self.nature.drift * (1.0 - libm::pow(truth / UNIT, 3.0)) + own)
    }

    pub fn play(&self, seed: u64, games: u64) -> Evidence {
        self.run(seed, Goal::new(Some(games), None), &mut |_| {}).unwrap()
    }

    /// The armies that a pair might have. They are in the order of the truths.
    fn armies(&self, imbalance: &Imbalance, company: Company, random: &mut Random) -> Option<Armies> {
        let by_adding = company == Company::Added || company == Company::Varied && random.random();
        let mut armies = self.model().company.as_ref()?.armies_for(imbalance, by_adding);
        for _ in 0..if company == Company::Varied { 3 } else { 0 } {
            let place = random.random_range(0..armies.len());
            let (kind, change) = (self.truths[place].0, if random.random() { 1 } else { -1 });
            let is_free = imbalance.get(Asset::Piece(kind)) == 0 && !self.experiment.rules.is_pawn(kind);
            if is_free && !armies[place].contains(&0) {
                armies[place] = armies[place].map(|count| count + change);
            }
        }
        Some(armies)
    }

    /// What the company adds to the first army's lead. It follows the true values, which the model does not know.
    fn of_company(&self, armies: &Armies) -> f64 {
        let base = &self.model().base;
        let is_piece = |(truth, _): &(&(Kind, f64), _)| !self.experiment.rules.is_pawn(truth.0);
        let further = |(&(kind, truth), counts): (&(Kind, f64), &[i32; 2])| {
            let in_array = Color::BOTH.map(|color| base.count(kind.of(color)) as i32);
            let is_new = in_array == [0, 0] && *counts != [0, 0];
            (truth, [0, 1].map(|side| f64::from(counts[side] - in_array[side] - i32::from(is_new))))
        };
        let pieces: Vec<(f64, [f64; 2])> = self.truths.iter().zip(armies).filter(is_piece).map(further).collect();
        let strongest = pieces.iter().map(|piece| piece.0).fold(UNIT, f64::max);
        let range = strongest - pieces.iter().map(|piece| piece.0).fold(UNIT, f64::min);
        let of_piece = |&(truth, [white, black]): &(f64, [f64; 2])| {
            let enemy = usize::from(white > black);
            let levelled: f64 = pieces.iter().map(|(theirs, further)| further[enemy] * (theirs - truth) / range).sum();
            let copies = (white * (white + 1.0) - black * (black + 1.0)) / 2.0;
            self.nature.levelling * (white - black) * levelled - self.nature.discount * truth * copies
        };
        let surplus =
            |sign: f64| pieces.iter().map(move |&(truth, [white, black])| (truth, (sign * (white - black)).max(0.0)));
        let men = |sign| surplus(sign).map(|(_, copies)| copies).sum::<f64>();
        let crowded = |sign: f64| {
            let strength: f64 = surplus(sign).map(|(truth, copies)| copies * (1.0 - (strongest - truth) / range)).sum();
            if men(sign) < men(-sign) { (strength - 1.0).max(0.0) } else { 0.0 }
        };
        pieces.iter().map(of_piece).sum::<f64>() + self.nature.crowding * (crowded(-1.0) - crowded(1.0))
    }

    /// The first army's lead in log-odds, given what its company adds in the unit.
    fn lead(&self, seed: u64, pair: &PlannedPair, beliefs: &Beliefs, of_company: f64, is_added: bool) -> f64 {
        let (nature, imbalance) = (self.nature, &pair.assignment.imbalance);
        let halvings = match pair.rung {
            Rung::Bottom if !self.experiment.has_ladder => SHALLOW_DOUBLINGS,
            rung => f64::from(DOUBLINGS_PER_RUNG * rung as u32),
        };
        let drifting = if nature.flattens { (halvings - f64::from(DOUBLINGS_PER_RUNG)).max(0.0) } else { halvings };
        let believed = |kind| f64::from(beliefs.values.get(kind));
        let worth = |(asset, count): (Asset, i32)| {
            let Asset::Piece(kind) = asset else { return PAIR * f64::from(count) };
            let truth = self.truth_of(kind);
            let error = UNIT * believed(kind) / believed(self.unit()) - truth;
            let quirk = match self.experiment.rules.letter(kind) {
                'N' if count.abs() == 2 => nature.two_knights / 2.0,
                'R' if is_added => nature.added_rook,
                _ => 0.0,
            };
            f64::from(count)
                * (truth + nature.self_fulfilment * error + quirk - drifting * self.per_doubling(seed, kind))
        };
        let misfit = nature.misfit * 3.0_f64.sqrt() * at_random((seed, imbalance));
        let in_units = nature.army_gap + of_company + imbalance.terms().map(worth).sum::<f64>();
        (LOGITS_PER_UNIT * (1.0 - nature.faintness) * in_units + misfit) * libm::pow(SLOPE_PER_HALVING, halvings)
    }

    pub fn run(&self, seed: u64, goal: Goal, listener: &mut Listener<'_>) -> Result<Evidence, Error> {
        let mut games = Games::new(self.model().clone());
        let mut random = Random::seed_from_u64(seed);
        let mut course = Course::new(seed, goal, false, &ValuesQuestion {}, &self.preparation.strategy);
        while let Some(round) = course.next_round(&games, &|_| true, listener)? {
            let plan = course.plan(&round, &games, &|_| true)?;
            self.play_round(seed, &round, &plan, &mut games, &mut random);
        }
        Evidence::new(&self.folder, games)
    }

    /// Twins share their luck half of the time, and games are often drawn.
    fn play_round(&self, seed: u64, round: &Round, plan: &Plan, games: &mut Games, random: &mut Random) {
        let model = self.model();
        let belief = |(index, asset)| match asset {
            Asset::Piece(kind) => Some((index, f64::from(plan.beliefs[0].values.get(kind)))),
            _ => None,
        };
        let beliefs: Vec<_> = model.parameters.indexed().filter_map(belief).collect();
        let weighed = model.company.as_ref().map(|company| company.weighed_by(&beliefs));
        for (_, pair) in round.pairs.clone().zip(&plan.pairs) {
            let imbalance = &pair.assignment.imbalance;
            let armies = self.armies(imbalance, pair.company, random);
            let company = weighed.as_ref().zip(armies.as_ref());
            let is_added = company.is_some_and(|(company, armies)| company.is_added(armies));
            let of_company = armies.as_ref().map_or(0.0, |armies| self.of_company(armies));
            let lead = self.lead(seed, pair, &plan.beliefs[pair.beliefs], of_company, is_added);

            let is_played_out = round.is_early() || pair.rung == Rung::Bottom && !self.experiment.has_ladder;
            let luck = random.random::<f64>();
            let lucks = [luck, if random.random() { luck } else { random.random() }];
            let [first, second] = [(0.1, lucks[0]), (-0.1, lucks[1])].map(|(first_move, luck)| {
                let expected = sigmoid(lead + first_move);
                let half_draws = 0.5 * expected * (1.0 - expected);
                let score = (f64::from(luck < expected - half_draws) + f64::from(luck < expected + half_draws)) / 2.0;
                if is_played_out { score } else { self.nature.recorded(score, random) }
            });
            let assets = imbalance.terms().map(|(asset, count)| (Term::Asset(asset), count));
            let company = company.into_iter().flat_map(|(company, armies)| company.terms(armies));
            let terms = assets.chain(company).chain([(Term::Army, model.armies_differ().into())]);
            let row = model.parameters.row_of(terms).unwrap();
            let seen = Observation { rows: [row.clone(), row.reversed()], scores: [first, 1.0 - second], is_added };
            games.count(round.number, pair.rung, seen);
        }
        games.round_mut(round.number).beliefs = beliefs;
    }
}
