//! `arrays`: where the pieces should stand.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Result;
use pawnbroker_analysis::{Estimate, Exhibit, Race, boards_page};
use pawnbroker_engine::{Position, Rules, Weights};
use pawnbroker_selfplay::{
    self as selfplay, Batch, Company, Control, Destination, Error, Field, GameRecord, Goal, Imbalance, Openings, Phase,
    Purpose, Rearrangements, Requirement, Run, RunSettings, Start, claim_run_folder, ensure_playable, good_first_moves,
    undefended_pawns,
};
use serde::Serialize;

use crate::folders::in_folder;
use crate::host::Host;
use crate::meter::Meter;
use crate::options::{self, GameChoice, WeightsChoice};
use crate::outcome::{Answer, explain};

/// The length of a race that is given no limit.
const USUAL_STAGES: u32 = 5;
/// The moves at the start of each game that are drawn at random.
const RANDOM_PLIES: u32 = 8;

/// Rearrange the pieces behind the pawns, filter the arrays, and race those that pass
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pawnbroker arrays chess1010 --require defended,opposite-colours --time 10m")]
pub struct Arrays {
    #[command(flatten)]
    game: GameChoice,
    /// What an array must have: any of defended, opposite-colours, king-between-rooks and castling
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = requirement)]
    require: Vec<Requirement>,
    /// How many arrays to give beside the game's own, up to 100
    #[arg(long, value_name = "K", default_value = "5", value_parser = clap::value_parser!(u8).range(1..=100))]
    keep: u8,
    /// Games in the whole race; 0 only filters [default: 620 for each array given, unless there is a --time]
    #[arg(long, value_name = "N", value_parser = options::count_or_zero)]
    games: Option<u64>,
    /// Begin no game after this long, such as 90s, 10m or 8h
    #[arg(long, value_name = "T", value_parser = options::duration)]
    time: Option<Duration>,
    /// Search budget for each move, on average over a game
    #[arg(long, value_name = "N", default_value = "2000", value_parser = options::count)]
    nodes: u64,
    #[command(flatten)]
    weights: WeightsChoice,
    /// Seed of every random choice [default: random, or the folder's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run folder to fill or resume [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

fn requirement(text: &str) -> Result<Requirement, String> {
    let name = text.trim().to_lowercase().replace("colors", "colours");
    let found = Requirement::ALL.into_iter().find(|requirement| requirement.name() == name);
    found.ok_or_else(|| format!("expected any of {}", Requirement::ALL.map(Requirement::name).join(", ")))
}

/// What `run.json` holds of a race.
#[derive(Serialize)]
struct Settings<'a> {
    nodes: u64,
    require: &'a [Requirement],
    keep: u8,
}

/// One array, with what its fresh games say.
#[derive(Serialize)]
pub struct Array {
    #[serde(skip)]
    pub position: Position,
    pub fen: String,
    pub undefended_pawns: Vec<String>,
    /// The requirements that it does not meet; only the game's own array can have any.
    pub fails: Vec<Requirement>,
    /// Its place among those raced, from 1.
    pub rank: Option<usize>,
    pub good_first_moves: Option<usize>,
    pub fresh_games: u64,
    pub white_score: Option<Estimate>,
    pub draw_rate: Option<Estimate>,
}

impl Array {
    fn exhibit(&self, remark: &str) -> Exhibit<'_> {
        Exhibit {
            caption: self.rank.map_or("Not ranked".into(), |rank| format!("Rank {rank}")) + remark,
            start: &self.position,
            shares: vec![("White's score", self.white_score), ("Draws", self.draw_rate)],
        }
    }

    fn unplayed(position: &Position, rearrangements: &Rearrangements) -> Array {
        let shape = position.rules().shape();
        Array {
            position: position.clone(),
            fen: position.fen(),
            undefended_pawns: undefended_pawns(position).into_iter().map(|pawn| shape.name(pawn)).collect(),
            fails: rearrangements.failures(position),
            rank: None,
            good_first_moves: None,
            fresh_games: 0,
            white_score: None,
            draw_rate: None,
        }
    }
}

#[derive(Serialize)]
pub struct Found {
    pub game: String,
    pub require: Vec<Requirement>,
    /// A real number, since on a large board no integer holds it.
    pub rearrangements: f64,
    pub examined: u64,
    pub passed: u64,
    /// The arrays that `rank` is among, with the game's own.
    pub raced: usize,
    /// Those passed over because they begin with a tactic.
    pub sharp: u64,
    pub best: Vec<Array>,
    pub own: Array,
    pub games: u64,
    pub nodes: u64,
    pub seed: Option<u64>,
    pub folder: Option<String>,
    pub warnings: Vec<String>,
}

impl Arrays {
    pub fn run(mut self, host: &Host, control: &mut Control) -> Result<Answer<Found>> {
        self.require.sort_unstable();
        self.require.dedup();
        let rules = self.game.load(host)?;
        let weights = self.weights.load(host, &rules)?;
        ensure_playable(&rules.start())?;
        control.allow(self.time);
        let rearrangements = Rearrangements::new(&rules, &self.require, &|| control.is_stopped())?;
        let mut found = self.filtered(&rules, &rearrangements);
        if self.games == Some(0) || rearrangements.passed() == 0 {
            let best = rearrangements.best_defended(self.keep.into(), self.seed.unwrap_or(0));
            found.best = best.iter().map(|array| Array::unplayed(array, &rearrangements)).collect();
            return Ok(Answer { found, ending: Ok(()) });
        }
        in_folder(self.out.as_deref(), &rules, |folder| {
            claim_run_folder(folder)?;
            let page = Destination::claim(folder.join("report.html"), Purpose::Report)?;
            let ending = self.race(host, &weights, &rearrangements, folder, control, &mut found)?;
            page.write(found.page(&rules))?;
            host.note(format_args!("Report: {}", page.path().display()));
            Ok(Answer { found, ending: ending.map_err(|error| explain(error, folder)) })
        })
    }

    fn filtered(&self, rules: &Rules, rearrangements: &Rearrangements) -> Found {
        let has_fixed_castling =
            !rules.castles_from_any_files() && (0..4).any(|right| rules.castling_squares(right).is_some());
        let mut warnings = Vec::new();
        if has_fixed_castling && !self.require.contains(&Requirement::Castling) {
            warnings.push(
                "This game castles from fixed squares, so an array that moves the king or its partner loses that right. \
                 Give --require castling to keep it."
                    .into(),
            );
        }
        Found {
            game: rules.name().into(),
            require: self.require.clone(),
            rearrangements: rearrangements.total(),
            examined: rearrangements.examined(),
            passed: rearrangements.passed(),
            raced: 0,
            sharp: 0,
            best: Vec::new(),
            own: Array::unplayed(&rules.start(), rearrangements),
            games: 0,
            nodes: self.nodes,
            seed: None,
            folder: None,
            warnings,
        }
    }

    /// Plays the race and adds its result to `found`. The inner error is one that ended the games early.
    fn race(
        &self,
        host: &Host,
        weights: &Weights,
        rearrangements: &Rearrangements,
        folder: &Path,
        control: &Control,
        found: &mut Found,
    ) -> Result<Result<(), Error>> {
        let mut race = Race::new(self.keep.into());
        let usual_games = self.time.is_none().then(|| race.games_in(USUAL_STAGES));
        let goal = self.games.map(|games| games.next_multiple_of(2)).or(usual_games);
        let limit = goal.unwrap_or(u64::MAX);
        let settings = Settings { nodes: self.nodes, require: &self.require, keep: self.keep };
        let mut wanted = RunSettings::new(weights.rules(), "arrays", self.seed).with(&settings);
        wanted.weights = weights.clone();
        wanted.goal = Goal::new(goal, None);
        let mut results = HashMap::new();
        let mut run = Run::open(folder, &wanted, &mut |game| {
            results.extend((game.game_id < limit).then_some((game.game_id, game.result)));
        })?;
        host.note(format_args!("Seed {}. Games go to {}.", run.seed(), folder.display()));

        let mut meter = Meter::new(host, control.idle_clock(), results.len() as u64, goal, self.time);
        let mut field = rearrangements.field(run.seed());
        let mut starts = Vec::new();
        let ending = 'race: loop {
            field.grow_to(race.places());
            for array in &field.arrays()[starts.len()..] {
                if control.is_stopped() {
                    break 'race Err(Error::Interrupted);
                }
                race.enter(good_first_moves(array, weights));
                starts.push(self.starts(array));
            }
            let leg = race.next_leg();
            let start = |pair| start(&starts[leg.entrant(pair)], leg.purpose());
            let mut batch = Batch::new(leg.games().start..leg.games().end.min(limit), self.nodes, &start);
            batch.random_plies = RANDOM_PLIES;
            let played = run.play(&batch, control, &mut |game: &GameRecord| {
                results.insert(game.game_id, game.result);
                meter.count_game(game);
            });
            let is_whole = race.record(&leg, |game| results.get(&game).copied());
            if played.is_err() || !is_whole || leg.games().end >= limit {
                break played;
            }
        };
        found.games = results.len() as u64;
        found.seed = Some(run.seed());
        found.folder = Some(folder.to_string_lossy().into());
        found.add_standings(&race, &field, rearrangements);
        Ok(ending)
    }

    fn starts(&self, array: &Position) -> selfplay::Arrays {
        let as_it_stands = selfplay::Arrays::new(array.rules(), Some(array.clone()), Phase::Opening);
        as_it_stands.with_openings(Openings::NearBest { nodes: self.nodes })
    }
}

/// Equal armies open with moves that are near the best, as in `balance`. Different ones would change colours in such a
/// pair, so they start from the bare position, with moves that keep it calm.
fn start<'a>(arrays: &'a selfplay::Arrays, purpose: &'a str) -> Start<'a> {
    let imbalance = Imbalance::of(arrays.base());
    if imbalance != Imbalance::default() {
        return Start::Position(arrays.base().clone());
    }
    Start::Imbalanced { arrays, imbalance, company: Company::Own, purpose }
}

impl Found {
    fn page(&self, rules: &Rules) -> String {
        let exhibits = self.best.iter().map(|array| array.exhibit("")).chain([self.own.exhibit(", the game's own")]);
        let note = format!(
            "{} arrays were raced in {} games at {} nodes a move. The 95% intervals are from fresh games.",
            self.raced, self.games, self.nodes
        );
        boards_page(&format!("{}: arrays", rules.title()), &note, &exhibits.collect::<Vec<_>>(), false)
    }

    fn add_standings(&mut self, race: &Race, field: &Field<'_>, rearrangements: &Rearrangements) {
        self.sharp = field.sharp();
        let Some(standings) = race.standings() else {
            let needed = race.games_in(1);
            self.warnings.push(format!("The race has not reached a final. Its first one ends at {needed} games."));
            return;
        };
        let measured = |place: usize| {
            let entrant = &race.entrants()[place];
            Array {
                rank: standings.ranking.iter().position(|&ranked| ranked == place).map(|index| index + 1),
                good_first_moves: Some(entrant.good_first_moves),
                fresh_games: entrant.finals.games(),
                white_score: entrant.finals.white_score(),
                draw_rate: entrant.finals.draw_rate(),
                ..Array::unplayed(&field.arrays()[place], rearrangements)
            }
        };
        self.raced = standings.ranking.len();
        self.best = standings.winners.iter().copied().map(measured).collect();
        self.own = measured(0);
    }
}
