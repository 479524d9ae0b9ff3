//! `puzzlec count`.

use super::arguments::Count;
use super::{Job, Status, checkpoint, console, each};
use crate::diagnostic::Halt;

pub fn count(job: &mut Job, arguments: &Count) -> Result<Status, Halt> {
    let selection = &arguments.selection;
    let (limit, up_to_symmetry) = (selection.limit, selection.up_to_symmetry);
    if let Some(file) = &selection.each {
        return each::answer_each(job, file, arguments.output.format, &|search, _| {
            Ok((format!("{}\n", search.count(limit, up_to_symmetry)?), Status::Done))
        });
    }
    job.options.shard = selection.shard;
    let (count, finished) = match &arguments.checkpoint {
        Some(path) => checkpoint::count(job, path)?,
        None if arguments.receipt => checkpoint::count_unsaved(job, up_to_symmetry)?,
        None => {
            let count = job.search(|_, _, _, search| search.count(limit, up_to_symmetry))?;
            console::print(&format!("{count}\n"));
            return Ok(Status::Done);
        }
    };
    console::print(&if arguments.receipt { finished.to_string() } else { format!("{count}\n") });
    Ok(Status::Done)
}
