//! Collects the propagators of a model, and what they share.

use super::column::Column;
use super::{Propagator, Store, guarded};
use crate::engine::core::Identity;
use crate::model::Lit;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// A sum with more terms and literals than this is long.
const LONG_SUM: usize = 512;

/// By the address of the rows, and the layouts of the two columns.
pub type Partners = FxHashMap<(usize, [Identity; 2]), Arc<[u64]>>;

/// By the address of the rows, the column, and its variable's layout.
pub type Columns = FxHashMap<(usize, usize, Identity), Arc<Column>>;

pub struct Builder<'a> {
    pub store: &'a mut Store,
    pub built: Vec<Box<dyn Propagator>>,
    /// The condition under which what is added must hold.
    pub guard: Option<Lit>,
    pub pairs: Partners,
    pub tables: Columns,
}

impl<'a> Builder<'a> {
    pub fn new(store: &'a mut Store) -> Self {
        Self { store, built: vec![], guard: None, pairs: <_>::default(), tables: <_>::default() }
    }

    pub fn add(&mut self, inner: impl Propagator + 'static) {
        let inner = Box::new(inner);
        self.built.push(match self.guard {
            Some(guard) => Box::new(guarded::Guarded { guard, inner }),
            None => inner,
        });
    }

    /// Whether a sum of so many parts is to be posted in stretches. One stretch could not tell a guard much.
    pub fn is_long(&self, parts: usize) -> bool {
        parts > LONG_SUM && self.guard.is_none()
    }
}
