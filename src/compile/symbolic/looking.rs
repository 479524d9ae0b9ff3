//! Looking at symbols, which is what reading unknowns is to the evaluator.

use super::Symbolic;
use super::form::Form;
use crate::compile::term::{Id, Node};
use crate::eval::{Evaluated, Frame, are_one};
use crate::program::Expr;
use crate::value::Value;

/// A sequence with at least this many items is not gone through again if it was the latest to be settled.
const LONG: usize = 1024;

/// A long sequence, and what it came to.
pub struct Settled {
    before: Value,
    after: Value,
    touched: bool,
    /// What `Terms::fixings` was.
    fixings: u64,
}

impl Symbolic<'_> {
    /// The value of a term: a constant if it can take only one.
    pub(super) fn value(&mut self, id: Id) -> Value {
        self.looks += 1;
        self.terms.effort.spend_looks(1);
        if let Node::Unknown(var) = self.terms[id].node {
            self.used[var as usize] = true;
            self.trace.unknowns.push(var);
        }
        if let Some(composite) = self.puzzle.composite(id.symbol()) {
            self.used[id.symbol() as usize] = true;
            self.trace.unknowns.push(id.symbol());
            let list = composite.items.clone().map(Value::List).or_else(|| self.at_its_length(id.symbol()));
            self.touches += u64::from(list.is_some());
            return list.unwrap_or(id.into());
        }
        let Some(code) = self.terms.fixed(id) else { return id.into() };
        self.touches += 1;
        self.terms.coding(self.terms[id].sort).decode(code)
    }

    /// Looks at the value itself, but not its items.
    pub(super) fn look(&mut self, value: Value) -> Value {
        if let Value::Unknown(symbol) = value { self.value(Id::of_symbol(symbol)) } else { value }
    }

    /// Looks at every symbol in the value, or gives up and is opaque if compiling has to end.
    pub(super) fn settle(&mut self, value: &Value) -> Value {
        if !value.has_unknowns() || value.len() < LONG || !self.lengths.are_open() {
            return self.settle_afresh(value);
        }
        let (before, fixings) = (self.touches, self.terms.fixings());
        if let Some(latest) = &self.latest_settled
            && latest.fixings == fixings
            && (are_one(value, &latest.before) || are_one(value, &latest.after))
        {
            self.looks += 1;
            self.touches += u64::from(latest.touched);
            self.trace.unlisted = true;
            return latest.after.clone();
        }
        let after = self.settle_afresh(value);
        let touched = self.touches != before;
        self.latest_settled = Some(Settled { before: value.clone(), after: after.clone(), touched, fixings });
        after
    }

    fn settle_afresh(&mut self, value: &Value) -> Value {
        let settled = value.replace_unknowns(&mut |symbol| {
            let id = Id::of_symbol(symbol);
            for part in self.form_of(id).map(Form::values).unwrap_or_default() {
                self.settle(&part);
            }
            let value = self.may_go_on().map(|()| self.value(id)).ok_or(())?;
            Ok(if self.puzzle.composite(symbol).is_some() && value.is_sequence() { self.settle(&value) } else { value })
        });
        settled.unwrap_or_else(|()| Id::OPAQUE.into())
    }

    pub(super) fn outline(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        let value = self.evaluate(expr, frame)?;
        Ok(self.look(value))
    }

    pub(super) fn whole(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        let value = self.evaluate(expr, frame)?;
        Ok(if value.has_unknowns() { self.settle(&value) } else { value })
    }
}
