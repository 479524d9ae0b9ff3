//! The symbolic evaluator: it runs an expression with the unknowns left open, and gives terms.
//!
//! It follows [`crate::eval`] step for step. A [`Value::Unknown`] here stands for any term, so the built-ins that only
//! move items work unchanged. An operation on symbols tries a known shape, then a table made by evaluation, and
//! otherwise gives [`Id::OPAQUE`], which leaves its rule to be evaluated during search.

mod builtin;
mod call;
mod clauses;
mod compare;
mod definedness;
mod dispatch;
mod expression;
mod form;
mod lookup;
mod membership;
mod merge;
mod multiset;
mod names;
mod number;
mod spelling;
mod survey;
mod tabulate;
mod wide;

use self::form::Form;
use super::term::{Id, Node, Terms};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::eval::{Evaluated, Fault, Frame, Instance, Puzzle, explain};
use crate::model::Var;
use crate::program::{Body, Expr, GlobalId, Quantifier};
use crate::value::{Failure, Outcome, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::convert::Infallible;

/// What a rule instance comes to.
pub struct Meaning {
    /// These hold whenever the instance is not false.
    pub truths: Vec<Id>,
    /// `None` if the truths say everything.
    pub rest: Option<Reach>,
    /// An error that the instance gives for some values of the unknowns.
    pub mistake: Option<Diagnostic>,
}

impl Meaning {
    /// Says whether there were any to drop.
    pub fn drop_truths(&mut self, mut is_spent: impl FnMut(Id) -> bool) -> bool {
        let before = self.truths.len();
        self.truths.retain(|&truth| !is_spent(truth));
        self.truths.len() < before
    }
}

/// The unknowns that evaluating something may read.
pub enum Reach {
    Only(Vec<Var>),
    /// Part of it was never looked into, so it may read whatever it can name.
    Named,
}

/// What has been met on the way through one rule instance or `let`.
#[derive(Clone, Default)]
struct Trace {
    unknowns: Vec<Var>,
    lets: Vec<GlobalId>,
    opaque: bool,
    skipped_code: bool,
    /// A table had an error among its entries.
    may_fail: bool,
}

pub struct Symbolic<'p> {
    puzzle: &'p Puzzle,
    pub terms: Terms,
    /// For each unknown, whether anything has looked at it.
    pub used: Vec<bool>,
    forms: Vec<Form>,
    /// Truths that must hold for what has been evaluated to be defined. The nearest test takes them.
    needs: Vec<Id>,
    /// Goes up whenever the outline of a value, or a constant, turns out to depend on unknowns. An operation that then
    /// fails is undefined, and not a mistake.
    touches: u64,
    /// Goes up whenever a symbol is looked at.
    looks: u64,
    /// Whether the evaluator gets here for only some values of the unknowns. It stays set while an error passes out.
    conditional: bool,
    /// During a survey, the number of terms at which it gives up.
    surveying: Option<usize>,
    trace: Trace,
    lets: FxHashMap<GlobalId, names::Let>,
    calls: call::Calls,
    tables: tabulate::Cache,
    graphs: builtin::GraphCache,
    holders: FxHashMap<Id, membership::Holders>,
}

impl<'p> Symbolic<'p> {
    pub fn new(puzzle: &'p Puzzle, terms: Terms) -> Self {
        Self {
            puzzle,
            terms,
            used: vec![false; puzzle.unknowns.len()],
            forms: vec![],
            needs: vec![],
            touches: 0,
            looks: 0,
            conditional: false,
            surveying: None,
            trace: Trace::default(),
            lets: FxHashMap::default(),
            calls: call::Calls::default(),
            tables: tabulate::Cache::default(),
            graphs: builtin::GraphCache::default(),
            holders: FxHashMap::default(),
        }
    }

    /// Fails with any mistake that needs no unknown's value.
    pub fn instance(&mut self, instance: &Instance) -> Result<Meaning, Halt> {
        let body = &self.puzzle.program.rules[instance.rule as usize].body;
        let (clauses, frame) = (&body.clauses[instance.expanded as usize..], &mut instance.frame.clone());
        self.begin();
        let outcome = self.as_test(|this| this.quantified(Quantifier::All, clauses, &body.expr, frame));
        match outcome.map_err(|fault| self.puzzle.in_instance(fault, instance).into()) {
            Ok(truth) => {
                let rest = self.trace.opaque.then(|| self.reach());
                let mut truths = self.terms.conjuncts(truth);
                truths.retain(|&truth| truth != Id::OPAQUE && !self.trace.may_fail);
                Ok(Meaning { truths, rest, mistake: None })
            }
            Err(Halt::Mistake(mistake)) if self.conditional => {
                Ok(Meaning { truths: vec![], rest: Some(Reach::Named), mistake: Some(mistake) })
            }
            Err(halt) => Err(halt),
        }
    }

    /// A term to make as small as possible, if the objective has one. It is least where the objective is undefined, so
    /// that such a solution is found, and the evaluator reports it.
    pub fn objective(&mut self, body: &Body, maximize: bool) -> Result<Option<Id>, Halt> {
        self.begin();
        let value = match self.whole(&body.expr, &mut Frame::new(body.slots)) {
            Ok(value) => value,
            Err(Fault::Halt(halt)) if !self.conditional || matches!(halt, Halt::Stopped(_)) => return Err(halt),
            Err(_) => return Ok(None),
        };
        let Some(rank) = self.rank(&value).filter(|_| !self.trace.opaque) else { return Ok(None) };
        let defined = self.take_needs(0);
        Ok(self.terms.sum([(if maximize { -1 } else { 1 }, rank)], 0).map(|cost| {
            let lowest = self.terms.integer(self.terms[cost].range.min() - 1);
            self.terms.choose(defined, cost, lowest)
        }))
    }

    fn begin(&mut self) {
        self.needs.clear();
        self.conditional = false;
        self.calls = call::Calls::default();
        let mut unknowns = std::mem::take(&mut self.trace.unknowns);
        unknowns.clear();
        self.trace = Trace { unknowns, ..Trace::default() };
    }

    fn reach(&self) -> Reach {
        if self.trace.skipped_code {
            return Reach::Named;
        }
        let (mut unknowns, mut pending, mut seen) = (vec![], vec![&self.trace], FxHashSet::default());
        while let Some(trace) = pending.pop() {
            unknowns.extend(&trace.unknowns);
            pending.extend(
                trace.lets.iter().filter(|global| seen.insert(**global)).map(|global| &self.lets[global].trace),
            );
        }
        unknowns.sort_unstable();
        unknowns.dedup();
        Reach::Only(unknowns)
    }

    /// The result of an operation that only the evaluator can do. Its operands must have been settled.
    fn opaque(&mut self) -> Value {
        self.trace.opaque = true;
        self.needs.push(Id::OPAQUE);
        Id::OPAQUE.into()
    }

    /// The result of code that has not been looked into.
    fn skipped(&mut self) -> Value {
        self.trace.skipped_code = true;
        self.opaque()
    }

    fn is_opaque(&self, value: &Value) -> bool {
        matches!(value, Value::Unknown(symbol) if self.terms[Id::of_symbol(*symbol)].opaque)
    }

    /// The value of a term: a constant if it can take only one.
    fn value(&mut self, id: Id) -> Value {
        self.looks += 1;
        if let Node::Unknown(var) = self.terms[id].node {
            self.used[var as usize] = true;
            self.trace.unknowns.push(var);
        }
        let Some(code) = self.terms.fixed(id) else { return id.into() };
        self.touches += 1;
        self.terms.coding(self.terms[id].sort).decode(code)
    }

    /// What reading is to the evaluator, for the value itself but not its items.
    fn look(&mut self, value: Value) -> Value {
        if let Value::Unknown(symbol) = value { self.value(Id::of_symbol(symbol)) } else { value }
    }

    /// Looks at every symbol in the value.
    fn settle(&mut self, value: &Value) -> Value {
        let Ok(settled) = value.replace_unknowns(&mut |symbol| {
            let id = Id::of_symbol(symbol);
            for part in self.form_of(id).map(Form::values).unwrap_or_default() {
                self.settle(&part);
            }
            Ok::<_, Infallible>(self.value(id))
        });
        settled
    }

    fn outline(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        let value = self.evaluate(expr, frame)?;
        Ok(self.look(value))
    }

    fn whole(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated {
        let value = self.evaluate(expr, frame)?;
        Ok(self.settle(&value))
    }

    fn local_value(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated<(Value, bool)> {
        let before = self.touches;
        let value = self.evaluate(expr, frame)?;
        Ok((value, self.touches != before))
    }

    /// Gives a failure its place. `varies` says whether the operands that caused it depend on unknowns.
    fn placed<T>(&mut self, outcome: Outcome<T>, span: Span, varies: bool) -> Evaluated<T> {
        outcome.map_err(|failure| match failure {
            Failure::Undefined(message) if varies => Fault::Undefined(explain(message, span)),
            Failure::Undefined(message) | Failure::Mistake(message) => {
                self.conditional |= varies;
                explain(message, span).into()
            }
            Failure::Abandoned => undefined(),
        })
    }
}

/// An operation that is undefined for every value of the unknowns. Only the evaluator's account of it is ever shown.
fn undefined() -> Fault {
    Fault::Undefined(Diagnostic::error("undefined"))
}
