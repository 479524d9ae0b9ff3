//! Tests and guards, which take the conditions under which a value is defined.

use super::Symbolic;
use crate::compile::term::{Id, Sort};
use crate::diagnostic::Span;
use crate::eval::{Evaluated, Fault, Frame, not_a_truth};
use crate::program::{Expr, Kind};
use crate::value::Value;

impl Symbolic<'_> {
    pub(super) fn need(&mut self, truth: Id) {
        if truth != Id::TRUE {
            self.needs.push(truth);
        }
    }

    pub(super) fn take_needs(&mut self, mark: usize) -> Id {
        if self.needs.len() == mark {
            return Id::TRUE;
        }
        let needs = self.needs.split_off(mark);
        self.terms.all(needs)
    }

    /// The truth that `work` gives, or false where it is undefined.
    pub(super) fn as_test(&mut self, work: impl FnOnce(&mut Self) -> Evaluated<Id>) -> Evaluated<Id> {
        let (mark, looks, conditional) = (self.needs.len(), self.looks, self.conditional);
        let truth = match self.on_path(work) {
            Err(Fault::Undefined(_)) => Id::FALSE,
            outcome => outcome?,
        };
        self.conditional = conditional;
        let defined = self.take_needs(mark);
        let truth = self.terms.and(defined, truth);
        let truth = self.terms.fixed(truth).map_or(truth, |code| (code != 0).into());
        self.touches += u64::from(truth.is_truth_constant() && self.looks != looks);
        Ok(truth)
    }

    /// What `work` adds to the path lasts as long as it runs.
    fn on_path<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.path.len();
        let result = work(self);
        self.path.truncate(length);
        result
    }

    /// Whether the path shows that the evaluator never gets here while some terms have these codes.
    pub(super) fn is_off_path(&self, ids: &[Id], codes: &[i64]) -> bool {
        self.path.iter().any(|&(truth, holds)| self.terms.decided(truth, ids, codes) == Some(!holds))
    }

    /// Evaluates an expression that stands where a truth is required.
    pub(super) fn test(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated<Id> {
        if let Some(truth) = self.puzzle.word_test(expr, frame) {
            return Ok(truth.into());
        }
        if let Kind::Chain(first, rest) = &expr.kind {
            return self.as_test(|this| this.chain(first, rest, frame));
        }
        self.as_test(|this| {
            let before = this.touches;
            let value = this.outline(expr, frame)?;
            this.conditional |= this.touches != before;
            this.required_truth(&value, expr.span)
        })
    }

    pub(super) fn required_truth(&mut self, value: &Value, span: Span) -> Evaluated<Id> {
        if let Some(truth) = self.truth(value) {
            return Ok(truth);
        }
        if let (Value::Unknown(symbol), true) = (value, self.is_opaque(value)) {
            return Ok(Id::of_symbol(*symbol));
        }
        match self.symbol(value).map(|id| self.terms[id].sort) {
            None if self.form(value).is_none() => Err(not_a_truth(value.kind_name(), span).into()),
            Some(Sort::Integer) => Err(not_a_truth("an integer", span).into()),
            _ => {
                self.trace.may_fail = true;
                self.opaque();
                Ok(Id::OPAQUE)
            }
        }
    }

    /// The value of a truth that needs no further mark of where it came from.
    pub(super) fn truth_value(truth: Id) -> Value {
        if truth.is_truth_constant() { Value::Bool(truth == Id::TRUE) } else { truth.into() }
    }

    /// Runs code that the evaluator reaches only when the guard holds. There is no result if it is always undefined.
    pub(super) fn under<T>(&mut self, guard: Id, work: impl FnOnce(&mut Self) -> Evaluated<T>) -> Evaluated<Option<T>> {
        let (mark, conditional) = (self.needs.len(), std::mem::replace(&mut self.conditional, true));
        let outcome = self.on_path(|this| {
            this.path.push((guard, true));
            work(this)
        });
        let result = match outcome {
            Err(Fault::Undefined(_)) => None,
            outcome => Some(outcome?),
        };
        self.conditional = conditional;
        let defined = self.take_needs(mark);
        let need = self.terms.implies(guard, if result.is_some() { defined } else { Id::FALSE });
        self.need(need);
        Ok(result)
    }
}
