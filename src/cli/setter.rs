//! The setter's commands.

use super::arguments::{Explain, Generate, Hint, Question, Unique};
use super::{Job, Status};
use crate::diagnostic::{Diagnostic, Halt};

pub fn unique(_: &mut Job, _: &Unique) -> Result<Status, Halt> {
    Err(Diagnostic::error("`unique` is not available").into())
}

pub fn forced(_: &mut Job, _: &Question) -> Result<Status, Halt> {
    Err(Diagnostic::error("`forced` is not available").into())
}

pub fn explain(_: &mut Job, _: &Explain) -> Result<Status, Halt> {
    Err(Diagnostic::error("`explain` is not available").into())
}

pub fn hint(_: &mut Job, _: &Hint) -> Result<Status, Halt> {
    Err(Diagnostic::error("`hint` is not available").into())
}

pub fn generate(_: &mut Job, _: &Generate) -> Result<Status, Halt> {
    Err(Diagnostic::error("`generate` is not available").into())
}
