//! Local search, for a first solution or a good one. It proves nothing.

mod landscape;
mod position;
mod walk;

use super::method::{Figure, Goal, MILLISECOND, Method, Prospect, Status, Turn};
use crate::model::{Lit, Model, Role};
use crate::stop::Stopped;
use landscape::Landscape;
use num_bigint::BigUint;
use std::sync::Arc;
use walk::Walk;

const STEPS_PER_UNIT: u64 = 300;
/// When minimising, it is promising for this long after it has found the best so far, and as long again as that took.
const AFTERGLOW: u64 = 2 * MILLISECOND;

pub struct Local {
    model: Arc<Model>,
    goal: Goal,
    facts: Vec<Lit>,
    walk: Option<Box<Walk>>,
    /// The work that it had done by its latest solution.
    last_success: Option<u64>,
    moves: u64,
}

impl Local {
    pub fn new(model: &Arc<Model>) -> Self {
        Self { model: model.clone(), goal: Goal::default(), facts: vec![], walk: None, last_success: None, moves: 0 }
    }
}

impl Method for Local {
    fn start(&mut self, goal: Goal, facts: &[Lit]) {
        *self = Self { goal, facts: facts.to_vec(), moves: self.moves, ..Self::new(&self.model) };
    }

    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        let before = self.walk.as_ref().map_or(0, |walk| walk.position.steps);
        if self.walk.is_none() {
            self.walk = Landscape::new(self.model.under(&self.facts)).map(|land| Box::new(Walk::new(land)));
        }
        let Some(walk) = &mut self.walk else { return Ok(Status::Withdrawn) };
        if let Some((_, best)) = turn.known.best.as_ref().filter(|_| turn.known.ceiling() < walk.ceiling) {
            let unknowns = (0..).zip(best).filter(|it| self.model.variables[it.0 as usize].role != Role::Helper);
            walk.position.change(&walk.land, &unknowns.map(|(var, &value)| (var, value)).collect::<Vec<_>>());
            walk.ceiling = turn.known.ceiling();
        }
        while turn.report.spent < turn.budget {
            turn.stop.check()?;
            let is_solved = !walk.step();
            turn.report.spent = (walk.position.steps - before) / STEPS_PER_UNIT;
            self.moves += 1;
            if is_solved {
                let (model, values) = (&walk.land.model, &walk.position.values);
                debug_assert!(model.constraints.iter().all(|constraint| constraint.holds(values)));
                turn.offer(values);
                self.last_success = Some(walk.position.steps / STEPS_PER_UNIT);
                let objective = model.objective.filter(|_| self.goal == Goal::Minimize);
                let Some(better) = objective.and_then(|var| values[var as usize].checked_sub(1)) else {
                    return Ok(self.goal.after_only_solution());
                };
                walk.ceiling = better;
            }
        }
        Ok(Status::Unfinished)
    }

    fn count(&self) -> BigUint {
        u8::from(self.last_success.is_some()).into()
    }

    fn prospect(&self) -> Prospect {
        let spent = self.walk.as_ref().map_or(0, |walk| walk.position.steps / STEPS_PER_UNIT);
        let is_recent = self.last_success.is_some_and(|success| spent < 2 * success + AFTERGLOW);
        if is_recent { Prospect::Promising } else { Prospect::Unknown }
    }

    fn figures(&self) -> Vec<Figure> {
        Vec::from_iter((self.moves > 0).then_some(("search", "local moves", self.moves)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::method::{Known, Report, Resources, Solutions};
    use crate::stop::Stop;
    use crate::testing::Dice;
    use crate::testing::models::for_cases;
    use std::cell::Cell;

    #[test]
    fn what_it_finds_is_a_solution_and_it_finds_one_in_most_models_that_it_takes_up() {
        let (solvable, solved) = (Cell::new(0), Cell::new(0));
        for_cases(600, |case| {
            let wide = case.widened(&mut Dice::new(case.seed));
            for case in [case, &wide] {
                let (mut local, facts) = (Local::new(&case.model), case.assumptions(&mut Dice::new(case.seed)));
                let (known, stop) = (&Known::default(), &Stop::default());
                let report = Report::new(Solutions::new(case.model.variables.len(), None));
                let mut turn = Turn { budget: 100, resources: Resources::default(), known, stop, report };
                local.start(if case.model.objective.is_some() { Goal::Minimize } else { Goal::List(Some(1)) }, &facts);
                local.resume(&mut turn).unwrap();
                solvable.set(
                    solvable.get() + usize::from(local.walk.is_some() && case.solutions_under(&facts).count() > 0),
                );
                if let Some(found) = turn.report.solutions.iter().next() {
                    solved.set(solved.get() + 1);
                    if case.solutions_under(&facts).all(|values| values != found) {
                        return Err(format!("{found:?} is no solution under {facts:?} of\n{}", case.model));
                    }
                }
            }
            Ok(())
        });
        assert!(2 * solved.get() > solvable.get(), "{solved:?} of {solvable:?}");
    }
}
