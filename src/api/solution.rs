//! One solution or plan, held apart from the search that found it.

use super::{Data, Error, stack};
use crate::diagnostic::{Halt, Sources};
use crate::eval::{Clue, Puzzle};
use crate::render::{Format, Printer};
use crate::solve;
use crate::solve::plan::Plan;
use crate::value::Value;
use std::fmt::{self, Debug};
use std::sync::{Arc, OnceLock};

/// A solution, or for a move puzzle a cheapest plan. It has been checked against the spec.
#[derive(Clone)]
pub struct Solution {
    pub(super) context: Arc<Context>,
    pub(super) found: Found,
}

/// What all the solutions of one search share.
pub(super) struct Context {
    /// One for each format, since a printer keeps what it works out about the puzzle.
    printers: [OnceLock<Box<Printer>>; 4],
    clues: Box<[Clue]>,
    pub puzzle: Arc<Puzzle>,
    pub sources: Sources,
}

impl Context {
    pub fn new(puzzle: &Arc<Puzzle>, clues: &[Clue], sources: &Sources) -> Self {
        Self { printers: Default::default(), clues: clues.into(), puzzle: puzzle.clone(), sources: sources.clone() }
    }

    /// Runs `work` with room on the stack, and points its mistake into the sources.
    pub fn attempt<T>(&self, work: impl FnOnce() -> Result<T, Halt>) -> Result<T, Error> {
        stack::with_room(work).map_err(|halt| Error::new(halt, &self.sources))
    }

    pub fn printer(&self, format: Format) -> &Printer {
        let [text, line, json, svg] = &self.printers;
        let printer = match format {
            Format::Text => text,
            Format::Line => line,
            Format::Json => json,
            Format::Svg => svg,
        };
        printer.get_or_init(|| Printer::with_clues(&self.puzzle, format, &self.clues).into())
    }
}

#[derive(Clone)]
pub(super) enum Found {
    Codes { codes: Vec<i64>, answer: Option<Value>, best: Option<Value> },
    Plan(Plan),
}

impl Found {
    pub fn of(solution: &solve::Solution) -> Self {
        Self::Codes { codes: solution.codes.to_vec(), answer: solution.answer.cloned(), best: solution.best.cloned() }
    }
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
    /// If one of the spec's `show`s fails on it, or if the spec is cancelled. Neither affects lines or JSON.
    pub fn render(&self, format: Format) -> Result<String, Error> {
        let (printer, mut text) = (self.context.printer(format), String::new());
        let printed = self.context.attempt(|| match &self.found {
            Found::Codes { codes, answer, best } => {
                printer.solution(&solve::Solution { codes, answer: answer.as_ref(), best: best.as_ref() }, &mut text)
            }
            Found::Plan(plan) => printer.plan(plan, &mut text),
        });
        printed.map(|()| text)
    }

    /// What its JSON has, but for `best`: a map of the visible unknowns by name, or of `answer`, or of a plan's `cost`
    /// and `moves`.
    #[must_use]
    pub fn data(&self) -> Data {
        match &self.found {
            Found::Codes { answer: Some(answer), .. } => Data::named([("answer", Data::of(answer))]),
            Found::Codes { codes, .. } => Data::of_codes(&self.context.puzzle, codes),
            Found::Plan(plan) => Data::named([
                ("cost", super::Count::from(plan.cost).data()),
                ("moves", Data::List(plan.labels.iter().map(Data::of).collect())),
            ]),
        }
    }

    /// The states of [`Self::steps`], each as a map by name.
    #[must_use]
    pub fn states(&self) -> Vec<Data> {
        let Found::Plan(plan) = &self.found else { return vec![] };
        plan.states.iter().map(|codes| Data::of_codes(&self.context.puzzle, codes)).collect()
    }

    /// The start of a plan and the state after each move. It is empty unless the spec is a move puzzle.
    ///
    /// # Errors
    /// As for [`Self::render`].
    pub fn steps(&self, format: Format) -> Result<Vec<Step>, Error> {
        let Found::Plan(plan) = &self.found else { return Ok(vec![]) };
        let printer = self.context.printer(format);
        let labels = [None].into_iter().chain(plan.labels.iter().map(|label| Some(label.to_string())));
        let step = |(label, codes): (_, &Vec<i64>)| {
            let mut state = String::new();
            printer.solution(&solve::Solution::plain(codes), &mut state).map(|()| Step { label, state })
        };
        self.context.attempt(|| labels.zip(&plan.states).map(step).collect())
    }
}

impl Debug for Solution {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "Solution({})", self.render(Format::Json).unwrap_or_default().trim_end())
    }
}
