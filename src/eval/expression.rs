//! Operators and literals.

use super::{Callable, Evaluated, Evaluator, Fault, Frame, Local, not_a_truth, parts_of};
use crate::diagnostic::{Diagnostic, Span};
use crate::library::Arity;
use crate::program::{Connective, Expr, Kind, Piece};
use crate::value::{self, Comparison, Operator, Value};

/// Turns an undefined operation into `false`, as every test does.
pub(super) fn as_test(outcome: Evaluated) -> Evaluated {
    if let Err(Fault::Undefined(_)) = outcome { Ok(Value::Bool(false)) } else { outcome }
}

impl Evaluator<'_> {
    /// The value may be, or hold, unknowns that have not been read.
    #[inline]
    pub fn evaluate(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        // Most expressions are these, and they are spared the large stack frame of the general case.
        match &expr.kind {
            Kind::Constant(Value::Int(integer)) => Ok(Value::Int(*integer)),
            Kind::Local(slot) => match &frame.locals[*slot as usize] {
                Local::Constant(Value::Int(integer)) => Ok(Value::Int(*integer)),
                Local::Constant(value) => Ok(value.clone()),
                _ => self.local(*slot, expr.span, frame),
            },
            Kind::Index(container, keys) => self.index(container, keys, expr.span, frame),
            Kind::Operation(first, rest) => self.operation(first, rest, frame),
            Kind::CallBuiltin(entry, arguments) => self.call_builtin(entry, arguments, expr.span, frame),
            _ => self.evaluate_any(expr, frame),
        }
    }

    fn evaluate_any(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        let (span, before) = (expr.span, self.touches);
        match &expr.kind {
            Kind::Constant(value) => Ok(value.clone()),
            Kind::Local(slot) => self.local(*slot, span, frame),
            Kind::Global(global) => self.global(*global, span),
            Kind::Builtin(entry) if entry.arity == Arity::Constant => self.run_builtin(entry, &mut [], span, before),
            Kind::Builtin(entry) => Ok(Callable::Builtin(entry).into()),
            Kind::Figure(figure) => match self.figures {
                Some(figures) => Ok(figures(*figure).map_err(|halt| placed_if_bare(halt.into(), span))?),
                None => Err(Diagnostic::error("this is known only after solving").at(span).into()),
            },
            Kind::Text(pieces) => self.text(pieces, span, frame),
            Kind::Tuple(items) => Ok(Value::Tuple(self.each(items, frame)?.into())),
            Kind::List(items) => Ok(Value::List(self.each(items, frame)?.into())),
            Kind::Map(entries) => self.map(entries, span, frame),
            Kind::ListOf(clauses, item) => self.list_of(clauses, item, frame),
            Kind::MapOf(clauses, entry) => self.map_of(clauses, entry, span, frame),
            Kind::Quantified(quantifier, clauses, body) => self.quantified(*quantifier, clauses, body, frame),
            Kind::Range { first, last, step } => self.range([first, last], step.as_deref(), span, frame),
            Kind::Negate(operand) => {
                let operand = self.whole(operand, frame)?;
                self.placed(value::negate(&operand), span, self.touches != before)
            }
            Kind::Operation(first, rest) => self.operation(first, rest, frame),
            Kind::Chain(..) | Kind::Logic(..) => self.test_in(expr, frame).map(Value::Bool),
            Kind::Not(operand) => Ok(Value::Bool(!self.test_in(operand, frame)?)),
            Kind::If(parts) => {
                let branch = if self.test_in(&parts[0], frame)? { &parts[1] } else { &parts[2] };
                self.evaluate(branch, frame)
            }
            Kind::Index(container, keys) => self.index(container, keys, span, frame),
            Kind::Part { whole, index, count } => {
                let whole = self.outline(whole, frame)?;
                let parts = self.placed(parts_of(&whole, *count as usize), span, self.touches != before)?;
                Ok(parts[*index as usize].clone())
            }
            Kind::CallBuiltin(entry, arguments) => self.call_builtin(entry, arguments, span, frame),
            Kind::Call { function, arguments, named } => self.call_expression(function, arguments, named, span, frame),
            Kind::Lambda(lambda) => Ok(Callable::Closure(lambda.clone(), frame.clone()).into()),
            Kind::Reason { kind, view, fact } => self.reason(*kind, view, fact.as_deref(), span, frame),
        }
    }

    /// Evaluates an expression that stands where a truth is required.
    pub fn test_in(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated<bool> {
        let truth = match &expr.kind {
            Kind::Chain(first, rest) => self.chain(first, rest, frame),
            Kind::Logic(connective, operands) => self.logic(*connective, operands, frame),
            _ => match self.outline(expr, frame) {
                Ok(Value::Bool(truth)) => return Ok(truth),
                Ok(other) => Err(not_a_truth(other.kind_name(), expr.span).into()),
                Err(fault) => Err(fault),
            },
        };
        if let Err(Fault::Undefined(_)) = truth { Ok(false) } else { truth }
    }

    fn each(&mut self, items: &[Expr], frame: &mut Frame) -> Evaluated<Vec<Value>> {
        items.iter().map(|item| self.evaluate(item, frame)).collect()
    }

    fn text(&mut self, pieces: &[Piece], span: Span, frame: &mut Frame) -> Evaluated {
        let mut text = String::new();
        for piece in pieces {
            match piece {
                Piece::Literal(literal) => text.push_str(literal),
                Piece::Hole(hole, format) => {
                    let before = self.touches;
                    let value = self.whole(hole, frame)?;
                    let written = match format {
                        Some(format) => format.apply(&value).map(|piece| text.push_str(&piece)),
                        None => value.print_to(&mut text),
                    };
                    self.placed(written, hole.span, self.touches != before)?;
                }
            }
            self.placed(value::check_text_bytes(text.len()), span, false)?;
        }
        Ok(text.as_str().into())
    }

    fn range(&mut self, ends: [&Expr; 2], step: Option<&Expr>, span: Span, frame: &mut Frame) -> Evaluated {
        let before = self.touches;
        let (first, last) = (self.whole(ends[0], frame)?, self.whole(ends[1], frame)?);
        let step = step.map(|step| self.whole(step, frame)).transpose()?;
        self.placed(value::range(&first, &last, step.as_ref()), span, self.touches != before)
    }

    #[inline]
    fn operation(&mut self, first: &Expr, rest: &[(Operator, Expr)], frame: &mut Frame) -> Evaluated {
        let word = |expr: &Expr| match &expr.kind {
            Kind::Constant(Value::Int(integer)) => Some(*integer),
            Kind::Local(slot) => {
                if let Local::Constant(Value::Int(integer)) = frame.locals[*slot as usize] {
                    Some(integer)
                } else {
                    None
                }
            }
            _ => None,
        };
        let on_words =
            |left| rest.iter().try_fold(left, |left, (operator, right)| operator.on_words(left, word(right)?));
        word(first)
            .and_then(on_words)
            .map_or_else(|| self.any_operation(first, rest, frame), |result| Ok(Value::Int(result)))
    }

    #[inline(never)]
    fn any_operation(&mut self, first: &Expr, rest: &[(Operator, Expr)], frame: &mut Frame) -> Evaluated {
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
        let mut left = self.comparand(first, frame)?;
        for (comparison, operand) in rest {
            let right = self.comparand(operand, frame)?;
            let span = left.span.to(operand.span);
            if matches!(comparison, Comparison::Equal | Comparison::NotEqual) {
                for (one, other) in [(&left, &right), (&right, &left)] {
                    if let (Some(unknown), true) = (one.unknown, other.constant)
                        && one.value.kind() != other.value.kind()
                    {
                        self.puzzle.check_kind(unknown, &other.value, span)?;
                    }
                }
            }
            if !self.placed(value::compare(*comparison, &left.value, &right.value), span, self.touches != start)? {
                return Ok(false);
            }
            left = right;
        }
        Ok(true)
    }

    #[inline]
    fn comparand(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated<Comparand> {
        let before = self.touches;
        let value = self.evaluate(expr, frame)?;
        let unknown =
            if let (Value::Unknown(unknown), true) = (&value, self.touches == before) { Some(*unknown) } else { None };
        let value = if value.has_unknowns() { self.read(&value)? } else { value };
        Ok(Comparand { value, unknown, constant: self.touches == before, span: expr.span })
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

/// One side of a comparison.
struct Comparand {
    value: Value,
    /// The unknown that it is, if it is nothing more.
    unknown: Option<u32>,
    constant: bool,
    span: Span,
}

impl Operator {
    pub fn divides(self) -> bool {
        matches!(self, Self::Divide | Self::FloorDivide | Self::Remainder)
    }
}

fn placed_if_bare(mut fault: Fault, span: Span) -> Fault {
    if let Some(diagnostic) = fault.diagnostic()
        && diagnostic.0.labels.is_empty()
    {
        diagnostic.0.labels.push((span, String::new()));
    }
    fault
}
