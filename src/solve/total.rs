//! Adding up the shards of a count.

use super::checkpoint::{Checkpoint, Deck, Share};
use crate::diagnostic::Diagnostic;
use crate::model::IntSet;
use num_bigint::BigUint;
use std::collections::BTreeMap;

/// The most runs of missing shards that a message lists.
const RUNS_LISTED: usize = 20;
const RUN_AGAIN: &str = "run that shard's `puzzlec count` command again";

/// A checkpoint of a shard that is finished.
#[derive(Clone, Copy)]
struct Receipt<'a> {
    file: &'a str,
    checkpoint: &'a Checkpoint,
    share: Share,
}

/// The sum, if the checkpoints are the finished shards of one count, once each. Each comes with its file's name.
pub fn total(checkpoints: &[(String, Checkpoint)]) -> Result<BigUint, Vec<Diagnostic>> {
    let (mut receipts, mut mistakes) = (BTreeMap::<u32, Receipt>::new(), vec![]);
    let mut first = None;
    for (file, checkpoint) in checkpoints {
        let taken = Receipt::new(file, checkpoint).and_then(|receipt| {
            receipt.fit(*first.get_or_insert(receipt))?;
            let Some(earlier) = receipts.insert(receipt.share.shard.index, receipt) else { return Ok(()) };
            let text = format!("shard {} is repeated: in {}, and again in {file}", receipt.share.shard, earlier.file);
            Err(Diagnostic::error(text).help("give one checkpoint or receipt for each shard"))
        });
        mistakes.extend(taken.err());
    }
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let of = first.map_or(1, |first| first.share.shard.of);
    let missing = IntSet::range(1, of.into()).without(&receipts.keys().map(|&index| i64::from(index)).collect());
    if !missing.is_empty() {
        return Err(vec![absence(&missing, of)]);
    }
    Ok(receipts.values().map(|receipt| &receipt.checkpoint.ledger.solutions).sum())
}

impl<'a> Receipt<'a> {
    fn new(file: &'a str, checkpoint: &'a Checkpoint) -> Result<Self, Diagnostic> {
        let Some(share) = checkpoint.share else {
            let text = format!("{file} has format version 1, which does not say what it is a shard of");
            return Err(Diagnostic::error(text).help(format!("{RUN_AGAIN}: it keeps the work, and updates the file")));
        };
        let progress = match checkpoint.parts_done() {
            _ if share.deck == Deck::Undivided => "no part is done".into(),
            (done, parts) if done < parts => format!("{done} of {parts} parts are done"),
            _ => return Ok(Self { file, checkpoint, share }),
        };
        Err(Diagnostic::error(format!("shard {} in {file} is unfinished: {progress}", share.shard)).help(RUN_AGAIN))
    }

    fn fit(self, other: Self) -> Result<(), Diagnostic> {
        let difference = if self.checkpoint.fingerprint != other.checkpoint.fingerprint {
            "the spec, a file that it reads, a param, the clues, `--engine` or `--up-to-symmetry` differs".into()
        } else if self.share.shard.of != other.share.shard.of {
            format!("they are shards {} and {}", self.share.shard, other.share.shard)
        } else if self.share.deck != other.share.deck {
            "different releases of puzzlec began them, so their parts may overlap".into()
        } else {
            return Ok(());
        };
        Err(Diagnostic::error(format!("{} is from another count than {}: {difference}", self.file, other.file)))
    }
}

fn absence(missing: &IntSet, of: u32) -> Diagnostic {
    let run = |&(first, last): &(i64, i64)| if first == last { first.to_string() } else { format!("{first}..{last}") };
    let more = (missing.runs().len() > RUNS_LISTED).then(|| "…".into());
    let listed = missing.runs().iter().take(RUNS_LISTED).map(run).chain(more).collect::<Vec<_>>().join(", ");
    Diagnostic::error(match missing.len() {
        1 => format!("shard {listed} of {of} is missing"),
        many => format!("{many} shards of {of} are missing: {listed}"),
    })
}
