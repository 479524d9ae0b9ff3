//! The `search` engine: propagate and backtrack. docs/search.md tells how its parts fit together.

mod general;
mod layers;
mod lists;
mod loose;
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

use super::{Engine, Query, Visitor, capped};
use crate::model::{Lit, Model};
use crate::stop::{Stop, Stopped};
use general::General;
use loose::Loose;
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
    let loose = general.as_ref().map(|general| Loose::new(&model, general)).unwrap_or_default();
    let strategy = general.map(|general| Strategy::new(model, general, kernels, stop));
    stop.check()?;
    Ok(Box::new(Search { strategy, loose: Arc::new(loose), nodes: [0; 3], floor: i64::MIN }))
}

struct Search {
    /// `None` if propagation alone shows that the model has no solution.
    strategy: Option<Strategy>,
    loose: Arc<Loose>,
    /// By [`run::Method`].
    nodes: [u64; 3],
    floor: i64,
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
        let (mut harvest, mut facts) = (Harvest::counting(limit), Cow::from(query.assume));
        let factor = self.loose.fix(&mut facts, query.stop)?;
        self.run(query, |strategy, meter| strategy.explore(&facts, meter, &mut harvest))?;
        // Even a count that reached its limit may have taken in a rule whose evaluation was stopped.
        query.stop.check()?;
        Ok(capped(factor * harvest.found, limit))
    }

    fn minimize(&mut self, query: Query, visit: &mut Visitor) -> Result<(), Stopped> {
        let (mut floor, mut harvest) = (i64::MIN, Harvest::listing(visit));
        let outcome =
            self.run(query, |strategy, meter| strategy.improve(query.assume, &mut floor, meter, &mut harvest));
        self.floor = floor;
        outcome
    }

    fn floor(&self) -> i64 {
        self.floor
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
            floor: i64::MIN,
        })
    }

    fn statistics(&self) -> Vec<(&'static str, u64)> {
        ["nodes", "nodes over options", "nodes in layers"].into_iter().zip(self.nodes).filter(|row| row.1 > 0).collect()
    }
}
