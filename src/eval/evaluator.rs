//! The evaluator's state, its entry points, and how it reads names and unknowns.

use super::{Company, Evaluated, Fault, Frame, Instance, Local, Puzzle, deeper, explain};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::library::Entry;
use crate::program::{Body, Definition, Expr, Figure, GlobalId, Kind, Repeated, Slot};
use crate::value::{Comparison, Failure, Outcome, Value, compare};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

#[derive(Clone, Copy)]
enum Assignment<'a> {
    Prefix(&'a [i64]),
    Partial(&'a dyn Fn(u32) -> Option<i64>),
}

/// May answer a call of a built-in from its unread arguments. The answer counts as depending on unknowns.
pub type Shortcut<'a> = dyn Fn(&Entry, &[Option<Value>]) -> Option<Evaluated> + 'a;

/// Evaluates expressions under one assignment, which must not change while the evaluator lives.
pub struct Evaluator<'a> {
    pub(super) puzzle: &'a Puzzle,
    assignment: Assignment<'a>,
    pub(super) figures: Option<&'a dyn Fn(Figure) -> Result<Value, Halt>>,
    pub(super) company: Option<&'a Company>,
    pub(super) shortcut: Option<&'a Shortcut<'a>>,
    reads: SmallVec<[u32; 64]>,
    /// Goes up whenever an unknown, or a name worked out from one, is read. If it is the same after an operand as
    /// before, the operand is constant.
    pub(super) touches: u64,
    /// The `let`s worked out so far, each with the unknowns that it read.
    lets: FxHashMap<GlobalId, (Value, Vec<u32>)>,
    pub(super) depth: usize,
    /// The fault behind a [`Failure::Abandoned`].
    pub(super) abandoned: Option<Fault>,
    #[cfg(test)]
    pub has_met_a_failure: bool,
}

impl<'a> Evaluator<'a> {
    /// Unknowns beyond the end of `codes` have no value.
    pub fn new(puzzle: &'a Puzzle, codes: &'a [i64]) -> Self {
        Self::under(puzzle, Assignment::Prefix(codes))
    }

    pub fn partial(puzzle: &'a Puzzle, code: &'a dyn Fn(u32) -> Option<i64>) -> Self {
        Self::under(puzzle, Assignment::Partial(code))
    }

    fn under(puzzle: &'a Puzzle, assignment: Assignment<'a>) -> Self {
        Self {
            puzzle,
            assignment,
            figures: None,
            company: None,
            shortcut: None,
            reads: SmallVec::new(),
            touches: 0,
            lets: FxHashMap::default(),
            depth: 0,
            abandoned: None,
            #[cfg(test)]
            has_met_a_failure: false,
        }
    }

    /// Supplies `solutions`, `best` and the like, each only when it is used.
    #[must_use]
    pub fn with_figures(mut self, figures: &'a dyn Fn(Figure) -> Result<Value, Halt>) -> Self {
        self.figures = Some(figures);
        self
    }

    /// Supplies the solutions that a `then` reasons about.
    #[must_use]
    pub fn with_company(mut self, company: &'a Company) -> Self {
        self.company = Some(company);
        self
    }

    #[must_use]
    pub fn with_shortcut(mut self, shortcut: &'a Shortcut<'a>) -> Self {
        self.shortcut = Some(shortcut);
        self
    }

    /// Every unknown read so far, in order and with repeats.
    pub fn reads(&self) -> &[u32] {
        &self.reads
    }

    pub fn holds(&mut self, instance: &Instance) -> Evaluated<bool> {
        let body = &self.puzzle.program.rules[instance.rule as usize].body;
        let mut frame = instance.frame.clone();
        let clauses = &body.clauses[instance.expanded as usize..];
        let held = match (clauses, &body.expr.kind) {
            ([], Kind::Chain(item, links)) if matches!(links[..], [(Comparison::In, _)]) => {
                self.is_member(item, &links[0].1, instance, &mut frame)
            }
            _ => self.passes(clauses, &mut frame, &mut |this, frame| this.test_in(&body.expr, frame)),
        };
        match held {
            Err(Fault::Undefined(_)) => Ok(false),
            Err(fault) => Err(self.puzzle.in_instance(fault, instance)),
            held => held,
        }
    }

    /// `item in container` as a whole rule instance, which works out a constant container only once.
    fn is_member(&mut self, item: &Expr, container: &Expr, instance: &Instance, frame: &mut Frame) -> Evaluated<bool> {
        let (start, span) = (self.touches, item.span.to(container.span));
        let item = self.whole(item, frame)?;
        let evaluated;
        let container = if let Some(Some(constant)) = instance.container.get() {
            &**constant
        } else {
            let before = self.touches;
            evaluated = self.whole(container, frame)?;
            instance.container.get_or_init(|| (self.touches == before).then(|| Box::new(evaluated.clone())));
            &evaluated
        };
        self.placed(compare(Comparison::In, &item, container), span, self.touches != start)
    }

    pub fn test(&mut self, body: &Body) -> Evaluated<bool> {
        self.test_in(&body.expr, &mut Frame::new(body.slots))
    }

    /// The value, with every unknown in it read.
    pub fn value(&mut self, body: &Body) -> Evaluated {
        self.whole(&body.expr, &mut Frame::new(body.slots))
    }

    /// The value for each pass, with every unknown in it read.
    pub fn values(&mut self, repeated: &Repeated) -> Evaluated<Vec<Value>> {
        let mut values = vec![];
        self.passes(&repeated.clauses, &mut Frame::new(repeated.slots), &mut |this, frame| {
            super::clauses::push_item(&mut values, this.whole(&repeated.expr, frame)?, repeated.expr.span)
        })?;
        Ok(values)
    }

    /// The value with every unknown in it read.
    #[inline]
    pub fn read(&mut self, value: &Value) -> Evaluated {
        match value {
            Value::Unknown(unknown) => self.read_unknown(*unknown),
            _ => value.replace_unknowns(&mut |unknown| self.read_unknown(unknown)),
        }
    }

    /// The value itself read, but not its items.
    #[inline]
    pub fn read_outline(&mut self, value: Value) -> Evaluated {
        if let Value::Unknown(unknown) = value { self.read_unknown(unknown) } else { Ok(value) }
    }

    #[inline]
    fn read_unknown(&mut self, unknown: u32) -> Evaluated {
        let code = match self.assignment {
            Assignment::Prefix(codes) => codes.get(unknown as usize).copied(),
            Assignment::Partial(code) => code(unknown),
        };
        let code = code.ok_or(Fault::Needs(unknown))?;
        self.reads.push(unknown);
        self.touches += 1;
        Ok(self.puzzle.unknowns[unknown as usize].domain.coding.decode(code))
    }

    /// Evaluates an expression and reads every unknown in its value.
    #[inline]
    pub fn whole(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        match self.evaluate(expr, frame)? {
            value if value.has_unknowns() => self.read(&value),
            value => Ok(value),
        }
    }

    /// Evaluates an expression that may not depend on unknowns.
    pub fn constant(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        self.whole(expr, frame).map_err(|fault| self.puzzle.not_constant(fault, expr.span))
    }

    /// Evaluates an expression and reads its value, but not the items of that.
    #[inline]
    pub fn outline(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        let value = self.evaluate(expr, frame)?;
        self.read_outline(value)
    }

    /// Evaluates an expression for a name to hold, and says whether that took the value of an unknown.
    pub fn local_value(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated<(Value, bool)> {
        let before = self.touches;
        let value = self.evaluate(expr, frame)?;
        Ok((value, self.touches != before))
    }

    pub(super) fn local(&mut self, slot: Slot, span: Span, frame: &mut Frame) -> Evaluated {
        match &frame.locals[slot as usize] {
            Local::Constant(value) => Ok(value.clone()),
            Local::Varying(value) => {
                self.touches += 1;
                Ok(value.clone())
            }
            Local::Barred => {
                Err(Diagnostic::error("this name depends on an unknown, so it has no meaning in other solutions")
                    .at(span)
                    .help("write its expression here instead, or name it with a `let` statement")
                    .into())
            }
            Local::Empty => {
                let owner = frame.owner.clone();
                let deferred = owner.as_ref().and_then(|owner| owner.deferred(slot));
                let expr = deferred.ok_or_else(|| Diagnostic::error("this name has no value yet").at(span))?;
                let (value, varies) = deeper(|| self.local_value(expr, frame))?;
                frame.locals[slot as usize] = Local::new(value.clone(), varies);
                Ok(value)
            }
        }
    }

    pub(super) fn global(&mut self, global: GlobalId, span: Span) -> Evaluated {
        if let Some(value) = self.puzzle.constant(global) {
            return Ok(value.clone());
        }
        if let Some((value, reads)) = self.lets.get(&global) {
            self.touches += 1;
            self.reads.extend_from_slice(reads);
            return Ok(value.clone());
        }
        let Definition::Let(body) = &self.puzzle.program.globals[global as usize].definition else {
            return Err(Diagnostic::error("this name has no value yet").at(span).into());
        };
        let first_read = self.reads.len();
        let value = deeper(|| self.evaluate(&body.expr, &mut Frame::new(body.slots)))?;
        let mut reads = self.reads[first_read..].to_vec();
        reads.sort_unstable();
        reads.dedup();
        self.lets.insert(global, (value.clone(), reads));
        Ok(value)
    }

    /// Gives a failure its place. `varies` says whether the operands that caused it depend on unknowns.
    #[inline]
    pub(super) fn placed<T>(&mut self, outcome: Outcome<T>, span: Span, varies: bool) -> Evaluated<T> {
        outcome.map_err(|failure| self.fault(failure, span, varies))
    }

    #[cold]
    fn fault(&mut self, failure: Failure, span: Span, varies: bool) -> Fault {
        #[cfg(test)]
        {
            self.has_met_a_failure = true;
        }
        match failure {
            Failure::Undefined(message) if varies => Fault::Undefined(explain(message, span)),
            Failure::Undefined(message) | Failure::Mistake(message) => explain(message, span).into(),
            Failure::Abandoned => self
                .abandoned
                .take()
                .unwrap_or_else(|| Diagnostic::error("this could not be worked out").at(span).into()),
        }
    }
}
