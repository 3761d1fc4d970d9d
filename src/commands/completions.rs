use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::Cli;
use crate::output::Output;

/// Print a shell's completion script
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  pawnbroker completions bash > ~/.local/share/bash-completion/completions/pawnbroker"
)]
pub struct Completions {
    /// The shell
    shell: Shell,
}

impl Completions {
    pub fn run(self, output: &mut Output) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "pawnbroker", &mut script);
        output.document(&String::from_utf8(script)?)
    }
}
