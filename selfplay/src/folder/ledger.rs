//! The list of published parts, by which a part that has vanished from both tables is still missed.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{ErrorKind, Write};
use std::path::Path;

use super::writer::{first_game, part_name};
use crate::error::{Error, unreadable, unwritable};

pub(crate) const FOLDER: &str = "parts";

/// Each process has a list of its own, since network file systems do not keep two appends apart.
pub(crate) fn record(folder: &Path, owner: &str, first_games: impl IntoIterator<Item = u64>) -> Result<(), Error> {
    // The line break comes first, to end whatever a full disk has left of the line before.
    let lines: String = first_games.into_iter().map(|game| format!("\n{}", part_name(Some(game)))).collect();
    let path = folder.join(FOLDER).join(format!("{owner}.txt"));
    let append = || File::options().create(true).append(true).open(&path)?.write_all(lines.as_bytes());
    fs::create_dir_all(folder.join(FOLDER)).and_then(|()| append()).map_err(unwritable(&path))
}

/// The first game of every part on the lists.
pub(crate) fn read(folder: &Path) -> Result<BTreeSet<u64>, Error> {
    let (lists, mut parts) = (folder.join(FOLDER), BTreeSet::new());
    let entries = match fs::read_dir(&lists) {
        Err(cause) if cause.kind() == ErrorKind::NotFound => return Ok(parts),
        entries => entries.map_err(unreadable(&lists))?,
    };
    for entry in entries {
        let path = entry.map_err(unreadable(&lists))?.path();
        let list = fs::read(&path).map_err(unreadable(&path))?;
        parts.extend(String::from_utf8_lossy(&list).lines().filter_map(|name| first_game(Path::new(name))));
    }
    Ok(parts)
}
