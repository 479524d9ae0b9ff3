//! The evaluator's state, its entry points, and how it reads names and unknowns.

use super::company::Membership;
use super::fault::as_test;
use super::keep::{Keeping, Memo};
use super::machine::{Patience, Task};
use super::{
    Company, Composite, Evaluated, Fault, Figures, Frame, Instance, Interpreter, Local, Parts, Puzzle, deeper, explain,
    parts_of,
};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Body, Clause, Definition, Expr, GlobalId, Repeated, Slot};
use crate::value::{self, Coding, Failure, Map, Outcome, Value};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::cell::Cell;

/// Repeats are dropped from the list of reads when it is this much longer than two for each unknown.
const SPARE_READS: usize = 1 << 16;

#[derive(Clone, Copy)]
enum Assignment<'a> {
    Prefix(&'a [i64]),
    Partial(&'a dyn Fn(u32) -> Option<i64>),
    /// With a bit for each unknown that has a value.
    Chosen(&'a [Cell<i64>], u64),
}

/// Evaluates expressions under one assignment, which must not change unless the evaluator [forgets](Self::forget) it.
pub struct Evaluator<'a> {
    pub(super) puzzle: &'a Puzzle,
    assignment: Assignment<'a>,
    pub(super) figures: Option<&'a dyn Figures>,
    pub(super) company: Option<&'a Company>,
    pub(super) membership: Option<Membership>,
    reads: SmallVec<[u32; 64]>,
    /// In their place, if the values are [chosen](Self::chosen): a bit for each.
    pub chosen_reads: u64,
    /// Goes up whenever an unknown, or a name worked out from one, is read. If it is the same after an operand as
    /// before, the operand is constant.
    pub(super) touches: u64,
    /// The `let`s worked out so far.
    pub(super) lets: FxHashMap<GlobalId, Value>,
    pub(super) keeping: Keeping,
    pub(super) memo: Memo,
    pub(super) depth: usize,
    pub(super) patience: Patience,
    /// Whether compiled code is waiting for this evaluation.
    pub(super) is_under_a_machine: bool,
    /// The fault behind a [`Failure::Abandoned`].
    pub(super) abandoned: Option<Fault>,
    /// If this is a list, the two sides of each comparison that is false are added to it, and nothing is compiled.
    pub mismatches: Option<Vec<(Value, Value)>>,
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

    /// For a puzzle with at most 64 unknowns. `known` has a bit for each that has a value.
    #[inline]
    pub fn chosen(puzzle: &'a Puzzle, codes: &'a [Cell<i64>], known: u64) -> Self {
        Self::under(puzzle, Assignment::Chosen(codes, known))
    }

    /// Drops what it has worked out from the values of unknowns.
    #[inline]
    pub fn forget(&mut self) {
        self.reads.clear();
        if !self.lets.is_empty() || self.memo.is_used() {
            (self.lets, self.memo, self.patience) = <_>::default();
        }
    }

    #[inline]
    fn under(puzzle: &'a Puzzle, assignment: Assignment<'a>) -> Self {
        Self {
            puzzle,
            assignment,
            figures: None,
            company: None,
            membership: None,
            reads: SmallVec::new(),
            chosen_reads: 0,
            touches: 0,
            lets: FxHashMap::default(),
            keeping: Keeping::Nothing,
            memo: Memo::default(),
            depth: 0,
            patience: Patience::default(),
            is_under_a_machine: false,
            abandoned: None,
            mismatches: None,
            #[cfg(test)]
            has_met_a_failure: false,
        }
    }

    /// Supplies `solutions`, `best` and the like.
    #[must_use]
    pub fn with_figures(mut self, figures: &'a dyn Figures) -> Self {
        self.figures = Some(figures);
        self
    }

    /// Supplies the solutions that a `then` reasons about, which need not include this one.
    #[cfg(test)]
    #[must_use]
    pub fn with_company(mut self, company: &'a Company) -> Self {
        self.company = Some(company);
        self
    }

    /// Every unknown read so far, in any order and maybe with repeats.
    pub fn reads(&self) -> &[u32] {
        &self.reads
    }

    pub fn holds(&mut self, instance: &Instance) -> Evaluated<bool> {
        let (clauses, expr) = self.puzzle.task_of(instance).split();
        let test = |this: &mut Self| this.holds_in_every_pass(clauses, expr, &instance.frame);
        let held = if clauses.is_empty() { self.keeping_in(instance, test) } else { test(self) };
        held.map_err(|fault| self.puzzle.in_instance(fault, instance))
    }

    fn holds_in_every_pass(&mut self, clauses: &[Clause], expr: &Expr, frame: &Frame) -> Evaluated<bool> {
        let (task, _busy) = (Task::Test(clauses, expr), self.puzzle.activity.on(expr.span));
        let truth = self.compiled(task, frame, clauses.is_empty()).unwrap_or_else(|| self.walk(task, frame));
        truth.map(|truth| matches!(truth, Value::Bool(true)))
    }

    /// Does a task with the tree walker, which still hands its loops and calls to compiled code.
    pub fn walk(&mut self, task: Task, frame: &Frame) -> Evaluated {
        let frame = &mut frame.clone();
        match task {
            Task::Value(expr) => self.evaluate(expr, frame),
            Task::Test(clauses, expr) => {
                as_test(self.passes(clauses, frame, &mut |this, frame| this.test_in(expr, frame)).map(Value::Bool))
            }
        }
    }

    pub(super) fn is_partial(&self) -> bool {
        !matches!(self.assignment, Assignment::Prefix(_))
    }

    pub fn test(&mut self, body: &Body) -> Evaluated<bool> {
        self.holds_in_every_pass(&[], &body.expr, &Frame::new(body.slots))
    }

    /// The value, with every unknown in it read.
    pub fn value(&mut self, body: &Body) -> Evaluated {
        let (frame, _busy) = (&mut Frame::new(body.slots), self.puzzle.activity.on(body.expr.span));
        let value =
            self.compiled(Task::Value(&body.expr), frame, true).unwrap_or_else(|| self.evaluate(&body.expr, frame))?;
        self.read(&value)
    }

    /// The same, for an expression from outside the program.
    pub fn foreign_value(&mut self, body: &Body) -> Evaluated {
        let frame = &mut Frame::new(body.slots);
        let value =
            self.compiled_once(Task::Value(&body.expr), frame).unwrap_or_else(|| self.evaluate(&body.expr, frame))?;
        self.read(&value)
    }

    /// The value for each pass, with every unknown in it read.
    pub fn values(&mut self, repeated: &Repeated) -> Evaluated<Vec<Value>> {
        let (mut values, _busy) = (vec![], self.puzzle.activity.on(repeated.expr.span));
        self.passes(&repeated.clauses, &mut Frame::new(repeated.slots), &mut |this, frame| {
            super::interpreter::push_item(&mut values, this.whole(&repeated.expr, frame)?, repeated.expr.span)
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
        let Value::Unknown(unknown) = value else { return Ok(value) };
        match self.puzzle.composite(unknown).and_then(|composite| composite.items.clone()) {
            Some(items) => self.read_code(unknown).map(|_| Value::List(items)).ok_or(Fault::Needs(unknown)),
            None => self.read_unknown(unknown),
        }
    }

    #[inline]
    pub(super) fn read_unknown(&mut self, unknown: u32) -> Evaluated {
        let code = self.read_code(unknown).ok_or(Fault::Needs(unknown))?;
        match self.puzzle.composite(unknown) {
            Some(composite) => self.read_composite(composite),
            None => Ok(self.puzzle.unknowns[unknown as usize].domain.coding.decode(code)),
        }
    }

    /// It is undefined if the parts spell nothing, which no solution's do.
    #[inline(never)]
    fn read_composite(&mut self, Composite { layout, parts, .. }: &Composite) -> Evaluated {
        if let Assignment::Prefix(codes) = self.assignment
            && let Some(own) = codes.get(parts.start as usize..parts.end as usize).filter(|_| layout.is_cover())
            && let Some(list) = layout.read_all(own)
        {
            self.reads.extend(parts.clone());
            self.tidy_reads();
            return Ok(list);
        }
        let mut needed = None;
        let list = layout.read(&mut |part| {
            let part = parts.start + part as u32;
            self.read_code(part).or_else(|| needed.replace(part).and(None))
        });
        #[cfg(test)]
        {
            self.has_met_a_failure |= list.is_none() && needed.is_none();
        }
        let misspelt = || Fault::Undefined(Diagnostic::error("this is not in its domain"));
        list.ok_or_else(|| needed.map_or_else(misspelt, Fault::Needs))
    }

    /// Reads an unknown only if it has a value, and that is its own code.
    #[inline(always)]
    pub(super) fn read_integer(&mut self, unknown: u32) -> Option<i64> {
        let is_integer = matches!(self.puzzle.unknowns.get(unknown as usize)?.domain.coding, Coding::Integer);
        if is_integer { self.read_code(unknown) } else { None }
    }

    /// Reads an unknown only if it has a value, and that is a truth.
    #[inline(always)]
    pub(super) fn read_truth(&mut self, unknown: u32) -> Option<bool> {
        let is_truth = matches!(self.puzzle.unknowns.get(unknown as usize)?.domain.coding, Coding::Truth);
        if is_truth { self.read_code(unknown).map(|code| code != 0) } else { None }
    }

    #[inline(always)]
    fn read_code(&mut self, unknown: u32) -> Option<i64> {
        let code = match self.assignment {
            Assignment::Chosen(codes, known) => {
                let bit = known & 1_u64.wrapping_shl(unknown);
                self.chosen_reads |= bit;
                codes.get(unknown as usize).filter(|_| bit != 0)?.get()
            }
            Assignment::Prefix(codes) => self.noting(unknown, *codes.get(unknown as usize)?),
            Assignment::Partial(code) => self.noting(unknown, code(unknown)?),
        };
        self.touches += 1;
        Some(code)
    }

    #[inline(never)]
    fn noting(&mut self, unknown: u32, code: i64) -> i64 {
        self.reads.push(unknown);
        if self.reads.len() > SPARE_READS {
            self.tidy_reads();
        }
        code
    }

    #[cold]
    fn tidy_reads(&mut self) {
        if self.reads.len() > SPARE_READS + 2 * self.puzzle.unknowns.len() {
            self.reads.sort_unstable();
            self.reads.dedup();
        }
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

    #[inline]
    pub(super) fn local(&mut self, slot: Slot, span: Span, frame: &mut Frame) -> Evaluated {
        match &frame.locals[slot as usize] {
            Local::Constant(value) => Ok(value.clone()),
            Local::Varying(value) => {
                self.touches += 1;
                Ok(value.clone())
            }
            Local::Empty | Local::Barred => self.unbound_local(slot, span, frame),
        }
    }

    #[inline(never)]
    fn unbound_local(&mut self, slot: Slot, span: Span, frame: &mut Frame) -> Evaluated {
        if let Local::Barred = frame.locals[slot as usize] {
            let mistake = Diagnostic::error("this name depends on an unknown, so it has no meaning in other solutions");
            return Err(mistake
                .at(span)
                .help("write its expression here instead, or name it with a `let` statement")
                .into());
        }
        let owner = frame.owner.clone();
        let deferred = owner.as_ref().and_then(|owner| owner.deferred(slot));
        let expr = deferred.ok_or_else(|| Diagnostic::error("this name has no value yet").at(span))?;
        let (value, varies) = deeper(|| self.local_value(expr, frame))?;
        frame.locals[slot as usize] = Local::new(value.clone(), varies);
        Ok(value)
    }

    #[inline(never)]
    pub(super) fn global(&mut self, global: GlobalId, span: Span) -> Evaluated {
        if let Some(value) = self.puzzle.constant(global) {
            return Ok(value.clone());
        }
        if let Some(value) = self.lets.get(&global) {
            self.touches += 1;
            return Ok(value.clone());
        }
        let Definition::Let(body) = &self.puzzle.program.globals[global as usize].definition else {
            return Err(Diagnostic::error("this name has no value yet").at(span).into());
        };
        let value = deeper(|| self.evaluate(&body.expr, &mut Frame::new(body.slots)))?;
        self.lets.insert(global, value.clone());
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

impl<'a> Interpreter<'a> for Evaluator<'a> {
    #[inline]
    fn puzzle(&self) -> &'a Puzzle {
        self.puzzle
    }

    #[inline]
    fn touches(&self) -> u64 {
        self.touches
    }

    #[inline]
    fn evaluate(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        self.evaluate(expr, frame)
    }

    #[inline]
    fn whole(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        self.whole(expr, frame)
    }

    #[inline]
    fn read_outline(&mut self, value: Value) -> Evaluated {
        self.read_outline(value)
    }

    fn parts(&mut self, whole: &Value, count: usize, span: Span, varies: bool) -> Evaluated<Parts> {
        self.placed(parts_of(whole, count), span, varies)
    }

    fn map_from(&mut self, pairs: Vec<(Value, Value)>, source: &Value, span: Span, before: u64) -> Evaluated {
        let board = if let Value::Board(board) = source { Some(board) } else { None };
        self.placed(Map::from_pairs(pairs, board), span, self.touches != before).map(Value::from)
    }

    fn may_be_a_map(&self, value: &Value) -> bool {
        matches!(value, Value::Map(_))
    }

    #[inline]
    fn lookup(&mut self, container: &Value, keys: &[Value], span: Span, before: u64) -> Evaluated {
        self.placed(value::lookup(container, keys), span, self.touches != before)
    }

    fn chosen(&mut self, position: &Value, items: &[&Expr], frame: &mut Frame) -> Evaluated {
        if let Value::Int(position) = position {
            return self.evaluate(items[*position as usize], frame);
        }
        position.iter().map(|position| self.chosen(&position, items, frame)).collect::<Evaluated<_>>().map(Value::List)
    }
}
