//! The `learn` engine: clause learning, on a model's clauses and a propagator for each rule that they cannot say.

mod listing;
mod oracle;
mod session;
#[cfg(test)]
mod tests;

pub use oracle::{Answer, Oracle};

use super::{Engine, Query, Visitor};
use crate::model::{IntSet, Lit, Model, Role, Var};
use crate::stop::{Stop, Stopped};
use num_bigint::BigUint;
use session::{Encoding, Session};
use std::ops::ControlFlow;
use std::sync::{Arc, OnceLock};

/// The model is encoded by the first call that needs it.
#[expect(clippy::unnecessary_wraps, reason = "every engine is prepared through this signature")]
pub fn prepare(model: &Arc<Model>, _: &Stop) -> Result<Box<dyn Engine>, Stopped> {
    Ok(Box::new(Learn { model: model.clone(), encoding: Arc::default(), oracle: None, floor: i64::MIN }))
}

struct Learn {
    model: Arc<Model>,
    encoding: Arc<OnceLock<Arc<Encoding>>>,
    oracle: Option<Oracle>,
    floor: i64,
}

impl Learn {
    fn oracle(&mut self, stop: &Stop) -> Result<&mut Oracle, Stopped> {
        stop.check()?;
        let encoding = self.encoding.get().cloned().map_or_else(|| Encoding::new(&self.model, stop), Ok)?;
        let encoding = self.encoding.get_or_init(|| encoding);
        Ok(self.oracle.get_or_insert_with(|| Oracle { session: Session::new(encoding.clone()) }))
    }

    /// The visible variables that no constraint mentions, with the values that the assumptions leave them.
    fn free_variables(&self, assume: &[Lit]) -> Vec<(Var, IntSet)> {
        let variables = self.model.variables.iter();
        let mut free: Vec<Option<IntSet>> =
            variables.map(|variable| (variable.role == Role::Visible).then(|| variable.domain.clone())).collect();
        let mut left = free.iter().flatten().count();
        for constraint in &self.model.constraints {
            if left == 0 {
                break;
            }
            left -= constraint.scope().into_iter().filter_map(|var| free[var as usize].take()).count();
        }
        for lit in assume {
            if let Some(domain) = &mut free[lit.var as usize] {
                *domain = domain.intersection(&lit.values());
            }
        }
        (0..).zip(free).filter_map(|(var, domain)| Some((var, domain?))).collect()
    }
}

impl Engine for Learn {
    fn list(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
        listing::list(&mut self.oracle(query.stop)?.session, query, visit)
    }

    fn count(&mut self, query: Query, limit: Option<u64>) -> Result<BigUint, Stopped> {
        let (mut assume, mut sizes) = (query.assume.to_vec(), vec![]);
        for (var, domain) in self.free_variables(query.assume) {
            assume.push(Lit::is(var, domain.min()));
            sizes.push(domain.exact_len());
        }
        let copies = super::product(&sizes, query.stop)?;
        let (mut count, limit) = (BigUint::ZERO, limit.map(BigUint::from));
        self.list(Query { assume: &assume, ..query }, &mut |_| {
            count += &copies;
            if limit.as_ref().is_some_and(|limit| count >= *limit) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok(limit.filter(|limit| *limit < count).unwrap_or(count))
    }

    /// Asks for ever greater improvements while they come, and halves the step when one does not.
    fn minimize(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
        let Some(objective) = self.model.objective else {
            return self.list(query, &mut |values| {
                _ = visit(values);
                ControlFlow::Break(())
            });
        };
        self.floor = self.model.domain(objective).min();
        let (mut budget, mut target, mut best, mut step) = (query.budget, i128::from(i64::MAX), None, 0);
        loop {
            let assume = [query.assume, &[Lit::at_most(objective, target as i64)]].concat();
            let mut attempt = Query { assume: &assume, budget, ..query };
            match self.oracle(query.stop)?.solve_within(&mut attempt)? {
                Answer::Solution(values) if visit(&values).is_break() => return Ok(()),
                Answer::Solution(values) => (best, step) = (Some(i128::from(values[objective as usize])), 2 * step + 1),
                Answer::Core(_) => self.floor = (target as i64).saturating_add(1),
            }
            budget = attempt.budget;
            let floor = i128::from(self.floor);
            let Some(best) = best.filter(|&best| floor < best) else { return Ok(()) };
            step = step.min((best - floor + 1) / 2);
            target = best - step;
        }
    }

    fn floor(&self) -> i64 {
        self.floor
    }

    fn split(&mut self, query: Query, parts: usize) -> Result<Vec<Vec<Lit>>, Stopped> {
        let Some(domains) = self.oracle(query.stop)?.fork().probe(query)? else { return Ok(vec![vec![]]) };
        Ok(self.model.divide(&domains, parts))
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(Self { model: self.model.clone(), encoding: self.encoding.clone(), oracle: None, floor: i64::MIN })
    }

    fn statistics(&self) -> Vec<(&'static str, u64)> {
        self.oracle.as_ref().map_or_else(Vec::new, |oracle| oracle.session.statistics())
    }
}
