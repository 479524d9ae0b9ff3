//! Puts an engine through everything that a `Scheduler` promises, on random models.

use crate::engine::Query;
use crate::engine::lineup::{Lineup, Splitter};
use crate::engine::schedule::Scheduler;
use crate::model::{Lit, Model, Role};
use crate::stop::{Stop, Stopped};
use crate::testing::Dice;
use crate::testing::models::{Case, Finding, for_cases};
use num_bigint::BigUint;
use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

/// The share of models that get every check. The others are only counted and listed, which lets many more be tried.
const THOROUGH: f64 = 0.08;
/// The share of models that are also tried with wide domains.
const WIDENED: f64 = 0.4;

/// Tests an engine on `usual` models, and panics with a shrunk model at its first fault.
pub fn examine(usual: u64, prepare: impl Fn(&Arc<Model>) -> Lineup) {
    for_cases(usual, |case| {
        examine_on(case, &prepare)?;
        let mut dice = Dice::new(!case.seed);
        if dice.chance(WIDENED) {
            let wide = case.widened(&mut dice);
            examine_on(&wide, &prepare).map_err(|fault| format!("{fault}\nwhen widened to\n{}", wide.model))?;
        }
        Ok(())
    });
}

pub fn examine_on(case: &Case, prepare: impl Fn(&Arc<Model>) -> Lineup) -> Finding {
    let Lineup { scheduler: engine, splitter } = prepare(&case.model);
    // The model was drawn with the seed itself, and what is asked of it should not follow from its first draws.
    let mut trial =
        Trial { case, engine, splitter, dice: Dice::new(case.seed.rotate_left(32) ^ 1), stop: Stop::default() };
    if trial.dice.chance(THOROUGH) { trial.run() } else { trial.run_briefly() }
}

fn ensure(holds: bool, fault: impl FnOnce() -> String) -> Finding {
    if holds { Ok(()) } else { Err(fault()) }
}

fn finished<T>(call: &str, outcome: Result<T, Stopped>) -> Result<T, String> {
    outcome.map_err(|why| format!("{call} stopped: {why:?}"))
}

/// Takes solutions into a list, and breaks off at `most`.
fn gather(found: &mut Vec<Vec<i64>>, most: usize) -> impl FnMut(&[i64]) -> ControlFlow<()> {
    move |values| {
        found.push(values.to_vec());
        if found.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    }
}

struct Trial<'a> {
    case: &'a Case,
    engine: Scheduler,
    splitter: Splitter,
    dice: Dice,
    stop: Stop,
}

impl Trial<'_> {
    /// All calls go to one engine, in a random order, so whatever a call leaves behind shows in a later one.
    fn run(&mut self) -> Finding {
        let checks: [fn(&mut Self, &[Lit]) -> Finding; 6] =
            [Self::list, Self::count, Self::minimize, Self::split, Self::cut_short, Self::forks];
        let assumptions = [vec![], self.case.assumptions(&mut self.dice), self.case.assumptions(&mut self.dice)];
        let calls = checks.iter().flat_map(|check| assumptions.iter().map(move |assume| (check, assume)));
        for (check, assume) in self.dice.shuffled(calls) {
            check(self, assume).map_err(|fault| format!("{fault}\nassuming {assume:?}"))?;
        }
        Ok(())
    }

    fn run_briefly(&mut self) -> Finding {
        let assume = self.case.assumptions(&mut self.dice);
        self.count_up_to(None, &[])?;
        self.list(&assume).map_err(|fault| format!("{fault}\nassuming {assume:?}"))
    }

    /// Checks that each is a solution, in the unknowns and the objective.
    fn all_solve(&self, call: &str, found: &[Vec<i64>], assume: &[Lit]) -> Finding {
        let model = &self.case.model;
        let unknowns = model.variables.iter().take_while(|variable| variable.role != Role::Helper).count();
        let shown = |values: &Vec<i64>| (values[..unknowns].to_vec(), model.objective.map(|var| values[var as usize]));
        let solutions: BTreeSet<_> = self.case.solutions_under(assume).map(shown).collect();
        let stray = found.iter().find(|values| !solutions.contains(&shown(values)));
        ensure(stray.is_none(), || format!("{call} gave {stray:?}, which is no solution"))
    }

    fn list(&mut self, assume: &[Lit]) -> Finding {
        let (mut found, query) = (vec![], Query { assume, budget: None, stop: &self.stop });
        finished("list", self.engine.list(query, None, &mut gather(&mut found, self.case.solutions.len() + 1)))?;
        self.all_solve("list", &found, assume)?;
        let mut unseen = self.case.visible_solutions(assume);
        for values in &found {
            ensure(unseen.remove(&self.case.visible(values)), || format!("list gave {values:?} twice"))?;
        }
        ensure(unseen.is_empty(), || format!("list missed {} solutions, such as {:?}", unseen.len(), unseen.first()))
    }

    fn count(&mut self, assume: &[Lit]) -> Finding {
        let all = self.case.visible_solutions(assume).len();
        let limit = self.dice.pick(&[1, 2, all / 2 + 1, all.max(1), all + 1]);
        self.count_up_to(None, assume).and_then(|()| self.count_up_to(Some(limit), assume))
    }

    fn count_up_to(&mut self, limit: Option<usize>, assume: &[Lit]) -> Finding {
        let query = Query { assume, budget: None, stop: &self.stop };
        let counted = finished("count", self.engine.count(query, limit.map(|limit| limit as u64)))?;
        let right = BigUint::from(self.case.visible_solutions(assume).len().min(limit.unwrap_or(usize::MAX)));
        ensure(counted == right, || format!("count with the limit {limit:?} gave {counted}, not {right}"))
    }

    fn minimize(&mut self, assume: &[Lit]) -> Finding {
        let Some(objective) = self.case.model.objective.map(|var| var as usize) else { return Ok(()) };
        let (mut found, query) = (vec![], Query { assume, budget: None, stop: &self.stop });
        finished("minimize", self.engine.minimize(query, &mut gather(&mut found, self.case.solutions.len() + 1)))?;
        self.all_solve("minimize", &found, assume)?;
        let costs: Vec<i64> = found.iter().map(|values| values[objective]).collect();
        let best = self.case.solutions_under(assume).map(|values| values[objective]).min();
        let descends = costs.is_sorted_by(|a, b| a > b) && costs.last().copied() == best;
        ensure(descends, || format!("minimize gave {costs:?}, and the best is {best:?}"))?;
        [Some(0), Some(3), Some(30), None].into_iter().try_for_each(|budget| {
            let (mut engine, mut last) = (self.engine.fork(), i64::MAX);
            let _ = engine.minimize(Query { budget, ..query }, &mut |values| {
                last = values[objective];
                ControlFlow::Continue(())
            });
            let floor = engine.floor().min(last);
            ensure(best.is_none_or(|best| floor <= best), || format!("the floor is {floor}, and the best is {best:?}"))
        })
    }

    fn split(&mut self, assume: &[Lit]) -> Finding {
        let wanted = self.dice.pick(&[1, 2, 3, 7, 20]);
        let parts = finished("split", self.splitter.split(assume, wanted, &self.stop))?;
        let is_visible = |lit: &Lit| self.case.model.variables[lit.var as usize].role == Role::Visible;
        ensure(parts.iter().flatten().all(is_visible), || format!("split on a variable not visible: {parts:?}"))?;
        let again = finished("split", self.splitter.split(assume, wanted, &self.stop))?;
        ensure(parts == again, || format!("split gave {parts:?}, and then {again:?}"))?;
        for values in self.case.solutions_under(assume) {
            let homes = parts.iter().filter(|part| part.iter().all(|lit| lit.holds(values))).count();
            ensure(homes == 1, || format!("{values:?} is in {homes} of the parts {parts:?}"))?;
        }
        if parts.is_empty() {
            return Ok(());
        }
        let part = [assume, &self.dice.pick(&parts)].concat();
        self.count(&part).and_then(|()| self.list(&part)).map_err(|fault| format!("{fault}\nin the part {part:?}"))
    }

    /// A call may end early only for the reason given, and is otherwise right.
    fn cut_short(&mut self, assume: &[Lit]) -> Finding {
        let (all, most) = (self.case.visible_solutions(assume).len(), self.dice.size(1, 3));
        let (mut found, query) = (vec![], Query { assume, budget: None, stop: &self.stop });
        finished("list", self.engine.list(query, Some(most as u64), &mut gather(&mut found, most)))?;
        ensure(found.len() == most.min(all), || format!("list, broken off at {most}, gave {found:?}"))?;
        let raised = Stop::default();
        raised.raise(Stopped::Timeout);
        let short = Query { budget: Some(self.dice.pick(&[0, 1, 5, 40])), ..query };
        for (query, reason) in [(short, Stopped::Budget), (Query { stop: &raised, ..query }, Stopped::Timeout)] {
            let outcome = self.engine.count(query, None);
            let is_right = outcome == Err(reason) || outcome == Ok(all.into());
            ensure(is_right, || format!("count under {reason:?} gave {outcome:?}, not {all}"))?;
        }
        Ok(())
    }

    fn forks(&mut self, assume: &[Lit]) -> Finding {
        let (mut lists, query) = ([vec![], vec![]], Query { assume, budget: None, stop: &self.stop });
        let fork = self.engine.fork();
        for ((mut engine, threads), found) in [(fork.fork(), 1), (fork, 3)].into_iter().zip(&mut lists) {
            engine.resources.threads = threads;
            finished("list", engine.list(query, None, &mut gather(found, 40)))?;
        }
        self.all_solve("a fork", &lists[0], assume)?;
        let [first, second] = lists.map(|list| list.iter().map(|values| self.case.visible(values)).collect::<Vec<_>>());
        ensure(first == second, || format!("one fork listed {first:?}, and another on threads {second:?}"))
    }
}
