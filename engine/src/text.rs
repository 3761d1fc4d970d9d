//! Reads users' text files, however they were saved.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::DecodeReaderBytesBuilder;

const MAX_LINE_BYTES: usize = 1 << 20;

/// The lines of a text, without their endings.
///
/// Takes UTF-8, UTF-16 and Latin-1, a byte-order mark, and LF, CRLF or CR. A line over
/// 1 MB is an error.
pub struct Lines<'a> {
    source: Box<dyn BufRead + 'a>,
    number: usize,
    after_return: bool,
}

impl<'a> Lines<'a> {
    /// Starts reading, which looks at the first bytes to learn the encoding.
    pub fn new(source: impl Read + 'a) -> io::Result<Lines<'a>> {
        let mut source = BufReader::new(source);
        let unmarked_utf16 = match source.fill_buf()? {
            [1..=127, 0, ..] => Some(UTF_16LE),
            [0, 1..=127, ..] => Some(UTF_16BE),
            _ => None,
        };
        let decoded =
            DecodeReaderBytesBuilder::new().encoding(unmarked_utf16).utf8_passthru(true).strip_bom(true).build(source);
        Ok(Lines { source: Box::new(BufReader::new(decoded)), number: 0, after_return: false })
    }

    /// The number of the line last read, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    fn read_line(&mut self) -> io::Result<Option<Vec<u8>>> {
        let mut line = Vec::new();
        loop {
            let bytes = self.source.fill_buf()?;
            if bytes.is_empty() {
                return Ok((!line.is_empty()).then_some(line));
            }
            if std::mem::take(&mut self.after_return) && bytes[0] == b'\n' {
                self.source.consume(1);
                continue;
            }
            let end = bytes.iter().position(|&byte| byte == b'\n' || byte == b'\r');
            let length = end.unwrap_or(bytes.len());
            line.extend_from_slice(&bytes[..length]);
            self.after_return = bytes.get(length) == Some(&b'\r');
            self.source.consume(length + usize::from(end.is_some()));
            if line.len() > MAX_LINE_BYTES {
                return Err(io::Error::new(io::ErrorKind::InvalidData, "the line is over the limit of 1 MB"));
            }
            if end.is_some() {
                return Ok(Some(line));
            }
        }
    }
}

impl Iterator for Lines<'_> {
    type Item = io::Result<String>;

    fn next(&mut self) -> Option<io::Result<String>> {
        let line = self.read_line().transpose()?;
        self.number += 1;
        Some(line.map(|bytes| {
            let text = String::from_utf8(bytes)
                .unwrap_or_else(|error| WINDOWS_1252.decode_without_bom_handling(error.as_bytes()).0.into_owned());
            // Files joined end to end carry a mark at each joint.
            text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text)
        }))
    }
}

/// Users' text for an error message: quoted, on one line, and not too long.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 400;
    let mut shown: String = text.chars().take(SHOWN).map(|c| if c.is_control() { ' ' } else { c }).collect();
    if text.chars().nth(SHOWN).is_some() {
        shown.push('…');
    }
    format!("`{shown}`")
}

/// The candidate that `word` is a near miss of.
pub(crate) fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let scored = candidates.into_iter().map(|name| (strsim::jaro_winkler(&word, &name.to_lowercase()), name));
    scored.filter(|&(likeness, _)| likeness > 0.8).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> io::Result<Vec<String>> {
        Lines::new(bytes)?.collect()
    }

    #[test]
    fn every_encoding_and_line_ending_reads_alike() {
        let text = "Réti\r\n\r\nend";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        let forms = [
            "Réti\n\nend\n".as_bytes().to_vec(),
            "\u{feff}Réti\r\rend".as_bytes().to_vec(),
            b"R\xe9ti\r\n\r\nend".to_vec(),
            [&[0xff, 0xfe], &little[..]].concat(),
            [&[0xfe, 0xff], &big[..]].concat(),
            little,
        ];
        for form in forms {
            assert_eq!(lines(&form).unwrap(), ["Réti", "", "end"], "{form:?}");
        }
    }

    #[test]
    fn a_line_may_reach_the_limit_but_not_pass_it() {
        assert!(lines(&vec![b'x'; MAX_LINE_BYTES]).is_ok());
        assert!(lines(&vec![b'x'; MAX_LINE_BYTES + 1]).unwrap_err().to_string().contains("1 MB"));
    }
}
