use std::path::PathBuf;

use anyhow::Result;
use pawnbroker_analysis::GameCounts;
use pawnbroker_selfplay::{Control, Tally};
use serde_json::json;

use crate::options::GameChoice;
use crate::output::{Output, endings, game_counts};
use crate::playing::Playing;

/// Play games between equal armies into a run folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pawnbroker selfplay grand --games 10k --out runs/grand")]
pub struct Selfplay {
    #[command(flatten)]
    game: GameChoice,
    #[command(flatten)]
    playing: Playing,
    /// Run folder to fill or resume
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl Selfplay {
    pub fn run(self, output: &mut Output, control: &Control) -> Result<()> {
        let (rules, mut tally) = (self.game.load()?, Tally::default());
        let mut run = self.playing.open(&rules, &[], &self.out, control, &mut |game| tally.add(game))?;
        run.play(0..self.playing.games, &mut |game| tally.add(game))?;
        let (seed, counts) = (run.close(), GameCounts::from(&tally));
        let mut json = json!(counts);
        (json["game"], json["seed"], json["folder"]) =
            (json!(rules.name()), json!(seed), json!(self.out.to_string_lossy()));
        output.result(&json, || {
            let score =
                counts.white_score.map(|score| format!(", White's score {:.1}%", 100.0 * score)).unwrap_or_default();
            format!("{}Positions {}{score}\n{}", game_counts(&counts), counts.positions, endings(&counts))
        })
    }
}
