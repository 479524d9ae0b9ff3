//! The symbolic evaluator: it runs an expression with the unknowns left open, and gives terms.
//!
//! It follows [`crate::eval`] step for step. A [`Value::Unknown`] here stands for any term, so the built-ins that only
//! move items work unchanged. An operation on symbols tries a known shape, then a table made by evaluation, and
//! otherwise gives [`Id::OPAQUE`], which leaves its rule to be evaluated during search.

mod bounds;
mod builtin;
mod call;
mod clauses;
mod cliques;
mod compare;
mod composite;
mod deciders;
mod definedness;
mod dispatch;
mod expression;
mod few_lists;
mod form;
mod interpreter;
mod joins;
mod lengths;
mod looking;
mod lookup;
mod measuring;
mod membership;
mod merge;
pub mod moves;
mod multiset;
mod names;
mod number;
mod operation;
mod outlines;
mod packing;
mod partial;
mod pigeonhole;
mod recursion;
mod root;
mod rounding;
mod separation;
mod spelling;
mod survey;
mod tabulate;
mod wide;

pub use self::separation::Pairwise;

use self::form::Form;
use super::effort::block;
use super::term::{Id, Terms};
use crate::diagnostic::{Diagnostic, Halt, Span};
use crate::eval::{Evaluated, Fault, Figures, Instance, Puzzle, explain};
use crate::model::Var;
use crate::program::{GlobalId, Quantifier};
use crate::value::{Failure, Outcome, Value};
use rustc_hash::{FxHashMap, FxHashSet};

/// What a rule instance comes to.
pub struct Meaning {
    /// These hold whenever the instance is not false.
    pub truths: Vec<Id>,
    /// `None` if the truths say everything.
    pub rest: Option<Reach>,
    /// An error that the instance gives for some values of the unknowns.
    pub mistake: Option<Diagnostic>,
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
    /// Whether it may read unknowns other than those listed.
    unlisted: bool,
    /// Whether some values may give an error, as an entry of a table did, or as a function picked by them might.
    may_fail: bool,
}

pub struct Symbolic<'p> {
    puzzle: &'p Puzzle,
    pub terms: Terms,
    pub figures: Option<&'p dyn Figures>,
    /// For each unknown, whether anything has looked at it.
    pub used: Vec<bool>,
    forms: Vec<Form>,
    /// Truths that must hold for what has been evaluated to be defined. The nearest test takes them.
    needs: Vec<Id>,
    /// Truths, each with the value that it has whenever the evaluator gets here.
    path: Vec<(Id, bool)>,
    lengths: lengths::Lengths,
    /// Goes up whenever a result holds only on the present path.
    reliances: u64,
    /// Goes up whenever the outline of a value, or a constant, turns out to depend on unknowns. An operation that then
    /// fails is undefined, and not a mistake.
    touches: u64,
    /// Goes up whenever a symbol is looked at.
    looks: u64,
    /// Whether the evaluator gets here for only some values of the unknowns. It stays set while an error passes out.
    conditional: bool,
    surveying: bool,
    trace: Trace,
    lets: FxHashMap<GlobalId, names::Let>,
    calls: call::Calls,
    constant_defs: FxHashSet<usize>,
    tables: tabulate::Cache,
    joins: joins::Joins,
    graphs: builtin::GraphCache,
    regions: builtin::RegionCache,
    holders: FxHashMap<Id, membership::Holders>,
    demands: pigeonhole::Demands,
    disequalities: cliques::Disequalities,
    spellings: membership::Spellings,
    latest_settled: Option<looking::Settled>,
    positions: FxHashMap<Id, membership::Positions>,
}

impl<'p> Symbolic<'p> {
    pub fn new(puzzle: &'p Puzzle, terms: Terms) -> Self {
        let mut symbolic = Self {
            puzzle,
            terms,
            figures: None,
            used: vec![false; puzzle.unknowns.len()],
            forms: vec![],
            needs: vec![],
            path: vec![],
            lengths: lengths::Lengths::default(),
            reliances: 0,
            touches: 0,
            looks: 0,
            conditional: false,
            surveying: false,
            trace: Trace::default(),
            lets: FxHashMap::default(),
            calls: call::Calls::default(),
            constant_defs: call::constant_defs(&puzzle.program),
            tables: tabulate::Cache::default(),
            joins: joins::Joins::default(),
            graphs: builtin::GraphCache::default(),
            regions: builtin::RegionCache::default(),
            holders: FxHashMap::default(),
            demands: pigeonhole::Demands::default(),
            disequalities: cliques::Disequalities::default(),
            spellings: FxHashMap::default(),
            latest_settled: None,
            positions: FxHashMap::default(),
        };
        symbolic.open_composites();
        symbolic
    }

    /// What `attempt` comes to, unless it takes more than so many looks.
    pub fn allowing<T>(&mut self, looks: u64, attempt: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.terms.effort.allowance = looks;
        let outcome = attempt(self);
        if std::mem::replace(&mut self.terms.effort.allowance, u64::MAX) > 0 {
            return Some(outcome);
        }
        // A shape may have given up for lack of time.
        self.lets.clear();
        None
    }

    /// Fails with any mistake that needs no unknown's value.
    pub fn instance(&mut self, instance: &Instance) -> Result<Meaning, Halt> {
        let rule = &self.puzzle.program.rules[instance.rule as usize];
        let (clauses, frame) = (self.puzzle.task_of(instance).split().0, &mut instance.frame.clone());
        let _busy = self.puzzle.activity.on(rule.span);
        let separated =
            (!clauses.is_empty()).then(|| Pairwise::of(rule)).flatten().and_then(|rule| self.separated(&rule));
        if let Some(truth) = separated {
            return self.meaning(Ok(truth));
        }
        self.begin();
        let subject = frame.locals.first().filter(|_| rule.is_of_domains).and_then(|local| local.value());
        let composite =
            if let Some(&Value::Unknown(unknown)) = subject { self.puzzle.composite(unknown) } else { None };
        let outcome = if let Some(composite) = composite {
            Ok(self.is_spelt(composite))
        } else if clauses.is_empty() {
            self.test(&rule.body.expr, frame)
        } else {
            self.as_test(|this| this.quantified(Quantifier::All, clauses, &rule.body.expr, frame))
        };
        let meaning = self.meaning(outcome.map_err(|fault| self.puzzle.in_instance(fault, instance).into()));
        self.disequalities.confirm(meaning.as_ref().map_or(&[], |meaning| &meaning.truths));
        if let Ok(Meaning { rest: Some(Reach::Only(unknowns)), .. }) = &meaning {
            self.terms.effort.spend_bytes(block(unknowns));
        }
        self.terms.effort.verdict(meaning, rule.span)
    }

    fn meaning(&self, outcome: Result<Id, Halt>) -> Result<Meaning, Halt> {
        match outcome {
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

    fn begin(&mut self) {
        self.needs.clear();
        self.path.clear();
        self.conditional = false;
        self.calls = call::Calls::default();
        let mut unknowns = std::mem::take(&mut self.trace.unknowns);
        unknowns.clear();
        self.trace = Trace { unknowns, ..Trace::default() };
    }

    /// Counts a pass or a call.
    fn step(&mut self) -> Evaluated<()> {
        self.terms.effort.spend_steps(1);
        Ok(self.terms.effort.check()?)
    }

    /// Lets a shape give up when compiling has to end, which the next check then reports.
    fn may_go_on(&self) -> Option<()> {
        self.terms.effort.check().ok()
    }

    fn reach(&self) -> Reach {
        if self.trace.unlisted {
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
        let composites = unknowns.iter().filter_map(|&unknown| self.puzzle.composite(unknown));
        unknowns.extend(composites.flat_map(|composite| composite.parts.clone()).collect::<Vec<_>>());
        unknowns.sort_unstable();
        unknowns.dedup();
        unknowns.shrink_to_fit();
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
        self.trace.unlisted = true;
        self.opaque()
    }

    fn is_opaque(&self, value: &Value) -> bool {
        matches!(value, Value::Unknown(symbol) if self.terms[Id::of_symbol(*symbol)].opaque)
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

/// Lets `?` give up on a shape whose condition is not met.
fn provided(condition: bool) -> Option<()> {
    condition.then_some(())
}
