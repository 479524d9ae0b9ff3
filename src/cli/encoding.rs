//! Turns the bytes of a file, as people's programs save them, into text with `\n` between its lines.

use std::io::{self, BufRead, BufReader, ErrorKind, Read};

/// Across Lite crosswords are also called `.puz`. This is at byte 2 of each.
const ACROSS_LITE: &[u8] = b"ACROSS&DOWN";

/// All that a pipe holds.
const BUFFER_BYTES: usize = 64 << 10;
/// The most bytes of one line's ending that can be left to read with the next line.
const LEFT_OVER: usize = 2;
/// Stands for a byte that is left over at the end of UTF-16, being as invalid.
const LONE_SURROGATE: u16 = 0xd800;

type ByteOrder = fn([u8; 2]) -> u16;

/// Some lines of a file, with U+FFFD for whatever is not valid text.
pub struct Part {
    /// From 1.
    pub first_line: usize,
    pub text: String,
    /// The first line that was not valid. The text cannot tell, since a file may have a U+FFFD of its own.
    invalid_line: Option<usize>,
}

impl Part {
    pub fn append(&mut self, between: &str, next: &Self) {
        self.text.extend([between, &next.text]);
        self.invalid_line = self.invalid_line.or(next.invalid_line);
    }

    /// Refuses a text that was not all valid.
    pub fn intact(self) -> io::Result<String> {
        match self.invalid_line {
            Some(line) => Err(invalid(format!("line {line} is not UTF-8 text; save the file as UTF-8"))),
            None => Ok(self.text),
        }
    }
}

/// Reads UTF-8, or UTF-16 with a byte-order mark, a line at a time.
pub struct Lines<R> {
    input: BufReader<R>,
    /// For UTF-16: how two bytes make a unit.
    unit: Option<ByteOrder>,
    /// The most bytes in a line.
    limit: usize,
    /// Whether the last line ended at a `\r`, so that a `\n` next is part of that ending.
    after_return: bool,
    /// Of the last line read, from 1.
    number: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, limit: usize) -> io::Result<Self> {
        let mut input = BufReader::with_capacity(BUFFER_BYTES, input);
        let start = input.fill_buf()?;
        if start.get(2..).is_some_and(|rest| rest.starts_with(ACROSS_LITE)) {
            return Err(invalid("it is an Across Lite crossword, which only shares the `.puz` ending with a spec"));
        }
        let (mark, unit): (usize, Option<ByteOrder>) = match start {
            [0xef, 0xbb, 0xbf, ..] => (3, None),
            [0xff, 0xfe, ..] => (2, Some(u16::from_le_bytes)),
            [0xfe, 0xff, ..] => (2, Some(u16::from_be_bytes)),
            _ => (0, None),
        };
        input.consume(mark);
        Ok(Self { input, unit, limit, after_return: false, number: 0 })
    }

    /// The next line, with a `\n` if it has an ending.
    pub fn next_line(&mut self) -> io::Result<Option<Part>> {
        let follows_return = self.after_return;
        let mut line = self.raw_line()?;
        if follows_return && line.as_ref().is_ok_and(|line| line == "\n") {
            line = self.raw_line()?;
        }
        let is_valid = line.is_ok();
        let (Ok(mut text) | Err(mut text)) = line;
        if text.is_empty() {
            return Ok(None);
        }
        self.number += 1;
        if text.contains('\0') {
            return Err(invalid(format!("it is a binary file, not text (line {} has a zero byte)", self.number)));
        }
        if self.after_return {
            text.pop();
            text.push('\n');
        }
        Ok(Some(Part { first_line: self.number, text, invalid_line: (!is_valid).then_some(self.number) }))
    }

    /// If so, the next line can be had without waiting.
    pub fn has_line_in_hand(&self) -> bool {
        self.input.buffer().iter().skip(LEFT_OVER).any(|&byte| is_ending(byte))
    }

    /// Up to and including a `\n` or `\r`. The inner error is what can be made of a line that is not valid.
    fn raw_line(&mut self) -> io::Result<Result<String, String>> {
        let mut bytes = Vec::new();
        self.after_return = false;
        loop {
            let available = self.input.fill_buf()?;
            let to_ending = || available.iter().position(|&byte| is_ending(byte)).map_or(usize::MAX, |at| at + 1);
            let wanted = if self.unit.is_some() { 1 } else { to_ending() };
            let taken = wanted.min(available.len());
            bytes.extend_from_slice(&available[..taken]);
            self.input.consume(taken);
            if bytes.len() > self.limit {
                return Err(too_large(self.limit));
            }
            let last = match (self.unit, &bytes[..]) {
                _ if taken == 0 => break,
                (None, [.., byte]) => u16::from(*byte),
                (Some(unit), &[.., first, second]) if bytes.len().is_multiple_of(2) => unit([first, second]),
                _ => continue,
            };
            self.after_return = last == u16::from(b'\r');
            if self.after_return || last == u16::from(b'\n') {
                break;
            }
        }
        let Some(unit) = self.unit else {
            return Ok(String::from_utf8(bytes).map_err(|error| String::from_utf8_lossy(error.as_bytes()).into()));
        };
        let (pairs, odd) = bytes.as_chunks::<2>();
        let units: Vec<_> = pairs.iter().copied().map(unit).chain(odd.iter().map(|_| LONE_SURROGATE)).collect();
        Ok(String::from_utf16(&units).map_err(|_| String::from_utf16_lossy(&units)))
    }
}

/// All of a text that may have at most `limit` bytes.
pub fn read_all(input: impl Read, limit: usize) -> io::Result<Part> {
    let mut lines = Lines::new(input, limit)?;
    let mut all = Part { first_line: 1, text: String::new(), invalid_line: None };
    while let Some(line) = lines.next_line()? {
        all.append("", &line);
        if all.text.len() > limit {
            return Err(too_large(limit));
        }
    }
    Ok(all)
}

fn is_ending(byte: u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn invalid(reason: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, reason.into())
}

pub fn too_large(limit: usize) -> io::Error {
    io::Error::new(ErrorKind::FileTooLarge, format!("it is too large: the limit is {} MiB", limit >> 20))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_and_line_ending_gives_the_same_text() {
        let clean = "a ─ \u{a0d}\u{fffd}\n\n𝄞\nend";
        for ending in ["\n", "\r\n", "\r"] {
            let marked = format!("\u{feff}{}", clean.replace('\n', ending));
            let wide = |order: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(order).collect::<Vec<u8>>();
            let narrow = marked.as_bytes();
            for bytes in [narrow, &narrow[3..], &wide(u16::to_le_bytes), &wide(u16::to_be_bytes)] {
                for cut in 3..bytes.len() {
                    assert_eq!(read_all(bytes[..cut].chain(&bytes[cut..]), 100).unwrap().intact().unwrap(), clean);
                }
            }
        }
    }

    #[test]
    fn a_line_in_another_encoding_is_named() {
        for bytes in [&b"one\r\ncaf\xe9\r\n\xe9"[..], b"\xff\xfe\n\0\0\xd8a\0", b"\xff\xfe\n\0a"] {
            let error = read_all(bytes, 100).unwrap().intact().unwrap_err();
            assert!(error.to_string().starts_with("line 2 is not UTF-8"));
        }
    }
}
