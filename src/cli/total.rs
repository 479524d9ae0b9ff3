//! `puzzlec total`.

use super::{Status, console, disk};
use puzzlec::{Error, Problem, Receipts};
use std::path::PathBuf;

pub fn total(paths: &[PathBuf]) -> Status {
    let (mut receipts, mut mistakes) = (Receipts::default(), vec![]);
    for path in paths {
        let bytes = disk::read_bytes(path).map_err(|error| disk::cannot("read", path, &error));
        if let Err(error) = bytes.and_then(|bytes| receipts.add(&disk::name_of(path), &bytes)) {
            mistakes.extend_from_slice(error.problems());
        }
    }
    mistakes.truncate(Problem::MOST);
    let total = if mistakes.is_empty() { receipts.total() } else { Err(Error::Mistakes(mistakes)) };
    console::conclude(total.map(|total| format!("{total}\n")))
}
