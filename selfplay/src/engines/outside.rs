//! An outside engine, driven over UCI.

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use pawnbroker_engine::{Lines, Position, Rules, Score, Termination};

use super::{Budget, Choice, Contender, Forfeit};

/// How long an engine may take to start, or to get ready for a game.
const PREPARATION: Duration = Duration::from_secs(10);
/// How far past its budget an engine may go before it counts as hung.
const GRACE: Duration = Duration::from_secs(2);
const SLOWEST_NODES_PER_SECOND: f64 = 5000.0;
const POLL: Duration = Duration::from_millis(100);

pub(super) struct Outside {
    pub name: String,
    process: Child,
    commands: Sender<String>,
    replies: Receiver<String>,
    budget: Budget,
}

impl Outside {
    pub fn start(rules: &Rules, program: &Path, contender: &Contender) -> Result<Outside, String> {
        let mut command = Command::new(program);
        // In a group of its own, the engine does not get the Ctrl-C that is meant for us and so lose a game by it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let spawned = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut process = spawned.map_err(|cause| format!("it cannot be started: {cause}"))?;
        let (mut input, output) = process.stdin.take().zip(process.stdout.take()).expect("both were piped");
        // Each pipe has a thread, so that an engine that stops reading or writing cannot block us.
        let ((commands, queued), (heard, replies)) =
            (crossbeam_channel::unbounded::<String>(), crossbeam_channel::bounded(256));
        std::thread::spawn(move || queued.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        std::thread::spawn(move || {
            Lines::new(output).into_iter().flatten().map_while(Result::ok).try_for_each(|line| heard.send(line))
        });
        let mut engine = Outside { name: String::new(), process, commands, replies, budget: contender.budget };
        engine.configure(rules, &contender.options)?;
        Ok(engine)
    }

    fn configure(&mut self, rules: &Rules, options: &[(String, String)]) -> Result<(), String> {
        let never = AtomicBool::new(false);
        let introduce = |engine: &Outside| {
            let mut lines = Vec::new();
            engine
                .ask("uci", "uciok", PREPARATION, &never, &mut |line| {
                    lines.extend(line.starts_with(['i', 'o']).then(|| line.to_lowercase()).zip(Some(line.to_owned())))
                })
                .map(|_| lines)
                .map_err(|forfeit| format!("it does not speak UCI: {}", forfeit.cause))
        };
        let mut lines = introduce(self)?;
        self.name = lines.iter().find_map(|line| line.1.strip_prefix("id name ")).unwrap_or("unnamed").trim().into();
        for (name, value) in options {
            if !lines.iter().any(|line| line.0.starts_with(&format!("option name {} type", name.to_lowercase()))) {
                return Err(format!("it has no option `{name}`"));
            }
            self.send(&format!("setoption name {name} value {value}"));
        }
        // A `VariantPath` adds to the games on offer.
        if !options.is_empty() {
            lines = introduce(self)?;
        }
        if !options.iter().any(|option| option.0.eq_ignore_ascii_case("UCI_Variant")) {
            let variants = lines.iter().find(|line| line.0.starts_with("option name uci_variant "));
            match variants
                .filter(|line| line.0.split(" var ").skip(1).any(|name| name.trim() == rules.name().to_lowercase()))
            {
                Some(_) => self.send(&format!("setoption name UCI_Variant value {}", rules.name())),
                None if rules.name() == "chess" => {}
                None => return Err(format!("it does not offer `{}` under UCI_Variant", rules.name())),
            }
        }
        self.begin_game(&never).map_err(|forfeit| forfeit.cause)
    }

    /// A line break in a name or value must not become a second command.
    fn send(&self, line: &str) {
        // An engine that has gone is noticed when its reply fails to come.
        let _ = self.commands.send(line.replace(char::is_control, " ") + "\n");
    }

    /// Sends a line and returns the rest of the reply that starts with `last`; `hear` gets those before it.
    fn ask(
        &self,
        line: &str,
        last: &str,
        allowed: Duration,
        stop: &AtomicBool,
        hear: &mut dyn FnMut(&str),
    ) -> Result<String, Forfeit> {
        let started = Instant::now();
        self.send(line);
        while started.elapsed() < allowed && !stop.load(Relaxed) {
            match self.replies.recv_timeout(POLL) {
                Ok(reply) => match reply.trim().strip_prefix(last) {
                    Some(rest) => return Ok(rest.into()),
                    None => hear(&reply),
                },
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    return Err(Forfeit { termination: Termination::Adjudicated, cause: "it crashed".into() });
                }
            }
        }
        Err(Forfeit { termination: Termination::Flag, cause: format!("it gave no `{last}` within {allowed:?}") })
    }

    pub fn begin_game(&self, stop: &AtomicBool) -> Result<(), Forfeit> {
        self.send("ucinewgame");
        self.ask("isready", "readyok", PREPARATION, stop, &mut |_| {}).map(drop)
    }

    /// The engine's move in `position`, which `moves` lead to from `start_fen`.
    pub fn choose(
        &self,
        position: &Position,
        start_fen: &str,
        moves: &[String],
        stop: &AtomicBool,
    ) -> Result<Choice, Forfeit> {
        self.send(&format!(
            "position fen {start_fen}{}{}",
            if moves.is_empty() { "" } else { " moves " },
            moves.join(" ")
        ));
        let (go, budget) = match self.budget {
            Budget::Nodes(nodes) => {
                (format!("go nodes {nodes}"), Duration::from_secs_f64(nodes as f64 / SLOWEST_NODES_PER_SECOND))
            }
            Budget::Time(time) => (format!("go movetime {}", time.as_millis().max(1)), time),
        };
        let (mut score, mut nodes) = (None, 0);
        let reply = self.ask(&go, "bestmove", budget.saturating_add(GRACE), stop, &mut |line| {
            let number = |key: &str| line.split_once(key)?.1.split_whitespace().next()?.parse::<i32>().ok();
            if line.starts_with("info") && number(" multipv ").is_none_or(|rank| rank == 1) {
                score = number(" score cp ")
                    .map(Score::from_centipawns)
                    .or(number(" score mate ").map(Score::from_mate_in))
                    .or(score);
                nodes = number(" nodes ").map_or(nodes, |nodes| nodes.max(0) as u64);
            }
        })?;
        let mv = position.parse_move(reply.split_whitespace().next().unwrap_or(""));
        let mv = mv.map_err(|cause| Forfeit {
            termination: Termination::Adjudicated,
            cause: format!("{cause} ({})", position.fen()),
        })?;
        Ok(Choice { mv, score, nodes })
    }
}

impl Drop for Outside {
    fn drop(&mut self) {
        // It may have ended already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
