//! The methods that propagate and backtrack. docs/search.md tells how they fit together.

mod general;
mod houses;
mod layers;
mod loose;
mod options;
mod prepared;
mod presolve;
mod run;
mod searcher;
mod split;
#[cfg(test)]
mod tests;
mod tuples;
mod vector;
mod walkers;

pub use prepared::Source;
pub use vector::force_vectors;

use super::method::MILLISECOND;
use super::schedule::{Entry, Kind};
use searcher::Searcher;
use std::sync::Arc;
use walkers::{Backtracking, Layered, Picking, Probing};

#[cfg(test)]
use {super::schedule::Scheduler, crate::model::Model, prepared::Kernels};

/// What it costs to see whether houses suit a model, and to set them up for a small one.
const HOUSING_FEE: u64 = MILLISECOND / 4;

/// The methods, with the one that should open first.
pub fn entries(source: &Arc<Source>, fee: u64) -> Vec<Entry> {
    let entry = |kind| {
        let source = source.clone();
        let fee = if kind == Kind::Houses { fee + HOUSING_FEE } else { fee };
        Entry::new(kind, fee, move || match kind {
            Kind::Options => Searcher::new(&source, Picking::default()),
            Kind::Layers => Searcher::new(&source, Layered::default()),
            Kind::Probing => Searcher::new(&source, Probing::default()),
            Kind::Houses => Searcher::new(&source, Backtracking::in_houses()),
            _ => Searcher::new(&source, Backtracking::default()),
        })
    };
    let kinds = [Kind::Options, Kind::General, Kind::Houses, Kind::Layers, Kind::Probing].into_iter();
    kinds.filter(|&kind| kind != Kind::Houses || source.may_suit_houses()).map(entry).collect()
}

/// Schedulers that each keep to one method and one vector width, where the model suits the method.
#[cfg(test)]
pub fn variants(model: &Arc<Model>) -> Vec<(String, Scheduler)> {
    let general =
        Kernels { vectors: vector::Vectors::chosen(), options: false, houses: false, layers: false, compares: false };
    let mut variants =
        vec![("general".to_owned(), general), ("houses".to_owned(), Kernels { houses: true, ..general })];
    for (name, vectors) in vector::Vectors::available() {
        variants.push((format!("options, {name}"), Kernels { vectors, options: true, ..general }));
        variants.push((format!("layers, {name}"), Kernels { vectors, layers: true, ..general }));
    }
    variants.into_iter().map(|(name, kernels)| (name, tests::keeping_to(kernels, model).scheduler)).collect()
}
