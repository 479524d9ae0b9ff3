//! `--each`: one answer for each of many sets of clues.
use super::{Job, Status};
use crate::api::search::Search;
use crate::diagnostic::{Diagnostic, Halt};
use crate::render::{Format, Printer};
use std::path::Path;

/// Whole lines to print, and how the command should end if all answers were like this.
pub type Answer = (String, Status);
pub type Ask<'a> = dyn Fn(&mut dyn Search, &Printer) -> Result<Answer, Halt> + Sync + 'a;

pub fn answer_each(_: &mut Job, _: &Path, _: Format, _: &Ask) -> Result<Status, Halt> {
    Err(Diagnostic::error("`--each` is not available").into())
}
