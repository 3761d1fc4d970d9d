use std::path::PathBuf;

use anyhow::{Result, ensure};
use pawnbroker_selfplay::Folder;
use serde_json::json;

use crate::output::Output;

/// Replay every game of a run folder, and name any damaged or missing file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pawnbroker verify runs/grand")]
pub struct Verify {
    /// A run folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Verify {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let found = Folder::open(&self.folder)?.verify()?;
        output.result(&json!({ "games": found.games, "faults": found.faults }), || {
            let summary = format!("{} games replayed, {} faults", found.games, found.faults.len());
            found.faults.iter().map(|fault| format!("{fault}\n")).chain([summary]).collect()
        })?;
        ensure!(found.faults.is_empty(), "{} is damaged", self.folder.display());
        Ok(())
    }
}
