//! The setter's questions, asked of the model so that they work for any genre.

mod creation;
mod explain;
mod fewest;
mod forced;
mod generate;
mod given;
mod guard;
mod hint;
mod inscribe;
mod invent;
mod mix;
mod narration;
mod page;
mod pencil;
mod reasoner;
mod recipe;
mod redundant;
mod smallest;
mod thin;
mod turning;
mod unique;
mod wording;

pub use creation::{Creation, Economy, Spelled};
pub use explain::{Explanation, deny, explain, why};
pub use forced::{Counts, Taken, counts, forced};
pub use generate::generate;
pub use given::other_givens;
pub use hint::{Conclusion, Grade, Hinter, Outcome as HintOutcome, Step};
pub use inscribe::source_of_given;
pub use invent::{Size, inventable};
pub use narration::{DeclaredClue, Narration, Narrator};
pub use page::Reload;
pub use pencil::Marks;
pub use reasoner::{Cited, Grounds};
pub use recipe::Recipe;
pub use redundant::{Redundancy, redundant};
pub use unique::{Found, first_two};
pub use wording::Wording;

use crate::diagnostic::{Diagnostic, Span};
use crate::eval::Puzzle;
use crate::program::{Program, Role};

/// Refuses a move puzzle, which has plans and no unknowns.
pub fn refuse_moves(program: &Program, command: &str) -> Result<(), Diagnostic> {
    program.moves.first().map_or(Ok(()), |first| {
        Err(Diagnostic::error(format!("`{command}` needs unknowns and rules, but this is a move puzzle"))
            .at(first.span)
            .help("`run` shows a cheapest plan, and `count` says how many there are"))
    })
}

fn refuse_selections(program: &Program) -> Result<(), Diagnostic> {
    selections(program).next().map_or(Ok(()), |selection| {
        Err(Diagnostic::error("`generate` needs a spec whose solutions its rules alone decide")
            .label(selection, "this makes them depend on each other"))
    })
}

/// Where the statements are that choose among the solutions of the rules: the objective and the `then`s.
fn selections(program: &Program) -> impl Iterator<Item = Span> {
    program.objective.iter().map(|objective| &objective.body).chain(&program.thens).map(|body| body.expr.span)
}

/// The unknowns that tell solutions apart.
pub fn visible_unknowns(puzzle: &Puzzle) -> impl Iterator<Item = u32> + '_ {
    puzzle.groups.iter().filter(|group| group.role == Role::Visible).flat_map(|group| group.unknowns.clone())
}

/// The same, with each composite's parts in its place, so that their codes tell solutions apart.
fn visible_parts(puzzle: &Puzzle) -> impl Iterator<Item = u32> + '_ {
    visible_unknowns(puzzle).flat_map(|unknown| puzzle.spelling(unknown))
}
