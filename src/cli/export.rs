//! `puzzlec export`.

use super::arguments::Export;
use super::{Job, Status, console};
use crate::diagnostic::Halt;
use crate::export;

pub fn export(job: &mut Job, arguments: &Export) -> Result<Status, Halt> {
    let (puzzle, clues) = job.load()?;
    let exported = export::export(&puzzle, &clues, arguments.to)?;
    job.stats.lap("export");
    exported.warnings.iter().for_each(|warning| console::report(warning, &job.setup.sources));
    console::print(&exported.text);
    Ok(Status::Done)
}
