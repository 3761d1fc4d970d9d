//! Progress on stderr: a bar on a terminal, an occasional plain line elsewhere.

use std::io::{IsTerminal, stderr};
use std::time::{Duration, Instant};

use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use pawnbroker_selfplay::GameRecord;

use crate::output::note;

const LINE_EVERY: Duration = Duration::from_secs(30);

pub struct Meter {
    bar: ProgressBar,
    started: Instant,
    last_line: Instant,
    /// Games played by this process, which the rate is taken from.
    played: u64,
    deadline: Option<Instant>,
}

impl Meter {
    pub fn new(done: u64, total: Option<u64>, time: Option<Duration>) -> Meter {
        let bar = if stderr().is_terminal() { ProgressBar::no_length() } else { ProgressBar::hidden() };
        let style = ProgressStyle::with_template("{bar:32} {msg}").expect("the template is valid");
        let now = Instant::now();
        let meter = Meter {
            bar: bar.with_style(style).with_position(done),
            started: now,
            last_line: now,
            played: 0,
            deadline: time.and_then(|time| now.checked_add(time)),
        };
        meter.expect(total);
        meter
    }

    pub fn expect(&self, total: Option<u64>) {
        total.into_iter().for_each(|total| self.bar.set_length(total));
    }

    fn rate(&self) -> f64 {
        self.played as f64 / self.started.elapsed().as_secs_f64()
    }

    pub fn time_left(&self) -> Option<HumanDuration> {
        let games_left = self.bar.length().map(|total| total.saturating_sub(self.bar.position()));
        let by_games = games_left.and_then(|games| Duration::try_from_secs_f64(games as f64 / self.rate()).ok());
        let by_clock = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        by_games.into_iter().chain(by_clock).min().map(HumanDuration)
    }

    pub fn count_game(&mut self, game: &GameRecord) {
        if !game.forfeit.is_empty() {
            self.say(&format!("Game {} is forfeited by {}", game.game_id, game.forfeit.replace(char::is_control, " ")));
        }
        self.played += 1;
        self.bar.inc(1);
        let total = self.bar.length().map(|total| format!(" of {total}")).unwrap_or_default();
        let left = self.time_left().map(|left| format!(", {left} left")).unwrap_or_default();
        let status = format!("{}{total} games, {:.1} a second{left}", self.bar.position(), self.rate());
        if !self.bar.is_hidden() {
            self.bar.set_message(status);
        } else if self.last_line.elapsed() >= LINE_EVERY {
            self.last_line = Instant::now();
            note(status);
        }
    }

    pub fn say(&self, line: &str) {
        self.bar.suspend(|| note(line));
    }
}

impl Drop for Meter {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
