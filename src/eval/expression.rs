//! Operators and literals.

use super::streams::{first_pass, generator};
use super::{Callable, Evaluated, Evaluator, Fault, Frame, Interpreter, Task, not_a_truth};
use crate::diagnostic::Span;
use crate::library::{Arity, Callback, Entry};
use crate::program::{Connective, Expr, Kind, Lambda, Piece};
use crate::value::{self, Comparison, Operator, Value};
use std::sync::Arc;

impl Evaluator<'_> {
    /// The value may be, or hold, unknowns that have not been read.
    #[inline]
    pub fn evaluate(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        self.puzzle.word(expr, frame).map_or_else(|| self.dispatch(expr, frame), |integer| Ok(Value::Int(integer)))
    }

    /// Every arm that does more than copy is a call that is not inlined, so that this needs next to no stack frame.
    fn dispatch(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        let span = expr.span;
        match &expr.kind {
            Kind::Constant(value) => Ok(value.clone()),
            Kind::Local(slot) => self.local(*slot, span, frame),
            Kind::Global(global) => self.global(*global, span),
            Kind::Builtin(entry) => self.builtin(entry, span),
            Kind::Figure(figure) => self.figure(*figure, span),
            Kind::Across(across) => self.across(across, span, frame),
            Kind::Text(pieces) => self.text(pieces, span, frame),
            Kind::Tuple(items) => self.each(Value::Tuple, items, span, frame),
            Kind::List(items) => self.kept_or(expr, |this| this.each(Value::List, items, span, frame)),
            Kind::Map(entries) => self.kept_or(expr, |this| this.map(entries, span, frame)),
            Kind::ListOf(clauses, item) => self.looping(expr, frame, &|this, frame| this.list_of(clauses, item, frame)),
            Kind::MapOf(clauses, entry) => {
                self.looping(expr, frame, &|this, frame| this.map_of(clauses, entry, span, frame))
            }
            Kind::Quantified(quantifier, clauses, body) => {
                self.looping(expr, frame, &|this, frame| this.quantified(*quantifier, clauses, body, frame))
            }
            Kind::Range { first, last, step } => self.range([first, last], step.as_deref(), span, frame),
            Kind::Negate(operand) => self.negation(operand, span, frame),
            Kind::Operation(first, rest) => self.operation(first, rest, frame),
            Kind::Chain(..) | Kind::Logic(..) | Kind::Not(_) => self.test_in(expr, frame).map(Value::Bool),
            Kind::If(parts) => self.branch(parts, frame),
            Kind::Index(container, keys) => self.index(container, keys, span, frame),
            Kind::Part { whole, index, count } => self.part(whole, *index, *count, span, frame),
            Kind::CallBuiltin(entry, arguments) if loops(entry, arguments) => {
                self.looping(expr, frame, &|this, frame| this.call_builtin(entry, arguments, span, frame))
            }
            Kind::CallBuiltin(entry, arguments) => {
                self.kept_or(expr, |this| this.call_builtin(entry, arguments, span, frame))
            }
            Kind::Call { function, arguments, named } => {
                self.kept_or(expr, |this| this.call_expression(function, arguments, named, span, frame))
            }
            Kind::Lambda(lambda) => Ok(closure(lambda, frame)),
            Kind::Reason { kind, view, fact } => self.reason(*kind, view, fact.as_deref(), span, frame),
        }
    }

    /// An expression that loops: its kept value, or that of compiled code, or else what `walk` makes of it.
    #[inline(never)]
    fn looping(
        &mut self,
        expr: &Expr,
        frame: &mut Frame,
        walk: &dyn Fn(&mut Self, &mut Frame) -> Evaluated,
    ) -> Evaluated {
        self.kept_or(expr, |this| this.compiled(Task::Value(expr), frame, false).unwrap_or_else(|| walk(this, frame)))
    }

    /// Evaluates an expression that stands where a truth is required.
    pub fn test_in(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated<bool> {
        self.puzzle.word_test(expr, frame).map_or_else(|| self.any_test(expr, frame), Ok)
    }

    #[inline(never)]
    fn any_test(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated<bool> {
        let truth = match &expr.kind {
            Kind::Chain(first, rest) => self.chain(first, rest, frame),
            Kind::Logic(connective, operands) => self.logic(*connective, operands, frame),
            Kind::Not(operand) => self.test_in(operand, frame).map(|truth| !truth),
            _ => match self.outline(expr, frame) {
                Ok(Value::Bool(truth)) => return Ok(truth),
                Ok(other) => Err(not_a_truth(other.kind_name(), expr.span).into()),
                Err(fault) => Err(fault),
            },
        };
        if let Err(Fault::Undefined(_)) = truth { Ok(false) } else { truth }
    }

    #[inline(never)]
    fn builtin(&mut self, entry: &'static Entry, span: Span) -> Evaluated {
        if entry.arity == Arity::Constant {
            return self.run_builtin(entry, &mut [], span, self.touches);
        }
        Ok(Callable::Builtin(entry).into())
    }

    #[inline(never)]
    fn text(&mut self, pieces: &[Piece], span: Span, frame: &mut Frame) -> Evaluated {
        let mut text = String::new();
        for piece in pieces {
            let (before, hole) = (self.touches, piece.hole());
            let value = hole.map(|hole| self.whole(hole, frame)).transpose()?;
            let written = piece.write(value.as_ref(), &mut text);
            self.placed(written, hole.map_or(span, |hole| hole.span), self.touches != before)?;
        }
        Ok(text.into())
    }

    #[inline(never)]
    fn negation(&mut self, operand: &Expr, span: Span, frame: &mut Frame) -> Evaluated {
        let before = self.touches;
        let operand = self.whole(operand, frame)?;
        self.placed(value::negate(&operand), span, self.touches != before)
    }

    #[inline(never)]
    fn branch(&mut self, [condition, yes, no]: &[Expr; 3], frame: &mut Frame) -> Evaluated {
        let branch = if self.test_in(condition, frame)? { yes } else { no };
        self.evaluate(branch, frame)
    }

    #[inline(never)]
    fn range(&mut self, ends: [&Expr; 2], step: Option<&Expr>, span: Span, frame: &mut Frame) -> Evaluated {
        let before = self.touches;
        let (first, last) = (self.whole(ends[0], frame)?, self.whole(ends[1], frame)?);
        let step = step.map(|step| self.whole(step, frame)).transpose()?;
        self.placed(value::range(&first, &last, step.as_ref()), span, self.touches != before)
    }

    #[inline(never)]
    fn operation(&mut self, first: &Expr, rest: &[(Operator, Expr)], frame: &mut Frame) -> Evaluated {
        let start = self.touches;
        let mut left = self.outline(first, frame)?;
        for (operator, operand) in rest {
            let joins = *operator == Operator::Join;
            if !joins && left.has_unknowns() {
                left = self.read(&left)?;
            }
            let before_right = self.touches;
            let right = if joins { self.outline(operand, frame)? } else { self.whole(operand, frame)? };
            left = match value::operate(*operator, &left, &right) {
                Ok(large @ (Value::Big(_) | Value::Fraction(_))) => self.puzzle.stop.check().map(|()| large)?,
                Ok(result) => result,
                failure => {
                    let since = if operator.divides() && right == Value::Int(0) { before_right } else { start };
                    return self.placed(failure, first.span.to(operand.span), self.touches != since);
                }
            };
        }
        Ok(left)
    }

    fn chain(&mut self, first: &Expr, rest: &[(Comparison, Expr)], frame: &mut Frame) -> Evaluated<bool> {
        let start = self.touches;
        let (mut left, mut left_source) = (self.evaluate(first, frame)?, first);
        let mut left_side = self.read_side(&mut left, start)?;
        for (place, (comparison, operand)) in rest.iter().enumerate() {
            let before = self.touches;
            let mut right = self.evaluate(operand, frame)?;
            let right_side = self.read_side(&mut right, before)?;
            let span = || left_source.span.to(operand.span);
            if left.kind() != right.kind() {
                self.puzzle.check_kinds(*comparison, [(left_side, &left), (right_side, &right)], span())?;
            }
            if let Err(failure) = value::check_rounding(*comparison, &left, &right)
                && (left_side != Side::Constant || right_side != Side::Constant)
            {
                return self.placed(Err(failure), span(), true);
            }
            match value::compare(*comparison, &left, &right) {
                Ok(true) if place + 1 < rest.len() => (left, left_side, left_source) = (right, right_side, operand),
                Ok(truth) => {
                    if let (false, Some(mismatches)) = (truth, &mut self.mismatches) {
                        mismatches.push((left, right));
                    }
                    return Ok(truth);
                }
                failure => return self.placed(failure, span(), self.touches != start),
            }
        }
        Ok(true)
    }

    /// Reads one side of a comparison. `before` is what `touches` was before it was evaluated.
    #[inline]
    fn read_side(&mut self, value: &mut Value, before: u64) -> Evaluated<Side> {
        let side = match *value {
            _ if self.touches != before => Side::Other,
            Value::Unknown(unknown) => Side::Unknown(unknown),
            _ => Side::Constant,
        };
        if !value.has_unknowns() {
            return Ok(side);
        }
        *value = self.read(value)?;
        Ok(if side == Side::Constant { Side::Other } else { side })
    }

    fn logic(&mut self, connective: Connective, operands: &[Expr], frame: &mut Frame) -> Evaluated<bool> {
        let mut so_far = false;
        for (place, operand) in operands.iter().enumerate() {
            let truth = self.test_in(operand, frame)?;
            so_far = match connective {
                Connective::And if !truth => return Ok(false),
                Connective::Or if truth => return Ok(true),
                Connective::Implies if !truth && place + 1 < operands.len() => return Ok(true),
                Connective::Xor => so_far != truth,
                Connective::Iff if place > 0 => so_far == truth,
                _ => truth,
            };
        }
        Ok(so_far)
    }
}

/// Whether a call of a built-in folds a generator, or is likely to call a function on each item.
fn loops(entry: &Entry, arguments: &[Option<Expr>]) -> bool {
    let is_function =
        |expr: &Expr| entry.callback != Callback::Count || !matches!(expr.kind, Kind::Constant(_) | Kind::Local(_));
    entry.callback != Callback::None && arguments[1].as_ref().is_some_and(is_function)
        || generator(entry, arguments).or(first_pass(entry, arguments)).is_some()
}

/// What one side of a comparison is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Constant,
    /// An unknown, and nothing more.
    Unknown(u32),
    Other,
}

#[inline(never)]
pub fn closure(lambda: &Arc<Lambda>, frame: &Frame) -> Value {
    Callable::Closure(lambda.clone(), frame.clone()).into()
}
