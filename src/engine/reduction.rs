//! A method that looks for smaller models which answer the task. If it finds some, it races the methods on those.

use super::method::{Figure, Goal, MILLISECOND, Method, Prospect, Status, Turn};
use super::schedule::{Record, Scheduler};
use crate::model::{Lit, Model};
use crate::stop::Stopped;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::ops::ControlFlow;
use std::sync::Arc;

const FIRST_TURN: u64 = MILLISECOND / 2;

/// A model with the task's variables, and how many solutions each of its own stands for.
pub type Case = (BigUint, Model);

/// Gives cases whose counts add up to the task's, or when minimising one case that has a best solution if any beats the
/// best so far. No cases if too little would be gained, and `None` if a later and longer turn may tell.
pub type Reduce = dyn Fn(Goal, &[Lit], &mut Turn) -> Result<Option<Vec<Case>>, Stopped> + Send + Sync;

/// Makes the scheduler for a case, which may reduce it further.
pub type Schedule = dyn Fn(&Arc<Model>) -> Scheduler + Send + Sync;

pub struct Reduction {
    reduce: Arc<Reduce>,
    schedule: Arc<Schedule>,
    goal: Goal,
    facts: Vec<Lit>,
    /// Those that are yet to begin.
    cases: Vec<Case>,
    current: Option<(BigUint, Scheduler)>,
    /// The solutions of the finished cases.
    counted: BigUint,
    least_turn: u64,
    record: Record,
}

impl Reduction {
    pub fn new(reduce: Arc<Reduce>, schedule: Arc<Schedule>) -> Self {
        let (goal, facts, cases, current, counted, least_turn, record) = <_>::default();
        Self { reduce, schedule, goal, facts, cases, current, counted, least_turn, record }
    }

    fn end_case(&mut self) {
        if let Some((weight, scheduler)) = self.current.take() {
            self.counted += weight * scheduler.counted();
            self.record.add(scheduler.record().figures);
        }
    }

    /// Says whether there was another case.
    fn begin_case(&mut self, turn: &Turn) -> bool {
        let Some((weight, model)) = self.cases.pop() else { return false };
        let facts = turn.known.with_ceiling(&model, &[]);
        self.record.add([("search", "reduced cases", 1)]);
        self.current.insert((weight, (self.schedule)(&Arc::new(model)))).1.start(self.goal, &facts);
        true
    }
}

impl Method for Reduction {
    fn start(&mut self, goal: Goal, facts: &[Lit]) {
        self.end_case();
        (self.goal, self.facts, self.counted, self.least_turn) = (goal, facts.to_vec(), BigUint::ZERO, FIRST_TURN);
    }

    fn resume(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        if self.current.is_none() {
            let Some(cases) = (self.reduce)(self.goal, &self.facts, turn)? else {
                self.least_turn = 2 * turn.budget;
                return Ok(Status::Unfinished);
            };
            (self.cases, self.least_turn) = (cases, 1);
            return Ok(if self.begin_case(turn) { Status::Supersedes } else { Status::Withdrawn });
        }
        while let Some((_, scheduler)) = &mut self.current {
            scheduler.resources = turn.resources;
            let before = scheduler.clock();
            let flow = scheduler.round(before + turn.budget_left(), turn.stop, &mut |values| {
                turn.report.solutions.push(values);
                ControlFlow::Continue(())
            });
            turn.report.spent += scheduler.clock() - before;
            turn.report.floor = scheduler.floor();
            match flow {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => {
                    self.end_case();
                    self.begin_case(turn);
                }
                Err(Stopped::Budget) => {
                    let is_enough = self.goal.limit().is_some_and(|limit| self.count() >= limit.into());
                    return Ok(if is_enough { Status::Finished } else { Status::Unfinished });
                }
                Err(reason) => return Err(reason),
            }
        }
        Ok(Status::Finished)
    }

    fn count(&self) -> BigUint {
        &self.counted + self.current.as_ref().map_or(BigUint::ZERO, |(weight, scheduler)| weight * scheduler.counted())
    }

    fn least_turn(&self) -> u64 {
        self.least_turn
    }

    /// The cases that are left are taken to be like the present one.
    fn prospect(&self) -> Prospect {
        let Some((weight, scheduler)) = &self.current else { return Prospect::Unknown };
        let Some(headway) = scheduler.headway() else { return Prospect::Promising };
        let weights = weight + self.cases.iter().map(|case| &case.0).sum::<BigUint>();
        let number = |big: &BigUint| big.to_f64().unwrap_or(f64::MAX).min(1e100);
        Prospect::Needs {
            work: headway.needs + (headway.needs + scheduler.clock() as f64) * self.cases.len() as f64,
            solutions: number(&self.counted) + headway.solutions * number(&weights),
        }
    }

    fn figures(&self) -> Vec<Figure> {
        let current = self.current.iter().flat_map(|(_, scheduler)| scheduler.record().figures);
        self.record.figures.iter().copied().chain(current).collect()
    }
}
