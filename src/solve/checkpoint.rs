//! The saved state of a long count.
//!
//! It spells out the parts that are left, in terms of the spec's unknowns and their codes. So it means the same to a
//! later release, however that would divide the search.

use crate::model::{Lit, Test};
use num_bigint::BigUint;
use std::collections::VecDeque;
use std::fmt::{self, Write};

const HEADING: &str = "puzzlec checkpoint ";
const VERSION: &str = "1";
/// A sign comes before any that is part of it.
const SIGNS: [(Test, &str); 4] = [(Test::IsNot, "!="), (Test::AtMost, "<="), (Test::Above, ">"), (Test::Is, "=")];

/// How far a count in parts has got.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Ledger {
    /// The number of parts that are done, and the solutions in them.
    pub done: u32,
    pub solutions: BigUint,
    /// The facts of each other part, in the order in which they are to be counted.
    pub left: VecDeque<Vec<Lit>>,
}

impl Ledger {
    pub fn new(parts: Vec<Vec<Lit>>) -> Self {
        Self { left: parts.into(), ..Self::default() }
    }

    /// Takes the count of the first part that is left.
    pub fn add(&mut self, solutions: BigUint) {
        self.left.pop_front();
        self.done = self.done.saturating_add(1);
        self.solutions += solutions;
    }

    /// The parts that are done, and the number of parts.
    pub fn parts_done(&self) -> (usize, usize) {
        (self.done as usize, self.left.len().saturating_add(self.done as usize))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    /// Identifies the spec and the options.
    fingerprint: String,
    pub(super) ledger: Ledger,
}

impl Checkpoint {
    /// The state before any work. The fingerprint is one line.
    pub fn new(fingerprint: &str) -> Self {
        Self { fingerprint: fingerprint.into(), ledger: Ledger::default() }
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
        let intact = Self::fields(&text).filter(|read| read.to_string() == text);
        let checkpoint = intact.ok_or("it is damaged")?;
        if checkpoint.fingerprint != fingerprint {
            return Err("the spec, the clues or the options have changed since it was saved".into());
        }
        Ok(checkpoint)
    }

    fn fields(text: &str) -> Option<Self> {
        let mut lines = text.lines().skip(1);
        let mut field = |name: &str| lines.next()?.strip_prefix(name)?.strip_prefix(' ');
        let fingerprint = field("fingerprint")?.into();
        let (done, solutions) = (field("done")?.parse().ok()?, field("solutions")?.parse().ok()?);
        let parts = lines.map_while(|line| line.strip_prefix("part"));
        let left = parts.map(|facts| facts.split_whitespace().map(read_fact).collect()).collect::<Option<_>>()?;
        Some(Self { fingerprint, ledger: Ledger { done, solutions, left } })
    }

    /// The parts that are done, and the number of parts.
    pub fn parts_done(&self) -> (usize, usize) {
        self.ledger.parts_done()
    }
}

fn read_fact(text: &str) -> Option<Lit> {
    let (test, (var, value)) = SIGNS.into_iter().find_map(|(test, sign)| Some((test, text.split_once(sign)?)))?;
    Some(Lit { var: var.parse().ok()?, test, value: value.parse().ok()? })
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { fingerprint, ledger: Ledger { done, solutions, left } } = self;
        let mut body = format!("{HEADING}{VERSION}\nfingerprint {fingerprint}\ndone {done}\nsolutions {solutions}\n");
        for part in left {
            body.push_str("part");
            for Lit { var, test, value } in part {
                let (_, sign) = SIGNS.iter().find(|sign| sign.0 == *test).ok_or(fmt::Error)?;
                write!(body, " {var}{sign}{value}")?;
            }
            body.push('\n');
        }
        writeln!(out, "{body}checksum {:016x}", checksum(&body))
    }
}

/// FNV-1a, which is the same on every machine.
fn checksum(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Checkpoint {
        let parts =
            [vec![Lit::is(0, -3), !Lit::is(12, i64::MIN)], vec![], vec![Lit::at_most(1, 7), !Lit::at_most(2, 0)]];
        let ledger = Ledger { done: 12, solutions: BigUint::from(7u8).pow(40), left: parts.into() };
        Checkpoint { ledger, ..Checkpoint::new("ab") }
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
