mod tables;

use std::path::{Path, PathBuf};

use anyhow::Result;
use pawnbroker_analysis::{self as analysis, Evidence, Experiment};
use pawnbroker_engine::Rules;
use pawnbroker_selfplay::{Control, Folder, Imbalance};
use serde_json::{Value, json};

use crate::folders::in_folder;
use crate::measuring::{Measuring, unit};
use crate::options::{self, Variation, bad_input};
use crate::output::Output;

/// Measure piece values by self-play, with 95% intervals
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pawnbroker values chess1010 --piece X=KN --for X-R --precision 0.25")]
pub struct Values {
    /// A built-in name, a .toml file, or FILE.ini:section
    #[arg(required_unless_present = "from")]
    game: Option<String>,
    /// Fit stored runs again, and play nothing
    #[arg(long, value_name = "DIR", num_args = 1.., conflicts_with_all = ["measuring", "army", "piece", "targets", "sweep"])]
    from: Vec<PathBuf>,
    /// The scale; P=1 gives pawns [default: the game's own]
    #[arg(long, value_name = "Q=10")]
    unit: Option<String>,
    /// Aim the games at these values or differences only
    #[arg(long = "for", value_name = "C-A,N", value_delimiter = ',')]
    targets: Vec<String>,
    /// Measure at each of these node budgets, to show drift with depth
    #[arg(long, value_name = "500,2k,8k", value_delimiter = ',', value_parser = options::count, conflicts_with_all = ["nodes", "engine"])]
    sweep: Vec<u64>,
    #[command(flatten)]
    variation: Variation,
    #[command(flatten)]
    measuring: Measuring,
}

fn with_folder(values: &analysis::Values, folder: &Path) -> Value {
    let mut json = json!(values);
    json["folder"] = json!(folder.to_string_lossy());
    json
}

impl Values {
    pub fn run(self, output: &mut Output, control: &mut Control) -> Result<()> {
        let rules = self.game.as_deref().map(|game| self.variation.load(game)).transpose()?;
        let Some(rules) = rules.as_ref().filter(|_| self.from.is_empty()) else {
            return self.refit(rules.as_ref(), output);
        };
        let mut experiment = Experiment::new(rules);
        self.measuring.configure(&mut experiment, &self.variation)?;
        experiment.unit = unit(rules, self.unit.as_deref())?;
        for target in &self.targets {
            let (first, second) = target.split_once('-').unwrap_or((target, ""));
            let imbalance =
                Some(Imbalance::between(rules, first, second)?).filter(|imbalance| *imbalance != Imbalance::default());
            experiment
                .targets
                .push(imbalance.ok_or_else(|| bad_input(format!("--for `{target}` leaves nothing to measure")))?);
        }
        in_folder(self.measuring.out.as_deref(), rules, |folder| {
            if !self.sweep.is_empty() {
                return self.sweep(experiment, folder, output, control);
            }
            let values = analysis::Values::new(&self.measuring.run(&experiment, folder, folder, control)?, None)?;
            output.result(&with_folder(&values, folder), || tables::values(rules, &values, &self.targets))
        })
    }

    fn refit(&self, named: Option<&Rules>, output: &mut Output) -> Result<()> {
        let evidence = Evidence::read(&self.from.iter().map(Folder::open).collect::<Result<Vec<_>, _>>()?)?;
        let rules = evidence.rules();
        if let Some(named) = named.filter(|named| named.name() != rules.name()) {
            return Err(bad_input(format!("the stored games are of {}, not of {}", rules.name(), named.name())));
        }
        let values = analysis::Values::new(&evidence, unit(rules, self.unit.as_deref())?)?;
        output.result(&with_folder(&values, &self.from[0]), || tables::values(rules, &values, &[]))
    }

    fn sweep(
        &self,
        mut experiment: Experiment,
        parent: &Path,
        output: &mut Output,
        control: &mut Control,
    ) -> Result<()> {
        let (mut runs, mut documents, seed) = (Vec::new(), Vec::new(), experiment.seed);
        for &nodes in &self.sweep {
            // Budgets get different starts, so that their errors are independent.
            (experiment.nodes, experiment.seed) = (nodes, seed.map(|seed| seed.wrapping_add(nodes)));
            let folder = parent.join(format!("nodes-{nodes}"));
            let values = analysis::Values::new(&self.measuring.run(&experiment, &folder, parent, control)?, None)?;
            documents.push(with_folder(&values, &folder));
            runs.push(values);
        }
        let drift = runs[0].drift_to(&runs[runs.len() - 1]);
        let games: u64 = runs.iter().map(|run| run.counts.games).sum();
        output.result(&json!({ "games": games, "unit": runs[0].unit, "drift": drift, "sweep": documents }), || {
            tables::sweep(&runs, &drift)
        })
    }
}
