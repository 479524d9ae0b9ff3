//! The saved state of a long count.

use num_bigint::BigUint;
use std::fmt;

const HEADING: &str = "puzzlec checkpoint ";
const VERSION: &str = "1";

/// A count is divided into parts, which are added up in a fixed order. This records how far that has got.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    /// Identifies the spec and the options.
    fingerprint: String,
    /// A digest of the parts.
    pub(super) division: u64,
    pub(super) parts: usize,
    pub(super) done: usize,
    /// The solutions in the parts that are done.
    pub(super) solutions: BigUint,
}

impl Checkpoint {
    /// The state before any work. The fingerprint is one line.
    pub fn new(fingerprint: &str) -> Self {
        Self { fingerprint: fingerprint.into(), division: 0, parts: 0, done: 0, solutions: BigUint::ZERO }
    }

    /// Reads what `to_string` wrote. The error completes the sentence "cannot resume: …".
    pub fn parse(bytes: &[u8], fingerprint: &str) -> Result<Self, String> {
        let text = String::from_utf8_lossy(bytes);
        let heading = text.strip_prefix(HEADING).ok_or("it is not a puzzlec checkpoint")?;
        match heading.split_once('\n') {
            Some((version, _)) if version != VERSION && version.parse::<u32>().is_ok() => {
                return Err(format!("it has format version {version}, and this puzzlec reads version {VERSION}"));
            }
            _ => {}
        }
        // Writing the fields again checks the checksum, and every other byte too.
        let intact = Self::fields(&text).filter(|read| read.done <= read.parts && read.to_string() == text);
        let checkpoint = intact.ok_or("it is damaged")?;
        if checkpoint.fingerprint != fingerprint {
            return Err("the spec, the clues or the options have changed since it was saved".into());
        }
        Ok(checkpoint)
    }

    fn fields(text: &str) -> Option<Self> {
        let mut lines = text.lines().skip(1);
        let mut field = |name: &str| lines.next()?.strip_prefix(name)?.strip_prefix(' ');
        Some(Self {
            fingerprint: field("fingerprint")?.into(),
            division: u64::from_str_radix(field("division")?, 16).ok()?,
            parts: field("parts")?.parse().ok()?,
            done: field("done")?.parse().ok()?,
            solutions: field("solutions")?.parse().ok()?,
        })
    }

    /// The parts that are done, and the number of parts.
    pub fn parts_done(&self) -> (usize, usize) {
        (self.done, self.parts)
    }
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { fingerprint, division, parts, done, solutions } = self;
        let body = format!(
            "{HEADING}{VERSION}\nfingerprint {fingerprint}\ndivision {division:016x}\n\
             parts {parts}\ndone {done}\nsolutions {solutions}\n"
        );
        writeln!(out, "{body}checksum {:016x}", digest(body.bytes()))
    }
}

/// FNV-1a, which is the same on every machine.
pub fn digest(bytes: impl Iterator<Item = u8>) -> u64 {
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Checkpoint {
        Checkpoint {
            division: 77,
            parts: 4096,
            done: 12,
            solutions: BigUint::from(7u8).pow(40),
            ..Checkpoint::new("ab")
        }
    }

    #[test]
    fn a_checkpoint_reads_back() {
        assert_eq!(Checkpoint::parse(sample().to_string().as_bytes(), "ab"), Ok(sample()));
    }

    #[test]
    fn each_refusal_gives_its_reason() {
        let text = sample().to_string();
        let reason = |text: &str, fingerprint| Checkpoint::parse(text.as_bytes(), fingerprint).unwrap_err();
        assert!(reason(&text, "cd").contains("changed"));
        assert!(reason("var a in 1..9", "ab").contains("not a puzzlec checkpoint"));
        assert!(reason(&text.replace("checkpoint 1", "checkpoint 2"), "ab").contains("version 2"));
        assert!(reason(&text.replace("done 12", "done 13"), "ab").contains("damaged"));
        assert!(reason(&text[..text.len() - 1], "ab").contains("damaged"));
    }
}
