//! The best solutions so far, held at once.

use super::checker::on_solution;
use crate::diagnostic::{Diagnostic, Halt};
use crate::eval::{Assignments, Evaluator, Puzzle, explain};
use crate::program::{Objective, Role};
use crate::value::{self, Comparison, Failure, Value};

/// Solutions that are held at once, ascending, with their hidden unknowns set to their least values.
#[derive(Default)]
pub struct Table {
    pub solutions: Assignments,
    /// Their objective.
    pub best: Option<Value>,
}

impl Table {
    /// Adds a solution unless a better one is there, and drops any that are worse.
    pub fn offer(&mut self, puzzle: &Puzzle, objective: Option<&Objective>, codes: &[i64]) -> Result<(), Halt> {
        if let Some(objective) = objective {
            let on_this = |fault| on_solution(puzzle, codes, fault);
            let value = Evaluator::new(puzzle, codes).value(&objective.body).map_err(on_this)?;
            let beats = |a, b| beats(objective, a, b).map_err(|mistake| on_this(mistake.into()));
            match &self.best {
                Some(best) if beats(best, &value)? => return Ok(()),
                Some(best) if !beats(&value, best)? => {}
                _ => *self = Self { solutions: Assignments::default(), best: Some(value) },
            }
        }
        let codes = self.solutions.push(codes);
        for unknown in puzzle
            .groups
            .iter()
            .filter(|group| group.role == Role::Hidden)
            .flat_map(|group| group.unknowns.start..group.parts.end)
        {
            codes[unknown as usize] = puzzle.unknowns[unknown as usize].domain.codes.min();
        }
        Ok(())
    }

    pub fn sort(&mut self, puzzle: &Puzzle) {
        let solutions = &self.solutions;
        if puzzle.codes_ascend() && solutions.iter().is_sorted_by(|a, b| a < b) {
            return;
        }
        let mut places: Vec<usize> = (0..solutions.len()).collect();
        if puzzle.codes_ascend() {
            // A stable sort merges the long runs that a listing mostly has.
            places.sort_by_key(|&place| &solutions[place]);
        } else {
            places.sort_by_cached_key(|&place| puzzle.sort_key(&solutions[place]));
        }
        places.dedup_by_key(|place| &solutions[*place]);
        self.solutions = places.iter().map(|&place| &solutions[place]).collect();
    }
}

fn beats(objective: &Objective, a: &Value, b: &Value) -> Result<bool, Diagnostic> {
    let comparison = if objective.maximize { Comparison::Greater } else { Comparison::Less };
    value::compare(comparison, a, b).map_err(|failure| match failure {
        Failure::Undefined(message) | Failure::Mistake(message) => explain(message, objective.body.expr.span),
        Failure::Abandoned => Diagnostic::error("these values cannot be compared").at(objective.body.expr.span),
    })
}
