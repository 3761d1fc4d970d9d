//! Plays a batch on many threads, feeding one writer through a bounded channel.

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, RecvTimeoutError, Sender};
use pawnbroker_engine::{PieceValues, Rules};
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::folder::writer::Writer;
use crate::play::Player;
use crate::record::PlayedGame;
use crate::{Contender, Error, GameRecord, Start};

/// Finished pairs that may wait for the writer, for each worker.
const QUEUE_PER_WORKER: usize = 4;

/// Games that share their settings. Games `2n` and `2n + 1` are pair `n`.
#[non_exhaustive]
pub struct Batch<'a> {
    /// The games' numbers.
    pub games: Range<u64>,
    /// The search budget for each move.
    pub nodes: u64,
    /// How each pair starts.
    pub start: &'a (dyn Fn(u64) -> Start<'a> + Sync),
    /// Screened random moves to play before the engine takes over.
    pub random_plies: u32,
    /// The piece values for the engine to believe; without them, its own first guesses.
    pub beliefs: Option<PieceValues>,
    /// The round to record.
    pub round: u32,
    /// The engines that play, if not ours at `nodes`: one for both sides, or two, of which the first has
    /// White in even-numbered games. Twins between two engines share their random moves.
    pub contenders: &'a [Contender],
}

impl<'a> Batch<'a> {
    /// A batch with no random moves, played on the engine's own values.
    pub fn new(games: Range<u64>, nodes: u64, start: &'a (dyn Fn(u64) -> Start<'a> + Sync)) -> Batch<'a> {
        Batch { games, nodes, start, random_plies: 0, beliefs: None, round: 0, contenders: &[] }
    }
}

/// The threads to play on, and the ways to stop them. None of it changes any game.
pub struct Control {
    pool: ThreadPool,
    stop: Arc<AtomicBool>,
    deadline: Option<Instant>,
}

impl Control {
    /// Starts `threads` workers, or one for each core. Setting `stop` abandons the games in progress.
    pub fn new(threads: Option<usize>, stop: Arc<AtomicBool>) -> Result<Control, Error> {
        let threads = threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
        let pool = ThreadPoolBuilder::new().num_threads(threads).stack_size(16 << 20).build();
        Ok(Control {
            pool: pool.map_err(|cause| Error::Failed(format!("cannot start {threads} threads: {cause}")))?,
            stop,
            deadline: None,
        })
    }

    /// After `time` from now no new pair is begun. Those in progress are finished, since dropping
    /// them would favour short games.
    pub fn allow(&mut self, time: Option<Duration>) {
        self.deadline = time.and_then(|time| Instant::now().checked_add(time));
    }

    /// Whether the time allowed has passed.
    pub fn is_out_of_time(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}

type Finished = Result<Vec<PlayedGame>, Error>;

pub(crate) fn play(
    rules: &Rules,
    seed: u64,
    batch: &Batch<'_>,
    control: &Control,
    wanted: &(dyn Fn(u64) -> bool + Sync),
    writer: &mut Writer<'_>,
    finished: &mut dyn FnMut(&GameRecord),
) -> Result<(), Error> {
    let threads = control.pool.current_num_threads();
    let (sender, receiver) = crossbeam_channel::bounded(QUEUE_PER_WORKER * threads);
    let next_pair = AtomicU64::new(batch.games.start / 2);
    let work = |sender: Sender<Finished>| {
        let mut player = None;
        loop {
            let pair = next_pair.fetch_add(1, Relaxed);
            if 2 * pair >= batch.games.end || control.is_out_of_time() || control.stop.load(Relaxed) {
                return;
            }
            let games: Vec<u64> =
                (2 * pair..2 * pair + 2).filter(|game| batch.games.contains(game) && wanted(*game)).collect();
            if !games.is_empty() {
                let player = player.get_or_insert_with(|| Player::new(rules, seed, batch, &control.stop));
                // The channel closes when the writer has failed.
                if sender.send(games.into_iter().map(|game| player.play(game)).collect()).is_err() {
                    return;
                }
            }
        }
    };
    control.pool.in_place_scope(|scope| {
        for sender in std::iter::repeat_n(sender, threads) {
            scope.spawn(|_| work(sender));
        }
        store(receiver, writer, finished)
    })?;
    if control.stop.load(Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}

fn store(
    receiver: Receiver<Finished>,
    writer: &mut Writer<'_>,
    finished: &mut dyn FnMut(&GameRecord),
) -> Result<(), Error> {
    loop {
        match receiver.recv_timeout(Duration::from_secs(1)) {
            Ok(Ok(games)) => {
                games.iter().for_each(|game| finished(&game.record));
                writer.add(games)?;
            }
            Ok(Err(Error::Interrupted)) | Err(RecvTimeoutError::Timeout) => {}
            Ok(Err(error)) => return writer.publish().and(Err(error)),
            Err(RecvTimeoutError::Disconnected) => return writer.publish(),
        }
        if writer.is_due() {
            writer.publish()?;
        }
    }
}
