//! One depth-first walk over the variables, in a fixed order.

use crate::engine::{Query, Visitor};
use crate::model::{IntSet, Model, Role, Shape, Var, Verdict};
use crate::stop::Stopped;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aim {
    /// One solution for each choice of the visible variables.
    EachOnce,
    /// Only solutions with a smaller objective than the one before.
    EverBetter,
}

pub struct Walk<'a> {
    model: &'a Model,
    domains: Vec<IntSet>,
    aim: Aim,
    /// The variables by depth, the visible ones first.
    order: Vec<Var>,
    depth_of: Vec<usize>,
    /// For each depth, the constraints to judge once its variable has a value.
    waiting: Vec<Vec<usize>>,
    /// The depths whose `waiting` has grown, latest last, each after the depth that caused it.
    trail: Vec<(usize, usize)>,
    values: Vec<i64>,
    pub nodes: u64,
}

impl<'a> Walk<'a> {
    pub fn new(model: &'a Model, domains: Vec<IntSet>, aim: Aim) -> Self {
        let size = domains.len();
        let mut order: Vec<Var> = (0..size as Var).collect();
        order.sort_by_key(|&var| model.variables[var as usize].role as u8);
        let mut depth_of = vec![0; size];
        for (depth, &var) in order.iter().enumerate() {
            depth_of[var as usize] = depth;
        }
        let waiting = vec![vec![]; size];
        Self { model, domains, aim, order, depth_of, waiting, trail: vec![], values: vec![0; size], nodes: 0 }
    }

    pub fn run(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
        if self.domains.iter().any(IntSet::is_empty) {
            return Ok(());
        }
        for constraint in 0..self.model.constraints.len() {
            query.stop.check()?;
            if !self.judge(constraint, 0) {
                return Ok(());
            }
        }
        let visible = self.model.variables.iter().filter(|variable| variable.role == Role::Visible).count();
        // The first `assigned` variables have values, which no constraint has yet refused if `consistent`.
        let (mut assigned, mut consistent) = (0, true);
        loop {
            query.stop.check()?;
            if query.budget.is_some_and(|budget| self.nodes >= budget) {
                return Err(Stopped::Budget);
            }
            if consistent && assigned == self.order.len() {
                if visit(&self.values).is_break() {
                    return Ok(());
                }
                consistent = false;
                match (self.aim, self.model.objective) {
                    (Aim::EverBetter, Some(objective)) => assigned = self.demand_better(objective),
                    (Aim::EverBetter, None) => assigned = 0,
                    (Aim::EachOnce, _) => assigned = visible,
                }
            }
            if consistent {
                let var = self.order[assigned] as usize;
                if self.domains[var].is_empty() {
                    return Ok(());
                }
                self.values[var] = self.domains[var].min();
                assigned += 1;
            } else if let Some(depth) = (0..assigned).rfind(|&depth| self.advance(depth)) {
                assigned = depth + 1;
            } else {
                return Ok(());
            }
            consistent = self.judge_latest(assigned);
        }
    }

    /// Drops the objective's value and all above it. Gives the number of variables that may keep their values.
    fn demand_better(&mut self, objective: Var) -> usize {
        let var = objective as usize;
        self.domains[var] = self.domains[var].without(&IntSet::range(self.values[var], i64::MAX));
        self.depth_of[var]
    }

    /// Moves the variable at this depth to its next value, if it has one.
    fn advance(&mut self, depth: usize) -> bool {
        let var = self.order[depth] as usize;
        let (runs, value) = (self.domains[var].runs(), self.values[var]);
        let next = runs.get(runs.partition_point(|run| run.1 <= value));
        next.map(|run| self.values[var] = run.0.max(value + 1)).is_some()
    }

    /// Whether the constraints that waited for the last of the `assigned` variables allow its value.
    fn judge_latest(&mut self, assigned: usize) -> bool {
        self.nodes += 1;
        while let Some((_, depth)) = self.trail.pop_if(|(cause, _)| *cause >= assigned) {
            self.waiting[depth].pop();
        }
        (0..self.waiting[assigned - 1].len()).all(|place| self.judge(self.waiting[assigned - 1][place], assigned))
    }

    /// False if the constraint fails on the first `assigned` variables. If it needs another, it waits for that.
    fn judge(&mut self, index: usize, assigned: usize) -> bool {
        let constraint = &self.model.constraints[index];
        let depth = |var: Var| self.depth_of[var as usize];
        let verdict = if let Shape::Evaluate(judge) = &constraint.shape {
            judge.judge(&|var| (depth(var) < assigned).then(|| self.values[var as usize]))
        } else {
            match constraint.scope().into_iter().max_by_key(|&var| depth(var)) {
                Some(last) if depth(last) >= assigned => Verdict::Needs(last),
                _ if constraint.holds(&self.values) => Verdict::Holds,
                _ => Verdict::Fails,
            }
        };
        if let Verdict::Needs(var) = verdict {
            let later = depth(var);
            self.waiting[later].push(index);
            self.trail.push((assigned, later));
        }
        verdict != Verdict::Fails
    }
}
