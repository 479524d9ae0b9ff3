//! Kernels for models that come down to picking *options*: sets of them exclude each other, and *needs* are sets of
//! which one must be picked. Permutations, Latin squares, rules on pairs, tilings and circuits are all of this kind.

mod chains;
mod columns;
mod extract;
mod lanes;
mod naming;
mod relation;
mod walk;

use super::general::Store;
use super::lists::Lists;
use super::run::Kernel;
use super::vector::Vectors;
use crate::model::Model;
use columns::Columns;
use lanes::Lanes;
use naming::Naming;
use std::sync::Arc;
use walk::{Board, Walk};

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
}

impl Matrix {
    #[inline]
    fn need(&self, need: usize) -> &[u32] {
        &self.sets[self.needs[need] as usize]
    }
}

/// The tables, which all forks share.
pub struct Prepared(Box<dyn Fn(Vectors) -> Box<dyn Kernel> + Send + Sync>);

impl Prepared {
    /// `None` if the model is not of this kind, or too large. `store` holds the domains at the root.
    pub fn new(model: &Model, store: &Store) -> Option<Self> {
        Self::on_every_board(model, store).next()
    }

    /// The quickest first. Each is made only when it is asked for.
    pub fn on_every_board(model: &Model, store: &Store) -> impl Iterator<Item = Self> {
        let boards: [fn(&Arc<Matrix>) -> Option<Self>; 4] = [
            |matrix| Self::on(matrix, Lanes::<u16>::new(matrix)),
            |matrix| Self::on(matrix, Lanes::<u32>::new(matrix)),
            |matrix| Self::on(matrix, Lanes::<u64>::new(matrix)),
            |matrix| Self::on(matrix, Columns::new(matrix)),
        ];
        let matrix = extract::matrix(model, store).filter(|matrix| !matrix.needs.is_empty()).map(Arc::new);
        boards.into_iter().filter_map(move |board| board(matrix.as_ref()?))
    }

    fn on(matrix: &Arc<Matrix>, board: Option<impl Board>) -> Option<Self> {
        let (matrix, board) = (matrix.clone(), Arc::new(board?));
        Some(Self(Box::new(move |vectors| Box::new(Walk::new(matrix.clone(), board.clone(), vectors)))))
    }

    pub fn kernel(&self, vectors: Vectors) -> Box<dyn Kernel> {
        self.0(vectors)
    }
}
