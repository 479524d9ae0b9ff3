//! A specialist that works beside the core in a descent.

use crate::engine::core::{Pruned, Store};
use crate::model::Lit;

/// It enforces constraints that the core lacks, and chooses the branches on all the variables in them.
pub trait Guide: dyn_clone::DynClone + Send + Sync {
    /// Goes to its own fixed point, and adds its work to the store's steps.
    fn propagate(&mut self, store: &mut Store) -> Pruned;

    /// A fact to try, and the number of like branches that it is one of. `None` if all its variables are fixed.
    fn choose(&mut self, store: &mut Store) -> Option<(Lit, u64)>;

    /// The last branch has ended in a conflict, its own or the core's.
    fn blame(&mut self);

    /// Forgets all conflicts.
    fn reset(&mut self);
}

dyn_clone::clone_trait_object!(Guide);
