//! Any constraint, by evaluating it. It waits only for the variable that the evaluation stopped at, and the reason for
//! a failure is the values that were read.

use super::{Journal, Propagator, settling_bits};
use crate::cnf::{Bit, Integer};
use crate::engine::core::{Outcome, Trail};
use crate::model::{Model, Shape, Var, Verdict};
use std::cell::RefCell;
use std::sync::Arc;

/// The work of an evaluation for each value that it reads.
const WORK_PER_READ: u64 = 20;

pub struct Evaluate {
    model: Arc<Model>,
    constraint: usize,
    /// What a shape reads. A judge asks for itself.
    scope: Vec<Var>,
    integers: Arc<[Integer]>,
    /// The latest verdict, which stands until the variable that it needs is known.
    verdicts: Journal<Verdict>,
}

impl Evaluate {
    pub fn new(model: Arc<Model>, constraint: usize, integers: Arc<[Integer]>) -> Self {
        let is_judged = matches!(model.constraints[constraint].shape, Shape::Evaluate(_));
        let scope = if is_judged { vec![] } else { model.constraints[constraint].scope() };
        Self { model, constraint, scope, integers, verdicts: Journal::new() }
    }

    fn integer(&self, var: Var) -> &Integer {
        &self.integers[var as usize]
    }

    /// The verdict on the known values and a trial value, and the bits that show the known values that it read.
    fn judge(&self, trial: Option<(Var, i64)>, trail: &mut Trail) -> (Verdict, Vec<Bit>) {
        let (read, mut values) = (RefCell::new(vec![]), std::mem::take(&mut trail.scratch));
        let value = |var: Var| match trial {
            Some((tried, value)) if tried == var => Some(value),
            _ => self.integer(var).read(|bit| trail.holds(bit)).inspect(|_| read.borrow_mut().push(var)),
        };
        let verdict = match &self.model.constraints[self.constraint].shape {
            Shape::Evaluate(judge) => judge.judge(&value),
            _ => self.judge_shape(value, &mut values),
        };
        let (mut read, mut evidence) = (read.into_inner(), vec![]);
        trail.scratch = values;
        trail.work += WORK_PER_READ * (read.len() as u64 + 1);
        if verdict == Verdict::Fails {
            read.sort_unstable();
            read.dedup();
            for &var in &read {
                self.integer(var).evidence(|bit| trail.holds(bit), &mut evidence);
            }
        }
        (verdict, evidence)
    }

    /// A shape needs its whole scope, in order. `values` is room for them.
    fn judge_shape(&self, value: impl Fn(Var) -> Option<i64>, values: &mut Vec<i64>) -> Verdict {
        let known = match self.verdicts.last() {
            Some(&Verdict::Needs(needed)) => self.scope.partition_point(|&var| var < needed),
            _ => 0,
        };
        if let Some(&missing) = self.scope[known..].iter().find(|&&var| value(var).is_none()) {
            return Verdict::Needs(missing);
        }
        values.resize(self.integers.len(), 0);
        self.scope.iter().for_each(|&var| values[var as usize] = value(var).unwrap_or_default());
        if self.model.constraints[self.constraint].holds(values) { Verdict::Holds } else { Verdict::Fails }
    }

    /// Removes the values of a variable that fail, until one needs yet another variable.
    fn look_ahead(&self, var: Var, trail: &mut Trail) -> Outcome {
        let Integer::Listed { values, bits, .. } = self.integer(var) else { return Ok(()) };
        for (&value, &bit) in values.iter().zip(bits.iter()) {
            if !trail.fails(bit) {
                match self.judge(Some((var, value)), trail) {
                    (Verdict::Holds, _) => {}
                    (Verdict::Fails, evidence) => trail.imply_because(!bit, evidence)?,
                    (Verdict::Needs(_), _) => break,
                }
            }
        }
        Ok(())
    }
}

impl Propagator for Evaluate {
    fn watches(&self) -> Vec<Bit> {
        vec![]
    }

    fn propagate(&mut self, _: &[u32], trail: &mut Trail) -> Outcome {
        match self.verdicts.last() {
            Some(Verdict::Holds) => return Ok(()),
            Some(&Verdict::Needs(var)) if self.integer(var).read(|bit| trail.holds(bit)).is_none() => return Ok(()),
            _ => {}
        }
        let (verdict, evidence) = self.judge(None, trail);
        self.verdicts.record(trail, verdict);
        match verdict {
            Verdict::Holds => Ok(()),
            Verdict::Fails => trail.imply_because(Bit::FALSE, evidence),
            Verdict::Needs(var) => {
                trail.awaited.extend(settling_bits(self.integer(var)));
                self.look_ahead(var, trail)
            }
        }
    }

    fn undo(&mut self, level: usize) {
        while self.verdicts.pop_above(level).is_some() {}
    }
}
