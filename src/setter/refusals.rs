//! The specs that a setter's question does not suit.

use crate::diagnostic::{Diagnostic, Span};
use crate::program::Program;

/// Refuses a move puzzle, which has plans and no unknowns.
pub fn refuse_moves(program: &Program, command: &str) -> Result<(), Diagnostic> {
    program.moves.first().map_or(Ok(()), |first| {
        Err(Diagnostic::error(format!("`{command}` needs unknowns and rules, but this is a move puzzle"))
            .at(first.span)
            .help("`run` shows a cheapest plan, and `count` says how many there are"))
    })
}

pub fn refuse_selections(program: &Program) -> Result<(), Diagnostic> {
    selections(program).next().map_or(Ok(()), |selection| {
        Err(Diagnostic::error("`generate` needs a spec whose solutions its rules alone decide")
            .label(selection, "this makes them depend on each other"))
    })
}

/// Where the statements are that choose among the solutions of the rules: the objective and the `then`s.
pub fn selections(program: &Program) -> impl Iterator<Item = Span> {
    program.objective.iter().map(|objective| &objective.body).chain(&program.thens).map(|body| body.expr.span)
}
