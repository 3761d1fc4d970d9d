use anyhow::Result;
use pawnbroker_engine::Rules;
use serde_json::json;

use crate::output::{Output, table};

/// List the built-in games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pawnbroker games --json")]
pub struct Games;

impl Games {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let games = Rules::builtin_names().map(Rules::load).collect::<Result<Vec<_>, _>>()?;
        let describe = |game: &Rules| json!({ "name": game.name(), "files": game.shape().files(), "ranks": game.shape().ranks(), "title": game.title(), "inventor": game.inventor() });
        let row = |game: &Rules| {
            vec![
                game.name().into(),
                format!("{}x{}", game.shape().files(), game.shape().ranks()),
                game.title().into(),
                game.inventor().into(),
            ]
        };
        output.result(&games.iter().map(describe).collect::<Vec<_>>(), || {
            table("<><<", &["name", "board", "game", "inventor"], games.iter().map(row))
        })
    }
}
