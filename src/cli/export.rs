//! `puzzlec export`.

use super::arguments::Export;
use super::{Job, Status};
use crate::diagnostic::{Diagnostic, Halt};

pub fn export(_: &mut Job, _: &Export) -> Result<Status, Halt> {
    Err(Diagnostic::error("`export` is not available").into())
}
