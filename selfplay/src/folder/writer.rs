//! Writes Parquet files that appear whole or not at all.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use parquet::arrow::ArrowWriter;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::file::properties::{EnabledStatistics, WriterProperties};
use pawnbroker_engine::Rules;

use super::schema::Table;
use crate::error::{Error, unwritable};
use crate::record::PlayedGame;

/// Unfinished files live here, where no reader's `*.parquet` finds them.
pub(crate) const STAGING: &str = "tmp";

/// A kill loses at most this much finished work.
const PUBLISH_EVERY: Duration = Duration::from_secs(20);
const ROWS_PER_BATCH: usize = 8192;
const ROWS_PER_GROUP: usize = 1 << 16;
const GAMES_PER_GROUP: usize = 1 << 8;

/// A file that is removed unless it is published.
pub(crate) struct Staged {
    path: PathBuf,
}

impl Staged {
    /// `name` must be unique among the processes that share the folder.
    pub fn create(folder: &Path, name: &str) -> Result<(Staged, File), Error> {
        let path = folder.join(STAGING).join(name);
        let file = File::create(&path).map_err(unwritable(&path))?;
        Ok((Staged { path }, file))
    }

    pub fn with_contents(folder: &Path, name: &str, contents: &[u8]) -> Result<Staged, Error> {
        let (staged, mut file) = Staged::create(folder, name)?;
        file.write_all(contents).and_then(|()| file.sync_all()).map_err(unwritable(&staged.path))?;
        Ok(staged)
    }

    /// The file must have been synced.
    pub fn publish(self, destination: &Path) -> Result<(), Error> {
        fs::rename(&self.path, destination).map_err(unwritable(destination))?;
        // The rename itself must reach the disk before anything that depends on it.
        #[cfg(unix)]
        if let Some(folder) = destination.parent() {
            File::open(folder).and_then(|folder| folder.sync_all()).map_err(unwritable(folder))?;
        }
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        // After publishing there is nothing left to remove.
        let _ = fs::remove_file(&self.path);
    }
}

struct TableWriter {
    table: Table,
    staged: Staged,
    parquet: ArrowWriter<File>,
}

impl TableWriter {
    fn create(folder: &Path, rules: &Rules, table: Table, owner: &str) -> Result<TableWriter, Error> {
        let (staged, file) = Staged::create(folder, &format!("{owner}.{}", table.name()))?;
        let mut properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_statistics_enabled(EnabledStatistics::Chunk)
            .set_max_row_group_row_count(Some(if table == Table::Games { GAMES_PER_GROUP } else { ROWS_PER_GROUP }));
        // These seldom repeat, so a dictionary would only cost time.
        for name in ["fen", "key", "start_fen"] {
            properties = properties
                .set_column_dictionary_enabled(name.into(), false)
                .set_column_encoding(name.into(), Encoding::PLAIN)
                .set_column_statistics_enabled(name.into(), EnabledStatistics::None);
        }
        let schema = table.batch(rules, &[]).schema();
        let parquet = ArrowWriter::try_new(file, schema, Some(properties.build())).map_err(unwritable(&staged.path))?;
        Ok(TableWriter { table, staged, parquet })
    }

    fn finish(mut self) -> Result<Staged, Error> {
        self.parquet.finish().map_err(unwritable(&self.staged.path))?;
        self.parquet.inner().sync_all().map_err(unwritable(&self.staged.path))?;
        Ok(self.staged)
    }
}

/// The files for one stretch of games: one in each table, with the same name.
struct Part {
    /// Positions come first, and are published first, so that no game is seen without them.
    tables: [TableWriter; 2],
    first_game: Option<u64>,
}

pub(crate) fn part_name(first_game: Option<u64>) -> String {
    first_game.map_or("empty.parquet".into(), |game| format!("part-{game:010}.parquet"))
}

/// The lowest game number in a part, from its file name.
pub(crate) fn first_game(path: &Path) -> Option<u64> {
    path.file_stem()?.to_str()?.strip_prefix("part-")?.parse().ok()
}

pub(crate) struct Writer<'a> {
    folder: &'a Path,
    rules: &'a Rules,
    owner: &'a str,
    pending: Vec<PlayedGame>,
    pending_rows: usize,
    part: Option<Part>,
    last_published: Instant,
}

impl<'a> Writer<'a> {
    pub fn new(folder: &'a Path, rules: &'a Rules, owner: &'a str) -> Writer<'a> {
        Writer {
            folder,
            rules,
            owner,
            pending: Vec::new(),
            pending_rows: 0,
            part: None,
            last_published: Instant::now(),
        }
    }

    /// Takes games that must appear together.
    pub fn add(&mut self, games: Vec<PlayedGame>) -> Result<(), Error> {
        self.pending_rows += games.iter().map(|game| game.positions.len() + 1).sum::<usize>();
        self.pending.extend(games);
        if self.pending_rows >= ROWS_PER_BATCH { self.encode() } else { Ok(()) }
    }

    fn encode(&mut self) -> Result<(), Error> {
        let create = |table| TableWriter::create(self.folder, self.rules, table, self.owner);
        let part = match &mut self.part {
            Some(part) => part,
            none => none.insert(Part { tables: [create(Table::Positions)?, create(Table::Games)?], first_game: None }),
        };
        for writer in &mut part.tables {
            writer
                .parquet
                .write(&writer.table.batch(self.rules, &self.pending))
                .map_err(unwritable(&writer.staged.path))?;
        }
        part.first_game = self.pending.drain(..).map(|game| game.record.game_id).chain(part.first_game).min();
        self.pending_rows = 0;
        Ok(())
    }

    pub fn is_due(&self) -> bool {
        self.last_published.elapsed() >= PUBLISH_EVERY
    }

    /// Makes every game added so far visible.
    pub fn publish(&mut self) -> Result<(), Error> {
        self.last_published = Instant::now();
        if self.pending.is_empty() && self.part.is_none() { Ok(()) } else { self.publish_even_if_empty() }
    }

    pub fn publish_even_if_empty(&mut self) -> Result<(), Error> {
        self.encode()?;
        let Some(Part { tables: [positions, games], first_game }) = self.part.take() else { return Ok(()) };
        for (table, staged) in [(positions.table, positions.finish()?), (games.table, games.finish()?)] {
            staged.publish(&self.folder.join(table.name()).join(part_name(first_game)))?;
        }
        Ok(())
    }
}
