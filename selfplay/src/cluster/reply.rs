//! What comes back from the driver: a line of JSON, and after some lines the bytes that they announce.

use std::io::{self, BufRead, ErrorKind, Read, Write};

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use crate::folder::packet::Packet;

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Capacity {
    /// How many jobs may be out at once.
    pub jobs: usize,
    /// The threads that each one gets.
    pub threads: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Header {
    Capacity(Capacity),
    /// Each packet's games, and the sizes of its files.
    Played {
        job: u64,
        packets: Vec<(Vec<u64>, [u64; 2])>,
    },
}

pub(super) enum Reply {
    Capacity(Capacity),
    Played { job: u64, packets: Vec<Packet> },
}

pub(super) fn write(output: &mut impl Write, job: u64, packets: &[Packet]) -> io::Result<()> {
    let announce = |packet: &Packet| (packet.games.clone(), packet.tables.each_ref().map(|file| file.len() as u64));
    serde_json::to_writer(&mut *output, &Header::Played { job, packets: packets.iter().map(announce).collect() })?;
    output.write_all(b"\n")?;
    packets.iter().flat_map(|packet| &packet.tables).try_for_each(|file| output.write_all(file))?;
    output.flush()
}

pub(super) fn read(input: &mut impl BufRead) -> io::Result<Reply> {
    let mut line = String::new();
    if input.read_line(&mut line)? == 0 {
        return Err(io::Error::new(ErrorKind::UnexpectedEof, "it has stopped"));
    }
    let mut file = |size: u64| {
        let mut bytes = Vec::new();
        let whole = input.by_ref().take(size).read_to_end(&mut bytes)? as u64 == size;
        if whole { Ok(Bytes::from(bytes)) } else { Err(io::Error::from(ErrorKind::UnexpectedEof)) }
    };
    match serde_json::from_str(&line)? {
        Header::Capacity(capacity) => Ok(Reply::Capacity(capacity)),
        Header::Played { job, packets } => {
            let packet =
                |(games, [first, second]): (_, [u64; 2])| Ok(Packet { games, tables: [file(first)?, file(second)?] });
            Ok(Reply::Played { job, packets: packets.into_iter().map(packet).collect::<io::Result<_>>()? })
        }
    }
}
