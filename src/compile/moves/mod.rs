//! From a spec with moves to a [`MoveModel`].
//!
//! The evaluator does the work. An expression is evaluated on what is known of the state, and the case is split
//! whenever it needs more. What would take too many cases is kept, with its frame, for the search to evaluate.

mod actions;
mod cases;
mod draft;
mod effects;
mod oracle;
mod pieces;
mod requirements;
mod scale;
mod totals;

pub use scale::Scales;

use crate::diagnostic::Halt;
use crate::eval::{Frame, Instance, Puzzle};
use crate::model::moves::{Action, MoveModel, Predicate};
use crate::program::Expr;
use crate::slips;
use draft::Draft;
use oracle::{Remainder, Test};
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// The cases that may be split off for the goal, for the rules, and for each `move`.
const CASES: usize = 1 << 17;

/// Why part of a spec did not become part of the model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Obstacle {
    /// No state satisfies it.
    Impossible,
    /// It has no known shape, and too many cases.
    Unwieldy,
    /// It may be a mistake in some state, which only the search can know to be reachable.
    Mistake,
}

type Attempt<T = ()> = Result<T, Obstacle>;

struct Compiler<'p> {
    puzzle: &'p Puzzle,
    scales: &'p Scales,
    cases_left: usize,
    actions: Vec<Action>,
    tests: Vec<Test>,
    remainders: Vec<Remainder>,
    /// The tests of one expression share a copy of it, found by its address.
    copies: FxHashMap<usize, Arc<Expr>>,
}

pub fn compile_moves(
    puzzle: &Arc<Puzzle>,
    scales: &Arc<Scales>,
    start: &[i64],
    rules: &[Instance],
) -> Result<MoveModel, Halt> {
    slips::refuse(puzzle)?;
    let mut compiler = Compiler {
        puzzle,
        scales,
        cases_left: CASES,
        actions: vec![],
        tests: vec![],
        remainders: vec![],
        copies: FxHashMap::default(),
    };
    let goal = compiler.goal();
    compiler.cases_left = CASES;
    let rules = compiler.rules(rules);
    for index in 0..puzzle.program.moves.len() {
        compiler.cases_left = CASES;
        compiler.add_move(index);
    }
    // A stop looks like a mistake to the compiler, which then leaves the rest to the evaluator.
    puzzle.stop.check()?;
    let Compiler { actions, tests, remainders, .. } = compiler;
    let oracle = Arc::new(oracle::Leftovers { puzzle: puzzle.clone(), scales: scales.clone(), tests, remainders });
    Ok(MoveModel { variables: scales.variables.clone(), start: scales.values(start), actions, rules, goal, oracle })
}

impl Compiler<'_> {
    fn goal(&mut self) -> Predicate {
        let mut draft = Draft::default();
        for goal in &self.puzzle.program.goals {
            let (mut narrowed, frame) = (draft.clone(), Frame::new(goal.slots));
            match self.require(&goal.expr, &frame, true, &mut narrowed) {
                Ok(()) => draft = narrowed,
                Err(Obstacle::Impossible) => return Predicate::never(),
                Err(_) => self.leave_to_evaluator(&goal.expr, &frame, true, &mut draft),
            }
        }
        draft.into_predicate(self.scales)
    }

    fn rules(&mut self, instances: &[Instance]) -> Predicate {
        let (mut all, mut evaluated) = (Draft::default(), vec![]);
        for instance in instances {
            let (body, mut draft) = (&self.puzzle.program.rules[instance.rule as usize].body, Draft::default());
            let attempt = if instance.expanded as usize == body.clauses.len() {
                self.require(&body.expr, &instance.frame, true, &mut draft)
            } else {
                self.tabulate(&mut draft, &|evaluator| evaluator.holds(instance))
            };
            let attempt = attempt
                .and_then(|()| if draft.evaluated.is_empty() { all.include(draft) } else { Err(Obstacle::Unwieldy) });
            match attempt {
                Ok(()) => {}
                Err(Obstacle::Impossible) => return Predicate::never(),
                Err(_) => evaluated.push(instance.clone()),
            }
        }
        if !evaluated.is_empty() {
            all.evaluated.push(self.tests.len() as u32);
            self.tests.push(Test::Rules(evaluated));
        }
        all.into_predicate(self.scales)
    }
}
