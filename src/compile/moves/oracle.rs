//! Evaluating, during the search, what was not compiled.

use super::Scales;
use crate::diagnostic::Halt;
use crate::eval::{Evaluator, Fault, Frame, Instance, Puzzle};
use crate::model::moves::{Judge, Oracle, Successors};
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
}

impl Oracle for Leftovers {
    fn consult(&self, state: &[u64], ask: &mut dyn FnMut(&mut dyn Judge) -> Result<(), Halt>) -> Result<(), Halt> {
        let codes = &self.scales.codes(state);
        ask(&mut InState { leftovers: self, codes, evaluator: Evaluator::new(&self.puzzle, codes) })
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
        let (of, mut transitions) = (&puzzle.program.moves[*of], vec![]);
        let ran = self.evaluator.transitions(self.codes, of, *clause, &mut frame.clone(), &mut |_, _, transition| {
            transitions.push(transition);
            Ok(())
        });
        ran.map_err(|fault| puzzle.in_state(during(fault, &of.clauses[..*clause], frame), self.codes))?;
        transitions.iter().try_for_each(|transition| found(&scales.values(&transition.next), transition.cost))
    }
}

/// Adds the loop values of clauses that were run before the search.
fn during(fault: Fault, clauses: &[Clause], frame: &Frame) -> Fault {
    clauses.iter().rev().fold(fault, |fault, clause| match clause {
        Clause::For(pattern, _) | Clause::Let(pattern, _) => fault.during(pattern, frame),
        Clause::If(_) => fault,
    })
}
