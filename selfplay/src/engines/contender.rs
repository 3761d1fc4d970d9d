//! An engine with its settings.

use std::path::{Path, PathBuf};
use std::time::Duration;

use pawnbroker_engine::{Hands, Rules};
use serde_json::{Value, json};

use super::outside::Outside;
use crate::Error;

/// What one move may cost.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// So many nodes, which gives the same games every time.
    Nodes(u64),
    /// So much time.
    Time(Duration),
}

/// Our own engine or an outside UCI engine, with its budget and options.
#[derive(Clone, Debug)]
pub struct Contender {
    pub(crate) program: Option<PathBuf>,
    pub(crate) budget: Budget,
    pub(crate) options: Vec<(String, String)>,
    name: String,
}

impl Contender {
    /// Our own engine. It takes the options `Threads`, `Hash` (in MB), and a piece's letter for its value in centipawns.
    pub fn own(rules: &Rules, budget: Budget, options: Vec<(String, String)>) -> Result<Contender, Error> {
        let contender = Contender {
            program: None,
            budget,
            options,
            name: concat!("Pawnbroker ", env!("CARGO_PKG_VERSION")).into(),
        };
        super::own::Settings::read(rules, &contender)?;
        Ok(contender)
    }

    /// An outside engine. It is started once, to check that it plays the game and has the options.
    pub fn outside(
        rules: &Rules,
        program: impl AsRef<Path>,
        budget: Budget,
        options: Vec<(String, String)>,
    ) -> Result<Contender, Error> {
        if rules.hands() == Hands::Partner {
            return Err(Error::input("an outside engine cannot play a two-board game"));
        }
        let mut contender = Contender { program: Some(program.as_ref().into()), budget, options, name: String::new() };
        let started = Outside::start(rules, &contender)
            .map_err(|cause| Error::Input(format!("{}: {cause}", program.as_ref().display())))?;
        contender.name.clone_from(&started.name);
        Ok(contender)
    }

    /// The engine's own name for itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What a run records of the engine. Where its program lies is no part of that.
    pub fn settings(&self) -> Value {
        let budget = match self.budget {
            Budget::Nodes(nodes) => format!("{nodes} nodes"),
            Budget::Time(time) => format!("{time:?}"),
        };
        let options: Vec<String> = self.options.iter().map(|(name, value)| format!("{name}={value}")).collect();
        json!({ "name": self.name, "budget": budget, "options": options })
    }
}
