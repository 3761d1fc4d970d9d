//! One module for each command.

mod analyse;
mod bench;
mod claims;
mod contest;
mod engine;
mod export;
mod games;
mod perft;
mod play;
mod regress;
mod report;
mod selfplay;
mod show;
mod trade;
mod values;
mod verify;

use anyhow::Result;
use clap::Subcommand;

use crate::output::Output;

#[derive(Subcommand)]
pub enum Command {
    Games(games::Games),
    Show(show::Show),
    Perft(perft::Perft),
    Selfplay(selfplay::Selfplay),
    Values(values::Values),
    Trade(trade::Trade),
    Claims(claims::Claims),
    Regress(regress::Regress),
    Report(report::Report),
    Verify(verify::Verify),
    Export(export::Export),
    Analyse(analyse::Analyse),
    Match(contest::Match),
    Play(play::Play),
    Bench(bench::Bench),
    Engine(engine::Engine),
}

impl Command {
    pub fn run(self, output: &mut Output, threads: Option<usize>) -> Result<()> {
        match self {
            Command::Games(command) => command.run(output),
            Command::Show(command) => command.run(output),
            Command::Perft(command) => command.run(output),
            Command::Selfplay(command) => command.run(output, threads),
            Command::Values(command) => command.run(output, threads),
            Command::Trade(command) => command.run(output, threads),
            Command::Claims(command) => command.run(output, threads),
            Command::Regress(command) => command.run(output),
            Command::Report(command) => command.run(output),
            Command::Verify(command) => command.run(output),
            Command::Export(command) => command.run(output.is_json()),
            Command::Analyse(command) => command.run(output, threads),
            Command::Match(command) => command.run(output, threads),
            Command::Play(command) => command.run(output),
            Command::Engine(command) => command.run(),
            Command::Bench(command) => command.run(output),
        }
    }
}
