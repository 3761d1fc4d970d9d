//! `compare`: several games side by side.

use std::path::{Path, PathBuf};

use anyhow::Result;
use pawnbroker_analysis::{
    Balance, BalanceQuestion, Estimates, Experiment, Question, Values, ValuesQuestion, comparison_page,
};
use pawnbroker_engine::{Rules, Weights};
use pawnbroker_selfplay::{Control, Destination, Purpose};
use serde_json::{Value, json};

use crate::balance::{self, FEN_HELP, PRECISION_HELP};
use crate::folders::{claim_for_experiment, folder_name, in_folder};
use crate::host::Host;
use crate::measuring::{Measuring, unit};
use crate::options::{Variation, bad_input};
use crate::outcome::Answer;
use crate::together;

/// Set the balance of several games side by side, with intervals on the differences
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pawnbroker compare chess examples/torpedo.toml --games 2000 --values")]
#[command(mut_arg("precision", |arg| arg.help(PRECISION_HELP)), mut_arg("fen", |arg| arg.help(FEN_HELP)))]
#[command(mut_arg("phase", |arg| arg.hide(true)))]
#[command(mut_arg("nodes", |arg| arg.help(balance::NODES_HELP)), mut_arg("up_to", |arg| arg.hide(true)))]
pub struct Compare {
    /// Built-in names, .toml files, or FILE.ini:section. Each has the whole budget, and is compared with the first
    #[arg(value_name = "GAME", num_args = 2.., required = true)]
    rule_sets: Vec<String>,
    /// Measure the pieces too, in a second run for each game
    #[arg(long)]
    values: bool,
    /// The scale, for all of the games [default: the first game's]
    #[arg(long, value_name = "Q=10")]
    unit: Option<String>,
    #[command(flatten)]
    variation: Variation,
    #[command(flatten)]
    measuring: Measuring,
}

/// What is known of one game.
pub struct Column {
    pub title: String,
    pub balance: Balance,
    pub values: Option<Values>,
    pub document: Value,
}

impl Column {
    pub fn values_less(&self, first: &Column) -> Estimates {
        let mut gaps = first.values.as_ref().zip(self.values.as_ref()).map(|(a, b)| a.drift_to(b)).unwrap_or_default();
        gaps.retain(|letter, _| self.values.as_ref().is_some_and(|values| values.values.contains_key(letter)));
        gaps
    }

    fn difference(&self, first: &Column) -> Value {
        let (ours, theirs) = (&self.balance, &first.balance);
        let mut json = json!(ours.profile.minus(&theirs.profile));
        (json["game"], json["per_doubling"]) = (json!(ours.game), json!(ours.per_doubling.minus(&theirs.per_doubling)));
        if let Some((a, b)) = ours.army_gap.zip(theirs.army_gap).filter(|_| ours.unit == theirs.unit) {
            json["army_gap"] = json!(a.minus(b));
        }
        if self.values.is_some() {
            json["values"] = json!(self.values_less(first));
        }
        json
    }
}

pub struct Compared {
    pub columns: Vec<Column>,
    pub document: Value,
}

/// The folders of a game's balance and of its values.
fn run_folders(parent: &Path, number: usize, rules: &Rules) -> [PathBuf; 2] {
    ["", "-values"].map(|suffix| parent.join(format!("{number}-{}{suffix}", folder_name(rules))))
}

/// A game whose own player is stronger than the others' would differ from them by that too. So unless one player serves
/// them all, the general one does wherever it has a network.
fn agree_on_player(experiments: &mut [Experiment]) {
    if experiments.iter().all(|experiment| experiment.weights.network() == experiments[0].weights.network()) {
        return;
    }
    for experiment in experiments {
        let general = Weights::general(&experiment.rules);
        if general.network().is_some() {
            experiment.weights = general;
        }
    }
}

impl Compare {
    pub fn run(self, host: &Host, control: &mut Control) -> Result<Answer<Compared>> {
        // Every game is checked before any is played.
        let mut experiments = Vec::new();
        for (place, game) in (0..).zip(&self.rule_sets) {
            experiments.push([self.experiment(host, game, 2 * place)?, self.experiment(host, game, 2 * place + 1)?]);
        }
        self.agree_on_unit(&mut experiments)?;
        if self.measuring.has_usual_weights() {
            agree_on_player(experiments.as_flattened_mut());
        }
        in_folder(self.measuring.out.as_deref(), &experiments[0][0].rules, |parent| {
            let page = Destination::claim(parent.join("report.html"), Purpose::Comparison)?;
            for (number, [start, _]) in (1..).zip(&experiments) {
                let folders = run_folders(parent, number, &start.rules);
                folders
                    .iter()
                    .take(1 + usize::from(self.values))
                    .try_for_each(|folder| claim_for_experiment(folder))?;
            }
            let measure = |place: usize, host: &Host, control: &mut Control| {
                self.measure(host, place + 1, &experiments[place], parent, control)
            };
            let Answer { found: columns, ending } = together::run(host, control, experiments.len(), measure)?;
            let json = json!({
                "games": columns.iter().map(|column| &column.document).collect::<Vec<_>>(),
                "differences": columns[1..].iter().map(|column| column.difference(&columns[0])).collect::<Vec<_>>(),
                "folder": parent.to_string_lossy(),
            });
            let starts =
                experiments.iter().map(|[start, _]| start.setting.clone().unwrap_or_else(|| start.rules.start()));
            page.write(comparison_page(&json, &starts.take(columns.len()).collect::<Vec<_>>()))?;
            host.note(format_args!("Comparison: {}", page.path().display()));
            Ok(Answer { found: Compared { columns, document: json }, ending })
        })
    }

    /// Runs get different seeds, so that their errors are independent.
    fn experiment(&self, host: &Host, game: &str, seed_offset: u64) -> Result<Experiment> {
        let mut experiment = self.variation.experiment(host, game)?;
        self.measuring.configure(host, &mut experiment)?;
        experiment.seed = experiment.seed.map(|seed| seed.wrapping_add(seed_offset));
        Ok(experiment)
    }

    fn agree_on_unit(&self, experiments: &mut [[Experiment; 2]]) -> Result<()> {
        let first = &experiments[0][0];
        let usual = self.values.then(|| first.unit().map(|unit| unit.describe(&first.rules))).transpose()?;
        let Some(text) = self.unit.clone().or(usual) else { return Ok(()) };
        for experiment in experiments.iter_mut().flatten() {
            let name = experiment.rules.name();
            experiment.unit = unit(&experiment.rules, Some(&text))
                .map_err(|cause| bad_input(format!("{name}: {cause}; give a --unit that all of the games have")))?;
        }
        Ok(())
    }

    fn measure(
        &self,
        host: &Host,
        number: usize,
        [start, pieces]: &[Experiment; 2],
        parent: &Path,
        control: &mut Control,
    ) -> Result<Answer<Column>> {
        let [folder, values_folder] = run_folders(parent, number, &start.rules);
        let question = Question::Balance(BalanceQuestion::default());
        let (evidence, mut ending) =
            self.measuring.for_scores().run(host, &question, start, &folder, parent, control)?;
        let balance = Balance::new(&evidence, None)?;
        let (mut document, mut values) = (balance::document(&balance, &folder), None);
        document["title"] = json!(start.rules.title());
        if self.values && ending.is_ok() {
            let evidence;
            let folder = values_folder;
            let question = Question::Values(ValuesQuestion {});
            (evidence, ending) =
                self.measuring.without_precision().run(host, &question, pieces, &folder, parent, control)?;
            let measured = values.insert(Values::new(&evidence, None)?);
            let more = measured.warnings.iter().filter(|warning| !balance.warnings.contains(warning));
            document["warnings"] = balance.warnings.iter().chain(more).cloned().collect();
            (document["values"], document["in_pawns"]) = (json!(measured.values), json!(measured.in_pawns));
            document["values_folder"] = json!(folder.to_string_lossy());
        }
        Ok(Answer { found: Column { title: start.rules.title().into(), balance, values, document }, ending })
    }
}
