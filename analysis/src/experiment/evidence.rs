//! The games of an experiment, gathered round by round.

use std::collections::{HashMap, HashSet};

use pawnbroker_engine::Rules;
use pawnbroker_selfplay::{Asset, Error, Folder, GameRecord, Imbalance, Manifest, Tally};

use super::design::Purpose;
use super::schedule::SETTLING_ROUNDS;
use crate::fit::{Fit, Parameters, Row, Sample};

/// Fewer pairs than this after the settling rounds seldom fix the scale, so all games are used and the result is marked.
const FEWEST_SETTLED_PAIRS: u64 = 200;
const MOST_ROUNDS: u32 = 100_000;

/// The settings that must agree before runs may be fitted together.
const SHARED_SETTINGS: [&str; 6] = ["nodes", "engine", "weights", "phase", "fen", "trade"];

/// What the games of one or more runs say.
pub struct Evidence {
    pub(crate) manifest: Manifest,
    pub(crate) parameters: Parameters,
    pub(crate) rounds: Vec<Sample>,
    pub(crate) tally: Tally,
    pub(crate) seeds: Vec<u64>,
    /// What the engine believed in its last round.
    pub(crate) beliefs: (u32, String),
    awaiting_twin: HashMap<u64, GameRecord>,
}

pub(crate) fn stored_assets(manifest: &Manifest) -> Option<Result<Vec<Asset>, Error>> {
    let names = manifest.setting("measured").as_array()?;
    Some(names.iter().map(|name| Asset::parse(&manifest.rules, name.as_str().unwrap_or_default())).collect())
}

impl Evidence {
    pub(crate) fn new(manifest: Manifest, parameters: Parameters) -> Evidence {
        let seeds = vec![manifest.seed];
        Evidence {
            manifest,
            parameters,
            rounds: Vec::new(),
            tally: Tally::default(),
            seeds,
            beliefs: (0, String::new()),
            awaiting_twin: HashMap::new(),
        }
    }

    /// Whether a folder holds an experiment, as opposed to games between equal armies.
    pub fn is_in(folder: &Folder) -> bool {
        stored_assets(folder.manifest()).is_some()
    }

    /// Reads stored experiments of one game and budget. A pair found in several folders counts once.
    pub fn read(folders: &[Folder]) -> Result<Evidence, Error> {
        let first = folders.first().ok_or_else(|| Error::Input("no run folder was given".into()))?;
        let mut assets = Vec::new();
        for folder in folders {
            check_compatible(first, folder, &SHARED_SETTINGS)?;
            assets.extend(stored_assets(folder.manifest()).ok_or_else(|| {
                let (path, command) = (folder.path().display(), &folder.manifest().command);
                Error::Input(format!(
                    "{path} is a `{command}` run with no assigned imbalances; `regress` reads its positions"
                ))
            })??);
        }
        assets.sort_unstable();
        assets.dedup();
        let has_trade = !first.manifest().setting("trade").is_null();
        let mut evidence = Evidence::new(first.manifest().clone(), Parameters { assets, has_trade });
        evidence.seeds = folders.iter().map(|folder| folder.manifest().seed).collect();
        let mut seen = HashSet::new();
        for folder in folders {
            let mut awaiting_twin = HashMap::new();
            folder.read_games(|game| match twins(&mut awaiting_twin, &game) {
                Some(pair)
                    if seen.insert((
                        folder.manifest().seed,
                        game.pair_id(),
                        pair.each_ref().map(GameRecord::fingerprint),
                    )) =>
                {
                    evidence.add_pair(&pair)
                }
                _ => Ok(()),
            })?;
            if let Some(game) = awaiting_twin.values().map(|game| game.game_id).min() {
                return Err(Error::Input(format!("{}: game {game} lacks its twin", folder.path().display())));
            }
        }
        Ok(evidence)
    }

    /// The game that was measured.
    pub fn rules(&self) -> &Rules {
        &self.manifest.rules
    }

    pub(crate) fn add(&mut self, game: &GameRecord) -> Result<(), Error> {
        twins(&mut self.awaiting_twin, game).map_or(Ok(()), |pair| self.add_pair(&pair))
    }

    fn add_pair(&mut self, pair: &[GameRecord; 2]) -> Result<(), Error> {
        let (round, rules) = (pair[0].round, &self.manifest.rules);
        let row = |game: &GameRecord| {
            let row = if game.purpose == Purpose::Trade.name() {
                self.parameters
                    .has_trade
                    .then(|| Row(vec![(self.parameters.trade(), 1 - 2 * (game.game_id % 2) as i32)]))
            } else {
                self.parameters.row(&Imbalance::parse(rules, &game.imbalance)?)
            };
            row.filter(|_| round < MOST_ROUNDS)
                .ok_or_else(|| Error::Input(format!("game {} is not of this experiment", game.game_id)))
        };
        let rows = [row(&pair[0])?, row(&pair[1])?];
        self.add_scores(round as usize, rows, pair.each_ref().map(GameRecord::score));
        pair.iter().for_each(|game| self.tally.add(game));
        if round >= self.beliefs.0 {
            self.beliefs = (round, pair[0].beliefs.clone());
        }
        Ok(())
    }

    pub(crate) fn add_scores(&mut self, round: usize, rows: [Row; 2], scores: [f64; 2]) {
        self.rounds.resize(self.rounds.len().max(round + 1), Sample::default());
        self.rounds[round].add(rows, scores);
    }

    /// How many more pairs it takes before the settling rounds can be left out.
    pub(crate) fn pairs_lacking(&self) -> u64 {
        FEWEST_SETTLED_PAIRS.saturating_sub(self.rounds.iter().skip(SETTLING_ROUNDS).map(Sample::pairs).sum())
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.pairs_lacking() == 0
    }

    /// The games that the estimates rest on.
    pub(crate) fn counted(&self) -> Sample {
        Sample::pooled(self.rounds.iter().skip(if self.is_settled() { SETTLING_ROUNDS } else { 0 }))
    }

    pub(crate) fn fit(&self) -> Fit {
        Fit::of(&self.counted(), self.parameters.len())
    }
}

/// The pair that a game completes, in order.
fn twins(awaiting: &mut HashMap<u64, GameRecord>, game: &GameRecord) -> Option<[GameRecord; 2]> {
    let Some(twin) = awaiting.remove(&(game.game_id ^ 1)) else {
        awaiting.insert(game.game_id, game.clone());
        return None;
    };
    Some(if twin.game_id < game.game_id { [twin, game.clone()] } else { [game.clone(), twin] })
}

/// Refuses to put together runs of different rules, engines or `settings`.
pub(crate) fn check_compatible(first: &Folder, other: &Folder, settings: &[&str]) -> Result<(), Error> {
    let (a, b) = (first.manifest(), other.manifest());
    let difference = match settings.iter().find(|name| a.setting(name) != b.setting(name)) {
        _ if a.rules != b.rules => format!("`rules` ({} and {})", a.rules.name(), b.rules.name()),
        Some(name) => format!("`{name}` ({} and {})", a.setting(name), b.setting(name)),
        None if a.engine_signature != b.engine_signature => {
            "`engine_signature`: they were played by different engines".into()
        }
        None => return Ok(()),
    };
    Err(Error::Input(format!("{} and {} differ in {difference}", first.path().display(), other.path().display())))
}
