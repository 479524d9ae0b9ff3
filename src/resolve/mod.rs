//! Turns source text into a [`Program`].

use crate::diagnostic::{Diagnostic, Sources};
use crate::files::Files;
use crate::program::{Body, GlobalId, Program};

/// What an expression from outside the spec may name.
#[derive(Clone, Copy)]
pub enum Place {
    /// A value for this param: the constants declared before it.
    Setting(GlobalId),
    /// Every constant.
    Constants,
    /// Every name, as in a rule.
    Rule,
}

/// Resolves the spec in `file` and the files that it uses. Gives its warnings, or every mistake found.
pub fn load(_: &mut Sources, _: u32, _: &dyn Files) -> Result<(Program, Vec<Diagnostic>), Vec<Diagnostic>> {
    Err(vec![Diagnostic::error("specs cannot be read yet")])
}

/// Resolves the whole of `file` as one expression.
pub fn expression(_: &Program, _: &Sources, _: u32, _: Place) -> Result<Body, Diagnostic> {
    Err(Diagnostic::error("expressions cannot be read yet"))
}
