//! The symbolic evaluator: it runs an expression with the unknowns left open, and gives terms.
//!
//! It follows [`crate::eval`] step for step. A [`Value::Unknown`] here stands for any term, so the built-ins that only
//! move items work unchanged. An operation on symbols tries a known shape, then a table made by evaluation, and
//! otherwise gives [`Id::OPAQUE`], which leaves its rule to be evaluated during search.

mod builtin;
mod call;
mod clauses;
mod compare;
mod expression;
mod form;
mod lookup;
mod membership;
mod merge;
mod multiset;
mod number;
mod spelling;
mod survey;
mod tabulate;
mod wide;

use self::form::Form;
use super::term::{Id, Node, Sort, Terms};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::eval::{Evaluated, Fault, Frame, Instance, Local, Puzzle, deeper, explain, not_a_truth};
use crate::model::Var;
use crate::program::{Body, Definition, Expr, GlobalId, Quantifier, Slot};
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

/// A `let` statement that depends on unknowns.
struct Let {
    value: Value,
    defined: Id,
    varies: bool,
    trace: Trace,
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
    lets: FxHashMap<GlobalId, Let>,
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

    /// A `where` name is evaluated afresh if its value may be undefined, as each use may lie in a different test.
    fn local(&mut self, slot: Slot, frame: &mut Frame) -> Evaluated {
        match &frame.locals[slot as usize] {
            Local::Constant(value) => Ok(value.clone()),
            Local::Varying(value) => {
                self.touches += 1;
                Ok(value.clone())
            }
            Local::Empty | Local::Barred => {
                let owner = frame.owner.clone();
                let Some(expr) = owner.as_ref().and_then(|owner| owner.deferred(slot)) else {
                    return Ok(self.skipped());
                };
                let mark = self.needs.len();
                let (value, varies) = deeper(|| self.local_value(expr, frame))?;
                if self.needs.len() == mark {
                    frame.locals[slot as usize] = Local::new(value.clone(), varies);
                }
                Ok(value)
            }
        }
    }

    fn global(&mut self, global: GlobalId) -> Evaluated {
        if let Some(value) = self.puzzle.constant(global) {
            return Ok(value.clone());
        }
        let Definition::Let(body) = &self.puzzle.program.globals[global as usize].definition else {
            return Ok(self.skipped());
        };
        if !self.lets.contains_key(&global) {
            let (outer, mark) = (std::mem::take(&mut self.trace), self.needs.len());
            let outcome = deeper(|| self.local_value(&body.expr, &mut Frame::new(body.slots)));
            let trace = std::mem::replace(&mut self.trace, outer);
            self.trace.skipped_code |= outcome.is_err();
            self.trace.opaque |= trace.opaque;
            self.trace.may_fail |= trace.may_fail;
            let (value, varies) = outcome?;
            let defined = self.take_needs(mark);
            self.lets.insert(global, Let { value, defined, varies, trace });
        }
        let known = &self.lets[&global];
        self.trace.lets.push(global);
        self.trace.opaque |= known.trace.opaque;
        self.trace.skipped_code |= known.trace.skipped_code;
        self.trace.may_fail |= known.trace.may_fail;
        self.touches += u64::from(known.varies);
        let (value, defined) = (known.value.clone(), known.defined);
        self.need(defined);
        Ok(value)
    }

    fn need(&mut self, truth: Id) {
        if truth != Id::TRUE {
            self.needs.push(truth);
        }
    }

    fn take_needs(&mut self, mark: usize) -> Id {
        if self.needs.len() == mark {
            return Id::TRUE;
        }
        let needs = self.needs.split_off(mark);
        self.terms.all(needs)
    }

    /// The truth that `work` gives, or false where it is undefined.
    fn as_test(&mut self, work: impl FnOnce(&mut Self) -> Evaluated<Id>) -> Evaluated<Id> {
        let (mark, looks, conditional) = (self.needs.len(), self.looks, self.conditional);
        let truth = match work(self) {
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

    /// Evaluates an expression that stands where a truth is required.
    fn test(&mut self, expr: &Expr, frame: &mut Frame) -> Evaluated<Id> {
        self.as_test(|this| {
            let before = this.touches;
            let value = this.outline(expr, frame)?;
            this.conditional |= this.touches != before;
            this.required_truth(&value, expr.span)
        })
    }

    fn required_truth(&mut self, value: &Value, span: Span) -> Evaluated<Id> {
        if let Some(truth) = self.truth(value) {
            return Ok(truth);
        }
        match self.symbol(value).map(|id| self.terms[id].sort) {
            None if !self.is_opaque(value) && self.form(value).is_none() => {
                Err(not_a_truth(value.kind_name(), span).into())
            }
            Some(Sort::Integer) => Err(not_a_truth("an integer", span).into()),
            _ if self.is_opaque(value) => {
                Ok(Id::of_symbol(if let Value::Unknown(symbol) = value { *symbol } else { Id::OPAQUE.symbol() }))
            }
            _ => {
                self.trace.may_fail = true;
                self.opaque();
                Ok(Id::OPAQUE)
            }
        }
    }

    /// The value of a truth that needs no further mark of where it came from.
    fn truth_value(truth: Id) -> Value {
        if truth.is_truth_constant() { Value::Bool(truth == Id::TRUE) } else { truth.into() }
    }

    /// Runs code that the evaluator reaches only when the guard holds. There is no result if it is always undefined.
    fn under<T>(&mut self, guard: Id, work: impl FnOnce(&mut Self) -> Evaluated<T>) -> Evaluated<Option<T>> {
        let (mark, conditional) = (self.needs.len(), std::mem::replace(&mut self.conditional, true));
        let result = match work(self) {
            Err(Fault::Undefined(_)) => None,
            outcome => Some(outcome?),
        };
        self.conditional = conditional;
        let defined = self.take_needs(mark);
        let need = self.terms.implies(guard, if result.is_some() { defined } else { Id::FALSE });
        self.need(need);
        Ok(result)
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
