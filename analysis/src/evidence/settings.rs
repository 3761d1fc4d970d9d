//! An experiment's settings, as `run.json` holds them beside those of its question.

use pawnbroker_engine::{Position, Rules};
use pawnbroker_selfplay::{Asset, EngineSettings, Error, GameRecord, Phase};
use serde::{Deserialize, Serialize};

use super::schedule::{Purpose, Rung};
use crate::experiment::Design;

/// The version of the method. It is raised whenever the same games would lead to other estimates. A run is always
/// fitted by the method that it was played under, and never pooled with another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "u64", try_from = "u64")]
pub(crate) enum Method {
    /// Equal armies are assumed, every game counts after three rounds, and intervals hold sampling error only.
    #[default]
    First = 1,
    /// Values are taken to add up in any company, at one budget.
    Second = 2,
    Third = 3,
}

impl Method {
    pub const LATEST: Method = Method::Third;
}

impl From<Method> for u64 {
    fn from(method: Method) -> u64 {
        method as u64
    }
}

impl TryFrom<u64> for Method {
    type Error = String;

    fn try_from(number: u64) -> Result<Method, String> {
        let known = [Method::First, Method::Second, Method::Third].into_iter().find(|&method| method as u64 == number);
        known.ok_or_else(|| format!("the run was played under `method` {number}, which this version does not know"))
    }
}

/// What runs must agree in to be fitted together, besides their rules, their players and their question.
/// A run of any command can be read as this.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Conditions {
    pub method: Method,
    pub phase: Phase,
    pub fen: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub book: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pawns: Option<usize>,
    /// The budgets of a ladder, from the top down; none if the run has no ladder.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ladder: Option<[u64; 3]>,
}

impl Conditions {
    /// Whether the games start from positions that the user has given.
    pub fn is_given(&self) -> bool {
        self.fen.is_some() || self.book.is_some()
    }

    /// The rung that a game of the run was played on.
    pub fn rung_of(&self, game: &GameRecord) -> Option<Rung> {
        match self.ladder {
            Some(ladder) => Rung::ALL.into_iter().find(|&rung| ladder[rung as usize] == game.budget),
            None if game.purpose == Purpose::Depth.name() => Some(Rung::Bottom),
            None => Some(Rung::Top),
        }
    }

    /// The position that the games were made from.
    pub fn base(&self, rules: &Rules) -> Result<Position, Error> {
        let Some(fen) = &self.fen else { return Ok(rules.start()) };
        Position::from_fen(rules, fen).map_err(|cause| Error::Input(cause.to_string()))
    }
}

/// Pieces and imbalances are written as a user writes them. A field with a default is one that method 1 lacks.
#[derive(Serialize, Deserialize)]
pub(crate) struct Settings {
    #[serde(flatten)]
    pub conditions: Conditions,
    pub nodes: u64,
    pub engine: Option<EngineSettings>,
    pub unit: String,
    #[serde(rename = "prior")]
    pub priors: Vec<String>,
    #[serde(rename = "for")]
    pub targets: Vec<String>,
    pub design: Design,
    pub measured: Vec<String>,
    #[serde(default = "always")]
    pub play_out: bool,
    /// The doublings from the smaller budget to the full one.
    #[serde(default)]
    pub shallow_doublings: Option<f64>,
    #[serde(default)]
    pub start_remark: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub foreseen_pairs: Vec<String>,
}

fn always() -> bool {
    true
}

impl Settings {
    pub fn assets(&self, rules: &Rules) -> Result<Vec<Asset>, Error> {
        self.measured.iter().map(|name| Asset::parse(rules, name)).collect()
    }
}
