//! One solution or plan, held apart from the search that found it.

use super::Error;
use crate::diagnostic::Sources;
use crate::eval::{Clue, Puzzle};
use crate::render::{Format, Printer};
use crate::solve;
use crate::solve::plan::Plan;
use crate::value::Value;
use std::sync::Arc;

/// A solution, or for a move puzzle a cheapest plan. It has been checked against the spec.
pub struct Solution {
    pub(super) context: Arc<Context>,
    pub(super) found: Found,
}

/// What all the solutions of one search share.
pub(super) struct Context {
    pub puzzle: Arc<Puzzle>,
    pub clues: Vec<Clue>,
    pub sources: Sources,
}

impl Context {
    fn printer(&self, format: Format) -> Printer {
        Printer::with_clues(&self.puzzle, format, &self.clues)
    }
}

pub(super) enum Found {
    Codes(Vec<i64>, Option<Value>),
    Plan(Plan),
}

/// One state in a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The move that led here. The start has none.
    pub label: Option<String>,
    /// The state, in the format that was asked for.
    pub state: String,
}

impl Solution {
    /// What `puzzlec run` prints for it, in whole lines.
    ///
    /// # Errors
    /// If one of the spec's `show`s fails on it.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        let (printer, mut text) = (self.context.printer(format), String::new());
        let printed = match &self.found {
            Found::Codes(codes, answer) => {
                printer.solution(&solve::Solution { codes, answer: answer.as_ref() }, &mut text)
            }
            Found::Plan(plan) => printer.plan(plan, &mut text),
        };
        printed.map(|()| text).map_err(|halt| Error::new(halt, &self.context.sources))
    }

    /// The start of a plan and the state after each move. It is empty unless the spec is a move puzzle.
    ///
    /// # Errors
    /// If one of the spec's `show`s fails on a state.
    pub fn steps(&self, format: Format) -> Result<Vec<Step>, Error> {
        let Found::Plan(plan) = &self.found else { return Ok(vec![]) };
        let printer = self.context.printer(format);
        let labels = [None].into_iter().chain(plan.labels.iter().map(|label| Some(label.to_string())));
        let step = |(label, codes): (_, &Vec<i64>)| {
            let mut state = String::new();
            printer.solution(&solve::Solution { codes, answer: None }, &mut state).map(|()| Step { label, state })
        };
        let steps: Result<_, _> = labels.zip(&plan.states).map(step).collect();
        steps.map_err(|halt| Error::new(halt, &self.context.sources))
    }
}
