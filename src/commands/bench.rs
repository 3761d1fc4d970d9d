use anyhow::Result;
use pawnbroker_engine::{Position, Rules};
use serde_json::json;

use crate::options;
use crate::output::Output;

/// Search fixed positions on one thread, for the engine's speed and signature
#[derive(clap::Args)]
#[command(after_help = "Example:\n  pawnbroker bench grand")]
pub struct Bench {
    /// A built-in name, a .toml file, or FILE.ini:section
    #[arg(default_value = "grand")]
    game: String,
    /// Search budget for each position
    #[arg(long, value_name = "N", default_value = "200k", value_parser = options::count)]
    nodes: u64,
    /// Use no special processor instructions; the signature stays the same
    #[arg(long)]
    portable: bool,
}

impl Bench {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let rules = Rules::load(&self.game)?;
        let bench =
            pawnbroker_selfplay::Bench::run(&if self.portable { rules.portable() } else { rules.clone() }, self.nodes);
        let nps = (bench.nodes as f64 / bench.time.as_secs_f64()) as u64;
        let json = json!({
            "game": rules.name(),
            "signature": bench.signature,
            "nodes": bench.nodes,
            "nps": nps,
            "seconds": bench.time.as_secs_f64(),
            "depth": bench.depth,
            "positions": bench.positions.iter().map(Position::fen).collect::<Vec<_>>(),
        });
        output.result(&json, || format!("signature  {}\nnodes      {}\nnps        {nps}", bench.signature, bench.nodes))
    }
}
