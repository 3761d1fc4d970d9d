//! Who plays the games: this machine's threads, or a cluster.

use std::io;

use anyhow::Result;
use clap::Args;
use pawnbroker_selfplay::Control;

use crate::signals;

#[derive(Args)]
pub struct Crew {
    /// Threads to play on [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Hand the games to the cluster driver, on stdout and stdin
    #[arg(long, global = true, hide = true)]
    delegate: bool,
}

impl Crew {
    pub fn threads(&self) -> usize {
        self.threads.map_or_else(|| std::thread::available_parallelism().map_or(1, usize::from), usize::from)
    }

    pub fn control(&self) -> Result<Control> {
        let mut control = Control::new(Some(self.threads()), signals::stop_flag())?;
        if self.delegate {
            control.delegate(io::stdout(), io::stdin());
        }
        Ok(control)
    }
}
