//! Kernels for models that come down to picking *options*: sets of them exclude each other, and *needs* are sets of
//! which one must be picked. Permutations, Latin squares, rules on pairs, tilings and circuits are all of this kind.

mod board;
mod chains;
mod columns;
mod extract;
mod lanes;
mod naming;
mod relation;
mod switches;
mod walk;

use super::run::{Kernel, Meter};
use super::split::Outline;
use super::vector::Vectors;
use crate::engine::core::Store;
use crate::engine::lists::Lists;
use crate::model::{Lit, Model};
use crate::stop::{Stop, Stopped};
use board::Board;
use columns::Columns;
use lanes::Lanes;
use naming::Naming;
use std::sync::Arc;
use walk::Walk;

/// The most that a board's tables may take. Larger ones would not stay in the processor's caches.
const TABLE_BYTES: usize = 4 << 20;

/// A model as options.
struct Matrix {
    naming: Naming,
    sets: Lists<u32>,
    /// The sets of which some option must be picked.
    needs: Vec<u32>,
    /// By option, the sets whose other options it excludes.
    excludes: Lists<u32>,
    /// Options that are in no solution.
    dead: Vec<u32>,
    /// By option, the needs that it meets, each with its position there.
    meets: Lists<(u32, u32)>,
    circuit: Option<chains::Circuit>,
    /// By variable.
    is_visible: Vec<bool>,
}

impl Matrix {
    #[inline]
    fn need(&self, need: usize) -> &[u32] {
        &self.sets[self.needs[need] as usize]
    }

    /// Facts about visible variables that hold exactly when the option is picked, if there are such.
    fn describe(&self, option: u32) -> Option<Vec<Lit>> {
        let naming = &self.naming;
        let mut facts = naming.makes[option as usize].to_vec();
        facts.retain(|&fact| self.is_visible[naming.facts[fact as usize].0 as usize]);
        // If one variable leads every maker of the facts, they all come from one option.
        let has_one_leader =
            facts.iter().all(|&fact| naming.common_leader(naming.makers(fact)) == Some(naming.leader(option)));
        let makes_all = |other: &&u32| facts.iter().all(|&fact| naming.makers(fact).binary_search(other).is_ok());
        let is_alone = naming.makers(*facts.first()?).iter().filter(makes_all).count() == 1;
        let lits = facts.iter().map(|&fact| naming.facts[fact as usize]).map(|(var, value)| Lit::is(var, value));
        (has_one_leader && is_alone).then(|| lits.collect())
    }
}

pub trait Search: Kernel {
    /// Sets whether it tries a need's options in a random order.
    fn shuffle(&mut self, is_random: bool);

    /// The branches that the search would take first under these facts. `None` if they conflict.
    fn outline(&mut self, facts: &[Lit], meter: &mut Meter) -> Result<Option<Outline>, Stopped>;
}

/// The tables, which all forks share.
pub struct Prepared(Box<dyn Fn(Vectors) -> Box<dyn Search> + Send + Sync>);

impl Prepared {
    /// `None` if the model is not of this kind, is too large, or the flag is raised. `store` holds the domains at the root.
    pub fn new(model: &Model, store: &Store, stop: &Stop) -> Option<Self> {
        Self::on_every_board(model, store, stop).next()
    }

    /// The quickest first. Each is made only when it is asked for.
    pub fn on_every_board(model: &Model, store: &Store, stop: &Stop) -> impl Iterator<Item = Self> {
        type Attempt = fn(&Arc<Matrix>, &Stop) -> Option<Prepared>;
        let boards: [Attempt; 4] = [
            |matrix, stop| Self::on(matrix, Lanes::<u16>::new(matrix, stop)),
            |matrix, stop| Self::on(matrix, Lanes::<u32>::new(matrix, stop)),
            |matrix, stop| Self::on(matrix, Lanes::<u64>::new(matrix, stop)),
            |matrix, _| Self::on(matrix, Columns::new(matrix)),
        ];
        let matrix = extract::matrix(model, store, stop).filter(|matrix| !matrix.needs.is_empty()).map(Arc::new);
        boards.into_iter().filter_map(move |board| board(matrix.as_ref()?, stop))
    }

    fn on(matrix: &Arc<Matrix>, board: Option<impl Board>) -> Option<Self> {
        let (matrix, board) = (matrix.clone(), Arc::new(board?));
        Some(Self(Box::new(move |vectors| Box::new(Walk::new(matrix.clone(), board.clone(), vectors)))))
    }

    pub fn kernel(&self, vectors: Vectors) -> Box<dyn Search> {
        self.0(vectors)
    }
}
