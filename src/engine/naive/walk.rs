//! One depth-first walk over the variables, in a fixed order.

use crate::engine::method::{Goal, Status, Turn};
use crate::model::{IntSet, Model, Role, Shape, Var, Verdict};
use crate::stop::Stopped;
use std::sync::Arc;

pub struct Walk {
    model: Arc<Model>,
    domains: Vec<IntSet>,
    goal: Goal,
    /// The variables by depth, the visible ones first.
    order: Vec<Var>,
    depth_of: Vec<usize>,
    /// For each depth, the constraints to judge once its variable has a value.
    waiting: Vec<Vec<usize>>,
    /// The depths whose `waiting` has grown, latest last, each after the depth that caused it.
    trail: Vec<(usize, usize)>,
    values: Vec<i64>,
    /// Once it has begun, how many of the first variables have values, and whether no constraint has yet refused them.
    place: Option<(usize, bool)>,
    pub nodes: u64,
    pub found: u64,
}

impl Walk {
    pub fn new(model: &Arc<Model>, domains: Vec<IntSet>, goal: Goal) -> Self {
        let size = domains.len();
        let mut order: Vec<Var> = (0..size as Var).collect();
        order.sort_by_cached_key(|&var| model.variables[var as usize].role as u8);
        let mut depth_of = vec![0; size];
        for (depth, &var) in order.iter().enumerate() {
            depth_of[var as usize] = depth;
        }
        let (model, waiting, values) = (model.clone(), vec![vec![]; size], vec![0; size]);
        Self { model, domains, goal, order, depth_of, waiting, trail: vec![], values, place: None, nodes: 0, found: 0 }
    }

    pub fn run(&mut self, turn: &mut Turn) -> Result<Status, Stopped> {
        if self.place.is_none() {
            if self.domains.iter().any(IntSet::is_empty) {
                return Ok(Status::Finished);
            }
            for constraint in 0..self.model.constraints.len() {
                turn.stop.check()?;
                if !self.judge(constraint, 0) {
                    return Ok(Status::Finished);
                }
            }
        }
        let visible = self.model.variables.iter().filter(|variable| variable.role == Role::Visible).count();
        let ((mut assigned, mut consistent), end) = (self.place.unwrap_or((0, true)), self.nodes + turn.budget);
        loop {
            turn.stop.check()?;
            if self.nodes >= end || turn.report.solutions.is_full() {
                self.place = Some((assigned, consistent));
                return Ok(Status::Unfinished);
            }
            if consistent && assigned == self.order.len() {
                turn.offer(&self.values);
                (self.found, consistent) = (self.found + 1, false);
                assigned = match (self.goal, self.model.objective) {
                    (Goal::Count(Some(limit)), _) if self.found >= limit => 0,
                    (Goal::Minimize, Some(objective)) => self.demand_better(objective),
                    _ => visible,
                };
            }
            if consistent {
                let var = self.order[assigned] as usize;
                if self.domains[var].is_empty() {
                    return Ok(Status::Finished);
                }
                self.values[var] = self.domains[var].min();
                assigned += 1;
            } else if let Some(depth) = (0..assigned).rfind(|&depth| self.advance(depth)) {
                assigned = depth + 1;
            } else {
                return Ok(Status::Finished);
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
