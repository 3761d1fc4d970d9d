//! Ctrl-C and SIGTERM.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pawnbroker_selfplay::Error;

/// How long a run may take to save before the program leaves anyway. Published files are whole either way.
const GRACE: Duration = Duration::from_millis(1800);

static STOP: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// A signal ends the program at once, unless some work has asked for [`stop_flag`].
pub fn install() {
    // Without a handler the signal still ends the program; only the last seconds of games are lost.
    let _ = ctrlc::set_handler(|| {
        if let Some(stop) = STOP.get() {
            stop.store(true, Relaxed);
            std::thread::sleep(GRACE);
        }
        std::process::exit(crate::INTERRUPTED.into());
    });
}

/// The flag that a signal sets.
pub fn stop_flag() -> Arc<AtomicBool> {
    Arc::clone(STOP.get_or_init(Arc::default))
}

/// Adds to an interruption the way to go on.
pub fn explain(error: Error, folder: &Path) -> anyhow::Error {
    let advice = format!(
        "Interrupted. Finished games are saved; to resume, run the same command with --out {}",
        folder.display()
    );
    match error {
        Error::Interrupted => anyhow::Error::new(error).context(advice),
        Error::Failed(cause) => Error::Failed(format!(
            "{cause}. What was saved is whole; once that is put right, run the same command with --out {}",
            folder.display()
        ))
        .into(),
        _ => error.into(),
    }
}
