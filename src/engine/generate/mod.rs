//! Generate and test: the nested loops that one would write by hand, over the spec's own rules.
//!
//! It looks at the model only for domains, for the sums that bound a loop, and for `distinct`. The tester gives the
//! polynomial relations that narrow the loops further.

mod algebra;
mod bounds;
mod conditions;
mod curves;
mod differences;
mod level;
mod loops;
mod narrowing;
mod plan;
mod repeats;
mod rules;
mod survey;
mod univariate;
mod untried;
mod verdicts;

pub use algebra::{Algebra, Atom, Relation};
#[cfg(test)]
pub use narrowing::take_conclusions_drawn;
pub use rules::{Candidates, Choice, Formula, Rules, Sifted, Tester, Unknowns};

use super::Query;
use super::method::{Figure, Goal, Method, Prospect, Status, Turn};
use super::schedule::{Scheduler, work_left};
use crate::model::{IntSet, Lit, Model, Role};
use crate::stop::Stopped;
use loops::{Loops, Pause};
use num_bigint::BigUint;
use plan::Plan;
use repeats::Repeats;
use rules::TICKS_PER_UNIT;
use std::ops::ControlFlow;
use std::sync::Arc;
use survey::Survey;

/// It withdraws if one evaluation on random values takes more than this.
const LONGEST_SAMPLE: u64 = 1 << 20;
/// The work for each solution of a dense task, at the most.
const DENSE: f64 = 2.0;
/// Plain loops that need less work than this are left as they are.
const WORTH_ALGEBRA: f64 = if cfg!(test) { 0.0 } else { 2000.0 };
/// What it takes to find the helpers of a solution.
const COMPLETION: u64 = 50;
/// Hidden unknowns may have outer loops if that meets solutions at most so often, and saves this much of the work.
const MOST_MEETINGS: f64 = 2e7;
const GAIN_OF_MIXING: f64 = if cfg!(test) { 0.5 } else { 4.0 };
/// A part fills its own tables, and so is to have this many times the work of that.
const WORK_PER_TABLED: f64 = 4.0;

/// What all the parts of a task share.
pub struct Source {
    pub model: Arc<Model>,
    pub rules: Arc<Rules>,
    /// Makes a scheduler that can give the helpers their values.
    pub completer: Box<dyn Fn() -> Scheduler + Send + Sync>,
    /// Whether to leave out the solutions that an earlier one beats, by an objective that the model lacks.
    pub skips_worse: bool,
}

/// Whether so many of the choices are solutions that no method could list them much faster than loops can.
pub fn is_dense(source: &Arc<Source>, facts: &[Lit]) -> bool {
    let mut method = Generate::new(source);
    method.start(Goal::List(None), facts);
    method.prepare().is_ok() && method.expected.is_some_and(|(work, solutions)| work < DENSE * solutions)
}

pub struct Generate {
    source: Arc<Source>,
    goal: Goal,
    facts: Vec<Lit>,
    /// A part is given the plan of the whole.
    inherited: Option<Arc<Plan>>,
    loops: Option<Loops>,
    repeats: Option<Repeats>,
    completer: Option<Scheduler>,
    /// The work and the solutions that it expects in all.
    expected: Option<(f64, f64)>,
    found: u64,
    nodes: u64,
}

impl Generate {
    pub fn new(source: &Arc<Source>) -> Self {
        let (source, goal) = (source.clone(), Goal::default());
        Self {
            source,
            goal,
            facts: vec![],
            inherited: None,
            loops: None,
            repeats: None,
            completer: None,
            expected: None,
            found: 0,
            nodes: 0,
        }
    }

    /// Breaks if the task is over, or is not for this method.
    fn prepare(&mut self) -> Result<ControlFlow<Status, Loops>, Stopped> {
        let model = &self.source.model;
        let unknowns = model.variables.iter().take_while(|variable| variable.role != Role::Helper).count();
        if unknowns == 0 || self.facts.iter().any(|fact| fact.var as usize >= unknowns) {
            return Ok(ControlFlow::Break(Status::Withdrawn));
        }
        let mut domains = model.domains_under(&self.facts);
        for constraint in &model.constraints {
            constraint.absorb_into(&mut domains);
        }
        if domains.iter().any(IntSet::is_empty) {
            return Ok(ControlFlow::Break(Status::Finished));
        }
        domains.truncate(unknowns);
        let mut tester = (self.source.rules)(self.inherited.is_some());
        let ceiling = model.objective.map_or(0, |var| model.domain(var).max());
        if let Some(plan) = &self.inherited {
            return Ok(ControlFlow::Continue(Loops::new(Plan::clone(plan), tester, domains, ceiling)));
        }
        tester.limit(LONGEST_SAMPLE);
        let mut survey = Survey::new(&domains, &mut *tester)?;
        let hidden = (0..unknowns).filter(|&var| model.variables[var].role == Role::Hidden).map(|var| 1 << var).sum();
        let curves = &curves::curves(model, unknowns);
        let mut plan = Plan::new((model, curves), &domains, &survey, hidden);
        let mut loops = Loops::new(plan.clone(), tester, domains, ceiling);
        let mut expected = loops.estimate()?;
        if expected.0 >= WORTH_ALGEBRA && survey.add_algebra(&loops.domains, &mut *loops.tester)? {
            plan = Plan::new((model, curves), &loops.domains, &survey, hidden);
            loops = Loops::new(plan.clone(), loops.tester, loops.domains, ceiling);
            expected = loops.estimate()?;
        }
        if let Some(repeats) = Repeats::new(model, &loops.domains).filter(|_| hidden != 0)
            && let mixed = Plan::new((model, curves), &loops.domains, &survey, 0)
            && Repeats::may_arise(model, &mixed)
        {
            loops = Loops::new(mixed, loops.tester, loops.domains, ceiling);
            let (work, meetings) = loops.estimate()?;
            if GAIN_OF_MIXING * work < expected.0 && meetings < MOST_MEETINGS {
                (expected, self.repeats) = ((work, meetings), Some(repeats));
            } else {
                loops = Loops::new(plan, loops.tester, loops.domains, ceiling);
            }
        }
        self.expected = Some(expected);
        loops.tester.limit(u64::MAX);
        Ok(ControlFlow::Continue(loops))
    }

    fn visit(&mut self, loops: &mut Loops, until: u64, turn: &mut Turn) -> Result<Status, Stopped> {
        let visible = loops.plan.visible_loops(&self.source.model);
        while !turn.report.solutions.is_full() {
            match loops.run(until, turn.stop)? {
                Pause::End => return Ok(Status::Finished),
                Pause::Budget => break,
                Pause::Solution if self.source.skips_worse && loops.rank()?.is_gt() => continue,
                Pause::Solution => loops.leave(visible),
            }
            if self.repeats.as_mut().is_some_and(|repeats| !repeats.is_new(&loops.values)) {
                continue;
            }
            self.found += 1;
            match self.goal {
                Goal::Count(limit) if limit == Some(self.found) => return Ok(Status::Finished),
                Goal::Count(_) => {}
                _ if self.source.model.objective.is_none() => turn.offer(&loops.values),
                _ => self.offer_completed(&loops.values, turn)?,
            }
        }
        Ok(Status::Unfinished)
    }

    fn minimize(&mut self, loops: &mut Loops, until: u64, turn: &mut Turn) -> Result<Status, Stopped> {
        if let Some((_, best)) = &turn.known.best {
            loops.ceiling = loops.ceiling.min(turn.known.ceiling());
            loops.tester.rank(Choice::new(&mut best.clone(), Unknowns::MAX))?;
        }
        let mut best = None;
        let pause = loop {
            match loops.run(until, turn.stop)? {
                Pause::Solution => self.found += 1,
                pause => break pause,
            }
            if loops.rank()?.is_lt() {
                best = Some(loops.values.clone());
            }
        };
        best.map_or(Ok(()), |best| self.offer_completed(&best, turn))?;
        Ok(if pause == Pause::End { Status::Finished } else { Status::Unfinished })
    }

    /// Offers a solution with its objective, which is a helper.
    fn offer_completed(&mut self, values: &[i64], turn: &mut Turn) -> Result<(), Stopped> {
        let assume: Vec<Lit> = (0..).zip(values).map(|(var, &value)| Lit::is(var, value)).collect();
        turn.report.spent += COMPLETION;
        let completer = self.completer.get_or_insert_with(&self.source.completer);
        completer.list(Query { assume: &assume, budget: None, stop: turn.stop }, Some(1), &mut |values| {
            turn.offer(values);
            ControlFlow::Break(())
        })
    }
}

impl Method for Generate {
    fn start(&mut self, goal: Goal, facts: &[Lit]) {
        *self = Self { goal, facts: facts.to_vec(), nodes: self.nodes, ..Self::new(&self.source) };
    }

    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        let (ticks, nodes) = self.loops.as_ref().map_or((0, 0), |loops| (loops.ticks(), loops.nodes));
        let mut loops = match self.loops.take().map_or_else(|| self.prepare(), |loops| Ok(ControlFlow::Continue(loops)))
        {
            Ok(ControlFlow::Continue(loops)) => loops,
            Ok(ControlFlow::Break(status)) => return Ok(status),
            Err(_) => return turn.stop.check().map(|()| Status::Withdrawn),
        };
        let until = ticks.saturating_add(turn.budget.saturating_mul(TICKS_PER_UNIT));
        let status = if self.goal == Goal::Minimize {
            self.minimize(&mut loops, until, turn)
        } else {
            self.visit(&mut loops, until, turn)
        };
        turn.report.spent += (loops.ticks() - ticks) / TICKS_PER_UNIT;
        self.nodes += loops.nodes - nodes;
        self.loops = Some(loops);
        status
    }

    fn count(&self) -> BigUint {
        self.found.into()
    }

    fn prospect(&self) -> Prospect {
        let (Some((work, solutions)), Some(loops)) = (self.expected, &self.loops) else { return Prospect::Unknown };
        Prospect::Needs { work: work_left(work, (loops.ticks() / TICKS_PER_UNIT) as f64), solutions }
    }

    /// By the values of the outermost loops.
    fn split(&mut self, parts: usize, _: &mut Turn) -> Result<Vec<Box<dyn Method>>, Stopped> {
        let can_split = |loops: &&Loops| !loops.tester.relies_on_memory() && self.repeats.is_none();
        let (Some(loops), Some((work, _))) = (self.loops.as_ref().filter(can_split), self.expected) else {
            return Ok(vec![]);
        };
        let tabled = (loops.tester.tabled_ticks() / TICKS_PER_UNIT) as f64;
        let parts = parts.min((work / (WORK_PER_TABLED * tabled + 1.0)) as usize + 1);
        let (mut outer, mut size) = (vec![IntSet::single(0); loops.domains.len()], 1_u64);
        for var in loops.plan.levels.iter().filter(|level| level.formula.is_none()).map(|level| level.var as usize) {
            if size < parts as u64 {
                outer[var] = loops.domains[var].clone();
                size = size.saturating_mul(outer[var].len());
            }
        }
        let plan = Arc::new(loops.plan.clone());
        let part = |more: Vec<Lit>| -> Box<dyn Method> {
            let facts = [&self.facts[..], &more].concat();
            Box::new(Self { goal: self.goal, facts, inherited: Some(plan.clone()), ..Self::new(&self.source) })
        };
        Ok(self.source.model.divide(&outer, parts).into_iter().map(part).collect())
    }

    fn figures(&self) -> Vec<Figure> {
        vec![("generate", "nodes", self.nodes)]
    }
}
