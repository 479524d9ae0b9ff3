//! What the truths that must hold plainly say of other terms.

use super::{Id, Node, Terms};
use crate::int_set::IntSet;

/// The most pairs of truths that are compared to see whether one implies the other.
const MOST_COMPARED: usize = 1 << 22;

impl Terms {
    /// A truth, less those of its conjuncts that some required truths plainly imply.
    pub fn given(&mut self, truth: Id, required: &[Id]) -> Id {
        let mut parts = self.conjuncts(truth);
        if parts.len().saturating_mul(required.len()) > MOST_COMPARED {
            return truth;
        }
        parts.retain(|&part| !self.is_implied(part, required));
        self.all(parts)
    }

    fn is_implied(&self, truth: Id, required: &[Id]) -> bool {
        let Node::In(base, set) = &self[truth].node else { return required.contains(&truth) };
        let is_ruled_out = |&part: &Id| matches!(&self[part].node, Node::In(base, set) if self.allowed(*base, required).intersection(set).is_empty());
        self.allowed(*base, required).without(set).is_empty()
            || matches!(&self[*base].node, Node::All(parts) if set.contains(0) && parts.iter().any(is_ruled_out))
    }

    /// The values that the tests of a term among some required truths leave it.
    pub(super) fn allowed(&self, id: Id, required: &[Id]) -> IntSet {
        required.iter().fold(self[id].range.clone(), |allowed, &truth| match &self[truth].node {
            Node::In(base, set) if *base == id => allowed.intersection(set),
            _ => allowed,
        })
    }
}
