use std::path::PathBuf;

use anyhow::Result;
use pawnbroker_selfplay::Folder;
use serde_json::json;

use crate::output::Output;

/// Merge a run folder's many small files into few
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pawnbroker compact runs/grand")]
pub struct Compact {
    /// A run folder that nothing is playing in
    #[arg(value_name = "DIR")]
    folder: PathBuf,
}

impl Compact {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let [before, after] = Folder::open(&self.folder)?.compact()?;
        output.result(&json!({ "files_before": before, "files_after": after }), || {
            format!("Each table had {before} files, and has {after}.")
        })
    }
}
