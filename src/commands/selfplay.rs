use std::path::PathBuf;

use anyhow::Result;
use pawnbroker_analysis::GameCounts;
use pawnbroker_engine::{Game, Position};
use pawnbroker_selfplay::{Batch, Book, Control, Run, RunSettings, Shard, Start, Tally};
use serde_json::json;

use crate::options::{self, GameChoice, bad_input};
use crate::output::{Output, game_counts, note};
use crate::progress::Meter;
use crate::signals;

/// Play games between equal armies into a run folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pawnbroker selfplay grand --games 10k --out runs/grand")]
pub struct Selfplay {
    #[command(flatten)]
    game: GameChoice,
    /// Games in the whole run; a larger number extends it
    #[arg(long, value_name = "N", value_parser = options::count)]
    games: u64,
    /// Search budget for each move
    #[arg(long, value_name = "N", default_value = "2000", value_parser = options::count)]
    nodes: u64,
    /// Start each pair of games from a line of this FEN, EPD or PGN file
    #[arg(long, value_name = "FILE", conflicts_with = "fen")]
    book: Option<PathBuf>,
    /// Start from this position
    #[arg(long)]
    fen: Option<String>,
    /// Screened random moves at the start of each game [default: 8, or 2 after a book line]
    #[arg(long, value_name = "N")]
    random_plies: Option<u32>,
    /// Play only share I of N, with I from 0
    #[arg(long, value_name = "I/N", default_value = "0/1", hide_default_value = true)]
    shard: Shard,
    /// Seed of every random choice [default: random, or the folder's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Run folder to fill or resume
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Selfplay {
    pub fn run(self, output: &mut Output, threads: Option<usize>) -> Result<()> {
        let rules = self.game.load()?;
        let setting = options::setting(&rules, self.fen.as_deref())?;
        let position = setting.clone().unwrap_or_else(|| rules.start());
        if let Some(outcome) = Game::new(position.clone()).outcome() {
            return Err(bad_input(format!(
                "the game is already over ({}) in `{}`",
                outcome.termination.name(),
                position.fen()
            )));
        }
        let mut book = self.book.as_ref().map(|path| Book::open(path, &rules)).transpose()?;
        book.iter().filter_map(Book::remark).for_each(|remark| note(format_args!("note: {remark}")));
        let random_plies = self.random_plies.unwrap_or(if book.is_some() { 2 } else { 8 });

        let mut wanted = RunSettings::new(&rules, "selfplay", self.seed);
        wanted.shard = self.shard;
        wanted.goal.insert("games".into(), json!(self.games));
        wanted.settings.insert("nodes".into(), json!(self.nodes));
        wanted.settings.insert("book".into(), json!(book.as_ref().map(Book::identity)));
        wanted.settings.insert("fen".into(), json!(setting.as_ref().map(Position::fen)));
        wanted.settings.insert("random_plies".into(), json!(random_plies));
        let control = Control::new(threads, signals::stop_flag())?;
        let mut tally = Tally::default();
        let mut run = Run::open(&self.out, &wanted, &mut |game| {
            if self.shard.plays(game.game_id) {
                tally.add(game);
            }
        })?;
        note(format_args!("Seed {}. Games go to {}.", run.seed(), self.out.display()));
        book.iter_mut().try_for_each(|book| book.choose(run.seed(), self.games.div_ceil(2)))?;

        let start = |pair| Start::Position(book.as_ref().map_or_else(|| position.clone(), |book| book.position(pair)));
        let mut batch = Batch::new(0..self.games, self.nodes, &start);
        batch.random_plies = random_plies;
        let mut meter = Meter::new(tally.games, Some(self.shard.share_of(self.games)), None);
        let played = run.play(&batch, &control, &mut |game| {
            tally.add(game);
            meter.count_game();
        });
        drop(meter);
        played.map_err(|error| signals::explain(error, &self.out))?;

        let counts = GameCounts::from(&tally);
        let mut json = json!(counts);
        (json["game"], json["seed"], json["folder"]) =
            (json!(rules.name()), json!(run.seed()), json!(self.out.to_string_lossy()));
        output.result(&json, || {
            let endings: Vec<_> =
                counts.terminations.iter().map(|(name, games)| format!("{} {games}", name.replace('_', " "))).collect();
            let score =
                counts.white_score.map(|score| format!(", White's score {:.1}%", 100.0 * score)).unwrap_or_default();
            format!("{}Positions {}{score}\nEndings: {}", game_counts(&counts), counts.positions, endings.join(", "))
        })
    }
}
