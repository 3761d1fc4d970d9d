//! The experiment: rounds of colour-swapped pairs with assigned imbalances.

mod design;
pub(crate) mod evidence;
pub(crate) mod pool;
pub(crate) mod schedule;
mod strategy;
#[cfg(test)]
mod synthetic;

use std::ops::Range;
use std::path::Path;

use pawnbroker_engine::{Color, Hands, Kind, Position, Rules, Weights};
use pawnbroker_selfplay::{
    Arrays, Asset, Batch, Contender, Control, Error, Folder, GameRecord, Imbalance, Phase, Run, RunSettings, Start,
    ensure_playable,
};
use serde_json::{Value, json};

use crate::Unit;
pub use design::Design;
pub use evidence::Evidence;
use schedule::SETTLING_ROUNDS;
use strategy::{Round, Strategy};

/// Raised whenever the same results would lead to a different next round, so that old runs are not continued wrongly.
const METHOD: u32 = 1;

/// Random moves after a shuffled array, and after a fixed position, which needs more for variety.
const RANDOM_PLIES: (u32, u32) = (4, 8);

/// What to measure, and how.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Experiment {
    /// The game.
    pub rules: Rules,
    /// How our engine evaluates the game. Its piece values are only first guesses.
    pub weights: Weights,
    /// The search budget for each move.
    pub nodes: u64,
    /// The run's seed; a random one if none.
    pub seed: Option<u64>,
    /// The scale; the game's own if none.
    pub unit: Option<Unit>,
    /// First guesses, in the unit. They steer the first games and are no part of the result.
    pub priors: Vec<(Kind, f64)>,
    /// Things to measure besides the pieces of the start position.
    pub also: Vec<Asset>,
    /// The values or differences to narrow; every piece's value if empty.
    pub targets: Vec<Imbalance>,
    /// How imbalances are chosen.
    pub design: Design,
    /// The stage of the game to start from.
    pub phase: Phase,
    /// A position to measure in, in place of shuffled start arrays.
    pub setting: Option<Position>,
    /// An imbalance to play head to head in most games.
    pub trade: Option<Imbalance>,
    /// Another engine to play the games. It keeps its own beliefs throughout.
    pub engine: Option<Contender>,
    pub(crate) command: &'static str,
}

/// When to stop: at the first limit reached. A time limit is the [`Control`]'s.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Goal {
    /// The number of games, settling rounds included. It is rounded up to whole pairs.
    pub games: Option<u64>,
    /// The margin, in the unit, that every wanted interval must come within.
    pub precision: Option<f64>,
}

/// News from a running experiment.
#[derive(Debug)]
#[non_exhaustive]
pub enum Progress<'a> {
    /// The folder is ready.
    #[non_exhaustive]
    Started {
        /// The run's seed.
        seed: u64,
        /// The games that it holds already.
        games: u64,
    },
    /// A game has ended.
    Game(&'a GameRecord),
    /// A counted round has ended without reaching the precision asked for.
    #[non_exhaustive]
    Forecast {
        /// The widest wanted margin so far; none while the unit is not clearly positive.
        margin: Option<f64>,
        /// The games that the whole run should need.
        games: Option<u64>,
    },
}

/// Plays a planned round's `pairs`, and adds them to the evidence. Returns whether there is time for more.
type Arena<'a> = dyn FnMut(usize, Range<u64>, &Round, &mut Evidence) -> Result<bool, Error> + 'a;

impl Experiment {
    /// An adaptive measurement of every piece from the opening, at 2,000 nodes a move.
    pub fn new(rules: &Rules) -> Experiment {
        Experiment {
            rules: rules.clone(),
            weights: Weights::usual(rules),
            nodes: 2000,
            seed: None,
            unit: None,
            priors: Vec::new(),
            also: Vec::new(),
            targets: Vec::new(),
            design: Design::default(),
            phase: Phase::default(),
            setting: None,
            trade: None,
            engine: None,
            command: "values",
        }
    }

    fn base(&self) -> Position {
        self.setting.clone().unwrap_or_else(|| self.rules.start())
    }

    fn unit(&self) -> Result<Unit, Error> {
        self.unit.map_or_else(|| Unit::usual(&self.base()), Ok)
    }

    /// Everything in the base position, and everything that any setting names.
    fn assets(&self) -> Result<Vec<Asset>, Error> {
        let (rules, base) = (&self.rules, self.base());
        let mut assets = self.also.clone();
        assets.extend(self.targets.iter().flat_map(|target| target.terms().map(|(asset, _)| asset)));
        assets.extend(self.priors.iter().map(|prior| prior.0).chain([self.unit()?.kind]).map(Asset::Piece));
        for piece in
            rules.kinds().filter(|&kind| kind != rules.king()).flat_map(|kind| Color::BOTH.map(|color| kind.of(color)))
        {
            assets.extend((base.count(piece) > 0).then_some(Asset::Piece(piece.kind())));
            assets.extend((base.in_hand(piece) > 0).then_some(Asset::Held(piece.kind())));
        }
        for kind in rules.kinds().filter(|&kind| assets.contains(&Asset::Piece(kind))).collect::<Vec<_>>() {
            assets.extend(matches!(rules.hands(), Hands::Captor | Hands::Partner).then_some(Asset::Held(kind)));
            assets.extend((rules.bishop() == Some(kind)).then_some(Asset::BishopPair));
        }
        assets.sort_unstable();
        assets.dedup();
        Ok(assets)
    }

    fn run_settings(&self, strategy: &Strategy, goal: Goal) -> RunSettings {
        let rules = &self.rules;
        let mut priors: Vec<String> =
            self.priors.iter().map(|&(kind, worth)| Unit { kind, worth }.describe(rules)).collect();
        priors.sort_unstable();
        let mut run = RunSettings::new(rules, if self.trade.is_some() { "trade" } else { self.command }, self.seed);
        run.weights = self.weights.clone();
        let settings = [
            ("nodes", json!(self.nodes)),
            ("unit", json!(strategy.unit.describe(rules))),
            ("prior", json!(priors)),
            ("for", self.targets.iter().map(|target| target.describe(rules)).collect()),
            ("design", json!(self.design)),
            ("phase", json!(self.phase)),
            ("fen", json!(self.setting.as_ref().map(Position::fen))),
            ("trade", json!(self.trade.as_ref().map(|trade| trade.describe(rules)))),
            ("measured", strategy.parameters.assets.iter().map(|asset| asset.name(rules)).collect()),
            ("engine", json!(self.engine.as_ref().map(Contender::settings))),
            ("method", json!(METHOD)),
        ];
        let named = |(name, value): (&str, Value)| (name.to_owned(), value);
        run.settings.extend(settings.map(named));
        run.goal.extend([("games", json!(goal.games)), ("precision", json!(goal.precision))].map(named));
        run
    }

    /// Plays the experiment into a folder, or resumes it there, until the goal is met.
    pub fn run(
        &self,
        folder: impl AsRef<Path>,
        goal: Goal,
        control: &Control,
        progress: &mut dyn FnMut(Progress<'_>),
    ) -> Result<(Folder, Evidence), Error> {
        ensure_playable(&self.base())?;
        if *self.weights.rules() != self.rules {
            return Err(Error::Input("the experiment's weights were made for other rules".into()));
        }
        let arrays = Arrays::new(&self.rules, self.setting.clone(), self.phase);
        let mut strategy = Strategy::new(self, &arrays)?;
        let mut run = Run::open(folder, &self.run_settings(&strategy, goal), &mut |_| {})?;
        let mut evidence = Evidence::new(run.folder().manifest().clone(), strategy.parameters.clone());
        run.folder().read_games(|game| evidence.add(&game))?;
        progress(Progress::Started { seed: run.seed(), games: evidence.tally.games });
        let progress = std::cell::RefCell::new(progress);
        let mut arena = |round: usize, pairs: Range<u64>, plan: &Round, evidence: &mut Evidence| {
            let start = |pair: u64| {
                let (imbalance, purpose) = &plan.pairs[(pair - pairs.start) as usize];
                Start::Imbalanced { arrays: &arrays, imbalance, purpose: purpose.name() }
            };
            let mut batch = Batch::new(2 * pairs.start..2 * pairs.end, self.nodes, &start);
            batch.random_plies = if self.setting.is_some() { RANDOM_PLIES.1 } else { RANDOM_PLIES.0 };
            (batch.beliefs, batch.round) = (Some(plan.beliefs.clone()), round as u32);
            batch.contenders = self.engine.as_slice();
            let mut added = Ok(());
            run.play(&batch, control, &mut |game| {
                progress.borrow_mut()(Progress::Game(game));
                added = std::mem::replace(&mut added, Ok(())).and(evidence.add(game));
            })?;
            added.map(|()| !control.is_out_of_time())
        };
        conduct(
            &mut strategy,
            &mut evidence,
            goal,
            &|imbalance| arrays.can_build(imbalance),
            &mut arena,
            &mut |news| progress.borrow_mut()(news),
        )?;
        Ok((run.folder().clone(), evidence))
    }
}

/// Plans and plays the rounds that the evidence lacks, until the goal is met.
fn conduct(
    strategy: &mut Strategy,
    evidence: &mut Evidence,
    goal: Goal,
    can_build: &dyn Fn(&Imbalance) -> bool,
    arena: &mut Arena<'_>,
    progress: &mut dyn FnMut(Progress<'_>),
) -> Result<(), Error> {
    let last_pair = goal.games.map_or(u64::MAX, |games| games.div_ceil(2));
    for (round, planned) in schedule::rounds().enumerate().take_while(|(_, pairs)| pairs.start < last_pair) {
        let pairs = planned.start..planned.end.min(last_pair);
        if evidence.rounds.get(round).map_or(0, |stored| stored.pairs()) < pairs.end - pairs.start {
            let plan = strategy.plan(evidence, round, (planned.end - planned.start) as usize, can_build)?;
            if !arena(round, pairs.clone(), &plan, evidence)? {
                break;
            }
        }
        let Some(precision) = goal.precision.filter(|_| round >= SETTLING_ROUNDS && round + 1 == evidence.rounds.len())
        else {
            continue;
        };
        let margin = strategy.widest_margin(evidence);
        if evidence.is_settled() && margin.is_some_and(|margin| margin <= precision) {
            break;
        }
        let counted = 2.0 * evidence.counted().pairs() as f64;
        let games = margin.map(|margin| {
            let for_precision = (counted * ((margin / precision).powi(2) - 1.0)).ceil() as u64;
            for_precision.max(2 * evidence.pairs_lacking()).saturating_add(2 * pairs.end)
        });
        progress(Progress::Forecast { margin, games });
    }
    Ok(())
}
