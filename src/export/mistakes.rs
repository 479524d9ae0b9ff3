//! The mistakes that `run` would report. Another solver would take the choices that meet them for solutions.

use crate::diagnostic::Halt;
use crate::engine::Query;
use crate::engine::lineup::{EngineChoice, Lineup};
use crate::eval::{Evaluator, Fault, Instance, Puzzle};
use crate::model::{Judge, Lit, Model, Origin, Shape, Var, Verdict};
use crate::solve::{Checker, on_solution};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Stands in for the judge of a rule instance, and notes whether any choice that it is shown gives an error.
struct Watcher {
    puzzle: Arc<Puzzle>,
    instance: Instance,
    scope: Vec<Var>,
    has_erred: AtomicBool,
}

/// Holds for just the choices at which a rule instance gives an error.
struct Erring(Arc<Watcher>);

/// The rule instances of a model that only the evaluator can judge, by the positions of their constraints.
pub struct Watch(Vec<(usize, Arc<Watcher>)>);

impl Watcher {
    /// `None` is an error.
    fn verdict(&self, value: &dyn Fn(Var) -> Option<i64>) -> Option<Verdict> {
        match Evaluator::partial(&self.puzzle, value).holds(&self.instance) {
            Ok(true) => Some(Verdict::Holds),
            Ok(false) => Some(Verdict::Fails),
            Err(Fault::Needs(unknown)) => Some(Verdict::Needs(unknown)),
            Err(_) => None,
        }
    }
}

impl Judge for Watcher {
    fn scope(&self) -> &[Var] {
        &self.scope
    }

    fn judge(&self, value: &dyn Fn(Var) -> Option<i64>) -> Verdict {
        self.verdict(value).unwrap_or_else(|| {
            self.has_erred.store(true, Ordering::Relaxed);
            Verdict::Holds
        })
    }
}

impl Judge for Erring {
    fn scope(&self) -> &[Var] {
        &self.0.scope
    }

    fn judge(&self, value: &dyn Fn(Var) -> Option<i64>) -> Verdict {
        match self.0.verdict(value) {
            None => Verdict::Holds,
            Some(needs @ Verdict::Needs(_)) => needs,
            Some(_) => Verdict::Fails,
        }
    }
}

impl Watch {
    pub fn over(model: &mut Model, puzzle: &Arc<Puzzle>, instances: &[Instance]) -> Self {
        let mut watchers = vec![];
        for (position, constraint) in model.constraints.iter_mut().enumerate() {
            if let (Shape::Evaluate(judge), Origin::Rule(number)) = (&mut constraint.shape, constraint.origin) {
                let (instance, scope) = (instances[number as usize].clone(), judge.scope().to_vec());
                let watcher = Arc::new(Watcher { puzzle: puzzle.clone(), instance, scope, has_erred: false.into() });
                *judge = watcher.clone();
                watchers.push((position, watcher));
            }
        }
        Self(watchers)
    }

    /// Once the model has been written, which tries every choice: an error counts if the other rules allow its choice.
    pub fn check(&self, model: &Model, instances: &Arc<[Instance]>) -> Result<(), Halt> {
        for (position, watcher) in self.0.iter().filter(|(_, watcher)| watcher.has_erred.load(Ordering::Relaxed)) {
            let mut erring = model.clone();
            erring.constraints[*position].shape = Shape::Evaluate(Arc::new(Erring(watcher.clone())));
            if let Some(codes) = example(erring, &[], &watcher.puzzle)? {
                Checker::new(watcher.puzzle.clone(), instances.clone()).confirm(&codes)?;
            }
        }
        Ok(())
    }
}

/// A model gives its least objective to the choices, if there are any, at which the objective is undefined.
pub fn check_objective(model: &Model, puzzle: &Puzzle) -> Result<(), Halt> {
    let (Some(var), Some(objective)) = (model.objective, &puzzle.program.objective) else { return Ok(()) };
    let least = [Lit::is(var, model.domain(var).min())];
    let evaluate_at_least = |model: Model| {
        let Some(codes) = example(model, &least, puzzle)? else { return Ok(()) };
        let value = Evaluator::new(puzzle, &codes).value(&objective.body);
        value.map(drop).map_err(|fault| on_solution(puzzle, &codes, fault))
    };
    // Most objectives are defined everywhere, and that shows without solving the rules.
    let mut without_rules = model.clone();
    without_rules.constraints.retain(|constraint| constraint.origin == Origin::Definition);
    evaluate_at_least(without_rules).or_else(|_| evaluate_at_least(model.clone()))
}

/// The codes of one solution.
fn example(model: Model, assume: &[Lit], puzzle: &Puzzle) -> Result<Option<Vec<i64>>, Halt> {
    let (stop, mut found) = (&puzzle.stop, None);
    let mut scheduler = Lineup::new(&Arc::new(model), EngineChoice::Learn).scheduler;
    scheduler.list(Query { assume, budget: None, stop }, Some(1), &mut |values| {
        found = Some(values[..puzzle.unknowns.len()].to_vec());
        ControlFlow::Break(())
    })?;
    stop.check()?;
    Ok(found)
}
