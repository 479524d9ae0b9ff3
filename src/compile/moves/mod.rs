//! From a spec with moves to a [`MoveModel`].
//!
//! The symbolic evaluator gives the terms of each pass, and [`import`] makes them formulas. [`actions`] then grounds
//! the pass, if a few cases turn its formulas into conditions and plain changes, which the engine can analyse and undo.
//! What has no term is kept, with its frame, for the search to evaluate.

mod actions;
mod draft;
mod ground;
mod import;
mod oracle;
mod passes;
mod regions;
mod rewrite;
mod scale;

pub use passes::Passes;
pub use scale::Scales;

use super::symbolic::moves::Unroller;
use super::term::Id;
use crate::diagnostic::Halt;
use crate::eval::{Frame, Instance, Puzzle};
use crate::model::moves::{Formula, MoveModel, Predicate};
use crate::program::{Clause, Expr};
use actions::Actions;
use draft::Draft;
use import::{Imported, Importer};
use oracle::{Leftovers, Point, Test};
use rewrite::Rewriter;
use std::sync::Arc;

struct Compiler<'p> {
    puzzle: &'p Puzzle,
    scales: &'p Scales,
    unroller: Unroller<'p>,
    imported: Imported,
    rewriter: Rewriter,
    tests: Vec<Test>,
    remainders: Vec<Point>,
    passes: Vec<Passes>,
}

/// Gives the model, and what [`crate::model::moves::Action::passes`] counts.
pub fn compile_moves(
    puzzle: &Arc<Puzzle>,
    scales: &Arc<Scales>,
    start: &[i64],
    rules: &[Instance],
) -> Result<(MoveModel, Vec<Passes>), Halt> {
    let mut compiler = Compiler {
        puzzle,
        scales,
        unroller: Unroller::new(puzzle),
        imported: Imported::default(),
        rewriter: Rewriter::default(),
        tests: vec![],
        remainders: vec![],
        passes: vec![],
    };
    let (goal, rules) = (compiler.goal(), compiler.rules(rules));
    let mut actions = Actions::new(&rules, &scales.variables, &mut compiler.rewriter, &puzzle.stop);
    for index in 0..puzzle.program.moves.len() {
        actions.add_move(&compiler.unroll(index), &mut compiler.rewriter);
    }
    // A stop looks like a mistake to the compiler, which then leaves the rest to the evaluator.
    puzzle.stop.check()?;
    let (Compiler { rewriter, tests, remainders, passes, .. }, (actions, pitfalls)) = (compiler, actions.finish());
    let oracle = Arc::new(Leftovers { puzzle: puzzle.clone(), scales: scales.clone(), tests, remainders });
    let (variables, start, formulas) = (scales.variables.clone(), scales.values(start), rewriter.formulas);
    Ok((MoveModel { variables, start, actions, pitfalls, rules, goal, formulas, oracle }, passes))
}

impl Compiler<'_> {
    fn importer(&mut self) -> Importer<'_> {
        let (terms, formulas) = (self.unroller.terms(), &mut self.rewriter.formulas);
        Importer { terms, scales: self.scales, formulas, imported: &mut self.imported }
    }

    /// Adds truths that a test needs in every pass of some clauses, and says whether they are enough.
    fn test(&mut self, (clauses, test): (&[Clause], &Expr), frame: &Frame, truths: &mut Truths) -> bool {
        let found = self.unroller.test(clauses, test, frame, &truths.terms);
        let mut are_enough = found.are_enough;
        for truth in found.needed {
            are_enough &= self.add_truth(truth, truths).is_some();
        }
        are_enough
    }

    /// None if it has no formula.
    fn add_truth(&mut self, truth: Id, truths: &mut Truths) -> Option<()> {
        if truth != Id::TRUE {
            truths.formulas.push(self.importer().formula(truth)?);
            truths.terms.push(truth);
        }
        Some(())
    }

    fn leave(&mut self, test: Test) -> u32 {
        self.tests.push(test);
        self.tests.len() as u32 - 1
    }

    fn goal(&mut self) -> Predicate {
        if self.puzzle.program.goals.is_empty() {
            return Predicate::never();
        }
        let mut truths = Truths::default();
        for (index, goal) in self.puzzle.program.goals.iter().enumerate() {
            if !self.test((&[], &goal.expr), &Frame::new(goal.slots), &mut truths) {
                truths.evaluated.push(self.leave(Test::Goal(index)));
            }
        }
        // These only keep the list of goal states short, so they are tested last.
        let (mut goal, of_slots) = (self.predicate(&truths), self.unroller.truths_of_slots());
        let of_slots = of_slots.into_iter().filter_map(|truth| self.importer().formula(truth));
        goal.tests.extend(of_slots.filter(|&truth| truth != Formula::TRUE));
        goal
    }

    fn rules(&mut self, instances: &[Instance]) -> Predicate {
        let (mut truths, mut evaluated, mut trials) = (Truths::default(), vec![], vec![]);
        trials.resize_with(self.puzzle.program.rules.len(), Trials::default);
        for instance in instances {
            truths.terms.clear();
            let test = self.puzzle.task_of(instance).split();
            let compile = |this: &mut Self| this.test(test, &instance.frame, &mut truths).then_some(());
            if trials[instance.rule as usize].make(self, instances.len() as u64, compile).is_none() {
                evaluated.push(instance.clone());
            }
        }
        truths.evaluated.extend((!evaluated.is_empty()).then(|| self.leave(Test::Rules(evaluated))));
        self.predicate(&truths)
    }

    fn predicate(&mut self, truths: &Truths) -> Predicate {
        truths.draft(vec![], &mut self.rewriter).map_or_else(Predicate::never, |draft| draft.guard)
    }
}

/// The attempts on one piece of code, such as a clause in each pass of a move.
#[derive(Clone, Copy, Default)]
struct Trials {
    made: u32,
    overruns: u64,
}

impl Trials {
    /// Code that has gone over its allowance this often is left to the evaluator from then on.
    const OVERRUNS: u64 = 2;

    /// Makes one of about so many attempts. The first few may take more, as the rest use what they have worked out.
    fn make<'p, T>(
        &mut self,
        compiler: &mut Compiler<'p>,
        among: u64,
        attempt: impl FnOnce(&mut Compiler<'p>) -> Option<T>,
    ) -> Option<T> {
        (self.overruns < Self::OVERRUNS).then_some(())?;
        compiler.unroller.sharers = (among / 2).min(2_u64.saturating_pow(self.made));
        let (before, result) = (compiler.unroller.overruns, attempt(compiler));
        *self =
            Trials { made: self.made.saturating_add(1), overruns: self.overruns + compiler.unroller.overruns - before };
        result
    }
}

/// A conjunction.
#[derive(Clone, Default)]
struct Truths {
    formulas: Vec<Formula>,
    /// The same, for the symbolic evaluator to rely on.
    terms: Vec<Id>,
    evaluated: Vec<u32>,
}

impl Truths {
    /// None if no state satisfies them.
    fn draft(&self, results: Vec<Formula>, rewriter: &mut Rewriter) -> Option<Draft> {
        let guard = Predicate { evaluated: self.evaluated.clone(), ..Predicate::default() };
        Draft { guard, results }.requiring(&self.formulas, rewriter)
    }
}
