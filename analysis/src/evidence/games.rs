//! The games of an experiment, gathered round by round.

use std::collections::{BTreeMap, HashMap};

use pawnbroker_engine::Rules;
use pawnbroker_selfplay::{Error, GameRecord};

use super::gallery::Gallery;
use super::model::{Model, Observation};
use super::outcomes::{Outcome, Outcomes};
use super::rounds::{Counted, Played};
use super::schedule::{Purpose, Rung};
use super::settings::Method;

const MOST_ROUNDS: u32 = 100_000;

/// The games whose twins are still to come.
#[derive(Default)]
pub(crate) struct Twins(HashMap<u64, GameRecord>);

impl Twins {
    /// The pair that a game completes, in order.
    pub fn complete(&mut self, game: &GameRecord) -> Option<[GameRecord; 2]> {
        let Some(twin) = self.0.remove(&(game.game_id ^ 1)) else {
            self.0.insert(game.game_id, game.clone());
            return None;
        };
        Some(if twin.game_id < game.game_id { [twin, game.clone()] } else { [game.clone(), twin] })
    }

    pub fn first_alone(&self) -> Option<u64> {
        self.0.values().map(|game| game.game_id).min()
    }
}

/// Games, gathered into pairs and rounds.
pub(crate) struct Games {
    pub model: Model,
    /// Each run's rounds. New games go to the last run.
    pub runs: Vec<Vec<Played>>,
    pub gallery: Gallery,
    pub outcomes: Outcomes,
    pub forfeits: u64,
    excluded_pairs: u64,
    twins: Twins,
    fault: Option<Error>,
    /// The last game, and what the engine believed in it.
    pub latest_beliefs: (u64, String),
}

impl Games {
    pub fn new(model: Model) -> Games {
        Games {
            model,
            runs: vec![Vec::new()],
            gallery: Gallery::default(),
            outcomes: Outcomes::default(),
            forfeits: 0,
            excluded_pairs: 0,
            twins: Twins::default(),
            fault: None,
            latest_beliefs: (0, String::new()),
        }
    }

    pub fn rules(&self) -> &Rules {
        self.model.rules()
    }

    /// The rounds of the last run.
    pub fn rounds(&self) -> &[Played] {
        &self.runs[self.runs.len() - 1]
    }

    pub fn rounds_before(&self, round: usize) -> &[Played] {
        self.rounds().get(..round).unwrap_or(self.rounds())
    }

    /// The rounds of all the runs.
    pub fn all_rounds(&self) -> impl Iterator<Item = &Played> {
        self.runs.iter().flatten()
    }

    pub fn round_mut(&mut self, round: usize) -> &mut Played {
        let rounds = self.runs.last_mut().expect("there is always a run");
        rounds.resize_with(rounds.len().max(round + 1), Played::default);
        &mut rounds[round]
    }

    /// Takes a game from a run, whose callbacks cannot fail. [`Games::check`] tells if one was of no use.
    pub fn add(&mut self, game: &GameRecord) {
        if let Some(Err(fault)) = self.twins.complete(game).map(|pair| self.add_pair(&pair)) {
            self.fault.get_or_insert(fault);
        }
    }

    pub fn check(&mut self) -> Result<(), Error> {
        self.fault.take().map_or(Ok(()), Err)
    }

    pub fn add_pair(&mut self, pair: &[GameRecord; 2]) -> Result<(), Error> {
        let [game, _] = pair;
        let rung = self.model.conditions.rung_of(game).filter(|_| game.round < MOST_ROUNDS);
        let rung = rung.ok_or_else(|| Error::Input(format!("game {} is not of this experiment", game.game_id)))?;
        pair.iter().for_each(|game| self.gallery.add(game));
        self.note_beliefs(game, rung);
        let round = game.round as usize;
        let depths = &mut self.round_mut(round).rungs[rung as usize].depths;
        for game in pair.iter().filter(|game| game.depth > 0.0) {
            depths.0 += (100.0 * game.depth).round() as u64;
            depths.1 += 1;
        }
        let forfeits = pair.iter().filter(|game| !game.forfeit.is_empty()).count() as u64;
        self.forfeits += forfeits;
        if forfeits > 0 && self.model.method() != Method::First {
            self.excluded_pairs += 1;
            self.round_mut(round).rungs[rung as usize].pairs += 1;
            return Ok(());
        }
        let seen = self.model.observe(pair)?;
        if self.model.plays_the_start && (rung == Rung::Bottom || game.purpose == Purpose::Balance.name()) {
            for (game, score) in pair.iter().zip(seen.scores) {
                self.outcomes.add(self.model.rules(), self.runs.len() - 1, rung, game, score)?;
            }
        }
        self.count(round, rung, seen);
        Ok(())
    }

    fn note_beliefs(&mut self, game: &GameRecord, rung: Rung) {
        if game.game_id >= self.latest_beliefs.0 {
            self.latest_beliefs = (game.game_id, game.beliefs.clone());
        }
        let is_steering = rung == self.model.steering_rung();
        if is_steering && self.round_mut(game.round as usize).beliefs_from.is_none_or(|pair| game.pair_id() < pair) {
            let beliefs = self.model.beliefs(game);
            let round = self.round_mut(game.round as usize);
            round.beliefs = beliefs;
            round.beliefs_from = Some(game.pair_id());
        }
    }

    /// Counts what one pair has shown.
    pub fn count(&mut self, round: usize, rung: Rung, seen: Observation) {
        let played = &mut self.round_mut(round).rungs[rung as usize];
        played.pairs += 1;
        played.by_making[usize::from(seen.is_added)].add(seen.rows, seen.scores);
    }

    pub fn counted(&self) -> Counted<'_> {
        self.counted_in(usize::MAX)
    }

    /// The same of only the first so many rounds.
    pub fn counted_in(&self, rounds: usize) -> Counted<'_> {
        Counted::new(&self.model, &self.runs, rounds)
    }

    /// The games from the start as it stands that count, at one budget.
    pub fn counted_outcomes(&self, counted: &Counted<'_>, rung: Rung) -> Vec<&Outcome> {
        let all_count = !self.model.measures_pieces() || !counted.is_settled();
        let mut outcomes = self.outcomes.at(rung);
        outcomes.retain(|game| game.round < counted.known_rounds);
        outcomes.retain(|game| all_count || counted.is_after_settling(game.run, game.round));
        outcomes
    }

    /// The games that say nothing about material, by cause.
    pub fn excluded(&self) -> BTreeMap<String, u64> {
        let twins = (2 * self.excluded_pairs).checked_sub(self.forfeits);
        let causes = twins.into_iter().flat_map(|twins| [("forfeit", self.forfeits), ("twin_of_forfeit", twins)]);
        causes.filter(|&(_, games)| games > 0).map(|(cause, games)| (cause.into(), games)).collect()
    }
}
