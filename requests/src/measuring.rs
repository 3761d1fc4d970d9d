//! The options and the course of an experiment, for the commands that measure.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};
use pawnbroker_analysis::{BookLines, Conducted, Design, Evidence, Experiment, Goal, Progress, Question, Unit, slips};
use pawnbroker_engine::Rules;
use pawnbroker_selfplay::{Book, Budget, Contender, Control, Error, Phase};

use crate::host::Host;
use crate::meter::Meter;
use crate::options::{self, WeightsChoice, bad_input};
use crate::outcome::explain;
use crate::{contenders, folders};

#[derive(Clone, Copy, ValueEnum)]
enum DesignName {
    /// Spend games where they narrow the widest wanted interval most
    Adaptive,
    /// Draw from the same imbalances with equal weights
    Uniform,
}

#[derive(Clone, Copy, ValueEnum)]
enum PhaseName {
    /// The full array, shuffled
    Opening,
    /// About half of the pawns, and one or two pieces a side
    Endgame,
}

/// A precision of the score that is at least this large is in points, and a smaller one is a share.
const SMALLEST_IN_POINTS: f64 = 0.25;

/// Where the values of Chess 1010 stop moving.
pub(crate) const STRONG_PLAY: u64 = 8000;

#[derive(Clone, Copy, PartialEq)]
enum Nodes {
    Auto,
    Fixed(u64),
}

fn nodes(text: &str) -> Result<Nodes, String> {
    match text.eq_ignore_ascii_case("auto") {
        true => Ok(Nodes::Auto),
        false => options::count(text).map(Nodes::Fixed).map_err(|cause| format!("{cause}, or auto")),
    }
}

#[derive(Args, Clone)]
#[group(id = "measuring")]
pub struct Measuring {
    /// Games to play, counted or not [default: 3000, unless --precision or --time is given]
    #[arg(long, value_name = "N", value_parser = options::count)]
    games: Option<u64>,
    /// Play until every wanted interval is within plus or minus P, in the unit
    #[arg(long, value_name = "P", value_parser = options::positive)]
    precision: Option<f64>,
    /// Play for this long, such as 90s, 5m or 8h
    #[arg(long, value_name = "T", value_parser = options::duration)]
    time: Option<Duration>,
    /// Search budget for each move, on average over a game, or `auto` for a ladder of budgets [default: auto]
    #[arg(long, value_name = "N", value_parser = nodes)]
    nodes: Option<Nodes>,
    /// The top of the ladder, which is the budget that the result is for [default: 8k]
    #[arg(long, value_name = "N", value_parser = options::count)]
    up_to: Option<u64>,
    /// First guess at a value, in the unit; it steers the first games and is no part of the result
    #[arg(long, value_name = "A=6.5", value_delimiter = ',')]
    prior: Vec<String>,
    /// How imbalances are chosen [default: adaptive]
    #[arg(long)]
    design: Option<DesignName>,
    /// The stage of the game to start from [default: opening]
    #[arg(long)]
    phase: Option<PhaseName>,
    /// Measure in this position, in place of shuffled start arrays
    #[arg(long)]
    fen: Option<String>,
    /// Start from the lines of this FEN, EPD or PGN file, of which up to 2,000 are used
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    book: Option<PathBuf>,
    /// Have a UCI engine play the games, for a second opinion: PATH, then any of ,Option=Value
    #[arg(long, value_name = "PATH")]
    engine: Option<String>,
    /// Play every game to its end, in place of stopping most decided ones early
    #[arg(long)]
    play_out: bool,
    #[command(flatten)]
    weights: WeightsChoice,
    /// Seed of every random choice [default: random, or the folder's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run folder to fill or resume [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
}

/// Reads a `--unit`.
pub fn unit(rules: &Rules, text: Option<&str>) -> Result<Option<Unit>> {
    Ok(text.map(|text| Unit::parse(rules, text)).transpose()?)
}

impl Measuring {
    /// The same as [`Measuring::configure`], for a new experiment that is to have a ladder unless it is given a budget.
    pub fn configure_for_strong_play(&self, host: &Host, experiment: &mut Experiment) -> Result<()> {
        Measuring { nodes: self.nodes.or(Some(Nodes::Auto)), ..self.clone() }.configure(host, experiment)
    }

    fn choose_budget(&self, experiment: &mut Experiment) -> Result<()> {
        match (self.nodes, self.up_to) {
            (Some(Nodes::Fixed(_)), Some(_)) => {
                return Err(bad_input("--up-to is the top of a ladder, so it cannot go with a number for --nodes"));
            }
            (Some(Nodes::Fixed(nodes)), None) => {
                experiment.has_ladder = false;
                experiment.nodes = nodes;
            }
            (None, None) => {}
            (_, up_to) => {
                experiment.nodes = up_to.unwrap_or(if experiment.has_ladder { experiment.nodes } else { STRONG_PLAY });
                experiment.has_ladder = true;
            }
        }
        Ok(())
    }

    pub fn has_usual_weights(&self) -> bool {
        self.weights.is_default()
    }

    /// Changes in an experiment whatever the options give.
    pub fn configure(&self, host: &Host, experiment: &mut Experiment) -> Result<()> {
        let nodes_before = experiment.nodes;
        self.choose_budget(experiment)?;
        let rules = &experiment.rules;
        if !self.prior.is_empty() {
            let read =
                |prior: &String| rules.piece_value(prior).map_err(|cause| bad_input(format!("bad prior: {cause}")));
            experiment.priors = self.prior.iter().map(read).collect::<Result<_>>()?;
        }
        if !self.weights.is_default() {
            experiment.weights = self.weights.load(host, rules)?;
        }
        experiment.setting = options::setting(host, rules, self.fen.as_deref())?.or(experiment.setting.take());
        if let Some(path) = &self.book {
            let mut book = Book::open(path, rules)?;
            book.remark().into_iter().for_each(|remark| host.note(format_args!("note: {remark}")));
            let lines = experiment.book.insert(BookLines::of(&mut book, rules)?);
            if lines.passed_over > 0 {
                host.note(format_args!(
                    "note: lines in which a side has gained material are left out: {}",
                    lines.passed_over
                ));
            }
        }
        let contender =
            |engine: &String| contenders::read(rules, engine, Budget::Nodes(experiment.nodes), &self.weights);
        experiment.engine = self.engine.as_ref().map(contender).transpose()?;
        if experiment.engine.as_ref().is_some_and(|engine| matches!(engine.budget(), Budget::Clock(_))) {
            return Err(bad_input("one engine plays both sides here, so give it `nodes` or `movetime`, not `tc`"));
        }
        let has_own_budget = |engine: &Contender| engine.budget() != Budget::Nodes(experiment.nodes);
        if experiment.has_ladder && experiment.engine.as_ref().is_some_and(has_own_budget) {
            if self.up_to.is_some() {
                return Err(bad_input(
                    "--up-to sets the engine's budgets, so leave `nodes` and `movetime` out of --engine",
                ));
            }
            experiment.has_ladder = false;
            experiment.nodes = nodes_before;
        }
        experiment.seed = self.seed.or(experiment.seed);
        experiment.play_out |= self.play_out;
        experiment.design = match self.design {
            Some(DesignName::Adaptive) => Design::Adaptive,
            Some(DesignName::Uniform) => Design::Uniform,
            None => experiment.design,
        };
        experiment.phase = match self.phase {
            Some(PhaseName::Opening) => Phase::Opening,
            Some(PhaseName::Endgame) => Phase::Endgame,
            None => experiment.phase,
        };
        Ok(())
    }

    /// Takes this goal, unless the options set a limit.
    pub fn fall_back_on(&mut self, goal: Goal) {
        if self.games.is_none() && self.precision.is_none() && self.time.is_none() {
            (self.games, self.precision) = (goal.games, goal.precision);
        }
    }

    /// The same options, for a run whose precision is that of a score.
    pub fn for_scores(&self) -> Measuring {
        let share = |precision| if precision < SMALLEST_IN_POINTS { precision } else { precision / 100.0 };
        Measuring { precision: self.precision.map(share), ..self.clone() }
    }

    pub fn without_precision(&self) -> Measuring {
        Measuring { precision: None, ..self.clone() }
    }

    /// Plays or resumes an experiment, and writes its report. `resume_at` is the `--out` that would continue it.
    /// After Ctrl-C it gives the games so far, with the error to end on once their result is printed.
    pub fn run(
        &self,
        host: &Host,
        question: &Question,
        experiment: &Experiment,
        folder: &Path,
        resume_at: &Path,
        control: &mut Control,
    ) -> Result<(Evidence, Result<()>)> {
        folders::claim_for_experiment(folder)?;
        let goal = Goal::new(self.games, self.precision);
        control.allow(self.time);
        let control = &*control;
        let mut meter = None;
        let mut foretold = None;
        let outcome = experiment.ask(question, folder, goal, control, &mut |news| match (news, &mut meter) {
            (Progress::Started { seed, games, most_games, remark, .. }, _) => {
                let resumed = if games > 0 { format!(", resuming after {games}") } else { String::new() };
                host.note(format_args!("Seed {seed}. Games go to {}{resumed}.", folder.display()));
                let remarks = remark.map(String::from).into_iter().chain(slips(&experiment.rules));
                remarks.for_each(|remark| host.note(format_args!("note: {remark}")));
                let cost = Box::new(|games| experiment.cost(games));
                meter = Some(Meter::new(host, control.idle_clock(), games, most_games, self.time).with_cost(cost));
            }
            (Progress::Game(game), Some(meter)) => meter.count_game(game),
            (Progress::Forecast { margin: Some(margin), games: Some(games), .. }, Some(meter)) => {
                meter.expect(games.min(goal.games.unwrap_or(u64::MAX)));
                // The meter follows every forecast; only a real change is worth a line.
                if foretold.is_none_or(|earlier: u64| earlier.abs_diff(games) > earlier / 2) {
                    foretold = Some(games);
                    let digits = if margin < 0.1 { 3 } else { 2 };
                    let time = meter.time_left().map(|left| format!(", {left} more")).unwrap_or_default();
                    host.note(format_args!(
                        "The widest interval is ±{margin:.digits$}; expecting about {games} games in all{time}."
                    ));
                }
            }
            (Progress::Forecast { .. }, Some(_)) => {
                host.note("The unit's own effect is not yet clearly positive, so there is no forecast.")
            }
            (Progress::Interim { unit, values, .. }, _) if values.values().all(Option::is_some) => {
                let known = values.iter().filter_map(|(letter, value)| Some((letter, (*value)?)));
                let mut known: Vec<_> = known.filter(|(_, value)| value.margin() > 0.0).collect();
                known.sort_by(|a, b| b.1.value.total_cmp(&a.1.value));
                let phrases =
                    known.iter().map(|(letter, value)| format!("{letter} {:.1} ± {:.1}", value.value, value.margin()));
                host.note(format_args!("So far, at {unit}: {}.", phrases.collect::<Vec<_>>().join(", ")));
            }
            _ => {}
        });
        drop(meter);
        let explain = |error| explain(error, resume_at);
        let Conducted { folder, evidence, ending, .. } = outcome.map_err(explain)?;
        match ending {
            Ok(()) => host.note(format_args!("Report: {}", evidence.write_report(&folder, None)?.display())),
            Err(Error::Interrupted) => {}
            Err(error) => return Err(explain(error)),
        }
        Ok((evidence, ending.map_err(explain)))
    }
}
