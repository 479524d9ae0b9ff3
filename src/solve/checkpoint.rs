//! The saved state of a long count. A finished one is also the receipt for a shard.
//!
//! It spells out the parts that are left, in terms of the spec's unknowns and their codes. So it means the same to a
//! later release, however that would divide the search.

use super::Shard;
use super::digest::{Fnv, SIGNS, write_part};
use super::division::Division;
use crate::model::Lit;
use num_bigint::BigUint;
use std::collections::VecDeque;
use std::fmt::{self, Write};

const HEADING: &str = "puzzlec checkpoint ";
const VERSION: u32 = 2;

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

    /// Takes the count of all the parts that are left.
    pub fn finish(&mut self, solutions: BigUint) {
        self.done = self.done.saturating_add(self.left.drain(..).len() as u32);
        self.solutions += solutions;
    }

    /// The parts that are done, and the number of parts.
    pub fn parts_done(&self) -> (usize, usize) {
        (self.done as usize, self.left.len().saturating_add(self.done as usize))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checkpoint {
    /// Identifies the spec and the options. In version 1 that includes the shard.
    pub(super) fingerprint: String,
    /// Version 1 lacks it.
    pub(super) share: Option<Share>,
    pub(super) ledger: Ledger,
}

/// Which part of a count a checkpoint is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Share {
    pub shard: Shard,
    pub deck: Deck,
}

/// How the search was divided among the shards, which may differ between releases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Deck {
    Undivided,
    /// By the one release that wrote version 1.
    Unrecorded,
    Digest(u64),
}

impl Checkpoint {
    /// The state before any work. The fingerprint is one line, and the same for every shard.
    pub fn new(fingerprint: &str, shard: Shard) -> Self {
        let share = Some(Share { shard, deck: Deck::Undivided });
        Self { fingerprint: fingerprint.into(), share, ledger: Ledger::default() }
    }

    /// Reads what `to_string` wrote. The error is a clause about the file, such as "it is damaged".
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let text = String::from_utf8_lossy(bytes);
        let heading = text.strip_prefix(HEADING).ok_or("it is not a puzzlec checkpoint")?;
        let version = heading.split_once('\n').and_then(|(version, _)| version.parse::<u32>().ok());
        if let Some(version) = version.filter(|&version| version > VERSION) {
            return Err(format!("it has format version {version}, and this puzzlec reads up to version {VERSION}"));
        }
        // Writing the fields again checks the checksum, and every other byte too.
        let intact = version.and_then(|version| Self::fields(&text, version)).filter(|read| read.to_string() == text);
        Ok(intact.ok_or("it is damaged")?)
    }

    /// Reads one or more that follow each other, as they do in the output of a job runner.
    pub fn parse_all(bytes: &[u8]) -> Result<Vec<Self>, String> {
        let later = (1..bytes.len()).filter(|&at| bytes[at..].starts_with(HEADING.as_bytes()));
        let cuts: Vec<usize> = [0].into_iter().chain(later).chain([bytes.len()]).collect();
        cuts.windows(2).map(|cut| Self::parse(&bytes[cut[0]..cut[1]])).collect()
    }

    fn fields(text: &str, version: u32) -> Option<Self> {
        let mut lines = text.lines().skip(1);
        let mut field = |name: &str| lines.next()?.strip_prefix(name)?.strip_prefix(' ');
        let fingerprint = field("fingerprint")?.into();
        let share = match version {
            1 => None,
            _ => Some(Share { shard: field("shard")?.parse().ok()?, deck: Deck::read(field("division")?)? }),
        };
        let (done, solutions) = (field("done")?.parse().ok()?, field("solutions")?.parse().ok()?);
        let parts = lines.map_while(|line| line.strip_prefix("part"));
        let left = parts.map(|facts| facts.split_whitespace().map(read_fact).collect()).collect::<Option<_>>()?;
        Some(Self { fingerprint, share, ledger: Ledger { done, solutions, left } })
    }

    pub fn fingerprint(&self) -> &str {
        &self.fingerprint
    }

    /// This state in the present format, if it is of the count that `fresh` would start. That count has
    /// `old_fingerprint` in version 1.
    pub fn continuing(self, fresh: Self, old_fingerprint: &str) -> Option<Self> {
        let shard = fresh.share?.shard;
        match self.share {
            Some(share) => (share.shard == shard && self.fingerprint == fresh.fingerprint).then_some(self),
            None if self.fingerprint != old_fingerprint => None,
            None if self.ledger.done == 0 => Some(fresh),
            None => Some(Self { share: Some(Share { shard, deck: Deck::Unrecorded }), ledger: self.ledger, ..fresh }),
        }
    }

    /// Starts on a shard's parts.
    pub(super) fn begin(&mut self, division: Division) {
        if let Some(share) = &mut self.share {
            share.deck = Deck::Digest(division.deck);
        }
        self.ledger = Ledger::new(division.parts);
    }

    /// The parts that are done, and the number of parts.
    pub fn parts_done(&self) -> (usize, usize) {
        self.ledger.parts_done()
    }
}

impl Deck {
    fn read(text: &str) -> Option<Self> {
        match text {
            "none" => Some(Self::Undivided),
            "unrecorded" => Some(Self::Unrecorded),
            _ => u64::from_str_radix(text, 16).ok().map(Self::Digest),
        }
    }
}

impl fmt::Display for Deck {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Undivided => out.write_str("none"),
            Self::Unrecorded => out.write_str("unrecorded"),
            Self::Digest(digest) => write!(out, "{digest:016x}"),
        }
    }
}

fn read_fact(text: &str) -> Option<Lit> {
    let (test, (var, value)) = SIGNS.into_iter().find_map(|(test, sign)| Some((test, text.split_once(sign)?)))?;
    Some(Lit { var: var.parse().ok()?, test, value: value.parse().ok()? })
}

impl fmt::Display for Checkpoint {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Self { fingerprint, share, ledger: Ledger { done, solutions, left } } = self;
        let mut body = format!("{HEADING}{}\nfingerprint {fingerprint}\n", share.map_or(1, |_| VERSION));
        if let Some(Share { shard, deck }) = share {
            writeln!(body, "shard {shard}\ndivision {deck}")?;
        }
        writeln!(body, "done {done}\nsolutions {solutions}")?;
        left.iter().try_for_each(|part| write_part(&mut body, part))?;
        let mut checksum = Fnv::NEW;
        checksum.write_str(&body)?;
        writeln!(out, "{body}checksum {:016x}", checksum.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample() -> Checkpoint {
        let parts =
            [vec![Lit::is(0, -3), !Lit::is(12, i64::MIN)], vec![], vec![Lit::at_most(1, 7), !Lit::at_most(2, 0)]];
        let ledger = Ledger { done: 12, solutions: BigUint::from(7u8).pow(40), left: parts.into() };
        let share = Some(Share { shard: Shard { index: 2, of: 5 }, deck: Deck::Digest(77) });
        Checkpoint { fingerprint: "ab".into(), share, ledger }
    }

    #[test]
    fn a_checkpoint_reads_back() {
        for checkpoint in [sample(), Checkpoint { share: None, ..sample() }, Checkpoint::new("ab", Shard::WHOLE)] {
            assert_eq!(Checkpoint::parse(checkpoint.to_string().as_bytes()), Ok(checkpoint));
        }
    }

    #[test]
    fn each_refusal_gives_its_reason() {
        let text = sample().to_string();
        let reason = |text: &str| Checkpoint::parse(text.as_bytes()).unwrap_err();
        assert!(reason("var a in 1..9").contains("not a puzzlec checkpoint"));
        assert!(reason(&text.replace("checkpoint 2", "checkpoint 3")).contains("version 3"));
        assert!(reason(&text.replace("done 12", "done 13")).contains("damaged"));
        assert!(reason(&text[..text.len() - 1]).contains("damaged"));
    }
}
