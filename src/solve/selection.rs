//! The statements that choose among the solutions of the rules: the objective and `then`.

use super::checker::on_solution;
use super::job::Job;
use super::optimum::{Bounds, Incumbent};
use super::table::Table;
use super::{Solver, Standing};
use crate::compile::tested_rules;
use crate::diagnostic::{Diagnostic, Halt};
use crate::engine::lineup::{EngineChoice, Lineup};
use crate::engine::schedule::Scheduler;
use crate::eval::Company;
use crate::model::Lit;
use crate::program::Role;
use crate::stop;
use crate::value::Value;
use std::ops::ControlFlow;

/// A table that needs only its first few solutions is cut back when it has twice as many, or twice this many.
const LEAST_KEPT: usize = 512;
/// With fewer choices of values, looking at every solution takes no time.
const WORTH_SIFTING: f64 = if cfg!(test) { 20.0 } else { 10_000.0 };

impl Solver {
    /// Whether no solution can be accepted before all have been seen.
    pub fn has_to_compare(&self) -> bool {
        let program = &self.puzzle.program;
        !program.thens.is_empty() || program.objective.is_some() && self.scheduler.model().objective.is_none()
    }

    /// Finds a best solution for the model's objective, and its value. After a stop, they are the best so far.
    pub(super) fn optimize(&mut self, incumbent: &mut Incumbent, value: &mut Option<Value>) -> Result<(), Halt> {
        let Some(objective) = self.scheduler.model().objective else { return Ok(()) };
        if let Some((known, standing)) = self.optimum.get() {
            incumbent.clone_from(known);
            *value = standing.as_ref().and_then(|it| it.best.clone());
            self.report(standing.clone());
            return Ok(());
        }
        let job = Job { facts: &self.facts, options: &self.options, splitter: &self.splitter, stop: &self.puzzle.stop };
        let (Bounds { incumbent: found, floor }, outcome) =
            job.minimize(&self.scheduler, objective, &|it| self.announce(it));
        let mut table = Table::default();
        if let Some(values) = &found {
            let codes = &values[..self.puzzle.unknowns.len()];
            // The model ranks a solution first if its objective is undefined, so that the mistake shows here.
            let checked = stop::overriding(|| {
                self.checker.confirm(codes)?;
                table.offer(&self.puzzle, self.puzzle.program.objective.as_ref(), codes)
            });
            checked.map_err(|halt| outcome.err().map_or(halt, Halt::from))?;
        }
        let is_proved = found.as_ref().is_some_and(|values| values[objective as usize] == floor);
        let bound = if is_proved { table.best.clone() } else { self.bound(floor) };
        value.clone_from(&table.best);
        let standing = Standing::of(&self.puzzle, table.best, bound);
        self.report(standing.clone());
        *incumbent = found;
        outcome?;
        self.optimum = (incumbent.clone(), standing).into();
        Ok(())
    }

    /// The value of a solution is worked out during the search only if someone is listening.
    fn announce(&self, values: &[i64]) {
        let (mut table, puzzle) = (Table::default(), &self.puzzle);
        if self.options.progress.has_listener()
            && table.offer(puzzle, puzzle.program.objective.as_ref(), &values[..puzzle.unknowns.len()]).is_ok()
        {
            self.report(Standing::of(puzzle, table.best, None));
        }
    }

    /// A floor of the model's objective, in the spec's terms.
    fn bound(&self, floor: i64) -> Option<Value> {
        self.compiled().ranking.as_ref()?.bound(floor)
    }

    /// Clues that are assumed make another puzzle than the one that the user asked about, so nothing is said of it.
    fn report(&self, standing: Option<Standing>) {
        self.options.progress.set_standing(standing.filter(|_| self.facts.is_empty()));
    }

    /// The facts that hold of just the best solutions, as far as the model can tell. `None` if there is no solution.
    pub(super) fn optimal_facts(&mut self) -> Result<Option<Vec<Lit>>, Halt> {
        let Some(objective) = self.scheduler.model().objective else { return Ok(Some(self.facts.clone())) };
        let mut best = None;
        self.optimize(&mut best, &mut None)?;
        Ok(best.map(|values| [&self.facts[..], &[Lit::is(objective, values[objective as usize])]].concat()))
    }

    pub(super) fn best(&mut self) -> Result<Value, Halt> {
        let puzzle = self.puzzle.clone();
        let lacking = || Diagnostic::error("`best` needs a `minimize` or a `maximize` statement");
        puzzle.program.objective.as_ref().ok_or_else(lacking)?;
        if let Some(widening) = &mut self.widening {
            return widening.best();
        }
        let mut table = Table::default();
        if self.has_to_compare() {
            self.tabulate(None, &mut table)?;
        } else {
            self.offer_optimum(&mut table)?;
        }
        let best = table.best.filter(|_| !table.solutions.is_empty());
        best.ok_or_else(|| Diagnostic::error("there is no solution, so there is no `best`").into())
    }

    /// Offers the table a best solution of the rules, or after a stop the best so far.
    pub(super) fn offer_optimum(&mut self, table: &mut Table) -> Result<(), Halt> {
        if self.scheduler.model().objective.is_none() {
            return self.gather(Some(1), table);
        }
        let mut incumbent = None;
        let (outcome, puzzle) = (self.optimize(&mut incumbent, &mut None), &self.puzzle);
        if let Some(values) = incumbent {
            stop::overriding(|| {
                table.offer(puzzle, puzzle.program.objective.as_ref(), &values[..puzzle.unknowns.len()])
            })?;
        }
        outcome
    }

    /// A quicker way to list the best solutions, for an objective that is left to the evaluator.
    fn sifter(&self, facts: &[Lit]) -> Option<Scheduler> {
        let model = self.scheduler.model();
        let choices: f64 =
            model.variables.iter().take(self.puzzle.unknowns.len()).map(|it| it.domain.len() as f64).product();
        let is_evaluated = self.puzzle.program.objective.is_some() && model.objective.is_none();
        (is_evaluated && self.options.engine == EngineChoice::Auto && choices > WORTH_SIFTING).then_some(())?;
        let mut sifter = Lineup::sifting(model, tested_rules(&self.puzzle, &self.compiled().instances, model)?, facts)?;
        sifter.resources = self.options.resources();
        Some(sifter)
    }

    /// Fills the table with the solutions: at least the `first` so many, or all. After a stop it holds those found,
    /// unless a `then` has yet to judge them.
    pub(super) fn tabulate(&mut self, first: Option<u64>, table: &mut Table) -> Result<(), Halt> {
        let outcome = self.gather(first.filter(|_| self.puzzle.program.thens.is_empty()), table);
        let (puzzle, mut solutions) = (&self.puzzle, std::mem::take(&mut table.solutions));
        for then in &puzzle.program.thens {
            outcome.clone()?;
            let company = Company::new(solutions);
            let on_member = |(member, fault)| on_solution(puzzle, &company.solutions()[member], fault);
            solutions = company.select(puzzle, then).map_err(on_member)?;
        }
        if self.checks_after_selecting() {
            solutions.iter().try_for_each(|codes| self.checker.confirm(codes))?;
        }
        table.solutions = solutions;
        outcome
    }

    /// Whether the first solutions and those that the `then`s keep are all that need be checked. As in a count, the rest
    /// are never shown, and the model says that no rule can fail on them.
    fn checks_after_selecting(&self) -> bool {
        let hides = self.puzzle.groups.iter().any(|group| group.role == Role::Hidden);
        !self.puzzle.program.thens.is_empty() && !self.scheduler.model().may_fail && !hides
    }

    /// The same, before any `then`.
    fn gather(&mut self, first: Option<u64>, table: &mut Table) -> Result<(), Halt> {
        let (mut incumbent, mut value) = (None, None);
        if let Err(halt) = self.optimize(&mut incumbent, &mut value) {
            let puzzle = &self.puzzle;
            if let Some(values) = incumbent {
                table.offer(puzzle, None, &values[..puzzle.unknowns.len()])?;
                table.best = value;
            }
            return Err(halt);
        }
        let Some(facts) = self.optimal_facts()? else { return Ok(()) };
        let puzzle = &self.puzzle;
        let first = first.and_then(|first| usize::try_from(first).ok());
        let job = Job { facts: &facts, options: &self.options, splitter: &self.splitter, stop: &puzzle.stop };
        if let Some(first) =
            first.filter(|_| !self.has_to_compare() && self.options.shard.is_none() && puzzle.codes_ascend())
        {
            let mut found = vec![];
            let outcome = job.gather_first(&self.scheduler, &mut self.checker, first, &mut found);
            stop::overriding(|| {
                found.iter().try_for_each(|codes| table.offer(puzzle, puzzle.program.objective.as_ref(), codes))
            })?;
            table.sort(puzzle);
            return outcome;
        }
        let sifter = self.sifter(&facts);
        let mut sampler = self.checks_after_selecting().then(|| self.checker.sampler());
        let outcome = job.stream(
            sifter.as_ref().unwrap_or(&self.scheduler),
            sampler.as_mut().unwrap_or(&mut self.checker),
            None,
            &|_, _, _| Ok(true),
            &mut |codes, _| {
                table.offer(puzzle, puzzle.program.objective.as_ref(), codes)?;
                if let Some(first) = first.filter(|&first| table.solutions.len() / 2 > first.max(LEAST_KEPT)) {
                    table.sort(puzzle);
                    table.solutions.truncate(first);
                }
                Ok(ControlFlow::Continue(()))
            },
        );
        if let Some(sifter) = sifter {
            self.sifted = sifter.record();
        }
        if self.scheduler.model().objective.is_none() {
            let bound = if outcome.is_ok() { table.best.clone() } else { self.bound(i64::MIN) };
            self.report(Standing::of(&self.puzzle, table.best.clone(), bound));
        }
        table.sort(puzzle);
        outcome
    }
}
