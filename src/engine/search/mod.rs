//! The `search` engine: propagate and backtrack. docs/search.md tells how its parts fit together.

mod bits;
mod general;
mod layers;
mod lists;
mod options;
mod presolve;
mod run;
mod split;
mod strategy;
#[cfg(test)]
mod tests;
mod tuples;
mod vector;

pub use vector::force_vectors;

use super::{Engine, Query, Visitor};
use crate::model::{IntSet, Lit, Model, Role, Var};
use crate::stop::{Stop, Stopped};
use general::General;
use num_bigint::BigUint;
use run::{Cut, Harvest, Meter};
use std::borrow::Cow;
use std::sync::Arc;
use strategy::{Kernels, Strategy};
use vector::Vectors;

pub fn prepare(model: &Arc<Model>, stop: &Stop) -> Result<Box<dyn Engine>, Stopped> {
    prepare_with(model, Kernels { vectors: Vectors::chosen(), options: true, layers: true, compares: true }, stop)
}

#[cfg(test)]
pub type Variant = (String, Box<dyn Engine>);

/// Engines that each keep to one method and one vector width, where the model suits the method.
#[cfg(test)]
pub fn variants(model: &Model, stop: &Stop) -> Result<Vec<Variant>, Stopped> {
    let general = Kernels { vectors: Vectors::chosen(), options: false, layers: false, compares: false };
    let mut variants = vec![("general".to_owned(), general)];
    for (name, vectors) in Vectors::available() {
        variants.push((format!("options, {name}"), Kernels { vectors, options: true, ..general }));
        variants.push((format!("layers, {name}"), Kernels { vectors, layers: true, ..general }));
    }
    variants.into_iter().map(|(name, kernels)| Ok((name, prepare_with(model, kernels, stop)?))).collect()
}

fn prepare_with(model: &Model, kernels: Kernels, stop: &Stop) -> Result<Box<dyn Engine>, Stopped> {
    let model = presolve::simplify(model, stop)?;
    let general = General::new(&model, stop)?;
    let visible = (0..).zip(&model.variables).filter(|(_, variable)| variable.role == Role::Visible);
    let loose = visible.filter_map(|(var, _)| {
        Some((var, general.as_ref().filter(|general| general.is_loose(var))?.store().to_set(var)))
    });
    let loose = loose.collect();
    let strategy = general.map(|general| Strategy::new(model, general, kernels));
    Ok(Box::new(Search { strategy, loose, nodes: [0; 3] }))
}

struct Search {
    /// `None` if propagation alone shows that the model has no solution.
    strategy: Option<Strategy>,
    /// The visible variables that nothing constrains, ascending, with their values. A count multiplies by them.
    loose: Arc<[(Var, IntSet)]>,
    /// By [`run::Method`].
    nodes: [u64; 3],
}

impl Search {
    fn run(
        &mut self,
        query: Query,
        search: impl FnOnce(&mut Strategy, &mut Meter) -> Result<(), Cut>,
    ) -> Result<(), Stopped> {
        let mut meter = Meter::new(query);
        let outcome = self.strategy.as_mut().map_or(Ok(()), |strategy| search(strategy, &mut meter));
        self.nodes.iter_mut().zip(meter.nodes).for_each(|(all, more)| *all += more);
        match outcome {
            Err(Cut::Enough) => Ok(()),
            Err(Cut::Stopped(reason)) => Err(reason),
            Err(Cut::Paused) => unreachable!("whoever sets a pause goes on after it"),
            // A rule whose evaluation was stopped may have been misjudged.
            Ok(()) => query.stop.check(),
        }
    }
}

impl Engine for Search {
    fn list(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
        self.run(query, |strategy, meter| strategy.explore(query.assume, meter, &mut Harvest::listing(visit)))
    }

    fn count(&mut self, query: Query, limit: Option<u64>) -> Result<BigUint, Stopped> {
        let (mut harvest, mut facts, mut factor) =
            (Harvest::counting(limit), Cow::from(query.assume), BigUint::from(1u8));
        for (var, values) in self.loose.iter() {
            query.stop.check()?;
            let own = query.assume.iter().filter(|fact| fact.var == *var);
            let values = own.fold(values.clone(), |values, fact| values.intersection(&fact.values()));
            factor *= values.runs().iter().map(|run| u128::from(run.1.abs_diff(run.0)) + 1).sum::<u128>();
            facts.to_mut().push(Lit::is(*var, values.min()));
        }
        self.run(query, |strategy, meter| strategy.explore(&facts, meter, &mut harvest))?;
        let count = factor * harvest.found;
        Ok(limit.map(BigUint::from).filter(|limit| *limit < count).unwrap_or(count))
    }

    fn minimize(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
        self.run(query, |strategy, meter| strategy.improve(query.assume, meter, &mut Harvest::listing(visit)))
    }

    fn split(&mut self, query: Query, parts: usize) -> Result<Vec<Vec<Lit>>, Stopped> {
        self.strategy
            .as_mut()
            .map_or(Ok(vec![]), |strategy| strategy.split(query.assume, parts, &mut Meter::new(query)))
    }

    fn fork(&self) -> Box<dyn Engine> {
        Box::new(Self {
            strategy: self.strategy.as_ref().map(Strategy::fork),
            loose: self.loose.clone(),
            nodes: [0; 3],
        })
    }

    fn statistics(&self) -> Vec<(&'static str, u64)> {
        ["nodes", "nodes over options", "nodes in layers"].into_iter().zip(self.nodes).filter(|row| row.1 > 0).collect()
    }
}
