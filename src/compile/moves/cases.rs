//! Evaluating in every case that some conditions allow.

use super::{Attempt, Compiler, Obstacle};
use crate::diagnostic::Diagnostic;
use crate::eval::{Evaluated, Evaluator, Fault, Frame};
use crate::library::Entry;
use crate::model::moves::{Conditions, TABLE_VALUES, Var};
use crate::program::{Clause, Expr};
use crate::value::Value;
use std::cell::Cell;

/// The most cases of one expression.
const BREADTH: usize = TABLE_VALUES as usize;

/// The most passes of one clause, or of the clauses inside one expression, that are compiled one by one.
pub const PASSES: usize = 1 << 16;

pub type Work<'w, T> = dyn Fn(&mut Evaluator) -> Evaluated<T> + 'w;

/// Narrower conditions, and the result under them: None for a mistake, or an undefined operation outside any test.
pub type Case<T> = (Conditions, Option<T>);

impl Compiler<'_> {
    /// Divides the states that meet `known` into cases in each of which `work` has one result.
    pub(super) fn cases<T>(&mut self, known: &Conditions, work: &Work<T>) -> Attempt<Vec<Case<T>>> {
        // Each case has the number of cases that there would be if all were split like it, to give up early by.
        let (mut pending, mut cases) = (vec![(known.clone(), 1)], vec![]);
        while let Some((conditions, breadth)) = pending.pop() {
            self.puzzle.stop.check().map_err(|_| Obstacle::Mistake)?;
            let sought = Cell::new(None);
            let variable = match self.evaluate_under(&conditions, &sought, work) {
                Err(Fault::Needs(unknown)) => unknown as Var,
                result => {
                    cases.push((conditions, result.ok()));
                    continue;
                }
            };
            if !self.scales.variables[variable].is_small() {
                return Err(Obstacle::Unwieldy);
            }
            let values = self.scales.allowed(&conditions, variable);
            let (parts, breadth): (Vec<Vec<u64>>, _) = match sought.get() {
                Some(sought) => {
                    (vec![vec![sought], values.into_iter().filter(|&value| value != sought).collect()], breadth)
                }
                None => (values.iter().map(|&value| vec![value]).collect(), breadth * values.len()),
            };
            if breadth.max(cases.len()) > BREADTH {
                return Err(Obstacle::Unwieldy);
            }
            self.cases_left = self.cases_left.checked_sub(parts.len()).ok_or(Obstacle::Unwieldy)?;
            pending.extend(parts.iter().rev().filter_map(|part| Some((conditions.with(variable, part)?, breadth))));
        }
        Ok(cases)
    }

    /// The result of `work`, if it is the same wherever `known` holds because it reads nothing else.
    pub(super) fn certain<T>(&self, known: &Conditions, work: &Work<T>) -> Attempt<T> {
        self.evaluate_under(known, &Cell::new(None), work).map_err(|_| Obstacle::Unwieldy)
    }

    /// An expression's value with its unknowns unread, if it is the same wherever `known` holds.
    pub(super) fn unread(&self, expr: &Expr, frame: &Frame, known: &Conditions) -> Attempt<Value> {
        self.certain(known, &|evaluator| evaluator.evaluate(expr, &mut frame.clone()))
    }

    pub(super) fn arguments(
        &self,
        arguments: &[Option<Expr>],
        frame: &Frame,
        known: &Conditions,
    ) -> Attempt<Vec<Option<Value>>> {
        arguments
            .iter()
            .map(|argument| argument.as_ref().map(|expr| self.unread(expr, frame, known)).transpose())
            .collect()
    }

    /// The frame of each pass of some clauses, if they are the same wherever `known` holds.
    pub(super) fn frames(&self, clauses: &[Clause], frame: &Frame, known: &Conditions) -> Attempt<Vec<Frame>> {
        self.certain(known, &frames_of(clauses, frame))?.ok_or(Obstacle::Unwieldy)
    }

    /// The frames of as many leading clauses as are the same wherever `known` holds, and the clauses after those.
    pub(super) fn leading_passes<'c>(
        &self,
        clauses: &'c [Clause],
        frame: &Frame,
        known: &Conditions,
    ) -> Attempt<(Vec<Frame>, &'c [Clause])> {
        let split = |count: usize| Some((self.frames(&clauses[..count], frame, known).ok()?, &clauses[count..]));
        (1..=clauses.len()).rev().find_map(split).ok_or(Obstacle::Unwieldy)
    }

    fn evaluate_under<T>(&self, known: &Conditions, sought: &Cell<Option<u64>>, work: &Work<T>) -> Evaluated<T> {
        let code = |unknown: u32| known.pinned(unknown as Var).map(|value| self.scales.code(unknown as Var, value));
        let shortcut = |entry: &Entry, arguments: &[Option<Value>]| match (entry.name, arguments) {
            ("index", [Some(items), Some(wanted)]) if !wanted.has_unknowns() => {
                self.index(items, wanted, known, sought)
            }
            _ => None,
        };
        work(&mut Evaluator::partial(self.puzzle, &code).with_shortcut(&shortcut))
    }

    /// `index` among unknowns needs to know of each only whether it holds the value wanted. Where that is open, this
    /// leaves the value in `sought`, so that there is a case for each place and not for each arrangement.
    fn index(
        &self,
        items: &Value,
        wanted: &Value,
        known: &Conditions,
        sought: &Cell<Option<u64>>,
    ) -> Option<Evaluated> {
        for (position, item) in items.as_slice()?.iter().enumerate() {
            let &Value::Unknown(unknown) = item else { return None };
            let variable = unknown as Var;
            match self.value_of(variable, wanted).filter(|&value| known.allows(variable, value)) {
                None => {}
                Some(_) if known.pinned(variable).is_some() => return Some(Ok(items.key(position))),
                value => {
                    sought.set(value);
                    return Some(Err(Fault::Needs(unknown)));
                }
            }
        }
        items.has_unknowns().then(|| Err(Fault::Undefined(Diagnostic::error("no item has that value"))))
    }

    /// The variable's value that equals a constant, if any does.
    pub(super) fn value_of(&self, variable: Var, constant: &Value) -> Option<u64> {
        Some(self.scales.value(variable, self.puzzle.unknowns[variable].domain.code_of(constant)?))
    }
}

/// The variables of which some cases know more than `known` does.
pub fn split_variables<T>(known: &Conditions, cases: &[Case<T>]) -> Vec<Var> {
    let narrowed =
        cases.iter().flat_map(|case| case.0.iter()).filter(|&(variable, values)| known.get(variable) != Some(values));
    let mut variables: Vec<Var> = narrowed.map(|(variable, _)| variable).collect();
    variables.sort_unstable();
    variables.dedup();
    variables
}

/// Gives the frame of each pass, or None if there are too many.
pub fn frames_of<'w>(clauses: &'w [Clause], frame: &'w Frame) -> Box<Work<'w, Option<Vec<Frame>>>> {
    Box::new(move |evaluator| {
        let mut frames = vec![];
        let complete = evaluator.passes(clauses, &mut frame.clone(), &mut |_, frame| {
            frames.push(frame.clone());
            Ok(frames.len() <= PASSES)
        })?;
        Ok(complete.then_some(frames))
    })
}
