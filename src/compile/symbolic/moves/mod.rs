//! The parts of a move puzzle as terms, with the states for unknowns.
//!
//! Each entry point gives `None` for whatever only the evaluator can work out, and for whatever may be a mistake. No
//! error is reported here, as only a search can tell whether the state that causes it is reached.

mod effects;
mod lists;
mod passes;
mod recall;

pub use effects::Effects;
pub use lists::Case;
pub use passes::Branches;

use super::Symbolic;
use crate::compile::effort::Effort;
use crate::compile::term::{Id, Terms};
use crate::eval::{Evaluated, Frame, Local, Nature, Puzzle};
use crate::int_set::IntSet;
use crate::model::moves::TABLE_VALUES;
use crate::program::{Clause, Expr, GlobalId};
use crate::value::Value;
use rustc_hash::FxHashMap;

/// What one attempt may take if it is the only one, and at the least if it is one of many.
const STEPS: [u64; 2] = [1 << 20, 1 << 8];
const BYTES: [u64; 2] = [64 << 20, 8 << 10];
/// The most terms in all.
const TERMS: usize = 1 << 21;

pub struct Unroller<'p> {
    symbolic: Symbolic<'p>,
    memory: recall::Memory,
    /// Each state's value, with the number of every unknown in its place.
    numbered: FxHashMap<GlobalId, Value>,
    /// How many attempts share the allowance.
    pub sharers: u64,
    /// How many have been given up for having spent their part.
    pub overruns: u64,
}

/// What a test comes to.
pub struct Truths {
    /// These hold whenever the test does.
    pub needed: Vec<Id>,
    /// Whether it also holds whenever they do.
    pub are_enough: bool,
}

impl<'p> Unroller<'p> {
    pub fn new(puzzle: &'p Puzzle) -> Self {
        let domains: Vec<IntSet> = puzzle.unknowns.iter().map(|unknown| unknown.domain.codes.clone()).collect();
        let symbolic = Symbolic::new(puzzle, Terms::new(puzzle, &domains));
        Unroller {
            symbolic,
            memory: recall::Memory::default(),
            numbered: FxHashMap::default(),
            sharers: 1,
            overruns: 0,
        }
    }

    pub fn terms(&self) -> &Terms {
        &self.symbolic.terms
    }

    /// Whether it is of any use to ask for more.
    pub fn has_room(&self) -> bool {
        self.terms().ids().len() <= TERMS && self.symbolic.puzzle.stop.check().is_ok()
    }

    /// Whether a test holds in every pass of some clauses, in the states where `path` holds.
    pub fn test(&mut self, clauses: &[Clause], test: &Expr, frame: &Frame, path: &[Id]) -> Truths {
        let truth = self.attempt(path, |this| this.holds_throughout(clauses, test, frame).map(Some));
        let mut needed = truth.map_or(vec![], |truth| self.terms().conjuncts(truth));
        needed.retain(|&truth| truth != Id::OPAQUE);
        Truths { needed, are_enough: truth.is_some_and(|truth| !self.terms()[truth].opaque) && self.is_exact() }
    }

    /// The passes of one clause.
    pub fn branches(&mut self, clause: &Clause, frame: &Frame, path: &[Id]) -> Option<Branches> {
        self.attempt(path, |this| this.passes_of(clause, frame)).filter(|_| self.is_exact())
    }

    /// Whether the evaluator can use a frame.
    pub fn is_concrete(&self, frame: &Frame) -> bool {
        frame.locals.iter().filter_map(Local::value).all(|value| self.is_plain(value))
    }

    fn is_plain(&self, value: &Value) -> bool {
        match value {
            Value::Unknown(symbol) => self
                .symbolic
                .puzzle
                .unknowns
                .get(*symbol as usize)
                .is_some_and(|it| !matches!(it.nature, Nature::Part(_))),
            Value::Function(_) | Value::Picture(_) => false,
            _ => value.as_slice().is_none_or(|items| items.iter().all(|item| self.is_plain(item))),
        }
    }

    fn has_a_term(&self, value: &Value) -> bool {
        match value {
            Value::Unknown(symbol) => *symbol as usize >= self.symbolic.puzzle.unknowns.len(),
            _ => value.has_unknowns() && value.as_slice().is_some_and(|all| all.iter().any(|it| self.has_a_term(it))),
        }
    }

    /// The concrete frames that a frame may stand for, each with the truth that says when it does, if they are few.
    pub fn concrete_frames(&mut self, frame: &Frame, path: &[Id]) -> Option<Vec<(Id, Frame)>> {
        let locals = frame.locals.iter().enumerate().filter_map(|(slot, local)| Some((slot, local.value()?.clone())));
        let (slots, values): (Vec<usize>, Vec<Value>) = locals.filter(|local| !self.is_plain(&local.1)).unzip();
        let joint = self.attempt(path, |this| this.symbolic.as_one_symbol(&values.into()))?;
        let terms = &mut self.symbolic.terms;
        let codes = Some(terms[joint].range.clone()).filter(|codes| codes.len() <= TABLE_VALUES)?;
        let case = |code: i64| {
            let mut frame = frame.clone();
            for (&slot, value) in slots.iter().zip(terms.coding(terms[joint].sort).decode(code).iter()) {
                frame.locals[slot] = Local::Varying(value);
            }
            (terms.is(joint, code), frame)
        };
        Some(codes.iter().map(case).collect())
    }

    /// None if the work may be a mistake in some state, or takes too much.
    fn attempt<T>(&mut self, path: &[Id], work: impl FnOnce(&mut Self) -> Evaluated<Option<T>>) -> Option<T> {
        self.has_room().then_some(())?;
        let [steps, bytes] = [STEPS, BYTES].map(|[whole, least]| least.max(whole / self.sharers.max(1)));
        self.symbolic.terms.effort = Effort::new(self.symbolic.puzzle.stop.clone(), steps, bytes);
        self.symbolic.begin();
        self.symbolic.path.extend(path.iter().map(|&truth| (truth, true)));
        let outcome = work(self);
        if self.symbolic.may_go_on().is_none() {
            // A shape may have given up, and left a name with a value that says nothing.
            self.symbolic.lets.clear();
            self.overruns += 1;
            return None;
        }
        outcome.ok()?.filter(|_| !self.symbolic.trace.may_fail)
    }

    /// Whether the present attempt has left nothing to the evaluator.
    fn is_exact(&self) -> bool {
        !self.symbolic.trace.opaque && !self.symbolic.trace.may_fail
    }

    /// Runs code that the evaluator reaches only where a truth holds.
    fn assuming<T>(&mut self, truth: Id, work: impl FnOnce(&mut Self) -> T) -> T {
        let length = self.symbolic.path.len();
        self.symbolic.path.push((truth, true));
        let result = work(self);
        self.symbolic.path.truncate(length);
        result
    }
}
