//! `puzzlec total`.

use super::{Status, console, disk};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::solve::{self, Checkpoint};
use std::path::{Path, PathBuf};

pub fn total(paths: &[PathBuf]) -> Status {
    let (mut checkpoints, mut mistakes) = (vec![], vec![]);
    for path in paths {
        match read(path) {
            Ok(all) => checkpoints.extend(all.into_iter().map(|checkpoint| (disk::name_of(path), checkpoint))),
            Err(mistake) => mistakes.push(mistake),
        }
    }
    match if mistakes.is_empty() { solve::total(&checkpoints) } else { Err(mistakes) } {
        Ok(total) => {
            console::print(&format!("{total}\n"));
            Status::Done
        }
        Err(mistakes) => {
            for mistake in mistakes.iter().take(limits::MISTAKES) {
                console::refuse(mistake);
            }
            Status::Mistake
        }
    }
}

fn read(path: &Path) -> Result<Vec<Checkpoint>, Diagnostic> {
    let bytes = disk::read_bytes(path).map_err(|error| disk::cannot("read", path, &error))?;
    let refusal = |reason: &str| Diagnostic::error(format!("cannot add {}: {reason}", disk::name_of(path)));
    if bytes.trim_ascii().is_empty() {
        return Err(refusal("it is empty").help("a shard prints nothing until it has finished; run it again"));
    }
    if bytes.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace()) {
        return Err(refusal("a bare number does not say which shard it counts")
            .help("give `puzzlec count` the option `--receipt`, or add up the shards' checkpoints"));
    }
    Checkpoint::parse_all(&bytes).map_err(|reason| refusal(&reason))
}
