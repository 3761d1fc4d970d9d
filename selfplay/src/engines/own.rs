//! Our own engine as a player.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use pawnbroker_engine::{Game, Limits, PieceValues, Rules, Searcher, Weights};

use super::{Budget, Choice};
use crate::Error;

const TIMED_MEGABYTES: usize = 16;
pub(super) const WEIGHTS: &str = "weights";

#[derive(Clone, Debug)]
pub(super) struct Settings {
    threads: usize,
    megabytes: Option<usize>,
    pub weights: Weights,
    values: PieceValues,
}

impl Settings {
    pub fn read(rules: &Rules, options: &[(String, String)]) -> Result<Settings, Error> {
        let named = options.iter().rfind(|option| option.0.eq_ignore_ascii_case(WEIGHTS));
        let weights = Weights::load(rules, named.map_or("usual", |option| &option.1)).map_err(Error::input)?;
        let mut settings = Settings { threads: 1, megabytes: None, values: weights.values(), weights };
        for (name, value) in options {
            let number = |most: usize| {
                let number = value.parse().ok().filter(|number| (1..=most).contains(number));
                number.ok_or_else(|| Error::Input(format!("`{name}` takes a number from 1 to {most}, not `{value}`")))
            };
            match (name.to_lowercase().as_str(), name.parse().ok().and_then(|letter| rules.kind(letter))) {
                (WEIGHTS, _) => {}
                ("threads", _) => settings.threads = number(256)?,
                ("hash", _) => settings.megabytes = Some(number(16_384)?),
                (_, Some(kind)) if kind != rules.king() => settings.values.set(kind, number(5000)? as i32),
                _ => {
                    return Err(Error::Input(format!(
                        "our engine has no option `{name}`; it takes Threads, Hash, Weights and piece letters"
                    )));
                }
            }
        }
        Ok(settings)
    }
}

pub(crate) struct Own {
    pub searcher: Searcher,
    pub limits: Limits,
}

impl Own {
    pub fn with_budget(weights: &Weights, nodes: u64, values: &PieceValues, stop: &Arc<AtomicBool>) -> Own {
        Own::new(Searcher::for_budget(weights.rules(), nodes).with_weights(weights), Budget::Nodes(nodes), values, stop)
    }

    pub(super) fn with_settings(settings: &Settings, budget: Budget, stop: &Arc<AtomicBool>) -> Own {
        let Settings { threads, megabytes, ref weights, ref values } = *settings;
        let rules = weights.rules();
        let searcher = match (budget, megabytes, threads) {
            (Budget::Nodes(nodes), None, 1) => Searcher::for_budget(rules, nodes),
            _ => Searcher::new(rules, megabytes.unwrap_or(TIMED_MEGABYTES) << 20, threads),
        };
        Own::new(searcher.with_weights(weights), budget, values, stop)
    }

    fn new(mut searcher: Searcher, budget: Budget, values: &PieceValues, stop: &Arc<AtomicBool>) -> Own {
        searcher.believe(values);
        let mut limits = Limits::default();
        limits.stop = Some(Arc::clone(stop));
        match budget {
            Budget::Nodes(nodes) => limits.nodes = Some(nodes),
            Budget::Time(time) => limits.time = Some(time),
        }
        Own { searcher, limits }
    }

    /// None if there is no legal move.
    pub fn choose(&mut self, game: &Game) -> Option<Choice> {
        let analysis = self.searcher.search(game, &self.limits);
        analysis.lines.first().map(|line| Choice { mv: line.moves[0], score: Some(line.score), nodes: analysis.nodes })
    }
}
