//! Plain backtracking, with no propagation: the reference for the other engines.

mod walk;

use super::{Engine, Query, Visitor};
use crate::model::{IntSet, Lit, Model};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use std::ops::ControlFlow;
use std::sync::Arc;
use walk::{Aim, Walk};

pub fn prepare(model: &Arc<Model>, stop: &Stop) -> Result<Box<dyn Engine>, Stopped> {
    stop.check()?;
    Ok(Box::new(Naive { model: model.clone(), nodes: 0 }))
}

struct Naive {
    model: Arc<Model>,
    nodes: u64,
}

impl Naive {
    fn walk(&mut self, query: Query, aim: Aim, visit: &mut Visitor) -> Result<(), Stopped> {
        let mut walk = Walk::new(&self.model, self.domains(query.assume), aim);
        let outcome = walk.run(query, visit);
        self.nodes += walk.nodes;
        outcome
    }

    fn domains(&self, assume: &[Lit]) -> Vec<IntSet> {
        let mut domains: Vec<IntSet> = self.model.variables.iter().map(|variable| variable.domain.clone()).collect();
        for lit in assume {
            domains[lit.var as usize] = domains[lit.var as usize].intersection(&lit.values());
        }
        domains
    }
}

impl Engine for Naive {
    fn list(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
        self.walk(query, Aim::EachOnce, visit)
    }

    fn count(&mut self, query: Query, limit: Option<u64>) -> Result<BigUint, Stopped> {
        let mut count = 0;
        if limit != Some(0) {
            self.list(query, &mut |_| {
                count += 1;
                if Some(count) == limit { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;
        }
        // A rule whose evaluation was stopped may have been misjudged.
        query.stop.check()?;
        Ok(count.into())
    }

    fn minimize(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
        self.walk(query, Aim::EverBetter, visit)
    }

    fn floor(&self) -> i64 {
        self.model.objective.map_or(i64::MIN, |objective| self.model.domain(objective).min())
    }

    fn split(&mut self, query: Query, parts: usize) -> Result<Vec<Vec<Lit>>, Stopped> {
        Ok(self.model.divide(&self.domains(query.assume), parts))
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(Self { model: self.model.clone(), nodes: 0 })
    }

    fn statistics(&self) -> Vec<(&'static str, u64)> {
        vec![("nodes", self.nodes)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::harness::examine_on;
    use crate::model::random::for_cases;

    /// Trying every value is only feasible on small models.
    #[test]
    fn agrees_with_brute_force() {
        for_cases(320, |case| {
            let choices: f64 = case.model.variables.iter().map(|variable| variable.domain.len() as f64).product();
            if choices < 5000.0 { examine_on(case, prepare) } else { Ok(()) }
        });
    }
}
