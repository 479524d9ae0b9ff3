//! The `search` engine: propagate and backtrack. docs/search.md tells how its parts fit together.

mod bits;
mod general;
mod presolve;
mod run;
#[cfg(test)]
mod tests;

use super::{Engine, Query, Visitor};
use crate::model::{Lit, Model, Role, Var};
use crate::stop::{Stop, Stopped};
use general::General;
use num_bigint::BigUint;
use run::{Cut, Harvest, Meter};
use std::sync::Arc;

pub fn prepare(model: &Arc<Model>, stop: &Stop) -> Result<Box<dyn Engine>, Stopped> {
    let model = Arc::new(presolve::simplify(model, stop)?);
    let general = General::new(&model, stop)?;
    Ok(Box::new(Search { model, general, nodes: 0 }))
}

#[derive(Clone)]
struct Search {
    model: Arc<Model>,
    /// `None` if the model has no solution.
    general: Option<General>,
    nodes: u64,
}

impl Search {
    fn run(&mut self, query: Query, objective: Option<Var>, harvest: &mut Harvest) -> Result<(), Stopped> {
        let Some(general) = &mut self.general else { return Ok(()) };
        let mut meter = Meter::new(query);
        if !general.start(query.assume, &mut meter)? {
            return Ok(());
        }
        let outcome = match objective {
            Some(objective) => general.improve(objective, &mut meter, harvest),
            None => general.explore(&mut meter, harvest),
        };
        self.nodes += meter.nodes;
        match outcome {
            Ok(()) => query.stop.check(),
            Err(Cut::Enough) => Ok(()),
            Err(Cut::Stopped(reason)) => Err(reason),
        }
    }
}

impl Engine for Search {
    fn list(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
        self.run(query, None, &mut Harvest::listing(visit))
    }

    fn count(&mut self, query: Query, limit: Option<u64>) -> Result<BigUint, Stopped> {
        let mut harvest = Harvest::counting(limit);
        self.run(query, None, &mut harvest)?;
        Ok(harvest.found.min(limit.map_or(u128::MAX, u128::from)).into())
    }

    fn minimize(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
        self.run(query, self.model.objective, &mut Harvest::listing(visit))
    }

    fn split(&mut self, query: Query, parts: usize) -> Result<Vec<Vec<Lit>>, Stopped> {
        let Some(general) = &mut self.general else { return Ok(vec![]) };
        let mut meter = Meter::new(query);
        if !general.start(query.assume, &mut meter)? {
            return Ok(vec![]);
        }
        let visible = (0..).zip(&self.model.variables).filter(|(_, variable)| variable.role == Role::Visible);
        general.split(&visible.map(|(var, _)| var).collect::<Vec<Var>>(), false, parts, &mut meter)
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(Self { nodes: 0, ..self.clone() })
    }

    fn statistics(&self) -> Vec<(&'static str, u64)> {
        vec![("nodes", self.nodes)]
    }
}
