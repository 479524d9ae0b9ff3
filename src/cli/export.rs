//! `puzzlec export`.

use super::arguments::Export;
use super::{Job, Status, console};
use puzzlec::Error;

pub fn export(job: &Job, arguments: &Export) -> Result<Status, Error> {
    let exported = job.spec.export(arguments.to)?;
    exported.warnings.iter().for_each(console::report);
    console::print(&exported.text);
    Ok(Status::Done)
}
