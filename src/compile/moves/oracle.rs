//! Evaluating, during the search, what was not compiled.

use super::Scales;
use crate::diagnostic::Halt;
use crate::eval::{Evaluator, Fault, Frame, Instance, Puzzle, successors};
use crate::model::moves::{Judge, Oracle, Successors, Var};
use crate::program::Clause;
use std::sync::Arc;

pub enum Test {
    /// The clause at this point, which is an `if`.
    Clause(Point),
    /// A position among the goals.
    Goal(usize),
    Rules(Vec<Instance>),
}

/// A move, by its position, as far as one of its clauses.
pub struct Point {
    pub of: usize,
    pub clause: usize,
    pub frame: Frame,
}

pub struct Leftovers {
    pub puzzle: Arc<Puzzle>,
    pub scales: Arc<Scales>,
    pub tests: Vec<Test>,
    /// Moves from some point on.
    pub remainders: Vec<Point>,
}

struct InState<'a> {
    leftovers: &'a Leftovers,
    codes: &'a [i64],
    evaluator: Evaluator<'a>,
    passes: successors::Successors,
}

impl Oracle for Leftovers {
    fn consult(&self, state: &[u64], ask: &mut dyn FnMut(&mut dyn Judge) -> Result<(), Halt>) -> Result<(), Halt> {
        let codes = &self.scales.codes(state);
        let evaluator = Evaluator::new(&self.puzzle, codes);
        ask(&mut InState { leftovers: self, codes, evaluator, passes: successors::Successors::default() })
    }
}

impl Judge for InState<'_> {
    fn holds(&mut self, test: u32) -> Result<bool, Halt> {
        let program = &self.leftovers.puzzle.program;
        let verdict = match &self.leftovers.tests[test as usize] {
            Test::Clause(Point { of, clause, frame }) => {
                let clauses = &program.moves[*of].clauses;
                let verdict = self.evaluator.test_in(clauses[*clause].expr(), &mut frame.clone());
                verdict.map_err(|fault| during(fault, &clauses[..*clause], frame))
            }
            Test::Goal(goal) => self.evaluator.test(&program.goals[*goal]),
            Test::Rules(instances) => self.evaluator.keeps(instances),
        };
        verdict.map_err(|fault| self.leftovers.puzzle.in_state(fault, self.codes))
    }

    fn moves(&mut self, outcome: u32, found: &mut Successors) -> Result<(), Halt> {
        let Leftovers { puzzle, scales, remainders, .. } = self.leftovers;
        let Point { of, clause, frame } = &remainders[outcome as usize];
        let of = &puzzle.program.moves[*of];
        let ran = self.evaluator.successors(of, *clause, frame, &mut self.passes);
        ran.map_err(|fault| puzzle.in_state(during(fault, &of.clauses[..*clause], frame), self.codes))?;
        let value = |&(unknown, code): &(u32, i64)| (unknown as Var, scales.value(unknown as Var, code));
        self.passes.iter().try_for_each(|(changes, cost)| found(&mut changes.iter().map(value), cost))
    }
}

/// Adds the loop values of clauses that were run before the search.
fn during(fault: Fault, clauses: &[Clause], frame: &Frame) -> Fault {
    clauses.iter().rev().fold(fault, |fault, clause| match clause {
        Clause::For(pattern, _) | Clause::Let(pattern, _) => fault.during(pattern, frame),
        Clause::If(_) => fault,
    })
}
