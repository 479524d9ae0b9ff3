//! Evaluating with the unknowns left open, as far as that gives polynomials.
//!
//! A [`Value::Unknown`] beyond the puzzle's own is a *symbol*: a ratio of polynomials, or [`UNREAD`]. Any other result
//! that is an integer gets a new atom, with *definitions* that some value of it meets whatever the unknowns are.

use super::interval::Interval;
use super::narrowing::{Fact, Narrower};
use super::parts::Parts;
use super::polynomial::{Atom, Polynomial};
use super::ratio::Ratio;
use crate::compile::symbolic::Symbolic;
use crate::compile::term::Terms;
use crate::eval::{Callable, Evaluator, Frame, Interpreter, Local, Puzzle, deeper};
use crate::int_set::IntSet;
use crate::program::{Clause, Definition, Expr, GlobalId, Kind, Quantifier};
use crate::value::{Operator, Value};
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A value of which nothing is known.
pub const UNREAD: Value = Value::Unknown(u32::MAX);

/// The expressions and passes that are looked into for one statement, and the compiler's looks at one expression.
pub const MOST_STEPS: usize = 100_000;
const STEPS_OF_A_DEFINITION: usize = 30;

pub struct Reader<'p> {
    pub puzzle: &'p Puzzle,
    /// It finds the range of what is no polynomial, if that reads only bounded unknowns.
    compiler: Symbolic<'p>,
    unbounded: Vec<u32>,
    pub atoms: FxHashMap<u32, Atom>,
    pub ranges: Vec<Interval>,
    pub definitions: Vec<Fact>,
    /// With these, what is no polynomial is noted for evaluation, and the compiler is not asked.
    pub parts: Option<Parts>,
    pub symbols: Vec<Ratio>,
    lets: FxHashMap<GlobalId, Value>,
    /// The addresses of the functions that are being called.
    calls: Vec<usize>,
    /// Goes up whenever something may be undefined.
    pub doubts: u64,
    pub steps_left: usize,
}

/// Takes a pass, and whether it is sure to be made.
type Pass<'f, 'p> = dyn FnMut(&mut Reader<'p>, &mut Frame, bool) -> Option<()> + 'f;

impl<'p> Reader<'p> {
    /// The endless unknowns are its first atoms.
    pub fn new(puzzle: &'p Puzzle, mut domains: Vec<IntSet>, endless: &[u32], ranges: &[Interval]) -> Self {
        let mut unbounded = vec![];
        for (&unknown, Interval { min, max }) in endless.iter().zip(ranges) {
            match [min, max].map(|end| end.finite()?.to_i64()) {
                [Some(min), Some(max)] => domains[unknown as usize] = IntSet::range(min, max),
                _ => unbounded.push(unknown),
            }
        }
        Self {
            puzzle,
            compiler: Symbolic::new(puzzle, Terms::new(puzzle, &domains)),
            unbounded,
            atoms: endless.iter().copied().zip(0..).collect(),
            ranges: ranges.to_vec(),
            definitions: vec![],
            parts: None,
            symbols: vec![],
            lets: FxHashMap::default(),
            calls: vec![],
            doubts: 0,
            steps_left: 0,
        }
    }

    pub fn finish(self) -> (Vec<Fact>, Vec<Interval>) {
        (self.definitions, self.ranges)
    }

    pub fn new_atom(&mut self, range: Interval) -> Polynomial {
        self.ranges.push(range);
        Polynomial::atom(self.ranges.len() - 1)
    }

    pub fn define(&mut self, facts: Vec<Fact>) {
        self.charge(STEPS_OF_A_DEFINITION);
        let mut narrower = Narrower::new(&facts, &self.puzzle.stop);
        self.ranges = narrower.supposing(&facts, &self.ranges).unwrap_or_else(|| std::mem::take(&mut self.ranges));
        self.definitions.extend(facts);
    }

    /// Counts work on polynomials, which matters only beside the few steps that a reading for loops has.
    pub fn charge(&mut self, steps: usize) {
        if self.parts.is_some() {
            self.steps_left = self.steps_left.saturating_sub(steps);
        }
    }

    pub fn holds_symbols(&self, value: &Value) -> bool {
        let own =
            |unknown: u32| if (unknown as usize) < self.puzzle.unknowns.len() { Ok(Value::Blank) } else { Err(()) };
        value.has_unknowns() && value.replace_unknowns(&mut |unknown| own(unknown)).is_err()
    }

    /// A copy that the evaluator and the compiler can use.
    pub fn without_symbols(&self, frame: &Frame) -> Frame {
        let mut copy = frame.clone();
        let holders = copy.locals.iter_mut().filter(|local| local.value().is_some_and(|it| self.holds_symbols(it)));
        holders.for_each(|local| *local = Local::Barred);
        copy
    }

    pub fn step(&mut self) -> Option<()> {
        self.steps_left = self.steps_left.checked_sub(1)?;
        self.puzzle.stop.check().ok()
    }

    pub fn value(&mut self, expr: &Expr, frame: &mut Frame) -> Value {
        let (plain, provisos) = (self.without_symbols(frame), self.parts.as_ref().map(|parts| parts.provisos.len()));
        let read = self.step().and_then(|()| {
            let constant = Evaluator::new(self.puzzle, &[]).evaluate(expr, &mut plain.clone()).ok();
            constant.or_else(|| deeper(|| self.taken_apart(expr, frame)))
        });
        if let Some(provisos) = provisos {
            return self.with_parts(read, expr, plain, provisos).unwrap_or(UNREAD);
        }
        read.filter(|value| !matches!(value, Value::Unknown(u32::MAX))).unwrap_or_else(|| {
            self.doubts += 1;
            self.step().and_then(|()| self.compiled(expr, &plain)).unwrap_or(UNREAD)
        })
    }

    fn compiled(&mut self, expr: &Expr, frame: &Frame) -> Option<Value> {
        let unbounded = &self.unbounded;
        let (range, under) = self.compiler.allowing(MOST_STEPS as u64, |it| it.range_of(expr, frame, unbounded))??;
        let over = self.new_atom(Interval::between(range.min().into(), range.max().into()));
        Some(self.symbol(Ratio { over, under: Polynomial::constant(under) }))
    }

    fn taken_apart(&mut self, expr: &Expr, frame: &mut Frame) -> Option<Value> {
        match &expr.kind {
            Kind::Local(slot) => frame.locals[*slot as usize].value().cloned().or_else(|| {
                let owner = frame.owner.clone()?;
                Some(self.value(owner.deferred(*slot)?, frame))
            }),
            Kind::Global(global) => self.global(*global),
            Kind::Tuple(items) => self.each(Value::Tuple, items, expr.span, frame).ok(),
            Kind::List(items) => self.each(Value::List, items, expr.span, frame).ok(),
            Kind::Map(entries) => self.map(entries, expr.span, frame).ok(),
            Kind::Index(container, keys) => self.index(container, keys, expr.span, frame).ok(),
            Kind::Part { whole, index, count } => self.part(whole, *index, *count, expr.span, frame).ok(),
            Kind::ListOf(clauses, item) => {
                let mut items = vec![];
                self.passes(clauses, true, frame, &mut |this, frame, is_sure| {
                    is_sure.then(|| items.push(this.value(item, frame)))
                })?;
                Some(items.into())
            }
            Kind::Quantified(Quantifier::Count, clauses, _) => {
                let mut most = 0;
                self.passes(clauses, true, frame, &mut |_, _, _| Some(()).inspect(|()| most += 1))?;
                Some(self.count_up_to(most))
            }
            Kind::Chain(..) | Kind::Logic(..) | Kind::Not(_) | Kind::Quantified(..) => Some(self.truth(expr, frame)),
            Kind::CallBuiltin(entry, _) if entry.gives_truth => Some(self.truth(expr, frame)),
            Kind::CallBuiltin(entry, arguments) => self.builtin(entry, arguments, expr.span, frame),
            Kind::If(parts) => self.branch(parts, frame),
            Kind::Negate(operand) => {
                let operand = self.value(operand, frame);
                self.operate(Operator::Subtract, &Value::Int(0), &operand)
            }
            Kind::Operation(first, rest) => {
                rest.iter().try_fold(self.value(first, frame), |left, (operator, right)| {
                    let right = self.value(right, frame);
                    self.operate(*operator, &left, &right)
                })
            }
            Kind::Call { function, arguments, named } => {
                let function = self.value(function, frame);
                let Callable::Closure(lambda, own) = Callable::within(&function)? else { return None };
                let address = Some(Arc::as_ptr(lambda).addr()).filter(|address| !self.calls.contains(address))?;
                let arguments = lambda.arrange(self.arguments(arguments, named, frame).ok()?, expr.span).ok()?;
                self.calls.push(address);
                let result = self.enter(lambda, &mut own.clone(), arguments);
                self.calls.pop();
                result.ok()
            }
            _ => None,
        }
    }

    /// A `let` that may be undefined is not kept, as each use has to raise the doubt.
    fn global(&mut self, global: GlobalId) -> Option<Value> {
        let Definition::Let(body) = &self.puzzle.program.globals[global as usize].definition else { return None };
        self.lets.get(&global).cloned().or_else(|| {
            let (doubts, value) = (self.doubts, self.value(&body.expr, &mut Frame::new(body.slots)));
            self.lets.extend((self.doubts == doubts).then(|| (global, value.clone())));
            Some(value)
        })
    }

    /// Goes through every pass that may be made. `None` if it cannot tell which those are.
    pub fn passes(
        &mut self,
        clauses: &[Clause],
        is_sure: bool,
        frame: &mut Frame,
        pass: &mut Pass<'_, 'p>,
    ) -> Option<()> {
        self.step()?;
        let Some((clause, rest)) = clauses.split_first() else { return pass(self, frame, is_sure) };
        match (clause, self.value(clause.expr(), frame)) {
            (Clause::If(_), Value::Bool(false)) => Some(()),
            (Clause::If(_), truth) => self.passes(rest, is_sure && matches!(truth, Value::Bool(true)), frame, pass),
            (Clause::Let(pattern, _), value) => {
                self.bind(pattern, value, false, frame).ok()?;
                self.passes(rest, is_sure, frame, pass)
            }
            (Clause::For(pattern, _), sequence) => items_of(&sequence)?.into_iter().try_for_each(|item| {
                self.bind(pattern, item, false, frame).ok()?;
                self.passes(rest, is_sure, frame, pass)
            }),
        }
    }
}

/// The items of a sequence that is short enough to go through.
pub fn items_of(value: &Value) -> Option<Vec<Value>> {
    let is_vast = matches!(value, Value::Collection(collection) if collection.is_vast());
    (value.is_sequence() && !is_vast && value.len() <= MOST_STEPS).then(|| value.iter().collect())
}
